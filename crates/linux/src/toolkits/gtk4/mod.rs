//! GTK 4, and libadwaita.

mod current;
mod early;
mod file_chooser;
mod layout;
mod masked;
mod names;
mod popovers;
mod stacks;

use current::Gtk4;

use super::family::{Family, Setting};
use super::gtk3;
use crate::windows::InputTraits;

pub static FAMILY: Family = Family {
    name: "GTK",
    recognize: |name, version| match (name, version) {
        (_, [2 | 3, ..]) => None,
        ("gtk", [4, ..=11, ..]) => Some(&early::EarlyGtk4),
        ("gtk", [4, ..=15, ..]) => Some(&Gtk4::CONTENT_ORIGINS),
        ("gtk", _) => Some(&Gtk4 { omits_padding: true }),
        _ => None,
    },
    loaded: &["libgtk-4"],
    environment: |_| vec![Setting::Unset("GTK_A11Y")],
    input: Some(InputTraits { needs_real_keys: true, ..gtk3::INPUT }),
    ..Family::PLAIN
};
