//! A list that an app edits and draws again, in each of the ways that apps do.

use glovebox_tree::Role::*;
use glovebox_tree::{Index, TreeErrorKind};
use proptest::prelude::*;
use proptest::sample::{Index as Pick, select};
use serde_json::json;

use crate::sketch::*;

#[derive(Clone, Debug, PartialEq)]
struct Item {
    /// Only the test knows it.
    number: u64,
    name: String,
    shelf: &'static str,
    weeks: u32,
}

impl Item {
    fn looks_like(&self, other: &Item) -> bool {
        (&self.name, self.shelf) == (&other.name, other.shelf)
    }
}

#[derive(Clone, Debug)]
pub enum Edit {
    Insert(Pick, &'static str),
    /// An item that looks just like another, or has only its name.
    InsertTwin(Pick, Pick, &'static str),
    Remove(Pick),
    Move(Pick, Pick),
    Reverse,
    Renew(Pick),
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let (pick, shelf) = (any::<Pick>, || select(vec!["Shelf A", "Shelf B"]));
    prop_oneof![
        2 => (pick(), shelf()).prop_map(|(at, shelf)| Edit::Insert(at, shelf)),
        2 => (pick(), pick(), shelf()).prop_map(|(at, of, shelf)| Edit::InsertTwin(at, of, shelf)),
        4 => pick().prop_map(Edit::Remove),
        1 => (pick(), pick()).prop_map(|(from, to)| Edit::Move(from, to)),
        1 => Just(Edit::Reverse),
        1 => pick().prop_map(Edit::Renew),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drawing {
    /// All nodes are new each time.
    Anew,
    /// Each item keeps its nodes.
    Keyed,
    /// The nodes stay in place, and are filled with whichever item is there.
    Refilled,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Rows,
    Boxes,
    Cards,
    Flat,
}

pub struct Library {
    items: Vec<Item>,
    made: u64,
    drawn: u64,
    shape: Shape,
    drawing: Drawing,
    screen: Screen,
    /// Each index that a read has given to a button, with its item as that was then.
    given: Vec<(Index, Item)>,
}

impl Library {
    pub fn new(shape: Shape, drawing: Drawing, count: usize) -> Library {
        let (items, screen, given) = Default::default();
        let mut library = Library { items, made: 0, drawn: 0, shape, drawing, screen, given };
        (0..count).for_each(|at| library.insert(at, None, "Shelf A"));
        library.draw();
        library
    }

    fn insert(&mut self, at: usize, name: Option<String>, shelf: &'static str) {
        self.made += 1;
        let name = name.unwrap_or_else(|| format!("Atlas {}", self.made));
        self.items.insert(at, Item { number: self.made, name, shelf, weeks: 2 });
    }

    fn apply(&mut self, edit: Edit) {
        let count = self.items.len();
        match edit {
            Edit::Insert(at, shelf) => self.insert(at.index(count + 1), None, shelf),
            _ if count == 0 => {}
            Edit::InsertTwin(at, of, shelf) => {
                self.insert(at.index(count + 1), Some(of.get(&self.items).name.clone()), shelf);
            }
            Edit::Remove(at) => drop(self.items.remove(at.index(count))),
            Edit::Move(from, to) => {
                let item = self.items.remove(from.index(count));
                self.items.insert(to.index(count), item);
            }
            Edit::Reverse => self.items.reverse(),
            Edit::Renew(at) => self.items[at.index(count)].weeks += 2,
        }
    }

    fn draw(&mut self) {
        self.drawn += 1;
        let drawn = self.items.iter().zip(0..).flat_map(|(item, place)| {
            let key = match self.drawing {
                Drawing::Anew => self.drawn << 16 | place,
                Drawing::Keyed => item.number,
                Drawing::Refilled => place,
            };
            let renew = button("Renew").id(&item.number.to_string());
            let weeks = format!("{} weeks", item.weeks);
            let [name, shelf, weeks] = [&*item.name, item.shelf, &weeks];
            let parts = match self.shape {
                Shape::Rows => {
                    let cells = [name, shelf, weeks].map(|it| el(Cell, it));
                    vec![el(Row, "").of(cells.into_iter().chain([el(Cell, "").of([renew])]))]
                }
                Shape::Boxes => vec![group([text(name), text(shelf), text(weeks), renew])],
                Shape::Cards => {
                    vec![group([group([text(name), text(shelf)]), group([text(weeks), renew])])]
                }
                Shape::Flat => vec![text(name), text(shelf), text(weeks), renew],
            };
            parts.into_iter().zip(0..).map(move |(part, at)| part.key(key << 4 | at))
        });
        let list = el(if matches!(self.shape, Shape::Rows) { Table } else { Group }, "").of(drawn);
        self.screen.show([el(Heading, "Loans"), list, el(Link, "Help")]).read();
        let query = serde_json::from_value(json!({"role": "button"})).unwrap();
        let buttons = self.screen.0.find_all(WINDOW, &query).unwrap();
        self.given.extend(buttons.into_iter().map(|it| it.index).zip(self.items.clone()));
    }

    /// Makes the edits, draws the list, and checks every index that was ever given.
    pub fn step(&mut self, edits: Vec<Edit>) -> Result<(), TestCaseError> {
        let before = self.items.clone();
        let is_only_moved = edits.iter().all(|it| !matches!(it, Edit::Renew(_)));
        let is_one_edit = edits.len() == 1;
        edits.into_iter().for_each(|edit| self.apply(edit));
        let has = |items: &[Item], item: &Item| items.iter().any(|it| it.number == item.number);
        // No one can tell an item that went or changed from one of its name that came just then.
        let is_swapped =
            |new: &Item| before.iter().any(|it| it.name == new.name && !self.items.contains(it));
        let is_new = |it: &&Item| !before.contains(it) && !is_one_edit;
        let others = |new: &Item| {
            before
                .iter()
                .chain(&self.items)
                .any(|it| it.name == new.name && it.number != new.number)
        };
        // Nor a list of one, with no role and its nodes refilled, from a page whose text has changed.
        let is_lone =
            self.drawing == Drawing::Refilled && before.len() == 1 && self.items.len() == 1;
        if (is_lone && !matches!(self.shape, Shape::Rows))
            || self.items.iter().filter(is_new).any(|it| is_swapped(it) && others(it))
        {
            self.items = before;
            return Ok(());
        }
        let last_given = self.given.len() - before.len();
        let given = self.given.clone();
        self.draw();
        for (at, (index, item)) in given.iter().enumerate() {
            let is_unique =
                |items: &[Item]| items.iter().filter(|it| it.name == item.name).count() == 1;
            match self.screen.0.resolve(*index) {
                Ok(element) => {
                    let hit =
                        self.items.iter().find(|it| it.number.to_string() == element.id).unwrap();
                    // Nor can they tell which of two twins is on a node that has been refilled.
                    let is_twin = self.drawing == Drawing::Refilled && hit.looks_like(item);
                    prop_assert!(
                        hit.number == item.number || is_twin,
                        "{item:?} became {hit:?}: {before:?} {:?}",
                        self.items
                    );
                }
                Err(error) => {
                    prop_assert_eq!(error.kind, TreeErrorKind::Stale);
                    let is_plain_to_see = at >= last_given
                        && is_only_moved
                        && has(&self.items, item)
                        && is_unique(&before)
                        && is_unique(&self.items);
                    prop_assert!(
                        !is_plain_to_see,
                        "{item:?} was lost: {before:?} {:?}",
                        self.items
                    );
                }
            }
        }
        Ok(())
    }
}
