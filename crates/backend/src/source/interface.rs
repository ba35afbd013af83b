//! What a source supplies. Each is made for one call, and stops waiting when that call is stopped.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{CellAddress, Result, WindowId};
use glovebox_tree::{NodeId, Point, Rect};

use super::content::Content;
use super::nodes::Nodes;
use super::traits::ToolkitTraits;
use crate::Delivery;
use crate::tree::Tree;

#[derive(Clone, Debug, PartialEq)]
pub enum ElementOp {
    /// What a plain click does.
    Press,
    /// One of the node's `actions`.
    Named(String),
    Focus,
    ScrollIntoView,
    /// Scrolls it to the middle of its view, even if it is in view.
    ScrollToMiddle,
    SetText(String),
    /// Replaces the selection, or inserts at the caret.
    InsertText(String),
    SetNumber(f64),
    /// In characters of the node's text. An empty range places the caret.
    SelectRange(Range<usize>),
    /// Makes this item the chosen one of its list, tabs or combo box, without opening anything.
    Choose,
    /// Makes that cell of a spreadsheet the current one, and selects no other.
    GoToCell(CellAddress),
}

/// The signs by which a source tells whether the app is done reacting.
pub trait Reaction {
    /// Returns once the app has answered, and the changes that it reported before are in the sink.
    fn round_trip(&self) -> Result<()> {
        Ok(())
    }

    /// Whether the app is seen to be at work, though it may answer and report nothing.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether the app has started a web view whose page isn't in its tree yet.
    fn awaits_page(&self) -> bool {
        false
    }

    /// How soon the idle app will wake by a timer of its own. `None` if the platform can't tell.
    fn next_timer(&self) -> Option<Duration> {
        None
    }

    /// Asks the app for changes that it is holding back. Gives whether any may now follow.
    fn flush(&self) -> Result<bool> {
        Ok(false)
    }

    /// Returns once the app would heed a click or a key at the node that `aimed` gives. Its last
    /// change was `quiet` ago.
    fn await_input(&self, _quiet: Duration, _aimed: Aimed) -> Result<()> {
        Ok(())
    }
}

pub type Aimed<'a> = &'a dyn Fn() -> Result<Option<(Arc<Tree>, NodeId)>>;

/// Where things are, in pixels of the window's image.
pub trait Positions {
    fn frames(&self, window: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>>;

    /// The deepest node at that point, if the app can tell.
    fn node_at(&self, _window: WindowId, _point: Point) -> Result<Option<NodeId>> {
        Ok(None)
    }

    /// Whether a click on the first node counts as one on the control, as on its label.
    fn is_label_of(&self, _node: NodeId, _control: NodeId) -> Result<bool> {
        Ok(false)
    }
}

/// One way to know what an app's windows show.
pub trait Source: Nodes + Reaction + Positions + Content {
    /// It tells the source's part of the mirror from the others'.
    fn name(&self) -> &'static str;

    /// Whether the node is its own. The first source has all that no other has.
    fn serves(&self, _node: NodeId) -> bool {
        false
    }

    /// Those of the toolkit that draws this node, or of the app's own.
    fn traits(&self, _node: Option<NodeId>) -> ToolkitTraits {
        ToolkitTraits::DEFAULT
    }

    /// Doesn't wait for a dialog that the action opens.
    fn perform(&self, _node: NodeId, _op: &ElementOp) -> Result<Delivery> {
        Ok(Delivery::Declined("it has no accessibility action for that".into()))
    }
}
