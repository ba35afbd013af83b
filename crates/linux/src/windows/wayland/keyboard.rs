//! Chords and text.

use std::time::Duration;

use glovebox_backend::Delivery;
use glovebox_protocol::{Chord, Error, ErrorKind, Modifier, Result};
use xkeysym::Keysym;

use super::compositor::{Layout, Stroke};
use super::sender::GestureSender;
use crate::windows::keysyms;

/// The most keys between two checks of the focus.
const BURST: usize = 12;

impl GestureSender<'_> {
    pub fn press(&mut self, chord: &Chord, hold: Duration) -> Result<Delivery> {
        let layout = self.devices.layout()?;
        let Some(stroke) = layout.find(keysyms::of_key(chord.key)) else {
            return Ok(Delivery::Declined("the keyboard layout lacks that key".into()));
        };
        let mut stroke = stroke.clone();
        let modifiers = modifier_keys(&layout, &chord.modifiers)?;
        stroke.held.retain(|code| !modifiers.contains(code));
        self.check_focus()?;
        self.holding(&modifiers, |sender| sender.tap(&stroke, hold))?;
        Ok(Delivery::Sent)
    }

    pub fn type_text(&mut self, text: &str) -> Result<Delivery> {
        let layout = self.devices.layout()?;
        let stroke = |character: char| {
            let by_old_name = || layout.find(Keysym::from_char(character));
            layout.find(keysyms::of_char(character)).or_else(by_old_name)
        };
        let characters: Vec<char> = text.replace("\r\n", "\n").chars().collect();
        if let Some(missing) = characters.iter().find(|&&character| stroke(character).is_none())
            && !self.devices.can_enter_text()?
        {
            return Ok(Delivery::Declined(format!(
                "the keyboard layout has no {missing:?}, and this desktop has no other way to type \
                 it into a native window (setValue can set a field)"
            )));
        }
        let mut done = 0;
        let runs = characters.chunk_by(|&a, &b| stroke(a).is_some() == stroke(b).is_some());
        for burst in runs.flat_map(|run| run.chunks(BURST)) {
            let typed = self.check_focus().and_then(|()| {
                match burst.iter().map(|&it| stroke(it)).collect::<Option<Vec<_>>>() {
                    Some(keys) => keys.iter().try_for_each(|key| self.tap(key, Duration::ZERO)),
                    None => self.enter_in_turn(&String::from_iter(burst)),
                }
            });
            typed.and_then(|()| self.await_reading()).map_err(|mut error| {
                if done > 0 && error.kind != ErrorKind::Stopped {
                    let all = characters.len();
                    error.cause += &format!(" About {done} of {all} characters were typed.");
                }
                error
            })?;
            done += burst.len();
        }
        Ok(Delivery::Sent)
    }

    /// Such text may reach the app by another way than keys, and must neither overtake them nor lag.
    fn enter_in_turn(&mut self, text: &str) -> Result<()> {
        self.await_app()?;
        self.devices.enter_text(text)?;
        self.await_app()
    }

    fn tap(&mut self, stroke: &Stroke, hold: Duration) -> Result<()> {
        let toggle = |sender: &mut Self| sender.holding(stroke.toggled.as_slice(), |_| Ok(()));
        toggle(self)?;
        let keys = [&stroke.held[..], &[stroke.code]].concat();
        let tapped = self.holding(&keys, |sender| sender.keep_held(hold));
        tapped.and(toggle(self))
    }
}

pub fn modifier_keys(layout: &Layout, modifiers: &[Modifier]) -> Result<Vec<u32>> {
    let code = |&modifier: &Modifier| {
        layout.find(keysyms::of_modifier(modifier)).map(|stroke| stroke.code).ok_or_else(|| {
            let cause = format!("The keyboard layout has no {modifier:?} key.");
            Error::new(ErrorKind::Failed, cause, "Use the app's menus instead.")
        })
    };
    modifiers.iter().map(code).collect()
}
