//! The client at the other end of a connection. Any thread may write to it.

use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, FromHelper, write_frame};
use parking_lot::Mutex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectionId(pub u64);

pub struct Client {
    pub stream: UnixStream,
    writing: Mutex<()>,
}

impl Client {
    pub fn new(stream: UnixStream) -> Arc<Client> {
        Arc::new(Client { stream, writing: Mutex::default() })
    }

    pub fn send(&self, message: &FromHelper) {
        let _writing = self.writing.lock();
        self.write(message);
    }

    /// Sends `message` ahead of any reply that `event` brings about. A client that is slow to read
    /// can't delay the event; it misses the message instead.
    pub fn send_after(&self, event: impl FnOnce(), message: &FromHelper) {
        let writing = self.writing.try_lock_for(Duration::from_millis(20));
        event();
        if writing.is_some() {
            self.write(message);
        }
    }

    fn write(&self, message: &FromHelper) {
        match write_frame(&mut &self.stream, message) {
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let cause = format!("The reply can't be sent: {error}.");
                let error = Error::new(ErrorKind::Limit, cause, "Ask for less at a time.");
                self.write(&FromHelper::Reply(Err(error)));
            }
            Err(_) => drop(self.stream.shutdown(Shutdown::Both)),
        }
    }

    /// Ends the connection as if the client had hung up.
    pub fn stop_reading(&self) {
        let _ = self.stream.shutdown(Shutdown::Read);
    }
}
