//! The page or file that `getApp` was asked to open. An app may show a window first.

use std::path::Path;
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
/// How long a quiet window may show something else, as after a redirect, or not tell what it shows.
const OTHER_CONTENT_TIME: Duration = Duration::from_secs(2);
/// A window's title may have only the start of its page's.
const COMPARED_CHARS: usize = 20;
const LOOK_AGAIN: Duration = Duration::from_millis(100);

#[derive(PartialEq)]
enum Shown {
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

pub fn await_loading(
    view: &mut Viewer,
    report: &mut Report,
    at: AppAddress,
    open: &str,
) -> Result<()> {
    let lower = open.to_lowercase();
    let is_page = lower.starts_with("http") || lower.contains(".htm");
    let (what, look): (_, fn(&mut Viewer, _, &str) -> _) =
        if is_page { ("page", page) } else { ("file", file) };
    let progress = view.cancellation.progress.clone();
    let (wait, mut last_loading) = (progress.wait("what was opened", LOAD_TIME), progress.now());
    while !wait.is_over() {
        match look(view, at, open) {
            Ok(Shown::Wanted) => return Ok(()),
            Ok(Shown::Other) if progress.since(last_loading) > OTHER_CONTENT_TIME => return Ok(()),
            Ok(Shown::Other) => {}
            // An app may answer nothing while it loads.
            Err(error) if !is_no_window(&error) && error.kind != ErrorKind::Timeout => {
                return Err(error);
            }
            _ => last_loading = progress.now(),
        }
        view.sleep("the next look", LOOK_AGAIN)?;
    }
    report.outcome.note(&format!("The {what} is still loading after {} s.", LOAD_TIME.as_secs()));
    Ok(())
}

fn page(view: &mut Viewer, at: AppAddress, open: &str) -> Result<Shown> {
    let snapshot = view.snapshot(at)?;
    let window = (at.pid, snapshot.window);
    let query: Query = serde_json::from_value(json!({"role": "document"})).unwrap_or_default();
    let documents = view.desktop.trees.find_all(window, &query).unwrap_or_default();
    let Some(document) = documents.first() else { return Ok(Shown::Other) };
    let urls =
        content!(Urls, view.call(window.into(), AppCall::Urls { nodes: vec![document.node] }))?;
    let title = snapshot.windows.iter().find(|it| it.id == window.1).map(|it| &it.title);
    let name: String = document.name.chars().take(COMPARED_CHARS).collect();
    Ok(match urls.into_iter().flatten().next().unwrap_or_default().as_str() {
        _ if document.states.contains(&"busy") => Shown::Loading,
        "" | "about:blank" if open.starts_with("http") && document.name.is_empty() => {
            Shown::Loading
        }
        url if is_same(url, open) => Shown::Wanted,
        // Until the server answers, a new tab may still have the tree of the one before it.
        url if !url.is_empty() && !title.is_some_and(|it| it.contains(&name)) => Shown::Loading,
        _ => Shown::Other,
    })
}

/// An app names a window after its file once it has that.
fn file(view: &mut Viewer, at: AppAddress, open: &str) -> Result<Shown> {
    let snapshot = view.snapshot(at)?;
    let query: Query = serde_json::from_value(json!({"role": "progress bar"})).unwrap_or_default();
    let bars = view.desktop.trees.find_all((at.pid, snapshot.window), &query).unwrap_or_default();
    let is_dialog = snapshot.windows.iter().any(|it| it.id == snapshot.window && it.dialog);
    let stem = Path::new(open).file_stem().unwrap_or_default().to_string_lossy();
    let is_named = snapshot.windows.iter().any(|it| has_words(&it.title, &stem));
    let is_moving = !snapshot.settled || (!bars.is_empty() && !snapshot.update.is_empty());
    Ok(match () {
        // A dialog that shows the progress may have the name too.
        () if is_named && (!is_dialog || bars.is_empty()) => Shown::Wanted,
        () if is_moving => Shown::Loading,
        () => Shown::Other,
    })
}

fn has_words(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + words.len()..].starts_with(char::is_alphanumeric)
    })
}

fn is_same(url: &str, open: &str) -> bool {
    let [url, open] = [url, open].map(|it| it.trim_start_matches("file://").trim_end_matches('/'));
    url == open
}
