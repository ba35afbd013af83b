//! Chords and text.

use std::time::Duration;

use glovebox_protocol::{Chord, ErrorKind, Modifier};
use parking_lot::MutexGuard;
use x11rb::protocol::xproto::{
    ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, ModMask,
};
use xkeysym::Keysym;

use super::app_devices::{AppInputDevices, read_layout};
use super::sender::GestureSender;
use crate::windows::keysyms;
use crate::windows::x11::devices::{
    Layout, Stroke, announce_keymap, bind_keys, clear_keys, copy_keymap, own_keyboards,
};
use crate::windows::x11::server::{PERSON_KEYBOARD, XError, XResult};

/// The most keys that wait in an app's queue, where a stop can't reach them.
const BURST: usize = 24;

impl GestureSender<'_> {
    pub fn press(&self, chord: &Chord, hold: Duration) -> XResult {
        let layout = self.layout()?;
        let keysym = keysyms::of_key(chord.key);
        let mut spare_keys = SpareKeys::new(self, &layout);
        let stroke = spare_keys.strokes_for(&[keysym])?[0];
        let mut modifiers = chord.modifiers.clone();
        if stroke.state == u16::from(ModMask::SHIFT) && !modifiers.contains(&Modifier::Shift) {
            modifiers.push(Modifier::Shift);
        }
        self.holding(&modifiers, || {
            self.with_keys(|devices| {
                devices.set_modifiers(devices.state | stroke.state)?;
                devices.key(KEY_PRESS_EVENT, stroke.code)
            })?;
            let held = self.progress.sleep("the key's release", hold);
            self.finally(|devices| devices.key(KEY_RELEASE_EVENT, stroke.code))?;
            Ok(held?)
        })?;
        spare_keys.await_use()
    }

    pub fn type_text(&self, text: &str) -> XResult {
        let layout = self.layout()?;
        let keysyms: Vec<_> = text.replace("\r\n", "\n").chars().map(keysyms::of_char).collect();
        let mut spare_keys = SpareKeys::new(self, &layout);
        let traits = self.with_devices(|devices| Ok(devices.traits))?;
        let focus_keys = [Keysym::Tab, Keysym::Return].map(|key| layout.find(key));
        let shift =
            layout.find(Keysym::Shift_L).filter(|_| traits.needs_shift_key).map(|key| key.code);
        let may_move_focus =
            |key: &Stroke| traits.loses_type_ahead && focus_keys.contains(&Some(*key));
        let mut done = 0;
        while done < keysyms.len() {
            let strokes = spare_keys.strokes_for(&keysyms[done..])?;
            for burst in strokes.split_inclusive(may_move_focus).flat_map(|run| run.chunks(BURST)) {
                let type_burst = || {
                    if done > 0 {
                        self.await_app()?;
                    }
                    self.progress.check()?;
                    self.type_strokes(burst, shift)
                };
                type_burst().map_err(|error| cut_short(error, done, keysyms.len()))?;
                done += burst.len();
                if burst.last().is_some_and(may_move_focus) {
                    self.await_app_surely()?;
                }
            }
        }
        spare_keys.await_use()
    }

    /// The person's keyboard follows the person, so its focus is held still while `work` types.
    fn with_keys(&self, work: impl FnOnce(&mut AppInputDevices) -> XResult) -> XResult {
        self.point_for_keys()?;
        self.with_devices(|devices| {
            if !devices.seat.is_persons() {
                return work(devices);
            }
            devices.seat.conn.grab_server()?;
            let outcome = devices.seat.conn.focused_pid().and_then(|owner| {
                if owner == Some(self.app.pid) {
                    return work(devices);
                }
                let cause = "Another app took the keyboard.";
                Err(XError::new(ErrorKind::Failed, cause, "Read the app, then try again."))
            });
            devices.seat.conn.ungrab_server()?;
            outcome
        })
    }

    /// The key `shift`, if any, is held for each stroke that has that modifier.
    fn type_strokes(&self, strokes: &[Stroke], shift: Option<Keycode>) -> XResult {
        self.with_keys(|devices| {
            devices.set_modifiers(0)?;
            for stroke in strokes {
                let held = shift.filter(|_| stroke.state & u16::from(ModMask::SHIFT) != 0);
                held.map_or(Ok(()), |key| devices.key(KEY_PRESS_EVENT, key))?;
                if devices.state != stroke.state {
                    devices.set_modifiers(stroke.state)?;
                }
                devices.key(KEY_PRESS_EVENT, stroke.code)?;
                devices.key(KEY_RELEASE_EVENT, stroke.code)?;
                held.map_or(Ok(()), |key| devices.key(KEY_RELEASE_EVENT, key))?;
            }
            devices.set_modifiers(0)
        })
    }

    /// Runs `work` with the modifier keys down.
    pub fn holding(&self, modifiers: &[Modifier], work: impl FnOnce() -> XResult) -> XResult {
        let mut keys = Vec::new();
        if !modifiers.is_empty() {
            let layout = self.layout()?;
            for &modifier in modifiers {
                let key = layout.find(keysyms::of_modifier(modifier)).ok_or_else(|| {
                    let cause = format!("The keyboard layout has no {modifier:?} key.");
                    XError::new(ErrorKind::Failed, cause, "Use the app's menus instead.")
                })?;
                keys.push((key.code, layout.mask_of(key.code)));
            }
        }
        self.with_devices(|devices| {
            devices.set_modifiers(0)?;
            keys.iter().try_for_each(|&(code, mask)| {
                devices.key(KEY_PRESS_EVENT, code)?;
                devices.set_modifiers(devices.state | mask)
            })
        })?;
        let outcome = work();
        self.finally(|devices| {
            for &(code, mask) in keys.iter().rev() {
                devices.key(KEY_RELEASE_EVENT, code)?;
                devices.set_modifiers(devices.state & !mask)?;
            }
            devices.set_modifiers(0)
        })?;
        outcome
    }

    fn layout(&self) -> XResult<Layout> {
        let input = self.input;
        self.with_devices(|devices| copy_keymap(&input.conn, &mut devices.seat, self.window))?;
        read_layout(&input.conn, &input.undo_log)
    }
}

