//! One connection to the X server, and its errors.

use std::ops::Deref;

use glovebox_protocol::{Error, ErrorKind, Pid};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
    Screen, Timestamp, WindowClass,
};
use x11rb::protocol::{ErrorKind as XErrorKind, Event};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::windows::ScreenRect;

pub type Xid = u32;
pub type Outcome<T = ()> = Result<T, Fault>;

/// An `Error` that X errors convert into.
#[derive(Debug)]
pub struct Fault(pub Error);

impl Fault {
    pub fn new(kind: ErrorKind, cause: impl Into<String>, hint: impl Into<String>) -> Fault {
        Fault(Error::new(kind, cause, hint))
    }

    pub fn window_gone() -> Fault {
        Fault::new(ErrorKind::Stale, "The window has closed.", "Read the app again.")
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        fault.0
    }
}

impl From<ConnectionError> for Fault {
    fn from(error: ConnectionError) -> Fault {
        let cause = format!("The connection to the X server was lost ({error}).");
        Fault::new(ErrorKind::Setup, cause, "Check the desktop with `glovebox doctor`.")
    }
}

impl From<ReplyError> for Fault {
    fn from(error: ReplyError) -> Fault {
        ReplyOrIdError::from(error).into()
    }
}

impl From<ReplyOrIdError> for Fault {
    fn from(error: ReplyOrIdError) -> Fault {
        let refusal = match error {
            ReplyOrIdError::ConnectionError(error) => return error.into(),
            ReplyOrIdError::IdsExhausted => "a new id".into(),
            ReplyOrIdError::X11Error(error) => match error.error_kind {
                XErrorKind::Window | XErrorKind::Drawable => return Fault::window_gone(),
                kind => format!(
                    "{} ({kind:?} {:#x})",
                    error.request_name.unwrap_or("a request"),
                    error.bad_value
                ),
            },
        };
        Fault::new(ErrorKind::Failed, format!("The X server refused {refusal}."), "Try again.")
    }
}

/// `None` if the window has gone, as any window may at any time.
pub fn unless_gone<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Fault(error)) if error.kind == ErrorKind::Stale => Ok(None),
        outcome => outcome.map(Some),
    }
}

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        CLIPBOARD,
        INCR,
        TARGETS,
        UTF8_STRING,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _GLOVEBOX,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_RESTACK_WINDOW,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_MODAL,
        _NET_WM_USER_TIME,
        _NET_WM_USER_TIME_WINDOW,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_SPLASH,
    }
}

pub struct Link {
    connection: RustConnection,
    screen: usize,
    pub root: Xid,
    pub atoms: Atoms,
    /// An unmapped window of this connection's own.
    pub own: Xid,
    reading: Mutex<()>,
}

impl Deref for Link {
    type Target = RustConnection;

    fn deref(&self) -> &RustConnection {
        &self.connection
    }
}

impl Link {
    pub fn open() -> Outcome<Link> {
        let (connection, screen) = RustConnection::connect(None).map_err(|error| {
            let hint = "Check DISPLAY and XAUTHORITY, or use `--desktop private`.";
            Fault::new(ErrorKind::Setup, format!("The X display can't be opened: {error}."), hint)
        })?;
        let root = connection.setup().roots[screen].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        connection.xinput_xi_query_version(2, 2)?.reply()?;
        connection.xfixes_query_version(4, 0)?.reply()?;
        connection.xkb_use_extension(1, 0)?.reply()?;
        let mut link = Link { connection, screen, root, atoms, own: 0, reading: Mutex::new(()) };
        let options =
            CreateWindowAux::new().override_redirect(1).event_mask(EventMask::PROPERTY_CHANGE);
        let pixel = ScreenRect { x: 0, y: 0, width: 1, height: 1 };
        link.own = link.new_window(pixel, WindowClass::INPUT_ONLY, &options)?;
        Ok(link)
    }

