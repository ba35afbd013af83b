//! A date or time input, whose text is spread over its parts.

use crate::atspi::client::{EMBEDDED, Reader};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;

const DEEPEST: usize = 4;
const LONGEST_PART: i32 = 100;

impl Reader<'_> {
    /// What it shows, or nothing while it shows only a pattern such as `mm/dd/yyyy`.
    pub async fn date_text(self, input: &Object) -> String {
        let text = self.joined_text(input, DEEPEST).await;
        if text.contains(char::is_numeric) { text.trim().into() } else { String::new() }
    }

    async fn joined_text(self, object: &Object, depth: usize) -> String {
        let (role, children) = (self.role(object), self.child_objects(object));
        let text = self.text(object, LONGEST_PART).await.map(|(text, _)| text);
        match (role.await, text) {
            (Some(AtspiRole::Button), _) => String::new(),
            // An empty part may give a number all the same.
            (Some(AtspiRole::SpinButton), Some(text)) => match self.value_text(object).await {
                shown
                    if shown.is_empty()
                        || shown.starts_with(char::is_numeric) && !text.is_empty() =>
                {
                    text
                }
                shown => shown,
            },
            (_, Some(text)) if !text.contains(EMBEDDED) => text,
            (_, _) if depth == 0 => String::new(),
            (_, text) => {
                let parts = all(children.await.into_iter().map(async |child| {
                    // The runs of text that some toolkits list are in the parent's text already.
                    let is_run = self.role(&child).await == Some(AtspiRole::Static);
                    if is_run {
                        None
                    } else {
                        Some(Box::pin(self.joined_text(&child, depth - 1)).await)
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
    pub async fn value_text(self, object: &Object) -> String {
        let mut attributes = self.attributes(object).await;
        let shown = attributes.remove("valuetext").filter(|text| !text.is_empty());
        shown.or_else(|| attributes.remove("placeholder")).unwrap_or_default()
    }
}