fn cut_short(XError(mut error): XError, done: usize, all: usize) -> XError {
    if done > 0 && error.kind != ErrorKind::Stopped {
        error.cause = format!("{} About {done} of {all} characters were typed.", error.cause);
    }
    XError(error)
}

/// The spare keys, borrowed for symbols that the layout lacks.
struct SpareKeys<'a> {
    sender: &'a GestureSender<'a>,
    layout: &'a Layout,
    turn: Option<MutexGuard<'a, ()>>,
    bound: Vec<Keycode>,
    /// The keyboards that they are bound on.
    keyboards: Vec<u16>,
}

impl<'a> SpareKeys<'a> {
    fn new(sender: &'a GestureSender<'a>, layout: &'a Layout) -> SpareKeys<'a> {
        SpareKeys { sender, layout, turn: None, bound: Vec::new(), keyboards: Vec::new() }
    }

    /// Strokes for as many of the first `keysyms` as the keys can give at once: at least one.
    fn strokes_for(&mut self, keysyms: &[Keysym]) -> XResult<Vec<Stroke>> {
        let (layout, mut lacking) = (self.layout, Vec::new());
        let strokes = keysyms.iter().map_while(|&keysym| {
            layout.find(keysym).or_else(|| {
                let slot = lacking.iter().position(|&raw| raw == keysym.raw());
                let slot = slot.unwrap_or(lacking.len());
                let code = *layout.spare.get(slot / 2)?;
                if slot == lacking.len() {
                    lacking.push(keysym.raw());
                }
                Some(Stroke { code, state: if slot % 2 == 0 { 0 } else { ModMask::SHIFT.into() } })
            })
        });
        let strokes: Vec<_> = strokes.collect();
        if strokes.is_empty() {
            let cause = "The keyboard layout lacks that character and has no unused key for it.";
            return Err(XError::new(ErrorKind::Failed, cause, "Use paste or setValue."));
        }
        if !lacking.is_empty() {
            self.bind(&lacking)?;
        }
        Ok(strokes)
    }

    fn bind(&mut self, symbols: &[u32]) -> XResult {
        let input = self.sender.input;
        self.await_use()?;
        if self.turn.is_none() {
            self.turn = Some(self.sender.progress.lock("the spare keys", &input.spare_keys)?);
            self.keyboards = self.keyboards_read()?;
        }
        let pairs = symbols.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]]);
        let keys: Vec<_> = self.layout.spare.iter().copied().zip(pairs).collect();
        if keys.len() > self.bound.len() {
            self.bound = keys.iter().map(|&(code, _)| code).collect();
            input.undo_log.write(|pending| pending.borrowed_keys.clone_from(&self.bound))?;
        }
        for &keyboard in &self.keyboards {
            bind_keys(&input.conn, keyboard, keys.iter().copied())?;
        }
        self.sender
            .with_devices(|devices| announce_keymap(&devices.seat.conn, self.sender.window))?;
        self.sender.await_app()
    }

    /// Those whose keymap the app may look its keys up in. Xlib, which an app that is sent copies
    /// does that with, keeps to a seat that the app once had.
    fn keyboards_read(&self) -> XResult<Vec<u16>> {
        let seats = self.sender.with_devices(|devices| match devices.gets_real_keys {
            Some(false) => own_keyboards(&devices.seat.conn),
            _ => Ok(vec![devices.seat.keyboard]),
        })?;
        let mut keyboards = [vec![PERSON_KEYBOARD], seats].concat();
        keyboards.dedup();
        Ok(keyboards)
    }

    /// An app looks a key up when it gets to it, so the keys must stay as they are until then.
    fn await_use(&self) -> XResult {
        if self.bound.is_empty() {
            return Ok(());
        }
        self.sender.await_app_surely()
    }

    fn unbind(&self) -> XResult {
        let input = self.sender.input;
        for &keyboard in &self.keyboards {
            clear_keys(&input.conn, keyboard, &self.bound)?;
        }
        input.undo_log.write(|pending| pending.borrowed_keys.clear())
    }
}

impl Drop for SpareKeys<'_> {
    fn drop(&mut self) {
        if !self.bound.is_empty() {
            self.unbind().ok();
        }
    }
}
