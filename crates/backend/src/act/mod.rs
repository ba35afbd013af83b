//! Actions. Each checks its target against the live app, and then takes the first route that works.

mod cell_input;
mod choice;
mod dates;
mod entries;
mod exposure;
mod file_dialog;
mod focus;
mod foreground;
mod hit_test;
mod iso_date;
mod keys;
mod menu;
mod number;
mod numeral;
mod password;
mod placement;
mod pointer;
mod popups;
mod route;
mod secrecy;
mod select;
mod shared_focus;
mod sheet;
mod sheet_editor;
mod sheet_plan;
mod table;
mod text_value;
mod value;
mod wheel;

use std::time::{Duration, Instant};

use glovebox_protocol::{Acted, Action, Error, ErrorKind, Result, Route, Target};
use glovebox_tree::{Node, quote};
use route::acted;

use crate::driver::CallContext;
use crate::readiness::LiveElement;
use crate::{ElementOp, Seen};

/// How long an app may take to show the effect of an action.
const TAKES_EFFECT: Duration = Duration::from_secs(2);
const QUITS_WITHIN: Duration = Duration::from_secs(8);
const RECHECK: Duration = Duration::from_millis(20);

fn sent_nothing(error: &Error) -> bool {
    !matches!(error.kind, ErrorKind::Failed | ErrorKind::Timeout | ErrorKind::Stopped)
}

fn aims_at_element(action: &Action) -> bool {
    matches!(
        action,
        Action::Click { target: Target::Element(_), .. }
            | Action::SetValue { .. }
            | Action::Focus { .. }
    )
}

