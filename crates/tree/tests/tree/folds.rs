//! What a read leaves to a line that says how to open it.

use glovebox_tree::Role::*;
use glovebox_tree::{ReadOptions, States};
use insta::assert_snapshot;

use crate::sketch::*;

fn opened(screen: &mut Screen, read: &str) -> String {
    let root = Some(roots_named_in(read)[0]);
    screen.read_with(ReadOptions { root, ..Default::default() }).text
}

fn browser(back: States, page: impl IntoIterator<Item = Sketch>) -> [Sketch; 4] {
    let address = el(TextField, "Address").value("127.0.0.1/loans");
    [
        button("Close"),
        el(Toolbar, "").of([button("Back").is(back), address]),
        el(Document, "Loans").of(page),
        el(TabList, "").of([el(Tab, "Loans").is(States::SELECTED)]),
    ]
}

#[test]
fn a_browsers_own_controls_are_folded_but_for_its_address() {
    let mut screen = Screen::new(browser(States::DISABLED, [button("Renew")]));
    let read = screen.read();
    assert_snapshot!(read, @r#"
    … the browser's controls: getAXState({root:1})
    2 text field "Address" value="127.0.0.1/loans"
    3 document "Loans"
    4 button "Renew"
    "#);
    assert_eq!(screen.show(browser(States::empty(), [button("Renew")])).read(), "");
    assert_snapshot!(opened(&mut screen, &read), @r#"
    5 button "Close"
    6 toolbar
    	7 button "Back"
    	2 text field "Address" value="127.0.0.1/loans"
    8 tab list
    	9 tab "Loans" selected
    "#);
}

#[test]
fn the_toolbars_of_a_document_app_are_folded_but_for_their_values_and_the_one_in_use() {
    let writer = |find: Option<Sketch>| {
        let tools = (1..=14).map(|at| button(format!("Tool {at}")));
        let format = el(Toolbar, "Format").of(tools.chain([el(ComboBox, "Font").value("Serif")]));
        let parts = [el(MenuBar, "").of([el(Menu, "File")]), format, el(TextArea, "Letter")];
        parts.into_iter().chain(find).collect::<Vec<_>>()
    };
    let mut screen = Screen::new(writer(None));
    let read = screen.read();
    assert_snapshot!(read, @r#"
    1 menu bar "File"
    … toolbars: getAXState({root:2})
    3 combo box "Font" value="Serif"
    4 text area "Letter"
    "#);
    let find = el(Toolbar, "Find").of([el(TextField, "Find").is(States::FOCUSED), button("Next")]);
    assert_snapshot!(screen.show(writer(Some(find))).read(), @r#"
    +5 toolbar "Find" (after 4)
    +	6 text field "Find" focused
    +	7 button "Next"
    "#);
    assert!(opened(&mut screen, &read).contains(r#"button "Tool 14""#));
}

#[test]
fn what_is_behind_a_modal_dialog_is_folded_and_is_printed_only_once() {
    let page = |is_asking: bool| {
        let dialog = el(Dialog, "Sure?").is(States::MODAL).of([button("Yes"), button("No")]);
        let buttons = ["Open", "Save", "Print"].map(button).into_iter();
        buttons.chain(is_asking.then_some(dialog)).collect::<Vec<_>>()
    };
    let mut screen = Screen::new(page(true));
    let reads = [true, false, true, false].map(|it| screen.show(page(it)).read());
    assert_snapshot!(reads.join("\n\n"), @r#"
    … what is behind the dialog: getAXState({root:1})
    2 dialog "Sure?" modal
    	3 button "Yes"
    	4 button "No"
    
    +5 button "Open" (first)
    +6 button "Save"
    +7 button "Print"
    -2 dialog "Sure?" (3 lines)
    
    +8 dialog "Sure?" modal (after 7)
    +	9 button "Yes"
    +	10 button "No"
    
    -8 dialog "Sure?" (3 lines)
    "#);
}

#[test]
fn a_full_sheet_shows_a_sample_and_the_row_with_the_focus() {
    let sheet = |focus: u64| {
        let line = |at: u64| {
            let states = if at == focus { States::FOCUSED } else { States::empty() };
            let cell = el(Cell, format!("A{at}")).value(format!("K-{at}")).is(states);
            el(Row, "").of([cell]).with(|it| it.row = Some(at - 1))
        };
        [el(Table, "Sheet").of((1..=40).map(line))]
    };
    let mut screen = Screen::new(sheet(1));
    let read = screen.read();
    assert_snapshot!(read, @r#"
    1 table "Sheet"
    	2 row [3 A1="K-1" focused]
    	4 row A2="K-2"
    	5 row A3="K-3"
    	6 row A4="K-4"
    	7 row A5="K-5"
    	… 35 more rows in view: getAXState({root:8})
    "#);
    assert_snapshot!(screen.show(sheet(30)).read(), @r#"~9 row [10 A30="K-30" focused]"#);
    assert_eq!(opened(&mut screen, &read).lines().count(), 35);
}
