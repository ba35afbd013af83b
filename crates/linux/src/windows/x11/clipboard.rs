//! Pasting without disturbing the clipboard.
//!
//! An X clipboard lives in the process that owns it, and can't be handed back. So a child process
//! copies it, takes it over, and gives the text to the target app alone. Everyone else gets the
//! copy, from then until the person copies again, whatever becomes of the helper.

use std::io::{self, BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use glovebox_protocol::{Chord, ErrorKind, Key, Modifier, Pid, Result};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, GetPropertyReply, PropMode, Property,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, SelectionRequestEvent,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::janitor::spawn_self;
use super::job::Job;
use super::link::{Fault, Link, Outcome};

const PATIENCE: Duration = Duration::from_secs(5);

const TEXT_TARGETS: [&str; 3] = ["UTF8_STRING", "text/plain;charset=utf-8", "text/plain"];
/// Requests to the owner rather than forms of the content.
const NOT_CONTENT: [&str; 5] = ["TARGETS", "MULTIPLE", "TIMESTAMP", "SAVE_TARGETS", "DELETE"];
/// What the child tells the helper.
const READY: &str = "ready";
const ASKED: &str = "asked";
const TAKEN: &str = "taken";
const RESTORED: &str = "restored";

impl Job<'_> {
    pub fn paste(&self, text: &str) -> Outcome {
        let _turn = self.stop.lock(&self.display.clipboard)?;
        let mut child = spawn_self("clipboard", Stdio::piped())?;
        let (mut order, output) = (child.stdin.take(), child.stdout.take());
        let (sender, news) = mpsc::channel();
        thread::spawn(move || {
            let lines = output.into_iter().flat_map(|output| BufReader::new(output).lines());
            lines.map_while(io::Result::ok).for_each(|line| drop(sender.send(line)));
            drop(sender);
            child.wait()
        });
        let hear = |word: &str, cause: &str| {
            let deadline = Instant::now() + PATIENCE;
            loop {
                match news.recv_timeout(Duration::from_millis(20)) {
                    Ok(line) if line == word => return Ok(()),
                    Ok(_) => {}
                    Err(mpsc::RecvTimeoutError::Timeout) if Instant::now() < deadline => {
                        self.stop.check()?;
                    }
                    Err(_) => {
                        let hint = "Focus a text field first, or use typeText or setValue.";
                        return Err(Fault::new(ErrorKind::Failed, cause, hint));
                    }
                }
            }
        };

        let line = serde_json::json!([self.app.pid, text]);
        order.as_mut().map(|pipe| pipe.write_all(format!("{line}\n").as_bytes()));
        hear(READY, "Nothing was pasted: what is on the clipboard couldn't be kept.")?;
        self.await_app()?;
        let chord = Chord { modifiers: vec![Modifier::Ctrl], key: Key::Char('v') };
        self.press(&chord, Duration::ZERO)?;
        hear(TAKEN, "The app didn't take the text on ctrl+v.")?;
        let in_steps = (self.app.input_traits)().reads_clipboard_in_steps;
        let quiet = Duration::from_millis(if in_steps { 150 } else { 10 });

        loop {
            news.try_iter().for_each(drop);
            self.await_idle()?;
            if news.recv_timeout(quiet).is_err() {
                break;
            }
        }
        drop(order);
        hear(RESTORED, "The text was pasted, but the clipboard may not be as it was.")
    }
}

