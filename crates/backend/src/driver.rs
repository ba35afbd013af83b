//! One attached app, shared by every session.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use glovebox_protocol::{
    Action, AppCall, Error, ErrorKind, Ocr, Reply, Result, WindowId, WindowInfo,
};
use glovebox_tree::NodeId;
use parking_lot::{Mutex, MutexGuard};

use crate::mirror::ChangeLog;
use crate::mirror::{Mirrors, Tree};
use crate::progress::Progress;
use crate::{App, Elements, RunningApp, SharedBackend, Stop, Window, WindowFilter, Windows};

pub struct Driver {
    backend: SharedBackend,
    process: RunningApp,
    app: Box<dyn App>,
    changes: Arc<ChangeLog>,
    mirrors: Mutex<Mirrors>,
    /// Oldest first.
    windows: Mutex<Vec<WindowId>>,
    /// Held for a whole action, so that those of two sessions never interleave.
    input: Mutex<()>,
    turns: Mutex<Turns>,
}

/// Which session the app's keyboard focus is owed to.
#[derive(Default)]
pub(crate) struct Turns {
    /// The `left_focus` of the session that acted last.
    pub last_actor: Weak<Mutex<Option<KeyboardFocus>>>,
    /// How many actions may have moved the focus.
    pub focus_moves: u64,
}

#[derive(Clone)]
pub(crate) struct KeyboardFocus {
    pub window: Option<WindowId>,
    pub node: Option<NodeId>,
    pub label: Option<String>,
    /// `Turns::focus_moves` at that time, for an app that doesn't tell where its focus is.
    pub moves: u64,
}

/// What one connection has been sent of one app.
#[derive(Clone, Default)]
pub struct Seen {
    filter: Arc<WindowFilter>,
    pub(crate) views: HashMap<WindowId, View>,
    pub(crate) windows: Vec<WindowInfo>,
    /// Where its last action left the focus, once another session has acted since.
    pub(crate) left_focus: Arc<Mutex<Option<KeyboardFocus>>>,
}

#[derive(Clone)]
pub(crate) struct View {
    pub tree: Arc<Tree>,
    pub ocr: Ocr,
}

impl Seen {
    /// For a handle that has only the windows that pass the filter.
    pub fn through(filter: WindowFilter) -> Seen {
        Seen { filter: Arc::new(filter), ..Seen::default() }
    }

    pub fn set_filter(&mut self, filter: WindowFilter) {
        self.filter = Arc::new(filter);
    }

    pub(crate) fn holder(&self, node: NodeId) -> Option<(WindowId, Arc<Tree>)> {
        let (window, view) = self.views.iter().find(|(_, view)| view.tree.holds(node))?;
        Some((*window, Arc::clone(&view.tree)))
    }
}

/// Who makes a call, and on what terms.
pub struct Caller<'a> {
    pub stop: &'a Stop,
    pub seen: &'a mut Seen,
    /// Asked before an app is brought to the front. It is given the reason, and may refuse.
    pub before_foreground: &'a dyn Fn(&str) -> Result<()>,
    /// Called once the person has paused, and the app is about to come to the front.
    pub on_foreground: &'a dyn Fn(),
}

/// One call to one app. The other modules give it its methods.
pub(crate) struct CallContext<'a> {
    pub backend: &'a SharedBackend,
    pub process: &'a RunningApp,
    pub app: &'a dyn App,
    pub elements: &'a dyn Elements,
    pub windows: &'a dyn Windows,
    pub changes: &'a ChangeLog,
    pub stop: &'a Stop,
    pub before_foreground: &'a dyn Fn(&str) -> Result<()>,
    pub on_foreground: &'a dyn Fn(),
    pub progress: Progress,
    /// The window that the caller asked for, if any.
    pub chosen: Option<WindowId>,
    filter: Arc<WindowFilter>,
    driver: &'a Driver,
}

impl Driver {
    pub fn attach(backend: SharedBackend, process: RunningApp) -> Result<Driver> {
        let changes = Arc::new(ChangeLog::new());
        let listener = Arc::clone(&changes);
        let app = backend.attach(process.pid, Arc::new(move |change| listener.note(change)))?;
        let (mirrors, windows, input, turns) = Default::default();
        Ok(Driver { backend, process, app, changes, mirrors, windows, input, turns })
    }

    pub fn windows(&self) -> &dyn Windows {
        self.app.windows()
    }

