//! Remote desktops and virtual machines, which forward input to another computer.

use super::toolkit::{AppFiles, InputTraits, Toolkit};

/// The starts of bundle ids, in lower case.
const IDS: &[&str] = &[
    "com.apple.screensharing",
    "com.apple.remotedesktop",
    "com.citrix.",
    "com.microsoft.rdc.",
    "com.parallels.",
    "com.realvnc.",
    "com.utmapp.",
    "com.vmware.",
];

#[derive(Debug)]
pub struct Remote;

impl Toolkit for Remote {
    fn recognizes(&self, app: &AppFiles) -> bool {
        app.id_starts_with(IDS)
    }

    fn why_no_tree(&self) -> Option<&'static str> {
        Some("It shows another computer's screen, which is only pixels.")
    }

    fn input(&self) -> InputTraits {
        InputTraits { needs_key_codes: true, has_own_controls: false, ..InputTraits::default() }
    }
}
