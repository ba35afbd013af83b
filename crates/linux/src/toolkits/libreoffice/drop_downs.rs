//! A drop-down is drawn as a field and a button. A hidden combo box between them has the label.

use atspi_common::RelationType;
use glovebox_tree::Role;

use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::Object;
use crate::atspi::model::{AtspiRole, State};

pub async fn label(reader: Reader<'_>, part: Subject<'_>) -> Option<Object> {
    let (_, hidden_box) = field_and_box(reader, part).await?;
    reader.related(&hidden_box, RelationType::LabelledBy).await
}

/// Whether this button is all that shows of a drop-down, whose field is hidden too.
pub async fn is_whole_box(reader: Reader<'_>, button: Subject<'_>) -> bool {
    let Some((field, _)) = field_and_box(reader, button).await else { return false };
    reader.states(&field).await.is_some_and(|states| !states.has(State::Visible))
}

async fn field_and_box(reader: Reader<'_>, part: Subject<'_>) -> Option<(Object, Object)> {
    let is_part = matches!(part.role, Role::ToggleButton | Role::TextField);
    let parent = part.record.parent.filter(|_| is_part)?;
    let (field, middle) = {
        let objects = reader.peer.objects.lock();
        let [field, middle, _] = *objects.children(parent) else { return None };
        (objects.object(field)?.clone(), objects.object(middle)?.clone())
    };
    let (role, states) = (reader.role(&middle), reader.states(&middle).await?);
    (role.await? == AtspiRole::ComboBox && !states.has(State::Visible)).then_some((field, middle))
}
