//! D-Bus, with many calls in flight.

mod batch;
mod bus;
mod connection;
pub mod interfaces;

pub use batch::{Batch, Object, PROPERTIES, Reference, all, decode, maybe};
pub use bus::{AccessibilityBus, BUS_DAEMON, BusApp, REGISTRY, ask, bus_daemon};
pub use connection::{BusConnection, ConnectionFault};
