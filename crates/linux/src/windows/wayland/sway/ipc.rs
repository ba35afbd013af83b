//! sway's IPC socket, and the tree of containers that it gives.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use glovebox_protocol::{Pid, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::windows::ScreenRect;
use crate::windows::wayland::compositor::{Kind, Surface, TIMEOUT, unreachable};

const MAGIC: &[u8] = b"i3-ipc";
const RUN_COMMAND: u32 = 0;
const GET_TREE: u32 = 4;
const GET_VERSION: u32 = 7;

pub struct Ipc(pub PathBuf);

#[derive(Deserialize)]
pub struct Container {
    id: u64,
    pub name: Option<String>,
    pub rect: ScreenRect,
    /// Relative to `rect`.
    window_rect: ScreenRect,
    pid: Option<Pid>,
    shell: Option<String>,
    visible: Option<bool>,
    focused: bool,
    pub nodes: Vec<Container>,
    floating_nodes: Vec<Container>,
}

impl Container {
    /// From back to front.
    pub fn surfaces(&self) -> Vec<Surface> {
        let (x, y) = (self.rect.x + self.window_rect.x, self.rect.y + self.window_rect.y);
        let content = ScreenRect { x, y, ..self.window_rect };
        let own = self.pid.map(|pid| Surface {
            id: self.id,
            pid,
            title: self.name.clone().unwrap_or_default(),
            kind: Kind::Window,
            parent: None,
            content,
            buffer: content,
            hidden: self.visible != Some(true),
            focused: self.focused,
            is_x11: self.shell.as_deref() == Some("xwayland"),
        });
        let below = self.nodes.iter().chain(&self.floating_nodes).flat_map(Container::surfaces);
        own.into_iter().chain(below).collect()
    }
}

impl Ipc {
    /// Its children are the screens.
    pub fn root(&self) -> Result<Container> {
        self.ask(GET_TREE, "")
    }

    pub fn version(&self) -> Result<String> {
        let answer: serde_json::Value = self.ask(GET_VERSION, "")?;
        Ok(answer["human_readable"].as_str().unwrap_or_default().into())
    }

    pub fn run(&self, command: &str) -> Result<()> {
        let outcomes: Vec<serde_json::Value> = self.ask(RUN_COMMAND, command)?;
        let error = outcomes.iter().find_map(|outcome| outcome["error"].as_str());
        error.map_or(Ok(()), |error| Err(unreachable(error)))
    }

    fn ask<T: DeserializeOwned>(&self, kind: u32, text: &str) -> Result<T> {
        let answer = self.exchange(kind, text).map_err(unreachable)?;
        serde_json::from_str(&String::from_utf8_lossy(&answer)).map_err(unreachable)
    }

    fn exchange(&self, kind: u32, text: &str) -> io::Result<Vec<u8>> {
        let mut socket = UnixStream::connect(&self.0)?;
        socket.set_read_timeout(Some(TIMEOUT))?;
        let length = text.len() as u32;
        socket.write_all(
            &[MAGIC, &length.to_ne_bytes(), &kind.to_ne_bytes(), text.as_bytes()].concat(),
        )?;
        let mut header = [0; MAGIC.len() + 8];
        socket.read_exact(&mut header)?;
        let [.., a, b, c, d, _, _, _, _] = header;
        let mut answer = vec![0; u32::from_ne_bytes([a, b, c, d]) as usize];
        socket.read_exact(&mut answer)?;
        Ok(answer)
    }
}
