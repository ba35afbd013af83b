//! The text that an object holds itself. Where it has other objects inside it, each stretch
//! between them becomes a node, so that the whole reads in order.

use std::ops::Range;

use glovebox_tree::{Node, NodeId, Rect, Role};

use super::naming::is_control;
use super::value::LONGEST_VALUE;
use super::{dates, table, value};
use crate::atspi::client::{EMBEDDED, Reader, Subject};
use crate::atspi::dbus::interfaces::{HYPERLINK, HYPERTEXT, TEXT};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::{AtspiRole, Source};

const MOST_INLINE_LINKS: i32 = 200;

/// A node's children. A span comes with its text.
pub type Content = Vec<(Source, Option<String>)>;

/// Names the node after its text, or puts that text among its children.
pub async fn content(
    reader: Reader<'_>,
    subject: Subject<'_>,
    node: &mut Node,
    children: Vec<Object>,
) -> Content {
    let Subject { id, object, .. } = subject;
    let links = inline_links(reader, subject);
    let text = async {
        let text =
            has_unread_text(reader, subject, node).then(|| reader.text(object, LONGEST_VALUE));
        text?.await.map(|(text, _)| text)
    };
    let (links, text) = futures_util::join!(links, text);
    let mut children = children.into_iter().map(|child| (Source::Object(child), None));
    let is_leaf = children.len() == 0;
    let mut content = Content::new();
    match text {
        Some(text) if is_leaf || !text.contains(EMBEDDED) => {
            let plain = text.replace(EMBEDDED, "");
            let plain = plain.trim_end_matches('\n');
            // A block's text is below it, as in the toolkits that have an object for each run.
            let is_block = is_leaf && matches!(node.role, Role::Group | Role::Paragraph);
            if node.name.is_empty() && !is_control(node.role) && !is_block {
                node.name = plain.into();
            } else if is_leaf && ((is_block && node.name.is_empty()) || adds_to(&node.name, plain))
            {
                content.extend(
                    text.split(EMBEDDED).enumerate().filter_map(|(at, it)| piece_span(id, at, it)),
                );
            }
        }
        Some(text) => {
            // Such a name is made of the content, with the values of the controls in it.
            if matches!(node.role, Role::Text | Role::ListItem | Role::Cell) {
                node.name.clear();
            }
            for (position, piece) in text.split(EMBEDDED).enumerate() {
                if position > 0 {
                    content.extend(children.next());
                }
                content.extend(piece_span(id, position, piece));
            }
        }
        None => {}
    }
    content.extend(children.chain(links));
    content
}

fn has_unread_text(reader: Reader<'_>, subject: Subject, node: &Node) -> bool {
    let Subject { basics, role, .. } = subject;
    let is_value = matches!(
        role,
        Role::TextField
            | Role::PasswordField
            | Role::SpinButton
            | Role::Terminal
            | Role::ComboBox
            | Role::Slider
            | Role::ProgressBar
    );
    let may_have_text = if node.name.is_empty() {
        !matches!(role, Role::Window | Role::Menu | Role::MenuBar)
    } else {
        reader.toolkit.may_misname(role)
    };
    basics.interfaces.text
        && !reader.toolkit.quirks().has_text_objects
        && !is_value
        && node.value.is_none()
        && may_have_text
}

async fn inline_links(reader: Reader<'_>, subject: Subject<'_>) -> Content {
    let Subject { id: owner, object, basics, .. } = subject;
    let is_block = matches!(basics.role, AtspiRole::Paragraph | AtspiRole::Heading);
    if !is_block || !reader.toolkit.quirks().keeps_objects_out_of_text {
        return Content::new();
    }
    let count: i32 = reader.batch.call(object, HYPERTEXT, "GetNLinks", ()).await.unwrap_or(0);
    (0..count.min(MOST_INLINE_LINKS)).map(|index| (Source::Link { owner, index }, None)).collect()
}

