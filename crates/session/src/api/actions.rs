//! Actions: from a script's terms to the protocol's, and what is kept of each.

use glovebox_protocol::{
    Acted, Action, AppCall, CellAddress, Chord, ElementRef, Error, ErrorKind, Key, Modifier,
    ReadMode, Result, Route, Target, Value, WindowId,
};
use glovebox_tree::{Index, NodeId, Point};

use super::desktop::{content, unexpected};
use super::request::{AppAddress, FirstCell, ScriptAction, ScriptTarget};
use super::targets::TargetUse;
use super::{Host, invalid};
use crate::limits;
use crate::outcome::Frame;

/// How often an action aims again at a target that the app has made anew.
const REDRAWS: usize = 4;

/// An action's targets, as they are resolved.
struct ResolvedTargets {
    handle: AppAddress,
    force: bool,
    purpose: TargetUse,
    /// The window of its elements.
    window: Option<WindowId>,
    indices: Vec<Index>,
    nodes: Vec<NodeId>,
    /// How a trace and the progress name each.
    labels: Vec<String>,
}

impl Host<'_> {
    pub(super) fn act(&mut self, handle: AppAddress, act: ScriptAction, force: bool) -> Result<()> {
        // Until the helper says where a text went, it may be a password.
        let known_secrets = self.outcome.secrets.len();
        self.outcome.secrets.extend(entered_text(&act));
        // Before it aims, since the helper checks a target against the last look at the app.
        if self.glances.is_due && !looks_first(&act) {
            self.glance(ReadMode::ForTarget);
        }
        let (mut action, mut resolved) = self.aim(handle, &act, force)?;
        let name: &str = (&action).into();
        let title = format!("{name} {}", resolved.labels.join(" to ")).trim_end().to_owned();
        self.progress(&title);
        self.cancellation.check()?;
        let is_asked_forward = action == Action::Activate;
        let address = AppAddress { window: resolved.window.or(handle.window), ..handle };
        let mut reply = self.call(address, AppCall::Act(action));
        for _ in 0..REDRAWS {
            // Nothing was sent. If the app has only made the target anew, it is still the target.
            let is_stale = reply.as_ref().is_err_and(|it| it.kind == ErrorKind::Stale);
            if !is_stale || resolved.nodes.is_empty() || self.snapshot(address).is_err() {
                break;
            }
            match self.aim(handle, &act, force)? {
                (_, again) if again.nodes == resolved.nodes || again.window != resolved.window => {
                    break;
                }
                again => (action, resolved) = again,
            }
            reply = self.call(address, AppCall::Act(action));
        }
        let mut acted = content!(Acted, reply).map_err(|mut error| {
            self.note_failure(handle, resolved.window, &title, &error);
            for &index in &resolved.indices {
                error = self.explain(handle, Some(index), error);
            }
            error
        })?;
        resolved.indices.iter().for_each(|&index| self.desktop.trees.note_acted_on(index));
        self.last_targets = resolved.indices;
        if !acted.secret {
            self.outcome.secrets.truncate(known_secrets);
        }
        if acted.route == Route::Foreground && !is_asked_forward {
            let name = &self.desktop.app(handle.pid).name;
            acted.note.get_or_insert_with(|| format!("{name} had to come to the front for this."));
        }
        self.mark_unread(handle, resolved.window);
        self.record(address, title, acted);
        self.glances.is_due &= may_bring_message(&act);
        Ok(())
    }

    fn aim(
        &mut self,
        handle: AppAddress,
        act: &ScriptAction,
        force: bool,
    ) -> Result<(Action, ResolvedTargets)> {
        let is_entry = matches!(act, ScriptAction::SetValue(..) | ScriptAction::Focus(_));
        let purpose = if is_entry { TargetUse::Fill } else { TargetUse::Act };
        let (window, indices, nodes, labels) = Default::default();
        let mut resolved =
            ResolvedTargets { handle, force, purpose, window, indices, nodes, labels };
        Ok((self.action(act.clone(), &mut resolved)?, resolved))
    }

    /// Errors of other kinds come before anything is sent to the app.
    pub(super) fn note_failure(
        &mut self,
        at: AppAddress,
        window: Option<WindowId>,
        title: &str,
        error: &Error,
    ) {
        if matches!(error.kind, ErrorKind::Failed | ErrorKind::Timeout) {
            self.mark_unread(at, window);
        }
        if self.cancellation.ended().is_some() {
            self.outcome.note(&format!("{title} was cut short, and may be done in part."));
        }
    }

    pub(super) fn note_once(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.outcome.note(&note);
            self.notes.push(note);
        }
    }

    pub(super) fn record(
        &mut self,
        address: AppAddress,
        title: String,
        Acted { note, point, .. }: Acted,
    ) {
        self.outcome.actions += 1;
        self.glances.acted_on = Some(AppAddress { window: None, ..address });
        self.glances.is_due = true;
        note.into_iter().for_each(|note| self.note_once(note));
        if self.cancellation.options.record_frames
            && self.outcome.frames.len() < limits::TRACE_FRAMES
        {
            // The action is done, so a window that it closed must not fail it.
            let shot = self.call(address, AppCall::Screenshot { region: None, labels: Vec::new() });
            let frame =
                content!(Screenshot, shot).map(|it| Frame { action: title, png: it.png.0, point });
            self.outcome.frames.extend(frame);
        }
    }

    fn action(&mut self, act: ScriptAction, resolved: &mut ResolvedTargets) -> Result<Action> {
        Ok(match act {
            ScriptAction::Click { target, button, count, modifiers, duration_ms: hold_ms } => {
                let modifiers = modifiers.iter().map(|it| it.parse()).collect::<Result<_>>()?;
                let target = self.target(&target, resolved)?;
                Action::Click { target, button, count, modifiers, hold_ms }
            }
            ScriptAction::Hover(target) => {
                Action::Hover { target: self.target(&target, resolved)? }
            }
            ScriptAction::Scroll { target, direction, amount } => {
                let target = target
                    .map_or_else(|| self.middle(resolved.handle).map(ScriptTarget::Point), Ok)?;
                Action::Scroll { target: self.target(&target, resolved)?, direction, amount }
            }
            ScriptAction::Drag(stops) => {
                let path = stops.iter().map(|stop| self.target(stop, resolved));
                Action::Drag { path: path.collect::<Result<_>>()? }
            }
            ScriptAction::SetValue(target, value, as_text) => {
                Action::SetValue { element: self.element_ref(&target, resolved)?, value, as_text }
            }
            ScriptAction::SetTable(target, rows, first, as_text) => {
                let at = match first {
                    FirstCell::Name(name) => name.parse()?,
                    FirstCell::Place(row, column) => CellAddress { row, column },
                };
                Action::SetTable {
                    element: self.element_ref(&target, resolved)?,
                    rows,
                    at,
                    as_text,
                }
            }
            ScriptAction::ChooseFile(path, timeout) => Action::ChooseFile {
                path,
                timeout_ms: timeout.unwrap_or(limits::FILE_DIALOG_WAIT_MS),
            },
            ScriptAction::Focus(target) => {
                Action::Focus { element: self.element_ref(&target, resolved)? }
            }
            ScriptAction::SelectText {
                target,
                text,
                prefix,
                suffix,
                selection_type: selection,
            } => {
                let element = self.element_ref(&target, resolved)?;
                Action::SelectText { element, text, prefix, suffix, selection }
            }
            ScriptAction::PerformSecondaryAction(target, action) => {
                Action::PerformSecondaryAction {
                    element: self.element_ref(&target, resolved)?,
                    action,
                }
            }
            ScriptAction::PressKey(chord, hold_ms) => {
                Action::PressKey { chord: chord.parse()?, hold_ms }
            }
            ScriptAction::TypeText(text) => Action::TypeText { text },
            ScriptAction::Paste(text) => Action::Paste { text },
            ScriptAction::Activate => Action::Activate,
            ScriptAction::Quit => Action::Quit,
        })
    }

    fn target(&mut self, target: &ScriptTarget, resolved: &mut ResolvedTargets) -> Result<Target> {
        let ScriptTarget::Point(point) = *target else {
            return self.element_ref(target, resolved).map(Target::Element);
        };
        resolved.labels.push(format!("[{}, {}]", point.x, point.y));
        Ok(Target::Point(point))
    }

    fn element_ref(
        &mut self,
        target: &ScriptTarget,
        resolved: &mut ResolvedTargets,
    ) -> Result<ElementRef> {
        let known = match *target {
            ScriptTarget::Index(index) => self.desktop.trees.last_met(index),
            _ => None,
        };
        let mut element = self.element(resolved.handle, target, resolved.purpose)?;
        let name = known.map(|(label, name)| {
            element.label = label;
            name
        });
        if *resolved.window.get_or_insert(element.window.1) != element.window.1 {
            let cause = format!("{} is in another window than the drag's start.", element.label);
            return Err(invalid(cause, "A drag stays in one window: use cut and paste."));
        }
        resolved.indices.push(element.index);
        resolved.nodes.push(element.node);
        resolved.labels.push(element.label.clone());
        Ok(ElementRef { node: element.node, label: element.label, name, force: resolved.force })
    }

    fn middle(&mut self, address: AppAddress) -> Result<Point> {
        let snapshot = self.snapshot(address)?;
        let window = snapshot.windows.iter().find(|it| it.id == snapshot.window);
        let window = window.ok_or_else(unexpected)?;
        Ok(Point { x: window.width as i32 / 2, y: window.height as i32 / 2 })
    }
}

