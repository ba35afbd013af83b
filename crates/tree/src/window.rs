//! A session's copy of one window.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::identity::Identities;
use crate::index::{GoneReason, IndexTable, Referent, WindowIndices};
use crate::layout::{Layout, Placements, guess_names, lay_out};
use crate::passing::Passing;
use crate::read::Baseline;
use crate::scene::Scene;
use crate::view::{Nodes, Pos, View};
use crate::{Frames, NodeId, TreeUpdate};

#[derive(Default)]
pub(crate) struct WindowCopy {
    pub nodes: Nodes,
    root: NodeId,
    /// It is behind the nodes from an update until it is next needed.
    scene: Arc<Scene>,
    is_outdated: bool,
    /// The next scene's view and layout, and the containers whose children are yet to be placed.
    draft: Option<(View, Layout, Vec<Pos>)>,
    placements: Placements,
    pub indices: WindowIndices,
    pub baseline: Option<Baseline>,
    /// The baseline comes from `mark`, and no whole read has been printed since.
    pub is_marked: bool,
    pub passing: Passing,
}

impl WindowCopy {
    pub fn apply(&mut self, update: TreeUpdate) {
        if update.is_empty() && update.root == self.root {
            return;
        }
        if update.whole {
            self.nodes.clear();
        }
        for id in &update.removed {
            self.nodes.remove(id);
        }
        self.nodes.extend(update.nodes.into_iter().map(|node| (node.id, node)));
        (self.root, self.is_outdated, self.draft) = (update.root, true, None);
    }

    fn take_draft(&mut self) -> (View, Layout, Vec<Pos>) {
        self.draft.take().unwrap_or_else(|| {
            let view = View::new(&self.nodes, self.root);
            let layout = lay_out(&view, &self.placements);
            let unplaced = self.placements.lacking(&view, &layout);
            (view, layout, unplaced)
        })
    }

    pub fn nodes_to_place(&mut self) -> Vec<NodeId> {
        if !self.is_outdated {
            return Vec::new();
        }
        let draft = self.take_draft();
        let (view, _, unplaced) = self.draft.insert(draft);
        Placements::nodes(view, unplaced)
    }

    pub fn place(&mut self, frames: &Frames) {
        if let Some((view, layout, unplaced)) = self.draft.as_mut().filter(|it| !it.2.is_empty()) {
            self.placements.retain(&self.nodes);
            self.placements.add(view, &std::mem::take(unplaced), frames);
            *layout = lay_out(view, &self.placements);
        }
    }

    /// Brings the scene up to date, and retires the indices of what has gone.
    pub fn scene<K>(&mut self, index_table: &mut IndexTable<K>) -> Arc<Scene> {
        if std::mem::take(&mut self.is_outdated) {
            let (mut view, layout, _) = self.take_draft();
            guess_names(&mut view, &layout, &self.placements);
            let printed = self.baseline.as_ref().map(|it| &**it.scene());
            let identities = Identities::after(&self.scene, printed, (&view, &layout), &self.nodes);
            let scene = Scene { view, layout, identities };
            if printed.is_some() {
                self.passing.note(&self.scene, &scene);
            }
            self.scene = Arc::new(scene);
            self.retire_indices(index_table);
        }
        self.scene.clone()
    }

    /// Those of the baseline stay, since a diff names them and their page may come back.
    fn retire_indices<K>(&mut self, index_table: &mut IndexTable<K>) {
        let hidden: FxHashSet<_> = self.scene.identities.hidden().collect();
        let scenes = [Some(&self.scene), self.baseline.as_ref().map(Baseline::scene)];
        let is_known = |identity| {
            hidden.contains(&identity)
                || scenes.iter().flatten().any(|it| it.identities.position(identity).is_some())
        };
        let is_gone = |referent: &Referent, _: &mut _| match *referent {
            Referent::Element(identity) => !is_known(identity),
            Referent::Run(first, last) => !is_known(first) || !is_known(last),
            Referent::Region(_) => false,
        };
        for (_, index) in self.indices.extract_if(is_gone) {
            index_table.retire(index, GoneReason::Removed);
        }
    }
}
