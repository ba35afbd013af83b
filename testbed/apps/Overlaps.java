import java.awt.Dimension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import javax.swing.*;

/** Two child windows, of which "Draft" wholly covers "Memo". Each button logs its own click. */
public class Overlaps {
    static void log(String file, String fields) {
        try {
            Files.writeString(Path.of(file), "{" + fields.replace('\'', '"') + "}\n", StandardOpenOption.APPEND);
        } catch (java.io.IOException error) {
            throw new RuntimeException(error);
        }
    }

    static JInternalFrame child(String file, String title, String name, int corner, int side) {
        var button = new JButton(name);
        button.addActionListener(event -> log(file, "'widget': 'app', 'event': 'click', 'value': '" + name + "'"));
        var child = new JInternalFrame(title);
        child.add(button);
        child.setBounds(corner, corner, side, side);
        child.setVisible(true);
        return child;
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> {
            var children = new JDesktopPane();
            children.setPreferredSize(new Dimension(320, 320));
            children.add(child(arguments[0], "Draft", "Send", 0, 300));
            children.add(child(arguments[0], "Memo", "Erase", 60, 140));
            var window = new JFrame(arguments[1]);
            window.add(children);
            window.pack();
            window.setVisible(true);
            log(arguments[0], "'widget': 'window', 'event': 'layout'");
        });
    }
}
