//! The end of a call: what its actions changed, unless the script has read that itself.

use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, Pid, ReadMode, Result, Snapshot, WindowId};
use glovebox_tree::{READ_AGAIN, ReadOptions};

use super::desktop::WindowKey;
use super::request::AppAddress;
use super::{Host, is_no_window};

/// The least time that the closing reads get, even after the script has used up its own.
const CLOSING_TIME: Duration = Duration::from_secs(3);

/// The most that a diff above an error takes. The next read gives the rest.
const TOKENS_BEFORE_FAILURE: usize = 1500;

#[derive(PartialEq)]
pub struct Unread {
    address: AppAddress,
    /// Shown only if it has changed: a window that was only searched, or reached by an index.
    is_aside: bool,
}

/// A read with `emit: false`, while nothing has been done or looked at since.
pub struct SilentRead {
    pub text: String,
    pub handle: AppAddress,
    pub snapshot: Snapshot,
    pub options: ReadOptions,
}

impl Host<'_> {
    /// Prints a script's text. If that holds a read that was to be silent, the call's closing diff
    /// would only repeat it.
    pub(super) fn print(&mut self, text: &str) -> Result<()> {
        self.outcome.print(text)?;
        if let Some(read) = self.silent_read.take_if(|it| text.contains(&it.text)) {
            let window = (read.handle.pid, read.snapshot.window);
            let (told, _) = self.render(window, &read.snapshot, &read.options, false)?;
            let passed = told.strip_prefix(&read.text).and_then(|it| it.strip_prefix('\n'));
            passed.into_iter().for_each(|line| self.outcome.note(line));
            self.mark_read(read.handle, read.snapshot.window);
        }
        Ok(())
    }

    /// `window` is the one that the action's element is in.
    pub(super) fn mark_unread(&mut self, address: AppAddress, window: Option<WindowId>) {
        self.silent_read = None;
        let active = self.desktop.app(address.pid).active_window().map(|it| it.id);
        let aside = window.filter(|&window| Some(window) != address.window.or(active));
        let aside = aside.map(|it| Unread { address: (address.pid, it).into(), is_aside: true });
        for unread in [Unread { address, is_aside: false }].into_iter().chain(aside) {
            if !self.unread.contains(&unread) {
                self.unread.push(unread);
            }
        }
    }

    pub(super) fn mark_read(&mut self, handle: AppAddress, window: WindowId) {
        let is_active =
            self.desktop.app(handle.pid).active_window().is_some_and(|it| it.id == window);
        self.unread.retain(|Unread { address, .. }| {
            let is_same = address.window.map_or(is_active, |it| it == window);
            *address != handle && !(address.pid == handle.pid && is_same)
        });
    }

    pub(super) fn forget_unread(&mut self, pid: Pid) {
        self.unread.retain(|unread| unread.address.pid != pid);
    }

    /// A stop must land at once, so it reads nothing: the next read shows what changed. Gives the
    /// error for an app that has crashed.
    pub fn finish(mut self, failure: Option<&mut Error>) -> Option<Error> {
        let mut crash = None;
        if self.is_quiet && failure.is_none() {
            self.unread.clear();
        }
        let kind = failure.as_ref().map(|error| error.kind);
        // What a script didn't find is best explained by what is there.
        let is_miss = matches!(kind, Some(ErrorKind::NotFound | ErrorKind::Stale));
        let searched = self.latest.filter(|it| is_miss && self.desktop.app(it.pid).was_printed());
        self.unread.extend(searched.map(|address| Unread { address, is_aside: true }));
        if kind != Some(ErrorKind::Stopped)
            && !(self.unread.is_empty() && self.used.is_empty() && self.stepped.is_empty())
            && self.desktop.is_connected()
        {
            if self.cancellation.ended().is_some() {
                self.desktop.end_script();
            }
            let time =
                if failure.is_some() { Duration::ZERO } else { self.cancellation.remaining() };
            self.cancellation = self.cancellation.renewed(time.max(CLOSING_TIME));
            let unreadable = self.show_changes(failure.as_deref());
            let is_shown = unreadable.is_empty() && searched.is_some();
            self.record_checks();
            crash = self.show_all_news(&unreadable, failure.is_some());
            // An error that has been through the script has its hint in its cause.
            if let Some(error) = failure.filter(|_| is_shown) {
                error.cause = error.cause.replace(READ_AGAIN, "The tree as printed is up to date.");
            }
        }
        self.desktop.end_script();
        crash
    }

    /// Gives the apps that couldn't be read.
    fn show_changes(&mut self, failure: Option<&Error>) -> Vec<Pid> {
        let (mut shown, mut unreadable) = (Vec::new(), Vec::new());
        let max_tokens = failure.map(|_| TOKENS_BEFORE_FAILURE);
        let options = ReadOptions { since_marked: true, max_tokens, ..ReadOptions::default() };
        for unread in std::mem::take(&mut self.unread) {
            let connected = self.desktop.connect(&self.cancellation);
            let Err(error) = connected.and_then(|()| self.show(&unread, &options, &mut shown))
            else {
                continue;
            };
            unreadable.push(unread.address.pid);
            let name = &self.desktop.app(unread.address.pid).name;
            let line = match error.kind {
                _ if unread.is_aside
                    || failure.is_some_and(|it| it.cause.starts_with(&error.cause)) =>
                {
                    continue;
                }
                ErrorKind::AppGone => format!("{name} is no longer running."),
                ErrorKind::NotFound | ErrorKind::Stale => format!("{name} has no window open."),
                _ if self.cancellation.ended().is_some() => {
                    format!("{name} — no time was left to read it: call getAXState().")
                }
                _ => format!("{name} — what changed could not be read: {error}"),
            };
            self.outcome.note(&line);
        }
        unreadable
    }

    fn show(
        &mut self,
        unread: &Unread,
        options: &ReadOptions,
        shown: &mut Vec<WindowKey>,
    ) -> Result<()> {
        let Unread { address, is_aside } = *unread;
        let is_pinned = address.window.is_some() && !is_aside;
        // The effect is known, and what comes later is for the next call's diff.
        let mode =
            if self.awaited == Some(address.pid) { ReadMode::Now } else { ReadMode::Settled };
        let goes_on_to_active = match self.snapshot_in(mode, address) {
            Ok(snapshot) => {
                self.show_snapshot(unread, &snapshot, options, shown)?;
                snapshot.windows.iter().any(|it| it.active && it.modal && it.id != snapshot.window)
            }
            Err(error) if is_pinned && is_no_window(&error) => true,
            Err(error) => return Err(error),
        };
        if is_pinned && goes_on_to_active {
            let address = AppAddress { window: None, ..address };
            return self.show(&Unread { address, is_aside }, options, shown);
        }
        Ok(())
    }

    fn show_snapshot(
        &mut self,
        unread: &Unread,
        snapshot: &Snapshot,
        options: &ReadOptions,
        shown: &mut Vec<WindowKey>,
    ) -> Result<()> {
        let window = (unread.address.pid, snapshot.window);
        if shown.contains(&window) {
            return Ok(());
        }
        shown.push(window);
        let (text, is_news) = self.render(window, snapshot, options, false)?;
        if is_news || !unread.is_aside {
            self.outcome.note(&text);
        }
        Ok(())
    }
}
