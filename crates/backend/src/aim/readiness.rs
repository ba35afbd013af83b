//! Whether an element can take an action: one table for all actions, checked against the live app.

use std::sync::Arc;

use Requirement::*;
use glovebox_protocol::{ElementRef, Error, ErrorKind, Result, Target};
use glovebox_tree::{Node, NodeId, Point, Role, States, is_list_marker, quote};

use crate::live::LiveElement;
use crate::open_windows::{OpenWindows, behind, check_unblocked};
use crate::source::{ChangeLog, Sources};
use crate::tree::Tree;
use crate::trees::Trees;
use crate::{Seen, Window, Windows};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Requirement {
    /// It is still in its window, and still shows the same item.
    Attached,
    Visible,
    /// No modal dialog is in front of it.
    Reachable,
    Enabled,
    Editable,
    /// It is in view, has stopped moving, and nothing covers it.
    Exposed,
}

pub const READINESS: [(&str, &[Requirement]); 9] = [
    ("click", &[Attached, Visible, Reachable, Enabled, Exposed]),
    ("drag", &[Attached, Visible, Reachable, Enabled, Exposed]),
    ("hover", &[Attached, Visible, Reachable, Exposed]),
    ("scroll", &[Attached, Visible, Reachable, Exposed]),
    ("setValue", &[Attached, Visible, Reachable, Enabled, Editable, Exposed]),
    ("setTable", &[Attached, Visible, Reachable, Enabled, Exposed]),
    ("focus", &[Attached, Visible, Reachable, Enabled]),
    ("selectText", &[Attached, Visible, Reachable, Enabled, Exposed]),
    ("performSecondaryAction", &[Attached, Visible, Reachable, Enabled, Exposed]),
];

/// How many nodes of a row are read to tell which item it shows.
const ITEM_NODES: usize = 12;

pub enum PointerTarget {
    Element(LiveElement),
    Point(Window, Point),
}

impl PointerTarget {
    pub fn window(&self) -> &Window {
        match self {
            PointerTarget::Element(live) => &live.window,
            PointerTarget::Point(window, _) => window,
        }
    }
}

pub struct Readiness<'a> {
    pub sources: Sources<'a>,
    pub windows: &'a dyn Windows,
    pub changes: &'a ChangeLog,
    pub open: &'a OpenWindows<'a>,
    pub trees: &'a Trees<'a>,
}

