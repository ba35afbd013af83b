//! Checking and unchecking.

use std::time::Duration;

use glovebox_protocol::{Acted, ErrorKind, Result, Route};
use glovebox_tree::{Node, Point, Role, States};

use super::choice::ChoiceEditor;
use super::shown::did_not_take;
use crate::aim::placement::Aim;
use crate::deliver::route::{Sender, acted, both};
use crate::input::pointer::plain_click;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;

/// In pixels, with the space around it.
const MOST_BOX_SIZE: i32 = 24;

/// Editors update their toolbars on timers, which in LibreOffice add up to about 450 ms.
const TOOLBAR_LAG: Duration = Duration::from_millis(700);

/// Whether it may show the state of something else, such as the selected text.
fn follows_selection(LiveElement { tree, node, .. }: &LiveElement) -> bool {
    let is_editor = |it: &Node| it.states.contains(States::EDITABLE) && it.role != Role::TextField;
    tree.ancestors(node.id).any(|above| above.role == Role::Toolbar)
        || (node.role == Role::ToggleButton && tree.focused().is_some_and(|it| is_editor(it)))
}

pub struct FlagEditor<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub choices: &'a ChoiceEditor<'a>,
}

impl FlagEditor<'_> {
    /// A row or a cell with a check box that is no element of its own.
    pub fn check_item(&self, live: &LiveElement, wanted: bool) -> Result<Acted> {
        let cells = || live.tree.children(&live.node).filter(|it| it.role == Role::Cell);
        let has_box = |node: &Node| {
            node.states.intersects(States::CHECKABLE | States::CHECKED | States::MIXED)
        };
        let cell = cells()
            .find(|it| has_box(it))
            .or(cells().find(|it| it.name.is_empty()))
            .or(cells().next());
        let item = cell.map_or(live.clone(), |cell| live.sibling(cell));
        let is_known = self.sources.traits_at(item.node.id).marks_editable_cells;
        if is_known && !has_box(&item.node) && (!item.node.name.is_empty() || item.is_in_document())
        {
            return Err(live.error(
                ErrorKind::NotReady,
                "has no check box",
                "To select it, click it.",
            ));
        }
        let took = |node: &Option<Node>| {
            let state = if wanted { States::CHECKED } else { States::empty() };
            node.as_ref()
                .is_some_and(|node| node.states & (States::CHECKED | States::MIXED) == state)
        };
        if took(&self.sources.reread(item.node.id)?) {
            return Ok(acted(Route::Accessibility));
        }
        let mut at = self.aim.exposed_point(&item, |_| false)?;
        // The box stands before the text.
        if let Some(frame) =
            self.aim.placement(&item)?.map(|it| it.frame).filter(|_| !item.node.name.is_empty())
        {
            at = Point { x: at.x.min(frame.x + frame.height.min(MOST_BOX_SIZE) / 2), ..at };
        }
        let done = self.sender.send(&item.window, &plain_click(&item, at))?;
        if took(&self.waiter.read_back(|| self.sources.reread(item.node.id), took)?) {
            Ok(done)
        } else {
            Err(did_not_take(live, None))
        }
    }

    /// The node, once the app has had the time to update it after the last action.
    fn caught_up(&self, live: &LiveElement) -> Result<Option<Node>> {
        let Waiter { progress, changes, .. } = *self.waiter;
        let age = progress.since(changes.last_activity().acted);
        progress.sleep("a toolbar to catch up", TOOLBAR_LAG.saturating_sub(age))?;
        self.waiter.settle()?;
        self.sources.reread(live.node.id)
    }

    pub fn set_flag(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let wanted = match text.to_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" | "1" => States::CHECKED,
            "false" | "off" | "no" | "unchecked" | "0" => States::empty(),
            _ => {
                return Err(live.error(
                    ErrorKind::Invalid,
                    "is either on or off",
                    "Give true or false.",
                ));
            }
        };
        let state = |node: &Node| node.states & (States::CHECKED | States::MIXED);
        let caught_up = if follows_selection(live) { self.caught_up(live)? } else { None };
        let mut now = state(caught_up.as_ref().unwrap_or(&live.node));
        let mut done = acted(Route::Accessibility);
        if live.node.role == Role::RadioButton && wanted.is_empty() && now != wanted {
            return Err(live.error(
                ErrorKind::Invalid,
                "can't be turned off",
                "Choose another of its group.",
            ));
        }
        // A box with a mixed state may need two clicks.
        for _ in 0..2 {
            if now == wanted {
                break;
            }
            done = both(done, self.choices.click_or_choose(live)?);
            let after = self.waiter.read_back(
                || self.sources.reread(live.node.id),
                |node| node.as_ref().is_none_or(|node| state(node) != now),
            )?;
            // A menu goes away with the click.
            let before = std::mem::replace(&mut now, after.as_ref().map_or(wanted, state));
            if before == now {
                break;
            }
        }
        if now == wanted { Ok(done) } else { Err(did_not_take(live, None)) }
    }
}
