//! The X display that all sessions and apps of one helper share.

use std::process;
use std::sync::{Arc, OnceLock};

use glovebox_backend::PersonEvent;
use glovebox_protocol::{ErrorKind, Pid};
use parking_lot::Mutex;
use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::ConnectionExt as _;
use x11rb::protocol::{composite, damage, res, shape, xtest};

use super::attached::AttachedApp;
use super::clipboard::CopyWatch;
use super::devices::Keystrokes;
use super::focus::FocusGuard;
use super::input::DisplayInput;
use super::overlay::Cursor;
use super::server::{PERSON_POINTER, XConnection, XError, XResult, Xid, can_be_seen, unless_gone};
use super::xwayland::is_xwayland;

const EXTENSIONS: [&str; 5] = [
    composite::X11_EXTENSION_NAME,
    damage::X11_EXTENSION_NAME,
    res::X11_EXTENSION_NAME,
    shape::X11_EXTENSION_NAME,
    xtest::X11_EXTENSION_NAME,
];

pub struct Display {
    /// For questions. Its keyboard and pointer are the person's.
    pub(super) conn: Arc<XConnection>,
    /// Read by the event thread alone.
    pub(super) events: Arc<XConnection>,
    pub(super) private: bool,
    pub(super) is_xwayland: bool,
    pub(super) input: DisplayInput,
    pub(super) guard: FocusGuard,
    pub(super) keystrokes: Arc<Keystrokes>,
    pub(super) cursor: Cursor,
    pub(super) copies: CopyWatch,
    pub(super) apps: Mutex<Vec<Arc<AttachedApp>>>,
    pub(super) sink: OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>,
}

impl Display {
    pub(super) fn open(private: bool) -> XResult<Display> {
        let (conn, events) = (Arc::new(XConnection::open()?), Arc::new(XConnection::open()?));
        for name in EXTENSIONS {
            if conn.extension_information(name)?.is_none() {
                let cause = format!("The X server lacks the {name} extension.");
                return Err(XError::new(ErrorKind::Setup, cause, "Use `--desktop private`."));
            }
        }
        conn.xinput_xi_set_client_pointer(x11rb::NONE, PERSON_POINTER)?;
        Ok(Display {
            is_xwayland: is_xwayland(&conn),
            guard: FocusGuard::new(Arc::clone(&conn), Arc::clone(&events), private)?,
            input: DisplayInput::new(Arc::clone(&conn)),
            keystrokes: Arc::default(),
            cursor: Cursor::start(),
            copies: CopyWatch::start()?,
            conn,
            events,
            private,
            apps: Mutex::default(),
            sink: OnceLock::new(),
        })
    }

    pub(super) fn detach(&self, app: &Arc<AttachedApp>) -> XResult {
        self.apps.lock().retain(|other| !Arc::ptr_eq(other, app));
        let devices = app.input.devices.lock().take();
        let had_focus = devices.as_ref().and_then(|devices| devices.window);
        self.input.recycle(devices)?;
        if had_focus.is_some() && had_focus == self.conn.active_window()? {
            self.conn.repeat_focus()?;
        }
        app.unwatch_all(&self.events)
    }

    pub(super) fn attached(&self) -> Vec<Arc<AttachedApp>> {
        self.apps.lock().clone()
    }

    pub(super) fn attached_with_pid(
        &self,
        pid: Option<Pid>,
    ) -> impl Iterator<Item = Arc<AttachedApp>> {
        self.attached().into_iter().filter(move |app| Some(app.pid) == pid)
    }

    pub(super) fn owner_of(&self, window: Xid) -> Option<Arc<AttachedApp>> {
        self.attached().into_iter().find(|app| app.has(window))
    }

    pub(super) fn has_foreign_popup(&self, pid: Pid) -> XResult<bool> {
        for (layer, popup) in self.conn.layers()? {
            let foreign = |owner: Pid| owner != pid && owner.0 != process::id();
            if popup
                && self.conn.pid_of(layer)?.is_some_and(foreign)
                && unless_gone(self.conn.rect_of(layer))?.is_some_and(can_be_seen)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn report(&self, event: PersonEvent) {
        if let Some(sink) = self.sink.get() {
            sink(event);
        }
    }
}
