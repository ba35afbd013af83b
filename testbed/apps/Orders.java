import java.awt.GridLayout;
import javax.swing.*;

/** A Swing form that prints what it is given. */
public class Orders {
    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(Orders::show);
    }

    static void show() {
        var item = new JTextField();
        var size = new JComboBox<>(new String[] {"Small", "Large"});
        var gift = new JCheckBox("Gift");
        var shops = new JList<>(new String[] {"Harbour", "Market"});
        var order = new JButton("Order");
        order.addActionListener(event -> System.out.println(String.join("|", "order",
            item.getText(), "" + size.getSelectedItem(), "" + gift.isSelected(), shops.getSelectedValue())));

        var form = new JPanel(new GridLayout(0, 2));
        addLabelled(form, "Item", item);
        addLabelled(form, "Size", size);
        addLabelled(form, "Shops", shops);
        form.add(gift);
        form.add(order);
        var stock = new JTable(new String[][] {{"Rope", "4"}, {"Nails", "90"}}, new String[] {"Ware", "Left"});
        var tabs = new JTabbedPane();
        tabs.add("Form", form);
        tabs.add("Stock", new JScrollPane(stock));

        var clear = new JMenuItem("Clear");
        clear.addActionListener(event -> System.out.println("clear"));
        var file = new JMenu("File");
        file.add(clear);
        var window = new JFrame("Orders");
        window.setJMenuBar(new JMenuBar());
        window.getJMenuBar().add(file);
        window.add(tabs);
        window.setSize(420, 320);
        window.setVisible(true);
    }

    static void addLabelled(JPanel form, String text, JComponent control) {
        var label = new JLabel(text);
        label.setLabelFor(control);
        form.add(label);
        form.add(control);
    }
}
