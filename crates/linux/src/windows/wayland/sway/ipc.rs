//! sway's IPC socket, and the tree of containers that it gives.

use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use glovebox_protocol::{Pid, Result};
use swayipc::{Connection, Node, Rect, ShellType};

use crate::windows::ScreenRect;
use crate::windows::wayland::compositor::{Kind, Surface, TIMEOUT, unreachable};

pub struct Ipc(pub PathBuf);

pub fn area_of(&Rect { x, y, width, height, .. }: &Rect) -> ScreenRect {
    ScreenRect { x, y, width, height }
}

/// From back to front.
pub fn surfaces(container: &Node) -> Vec<Surface> {
    let Node { rect, window_rect, .. } = container;
    let content =
        ScreenRect { x: rect.x + window_rect.x, y: rect.y + window_rect.y, ..area_of(window_rect) };
    let own = container.pid.map(|pid| Surface {
        id: container.id as u64,
        pid: Pid(pid as u32),
        title: container.name.clone().unwrap_or_default(),
        kind: Kind::Window,
        parent: None,
        content,
        buffer: content,
        hidden: container.visible != Some(true),
        focused: container.focused,
        is_x11: container.shell == Some(ShellType::Xwayland),
    });
    let below = container.nodes.iter().chain(&container.floating_nodes).flat_map(surfaces);
    own.into_iter().chain(below).collect()
}

impl Ipc {
    /// Its children are the screens.
    pub fn root(&self) -> Result<Node> {
        self.connect()?.get_tree().map_err(unreachable)
    }

    pub fn version(&self) -> Result<String> {
        Ok(self.connect()?.get_version().map_err(unreachable)?.human_readable)
    }

    pub fn run(&self, command: &str) -> Result<()> {
        let outcomes = self.connect()?.run_command(command);
        outcomes.and_then(|all| all.into_iter().collect()).map_err(unreachable)
    }

    fn connect(&self) -> Result<Connection> {
        let socket = UnixStream::connect(&self.0).map_err(unreachable)?;
        socket.set_read_timeout(Some(TIMEOUT)).map_err(unreachable)?;
        Ok(socket.into())
    }
}
