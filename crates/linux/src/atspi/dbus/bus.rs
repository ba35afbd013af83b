//! The desktop's accessibility bus, and which apps are on it.

use std::sync::Arc;

use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Result};
use parking_lot::Mutex;

use super::batch::{Batch, Object, Reference, all};
use super::connection::{BusConnection, ConnectionFault};
use super::interfaces::{ACCESSIBLE, ROOT_PATH};

pub const BUS_DAEMON: &str = "org.freedesktop.DBus";
pub const REGISTRY: &str = "org.a11y.atspi.Registry";

pub fn bus_daemon() -> Object {
    Object::new(BUS_DAEMON, "/org/freedesktop/DBus")
}

pub struct AccessibilityBus {
    /// Where the window system says that the bus is, for when there is no session bus to ask.
    advertised: Box<dyn Fn() -> Option<String> + Send + Sync>,
    open: Mutex<Option<Arc<OpenBus>>>,
}

struct OpenBus {
    address: String,
    connection: BusConnection,
}

/// An app as the bus knows it.
pub struct BusApp {
    pub pid: Pid,
    pub root: Object,
    pub address: String,
}

impl AccessibilityBus {
    pub fn new(
        advertised: impl Fn() -> Option<String> + Send + Sync + 'static,
    ) -> AccessibilityBus {
        AccessibilityBus { advertised: Box::new(advertised), open: Mutex::default() }
    }

    /// Asks only the bus and its registry, so a frozen app can't hold it up.
    pub fn apps(&self) -> Result<Vec<BusApp>> {
        let bus = self.connect()?;
        let listings = ask(&bus.connection, async |batch| {
            let desktop = Object::new(REGISTRY, ROOT_PATH);
            let roots: Vec<Reference> = batch.call(&desktop, ACCESSIBLE, "GetChildren", ()).await?;
            let listings =
                all(roots.into_iter().filter_map(Object::from_reference).map(async |root| {
                    let owner = batch.call(
                        &bus_daemon(),
                        BUS_DAEMON,
                        "GetConnectionUnixProcessID",
                        &*root.bus,
                    );
                    Some(BusApp { pid: Pid(owner.await?), root, address: bus.address.clone() })
                }));
            Some(listings.await.into_iter().flatten().collect())
        });
        listings.ok().flatten().ok_or_else(unreachable)
    }

    pub fn check(&self) -> Check {
        let (detail, fix) = match self.apps() {
            Ok(apps) => (format!("{} apps give a tree", apps.len()), None),
            Err(error) => (error.cause, Some(error.hint)),
        };
        Check { name: "accessibility bus".into(), detail, fix, optional: false }
    }

    fn connect(&self) -> Result<Arc<OpenBus>> {
        let mut open = self.open.lock();
        if let Some(bus) = open.as_ref().filter(|bus| !bus.connection.is_closed()) {
            return Ok(Arc::clone(bus));
        }
        let address =
            address_from_session_bus().or_else(&self.advertised).ok_or_else(unreachable)?;
        let connection = BusConnection::to_bus(&address, |_| {}).map_err(|_| unreachable())?;
        Ok(Arc::clone(open.insert(Arc::new(OpenBus { address, connection }))))
    }
}

pub fn ask<T>(
    connection: &BusConnection,
    task: impl AsyncFnOnce(&Batch) -> T,
) -> Result<T, ConnectionFault> {
    Batch::run(&|calls| connection.exchange(calls, 0, &|| false, &Progress::default()), task)
}

fn address_from_session_bus() -> Option<String> {
    let launcher = Object::new("org.a11y.Bus", "/org/a11y/bus");
    let session = BusConnection::to_session_bus().ok()?;
    ask(&session, async |batch| batch.call(&launcher, "org.a11y.Bus", "GetAddress", ()).await)
        .ok()?
}

fn unreachable() -> Error {
    Error::new(
        ErrorKind::Setup,
        "The desktop's accessibility bus can't be reached.",
        "Run `glovebox setup`, then restart the app.",
    )
}
