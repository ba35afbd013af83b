use glovebox_tree::Role::*;
use glovebox_tree::{Index, ReadKind, ReadOptions, States};
use insta::assert_snapshot;

use crate::sketch::*;

fn buttons(keys: impl IntoIterator<Item = u64>) -> Vec<Sketch> {
    keys.into_iter().map(|key| button(format!("Button {key}")).key(key)).collect()
}

#[test]
fn a_diff_marks_what_changed_came_moved_and_went() {
    let mut after = buttons([1, 9, 2, 3, 20, 21, 7, 8, 10, 11, 12]);
    after[0].node.states = States::DISABLED;
    let read = Screen::seen(buttons(1..=12)).show(after).read_with(ReadOptions::default());
    assert_eq!(read.legend, "~ changed, + added, > moved, - removed");
    assert_snapshot!(read.text, @r#"
    ~1 button "Button 1" disabled
    >9 button "Button 9"
    +13 button "Button 20" (after 3)
    +14 button "Button 21"
    -4 button "Button 4" to 6 button "Button 6" (3 lines)
    "#);
}

#[test]
fn a_long_line_gives_only_its_controls_that_changed() {
    let row = |parts| [el(ListItem, "Tools").of(parts)];
    let mut after = buttons(1..=7);
    after[2].node.states = States::DISABLED;
    assert_snapshot!(Screen::seen(row(buttons(1..=7))).show(row(after)).read(), @r#"~1 list item "Tools" … [4 button "Button 3" disabled] …"#);
}

#[test]
fn a_wrapper_that_comes_does_not_repeat_what_it_holds() {
    let boxed = |name| [el(Group, name).of(buttons(1..=20))];
    assert_snapshot!(Screen::seen(boxed("")).show(boxed("Box")).read(), @r#"+21 group "Box" (first)"#);
}

#[test]
fn a_marked_window_gives_its_changes_when_asked_and_is_whole_at_its_first_read() {
    let mut screen = Screen::new(buttons(1..5));
    screen.0.mark(WINDOW);
    let read = screen
        .show(buttons(1..6))
        .read_with(ReadOptions { since_marked: true, ..Default::default() });
    assert_eq!(read.text, r#"+5 button "Button 5" (after 4)"#);
    assert_eq!(screen.read_with(ReadOptions::default()).kind, ReadKind::Whole);
    assert_eq!(screen.read_with(ReadOptions::default()).kind, ReadKind::Unchanged);
}

#[test]
fn a_changed_text_says_what_it_was_and_a_removed_one_is_quoted() {
    let status = |total: &str, note| [text(total), button("Add"), text(note), button("Clear")];
    let mut screen = Screen::seen(status("Total: 3", "Unsaved"));
    assert_snapshot!(screen.show(status("Total: 4", "")).read(), @r#"
    ~"Total: 4" (was "Total: 3")
    -"Unsaved"
    "#);
}

#[test]
fn only_the_line_that_gets_the_focus_is_printed() {
    let focused = |at: usize| {
        let mut all = buttons(1..=4);
        all[at].node.states = States::FOCUSED;
        all
    };
    assert_eq!(Screen::seen(focused(0)).show(focused(2)).read(), r#"~3 button "Button 3" focused"#);
}

#[test]
fn a_list_that_is_filtered_shows_what_is_left() {
    let list = |keys: Vec<u64>| {
        let rows = keys.into_iter().map(|key| row([format!("File {key}")]).key(key));
        [el(Table, "").of(rows)].into_iter().chain(buttons(1..=3))
    };
    assert_snapshot!(Screen::seen(list((1..=9).collect())).show(list(vec![3, 7])).read(), @r#"
    =4 row "File 3"
    =8 row "File 7"
    -the list's 7 other items
    "#);
}

#[test]
fn another_page_is_printed_whole() {
    let page = |key, title| [el(Document, title).key(key).of(buttons(1..=9))];
    let read =
        Screen::seen(page(1, "Loans")).show(page(2, "Holds")).read_with(ReadOptions::default());
    assert_eq!(read.kind, ReadKind::Whole);
}

#[test]
fn a_page_that_looks_the_same_at_another_address_is_another_page() {
    let page = |key, address: &str| {
        let content = [text("Account"), button("Close account").id("close")];
        [el(Document, "Bank").with(|it| it.address = address.into()).key(key).of(content)]
    };
    let mut screen = Screen::seen(page(1, "https://a.example/me"));
    assert_eq!(screen.show(page(2, "https://a.example/me#top")).read(), "");
    let read = screen.show(page(3, "https://b.example/me")).read_with(ReadOptions::default());
    assert_eq!(read.kind, ReadKind::Whole);
    assert!(screen.resolve(2).contains("is gone"), "{}", screen.resolve(2));
}

#[test]
fn a_removed_item_goes_by_its_name_though_a_dialog_had_that_too() {
    let session = |(name, place)| group([text(name), text(place), button("Revoke")]);
    let sessions = [("Phone", "Oslo"), ("Tablet", "Bergen"), ("Laptop", "Narvik")].map(session);
    let mut screen = Screen::seen([group(sessions.clone()), el(Dialog, "").of([text("Phone")])]);
    let rest = sessions[1..].iter().cloned().zip(7..).map(|(it, key)| it.key(key));
    assert!(screen.show([group(rest)]).read().starts_with(r#"-"Phone","#));
}

#[test]
fn a_short_diff_leaves_the_rest_to_the_next_and_repeats_nothing() {
    let mut screen = Screen::seen(buttons(1..=3));
    let short = screen.show(buttons(1..=60)).read_within(150);
    let told = [short, screen.read()].map(|it| it.matches("Button").count());
    assert!(told[0] > 0 && told[1] > 0);
    assert_eq!(told[0] + told[1], 57);
}

#[test]
fn a_long_run_of_nameless_buttons_is_counted() {
    let mut screen = Screen::new((0..190).map(|_| button("")).chain([button("OK")]));
    assert_snapshot!(screen.read(), @r#"
    1 button
    … 189 more like it: getAXState({root:2})
    3 button "OK"
    "#);
    let rest = screen.read_with(ReadOptions { root: Some(Index(2)), ..Default::default() });
    assert_eq!(rest.text.lines().count(), 189);
    let swatch = button("").with(|it| it.hint = "swatch".into());
    assert!(Screen::new(vec![swatch; 30]).read().contains("29 more like it"));
}

#[test]
fn a_change_that_a_read_would_not_show_is_no_change() {
    let mut screen = Screen::seen([button("OK"), el(ScrollBar, "").value("0")]);
    screen.show([button("OK").is(States::FOCUSABLE), el(ScrollBar, "").value("9"), group([])]);
    assert_eq!(screen.read_with(ReadOptions::default()).kind, ReadKind::Unchanged);
}

#[test]
fn a_diff_longer_than_the_tree_gives_way_to_the_tree() {
    let read = Screen::seen(buttons(1..5)).show(buttons(5..7)).read_with(ReadOptions::default());
    assert_eq!(read.kind, ReadKind::Whole);
    assert_snapshot!(read.text, @r#"
    5 button "Button 5"
    6 button "Button 6"
    "#);
}

#[test]
fn silent_and_subtree_reads_leave_the_baseline_alone() {
    let mut screen = Screen::seen(buttons(1..5));
    screen.show(buttons(1..6));
    screen.read_with(ReadOptions { silent: true, ..Default::default() });
    screen.read_with(ReadOptions { root: Some(Index(5)), ..Default::default() });
    assert_snapshot!(screen.read(), @r#"+5 button "Button 5" (after 4)"#);
}

#[test]
fn a_change_in_a_long_text_shows_the_changed_part() {
    let lines: String = (1..=2000).map(|n| format!("This is line {n} of the letter.\n")).collect();
    let editor = |text: &str| [el(TextArea, "Letter").value(text)];
    let mut screen = Screen::seen(editor(&lines));
    let edited = lines.replace("line 1500 of", "line 1500, edited, of");
    assert_snapshot!(screen.show(editor(&edited)).read(), @r#"~1 text area "Letter" value[48360:48397]="This is line 1500, edited, of the letter.\nThis""#);
}

#[test]
fn a_scroll_is_a_change() {
    let list = |in_view: std::ops::Range<usize>| {
        let mut all = buttons(1..=9);
        for (at, it) in all.iter_mut().enumerate() {
            it.node.states.set(States::OFFSCREEN, !in_view.contains(&at));
        }
        all
    };
    assert_snapshot!(Screen::seen(list(0..4)).show(list(3..7)).read(), @r#"scrolled into view: 5 to 7"#);
}

#[test]
fn changes_far_apart_in_a_huge_text_are_each_shown() {
    let lines: String =
        (1..=12_000).map(|n| format!("This is line {n} of the letter.\n")).collect();
    let editor = |text: &str| [el(TextArea, "Letter").value(text)];
    let edited = lines.replace("line 9000 of", "line 9000 in").replace("e 11000 of", "e 11000 in");
    assert_snapshot!(Screen::seen(editor(&lines)).show(editor(&edited)).read(), @r#"~1 text area "Letter" value[295860:295897]="This is line 9000 in the letter.\nThis" value[362860:362898]="This is line 11000 in the letter.\nThis""#);
}

#[test]
fn urls_are_shown_on_request_and_are_no_change() {
    let link = || el(Link, "Download");
    let mut screen = Screen::seen([link(), el(ListItem, "").of([text("2026"), link()])]);
    let nodes = screen.0.nodes_with_urls(WINDOW);
    let urls = nodes.into_iter().zip(["/a\n3 button".into(), "data:,".repeat(999)]).collect();
    let read = screen.read_with(ReadOptions { urls: Some(urls), ..Default::default() }).text;
    assert!(read.starts_with("1 link \"Download\" url=\"/a\\n3 button\"\n2 list item"), "{read}");
    assert!(read.ends_with("\"… the rest: find(3)]") && read.len() < 600, "{read}");
    assert_eq!(screen.read_with(ReadOptions::default()).kind, ReadKind::Unchanged);
}

#[test]
fn buttons_keep_their_indices_when_a_text_beside_them_only_goes() {
    let mail = |drawn, labels: &[&str]| {
        let labels = labels.iter().map(|&it| text(it));
        [group([el(Heading, "Lease")].into_iter().chain(labels).chain(buttons(1..=3))).key(drawn)]
    };
    assert_eq!(
        Screen::seen(mail(1, &["Work", "Urgent"])).show(mail(2, &["Work"])).read(),
        r#"-"Urgent""#
    );
}

#[test]
fn elements_that_only_stop_sharing_a_line_are_not_printed() {
    let search = |found: &[&str]| {
        let found = found.iter().map(|&it| el(Link, it));
        [group([text("Drug"), el(TextField, "Search")].into_iter().chain(found)), button("Send")]
    };
    assert_snapshot!(Screen::seen(search(&[])).show(search(&["Aspirin"])).read(), @r#"+3 link "Aspirin" (after 1)"#);
}

#[test]
fn a_card_that_moves_as_its_menu_closes_is_told() {
    let card = |key: u64, name: &str, is_open: bool| {
        let menu = is_open.then(|| el(List, "").of([el(ListItem, "Keep"), el(ListItem, "Return")]));
        let parts =
            [text(name).key(key + 1), text("Shelf C").key(key + 2), button("Actions").key(key + 3)];
        group(parts.into_iter().chain(menu)).key(key)
    };
    let (kept, due) = (|| el(Heading, "Kept").key(8), || el(Heading, "Due").key(9));
    let others =
        || [card(10, "Atlas", false), card(20, "Ballads", false), card(30, "Charts", false)];
    let page = |top: Option<Sketch>, end: Option<Sketch>| {
        let parts = [kept()].into_iter().chain(top).chain([due()]).chain(others()).chain(end);
        [el(Document, "").key(7).of(parts)]
    };
    let mut screen = Screen::seen(page(None, Some(card(40, "Diaries", true))));
    let read = screen.show(page(Some(card(40, "Diaries", false)), None)).read();
    assert!(read.contains(r#">"Diaries | Shelf C""#), "{read}");
}
