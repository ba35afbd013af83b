//! The requests that a browser's pages have made. Their headers and bodies are never kept.

use std::collections::VecDeque;
use std::time::Instant;

use glovebox_protocol::PageRequest;
use serde_json::Value;

use crate::console::{Line, error_kind};
use crate::pipe::text;

const KEPT: usize = 1000;
const LONGEST_URL: usize = 2000;
/// What a page may go on with once it has it. Pictures, fonts and streams change no text.
const AWAITED_TYPES: [&str; 5] = ["Document", "Fetch", "XHR", "Script", "Stylesheet"];

struct Request {
    id: String,
    listed: PageRequest,
    tab: String,
    /// The frame that made it, the id of that frame's document, and its address.
    frame: String,
    loader: String,
    document: String,
    is_awaited: bool,
    sent: Instant,
    ended: Option<Instant>,
    /// In seconds, by the browser's clock.
    timestamp: f64,
}

#[derive(Default)]
pub struct Requests(VecDeque<Request>);

impl Requests {
    pub fn list(&self) -> Vec<PageRequest> {
        self.0.iter().map(|it| it.listed.clone()).collect()
    }

    /// Whether the tab has one under way that an action at that time may have caused. A page that
    /// polls was already waiting for the same address then.
    pub fn is_awaiting(&self, tab: &str, acted: Instant) -> bool {
        let path = |it: &'_ Request| it.listed.url.split('?').next().map(String::from);
        let was_open = |it: &&Request| it.sent < acted && it.ended.is_none_or(|end| end > acted);
        let is_poll = |new: &Request| {
            self.0
                .iter()
                .filter(was_open)
                .any(|it| path(it) == path(new) && (acted - it.sent).as_secs() > 0)
        };
        let new = self.0.iter().rev().take_while(|it| it.sent >= acted);
        new.filter(|it| it.tab == tab && it.is_awaited && it.ended.is_none()).any(|it| !is_poll(it))
    }

    /// Those of the document before it end with no event.
    pub fn note_new_document(&mut self, frame: &str, loader: &str) {
        let old = self.0.iter_mut().filter(|it| it.frame == frame && it.loader != loader);
        old.for_each(|it| it.is_awaited = false);
    }

    /// Gives a line if the event is that of a failure.
    pub fn handle(&mut self, method: &str, event: &Value, tab: &str) -> Option<Line> {
        let (id, timestamp) =
            (text(&event["requestId"]), event["timestamp"].as_f64().unwrap_or_default());
        if method == "Log.entryAdded" {
            return self.earlier_failure(&event["entry"]);
        }
        let request = self.0.iter_mut().rfind(|it| it.id == id && it.ended.is_none());
        let status = |response: &Value| response["status"].as_u64().map(|it| it as u16);
        match (method, request) {
            ("Network.requestWillBeSent", redirected) => {
                if let Some(redirected) = redirected {
                    redirected.listed.status = status(&event["redirectResponse"]);
                    redirected.end(timestamp);
                }
                self.add(event, tab, timestamp);
                None
            }
            ("Network.responseReceived", Some(request)) => {
                request.listed.status = status(&event["response"]);
                // A page that only looks at the status leaves the body unread.
                let is_over = request.listed.status.is_some_and(|it| it == 204 || it >= 400);
                request.is_awaited &=
                    !is_over && event["response"]["mimeType"] != "text/event-stream";
                request.listed.ms = Some(request.time_until(timestamp));
                request.failure(&request.listed.status.filter(|&it| it >= 400)?.to_string())
            }
            ("Network.loadingFinished" | "Network.loadingFailed", Some(request)) => {
                request.end(timestamp);
                let error =
                    event["errorText"].as_str().filter(|_| request.listed.status.is_none())?;
                request.listed.error = Some(error.into());
                request.failure(error).filter(|_| event["canceled"] != true)
            }
            _ => None,
        }
    }

    fn add(&mut self, event: &Value, tab: &str, timestamp: f64) {
        let [method, url] = ["method", "url"].map(|it| text(&event["request"][it]));
        if !url.starts_with("http") && !url.starts_with("file:") {
            return;
        }
        let (method, url) = (method.into(), url[..url.floor_char_boundary(LONGEST_URL)].into());
        let [id, frame, loader, document] = ["requestId", "frameId", "loaderId", "documentURL"]
            .map(|it| text(&event[it]).to_owned());
        let listed = PageRequest { method, url, ..PageRequest::default() };
        let is_awaited = AWAITED_TYPES.contains(&text(&event["type"]));
        let (tab, sent, ended) = (tab.into(), Instant::now(), None);
        self.0.push_back(Request {
            id,
            listed,
            tab,
            frame,
            loader,
            document,
            is_awaited,
            sent,
            ended,
            timestamp,
        });
        self.0.drain(..self.0.len().saturating_sub(KEPT));
    }

    /// A new tab starts to load before its requests are followed, but its log keeps what failed.
    fn earlier_failure(&self, entry: &Value) -> Option<Line> {
        let (id, url) = (text(&entry["networkRequestId"]), text(&entry["url"]));
        let is_missed = entry["source"] == "network" && self.0.iter().all(|it| it.id != id);
        let line = format!("request error: {url} {}", text(&entry["text"]));
        (is_missed && entry["level"] == "error" && !is_browsers_own(url))
            .then(|| (error_kind(url), line))
    }
}

impl Request {
    fn time_until(&self, timestamp: f64) -> u64 {
        ((timestamp - self.timestamp) * 1e3).round() as u64
    }

    fn end(&mut self, timestamp: f64) {
        (self.ended, self.listed.ms) = (Some(Instant::now()), Some(self.time_until(timestamp)));
    }

    fn failure(&self, outcome: &str) -> Option<Line> {
        let PageRequest { method, url, .. } = &self.listed;
        let line = format!("request error: {method} {url} {outcome}");
        (!is_browsers_own(url)).then(|| (error_kind(&self.document), line))
    }
}

/// It asks every site for an icon, and most that are being built have none.
fn is_browsers_own(url: &str) -> bool {
    url.ends_with("/favicon.ico")
}