    pub fn screen(&self) -> &Screen {
        &self.setup().roots[self.screen]
    }

    pub fn new_window(
        &self,
        at: ScreenRect,
        class: WindowClass,
        options: &CreateWindowAux,
    ) -> Outcome<Xid> {
        let id = self.generate_id()?;
        let (x, y, width, height) = (at.x as i16, at.y as i16, at.width as u16, at.height as u16);
        self.create_window(0, id, self.root, x, y, width, height, 0, class, 0, options)?;
        Ok(id)
    }

    /// Waits until the server has done all that was asked. Gives its time, and the events so far.
    /// Not for a connection whose events another thread reads.
    pub fn catch_up(&self) -> Outcome<(Timestamp, Vec<Event>)> {
        let _alone = self.reading.lock();
        let (mark, kind) = (self.atoms._GLOVEBOX, AtomEnum::STRING);
        self.change_property8(PropMode::APPEND, self.own, mark, kind, &[])?;
        self.flush()?;
        let mut events = Vec::new();
        loop {
            match self.wait_for_event()? {
                Event::PropertyNotify(event) if event.window == self.own => {
                    return Ok((event.time, events));
                }
                event => events.push(event),
            }
        }
    }

    pub fn now(&self) -> Outcome<Timestamp> {
        Ok(self.catch_up()?.0)
    }

    /// Runs `work` while the server serves no other connection, our own included.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.grab_server()?;
        let outcome = work();
        self.ungrab_server()?.check()?;
        outcome
    }

    pub fn numbers(&self, window: Xid, property: impl Into<Atom>) -> Outcome<Vec<u32>> {
        let reply = self.get_property(false, window, property, AtomEnum::ANY, 0, 4096)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }

    pub fn number(&self, window: Xid, property: impl Into<Atom>) -> Outcome<Option<u32>> {
        Ok(self.numbers(window, property)?.first().copied().filter(|&number| number != 0))
    }

    pub fn text(&self, window: Xid, property: impl Into<Atom>) -> Outcome<Option<String>> {
        let reply = self.get_property(false, window, property, AtomEnum::ANY, 0, 1024)?.reply()?;
        Ok((!reply.value.is_empty()).then(|| {
            String::from_utf8(reply.value)
                .unwrap_or_else(|latin1| latin1.as_bytes().iter().map(|&b| char::from(b)).collect())
        }))
    }

    /// The server's word comes first: a sandboxed app knows itself by another pid.
    pub fn pid_of(&self, window: Xid) -> Outcome<Option<Pid>> {
        let spec = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let ids = self.res_query_client_ids(&[spec])?.reply()?.ids;
        let pid = match ids.first().and_then(|id| id.value.first()) {
            Some(&pid) if pid != 0 => Some(pid),
            _ => unless_gone(self.number(window, self.atoms._NET_WM_PID))?.flatten(),
        };
        Ok(pid.map(Pid))
    }

    pub fn select_device_events(&self, window: Xid, deviceid: u16, mask: XIEventMask) -> Outcome {
        self.xinput_xi_select_events(window, &[xinput::EventMask { deviceid, mask: vec![mask] }])?;
        Ok(())
    }

    pub fn ask_manager(&self, window: Xid, request: Atom, data: [u32; 5]) -> Outcome {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let message = ClientMessageEvent::new(32, window, request, data);
        self.send_event(false, self.root, mask, message)?;
        Ok(self.flush()?)
    }

    /// Sends an event to the window's creator, and to nobody else.
    pub fn tell(&self, window: Xid, event: impl Into<[u8; 32]>) -> Outcome {
        self.send_event(false, window, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    pub fn tell_protocol(&self, window: Xid, protocol: Atom, time: Timestamp) -> Outcome {
        let data = [protocol, time, window, 0, 0];
        self.tell(window, ClientMessageEvent::new(32, window, self.atoms.WM_PROTOCOLS, data))?;
        Ok(self.flush()?)
    }
}
