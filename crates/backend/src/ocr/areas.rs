//! Which of a window's pixels are read unasked, and which of their words are kept.

use std::sync::Arc;

use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Rect, Role, States, loosen};

use crate::source::Sources;
use crate::tree::Tree;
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
pub struct Area {
    node: NodeId,
    pub frame: Rect,
}

#[derive(Clone, Copy)]
pub struct Areas<'a> {
    pub sources: Sources<'a>,
    pub window: &'a Window,
    pub tree: &'a Arc<Tree>,
}

impl Areas<'_> {
    pub fn canvases(self) -> Result<Vec<Area>> {
        self.of(in_view(self.tree).filter(|it| it.role == Role::Canvas))
    }

    /// The empty elements that may show words.
    pub fn empty(self) -> Result<Vec<Area>> {
        let (tree, whole) = (self.tree, self.window.bounds());
        let mut areas = self.of(in_view(tree).filter(|node| is_empty(tree, node)))?;
        if self.sources.traits().omits_custom_widgets {
            areas.extend(self.gaps()?);
        }
        areas.retain_mut(|area| {
            area.frame = area.frame.intersection(whole).unwrap_or_default();
            let role = tree.get(area.node).map(|node| node.role);
            if role.is_some_and(is_there_for_text) {
                return area.frame.width.min(area.frame.height) > 3 * BORDER;
            }
            area.frame.width.min(area.frame.height) >= MIN_SIDE
                && pixels(area.frame) >= MIN_PIXELS.into()
                && (role == Some(Role::Canvas)
                    || pixels(area.frame) * 100 >= pixels(whole) * MIN_PERCENT)
        });
        Ok(areas)
    }

    /// Keeps the areas in which something is drawn, and gives the image with only those in it.
    pub fn only_drawn(self, areas: &mut Vec<Area>, image: &Image) -> Result<Option<Image>> {
        for area in areas.iter_mut() {
            if self.tree.get(area.node).is_some_and(|node| node.role == Role::ComboBox) {
                area.frame = before_arrow(image, area.frame);
            }
        }
        areas.retain(|area| !is_plain(image, area.frame));
        areas.sort_by_key(|area| -pixels(area.frame));
        if areas.is_empty() {
            return Ok(None);
        }
        let is_small = |id| self.tree.get(id).is_some_and(|node| is_there_for_text(node.role));
        // Only a menu covers those, and each box that is asked for takes time.
        let only_menus = areas.iter().all(|area| is_small(area.node));
        let is_cover = |node: &&Arc<Node>| {
            (node.role == Role::Menu || (!only_menus && has_text(node)))
                && areas.iter().all(|area| area.node != node.id)
        };
        let covers = self.of(in_view(self.tree).filter(is_cover))?;
        Ok(Some(only_areas(image, self.tree, areas, &covers)))
    }

    /// For each group with children, the part of it that they leave free.
    fn gaps(self) -> Result<Vec<Area>> {
        let tree = self.tree;
        let groups: Vec<_> = in_view(tree)
            .filter(|node| node.role == Role::Group && !is_empty(tree, node))
            .collect();
        let mut gaps = self.of(groups.iter().copied())?;
        gaps.retain(|group| pixels(group.frame) >= MIN_PIXELS.into());
        let children =
            |group: &Area| tree.get(group.node).into_iter().flat_map(|it| tree.children(it));
        let shown = gaps.iter().flat_map(children).filter(|it| !it.states.contains(States::HIDDEN));
        let taken = self.of(shown)?;
        for gap in &mut gaps {
            let own: Vec<_> = children(gap).map(|child| child.id).collect();
            let taken = taken.iter().filter(|child| own.contains(&child.node));
            gap.frame = taken.fold(gap.frame, |free, child| largest_beside(free, child.frame));
        }
        Ok(gaps)
    }

    fn of<'t>(self, nodes: impl Iterator<Item = &'t Arc<Node>>) -> Result<Vec<Area>> {
        let ids: Vec<_> = nodes.map(|node| node.id).collect();
        let frames = self.sources.frames(self.window.id, &ids)?;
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
pub fn area_at(areas: &[Area], frame: Rect) -> Option<NodeId> {
    areas.iter().rfind(|area| area.frame.contains(frame.center())).map(|area| area.node)
}

/// Not punctuation alone, and not what the area or an element around it is named.
pub fn is_new_text(tree: &Tree, area: NodeId, phrase: &str) -> bool {
    let phrase = loosen(phrase);
    let mut around = tree.get(area).into_iter().chain(tree.ancestors(area).take(2));
    phrase.contains(char::is_alphanumeric)
        && !around.any(|node| node.id != tree.root && loosen(&node.name).contains(&phrase))
}

pub fn has_word(phrase: &str) -> bool {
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

/// A combo box's arrow would be read as a letter. If its text runs on to there, it has no arrow.
fn before_arrow(image: &Image, frame: Rect) -> Rect {
    let before = Rect { width: frame.width - frame.height * 3 / 4, ..frame };
    let gap = (frame.height / 8).max(3);
    let is_blank = |x: i32| {
        let (y, height) = (frame.y + frame.height / 4, frame.height / 2);
        let strip = rows(image, Rect { x, y, width: gap, height }).map(|row| &image.rgb[row]);
        strip.into_iter().all(|row| row[3..] == row[..row.len() - 3])
    };
    let cut = (before.right() - 2 * gap..before.right() + gap).rfind(|&x| is_blank(x));
    cut.map_or(frame, |x| Rect { width: x + gap - frame.x, ..frame })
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
