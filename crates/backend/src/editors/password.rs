//! Setting a password field, of which only the length is ever read.

use glovebox_protocol::{Acted, ErrorKind, Result};

use super::text::TextEditor;
use crate::deliver::route::both;
use crate::live::LiveElement;

impl TextEditor<'_> {
    pub fn set_password(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        // An old password of the same length would pass for the new one.
        let before = self.sources.of(live.node.id).text_length(live.node.id)?;
        let is_alike = !text.is_empty() && before.is_some_and(|length| is_length_of(text, length));
        let emptied = is_alike.then(|| self.write_password(live, "")).transpose()?;
        let written = self.write_password(live, text)?;
        Ok(Acted { secret: true, ..emptied.into_iter().fold(written, both) })
    }

    fn write_password(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let length = || self.sources.of(live.node.id).text_length(live.node.id);
        // One that tells no length, or has gone with its last digit, can't be checked.
        let took = |now: &Option<usize>| now.is_none_or(|now| is_length_of(text, now));
        let before = length()?;
        let done = match self.enter(live, text)? {
            Ok(done)
                if self
                    .waiter
                    .read_back_once_settled(length, took)
                    .map(|it| took(&it) || it != before)? =>
            {
                done
            }
            _ => both(self.focus.focus(live)?, self.replace_all(live, text)?),
        };
        let clause = match self.waiter.read_back(length, took)? {
            now if took(&now) => return Ok(done),
            Some(0) => "didn't take that value: it is empty",
            _ => "didn't take that value: it holds a text of another length",
        };
        let hint = "It may limit the length or the characters. If the app takes the text and empties the field at once, use typeText.";
        Err(live.error(ErrorKind::Failed, clause, hint))
    }
}

/// Toolkits count characters or UTF-16 units.
fn is_length_of(text: &str, length: usize) -> bool {
    [text.chars().count(), text.encode_utf16().count()].contains(&length)
}
