//! The keys that a menu item shows beside its name.

use glovebox_tree::Role;

use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::interfaces::ACTION;
use crate::atspi::model::AtspiRole;

pub async fn shortcut(reader: Reader<'_>, subject: Subject<'_>) -> String {
    let Subject { object, record, basics, role, .. } = subject;
    // A title in a menu bar has only its mnemonic.
    let is_title = record.ancestry.parent_role == Some(AtspiRole::MenuBar);
    if role != Role::MenuItem || is_title || !basics.interfaces.action {
        return String::new();
    }
    let binding = reader.batch.call::<String, _>(object, ACTION, "GetKeyBinding", 0);
    as_shown(&binding.await.unwrap_or_default())
}

/// A binding is `mnemonic;path;shortcut`, or the shortcut alone.
fn as_shown(binding: &str) -> String {
    let shortcut = match binding.splitn(3, ';').collect::<Vec<_>>()[..] {
        [_, _, shortcut] => shortcut,
        [_, ""] | [_] if !binding.ends_with(';') || binding.ends_with("+;") => binding,
        _ => "",
    };
    let Some((modifiers, key)) = shortcut.strip_prefix('<').and_then(|it| it.rsplit_once('>'))
    else {
        return shortcut.replace("Control+", "Ctrl+");
    };
    // What activates any focused item, as `<Space>`, is no shortcut.
    if key.is_empty() {
        return String::new();
    }
    let modifiers = modifiers.replace("Primary", "Ctrl").replace("Control", "Ctrl");
    let key = if key.len() == 1 { &key.to_uppercase() } else { key };
    format!("{}+{key}", modifiers.replace("><", "+"))
}

#[test]
fn a_binding_gives_its_shortcut_and_not_its_mnemonic() {
    let bindings = [
        "s;<Alt>f:s;<Primary><Shift>s",
        "o;<Alt>f:o;",
        "o;",
        ";;F5",
        "Ctrl+;",
        "<Space>",
        "N;;Control+N",
    ];
    assert_eq!(bindings.map(as_shown), ["Ctrl+Shift+S", "", "", "F5", "Ctrl+;", "", "Ctrl+N"]);
}
