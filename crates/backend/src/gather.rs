//! The text of a subtree.

use std::ops::Range;
use std::sync::Arc;

use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Role, States};

use crate::source::Sources;
use crate::tree::Tree;

/// A text, and the node that each part of it came from. Separators come from none.
#[derive(Default)]
pub struct SourcedText {
    pub text: String,
    pub parts: Vec<(NodeId, Range<usize>)>,
}

impl SourcedText {
    pub fn push(&mut self, source: NodeId, text: &str) {
        self.parts.push((source, self.text.len()..self.text.len() + text.len()));
        self.text.push_str(text);
    }
}

/// The text below a node: a line for each block, and tabs between cells.
pub fn gather(sources: Sources, tree: &Tree, node: &Node) -> Result<String> {
    let mut gathered = SourcedText::default();
    append(sources, tree, node, &mut gathered)?;
    Ok(gathered.text.trim_end_matches('\n').into())
}

pub fn append(sources: Sources, tree: &Tree, node: &Node, out: &mut SourcedText) -> Result<()> {
    let start = out.text.len();
    let children: Vec<_> =
        tree.children(node).filter(|child| !child.states.contains(States::HIDDEN)).collect();
    let is_inline = |part: &Node| matches!(part.role, Role::Text | Role::Link);
    let has_spaces = children.iter().any(|it| is_inline(it) && it.name.trim() != it.name);
    let is_one_line = matches!(node.role, Role::Paragraph | Role::Heading | Role::Link);
    // Running text may stand between blocks, and have a control in it.
    let runs_on = |pair: &[&Arc<Node>]| {
        is_one_line
            || has_spaces
                && pair.iter().any(|it| is_inline(it))
                && !pair.iter().any(|it| is_block(it.role))
    };
    match &node.value {
        _ if node.role == Role::PasswordField => {}
        Some(value) if node.value_cut > 0 => {
            out.push(node.id, sources.of(node.id).text(node.id)?.as_ref().unwrap_or(value))
        }
        Some(value) if node.role != Role::Link => out.push(node.id, value),
        _ if node.states.contains(States::OCR) => out.push(node.id, &node.name),
        _ => {
            for (position, child) in children.iter().enumerate() {
                if child.role.is_cell() && position > 0 {
                    out.text.push('\t');
                } else if out.text.len() > start
                    && !out.text.ends_with('\n')
                    && !runs_on(&children[position - 1..=position])
                {
                    out.text.push('\n');
                }
                append(sources, tree, child, out)?;
            }
            if out.text.len() == start {
                out.push(node.id, &node.name);
            }
        }
    }
    if node.unread_children > 0 {
        out.text.push_str(&format!("\n[{} more rows: getTable reads them]", node.unread_children));
    }
    Ok(())
}

fn is_block(role: Role) -> bool {
    use Role::*;
    matches!(role, Paragraph | Heading | List | Table | Form | Document | Dialog)
}
