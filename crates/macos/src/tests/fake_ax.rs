//! AX elements in memory, which can time out, vanish and form cycles.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use crate::ax::{AxError, AxResult, Element, Value};
use crate::system::geometry::{ScreenPoint, ScreenRect};

#[derive(Clone, Default)]
pub struct Fake(Arc<Mutex<Data>>);

#[derive(Default)]
pub struct Data {
    pub attributes: HashMap<String, Value<Fake>>,
    settable: Vec<String>,
    actions: Vec<String>,
    surface: Option<u32>,
    /// The answer to every message.
    pub error: Option<AxError>,
    /// The answer to an action, which is done all the same.
    pub action_error: Option<AxError>,
    pub on_action: Option<fn(&Fake)>,
    pub on_hit_test: Option<fn(&Fake)>,
    pub performed: Vec<String>,
    pub messages: usize,
    /// How long each message takes, as when a table builds a row that is out of view.
    pub latency: Duration,
    /// The text that came through the field editor. The app never learns of a written `AXValue`.
    pub edited: Option<String>,
}

pub fn ax(role: &str) -> Fake {
    Fake::default().text("AXRole", role)
}

impl Fake {
    pub fn data(&self) -> MutexGuard<'_, Data> {
        self.0.lock()
    }

    pub fn with(self, attribute: &str, value: Value<Fake>) -> Fake {
        self.data().attributes.insert(attribute.into(), value);
        self
    }

    pub fn link(&self, attribute: &str, other: &Fake) {
        self.clone().with(attribute, Value::Element(other.clone()));
    }

    pub fn text(self, attribute: &str, text: &str) -> Fake {
        self.with(attribute, Value::Text(text.into()))
    }

    pub fn flag(self, attribute: &str, flag: bool) -> Fake {
        self.with(attribute, Value::Flag(flag))
    }

    pub fn number(self, attribute: &str, number: f64) -> Fake {
        self.with(attribute, Value::Number(number))
    }

    pub fn titled(self, title: &str) -> Fake {
        self.text("AXTitle", title)
    }

    pub fn at(self, area: ScreenRect) -> Fake {
        let placed = self.with("AXPosition", Value::Pair(area.x, area.y));
        placed.with("AXSize", Value::Pair(area.width, area.height))
    }

    pub fn holding(self, children: impl IntoIterator<Item = Fake>) -> Fake {
        let children: Vec<Fake> = children.into_iter().collect();
        children.iter().for_each(|child| child.link("AXParent", &self));
        self.with("AXChildren", Value::Elements(children))
    }

    pub fn doing(self, action: &str) -> Fake {
        self.data().actions.push(action.into());
        self
    }

    pub fn taking(self, attribute: &str) -> Fake {
        self.data().settable.push(attribute.into());
        self
    }

    pub fn on_surface(self, id: u32) -> Fake {
        self.data().surface = Some(id);
        self
    }

    pub fn value(&self, attribute: &str) -> Value<Fake> {
        self.data().attributes.get(attribute).cloned().unwrap_or_default()
    }

    fn answer(&self) -> AxResult<()> {
        let (latency, error) = {
            let mut data = self.data();
            data.messages += 1;
            (data.latency, data.error)
        };
        std::thread::sleep(latency);
        error.map_or(Ok(()), Err)
    }

    /// Only a field that has the focus has an editor.
    fn replace_selection(&self, text: &str) {
        let (true, Value::Range(range)) =
            (self.value("AXFocused").is_set(), self.value("AXSelectedTextRange"))
        else {
            return;
        };
        let mut units: Vec<u16> = self.value("AXValue").text().encode_utf16().collect();
        units.splice(range, text.encode_utf16());
        let edited = String::from_utf16_lossy(&units);
        self.clone().text("AXValue", &edited);
        self.data().edited = Some(edited);
    }

    fn list(&self, attribute: &str) -> AxResult<Vec<Fake>> {
        self.answer()?;
        match self.value(attribute) {
            Value::Elements(list) => Ok(list),
            _ => Err(AxError::Unsupported),
        }
    }
}

impl Element for Fake {
    fn get<const N: usize>(&self, attributes: [&str; N]) -> AxResult<[Value<Self>; N]> {
        self.answer().map(|()| attributes.map(|attribute| self.value(attribute)))
    }

    fn count(&self, attribute: &str) -> AxResult<usize> {
        Ok(self.list(attribute)?.len())
    }

    fn slice(&self, attribute: &str, range: Range<usize>) -> AxResult<Vec<Self>> {
        Ok(self.list(attribute)?.into_iter().take(range.end).skip(range.start).collect())
    }

    fn is_settable(&self, attribute: &str) -> AxResult<bool> {
        self.answer().map(|()| self.data().settable.iter().any(|known| known == attribute))
    }

    fn set(&self, attribute: &str, value: Value<Self>) -> AxResult<()> {
        if !self.is_settable(attribute)? {
            return Err(AxError::Unsupported);
        }
        if attribute == "AXSelectedText" {
            self.replace_selection(value.text());
        }
        self.clone().with(attribute, value);
        Ok(())
    }

    fn actions(&self) -> AxResult<Vec<String>> {
        self.answer().map(|()| self.data().actions.clone())
    }

    fn perform(&self, action: &str) -> AxResult<()> {
        self.answer()?;
        let effect = self.data().on_action;
        effect.into_iter().for_each(|effect| effect(self));
        let mut data = self.data();
        data.performed.push(action.into());
        data.action_error.map_or(Ok(()), Err)
    }

    fn element_at(&self, point: ScreenPoint) -> AxResult<Option<Self>> {
        let effect = self.data().on_hit_test;
        effect.into_iter().for_each(|effect| effect(self));
        for child in self.children()? {
            if child.area()?.is_some_and(|area| area.contains(point)) {
                return Ok(child.element_at(point)?.or(Some(child)));
            }
        }
        Ok(None)
    }

    fn surface_id(&self) -> Option<u32> {
        let own = self.data().surface;
        own.or_else(|| self.value("AXParent").element()?.surface_id())
    }
}

impl PartialEq for Fake {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Fake {}

impl Hash for Fake {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Fake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.value("AXRole").text())
    }
}
