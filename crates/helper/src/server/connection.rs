//! One client. Its frames are read on one thread and its calls run on another, so that a `Cancel`
//! or a hang-up reaches a call that is running.

use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use glovebox_protocol::{
    Error, ErrorKind, FromHelper, Greeting, PROTOCOL_VERSION, Request, Result, Span, ToHelper,
    Welcome, read_frame, write_frame,
};

use crate::requests::{Call, Session, answer};
use crate::state::{Client, ConnectionId, Script, Service, stopped};

/// For a client to greet, and to take a reply.
const IO_TIMEOUT: Duration = Duration::from_secs(30);
const SESSION_NAME_CHARS: usize = 80;

struct Job {
    script: Arc<Script>,
    request: Request,
    is_profiled: bool,
}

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
    let (calls, queue) = mpsc::channel::<Job>();
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || {
            for Job { script, request, is_profiled } in queue {
                let mut call = Call { service, session: &mut session, script: &script };
                let (outcome, spans) = Span::of(request.name(), || match &admitted {
                    Err(refusal) if request != Request::StopAll => Err(refusal.clone()),
                    _ => catch_unwind(AssertUnwindSafe(|| answer(&mut call, request)))
                        .unwrap_or_else(|_| Err(internal_error())),
                });
                if is_profiled {
                    client.send(&FromHelper::Spans(spans));
                }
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
    calls: mpsc::Sender<Job>,
) {
    let (mut script, mut is_profiled) = (Script::new(client.clone()), false);
    while let Ok(message) = read_frame(&mut input) {
        match message {
            ToHelper::Begin => {
                // Nothing could stop a call of the script before, once it is replaced.
                script.progress.stop(stopped("Another script has begun.", ""));
                (script, is_profiled) = (Script::new(client.clone()), false);
                service.scripts.begin(id, script.clone());
            }
            ToHelper::End => service.scripts.end(id),
            ToHelper::Profile => is_profiled = true,
            ToHelper::Cancel => drop(script.progress.stop(stopped("The script was stopped.", ""))),
            ToHelper::Call(request) => {
                drop(calls.send(Job { script: script.clone(), request, is_profiled }))
            }
        }
    }
    let cause = "The desktop was lost, or its helper or this session was shut down.";
    script.progress.stop(stopped(cause, "Get the app again, and read it before you go on."));
    service.scripts.end(id);
}

fn internal_error() -> Error {
    let cause = "The helper hit a fault of its own, and the call may be half done.";
    Error::new(ErrorKind::Failed, cause, "Read the app before you try again.")
}
