//! Electron, which is Chromium with an app's own shell.

use glovebox_backend::{Gesture, ToolkitTraits};
use glovebox_protocol::Pid;

use super::chromium::Chromium;
use super::toolkit::{AppFiles, InputTraits, Reason, Toolkit};
use crate::system::{Capabilities, Channel};

#[derive(Debug)]
pub struct Electron;

impl Toolkit for Electron {
    fn recognizes(&self, app: &AppFiles) -> bool {
        app.has_framework("Electron Framework.framework")
    }

    fn traits(&self) -> ToolkitTraits {
        Chromium.traits()
    }

    fn tree_switches(&self) -> &'static [&'static str] {
        Chromium.tree_switches()
    }

    fn why_no_tree(&self) -> Option<&'static str> {
        Chromium.why_no_tree()
    }

    fn clamps_frames(&self) -> bool {
        Chromium.clamps_frames()
    }

    fn needs_foreground(&self, gesture: &Gesture) -> Option<Reason> {
        matches!(gesture, Gesture::Scroll { .. }).then_some("it scrolls only in front")
    }

    fn input(&self) -> InputTraits {
        Chromium.input()
    }

    fn channel(&self, pid: Pid, gesture: &Gesture, has: Capabilities) -> Result<Channel, Reason> {
        Chromium.channel(pid, gesture, has)
    }
}
