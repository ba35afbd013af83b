//! The list of what must be undone, and the process that undoes it.
//!
//! The helper writes each change to this log before it makes it. A child process holds the latest
//! copy, and undoes what it lists when the pipe from the helper closes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use glovebox_protocol::{Pid, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use x11rb::protocol::xproto::Keycode;
use x11rb::wrapper::ConnectionExt as _;

use super::drain::await_apps;
use super::subcommand::spawn_self;
use crate::windows::x11::devices::{
    InputShape, Locks, clear_keys, idle_seat, release_all, remove_seat,
};
use crate::windows::x11::server::{PERSON_KEYBOARD, XConnection, XResult, Xid};

#[derive(Default, Serialize, Deserialize)]
pub struct PendingUndo {
    pub seats: Vec<String>,
    /// The apps that have been given a seat.
    pub given_a_seat: BTreeSet<Pid>,
    pub borrowed_keys: Vec<Keycode>,
    pub shapes: BTreeMap<Xid, InputShape>,
    /// The foreground route is pressing the person's keys and buttons, and found these locks.
    pub in_foreground: Option<Locks>,
}

impl PendingUndo {
    fn undo(self, conn: &XConnection) -> XResult {
        for (window, shape) in &self.shapes {
            shape.restore(conn, *window)?;
        }
        if let Some(locks) = self.in_foreground {
            release_all(conn)?;
            locks.restore(conn)?;
        }
        clear_keys(conn, PERSON_KEYBOARD, &self.borrowed_keys)?;
        if !self.seats.is_empty() {
            self.seats.iter().try_for_each(|name| idle_seat(conn, name))?;
            await_apps(conn, &self.given_a_seat)?;
            self.seats.iter().try_for_each(|name| remove_seat(conn, name))?;
        }
        Ok(conn.sync()?)
    }
}

#[derive(Default)]
pub struct UndoLog(Mutex<(PendingUndo, Option<Child>)>);

impl UndoLog {
    pub fn read<T>(&self, look: impl FnOnce(&PendingUndo) -> T) -> T {
        look(&self.0.lock().0)
    }

    pub fn write<T>(&self, change: impl FnOnce(&mut PendingUndo) -> T) -> XResult<T> {
        let (pending, cleanup) = &mut *self.0.lock();
        let result = change(pending);
        let line = format!("{}\n", serde_json::json!(pending));
        let post = |child: &mut Child| {
            child.stdin.as_mut().is_some_and(|pipe| pipe.write_all(line.as_bytes()).is_ok())
        };
        if !cleanup.as_mut().is_some_and(post) {
            post(cleanup.insert(spawn_self("cleanup", Stdio::null())?));
        }
        Ok(result)
    }

    /// Has the child process undo everything now, and waits for it unless a frozen app holds it up.
    pub fn undo_now(&self) {
        const TIMEOUT: Duration = Duration::from_secs(3);
        let (pending, cleanup) = &mut *self.0.lock();
        *pending = PendingUndo::default();
        if let Some(mut child) = cleanup.take() {
            let (done, wait) = mpsc::channel();
            thread::spawn(move || done.send(child.wait()));
            wait.recv_timeout(TIMEOUT).ok();
        }
    }
}

/// The `cleanup` subcommand.
pub fn run_cleanup() -> Result<()> {
    let conn = XConnection::open()?;
    let lines = io::stdin().lines().map_while(io::Result::ok);
    let latest = lines.filter_map(|line| serde_json::from_str::<PendingUndo>(&line).ok()).last();
    Ok(latest.unwrap_or_default().undo(&conn)?)
}
