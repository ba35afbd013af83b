//! The traits that a compositor's module implements.

use std::fmt::Display;
use std::time::Duration;

use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::layout::Layout;
use super::pixels::Pixels;
use super::scene::{Scene, Surface};
use crate::windows::ScreenPoint;

/// For any one answer of a compositor.
pub const TIMEOUT: Duration = Duration::from_secs(10);

pub fn unreachable(error: impl Display) -> Error {
    let cause = format!("The Wayland compositor can't be reached: {error}.");
    Error::new(ErrorKind::Failed, cause, "Run `glovebox doctor`.")
}

/// What a script of ours inside the compositor has answered.
pub fn read_answer<T: DeserializeOwned>(json: &str) -> Result<T> {
    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Answer<T> {
        Value(T),
        Error(String),
    }
    match serde_json::from_str(json).map_err(unreachable)? {
        Answer::Value(value) => Ok(value),
        Answer::Error(error) if error.ends_with("the window has closed") => Err(window_gone()),
        Answer::Error(error) => Err(unreachable(error)),
    }
}

pub fn window_gone() -> Error {
    Error::new(ErrorKind::Stale, "The window has closed.", "Read the app again.")
}

pub trait Compositor: Send + Sync {
    fn scene(&self) -> Result<Scene>;

    /// Asks for the focus, without waiting for it.
    fn activate(&self, window: &Surface) -> Result<()>;

    /// As its close button would.
    fn close(&self, window: &Surface) -> Result<()>;

    /// For that long, no window of the process or its children may take the focus by itself, be it
    /// native or an X client's. Zero ends that.
    fn keep_behind(&self, pid: Pid, time: Duration) -> Result<()>;

    fn capture(&self, surface: &Surface, progress: &Progress) -> Result<Pixels>;

    /// The person's keyboard and pointer. It may ask the person first.
    fn devices(&self, progress: &Progress) -> Result<Box<dyn Devices + '_>>;

    fn input_counter(&self) -> Box<dyn InputCounter>;

    /// Whose window would get a click there.
    fn pid_at(&self, point: ScreenPoint) -> Result<Option<Pid>> {
        Ok(self.scene()?.top_at(point).map(|surface| surface.pid))
    }

    /// Whether a scene has menus and other popups.
    fn lists_popups(&self) -> bool {
        true
    }

    /// Whether a menu stays open, and gets all keys, when the focus goes to another app.
    fn leaves_menus_open(&self) -> bool {
        false
    }

    /// Whether its `InputCounter` goes on counting while a key is held.
    fn counts_repeats(&self) -> bool {
        false
    }

    /// The route to native windows, for `glovebox doctor`.
    fn check(&self) -> Check;

    fn release(&self) {}
}

/// What a compositor tells of the input on the person's seat, ours included.
pub trait InputCounter: Send {
    /// How many events there have been since the last call. A key's press or release is at most one,
    /// and the pointer's events may count too.
    fn take_count(&mut self) -> Result<u64>;

    fn holds_key(&mut self) -> Result<bool> {
        Ok(false)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Vertical = 0,
    Horizontal = 1,
}

/// Keys and buttons go by the kernel's codes.
pub trait Devices {
    fn layout(&mut self) -> Result<Layout>;

    fn key(&mut self, code: u32, down: bool) -> Result<()>;

    /// Whether `enter_text` would reach the window that has the focus.
    fn can_enter_text(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Enters characters that the layout has no key for.
    fn enter_text(&mut self, _text: &str) -> Result<()> {
        Err(Error::new(ErrorKind::Failed, "The keyboard layout lacks a character.", ""))
    }

    fn move_to(&mut self, point: ScreenPoint) -> Result<()>;

    fn button(&mut self, code: u32, down: bool) -> Result<()>;

    /// One notch: 1 is down or right, and -1 up or left.
    fn wheel(&mut self, axis: Axis, direction: i32) -> Result<()>;

    /// Returns once the compositor has passed on all that was sent.
    fn sync(&mut self) -> Result<()>;
}
