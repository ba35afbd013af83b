//! Clicking, hovering, scrolling and dragging.

use std::time::Duration;

use glovebox_protocol::{
    Acted, Button, Direction, Error, ErrorKind, Modifier, Result, Route, ScrollAmount,
};
use glovebox_tree::{Node, Point, Role, States};

use super::placement::{PointerTarget, image};
use crate::driver::CallContext;
use crate::readiness::LiveElement;
use crate::{ElementOp, Gesture, Routes};

/// A page leaves a little of the last one in view.
const PAGE: f64 = 0.9;

/// Its accessibility action does all that a click does.
fn is_pressable(node: &Node) -> bool {
    node.role.is_checkable() || matches!(node.role, Role::Button | Role::Link | Role::MenuItem)
}

pub fn is_control(node: &Node) -> bool {
    is_pressable(node) || node.role.takes_text() || takes_wheel(node)
}

/// The wheel would change its value, not scroll what holds it.
fn takes_wheel(node: &Node) -> bool {
    matches!(node.role, Role::Slider | Role::SpinButton | Role::ComboBox)
}

/// A browser shows its suggestions for a field at any time after a key, and lists them in no tree.
/// Of a page, only what a control opens can be in a popup.
fn lies_under_popups(live: &LiveElement) -> bool {
    let mut above = live.tree.ancestors(live.node.id);
    live.is_in_document() && !above.any(|it| is_control(it) || it.role == Role::Menu)
}

pub fn plain_click(live: &LiveElement, at: Point) -> Gesture {
    Gesture::Click {
        at,
        button: Button::Left,
        count: 1,
        modifiers: Vec::new(),
        hold: Duration::ZERO,
        may_repeat: is_pressable(&live.node),
        under_popups: lies_under_popups(live),
    }
}

/// With short last steps. A drop target must see the pointer enter it, and then move in it.
fn slowing_down(mut path: Vec<Point>) -> Vec<Point> {
    const PIXELS_LEFT: [i32; 3] = [6, 3, 1];
    let [.., from, to] = path[..] else { return path };
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let length = dx.abs().max(dy.abs());
    let steps = PIXELS_LEFT.into_iter().filter(|&left| left < length);
    let steps =
        steps.map(|left| Point { x: to.x - dx * left / length, y: to.y - dy * left / length });
    path.splice(path.len() - 1.., steps.chain([to]));
    path
}

