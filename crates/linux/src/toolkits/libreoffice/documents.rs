//! Text documents and slides.

use atspi_common::RelationType;

use crate::atspi::client::{EMBEDDED, Reader};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;

/// The most paragraphs that are read on each side of the view.
const MOST_PARAGRAPHS: usize = 20_000;

/// Such a cell is named by its address, and its text is in the blocks below it.
pub async fn cell_content(reader: Reader<'_>, cell: &Object) -> Option<Vec<Object>> {
    let children = reader.child_objects(cell).await;
    let role = reader.role(children.first()?).await?;
    matches!(role, AtspiRole::Paragraph | AtspiRole::Heading | AtspiRole::Table).then_some(children)
}

/// Writer lists only what is in view, but each paragraph leads to its neighbours.
pub async fn text_beyond_view(reader: Reader<'_>, document: &Object) -> Option<[String; 2]> {
    reader.role(document).await.filter(|&role| role == AtspiRole::DocumentText)?;
    let mut paragraphs = Vec::new();
    for child in reader.child_objects(document).await {
        paragraphs.extend(body_paragraphs(reader, child).await);
    }
    let (mut before, after) = futures_util::join!(
        follow(reader, paragraphs.first()?, RelationType::FlowsFrom),
        follow(reader, paragraphs.last()?, RelationType::FlowsTo)
    );
    before.reverse();
    Some([before.join("\n"), after.join("\n")])
}

/// Headers, footers and notes have flows of their own.
async fn body_paragraphs(reader: Reader<'_>, object: Object) -> Vec<Object> {
    match reader.role(&object).await {
        Some(AtspiRole::Paragraph | AtspiRole::Heading) => vec![object],
        Some(AtspiRole::Table | AtspiRole::TableCell) => {
            let parts = reader.child_objects(&object).await.into_iter();
            all(parts.map(|part| Box::pin(body_paragraphs(reader, part)))).await.concat()
        }
        _ => Vec::new(),
    }
}

async fn follow(reader: Reader<'_>, from: &Object, relation: RelationType) -> Vec<String> {
    let (mut texts, mut next) = (Vec::new(), reader.related(from, relation).await);
    while let Some(paragraph) = next {
        if texts.len() == MOST_PARAGRAPHS {
            texts.push("[more, too far from the view: scroll there]".into());
            break;
        }
        let text;
        (text, next) = futures_util::join!(
            reader.text(&paragraph, i32::MAX),
            reader.related(&paragraph, relation)
        );
        texts.push(text.unwrap_or_default().0.replace(EMBEDDED, ""));
    }
    texts
}
