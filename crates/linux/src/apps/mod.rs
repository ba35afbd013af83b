//! Finding and launching apps: desktop entries say what is installed, and `/proc` who is running.

mod catalog;
mod group;
mod launch;
mod process;
mod program;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glovebox_backend::{Apps, Identity, LaunchSpec, ProcessGroup, RunningApp};
use glovebox_protocol::{Pid, Result};

use self::catalog::Catalog;
use self::group::Spawned;
use self::process::Process;

/// What launching and listing need from the display and the accessibility bus.
pub trait Desktop: Send + Sync {
    /// The owners of windows and of accessibility trees.
    fn app_pids(&self) -> Result<Vec<Pid>>;

    fn launch_env(&self) -> Vec<(String, String)>;

    /// The windows of this new process, and of its children, must not take the person's focus.
    fn keep_behind(&self, pid: Pid);
}

/// For what is installed, which can be asked with no display.
pub fn installed() -> impl Apps {
    LinuxApps::new(Arc::new(NoDesktop))
}

struct NoDesktop;

impl Desktop for NoDesktop {
    fn app_pids(&self) -> Result<Vec<Pid>> {
        Ok(Vec::new())
    }

    fn launch_env(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn keep_behind(&self, _pid: Pid) {}
}

pub struct LinuxApps {
    desktop: Arc<dyn Desktop>,
    catalog: Catalog,
}

impl LinuxApps {
    pub fn new(desktop: Arc<dyn Desktop>) -> Self {
        let folders = freedesktop_desktop_entry::default_paths().collect();
        Self { desktop, catalog: Catalog::new(folders) }
    }
}

impl Apps for LinuxApps {
    fn running(&self) -> Result<Vec<RunningApp>> {
        let mut pids = self.desktop.app_pids()?;
        pids.sort_unstable();
        pids.dedup();
        pids.retain(|pid| pid.0 != std::process::id());
        Ok(pids.into_iter().filter_map(|pid| self.process(pid)).collect())
    }

    fn process(&self, pid: Pid) -> Option<RunningApp> {
        let process = Process::read(pid)?;
        let entries = self.catalog.recent();
        let mut identity = entries.identify(&process.program, &process.arguments);
        if !process.verified {
            // Its name may block it, but can't win it another app's approval.
            identity.aliases.push(identity.id.clone());
            identity.id.insert_str(0, "unverified:");
        }
        Some(RunningApp { pid, started: process.started, identity })
    }

    fn installed(&self) -> Result<Vec<Identity>> {
        Ok(self.catalog.current().listed().collect())
    }

    fn locate(&self, name: &str) -> Option<Identity> {
        let path = program::find(name)?;
        let entries = self.catalog.current();
        let identity = entries.identify(&path, &[]);
        let listed = entries.by_id(&identity.id).is_some_and(|entry| entry.listed);
        (listed || program::is_graphical(&path)).then_some(identity)
    }

    fn launch(&self, LaunchSpec { app, open }: &LaunchSpec) -> Result<Arc<dyn ProcessGroup>> {
        let entries = self.catalog.current();
        let mut command = launch::command(app, entries.by_id(&app.id), open.as_deref())?;
        command.envs(self.desktop.launch_env());
        let group = Spawned::start(command).map_err(|error| launch::cannot_start(app, &error))?;
        self.desktop.keep_behind(group.leader());
        Ok(group)
    }
}
