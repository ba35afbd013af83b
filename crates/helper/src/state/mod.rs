//! What all connections share.

mod attached;
mod client;
mod keyed_lock;
mod launches;
mod scripts;

use std::path::PathBuf;
use std::sync::Arc;

use glovebox_backend::SharedBackend;

use self::attached::Attached;
pub use self::client::{Client, ConnectionId};
use self::keyed_lock::KeyedLock;
use self::launches::Launches;
pub use self::launches::{Launch, NamedCommand};
use self::scripts::Scripts;
pub use self::scripts::{Script, stopped};
use crate::store::Log;

pub struct Service {
    pub backend: SharedBackend,
    pub home: PathBuf,
    pub private_desktop: Option<String>,
    pub scripts: Scripts,
    pub attached: Attached,
    pub dialog: KeyedLock<()>,
    /// By executable, or by the name of a command.
    pub starting: KeyedLock<PathBuf>,
    pub launches: Launches,
    pub log: Log,
}

impl Service {
    pub fn new(
        backend: SharedBackend,
        home: PathBuf,
        private_desktop: Option<String>,
    ) -> Arc<Self> {
        let log = Log::new(&home, private_desktop.as_deref());
        let (scripts, attached, dialog, starting, launches) = Default::default();
        let service = Arc::new(Self {
            backend,
            home,
            private_desktop,
            scripts,
            attached,
            dialog,
            starting,
            launches,
            log,
        });
        let weak = Arc::downgrade(&service);
        service.backend.person().watch(Box::new(move |event| {
            if let Some(service) = weak.upgrade() {
                service.scripts.notice(event, service.backend.apps());
            }
        }));
        service
    }
}