/// A target that is a query takes a look at the app anyway.
fn looks_first(act: &ScriptAction) -> bool {
    use ScriptAction::*;
    let (Click { target, .. } | Hover(target) | SetValue(target, ..) | Focus(target)) = act else {
        return false;
    };
    matches!(target, ScriptTarget::Query { .. })
}

/// Not what only moves about or fills a field, which a script may do by the thousand.
fn may_bring_message(act: &ScriptAction) -> bool {
    match act {
        ScriptAction::Click { .. } | ScriptAction::Drag(_) | ScriptAction::ChooseFile(..) => true,
        ScriptAction::PerformSecondaryAction(..) => true,
        ScriptAction::TypeText(text) => text.contains('\n'),
        ScriptAction::PressKey(..) => entered_text(act).is_none(),
        _ => false,
    }
}

fn entered_text(act: &ScriptAction) -> Option<String> {
    match act {
        ScriptAction::TypeText(text)
        | ScriptAction::Paste(text)
        | ScriptAction::SetValue(_, Value::Text(text), _) => Some(text.clone()),
        ScriptAction::SetValue(_, Value::Number(number), _) => Some(number.to_string()),
        ScriptAction::PressKey(chord, _) => {
            let Chord { modifiers, key } = chord.parse().ok()?;
            let (Key::Char(typed) | Key::Keypad(typed)) = key else { return None };
            let is_shortcut = modifiers.iter().any(|it| *it != Modifier::Shift);
            (!is_shortcut && !typed.is_control()).then(|| typed.to_string())
        }
        _ => None,
    }
}
