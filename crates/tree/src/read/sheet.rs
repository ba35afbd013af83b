//! The lines of one scene, with what a read needs to know about each.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::folds::{self, Folding};
use super::line;
use super::outline::{self, Detail, Line};
use crate::Index;
use crate::identity::Identity;
use crate::index::{IndexedView, Referent, Region};
use crate::scene::Scene;
use crate::text::quote_briefly;
use crate::view::Pos;

pub const DEFAULT_MAX_TOKENS: usize = 4000;
/// The texts of one line may take this share of the budget.
const LINE_SHARE: usize = 6;
/// A shorter text is an icon or an avatar.
const TELLING_LETTERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Window,
    Subtree(Pos),
    /// The lines from this element's to that one's.
    Run(Pos, Pos),
    Region(Region),
}

pub(super) struct Sheet {
    pub scene: Arc<Scene>,
    pub scope: Scope,
    pub max_tokens: usize,
    pub with_frames: bool,
    pub lines: Vec<Line>,
    pub folding: Vec<Folding>,
    pub fingerprints: Vec<u64>,
    /// How often each look occurs, in items and outside them.
    looks: OnceCell<FxHashMap<(u64, bool), usize>>,
}

impl Sheet {
    pub fn new(scene: Arc<Scene>, scope: Scope, max_tokens: usize, with_frames: bool) -> Sheet {
        let detail = if with_frames { Detail::EachElement } else { Detail::Joined };
        let mut lines = match scope {
            Scope::Subtree(root) => outline::of_subtree(&scene, root, detail),
            _ => outline::of_window(&scene, detail),
        };
        let folding = match scope {
            Scope::Window if with_frames => vec![Folding::default(); lines.len()],
            Scope::Subtree(_) | Scope::Run(..) => vec![Folding::default(); lines.len()],
            _ => folds::fold(&scene.view, &mut lines, max_tokens <= DEFAULT_MAX_TOKENS),
        };
        let fingerprints = lines.iter().map(|line| line.fingerprint(&scene)).collect();
        Sheet {
            scene,
            scope,
            max_tokens,
            with_frames,
            lines,
            folding,
            fingerprints,
            looks: OnceCell::new(),
        }
    }

    /// The lines of a whole read, each with the fold that hides it.
    pub fn wanted(&self) -> impl Iterator<Item = (usize, Option<folds::Fold>)> {
        (0..self.lines.len()).filter_map(|at| {
            let (span, folding) = (&self.lines[at].span, self.folding[at]);
            match self.scope {
                Scope::Run(first, last) => {
                    (span.end > first && span.start <= last).then_some((at, None))
                }
                Scope::Region(region) => {
                    (folding.fold == Some(folds::Fold::Region(region))).then_some((at, None))
                }
                Scope::Window | Scope::Subtree(_) => Some((at, folding.hiding())),
            }
        })
    }

    pub fn allowance(&self, at: usize) -> line::Allowance {
        let is_root = at == 0 && matches!(self.scope, Scope::Subtree(_));
        line::Allowance {
            tokens: if is_root { self.max_tokens / 3 * 2 } else { self.max_tokens / LINE_SHARE },
            previews_values: !is_root && self.max_tokens <= DEFAULT_MAX_TOKENS,
        }
    }

    pub fn is_offscreen(&self, at: usize) -> bool {
        self.lines[at].is_offscreen(&self.scene.view)
    }

    /// Whether a line begins with an element that holds others.
    pub fn has_container(&self, at: usize) -> bool {
        let (view, line) = (&self.scene.view, &self.lines[at]);
        line.shown(view).next().is_some_and(|it| view.below(it).any(|inner| view.is_shown(inner)))
    }

    pub fn focus(&self, at: usize) -> Option<Identity> {
        self.lines[at].focus(&self.scene.view).map(|pos| self.scene.identities.of(pos))
    }

    pub fn identities(&self, at: usize) -> impl Iterator<Item = Identity> {
        self.lines[at].shown(&self.scene.view).map(|pos| self.scene.identities.of(pos))
    }

    /// The index at the start of a line that has been printed.
    pub fn index<K>(&self, at: usize, indexed: &IndexedView<K>) -> Option<Index> {
        let identity = self.scene.identities.of(self.lines[at].indexed?);
        indexed.indices.get(&Referent::Element(identity)).copied()
    }

    /// The shortest way to point to a line that has been printed.
    pub fn reference<K>(&self, at: usize, indexed: &IndexedView<K>) -> String {
        self.index(at, indexed).map_or_else(|| self.label(at, indexed), |index| index.to_string())
    }

    /// A few words that point to a line, such as `12 button "Save"`.
    pub fn label<K>(&self, at: usize, indexed: &IndexedView<K>) -> String {
        self.label_by(at, indexed, |_| true)
    }

    /// The same, by those of its parts that are wanted. Of several texts it takes the first that
    /// has no namesake.
    pub fn label_by<K>(
        &self,
        at: usize,
        indexed: &IndexedView<K>,
        is_wanted: impl Fn(Identity) -> bool,
    ) -> String {
        let (Scene { view, identities, .. }, line) = (&*self.scene, &self.lines[at]);
        // A dialog that repeats an item's name makes it no less the item's own.
        let look = |pos: Pos| (view.look(pos), identities.known[pos].item.is_some());
        let looks = self.looks.get_or_init(|| {
            let mut looks = FxHashMap::default();
            let shown = (1..view.items.len()).filter(|&pos| view.is_shown(pos));
            shown.for_each(|pos| *looks.entry(look(pos)).or_default() += 1);
            looks
        });
        let text = |pos| view.guess(pos).or(view.sentence(pos)).unwrap_or(view.text(pos));
        let is_own = |&pos: &Pos| {
            let letters = text(pos).chars().filter(|it| it.is_alphanumeric()).take(TELLING_LETTERS);
            letters.count() == TELLING_LETTERS && looks.get(&look(pos)) == Some(&1)
        };
        let is_wanted = |&pos: &Pos| is_wanted(identities.of(pos));
        let (head, shown) = (line.indexed.filter(is_wanted), || line.shown(view).filter(is_wanted));
        let mut parts = head.into_iter().chain(shown().find(is_own)).chain(shown());
        let words = [
            head.and(self.index(at, indexed)).map(|it| it.to_string()),
            head.map(|it| view.node(it).role.to_string()),
            parts.find(|&it| !text(it).is_empty()).map(|it| quote_briefly(text(it))),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
