use glovebox_tree::Role::*;
use glovebox_tree::{Pattern, States};
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::sketch::*;

fn editor() -> Screen {
    let person = |name: &str| el(Row, "").of([el(Cell, name), el(Cell, "").of([button("Delete")])]);
    Screen::seen([
        el(MenuBar, "").of([el(Menu, "File").of([el(MenuItem, "Print…")])]),
        button("Save"),
        button("Save As…"),
        button("Undo").is(States::DISABLED),
        el(ToggleButton, "Bold").id("bold"),
        text("First name:"),
        el(TextField, "First name:").value("Ada"),
        el(TextArea, "Notes"),
        text("Discard your 42 changes?"),
        el(Table, "People").of([person("Grace"), person("Alan")]),
    ])
}

fn regexp(source: &str, flags: &str) -> Value {
    json!({"source": source, "flags": flags})
}

fn answers<const N: usize>(queries: [Value; N]) -> String {
    let mut screen = editor();
    let answer = |mut query: Value| {
        // Built with the JavaScript engine, serde_json keeps keys in the order written.
        query.sort_all_objects();
        format!("{query}\n  {}", screen.target(query.clone()))
    };
    queries.map(answer).join("\n")
}

#[test]
fn the_closest_match_wins() {
    let queries = [
        json!({"name": "Save"}),
        json!({"name": "save as"}),
        json!({"name": "first name"}),
        json!({"name": regexp("^save\\sa", "i")}),
        json!({"value": "Ada"}),
        json!({"role": "text area", "value": ""}),
        json!({"id": "bold"}),
    ];
    assert_snapshot!(answers(queries), @r#"
    {"name":"Save"}
      2 button "Save"
    {"name":"save as"}
      3 button "Save As…"
    {"name":"first name"}
      6 text field "First name:"
    {"name":{"flags":"i","source":"^save\\sa"}}
      3 button "Save As…"
    {"value":"Ada"}
      6 text field "First name:"
    {"role":"text area","value":""}
      7 text area "Notes"
    {"id":"bold"}
      5 toggle button "Bold"
    "#);
}

#[test]
fn roles_go_by_the_words_of_other_tools_too() {
    let queries = [
        json!({"role": "textbox", "name": "Notes"}),
        json!({"role": "AXTextField"}),
        json!({"role": "button", "name": "Bold"}),
        json!({"role": "buton"}),
    ];
    assert_snapshot!(answers(queries), @r#"
    {"name":"Notes","role":"textbox"}
      7 text area "Notes"
    {"role":"AXTextField"}
      6 text field "First name:"
    {"name":"Bold","role":"button"}
      5 toggle button "Bold"
    {"role":"buton"}
      There is no role "buton". The nearest is "button".
    "#);
}

#[test]
fn within_and_nth_pick_among_equals() {
    let queries = [
        json!({"name": "Delete"}),
        json!({"name": "Delete", "within": {"role": "row", "name": "Alan"}}),
        json!({"name": "Delete", "within": 9}),
        json!({"name": "Delete", "nth": -1}),
        json!({"name": "Delete", "nth": 2}),
        json!({"name": "Delete", "within": {"role": "row", "name": "Allan"}}),
    ];
    assert_snapshot!(answers(queries), @r#"
    {"name":"Delete"}
      2 elements match {name:"Delete"}. Use an index, or add role, nth, or within with a text of its row:
    	10 button "Delete" in 9 row "Grace"
    	12 button "Delete" in 11 row "Alan"
    {"name":"Delete","within":{"name":"Alan","role":"row"}}
      12 button "Delete"
    {"name":"Delete","within":9}
      10 button "Delete"
    {"name":"Delete","nth":-1}
      12 button "Delete"
    {"name":"Delete","nth":2}
      Nothing matches {name:"Delete", nth:2}. nth counts from 0, among these 2:
    	10 button "Delete" in 9 row "Grace"
    	12 button "Delete" in 11 row "Alan"
    {"name":"Delete","within":{"name":"Allan","role":"row"}}
      Nothing matches {role:"row", name:"Allan"}. Nearest:
    	11 row "Alan" [12 button "Delete"] in 8 table "People"
    	13 cell "Alan" in 11 row "Alan"
    "#);
}

#[test]
fn a_miss_says_what_to_do() {
    let queries = [
        json!({"name": "Svae"}),
        json!({"name": "Undo"}),
        json!({"name": "Print"}),
        json!({"role": "text field", "name": "Zip"}),
        json!({"name": regexp("(?<=a)b", "")}),
        json!({}),
    ];
    assert_snapshot!(answers(queries), @r#"
    {"name":"Svae"}
      Nothing matches {name:"Svae"}. Nearest:
    	2 button "Save"
    	3 button "Save As…"
    {"name":"Undo"}
      What matches {name:"Undo"} is disabled. Do first what enables it:
    	4 button "Undo" disabled
    {"name":"Print"}
      Nothing matches {name:"Print"}. A closed menu has "Print…": run it with menu() and its path.
    {"name":"Zip","role":"text field"}
      Nothing matches {role:"text field", name:"Zip"}. With that role:
    	6 text field "First name:" value="Ada"
    	7 text area "Notes"
    {"name":{"flags":"","source":"(?<=a)b"}}
      A query can't use /(?<=a)b/: look-around, including look-ahead and look-behind, is not supported. Use a simpler RegExp, and filter the result of findAll() in the script.
    {}
      The query is empty. Give at least one of role, name, value, id and within.
    "#);
}

#[test]
fn a_miss_in_a_long_table_leads_to_its_other_rows() {
    let table = el(Table, "Files").of([row(["file-1"])]).with(|it| it.unread_children = 9000);
    assert_snapshot!(Screen::new([table]).target(json!({"name": "file-900"})), @r#"Nothing matches {name:"file-900"}. 1 table "Files" has rows out of view. Find the row with getTable(1); after getTable(1,{from:ROW,count:1}) it can be a target."#);
}

#[test]
fn part_of_a_sentence_can_be_found_but_is_no_target() {
    let mut screen = editor();
    assert_eq!(screen.find_all(json!({"name": "Discard"})).len(), 1);
    assert!(screen.find_all(json!({"name": "4"})).is_empty());
    assert_snapshot!(screen.target(json!({"name": "Discard"})), @r#"
    Nothing matches {name:"Discard"}. Nearest:
    	13 text "Discard your 42 changes?"
    "#);
}

#[test]
fn regexps_read_as_in_javascript() {
    let cases = [
        (r"^\d+$", "42", "٤٢"),
        (r"^\w+$", "a_1", "é"),
        (r"^a\/b\-c$", "a/b-c", "ab"),
        (r"^[[&~]+$", "[&~", "a"),
        (r"^a[^]b$", "a\nb", "ab"),
        (r"^{x}$", "{x}", "x"),
        (r"^[\d.]{3}$", "1.5", "1,5"),
        (r"^\u00e9\p{Lu}$", "éÉ", "éé"),
    ];
    for (source, hit, miss) in cases {
        let mut screen = Screen::seen([button(hit), button(miss)]);
        let found = screen.find_all(json!({"name": regexp(source, "")}));
        assert!(matches!(&found[..], [only] if only.starts_with("1 ")), "{source}: {found:?}");
    }
}

#[test]
fn text_is_found_among_recognised_words() {
    let word = |name: &str| text(name).is(States::OCR);
    let phrase = |name: &str| word(name).of(name.split(' ').map(word));
    let mut screen =
        Screen::new([phrase("Press Send to order"), word("Send"), phrase("First name:")]);
    assert_snapshot!(screen.read(), @r#"
    1 text "Press Send to order"
    2 text "Send"
    3 text "First name:"
    "#);
    let mut find = |wanted: &str| match screen.0.find_text(WINDOW, &Pattern::from(wanted)) {
        Ok(found) => format!("{:?}", Vec::from_iter(found.iter().map(|it| (it.index.0, &it.name)))),
        Err(fault) => told(Err(fault)),
    };
    assert_snapshot!(["Send", "first name", "to order", "Sand"].map(&mut find).join("\n"), @r#"
    [(2, "Send")]
    [(3, "First name:")]
    [(4, "to order")]
    No text matches "Sand". Nearest:
    	2 text "Send"
    "#);
}

#[test]
fn part_of_a_commands_name_must_begin_it() {
    let save = || json!({"name": "Save"});
    let label = || text("Don't save").is(States::CLICKABLE);
    for holder in [
        button("Don't save"),
        button("").of([label()]),
        el(MenuItem, "Never save"),
        el(List, "").of([el(ListItem, "").of([text("Draft"), button("Don't save")])]),
    ] {
        let answer = Screen::seen([holder]).target(save());
        assert!(answer.starts_with("Nothing matches"), "{answer}");
    }
    let mut screen = Screen::seen([button("Don't save"), button("💾 Save all")]);
    assert_eq!(screen.target(save()), r#"2 button "💾 Save all""#);
    assert_eq!(screen.find_all(save()).len(), 2);
}

#[test]
fn an_exact_query_takes_no_looser_match() {
    let mut screen = editor();
    for (name, count) in [("Save", 1), ("save", 0), ("Save As", 0), ("Discard", 0)] {
        assert_eq!(screen.find_all(json!({"name": name, "exact": true})).len(), count, "{name}");
    }
    assert!(screen.target(json!({"exact": true})).starts_with("The query is empty"));
}

#[test]
fn a_name_means_what_can_be_worked() {
    let mut screen = Screen::new([el(Document, "").of([
        button("Save").is(States::INERT),
        el(Heading, "Details").of([button("Details"), button("Help")]),
        group([text("Sounds"), el(Switch, "")]),
        el(Dialog, "Sure?").of([button("Save changes")]),
    ])]);
    for (name, wanted) in [("Save", "Save changes"), ("Details", "button"), ("Sounds", "switch")] {
        let target = screen.target(json!({"name": name}));
        assert!(target.contains(wanted) && !target.contains("match"), "{target}");
    }
}
