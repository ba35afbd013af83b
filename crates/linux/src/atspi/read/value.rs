//! The value that an object shows.

use glovebox_tree::{Node, Role};

use super::dates;
use crate::atspi::client::{EMBEDDED, Reader, Subject, Task};
use crate::atspi::dbus::interfaces::{SELECTION, VALUE};
use crate::atspi::dbus::{Object, all, maybe};
use crate::atspi::model::{AtspiRole, Facts, State};

/// Characters of a value that the mirror holds. `getText` gives the rest.
pub const LONGEST_VALUE: i32 = glovebox_tree::MAX_VALUE_CHARS as i32;

/// How many boxes deep a drop-down's text may lie.
const CAPTION_DEPTH: usize = 3;

pub async fn value(reader: Reader<'_>, subject: Subject<'_>) -> Option<(String, u64)> {
    let Subject { object, basics, role, .. } = subject;
    if basics.role == AtspiRole::DateEditor {
        return Some((dates::date_text(reader, object).await, 0));
    }
    let editable_paragraph = matches!(role, Role::Paragraph | Role::Heading)
        && basics.interfaces.editable_text
        && basics.states.has(State::Editable);
    let editable_choice = role == Role::ComboBox && basics.states.has(State::Editable);
    let holds_text =
        matches!(role, Role::TextField | Role::TextArea | Role::SpinButton | Role::Terminal);

    if basics.interfaces.text && (holds_text || editable_paragraph || editable_choice) {
        let (text, cut) = reader.text(object, LONGEST_VALUE).await?;
        if text.is_empty() && role == Role::SpinButton && !basics.states.has(State::Editable) {
            return Some((dates::value_text(reader, object).await, 0));
        }
        // A rich text is shown by its children.
        return Some((whole_text(reader, text)?, cut));
    }
    if basics.interfaces.value
        && matches!(role, Role::Slider | Role::SpinButton | Role::ProgressBar)
    {
        return Some((number_text(reader.batch.get(object, VALUE, "CurrentValue").await?), 0));
    }
    None
}

/// `None` if the objects inside it are a part of it.
pub fn whole_text(reader: Reader<'_>, text: String) -> Option<String> {
    if !text.contains(EMBEDDED) {
        return Some(text);
    }
    reader.toolkit.quirks().keeps_objects_out_of_text.then(|| text.replace(EMBEDDED, ""))
}

/// Gives a combo box its label as name, and its chosen item as value.
pub async fn fill_choice(
    reader: Reader<'_>,
    subject: Subject<'_>,
    node: &mut Node,
    facts: &Facts,
    children: &[Object],
) {
    let Subject { object, basics, .. } = subject;
    node.value = node.value.take().or_else(|| reader.toolkit.chosen_item(subject));
    if node.value.is_none() {
        let list = if basics.interfaces.selection { Some(object) } else { children.first() };
        let chosen = list.map(|list| reader.batch.object(list, SELECTION, "GetSelectedChild", 0));
        if let Some(chosen) = maybe(chosen).await {
            node.value = Some(reader.own_name(&chosen).await);
        }
    }
    if node.value.is_none() && subject.record.ancestry.in_document && basics.interfaces.text {
        node.value = Some(caption(reader, object, CAPTION_DEPTH).await.trim().into());
    }
    if node.value.as_ref() == Some(&node.name) {
        node.name = match &facts.label {
            Some(label) => reader.own_name(label).await,
            None => String::new(),
        };
    }
}

/// The text on a page's own drop-down, without that of a list in it.
fn caption<'a>(reader: Reader<'a>, object: &'a Object, depth: usize) -> Task<'a, String> {
    Box::pin(async move {
        let (text, _) = reader.text(object, LONGEST_VALUE).await.unwrap_or_default();
        if !text.contains(EMBEDDED) || depth == 0 {
            return text.replace(EMBEDDED, "");
        }
        let parts = all(reader.child_objects(object).await.into_iter().map(async |part| {
            let role = reader.role(&part).await?;
            let is_list = matches!(role, AtspiRole::ListBox | AtspiRole::List | AtspiRole::Menu);
            Some(caption(reader, &part, depth - 1).await).filter(|_| !is_list)
        }));
        let parts = String::from_iter(parts.await.into_iter().flatten());
        // Where each run of text is an object, the parts are all of it.
        let has_all = reader.toolkit.quirks().has_text_objects;
        if has_all { parts } else { text.replacen(EMBEDDED, &parts, 1).replace(EMBEDDED, "") }
    })
}

/// Some toolkits keep single precision, which would print as 0.30000001192092896.
pub fn number_text(number: f64) -> String {
    if number.abs() < 1e6 { (number as f32).to_string() } else { number.to_string() }
}
