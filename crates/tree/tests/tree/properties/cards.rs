//! Grids of cards that accessibility gives no container for.

use glovebox_tree::Role;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::sketch::*;

const BUTTONS: [&str; 3] = ["Edit", "Copy", "Delete"];

#[derive(Debug)]
struct Grid {
    columns: usize,
    /// Between the lines of a card. Cards are further apart.
    gap: i32,
    /// For each card, its lines below the title and how many buttons it has.
    cards: Vec<(i32, usize)>,
    has_button_groups: bool,
}

impl Grid {
    /// With buttons in one column of several, it looks just like a list of rows.
    fn is_evident(&self) -> bool {
        let with_buttons = self.cards.iter().enumerate().filter(|it| it.1.1 > 0);
        let columns: Vec<usize> = with_buttons.map(|it| it.0 % self.columns).collect();
        columns.len() > 1 && (self.columns == 1 || columns.iter().any(|it| *it != columns[0]))
    }

    fn sketch(&self) -> Sketch {
        let (step, mut top) = (20 + self.gap, 60);
        let mut parts = vec![el(Role::Heading, "Themes").at(0, 0)];
        for (row, cards) in self.cards.chunks(self.columns).enumerate() {
            for (column, &(lines, count)) in cards.iter().enumerate() {
                let (number, left) = (row * self.columns + column, column as i32 * 400);
                let y = |line: i32| top + line * step;
                parts.push(text(title(number)).at(left, top));
                parts.extend((1..=lines).map(|line| text("In use").at(left, y(line))));
                let buttons = (0..).zip(&BUTTONS[..count]).map(|(at, name)| {
                    button(*name).id(&title(number)).at(left + at * 106, y(lines + 1))
                });
                match self.has_button_groups && count > 1 {
                    true => parts.push(group(buttons).at(left, y(lines + 1))),
                    false => parts.extend(buttons),
                }
            }
            top += cards.iter().map(|it| it.0 + 2).max().unwrap() * step + 40;
        }
        group(parts)
    }
}

fn title(number: usize) -> String {
    format!("Theme {}", char::from(b'A' + number as u8))
}

fn grids() -> impl Strategy<Value = Grid> {
    (1..5usize, 2..14, vec((0..3, 0..4usize), 2..10), any::<bool>()).prop_map(
        |(columns, gap, cards, has_button_groups)| Grid { columns, gap, cards, has_button_groups },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn within_a_card_gives_its_own_button_and_no_other(grid in grids().prop_filter("a list", Grid::is_evident)) {
        let mut screen = Screen::new([grid.sketch()]);
        let read = screen.read();
        for (number, &(_, count)) in grid.cards.iter().enumerate() {
            for (at, name) in BUTTONS.iter().enumerate() {
                let query = json!({"name": name, "within": {"name": title(number)}});
                let found = screen.0.target(WINDOW, &serde_json::from_value(query).unwrap());
                let own = (at < count).then(|| title(number));
                prop_assert_eq!(found.ok().map(|it| it.id), own, "{} of {}\n{}", name, number, read);
            }
        }
    }
}
