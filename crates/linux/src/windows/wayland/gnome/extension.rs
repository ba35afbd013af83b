//! The socket of the Shell extension that `glovebox setup` installs.
//!
//! Each connection carries one request, a JSON list of a verb and its arguments. The answer is a
//! line of JSON, and for a capture the pixels after it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use glovebox_protocol::{Error, ErrorKind, Result};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::windows::wayland::compositor::{TIMEOUT, read_answer, unreachable};

/// The extension has the same number.
const PROTOCOL: u32 = 2;

pub struct Extension {
    socket: PathBuf,
}

impl Default for Extension {
    fn default() -> Extension {
        let folder = PathBuf::from(std::env::var_os("XDG_RUNTIME_DIR").unwrap_or_default());
        Extension { socket: folder.join("glovebox-gnome-shell") }
    }
}

impl Extension {
    pub fn shell_version(&self) -> Result<String> {
        match self.ask(json!(["versions"])) {
            Ok((PROTOCOL, shell)) => Ok(shell),
            _ => Err(Error::new(
                ErrorKind::Setup,
                "glovebox's extension for GNOME Shell isn't running, or is of another version.",
                "The person can run `glovebox setup`, then log out and in.",
            )),
        }
    }

    pub fn ask<T: DeserializeOwned>(&self, request: Value) -> Result<T> {
        self.ask_with_bytes(request).map(|(answer, _)| answer)
    }

    pub fn ask_with_bytes<T: DeserializeOwned>(&self, request: Value) -> Result<(T, Vec<u8>)> {
        let (line, bytes) = self.exchange(&request).map_err(|error| {
            unreachable(format!("{error}. GNOME turns extensions off while the screen is locked"))
        })?;
        Ok((read_answer(&line)?, bytes))
    }

    fn exchange(&self, request: &Value) -> io::Result<(String, Vec<u8>)> {
        let mut socket = UnixStream::connect(&self.socket)?;
        socket.set_read_timeout(Some(TIMEOUT))?;
        socket.write_all(format!("{request}\n").as_bytes())?;
        let (mut reader, mut line, mut bytes) = (BufReader::new(socket), String::new(), Vec::new());
        reader.read_line(&mut line)?;
        reader.read_to_end(&mut bytes)?;
        Ok((line, bytes))
    }
}
