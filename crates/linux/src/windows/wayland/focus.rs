//! Borrowing the person's focus and pointer, and giving them back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_backend::PersonEvent;
use glovebox_protocol::{Error, ErrorKind, Pid, Progress, Result};
use parking_lot::Mutex;
use xkeysym::Keysym;

use super::compositor::{Compositor, Devices, Scene, Surface};
use super::sender::await_idle;
use super::typing::Typing;
use crate::windows::{AFTER_ACTION, ScreenPoint};

const ACTIVATION_TIMEOUT: Duration = Duration::from_secs(3);
const LOOK_AGAIN: Duration = Duration::from_millis(5);
/// A menu closes when its app loses the focus, so the focus stays while one is open, up to this long.
const FOR_A_POPUP: Duration = Duration::from_secs(10);

pub struct Focus {
    compositor: Arc<dyn Compositor>,
    pub typing: Arc<Typing>,
    /// Held while glovebox moves the focus, so that this isn't taken for the person's doing.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Who had the focus at the last look.
    seen: Option<Pid>,
    borrowed: Option<Borrowed>,
}

struct Borrowed {
    by: Pid,
    /// The app that the borrower shows a dialog for. It gets the focus when that closes.
    on_behalf_of: Option<Pid>,
    /// The person's window, unless it is the borrower's.
    window: Option<u64>,
    /// Where the pointer goes back to, if it was moved.
    pointer: Option<ScreenPoint>,
    /// The popup that a gesture left open, unless that may be a tooltip.
    menu: Option<u64>,
    since: Instant,
    until: Instant,
}

impl Borrowed {
    /// No window has the focus for a moment when a dialog closes.
    fn has_focus(&self, scene: &Scene) -> bool {
        scene.focused_pid().is_none_or(|pid| pid == self.by || Some(pid) == self.on_behalf_of)
    }
}

/// What a borrower does with the person's seat.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub moves_pointer: bool,
    pub shows_tooltips: bool,
    /// How long the app keeps the seat afterwards.
    pub keep_for: Duration,
}

impl Focus {
    pub fn new(compositor: Arc<dyn Compositor>) -> Focus {
        let typing = Typing::start(compositor.input_counter());
        Focus { compositor, typing, state: Mutex::default() }
    }

