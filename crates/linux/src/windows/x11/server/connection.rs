//! One connection to the X server.

use std::ops::Deref;

use glovebox_protocol::{ErrorKind, Pid};
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
    Screen, Timestamp, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::error::{XError, XResult, unless_gone};
use crate::windows::ScreenRect;

pub type Xid = u32;

/// The server gives these ids to the first seat.
pub const PERSON_POINTER: u16 = 2;
pub const PERSON_KEYBOARD: u16 = 3;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        CLIPBOARD,
        INCR,
        TARGETS,
        UTF8_STRING,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        WM_TAKE_FOCUS,
        WM_WINDOW_ROLE,
        _GLOVEBOX,
        _GTK_FRAME_EXTENTS,
        _MOTIF_WM_HINTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_RESTACK_WINDOW,
        _NET_SUPPORTED,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_PID,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MODAL,
        _NET_WM_USER_TIME,
        _NET_WM_USER_TIME_WINDOW,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_SPLASH,
    }
}

pub struct XConnection {
    connection: RustConnection,
    screen: usize,
    pub root: Xid,
    pub atoms: Atoms,
    /// An unmapped window of this connection's own.
    pub own: Xid,
    reading: Mutex<()>,
}

impl Deref for XConnection {
    type Target = RustConnection;

    fn deref(&self) -> &RustConnection {
        &self.connection
    }
}

impl XConnection {
    pub fn open() -> XResult<XConnection> {
        let (connection, screen) = super::socket::connect().map_err(|error| {
            let hint = "Check DISPLAY and XAUTHORITY, or use `--desktop private`.";
            XError::new(ErrorKind::Setup, format!("The X display can't be opened: {error}."), hint)
        })?;
        let root = connection.setup().roots[screen].root;
        let atoms = Atoms::new(&connection)?.reply()?;
        connection.xinput_xi_query_version(2, 2)?.reply()?;
        connection.xfixes_query_version(4, 0)?.reply()?;
        connection.xkb_use_extension(1, 0)?.reply()?;
        let mut conn =
            XConnection { connection, screen, root, atoms, own: 0, reading: Mutex::new(()) };
        let options =
            CreateWindowAux::new().override_redirect(1).event_mask(EventMask::PROPERTY_CHANGE);
        let pixel = ScreenRect { x: 0, y: 0, width: 1, height: 1 };
        conn.own = conn.new_window(pixel, WindowClass::INPUT_ONLY, &options)?;
        Ok(conn)
    }

    pub fn screen(&self) -> &Screen {
        &self.setup().roots[self.screen]
    }

    pub fn new_window(
        &self,
        at: ScreenRect,
        class: WindowClass,
        options: &CreateWindowAux,
    ) -> XResult<Xid> {
        let id = self.generate_id()?;
        let (x, y, width, height) = (at.x as i16, at.y as i16, at.width as u16, at.height as u16);
        self.create_window(0, id, self.root, x, y, width, height, 0, class, 0, options)?;
        Ok(id)
    }

    /// Waits until the server has done all that was asked. Gives its time, and the events so far.
    /// Not for a connection whose events another thread reads.
    pub fn sync_events(&self) -> XResult<(Timestamp, Vec<Event>)> {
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

    pub fn now(&self) -> XResult<Timestamp> {
        Ok(self.sync_events()?.0)
    }

    /// Runs `work` while the server serves no other connection, our own included.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> XResult<T>) -> XResult<T> {
        self.grab_server()?;
        let outcome = work();
        self.ungrab_server()?.check()?;
        outcome
    }

    pub fn numbers(&self, window: Xid, property: impl Into<Atom>) -> XResult<Vec<u32>> {
        let reply = self.get_property(false, window, property, AtomEnum::ANY, 0, 4096)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }

    pub fn number(&self, window: Xid, property: impl Into<Atom>) -> XResult<Option<u32>> {
        Ok(self.numbers(window, property)?.first().copied().filter(|&number| number != 0))
    }

    pub fn text(&self, window: Xid, property: impl Into<Atom>) -> XResult<Option<String>> {
        let reply = self.get_property(false, window, property, AtomEnum::ANY, 0, 1024)?.reply()?;
        Ok((!reply.value.is_empty()).then(|| match reply.type_ == self.atoms.UTF8_STRING {
            true => String::from_utf8_lossy(&reply.value).into(),
            // Latin-1, which compound text also is until it says otherwise.
            false => reply.value.into_iter().map(char::from).collect(),
        }))
    }

    /// The server's answer comes first: a sandboxed app knows itself by another pid.
    pub fn pids_of(&self, windows: &[Xid]) -> XResult<Vec<Option<Pid>>> {
        let every_client = ClientIdSpec { client: 0, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let clients = self.res_query_client_ids(&[every_client])?.reply()?.ids;
        let pid_of = |&window: &Xid| {
            let base = window & !self.setup().resource_id_mask;
            let client = clients.iter().find(|it| it.spec.client == base);
            Ok(match client.and_then(|it| it.value.first()) {
                Some(&pid) if pid != 0 => Some(Pid(pid)),
                _ => unless_gone(self.number(window, self.atoms._NET_WM_PID))?.flatten().map(Pid),
            })
        };
        windows.iter().map(pid_of).collect()
    }

    pub fn pid_of(&self, window: Xid) -> XResult<Option<Pid>> {
        Ok(self.pids_of(&[window])?[0])
    }

    pub fn select_device_events(&self, window: Xid, deviceid: u16, mask: XIEventMask) -> XResult {
        self.xinput_xi_select_events(window, &[xinput::EventMask { deviceid, mask: vec![mask] }])?;
        Ok(())
    }

    pub fn ask_manager(&self, window: Xid, request: Atom, data: [u32; 5]) -> XResult {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let message = ClientMessageEvent::new(32, window, request, data);
        self.send_event(false, self.root, mask, message)?;
        Ok(self.flush()?)
    }

    /// Sends an event to the window's creator, and to nobody else.
    pub fn send_to_owner(&self, window: Xid, event: impl Into<[u8; 32]>) -> XResult {
        self.send_event(false, window, EventMask::NO_EVENT, event)?;
        Ok(())
    }

    pub fn send_protocol(&self, window: Xid, protocol: Atom, time: Timestamp) -> XResult {
        let data = [protocol, time, window, 0, 0];
        self.send_to_owner(
            window,
            ClientMessageEvent::new(32, window, self.atoms.WM_PROTOCOLS, data),
        )?;
        Ok(self.flush()?)
    }
}
