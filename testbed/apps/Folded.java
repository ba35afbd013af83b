import java.awt.*;
import java.util.ArrayList;
import javax.swing.*;

/** A button named "Secret …" for each way in which Swing hides one, until "Unfold" is clicked. */
public class Folded {
    static final ArrayList<Runnable> unfolders = new ArrayList<>();

    static JButton button(String name) {
        var made = new JButton(name);
        made.addActionListener(event -> System.out.println("clicked " + name));
        return made;
    }

    static JPanel column(Component... parts) {
        var made = new JPanel();
        made.setLayout(new BoxLayout(made, BoxLayout.Y_AXIS));
        for (var part : parts) made.add(part);
        return made;
    }

    static void setHeight(JComponent part, int height) {
        var size = new Dimension(400, height);
        part.setMinimumSize(size);
        part.setPreferredSize(size);
        part.setMaximumSize(size);
        part.revalidate();
    }

    static JPanel cutOff(int height, String... names) {
        var made = new JPanel(null);
        for (int at = 0; at < names.length; at++) made.add(button(names[at])).setBounds(0, 40 * at, 200, 30);
        setHeight(made, height);
        unfolders.add(() -> setHeight(made, 70));
        return made;
    }

    static JSplitPane pane() {
        var folded = column(button("Secret pane"));
        folded.setMinimumSize(new Dimension());
        var made = new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, folded, button("Plain pane"));
        made.setDividerLocation(0);
        unfolders.add(() -> made.setDividerLocation(200));
        return made;
    }

    static JTree tree() {
        var root = new javax.swing.tree.DefaultMutableTreeNode("Plain branch");
        root.add(new javax.swing.tree.DefaultMutableTreeNode("Secret leaf"));
        var made = new JTree(root);
        made.collapseRow(0);
        setHeight(made, 60);
        unfolders.add(() -> made.expandRow(0));
        return made;
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> {
            var unfold = new JButton("Unfold");
            unfold.addActionListener(event -> unfolders.forEach(Runnable::run));
            var inner = column(cutOff(0, "Secret inner panel"), Box.createVerticalStrut(900), button("Far"));
            var frame = new JFrame("Folded");
            frame.add(column(unfold, cutOff(0, "Secret panel"), pane(),
                cutOff(30, "Plain clipped", "Secret clipped"), tree(), new JScrollPane(inner)));
            frame.setSize(420, 700);
            frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
            frame.setVisible(true);
        });
    }
}
