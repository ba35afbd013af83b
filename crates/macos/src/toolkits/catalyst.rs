//! Mac Catalyst: an iPad app on the Mac.

use glovebox_backend::{ElementOp, Gesture};
use glovebox_protocol::Pid;

use super::toolkit::{AppFiles, Reason, Toolkit};
use crate::system::{Capabilities, Channel};

#[derive(Debug)]
pub struct Catalyst;

impl Toolkit for Catalyst {
    fn recognizes(&self, app: &AppFiles) -> bool {
        let plist =
            app.bundle.and_then(|bundle| std::fs::read(bundle.join("Contents/Info.plist")).ok());
        // The key is spelled out in both the XML and the binary form.
        plist.is_some_and(|plist| String::from_utf8_lossy(&plist).contains("UIDeviceFamily"))
    }

    fn ignores(&self, op: &ElementOp) -> Option<Reason> {
        matches!(op, ElementOp::SetText(_) | ElementOp::InsertText(_))
            .then_some("its text views never see written text")
    }

    fn channel(&self, pid: Pid, _: &Gesture, _: Capabilities) -> Result<Channel, Reason> {
        Ok(Channel::SkyLight(pid))
    }
}
