//! Apps and their windows, and which code serves each method of a handle.

use glovebox_protocol::{
    AppCall, AppInfo, AppName, Error, ErrorKind, Ocr, Request, Result, WindowInfo,
};
use serde_json::{Value, json};

use super::desktop::{content, unexpected};
use super::request::{AppAddress, AppRequest, ReadRequest};
use super::{Host, header};

impl Host<'_> {
    pub(super) fn list_apps(&mut self, installed: bool) -> Result<Value> {
        let reply = self.desktop.request(Request::ListApps { installed }, &self.cancellation);
        Ok(json!(content!(Apps, reply)?))
    }

    pub(super) fn get_app(
        &mut self,
        name: AppName,
        open: Option<String>,
        emit: bool,
        ocr: Option<Ocr>,
    ) -> Result<Value> {
        self.progress(&format!("getApp {}", json!(name)));
        let request = Request::GetApp { name, open: open.clone() };
        let app = content!(App, self.desktop.request(request, &self.cancellation))?;
        let pid = app.handle.or(app.pid).ok_or_else(unexpected)?;
        if let Some(open) = &open {
            // Words in a page that is half drawn are of no use.
            let was = std::mem::replace(&mut self.desktop.app(pid).ocr, Ocr::Off);
            let at = AppAddress { pid, window: None };
            let entered = if app.command.is_some() { self.enter_address(at, open) } else { Ok(()) };
            let waited = entered.and_then(|()| self.await_page(at, open));
            self.desktop.app(pid).ocr = was;
            waited?;
        }
        let presented = self.present(app.clone(), emit, ocr)?;
        self.record_opening(&app, pid, open);
        Ok(presented)
    }

    /// Reads an app that the script is about to get a handle for.
    pub(super) fn present(&mut self, app: AppInfo, emit: bool, ocr: Option<Ocr>) -> Result<Value> {
        let pid = app.handle.or(app.pid).ok_or_else(unexpected)?;
        let address = AppAddress { pid, window: None };
        self.desktop.app(pid).rename(&app.name);
        self.desktop.app(pid).is_launched = app.is_launched;
        self.mark_used(pid);
        if emit {
            self.read(
                address,
                ReadRequest { disable_diffing: true, ocr, ..ReadRequest::default() },
            )?;
        } else {
            // `waitForChange` and the closing diff need something to compare with.
            let window = self.with_ocr(address.pid, ocr, |host| host.snapshot(address))?.window;
            self.desktop.trees.mark((pid, window));
        }
        Ok(json!(app))
    }

    pub(super) fn serve_app(&mut self, at: AppAddress, request: AppRequest) -> Result<Value> {
        Ok(match request {
            AppRequest::Read(request) => self.read(at, request)?.into(),
            AppRequest::Screenshot { emit, region, labels } => {
                self.screenshot(at, region, labels, emit)?
            }
            AppRequest::Act(act, force) => self.act(at, act, force)?.into(),
            AppRequest::Menu(path) => self.menu(at, path)?,
            AppRequest::WaitForChange(ms) => self.wait_for_change(at, ms)?.into(),
            AppRequest::Settle(ms) => {
                self.wait_in_helper(at, ms, |timeout_ms| AppCall::Settle { timeout_ms })?.into()
            }
            AppRequest::WaitFor { query, gone: false, ms, give_up_after } => {
                self.wait_for(at, &query, ms, give_up_after)?
            }
            AppRequest::WaitFor { query, gone: true, ms, give_up_after } => {
                self.wait_until_gone(at, &query, ms, give_up_after)?
            }
            AppRequest::Windows => self.windows(at)?.iter().enumerate().map(describe).collect(),
            AppRequest::NoSuchWindow(asked, matches) => {
                return Err(no_such_window(&asked, matches, &self.windows(at)?));
            }
            AppRequest::Find(target) => self.find(at, &target)?,
            AppRequest::FindAll(query) => self.find_all(at, &query)?,
            AppRequest::FindText { text, nth, timeout } => {
                self.find_text(at, &text, nth, timeout)?
            }
            AppRequest::Text { target, format } => self.text(at, &target, format)?.into(),
            AppRequest::Table { target, from, count } => {
                self.table(at, &target, from.unwrap_or(0), count)?
            }
            AppRequest::Logs(errors) => self.logs(at.pid, errors)?.into(),
            AppRequest::Restart(emit) => self.restart(at.pid, emit)?,
            AppRequest::Kill => self.kill(at)?.into(),
            AppRequest::Resize(width, height) => self.resize(at, width, height)?.into(),
            AppRequest::Clipboard => {
                let request = Request::Clipboard { pid: at.pid };
                content!(Text, self.desktop.request(request, &self.cancellation))?.into()
            }
            AppRequest::BeforeStep(indices) => self.before_step(at, &indices)?,
            AppRequest::AfterStep(step) => {
                self.add_step(at.pid, step);
                ().into()
            }
            AppRequest::FirstMissing(snapshot) => self.first_missing(at, &snapshot)?.into(),
            AppRequest::Audit => content!(Text, self.call(at, AppCall::Audit))?.into(),
            AppRequest::Attributes => content!(Text, self.call(at, AppCall::Attributes))?.into(),
        })
    }

    pub(super) fn windows(&mut self, address: AppAddress) -> Result<Vec<WindowInfo>> {
        content!(Windows, self.call(AppAddress { window: None, ..address }, AppCall::Windows))
    }
}

fn describe((index, window): (usize, &WindowInfo)) -> Value {
    let WindowInfo { id, title, dialog, modal, active, width, height } = window;
    json!([id, index, title, active, dialog, modal, width, height])
}

fn no_such_window(asked: &str, matches: usize, windows: &[WindowInfo]) -> Error {
    let cause = match matches {
        0 => format!("There is no window {asked}."),
        _ => format!("{matches} windows match {asked}."),
    };
    let hint = match windows {
        [] => "The app has none open.".to_owned(),
        _ => format!("Pass the number of one: {}.", header::list(windows.iter().enumerate())),
    };
    Error::new(ErrorKind::NotFound, cause, hint)
}
