//! The app's tree, as AX gives it.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{
    Change, Content, Delivery, ElementOp, Nodes, Positions, Reaction, RefreshPolicy, Root, Source,
    TextRun, ToolkitTraits, Tree, Window,
};
use glovebox_protocol::{Error, ErrorKind, Progress, Result, TableRows, WindowId};
use glovebox_tree::{Node, NodeId, Point, Rect, Role};

use super::mac_app::MacApp;
use super::spot_check::SpotChecks;
use crate::ax::registry::Ancestry;
use crate::ax::role::role_of;
use crate::ax::{self, AxError, AxResult, Element, Reader, Value, menus, or_empty};
use crate::system::geometry::{ScreenRect, Viewport};
use crate::windows::AppWindow;

/// An app may show its window a while before it serves its tree.
const STARTS_WITHIN: Duration = Duration::from_secs(5);

/// So many rows that `getTable` gave join the tree, so that they can be targets.
const MOST_REQUESTED_ROWS: u64 = 50;

pub struct Accessibility<'a, E> {
    pub app: &'a MacApp<E>,
    pub progress: Progress,
}

impl<E: Element> Accessibility<'_, E> {
    fn element(&self, node: NodeId) -> AxResult<(E, Ancestry)> {
        self.app.listener.registry.get(node).ok_or(AxError::Gone)
    }

    fn viewport(&self, window: WindowId) -> Result<Viewport> {
        Ok(Viewport::new(self.app.surface(window)?.area, &self.app.system.displays()))
    }

    fn area(&self, node: NodeId) -> AxResult<Option<ScreenRect>> {
        let (element, ancestry) = self.element(node)?;
        match ancestry.parent {
            // What shows at the top of the screen is the menu bar of the app in front.
            Some((_, Role::MenuBar)) if ancestry.depth == 1 => Ok(None),
            // A text area reports the size of its whole text, whose middle is out of view.
            Some((view, Role::ScrollArea)) if element.has_role("AXTextArea")? => {
                let both = element.area()?.zip(self.element(view)?.0.area()?);
                Ok(both.map(|(text, view)| text.intersection(view)))
            }
            _ if self.app.process.toolkit.clamps_frames() => {
                let [role, position, size] = element.get(["AXRole", "AXPosition", "AXSize"])?;
                let role = role_of(role.text(), "", None);
                Ok(ax::area_of(&position, &size).filter(|area| !ax::is_clamped(*area, role)))
            }
            _ => element.area(),
        }
    }

    /// A field that belongs to no window and lies over this box, as Finder's for a new name does.
    fn floating_editor(&self, window: ScreenRect) -> AxResult<Option<E>> {
        let Some(focused) = or_empty(self.app.root.one("AXFocusedUIElement"))?.element() else {
            return Ok(None);
        };
        let [role, parent, position, size] =
            or_empty(focused.get(["AXRole", "AXParent", "AXPosition", "AXSize"]))?;
        let floats = role_of(role.text(), "", None).takes_text()
            && parent.element().is_none_or(|parent| parent == self.app.root)
            && ax::area_of(&position, &size).is_some_and(|area| area.overlaps(window));
        Ok(floats.then_some(focused))
    }

    /// The open menus that no node of the tree leads to.
    fn context_menus(&self) -> AxResult<Vec<E>> {
        let mut candidates = self.app.listener.opened_menus.lock().clone();
        candidates.extend(self.app.root.children()?);
        let mut found = Vec::new();
        for menu in candidates {
            let is_listed = (self.app.listener.registry.find(&menu))
                .is_some_and(|(_, ancestry)| ancestry.parent.is_some());
            if is_listed || found.contains(&menu) || !menu.has_role("AXMenu")? {
                continue;
            }
            let is_submenu = match or_empty(menu.one("AXParent"))?.element() {
                Some(owner) => owner.has_role("AXMenuItem")? || owner.has_role("AXMenuBarItem")?,
                None => false,
            };
            if !is_submenu && menus::is_open(menu.area()?) {
                found.push(menu);
            }
        }
        Ok(found)
    }
}

impl<E: Element> Source for Accessibility<'_, E> {
    fn name(&self) -> &'static str {
        "accessibility"
    }

    fn traits(&self, _: Option<NodeId>) -> ToolkitTraits {
        self.app.process.toolkit.traits()
    }

    fn perform(&self, node: NodeId, op: &ElementOp) -> Result<Delivery> {
        let (element, ancestry) = self.element(node)?;
        match self.app.process.toolkit.ignores(op) {
            Some(reason) => Ok(Delivery::Declined(reason.to_owned())),
            None => ax::perform(&element, ancestry, op),
        }
    }
}

