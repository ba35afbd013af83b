//! An object's name, and the lasting facts that stand in for one: its label, placeholder and id.

use std::sync::Arc;

use atspi_common::{Layer, RelationType};
use futures_util::future::OptionFuture;
use glovebox_backend::icon_hint;
use glovebox_tree::{Node, Role, States};

use crate::atspi::client::{IdSource, Reader, Subject};
use crate::atspi::dbus::interfaces::{ACCESSIBLE, ACTION, COMPONENT};
use crate::atspi::dbus::{Object, maybe};
use crate::atspi::model::{AtspiRole, Facts};

/// A longer list is a field's key bindings.
const MOST_ACTIONS: usize = 40;

pub async fn name(reader: Reader<'_>, subject: Subject<'_>, facts: &Facts) -> String {
    let Subject { role, name, .. } = subject;
    if !name.is_empty() {
        return name.into();
    }
    if !is_labelled(role) {
        return String::new();
    }
    if let Some(label) = &facts.label {
        let name = label_name(reader, label).await;
        let name = reader.toolkit.label_text(&name);
        if !name.is_empty() {
            return name.into();
        }
    }
    if !facts.placeholder.is_empty() {
        return facts.placeholder.clone();
    }
    description(reader, subject).await
}

/// A control that the app draws itself is an empty box, of which only the tooltip tells. With
/// none, it is given as a canvas, so that a read shows that something is there.
pub async fn name_drawn_control(reader: Reader<'_>, subject: Subject<'_>, node: &mut Node) {
    if node.role == Role::Group && node.name.is_empty() && !subject.record.ancestry.in_document {
        node.name = description(reader, subject).await;
        if !node.name.is_empty() {
            node.states |= States::CLICKABLE | States::INFERRED;
        } else if node.states.contains(States::FOCUSABLE)
            && reader.toolkit.quirks().focuses_only_controls
        {
            node.role = Role::Canvas;
        }
    }
}

async fn description(reader: Reader<'_>, Subject { object, basics, .. }: Subject<'_>) -> String {
    let description = match &basics.description {
        Some(description) => description.clone(),
        None => reader.batch.get(object, ACCESSIBLE, "Description").await.unwrap_or_default(),
    };
    reader.toolkit.description_text(description)
}

/// A label that is kept out of the tree may have a text and no name.
pub async fn label_name(reader: Reader<'_>, label: &Object) -> String {
    const LONGEST: i32 = 1000;
    match reader.own_name(label).await {
        name if name.is_empty() => reader.text(label, LONGEST).await.unwrap_or_default().0,
        name => name,
    }
}

/// Asks the app only if they aren't known.
pub async fn facts(reader: Reader<'_>, subject: Subject<'_>) -> Arc<Facts> {
    let Subject { id, object, record, basics, role, name } = subject;
    if let Some(known) = record.facts.as_ref().filter(|facts| facts.role == basics.role) {
        return Arc::clone(known);
    }
    let (batch, toolkit) = (reader.batch, reader.toolkit);
    let unnamed = is_labelled(role) && (name.is_empty() || role == Role::ComboBox);
    let id_source = if is_control(role) { toolkit.quirks().id_source } else { IdSource::Nowhere };
    let identifier = (id_source == IdSource::AccessibleId)
        .then(|| batch.get::<String>(object, ACCESSIBLE, "AccessibleId"));
    let attributes = ((id_source == IdSource::Attribute && role != Role::Link)
        || role.takes_text())
    .then(|| reader.attributes(object));
    let label = (unnamed && !toolkit.quirks().resolves_labels).then_some(async {
        match toolkit.label(reader, subject).await {
            None => reader.related(object, RelationType::LabelledBy).await,
            label => label,
        }
    });
    let layer =
        (role == Role::Group && record.parent.is_some() && toolkit.quirks().marks_popups_by_layer)
            .then(|| batch.call::<u32, _>(object, COMPONENT, "GetLayer", ()));
    // A bare element with a click handler would be folded away unless it is known to take clicks.
    let bare = toolkit.quirks().marks_clickable_groups
        && record.ancestry.in_document
        && matches!(role, Role::Group | Role::Image);
    let default_action = bare.then(|| batch.call::<String, _>(object, ACTION, "GetName", 0));
    let has_extras = basics.interfaces.action
        && matches!(role, Role::TextField | Role::SpinButton | Role::Slider);
    let mut actions = if has_extras { reader.action_names(object).await } else { Vec::new() };
    if actions.len() > MOST_ACTIONS {
        actions.clear();
    }

    let clickable = maybe(default_action).await.is_some_and(|name| name == "click");
    // An icon that takes clicks may have nothing but its id and its class to go by.
    let is_icon = clickable
        || (bare
            && matches!(record.ancestry.parent_role, Some(AtspiRole::Button | AtspiRole::Link)));
    let attributes = attributes.or_else(|| is_icon.then(|| reader.attributes(object)));
    let may_have_tooltip = name.is_empty() && (bare || role == Role::Image);
    let tooltip = OptionFuture::from(may_have_tooltip.then(|| description(reader, subject)));
    let (attributes, tooltip) = futures_util::join!(OptionFuture::from(attributes), tooltip);
    let mut attributes = attributes.unwrap_or_default();
    let mut attribute = |name| attributes.remove(name);
    let [classes, source] = ["class", "src"].map(|it| attribute(it).unwrap_or_default());
    let has_icon = record.ancestry.in_document
        && (is_icon || matches!(role, Role::Button | Role::ToggleButton));
    let icon = || has_icon.then(|| icon_hint(&classes, &source));
    let hint = tooltip.filter(|it| !it.is_empty()).or_else(icon).unwrap_or_default();
    let facts = Arc::new(Facts {
        role: basics.role,
        interfaces: basics.interfaces,
        identifier: (maybe(identifier).await)
            .or_else(|| attribute("data-testid").or_else(|| attribute("id")))
            .unwrap_or_default(),
        actions: actions
            .into_iter()
            .map(|name| name.to_lowercase())
            .filter(|name| is_worth_listing(name))
            .collect(),
        label: maybe(label).await,
        placeholder: attribute("placeholder-text")
            .or_else(|| attribute("placeholder"))
            .unwrap_or_default(),
        hint,
        clickable,
        is_popup: maybe(layer).await == Some(Layer::Popup as u32),
    });
    reader
        .peer
        .objects
        .lock()
        .record_mut(id)
        .into_iter()
        .for_each(|record| record.facts = Some(Arc::clone(&facts)));
    facts
}

/// With no name of its own, it goes by its label, placeholder or description.
fn is_labelled(role: Role) -> bool {
    is_control(role) || role == Role::MenuItem
}

pub fn is_control(role: Role) -> bool {
    role.takes_text()
        || role.is_checkable()
        || matches!(role, Role::Button | Role::ComboBox | Role::Slider | Role::Link)
}

/// Leaves out what another call does, and a widget's dotted internals. Those can still be performed.
fn is_worth_listing(action: &str) -> bool {
    let ordinary = [
        "",
        "activate",
        "click",
        "press",
        "setfocus",
        "set focus",
        "dodefault",
        "showcontextmenu",
        "clickancestor",
    ];
    !ordinary.contains(&action) && !action.contains('.') && !action.starts_with("scroll")
}