    /// The person's keyboard and pointer.
    pub fn devices(&self, progress: &Progress) -> Result<Box<dyn Devices + '_>> {
        Ok(self
            .typing
            .discounting(self.compositor.devices(progress)?, self.compositor.counts_repeats()))
    }

    /// The desktop may ask the person for input first. Their visit to its dialog is no switch of apps,
    /// and their keys there are no typing.
    pub fn await_consent(&self, progress: &Progress) -> Result<()> {
        let mut state = progress.lock("the focus", &self.state)?;
        let focused = || self.compositor.scene().map(|scene| scene.focused_pid());
        let before = focused()?;
        let consent = self.typing.ignoring(|| self.compositor.devices(progress).map(drop));
        state.seen = None;
        let wait = progress.wait("the focus to return", ACTIVATION_TIMEOUT).every(LOOK_AGAIN);
        wait.until(|| focused().map(|now| now == before))?;
        consent
    }

    /// Lets the app come to the front during `work`.
    pub fn borrow<T>(
        &self,
        by: Pid,
        usage: Use,
        progress: &Progress,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let mut state = progress.lock("the focus", &self.state)?;
        let scene = self.compositor.scene()?;
        let persons = scene.focused().filter(|window| window.pid != by);
        let earlier = state.borrowed.take().filter(|earlier| earlier.has_focus(&scene));
        let earlier_menu = earlier.as_ref().and_then(|it| it.menu);
        let (window, pointer) =
            earlier.map_or((persons.map(|window| window.id), None), |it| (it.window, it.pointer));
        // If its place is unknown, it at least mustn't draw the focus to another window.
        let middle = window.and_then(|id| scene.find(id)).map(|window| window.content.middle());
        let pointer = pointer.or(scene.pointer.or(middle).filter(|_| usage.moves_pointer));

        self.compositor.keep_behind(by, Duration::ZERO)?;
        let since = Instant::now();
        let outcome = work();
        let keep_for = if outcome.is_ok() { usage.keep_for } else { Duration::ZERO };
        let owners = scene.native_of(by).filter_map(|own| scene.find(own.parent?));
        let on_behalf_of = owners.map(|owner| owner.pid).rfind(|&pid| pid != by);
        let until = Instant::now() + keep_for;
        let is_menu = |id: &u64| !usage.shows_tooltips || Some(*id) == earlier_menu;
        let after = self.compositor.scene().ok();
        let menu = after.and_then(|scene| scene.popups_of(by).map(|it| it.id).find(is_menu));
        state.borrowed = Some(Borrowed { by, on_behalf_of, window, pointer, menu, since, until });
        state.seen = Some(by);
        let given_back = self.give_back_if_due(&mut state);
        outcome.and_then(|value| given_back.map(|()| value))
    }

    /// Lets the app come to the front during `work`, and stay there.
    pub fn hand_over(&self, to: Pid, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut state = self.state.lock();
        self.compositor.keep_behind(to, Duration::ZERO)?;
        work()?;
        *state = State { seen: Some(to), borrowed: None };
        Ok(())
    }

    pub fn keep_behind(&self, pid: Pid) -> Result<()> {
        self.compositor.keep_behind(pid, AFTER_ACTION)
    }

    /// Returns once the window, or a dialog that blocks it, has the focus.
    pub fn activate(&self, window: &Surface, progress: &Progress) -> Result<()> {
        let has_it = |scene: Scene| {
            scene.focused().is_some_and(|it| it.id == window.id || it.parent == Some(window.id))
        };
        if has_it(self.compositor.scene()?) {
            return Ok(());
        }
        self.compositor.activate(window)?;
        let wait = progress.wait("the compositor", ACTIVATION_TIMEOUT).every(LOOK_AGAIN);
        if wait.until(|| self.compositor.scene().map(has_it))? {
            return Ok(());
        }
        let cause = "The compositor didn't bring the window to the front.";
        let hint = "The screen may be locked, or the desktop showing something of its own.";
        Err(Error::new(ErrorKind::Failed, cause, hint))
    }

    /// Called a few times a second. Tells of a switch of apps that the person has made.
    pub fn tick(&self) -> Result<Option<PersonEvent>> {
        let Some(mut state) = self.state.try_lock() else { return Ok(None) };
        self.give_back_if_due(&mut state)?;
        let Some(now) = self.compositor.scene()?.focused_pid() else { return Ok(None) };
        let switched = state.seen.replace(now).is_some_and(|before| before != now);
        Ok(switched.then_some(PersonEvent::SwitchedTo(Some(now))))
    }

    /// Called often, since the person's keys go to the borrower until then.
    pub fn give_back_if_typed(&self) -> Result<()> {
        let Some(mut state) = self.state.try_lock() else { return Ok(()) };
        match &state.borrowed {
            Some(borrowed) if self.has_typed(borrowed) => self.give_back_if_due(&mut state),
            _ => Ok(()),
        }
    }

    fn has_typed(&self, borrowed: &Borrowed) -> bool {
        self.typing.last() > borrowed.since
    }

    pub fn release(&self) -> Result<()> {
        let mut state = self.state.lock();
        state.borrowed.take().map_or(Ok(()), |borrowed| self.give_back(&borrowed))
    }

    fn give_back_if_due(&self, state: &mut State) -> Result<()> {
        let Some(borrowed) = state.borrowed.take() else { return Ok(()) };
        let (scene, now) = (self.compositor.scene()?, Instant::now());
        // If the person has gone elsewhere meanwhile, that is where they want to be.
        if !borrowed.has_focus(&scene) {
            return Ok(());
        }
        let has_popup = scene.popups_of(borrowed.by).next().is_some();
        let is_needed = now < borrowed.until || (has_popup && now < borrowed.until + FOR_A_POPUP);
        if is_needed && !self.has_typed(&borrowed) {
            state.borrowed = Some(borrowed);
            return Ok(());
        }
        state.seen = borrowed.window.and_then(|id| scene.find(id)).map(|window| window.pid);
        self.give_back(&borrowed)
    }

    fn give_back(&self, borrowed: &Borrowed) -> Result<()> {
        let progress = Progress::default();
        let closed = self.close_menu(borrowed, &progress);
        let refocus = || {
            let scene = self.compositor.scene()?;
            let Some(window) = borrowed.window.and_then(|id| scene.find(id)) else { return Ok(()) };
            self.activate(window, &progress)?;
            self.keep_behind(borrowed.by)
        };
        // The person's keys can't wait for the pointer. But the focus may then follow that.
        let refocused = refocus();
        let moved = borrowed.pointer.map_or(Ok(()), |point| {
            let mut devices = self.devices(&progress)?;
            devices.move_to(point)?;
            devices.sync()?;
            refocus()
        });
        closed.and(refocused).and(moved)
    }

    fn close_menu(&self, borrowed: &Borrowed, progress: &Progress) -> Result<()> {
        let Some(menu) = borrowed.menu.filter(|_| self.compositor.leaves_menus_open()) else {
            return Ok(());
        };
        let mut open = usize::MAX;
        loop {
            let scene = self.compositor.scene()?;
            let before = std::mem::replace(&mut open, scene.popups_of(borrowed.by).count());
            // Escape may close only a submenu. But one press too many might close the window.
            if scene.find(menu).is_none() || open >= before {
                return Ok(());
            }
            let mut devices = self.devices(progress)?;
            let layout = devices.layout()?;
            let Some(escape) = layout.find(Keysym::Escape) else { return Ok(()) };
            devices.key(escape.code, true)?;
            devices.key(escape.code, false)?;
            devices.sync()?;
            await_idle(borrowed.by, progress)?;
        }
    }
}
