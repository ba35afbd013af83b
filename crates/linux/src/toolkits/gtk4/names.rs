//! Names that are no names.

use glovebox_tree::Node;

use crate::atspi::client::Reader;
use crate::atspi::dbus::{Object, all};

/// Early versions name an unlabelled widget after its class.
pub fn clean_name(name: &str, is_plain_widget: bool) -> &str {
    let one_word =
        name.chars().all(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '+'));
    let library_class = ["Gtk", "Adw"].iter().any(|prefix| {
        name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase))
    });
    let has_humps = name.chars().skip(1).any(char::is_uppercase);
    if one_word && (library_class || (is_plain_widget && has_humps)) {
        return "";
    }
    without_echo(name)
}

/// A button may say its label twice, the first time with the underscore of a mnemonic.
pub fn without_echo(name: &str) -> &str {
    match name.split_at_checked(name.len() / 2).map(|(first, rest)| (first, rest.strip_prefix(' ')))
    {
        Some((first, Some(echo))) if first == echo || first.replacen('_', "", 1) == echo => echo,
        _ => name,
    }
}

/// A name may keep the underscore of its mnemonic, which its label's text doesn't show.
pub async fn drop_mnemonic(
    reader: Reader<'_>,
    object: &Object,
    node: &mut Node,
    children: &[Object],
) {
    if !node.name.contains('_') {
        return;
    }
    let plain = node.name.replacen('_', "", 1);
    let labels = [object].into_iter().chain(children.first());
    let texts = all(labels.map(|label| reader.text(label, plain.len() as i32 + 1))).await;
    if texts.into_iter().flatten().any(|(text, _)| text == plain) {
        node.name = plain;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_names_and_echoes_are_not_names() {
        assert_eq!(clean_name("GtkMenuButton", false), "");
        assert_eq!(clean_name("HistoryView", true), "");
        assert_eq!(clean_name("Notes", true), "Notes");
        assert_eq!(clean_name("× ×", false), "×");
        assert_eq!(clean_name("Save As", false), "Save As");
        assert_eq!(clean_name("Adware", false), "Adware");
        assert_eq!(clean_name("Add A_larm Add Alarm", false), "Add Alarm");
        assert_eq!(clean_name("a_b a_b", false), "a_b");
    }
}
