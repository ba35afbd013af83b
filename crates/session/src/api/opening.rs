//! The page that `getApp` was asked to open. A browser shows its window first.

use std::time::Duration;

use glovebox_protocol::{AppCall, Error, ErrorKind, Result};
use glovebox_tree::Query;
use serde_json::json;

use super::actions::Actor;
use super::desktop::content;
use super::errors::is_no_window;
use super::report::Report;
use super::request::{AppAddress, ScriptAction, ScriptTarget};
use super::viewer::Viewer;

const LOAD_TIME: Duration = Duration::from_secs(20);
/// How long the window may show another page, as after a redirect, or none, as an editor does.
const OTHER_CONTENT_TIME: Duration = Duration::from_secs(2);
/// A window's title may have only the start of its page's.
const COMPARED_CHARS: usize = 20;
const LOOK_AGAIN: Duration = Duration::from_millis(100);

#[derive(PartialEq)]
enum Page {
    Wanted,
    Loading,
    Other,
}

/// For a browser that `glovebox launch` started, whose command no script may add to.
pub fn enter_address(
    view: &mut Viewer,
    report: &mut Report,
    actor: &mut Actor,
    at: AppAddress,
    url: &str,
) -> Result<()> {
    let window = view.read_window(at)?;
    let field = view.desktop.trees.address_field(window).ok_or_else(|| {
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
    steps.into_iter().try_for_each(|step| actor.act(view, report, at, step, false))
}

pub fn await_page(
    view: &mut Viewer,
    report: &mut Report,
    at: AppAddress,
    open: &str,
) -> Result<()> {
    let lower = open.to_lowercase();
    if !lower.starts_with("http") && !lower.contains(".htm") {
        return Ok(());
    }
    let progress = view.cancellation.progress.clone();
    let (wait, mut last_loading) = (progress.wait("the page", LOAD_TIME), progress.now());
    while !wait.is_over() {
        match page(view, at, open) {
            Ok(Page::Wanted) => return Ok(()),
            Ok(Page::Other) if progress.since(last_loading) > OTHER_CONTENT_TIME => return Ok(()),
            Ok(Page::Other) => {}
            Err(error) if !is_no_window(&error) => return Err(error),
            _ => last_loading = progress.now(),
        }
        view.sleep("the next look", LOOK_AGAIN)?;
    }
    report.outcome.note(&format!("The page is still loading after {} s.", LOAD_TIME.as_secs()));
    Ok(())
}

fn page(view: &mut Viewer, at: AppAddress, open: &str) -> Result<Page> {
    let snapshot = view.snapshot(at)?;
    let window = (at.pid, snapshot.window);
    let query: Query = serde_json::from_value(json!({"role": "document"})).unwrap_or_default();
    let documents = view.desktop.trees.find_all(window, &query).unwrap_or_default();
    let Some(document) = documents.first() else { return Ok(Page::Other) };
    let urls =
        content!(Urls, view.call(window.into(), AppCall::Urls { nodes: vec![document.node] }))?;
    let title = snapshot.windows.iter().find(|it| it.id == window.1).map(|it| &it.title);
    let name: String = document.name.chars().take(COMPARED_CHARS).collect();
    Ok(match urls.into_iter().flatten().next().unwrap_or_default().as_str() {
        _ if document.states.contains(&"busy") => Page::Loading,
        "" | "about:blank" if open.starts_with("http") && document.name.is_empty() => Page::Loading,
        url if is_same(url, open) => Page::Wanted,
        // Until the server answers, a new tab may still have the tree of the one before it.
        url if !url.is_empty() && !title.is_some_and(|it| it.contains(&name)) => Page::Loading,
        _ => Page::Other,
    })
}

fn is_same(url: &str, open: &str) -> bool {
    let [url, open] = [url, open].map(|it| it.trim_start_matches("file://").trim_end_matches('/'));
    url == open
}
