//! An app's accessibility tree.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glovebox_protocol::{CellAddress, Result, TableRows, WindowId};
use glovebox_tree::{Node, NodeId, Point, Rect};

use super::stop::Stop;
use super::toolkit::ToolkitTraits;
use super::windows::Delivery;

/// Hands out node ids that are unique in this process.
pub struct NodeIds;

impl NodeIds {
    pub fn next() -> NodeId {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        NodeId(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What the app says may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// This node's own fields, or its list of children.
    Node(NodeId),
    /// This node and anything below it.
    Subtree(NodeId),
    /// A window or popup came, went or was renamed.
    Windows,
    /// Something that can't be pinned to a node.
    Anything,
    /// Something that the mirror doesn't hold, such as a caret or a position. The app is reacting,
    /// and may have changed more than it said.
    Unmirrored,
    /// The app drew. That may be only a blinking caret.
    Painted,
}

pub type ChangeSink = Arc<dyn Fn(Change) + Send + Sync>;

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

/// Of a slider or a spin button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberValue {
    pub value: f64,
    pub maximum: f64,
}

/// What a spreadsheet's cell holds, and its state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellContent {
    /// It may lack the number's format.
    pub text: String,
    /// 0 for a text.
    pub number: f64,
    /// From its `=` on. The app may give only its start.
    pub formula: Option<String>,
    /// Keys go to it.
    pub is_current: bool,
    pub is_editable: bool,
    /// It is the top left one of a merged cell.
    pub is_merged: bool,
    /// It offers a list of values to choose from.
    pub has_choices: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextStyle {
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikethrough: bool,
    /// Its level, from 1.
    pub heading: Option<u8>,
    /// As HTML names it. `None` if the app doesn't tell.
    pub alignment: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextRun {
    pub text: String,
    pub style: TextStyle,
}

pub trait Elements: Send + Sync {
    /// Those of the app's own toolkit.
    fn traits(&self) -> ToolkitTraits;

    /// Those of the toolkit that draws this node. An embedded web view has its own.
    fn traits_at(&self, _node: NodeId) -> ToolkitTraits {
        self.traits()
    }

    /// The window's own node, then those of its menu bar and open popups if they aren't below it.
    /// Empty if the window has no tree.
    fn roots(&self, window: WindowId) -> Result<Vec<NodeId>>;

    /// Why the app gives no tree, or too little of one, with the remedy if there is one.
    fn why_no_tree(&self) -> Option<String>;

    /// Reads these nodes from the live app, in bulk. `None` for one that is gone. A huge table lists
    /// only the rows in view.
    fn read(&self, nodes: &[NodeId]) -> Result<Vec<Option<Node>>>;

    /// The whole tree is about to be read, so a call that gives all of it at once is worth making.
    fn prefetch(&self) -> Result<()> {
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

    /// Those of these that have other children by now, where asking is much cheaper than a read.
    fn with_other_children(&self, _nodes: &[&Node]) -> Result<Vec<NodeId>> {
        Ok(Vec::new())
    }

    /// Those of these that are scrolled out of view, where asking is much cheaper than a read.
    fn out_of_view(&self, _nodes: &[NodeId]) -> Result<Vec<NodeId>> {
        Ok(Vec::new())
    }

    /// Where the window was drawn on since the last call. `None` if that isn't known, or if the app
    /// may have drawing left to do.
    fn take_damage(&self, _window: WindowId, _stop: &Stop) -> Result<Option<Vec<Rect>>> {
        Ok(None)
    }

    /// These nodes are no longer mirrored, so what is kept for them may go.
    fn forget(&self, nodes: &[NodeId]);

    /// Changes whose reports named no known node, and that had to be traced by asking the app.
    fn traced_changes(&self) -> Result<Vec<Change>> {
        Ok(Vec::new())
    }

    /// Asks the app for changes that it is holding back. Gives whether any may now follow.
    fn flush(&self) -> Result<bool> {
        Ok(false)
    }

    /// Returns once the app has answered, and the changes that it reported before are in the sink.
    fn round_trip(&self) -> Result<()>;

    fn frames(&self, window: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>>;

    /// The deepest node at that point, if the app can tell.
    fn node_at(&self, window: WindowId, point: Point) -> Result<Option<NodeId>>;

    fn number(&self, _node: NodeId) -> Result<Option<NumberValue>> {
        Ok(None)
    }

    /// A block of a spreadsheet, row by row. `None` if the node is no spreadsheet, or lacks a cell.
    fn cells(
        &self,
        _table: NodeId,
        _block: RangeInclusive<CellAddress>,
    ) -> Result<Option<Vec<CellContent>>> {
        Ok(None)
    }

    /// Whether a click on the first node counts as one on the control, as on its label.
    fn is_label_of(&self, _node: NodeId, _control: NodeId) -> Result<bool> {
        Ok(false)
    }

    /// Doesn't wait for a dialog that the action opens.
    fn perform(&self, node: NodeId, op: &ElementOp) -> Result<Delivery>;

    /// The node's own whole text. `None` if it has none, and then its children's is used.
    fn text(&self, node: NodeId) -> Result<Option<String>>;

    /// The length of a field's text, which isn't read for that. `None` if the app doesn't tell.
    fn text_length(&self, _node: NodeId) -> Result<Option<usize>> {
        Ok(None)
    }

    /// The text before and after what the tree holds of a document that lists only what is in view.
    fn text_beyond_view(&self, _document: NodeId) -> Result<Option<[String; 2]>> {
        Ok(None)
    }

    /// Each node's own text, cut where its style changes. Empty if the app tells no style for it.
    fn text_runs(&self, _nodes: &[NodeId]) -> Result<Vec<Vec<TextRun>>> {
        Ok(Vec::new())
    }

    /// Its role, states and the like in the platform's own words, for a bug report. Never its texts.
    fn native_attributes(&self, _node: NodeId) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The address of each link or document. The list may end early where there are no more.
    fn urls(&self, _nodes: &[NodeId]) -> Result<Vec<Option<String>>> {
        Ok(Vec::new())
    }

    /// Rows of a table, in view or not. `None` if the app has no such call, and then the rows in the
    /// tree are used.
    fn table(&self, node: NodeId, rows: Range<u64>) -> Result<Option<TableRows>>;
}
