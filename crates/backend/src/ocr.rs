//! Which of a window's pixels are read by OCR, and where the words go in its tree.

use std::sync::Arc;

use glovebox_protocol::{ErrorKind, Ocr, Result};
use glovebox_tree::{Node, NodeId, Rect, Role, States, loosen};

use crate::driver::CallContext;
use crate::mirror::Tree;
use crate::{Image, Window};

/// A smaller element with nothing in it is a spacer, an icon or a ruler.
const MIN_SIDE: i32 = 48;
const MIN_PIXELS: i32 = 20_000;
/// Unless it is a canvas, it also takes up this share of its window.
const MIN_PERCENT: i64 = 2;
/// An area's border, which doesn't count as something drawn in it.
const BORDER: i32 = 4;
/// An area with no word of this many letters or digits is a picture.
const MIN_WORD_CHARS: usize = 3;

/// An element whose content only its pixels tell.
#[derive(Clone, Copy)]
struct Area {
    node: NodeId,
    frame: Rect,
}

impl CallContext<'_> {
    /// The tree with the recognised words that `mode` asks for.
    pub fn with_words(&self, window: &Window, tree: &Arc<Tree>, mode: Ocr) -> Result<Arc<Tree>> {
        match mode {
            Ocr::Off => Ok(Arc::clone(tree)),
            Ocr::Auto if !tree.is_bare() => self.with_words_of_empty_areas(window, tree),
            Ocr::Auto | Ocr::On => self.with_all_words(window, tree),
        }
    }

    /// As `with_words`, but if OCR that nobody asked for fails, it gives the tree and the reason.
    pub fn with_any_words(
        &self,
        window: &Window,
        tree: Arc<Tree>,
        mode: Ocr,
    ) -> Result<(Arc<Tree>, Option<String>)> {
        match self.with_words(window, &tree, mode) {
            Err(error) if mode == Ocr::Auto && error.kind != ErrorKind::Stopped => {
                Ok((tree, Some(error.to_string())))
            }
            extended => Ok((extended?, None)),
        }
    }

    fn with_all_words(&self, window: &Window, tree: &Tree) -> Result<Arc<Tree>> {
        let image = self.windows.capture(window.id)?;
        let canvases = self.areas(window, in_view(tree).filter(|it| it.role == Role::Canvas))?;
        let mut mirrors = self.mirrors()?;
        let words = &mut mirrors.of(window.id).words;
        words.update(image, &**self.backend)?;
        let hung = words.phrases().map(|(phrase, frame)| (area_at(&canvases, frame), phrase.id));
        Ok(Arc::new(tree.extended(hung, words.nodes())))
    }

    fn with_words_of_empty_areas(&self, window: &Window, tree: &Arc<Tree>) -> Result<Arc<Tree>> {
        let Some((areas, image)) = self.drawn_areas(window, tree)? else {
            return Ok(Arc::clone(tree));
        };
        let is_small = |id| tree.get(id).is_some_and(|node| is_there_for_text(node.role));
        // Only a menu covers those, and each box that is asked for takes time.
        let only_menus = areas.iter().all(|area| is_small(area.node));
        let is_cover = |node: &&Arc<Node>| {
            (node.role == Role::Menu || (!only_menus && has_text(node)))
                && areas.iter().all(|area| area.node != node.id)
        };
        let covers = self.areas(window, in_view(tree).filter(is_cover))?;
        let mut mirrors = self.mirrors()?;
        let words = &mut mirrors.of(window.id).words;
        words.update(only_areas(&image, tree, &areas, &covers), &**self.backend)?;
        let mut hung: Vec<_> = (words.phrases())
            .filter_map(|(phrase, frame)| Some((area_at(&areas, frame)?, phrase)))
            .filter(|(area, phrase)| is_new_text(tree, *area, &phrase.name))
            .collect();
        let with_text: Vec<_> =
            hung.iter().filter(|(_, phrase)| has_word(&phrase.name)).map(|it| it.0).collect();
        hung.retain(|(area, _)| {
            with_text.contains(area) || tree.get(*area).is_some_and(|it| it.role == Role::ComboBox)
        });
        if hung.is_empty() {
            return Ok(Arc::clone(tree));
        }
        let nodes = hung.iter().flat_map(|(_, phrase)| words.with_parts(phrase));
        Ok(Arc::new(tree.extended(hung.iter().map(|(area, it)| (Some(*area), it.id)), nodes)))
    }

    /// The empty elements that may show words and in which something is drawn, and the window's image.
    fn drawn_areas(&self, window: &Window, tree: &Arc<Tree>) -> Result<Option<(Vec<Area>, Image)>> {
        if self.mirrors()?.of(window.id).words.is_known_without_areas(tree, window) {
            return Ok(None);
        }
        let whole = Rect { x: 0, y: 0, width: window.width as i32, height: window.height as i32 };
        let mut areas = self.areas(window, in_view(tree).filter(|node| is_empty(tree, node)))?;
        if self.elements.traits().omits_custom_widgets {
            areas.extend(self.gaps(window, tree)?);
        }
        areas.retain_mut(|area| {
            area.frame = area.frame.intersection(whole).unwrap_or_default();
            let role = tree.get(area.node).map(|node| node.role);
            if role == Some(Role::ComboBox) {
                // Its arrow would be read as a letter.
                area.frame.width -= area.frame.height * 3 / 4;
            }
            if role.is_some_and(is_there_for_text) {
                return area.frame.width.min(area.frame.height) > 3 * BORDER;
            }
            area.frame.width.min(area.frame.height) >= MIN_SIDE
                && pixels(area.frame) >= MIN_PIXELS.into()
                && (role == Some(Role::Canvas)
                    || pixels(area.frame) * 100 >= pixels(whole) * MIN_PERCENT)
        });
        if areas.is_empty() {
            self.mirrors()?.of(window.id).words.note_without_areas(tree, window);
            return Ok(None);
        }
        let frames = Vec::from_iter(areas.iter().map(|area| area.frame));
        let image = self.windows.capture_parts(window.id, &frames)?;
        areas.retain(|area| !is_plain(&image, area.frame));
        areas.sort_by_key(|area| -pixels(area.frame));
        Ok((!areas.is_empty()).then_some((areas, image)))
    }

    /// For each group with children, the part of it that they leave free.
    fn gaps(&self, window: &Window, tree: &Tree) -> Result<Vec<Area>> {
        let groups: Vec<_> = in_view(tree)
            .filter(|node| node.role == Role::Group && !is_empty(tree, node))
            .collect();
        let mut gaps = self.areas(window, groups.iter().copied())?;
        gaps.retain(|group| pixels(group.frame) >= MIN_PIXELS.into());
        let children =
            |group: &Area| tree.get(group.node).into_iter().flat_map(|it| tree.children(it));
        let shown = gaps.iter().flat_map(children).filter(|it| !it.states.contains(States::HIDDEN));
        let taken = self.areas(window, shown)?;
        for gap in &mut gaps {
            let own: Vec<_> = children(gap).map(|child| child.id).collect();
            let taken = taken.iter().filter(|child| own.contains(&child.node));
            gap.frame = taken.fold(gap.frame, |free, child| largest_beside(free, child.frame));
        }
        Ok(gaps)
    }

    fn areas<'t>(
        &self,
        window: &Window,
        nodes: impl Iterator<Item = &'t Arc<Node>>,
    ) -> Result<Vec<Area>> {
        let ids: Vec<_> = nodes.map(|node| node.id).collect();
        let frames = if ids.is_empty() { vec![] } else { self.elements.frames(window.id, &ids)? };
        let placed = ids.into_iter().zip(frames);
        Ok(placed.filter_map(|(node, frame)| Some(Area { node, frame: frame? })).collect())
    }
}

