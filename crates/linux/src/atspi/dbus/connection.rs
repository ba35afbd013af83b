//! One D-Bus connection, used with many calls in flight.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::future::{Either, select};
use glovebox_protocol::{Error, Progress, Wait};
use parking_lot::{Condvar, Mutex};
use zbus::connection::Builder;
use zbus::message::Type;
use zbus::{Connection, Message};

/// How long a peer may go without answering anything.
pub const DEADLINE: Duration = Duration::from_secs(5);

/// How long it may, while it is seen to be working.
const BUSY_DEADLINE: Duration = Duration::from_secs(50);

/// A working app also sleeps now and then, on a lock or on another process.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub enum ConnectionFault {
    Silent,
    Closed,
    Stopped(Error),
}

pub struct BusConnection {
    connection: Connection,
    inbox: Arc<Inbox>,
}

#[derive(Default)]
struct Inbox {
    state: Mutex<Replies>,
    arrived: Condvar,
}

#[derive(Default)]
struct Replies {
    expected: HashMap<NonZeroU32, Option<Message>>,
    /// Waking the caller for each reply would cost more than the reply itself.
    wake_for: Vec<NonZeroU32>,
    replies: u64,
    closed: bool,
}

impl BusConnection {
    /// `on_signal` runs on the connection's own thread, in order with the replies.
    pub fn to_bus(
        address: &str,
        on_signal: impl Fn(&Message) + Send + 'static,
    ) -> Result<BusConnection, ConnectionFault> {
        BusConnection::open(Builder::address(address), on_signal)
    }

    /// An app's own socket, which skips the bus daemon.
    pub fn to_peer(address: &str) -> Result<BusConnection, ConnectionFault> {
        BusConnection::open(Builder::address(address).p2p(), |_| {})
    }

    pub fn to_session_bus() -> Result<BusConnection, ConnectionFault> {
        BusConnection::open(Builder::session(), |_| {})
    }

    fn open(
        builder: Builder<'static>,
        on_signal: impl Fn(&Message) + Send + 'static,
    ) -> Result<BusConnection, ConnectionFault> {
        let inbox = Arc::new(Inbox::default());
        let (opened, opening) = mpsc::channel();
        let delivery = Arc::clone(&inbox);
        thread::spawn(move || {
            zbus::block_on(async {
                let Ok(mut messages) = builder.build_message_stream().await else { return };
                if opened.send(Connection::from(&messages)).is_err() {
                    return;
                }
                while let Some(Ok(message)) = messages.next().await {
                    match message.message_type() {
                        Type::Signal => on_signal(&message),
                        Type::MethodReturn | Type::Error => delivery.deliver(message),
                        Type::MethodCall => {}
                    }
                }
            });
            delivery.state.lock().closed = true;
            delivery.arrived.notify_all();
        });
        match opening.recv_timeout(DEADLINE) {
            Ok(connection) => Ok(BusConnection { connection, inbox }),
            Err(mpsc::RecvTimeoutError::Timeout) => Err(ConnectionFault::Silent),
            Err(mpsc::RecvTimeoutError::Disconnected) => Err(ConnectionFault::Closed),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.inbox.state.lock().closed
    }

    /// Sends all the calls at once and waits for the replies to those from `awaited_from` on. The
    /// earlier ones give `None` if they are still unanswered by then.
    pub fn exchange(
        &self,
        calls: &[Message],
        awaited_from: usize,
        is_working: &dyn Fn() -> bool,
        progress: &Progress,
    ) -> Result<Vec<Option<Message>>, ConnectionFault> {
        let wait = progress.wait("answers over accessibility", Duration::MAX);
        let serials: Vec<_> = calls.iter().map(|call| call.primary_header().serial_num()).collect();
        self.inbox.state.lock().expected.extend(serials.iter().map(|&serial| (serial, None)));
        let answered = within_deadline(self.connection.send_all(calls)).and_then(|()| {
            serials[awaited_from..]
                .iter()
                .rev()
                .try_for_each(|&serial| self.inbox.wait_for(serial, is_working, &wait))
        });
        let mut state = self.inbox.state.lock();
        let replies =
            serials.iter().map(|serial| state.expected.remove(serial).flatten()).collect();
        answered.map(|()| replies)
    }
}

impl Drop for BusConnection {
    fn drop(&mut self) {
        let _ = within_deadline(self.connection.clone().close());
    }
}

impl Inbox {
    fn deliver(&self, reply: Message) {
        let Some(serial) = reply.header().reply_serial() else { return };
        let mut state = self.state.lock();
        state.replies += 1;
        if let Some(slot) = state.expected.get_mut(&serial) {
            *slot = Some(reply);
        }
        if state.wake_for.contains(&serial) {
            self.arrived.notify_all();
        }
    }

    fn wait_for(
        &self,
        serial: NonZeroU32,
        is_working: &dyn Fn() -> bool,
        wait: &Wait,
    ) -> Result<(), ConnectionFault> {
        let mut state = self.state.lock();
        let (mut replies, mut last_reply) = (state.replies, Instant::now());
        let mut last_working = last_reply;
        state.wake_for.push(serial);
        let outcome = loop {
            if matches!(state.expected.get(&serial), Some(Some(_))) {
                break Ok(());
            }
            if state.closed {
                break Err(ConnectionFault::Closed);
            }
            if state.replies != replies {
                (replies, last_reply) = (state.replies, Instant::now());
            }
            let silence = last_reply.elapsed();
            if silence > DEADLINE - LONGEST_PAUSE && is_working() {
                last_working = Instant::now();
            }
            if silence > BUSY_DEADLINE
                || (silence > DEADLINE && last_working.elapsed() > LONGEST_PAUSE)
            {
                break Err(ConnectionFault::Silent);
            }
            if let Err(reason) = wait.pause_on(|time| _ = self.arrived.wait_for(&mut state, time)) {
                break Err(ConnectionFault::Stopped(reason));
            }
        };
        state.wake_for.retain(|&waited| waited != serial);
        outcome
    }
}

fn within_deadline(work: impl Future<Output = zbus::Result<()>>) -> Result<(), ConnectionFault> {
    match async_io::block_on(select(pin!(work), async_io::Timer::after(DEADLINE))) {
        Either::Left((done, _)) => done.map_err(|_| ConnectionFault::Closed),
        Either::Right(_) => Err(ConnectionFault::Silent),
    }
}
