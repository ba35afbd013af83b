//! What must hold for every tree and every edit.

mod app;
mod reader;

use std::collections::{HashMap, HashSet};

use app::{App, Edit, edit};
use glovebox_tree::{Index, NodeId, ReadOptions, Role, TreeErrorKind, estimate_tokens};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index as Pick, select};
use proptest::test_runner::RngSeed;
use reader::{Reader, index_of, value_after};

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
    fn a_full_read_plus_the_diffs_is_the_next_full_read(steps in steps(), budget in budgets()) {
        let (mut app, mut screen, mut reader) = (App::new(), Screen::default(), Reader::default());
        for edits in steps {
            play(&mut app, &mut screen, edits);
            let read = screen.read_with(within(budget));
            reader.take(&read);
            let whole = screen.read_with(unprinted(budget)).text;
            prop_assert_eq!(reader.lines.join("\n"), &*whole, "after:\n{}", read.text);
            prop_assert!(read.text.len() <= whole.len());
        }
    }

    #[test]
    fn no_index_ever_names_two_elements(steps in steps(), budget in budgets()) {
        let (mut app, mut screen) = (App::new(), Screen::default());
        let (mut owners, mut dead) = (HashMap::<u64, NodeId>::new(), HashSet::new());
        let mut shown = HashSet::new();
        for edits in steps {
            play(&mut app, &mut screen, edits);
            let text = screen.read_with(unprinted(budget)).text;
            let printed: Vec<u64> = text.lines().map(index_of).collect();
            prop_assert_eq!(HashSet::<&u64>::from_iter(&printed).len(), printed.len());
            let recycled = std::mem::take(&mut app.recycled);
            let was_shown = std::mem::take(&mut shown);
            for index in 1..=printed.iter().chain(owners.keys()).copied().max().unwrap_or(0) {
                match screen.0.resolve(Index(index)) {
                    Ok(element) => {
                        let node = *owners.entry(index).or_insert(element.node);
                        prop_assert_eq!(node, element.node);
                        prop_assert!(app.has(node) && !dead.contains(&index));
                        if element.role == Role::Row && !element.name.is_empty() {
                            prop_assert!(!(was_shown.contains(&index) && recycled.contains(&node)));
                            shown.insert(index);
                        }
                    }
                    Err(fault) if fault.kind == TreeErrorKind::Stale => drop(dead.insert(index)),
                    Err(_) => {}
                }
            }
            prop_assert!(printed.iter().all(|index| !dead.contains(index)));
        }
    }

    #[test]
    fn a_read_keeps_its_budget_and_counts_all_the_rest(steps in steps(), budget in budgets()) {
        let (mut app, mut screen) = (App::new(), Screen::default());
        play(&mut app, &mut screen, steps.concat());
        let text = screen.read_with(within(budget)).text;
        prop_assert!(estimate_tokens(&text) <= budget, "{}", text);
        let count = |line: &str| match line.trim_start().split(' ').collect::<Vec<_>>()[..] {
            [_, "…", count, ..] => count.parse().unwrap(),
            _ => 1,
        };
        let all = screen.read_with(unprinted(usize::MAX)).text;
        prop_assert_eq!(text.lines().map(count).sum::<usize>(), all.lines().count());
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
