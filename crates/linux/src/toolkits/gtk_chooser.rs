//! What the file choosers of GTK 2, 3 and 4 have in common.

use glovebox_backend::Tree;
use glovebox_tree::NodeId;

use crate::atspi::client::FileChooser;

/// GTK 2 and 3 give the first to the dialog's window, in a program of any toolkit. GIMP replaces it.
pub const WINDOW_ROLES: [&str; 4] =
    ["GtkFileChooserDialog", "gimp-file-open", "gimp-file-save", "gimp-file-export"];

/// The chooser whose pane of places and files this is. Its box holds a Save dialog's name field,
/// then a box around the pane, then whatever the app adds. The name field may be in the title bar.
pub fn around(tree: &Tree, pane: NodeId) -> Option<FileChooser> {
    let mut above = tree.ancestors(pane);
    let (browser, widget) = (above.next()?, above.next()?);
    let own = widget.children.iter().take_while(|&&child| child != browser.id);
    let title_bar = tree.get(tree.root)?.children.iter().filter(|&&it| !tree.is_within(pane, it));
    let parts = title_bar.chain(own).copied().chain([browser.id]).collect();
    Some(FileChooser { widget: widget.id, parts })
}
