//! Gestures, sent as the events of a seat.

mod app_devices;
mod gesture;
mod holes;
mod keyboard;
mod paste;
mod pointer;
mod sender;
mod state;

pub use app_devices::AppInputDevices;
pub use sender::GestureSender;
pub use state::{AppInput, DisplayInput};