impl<E: Element> Nodes for Accessibility<'_, E> {
    fn roots(&self, window: &Window, _: Option<&Arc<Tree>>) -> Result<Vec<Root>> {
        let AppWindow { element, surface, .. } = self.app.app_window(window.id)?;
        let Some(window) = element else { return Ok(Vec::new()) };
        self.app.tree_switch.turn_on(
            self.app.process.toolkit.tree_switches(),
            &self.app.root,
            &window,
            &*self.app.system,
            &self.progress,
        )?;
        let mut roots = vec![window];
        roots.extend(self.floating_editor(surface.area)?);
        roots.extend(or_empty(self.app.root.one("AXMenuBar"))?.element());
        // A menu that has closed may still report its last box.
        if self.app.system.shows_menu(self.app.process.pid) {
            roots.extend(self.context_menus()?);
        }
        Ok(roots
            .into_iter()
            .map(|root| self.app.listener.registry.put(root, Ancestry::default()).into())
            .collect())
    }

    fn read(&self, nodes: &[NodeId]) -> Result<Vec<Option<Node>>> {
        let clamps_frames = self.app.process.toolkit.clamps_frames();
        Ok(Reader::new(&self.app.root, &self.app.listener.registry, clamps_frames).read(nodes)?)
    }

    fn reports_drawing(&self) -> bool {
        false
    }

    /// No notification tells of a control being enabled, or of most new children.
    fn policy(&self) -> Box<dyn RefreshPolicy + '_> {
        Box::new(SpotChecks { turn: &self.app.last_spot_checked })
    }

    fn why_no_tree(&self) -> Option<String> {
        self.app.process.toolkit.why_no_tree().map(str::to_owned)
    }

    fn forget(&self, nodes: &[NodeId]) {
        nodes.iter().for_each(|node| self.app.listener.registry.forget(*node));
    }

    fn traced_changes(&self) -> Result<Vec<Change>> {
        Ok(self.app.listener.trace()?)
    }
}

impl<E: Element> Reaction for Accessibility<'_, E> {
    fn round_trip(&self) -> Result<()> {
        ax::ping(&self.app.root)?;
        self.app.notifications.catch_up();
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.progress.since(self.app.attached) < STARTS_WITHIN
            && self.app.root.one("AXRole") == Err(AxError::Unreachable)
    }
}

impl<E: Element> Positions for Accessibility<'_, E> {
    fn frames(&self, window: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>> {
        let viewport = self.viewport(window)?;
        let frame = |node: &NodeId| {
            let area = or_empty(self.area(*node))?;
            Ok(area.filter(|area| !area.is_empty()).map(|area| viewport.to_image(area)))
        };
        nodes.iter().map(frame).collect()
    }

    fn node_at(&self, window: WindowId, point: Point) -> Result<Option<NodeId>> {
        let hit = or_empty(self.app.root.element_at(self.viewport(window)?.to_screen(point)))?;
        // The app answers for its topmost window there, which may be another.
        let is_elsewhere = |id: u32| WindowId(id.into()) != window;
        if hit.as_ref().and_then(E::surface_id).is_some_and(is_elsewhere) {
            return Ok(None);
        }
        Ok(hit.map(|hit| self.app.listener.nearest_node(hit)).transpose()?.flatten())
    }
}

impl<E: Element> Content for Accessibility<'_, E> {
    fn text(&self, node: NodeId) -> Result<Option<String>> {
        let [role, subrole, value] =
            self.element(node)?.0.get(["AXRole", "AXSubrole", "AXValue"])?;
        Ok(match (role_of(role.text(), subrole.text(), None), value) {
            (Role::PasswordField, _) => Some(String::new()),
            (role, Value::Text(text)) if role.takes_text() || !text.is_empty() => Some(text),
            (_, Value::Date(date)) => Some(date),
            _ => None,
        })
    }

    fn text_length(&self, node: NodeId) -> Result<Option<usize>> {
        let [length] = self.element(node)?.0.get(["AXNumberOfCharacters"])?;
        Ok(length.number().map(|length| length as usize))
    }

    fn text_runs(&self, _: &[NodeId]) -> Result<Vec<Vec<TextRun>>> {
        let hint = "Use getScreenshot({region}), or getText without format.";
        Err(Error::new(ErrorKind::Failed, "A text's format can be read only on Linux.", hint))
    }

    fn native_attributes(&self, node: NodeId) -> Result<Vec<String>> {
        let describe = |(element, _): (E, _)| {
            let kinds = element.get(["AXRole", "AXSubrole"])?.map(|kind| kind.text().to_owned());
            let settable = ["AXValue", "AXFocused", "AXSelectedText", "AXSelected"]
                .into_iter()
                .filter(|name| element.is_settable(name) == Ok(true))
                .map(|name| format!("settable {name}"));
            let area = element.area()?.map(|it| format!("{} x {}", it.width, it.height));
            // An app's own action is named with its text.
            let actions =
                or_empty(element.actions())?.into_iter().filter(|it| it.starts_with("AX"));
            Ok(kinds.into_iter().chain(area).chain(settable).chain(actions).collect())
        };
        Ok(or_empty(self.element(node).and_then(describe))?)
    }

    fn urls(&self, nodes: &[NodeId]) -> Result<Vec<Option<String>>> {
        let url = |node: &NodeId| {
            let url = or_empty(self.element(*node).and_then(|(element, _)| element.one("AXURL")))?;
            Ok(Some(url.text().to_owned()).filter(|url| !url.is_empty()))
        };
        nodes.iter().map(url).collect()
    }

    fn table(&self, node: NodeId, rows: Range<u64>) -> Result<Option<TableRows>> {
        let element = self.element(node)?.0;
        if (1..=MOST_REQUESTED_ROWS).contains(&rows.end.saturating_sub(rows.start)) {
            let requested = rows.start as usize..rows.end as usize;
            self.app.listener.registry.update_memo(node, |memo| memo.requested_rows = requested);
            self.app.listener.report(Change::Node(node));
        }
        Ok(ax::table_rows(&element, rows)?)
    }
}
