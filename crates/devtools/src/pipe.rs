//! The protocol's messages, over two FIFOs. The browser holds both open for reading and for writing,
//! so it doesn't notice when a helper leaves, and the next one can take its place.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{SystemTime, UNIX_EPOCH};

use command_fds::FdMapping;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::sys::stat::Mode;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

/// With the descriptors under which the browser expects them.
const COMMANDS: (&str, i32) = ("commands", 3);
const MESSAGES: (&str, i32) = ("messages", 4);

/// The result of a command, or the browser's words for why there is none.
pub type Answer = Result<Value, String>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    id: Option<u32>,
    result: Value,
    error: Option<Value>,
    pub method: String,
    pub params: Value,
    /// Empty for the browser's own.
    pub session_id: String,
}

pub struct Pipe {
    commands: Sender<Vec<u8>>,
    /// `None` once the browser has closed its ends.
    awaited: Mutex<Option<HashMap<u32, Sender<Answer>>>>,
    last_id: Mutex<u32>,
}

/// Makes the FIFOs, and gives the browser's ends.
pub fn create(folder: &Path) -> io::Result<Vec<FdMapping>> {
    let make = |(name, child_fd)| {
        let path = folder.join::<&str>(name);
        nix::unistd::mkfifo(&path, Mode::S_IRUSR | Mode::S_IWUSR)?;
        let parent_fd = File::options().read(true).write(true).open(path)?.into();
        Ok(FdMapping { parent_fd, child_fd })
    };
    [COMMANDS, MESSAGES].into_iter().map(make).collect()
}

/// Fails, and doesn't wait, if no browser has the other end.
fn open(path: &Path, is_written: bool) -> io::Result<File> {
    let mut options = File::options();
    options.read(!is_written).write(is_written).custom_flags(OFlag::O_NONBLOCK.bits());
    let file = options.open(path)?;
    fcntl(&file, FcntlArg::F_SETFL(OFlag::empty()))?;
    Ok(file)
}

impl Pipe {
    /// The file is for `receive`.
    pub fn open(folder: &Path) -> io::Result<(Pipe, File)> {
        let mut output = open(&folder.join(COMMANDS.0), true)?;
        let input = open(&folder.join(MESSAGES.0), false)?;
        let (commands, queue) = mpsc::channel::<Vec<u8>>();
        // On a thread of its own, so that a frozen browser blocks no call.
        thread::spawn(move || queue.iter().try_for_each(|bytes| output.write_all(&bytes)));
        // A helper that was killed may have left half a command, and answers that nobody has read.
        let _ = commands.send(b"\0".into());
        let clock = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let last_id = Mutex::new((clock.as_micros() / 100 % (1 << 30)) as u32);
        Ok((Pipe { commands, awaited: Mutex::new(Some(HashMap::new())), last_id }, input))
    }

    /// The answer need not be waited for.
    pub fn send(&self, session: &str, method: &str, params: Value) -> Receiver<Answer> {
        let (mut id, (sender, answer)) = (self.last_id.lock(), mpsc::channel());
        *id += 1;
        let mut command = json!({"id": *id, "method": method, "params": params});
        if !session.is_empty() {
            command["sessionId"] = session.into();
        }
        if let Some(awaited) = &mut *self.awaited.lock() {
            awaited.insert(*id, sender);
            let _ = self.commands.send(format!("{command}\0").into());
        }
        answer
    }

    /// Hands out answers and events until the browser has gone.
    pub fn receive(&self, input: File, on_event: impl Fn(Message)) {
        for bytes in BufReader::with_capacity(1 << 16, input).split(0).map_while(Result::ok) {
            let Ok(message) = serde_json::from_slice::<Message>(&bytes) else { continue };
            let Some(id) = message.id else {
                on_event(message);
                continue;
            };
            if let Some(sender) = self.awaited.lock().as_mut().and_then(|it| it.remove(&id)) {
                let error = message.error.map(|error| error["message"].to_string());
                let _ = sender.send(error.map_or(Ok(message.result), Err));
            }
        }
        self.awaited.lock().take();
    }

    pub fn is_closed(&self) -> bool {
        self.awaited.lock().is_none()
    }
}

/// The text of a field, or nothing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