fn in_view(tree: &Tree) -> impl Iterator<Item = &Arc<Node>> {
    tree.shown().skip(1).filter(|node| !node.states.contains(States::OFFSCREEN))
}

/// It shows text, so if its tree has none, it is read whatever its size.
fn is_there_for_text(role: Role) -> bool {
    matches!(role, Role::ComboBox | Role::StatusBar | Role::ListItem | Role::TreeItem)
}

fn has_text(node: &Node) -> bool {
    !node.name.is_empty() || node.value.is_some()
}

fn is_empty(tree: &Tree, node: &Node) -> bool {
    use Role::*;
    if is_there_for_text(node.role) {
        let mut parts = tree.shown_from(node.id).skip(1);
        // A combo box is named after its label, and the others after their text.
        return node.value.is_none()
            && (node.role == ComboBox || node.name.is_empty())
            && !parts.any(|part| has_text(part));
    }
    let is_content = |child: &Arc<Node>| {
        !child.states.contains(States::HIDDEN)
            && !matches!(child.role, ScrollBar | Separator | ColumnHeader)
    };
    // A page's empty box is a veil or a spacer, and what shows through it is in the tree.
    let is_page_box =
        || node.role == Group && tree.ancestors(node.id).any(|it| it.role == Document);
    matches!(node.role, Canvas | Image | Group | ScrollArea | Document | Table | List | Tree)
        && node.value.as_ref().is_none_or(String::is_empty)
        && !node.states.contains(States::BUSY)
        && !tree.children(node).any(is_content)
        && !is_page_box()
}

