//! Where Flatpak and Snap keep their apps.

use std::path::PathBuf;

fn flatpak_installations() -> impl Iterator<Item = PathBuf> {
    let own = std::env::home_dir().map(|home| home.join(".local/share/flatpak"));
    own.into_iter().chain(["/var/lib/flatpak".into()])
}

/// A login shell adds these to `XDG_DATA_DIRS`, but a service or an MCP client may not have them.
pub fn entry_folders() -> impl Iterator<Item = PathBuf> {
    let exports = flatpak_installations().map(|root| root.join("exports/share/applications"));
    exports.chain(["/var/lib/snapd/desktop/applications".into()])
}
