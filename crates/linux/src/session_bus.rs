//! Blocking calls on the session bus.

use std::pin::pin;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::{Either, select};
use glovebox_protocol::{Pid, Wait};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::connection::Builder;
use zbus::{Connection, DynamicType, Message, MessageStream, Type};

const TIMEOUT: Duration = Duration::from_secs(10);
const DAEMON: [&str; 3] = ["org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"];

pub struct Bus(Connection);

impl Bus {
    pub fn connect() -> zbus::Result<Bus> {
        let connecting = Builder::session().method_timeout(TIMEOUT).build();
        zbus::block_on(connecting).map(Bus)
    }

    pub fn own_name(&self) -> String {
        self.0.unique_name().map(ToString::to_string).unwrap_or_default()
    }

    pub fn call<T: DeserializeOwned + Type>(
        &self,
        [service, path, interface]: [&str; 3],
        method: &str,
        body: impl Serialize + DynamicType,
    ) -> zbus::Result<T> {
        let call = self.0.call_method(Some(service), path, Some(interface), method, &body);
        zbus::block_on(call)?.body().deserialize()
    }

    pub fn pid_of(&self, name: &str) -> zbus::Result<Pid> {
        self.call(DAEMON, "GetConnectionUnixProcessID", name).map(Pid)
    }

    /// Copies of others' messages. A monitor may send nothing more.
    pub fn monitor(self, rules: &[String]) -> zbus::Result<MessageStream> {
        let [service, path, _] = DAEMON;
        let (messages, monitoring) =
            (MessageStream::from(&self.0), "org.freedesktop.DBus.Monitoring");
        self.call::<()>([service, path, monitoring], "BecomeMonitor", (rules, 0u32))?;
        Ok(messages)
    }

    pub fn reply(&self, call: &Message, body: &str) -> zbus::Result<()> {
        zbus::block_on(self.0.reply(&call.header(), &body))
    }

    /// The stream must be read or dropped, since a full one holds up the connection.
    pub fn listen(&self, rule: &str) -> zbus::Result<MessageStream> {
        zbus::block_on(MessageStream::for_match_rule(rule, &self.0, None))
    }
}

/// `None` if the wait is over or stopped first.
pub fn await_message(stream: &mut MessageStream, wait: &Wait) -> Option<Message> {
    let mut message = None;
    while message.is_none() && wait.pause_on(|time| message = next_message(stream, time)).ok()? {}
    message
}

pub fn next_message(stream: &mut MessageStream, timeout: Duration) -> Option<Message> {
    match async_io::block_on(select(pin!(stream.next()), async_io::Timer::after(timeout))) {
        Either::Left((message, _)) => message?.ok(),
        Either::Right(_) => None,
    }
}