fn pixels(frame: Rect) -> i64 {
    i64::from(frame.width) * i64::from(frame.height)
}

/// The largest part of `free` that lies wholly to one side of `taken`.
fn largest_beside(free: Rect, taken: Rect) -> Rect {
    let Some(taken) = free.intersection(taken) else { return free };
    let sides = [
        Rect { width: taken.x - free.x, ..free },
        Rect { height: taken.y - free.y, ..free },
        Rect { x: taken.right(), width: free.right() - taken.right(), ..free },
        Rect { y: taken.bottom(), height: free.bottom() - taken.bottom(), ..free },
    ];
    sides.into_iter().max_by_key(|side| pixels(*side)).unwrap_or(free)
}

/// The last one that has the frame's centre.
fn area_at(areas: &[Area], frame: Rect) -> Option<NodeId> {
    areas.iter().rfind(|area| area.frame.contains(frame.center())).map(|area| area.node)
}

/// Not punctuation alone, and not what the area or an element around it is named.
fn is_new_text(tree: &Tree, area: NodeId, phrase: &str) -> bool {
    let phrase = loosen(phrase);
    let mut around = tree.get(area).into_iter().chain(tree.ancestors(area).take(2));
    phrase.contains(char::is_alphanumeric)
        && !around.any(|node| node.id != tree.root && loosen(&node.name).contains(&phrase))
}

fn has_word(phrase: &str) -> bool {
    phrase.split(|c: char| !c.is_alphanumeric()).any(|word| word.chars().count() >= MIN_WORD_CHARS)
}

/// The byte range of each of the frame's rows, as far as it is inside the image.
fn rows(image: &Image, frame: Rect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
    let whole = Rect { x: 0, y: 0, width: image.width as i32, height: image.height as i32 };
    let frame = frame.intersection(whole).unwrap_or_default();
    (frame.y..frame.bottom()).map(move |y| {
        let start = (y as usize * whole.width as usize + frame.x as usize) * 3;
        start..start + frame.width as usize * 3
    })
}

fn is_plain(image: &Image, frame: Rect) -> bool {
    let (width, height) = (frame.width - 2 * BORDER, frame.height - 2 * BORDER);
    let inner = Rect { x: frame.x + BORDER, y: frame.y + BORDER, width, height };
    rows(image, inner).map(|row| &image.rgb[row]).all(|row| row[3..] == row[..row.len() - 3])
}

/// An image of the same size with only the areas in it, less what other elements draw over them.
fn only_areas(image: &Image, tree: &Tree, areas: &[Area], covers: &[Area]) -> Image {
    let mut rgb = vec![u8::MAX; image.rgb.len()];
    for area in areas {
        rows(image, area.frame).for_each(|row| rgb[row.clone()].copy_from_slice(&image.rgb[row]));
        let over = covers.iter().filter(|cover| !tree.is_within(area.node, cover.node));
        for covered in over.filter_map(|cover| cover.frame.intersection(area.frame)) {
            rows(image, covered).for_each(|row| rgb[row].fill(u8::MAX));
        }
    }
    Image { rgb, ..*image }
}
