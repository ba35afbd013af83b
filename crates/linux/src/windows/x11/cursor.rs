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

use super::link::{Link, Outcome, Xid, unless_gone};
use crate::windows::ScreenRect;

const SIZE: u16 = 22;
const ORANGE: u32 = 0xff_7a_1a;
const SHOWN_FOR: Duration = Duration::from_secs(2);

type Place = (Pid, Xid, Point);

pub struct Cursor(Sender<Place>);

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

fn follow(places: &Receiver<Place>) -> Outcome {
    let link = Link::open()?;
    let arrow = new_arrow(&link)?;
    while let Ok(first) = places.recv() {
        let mut next = Some(first);
        while let Some(place) = next {
            unless_gone(put(&link, arrow, places.try_iter().last().unwrap_or(place)))?;
            link.catch_up()?;
            next = places.recv_timeout(SHOWN_FOR).ok();
        }
        link.unmap_window(arrow)?.check()?;
    }
    Ok(())
}

fn put(link: &Link, arrow: Xid, (pid, window, at): Place) -> Outcome {
    if link.is_viewable(window)? {
        let spot = link.geometry(window)?.image.to_screen(at);
        let top = match link.popups_of(pid)?.last() {
            Some(popup) => popup.id.0 as Xid,
            None => link.frame_of(window)?,
        };
        let place = ConfigureWindowAux::new().x(spot.x).y(spot.y);
        link.configure_window(arrow, &place.sibling(top).stack_mode(StackMode::ABOVE))?;
        link.map_window(arrow)?;
    }
    Ok(())
}

fn new_arrow(link: &Link) -> Outcome<Xid> {
    let options = CreateWindowAux::new().override_redirect(1).background_pixel(ORANGE);
    let square = ScreenRect { x: 0, y: 0, width: SIZE.into(), height: SIZE.into() };
    let arrow = link.new_window(square, WindowClass::INPUT_OUTPUT, &options)?;
    let (name, kind) = (AtomEnum::WM_NAME, AtomEnum::STRING);
    link.change_property8(PropMode::REPLACE, arrow, name, kind, b"glovebox cursor")?;
    let row = |y: u16| {
        let width = (y + 1).min((SIZE - y) * 5 / 2);
        Rectangle { x: 0, y: y as i16, width, height: 1 }
    };
    let rows: Vec<_> = (0..SIZE).map(row).collect();
    for (kind, shape) in [(SK::BOUNDING, &rows[..]), (SK::INPUT, &[])] {
        link.shape_rectangles(SO::SET, kind, ClipOrdering::UNSORTED, arrow, 0, 0, shape)?;
    }
    Ok(arrow)
}
