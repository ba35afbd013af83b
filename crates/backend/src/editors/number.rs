//! Setting a slider or a spin button, and reading it back.

use glovebox_protocol::{Acted, ErrorKind, NamedKey, Result};
use glovebox_tree::{Role, States, quote};

use super::ending::Endings;
use super::field::FieldEditor;
use super::shown::{did_not_take, is_close, number_in};
use super::slider::Sliders;
use crate::ElementOp;
use crate::aim::placement::Aim;
use crate::deliver::route::{Attempt, Sender, both, named};
use crate::input::focus::Focus;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;

pub struct NumberEditor<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub focus: &'a Focus<'a>,
    pub fields: &'a FieldEditor<'a>,
    pub endings: &'a Endings<'a>,
    pub sliders: &'a Sliders<'a>,
}

impl NumberEditor<'_> {
    pub fn set_number(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let Some(wanted) = text.trim().parse::<f64>().ok().filter(|number| number.is_finite())
        else {
            return Err(live.error(
                ErrorKind::Invalid,
                "takes a number",
                "Give one, such as 5 or 0.5.",
            ));
        };
        self.aim.check_exposed(live)?;
        if live.node.role.takes_text() {
            self.focus.offer_focus(live)?;
        }
        let took = |now: &Option<String>| {
            now.as_deref().and_then(number_in).is_some_and(|now| is_close(now, wanted))
        };
        let moved = |now: &Option<String>| took(now) || *now != live.node.value;
        let shown = || self.shown_value(live);
        let is_slider = live.node.role == Role::Slider;
        let may_ignore = is_slider || live.node.states.contains(States::EDITABLE);
        let (done, by_keys) = match self.sender.perform(live, &ElementOp::SetNumber(wanted))? {
            Ok(done)
                if !may_ignore || moved(&self.waiter.read_back_once_settled(shown, moved)?) =>
            {
                (done, false)
            }
            _ if is_slider => (self.sliders.step_to(live, wanted)?, true),
            _ => match editor_of(live) {
                Some(editor) => (self.set_in_spin_editor(&editor, text)?, true),
                None => {
                    return self.fields.fill(&LiveElement { force: true, ..live.clone() }, text);
                }
            },
        };
        let now = self.waiter.read_back(shown, moved)?;
        if took(&now) {
            return match () {
                () if by_keys => Ok(done),
                () if is_slider => self.sliders.announce(live, done),
                () => Ok(self.endings.end_edit(live)?.into_iter().fold(done, both)),
            };
        }
        // A value out of range would otherwise leave it at its limit.
        let Some(old) =
            live.node.value.as_deref().and_then(number_in).filter(|_| now != live.node.value)
        else {
            return Err(did_not_take(live, now.as_deref()));
        };
        let undone: Attempt = match by_keys && is_slider {
            true => Ok(self.sliders.step_to(live, old)?),
            false => self.sender.perform(live, &ElementOp::SetNumber(old))?,
        };
        let restored = if undone.is_ok() { ", and was set back" } else { "" };
        let clause = format!("went to {} instead{restored}", quote(&now.unwrap_or_default()));
        Err(live.error(ErrorKind::Failed, &clause, "Give a value within its range and steps."))
    }

    fn shown_value(&self, live: &LiveElement) -> Result<Option<String>> {
        Ok(self.sources.reread(live.node.id)?.and_then(|node| node.value))
    }

    /// The spin button takes the text once the focus leaves its field. Return might close a dialog.
    fn set_in_spin_editor(&self, editor: &LiveElement, text: &str) -> Result<Acted> {
        let focused = self.focus.focus(editor)?;
        let set = self.fields.type_into(editor, text)?;
        let left = self.sender.send(&editor.window, &named(NamedKey::Tab))?;
        self.waiter.settle()?;
        Ok([set, left, self.focus.focus(editor)?].into_iter().fold(focused, both))
    }
}

/// The field inside a spin button that holds no text itself.
fn editor_of(live: &LiveElement) -> Option<LiveElement> {
    let mut parts = live.tree.shown_from(live.node.id);
    let field = parts.find(|part| part.states.contains(States::EDITABLE))?;
    (field.id != live.node.id).then(|| LiveElement { force: true, ..live.sibling(field) })
}
