use glovebox_tree::Role::*;
use glovebox_tree::{READ_AGAIN, States};
use insta::assert_snapshot;

use crate::sketch::*;

#[test]
fn stale_index_names_its_successor() {
    let mut screen = Screen::seen([button("Save").key(1), button("Quit").key(2)]);
    screen.show([button("Quit").key(2), button("Save").key(3)]);
    assert_snapshot!(screen.resolve(1), @r#"1 button "Save" is gone. Its likely successor is 3 button "Save"."#);
}

#[test]
fn another_rows_button_is_no_successor() {
    let item = |key, name: &str| el(ListItem, "").of([text(name), button("Delete")]).key(key);
    let mut screen = Screen::new([el(List, "").of([item(1, "Ada")])]);
    assert_snapshot!(screen.read(), @r#"
    1 list
    	2 list item "Ada" [3 button "Delete"]
    "#);
    screen.show([el(List, "").of([item(2, "Grace")])]);
    assert_snapshot!(screen.resolve(3), @r#"3 button "Delete" is gone. Call getAXState() to see what is there now."#);
}

#[test]
fn a_recycled_row_is_another_element() {
    let table = |rows: [[&str; 2]; 2]| [el(Table, "").of(rows.map(row))];
    let mut screen = Screen::seen(table([["a.txt", "1 kB"], ["b.txt", "2 kB"]]));
    screen.show(table([["b.txt", "2 kB"], ["c.txt", "3 kB"]]));
    assert_snapshot!(screen.resolve(3), @r#"3 row "b.txt" is gone: its row shows another item now. Its likely successor is 4 row "b.txt"."#);
}

#[test]
fn an_edited_row_keeps_its_index() {
    let table = |size| [el(Table, "").of([row(["a.txt", size]), row(["b.txt", "2 kB"])])];
    assert_snapshot!(Screen::seen(table("1 kB")).show(table("5 kB")).read(), @r#"~	2 row "a.txt" "5 kB""#);
}

#[test]
fn a_hidden_element_comes_back_under_its_index() {
    let page = |states| [group([button("OK")]).is(states)];
    let mut screen = Screen::seen(page(States::empty()));
    assert_snapshot!(screen.show(page(States::HIDDEN)).resolve(1), @r#"1 button "OK" is not shown now. Call getAXState() to see what is there now."#);
    assert_eq!(screen.show(page(States::empty())).resolve(1), r#"1 button "OK""#);
}

#[test]
fn indices_outlive_neither_their_window_nor_the_helper() {
    let mut screen = Screen::seen([button("OK")]);
    screen.0.retain(|_| false);
    assert_eq!(screen.show([button("OK")]).read(), r#"2 button "OK""#);
    screen.0.clear();
    assert_snapshot!([1, 2, 3].map(|index| screen.resolve(index)).join("\n"), @r#"
    1 button "OK" is gone: its window closed. Call getAXState() to see what is there now.
    2 button "OK" is gone: the helper restarted. Call getAXState() to see what is there now.
    No element has index 3. Use an index from getAXState() or find().
    "#);
}

type Layout = fn(&[&str]) -> Vec<Sketch>;

/// Ways to lay out people, each with a "Delete" button, with no role for a row.
const LAYOUTS: [Layout; 4] = [
    |names| names.iter().map(|&name| group([text(name), button("Delete")])).collect(),
    |names| {
        let card = |&name: &&str| {
            let actions = group([button("Edit"), button("Delete")]);
            group([text("Member"), group([el(Heading, name), text("3 posts")]), actions])
        };
        names.iter().map(card).collect()
    },
    |names| {
        let cells = names.iter().flat_map(|&name| [text(name), button("Edit"), button("Delete")]);
        [text("People")].into_iter().chain(cells).collect()
    },
    |names| names.iter().flat_map(|&name| [button("Delete"), text(name)]).collect(),
];

fn second_delete(screen: &mut Screen) -> u64 {
    let label = screen.target(serde_json::json!({"name": "Delete", "nth": 1}));
    label.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_control_is_stale_once_the_text_beside_it_names_another_item() {
    for layout in LAYOUTS {
        for after in [&["Bob", "Carol", "Ada"][..], &["Ada", "Carol"], &["Dan", "Eve", "Fay"]] {
            let mut screen = Screen::seen(layout(&["Ada", "Bob", "Carol"]));
            let bobs = second_delete(&mut screen);
            let answer = screen.show(layout(after)).resolve(bobs);
            assert!(answer.ends_with(&format!("another item now. {READ_AGAIN}")), "{answer}");
            assert_ne!(second_delete(&mut screen), bobs);
        }
    }
}

#[test]
fn a_control_keeps_its_index_while_only_other_rows_change() {
    for layout in LAYOUTS {
        for after in [&["Ann", "Bob", "Cy"][..], &["Ada", "Bob"]] {
            let mut screen = Screen::seen(layout(&["Ada", "Bob", "Carol"]));
            let bobs = second_delete(&mut screen);
            assert_eq!(second_delete(screen.show(layout(after))), bobs);
        }
    }
}

#[test]
fn a_count_beside_a_button_is_not_what_identifies_it() {
    let cart = |count| {
        [("Tea", count), ("Jam", "7")].map(|(name, n)| group([text(n), text(name), button("+")]))
    };
    assert_eq!(Screen::seen(cart("1")).show(cart("2")).resolve(3), r#"3 button "+""#);
}

#[test]
fn buttons_that_pass_their_names_on_are_stale_and_one_that_toggles_is_not() {
    let buttons = |names: [&str; 3]| names.map(button);
    let mut screen = Screen::seen(buttons(["Ada", "Bob", "Play"]));
    screen.show(buttons(["Bob", "Ada", "Pause"]));
    assert!(screen.resolve(2).contains("is gone"));
    assert_eq!(screen.resolve(3), r#"3 button "Pause""#);
}
