//! The clipboard.

/// One thing on the clipboard: its data under each type.
pub type Item = Vec<(String, Vec<u8>)>;

pub trait Pasteboard {
    /// It goes up whenever anybody copies.
    fn change_count(&self) -> isize;
    /// `None` if it may not be read.
    fn items(&self) -> Option<Vec<Item>>;
    /// False if the items weren't taken.
    fn replace(&self, items: &[Item]) -> bool;
}
