//! Which of an app's windows is its active one.

use glovebox_backend::Window;
use glovebox_protocol::WindowId;

/// The window used or opened last, or else the modal dialog that blocks it. `recent` ends with the last.
pub fn active_among(
    windows: &[Window],
    recent: impl DoubleEndedIterator<Item = WindowId>,
) -> Option<usize> {
    let place = |id: WindowId| windows.iter().position(|window| window.id == id);
    let mut active = recent.rev().find_map(place).or((!windows.is_empty()).then_some(0))?;
    for _ in windows {
        let blocked = &windows[active];
        let blocks = |it: &Window| it.owner.map_or(!blocked.dialog, |owner| owner == blocked.id);
        active = windows.iter().position(|it| it.modal && blocks(it)).unwrap_or(active);
    }
    Some(active)
}
