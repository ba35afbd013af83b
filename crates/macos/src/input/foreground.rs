//! Events in the system's own stream, with the app in front for as long as they take.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use glovebox_backend::{Delivery, Gesture};
use glovebox_protocol::{Chord, Error, ErrorKind, Key, Modifier, NamedKey, Pid, Progress, Result};

use super::plan::Step;
use super::post::post_all;
use super::target::{Target, drain};
use crate::ax::{Element, Value, declined};
use crate::system::event::{Event, Motion};
use crate::system::geometry::ScreenPoint;
use crate::system::{Channel, System};
use crate::windows::{self, AppWindow};

/// Long enough for a switch of Spaces, or a window's way out of the Dock.
const COMES_FORWARD: Duration = Duration::from_secs(2);
const MENU_POLL: Duration = Duration::from_millis(50);

pub fn send<E: Element>(
    target: &Target<E>,
    gesture: &Gesture,
    steps: &[Step],
    after_sending: &dyn Fn(),
) -> Result<Delivery> {
    let Target { system, pid, window, progress, .. } = target;
    if matches!(gesture, Gesture::Key { chord, .. } if is_the_systems(chord)) {
        return declined("macOS would take that shortcut for itself");
    }
    let _lock = progress.lock("the foreground", &system.shared().front)?;
    let (before, since) = (system.frontmost(), Instant::now());
    let mut guard = ForegroundGuard { system, pid: *pid, before, since, pointer: None };
    if !bring_forward(&***system, target.app, *pid, window, progress)? {
        return declined("it didn't come to the front");
    }
    let is_exposed = |at| {
        system.surface_at(at).is_some_and(|top| {
            top == window.surface.id
                || windows::popups(&***system, window).iter().any(|popup| popup.id == top)
        })
    };
    if let Some(start) = steps.iter().find_map(|(event, _)| event.point()) {
        // The pointer would stop at the edge, on something else.
        if !system.displays().iter().any(|display| display.area.contains(start)) {
            return declined("that point is off the screen");
        }
        let wait = progress.wait("the point to be uncovered", COMES_FORWARD);
        if !wait.until(|| Result::<_>::Ok(is_exposed(start)))? {
            return declined("another window covers that point");
        }
        guard.pointer = system.pointer();
        system.warp_pointer(start);
    }
    let may_post = |event: &Event| {
        let is_covered =
            matches!(*event, Event::Mouse { motion: Motion::Down, at, .. } if !is_exposed(at));
        if system.frontmost() == Some(*pid) && !is_covered {
            return Ok(());
        }
        let cause = "Another window came to the front, so the rest of the input wasn't sent.";
        Err(Error::new(ErrorKind::Failed, cause, "Read the app to see how much of it arrived."))
    };
    post_all(&***system, steps, (Channel::Hardware, window.surface.clone()), progress, may_post)?;
    after_sending();
    // The events are sent, whether or not the app is done with them.
    let _ = drain(target.app, &progress.detached());
    Ok(Delivery::Sent)
}

pub fn activate<E: Element>(
    system: &dyn System,
    app: &E,
    pid: Pid,
    window: &AppWindow<E>,
    progress: &Progress,
) -> Result<()> {
    let turn = (progress.wait("the foreground", COMES_FORWARD))
        .for_some(|| Result::<_>::Ok(system.shared().front.try_lock()))?;
    if turn.is_some() && bring_forward(system, app, pid, window, progress)? {
        return Ok(());
    }
    let hint = "A dialog or another script may hold the focus. Try again, or ask the person.";
    Err(Error::new(ErrorKind::Failed, "The window didn't come to the front.", hint))
}

/// Spotlight, the app switcher and Force Quit, which would hand later keys to something else.
fn is_the_systems(chord: &Chord) -> bool {
    chord.modifiers.contains(&Modifier::Super)
        && matches!(chord.key, Key::Char(' ') | Key::Named(NamedKey::Tab | NamedKey::Escape))
}

fn bring_forward<E: Element>(
    system: &dyn System,
    app: &E,
    pid: Pid,
    window: &AppWindow<E>,
    progress: &Progress,
) -> Result<bool> {
    // What counts is whether the window arrives, so a refusal of any of these is no failure yet.
    if let Some(element) = &window.element {
        if !window.surface.visible {
            let _ = app.set("AXHidden", Value::Flag(false));
            let _ = element.set("AXMinimized", Value::Flag(false));
        }
        let _ = element.set("AXMain", Value::Flag(true));
        let _ = element.perform("AXRaise");
    }
    switch_to(system, pid);
    progress.wait("the window to come forward", COMES_FORWARD).until(|| {
        let is_ready = || windows::is_ready(app, window, system, pid).unwrap_or(false);
        Ok(system.frontmost() == Some(pid)
            && system.surface(window.surface.id).is_some_and(|surface| surface.visible)
            && is_ready())
    })
}

fn switch_to(system: &dyn System, pid: Pid) {
    if system.frontmost() != Some(pid) {
        system.shared().activations.expect(pid, Instant::now());
        system.bring_forward(pid);
    }
}

/// Gives the pointer and the focus back.
struct ForegroundGuard<'a> {
    system: &'a Arc<dyn System>,
    pid: Pid,
    before: Option<Pid>,
    since: Instant,
    pointer: Option<ScreenPoint>,
}

impl Drop for ForegroundGuard<'_> {
    fn drop(&mut self) {
        if let Some(pointer) = self.pointer {
            self.system.warp_pointer(pointer);
        }
        let (system, pid, since) = (self.system.clone(), self.pid, self.since);
        let Some(before) = self.before.filter(|before| *before != pid) else { return };
        if !system.shows_menu(pid) {
            return give_back(&*system, pid, before);
        }
        // Leaving would close the menu that the gesture has just opened. But the person's keys
        // would go to it.
        thread::spawn(move || {
            let progress = Progress::default();
            let may_leave = || !system.shows_menu(pid) || system.person_last_typed() > Some(since);
            let wait = progress.wait("the menu to close", Duration::MAX).every(MENU_POLL);
            let _: Result<_> = wait.until(|| Ok(may_leave()));
            let _lock = system.shared().front.lock();
            give_back(&*system, pid, before);
        });
    }
}

/// Unless the person has gone somewhere else by now.
fn give_back(system: &dyn System, from: Pid, to: Pid) {
    if system.frontmost() == Some(from) {
        switch_to(system, to);
        let _: Result<_> = (Progress::default().wait("the focus to go back", COMES_FORWARD))
            .until(|| Ok(system.frontmost() != Some(from)));
    }
}
