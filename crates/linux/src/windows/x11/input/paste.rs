//! Pasting, with a child process that serves the clipboard meanwhile.

use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use glovebox_protocol::{Chord, ErrorKind, Key, Modifier};

use super::sender::GestureSender;
use crate::windows::x11::cleanup::spawn_self;
use crate::windows::x11::clipboard::{CLIPBOARD_TIMEOUT, READY, RESTORED, TAKEN};
use crate::windows::x11::server::{XError, XResult};

impl GestureSender<'_> {
    pub fn paste(&self, text: &str) -> XResult {
        let _exclusive = self.progress.lock("another paste", &self.input.clipboard)?;
        let mut child = spawn_self("clipboard", Stdio::piped())?;
        let (mut request, output) = (child.stdin.take(), child.stdout.take());
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let lines = output.into_iter().flat_map(|output| BufReader::new(output).lines());
            lines.map_while(io::Result::ok).for_each(|line| drop(sender.send(line)));
            drop(sender);
            child.wait()
        });
        let await_reply = |word: &str, cause: &str| {
            let wait = self.progress.wait("the clipboard", CLIPBOARD_TIMEOUT);
            while let Ok(line) = wait.receive(&replies)? {
                if line == word {
                    return Ok(());
                }
            }
            let hint = "Focus a text field first, or use typeText or setValue.";
            Err(XError::new(ErrorKind::Failed, cause, hint))
        };

        let line = serde_json::json!([self.app.pid, text]);
        request.as_mut().map(|pipe| pipe.write_all(format!("{line}\n").as_bytes()));
        await_reply(READY, "Nothing was pasted: what is on the clipboard couldn't be kept.")?;
        self.await_app()?;
        let chord = Chord { modifiers: vec![Modifier::Ctrl], key: Key::Char('v') };
        self.press(&chord, Duration::ZERO)?;
        await_reply(TAKEN, "The app didn't take the text on ctrl+v.")?;
        let in_steps = (self.app.input_traits)().reads_clipboard_in_steps;
        let quiet = Duration::from_millis(if in_steps { 150 } else { 10 });

        loop {
            replies.try_iter().for_each(drop);
            self.await_idle()?;
            if self
                .progress
                .wait("another read of the clipboard", quiet)
                .receive(&replies)?
                .is_err()
            {
                break;
            }
        }
        drop(request);
        await_reply(RESTORED, "The text was pasted, but the clipboard may not be as it was.")
    }
}
