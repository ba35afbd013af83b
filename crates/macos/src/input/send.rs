//! Sending a gesture: refusing what is unsafe, and choosing between background and foreground.

use std::time::Duration;

use glovebox_backend::{Delivery, Gesture, Reach};
use glovebox_protocol::{Chord, Error, ErrorKind, Key, Modifier, Result};

use super::plan::Planner;
use super::target::Target;
use super::{background, clipboard, foreground};
use crate::ax::{Element, or_empty};

/// How long an app that shows no change is given to read the clipboard.
const PASTE: Duration = Duration::from_secs(1);

impl<E: Element> Target<'_, E> {
    pub fn send(&self, gesture: &Gesture, reach: Reach) -> Result<Delivery> {
        match gesture {
            Gesture::Key { chord, .. } if ends_the_session(chord) => Err(Error::new(
                ErrorKind::Denied,
                "That shortcut would log the person out or lock the screen.",
                "app.quit() quits the app.",
            )),
            Gesture::Paste { text } => self.paste(text, reach),
            _ => self.deliver(gesture, reach, &|| ()),
        }
    }

    /// `after_sending` runs once the events are sent, while the app still has the keyboard.
    fn deliver(
        &self,
        gesture: &Gesture,
        reach: Reach,
        after_sending: &dyn Fn(),
    ) -> Result<Delivery> {
        let planner = Planner {
            toolkit: self.toolkit,
            viewport: self.viewport,
            reach,
            system: &**self.system,
        };
        match (planner.plan(gesture), reach) {
            (Err(reason), _) => Ok(Delivery::Declined(reason)),
            (Ok(steps), Reach::Background) => {
                background::send(self, gesture, &steps, after_sending)
            }
            (Ok(steps), Reach::Foreground) => {
                foreground::send(self, gesture, &steps, after_sending)
            }
        }
    }

    fn paste(&self, text: &str, reach: Reach) -> Result<Delivery> {
        let _lock = self.progress.lock("the clipboard", &self.system.shared().clipboard)?;
        let _restore = clipboard::ClipboardGuard::replace(self.system.pasteboard(), text)?;
        let shown = || {
            let field = or_empty(self.app.one("AXFocusedUIElement")).ok()?.element()?;
            let [length, caret] =
                field.get(["AXNumberOfCharacters", "AXSelectedTextRange"]).ok()?;
            Some((length, caret))
        };
        let before = shown();
        // No stop cuts this short: the app would then paste what the person had copied.
        let pasted = || {
            let changed = || before.is_some() && shown().is_some_and(|now| before != Some(now));
            let _: Result<_> =
                self.progress.detached().wait("the paste", PASTE).until(|| Ok(changed()));
        };
        let chord = Chord { modifiers: vec![Modifier::Super], key: Key::Char('v') };
        self.deliver(&Gesture::Key { chord, hold: Duration::ZERO }, reach, &pasted)
    }
}

/// Log Out and Lock Screen, which are in the Apple menu of every app.
fn ends_the_session(Chord { modifiers, key }: &Chord) -> bool {
    let holds = |modifier| modifiers.contains(&modifier);
    *key == Key::Char('q')
        && holds(Modifier::Super)
        && (holds(Modifier::Shift) || holds(Modifier::Ctrl))
}
