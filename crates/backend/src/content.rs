//! A document's whole text and a table's rows: from the app if it has a call for that, else from
//! the tree.

use std::ops::Range;
use std::sync::Arc;

use glovebox_protocol::{Error, ErrorKind, Ocr, Result, TableRows};
use glovebox_tree::{Node, NodeId, Role, States};

use crate::Seen;
use crate::driver::CallContext;
use crate::format::SourcedText;
use crate::mirror::Tree;

impl CallContext<'_> {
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
        match self.elements.text(node.id)?.filter(|text| !text.is_empty() || node.role.takes_text())
        {
            Some(text) => plain.push(node.id, &text),
            None if format => self.append(&tree, &node, &mut plain)?,
            None => plain.text = self.gather(&tree, &node)?,
        }
        let text = if format { self.formatted(&tree, node.id, &plain)? } else { plain.text };
        let beyond = if node.role == Role::Document {
            self.elements.text_beyond_view(node.id)?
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
        if let Some(rows) = self.elements.table(table.id, rows.clone())? {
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
        self.settle()?;
        let window =
            self.open_windows()?.into_iter().find(|window| window.id == holder).ok_or_else(gone)?;
        let mut tree = self.refresh(&window)?;
        // Words that may be misread don't join a document's own text unasked.
        let ocr = seen.views[&holder].ocr;
        let has_only_words = known.get(id).is_some_and(|node| {
            let is_word = |node: &Arc<Node>| node.states.contains(States::OCR);
            is_word(node) || known.children(node).any(is_word)
        });
        if ocr == Ocr::On || has_only_words {
            tree = self.with_words(&window, &tree, ocr)?;
        }
        let node = Arc::clone(tree.get(id).ok_or_else(gone)?);
        Ok((tree, node))
    }

    fn cells(&self, tree: &Tree, item: &Node) -> Result<Vec<String>> {
        let cells: Vec<_> = tree.children(item).filter(|child| child.role.is_cell()).collect();
        if !cells.is_empty() {
            return cells.into_iter().map(|cell| self.gather(tree, cell)).collect();
        }
        if item.role == Role::Row && item.children.len() > 1 {
            return tree.children(item).map(|title| self.gather(tree, title)).collect();
        }
        if item.role == Role::TreeItem && !item.name.is_empty() {
            return Ok(vec![item.name.clone()]);
        }
        Ok(self.gather(tree, item)?.lines().map(String::from).collect())
    }

    /// The text below a node: a line for each block, and tabs between cells.
    pub fn gather(&self, tree: &Tree, node: &Node) -> Result<String> {
        let mut gathered = SourcedText::default();
        self.append(tree, node, &mut gathered)?;
        Ok(gathered.text.trim_end_matches('\n').into())
    }

    fn append(&self, tree: &Tree, node: &Node, out: &mut SourcedText) -> Result<()> {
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
                out.push(node.id, self.elements.text(node.id)?.as_ref().unwrap_or(value))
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
                    self.append(tree, child, out)?;
                }
                if out.text.len() == start {
                    out.push(node.id, &node.name);
                }
            }
        }
        if node.unread_children > 0 {
            out.text
                .push_str(&format!("\n[{} more rows: getTable reads them]", node.unread_children));
        }
        Ok(())
    }
}

fn is_block(role: Role) -> bool {
    use Role::*;
    matches!(role, Paragraph | Heading | List | Table | Form | Document | Dialog)
}
