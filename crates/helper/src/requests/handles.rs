//! What a session's handle stands for. One process may serve several apps, as an office suite does,
//! and a handle then keeps to the windows of its own.

use glovebox_backend::{Identity, LaunchSpec, RunningApp, WindowFilter};
use glovebox_protocol::{AppInfo, Pid, Result};

use super::call::Call;

/// No system has a pid of more bits.
const PID_BITS: u32 = 24;

/// A pid and, in the bits above it, the place of the app among those of its program, from 1. It
/// holds all that is needed, so it outlasts the helper.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle(pub Pid);

impl Handle {
    pub fn pid(self) -> Pid {
        Pid(self.0.0 & ((1 << PID_BITS) - 1))
    }

    pub fn moved_to(self, pid: Pid) -> Handle {
        Handle(Pid(self.0.0 - self.pid().0 + pid.0))
    }

    fn place(self) -> Option<usize> {
        ((self.0.0 >> PID_BITS) as usize).checked_sub(1)
    }
}

impl Call<'_> {
    /// The installed apps that run the same program.
    fn suite(&self, app: &Identity) -> Result<Vec<Identity>> {
        let mut suite = self.apps().installed()?;
        suite.retain(|other| other.executable == app.executable);
        suite.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(suite)
    }

    /// The handle for `wanted` in that process. The program's main app has all of its windows.
    pub fn handle_for(&self, wanted: &Identity, pid: Pid) -> Result<Handle> {
        let suite = self.suite(wanted)?;
        let place = suite.iter().position(|app| app.id == wanted.id).filter(|_| suite.len() > 1);
        let is_main = || {
            let main = wanted.executable.to_str().and_then(|path| self.apps().locate(path));
            main.is_some_and(|main| main.id == wanted.id)
        };
        let number = place.filter(|_| !is_main()).and_then(|place| u8::try_from(place + 1).ok());
        Ok(Handle(Pid(pid.0 | u32::from(number.unwrap_or(0)) << PID_BITS)))
    }

    /// Which windows the handle leaves to the other apps of its process.
    pub fn filter_of(&self, handle: Handle, app: &RunningApp) -> Result<WindowFilter> {
        let Some(place) = handle.place() else { return Ok(WindowFilter::All) };
        let mut others: Vec<_> = self.suite(&app.identity)?.into_iter().map(|it| it.name).collect();
        Ok(match place < others.len() {
            true => WindowFilter::Suite { own: others.remove(place), others },
            false => WindowFilter::All,
        })
    }

    /// Describes the app to the session, which may use the handle from now on.
    pub fn hand_out(&mut self, handle: Handle, app: RunningApp) -> Result<AppInfo> {
        let mut info = self.describe(&app.identity, Some(&app), self.frontmost());
        if let Some(place) = handle.place()
            && let Some(own) = self.suite(&app.identity)?.get(place)
        {
            (info.name, info.id, info.handle) = (own.name.clone(), own.id.clone(), Some(handle.0));
        }
        self.session.apps.insert(app.pid, app);
        Ok(info)
    }

    pub fn frontmost(&self) -> Option<Pid> {
        self.service.backend.person().frontmost()
    }

    pub fn describe(
        &self,
        app: &Identity,
        process: Option<&RunningApp>,
        front: Option<Pid>,
    ) -> AppInfo {
        let launch = process.and_then(|process| self.service.launches.of(process));
        let pid = process.map(|process| process.pid);
        AppInfo {
            name: launch.as_ref().and_then(|it| it.name.clone()).unwrap_or(app.name.clone()),
            id: app.id.clone(),
            pid,
            frontmost: pid.is_some() && pid == front,
            handle: None,
            is_launched: launch.is_some(),
            command: launch.and_then(|launch| match &launch.spec {
                LaunchSpec::Command { command, .. } => Some(command.clone()),
                LaunchSpec::App { .. } => None,
            }),
        }
    }
}
