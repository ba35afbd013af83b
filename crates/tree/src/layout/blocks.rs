//! The blocks of a layout, and ways to walk among them.

use std::ops::Range;

use crate::view::{Pos, View};

/// How far out an element's item is looked for.
const ITEM_LEVELS: usize = 24;

/// A block's place in its layout. The window's own is 0.
pub(crate) type BlockId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Single,
    /// One of several boxes of one shape, whose controls have names of their own.
    Peer,
    /// An entry of a list. Only its text tells it, and what is in it, from the others.
    Item,
}

/// A shown element, or a box of several.
#[derive(Clone, Default)]
pub(crate) struct Block {
    pub span: Range<Pos>,
    pub element: Option<Pos>,
    pub parent: BlockId,
    /// The block after its last descendant.
    pub end: BlockId,
    pub kind: Kind,
    /// All that is in it goes on one line.
    pub is_line: bool,
    /// It stands beside its siblings, as a card in a grid does.
    pub is_column: bool,
    pub content: Content,
}

/// What a block holds, its own element included.
#[derive(Clone, Copy, Default)]
pub(crate) struct Content {
    pub texts: usize,
    pub controls: usize,
    pub has_items: bool,
    /// Something in it needs lines of its own.
    pub has_structure: bool,
}

impl Content {
    pub fn size(self) -> usize {
        self.texts + self.controls
    }
}

#[derive(Default)]
pub(crate) struct Layout {
    /// In document order.
    pub blocks: Vec<Block>,
    /// For each position of the view, the innermost block around it.
    homes: Vec<BlockId>,
}

impl Layout {
    pub(super) fn new(view: &View, blocks: Vec<Block>) -> Layout {
        let (mut homes, mut home, mut next) = (Vec::with_capacity(view.items.len()), 0, 1);
        for pos in 0..view.items.len() {
            while blocks[home].span.end <= pos {
                home = blocks[home].parent;
            }
            while blocks.get(next).is_some_and(|it| it.span.start == pos) {
                (home, next) = (next, next + 1);
            }
            homes.push(home);
        }
        Layout { blocks, homes }
    }

    pub fn home(&self, pos: Pos) -> BlockId {
        self.homes[pos]
    }

    pub fn is_leaf(&self, block: BlockId) -> bool {
        self.blocks[block].end == block + 1
    }

    pub fn children(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.below(block, |_| true)
    }

    /// The blocks in it, but not what is in its items.
    pub fn members(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.below(block, |it| it.kind == Kind::Item)
    }

    fn below(
        &self,
        block: BlockId,
        is_closed: fn(&Block) -> bool,
    ) -> impl Iterator<Item = BlockId> {
        let inside = move |id: BlockId| Some(id).filter(|&id| id < self.blocks[block].end);
        std::iter::successors(inside(block + 1), move |&id| {
            inside(if is_closed(&self.blocks[id]) { self.blocks[id].end } else { id + 1 })
        })
    }

    /// The innermost block around a position, and those around that. The window's is not among them.
    pub fn around(&self, pos: Pos) -> impl Iterator<Item = BlockId> {
        let outwards =
            std::iter::successors(Some(self.home(pos)), |&it| Some(self.blocks[it].parent));
        outwards.take_while(|&it| it > 0)
    }

    pub fn item_around(&self, pos: Pos) -> Option<BlockId> {
        self.around(pos).take(ITEM_LEVELS).find(|&it| self.blocks[it].kind == Kind::Item)
    }

    pub fn elements(&self, block: BlockId) -> impl DoubleEndedIterator<Item = Pos> {
        self.blocks[block..self.blocks[block].end].iter().filter_map(|it| it.element)
    }

    /// Its first text.
    pub fn lead(&self, view: &View, block: BlockId) -> Option<Pos> {
        self.elements(block).find(|&pos| view.is_plain(pos))
    }

    /// The box that is one line, and is no element, but begins with this one.
    pub fn line_led_by(&self, pos: Pos) -> Option<BlockId> {
        let line = self.around(pos).take(ITEM_LEVELS).find(|&it| self.blocks[it].is_line)?;
        (self.blocks[line].element.is_none() && self.elements(line).next() == Some(pos))
            .then_some(line)
    }
}
