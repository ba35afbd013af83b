//! Some apps build the tree of a page only once they are asked to.

use std::time::Duration;

use glovebox_protocol::{Progress, Result};
use parking_lot::Mutex;

use crate::ax::{AxResult, Element, Value, or_empty};
use crate::system::System;
use crate::system::geometry::ScreenPoint;

/// A browser may wait two seconds before it acts on the switch.
const BUILDS_WITHIN: Duration = Duration::from_secs(4);
/// A page lies this few levels and elements into its window, or the window has none.
const PAGE_DEPTH: usize = 14;
const PAGE_BREADTH: usize = 200;

#[derive(Default)]
pub struct TreeSwitch(Mutex<bool>);

impl TreeSwitch {
    /// The first time, turns the tree on and waits for the window's page.
    pub fn turn_on<E: Element>(
        &self,
        switches: &[&'static str],
        app: &E,
        window: &E,
        system: &dyn System,
        progress: &Progress,
    ) -> Result<()> {
        let mut is_on = self.0.lock();
        if switches.is_empty() {
            return Ok(());
        }
        // Some windows, such as a browser's profile picker, give their page only after a hit test.
        if let Some(area) = window.area()? {
            let (x, y) = (area.x + area.width / 2.0, area.y + area.height / 2.0);
            or_empty(app.element_at(ScreenPoint { x, y }))?;
        }
        if *is_on {
            return Ok(());
        }
        for &switch in switches {
            if or_empty(app.one(switch))?.is_set() {
                break;
            }
            let taken = app.set(switch, Value::Flag(true)).is_ok();
            // An app may report failure, and obey all the same.
            let app = app.clone();
            let undo = move || app.set(switch, Value::Flag(false)).unwrap_or_default();
            system.shared().undo.lock().push(Box::new(undo));
            if taken {
                break;
            }
        }
        *is_on = true;
        let wait = progress.wait("the app to build its page's tree", BUILDS_WITHIN);
        wait.until(|| Ok(has_page(window).unwrap_or(true))).map(drop)
    }
}

fn has_page<E: Element>(window: &E) -> AxResult<bool> {
    let mut level = vec![window.clone()];
    for _ in 0..PAGE_DEPTH {
        let mut below = Vec::new();
        for element in level.iter().take(PAGE_BREADTH) {
            let children = element.children()?;
            if !children.is_empty() && element.has_role("AXWebArea")? {
                return Ok(true);
            }
            below.extend(children);
        }
        level = below;
    }
    Ok(false)
}
