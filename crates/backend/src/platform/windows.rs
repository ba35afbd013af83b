//! An app's windows, their pixels, and input to them. Points are pixels of the window's image.

use std::time::{Duration, SystemTime};

use glovebox_protocol::{Button, Chord, Error, ErrorKind, Modifier, Progress, Result, WindowId};
use glovebox_tree::{Point, Rect};

/// A top-level window or dialog. Menus and other popups belong to the window under them.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    pub dialog: bool,
    /// While it is open, its owner (or with no owner, the whole app) takes no input.
    pub modal: bool,
    pub owner: Option<WindowId>,
    /// The size of its image.
    pub width: u32,
    pub height: u32,
}

impl Window {
    /// The box of its whole image.
    pub fn bounds(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.width as i32, height: self.height as i32 }
    }
}

/// Rows of red, green and blue bytes, from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
}

impl Image {
    /// `None` unless all of the region is inside it.
    pub fn crop(&self, region: Rect) -> Option<Image> {
        let bounds = Rect { x: 0, y: 0, width: self.width as i32, height: self.height as i32 };
        region.intersection(bounds).filter(|&inside| inside == region)?;
        let columns = region.x as usize * 3..region.right() as usize * 3;
        let rows = self.rgb.chunks(self.width as usize * 3).skip(region.y as usize);
        let rgb = rows.take(region.height as usize).flat_map(|row| &row[columns.clone()]);
        Some(Image {
            width: region.width as u32,
            height: region.height as u32,
            rgb: rgb.copied().collect(),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Click {
        at: Point,
        button: Button,
        count: u8,
        modifiers: Vec<Modifier>,
        hold: Duration,
        /// The target takes a quick second click as it takes the first, as a button does.
        may_repeat: bool,
        /// The target is in the window itself, so a popup that lies over it must not get the click.
        under_popups: bool,
    },
    Hover {
        at: Point,
    },
    /// In image pixels. Positive shows what is to the right, or below.
    Scroll {
        at: Point,
        dx: i32,
        dy: i32,
    },
    /// Press at the first point, move through each of the others, and release at the last.
    Drag {
        path: Vec<Point>,
        /// The end of the way, if that lies in another window of the app.
        onward: Option<(WindowId, Vec<Point>)>,
    },
    Key {
        chord: Chord,
        hold: Duration,
    },
    /// `\n` is Return and `\t` is Tab.
    Type {
        text: String,
    },
    /// The app's own paste, with the person's clipboard as it was afterwards.
    Paste {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The person's pointer, focus and window order stay as they are.
    Background,
    /// Bring the window to the front, deliver, and give focus back.
    Foreground,
}

/// An error, unlike `Declined`, means that something may have been delivered.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Delivery {
    Sent,
    /// Nothing was sent, so another route may be tried. The reason is a clause: "it is minimised".
    Declined(String),
}

/// Text that an app has put on the clipboard.
pub struct Copied {
    pub text: String,
    /// When, if that is known.
    pub time: Option<SystemTime>,
}

/// For a platform on which a drag can't pass through the window that it starts in.
pub fn covered_drop() -> Error {
    let cause = "The place to drop at is under another window.";
    Error::new(ErrorKind::NotReady, cause, "Resize that window, or use cut and paste.")
}

fn unsupported<T>(what: &str) -> Result<T> {
    Err(Error::new(
        ErrorKind::Failed,
        format!("glovebox can't {what} on this kind of desktop."),
        "",
    ))
}

pub trait Windows: Send + Sync {
    /// The app's own active window first, then the others from front to back. Never waits on the app
    /// if the platform can avoid it.
    fn list(&self) -> Result<Vec<Window>>;

    /// The window's own pixels with its open popups, covered or not, without the agent cursor.
    fn capture(&self, window: WindowId, progress: &Progress) -> Result<Image>;

    /// The same, but what lies outside `parts` may be blank.
    fn capture_parts(
        &self,
        window: WindowId,
        _parts: &[Rect],
        progress: &Progress,
    ) -> Result<Image> {
        self.capture(window, progress)
    }

    /// Returns once the app has the events in its queue, with no key or button left held. A point
    /// outside the image is allowed only on one of the window's popups.
    fn send(
        &self,
        window: WindowId,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> Result<Delivery>;

    /// Whether a point outside the image is on one of the window's popups.
    fn on_popup(&self, window: WindowId, point: Point) -> bool;

    /// Called before an accessibility action. The app should come to treat this as its active
    /// window, and whatever the action opens must leave the person's focus and keys alone.
    fn engage(&self, window: WindowId, progress: &Progress) -> Result<()>;

    /// If `engage` can't make a window seem active, its app reports no element as focused.
    fn can_engage(&self) -> bool {
        true
    }

    /// For a window that can't be engaged: lends it the person's focus during `work`.
    fn while_in_front(
        &self,
        _window: WindowId,
        _progress: &Progress,
        work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        work()
    }

    /// Returns once the app has handled all input sent so far.
    fn drain(&self, progress: &Progress) -> Result<()>;

    /// Moves the agent cursor, without waiting for it.
    fn show_cursor(&self, window: WindowId, at: Point);

    fn activate(&self, window: WindowId, progress: &Progress) -> Result<()>;

    /// Asks the app to quit, as its own close buttons would.
    fn quit(&self) -> Result<()>;

    /// The keys that bring up a file dialog's prompt for a path, if its name field takes none.
    fn path_prompt_keys(&self) -> Option<Chord> {
        None
    }

    /// Asks one window to close.
    fn close(&self, _window: WindowId) -> Result<()> {
        unsupported("close a single window")
    }

    /// Asks for that size of the window's image, without waiting for it.
    fn resize(&self, _window: WindowId, _width: u32, _height: u32) -> Result<()> {
        unsupported("resize a window")
    }

    /// `None` unless the clipboard holds text that came from this app.
    fn copied(&self) -> Result<Option<Copied>> {
        unsupported("tell what an app has copied")
    }
}
