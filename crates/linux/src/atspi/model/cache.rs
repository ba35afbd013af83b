//! The basics of every object of an app, from one call to its cache.

use std::collections::HashMap;

use zbus::{Message, ObjectPath};

use super::vocabulary::{AtspiRole, Interfaces, StateSet, decode_role};
use crate::atspi::dbus::Object;

/// What every read of an object starts from.
#[derive(Clone, Debug)]
pub struct Basics {
    pub role: AtspiRole,
    pub interfaces: Interfaces,
    pub states: StateSet,
    pub name: String,
    /// `None` when they are yet to be asked for.
    pub description: Option<String>,
    pub children: Option<Vec<Object>>,
}

pub type Cache = HashMap<Object, Basics>;

type Reference<'a> = (&'a str, ObjectPath<'a>);

/// The object, its app, its parent, its index there, its child count, interfaces, name, role,
/// description and states.
type Item<'a> = (
    Reference<'a>,
    Reference<'a>,
    Reference<'a>,
    i32,
    i32,
    Vec<&'a str>,
    &'a str,
    u32,
    &'a str,
    Vec<u32>,
);

/// Empty if the reply is an error or of the older signature.
pub fn parse_cache(reply: &Message) -> Cache {
    let body = reply.body();
    let items: Vec<Item> = body.deserialize().unwrap_or_default();
    let objects: Vec<Object> =
        items.iter().map(|((bus, path), ..)| Object::new(bus, path)).collect();
    let mut families: HashMap<&str, Vec<(i32, &Object)>> = HashMap::new();
    for ((_, _, (_, parent), index, ..), object) in items.iter().zip(&objects) {
        families.entry(parent.as_str()).or_default().push((*index, object));
    }
    let mut basics = |(_, _, _, _, count, interfaces, name, role, description, states): &Item,
                      object: &Object| {
        let mut family = families.remove(&*object.path).unwrap_or_default();
        family.sort_by_key(|(index, _)| *index);
        // The cache may lack some children, or number them wrongly.
        let complete = *count >= 0 && family.iter().map(|(index, _)| *index).eq(0..*count);
        Basics {
            role: decode_role(*role),
            interfaces: Interfaces::from_names(interfaces),
            states: StateSet::from_words(states),
            name: name.to_string(),
            description: Some(description.to_string()),
            children: complete
                .then(|| family.into_iter().map(|(_, child)| child.clone()).collect()),
        }
    };
    items
        .iter()
        .zip(&objects)
        .map(|(item, object)| (object.clone(), basics(item, object)))
        .collect()
}
