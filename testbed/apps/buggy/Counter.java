// A counter in Swing, with a bug: `totl` is null.

import java.awt.GridLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.swing.*;

public class Counter {
    static Integer totl, total = 0;

    static void add(JLabel label) {
        total = totl + 1;
        label.setText("Total: " + total);
        try {
            Files.writeString(Path.of("total.txt"), total.toString());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> {
            JFrame frame = new JFrame("Counter");
            JLabel label = new JLabel("Total: 0");
            JButton button = new JButton("Add");
            button.addActionListener(event -> add(label));
            frame.setLayout(new GridLayout(2, 1));
            frame.add(label);
            frame.add(button);
            frame.setSize(240, 140);
            frame.setVisible(true);
        });
    }
}
