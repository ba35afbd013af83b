//! Chords and text.

use std::time::Duration;

use glovebox_protocol::{Chord, ErrorKind, Modifier};
use parking_lot::MutexGuard;
use x11rb::protocol::xproto::{
    ConnectionExt as _, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, ModMask,
};
use x11rb::wrapper::ConnectionExt as _;
use xkeysym::Keysym;

use super::hand::Hand;
use super::job::Job;
use super::keymap::{Layout, Stroke, announce_keymap, bind_keys, clear_keys, copy_keymap};
use super::keysyms;
use super::link::{Fault, Outcome};

/// The most keys that wait in an app's queue, where a stop can't reach them.
const BURST: usize = 24;

impl Job<'_> {
    pub fn press(&self, chord: &Chord, hold: Duration) -> Outcome {
        let layout = self.layout()?;
        let keysym = keysyms::of_key(chord.key);
        let mut loan = Loan::new(self, &layout);
        let stroke = loan.cover(&[keysym])?[0];
        let mut modifiers = chord.modifiers.clone();
        if stroke.state == u16::from(ModMask::SHIFT) && !modifiers.contains(&Modifier::Shift) {
            modifiers.push(Modifier::Shift);
        }
        self.holding(&modifiers, || {
            self.with_keys(|hand| {
                hand.set_modifiers(hand.state | stroke.state)?;
                hand.key(KEY_PRESS_EVENT, stroke.code)
            })?;
            let held = self.stop.sleep(hold);
            self.finally(|hand| hand.key(KEY_RELEASE_EVENT, stroke.code))?;
            Ok(held?)
        })?;
        loan.await_use()
    }

    pub fn type_text(&self, text: &str) -> Outcome {
        let layout = self.layout()?;
        let keysyms: Vec<_> = text.replace("\r\n", "\n").chars().map(keysyms::of_char).collect();
        let mut loan = Loan::new(self, &layout);
        let mut done = 0;
        while done < keysyms.len() {
            for burst in loan.cover(&keysyms[done..])?.chunks(BURST) {
                if done > 0 {
                    self.await_app()?;
                }
                self.stop.check()?;
                self.strike(burst).map_err(|fault| cut_short(fault, done, keysyms.len()))?;
                done += burst.len();
            }
        }
        loan.await_use()
    }

    /// The person's keyboard follows the person, so its focus is held still while `work` types.
    fn with_keys(&self, work: impl FnOnce(&mut Hand) -> Outcome) -> Outcome {
        self.with_hand(|hand| {
            if !hand.seat.is_persons() {
                return work(hand);
            }
            hand.seat.link.grab_server()?;
            let outcome = hand.seat.link.focused_pid().and_then(|owner| {
                if owner == Some(self.app.pid) {
                    return work(hand);
                }
                let cause = "Another app took the keyboard.";
                Err(Fault::new(ErrorKind::Failed, cause, "Read the app, then try again."))
            });
            hand.seat.link.ungrab_server()?;
            outcome
        })
    }

    fn strike(&self, strokes: &[Stroke]) -> Outcome {
        self.with_keys(|hand| {
            hand.set_modifiers(0)?;
            for stroke in strokes {
                if hand.state != stroke.state {
                    hand.set_modifiers(stroke.state)?;
                }
                hand.key(KEY_PRESS_EVENT, stroke.code)?;
                hand.key(KEY_RELEASE_EVENT, stroke.code)?;
            }
            hand.set_modifiers(0)
        })
    }

    /// Runs `work` with the modifier keys down.
    pub fn holding(&self, modifiers: &[Modifier], work: impl FnOnce() -> Outcome) -> Outcome {
        let mut keys = Vec::new();
        if !modifiers.is_empty() {
            let layout = self.layout()?;
            for &modifier in modifiers {
                let key = layout.find(keysyms::of_modifier(modifier)).ok_or_else(|| {
                    let cause = format!("The keyboard layout has no {modifier:?} key.");
                    Fault::new(ErrorKind::Failed, cause, "Use the app's menus instead.")
                })?;
                keys.push((key.code, layout.mask_of(key.code)));
            }
        }
        self.with_hand(|hand| {
            hand.set_modifiers(0)?;
            keys.iter().try_for_each(|&(code, mask)| {
                hand.key(KEY_PRESS_EVENT, code)?;
                hand.set_modifiers(hand.state | mask)
            })
        })?;
        let outcome = work();
        self.finally(|hand| {
            for &(code, mask) in keys.iter().rev() {
                hand.key(KEY_RELEASE_EVENT, code)?;
                hand.set_modifiers(hand.state & !mask)?;
            }
            hand.set_modifiers(0)
        })?;
        outcome
    }

    fn layout(&self) -> Outcome<Layout> {
        let display = self.display;
        self.with_hand(|hand| copy_keymap(&display.link, &mut hand.seat, self.window))?;
        Layout::read(&display.link, &display.ledger)
    }
}

fn cut_short(Fault(mut error): Fault, done: usize, all: usize) -> Fault {
    if done > 0 {
        error.cause = format!("{} About {done} of {all} characters were typed.", error.cause);
    }
    Fault(error)
}

/// The spare keys, borrowed for symbols that the layout lacks.
struct Loan<'a> {
    job: &'a Job<'a>,
    layout: &'a Layout,
    turn: Option<MutexGuard<'a, ()>>,
    bound: Vec<Keycode>,
}

impl<'a> Loan<'a> {
    fn new(job: &'a Job<'a>, layout: &'a Layout) -> Loan<'a> {
        Loan { job, layout, turn: None, bound: Vec::new() }
    }

    /// Strokes for as many of the first `keysyms` as the keys can give at once: at least one.
    fn cover(&mut self, keysyms: &[Keysym]) -> Outcome<Vec<Stroke>> {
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
            return Err(Fault::new(ErrorKind::Failed, cause, "Use paste or setValue."));
        }
        if !lacking.is_empty() {
            self.bind(&lacking)?;
        }
        Ok(strokes)
    }

    fn bind(&mut self, symbols: &[u32]) -> Outcome {
        let display = self.job.display;
        self.await_use()?;
        if self.turn.is_none() {
            self.turn = Some(self.job.stop.lock(&display.spare_keys)?);
        }
        let pairs = symbols.chunks(2).map(|pair| [pair[0], pair[pair.len() - 1]]);
        let keys: Vec<_> = self.layout.spare.iter().copied().zip(pairs).collect();
        if keys.len() > self.bound.len() {
            self.bound = keys.iter().map(|&(code, _)| code).collect();
            display.ledger.write(|left| left.borrowed_keys.clone_from(&self.bound))?;
        }
        bind_keys(&display.link, keys.iter().copied())?;
        display.link.sync()?;
        self.job.with_hand(|hand| {
            bind_keys(&hand.seat.link, keys)?;
            announce_keymap(&hand.seat.link, self.job.window)
        })?;
        self.job.await_app()
    }

    /// An app looks a key up when it gets to it, so the keys must stay as they are until then.
    fn await_use(&self) -> Outcome {
        if self.bound.is_empty() {
            return Ok(());
        }
        self.job.await_app()?;
        self.job.await_app()
    }

    fn give_back(&self) -> Outcome {
        let display = self.job.display;
        clear_keys(&display.link, &self.bound)?;
        display.link.sync()?;
        self.job.finally(|hand| clear_keys(&hand.seat.link, &self.bound))?;
        display.ledger.write(|left| left.borrowed_keys.clear())
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if !self.bound.is_empty() {
            self.give_back().ok();
        }
    }
}
