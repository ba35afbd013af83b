//! One client. Its frames are read on one thread and its calls run on another, so that a `Cancel`
//! or a hang-up reaches a call that is running.

use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use glovebox_protocol::{
    Error, ErrorKind, FromHelper, Greeting, PROTOCOL_VERSION, Request, Result, ToHelper, Welcome,
    read_frame, write_frame,
};

use crate::requests::{Call, Session};
use crate::state::{Client, ConnectionId, Script, Service, stopped};

/// For a client to greet, and to take a reply.
const IO_TIMEOUT: Duration = Duration::from_secs(30);
const SESSION_NAME_CHARS: usize = 80;

pub enum Ending {
    Closed,
    Retire,
}

/// A connection that isn't `admitted` may still stop scripts.
pub fn serve(
    service: &Service,
    id: ConnectionId,
    client: &Arc<Client>,
    admitted: Result<()>,
) -> io::Result<Ending> {
    let stream = &client.stream;
    stream.set_write_timeout(Some(IO_TIMEOUT))?;
    stream.set_read_timeout(Some(IO_TIMEOUT))?;
    let mut input = BufReader::new(stream);
    let Greeting::Hello { protocol, session } = read_frame(&mut input)? else {
        return Ok(Ending::Retire);
    };
    stream.set_read_timeout(None)?;
    let welcome = Welcome {
        protocol: PROTOCOL_VERSION,
        version: env!("CARGO_PKG_VERSION").into(),
        pid: std::process::id(),
        private_desktop: service.private_desktop.clone(),
    };
    write_frame(&mut &*stream, &welcome)?;
    if protocol != PROTOCOL_VERSION {
        return Ok(Ending::Closed);
    }

    let name = session.chars().take(SESSION_NAME_CHARS).collect();
    let mut session = Session::new(id, name);
    let (calls, queue) = mpsc::channel::<(Arc<Script>, Request)>();
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            for (script, request) in queue {
                let mut call = Call { service, session: &mut session, script: &script };
                let outcome = match &admitted {
                    Err(refusal) if request != Request::StopAll => Err(refusal.clone()),
                    _ => catch_unwind(AssertUnwindSafe(|| call.answer(request)))
                        .unwrap_or_else(|_| Err(internal_error())),
                };
                client.send(&FromHelper::Reply(outcome));
            }
        })?;
        read_calls(service, id, client, input, calls);
        io::Result::Ok(())
    })?;
    service.attached.leave(id);
    Ok(Ending::Closed)
}

fn read_calls(
    service: &Service,
    id: ConnectionId,
    client: &Arc<Client>,
    mut input: impl io::Read,
    calls: mpsc::Sender<(Arc<Script>, Request)>,
) {
    let mut script = Script::new(client.clone());
    while let Ok(message) = read_frame(&mut input) {
        match message {
            ToHelper::Begin => {
                // Nothing could stop a call of the script before, once it is replaced.
                script.stop.raise(stopped("Another script has begun.", ""));
                script = Script::new(client.clone());
                service.scripts.begin(id, script.clone());
            }
            ToHelper::End => service.scripts.end(id),
            ToHelper::Cancel => script.stop.raise(stopped("The script was stopped.", "")),
            ToHelper::Call(request) => drop(calls.send((script.clone(), request))),
        }
    }
    let cause = "The desktop was lost, or its helper or this session was shut down.";
    script.stop.raise(stopped(cause, "Get the app again, and read it before you go on."));
    service.scripts.end(id);
}

fn internal_error() -> Error {
    let cause = "The helper hit a fault of its own, and the call may be half done.";
    Error::new(ErrorKind::Failed, cause, "Read the app before you try again.")
}