impl CallContext<'_> {
    pub(super) fn click(
        &self,
        pointed: &PointerTarget,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
        hold: Duration,
    ) -> Result<Acted> {
        let is_plain = (button, count, hold) == (Button::Left, 1, Duration::ZERO);
        if let PointerTarget::Element(live) = pointed
            && is_plain
            && modifiers.is_empty()
        {
            return self.press(live);
        }
        let (at, modifiers) = (self.point(pointed)?, modifiers.to_vec());
        let under_popups = matches!(pointed, PointerTarget::Element(it) if lies_under_popups(it));
        let click =
            Gesture::Click { at, button, count, modifiers, hold, may_repeat: false, under_popups };
        self.send(pointed.window(), &click)
    }

    /// A plain click, which has the most routes.
    pub(super) fn press(&self, live: &LiveElement) -> Result<Acted> {
        let place = self.placement(live)?;
        if let Some(done) = self.choose_if_closed(live, place)? {
            return Ok(done);
        }
        let needs_no_pointer = match place {
            _ if live.force => true,
            Some(place) => self.is_drawn_by_page(live, place)?,
            None => !live.node.states.contains(States::OFFSCREEN),
        };
        if needs_no_pointer && let Ok(acted) = self.perform(live, &ElementOp::Press)? {
            return Ok(acted);
        }
        let at = self.exposed_point_from(live, self.reveal_from(live, place)?, is_control)?;
        let routes = self.elements.traits_at(live.node.id).routes;
        let is_expander = live.node.role == Role::ToggleButton
            && live.node.states.intersects(States::EXPANDED | States::COLLAPSED);
        let routes = match () {
            () if is_expander => routes.expand,
            () if is_pressable(&live.node) => routes.press,
            () => Routes::POINTER_FIRST,
        };
        let (click, mut pointer_declined) = (plain_click(live, at), String::new());
        for route in routes {
            let attempt = match route {
                Route::Accessibility => {
                    self.windows.show_cursor(live.window.id, at);
                    let pressed = self.perform(live, &ElementOp::Press)?;
                    pressed.map(|acted| Acted { point: Some(at), ..acted })
                }
                _ => self
                    .send_in_background(&live.window, &click)?
                    .inspect_err(|reason| pointer_declined.clone_from(reason)),
            };
            if let Ok(acted) = attempt {
                return Ok(acted);
            }
        }
        self.send_in_foreground(&live.window, &click, &pointer_declined)
    }

    pub(super) fn hover(&self, pointed: &PointerTarget) -> Result<Acted> {
        self.send(pointed.window(), &Gesture::Hover { at: self.point(pointed)? })
    }

    pub(super) fn scroll(
        &self,
        pointed: &PointerTarget,
        direction: Direction,
        amount: ScrollAmount,
    ) -> Result<Acted> {
        let (at, page) = match pointed {
            PointerTarget::Point(window, at) => (*at, image(window)),
            PointerTarget::Element(live) => {
                // Its content is out of view by the very fact that it scrolls.
                let place = match self.placement(live)?.filter(|place| place.visible().is_some()) {
                    None => self.reveal(live)?,
                    place => place,
                };
                let at = self.exposed_point_from(live, place, takes_wheel)?;
                let scrolls = !live.node.children.is_empty() && !live.node.role.is_item()
                    || live.node.states.contains(States::MULTILINE);
                (
                    at,
                    place
                        .and_then(|place| if scrolls { place.visible() } else { Some(place.view) })
                        .unwrap_or_default(),
                )
            }
        };
        let vertical = matches!(direction, Direction::Up | Direction::Down);
        let distance = match amount {
            ScrollAmount::Pages(pages) => {
                pages * PAGE * f64::from(if vertical { page.height } else { page.width })
            }
            ScrollAmount::Pixels(pixels) => pixels,
        };
        let distance = (distance.round() as i32).max(1)
            * if matches!(direction, Direction::Up | Direction::Left) { -1 } else { 1 };
        let (dx, dy) = if vertical { (0, distance) } else { (distance, 0) };
        let scrolled = self.send(pointed.window(), &Gesture::Scroll { at, dx, dy })?;
        self.wait_for_scrolling()?;
        Ok(scrolled)
    }

    pub(super) fn drag(&self, path: &[PointerTarget]) -> Result<Acted> {
        let invalid = |cause, hint| Err(Error::new(ErrorKind::Invalid, cause, hint));
        let [from, rest @ ..] = path else {
            return invalid("A drag has no points.", "Give from and to.");
        };
        if rest.iter().any(|pointed| pointed.window().id != from.window().id) {
            return invalid(
                "The drag's targets are in different windows.",
                "Use copy and paste between windows.",
            );
        }
        let mut points = vec![self.point(from)?];
        for pointed in rest {
            points.push(match pointed {
                PointerTarget::Point(_, at) => *at,
                // Scrolling to it would move the start.
                PointerTarget::Element(live) => {
                    match self.placement(live)?.filter(|place| place.visible().is_some()) {
                        None => {
                            return Err(live.error(
                                ErrorKind::NotReady,
                                "is out of view",
                                "Scroll until the whole drag is in view.",
                            ));
                        }
                        Some(_) => self.exposed_point_now(live)?,
                    }
                }
            });
        }
        self.send(from.window(), &Gesture::Drag { path: slowing_down(points) })
    }

    /// A click while the view glides lands on another element, or only stops it.
    pub(super) fn wait_for_scrolling(&self) -> Result<()> {
        self.stop.sleep(self.elements.traits().scroll_animation)?;
        self.changes.note_layout_change();
        Ok(())
    }

    fn point(&self, pointed: &PointerTarget) -> Result<Point> {
        match pointed {
            PointerTarget::Point(_, at) => Ok(*at),
            PointerTarget::Element(live) => self.exposed_point(live, is_control),
        }
    }

    /// With the pointer, whatever its role.
    pub(super) fn click_on(&self, live: &LiveElement) -> Result<Acted> {
        self.send(&live.window, &plain_click(live, self.exposed_point(live, is_control)?))
    }
}
