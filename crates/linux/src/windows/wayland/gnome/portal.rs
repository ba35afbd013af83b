//! A session of the RemoteDesktop portal, which the person allows in the desktop's own dialog.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, Progress, Result};
use parking_lot::Mutex;
use serde::Serialize;
use zbus::{DynamicType, OwnedObjectPath, OwnedVariant, Variant};

use crate::session_bus::{Bus, await_message};
use crate::windows::wayland::compositor::unreachable;

const SERVICE: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const REMOTE_DESKTOP: [&str; 3] = [SERVICE, PATH, "org.freedesktop.portal.RemoteDesktop"];
const REQUEST: &str = "org.freedesktop.portal.Request";
const KEYBOARD_AND_POINTER: u32 = 1 | 2;
const UNTIL_REVOKED: u32 = 2;
const CONSENT_TIMEOUT: Duration = Duration::from_secs(60);

pub type Options = HashMap<&'static str, Variant<'static>>;
type Results = HashMap<String, OwnedVariant>;

pub struct Portal {
    bus: Bus,
    session: Mutex<Option<OwnedObjectPath>>,
}

impl Portal {
    pub fn connect() -> Result<Portal> {
        Ok(Portal { bus: Bus::connect().map_err(unreachable)?, session: Mutex::default() })
    }

    pub fn check(&self) -> Result<()> {
        let properties = [SERVICE, PATH, "org.freedesktop.DBus.Properties"];
        let version =
            self.bus.call::<OwnedVariant>(properties, "Get", (REMOTE_DESKTOP[2], "version"));
        version.map(drop).map_err(missing)
    }

    /// Asks the person, unless a session is open or the portal remembers their answer.
    pub fn open(&self, progress: &Progress) -> Result<()> {
        let mut open = progress.lock("the portal", &self.session)?;
        if open.is_none() {
            let options = options([("session_handle_token", Variant::from(new_token()))]);
            let created = self.request("CreateSession", (options,), progress)?;
            let handle = text(created, "session_handle").unwrap_or_default();
            let session = OwnedObjectPath::try_from(handle).map_err(|_| missing("no session"))?;
            self.start(&session, progress).inspect_err(|_| {
                let session = [SERVICE, session.as_str(), "org.freedesktop.portal.Session"];
                self.bus.call::<()>(session, "Close", ()).ok();
            })?;
            *open = Some(session);
        }
        Ok(())
    }

    fn start(&self, session: &OwnedObjectPath, progress: &Progress) -> Result<()> {
        let mut wanted = options([
            ("types", Variant::from(KEYBOARD_AND_POINTER)),
            ("persist_mode", Variant::from(UNTIL_REVOKED)),
        ]);
        let token = fs::read_to_string(token_file()).ok();
        wanted.extend(token.map(|token| ("restore_token", Variant::from(token))));
        // A token is good for one use, and a bad one must not be offered for ever.
        fs::remove_file(token_file()).ok();
        self.request("SelectDevices", (session, wanted), progress)?;
        let mut granted = self.request("Start", (session, "", options([])), progress)?;
        let devices = granted.remove("devices").and_then(|devices| u32::try_from(devices).ok());
        if devices.unwrap_or(0) & KEYBOARD_AND_POINTER != KEYBOARD_AND_POINTER {
            return Err(refused("didn't allow remote interaction"));
        }
        if let Some(token) = text(granted, "restore_token") {
            // Without it the person is only asked again.
            save_token(&token).ok();
        }
        Ok(())
    }

    /// A call that is answered by a signal.
    fn request(
        &self,
        method: &str,
        body: impl Serialize + DynamicType,
        progress: &Progress,
    ) -> Result<Results> {
        let rule = format!("type='signal',interface='{REQUEST}',member='Response'");
        let mut responses = self.bus.listen(&rule).map_err(missing)?;
        let handle: OwnedObjectPath =
            self.bus.call(REMOTE_DESKTOP, method, body).map_err(missing)?;
        let wait = progress.wait("the person's consent", CONSENT_TIMEOUT);
        while let Some(response) = await_message(&mut responses, &wait) {
            if response.header().path().is_some_and(|path| path.as_str() == handle.as_str()) {
                return match response.body().deserialize::<(u32, Results)>().map_err(missing)? {
                    (0, results) => Ok(results),
                    _ => Err(refused("refused remote interaction")),
                };
            }
        }
        self.bus.call::<()>([SERVICE, handle.as_str(), REQUEST], "Close", ()).ok();
        progress.check()?;
        Err(refused(&format!("gave no answer in {} s", CONSENT_TIMEOUT.as_secs())))
    }

    /// Sends one input event.
    pub fn notify<B: Serialize + DynamicType>(
        &self,
        method: &str,
        body: impl FnOnce(OwnedObjectPath, Options) -> B,
    ) -> Result<()> {
        let mut open = self.session.lock();
        let sent = open.clone().is_some_and(|session| {
            self.bus.call::<()>(REMOTE_DESKTOP, method, body(session, Options::new())).is_ok()
        });
        if !sent {
            // The person has pressed Stop in the top bar, so the next session must ask again.
            *open = None;
            fs::remove_file(token_file()).ok();
            return Err(refused("has ended remote interaction"));
        }
        Ok(())
    }
}

fn options<const N: usize>(given: [(&'static str, Variant<'static>); N]) -> Options {
    given.into_iter().chain([("handle_token", Variant::from(new_token()))]).collect()
}

fn new_token() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    format!("glovebox{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

fn text(mut results: Results, name: &str) -> Option<String> {
    results.remove(name)?.try_into().ok()
}

/// The consent is the desktop's, so it is kept with the desktop's state and not in glovebox's folder.
fn token_file() -> PathBuf {
    let usual = || std::env::home_dir().unwrap_or_default().join(".local/state");
    let folder = std::env::var_os("XDG_STATE_HOME").filter(|folder| !folder.is_empty());
    folder.map_or_else(usual, PathBuf::from).join("glovebox-portal-token")
}

fn save_token(token: &str) -> io::Result<()> {
    let file = token_file();
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(file)?;
    file.write_all(token.as_bytes())
}

fn missing(error: impl std::fmt::Display) -> Error {
    let cause = format!("The RemoteDesktop portal doesn't work: {error}.");
    Error::new(ErrorKind::Setup, cause, "Install xdg-desktop-portal-gnome.")
}

fn refused(what: &str) -> Error {
    let cause =
        format!("Native Wayland windows take input through the desktop, and the person {what}.");
    Error::new(ErrorKind::Denied, cause, "Ask them, or quit the app and let gb.getApp() launch it.")
}