impl Readiness<'_> {
    pub fn pointer_target(
        &self,
        action: &str,
        target: &Target,
        seen: &Seen,
    ) -> Result<PointerTarget> {
        match target {
            Target::Element(element) => {
                self.ready(action, element, seen).map(PointerTarget::Element)
            }
            Target::Point(point) => self.point_target(*point),
        }
    }

    fn point_target(&self, point: Point) -> Result<PointerTarget> {
        let label = format!("[{}, {}]", point.x, point.y);
        let window = self.open.unblocked(&label)?;
        if !window.bounds().contains(point) && !self.windows.on_popup(window.id, point) {
            let cause = format!(
                "{label} is outside the window, whose image is {}x{}.",
                window.width, window.height
            );
            return Err(Error::new(
                ErrorKind::Invalid,
                cause,
                "Give pixels of that image, or an element.",
            ));
        }
        Ok(PointerTarget::Point(window, point))
    }

    /// Makes the action's checks, but for `Exposed`, which comes with choosing a route.
    pub fn ready(&self, action: &str, element: &ElementRef, seen: &Seen) -> Result<LiveElement> {
        let open = self.open.list()?;
        let live = self.attached(element, &open, seen)?;
        check_same_name(action, &live, element)?;
        check(action, &live, &open)?;
        Ok(live)
    }

    fn attached(&self, element: &ElementRef, open: &[Window], seen: &Seen) -> Result<LiveElement> {
        let id = element.node;
        let gone = || {
            Error::new(
                ErrorKind::Stale,
                format!("{} is gone.", element.label),
                "Read the app again.",
            )
        };
        let (holder, known) = seen.holder(id).ok_or_else(gone)?;
        let window = open.iter().find(|window| window.id == holder).ok_or_else(gone)?;
        let is_word = known.get(id).is_some_and(|node| node.states.contains(States::OCR));
        let tree = match is_word {
            true => self.trees.with_words(
                window,
                &self.trees.refresh(window)?,
                seen.views[&holder].ocr,
            )?,
            false if self.sources.traits_at(id).is_inside_app => self.trees.refresh(window)?,
            false => match self.confirmed(self.trees.recent(window)?, id)? {
                Some(tree) => tree,
                None => self.trees.refresh(window)?,
            },
        };
        let node = tree.get(id).ok_or_else(gone)?;
        let live = LiveElement {
            label: element.label.clone(),
            force: element.force,
            ..LiveElement::new(window, &tree, node)
        };
        match item_key(&tree, id) {
            Some(now) if item_key(&known, id).is_some_and(|was| was.name != now.name) => Err(live
                .error(
                    ErrorKind::Stale,
                    &format!("now belongs to another item, {}", quote(&now.name)),
                    "Read the app again.",
                )),
            _ => Ok(live),
        }
    }

    /// The tree, if the app agrees with it about the element, its row and its ancestors.
    fn confirmed(&self, tree: Arc<Tree>, id: NodeId) -> Result<Option<Arc<Tree>>> {
        if !tree.holds(id) {
            return Ok(None);
        }
        let path: Vec<_> = [id].into_iter().chain(tree.ancestors(id).map(|node| node.id)).collect();
        let row = item_around(&tree, id)
            .into_iter()
            .flat_map(|item| tree.shown_from(item).take(ITEM_NODES));
        let ids: Vec<_> = path.iter().copied().chain(row.map(|node| node.id)).collect();
        let live = self.sources.read(&ids)?;
        let agrees = ids.iter().zip(&live).enumerate().all(|(position, (&id, now))| {
            let (Some(was), Some(now)) = (tree.get(id), now) else { return false };
            // A popup hangs below the root only in the mirror.
            let linked = !(1..path.len() - 1).contains(&position)
                || now.children.contains(&path[position - 1]);
            // A new child may cover the element.
            let grew = was.unread_children == 0
                && position > 0
                && position < path.len()
                && now.children.iter().any(|&child| !tree.holds(child));
            linked
                && !grew
                && (&was.name, &was.value, was.states) == (&now.name, &now.value, now.states)
        });
        if !agrees {
            self.changes.invalidate(&ids);
        }
        Ok(agrees.then_some(tree))
    }
}

/// A long list reuses its rows as it scrolls.
pub fn check_same_item(sources: Sources, live: &LiveElement) -> Result<()> {
    let Some(key) = item_key(&live.tree, live.node.id) else { return Ok(()) };
    let now = sources.reread(key.id)?;
    if now.is_some_and(|now| now.name == key.name) {
        return Ok(());
    }
    Err(live.error(
        ErrorKind::Stale,
        "was given to another item as its list scrolled",
        "Read the app again.",
    ))
}

/// An element that the app has renamed may do something else now. A count in a name may change,
/// unless that is what tells it from the others.
fn check_same_name(action: &str, live: &LiveElement, element: &ElementRef) -> Result<()> {
    use Role::*;
    let LiveElement { tree, node, .. } = live;
    let goes_by_name = node.role.is_checkable()
        || matches!(node.role, Button | Link | MenuItem | Text | Image | Group);
    let Some(was) =
        element.name.as_ref().filter(|was| goes_by_name && !was.is_empty() && **was != node.name)
    else {
        return Ok(());
    };
    let words = |name: &str| name.replace(|letter: char| !letter.is_alphabetic(), "");
    let now = words(&node.name);
    let is_lookalike = |other: &Arc<Node>| {
        other.id != node.id && other.role == node.role && words(&other.name) == now
    };
    if matches!(action, "hover" | "scroll")
        || (words(was) == now && !tree.shown().any(is_lookalike))
    {
        return Ok(());
    }
    let clause = format!("has been renamed {}", quote(&node.name));
    Err(live.error(ErrorKind::Stale, &clause, "Read the app again."))
}

fn item_around(tree: &Tree, id: NodeId) -> Option<NodeId> {
    tree.get(id)
        .into_iter()
        .chain(tree.ancestors(id))
        .find(|node| node.role.is_item())
        .map(|item| item.id)
}

