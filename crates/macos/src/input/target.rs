//! The window that input goes to.

use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{Pid, Progress, Result};

use super::activation::BackgroundActivation;
use crate::ax::{Element, ping};
use crate::system::System;
use crate::system::geometry::Viewport;
use crate::toolkits::Toolkit;
use crate::windows::AppWindow;

/// How long the window server may take to put an event in an app's queue. Nothing reports it.
const TRANSIT: Duration = Duration::from_millis(20);

/// One window, about to be given input.
pub struct Target<'a, E> {
    pub system: &'a Arc<dyn System>,
    pub app: &'a E,
    pub pid: Pid,
    pub toolkit: &'static dyn Toolkit,
    pub activation: &'a BackgroundActivation,
    pub window: AppWindow<E>,
    pub viewport: Viewport,
    pub progress: &'a Progress,
}

/// An app answers AX messages on the thread that handles its events, between two of them.
pub fn drain<E: Element>(app: &E, progress: &Progress) -> Result<()> {
    progress.sleep("the events to reach the app", TRANSIT)?;
    Ok(ping(app)?)
}
