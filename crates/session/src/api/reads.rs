//! Reading a window: its tree as text, and its pixels.

use glovebox_protocol::{AppCall, Label, Ocr, Pid, ReadMode, Result, Snapshot};
use glovebox_tree::{Frames, NodeId, ReadKind, ReadOptions, Rect, Urls};
use serde_json::{Value, json};

use super::closing::SilentRead;
use super::desktop::{WindowKey, content};
use super::header::{self, Header};
use super::request::{AppAddress, ReadRequest, ScriptTarget};
use super::targets::TargetUse;
use super::{Host, tree_error};

impl Host<'_> {
    /// Waits for the app to settle, and brings the session's copy of the window up to date.
    pub(super) fn snapshot(&mut self, address: AppAddress) -> Result<Snapshot> {
        self.snapshot_in(ReadMode::Settled, address)
    }

    pub(super) fn snapshot_in(&mut self, mode: ReadMode, address: AppAddress) -> Result<Snapshot> {
        let ocr = self.desktop.app(address.pid).ocr;
        let snapshot = content!(Snapshot, self.call(address, AppCall::Read { ocr, mode }))?;
        let window = (address.pid, snapshot.window);
        let nodes = self.desktop.trees.nodes_to_place(window);
        // Without their boxes, elements are still grouped by their order.
        let frames = self.frames(window, nodes).unwrap_or_default();
        self.desktop.trees.place(window, &frames);
        (self.glances.is_due, self.silent_read) = (false, None);
        self.desktop.app(address.pid).has_unseen_change = false;
        Ok(snapshot)
    }

    /// Sets how OCR is used for the app, from `look` on. If that fails, it stays as it was.
    pub(super) fn with_ocr<T>(
        &mut self,
        pid: Pid,
        ocr: Option<Ocr>,
        look: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let was = self.desktop.app(pid).ocr;
        self.desktop.app(pid).ocr = ocr.unwrap_or(was);
        look(self).inspect_err(|_| self.desktop.app(pid).ocr = was)
    }

    pub(super) fn read(&mut self, handle: AppAddress, request: ReadRequest) -> Result<String> {
        let (address, root) = match &request.root {
            None => (handle, None),
            // The index may stand for elements that a read left out, which is no target.
            Some(ScriptTarget::Index(index)) => {
                (self.window_of_index(handle, *index)?.into(), Some(*index))
            }
            Some(target) => {
                let element = self.element(handle, target, TargetUse::Look)?;
                (element.window.into(), Some(element.index))
            }
        };
        // It asks for the words, though they may have been printed unasked.
        let asks_for_words =
            request.ocr == Some(Ocr::On) && self.desktop.app(address.pid).ocr != Ocr::On;
        let is_plain = root.is_none() && request.max_tokens.is_none();
        let mode = if is_plain { ReadMode::InView } else { ReadMode::Settled };
        let snapshot =
            self.with_ocr(address.pid, request.ocr, |host| host.snapshot_in(mode, address));
        let snapshot = snapshot.map_err(|error| self.explain(handle, root, error))?;
        let silent = request.emit == Some(false);
        let window = (address.pid, snapshot.window);
        let linked = request.urls.then(|| self.desktop.trees.nodes_with_urls(window));
        let options = ReadOptions {
            whole: request.disable_diffing || (asks_for_words && snapshot.no_tree.is_some()),
            silent,
            since_marked: false,
            root,
            max_tokens: request.max_tokens,
            urls: linked.map(|nodes| self.urls(window, nodes)).transpose()?,
        };
        let (text, _) = self.render(window, &snapshot, &options, request.frames)?;
        if !silent {
            self.outcome
                .print(&text)
                .inspect_err(|_| self.desktop.trees.forget_baseline(window))?;
            self.mark_read(handle, snapshot.window);
        } else if root.is_none() && !request.frames && !self.unread.is_empty() {
            let (text, options) = (text.clone(), ReadOptions { silent: false, ..options });
            self.silent_read = Some(SilentRead { text, handle, snapshot, options });
        }
        Ok(text)
    }

    /// Also says whether there was anything new in it.
    pub(super) fn render(
        &mut self,
        window: WindowKey,
        snapshot: &Snapshot,
        options: &ReadOptions,
        with_frames: bool,
    ) -> Result<(String, bool)> {
        let mut frames = None;
        if with_frames {
            let nodes = self.desktop.trees.nodes_to_frame(window, options).map_err(tree_error)?;
            frames = Some(self.frames(window, nodes)?);
        }
        let read = self.desktop.trees.read(window, options, frames.as_ref()).map_err(tree_error)?;
        let place = header::place(snapshot, &read);
        let private_desktop = self.desktop.private_name().map(str::to_owned);
        let app = self.desktop.app(window.0);
        let header = Header {
            app: &app.name,
            place: &place,
            is_same_place: app.printed_place == place,
            private_desktop: private_desktop.as_deref(),
            ocr: app.ocr,
        };
        let mut is_news =
            matches!(read.kind, ReadKind::Whole | ReadKind::Diff) || !header.is_same_place;
        let mut text = header.above(snapshot, &read);
        if !options.silent {
            let passed = [std::mem::take(&mut app.passed_dialogs), read.passed].concat();
            if !passed.is_empty() {
                text += &format!("\ncame and went: {}", passed.join(", "));
                is_news = true;
            }
            app.printed_place = place;
        }
        Ok((text, is_news))
    }

    pub(super) fn frames(&mut self, window: WindowKey, nodes: Vec<NodeId>) -> Result<Frames> {
        if nodes.is_empty() {
            return Ok(Frames::new());
        }
        let call = AppCall::Frames { nodes: nodes.clone() };
        let boxes = content!(Frames, self.call(window.into(), call))?;
        Ok(nodes.into_iter().zip(boxes).filter_map(|(node, frame)| Some((node, frame?))).collect())
    }

    pub(super) fn urls(&mut self, window: WindowKey, nodes: Vec<NodeId>) -> Result<Urls> {
        if nodes.is_empty() {
            return Ok(Urls::new());
        }
        let urls =
            content!(Urls, self.call(window.into(), AppCall::Urls { nodes: nodes.clone() }))?;
        Ok(nodes.into_iter().zip(urls).filter_map(|(node, url)| Some((node, url?))).collect())
    }

    fn labels(&mut self, address: AppAddress) -> Result<Vec<Label>> {
        let window = (address.pid, self.snapshot(address)?.window);
        let elements = self.desktop.trees.targets_on_screen(window);
        let frames = self.frames(window, elements.iter().map(|&(_, node)| node).collect())?;
        let label = |(index, node)| Some(Label { index, frame: *frames.get(&node)? });
        Ok(elements.into_iter().filter_map(label).collect())
    }

    /// Gives the PNG in base64.
    pub(super) fn screenshot(
        &mut self,
        address: AppAddress,
        region: Option<Rect>,
        labels: bool,
        emit: Option<bool>,
    ) -> Result<Value> {
        let labels = if labels { self.labels(address)? } else { Vec::new() };
        let png =
            content!(Screenshot, self.call(address, AppCall::Screenshot { region, labels }))?.png;
        let encoded = json!(png);
        if emit != Some(false) {
            self.outcome.show(png.0)?;
        }
        Ok(encoded)
    }
}
