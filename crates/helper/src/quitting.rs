//! Asking an app to quit as a person would: by its close buttons, one window at a time.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{Caller, Driver, Seen, Window};
use glovebox_protocol::{
    Action, AppCall, Button, ElementRef, Error, ErrorKind, Ocr, Progress, ReadMode, Reply, Result,
    Target, WindowId,
};
use glovebox_tree::{Node, NodeId, Role, States};

/// A window that is still open after this long, in an app that is at rest, is staying.
const CLOSE_TIME: Duration = Duration::from_secs(3);
/// The same in an app that is busy.
const BUSY_TIME: Duration = Duration::from_secs(10);
/// A new window that lasts this long is a question, and no passing notice.
const QUESTION_TIME: Duration = Duration::from_secs(1);
/// Some apps close only the document, and keep its window under another title.
const MOST_REQUESTS: usize = 3;
/// What the button is called that takes the request back. Closing the question or pressing Escape
/// won't do: some apps take that for "Don't save".
const TAKES_BACK: &str = "cancel|stay|stay on page|keep editing|don't close|don't quit|abbrechen|\
    annuler|cancelar|annulla|annuleren|anuluj|avbryt|отмена|отменить|キャンセル|取消|취소";

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// An app that declines is left as it was.
    Request,
    /// The app is ended afterwards, so as many of its windows as will close should.
    Order,
}

pub struct Quitter {
    pub driver: Arc<Driver>,
    pub manner: Manner,
    pub progress: Progress,
}

enum Response {
    Closed,
    Retitled,
    /// In that window, which may be the one that was asked to close.
    Question(WindowId),
}

impl Quitter {
    /// Where an app outlives its windows, as on macOS, it is then asked to quit as a whole.
    pub fn ask(&self) -> Result<()> {
        if self.close_windows()? { self.driver.windows().quit() } else { Ok(()) }
    }

    /// Whether all have closed.
    fn close_windows(&self) -> Result<bool> {
        let mut unasked = Vec::from_iter(self.windows()?.iter().map(|window| window.id));
        loop {
            let open = self.windows()?;
            let is_next = |it: &&Window| unasked.contains(&it.id) && self.may_close(it, &open);
            let Some(window) = open.iter().find(is_next) else { return Ok(open.is_empty()) };
            unasked.retain(|id| *id != window.id);
            // A form's own Cancel button would discard the form.
            let is_request = self.manner == Manner::Request;
            let may_ask_inside = is_request && self.cancel_button(window.id)?.is_none();
            let Some(question) = self.close(window.id)? else { continue };
            let is_in_the_way = is_request || !unasked.is_empty();
            if is_in_the_way && (question != window.id || may_ask_inside) {
                self.take_back(question)?;
            }
            if is_request {
                return Ok(self.windows()?.is_empty());
            }
        }
    }

    /// A palette goes with its owner. An open dialog may hold work of its own.
    fn may_close(&self, window: &Window, open: &[Window]) -> bool {
        let blocks = |it: &Window| {
            it.modal && it.id != window.id && it.owner.map_or(!window.modal, |it| it == window.id)
        };
        let is_last = open.len() == 1;
        let may_close_dialog = is_last || self.manner == Manner::Order;
        !open.iter().any(blocks)
            && if window.modal { may_close_dialog } else { window.owner.is_none() }
    }

    /// Gives the window in which the app may be asking something, if this one stays.
    fn close(&self, id: WindowId) -> Result<Option<WindowId>> {
        for _ in 0..MOST_REQUESTS {
            let before = self.windows()?;
            self.driver.windows().close(id)?;
            match self.await_response(id, &before)? {
                Response::Closed => return Ok(None),
                Response::Question(window) => return Ok(Some(window)),
                Response::Retitled => {}
            }
        }
        Ok(Some(id))
    }

    fn await_response(&self, id: WindowId, before: &[Window]) -> Result<Response> {
        let title = |all: &[Window]| all.iter().find(|it| it.id == id).map(|it| it.title.clone());
        let (progress, wait) =
            (&self.progress, self.progress.wait("a window to close", Duration::MAX));
        let (start, mut new_since) = (progress.now(), None);
        loop {
            let open = self.windows()?;
            let new = open.iter().find(|window| before.iter().all(|old| old.id != window.id));
            new_since = new.and(new_since.or(Some(progress.now())));
            match (new.zip(new_since), title(&open)) {
                (Some((new, since)), _) if progress.since(since) > QUESTION_TIME => {
                    return Ok(Response::Question(new.id));
                }
                (Some(_), _) => {}
                (None, None) => return Ok(Response::Closed),
                (None, now) if progress.since(start) > CLOSE_TIME => {
                    let is_staying = progress.since(start) > BUSY_TIME || self.is_at_rest();
                    if is_staying && self.windows()? == open {
                        let is_same = now == title(before);
                        return Ok(if is_same {
                            Response::Question(id)
                        } else {
                            Response::Retitled
                        });
                    }
                }
                (None, Some(_)) => {}
            }
            wait.pause()?;
        }
    }

    /// A question with no such button stays open, for the next user.
    fn take_back(&self, question: WindowId) -> Result<()> {
        let Some((node, mut seen)) = self.cancel_button(question)? else { return Ok(()) };
        let target = Target::Element(ElementRef { node, ..ElementRef::default() });
        let (button, modifiers) = (Button::Left, Vec::new());
        let click = Action::Click { target, button, count: 1, modifiers, hold_ms: 0 };
        if self.call(Some(question), &AppCall::Act(click), &mut seen).is_ok() {
            self.is_at_rest();
        }
        self.progress.check()
    }

    /// Never that of a progress bar, which may be saving.
    fn cancel_button(&self, window: WindowId) -> Result<Option<(NodeId, Seen)>> {
        let (read, mut seen) = (
            AppCall::Read { ocr: Ocr::Auto, mode: ReadMode::Settled, sought: None },
            Seen::default(),
        );
        let Ok(Reply::Snapshot(snapshot)) = self.call(Some(window), &read, &mut seen) else {
            return self.progress.check().map(|()| None);
        };
        let shown =
            || snapshot.update.nodes.iter().filter(|it| !it.states.contains(States::HIDDEN));
        let is_at_work = shown().any(|node| node.role == Role::ProgressBar);
        Ok(shown().find(|node| !is_at_work && takes_back(node)).map(|node| (node.id, seen)))
    }

    fn is_at_rest(&self) -> bool {
        let settle = AppCall::Settle { timeout_ms: QUESTION_TIME.as_millis() as u64 };
        self.call(None, &settle, &mut Seen::default()) == Ok(Reply::Flag(true))
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.driver.windows().list()
    }

    fn call(&self, window: Option<WindowId>, call: &AppCall, seen: &mut Seen) -> Result<Reply> {
        let before_foreground = &|reason: &str| Err(Error::new(ErrorKind::Denied, reason, ""));
        let mut caller =
            Caller { progress: &self.progress, seen, before_foreground, on_foreground: &|| {} };
        self.driver.call(window, call, &mut caller)
    }
}

fn takes_back(node: &Node) -> bool {
    let name = node.name.trim().to_lowercase().replace('’', "'");
    (node.role == Role::Button || node.states.contains(States::OCR))
        && TAKES_BACK.split('|').any(|known| known == name)
}
