//! The permissions, and the lines of `glovebox doctor`.

use glovebox_protocol::{Check, Error, ErrorKind, Result};

use super::interface::Capabilities;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Accessibility,
    ScreenRecording,
    InputMonitoring,
}

impl Permission {
    const ALL: [Permission; 3] =
        [Permission::Accessibility, Permission::ScreenRecording, Permission::InputMonitoring];

    /// As System Settings has it. `glovebox setup` asks for a permission by this name.
    fn name(self) -> &'static str {
        match self {
            Permission::Accessibility => "Accessibility",
            Permission::ScreenRecording => "Screen Recording",
            Permission::InputMonitoring => "Input Monitoring",
        }
    }

    fn purpose(self) -> &'static str {
        match self {
            Permission::Accessibility => "reading and operating apps",
            Permission::ScreenRecording => "screenshots and OCR",
            Permission::InputMonitoring => "stopping a script with Escape",
        }
    }

    pub fn named(name: &str) -> Result<Permission> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let hint = format!("The permissions are {}.", Self::ALL.map(Self::name).join(", "));
                Error::new(ErrorKind::Invalid, format!("There is no permission {name:?}."), hint)
            },
        )
    }

    pub fn missing(self) -> Error {
        let (name, purpose) = (self.name(), self.purpose());
        let cause = format!("Glovebox Helper lacks the {name} permission, needed for {purpose}.");
        Error::new(ErrorKind::Setup, cause, "Ask the person to run `glovebox setup`.")
    }

    fn check(self, granted: bool) -> Check {
        let state = if granted { "granted" } else { "not granted" };
        Check {
            name: self.name().to_owned(),
            detail: format!("{state}, for {}", self.purpose()),
            fix: (!granted).then(|| "Run `glovebox setup`.".to_owned()),
            optional: self == Permission::InputMonitoring,
        }
    }
}

pub fn checks(granted: impl Fn(Permission) -> bool, capabilities: Capabilities) -> Vec<Check> {
    let (detail, fix) = match (capabilities.background_input, capabilities.authenticated_keys) {
        (true, true) => ("background, by events posted to the app", None),
        (true, false) => (
            "background, but keys reach Chromium and Electron apps only in the foreground",
            Some("Update to macOS 15 or later."),
        ),
        (false, _) => (
            "foreground: this macOS lacks the SkyLight functions for background input",
            Some("Update glovebox."),
        ),
    };
    let route = Check {
        name: "Input route".to_owned(),
        detail: detail.to_owned(),
        fix: fix.map(str::to_owned),
        optional: true,
    };
    let permissions = Permission::ALL.map(|permission| permission.check(granted(permission)));
    permissions.into_iter().chain([route]).collect()
}
