//! The file choosers that the desktop portal is showing, and for which app.
//!
//! The portal's process also asks for the person's consent, and nothing in a window tells the two
//! apart. The request behind it does, so the session bus is monitored for those of this one kind.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use futures_util::StreamExt;
use glovebox_protocol::Pid;
use parking_lot::Mutex;
use zbus::{Message, ObjectPath, OwnedVariant};

use crate::process::{ancestors, stat};
use crate::sandbox;
use crate::session_bus::Bus;
use crate::windows::AFTER_ACTION;

const CHOOSER: &str = "org.freedesktop.impl.portal.FileChooser";
const REQUEST: &str = "org.freedesktop.portal.Request";

#[derive(Clone)]
pub struct FileChooser {
    caller: Pid,
    /// The process that shows it.
    pub host: Pid,
    pub title: String,
    pub requested: Instant,
}

impl FileChooser {
    fn is_for(&self, app: Pid) -> bool {
        self.caller == app
            || sandbox::is_proxy_of(self.caller, app)
            || ancestors(self.caller).any(|above| above == app)
    }
}

#[derive(Default)]
pub struct FileChoosers {
    /// By the object path of the request.
    open: Mutex<HashMap<String, FileChooser>>,
    last_actions: Mutex<HashMap<Pid, Instant>>,
}

impl FileChoosers {
    /// `keep_behind` is given the host of each chooser that an action has brought up.
    pub fn watch(self: &Arc<Self>, keep_behind: impl Fn(Pid) + Send + 'static) -> zbus::Result<()> {
        let rules =
            [format!("type='method_call',interface='{CHOOSER}'"), format!("interface='{REQUEST}'")];
        let mut messages = Bus::connect()?.monitor(&rules)?;
        let (bus, choosers) = (Bus::connect()?, Arc::clone(self));
        thread::spawn(move || {
            while let Some(Ok(message)) = async_io::block_on(messages.next()) {
                let header = message.header();
                match (header.interface().map(|it| it.as_str()), header.path()) {
                    // Either its answer, or the app's withdrawing it.
                    (Some(REQUEST), Some(path)) => drop(choosers.open.lock().remove(path.as_str())),
                    (Some(CHOOSER), _) => {
                        let Some((path, chooser)) = read_request(&bus, &message) else { continue };
                        if choosers.follows_action(&chooser) {
                            keep_behind(chooser.host);
                        }
                        // A portal may pass the request on, as GNOME's does to its file manager.
                        choosers.open.lock().insert(path, chooser);
                    }
                    _ => {}
                }
            }
        });
        Ok(())
    }

    pub fn of(&self, app: Pid) -> Vec<FileChooser> {
        let mut open = self.open.lock();
        open.retain(|_, chooser| stat(chooser.caller).is_some());
        open.values().filter(|chooser| chooser.is_for(app)).cloned().collect()
    }

    pub fn note_action(&self, app: Pid) {
        let mut actions = self.last_actions.lock();
        actions.retain(|_, time| time.elapsed() < AFTER_ACTION);
        actions.insert(app, Instant::now());
    }

    fn follows_action(&self, chooser: &FileChooser) -> bool {
        let actions = self.last_actions.lock();
        actions.iter().any(|(&app, time)| time.elapsed() < AFTER_ACTION && chooser.is_for(app))
    }
}

fn read_request(bus: &Bus, call: &Message) -> Option<(String, FileChooser)> {
    let body = call.body();
    let (path, _app_id, _parent, title, _options): (
        ObjectPath,
        &str,
        &str,
        String,
        HashMap<&str, OwnedVariant>,
    ) = body.deserialize().ok()?;
    // The portal builds the path from the caller's bus name: `…/request/1_42/token` for `:1.42`.
    let caller = format!(":{}", path.rsplit('/').nth(1)?.replace('_', "."));
    let (caller, host) = (bus.pid_of(&caller), bus.pid_of(call.header().destination()?));
    let chooser =
        FileChooser { caller: caller.ok()?, host: host.ok()?, title, requested: Instant::now() };
    Some((path.to_string(), chooser))
}
