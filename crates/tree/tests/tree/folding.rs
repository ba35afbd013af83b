use glovebox_tree::Role::*;
use glovebox_tree::{Frames, ReadKind, ReadOptions, Rect, States};
use insta::assert_snapshot;

use crate::sketch::*;

#[test]
fn wrappers_and_repeated_labels_are_folded_away() {
    let mut screen = Screen::new([group([group([
        button("Save").of([group([text("Save")])]),
        button("").of([text("Open")]),
        el(Separator, ""),
        el(Group, "Zoom").of([el(ToggleButton, "Zoom")]),
        text("Name:"),
        el(TextField, "Name").value("Ada").is(States::FOCUSED | States::EDITABLE),
        el(ScrollArea, "").of([el(ScrollBar, "").value("0"), text("Ready")]),
    ])])]);
    assert_snapshot!(screen.read(), @r#"
    1 button "Save"
    2 button "Open"
    3 toggle button "Zoom"
    4 text field "Name" value="Ada" focused
    "Ready"
    "#);
}

#[test]
fn a_box_lends_its_name_and_labels_fold_wherever_they_stand() {
    let mut screen = Screen::new([el(Group, "Window").of([
        el(Toolbar, "Styles").of([el(ToggleButton, "")]),
        el(SpinButton, "Indent:").value("0"),
        group([el(TextField, "Font:").is(States::FOCUSED)]).is(States::FOCUSED),
        text("Indent:"),
        text("Font:"),
        el(List, ""),
    ])]);
    assert_snapshot!(screen.read(), @r#"
    1 toggle button "Styles"
    2 spin button "Indent:" value="0"
    3 text field "Font:" focused
    "#);
}

#[test]
fn nameless_controls_keep_a_line_and_show_their_id() {
    let mut screen = Screen::new([
        button("").id("go-back"),
        button("Next").id("go-next"),
        button("").of([el(Image, "")]),
        el(TextField, ""),
        el(Image, "").is(States::CLICKABLE),
        el(Group, "").with(|it| it.actions = vec!["expand".into(), "show menu".into()]),
    ]);
    assert_snapshot!(screen.read(), @r#"
    1 button id=go-back
    2 button "Next"
    3 button
    4 text field
    5 image clickable
    6 group actions=expand,"show menu"
    "#);
}

#[test]
fn a_row_is_one_line_and_its_controls_have_indices() {
    let controls = [el(Cell, "Ada"), el(Cell, ""), el(Cell, "").of([button("Delete")])];
    let mut screen = Screen::new([el(Table, "People").of([
        el(Row, "").of([el(ColumnHeader, "Name"), el(ColumnHeader, "Age")]),
        row(["Grace", "85"]).is(States::SELECTED),
        el(Row, "Ada Delete").of(controls),
    ])]);
    assert_snapshot!(screen.read(), @r#"
    1 table "People"
    	2 row [3 "Name"] [4 "Age"]
    	5 row selected "Grace" "85"
    	6 row "Ada" "" [7 button "Delete"]
    "#);
}

#[test]
fn a_spreadsheet_shows_filled_cells_by_address_and_counts_unread_rows() {
    let cell = |name: &str, text: &str| el(Cell, name).value(text).is(States::FOCUSABLE);
    let line = |at: u64, cells: [Sketch; 2]| el(Row, "").of(cells).with(|it| it.row = Some(at));
    let sheet = el(Table, "Sheet").with(|it| it.unread_children = 997).of([
        line(0, [cell("A1", "").is(States::FOCUSED), cell("B1", "Price")]),
        line(1, [cell("A2", ""), cell("B2", "")]),
        line(2, [cell("A3", "Tea"), cell("B3", "4")]),
    ]);
    assert_snapshot!(Screen::new([sheet]).read(), @r#"
    1 table "Sheet" … 997 more rows: getTable(1,{from:3})
    	2 row [3 A1="" focused] B1="Price"
    	4 row A3="Tea" B3="4"
    "#);
}

#[test]
fn a_closed_menu_shows_its_title_and_an_open_one_is_named() {
    let bar = |states| {
        let file = el(Menu, "File").is(states).of([el(MenuItem, "New"), el(MenuItem, "Quit")]);
        [el(MenuBar, "").of([file, el(Menu, "Edit").of([el(MenuItem, "Undo")])])]
    };
    assert_snapshot!(Screen::new(bar(States::empty())).read(), @r#"1 menu bar "File" "Edit""#);
    let read = Screen::new(bar(States::EXPANDED)).read_with(ReadOptions::default());
    assert_snapshot!(read.text, @r#"
    1 menu bar
    	2 menu "File" expanded
    		3 menu item "New"
    		4 menu item "Quit"
    	5 menu "Edit"
    "#);
    assert_eq!(read.open_menu.unwrap(), r#"2 menu "File""#);
}

#[test]
fn a_window_with_only_hidden_and_empty_elements_is_empty() {
    let mut screen = Screen::new([group([]), group([button("Behind")]).is(States::HIDDEN)]);
    assert_eq!(screen.read_with(ReadOptions::default()).kind, ReadKind::Empty);
}

#[test]
fn frames_follow_each_line() {
    let (mut screen, options) = (Screen::new([group([button("OK")])]), ReadOptions::default());
    let nodes = screen.0.nodes_to_frame(WINDOW, &options).unwrap();
    let frames = Frames::from([(nodes[0], Rect { x: 5, y: 6, width: 70, height: 20 })]);
    assert_eq!(nodes.len(), 1);
    assert_snapshot!(screen.0.read(WINDOW, &options, Some(&frames)).unwrap().text, @r#"1 button "OK" @5,6 70x20"#);
}

#[test]
fn a_menu_item_shows_its_keys_and_recognised_text_is_marked() {
    let save = el(MenuItem, "Save").with(|node| node.shortcut = "Ctrl+S".into());
    assert_snapshot!(Screen::new([save, group([text("Total").is(States::OCR)])]).read(), @r#"
    1 menu item "Save" key="Ctrl+S"
    2 text "Total" ocr
    "#);
}

#[test]
fn a_name_from_recognised_text_is_marked_too() {
    let item = el(TreeItem, "").of([text("Oven").is(States::OCR)]);
    assert_snapshot!(Screen::new([item]).read(), @r#"1 tree item "Oven" ocr"#);
}

#[test]
fn what_a_walk_had_no_time_for_is_counted_and_not_put_down_to_scrolling() {
    let slow = el(Group, "People").is(States::UNFINISHED).with(|it| it.unread_children = 40);
    assert_snapshot!(Screen::new([slow]).read(), @r#"1 group "People" … 40 more, too slow to read in one go: getAXState()"#);
}
