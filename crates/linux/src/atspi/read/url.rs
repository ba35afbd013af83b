//! A link's address, and a document's.

use std::collections::HashMap;

use crate::atspi::client::Reader;
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::{DOCUMENT, HYPERLINK};
use crate::atspi::model::AtspiRole;

pub async fn url(reader: Reader<'_>, object: &Object) -> Option<String> {
    // A link inside a text is no element, and has no role.
    let url = if reader.role(object).await.is_none_or(|role| role == AtspiRole::Link) {
        reader.batch.call(object, HYPERLINK, "GetURI", 0).await?
    } else {
        let mut attributes: HashMap<String, String> =
            reader.batch.call(object, DOCUMENT, "GetAttributes", ()).await?;
        attributes.remove("DocURL").or(attributes.remove("URI"))?
    };
    Some(url).filter(|url: &String| !url.is_empty())
}
