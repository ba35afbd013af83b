//! Apps that the helper started: their output, their crashes, restarting and killing them.

use glovebox_protocol::{AppCall, Error, ErrorKind, Pid, ProcessCall, Reply, Request, Result};
use serde_json::Value;

use super::Host;
use super::desktop::content;
use super::request::AppAddress;

impl Host<'_> {
    pub(super) fn process_call(&mut self, pid: Pid, call: ProcessCall) -> Result<Reply> {
        self.desktop.request(Request::Process { pid, call }, &self.cancellation)
    }

    pub(super) fn logs(&mut self, pid: Pid, errors: bool) -> Result<String> {
        content!(Text, self.process_call(pid, ProcessCall::Logs { errors }))
    }

    pub(super) fn restart(&mut self, pid: Pid, emit: bool) -> Result<Value> {
        self.progress("restart");
        // What the old process had to say comes first. Its crash is no failure any more.
        if self.used.contains(&pid) {
            self.show_news(pid, false);
        }
        self.used.retain(|used| *used != pid);
        self.forget_unread(pid);
        let app = content!(App, self.process_call(pid, ProcessCall::Restart))?;
        self.outcome.actions += 1;
        let ocr = self.desktop.app(pid).ocr;
        self.present(app, emit, Some(ocr))
    }

    pub(super) fn kill(&mut self, at: AppAddress) -> Result<()> {
        self.process_call(at.pid, ProcessCall::Kill)?;
        self.outcome.actions += 1;
        self.mark_unread(AppAddress { window: None, ..at }, None);
        Ok(())
    }

    pub(super) fn resize(&mut self, at: AppAddress, width: u32, height: u32) -> Result<()> {
        let acted = content!(Acted, self.call(at, AppCall::Resize { width, height }));
        let title = format!("resize {width}x{height}");
        let acted = acted.inspect_err(|error| self.note_failure(at, None, &title, error))?;
        self.mark_unread(at, None);
        self.record(at, title, acted);
        Ok(())
    }

    /// The call will end with this app's news.
    pub(super) fn mark_used(&mut self, pid: Pid) {
        if self.desktop.app(pid).is_launched && !self.used.contains(&pid) {
            self.used.push(pid);
        }
    }

    /// Prints the app's new lines or, if it has crashed, gives that error, which has them.
    pub(super) fn show_news(&mut self, pid: Pid, may_be_exiting: bool) -> Option<Error> {
        let reply = self.process_call(pid, ProcessCall::News { may_be_exiting });
        let news = content!(News, reply).ok()?;
        if news.crash.is_none() && !news.lines.is_empty() {
            let name = &self.desktop.app(pid).name;
            self.outcome.note(&format!("{name} — standard error:\n{}", news.lines.join("\n")));
        }
        news.crash
    }

    /// Gives the first crash that the script hasn't been told of, unless the call has failed anyway.
    pub(super) fn show_all_news(&mut self, closed: &[Pid], has_failed: bool) -> Option<Error> {
        let mut failure = None;
        for pid in std::mem::take(&mut self.used) {
            let crash = self.show_news(pid, closed.contains(&pid));
            self.record_log(pid);
            match crash.filter(|crash| !self.told_gone.contains(&crash.cause)) {
                Some(crash) if has_failed || failure.is_some() => {
                    self.outcome.note(&crash.to_string())
                }
                Some(crash) => failure = Some(crash),
                None => {}
            }
        }
        failure
    }

    pub(super) fn note_gone(&mut self, error: &Error) {
        if error.kind == ErrorKind::AppGone && !self.told_gone.contains(&error.cause) {
            self.told_gone.push(error.cause.clone());
        }
    }
}
