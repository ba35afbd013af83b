//! Each kind of gesture, handed to the code that sends it.

use glovebox_backend::{Delivery, Gesture};

use super::sender::GestureSender;
use crate::windows::x11::server::XResult;
use crate::windows::{ScreenPoint, points_of};

impl GestureSender<'_> {
    pub fn perform(&self, gesture: &Gesture) -> XResult<Delivery> {
        let conn = &self.input.conn;
        let points = points_of(gesture);
        let (image, screen) = (conn.geometry(self.window)?.image, conn.rect_of(conn.root)?);
        let points: Vec<ScreenPoint> = points.iter().map(|&point| image.to_screen(point)).collect();
        if !points.iter().all(|&point| screen.contains(point)) {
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
            Gesture::Drag { .. } => self.drag(&points),
            Gesture::Key { chord, hold } => self.press(chord, *hold),
            Gesture::Type { text } => self.type_text(text),
            Gesture::Paste { text } => self.paste(text),
        }?;
        Ok(Delivery::Sent)
    }
}
