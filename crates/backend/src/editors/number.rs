//! Setting a slider or a spin button, and reading it back.

use glovebox_protocol::{Acted, ErrorKind, NamedKey, Result};
use glovebox_tree::{Role, States, quote};

use super::shown::{did_not_take, is_close, number_in};
use super::text::TextEditor;
use crate::ElementOp;
use crate::aim::placement::Aim;
use crate::deliver::route::{Attempt, Sender, both, named};
use crate::input::focus::Focus;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;

/// Presses of an arrow key for one value.
const MOST_STEPS: f64 = 2000.0;

pub struct NumberEditor<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub focus: &'a Focus<'a>,
    pub text: &'a TextEditor<'a>,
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
            _ if is_slider => (self.step_to(live, wanted)?, true),
            _ => match editor_of(live) {
                Some(editor) => (self.set_in_spin_editor(&editor, text)?, true),
                None => {
                    return self.text.set_text(&LiveElement { force: true, ..live.clone() }, text);
                }
            },
        };
        let now = self.waiter.read_back(shown, moved)?;
        if took(&now) {
            return Ok(done);
        }
        // A value out of range would otherwise leave it at its limit.
        let Some(old) =
            live.node.value.as_deref().and_then(number_in).filter(|_| now != live.node.value)
        else {
            return Err(did_not_take(live, now.as_deref()));
        };
        let undone: Attempt = match by_keys && is_slider {
            true => Ok(self.step_to(live, old)?),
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
        let set = self.text.set_text(editor, text)?;
        let left = self.sender.send(&editor.window, &named(NamedKey::Tab))?;
        self.waiter.settle()?;
        Ok([set, left, self.focus.focus(editor)?].into_iter().fold(focused, both))
    }

    /// Goes as near as the arrow keys can. The first press tells how far, and which way, they go.
    fn step_to(&self, live: &LiveElement, wanted: f64) -> Result<Acted> {
        let number = || Ok(self.shown_value(live)?.as_deref().and_then(number_in));
        let mut done = self.focus.focus(live)?;
        let Some(start) = number()?.filter(|&start| !is_close(start, wanted)) else {
            return Ok(done);
        };
        let mut keys = [NamedKey::Right, NamedKey::Left];
        if wanted < start {
            keys.reverse();
        }
        done = both(done, self.sender.send(&live.window, &named(keys[0]))?);
        let has_moved = |now: &Option<f64>| *now != Some(start);
        let Some(now) = self.waiter.read_back(number, has_moved)?.filter(|&now| now != start)
        else {
            return Ok(done);
        };
        let steps = ((wanted - now) / (now - start)).round();
        if steps.abs() > MOST_STEPS {
            self.sender.send(&live.window, &named(keys[1]))?;
            let clause = format!("moves only by keys, and is over {MOST_STEPS} steps from there");
            return Err(live.error(ErrorKind::Failed, &clause, "Drag it near that value first."));
        }
        for _ in 0..steps.abs() as usize {
            self.sender.send(&live.window, &named(keys[usize::from(steps < 0.0)]))?;
        }
        self.waiter.settle()?;
        Ok(done)
    }
}

/// The field inside a spin button that holds no text itself.
fn editor_of(live: &LiveElement) -> Option<LiveElement> {
    let mut parts = live.tree.shown_from(live.node.id);
    let field = parts.find(|part| part.states.contains(States::EDITABLE))?;
    (field.id != live.node.id).then(|| LiveElement { force: true, ..live.sibling(field) })
}
