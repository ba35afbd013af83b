//! Taking the person's focus: only if that is allowed, and only while they aren't typing.

use glovebox_protocol::{Acted, Error, ErrorKind, Progress, Result, Route};

use super::route::{Attempt, Sender, acted};
use super::typist::{PATIENCE, Pause, await_pause, has_typed_since, until_typing};
use crate::Gesture;

impl Sender<'_> {
    /// What an action has checked is out of date after a wait for the person or a menu. So if it
    /// has sent nothing by then, it starts over.
    pub fn afresh_after_waiting<T>(&self, action: impl Fn() -> Result<T>) -> Result<T> {
        let had_waited = self.has_waited.get();
        match action() {
            Err(_) if !had_waited && self.has_waited.get() && !self.has_sent.get() => {
                self.waiter.settle()?;
                action()
            }
            outcome => outcome,
        }
    }

    pub fn activate(&self) -> Result<Acted> {
        let _pause = self.claim_focus("activate() asks for that")?;
        let window = self.open.window()?;
        self.changes.acting(|| self.windows.activate(window.id, self.progress))?;
        Ok(acted(Route::Foreground))
    }

    /// `work` borrows the focus. `reason` says why the background won't do.
    pub fn in_foreground(
        &self,
        reason: &str,
        work: impl FnOnce() -> Result<Attempt>,
    ) -> Result<Attempt> {
        let _pause = self.claim_focus(reason)?;
        let start = self.progress.now();
        let attempt = work()?;
        let name = &self.process.identity.name;
        let mut note = format!("{name:?} came to the front for that: {reason}.");
        if has_typed_since(self.person, start) {
            note += " The person resumed meanwhile, so it may have got a key of theirs.";
        }
        Ok(attempt.map(|acted| Acted { note: Some(note), ..acted }))
    }

    /// Stops a gesture that may last long when the person resumes. Others are finished: half a drag
    /// would drop its load on the way, and half a paste would give the person's clipboard.
    pub fn yielding_to_person<T>(&self, gesture: &Gesture, send: impl FnOnce(&Progress) -> T) -> T {
        let may_last = match gesture {
            Gesture::Type { .. } => true,
            Gesture::Key { hold, .. } | Gesture::Click { hold, .. } => !hold.is_zero(),
            _ => false,
        };
        if !may_last {
            return send(self.progress);
        }
        let name = &self.process.identity.name;
        let interruption = Error::new(
            ErrorKind::Failed,
            format!("The person resumed while {name:?} was in front, so the input stopped."),
            "Read the app to see what arrived: a key of theirs may be among it.",
        );
        until_typing(self.person, self.progress, interruption, send)
    }

    fn claim_focus(&self, reason: &str) -> Result<Pause> {
        (self.before_foreground)(reason)?;
        let has_sent = self.has_sent.get();
        let refusal = |how: &str| {
            let (name, reason) = (&self.process.identity.name, reason.trim_end_matches('.'));
            Error::new(
                if has_sent { ErrorKind::Failed } else { ErrorKind::NotReady },
                format!("The person {how}, and {name:?} would have to take their focus: {reason}."),
                "Try again later, or ask them to let go of the keyboard and mouse for a moment.",
            )
        };
        let pause = await_pause(self.person, self.progress)?
            .ok_or_else(|| refusal(&format!("didn't pause in {} s", PATIENCE.as_secs())))?;
        if pause.was_waited_for && !has_sent && !self.has_waited.get() {
            // At this error, `afresh_after_waiting` starts the action over.
            self.has_waited.set(true);
            return Err(refusal("was typing"));
        }
        (self.on_foreground)();
        Ok(pause)
    }
}
