//! Accessibility actions.

use std::ops::Range;

use glovebox_backend::{Delivery, ElementOp};
use glovebox_protocol::Result;
use glovebox_tree::NodeId;
use zbus::Variant;

use crate::atspi::client::{EMBEDDED, Peer, declined};
use crate::atspi::dbus::interfaces::{
    ACCESSIBLE, ACTION, COMPONENT, EDITABLE_TEXT, SELECTION, TABLE, TEXT, VALUE,
};
use crate::atspi::dbus::{Object, PROPERTIES};
use crate::atspi::model::{Interfaces, Source};
use crate::atspi::read::{table, text};

/// The names that toolkits give to what a plain click does, best first.
pub const CLICKS: [&str; 9] =
    ["click", "press", "toggle", "check", "uncheck", "jump", "select", "open", "showmenu"];

impl Peer {
    pub fn perform(&self, id: NodeId, op: &ElementOp) -> Result<Delivery> {
        let span =
            self.read(async |reader| text::span(reader, &reader.record(id)?.source).await)?;
        if let Some((owner, range, _)) = span {
            return self.perform_on_span(&owner, range, op);
        }
        let found = self.read(async |reader| {
            let object = table::object_of(reader, id).await?;
            let names: Vec<String> =
                reader.batch.call(&object, ACCESSIBLE, "GetInterfaces", ()).await?;
            Some((object, Interfaces::from_names(&names)))
        })?;
        let Some((object, has)) = found else { return Ok(declined("it is gone")) };
        let toolkit = self.toolkit_at(id);
        if let Some(outcome) = toolkit.perform(self, id, &object, op) {
            return outcome;
        }
        let offset = |text: &str| toolkit.text_length(text) as i32;
        match op {
            ElementOp::Press if has.action => self.do_action(&object, &CLICKS),
            ElementOp::Named(name) if has.action => self.do_action(&object, &[name]),
            ElementOp::Focus => self.invoke(&object, COMPONENT, "GrabFocus", ()),
            ElementOp::ScrollToMiddle if toolkit.quirks().implements_scroll_to => {
                self.scroll_to_middle(id, &object)
            }
            ElementOp::ScrollIntoView | ElementOp::ScrollToMiddle => self.reveal(id, &object),
            ElementOp::ScrollBy { widths, heights } => {
                self.scroll_by(id, &object, *widths, *heights)
            }
            ElementOp::SetText(text) if has.editable_text => {
                self.invoke(&object, EDITABLE_TEXT, "SetTextContents", text)
            }
            ElementOp::InsertText(text) if has.editable_text => {
                self.insert_text(&object, text, offset(text))
            }
            ElementOp::SetNumber(number) if has.value => self.set_number(&object, *number),
            ElementOp::SelectRange(range) if has.text => self.select(&object, range, offset),
            // A combo box holds the selection for the menu below it.
            ElementOp::Choose => self.choose(id, 2),
            _ => Ok(declined("it has no accessibility action for that")),
        }
    }

    fn perform_on_span(
        &self,
        owner: &Object,
        span: Range<i32>,
        op: &ElementOp,
    ) -> Result<Delivery> {
        match op {
            ElementOp::ScrollIntoView => {
                let anywhere = atspi_common::ScrollType::Anywhere as u32;
                self.invoke(owner, TEXT, "ScrollSubstringTo", (span.start, span.end, anywhere))
            }
            ElementOp::SelectRange(range) => self.select_offsets(
                owner,
                span.start + range.start as i32,
                span.start + range.end as i32,
            ),
            _ => Ok(declined("it has no accessibility action for that")),
        }
    }

    pub fn set_number(&self, object: &Object, number: f64) -> Result<Delivery> {
        self.invoke(object, PROPERTIES, "Set", (VALUE, "CurrentValue", Variant::from(number)))
    }

