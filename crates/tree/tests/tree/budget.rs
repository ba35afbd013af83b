use std::collections::BTreeSet;

use glovebox_tree::Role::*;
use glovebox_tree::{DEFAULT_MAX_TOKENS, Index, ReadOptions, States, estimate_tokens};
use insta::assert_snapshot;

use crate::sketch::*;

fn links(count: usize, states: impl Fn(usize) -> States) -> Sketch {
    el(List, "Links").of((0..count).map(|at| el(Link, format!("Link {at}")).is(states(at))))
}

#[test]
fn what_has_focus_and_is_on_screen_comes_first() {
    let states = |at| match at {
        500..503 => States::empty(),
        900 => States::OFFSCREEN | States::FOCUSED,
        _ => States::OFFSCREEN,
    };
    assert_snapshot!(Screen::new([links(1000, states), button("OK")]).read_within(150), @r#"
    1 list "Links"
    	… 500 more: getAXState({root:2})
    	3 link "Link 500"
    	4 link "Link 501"
    	5 link "Link 502"
    	… 397 more: getAXState({root:6})
    (out of view)
    	7 link "Link 900" focused
    	… 99 more: getAXState({root:8})
    (in view)
    9 button "OK"
    "#);
}

#[test]
fn a_long_list_does_not_crowd_out_the_buttons_after_it() {
    let text = Screen::new([links(5000, |_| States::empty()), button("Send")]).read();
    assert!(estimate_tokens(&text) <= DEFAULT_MAX_TOKENS);
    assert!(estimate_tokens(&text) > DEFAULT_MAX_TOKENS * 8 / 10);
    assert!(text.ends_with(r#"button "Send""#));
}

#[test]
fn following_the_counts_shows_every_element_once() {
    let banded = |at| if at / 99 % 2 == 0 { States::OFFSCREEN } else { States::empty() };
    let lists = (0..3).map(|_| links(700, banded));
    let mut screen = Screen::new(lists);
    let (mut pending, mut seen) = (vec![None], BTreeSet::new());
    while let Some(root) = pending.pop() {
        let text = screen.read_with(ReadOptions { root, ..Default::default() }).text;
        assert!(estimate_tokens(&text) <= DEFAULT_MAX_TOKENS);
        pending.extend(roots_named_in(&text).into_iter().map(Some));
        for line in text.lines().filter(|line| line.contains(" link ")) {
            assert!(seen.insert(line.trim().to_owned()), "{line} came twice");
        }
    }
    assert_eq!(seen.len(), 2100);
}

#[test]
fn a_change_past_the_budget_is_printed() {
    let tree = |states| [links(1000, |at| if at == 800 { states } else { States::empty() })];
    let mut screen = Screen::seen(tree(States::empty()));
    assert_snapshot!(screen.show(tree(States::SELECTED)).read(), @r#"~373 link "Link 800" selected"#);
}

#[test]
fn a_long_text_is_cut_and_names_the_call_for_the_rest() {
    let area = el(TextArea, "Notes").value("word ".repeat(999)).with(|it| it.value_cut = 5);
    assert_snapshot!(Screen::new([area]).read_within(120), @r#"1 text area "Notes" value="word word word word word word word word word word word word word word word word word word wor"… 4907 more chars: getText(1)"#);
}

#[test]
fn a_wide_row_is_cut_and_reads_whole_as_a_root() {
    let mut screen = Screen::new([el(Table, "").of([row((0..40).map(|at| format!("c{at}")))])]);
    assert_snapshot!(screen.read_within(120), @r#"
    1 table
    	2 row "c0" "c1" "c2" "c3" "c4" "c5" "c6" … 33 more: getAXState({root:2})
    "#);
    let cells = screen.read_with(ReadOptions { root: Some(Index(2)), ..Default::default() });
    assert_eq!(cells.text.matches("cell").count(), 40);
}

#[test]
fn a_count_is_no_target_and_a_tiny_budget_is_refused() {
    let mut screen = Screen::new([links(1000, |_| States::empty())]);
    let rest = roots_named_in(&screen.read_within(100))[0];
    assert_snapshot!(screen.resolve(rest.0), @r#"9 is no element: it stands for those that a read left out. Show them with getAXState({root:9}), or use a query."#);
    let tiny = ReadOptions { max_tokens: Some(5), ..Default::default() };
    assert_eq!(
        screen.0.read(WINDOW, &tiny, None).unwrap_err().hint,
        "Set maxTokens to 100 or more."
    );
}
