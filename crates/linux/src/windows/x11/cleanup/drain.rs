//! Letting apps finish with a seat before it is removed.
//!
//! GTK asks where an event's pointer is when it gets to that event, and exits if the pointer is gone.

use std::collections::BTreeSet;
use std::thread::sleep;
use std::time::{Duration, Instant};

use glovebox_protocol::Pid;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::ConnectionExt as _;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};

use crate::windows::x11::server::{PERSON_POINTER, XConnection, XResult, unless_gone};

/// For an app that was sent input. It may be frozen with some of it unread.
const TIMEOUT: Duration = Duration::from_secs(600);
/// For any other, which a pointer has at most passed over.
const SHORT_TIMEOUT: Duration = Duration::from_millis(500);
/// Longer than a frame, since an app does some of its work when it next draws.
const PAUSE: Duration = Duration::from_millis(25);

/// Returns once the apps have acted on the events that they were sent.
pub fn await_apps(conn: &XConnection, given_a_seat: &BTreeSet<Pid>) -> XResult {
    let answers = EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY;
    let options = ChangeWindowAttributesAux::new().event_mask(answers);
    conn.change_window_attributes(conn.root, &options)?;
    ping_all(conn, given_a_seat)?;
    ping_all(conn, given_a_seat)
}

fn ping_all(conn: &XConnection, given_a_seat: &BTreeSet<Pid>) -> XResult {
    let (ping, number) = (conn.atoms._NET_WM_PING, conn.now()?);
    let mut awaited = Vec::new();
    for window in conn.toplevels()? {
        let protocols = unless_gone(conn.numbers(window, conn.atoms.WM_PROTOCOLS))?;
        if protocols.is_some_and(|protocols| protocols.contains(&ping)) {
            let had_seat = conn.pid_of(window)?.is_some_and(|pid| given_a_seat.contains(&pid));
            if had_seat {
                conn.xinput_xi_set_client_pointer(window, PERSON_POINTER)?;
            }
            conn.send_protocol(window, ping, number)?;
            awaited.push((window, Instant::now() + if had_seat { TIMEOUT } else { SHORT_TIMEOUT }));
        }
    }
    while !awaited.is_empty() {
        for event in conn.sync_events()?.1 {
            if let Event::ClientMessage(answer) = event {
                let data = answer.data.as_data32();
                awaited.retain(|(window, _)| data[..3] != [ping, number, *window]);
            }
        }
        awaited
            .retain(|(window, until)| Instant::now() < *until && conn.is_viewable(*window).is_ok());
        sleep(PAUSE);
    }
    Ok(())
}