    /// The first of these that it has.
    pub fn do_action(&self, object: &Object, wanted: &[&str]) -> Result<Delivery> {
        let names = self.read(async |reader| reader.action_names(object).await)?;
        match wanted
            .iter()
            .find_map(|wanted| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
        {
            Some(index) => self.invoke(object, ACTION, "DoAction", index as i32),
            None => Ok(declined("it has no such accessibility action")),
        }
    }

    /// `length` is the text's, in the toolkit's units.
    fn insert_text(&self, object: &Object, text: &str, length: i32) -> Result<Delivery> {
        let (selection, caret) = self.run(async |batch| {
            let selection = batch.call::<(i32, i32), _>(object, TEXT, "GetSelection", 0);
            (selection.await, batch.get::<i32>(object, TEXT, "CaretOffset").await)
        })?;
        let selected = selection
            .filter(|(start, end)| start != end)
            .map(|(start, end)| (start.min(end), start.max(end)));
        let Some(at) = selected.map(|(start, _)| start).or(caret).filter(|at| *at >= 0) else {
            return Ok(declined("it has no caret"));
        };
        if let Some(range) = selected
            && let refused @ Delivery::Declined(_) =
                self.invoke(object, EDITABLE_TEXT, "DeleteText", range)?
        {
            return Ok(refused);
        }
        // Some take the length in bytes. Others cut the text to it, which bytes never do.
        let inserted =
            self.invoke(object, EDITABLE_TEXT, "InsertText", (at, text, text.len() as i32))?;
        if inserted == Delivery::Sent {
            let _ = self.invoke(object, TEXT, "SetCaretOffset", at + length)?;
        }
        Ok(inserted)
    }

    fn select(
        &self,
        object: &Object,
        range: &Range<usize>,
        length: impl Fn(&str) -> i32,
    ) -> Result<Delivery> {
        let (text, _) =
            self.read(async |reader| reader.text(object, i32::MAX).await)?.unwrap_or_default();
        // The range doesn't count the objects that are anchored in the text.
        let offset = |characters| {
            let mut letters = text.char_indices().filter(|(_, letter)| *letter != EMBEDDED);
            length(&text[..letters.nth(characters).map_or(text.len(), |(at, _)| at)])
        };
        self.select_offsets(object, offset(range.start), offset(range.end))
    }

    fn select_offsets(&self, object: &Object, start: i32, end: i32) -> Result<Delivery> {
        let moved = self.invoke(object, TEXT, "SetCaretOffset", start)?;
        if start == end {
            return Ok(moved);
        }
        // Which of the two works depends on whether the toolkit counts an empty selection as one.
        match self.invoke(object, TEXT, "SetSelection", (0, start, end))? {
            Delivery::Declined(_) => self.invoke(object, TEXT, "AddSelection", (start, end)),
            sent => Ok(sent),
        }
    }

    /// Selects it in the highest of that many ancestors that has a selection.
    pub fn choose(&self, id: NodeId, levels: usize) -> Result<Delivery> {
        let objects = self.objects.lock();
        let Some(record) = objects.record(id).cloned() else { return Ok(declined("it is gone")) };
        let index = record
            .parent
            .and_then(|parent| objects.children(parent).iter().position(|child| *child == id));
        let holders =
            objects.ancestors(id).take(levels).filter_map(|ancestor| objects.record(ancestor));
        let holder = holders
            .filter(|holder| holder.facts.as_ref().is_some_and(|facts| facts.interfaces.selection))
            .last();
        let holder = holder.map(|holder| holder.source.clone());
        drop(objects);
        match (record.source, holder, index) {
            (Source::Object(_), Some(Source::Object(holder)), Some(index)) => {
                self.invoke(&holder, SELECTION, "SelectChild", index as i32)
            }
            (Source::Row { table, row }, ..) => {
                match self.read(async |reader| table::view_of(reader, table))? {
                    Some((table, _)) => self.invoke(&table, TABLE, "AddRowSelection", row),
                    None => Ok(declined("it is gone")),
                }
            }
            _ => Ok(declined("it can't be chosen without a click")),
        }
    }
}
