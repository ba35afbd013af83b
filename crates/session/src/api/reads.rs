//! Reading a window: its tree as text, and its pixels.

use glovebox_protocol::{AppCall, Label, Ocr, ReadMode, Result};
use glovebox_tree::{ReadOptions, Rect};
use serde_json::{Value, json};

use super::desktop::content;
use super::report::{Report, SilentRead};
use super::request::{AppAddress, ReadRequest, ScriptTarget};
use super::targets::{TargetUse, element_of, explain, window_of_index};
use super::viewer::Viewer;

pub fn read(
    view: &mut Viewer,
    report: &mut Report,
    handle: AppAddress,
    request: ReadRequest,
) -> Result<String> {
    let (address, root) = match &request.root {
        None => (handle, None),
        // The index may stand for elements that a read left out, which is no target.
        Some(ScriptTarget::Index(index)) => {
            (window_of_index(view, handle, *index)?.into(), Some(*index))
        }
        Some(target) => {
            let element = element_of(view, handle, target, TargetUse::Look)?;
            (element.window.into(), Some(element.index))
        }
    };
    // It asks for the words, though they may have been printed unasked.
    let asks_for_words =
        request.ocr == Some(Ocr::On) && view.desktop.app(address.pid).ocr != Ocr::On;
    let is_plain = root.is_none() && request.max_tokens.is_none();
    view.sought = request.max_tokens.map(|_| Vec::new());
    let mode = if is_plain { ReadMode::InView } else { ReadMode::Settled };
    let snapshot = view.with_ocr(address.pid, request.ocr, |view| view.snapshot_in(mode, address));
    let snapshot = snapshot.map_err(|error| explain(view, handle, root, error))?;
    let silent = request.emit == Some(false);
    let window = (address.pid, snapshot.window);
    let linked = request.urls.then(|| view.desktop.trees.nodes_with_urls(window));
    let options = ReadOptions {
        whole: request.disable_diffing || (asks_for_words && snapshot.no_tree.is_some()),
        silent,
        since_marked: false,
        root,
        max_tokens: request.max_tokens,
        urls: linked.map(|nodes| view.urls(window, nodes)).transpose()?,
    };
    let (text, _) = view.render(window, &snapshot, &options, request.frames)?;
    if !silent {
        report.outcome.print(&text).inspect_err(|_| view.desktop.trees.forget_baseline(window))?;
        report.mark_read(view, handle, snapshot.window);
    } else if root.is_none() && !request.frames && !report.unread.is_empty() {
        let (text, options) = (text.clone(), ReadOptions { silent: false, ..options });
        report.silent_read =
            Some(SilentRead { text, handle, snapshot, options, looks: view.glances.looks });
    }
    Ok(text)
}

fn index_labels(view: &mut Viewer, address: AppAddress) -> Result<Vec<Label>> {
    let window = view.read_window(address)?;
    let elements = view.desktop.trees.targets_on_screen(window);
    let frames = view.frames(window, elements.iter().map(|&(_, node)| node).collect())?;
    let label = |(index, node)| Some(Label { index, frame: *frames.get(&node)? });
    Ok(elements.into_iter().filter_map(label).collect())
}

/// Gives the PNG in base64.
pub fn screenshot(
    view: &mut Viewer,
    report: &mut Report,
    address: AppAddress,
    region: Option<Rect>,
    labels: bool,
    emit: Option<bool>,
) -> Result<Value> {
    let labels = if labels { index_labels(view, address)? } else { Vec::new() };
    let png = content!(Screenshot, view.call(address, AppCall::Screenshot { region, labels }))?.png;
    let encoded = json!(png);
    if emit != Some(false) {
        report.outcome.show(png.0)?;
    }
    Ok(encoded)
}
