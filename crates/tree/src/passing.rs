//! Messages that show for a while, and may be gone by the time that a read is printed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Role;
use crate::scene::Scene;
use crate::text::{is_recount, quote};
use crate::view::{Pos, View};

/// A toast has a title, a text and a button at most. More that comes at once is content.
const MESSAGE_PARTS: usize = 3;
const MESSAGE_TEXTS: usize = 6;
const KEPT: usize = 200;
const TOLD: usize = 8;
const TOLD_STATUSES: usize = 2;
/// How far up an alert or a dialog is looked for.
const LEVELS: usize = 12;

/// Those since the last printed read.
#[derive(Default)]
pub(crate) struct Passing(Vec<Message>);

struct Message {
    texts: Vec<String>,
    is_status: bool,
}

impl Passing {
    pub fn note(&mut self, before: &Scene, now: &Scene) {
        let view = &now.view;
        let origin = |pos: Pos| before.identities.position(now.identities.of(pos));
        // For each element, the innermost one around it that was there before.
        let mut settings: Vec<Pos> = vec![0; view.items.len()];
        let mut arrivals = FxHashMap::<Pos, Vec<Pos>>::default();
        for pos in 1..view.items.len() {
            let parent = view.items[pos].parent;
            settings[pos] = if origin(parent).is_some() { parent } else { settings[parent] };
            let was = origin(pos).filter(|&it| before.view.is_shown(it));
            let was = was.map(|it| before.view.text(it));
            if !view.is_shown(pos) || was == Some(view.text(pos)) {
                continue;
            }
            let is_count = was.is_some_and(|it| is_recount(it, view.text(pos)));
            match announcer(view, pos) {
                Some(top) if !is_count || view.node(top).role == Role::Alert => {
                    arrivals.entry(top).or_default().push(pos);
                }
                None if !is_count => arrivals.entry(settings[pos]).or_default().push(pos),
                _ => {}
            }
        }
        let mut arrivals: Vec<(Pos, Vec<Pos>)> = arrivals.into_iter().collect();
        arrivals.sort_unstable();
        for (setting, parts) in arrivals {
            let is_announced = announcer(view, setting) == Some(setting);
            let is_in_item = || view.items[parts[0]].entry.is_some();
            if is_announced || (parts.len() <= MESSAGE_PARTS && !is_in_item()) {
                self.add(
                    texts(view, parts.into_iter()),
                    view.node(setting).role == Role::StatusBar && !view.items[setting].is_in_page,
                );
            }
        }
    }

    fn add(&mut self, texts: Vec<String>, is_status: bool) {
        if !texts.is_empty() && self.0.len() < KEPT && self.0.iter().all(|it| it.texts != texts) {
            self.0.push(Message { texts, is_status });
        }
    }

    /// Those that neither the last read nor this one shows.
    pub fn take(&mut self, scenes: [&Scene; 2]) -> Vec<String> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let all =
            scenes.into_iter().flat_map(|it| (0..it.view.items.len()).map(|pos| it.view.text(pos)));
        let shown: FxHashSet<&str> = all.collect();
        self.0.retain(|message| message.texts.iter().any(|it| !shown.contains(&**it)));
        // An app's status bar mostly follows the selection, so only its last words are told.
        let statuses = self.0.iter().filter(|it| it.is_status).count();
        let mut older = 0..statuses.saturating_sub(TOLD_STATUSES);
        self.0.retain(|it| !it.is_status || older.next().is_none());
        let mut told: Vec<String> = self.0.drain(..).map(|it| quoted(&it.texts)).collect();
        if told.len() > TOLD {
            let left_out = told.drain(TOLD / 2..told.len() - TOLD / 2).count();
            told.insert(TOLD / 2, format!("{left_out} more"));
        }
        told
    }
}

/// What a window says, in a few quoted texts.
pub(crate) fn gist(view: &View) -> String {
    quoted(&texts(view, (1..view.items.len()).filter(|&pos| view.is_shown(pos))))
}

fn quoted(texts: &[String]) -> String {
    texts.iter().map(|it| quote(it)).collect::<Vec<_>>().join(" ")
}

fn is_announcer(role: Role) -> bool {
    matches!(role, Role::Alert | Role::Dialog | Role::StatusBar)
}

/// The alert, dialog or status bar that it is or is in.
fn announcer(view: &View, pos: Pos) -> Option<Pos> {
    let above = std::iter::successors(Some(pos), |&it| Some(view.items[it].parent));
    above.take(LEVELS).take_while(|&it| it > 0).find(|&it| is_announcer(view.node(it).role))
}

fn texts(view: &View, parts: impl Iterator<Item = Pos>) -> Vec<String> {
    let says = |&pos: &Pos| {
        (view.is_plain(pos) || is_announcer(view.node(pos).role))
            && view.text(pos).contains(char::is_alphabetic)
    };
    parts.filter(says).take(MESSAGE_TEXTS).map(|pos| view.text(pos).to_owned()).collect()
}
