//! Moving a slider by keys and by its handle, which is what many apps listen for.

use glovebox_protocol::{Acted, ErrorKind, NamedKey, Result};
use glovebox_tree::Point;

use super::shown::{is_close, number_in};
use crate::aim::placement::Aim;
use crate::deliver::route::{Attempt, Sender, both, named};
use crate::input::focus::Focus;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;
use crate::{ElementOp, Gesture, NumberValue, Windows, Writes};

/// Presses of an arrow key for one value.
const MOST_STEPS: f64 = 2000.0;
/// Along the slider, in pixels. A handle is about as long as a slider is thick, up to this.
const LONGEST_HANDLE: i32 = 16;
/// How far a handle is pulled and let back.
const PULL: i32 = 4;

pub struct Sliders<'a> {
    pub sources: Sources<'a>,
    pub windows: &'a dyn Windows,
    pub waiter: &'a Waiter<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub focus: &'a Focus<'a>,
}

impl Sliders<'_> {
    /// After a write, moves it away and back as a person could, so that the app learns of the value.
    pub fn announce(&self, live: &LiveElement, written: Acted) -> Result<Acted> {
        let (id, mut done) = (live.node.id, written);
        let writes = self.sources.traits_at(id).writes;
        let is_needed =
            writes == Writes::Unnoticed || (writes == Writes::Silent && self.windows.can_engage());
        let range = if is_needed { self.sources.of(id).number(id)? } else { None };
        let Some(range) = range else { return Ok(done) };
        let restore = || {
            self.waiter.settle()?;
            let is_back = self.number(live)?.is_some_and(|now| is_close(now, range.value));
            if !is_back {
                self.sender.perform(live, &ElementOp::SetNumber(range.value))?.ok();
            }
            Result::<_>::Ok(is_back)
        };
        if writes == Writes::Unnoticed
            && let Ok(pulled) = self.pull_handle(live, range)?
        {
            done = both(done, pulled);
            restore()?;
        }
        let Ok(focused) = self.focus.focus(live) else { return Ok(done) };
        done = both(done, focused);
        // Toward the far end, where no limit cuts the step short. A slider may run the other way.
        let is_low = range.value - range.minimum < range.maximum - range.value;
        for is_up in [is_low, !is_low] {
            let keys = if is_up {
                [NamedKey::Right, NamedKey::Left]
            } else {
                [NamedKey::Left, NamedKey::Right]
            };
            for key in keys {
                done = both(done, self.sender.send(&live.window, &named(key))?);
            }
            if restore()? {
                break;
            }
        }
        Ok(done)
    }

    fn pull_handle(&self, live: &LiveElement, range: NumberValue) -> Result<Attempt> {
        let frame = self
            .aim
            .placement(live)?
            .filter(|it| it.visible() == Some(it.frame))
            .map(|it| it.frame);
        let Some(frame) = frame.filter(|_| range.maximum > range.minimum) else {
            return Ok(Err("its handle may be out of view".into()));
        };
        let share = (range.value - range.minimum) / (range.maximum - range.minimum);
        let (length, handle) =
            (frame.width.max(frame.height), frame.width.min(frame.height).min(LONGEST_HANDLE));
        let along = handle / 2 + (share * f64::from(length - handle)) as i32;
        let at = |along| match frame.width > frame.height {
            true => Point { x: frame.x + along, ..frame.center() },
            false => Point { y: frame.bottom() - 1 - along, ..frame.center() },
        };
        let away = along + if share < 0.5 { PULL } else { -PULL };
        self.sender.send_in_background(
            &live.window,
            &Gesture::Drag {
                path: [along, away, along].map(at).into(),
                onward: Default::default(),
            },
        )
    }

    fn number(&self, live: &LiveElement) -> Result<Option<f64>> {
        Ok(self.sources.reread(live.node.id)?.and_then(|node| number_in(&node.value?)))
    }

    /// Goes as near as the arrow keys can. The first press tells how far, and which way, they go.
    pub fn step_to(&self, live: &LiveElement, wanted: f64) -> Result<Acted> {
        let number = || self.number(live);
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
