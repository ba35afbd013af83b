//! GTK 2, which gives a tree only with two modules loaded. With them it behaves as GTK 3 does.

use super::family::{Bridge, Family, Setting};
use super::gtk3::{self, Gtk3};

const GAIL: Bridge = Bridge { file: "gtk-2.0/modules/libgail.so", package: "libgail-common" };
const ATK: Bridge = Bridge { file: "gtk-2.0/modules/libatk-bridge.so", package: "libatk-adaptor" };

pub static FAMILY: Family = Family {
    name: "GTK 2",
    recognize: |name, version| {
        (matches!(name, "gtk" | "gail") && matches!(version, [2, ..])).then_some(&Gtk3)
    },
    loaded: &["libgtk-x11-2.0"],
    // GTK 3 reads GTK_MODULES too, and warns of these.
    environment: |_| vec![Setting::Append("GTK2_MODULES", ":", "gail:atk-bridge".into())],
    bridges: &[GAIL, ATK],
    host: Some("libgtk-x11-2.0.so.0"),
    input: Some(gtk3::INPUT),
    ..Family::PLAIN
};
