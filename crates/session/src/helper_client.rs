//! The client of the helper.

use std::io::{self, BufReader, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use glovebox_protocol::{
    Error, ErrorKind, FromHelper, Greeting, PROTOCOL_VERSION, Reply, Request, Result, Span,
    ToHelper, Welcome, read_frame, write_frame,
};

use crate::cancellation::{Activity, Cancellation};
use crate::{RunOptions, VERSION};

/// Starts the helper if need be, and gives the path of its socket.
pub type Connect = Arc<dyn Fn() -> std::result::Result<PathBuf, String> + Send + Sync>;

/// How long a helper may take to greet, to take a message, or to leave.
const HELPER_TIMEOUT: Duration = Duration::from_secs(10);

pub struct HelperClient {
    stream: UnixStream,
    messages: Receiver<FromHelper>,
    welcome: Welcome,
    /// A `Begin` was sent, and no `End` yet.
    begun: bool,
    /// A request was sent whose reply hasn't been taken.
    awaits_reply: bool,
    lost: bool,
}

impl HelperClient {
    /// Connects on a thread of its own, since starting a desktop is slow and can't be interrupted.
    pub fn connect(
        connect: &Connect,
        session: &str,
        cancellation: &Cancellation,
    ) -> Result<HelperClient> {
        let (sender, opened) = mpsc::channel();
        let (connect, session) = (connect.clone(), session.to_owned());
        thread::spawn(move || sender.send(HelperClient::open_current(&connect, &session)));
        cancellation
            .receive(&cancellation.progress.wait("the helper to start", Duration::MAX), &opened)?
            .unwrap_or_else(|| Err(setup("The helper could not be started.")))
    }

    /// A helper left from another install is retired, once.
    fn open_current(connect: &Connect, session: &str) -> Result<HelperClient> {
        let socket = connect().map_err(setup)?;
        let client = HelperClient::open(&socket, session)?;
        if client.check_version().is_ok() {
            return Ok(client);
        }
        drop(client);
        retire_helper(&socket)?;
        let client = HelperClient::open(&connect().map_err(setup)?, session)?;
        client.check_version().map(|()| client)
    }

    fn open(socket: &Path, session: &str) -> Result<HelperClient> {
        let hello = Greeting::Hello { protocol: PROTOCOL_VERSION, session: session.to_owned() };
        let open = || {
            let mut stream = greet(socket, &hello)?;
            let welcome = read_frame(&mut stream)?;
            // macOS refuses this on a closed socket, which a helper of another protocol leaves.
            let _ = stream.set_read_timeout(None);
            let mut input = BufReader::new(stream.try_clone()?);
            let (sender, messages) = mpsc::channel();
            thread::Builder::new().name("helper client".into()).spawn(move || {
                while read_frame(&mut input).is_ok_and(|message| sender.send(message).is_ok()) {}
            })?;
            Ok(HelperClient {
                stream,
                messages,
                welcome,
                begun: false,
                awaits_reply: false,
                lost: false,
            })
        };
        open().map_err(|cause| unreachable_helper(socket, &cause))
    }

    fn check_version(&self) -> Result<()> {
        let Welcome { protocol, version, .. } = &self.welcome;
        if *protocol == PROTOCOL_VERSION && version == VERSION {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Setup,
            format!(
                "The helper is version {version:?} (protocol {protocol}), \
                 and this is glovebox {VERSION} (protocol {PROTOCOL_VERSION})."
            ),
            "Run `glovebox stop --all`, and restart this client.",
        ))
    }

    pub fn private_desktop(&self) -> Option<&str> {
        self.welcome.private_desktop.as_deref()
    }

    pub fn is_lost(&self) -> bool {
        self.lost
    }

    pub fn awaits_reply(&self) -> bool {
        self.awaits_reply
    }

    /// From here on, the person can stop the script.
    pub fn begin(&mut self, options: &RunOptions) -> Result<()> {
        if !self.begun {
            self.send(&ToHelper::Begin)?;
            self.begun = true;
            if options.profile {
                self.send(&ToHelper::Profile)?;
            }
        }
        Ok(())
    }

    pub fn request(&mut self, request: Request, cancellation: &Cancellation) -> Result<Reply> {
        cancellation.check()?;
        self.begin(cancellation.options)?;
        self.send(&ToHelper::Call(request))?;
        self.awaits_reply = true;
        self.reply(cancellation)?
    }

    /// Waits for the reply that is owed. The outer error means that none came.
    pub fn reply(&mut self, cancellation: &Cancellation) -> Result<Result<Reply>> {
        let (wait, mut spans) = (cancellation.progress.wait("the helper", Duration::MAX), None);
        loop {
            match cancellation.receive(&wait, &self.messages)?.ok_or_else(|| self.lose())? {
                FromHelper::Reply(reply) => {
                    self.awaits_reply = false;
                    spans.into_iter().for_each(Span::report);
                    return Ok(reply);
                }
                FromHelper::Spans(own) => spans = Some(own),
                notice => self.handle_notice(notice, cancellation),
            }
        }
    }

    /// Takes what the helper sent by itself: a stop, or the end of the connection.
    pub fn poll(&mut self, cancellation: &Cancellation) {
        while !self.awaits_reply {
            match self.messages.try_recv() {
                Ok(notice) => self.handle_notice(notice, cancellation),
                Err(end) => return self.lost |= end == mpsc::TryRecvError::Disconnected,
            }
        }
    }

    fn handle_notice(&self, notice: FromHelper, cancellation: &Cancellation) {
        match notice {
            // One that crossed an `End` was meant for an earlier script.
            FromHelper::Stop(reason) if self.begun => drop(cancellation.progress.stop(reason)),
            FromHelper::Waiting(what) => (cancellation.options.progress)(&what),
            FromHelper::Stop(_) | FromHelper::Reply(_) | FromHelper::Spans(_) => {}
        }
    }

    /// Ends the script, and cancels a request that is still running.
    pub fn end(&mut self) {
        if std::mem::take(&mut self.begun) {
            // A failure to send marks the connection as lost, which the next request reports.
            if self.awaits_reply {
                let _ = self.send(&ToHelper::Cancel);
            }
            let _ = self.send(&ToHelper::End);
        }
    }

    fn send(&mut self, message: &ToHelper) -> Result<()> {
        write_frame(&mut self.stream, message).map_err(|cause| match cause.kind() {
            io::ErrorKind::InvalidData => {
                Error::new(ErrorKind::Limit, format!("Not sent: {cause}."), "Send less at once.")
            }
            _ => self.lose(),
        })
    }

    fn lose(&mut self) -> Error {
        (self.lost, self.awaits_reply) = (true, false);
        Error::new(
            ErrorKind::Setup,
            "The connection to the helper was lost, so this step may or may not have happened.",
            "The next call reconnects. Read the app again first: earlier indices are stale.",
        )
    }
}

