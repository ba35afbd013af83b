//! The two plain refresh policies: believe all reports, or none.

use std::time::Duration;

use glovebox_protocol::Result;

use super::branch::Refresh;
use super::nodes::RefreshPolicy;

/// How long the copy of an app that reports little is used while the app reports and draws nothing.
pub const SILENT_COPY_LIFETIME: Duration = Duration::from_secs(1);

/// For a source that names each node that changes.
pub struct TrustReports;

impl RefreshPolicy for TrustReports {
    fn name(&self) -> &'static str {
        "reading what was reported"
    }

    fn catch_up(&self, refresh: &mut Refresh) -> Result<()> {
        refresh.read_dirty()
    }
}

/// For one whose reports say little more than that something has happened.
pub struct WalkAgain;

impl RefreshPolicy for WalkAgain {
    fn name(&self) -> &'static str {
        "walking the window"
    }

    fn catch_up(&self, refresh: &mut Refresh) -> Result<()> {
        let is_outdated =
            refresh.branch.dirty.shows_activity() || refresh.age() > SILENT_COPY_LIFETIME;
        refresh.branch.dirty.everything |= is_outdated;
        refresh.read_dirty()
    }
}
