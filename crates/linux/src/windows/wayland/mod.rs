//! Native Wayland windows.

mod unassisted;

pub use unassisted::Unassisted;
