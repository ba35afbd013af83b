//! Masked entries. One has the role of a plain field and gives its real text, but the
//! lines of that text come from what it draws.

use glovebox_tree::{Node, Role};

use crate::atspi::client::Reader;
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::TEXT;

/// What GTK draws in place of a character, unless the app chooses another.
const DOTS: [char; 4] = ['●', '•', '✱', '✺'];

pub async fn hide_text(reader: Reader<'_>, object: &Object, node: &mut Node) {
    if let (Role::TextField, Some(text)) = (node.role, &node.value)
        && is_masked(reader, object, text).await
    {
        (node.role, node.value, node.value_cut) = (Role::PasswordField, None, 0);
    }
}

/// An empty field can't be told from a plain one.
async fn is_masked(reader: Reader<'_>, object: &Object, text: &str) -> bool {
    const LINE: u32 = atspi_common::Granularity::Line as u32;
    let line = || reader.batch.call(object, TEXT, "GetStringAtOffset", (0, LINE));
    !text.is_empty()
        && line().await.is_some_and(|(drawn, _, _): (String, i32, i32)| masks(&drawn, text))
}

fn masks(drawn: &str, text: &str) -> bool {
    let Some(first) = drawn.chars().next() else { return false };
    drawn.chars().all(|other| other == first)
        && (DOTS.contains(&first) || !(first.is_alphanumeric() || drawn == text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_sign_drawn_for_another_text_is_a_mask() {
        assert!(masks("●●●", "abc") && masks("***", "*bc") && masks("●●", "●●"));
        assert!(!masks("abc", "abc") && !masks("---", "---") && !masks("aa", "a"));
    }
}
