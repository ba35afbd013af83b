//! The envelope around requests: the handshake, a script's bounds, and stopping.

use serde::{Deserialize, Serialize};

use crate::{Error, Reply, Request, Result, Span};

/// Raised whenever a message changes shape.
pub const PROTOCOL_VERSION: u32 = 5;

/// The first frame on a connection. Its shape and `Welcome`'s never change, so that any client can
/// recognise and retire any helper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Greeting {
    Hello {
        protocol: u32,
        session: String,
    },
    /// Asks the helper to undo what it set up and exit. The connection closes when it has.
    Retire,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub protocol: u32,
    /// The package version.
    pub version: String,
    pub pid: u32,
    /// The name of the desktop, if it is a private one.
    pub private_desktop: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToHelper {
    /// A script starts. This clears an earlier stop.
    Begin,
    End,
    /// Until the next `Begin`, each reply comes after the `Spans` of its call.
    Profile,
    /// Answered by exactly one `Reply`. Calls on one connection run in order.
    Call(Request),
    /// Stops the running call, and fails every later one until the next `Begin`.
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromHelper {
    Reply(Result<Reply>),
    /// The person stopped the script. Sent at any time between `Begin` and `End`.
    Stop(Error),
    /// The running call waits for the person (an approval). Worth showing as progress.
    Waiting(String),
    Spans(Span),
}