impl CallContext<'_> {
    pub fn act(&self, action: &Action, seen: &Seen) -> Result<Acted> {
        let attempt = || {
            let acted = self.in_turn(Some(action), seen, || self.dispatch(action, seen))?;
            if matches!(action, Action::SetValue { .. } | Action::Focus { .. }) {
                self.changes.mark_confirmed();
            }
            Ok(acted)
        };
        // The last action may yet open a dialog, or move this one's target. An element is checked
        // against the live app, but keys and points go to whatever is there.
        if aims_at_element(action) && self.changes.last_activity().action.is_some() {
            self.settle_for_target()?;
            let last = self.changes.last_activity().action;
            let is_too_soon = |error: &Error| {
                sent_nothing(error) && last.is_some() && self.changes.last_activity().action == last
            };
            match attempt() {
                Err(error) if is_too_soon(&error) => {}
                outcome => return outcome,
            }
        }
        self.settle()?;
        attempt()
    }

    /// Keeps track of whose focus the app has. `action` is `None` for a menu.
    pub fn in_turn<T>(
        &self,
        action: Option<&Action>,
        seen: &Seen,
        work: impl Fn() -> Result<T>,
    ) -> Result<T> {
        self.take_turn(action, seen)?;
        let outcome = self.afresh_after_waiting(work);
        if !outcome.as_ref().is_err_and(sent_nothing) {
            self.end_turn(action, seen);
        }
        outcome
    }

    fn dispatch(&self, action: &Action, seen: &Seen) -> Result<Acted> {
        self.wait_for_new_dialog(action)?;
        let ready = |element| self.ready(action.into(), element, seen);
        let pointed = |target| self.pointer_target(action.into(), target, seen);
        match action {
            Action::Click { target, button, count, modifiers, hold_ms } => self.click(
                &pointed(target)?,
                *button,
                *count,
                modifiers,
                Duration::from_millis(*hold_ms),
            ),
            Action::Hover { target } => self.hover(&pointed(target)?),
            Action::Scroll { target, direction, amount } => {
                self.scroll(&pointed(target)?, *direction, *amount)
            }
            Action::Drag { path } => self.drag(&self.pointer_targets(action.into(), path, seen)?),
            Action::SetValue { element, value, as_text } => {
                self.set_value(&ready(element)?, value, *as_text)
            }
            Action::SetTable { element, rows, at, as_text } => {
                self.set_table(&ready(element)?, rows, *at, *as_text)
            }
            Action::ChooseFile { path, .. } => self.choose_file(path),
            Action::Focus { element } => self.focus(&ready(element)?),
            Action::SelectText { element, text, prefix, suffix, selection } => {
                self.select_text(&ready(element)?, [prefix, text, suffix], *selection)
            }
            Action::PerformSecondaryAction { element, action } => {
                self.secondary(&ready(element)?, action)
            }
            Action::PressKey { chord, hold_ms } => {
                self.press_key(chord, Duration::from_millis(*hold_ms))
            }
            Action::TypeText { text } => self.enter_text(text, false),
            Action::Paste { text } => self.enter_text(text, true),
            Action::Activate => self.activate(),
            Action::Quit => self.quit(),
        }
    }

    fn secondary(&self, live: &LiveElement, action: &str) -> Result<Acted> {
        self.check_exposed(live)?;
        let listed = &live.node.actions;
        let name = listed
            .iter()
            .find(|name| name.eq_ignore_ascii_case(action))
            .map_or(action, String::as_str);
        self.perform(live, &ElementOp::Named(name.into()))?.map_err(|reason| {
            let names: Vec<_> = listed.iter().map(|name| quote(name)).collect();
            let hint = if names.is_empty() {
                "It lists none; try click or rightClick.".into()
            } else {
                format!("It lists {}.", names.join(", "))
            };
            live.error(ErrorKind::NotFound, &format!("can't do {}: {reason}", quote(action)), &hint)
        })
    }

    fn quit(&self) -> Result<Acted> {
        let (before, name) = (self.windows.list()?, &self.process.identity.name);
        self.changes.acting(|| self.windows.quit())?;
        let deadline = Instant::now() + QUITS_WITHIN;
        let noted = |note| Ok(Acted { note: Some(note), ..acted(Route::Background) });
        while self
            .backend
            .apps()
            .process(self.process.pid)
            .is_some_and(|app| app.started == self.process.started)
        {
            let open = self.windows.list()?;
            if let Some(dialog) =
                open.iter().find(|window| before.iter().all(|old| old.id != window.id))
            {
                return noted(format!(
                    "{name:?} hasn't quit yet: it opened {}.",
                    quote(&dialog.title)
                ));
            }
            if Instant::now() > deadline && open.is_empty() {
                return noted(format!("{name:?} closed its windows, and its process goes on."));
            }
            if Instant::now() > deadline {
                let cause = format!("{name:?} was asked to quit and is still open.");
                return Err(Error::new(
                    ErrorKind::Failed,
                    cause,
                    "Read it: it may be asking something.",
                ));
            }
            self.stop.sleep(RECHECK)?;
        }
        Ok(acted(Route::Background))
    }

    /// Asks until the answer is wanted or time is up, and gives the last answer.
    fn read_back<T>(
        &self,
        mut ask: impl FnMut() -> Result<T>,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Result<T> {
        self.windows.drain(self.stop)?;
        let deadline = Instant::now() + TAKES_EFFECT;
        loop {
            let (activity, answer) = (self.changes.last_activity(), ask()?);
            if is_wanted(&answer) || Instant::now() > deadline {
                return Ok(answer);
            }
            self.changes.wait(activity, Instant::now() + RECHECK);
            self.stop.check()?;
        }
    }

    /// For a write that the app may have ignored, and that another route can repeat with no harm.
    fn read_back_once_settled<T>(
        &self,
        ask: impl Fn() -> Result<T>,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Result<T> {
        self.windows.drain(self.stop)?;
        let answer = ask()?;
        if is_wanted(&answer) {
            return Ok(answer);
        }
        self.settle()?;
        ask()
    }

    /// `None` if it is gone.
    fn reread(&self, live: &LiveElement) -> Result<Option<Node>> {
        Ok(self.elements.read(&[live.node.id])?.pop().flatten())
    }
}
