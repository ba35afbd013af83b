//! Setting a value, and reading it back.

use glovebox_protocol::{Acted, Error, ErrorKind, Result, Route, Value};
use glovebox_tree::{Node, Point, Role, States, quote};

use super::dates::has_segments;
use super::pointer::plain_click;
use super::route::{acted, both};
use crate::driver::CallContext;
use crate::readiness::{LiveElement, check};

/// In pixels, with the space around it.
const MOST_BOX_SIZE: i32 = 24;

fn has_value(node: &Node) -> bool {
    let role = node.role;
    role.takes_text()
        || role.is_checkable()
        || matches!(role, Role::Slider | Role::ComboBox)
        || node.states.contains(States::EDITABLE)
}

pub(super) fn as_text(value: &Value) -> String {
    value.to_string().replace("\r\n", "\n")
}

/// Of a text such as "1,5" or "40 %".
pub(super) fn number_in(text: &str) -> Option<f64> {
    let digits =
        text.trim_matches(|c: char| !c.is_ascii_digit() && !"-−.".contains(c)).replace('−', "-");
    let digits =
        if digits.contains('.') { digits.replace(',', "") } else { digits.replace(',', ".") };
    digits.parse().ok()
}

/// Some apps keep a fraction in single precision.
pub(super) fn is_close(a: f64, b: f64) -> bool {
    let are_whole = a.fract() == 0.0 && b.fract() == 0.0;
    a == b || (!are_whole && (a - b).abs() <= 1e-6 * a.abs().max(b.abs()).max(1.0))
}

pub(super) fn did_not_take(live: &LiveElement, now: Option<&str>) -> Error {
    let shows = now.map(|now| format!(": it shows {}", quote(now))).unwrap_or_default();
    live.error(
        ErrorKind::Failed,
        &format!("didn't take that value{shows}"),
        "The app may limit or reformat it.",
    )
}

impl CallContext<'_> {
    /// `is_text` matters only to a spreadsheet, since nothing else is known to interpret a string.
    pub(super) fn set_value(
        &self,
        live: &LiveElement,
        value: &Value,
        is_text: bool,
    ) -> Result<Acted> {
        let text = as_text(value);
        let parts: Vec<_> = live
            .tree
            .shown_from(live.node.id)
            .skip(1)
            .filter(|part| has_value(part))
            .take(2)
            .collect();
        match live.node.role {
            role if role.is_checkable() => self.set_flag(live, &text),
            Role::MenuItem if matches!(value, Value::Flag(_)) => self.set_flag(live, &text),
            _ if has_segments(live) => self.set_segments(live, &text),
            Role::SpinButton => {
                self.set_date_text(live, &text)?.map_or_else(|| self.set_number(live, &text), Ok)
            }
            Role::Slider => self.set_number(live, &text),
            Role::ComboBox => self.choose(live, &text),
            _ if !has_value(&live.node) && parts.len() == 1 => {
                let part = live.sibling(parts[0]);
                check("setValue", &part, &self.open_windows()?)?;
                self.set_value(&part, value, is_text)
            }
            role if (role.is_item() || role == Role::Cell)
                && live.node.value.is_none()
                && matches!(value, Value::Flag(_)) =>
            {
                self.check_item(live, *value == Value::Flag(true))
            }
            Role::Cell if has_value(&live.node) || self.place_in_sheet(live)?.is_some() => {
                self.set_cell(live, value, is_text)
            }
            _ if has_value(&live.node) => self.set_text(live, &text),
            Role::Cell if !self.elements.traits_at(live.node.id).marks_editable_cells => {
                self.set_in_editor(live, value)
            }
            _ => Err(live.error(
                ErrorKind::NotReady,
                "has no value that can be set",
                "Give a field, or click it and use typeText.",
            )),
        }
    }

    /// A row or a cell with a check box that is no element of its own.
    fn check_item(&self, live: &LiveElement, wanted: bool) -> Result<Acted> {
        let cells = || live.tree.children(&live.node).filter(|it| it.role == Role::Cell);
        let has_box = |node: &Node| {
            node.states.intersects(States::CHECKABLE | States::CHECKED | States::MIXED)
        };
        let cell = cells()
            .find(|it| has_box(it))
            .or(cells().find(|it| it.name.is_empty()))
            .or(cells().next());
        let item = cell.map_or(live.clone(), |cell| live.sibling(cell));
        let is_known = self.elements.traits_at(item.node.id).marks_editable_cells;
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
        if took(&self.reread(&item)?) {
            return Ok(acted(Route::Accessibility));
        }
        let mut at = self.exposed_point(&item, |_| false)?;
        // The box stands before the text.
        if let Some(frame) =
            self.placement(&item)?.map(|it| it.frame).filter(|_| !item.node.name.is_empty())
        {
            at = Point { x: at.x.min(frame.x + frame.height.min(MOST_BOX_SIZE) / 2), ..at };
        }
        let done = self.send(&item.window, &plain_click(&item, at))?;
        if took(&self.read_back(|| self.reread(&item), took)?) {
            Ok(done)
        } else {
            Err(did_not_take(live, None))
        }
    }

    fn set_flag(&self, live: &LiveElement, text: &str) -> Result<Acted> {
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
        let (mut now, mut done) = (state(&live.node), acted(Route::Accessibility));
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
            done = both(done, self.press(live)?);
            let after = self.read_back(
                || self.reread(live),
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

#[cfg(test)]
mod tests {
    use super::number_in;

    #[test]
    fn numbers_are_read_as_apps_show_them() {
        for (text, number) in
            [("5", 5.0), ("1,5", 1.5), ("40 %", 40.0), ("$1,200.50", 1200.5), ("−3", -3.0)]
        {
            assert_eq!(number_in(text), Some(number), "{text}");
        }
        assert_eq!(number_in("none"), None);
    }
}
