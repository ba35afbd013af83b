//! The page that `getApp` was asked to open. A browser shows its window first.

use std::time::{Duration, Instant};

use glovebox_protocol::{AppCall, Error, ErrorKind, Result};
use glovebox_tree::Query;
use serde_json::json;

use super::desktop::content;
use super::request::{AppAddress, ScriptAction, ScriptTarget};
use super::{Host, is_no_window};

const LOAD_TIME: Duration = Duration::from_secs(20);
/// How long the window may show another page, as after a redirect, or none, as an editor does.
const OTHER_CONTENT_TIME: Duration = Duration::from_secs(2);
/// A window's title may have only the start of its page's.
const COMPARED_CHARS: usize = 20;
const LOOK_AGAIN_MS: u64 = 100;

#[derive(PartialEq)]
enum Page {
    Wanted,
    Loading,
    Other,
}

impl Host<'_> {
    /// For a browser that `glovebox launch` started, whose command no script may add to.
    pub(super) fn enter_address(&mut self, at: AppAddress, url: &str) -> Result<()> {
        let window = (at.pid, self.snapshot(at)?.window);
        let field = self.desktop.trees.address_field(window).ok_or_else(|| {
            let hint = "Close its dialog if it has one, or launch it with that address.";
            Error::new(ErrorKind::NotFound, "The browser's window has no address bar.", hint)
        })?;
        // The browser would complete a typed address from its history.
        let steps = [
            ScriptAction::Focus(ScriptTarget::Index(field.index)),
            ScriptAction::PressKey("mod+a".into(), 0),
            ScriptAction::Paste(url.into()),
            ScriptAction::PressKey("Return".into(), 0),
        ];
        steps.into_iter().try_for_each(|step| self.act(at, step, false))
    }

    pub(super) fn await_page(&mut self, at: AppAddress, open: &str) -> Result<()> {
        let lower = open.to_lowercase();
        if !lower.starts_with("http") && !lower.contains(".htm") {
            return Ok(());
        }
        let started = Instant::now();
        let mut last_loading = started;
        while started.elapsed() < LOAD_TIME {
            match self.page(at, open) {
                Ok(Page::Wanted) => return Ok(()),
                Ok(Page::Other) if last_loading.elapsed() > OTHER_CONTENT_TIME => return Ok(()),
                Ok(Page::Other) => {}
                Err(error) if !is_no_window(&error) => return Err(error),
                _ => last_loading = Instant::now(),
            }
            self.sleep(Duration::from_millis(LOOK_AGAIN_MS))?;
        }
        self.outcome.note(&format!("The page is still loading after {} s.", LOAD_TIME.as_secs()));
        Ok(())
    }

    fn page(&mut self, at: AppAddress, open: &str) -> Result<Page> {
        let snapshot = self.snapshot(at)?;
        let window = (at.pid, snapshot.window);
        let query: Query = serde_json::from_value(json!({"role": "document"})).unwrap_or_default();
        let documents = self.desktop.trees.find_all(window, &query).unwrap_or_default();
        let Some(document) = documents.first() else { return Ok(Page::Other) };
        let urls =
            content!(Urls, self.call(window.into(), AppCall::Urls { nodes: vec![document.node] }))?;
        let title = snapshot.windows.iter().find(|it| it.id == window.1).map(|it| &it.title);
        let name: String = document.name.chars().take(COMPARED_CHARS).collect();
        Ok(match urls.into_iter().flatten().next().unwrap_or_default().as_str() {
            _ if document.states.contains(&"busy") => Page::Loading,
            "" | "about:blank" if open.starts_with("http") && document.name.is_empty() => {
                Page::Loading
            }
            url if is_same(url, open) => Page::Wanted,
            // Until the server answers, a new tab may still have the tree of the one before it.
            url if !url.is_empty() && !title.is_some_and(|it| it.contains(&name)) => Page::Loading,
            _ => Page::Other,
        })
    }
}

fn is_same(url: &str, open: &str) -> bool {
    let [url, open] = [url, open].map(|it| it.trim_start_matches("file://").trim_end_matches('/'));
    url == open
}
