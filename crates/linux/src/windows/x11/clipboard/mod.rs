//! Pasting without disturbing the clipboard.
//!
//! An X clipboard lives in the process that owns it, and can't be handed back. So a child process
//! copies it, takes it over, and gives the text to the target app alone. Everyone else gets the
//! copy, from then until the person copies again, whatever becomes of the helper.

mod copies;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use glovebox_protocol::{MOMENT, Pid, Progress, Result, Wait};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

pub use self::copies::CopyWatch;
use crate::windows::x11::server::{XConnection, XResult};

pub const CLIPBOARD_TIMEOUT: Duration = Duration::from_secs(5);

const TEXT_TARGETS: [&str; 3] = ["UTF8_STRING", "text/plain;charset=utf-8", "text/plain"];
/// Requests to the owner rather than forms of the content.
const NOT_CONTENT: [&str; 5] = ["TARGETS", "MULTIPLE", "TIMESTAMP", "SAVE_TARGETS", "DELETE"];
/// What the child tells the helper.
pub const READY: &str = "ready";
const ASKED: &str = "asked";
pub const TAKEN: &str = "taken";
pub const RESTORED: &str = "restored";

/// The content in one of its forms.
struct ClipboardContent {
    target: Atom,
    kind: Atom,
    format: u8,
    data: Vec<u8>,
}

/// The `clipboard` subcommand. Its input is a line with the app and the text, and ends with the paste.
pub fn serve_clipboard() -> Result<()> {
    let line = io::stdin().lines().next().and_then(io::Result::ok).unwrap_or_default();
    let Ok((app, text)) = serde_json::from_str::<(Pid, String)>(&line) else { return Ok(()) };
    Ok(serve(app, &text)?)
}

fn serve(app: Pid, text: &str) -> XResult {
    let conn = Arc::new(XConnection::open()?);
    let Some(kept) = copy_clipboard(&conn)? else { return Ok(()) };
    let form = |target| ClipboardContent { target, kind: target, format: 8, data: text.into() };
    let pasted: Vec<_> = atoms(&conn, &TEXT_TARGETS)?.into_iter().map(form).collect();
    conn.set_selection_owner(conn.own, conn.atoms.CLIPBOARD, CURRENT_TIME)?.check()?;
    report(READY);

    let pasting = Arc::new(AtomicBool::new(true));
    let owner = if kept.is_empty() { NONE } else { conn.own };
    let restorer = thread::spawn({
        let (conn, pasting) = (Arc::clone(&conn), Arc::clone(&pasting));
        move || -> XResult {
            io::stdin().lines().map_while(io::Result::ok).for_each(drop);
            pasting.store(false, Ordering::SeqCst);
            // Taking it anew makes the app forget what it was offered.
            let clipboard = conn.atoms.CLIPBOARD;
            conn.exclusively(|| {
                if conn.get_selection_owner(clipboard)?.reply()?.owner == conn.own {
                    conn.set_selection_owner(owner, clipboard, CURRENT_TIME)?;
                }
                Ok(())
            })?;
            report(RESTORED);
            Ok(())
        }
    });
    loop {
        match conn.wait_for_event()? {
            Event::SelectionClear(_) => return restorer.join().unwrap_or(Ok(())),
            Event::SelectionRequest(request) => {
                let ours =
                    pasting.load(Ordering::SeqCst) && conn.pid_of(request.requestor)? == Some(app);
                let given = answer(&conn, &request, if ours { &pasted } else { &kept })?;
                if ours {
                    report(if given { TAKEN } else { ASKED });
                }
            }
            _ => {}
        }
    }
}

/// The helper may have gone.
fn report(word: &str) {
    writeln!(io::stdout(), "{word}").ok();
}

fn atoms(conn: &XConnection, names: &[&str]) -> XResult<Vec<Atom>> {
    names.iter().map(|name| Ok(conn.intern_atom(false, name.as_bytes())?.reply()?.atom)).collect()
}

/// True if content was given.
fn answer(
    conn: &XConnection,
    request: &SelectionRequestEvent,
    forms: &[ClipboardContent],
) -> XResult<bool> {
    let &SelectionRequestEvent { time, requestor, selection, target, mut property, .. } = request;
    let form = forms.iter().find(|form| form.target == target);
    if let Some(ClipboardContent { kind, format, data, .. }) = form {
        let length = (data.len() / usize::from(format / 8)) as u32;
        conn.change_property(PropMode::REPLACE, requestor, property, *kind, *format, length, data)?;
    } else if target == conn.atoms.TARGETS {
        let targets: Vec<_> = forms.iter().map(|form| form.target).chain([target]).collect();
        conn.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &targets)?;
    } else {
        property = NONE;
    }
    let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
    let reply = SelectionNotifyEvent {
        response_type,
        sequence,
        time,
        requestor,
        selection,
        target,
        property,
    };
    conn.send_to_owner(requestor, reply)?;
    conn.sync()?;
    Ok(form.is_some())
}

/// `None` if the owner doesn't answer, or has more than can be served again.
fn copy_clipboard(conn: &XConnection) -> XResult<Option<Vec<ClipboardContent>>> {
    let progress = Progress::default();
    let wait = &progress.wait("the clipboard's owner", CLIPBOARD_TIMEOUT).every(MOMENT / 2);
    let Some(offer) = fetch(conn, conn.atoms.TARGETS, wait)? else { return Ok(None) };
    let (skipped, mut forms) = (atoms(conn, &NOT_CONTENT)?, Vec::new());
    let targets = offer.data.as_chunks().0.iter().map(|&bytes| Atom::from_ne_bytes(bytes));
    for target in targets.filter(|target| !skipped.contains(target)) {
        let Some(form) = fetch(conn, target, wait)? else { return Ok(None) };
        forms.push(form);
    }
    forms.retain(|form| form.kind != NONE);
    let had_content = !forms.is_empty();
    forms.retain(|form| form.data.len() + 64 < conn.maximum_request_bytes());
    Ok((had_content != forms.is_empty()).then_some(forms))
}

/// `None` past the deadline. A form that the owner refuses has no kind.
fn fetch(conn: &XConnection, target: Atom, wait: &Wait) -> XResult<Option<ClipboardContent>> {
    let slot = conn.atoms._GLOVEBOX;
    let take = || -> XResult<GetPropertyReply> {
        Ok(conn.get_property(true, conn.own, slot, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?)
    };
    conn.convert_selection(conn.own, conn.atoms.CLIPBOARD, target, slot, CURRENT_TIME)?.check()?;
    let mut form = ClipboardContent { target, kind: NONE, format: 8, data: Vec::new() };
    let mut in_parts = false;
    while !wait.is_over() {
        let part = match conn.poll_for_event()? {
            Some(Event::SelectionNotify(_)) => take()?,
            Some(Event::PropertyNotify(new)) if in_parts && new.state == Property::NEW_VALUE => {
                take()?
            }
            Some(_) => continue,
            None => {
                wait.pause()?;
                continue;
            }
        };
        if part.type_ == conn.atoms.INCR {
            in_parts = true;
            continue;
        }
        form.data.extend(&part.value);
        (form.kind, form.format) = (part.type_, part.format);
        if !in_parts || part.value.is_empty() {
            return Ok(Some(form));
        }
    }
    Ok(None)
}
