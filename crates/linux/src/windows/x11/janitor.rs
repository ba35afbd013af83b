//! Undoing what outlives a connection, even if the helper is killed.
//!
//! The helper writes each change to a ledger before it makes it. A child process holds the latest
//! copy, and undoes what it lists when the pipe from the helper closes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use glovebox_protocol::{ErrorKind, Pid, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use x11rb::protocol::xproto::Keycode;
use x11rb::wrapper::ConnectionExt as _;

use super::foreground::Locks;
use super::holes::Pierced;
use super::keymap::clear_keys;
use super::link::{Fault, Link, Outcome, Xid};
use super::parting::await_apps;
use super::seat::{let_go, remove_seat, silence_seat};

#[derive(Default, Serialize, Deserialize)]
pub struct Leftovers {
    pub seats: Vec<String>,
    /// The apps that have been lent a seat.
    pub visited: BTreeSet<Pid>,
    pub borrowed_keys: Vec<Keycode>,
    pub pierced: BTreeMap<Xid, Pierced>,
    /// The foreground route is pressing the person's keys and buttons, and found these locks.
    pub in_foreground: Option<Locks>,
}

impl Leftovers {
    fn undo(self, link: &Link) -> Outcome {
        for (window, pierced) in &self.pierced {
            pierced.restore(link, *window)?;
        }
        if let Some(locks) = self.in_foreground {
            let_go(link)?;
            locks.restore(link)?;
        }
        clear_keys(link, &self.borrowed_keys)?;
        if !self.seats.is_empty() {
            self.seats.iter().try_for_each(|name| silence_seat(link, name))?;
            await_apps(link, &self.visited)?;
            self.seats.iter().try_for_each(|name| remove_seat(link, name))?;
        }
        Ok(link.sync()?)
    }
}

#[derive(Default)]
pub struct Ledger(Mutex<(Leftovers, Option<Child>)>);

impl Ledger {
    pub fn read<T>(&self, look: impl FnOnce(&Leftovers) -> T) -> T {
        look(&self.0.lock().0)
    }

    pub fn write<T>(&self, change: impl FnOnce(&mut Leftovers) -> T) -> Outcome<T> {
        let (leftovers, janitor) = &mut *self.0.lock();
        let result = change(leftovers);
        let line = format!("{}\n", serde_json::json!(leftovers));
        let post = |child: &mut Child| {
            child.stdin.as_mut().is_some_and(|pipe| pipe.write_all(line.as_bytes()).is_ok())
        };
        if !janitor.as_mut().is_some_and(post) {
            post(janitor.insert(spawn_self("janitor", Stdio::null())?));
        }
        Ok(result)
    }

    /// Has the janitor undo everything now, and waits for it unless a frozen app holds it up.
    pub fn settle(&self) {
        const PATIENCE: Duration = Duration::from_secs(3);
        let (leftovers, janitor) = &mut *self.0.lock();
        *leftovers = Leftovers::default();
        if let Some(mut child) = janitor.take() {
            let (done, wait) = mpsc::channel();
            thread::spawn(move || done.send(child.wait()));
            wait.recv_timeout(PATIENCE).ok();
        }
    }
}

/// Starts a subcommand of this executable, out of reach of a signal to the helper's group.
pub fn spawn_self(subcommand: &str, output: Stdio) -> Outcome<Child> {
    // This path works even after an upgrade has replaced the file.
    let mut command = Command::new("/proc/self/exe");
    command.arg0("glovebox-x11").arg(subcommand).process_group(0);
    command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::null()).spawn().map_err(|error| {
        let cause = format!("The helper can't start its {subcommand} process: {error}.");
        Fault::new(ErrorKind::Setup, cause, "Run `glovebox doctor`.")
    })
}

/// The `janitor` subcommand.
pub fn run_janitor() -> Result<()> {
    let link = Link::open()?;
    let lines = io::stdin().lines().map_while(io::Result::ok);
    let latest = lines.filter_map(|line| serde_json::from_str::<Leftovers>(&line).ok()).last();
    Ok(latest.unwrap_or_default().undo(&link)?)
}
