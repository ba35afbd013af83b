//! What can be asked of any one object.

use std::collections::HashMap;

use atspi_common::RelationType;
use glovebox_tree::{NodeId, Rect};

use super::peer::Peer;
use super::toolkit::Toolkit;
use crate::atspi::dbus::interfaces::{ACCESSIBLE, ACTION, APPLICATION, COMPONENT, TEXT};
use crate::atspi::dbus::{Batch, Object, Reference, all};
use crate::atspi::model::{
    AtspiRole, Basics, Interfaces, Record, Source, State, StateSet, decode_role,
};

/// Stands for a child element inside its parent's text.
pub const EMBEDDED: char = '\u{fffc}';

/// Makes the calls of one batch, with the toolkit of the part of the tree that it is reading.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub peer: &'a Peer,
    pub batch: &'a Batch,
    pub toolkit: &'static dyn Toolkit,
}

impl<'a> Reader<'a> {
    pub fn at(self, id: NodeId) -> Reader<'a> {
        Reader { toolkit: self.peer.toolkit_at(id), ..self }
    }

    /// As `at`, for a node that may be new, and the top of a subtree with another toolkit.
    pub async fn entering(self, id: NodeId, record: &Record) -> Reader<'a> {
        let reader = self.at(id);
        let (Source::Object(object), None) = (&record.source, &record.facts) else { return reader };
        let parent_bus =
            record.parent.and_then(|it| Some(self.peer.objects.lock().object(it)?.bus.clone()));
        let toolkit = if parent_bus.is_some_and(|bus| bus != object.bus) {
            self.peer.follow(self.batch, object).await;
            self.embedded_toolkit(object).await
        } else {
            reader.toolkit.subtree_toolkit(reader, object, record).await
        };
        let Some(toolkit) = toolkit else { return reader };
        self.peer.embedded.lock().insert(id, toolkit);
        Reader { toolkit, ..self }
    }

    async fn embedded_toolkit(self, object: &Object) -> Option<&'static dyn Toolkit> {
        let attributes = self.attributes(object);
        let own = async {
            let app = self.batch.object(object, ACCESSIBLE, "GetApplication", ()).await?;
            let name = self.batch.get::<String>(&app, APPLICATION, "ToolkitName");
            let version = self.batch.get::<String>(&app, APPLICATION, "Version").await;
            name.await.zip(version)
        };
        let (name, version) = own.await.unwrap_or_default();
        let name = attributes.await.remove("toolkit").unwrap_or(name);
        self.peer.toolkits.of_embedded(&name, &version)
    }

    pub fn record(self, id: NodeId) -> Option<Record> {
        self.peer.objects.lock().record(id).cloned()
    }

    pub fn attributes(
        self,
        object: &Object,
    ) -> impl Future<Output = HashMap<String, String>> + use<> {
        let attributes = self.batch.call(object, ACCESSIBLE, "GetAttributes", ());
        async move { attributes.await.unwrap_or_default() }
    }

    /// The first object that it has this relation to.
    pub async fn related(self, object: &Object, relation: RelationType) -> Option<Object> {
        let relations: Vec<(u32, Vec<Reference>)> =
            self.batch.call(object, ACCESSIBLE, "GetRelationSet", ()).await?;
        let (_, targets) = relations.into_iter().find(|(kind, _)| *kind == relation as u32)?;
        Object::from_reference(targets.into_iter().next()?)
    }

    pub async fn parent(self, object: &Object) -> Option<Object> {
        Object::from_reference(self.batch.get(object, ACCESSIBLE, "Parent").await?)
    }

    /// In the coordinates of the app's own toolkit. `None` if it has no place on screen.
    pub fn extents(self, object: &Object) -> impl Future<Output = Option<Rect>> + use<> {
        let place = self.place(object);
        async move { place.await.filter(|frame| !frame.is_empty()) }
    }

    /// The same, but it may have no size.
    pub fn place(self, object: &Object) -> impl Future<Output = Option<Rect>> + use<> {
        let coordinates = self.peer.toolkit.quirks().coordinates.number();
        let extents = self.batch.call(object, COMPONENT, "GetExtents", coordinates);
        async move {
            let (x, y, width, height) = extents.await?;
            Some(Rect { x, y, width, height }).filter(|_| width.min(height) >= 0 && x != i32::MIN)
        }
    }

    /// `None` if the object is gone.
    pub async fn basics(self, object: &Object, record: &Record) -> Option<Basics> {
        let facts = record.facts.as_deref();
        let prefetched = {
            let mut objects = self.peer.objects.lock();
            let outdated =
                objects.outdated.as_ref().is_some_and(|outdated| outdated.contains(object));
            let mut basics = objects
                .cache
                .remove(object)
                .filter(|_| !outdated && self.toolkit.trusts_cache(record));

            if let Some(basics) =
                basics.as_mut().filter(|_| !self.toolkit.quirks().caches_all_children)
            {
                basics.children.take_if(|children| !objects.has_children(object, children));
            }
            basics
        };
        let mut basics = match prefetched {
            Some(basics) => basics,
            None => {
                let states = self.states(object);
                let name = self.name_of(object, record.parent.is_none());
                let (role, interfaces) = match facts {
                    Some(facts) => (facts.role, facts.interfaces),
                    None => {
                        let role = self.role(object);
                        let names = self.batch.call::<Vec<String>, _>(
                            object,
                            ACCESSIBLE,
                            "GetInterfaces",
                            (),
                        );
                        (role.await?, Interfaces::from_names(&names.await?))
                    }
                };
                Basics {
                    role,
                    interfaces,
                    states: states.await?,
                    name: name.await,
                    description: None,
                    children: None,
                }
            }
        };
        self.toolkit.correct_basics(&mut basics);
        (!basics.states.has(State::Defunct)).then_some(basics)
    }

    pub fn states(self, object: &Object) -> impl Future<Output = Option<StateSet>> + use<> {
        let words = self.batch.call::<Vec<u32>, _>(object, ACCESSIBLE, "GetState", ());
        async move { Some(StateSet::from_words(&words.await?)) }
    }

    pub fn role(self, object: &Object) -> impl Future<Output = Option<AtspiRole>> + use<> {
        let number = self.batch.call(object, ACCESSIBLE, "GetRole", ());
        async move { number.await.map(decode_role) }
    }

    pub fn own_name(self, object: &Object) -> impl Future<Output = String> + use<> {
        let name = self.batch.get(object, ACCESSIBLE, "Name");
        async move { name.await.unwrap_or_default() }
    }

    /// The same, for an object that may be a window, and so a tooltip.
    pub fn name_of(self, object: &Object, is_window: bool) -> impl Future<Output = String> {
        let is_safe = !is_window || self.toolkit.quirks().names_tooltips;
        let name = is_safe.then(|| self.own_name(object));
        async move {
            match name {
                Some(name) => name.await,
                None if self.role(object).await == Some(AtspiRole::ToolTip) => String::new(),
                None => self.own_name(object).await,
            }
        }
    }

    pub fn child_objects(self, object: &Object) -> impl Future<Output = Vec<Object>> + use<> {
        let children = self.batch.call::<Vec<Reference>, _>(object, ACCESSIBLE, "GetChildren", ());
        async move { children.await.into_iter().flatten().filter_map(Object::from_reference).collect() }
    }

    /// The text up to `limit` characters, and how many more there are.
    pub async fn text(self, object: &Object, limit: i32) -> Option<(String, u64)> {
        // Some apps take -1 for 0, and some refuse an end past the text.
        let length: i32 = self.batch.get(object, TEXT, "CharacterCount").await?;
        let end = length.min(limit);
        let mut text = String::new();
        if end > 0 {
            text = self.batch.call(object, TEXT, "GetText", (0, end)).await?;
            if text.is_empty() {
                text = self.toolkit.withheld_text(self, object, end).await.unwrap_or_default();
            }
        }
        Some((text, (length - end) as u64))
    }

    /// Not localised, unlike those of `GetActions`.
    pub async fn action_names(self, object: &Object) -> Vec<String> {
        const MOST: i32 = 64;
        let count: i32 = self.batch.get(object, ACTION, "NActions").await.unwrap_or(0);
        let names = all((0..count.min(MOST))
            .map(|index| self.batch.call::<String, _>(object, ACTION, "GetName", index)));
        names.await.into_iter().map(Option::unwrap_or_default).collect()
    }
}
