//! Chrome and the other Chromium browsers.

use std::time::Duration;

use glovebox_backend::{Gesture, ToolkitTraits};
use glovebox_protocol::Pid;

use super::toolkit::{AppFiles, InputTraits, Reason, Toolkit, timed};
use crate::system::event::is_keyboard;
use crate::system::{Capabilities, Channel};

#[derive(Debug)]
pub struct Chromium;

impl Toolkit for Chromium {
    fn recognizes(&self, app: &AppFiles) -> bool {
        let frameworks =
            app.bundle.and_then(|bundle| bundle.join("Contents/Frameworks").read_dir().ok());
        // Each browser renames the framework, but not the resources in it.
        (frameworks.into_iter().flatten().flatten())
            .any(|framework| framework.path().join("Resources/chrome_100_percent.pak").exists())
    }

    /// It sends its tree from the renderer in batches.
    fn traits(&self) -> ToolkitTraits {
        timed(Duration::from_millis(250), Duration::from_millis(120))
    }

    /// The second also slows window moves down. Chrome reports failure for it, and obeys all the same.
    fn tree_switches(&self) -> &'static [&'static str] {
        &["AXManualAccessibility", "AXEnhancedUserInterface"]
    }

    fn why_no_tree(&self) -> Option<&'static str> {
        Some("Chromium builds its tree when asked, which can take a few seconds. Read again.")
    }

    fn clamps_frames(&self) -> bool {
        true
    }

    fn input(&self) -> InputTraits {
        InputTraits {
            wheel_line: 40.0,
            content_takes_shortcuts: true,
            needs_priming_click: true,
            keeps_shift: true,
            mistakes_right_clicks: true,
            ..InputTraits::default()
        }
    }

    fn channel(&self, pid: Pid, gesture: &Gesture, has: Capabilities) -> Result<Channel, Reason> {
        match (is_keyboard(gesture), has.authenticated_keys) {
            (false, _) => Ok(Channel::SkyLight(pid)),
            (true, true) => Ok(Channel::Authenticated(pid)),
            (true, false) => Err("before macOS 15, it takes keys only in front"),
        }
    }
}
