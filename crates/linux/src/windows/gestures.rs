//! What pointer gestures need in every window system.

use std::time::{Duration, Instant};

use glovebox_backend::Gesture;
use glovebox_protocol::{Button, Progress, Result};
use glovebox_tree::Point;
use parking_lot::Mutex;

use super::geometry::ScreenPoint;

/// Toolkits count presses this close in time and place as one double click.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(510);
const DOUBLE_CLICK_DISTANCE: i32 = 16;
const DRAG_STEP: i32 = 12;
const MOST_STEPS_A_LEG: i32 = 8;

pub fn points_of(gesture: &Gesture) -> &[Point] {
    match gesture {
        Gesture::Click { at, .. } | Gesture::Hover { at } | Gesture::Scroll { at, .. } => {
            std::slice::from_ref(at)
        }
        Gesture::Drag { path, .. } => path,
        Gesture::Key { .. } | Gesture::Type { .. } | Gesture::Paste { .. } => &[],
    }
}

/// A widget may count its own presses, whatever was pressed in between.
#[derive(Default)]
pub struct RecentPresses(Mutex<Vec<(ScreenPoint, Button, Instant)>>);

impl RecentPresses {
    pub fn note(&self, at: ScreenPoint, button: Button) {
        let mut presses = self.0.lock();
        presses.retain(|(.., when)| when.elapsed() < 2 * DOUBLE_CLICK_TIME);
        presses.push((at, button, Instant::now()));
    }

    pub fn forget(&self, at: ScreenPoint) {
        self.0.lock().retain(|(point, ..)| point.distance(at) > DOUBLE_CLICK_DISTANCE);
    }

    /// Waits until a press there would be no double click. Only time ends a run of clicks in every
    /// toolkit.
    pub fn wait_out(&self, at: ScreenPoint, button: Button, progress: &Progress) -> Result<()> {
        let presses = self.0.lock().clone().into_iter().rev();
        let near = presses.filter(|&(point, same, _)| {
            same == button && point.distance(at) <= DOUBLE_CLICK_DISTANCE
        });
        // A third press may count for twice that time after the first.
        let left = near
            .zip([1, 2])
            .map(|((.., when), times)| (times * DOUBLE_CLICK_TIME).saturating_sub(when.elapsed()));
        left.max().map_or(Ok(()), |left| progress.sleep("the time of a double click", left))
    }
}

/// The corners, with points between them.
pub fn drag_path(corners: &[ScreenPoint]) -> Vec<ScreenPoint> {
    let legs = corners.windows(2).flat_map(|leg| {
        let (from, to) = (leg[0], leg[1]);
        let steps = (from.distance(to) / DRAG_STEP)
            .clamp(if corners.len() == 2 { 3 } else { 1 }, MOST_STEPS_A_LEG);
        (1..=steps).map(move |step| ScreenPoint {
            x: from.x + (to.x - from.x) * step / steps,
            y: from.y + (to.y - from.y) * step / steps,
        })
    });
    corners.first().copied().into_iter().chain(legs).collect()
}

/// How long a drag stays at a point of its path. A toolkit merges the moves that come between two
/// of its frames, which on a slow compositor would cut a corner.
pub fn pause_at(point: ScreenPoint, corners: &[ScreenPoint]) -> Duration {
    const EACH: Duration = Duration::from_millis(250);
    const IN_ALL: Duration = Duration::from_secs(1);
    match corners {
        [_, between @ .., _] if between.contains(&point) => EACH.min(IN_ALL / between.len() as u32),
        _ => Duration::ZERO,
    }
}
