//! The source for what no other gives: words read from a window's pixels.

mod areas;
mod words;

use std::collections::HashMap;
use std::sync::Arc;

use glovebox_protocol::{Ocr, Progress, Result, WindowId, span};
use glovebox_tree::{Node, NodeId, Rect, Role};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use self::areas::{Areas, area_at, has_word, is_new_text};
pub use self::words::Words;
use crate::source::Sources;
use crate::tree::Tree;
use crate::{
    Backend, Content, Dirty, Image, Nodes, Positions, Reaction, Refresh, RefreshPolicy, Root,
    Source, Window, Windows,
};

#[derive(Clone, Copy)]
pub struct OcrSource<'a> {
    pub mode: Ocr,
    /// Those that it is grafted on.
    pub hosts: Sources<'a>,
    pub backend: &'a dyn Backend,
    pub windows: &'a dyn Windows,
    pub words: &'a Mutex<HashMap<WindowId, Words>>,
    pub progress: &'a Progress,
}

impl OcrSource<'_> {
    /// Gives the phrases, in reading order.
    fn recognize(&self, window: &Window, image: Image) -> Result<Vec<(Arc<Node>, Rect)>> {
        if !self.words_of(window).is_of(&image) {
            let _span = span("recognising text");
            let found = self.backend.recognize(&image, self.progress)?;
            self.words_of(window).update(image, &found);
        }
        Ok(self.words_of(window).phrases().collect())
    }

    fn all_words(&self, areas: Areas) -> Result<Vec<Root>> {
        let image = self.windows.capture(areas.window.id, self.progress)?;
        let canvases = areas.canvases()?;
        let phrases = self.recognize(areas.window, image)?.into_iter();
        Ok(phrases
            .map(|(it, frame)| Root { under: area_at(&canvases, frame), ..it.id.into() })
            .collect())
    }

    fn words_of_empty_areas(&self, areas: Areas) -> Result<Vec<Root>> {
        let Areas { window, tree, .. } = areas;
        if self.words_of(window).is_known_without_areas(tree, window) {
            return Ok(Vec::new());
        }
        let mut empty = areas.empty()?;
        if empty.is_empty() {
            self.words_of(window).note_without_areas(tree, window);
            return Ok(Vec::new());
        }
        let frames = Vec::from_iter(empty.iter().map(|area| area.frame));
        let image = self.windows.capture_parts(window.id, &frames, self.progress)?;
        let Some(image) = areas.only_drawn(&mut empty, &image)? else { return Ok(Vec::new()) };
        let hung: Vec<_> = (self.recognize(window, image)?.into_iter())
            .filter_map(|(phrase, frame)| Some((area_at(&empty, frame)?, phrase)))
            .filter(|(area, phrase)| is_new_text(tree, *area, &phrase.name))
            .collect();
        let is_text = |area: NodeId| {
            hung.iter().any(|(other, phrase)| *other == area && has_word(&phrase.name))
                || tree.get(area).is_some_and(|it| it.role == Role::ComboBox)
        };
        let texts = hung.iter().filter(|it| is_text(it.0));
        Ok(texts.map(|(area, phrase)| Root { under: Some(*area), ..phrase.id.into() }).collect())
    }

    fn words_of(&self, window: &Window) -> MappedMutexGuard<'_, Words> {
        MutexGuard::map(self.words.lock(), |all| all.entry(window.id).or_default())
    }

    fn word<T>(&self, node: NodeId, take: impl Fn(&Arc<Node>, Rect) -> T) -> Option<T> {
        self.words
            .lock()
            .values()
            .find_map(|it| it.get(node))
            .map(|(node, frame)| take(node, frame))
    }
}

impl Nodes for OcrSource<'_> {
    fn roots(&self, window: &Window, host: Option<&Arc<Tree>>) -> Result<Vec<Root>> {
        match (self.mode, host.map(|tree| Areas { sources: self.hosts, window, tree })) {
            (Ocr::Off, _) | (_, None) => Ok(Vec::new()),
            (Ocr::Auto, Some(areas)) if !areas.tree.is_bare() => self.words_of_empty_areas(areas),
            (_, Some(areas)) => self.all_words(areas),
        }
    }

    fn read(&self, nodes: &[NodeId]) -> Result<Vec<Option<Node>>> {
        Ok(nodes.iter().map(|&id| self.word(id, |node, _| Node::clone(node))).collect())
    }

    fn policy(&self) -> Box<dyn RefreshPolicy + '_> {
        Box::new(LookAtPixels)
    }
}

/// Pixels change with no report. A word's node never changes.
struct LookAtPixels;

impl RefreshPolicy for LookAtPixels {
    fn name(&self) -> &'static str {
        "looking for words in pixels"
    }

    fn catch_up(&self, refresh: &mut Refresh) -> Result<()> {
        refresh.branch.dirty = Dirty::default();
        refresh.read(&Dirty::default())
    }
}

impl Positions for OcrSource<'_> {
    fn frames(&self, _: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>> {
        Ok(nodes.iter().map(|&id| self.word(id, |_, frame| frame)).collect())
    }
}

impl Reaction for OcrSource<'_> {}

impl Content for OcrSource<'_> {}

impl Source for OcrSource<'_> {
    fn name(&self) -> &'static str {
        "OCR"
    }

    fn serves(&self, node: NodeId) -> bool {
        self.word(node, |_, _| ()).is_some()
    }
}
