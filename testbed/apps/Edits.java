import java.awt.GridLayout;
import java.awt.event.*;
import java.nio.file.*;
import java.util.function.UnaryOperator;
import javax.swing.*;

/** The form of `edits.py`, as far as Swing has its widgets. */
public class Edits {
    static Path logFile;
    static JFrame window;

    static void log(String widget, String event, Object value) {
        String json = value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
        String line = "{\"widget\":\"%s\",\"event\":\"%s\",\"value\":%s}\n".formatted(widget, event, json);
        try {
            Files.writeString(logFile, line, StandardOpenOption.APPEND);
        } catch (java.io.IOException error) {
            throw new RuntimeException(error);
        }
    }

    static <T extends JComponent> T add(String name, T widget) {
        widget.getAccessibleContext().setAccessibleName(name);
        window.add(widget);
        return widget;
    }

    static void tidies(String name, UnaryOperator<String> tidy) {
        JTextField field = add(name, new JTextField(20));
        field.addFocusListener(new FocusAdapter() {
            public void focusLost(FocusEvent event) {
                field.setText(tidy.apply(field.getText()));
                log(name, "kept", field.getText());
            }
        });
    }

    public static void main(String[] arguments) {
        logFile = Path.of(arguments[0]);
        SwingUtilities.invokeLater(() -> {
            window = new JFrame(arguments[1]);
            window.setLayout(new GridLayout(0, 1));
            JTextField host = add("Host", new JTextField("old"));
            host.addKeyListener(new KeyAdapter() {
                public void keyReleased(KeyEvent event) {
                    log("Host", "kept", host.getText());
                }
            });
            tidies("Share", text -> text);
            tidies("Colour", String::toLowerCase);
            tidies("Phone", text -> text.replaceFirst("^(\\d{3})(\\d)", "($1) $2"));
            tidies("Digits", text -> text.substring(0, Math.min(4, text.length())));
            tidies("Town", text -> text);
            JSpinner copies = add("Copies", new JSpinner());
            copies.addChangeListener(event -> log("Copies", "kept", copies.getValue()));
            JSlider level = add("Level", new JSlider(0, 100, 50));
            level.addChangeListener(event -> log("Level", "kept", level.getValue()));
            add("Save", new JButton("Save")).addActionListener(event -> log("Save", "click", null));
            window.pack();
            window.setVisible(true);
            log("window", "layout", null);
        });
    }
}
