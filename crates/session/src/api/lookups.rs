//! The calls that give data and print nothing: finding, texts and tables.

use glovebox_protocol::{AppCall, Error, ErrorKind, Ocr, Result};
use glovebox_tree::{Pattern, Query, Rect};
use serde_json::{Value, json};

use super::desktop::content;
use super::request::{AppAddress, ScriptTarget};
use super::targets::{TargetUse, WindowElement};
use super::waits::{Waited, after_waiting};
use super::{Host, tree_error};
use crate::limits;

const LISTED: usize = 6;

impl Host<'_> {
    pub(super) fn find(&mut self, address: AppAddress, target: &ScriptTarget) -> Result<Value> {
        let element = self.element(address, target, TargetUse::Look)?;
        self.describe_one(element)
    }

    pub(super) fn find_all(&mut self, handle: AppAddress, query: &Query) -> Result<Value> {
        let address = self.scope_of(handle, query)?;
        let window = (address.pid, self.snapshot(address)?.window);
        let elements = self.desktop.trees.find_all(window, query).map_err(tree_error)?;
        self.describe(elements)
    }

    pub(super) fn first_missing(&mut self, at: AppAddress, lines: &str) -> Result<Option<String>> {
        let window = (at.pid, self.snapshot(at)?.window);
        self.desktop.trees.first_missing(window, lines).map_err(tree_error)
    }

    pub(super) fn find_text(
        &mut self,
        address: AppAddress,
        text: &Pattern,
        nth: Option<i64>,
        timeout: Option<u64>,
    ) -> Result<Value> {
        let ms = timeout.unwrap_or(0);
        let look =
            |host: &mut Self| host.wait(address, ms, |it, window| it.find_text(window, text));
        let mut found = match self.with_ocr(address.pid, Some(Ocr::On), look)? {
            Waited::Found(found) => found,
            Waited::Missed(error) => return Err(after_waiting(error, ms)),
        };
        let count = found.len() as i64;
        match nth.or((count == 1).then_some(0)).map(|nth| if nth < 0 { nth + count } else { nth }) {
            Some(at) if (0..count).contains(&at) => self.describe_one(found.remove(at as usize)),
            _ => Err(Error::new(
                ErrorKind::NotFound,
                format!(
                    "The text {text} is in {count} place{}.",
                    if count == 1 { "" } else { "s" }
                ),
                format!("Use an index, or {{nth}} from 0:{}", list(&found)),
            )),
        }
    }

    pub(super) fn text(
        &mut self,
        address: AppAddress,
        target: &ScriptTarget,
        format: bool,
    ) -> Result<String> {
        let WindowElement { window, node, .. } = self.element(address, target, TargetUse::Look)?;
        content!(Text, self.call(window.into(), AppCall::Text { node, format }))
    }

    /// Gives the rows, and how many the table has.
    pub(super) fn table(
        &mut self,
        address: AppAddress,
        target: &ScriptTarget,
        from: u64,
        count: Option<u64>,
    ) -> Result<Value> {
        let WindowElement { window, node, .. } = self.element(address, target, TargetUse::Look)?;
        let call = AppCall::Table { node, from, count: count.unwrap_or(limits::TABLE_ROWS) };
        let table = content!(Table, self.call(window.into(), call))?;
        let (given, total) = (table.rows.len() as u64, table.total_rows);
        if count.is_none() && given == limits::TABLE_ROWS && from + given < total {
            let next = from + given;
            let note = format!("getTable gave {given} of {total} rows. The next: {{from:{next}}}.");
            self.outcome.print(&note)?;
        }
        Ok(json!([table.rows, total]))
    }

    pub(super) fn describe_one(&mut self, element: WindowElement) -> Result<Value> {
        Ok(self.describe(vec![element])?[0].take())
    }

    /// Elements of one window, as the tuples that `js/elements.js` names the parts of.
    fn describe(&mut self, elements: Vec<WindowElement>) -> Result<Value> {
        let Some(window) = elements.first().map(|it| it.window) else { return Ok(json!([])) };
        let nodes = elements.iter().flat_map(|it| it.covers.iter().copied()).collect();
        let frames = self.frames(window, nodes)?;
        let linked = elements.iter().filter(|it| it.role.has_url()).map(|it| it.node).collect();
        let urls = self.urls(window, linked)?;
        let describe = |element: WindowElement| {
            let boxes = element.covers.iter().filter_map(|node| frames.get(node)).copied();
            let frame = boxes.reduce(Rect::union).map(|it| [it.x, it.y, it.width, it.height]);
            let url = urls.get(&element.node);
            let WindowElement { index, role, name, value, id, states, actions, .. } = element;
            json!([index, role.to_string(), name, value, id, states, frame, actions, url])
        };
        Ok(elements.into_iter().map(describe).collect())
    }
}

pub fn list(elements: &[WindowElement]) -> String {
    let listed = elements.iter().take(LISTED).map(|element| format!("\n\t{}", element.label));
    let rest = (elements.len() > LISTED).then(|| format!("\n\t… {} more", elements.len() - LISTED));
    listed.chain(rest).collect()
}
