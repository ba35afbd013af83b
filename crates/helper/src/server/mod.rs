//! The socket, and the helper's life: one for each socket, gone when idle or told to go.

mod connection;

use std::collections::HashMap;
use std::fs::{self, File, Permissions, TryLockError};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use glovebox_protocol::{Error, ErrorKind, FRAME, Progress, Result};
use parking_lot::Mutex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use self::connection::Ending;
use crate::limits;
use crate::state::{Client, ConnectionId, Service};
use crate::store::{lock_file, unusable};

const TICK: Duration = Duration::from_millis(500);
/// For another helper to come up, or to finish leaving.
const LOCK_TIME: Duration = Duration::from_secs(30);
/// For stopped calls to let go of keys and buttons.
const DRAIN_TIME: Duration = Duration::from_secs(2);

/// Holds the client that waits for the exit, if one asked for it.
type ShutdownRequest = Option<Arc<Client>>;

pub struct Server {
    socket: PathBuf,
    lock: File,
    shut_down: mpsc::Sender<ShutdownRequest>,
    shutdown_requests: mpsc::Receiver<ShutdownRequest>,
}

struct Clients {
    connected: Mutex<HashMap<ConnectionId, Arc<Client>>>,
    last_left: Mutex<Instant>,
    closing: AtomicBool,
}

impl Server {
    /// `None` if another helper serves that socket.
    pub fn claim(socket: PathBuf) -> Result<Option<Server>> {
        let lock = lock_file(&socket).map_err(|error| unusable(&socket, &error))?;
        let progress = Progress::default();
        let wait = progress.wait("another helper to leave", LOCK_TIME).every(FRAME);
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(unusable(&socket, &error)),
                Err(_) if UnixStream::connect(&socket).is_ok() => return Ok(None),
                Err(_) if wait.pause()? => {}
                Err(_) => {
                    let cause = format!("A helper holds {} and doesn't answer.", socket.display());
                    return Err(Error::new(ErrorKind::Setup, cause, "End that process."));
                }
            }
        }
        // One that was killed leaves its socket behind.
        let _ = fs::remove_file(&socket);
        let (shut_down, shutdown_requests) = mpsc::channel();
        Ok(Some(Server { socket, lock, shut_down, shutdown_requests }))
    }

    pub fn exit_on_signals(&self) -> Result<()> {
        let signals = Signals::new([SIGTERM, SIGINT, SIGHUP]);
        let mut signals = signals.map_err(|error| unusable(&self.socket, &error))?;
        let shut_down = self.shut_down.clone();
        thread::spawn(move || signals.forever().for_each(|_| drop(shut_down.send(None))));
        Ok(())
    }

    /// Returns once the desktop is as it was found.
    pub fn serve(self, service: Arc<Service>, idle: Duration) -> Result<()> {
        let clients = Arc::new(Clients {
            connected: Mutex::default(),
            last_left: Mutex::new(Instant::now()),
            closing: AtomicBool::new(false),
        });
        let requester = self.listen(&service, &clients, idle);

        clients.closing.store(true, Ordering::SeqCst);
        clients.connected.lock().values().for_each(|client| client.stop_reading());
        let _: Result<_> = (Progress::default().wait("the clients to leave", DRAIN_TIME))
            .until(|| Ok(clients.connected.lock().is_empty()));
        service.backend.release();
        // Whoever retired this helper starts the next as soon as their connection closes.
        drop(self.lock);
        requester.map(drop).map_err(|error| unusable(&self.socket, &error))
    }

    fn listen(
        &self,
        service: &Arc<Service>,
        clients: &Arc<Clients>,
        idle: Duration,
    ) -> io::Result<ShutdownRequest> {
        let listener = UnixListener::bind(&self.socket)?;
        fs::set_permissions(&self.socket, Permissions::from_mode(0o600))?;
        let inode = fs::metadata(&self.socket)?.ino();
        let reachable = || fs::metadata(&self.socket).is_ok_and(|file| file.ino() == inode);
        let shared = (service.clone(), clients.clone(), self.shut_down.clone());
        thread::spawn(move || accept(&listener, &shared.0, &shared.1, &shared.2));

        let requester = loop {
            if let Ok(requester) = self.shutdown_requests.recv_timeout(TICK) {
                break requester;
            }
            service.attached.sweep(service.backend.apps());
            let unused = clients.connected.lock().is_empty();
            if !reachable() || (unused && clients.last_left.lock().elapsed() > idle) {
                break None;
            }
        };
        if reachable() {
            fs::remove_file(&self.socket)?;
        }
        Ok(requester)
    }
}

fn accept(
    listener: &UnixListener,
    service: &Arc<Service>,
    clients: &Arc<Clients>,
    shut_down: &mpsc::Sender<ShutdownRequest>,
) {
    for (stream, id) in listener.incoming().zip((0..).map(ConnectionId)) {
        let Ok(stream) = stream else {
            // Out of file descriptors, most likely.
            thread::sleep(TICK);
            continue;
        };
        let mut connected = clients.connected.lock();
        if clients.closing.load(Ordering::SeqCst) {
            return;
        }
        if peer_uid(&stream) != Some(rustix::process::geteuid().as_raw()) {
            continue;
        }
        let hint = "Close a session, or use `glovebox reset`.";
        let admitted = limits::within(
            connected.len() + 1,
            limits::CONNECTIONS,
            "sessions on one desktop",
            hint,
        );
        let client = Client::new(stream);
        let (service, clients, shut_down, own) =
            (service.clone(), clients.clone(), shut_down.clone(), client.clone());
        let started = thread::Builder::new().spawn(move || {
            let ending = connection::serve(&service, id, &own, admitted);
            *clients.last_left.lock() = Instant::now();
            clients.connected.lock().remove(&id);
            if let Ok(Ending::Retire) = ending {
                let _ = shut_down.send(Some(own));
            }
        });
        if started.is_ok() {
            connected.insert(id, client);
        }
    }
}

#[cfg(target_os = "linux")]
fn peer_uid(stream: &UnixStream) -> Option<u32> {
    Some(rustix::net::sockopt::socket_peercred(stream).ok()?.uid.as_raw())
}

#[cfg(target_os = "macos")]
fn peer_uid(stream: &UnixStream) -> Option<u32> {
    use std::os::fd::AsRawFd;
    let (mut uid, mut gid) = (0, 0);
    // SAFETY: the descriptor is open while `stream` is borrowed, and both pointers are to locals.
    (unsafe { libc::getpeereid(stream.as_raw_fd(), &mut uid, &mut gid) } == 0).then_some(uid)
}
