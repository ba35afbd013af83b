//! sway: windows from its IPC, pixels and input by the protocols of wlroots.

mod capture;
mod devices;
mod ipc;

use std::path::PathBuf;
use std::time::Duration;

use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Result};

use self::devices::VirtualDevices;
use self::ipc::{Ipc, area_of, surfaces};
use super::compositor::{Compositor, Devices, IdleCounter, InputCounter, Pixels, Scene, Surface};

pub struct Sway {
    ipc: Ipc,
    version: String,
}

impl Sway {
    pub fn connect(socket: PathBuf) -> Result<Sway> {
        let ipc = Ipc(socket);
        Ok(Sway { version: ipc.version()?, ipc })
    }
}

impl Compositor for Sway {
    fn scene(&self) -> Result<Scene> {
        Ok(Scene { surfaces: surfaces(&self.ipc.root()?), pointer: None, stop_requests: 0 })
    }

    /// sway closes the menu of the window that it leaves only after the menu has kept the keyboard
    /// from going along. So that window is left first.
    fn activate(&self, window: &Surface) -> Result<()> {
        self.ipc.run(&format!("focus parent; [con_id={}] focus", window.id))
    }

    fn close(&self, window: &Surface) -> Result<()> {
        self.ipc.run(&format!("[con_id={}] kill", window.id))
    }

    /// sway lets no open window take the focus, so a rule for new ones is enough. It can't be taken
    /// back, and lasts until sway reloads its config. sway ignores a rule that it has already.
    fn keep_behind(&self, pid: Pid, time: Duration) -> Result<()> {
        if time.is_zero() { Ok(()) } else { self.ipc.run(&format!("no_focus [pid={}]", pid.0)) }
    }

    /// Only the screen can be captured, so nothing of another app may lie over the window.
    fn capture(&self, surface: &Surface, progress: &Progress) -> Result<Pixels> {
        let root = self.ipc.root()?;
        let mut above = surfaces(&root).into_iter().skip_while(|other| other.id != surface.id);
        let is_covered = above.any(|other| {
            let overlaps = other.content.intersection(surface.content).is_some();
            other.pid != surface.pid && !other.hidden && overlaps
        });
        let screen =
            root.nodes.iter().find(|screen| surfaces(screen).iter().any(|it| it.id == surface.id));
        let shown = screen.and_then(|screen| {
            Some((screen, area_of(&screen.rect).intersection(surface.content)?))
        });
        let Some((screen, area)) = shown.filter(|_| !is_covered) else {
            let cause = "sway gives no pixels of a window that is covered or off the screen.";
            return Err(Error::new(
                ErrorKind::NotReady,
                cause,
                "Read its tree, or ask the person.",
            ));
        };
        capture::capture(
            screen.name.as_deref().unwrap_or_default(),
            area_of(&screen.rect),
            area,
            progress,
        )
    }

    fn devices(&self, _progress: &Progress) -> Result<Box<dyn Devices + '_>> {
        Ok(Box::new(VirtualDevices::connect(area_of(&self.ipc.root()?.rect))?))
    }

    fn lists_popups(&self) -> bool {
        false
    }

    fn input_counter(&self) -> Box<dyn InputCounter> {
        Box::new(IdleCounter::default())
    }

    fn check(&self) -> Check {
        let detail = format!(
            "sway {}: screenshots of what is in view, and input in the foreground by virtual devices",
            self.version
        );
        Check { name: "native windows".into(), detail, fix: None, optional: true }
    }
}
