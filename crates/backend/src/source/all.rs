//! An app's sources, asked as one.

use glovebox_protocol::{Result, WindowId};
use glovebox_tree::{Node, NodeId, Rect};

use super::interface::Source;
use super::traits::ToolkitTraits;

/// In the order in which they are grafted. There is at least one.
#[derive(Clone, Copy)]
pub struct Sources<'a>(pub &'a [&'a dyn Source]);

impl<'a> Sources<'a> {
    /// The one that gives the window itself.
    pub fn first(self) -> &'a dyn Source {
        self.0[0]
    }

    pub fn of(self, node: NodeId) -> &'a dyn Source {
        self.0[self.position(node)]
    }

    pub fn traits(self) -> ToolkitTraits {
        self.first().traits(None)
    }

    pub fn traits_at(self, node: NodeId) -> ToolkitTraits {
        self.of(node).traits(Some(node))
    }

    pub fn is_busy(self) -> bool {
        self.0.iter().any(|it| it.is_busy())
    }

    pub fn round_trip(self) -> Result<()> {
        self.0.iter().try_for_each(|it| it.round_trip())
    }

    pub fn read(self, nodes: &[NodeId]) -> Result<Vec<Option<Node>>> {
        self.ask(nodes, |source, own| source.read(own))
    }

    /// `None` if it is gone.
    pub fn reread(self, node: NodeId) -> Result<Option<Node>> {
        Ok(self.read(&[node])?.pop().flatten())
    }

    pub fn frames(self, window: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>> {
        self.ask(nodes, |source, own| source.frames(window, own))
    }

    /// An answer for each node, from one question to each source that has any of them.
    pub fn ask<T: Default>(
        self,
        nodes: &[NodeId],
        question: impl Fn(&dyn Source, &[NodeId]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let owners = Vec::from_iter(nodes.iter().map(|&node| self.position(node)));
        let mut answers = Vec::new();
        for (position, source) in self.0.iter().enumerate() {
            let own = nodes.iter().zip(&owners).filter(|it| *it.1 == position).map(|it| *it.0);
            let own = Vec::from_iter(own);
            answers
                .push(if own.is_empty() { vec![] } else { question(*source, &own)? }.into_iter());
        }
        Ok(owners.into_iter().map(|owner| answers[owner].next().unwrap_or_default()).collect())
    }

    fn position(self, node: NodeId) -> usize {
        self.0.iter().rposition(|it| it.serves(node)).unwrap_or(0)
    }
}
