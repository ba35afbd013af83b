//! A link's address, and a document's.

use std::collections::HashMap;

use crate::atspi::client::Reader;
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::{DOCUMENT, HYPERLINK};
use crate::atspi::model::AtspiRole;

impl Reader<'_> {
    pub async fn url(self, object: &Object) -> Option<String> {
        // A link inside a text is no element, and has no role.
        let url = if self.role(object).await.is_none_or(|role| role == AtspiRole::Link) {
            self.batch.call(object, HYPERLINK, "GetURI", 0).await?
        } else {
            let mut attributes: HashMap<String, String> =
                self.batch.call(object, DOCUMENT, "GetAttributes", ()).await?;
            attributes.remove("DocURL").or(attributes.remove("URI"))?
        };
        Some(url).filter(|url: &String| !url.is_empty())
    }
}
