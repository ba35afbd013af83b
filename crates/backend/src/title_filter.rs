//! Telling apart the windows of several apps that one process serves.

use crate::Window;

/// Such a program ends each title with the name of the app that shows it. The default filter lets
/// every window through.
#[derive(Clone, Debug, Default)]
pub struct TitleFilter {
    pub own: String,
    pub others: Vec<String>,
}

impl TitleFilter {
    pub fn is_others(&self, title: &str) -> bool {
        let is_named = |name: &String| title.ends_with(name.as_str());
        let own_length = if is_named(&self.own) { self.own.len() } else { 0 };
        self.others.iter().any(|name| is_named(name) && name.len() > own_length)
    }

    /// A dialog goes with its owner.
    pub(crate) fn apply(&self, windows: Vec<Window>) -> Vec<Window> {
        if self.others.is_empty() {
            return windows;
        }
        let is_own = |window: &&Window| {
            let owner = |owned: &&Window| windows.iter().find(|it| Some(it.id) == owned.owner);
            let top = std::iter::successors(Some(*window), owner).take(windows.len()).last();
            top.is_none_or(|top| !self.is_others(&top.title))
        };
        windows.iter().filter(is_own).cloned().collect()
    }
}
