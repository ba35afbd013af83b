//! The session's side of the script API: it answers what `js/` asks.

mod actions;
mod apps;
mod closing;
mod desktop;
mod glances;
mod header;
mod lookups;
mod menus;
mod opening;
mod processes;
mod reads;
mod request;
mod steps;
mod targets;
mod waits;

use std::thread;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glovebox_protocol::{AppCall, Error, ErrorKind, Pid, Reply, Request, Result};
use glovebox_tree::{Index, TreeError, TreeErrorKind};
use serde_json::{Value, json};

use self::closing::{SilentRead, Unread};
pub use self::desktop::DesktopState;
use self::glances::Glances;
use self::request::{AppAddress, AppRequest, ScriptRequest};
use crate::cancellation::{Cancellation, TICK};
use crate::nearest::nearest;
use crate::outcome::Outcome;
use crate::reference;

/// Serves one call.
pub struct Host<'a> {
    desktop: &'a mut DesktopState,
    pub cancellation: Cancellation<'a>,
    outcome: &'a mut Outcome,
    /// What was acted on and not read since.
    unread: Vec<Unread>,
    /// The handle of the latest request.
    latest: Option<AppAddress>,
    /// A note about actions is printed once a call.
    notes: Vec<String>,
    /// The launched apps that this call has used.
    used: Vec<Pid>,
    /// The causes of the `app_gone` errors that the script was given.
    told_gone: Vec<String>,
    /// The handles that had a step recorded.
    stepped: Vec<AppAddress>,
    /// What the last action was aimed at.
    last_targets: Vec<Index>,
    /// The app on which the latest request found what it was waiting for.
    awaited: Option<Pid>,
    glances: Glances,
    silent_read: Option<SilentRead>,
    /// The script has asked to leave what it changed for the next read.
    is_quiet: bool,
}

impl<'a> Host<'a> {
    pub fn new(
        desktop: &'a mut DesktopState,
        cancellation: Cancellation<'a>,
        outcome: &'a mut Outcome,
    ) -> Self {
        let (unread, latest, notes, used, told_gone, stepped) = Default::default();
        let (last_targets, awaited, glances, silent_read, is_quiet) = Default::default();
        Self {
            desktop,
            cancellation,
            outcome,
            unread,
            latest,
            notes,
            used,
            told_gone,
            stepped,
            last_targets,
            awaited,
            glances,
            silent_read,
            is_quiet,
        }
    }

    /// Takes an `ScriptRequest` and gives a `Result`, both as JSON.
    pub fn answer(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request)
            .map_err(|cause| invalid(format!("Bad argument: {cause}."), ""));
        let answer = self.check().and(request).and_then(|request| self.serve(request));
        json!(answer.inspect_err(|error| self.note_gone(error))).to_string()
    }

    /// Fails if the call must end now.
    pub fn check(&mut self) -> Result<()> {
        self.desktop.poll(&self.cancellation);
        self.cancellation.check()
    }

    fn serve(&mut self, request: ScriptRequest) -> Result<Value> {
        if matches!(
            request,
            ScriptRequest::ListApps(_) | ScriptRequest::GetApp { .. } | ScriptRequest::App(..)
        ) {
            self.desktop.connect(&self.cancellation)?;
        }
        match request {
            ScriptRequest::Start => {
                let options = self.cancellation.options;
                Ok(json!([options.args_json, options.record_steps]))
            }
            ScriptRequest::Print(text) => self.print(&text).map(Value::from),
            ScriptRequest::Image(png) => self.outcome.show(decode_png(&png)?).map(Value::from),
            ScriptRequest::Sleep(ms) => self.watch(Duration::from_millis(ms)).map(Value::from),
            ScriptRequest::Quiet => {
                self.is_quiet = true;
                Ok(Value::Null)
            }
            ScriptRequest::Help(topic) => reference::help(topic.as_deref()).map(Value::from),
            ScriptRequest::Nearest { name, known } => {
                Ok(json!(nearest(&name, known.iter().map(String::as_str))))
            }
            ScriptRequest::ListApps(installed) => self.list_apps(installed),
            ScriptRequest::GetApp { name, open, emit, ocr } => self.get_app(name, open, emit, ocr),
            ScriptRequest::App(address, request) => {
                (self.latest, self.awaited) = (Some(address), None);
                if !matches!(*request, AppRequest::Logs(_) | AppRequest::Restart(_)) {
                    self.mark_used(address.pid);
                }
                self.serve_app(address, *request)
            }
        }
    }

    fn call(&mut self, AppAddress { pid, window }: AppAddress, call: AppCall) -> Result<Reply> {
        self.desktop.request(Request::App { pid, window, call }, &self.cancellation)
    }

    fn progress(&self, doing: &str) {
        (self.cancellation.options.progress)(doing);
    }

    fn sleep(&mut self, time: Duration) -> Result<()> {
        let started = Instant::now();
        while let Some(left) = time.checked_sub(started.elapsed()) {
            self.check()?;
            thread::sleep(left.min(TICK));
        }
        Ok(())
    }

    /// Takes the script's value. Too long a text is cut, and the value itself stays whole.
    pub fn conclude(&mut self, text: Option<&str>, json: Option<String>) {
        if let Some(Err(cut)) = text.map(|text| self.print(text)) {
            self.outcome.note(&cut.to_string());
        }
        self.outcome.value_json = json;
    }
}

fn invalid(cause: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, cause, hint)
}

fn is_no_window(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::NotFound | ErrorKind::Stale)
}

fn tree_error(TreeError { kind, cause, hint }: TreeError) -> Error {
    let kind = match kind {
        TreeErrorKind::Invalid => ErrorKind::Invalid,
        TreeErrorKind::NotFound | TreeErrorKind::Ambiguous => ErrorKind::NotFound,
        TreeErrorKind::NotReady => ErrorKind::NotReady,
        TreeErrorKind::Stale => ErrorKind::Stale,
    };
    Error::new(kind, cause, hint)
}

fn decode_png(base64: &str) -> Result<Vec<u8>> {
    let png = STANDARD.decode(base64).ok().filter(|bytes| bytes.starts_with(b"\x89PNG"));
    png.ok_or_else(|| invalid("Those bytes are not a PNG image.", "Pass what getScreenshot gave."))
}
