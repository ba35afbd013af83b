//! AppKit and SwiftUI, and whatever isn't recognised.

use super::toolkit::{AppFiles, Toolkit};

#[derive(Debug)]
pub struct AppKit;

impl Toolkit for AppKit {
    fn recognizes(&self, _: &AppFiles) -> bool {
        true
    }
}
