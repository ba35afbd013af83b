//! An app's windows, as AX and the window server see them together.

use glovebox_backend::Window;
use glovebox_protocol::{Pid, WindowId};

use crate::ax::{AxError, AxResult, Element, Value, area_of, or_empty};
use crate::system::geometry::{ScreenRect, Viewport};
use crate::system::{Surface, System};

/// Smaller ones are an app's invisible helpers.
const SMALLEST_SIDE: f64 = 40.0;
/// The screen sharing indicator is 66 by 20 points, and the Caps Lock bubble 84 by 77.
const LARGEST_INDICATOR: f64 = 100.0;
/// By what part a side may differ between AX and the window server, unless it is a thumbnail.
const SIZE_TOLERANCE: f64 = 0.1;

/// A window or a sheet.
#[derive(Clone)]
pub struct AppWindow<E> {
    /// `None` if the app serves no tree for it.
    pub element: Option<E>,
    pub surface: Surface,
    /// An Open or Save panel, or a sheet of one. Another process handles its input.
    pub is_file_panel: bool,
    /// The panel itself, and not a question or a prompt of it.
    pub is_file_dialog: bool,
    /// Stage Manager has shrunk it. `surface` still has its real box, and the pixels are lost.
    pub is_thumbnail: bool,
    /// A badge of the system's, which AX lists as a dialog of the app.
    is_indicator: bool,
    title: String,
    dialog: bool,
    modal: bool,
    owner: Option<u32>,
    /// The app's other windows, but for this one's sheets. They are no popups of it.
    siblings: Vec<u32>,
}

impl<E> AppWindow<E> {
    pub fn id(&self) -> WindowId {
        WindowId(self.surface.id.into())
    }

    /// What `popups` needs, without the handle.
    pub fn without_element(&self) -> AppWindow<()> {
        AppWindow { siblings: self.siblings.clone(), ..from_surface(self.surface.clone()) }
    }

    pub fn is_sheet(&self) -> bool {
        self.owner.is_some()
    }

    /// Whether an element that reports this window id may be in it. Those of a sheet report its owner's.
    pub fn answers_to(&self, id: u32) -> bool {
        id == self.surface.id || Some(id) == self.owner
    }

    pub fn viewport(&self, system: &dyn System) -> Viewport {
        Viewport::new(self.surface.area, &system.displays())
    }

    pub fn describe(&self, system: &dyn System) -> Window {
        let (width, height) = self.viewport(system).size();
        Window {
            id: self.id(),
            title: self.title.clone(),
            dialog: self.dialog,
            modal: self.modal,
            owner: self.owner.map(|owner| WindowId(owner.into())),
            width,
            height,
        }
    }
}

/// The one that takes the app's keys first, then the others from front to back.
pub fn list<E: Element>(app: &E, system: &dyn System, pid: Pid) -> AxResult<Vec<AppWindow<E>>> {
    let shown = system.surfaces();
    let is_window = |surface: &&Surface| {
        (surface.owner, surface.layer) == (pid.0, Surface::NORMAL_LAYER)
            && surface.area.width.min(surface.area.height) >= SMALLEST_SIDE
    };
    let (mut windows, key) = match reported(app, system, &shown) {
        Ok(reported) => reported,
        Err(error @ (AxError::NotPermitted | AxError::Timeout)) => return Err(error),
        Err(_) => (shown.iter().filter(is_window).cloned().map(from_surface).collect(), None),
    };
    let depth =
        |window: &AppWindow<E>| shown.iter().position(|surface| surface.id == window.surface.id);
    windows.sort_by_key(|window| {
        (Some(window.surface.id) != key, depth(window).unwrap_or(usize::MAX))
    });
    let owners: Vec<_> = windows.iter().map(|window| (window.surface.id, window.owner)).collect();
    for window in &mut windows {
        let others = owners.iter().filter(|(_, owner)| *owner != Some(window.surface.id));
        window.siblings = others.map(|(id, _)| *id).collect();
    }
    windows.retain(|window| !window.is_indicator);
    Ok(windows)
}

fn from_surface<E>(surface: Surface) -> AppWindow<E> {
    AppWindow {
        element: None,
        title: surface.title.clone(),
        surface,
        is_file_panel: false,
        is_file_dialog: false,
        is_thumbnail: false,
        is_indicator: false,
        dialog: false,
        modal: false,
        owner: None,
        siblings: Vec::new(),
    }
}