impl Drop for HelperClient {
    fn drop(&mut self) {
        // The reading thread holds the socket too.
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

/// Makes one request, on a connection of its own and outside any script.
pub fn ask_helper(socket: &Path, request: Request) -> Result<Reply> {
    let mut client = HelperClient::open(socket, "glovebox")?;
    client.check_version()?;
    client.send(&ToHelper::Call(request))?;
    let (options, activity) = (RunOptions::default(), Activity::Idle.into());
    client.reply(&Cancellation::new(&options, &activity)).map_err(|error| match error.kind {
        ErrorKind::Timeout => unreachable_helper(socket, &io::ErrorKind::TimedOut.into()),
        _ => error,
    })?
}

/// Ends the helper on that socket, whatever its version, and waits for it.
pub fn retire_helper(socket: &Path) -> Result<()> {
    greet(socket, &Greeting::Retire)
        .and_then(|mut stream| stream.read_to_end(&mut Vec::new()))
        .map(drop)
        .map_err(|cause| unreachable_helper(socket, &cause))
}

fn greet(socket: &Path, greeting: &Greeting) -> io::Result<UnixStream> {
    let mut stream = UnixStream::connect(socket)?;
    stream.set_read_timeout(Some(HELPER_TIMEOUT))?;
    stream.set_write_timeout(Some(HELPER_TIMEOUT))?;
    write_frame(&mut stream, greeting)?;
    Ok(stream)
}

fn setup(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Setup, cause, "")
}

fn unreachable_helper(socket: &Path, cause: &io::Error) -> Error {
    Error::new(
        ErrorKind::Setup,
        format!("The helper at {} doesn't answer: {cause}.", socket.display()),
        "Try again, or run `glovebox doctor`.",
    )
}
