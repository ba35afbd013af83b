//! Windows as the window server knows them.

use super::geometry::ScreenRect;

/// A window as the window server knows it. Menus, sheets and tooltips each have their own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub id: u32,
    pub owner: u32,
    pub layer: i64,
    pub area: ScreenRect,
    /// Empty without the Screen Recording permission.
    pub title: String,
    pub visible: bool,
}

impl Surface {
    pub const NORMAL_LAYER: i64 = 0;
    const DOCK_LAYER: i64 = 20;
    pub const MENU_LAYER: i64 = 101;

    /// False for the Dock, the menu bar and overlays, whose boxes are mostly see-through.
    pub fn is_solid(&self) -> bool {
        (Self::NORMAL_LAYER..Self::DOCK_LAYER).contains(&self.layer)
            || self.layer == Self::MENU_LAYER
    }
}
