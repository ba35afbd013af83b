//! Borrowing the person's clipboard for a paste.

use glovebox_protocol::{Error, ErrorKind, Result};

use crate::system::pasteboard::{Item, Pasteboard};

pub const TEXT: &str = "public.utf8-plain-text";
/// Clipboard managers leave an item with this type out of their history (nspasteboard.org).
const TRANSIENT: &str = "org.nspasteboard.TransientType";

pub struct ClipboardGuard<'a> {
    board: &'a dyn Pasteboard,
    saved: Vec<Item>,
    change_count: isize,
}

impl<'a> ClipboardGuard<'a> {
    pub fn replace(board: &'a dyn Pasteboard, text: &str) -> Result<Self> {
        let refused = |cause| Error::new(ErrorKind::Failed, cause, "Use typeText or setValue.");
        let saved = (board.items())
            .ok_or_else(|| refused("The clipboard can't be read, so it couldn't be put back."))?;
        let item = vec![(TEXT.to_owned(), text.into()), (TRANSIENT.to_owned(), Vec::new())];
        let taken = board.replace(&[item]);
        let loan = ClipboardGuard { board, saved, change_count: board.change_count() };
        if taken { Ok(loan) } else { Err(refused("The clipboard didn't take the text.")) }
    }
}

impl Drop for ClipboardGuard<'_> {
    fn drop(&mut self) {
        // What the person has copied in the meantime stays.
        if self.board.change_count() == self.change_count {
            self.board.replace(&self.saved);
        }
    }
}
