//! Where a page's rows and cells stand in their table.

use glovebox_backend::GridPlace;
use glovebox_tree::NodeId;

use super::table;
use crate::atspi::client::Reader;
use crate::atspi::dbus::interfaces::{ACCESSIBLE, TABLE_CELL};
use crate::atspi::model::AtspiRole;

pub async fn grid_place(reader: Reader<'_>, id: NodeId) -> Option<GridPlace> {
    let record = reader.record(id).filter(|it| it.ancestry.in_document)?;
    let object = table::object_of(reader, id).await?;
    let attributes = reader.attributes(&object).await;
    let count = |name: &str| attributes.get(name)?.parse::<u64>().ok().filter(|&it| it > 0);
    let index = |name| count(name).map(|it| it - 1);
    let position = async |cell| {
        let (row, column): (i32, i32) = reader.batch.get(cell, TABLE_CELL, "Position").await?;
        u64::try_from(row).ok().zip(u64::try_from(column).ok())
    };
    let mut place = GridPlace::default();
    match record.facts?.role {
        AtspiRole::Table | AtspiRole::TreeTable => {
            (place.rows, place.columns) = (count("rowcount"), count("colcount").map(|it| it as _));
        }
        // A browser may leave out an index that is the same as the place among what is drawn.
        AtspiRole::TableRow if index("rowindex").is_none() => {
            let cell = reader.batch.object(&object, ACCESSIBLE, "GetChildAtIndex", 0).await?;
            let told = reader.attributes(&cell).await.remove("rowindex");
            let told = told.and_then(|it| it.parse::<u64>().ok()?.checked_sub(1));
            place.row = told.or(position(&cell).await.map(|it| it.0));
        }
        AtspiRole::TableRow => place.row = index("rowindex"),
        AtspiRole::ListItem => (place.row, place.rows) = (index("posinset"), count("setsize")),
        _ => {
            let span = reader.batch.get::<i32>(&object, TABLE_CELL, "ColumnSpan");
            // The index may leave out the cells that reach down from above.
            let column = index("colindex").max(position(&object).await.map(|it| it.1));
            let span = count("colspan").or(span.await.and_then(|it| it.try_into().ok()));
            (place.column, place.columns) = (column.map(|it| it as _), span.map(|it| it as _));
        }
    }
    Some(place)
}
