//! The helper's end of `script.js`, which KWin runs for it.

use std::io::Write;
use std::time::{Duration, Instant};

use glovebox_protocol::Result;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use zbus::{Message, MessageStream};

use crate::session_bus::{Bus, next_message};
use crate::windows::wayland::compositor::{TIMEOUT, read_answer, unreachable};

const SCRIPTING: [&str; 3] = ["org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting"];
/// KWin gives up on the script's call after 25 s, and the script then asks no more.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

pub struct Script {
    bus: Bus,
    state: Mutex<State>,
}

struct State {
    calls: MessageStream,
    /// The script's call that waits for a request, and since when.
    waiting: Option<(Message, Instant)>,
}

fn name() -> String {
    format!("glovebox-{}", std::process::id())
}

impl Script {
    pub fn connect() -> Result<Script> {
        let bus = Bus::connect().map_err(unreachable)?;
        let calls = bus.listen("type='method_call',member='Next'").map_err(unreachable)?;
        Ok(Script { bus, state: Mutex::new(State { calls, waiting: None }) })
    }

    pub fn ask<T: DeserializeOwned>(&self, request: Value) -> Result<T> {
        let mut state = self.state.lock();
        let call = match state.waiting.take().filter(|(_, since)| since.elapsed() < LONGEST_WAIT) {
            Some((call, _)) => call,
            None => self.load(&mut state.calls)?,
        };
        self.bus.reply(&call, &request.to_string()).map_err(unreachable)?;
        let next = next_call(&mut state.calls)?;
        let answer: String = next.body().deserialize().map_err(unreachable)?;
        state.waiting = Some((next, Instant::now()));
        read_answer(&answer)
    }

    /// Gives the script's first call.
    fn load(&self, calls: &mut MessageStream) -> Result<Message> {
        self.unload();
        while next_message(calls, Duration::ZERO).is_some() {}
        let mut file = tempfile::NamedTempFile::with_suffix(".js").map_err(unreachable)?;
        let (helper, script) = (json!(self.bus.own_name()), include_str!("script.js"));
        write!(file, "const HELPER = {helper};\n{script}").map_err(unreachable)?;
        let path = file.path().to_string_lossy().into_owned();
        self.bus.call::<i32>(SCRIPTING, "loadScript", (path, name())).map_err(unreachable)?;
        self.bus.call::<()>(SCRIPTING, "start", ()).map_err(unreachable)?;
        next_call(calls)
    }

    pub fn unload(&self) {
        self.bus.call::<bool>(SCRIPTING, "unloadScript", name()).ok();
    }
}

fn next_call(calls: &mut MessageStream) -> Result<Message> {
    next_message(calls, TIMEOUT).ok_or_else(|| unreachable("KWin doesn't run glovebox's script"))
}
