//! Reading one object into a node.

use glovebox_tree::{Node, NodeId, Role, States};

use super::text::drop_padding;
use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::interfaces::ACCESSIBLE;
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::{Ancestry, AtspiRole, Basics, Record, Source, State, translate_role};

/// Children read of an object that makes them on demand, and isn't a table.
const MOST_MANAGED_CHILDREN: i32 = 1000;

impl Reader<'_> {
    pub async fn node(self, id: NodeId) -> Option<Node> {
        let record = self.record(id)?;
        let reader = self.entering(id, &record).await;
        let mut node = match record.source {
            Source::Object(ref object) => reader.object_node(id, object, &record).await,
            Source::HeaderRow { table } => reader.header_row(id, table),
            Source::Header { .. } | Source::Item { .. } => {
                reader.object_node(id, &self.object(id).await?, &record).await
            }
            Source::Span { .. } | Source::Link { .. } => reader.span_node(id, &record.source).await,
            Source::Row { table, row } => reader.row(id, table, row).await,
            Source::Cell { table, row, column } => reader.cell(id, table, row, column).await,
        }?;
        [&mut node.name].into_iter().chain(&mut node.value).for_each(drop_padding);
        Some(node)
    }

    async fn object_node(self, id: NodeId, object: &Object, record: &Record) -> Option<Node> {
        let toolkit = self.toolkit;
        let basics = &self.basics(object, record).await?;
        let role = toolkit.role(translate_role(basics.role, basics.states), record);
        let subject =
            Subject { id, object, record, basics, role, name: toolkit.name(basics, role) };
        let mut node = Node { id, role, states: basics.states.translate(role), ..Node::default() };
        node.states |= self.visibility(subject).await;
        if node.states.contains(States::HIDDEN) && role == Role::Group {
            // Nothing in it can be shown, nor be a choice of a closed menu or combo box.
            return Some(node);
        }
        if role == Role::Document && !node.states.intersects(States::HIDDEN | States::OFFSCREEN) {
            self.peer.objects.lock().pages.insert(id);
        }

        let (facts, (mut children, unread), value, shortcut) = futures_util::join!(
            self.facts(subject),
            self.children(object, basics),
            self.value(subject),
            self.shortcut(subject)
        );
        node.shortcut = shortcut;
        node.name = self.name(subject, &facts).await;
        if facts.placeholder != node.name && value.as_ref().is_none_or(|(text, _)| text.is_empty())
        {
            node.placeholder.clone_from(&facts.placeholder);
        }
        if basics.role == AtspiRole::DocumentWeb {
            node.address = self.url(object).await.unwrap_or_default();
        }
        node.hint.clone_from(&facts.hint);
        node.identifier.clone_from(&facts.identifier);
        node.actions.clone_from(&facts.actions);
        node.states.set(States::CLICKABLE, facts.clickable);
        if let Some((value, cut)) = value {
            (node.value, node.value_cut) = (Some(value), cut);
        }
        if self.is_flat_table(basics) {
            self.fill_table(&mut node, object).await;
            return Some(node);
        }

        node.unread_children = unread;
        if facts.is_popup {
            node.role = Role::Menu;
        }
        if basics.role == AtspiRole::DateEditor && !basics.states.has(State::ReadOnly) {
            node.states = (node.states - States::READ_ONLY) | States::EDITABLE;
        }
        self.mark_open_menu(subject, &mut node);
        if role == Role::ComboBox {
            self.fill_choice(subject, &mut node, &facts, &children).await;
        }
        toolkit.correct_node(self, subject, &mut node, &mut children).await;
        let view = self.view_for_children(subject, node.role);
        let (view, content) = futures_util::join!(view, self.content(subject, &mut node, children));
        if node.role == Role::Text && node.name.is_empty() && !content.is_empty() {
            node.role = Role::Group;
        }
        let ancestry = Ancestry {
            parent_role: Some(basics.role),
            parent_open: match node.role {
                Role::Menu => node.states.contains(States::EXPANDED),
                Role::Tab => node.states.contains(States::SELECTED),
                _ => true,
            },
            view: view.filter(|_| node.role != Role::Menu),
            scrolls: basics.role == AtspiRole::Viewport
                || (record.ancestry.scrolls && basics.role != AtspiRole::PageTab),
            stacked: false,
            in_item: role.is_item() || record.ancestry.in_item,
            in_document: role == Role::Document || record.ancestry.in_document,
        };
        let (mut sources, texts): (Vec<_>, Vec<_>) = content.into_iter().unzip();
        if toolkit.remakes_children(node.role) {
            sources =
                (0..sources.len() as i32).map(|index| Source::Item { owner: id, index }).collect();
        }
        let changed = {
            let mut objects = self.peer.objects.lock();
            let former = objects.children(id).to_vec();
            node.children = objects.adopt(id, sources, ancestry);
            let spans = node.children.iter().zip(texts).filter_map(|(&id, text)| Some((id, text?)));
            objects.span_texts.extend(spans);
            node.children != former
        };
        toolkit.note_children(self, subject, &mut node, changed).await;
        Some(node)
    }

    /// Of many children only the first, the last and their number are checked.
    pub async fn has_other_children(self, node: &Node) -> bool {
        const MOST_LISTED: usize = 100;
        let Some(object) = self.object(node.id).await else { return false };
        let id_of = |child| self.peer.objects.lock().known(&Source::Object(child));
        let held = &node.children;
        if held.len() <= MOST_LISTED {
            let now = self.child_objects(&object).await;
            return !now.into_iter().map(id_of).eq(held.iter().copied().map(Some));
        }
        let child =
            |at: usize| self.batch.object(&object, ACCESSIBLE, "GetChildAtIndex", at as i32);
        let last = held.len() - 1;
        let ends = all([0, last, last + 1].map(child)).await;
        !ends.into_iter().map(|it| it.map(id_of)).eq([
            Some(Some(held[0])),
            Some(Some(held[last])),
            None,
        ])
    }

    /// With the count of those left unread.
    async fn children(self, object: &Object, basics: &Basics) -> (Vec<Object>, u64) {
        if self.is_flat_table(basics) {
            return (Vec::new(), 0);
        }
        if let Some(children) = &basics.children {
            return (children.clone(), 0);
        }
        if !basics.states.has(State::ManagesDescendants) {
            return (self.child_objects(object).await, 0);
        }
        let count: i32 = self.batch.get(object, ACCESSIBLE, "ChildCount").await.unwrap_or(0).max(0);
        let read = count.min(MOST_MANAGED_CHILDREN);
        let children =
            all((0..read)
                .map(|index| self.batch.object(object, ACCESSIBLE, "GetChildAtIndex", index)));
        (children.await.into_iter().flatten().collect(), (count - read) as u64)
    }
}
