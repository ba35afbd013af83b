//! A date or time input, whose text is spread over its parts.

use crate::atspi::client::{EMBEDDED, Reader};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;

const DEEPEST: usize = 4;
const LONGEST_PART: i32 = 100;

/// What it shows, or nothing while it shows only a pattern such as `mm/dd/yyyy`.
pub async fn date_text(reader: Reader<'_>, input: &Object) -> String {
    let (text, parts) =
        futures_util::join!(joined_text(reader, input, DEEPEST), parts_set(reader, input, DEEPEST));
    if text.contains(char::is_numeric) && (parts.is_empty() || parts.contains(&true)) {
        text.trim().into()
    } else {
        String::new()
    }
}

/// For each part, whether it has a value. An empty one may show today's, and call that 0.
async fn parts_set(reader: Reader<'_>, object: &Object, depth: usize) -> Vec<bool> {
    if reader.role(object).await == Some(AtspiRole::SpinButton) {
        let (attributes, text) =
            futures_util::join!(reader.attributes(object), reader.text(object, LONGEST_PART));
        let shows_number = text.is_some_and(|(text, _)| text.parse().is_ok_and(|it: u32| it > 0));
        return vec![!(shows_number && attributes.get("valuetext").is_some_and(|it| it == "0"))];
    }
    let children = if depth == 0 { Vec::new() } else { reader.child_objects(object).await };
    all(children.iter().map(|child| Box::pin(parts_set(reader, child, depth - 1)))).await.concat()
}

async fn joined_text(reader: Reader<'_>, object: &Object, depth: usize) -> String {
    let (role, children) = (reader.role(object), reader.child_objects(object));
    let text = reader.text(object, LONGEST_PART).await.map(|(text, _)| text);
    match (role.await, text) {
        (Some(AtspiRole::Button), _) => String::new(),
        (Some(AtspiRole::SpinButton), Some(text)) if text.is_empty() => {
            value_text(reader, object).await
        }
        (_, Some(text)) if !text.contains(EMBEDDED) => text,
        (_, _) if depth == 0 => String::new(),
        (_, text) => {
            let parts = all(children.await.into_iter().map(async |child| {
                // The runs of text that some toolkits list are in the parent's text already.
                let is_run = reader.role(&child).await == Some(AtspiRole::Static);
                if is_run {
                    None
                } else {
                    Some(Box::pin(joined_text(reader, &child, depth - 1)).await)
                }
            }));
            let mut parts = parts.await.into_iter().flatten();
            let Some(text) = text else { return parts.collect() };
            text.split(EMBEDDED)
                .map(|piece| piece.to_owned() + &parts.next().unwrap_or_default())
                .collect()
        }
    }
}

/// What a spin button with no text of its own shows.
pub async fn value_text(reader: Reader<'_>, object: &Object) -> String {
    let mut attributes = reader.attributes(object).await;
    let (shown, placeholder) = (attributes.remove("valuetext"), attributes.remove("placeholder"));
    // A part that is set has two digits.
    let is_set = |text: &String| !text.is_empty() && (text != "0" || placeholder.is_none());
    shown.filter(is_set).or(placeholder).unwrap_or_default()
}