pub async fn span_node(reader: Reader<'_>, id: NodeId, source: &Source) -> Option<Node> {
    let prefetched = reader.peer.objects.lock().span_texts.remove(&id);
    let name = match prefetched {
        Some(text) => text,
        None => span(reader, source).await?.2,
    };
    let role = if matches!(source, Source::Link { .. }) { Role::Link } else { Role::Text };
    Some(Node { id, role, name, ..Node::default() })
}

/// The object whose text holds a span or an inline link, the place there, and its text.
pub async fn span(reader: Reader<'_>, source: &Source) -> Option<(Object, Range<i32>, String)> {
    let (Source::Span { owner, .. } | Source::Link { owner, .. }) = *source else {
        return None;
    };
    let owner = reader.peer.objects.lock().object(owner)?.clone();
    let (text, _) = reader.text(&owner, LONGEST_VALUE).await?;
    let (start, text) = match *source {
        Source::Span { position, .. } => {
            let mut pieces = text.split(EMBEDDED);
            let start: usize =
                pieces.by_ref().take(position).map(|it| it.chars().count() + 1).sum();
            (start as i32, pieces.next()?.trim_end_matches('\n').to_owned())
        }
        _ => {
            let link = inline_link(reader, source).await?;
            let ends = all(["StartIndex", "EndIndex"]
                .map(|end| reader.batch.get::<i32>(&link, HYPERLINK, end)))
            .await;
            let (start, end) = (ends[0]?.max(0), ends[1]?.max(0));
            (start, text.chars().take(end as usize).skip(start as usize).collect())
        }
    };
    Some((owner, start..start + text.chars().count() as i32, text))
}

/// The whole text of any node. `None` if it has none, or if its children are a part of it.
pub async fn node_text(reader: Reader<'_>, id: NodeId) -> Option<String> {
    let mut text = padded_text(reader, id).await?;
    drop_padding(&mut text);
    Some(text)
}

async fn padded_text(reader: Reader<'_>, id: NodeId) -> Option<String> {
    let record = reader.record(id)?;
    if let Some((_, _, text)) = span(reader, &record.source).await {
        return Some(text);
    }
    let object = table::object_of(reader, id).await?;
    if record.facts.is_some_and(|facts| facts.role == AtspiRole::DateEditor) {
        return Some(dates::date_text(reader, &object).await);
    }
    value::whole_text(reader, reader.text(&object, i32::MAX).await?.0)
}

pub async fn inline_link(reader: Reader<'_>, source: &Source) -> Option<Object> {
    let Source::Link { owner, index } = *source else { return None };
    let owner = reader.peer.objects.lock().object(owner)?.clone();
    reader.batch.object(&owner, HYPERTEXT, "GetLink", index).await
}

pub async fn span_extents(reader: Reader<'_>, source: &Source) -> Option<Rect> {
    let (owner, range, _) = span(reader, source).await?;
    let place = (range.start, range.end, reader.peer.toolkit.quirks().coordinates.number());
    let (x, y, width, height) = reader.batch.call(&owner, TEXT, "GetRangeExtents", place).await?;
    Some(Rect { x, y, width, height }).filter(|frame| !frame.is_empty())
}

/// A toolkit that counts in UTF-16 may put one of these after each character that takes two units.
pub fn drop_padding(text: &mut String) {
    if text.contains('\u{feff}') {
        text.retain(|letter| letter != '\u{feff}');
    }
}

fn piece_span(owner: NodeId, position: usize, piece: &str) -> Option<(Source, Option<String>)> {
    let piece = piece.trim_end_matches('\n');
    (!piece.is_empty()).then(|| (Source::Span { owner, position }, Some(piece.into())))
}

/// Whether the text has a word that the name lacks. One letter, as on a close button, is an icon.
fn adds_to(name: &str, text: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>();
    let text = letters(text);
    text.chars().nth(1).is_some() && !letters(name).contains(&text)
}

#[cfg(test)]
mod tests {
    use super::adds_to;

    #[test]
    fn a_text_counts_beside_a_name_only_if_it_says_more() {
        assert!(adds_to("Author", "Editor") && adds_to("Choose File", "no file selected"));
        assert!(!adds_to("Browse… No file.", "Browse…No file.") && !adds_to("Close", "X"));
    }
}
