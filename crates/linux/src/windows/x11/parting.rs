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

use super::link::{Link, Outcome, unless_gone};
use super::seat::PERSON_POINTER;

/// For an app that was sent input. It may be frozen with some of it unread.
const PATIENCE: Duration = Duration::from_secs(600);
/// For any other, which a pointer has at most passed over.
const COURTESY: Duration = Duration::from_millis(500);
/// Longer than a frame, since an app does some of its work when it next draws.
const PAUSE: Duration = Duration::from_millis(25);

/// Returns once the apps have acted on the events that they were sent.
pub fn await_apps(link: &Link, visited: &BTreeSet<Pid>) -> Outcome {
    let answers = EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY;
    let options = ChangeWindowAttributesAux::new().event_mask(answers);
    link.change_window_attributes(link.root, &options)?;
    ping_all(link, visited)?;
    ping_all(link, visited)
}

fn ping_all(link: &Link, visited: &BTreeSet<Pid>) -> Outcome {
    let (ping, number) = (link.atoms._NET_WM_PING, link.now()?);
    let mut awaited = Vec::new();
    for window in link.toplevels()? {
        let protocols = unless_gone(link.numbers(window, link.atoms.WM_PROTOCOLS))?;
        if protocols.is_some_and(|protocols| protocols.contains(&ping)) {
            let was_visited = link.pid_of(window)?.is_some_and(|pid| visited.contains(&pid));
            if was_visited {
                link.xinput_xi_set_client_pointer(window, PERSON_POINTER)?;
            }
            link.tell_protocol(window, ping, number)?;
            awaited.push((window, Instant::now() + if was_visited { PATIENCE } else { COURTESY }));
        }
    }
    while !awaited.is_empty() {
        for event in link.catch_up()?.1 {
            if let Event::ClientMessage(answer) = event {
                let data = answer.data.as_data32();
                awaited.retain(|(window, _)| data[..3] != [ping, number, *window]);
            }
        }
        awaited
            .retain(|(window, until)| Instant::now() < *until && link.is_viewable(*window).is_ok());
        sleep(PAUSE);
    }
    Ok(())
}
