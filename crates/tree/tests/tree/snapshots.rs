//! Snapshots go by elements, whichever way a read has printed them.

use glovebox_tree::Role::*;
use glovebox_tree::{States, TreeErrorKind};

use crate::sketch::*;

fn shop() -> Screen {
    let name = el(TextField, "Name").value("Ada Lovelace").is(States::FOCUSED);
    let offer = |name| group([text(name), text("2 | 3 days"), button("Add")]);
    Screen::new([
        el(MenuBar, "").of([el(Menu, "File"), el(Menu, "Edit")]),
        el(Group, "Cart").of([name, button("Buy").is(States::DISABLED)]),
        text("Total: 3"),
        group([text("Note"), el(TextField, "").id("note")]),
        group([offer("Tea"), offer("Jam")]),
        el(Table, "").with(|it| it.unread_children = 5).of([row(["Tea", "", "4"])]),
    ])
}

fn missing(snapshot: &str) -> Option<String> {
    shop().0.first_missing(WINDOW, snapshot).unwrap()
}

#[test]
fn a_read_matches_itself() {
    let read = shop().read();
    assert_eq!(missing(&format!("Shop — window 0 \"Shop\" — image 100x100\n{read}")), None);
}

#[test]
fn a_snapshot_with_a_line_for_each_element_matches() {
    for snapshot in [
        "\u{feff}  group \"Cart\"\r\n    button \"Buy\"\r\n  text \"Total: 3\"",
        "text field \"Name\" value=\"Ada Lovelace\"\nbutton disabled",
        "1 menu bar\n\t2 menu \"File\"\n\t3 menu \"Edit\"",
        "text \"Note\"\ntext field id=note\ntext \"Tea\"\ntext \"2 | 3 days\"\nbutton \"Add\"",
        "table\n  row \"Tea\" \"\" \"4\"",
    ] {
        assert_eq!(missing(snapshot), None);
    }
}

#[test]
fn a_snapshot_holds_to_its_order_nesting_and_words() {
    for snapshot in [
        "button \"Buy\"\ntext field \"Name\"",
        "group \"Cart\"\n  text \"Total: 3\"",
        "text \"Name\"",
        "text field \"Name\" value=\"Ada\"",
        "button \"Buy\" checked",
        "buton \"Buy\"",
        "\"Tea | 5 days\" [button \"Add\"]",
        "row \"Tea\" \"5\"",
    ] {
        assert_eq!(missing(snapshot).as_deref(), snapshot.lines().last().map(str::trim));
    }
    assert_eq!(shop().0.first_missing(WINDOW, " \n").unwrap_err().kind, TreeErrorKind::Invalid);
}
