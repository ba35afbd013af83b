//! Actions on a page's elements. Text and clicks go in as input events, which a page takes for a person's.

use std::time::Duration;

use glovebox_backend::{Delivery, ElementOp, Gesture};
use glovebox_protocol::{Button, Error, ErrorKind, MOMENT, Result};
use glovebox_tree::{NodeId, Point, quote};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::{Asked, Fault};
use crate::frame::{ANSWER_TIME, Frame, Link};

/// For a window that has just been engaged to tell its page, and for the browser to hand the focus over.
const FOCUS_ARRIVES: [Duration; 2] = [Duration::from_millis(60), Duration::from_millis(500)];
/// The protocol's bit for the key of the system's shortcuts.
const PRIMARY: u8 = if cfg!(target_os = "macos") { 4 } else { 2 };

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    None,
    Unfocused,
    Pick,
    Type,
    SelectAndType,
}

/// `focus_page` takes the keyboard from the browser's own controls.
pub fn perform(
    link: Link,
    frame: &Frame,
    node: NodeId,
    op: &ElementOp,
    focus_page: &dyn Fn() -> Result<Delivery>,
) -> Asked<Delivery> {
    let act = |function, arguments| match frame.ask::<Option<String>>(link, function, arguments) {
        // What the action set off has opened a dialog.
        Err(Fault::Dialog) => Ok(Delivery::Sent),
        refusal => Ok(refusal?.map_or(Delivery::Sent, Delivery::Declined)),
    };
    if link.browser.state.lock().dialogs.contains(&link.tab.id) {
        return Err(Fault::Dialog);
    }
    match op {
        ElementOp::Press => act("press", json!([node])),
        ElementOp::Choose => act("choose", json!([node])),
        ElementOp::Focus => {
            let focused = act("focus", json!([node]))?;
            if focused == Delivery::Sent && !has_focus(link, frame, FOCUS_ARRIVES[0])? {
                let _ = focus_page()?;
                has_focus(link, frame, FOCUS_ARRIVES[1])?;
                return act("focus", json!([node]));
            }
            Ok(focused)
        }
        ElementOp::ScrollIntoView => act("scrollIntoView", json!([node, false])),
        ElementOp::ScrollToMiddle => act("scrollIntoView", json!([node, true])),
        ElementOp::ScrollBy { widths, heights } => act("scrollBy", json!([node, widths, heights])),
        ElementOp::ScrollBack => act("scrollBack", json!([])),
        ElementOp::SetNumber(number) => act("pick", json!([node, number.to_string()])),
        ElementOp::SelectRange(range) => act("select", json!([node, range.start, range.end])),
        ElementOp::SetText(text) => match begin_entry(link, frame, node, text, focus_page)? {
            Entry::None | Entry::Unfocused => Ok(Delivery::Declined("it takes no text".into())),
            // Typing it instead would leave a part of it behind.
            Entry::Pick => match act("pick", json!([node, text]))? {
                Delivery::Declined(reason) => {
                    let cause = format!("The field can't hold {}: {reason}.", quote(text));
                    Err(Error::new(ErrorKind::Invalid, cause, "").into())
                }
                sent => Ok(sent),
            },
            Entry::Type => send(link, typing(text)),
            Entry::SelectAndType => {
                let all = json!({"key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65, "modifiers": PRIMARY, "commands": ["selectAll"]});
                let selected = send(link, key(all))?;
                let is_pasted =
                    !text.is_empty() && frame.ask(link, "pasteInto", json!([node, text]))?;
                if is_pasted { Ok(selected) } else { send(link, typing(text)) }
            }
        },
        ElementOp::InsertText(text) => {
            send(link, vec![("Input.insertText", json!({"text": text}))])
        }
        ElementOp::Named(name) if matches!(name.as_str(), "increment" | "decrement") => {
            let (arrow, code) =
                if name == "increment" { ("ArrowUp", 38) } else { ("ArrowDown", 40) };
            match perform(link, frame, node, &ElementOp::Focus, focus_page)? {
                Delivery::Sent => send(
                    link,
                    key(json!({"key": arrow, "code": arrow, "windowsVirtualKeyCode": code})),
                ),
                declined => Ok(declined),
            }
        }
        ElementOp::Named(_) | ElementOp::GoToCell(_) => {
            Ok(Delivery::Declined("it has no such action".into()))
        }
    }
}

fn begin_entry(
    link: Link,
    frame: &Frame,
    node: NodeId,
    text: &str,
    focus_page: &dyn Fn() -> Result<Delivery>,
) -> Asked<Entry> {
    let begin = || frame.ask(link, "beginEntry", json!([node, text.chars().count()]));
    match begin()? {
        Entry::Unfocused => {
            let _ = perform(link, frame, node, &ElementOp::Focus, focus_page)?;
            begin()
        }
        entry => Ok(entry),
    }
}

fn has_focus(link: Link, frame: &Frame, limit: Duration) -> Asked<bool> {
    let wait = link.progress.wait("the page to have the keyboard", limit).every(MOMENT);
    match wait.until(|| frame.ask(link, "hasFocus", json!([]))) {
        Err(Fault::Dialog) => Ok(true),
        has_focus => has_focus,
    }
}

type Command = (&'static str, Value);

/// The last character is a key, for the pages that act only on those.
fn typing(text: &str) -> Vec<Command> {
    let Some(last) = text.chars().next_back() else {
        return key(json!({"key": "Backspace", "code": "Backspace", "windowsVirtualKeyCode": 8}));
    };
    let (start, end) = text.split_at(text.len() - usize::from(last.is_ascii_alphanumeric()));
    let mut commands =
        Vec::from_iter((!start.is_empty()).then(|| ("Input.insertText", json!({"text": start}))));
    if !end.is_empty() {
        let (capital, kind) =
            (last.to_ascii_uppercase(), if last.is_ascii_digit() { "Digit" } else { "Key" });
        let code = format!("{kind}{capital}");
        commands.extend(key(json!({"key": end, "text": end, "code": code, "windowsVirtualKeyCode": u32::from(capital)})));
    }
    commands
}

fn key(fields: Value) -> Vec<Command> {
    let event = |kind: &str| {
        let mut event = fields.clone();
        event["type"] = kind.into();
        ("Input.dispatchKeyEvent", event)
    };
    vec![event("keyDown"), event("keyUp")]
}

/// Its point and count, unless it is one that the browser itself may have a part in.
pub fn plain_click(gesture: &Gesture) -> Option<(Point, u8)> {
    match gesture {
        Gesture::Click {
            at, button: Button::Left, count, modifiers, hold: Duration::ZERO, ..
        } if modifiers.is_empty() => Some((*at, *count)),
        _ => None,
    }
}

pub fn click(link: Link, [x, y]: [f64; 2], count: u8) -> Asked<Delivery> {
    let event = |kind, button, buttons: u8, count: u8| {
        let force = f64::from(buttons) / 2.0;
        (
            "Input.dispatchMouseEvent",
            json!({"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "force": force, "clickCount": count}),
        )
    };
    let presses = (1..=count).flat_map(|it| {
        [event("mousePressed", "left", 1, it), event("mouseReleased", "left", 0, it)]
    });
    send(link, [event("mouseMoved", "none", 0, 0)].into_iter().chain(presses).collect())
}

/// The browser answers each once the page has handled it.
fn send(link: Link, commands: Vec<Command>) -> Asked<Delivery> {
    let answers = Vec::from_iter(
        commands.into_iter().map(|(method, params)| link.send(&link.tab.session, method, params)),
    );
    match answers.iter().try_for_each(|it| link.wait(it, ANSWER_TIME).map(drop)) {
        // The input may have opened a dialog, or closed the tab.
        Ok(()) | Err(Fault::Dialog | Fault::Gone) => Ok(Delivery::Sent),
        Err(fault) => Err(fault),
    }
}