    pub fn call(
        &self,
        window: Option<WindowId>,
        call: &AppCall,
        caller: &mut Caller,
    ) -> Result<Reply> {
        let context = CallContext {
            backend: &self.backend,
            process: &self.process,
            app: &*self.app,
            elements: self.app.elements(),
            windows: self.app.windows(),
            changes: &self.changes,
            stop: caller.stop,
            before_foreground: caller.before_foreground,
            on_foreground: caller.on_foreground,
            progress: Progress::default(),
            chosen: window,
            filter: caller.seen.filter.clone(),
            driver: self,
        };
        let seen = &mut *caller.seen;
        let acts = matches!(call, AppCall::Act(_) | AppCall::Menu { .. } | AppCall::Resize { .. });
        let _turn = acts.then(|| context.stop.lock(&self.input)).transpose()?;
        Ok(match call {
            AppCall::Windows => Reply::Windows(context.list_windows(seen)?),
            AppCall::Read { ocr, mode } => Reply::Snapshot(context.snapshot(*ocr, *mode, seen)?),
            AppCall::Frames { nodes } => Reply::Frames(context.frames(nodes, seen)?),
            AppCall::Screenshot { region, labels } => {
                Reply::Screenshot(context.screenshot(*region, labels)?)
            }
            AppCall::Act(Action::Quit) if *context.filter != WindowFilter::All => {
                Reply::Acted(context.close_own_windows()?)
            }
            AppCall::Resize { width, height } => Reply::Acted(context.resize(*width, *height)?),
            AppCall::Act(action) => Reply::Acted(context.act(action, seen)?),
            AppCall::Urls { nodes } => Reply::Urls(context.urls(nodes)?),
            AppCall::Text { node, format } => Reply::Text(context.text(*node, *format, seen)?),
            AppCall::Table { node, from, count } => {
                Reply::Table(context.table(*node, *from..from.saturating_add(*count), seen)?)
            }
            AppCall::Menu { path } => context.in_turn(None, seen, || context.menu(path))?,
            AppCall::Settle { timeout_ms } => {
                Reply::Flag(context.settle_within(timeout(*timeout_ms))?)
            }
            AppCall::WaitForChange { timeout_ms } => {
                Reply::Flag(context.wait_for_change(timeout(*timeout_ms), seen)?)
            }
            AppCall::Audit => Reply::Text(context.audit(2)?),
            AppCall::Attributes => Reply::Text(context.attributes()?),
        })
    }
}

impl CallContext<'_> {
    pub fn mirrors(&self) -> Result<MutexGuard<'_, Mirrors>> {
        self.stop.lock(&self.driver.mirrors)
    }

    pub fn turns(&self) -> MutexGuard<'_, Turns> {
        self.driver.turns.lock()
    }

    /// The one that an app handle follows comes first.
    pub fn open_windows(&self) -> Result<Vec<Window>> {
        let mut windows = self.filter.apply(self.windows.list()?);
        for _ in 0..windows.len() {
            let Some(dialog) = blocker(&windows, &windows[0]).map(|dialog| dialog.id) else {
                break;
            };
            windows.sort_by_key(|window| window.id != dialog);
        }
        Ok(windows)
    }

    /// Whether this is the file chooser that the desktop shows for the app, and no question of it.
    pub fn is_hosted_chooser(&self, window: &Window) -> bool {
        matches!(*self.filter, WindowFilter::Hosted(_)) && window.owner.is_none()
    }

    /// A toolkit passes keys for any of its windows on to a modal one, which may ask for consent.
    pub fn check_host_asks_nothing(&self) -> Result<()> {
        if !matches!(*self.filter, WindowFilter::Hosted(_)) {
            return Ok(());
        }
        let all = self.windows.list()?;
        let own = self.filter.apply(all.clone());
        let is_others = |window: &&Window| own.iter().all(|it| it.id != window.id);
        if all.iter().filter(is_others).any(|window| window.modal || window.dialog) {
            let cause = "The program that shows this dialog has another open, for the person.";
            return Err(Error::new(ErrorKind::NotReady, cause, "Ask the person to answer that."));
        }
        Ok(())
    }

    /// The window that the call is for.
    pub fn window_among(&self, open: &[Window]) -> Result<Window> {
        let found = open.iter().find(|window| self.chosen.is_none_or(|chosen| chosen == window.id));
        found.cloned().ok_or_else(|| match self.chosen {
            Some(_) => Error::new(
                ErrorKind::Stale,
                "That window has closed.",
                "app.windows() lists the open ones.",
            ),
            None => Error::new(
                ErrorKind::NotFound,
                format!("{:?} has no open window.", self.process.identity.name),
                format!("gb.getApp({:?}) opens one.", self.process.identity.id),
            ),
        })
    }

    pub fn window(&self) -> Result<Window> {
        self.window_among(&self.open_windows()?)
    }

    /// Oldest first.
    pub fn describe(&self, open: &[Window]) -> Vec<WindowInfo> {
        let mut order = self.driver.windows.lock();
        order.retain(|id| open.iter().any(|window| window.id == *id));
        let mut new: Vec<_> = open.iter().filter(|window| !order.contains(&window.id)).collect();
        new.sort_by_key(|window| (window.dialog, window.id));
        order.extend(new.iter().map(|window| window.id));
        let windows = order.iter().filter_map(|id| open.iter().find(|window| window.id == *id));
        let info = |window: &Window| {
            let Window { id, title, dialog, modal, width, height, .. } = window.clone();
            WindowInfo { id, title, dialog, modal, active: id == open[0].id, width, height }
        };
        windows.map(info).collect()
    }
}

/// The modal dialog that keeps input from this window.
pub(crate) fn blocker<'a>(open: &'a [Window], window: &Window) -> Option<&'a Window> {
    let blocks =
        |dialog: &&Window| match dialog.owner.filter(|owner| open.iter().any(|it| it.id == *owner))
        {
            Some(owner) => owner == window.id,
            None => !window.modal && window.owner != Some(dialog.id),
        };
    open.iter().filter(|dialog| dialog.modal && dialog.id != window.id).find(blocks)
}

/// Kept small enough to add to a point in time.
fn timeout(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds.min(u32::MAX.into()))
}
