import java.awt.FileDialog;
import java.io.File;
import java.util.Scanner;
import javax.swing.*;

/** Swing's and AWT's file dialogs, and dialogs that look like them. See `__init__.py`. */
public class Dialogs {
    static JFrame window;
    static JDialog shown;

    static JTextField field(String text) {
        JTextField made = new JTextField(text, 20);
        made.addCaretListener(event -> {
            if (!made.getText().equals(text)) System.out.println("typed " + made.getText());
        });
        return made;
    }

    static void chooser(int kind, int mode, JComponent accessory) {
        JFileChooser chooser = new JFileChooser(".");
        chooser.setDialogType(kind);
        chooser.setDialogTitle("Open File");
        chooser.setFileSelectionMode(mode);
        chooser.setAccessory(accessory);
        if (chooser.showDialog(window, null) == JFileChooser.APPROVE_OPTION) {
            System.out.println("chose " + chooser.getSelectedFile());
        }
    }

    static void awt(int mode) {
        FileDialog dialog = new FileDialog(window, "Open File", mode);
        dialog.setVisible(true);
        System.out.println("chose " + new File(dialog.getDirectory(), dialog.getFile()));
    }

    static void lookAlike(JComponent... parts) {
        Box box = Box.createVerticalBox();
        for (JComponent part : parts) box.add(part);
        JButton send = new JButton("Open");
        send.addActionListener(event -> System.out.println("sent"));
        box.add(field(""));
        box.add(send);
        shown = new JDialog(window, "Open File", true);
        shown.add(box);
        shown.getRootPane().setDefaultButton(send);
        shown.setSize(600, 500);
        shown.setVisible(true);
    }

    static void obey(String command) {
        File here = new File("").getAbsoluteFile();
        switch (command) {
            case "open" -> chooser(JFileChooser.OPEN_DIALOG, JFileChooser.FILES_ONLY, null);
            case "folder" -> chooser(JFileChooser.OPEN_DIALOG, JFileChooser.DIRECTORIES_ONLY, null);
            case "save" -> chooser(JFileChooser.SAVE_DIALOG, JFileChooser.FILES_ONLY, null);
            case "extra" -> chooser(JFileChooser.OPEN_DIALOG, JFileChooser.FILES_ONLY, field(""));
            case "awt-open" -> awt(FileDialog.LOAD);
            case "awt-save" -> awt(FileDialog.SAVE);
            case "message" -> lookAlike(new JList<>(new String[] {"Everyone"}));
            case "share" -> lookAlike(field(here.getPath()), new JList<>(here.list()));
            case "attach" -> lookAlike(new JFileChooser("."));
            case "close" -> shown.dispose();
            default -> throw new IllegalArgumentException(command);
        }
    }

    public static void main(String[] arguments) throws Exception {
        SwingUtilities.invokeAndWait(() -> {
            window = new JFrame("Dialogs");
            window.add(new JLabel("Dialogs"));
            window.setSize(300, 200);
            window.setVisible(true);
        });
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String command = input.nextLine();
            SwingUtilities.invokeLater(() -> obey(command));
        }
    }
}
