//! The agent cursor: a window in the shape of an arrow, which takes no input.
//!
//! It lies just above the app, so it never draws over the person's own window.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use glovebox_protocol::Pid;
use glovebox_tree::Point;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    AtomEnum, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, PropMode,
    Rectangle, StackMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::windows::ScreenRect;
use crate::windows::x11::server::{XConnection, XResult, Xid, unless_gone};

const SIZE: u16 = 22;
const ORANGE: u32 = 0xff_7a_1a;
const SHOWN_FOR: Duration = Duration::from_secs(2);

type CursorRequest = (Pid, Xid, Point);

pub struct Cursor(Sender<CursorRequest>);

impl Cursor {
    pub fn start() -> Cursor {
        let (sender, places) = mpsc::channel();
        thread::spawn(move || follow(&places));
        Cursor(sender)
    }

    pub fn show(&self, pid: Pid, window: Xid, at: Point) {
        self.0.send((pid, window, at)).ok();
    }
}

fn follow(places: &Receiver<CursorRequest>) -> XResult {
    let conn = XConnection::open()?;
    let arrow = new_arrow(&conn)?;
    while let Ok(first) = places.recv() {
        let mut next = Some(first);
        while let Some(place) = next {
            unless_gone(put(&conn, arrow, places.try_iter().last().unwrap_or(place)))?;
            conn.sync_events()?;
            next = places.recv_timeout(SHOWN_FOR).ok();
        }
        conn.unmap_window(arrow)?.check()?;
    }
    Ok(())
}

fn put(conn: &XConnection, arrow: Xid, (pid, window, at): CursorRequest) -> XResult {
    if conn.is_viewable(window)? {
        let point = conn.geometry(window)?.image.to_screen(at);
        let top = match conn.popups_of(pid)?.last() {
            Some(popup) => popup.id.0 as Xid,
            None => conn.frame_of(window)?,
        };
        let place = ConfigureWindowAux::new().x(point.x).y(point.y);
        conn.configure_window(arrow, &place.sibling(top).stack_mode(StackMode::ABOVE))?;
        conn.map_window(arrow)?;
    }
    Ok(())
}

fn new_arrow(conn: &XConnection) -> XResult<Xid> {
    let options = CreateWindowAux::new().override_redirect(1).background_pixel(ORANGE);
    let square = ScreenRect { x: 0, y: 0, width: SIZE.into(), height: SIZE.into() };
    let arrow = conn.new_window(square, WindowClass::INPUT_OUTPUT, &options)?;
    let (name, kind) = (AtomEnum::WM_NAME, AtomEnum::STRING);
    conn.change_property8(PropMode::REPLACE, arrow, name, kind, b"glovebox cursor")?;
    // sway would give the person's keys to an unmanaged window of no type.
    let (name, dragged_icon) = (conn.atoms._NET_WM_WINDOW_TYPE, conn.atoms._NET_WM_WINDOW_TYPE_DND);
    conn.change_property32(PropMode::REPLACE, arrow, name, AtomEnum::ATOM, &[dragged_icon])?;
    let row = |y: u16| {
        let width = (y + 1).min((SIZE - y) * 5 / 2);
        Rectangle { x: 0, y: y as i16, width, height: 1 }
    };
    let rows: Vec<_> = (0..SIZE).map(row).collect();
    for (kind, shape) in [(SK::BOUNDING, &rows[..]), (SK::INPUT, &[])] {
        conn.shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, arrow, 0, 0, shape)?;
    }
    Ok(arrow)
}