/// The first text of the row that holds the element. A toolkit may have reused the row.
fn item_key(tree: &Tree, id: NodeId) -> Option<&Arc<Node>> {
    let mut parts = tree.shown_from(item_around(tree, id)?).take(ITEM_NODES);
    // A spreadsheet's cell is named by its address, and its row's first cell changes with scrolling.
    parts
        .find(|node| !node.name.is_empty() && !is_list_marker(&node.name))
        .filter(|node| node.value.is_none())
}

pub fn check(action: &str, live: &LiveElement, open: &[Window]) -> Result<()> {
    let mut checks =
        READINESS.iter().filter(|(name, _)| *name == action).flat_map(|(_, checks)| *checks);
    checks.try_for_each(|&check| verify(check, live, open))
}

fn verify(check: Requirement, live: &LiveElement, open: &[Window]) -> Result<()> {
    let LiveElement { tree, node, .. } = live;
    let path =
        || [node].into_iter().chain(tree.ancestors(node.id)).filter(|above| above.id != tree.root);
    let unready = |clause, hint| Err(live.error(ErrorKind::NotReady, clause, hint));
    match check {
        Visible if path().any(|node| node.states.contains(States::HIDDEN)) => {
            unready("is hidden now", "Open the tab, menu or panel that holds it.")
        }
        Reachable => {
            check_unblocked(open, &live.window, &live.label)?;
            modal_over(live).map_or(Ok(()), |dialog| Err(behind(&live.label, &quote(&dialog.name))))
        }
        Enabled if path().any(|node| node.states.contains(States::DISABLED)) => unready(
            "is disabled",
            "Do what enables it first; a query as the target waits for that.",
        ),
        // A date field is edited through its parts, and a page's combo box through its list.
        Editable
            if node.states.contains(States::READ_ONLY)
                && !(node.role == Role::ComboBox && live.is_in_document())
                && !tree.shown_from(node.id).any(|it| it.role == Role::SpinButton) =>
        {
            unready("is read-only", "Find the control that changes it.")
        }
        _ => Ok(()),
    }
}

/// A modal dialog that is drawn inside the window. One in a web page blocks only that page.
fn modal_over(live: &LiveElement) -> Option<&Arc<Node>> {
    let LiveElement { tree, node, .. } = live;
    let is_modal = |it: &&Arc<Node>| {
        it.id != tree.root
            && it.states.contains(States::MODAL)
            && matches!(it.role, Role::Dialog | Role::Alert)
    };
    let in_menu = tree.ancestors(node.id).any(|above| above.role == Role::Menu);
    if in_menu
        || !tree.nodes().any(|it| is_modal(&it))
        || is_modal(&node)
        || tree.ancestors(node.id).any(|it| is_modal(&it))
    {
        return None;
    }
    // A page puts what a dialog's field opens at its own end. Ids tell what came later.
    let is_popup_of = |dialog: &Node| {
        let mut after = tree.shown().skip_while(|it| it.id != dialog.id);
        let is_popup =
            |it: &Node| matches!(it.role, Role::List | Role::Dialog) || it.id > dialog.id;
        after.any(|it| is_popup(it) && tree.is_within(node.id, it.id))
            && live.is_in_document()
            && !node.states.contains(States::INERT)
    };
    tree.shown().filter(is_modal).find(|dialog| {
        let page = tree.ancestors(dialog.id).find(|above| above.role == Role::Document);
        page.is_none_or(|page| tree.is_within(node.id, page.id))
            && !tree.is_within(dialog.id, node.id)
            && !is_popup_of(dialog)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_shows_this_table() {
        let page = include_str!("../../../../docs/api.md");
        let columns = [Attached, Visible, Reachable, Enabled, Editable, Exposed];
        assert!(page.contains(&columns.map(|it| format!(" {it:?} |")).concat()));
        for (action, checks) in READINESS {
            let cells = columns.map(|it| if checks.contains(&it) { " yes |" } else { " |" });
            let row = format!("| `{action}` |{}\n", cells.concat());
            assert!(page.contains(&row), "{row}");
        }
    }
}