/// The content in one of its forms.
struct Form {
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

fn serve(app: Pid, text: &str) -> Outcome {
    let link = Arc::new(Link::open()?);
    let Some(kept) = copy_clipboard(&link)? else { return Ok(()) };
    let form = |target| Form { target, kind: target, format: 8, data: text.into() };
    let pasted: Vec<_> = atoms(&link, &TEXT_TARGETS)?.into_iter().map(form).collect();
    link.set_selection_owner(link.own, link.atoms.CLIPBOARD, CURRENT_TIME)?.check()?;
    say(READY);

    let pasting = Arc::new(AtomicBool::new(true));
    let owner = if kept.is_empty() { NONE } else { link.own };
    let restorer = thread::spawn({
        let (link, pasting) = (Arc::clone(&link), Arc::clone(&pasting));
        move || -> Outcome {
            io::stdin().lines().map_while(io::Result::ok).for_each(drop);
            pasting.store(false, Ordering::SeqCst);
            // Taking it anew makes the app forget what it was offered.
            let clipboard = link.atoms.CLIPBOARD;
            link.exclusively(|| {
                if link.get_selection_owner(clipboard)?.reply()?.owner == link.own {
                    link.set_selection_owner(owner, clipboard, CURRENT_TIME)?;
                }
                Ok(())
            })?;
            say(RESTORED);
            Ok(())
        }
    });
    loop {
        match link.wait_for_event()? {
            Event::SelectionClear(_) => return restorer.join().unwrap_or(Ok(())),
            Event::SelectionRequest(request) => {
                let ours =
                    pasting.load(Ordering::SeqCst) && link.pid_of(request.requestor)? == Some(app);
                let given = answer(&link, &request, if ours { &pasted } else { &kept })?;
                if ours {
                    say(if given { TAKEN } else { ASKED });
                }
            }
            _ => {}
        }
    }
}

/// The helper may have gone.
fn say(word: &str) {
    writeln!(io::stdout(), "{word}").ok();
}

fn atoms(link: &Link, names: &[&str]) -> Outcome<Vec<Atom>> {
    names.iter().map(|name| Ok(link.intern_atom(false, name.as_bytes())?.reply()?.atom)).collect()
}

/// True if content was given.
fn answer(link: &Link, request: &SelectionRequestEvent, forms: &[Form]) -> Outcome<bool> {
    let &SelectionRequestEvent { time, requestor, selection, target, mut property, .. } = request;
    let form = forms.iter().find(|form| form.target == target);
    if let Some(Form { kind, format, data, .. }) = form {
        let length = (data.len() / usize::from(format / 8)) as u32;
        link.change_property(PropMode::REPLACE, requestor, property, *kind, *format, length, data)?;
    } else if target == link.atoms.TARGETS {
        let targets: Vec<_> = forms.iter().map(|form| form.target).chain([target]).collect();
        link.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &targets)?;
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
    link.tell(requestor, reply)?;
    link.sync()?;
    Ok(form.is_some())
}

/// `None` if the owner doesn't answer, or has more than can be served again.
fn copy_clipboard(link: &Link) -> Outcome<Option<Vec<Form>>> {
    let deadline = Instant::now() + PATIENCE;
    let Some(offer) = fetch(link, link.atoms.TARGETS, deadline)? else { return Ok(None) };
    let (skipped, mut forms) = (atoms(link, &NOT_CONTENT)?, Vec::new());
    let targets = offer.data.as_chunks().0.iter().map(|&bytes| Atom::from_ne_bytes(bytes));
    for target in targets.filter(|target| !skipped.contains(target)) {
        let Some(form) = fetch(link, target, deadline)? else { return Ok(None) };
        forms.push(form);
    }
    forms.retain(|form| form.kind != NONE);
    let had_content = !forms.is_empty();
    forms.retain(|form| form.data.len() + 64 < link.maximum_request_bytes());
    Ok((had_content != forms.is_empty()).then_some(forms))
}

/// `None` past the deadline. A form that the owner refuses has no kind.
fn fetch(link: &Link, target: Atom, deadline: Instant) -> Outcome<Option<Form>> {
    let slot = link.atoms._GLOVEBOX;
    let take = || -> Outcome<GetPropertyReply> {
        Ok(link.get_property(true, link.own, slot, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?)
    };
    link.convert_selection(link.own, link.atoms.CLIPBOARD, target, slot, CURRENT_TIME)?.check()?;
    let mut form = Form { target, kind: NONE, format: 8, data: Vec::new() };
    let mut in_parts = false;
    while Instant::now() < deadline {
        let part = match link.poll_for_event()? {
            Some(Event::SelectionNotify(_)) => take()?,
            Some(Event::PropertyNotify(new)) if in_parts && new.state == Property::NEW_VALUE => {
                take()?
            }
            Some(_) => continue,
            None => {
                thread::sleep(Duration::from_millis(1));
                continue;
            }
        };
        if part.type_ == link.atoms.INCR {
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