/// With the id of the one that takes keys.
fn reported<E: Element>(
    app: &E,
    system: &dyn System,
    shown: &[Surface],
) -> AxResult<(Vec<AppWindow<E>>, Option<u32>)> {
    // An app in the background may list a window under only one of these.
    let lists = app.get(["AXFocusedWindow", "AXMainWindow", "AXWindows", "AXChildren"])?;
    let mut key = lists[..2].iter().find_map(|value| value.clone().element()?.surface_id());
    let mut queue: Vec<_> =
        lists.into_iter().flat_map(Value::elements).map(|e| (e, None)).collect();
    let mut seen = Vec::new();
    let mut windows: Vec<AppWindow<E>> = Vec::new();
    while let Some((element, owner)) = queue.pop() {
        if seen.contains(&(element.clone(), owner)) {
            continue;
        }
        seen.push((element.clone(), owner));
        let wanted = [
            "AXRole",
            "AXSubrole",
            "AXTitle",
            "AXDescription",
            "AXModal",
            "AXIdentifier",
            "AXPosition",
            "AXSize",
        ];
        let [role, subrole, title, description, modal, identifier, position, size] =
            or_empty(element.get(wanted))?;
        if role.text() != if owner.is_some() { "AXSheet" } else { "AXWindow" } {
            continue;
        }
        let is_new = |id: &u32| windows.iter().all(|window| window.surface.id != *id);
        let Some(id) = element.surface_id().filter(is_new) else { continue };
        let on_screen = shown.iter().find(|surface| surface.id == id).cloned();
        let Some(mut surface) = on_screen.or_else(|| system.surface(id)) else { continue };
        queue.extend(element.children()?.into_iter().map(|child| (child, Some(id))));
        if owner.is_some() && owner == key {
            key = Some(id);
        }
        let modal = modal.is_set() || owner.is_some();
        let title = if title.text().is_empty() { description } else { title };
        let is_file_dialog = matches!(identifier.text(), "open-panel" | "save-panel");
        let is_file_panel = is_file_dialog
            || windows
                .iter()
                .any(|window| Some(window.surface.id) == owner && window.is_file_panel);
        let real = area_of(&position, &size).filter(|real| is_shrunk(surface.area, *real));
        surface.area = real.unwrap_or(surface.area);
        let is_indicator = subrole.text() == "AXDialog"
            && !modal
            && key != Some(id)
            && surface.area.width.max(surface.area.height) <= LARGEST_INDICATOR;
        windows.push(AppWindow {
            is_thumbnail: real.is_some(),
            is_indicator,
            element: Some(element),
            is_file_panel,
            is_file_dialog,
            title: title.text().to_owned(),
            dialog: modal
                || is_file_dialog
                || matches!(subrole.text(), "AXDialog" | "AXSystemDialog"),
            modal,
            owner,
            ..from_surface(surface)
        });
    }
    Ok((windows, key))
}

/// A thumbnail is skewed, so one of its sides may even be longer than the window's.
fn is_shrunk(shown: ScreenRect, real: ScreenRect) -> bool {
    let is_shorter = |shown: f64, real: f64| shown < real * (1.0 - SIZE_TOLERANCE);
    is_shorter(shown.width, real.width) || is_shorter(shown.height, real.height)
}

/// Whether the window takes the app's keys, and shows at its real size.
pub fn is_ready<E: Element>(
    app: &E,
    window: &AppWindow<E>,
    system: &dyn System,
    pid: Pid,
) -> AxResult<bool> {
    Ok(list(app, system, pid)?.first().is_some_and(|it| it.id() == window.id() && !it.is_thumbnail))
}

fn is_key<E: Element>(
    app: &E,
    window: &AppWindow<E>,
    system: &dyn System,
    pid: Pid,
) -> AxResult<bool> {
    Ok(list(app, system, pid)?.first().is_some_and(|first| first.id() == window.id()))
}

/// Whether the app's keys now go to this window.
pub fn make_key<E: Element>(
    app: &E,
    window: &AppWindow<E>,
    system: &dyn System,
    pid: Pid,
) -> AxResult<bool> {
    if is_key(app, window, system, pid)? {
        return Ok(true);
    }
    // The person may be typing in the other one.
    if let Some(element) = window.element.as_ref().filter(|_| system.frontmost() != Some(pid)) {
        or_empty(element.set("AXMain", Value::Flag(true)))?;
    }
    is_key(app, window, system, pid)
}

/// The menus, popovers and sheets over the window, from front to back.
pub fn popups<E>(system: &dyn System, window: &AppWindow<E>) -> Vec<Surface> {
    let own = &window.surface;
    let belongs = |surface: &Surface| {
        surface.owner == own.owner
            && surface.is_solid()
            && !window.siblings.contains(&surface.id)
            && (surface.layer == Surface::MENU_LAYER || surface.area.overlaps(own.area))
    };
    let in_front = system.surfaces().into_iter().take_while(|surface| surface.id != own.id);
    in_front.filter(|surface| own.visible && belongs(surface)).collect()
}
