//! A document's whole text and a table's rows: from the app if it has a call for that, else from
//! the tree.

use std::ops::Range;
use std::sync::Arc;

use glovebox_protocol::{Error, ErrorKind, Ocr, Result, TableRows};
use glovebox_tree::{Node, NodeId, Role, States};

use super::format::formatted;
use super::snapshot::Reader;
use crate::Seen;
use crate::gather::{SourcedText, append, gather};
use crate::tree::Tree;

impl Reader<'_> {
    pub fn text(&self, node: NodeId, format: bool, seen: &Seen) -> Result<String> {
        let (tree, node) = self.current(node, seen)?;
        if node.role == Role::PasswordField {
            return Err(Error::new(
                ErrorKind::Denied,
                "A password field's text is never read.",
                "setValue replaces it.",
            ));
        }
        let mut plain = SourcedText::default();
        match self
            .sources
            .of(node.id)
            .text(node.id)?
            .filter(|text| !text.is_empty() || node.role.takes_text())
        {
            Some(text) => plain.push(node.id, &text),
            None if format => append(self.sources, &tree, &node, &mut plain)?,
            None => plain.text = gather(self.sources, &tree, &node)?,
        }
        let text =
            if format { formatted(self.sources, &tree, node.id, &plain)? } else { plain.text };
        let beyond = if node.role == Role::Document {
            self.sources.of(node.id).text_beyond_view(node.id)?
        } else {
            None
        };
        let Some(beyond) = beyond else { return Ok(text) };
        let [before, after] = beyond.map(|part| match part.lines().count() {
            count @ 1.. if format => {
                format!("[{count} lines out of view: scroll to them for their format]")
            }
            _ => part,
        });
        let parts = [before, text, after].into_iter().filter(|part| !part.is_empty());
        Ok(parts.collect::<Vec<_>>().join("\n"))
    }

    pub fn table(&self, node: NodeId, rows: Range<u64>, seen: &Seen) -> Result<TableRows> {
        let (tree, node) = self.current(node, seen)?;
        let is_table =
            |node: &&Arc<Node>| matches!(node.role, Role::Table | Role::List | Role::Tree);
        // A table may keep its rows in a list.
        let is_body = |it: &&Arc<Node>| {
            it.role == Role::List
                && it.id != node.id
                && tree.ancestors(it.id).next().is_some_and(|above| above.role == Role::Table)
        };
        let owner =
            |id| tree.ancestors(id).find(|it| is_table(it) && !is_body(it)).map(|table| table.id);
        let outermost =
            |table: &&Arc<Node>| table.id == node.id || owner(table.id) == owner(node.id);
        let tables: Vec<_> = tree.shown_from(node.id).filter(is_table).filter(outermost).collect();
        let [table] = tables[..] else {
            let cause = format!("That {} holds {} tables or lists.", node.role, tables.len());
            return Err(Error::new(
                ErrorKind::Invalid,
                cause,
                "Give getTable one table, list or tree.",
            ));
        };
        if let Some(rows) = self.sources.of(table.id).table(table.id, rows.clone())? {
            // The table may now list these rows too.
            self.changes.invalidate(&[table.id]);
            return Ok(rows);
        }
        let is_own = |row: &&Arc<Node>| {
            // A grid of icons has cells and no rows.
            let is_tile = row.role == Role::Cell && table.children.contains(&row.id);
            is_tile
                || row.role.is_item()
                    && (row.role == Role::TreeItem || owner(row.id) == Some(table.id))
        };
        let items: Vec<_> = tree.shown_from(table.id).filter(is_own).collect();
        let unread = tree.shown_from(table.id).filter(|it| it.id == table.id || is_body(it));
        let total_rows = items.len() as u64 + unread.map(|it| it.unread_children).sum::<u64>();
        let first = items.iter().find_map(|item| item.row).unwrap_or(0);
        let given = first..first + items.len() as u64;
        if rows.start < total_rows && !given.contains(&rows.start) {
            let cause = format!(
                "That {} gives only the rows in view: {} from row {first} on, of {total_rows}.",
                table.role,
                items.len()
            );
            return Err(Error::new(
                ErrorKind::NotReady,
                cause,
                "Scroll it, and ask from a row in view.",
            ));
        }
        let wanted = given.zip(&items).filter(|(position, _)| rows.contains(position));
        let rows = wanted.map(|(_, item)| self.cells(&tree, item)).collect::<Result<_>>()?;
        Ok(TableRows { rows, total_rows })
    }

    fn current(&self, id: NodeId, seen: &Seen) -> Result<(Arc<Tree>, Arc<Node>)> {
        let gone = || Error::new(ErrorKind::Stale, "That element is gone.", "Read the app again.");
        let (holder, known) = seen.holder(id).ok_or_else(gone)?;
        self.waiter.settle()?;
        let window =
            self.open.list()?.into_iter().find(|window| window.id == holder).ok_or_else(gone)?;
        let mut tree = self.trees.refresh(&window)?;
        // Words that may be misread don't join a document's own text unasked.
        let ocr = seen.views[&holder].ocr;
        let has_only_words = known.get(id).is_some_and(|node| {
            let is_word = |node: &Arc<Node>| node.states.contains(States::OCR);
            is_word(node) || known.children(node).any(is_word)
        });
        if ocr == Ocr::On || has_only_words {
            tree = self.trees.with_words(&window, &tree, ocr)?;
        }
        let node = Arc::clone(tree.get(id).ok_or_else(gone)?);
        Ok((tree, node))
    }

    fn cells(&self, tree: &Tree, item: &Node) -> Result<Vec<String>> {
        let cells: Vec<_> = tree.children(item).filter(|child| child.role.is_cell()).collect();
        if !cells.is_empty() {
            return cells.into_iter().map(|cell| gather(self.sources, tree, cell)).collect();
        }
        if item.role == Role::Row && item.children.len() > 1 {
            return tree.children(item).map(|title| gather(self.sources, tree, title)).collect();
        }
        if item.role == Role::TreeItem && !item.name.is_empty() {
            return Ok(vec![item.name.clone()]);
        }
        Ok(gather(self.sources, tree, item)?.lines().map(String::from).collect())
    }
}
