//! Tables in text documents and slides.

use crate::atspi::client::Reader;
use crate::atspi::dbus::Object;
use crate::atspi::model::AtspiRole;

/// Such a cell is named by its address, and its text is in the blocks below it.
pub async fn cell_content(reader: Reader<'_>, cell: &Object) -> Option<Vec<Object>> {
    let children = reader.child_objects(cell).await;
    let role = reader.role(children.first()?).await?;
    matches!(role, AtspiRole::Paragraph | AtspiRole::Heading | AtspiRole::Table).then_some(children)
}
