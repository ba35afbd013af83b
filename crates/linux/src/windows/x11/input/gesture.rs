//! Each kind of gesture, handed to the code that sends it.

use glovebox_backend::{Delivery, Gesture};
use glovebox_protocol::{Chord, ErrorKind, Key};

use super::sender::GestureSender;
use crate::windows::x11::server::{XError, XResult, xid};
use crate::windows::{ScreenPoint, points_of};

impl GestureSender<'_> {
    pub fn perform(&self, gesture: &Gesture) -> XResult<Delivery> {
        let conn = &self.input.conn;
        let points = points_of(gesture);
        let (image, screen) = (conn.geometry(self.window)?.image, conn.rect_of(conn.root)?);
        let points: Vec<ScreenPoint> = points.iter().map(|&point| image.to_screen(point)).collect();
        let (mut other, mut further) = (self.window, Vec::new());
        if let Gesture::Drag { onward: Some((window, path)), .. } = gesture {
            other = xid(*window);
            if !conn.is_viewable(other)? {
                let cause = "The window to drop in is minimised, or on another workspace.";
                return Err(XError::new(
                    ErrorKind::NotReady,
                    cause,
                    "Call activate() on it first.",
                ));
            }
            let image = conn.geometry(other)?.image;
            further.extend(path.iter().map(|&point| image.to_screen(point)));
        }
        if !points.iter().chain(&further).all(|&point| screen.contains(point)) {
            return Ok(Delivery::Declined("that part of the window is off the screen".into()));
        }
        match gesture {
            Gesture::Click { button, count, modifiers, hold, may_repeat, under_popups, .. } => {
                if *may_repeat {
                    self.app.presses.forget(points[0]);
                }
                let sender = GestureSender { reaches_popups: !under_popups, ..*self };
                sender.click(points[0], *button, *count, modifiers, *hold)
            }
            Gesture::Hover { .. } => self.hover(points[0]),
            Gesture::Scroll { dx, dy, .. } => self.scroll(points[0], *dx, *dy),
            Gesture::Drag { .. } => self.drag(&points, other, &further),
            Gesture::Key { chord: Chord { key: Key::Char(key), .. }, .. } if self.cuts(*key) => {
                let cause = format!("No key can give this app the character {key:?}.");
                Err(XError::new(ErrorKind::Invalid, cause, "Use typeText, which pastes it."))
            }
            Gesture::Key { chord, hold } => self.press(chord, *hold),
            Gesture::Type { text }
                if text.chars().find(is_wide).is_some_and(|it| self.cuts(it)) =>
            {
                self.type_and_paste(text)
            }
            Gesture::Type { text } => self.type_text(text),
            Gesture::Paste { text } => self.paste(text),
        }?;
        Ok(Delivery::Sent)
    }

    /// Whether the app would take a key with this character for another.
    fn cuts(&self, character: char) -> bool {
        is_wide(&character) && (self.app.input_traits)().has_16_bit_keys
    }

    fn type_and_paste(&self, text: &str) -> XResult {
        let characters: Vec<char> = text.chars().collect();
        characters.chunk_by(|a, b| is_wide(a) == is_wide(b)).try_for_each(|run| {
            let text = String::from_iter(run);
            if is_wide(&run[0]) { self.paste(&text) } else { self.type_text(&text) }
        })
    }
}

fn is_wide(character: &char) -> bool {
    character.len_utf16() > 1
}
