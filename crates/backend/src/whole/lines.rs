//! The text of an editor. One for code draws only the lines that are near its view.

use glovebox_protocol::Result;
use glovebox_tree::{Node, Rect, Role, States};

use super::sweep::{Cell, Drawn, Row, Sweep};
use crate::aim::placement::{Aim, is_speck};
use crate::gather::gather;
use crate::live::LiveElement;
use crate::source::Sources;
use crate::tree::Tree;

/// An editor that draws fewer lines than this has no more.
const FEWEST_DRAWN: usize = 8;
/// More gaps than these are the margins of paragraphs.
const MOST_GAPS: usize = 3;

pub struct EditorText {
    pub text: String,
    pub is_whole: bool,
}

/// The text of a page's editor, by scrolling through it if need be. The view is put back.
/// `None` for any other element, and for a field that gives all its text by itself.
pub fn editor_text(aim: &Aim, editor: &LiveElement) -> Result<Option<EditorText>> {
    if !editor.node.role.takes_text() || !editor.is_in_document() {
        return Ok(None);
    }
    let editor = &super::anew(aim, editor)?;
    let drawn = drawn(aim, editor)?;
    let joined = |rows: &[Row]| {
        Vec::from_iter(rows.iter().flat_map(|it| &it.cells).map(|it| &*it.text)).join("\n")
    };
    if drawn.rows.is_empty() {
        return text_around(aim, editor);
    }
    if !lacks_lines(&drawn) {
        return Ok(Some(EditorText { text: joined(&drawn.rows), is_whole: true }));
    }
    let look = |editor: &LiveElement| self::drawn(aim, &super::anew(aim, editor)?);
    let mut sweep = Sweep::new(aim, drawn, &look)?;
    let (rows, is_whole) = sweep.in_order(usize::MAX)?;
    sweep.put_back()?;
    Ok(Some(EditorText { text: joined(&rows), is_whole }))
}

/// Whether the tree lacks some of its lines.
pub fn is_partial(aim: &Aim, editor: &LiveElement) -> Result<bool> {
    Ok(editor.is_in_document()
        && (lacks_lines(&drawn(aim, editor)?) || has_speck_of_a_field(aim, editor)?))
}

fn lacks_lines(drawn: &Drawn) -> bool {
    let pairs = drawn.rows.windows(2);
    let gaps = pairs.filter(|pair| pair[1].frame.y - pair[0].frame.bottom() > 1).count();
    drawn.rows.len() >= FEWEST_DRAWN && gaps <= MOST_GAPS && drawn.has_gaps()
}

/// No rows, unless it is made of lines.
fn drawn(aim: &Aim, editor: &LiveElement) -> Result<Drawn> {
    let LiveElement { window, tree, node, .. } = editor;
    let frame = aim.sources.frames(window.id, &[node.id])?[0].unwrap_or_default();
    let lines = match aim.sources.of(node.id).lines(node.id)? {
        Some(lines) => Vec::from_iter(lines.into_iter().map(|(text, span)| {
            let [top, bottom] = span.map(|it| (it * f64::from(frame.height)).round() as i32);
            (text, Rect { y: frame.y + top, height: bottom - top, ..frame })
        })),
        None if tree.children(node).all(|it| it.role == Role::Group) => {
            let frames = aim.sources.frames(window.id, &node.children)?;
            let placed = tree.children(node).zip(frames).filter_map(|it| Some((it.0, it.1?)));
            let line = |(line, frame): (&_, _)| Ok((line_text(aim.sources, tree, line)?, frame));
            placed.map(|(it, frame)| line((&**it, frame))).collect::<Result<_>>()?
        }
        None => Vec::new(),
    };
    let gap = lines.iter().map(|it| it.1.height).min().unwrap_or(1) * 3 / 4;
    let row = |(text, frame)| {
        let cells = vec![Cell { node: node.id, columns: 0..1, text }];
        Row { number: None, frame, cells }
    };
    let (rows, content) = (lines.into_iter().map(row).collect(), frame.y..frame.bottom());
    Ok(Drawn { owner: editor.clone(), handle: node.id, heads: Vec::new(), rows, content, gap })
}

/// Its tokens run on, with or without spaces between them.
fn line_text(sources: Sources, tree: &Tree, line: &Node) -> Result<String> {
    let is_inline = |it: &Node| matches!(it.role, Role::Text | Role::Link | Role::Image);
    if line.children.is_empty() || !tree.children(line).all(|it| is_inline(it)) {
        return gather(sources, tree, line);
    }
    let leaves = tree.shown_from(line.id).filter(|it| it.children.is_empty());
    let text = String::from_iter(leaves.map(|it| it.name.as_str()));
    Ok(text.strip_suffix('\n').unwrap_or(&text).into())
}

/// An editor may take its keys in a speck of a field, and draw its text around that.
fn has_speck_of_a_field(aim: &Aim, field: &LiveElement) -> Result<bool> {
    let LiveElement { window, node, .. } = field;
    let frame = aim.sources.frames(window.id, &[node.id])?[0];
    Ok(node.role == Role::TextArea
        && !node.states.contains(States::HIDDEN)
        && frame.is_none_or(is_speck))
}

/// What is drawn around a speck of a field.
fn text_around(aim: &Aim, field: &LiveElement) -> Result<Option<EditorText>> {
    let LiveElement { window, tree, node, .. } = field;
    if let Some((text, is_whole)) = aim.sources.of(node.id).drawn_text(node.id)? {
        return Ok(Some(EditorText { text, is_whole }));
    }
    if !has_speck_of_a_field(aim, field)? {
        return Ok(None);
    }
    let mut text = String::new();
    for around in tree.ancestors(node.id).take_while(|it| it.role == Role::Group) {
        if aim.sources.frames(window.id, &[around.id])?[0].is_some_and(|it| it.width > 2) {
            let others = tree.children(around).filter(|it| !tree.is_within(node.id, it.id));
            let texts = others.map(|it| gather(aim.sources, tree, it));
            text = texts.collect::<Result<Vec<_>>>()?.join("\n").trim_matches('\n').into();
            break;
        }
    }
    if text.is_empty() {
        text = node.value.clone().unwrap_or_default();
    }
    Ok(Some(EditorText { text, is_whole: false }))
}
