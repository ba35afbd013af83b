//! The helper on a real socket, over a desktop in memory.

mod apps;
mod fake;
mod policy;
mod server;
mod stopping;
mod store;

use std::cell::OnceCell;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use glovebox_protocol::*;
use tempfile::TempDir;

use self::fake::{Fake, State, identity};
use crate::server::Server;
use crate::state::Service;

const DEADLINE: Duration = Duration::from_secs(30);

struct Helper {
    folder: TempDir,
    desktop: Arc<State>,
    server: JoinHandle<Result<()>>,
}

impl Helper {
    fn start(private: Option<&str>, idle: Duration) -> Helper {
        let (folder, desktop) = (TempDir::new().unwrap(), Arc::<State>::default());
        let backend = Arc::new(Fake(desktop.clone()));
        let service = Service::new(backend, folder.path().into(), private.map(String::from));
        let server = Server::claim(folder.path().join("socket")).unwrap().unwrap();
        Helper { folder, desktop, server: thread::spawn(move || server.serve(service, idle)) }
    }

    fn private() -> Helper {
        Helper::start(Some("test"), DEADLINE)
    }

    fn personal() -> Helper {
        Helper::start(None, DEADLINE)
    }

    fn home(&self) -> &Path {
        self.folder.path()
    }

    fn socket(&self) -> PathBuf {
        self.home().join("socket")
    }

    fn greet(&self, greeting: &Greeting) -> UnixStream {
        // The file is there a moment before the socket listens.
        let stream = OnceCell::new();
        eventually(|| UnixStream::connect(self.socket()).is_ok_and(|it| stream.set(it).is_ok()));
        let mut stream = stream.into_inner().unwrap();
        stream.set_read_timeout(Some(DEADLINE)).unwrap();
        write_frame(&mut stream, greeting).unwrap();
        stream
    }

    /// A session whose script has begun.
    fn client(&self) -> Client {
        let hello = Greeting::Hello { protocol: PROTOCOL_VERSION, session: "main".into() };
        let mut client = Client { stream: self.greet(&hello), notices: Vec::new() };
        read_frame::<Welcome>(&mut client.stream).unwrap();
        client.send(ToHelper::Begin);
        client
    }

    fn notes(&self) -> Pid {
        self.desktop.start(identity("org.example.Notes", "Notes", "jotter", "Utility"))
    }

    fn log(&self) -> Vec<serde_json::Value> {
        let text = std::fs::read_to_string(self.home().join("actions.log")).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

struct Client {
    stream: UnixStream,
    /// Whatever came that was no reply.
    notices: Vec<FromHelper>,
}

impl Client {
    fn send(&mut self, message: ToHelper) {
        write_frame(&mut self.stream, &message).unwrap();
    }

    fn reply(&mut self) -> Result<Reply> {
        loop {
            match read_frame(&mut self.stream).unwrap() {
                FromHelper::Reply(reply) => return reply,
                notice => self.notices.push(notice),
            }
        }
    }

    fn call(&mut self, request: Request) -> Result<Reply> {
        self.send(ToHelper::Call(request));
        self.reply()
    }

    fn open(&mut self, name: &str, open: Option<&str>) -> Result<Pid> {
        let name = AppName::Name(name.into());
        match self.call(Request::GetApp { name, open: open.map(String::from) })? {
            Reply::App(app) => Ok(app.pid.unwrap()),
            other => panic!("{other:?}"),
        }
    }

    fn get(&mut self, name: &str) -> Result<Pid> {
        self.open(name, None)
    }

    fn type_text(&mut self, pid: Pid, text: &str) -> Result<Reply> {
        self.call(act(pid, Action::TypeText { text: text.into() }))
    }
}

fn act(pid: Pid, action: Action) -> Request {
    Request::App { pid, window: None, call: AppCall::Act(action) }
}

fn message<T: std::fmt::Debug>(outcome: Result<T>) -> String {
    outcome.unwrap_err().to_string()
}

fn eventually(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < DEADLINE);
        thread::sleep(Duration::from_millis(2));
    }
}
