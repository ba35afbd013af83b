//! The refresh policy: believe its reports, and check for the few changes that it leaves out.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{Branch, Refresh, RefreshPolicy, SILENT_COPY_LIFETIME, is_offscreen};
use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Role, States};

use crate::atspi::client::{Peer, Reader};
use crate::atspi::dbus::all;
use crate::atspi::model::State;
use crate::atspi::read::node;
use crate::atspi::read::visibility::is_out_of_view;
use crate::toolkits::web_clipping::may_fold;

/// The most containers in view that are asked for their children, and how often in a quiet app.
const MOST_CHECKED: usize = 400;
const RECHECK_INTERVAL: Duration = Duration::from_millis(250);

pub struct CheckReports(pub Peer);

impl RefreshPolicy for CheckReports {
    fn name(&self) -> &'static str {
        "reading what was reported"
    }

    fn catch_up(&self, refresh: &mut Refresh) -> Result<()> {
        let (now, age, branch) = (refresh.now(), refresh.age(), &mut *refresh.branch);
        let is_due = branch.dirty.shows_activity() || now - branch.checked > RECHECK_INTERVAL;
        if is_due && !branch.dirty.everything {
            branch.checked = now;
            let changed = self.0.read(async |reader| {
                let ask =
                    async |it: &Node| node::has_other_children(reader, it).await.then_some(it.id);
                all(containers_in_view(branch).map(ask)).await
            })?;
            branch.dirty.nodes.extend(changed.into_iter().flatten());
            if branch.dirty.shows_activity() {
                let folded = self.0.read(async |reader| {
                    all(containers_in_view(branch).map(|it| has_folded(reader, branch, it))).await
                })?;
                branch.dirty.everything |= folded.contains(&true);
            }
        }
        let read = |ids: &[NodeId]| {
            self.0.read(async |it| all(ids.iter().map(|&id| node::node(it, id))).await)
        };
        branch.dirty.everything |= is_outdated(branch, age, read)?;
        refresh.read_dirty()
    }
}

/// A page reports neither children that change places, nor all that are replaced, nor those that
/// come inside a wrapper which the tree leaves out. Nor does a window that gets its content back
/// after a modal dialog.
fn containers_in_view(Branch { tree, raw, .. }: &Branch) -> impl Iterator<Item = &Node> {
    use Role::*;
    let is_container = |node: &Node| {
        let is_box = matches!(node.role, Group | Form | ScrollArea | Dialog | Alert | TabList)
            || matches!(
                node.role,
                List | ListItem | Table | Row | Cell | Tree | Paragraph | Heading
            );
        let is_in_page = || tree.ancestors(node.id).any(|above| above.role == Document);
        !is_offscreen(node) && (node.role == Document || (is_box && is_in_page()))
    };
    let is_near_top = |node: &Node| tree.ancestors(node.id).nth(2).is_none();
    let containers = tree.shown().filter(move |it| is_near_top(it) || is_container(it));
    containers.take(MOST_CHECKED).filter_map(|it| raw.get(&it.id)).map(|it| &**it)
}

/// Nor does it report that a box has folded or unfolded. Its last child tells.
async fn has_folded(reader: Reader<'_>, Branch { raw, .. }: &Branch, container: &Node) -> bool {
    let is_hidden = |node: &&Arc<Node>| node.states.contains(States::HIDDEN);
    let children = container.children.iter().filter_map(|it| raw.get(it));
    let last = children.clone().next_back().filter(|_| may_fold(container.role));
    let changed = children.filter(is_hidden).chain(last).map(async |was| {
        // A box that has no room is itself called shown.
        let Some(&inner) = was.children.first().filter(|_| is_hidden(&was)) else {
            let was_unseen = was.states.intersects(States::HIDDEN | States::OFFSCREEN);
            return !is_hidden(&was) && !was_unseen && is_out_of_view(reader, was.id).await
                || is_hidden(&was) && is_in_view(reader, was.id).await;
        };
        is_in_view(reader, inner).await
    });
    all(changed).await.contains(&true)
}

async fn is_in_view(reader: Reader<'_>, id: NodeId) -> bool {
    let Some(object) = reader.peer.objects.lock().object(id).cloned() else { return false };
    reader.record(id).is_some_and(|it| it.ancestry.in_document)
        && reader.states(&object).await.is_some_and(|it| it.has(State::Showing))
}

/// A page may come with no report, and there is then none to ask whether it has. Nor is each
/// element reported that scrolls in or out of view.
fn is_outdated(
    Branch { tree, raw, dirty, .. }: &Branch,
    age: Duration,
    read: impl Fn(&[NodeId]) -> Result<Vec<Option<Node>>>,
) -> Result<bool> {
    let has_scrolled =
        |now: &Node| raw.get(&now.id).is_some_and(|was| is_offscreen(was) != is_offscreen(now));
    let is_page = |it: &Node| it.role == Role::Document && !it.children.is_empty();
    let has_page = || tree.shown().any(|it| raw.get(&it.id).is_some_and(|it| is_page(it)));
    Ok((age > SILENT_COPY_LIFETIME && !has_page())
        || (dirty.shows_activity()
            && read(&tree.edges_of_view())?.iter().flatten().any(has_scrolled)))
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::time::Instant;

    use glovebox_backend::{Change, Tree};

    use super::*;

    fn leaf(id: NodeId, in_view: &Range<u64>) -> Node {
        let states = if in_view.contains(&id.0) { States::empty() } else { States::OFFSCREEN };
        Node { id, states, ..Node::default() }
    }

    /// Of 100 leaves, the first 10 are in view.
    fn copy_of(role: Role) -> Branch {
        let children = Vec::from_iter((0..100).map(NodeId));
        let leaves = children.clone().into_iter().map(|id| leaf(id, &(0..10)));
        let top = Node { id: NodeId(100), role, children, ..Node::default() };
        let mut branch = Branch::new(Instant::now());
        branch.raw = leaves.chain([top]).map(|it| (it.id, Arc::new(it))).collect();
        branch.tree = Arc::new(Tree::new(NodeId(100), branch.raw.values().cloned()));
        branch
    }

    #[test]
    fn a_page_that_comes_with_no_report_is_found() {
        let is_walked =
            |role| is_outdated(&copy_of(role), 2 * SILENT_COPY_LIFETIME, |_| unreachable!());
        assert_eq!([Role::Window, Role::Document].map(is_walked), [Ok(true), Ok(false)]);
    }

    #[test]
    fn an_unreported_scroll_is_noticed_at_the_edge_of_the_view() {
        let mut branch = copy_of(Role::Document);
        branch.dirty.note(Change::Painted);
        let is_walked = |in_view| {
            is_outdated(&branch, Duration::ZERO, |ids| {
                Ok(ids.iter().map(|&id| Some(leaf(id, &in_view))).collect())
            })
        };
        assert_eq!([0..10, 50..60].map(is_walked), [Ok(false), Ok(true)]);
    }
}
