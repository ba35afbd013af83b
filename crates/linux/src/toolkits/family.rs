//! What must be known of a toolkit before an app that has it is on the bus.

use std::path::Path;

use crate::atspi::client::Toolkit;
use crate::windows::InputTraits;

/// All versions of one toolkit.
pub struct Family {
    /// As messages have it.
    pub name: &'static str,
    /// Picks by the name that an app gives for its toolkit, in lower case, and by its version.
    pub recognize: fn(&str, &[u32]) -> Option<&'static dyn Toolkit>,
    /// Parts of the names of files that a process with this toolkit has mapped.
    pub loaded: &'static [&'static str],
    /// Libraries and imports that a program with this toolkit names.
    pub linked: &'static [&'static str],
    /// What it needs at launch to give a tree. `None` for a variable that must not be set.
    pub environment: &'static [(&'static str, Option<&'static str>)],
    /// The arguments that an executable needs for that, if it has this toolkit.
    pub arguments: fn(&Path) -> &'static [&'static str],
    pub input: Option<InputTraits>,
}

impl Family {
    pub const PLAIN: Family = Family {
        name: "",
        recognize: |_, _| None,
        loaded: &[],
        linked: &[],
        environment: &[],
        arguments: |_| &[],
        input: None,
    };
}
