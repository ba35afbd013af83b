//! An object's name, and the lasting facts that stand in for one: its label, placeholder and id.

use std::sync::Arc;

use futures_util::future::OptionFuture;
use glovebox_tree::Role;

use super::value::LONGEST_VALUE;
use crate::atspi::client::{EMBEDDED, IdSource, Reader, Subject};
use crate::atspi::dbus::interfaces::{ACCESSIBLE, ACTION};
use crate::atspi::dbus::{Object, Reference, maybe};
use crate::atspi::model::Facts;

impl Reader<'_> {
    pub async fn name(self, subject: Subject<'_>, facts: &Facts) -> String {
        let Subject { object, basics, role, name, .. } = subject;
        if !name.is_empty() {
            return name.into();
        }
        if !is_control(role) {
            let prose = matches!(
                role,
                Role::Text
                    | Role::Paragraph
                    | Role::Heading
                    | Role::Cell
                    | Role::ListItem
                    | Role::Group
            );
            let has_text = basics.interfaces.text && !basics.interfaces.editable_text;
            if !prose || !has_text || self.toolkit.has_text_objects() {
                return String::new();
            }
            return self
                .text(object, LONGEST_VALUE)
                .await
                .unwrap_or_default()
                .0
                .replace(EMBEDDED, "");
        }
        if let Some(label) = &facts.label {
            let name = self.own_name(label).await;
            let name = self.toolkit.label_text(&name);
            if !name.is_empty() {
                return name.into();
            }
        }
        if !facts.placeholder.is_empty() {
            return facts.placeholder.clone();
        }
        let description = match &basics.description {
            Some(description) => description.clone(),
            None => self.batch.get(object, ACCESSIBLE, "Description").await.unwrap_or_default(),
        };
        self.toolkit.description_text(description)
    }

    /// Asks the app only if they aren't known.
    pub async fn facts(self, subject: Subject<'_>) -> Arc<Facts> {
        const LABELLED_BY: u32 = atspi_common::RelationType::LabelledBy as u32;
        let Subject { id, object, record, basics, role, name } = subject;
        if let Some(known) = record.facts.as_ref().filter(|facts| facts.role == basics.role) {
            return Arc::clone(known);
        }
        let (batch, toolkit) = (self.batch, self.toolkit);
        let unnamed = is_control(role) && (name.is_empty() || role == Role::ComboBox);
        let id_source = if is_control(role) { toolkit.id_source() } else { IdSource::Nowhere };
        let identifier = (id_source == IdSource::AccessibleId)
            .then(|| batch.get::<String>(object, ACCESSIBLE, "AccessibleId"));
        let attributes = ((id_source == IdSource::Attribute && role != Role::Link)
            || (unnamed && role.takes_text()))
        .then(|| self.attributes(object));
        let relations = (unnamed && !toolkit.resolves_labels()).then_some(async {
            let labelled = toolkit.labelled_object(self, subject).await;
            let labelled = labelled.as_ref().unwrap_or(object);
            batch
                .call::<Vec<(u32, Vec<Reference>)>, _>(labelled, ACCESSIBLE, "GetRelationSet", ())
                .await
        });
        // A bare element with a click handler would be folded away unless it is known to take clicks.
        let bare = toolkit.marks_clickable_groups()
            && role == Role::Group
            && basics.children.as_ref().is_none_or(Vec::is_empty);
        let default_action = bare.then(|| batch.call::<String, _>(object, ACTION, "GetName", 0));
        let has_extras = basics.interfaces.action
            && matches!(role, Role::TextField | Role::SpinButton | Role::Slider);
        let actions = if has_extras { self.action_names(object).await } else { Vec::new() };

        let mut attributes = OptionFuture::from(attributes).await.unwrap_or_default();
        let mut attribute = |name| attributes.remove(name);
        let labels =
            maybe(relations).await.into_iter().flatten().find(|(kind, _)| *kind == LABELLED_BY);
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
            label: labels
                .and_then(|(_, labels)| Object::from_reference(labels.into_iter().next()?)),
            placeholder: attribute("placeholder-text")
                .or_else(|| attribute("placeholder"))
                .unwrap_or_default(),
            clickable: maybe(default_action).await.is_some_and(|name| name == "click"),
        });
        self.peer
            .objects
            .lock()
            .record_mut(id)
            .into_iter()
            .for_each(|record| record.facts = Some(Arc::clone(&facts)));
        facts
    }
}

fn is_control(role: Role) -> bool {
    role.takes_text()
        || role.is_checkable()
        || matches!(role, Role::Button | Role::ComboBox | Role::Slider | Role::Link)
}

/// Leaves out what another call does, and a widget's dotted internals. Those can still be performed.
fn is_worth_listing(action: &str) -> bool {
    let ordinary = ["", "activate", "click", "press", "setfocus", "dodefault", "showcontextmenu"];
    !ordinary.contains(&action) && !action.contains('.') && !action.starts_with("scroll")
}
