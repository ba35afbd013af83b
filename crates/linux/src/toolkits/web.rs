//! What browser engines have in common.

use glovebox_backend::{Delivery, ElementOp, HitTest, ToolkitTraits, Writes};
use glovebox_protocol::Result;
use glovebox_tree::NodeId;

use super::gtk3;
use crate::atspi::client::{
    IdSource, Peer, Quirks, Reader, STANDARD_TRAITS, Task, Toolkit, declined,
};
use crate::atspi::dbus::Object;
use crate::atspi::model::{AtspiRole, Record};

pub struct WebEngine;

impl Toolkit for WebEngine {
    fn quirks(&self) -> Quirks {
        Quirks {
            traits: ToolkitTraits {
                hit_test: HitTest::Exact,
                has_late_positions: true,
                writes: Writes::AsEdits,
                ..STANDARD_TRAITS
            },
            // A browser's timers say nothing about its pages.
            acts_on_own_timers: false,
            selects_open_menus: false,
            resolves_labels: true,
            id_source: IdSource::Attribute,
            marks_clickable_groups: true,
            ..self.base().quirks()
        }
    }

    fn subtree_toolkit<'a>(
        &self,
        reader: Reader<'a>,
        object: &'a Object,
        record: &'a Record,
    ) -> Task<'a, Option<&'static dyn Toolkit>> {
        gtk3::native_dialog(reader, object, record)
    }

    /// A number field says yes to a number, and tells its page nothing.
    fn perform(
        &self,
        peer: &Peer,
        id: NodeId,
        _: &Object,
        op: &ElementOp,
    ) -> Option<Result<Delivery>> {
        let is_number_field = peer.objects.lock().role(id) == Some(AtspiRole::SpinButton);
        (is_number_field && matches!(op, ElementOp::SetNumber(_)))
            .then(|| Ok(declined("it has no accessibility action for that")))
    }
}
