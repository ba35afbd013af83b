//! Apps and their windows, and which code serves each method of a handle.

use glovebox_protocol::{AppCall, AppName, Error, ErrorKind, Ocr, Request, Result, WindowInfo};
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
        let app = content!(
            App,
            self.desktop.request(Request::GetApp { name, open }, &self.cancellation)
        )?;
        let address = AppAddress { pid: app.pid.ok_or_else(unexpected)?, window: None };
        self.desktop.app(address.pid).rename(&app.name);
        if emit {
            self.read(
                address,
                ReadRequest { disable_diffing: true, ocr, ..ReadRequest::default() },
            )?;
        } else {
            // `waitForChange` needs something to compare with.
            self.with_ocr(address.pid, ocr, |host| host.snapshot(address))?;
        }
        Ok(json!(app))
    }

    pub(super) fn serve_app(&mut self, at: AppAddress, request: AppRequest) -> Result<Value> {
        Ok(match request {
            AppRequest::Read(request) => self.read(at, request)?.into(),
            AppRequest::Screenshot { emit, region } => self.screenshot(at, region, emit)?,
            AppRequest::Act(act) => self.act(at, act)?.into(),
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
            AppRequest::Audit => content!(Text, self.call(at, AppCall::Audit))?.into(),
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
