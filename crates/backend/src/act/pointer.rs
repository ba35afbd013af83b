//! Clicking, hovering, scrolling and dragging.

use std::time::Duration;

use glovebox_protocol::{
    Acted, Button, Direction, Error, ErrorKind, Modifier, Result, Route, ScrollAmount,
};
use glovebox_tree::{Node, Point, Role, States};

use super::placement::{Placement, PointerTarget, image};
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

pub fn plain_click(node: &Node, at: Point) -> Gesture {
    Gesture::Click {
        at,
        button: Button::Left,
        count: 1,
        modifiers: Vec::new(),
        hold: Duration::ZERO,
        may_repeat: is_pressable(node),
    }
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
        let click = Gesture::Click { at, button, count, modifiers, hold, may_repeat: false };
        self.send(pointed.window(), &click)
    }

    /// A plain click, which has the most routes.
    pub(super) fn press(&self, live: &LiveElement) -> Result<Acted> {
        let place = self.reveal(live)?;
        let seen = place.and_then(Placement::visible);
        let press = || {
            let point = seen.map(|seen| seen.center());
            point.into_iter().for_each(|at| self.windows.show_cursor(live.window.id, at));
            Ok::<_, Error>(
                self.perform(live, &ElementOp::Press)?.map(|acted| Acted { point, ..acted }),
            )
        };
        let routes = self.elements.traits_at(live.node.id).routes;
        let is_expander = live.node.role == Role::ToggleButton
            && live.node.states.intersects(States::EXPANDED | States::COLLAPSED);
        let routes = match () {
            // With no place on screen, there is nowhere to put the pointer.
            () if seen.is_none() => Routes::ACTION_FIRST,
            () if is_expander => routes.expand,
            () if is_pressable(&live.node) => routes.press,
            () => Routes::POINTER_FIRST,
        };
        let click = || {
            Ok::<_, Error>(plain_click(&live.node, self.exposed_point(live, place, is_control)?))
        };
        let mut pointer_declined = String::new();
        for route in routes {
            let attempt = match route {
                Route::Accessibility => press()?,
                _ => self
                    .send_in_background(&live.window, &click()?)?
                    .inspect_err(|reason| pointer_declined.clone_from(reason)),
            };
            if let Ok(acted) = attempt {
                return Ok(acted);
            }
        }
        self.send_in_foreground(&live.window, &click()?, &pointer_declined)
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
                let at = self.exposed_point(live, place, takes_wheel)?;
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
        let scrolled = self.send(pointed.window(), &Gesture::Scroll { at, dx, dy });
        self.changes.note_layout_change();
        scrolled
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
                        place => self.exposed_point(live, place, is_control)?,
                    }
                }
            });
        }
        self.send(from.window(), &Gesture::Drag { path: points })
    }

    fn point(&self, pointed: &PointerTarget) -> Result<Point> {
        match pointed {
            PointerTarget::Point(_, at) => Ok(*at),
            PointerTarget::Element(live) => {
                self.exposed_point(live, self.reveal(live)?, is_control)
            }
        }
    }

    /// With the pointer, whatever its role.
    pub(super) fn click_on(&self, live: &LiveElement) -> Result<Acted> {
        self.send(
            &live.window,
            &plain_click(&live.node, self.exposed_point(live, self.reveal(live)?, is_control)?),
        )
    }
}
