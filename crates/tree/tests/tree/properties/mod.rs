//! What must hold for every tree and every edit.

mod app;
mod cards;
mod lists;
mod reader;

use std::collections::HashSet;

use app::{App, Edit, edit};
use glovebox_tree::{Index, NodeId, ReadKind, ReadOptions, Rect, Role, States, estimate_tokens};
use lists::{Drawing, Library, Shape};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index as Pick, select};
use proptest::test_runner::RngSeed;
use reader::{Reader, indices, statements, value_after};

use crate::sketch::*;

/// The edits between one read and the next. The first lot builds the tree.
fn steps() -> impl Strategy<Value = Vec<Vec<Edit>>> {
    let steps = (vec(edit(), 10..90), vec(vec(edit(), 0..5), 1..10));
    steps.prop_map(|(first, later)| [vec![first], later].concat())
}

fn budgets() -> impl Strategy<Value = usize> {
    select(vec![100, 160, 300, 4000])
}

fn play(app: &mut App, screen: &mut Screen, edits: Vec<Edit>) {
    edits.into_iter().for_each(|edit| app.apply(edit));
    screen.0.apply(WINDOW, app.update());
    let frame = |(id, at): (NodeId, i32)| {
        (id, Rect { x: 0, y: at * 30 + id.0 as i32 % 20, width: 9, height: 9 })
    };
    let frames = screen.0.nodes_to_place(WINDOW).into_iter().zip(0..).map(frame).collect();
    screen.0.place(WINDOW, &frames);
}

fn within(max_tokens: usize) -> ReadOptions {
    ReadOptions { max_tokens: Some(max_tokens), ..Default::default() }
}

fn unprinted(max_tokens: usize) -> ReadOptions {
    ReadOptions { whole: true, silent: true, ..within(max_tokens) }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_whole_read_says_nothing_that_the_diffs_have_not_told(steps in steps()) {
        let (mut app, mut screen, mut reader) = (App::new(), Screen::default(), Reader::default());
        for mut edits in steps {
            // A diff doesn't tell that an element has lost the focus.
            edits.retain(|it| !matches!(it, Edit::Toggle(_, States::FOCUSED)));
            play(&mut app, &mut screen, edits);
            let read = screen.read_with(ReadOptions::default());
            reader.take(&read);
            for line in statements(&screen.read_with(unprinted(4000)).text) {
                prop_assert!(reader.knows(&line), "{line} is not in:\n{}", read.text);
            }
            let again = screen.read_with(ReadOptions::default()).kind;
            prop_assert!(matches!(again, ReadKind::Unchanged | ReadKind::Empty));
        }
    }

    #[test]
    fn an_index_is_printed_once_and_a_recycled_row_loses_its_own(steps in steps(), budget in budgets()) {
        let (mut app, mut screen) = (App::new(), Screen::default());
        let mut rows = Vec::new();
        for edits in steps {
            play(&mut app, &mut screen, edits);
            let printed = indices(&screen.read_with(unprinted(budget)).text);
            prop_assert_eq!(HashSet::<&u64>::from_iter(&printed).len(), printed.len());
            let recycled = std::mem::take(&mut app.recycled);
            for (index, _) in rows.into_iter().filter(|(_, node)| recycled.contains(node)) {
                let now = screen.0.resolve(index).map(|it| it.node);
                prop_assert!(!now.is_ok_and(|node| recycled.contains(&node)));
            }
            let elements: Vec<_> = printed.iter().map(|&it| screen.0.resolve(Index(it)).unwrap()).collect();
            prop_assert!(elements.iter().all(|it| app.has(it.node)));
            let named_rows = elements.into_iter().filter(|it| it.role == Role::Row && !it.name.is_empty());
            rows = named_rows.map(|it| (it.index, it.node)).collect();
        }
    }

    #[test]
    fn an_old_index_hits_its_own_item_or_is_stale(
        shape in select(vec![Shape::Rows, Shape::Boxes, Shape::Cards, Shape::Flat]),
        drawing in select(vec![Drawing::Anew, Drawing::Keyed, Drawing::Refilled]),
        count in 1..6usize,
        steps in vec(vec(lists::edit(), 0..4), 1..10),
    ) {
        let mut library = Library::new(shape, drawing, count);
        steps.into_iter().try_for_each(|edits| library.step(edits))?;
    }

    #[test]
    fn a_read_keeps_its_budget_and_names_the_calls_for_all_the_rest(steps in steps(), budget in budgets()) {
        let (mut app, mut screen) = (App::new(), Screen::default());
        play(&mut app, &mut screen, steps.concat());
        let text = screen.read_with(within(budget)).text;
        prop_assert!(estimate_tokens(&text) <= budget, "{}", text);
        let mut shown = HashSet::<u64>::from_iter(indices(&text));
        for root in roots_named_in(&text) {
            let rest = screen.read_with(ReadOptions { root: Some(root), ..unprinted(usize::MAX) });
            shown.extend(indices(&rest.text));
        }
        let all = indices(&screen.read_with(unprinted(usize::MAX)).text);
        prop_assert!(all.iter().all(|index| shown.contains(index)), "{}", text);
    }

    #[test]
    fn a_whole_read_matches_as_a_snapshot(steps in steps()) {
        let (mut app, mut screen) = (App::new(), Screen::default());
        play(&mut app, &mut screen, steps.concat());
        let text = screen.read();
        prop_assume!(statements(&text).next().is_some());
        prop_assert_eq!(screen.0.first_missing(WINDOW, &text), Ok(None), "{}", text);
    }

    #[test]
    fn a_long_text_plus_its_changed_parts_is_the_new_text(
        start in "[ab é😀\"\n]{200,900}",
        edits in vec((any::<Pick>(), 0..30usize, "[abc é\n]{0,20}"), 1..5),
    ) {
        let mut chars: Vec<char> = start.chars().collect();
        for (place, length, new) in edits {
            let at = place.index(chars.len());
            chars.splice(at..chars.len().min(at + length), new.chars());
        }
        let end = String::from_iter(chars);
        let mut screen = Screen::new([el(Role::TextArea, "Notes").value(&start)]);
        screen.read_within(100_000);
        let line = screen.show([el(Role::TextArea, "Notes").value(&end)]).read_within(100_000);
        prop_assert_eq!(value_after(&start, &line), end);
    }
}
