//! What an app has copied, and when.

use std::time::{Duration, SystemTime};

use glovebox_backend::Copied;
use glovebox_protocol::{MOMENT, Pid, Progress};
use parking_lot::Mutex;
use x11rb::NONE;
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::{ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xproto::{ConnectionExt as _, Timestamp};

use super::fetch;
use crate::windows::x11::server::{XConnection, XResult};

const ANSWER_TIME: Duration = Duration::from_secs(5);

/// The server tells when the clipboard changes hands. Not every toolkit would say so itself.
pub struct CopyWatch {
    /// Its events wait until someone asks.
    conn: XConnection,
    last_copy: Mutex<Option<Timestamp>>,
}

impl CopyWatch {
    pub fn start() -> XResult<CopyWatch> {
        let (conn, mask) = (XConnection::open()?, SelectionEventMask::SET_SELECTION_OWNER);
        conn.xfixes_select_selection_input(conn.own, conn.atoms.CLIPBOARD, mask)?.check()?;
        Ok(CopyWatch { conn, last_copy: Mutex::default() })
    }

    /// The clipboard's text, if that app owns the clipboard.
    pub fn copied_by(&self, app: Pid) -> XResult<Option<Copied>> {
        let conn = XConnection::open()?;
        let (copied_at, now) = self.last_copy()?;
        let owner = conn.get_selection_owner(conn.atoms.CLIPBOARD)?.reply()?.owner;
        if owner == NONE || conn.pid_of(owner)? != Some(app) {
            return Ok(None);
        }
        let age = copied_at.map(|at| Duration::from_millis(now.wrapping_sub(at).into()));
        let time = age.and_then(|age| SystemTime::now().checked_sub(age));
        let progress = Progress::default();
        let wait = progress.wait("the clipboard's owner", ANSWER_TIME).every(MOMENT / 2);
        let content = fetch(&conn, conn.atoms.UTF8_STRING, &wait)?;
        let is_same_copy = self.last_copy()?.0 == copied_at;
        let content = content.filter(|content| content.kind != NONE && is_same_copy);
        Ok(content.map(|it| Copied { text: String::from_utf8_lossy(&it.data).into(), time }))
    }

    /// Also gives the server's time.
    fn last_copy(&self) -> XResult<(Option<Timestamp>, Timestamp)> {
        let mut last_copy = self.last_copy.lock();
        let (now, events) = self.conn.sync_events()?;
        for event in events {
            if let Event::XfixesSelectionNotify(change) = event {
                *last_copy = Some(change.timestamp);
            }
        }
        Ok((*last_copy, now))
    }
}
