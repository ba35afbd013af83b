//! Chooses the lines that fit the token budget.

use super::DEFAULT_MAX_TOKENS;
use super::line::{LineWriter, Urls, rest_text};
use super::outline::{Outline, OutlineLine, Scope};
use crate::view::{View, is_open_menu};
use crate::{Index, Role, States, estimate_tokens};

/// Lines are priced before they have indices.
const STAND_IN: Index = Index(1000);
const FRAME_TOKENS: usize = 12;
/// Containers take turns, this many children at a time, so that a long list can't crowd out the
/// buttons after it.
const TURN: usize = 16;
/// Room for what is off screen comes in steps of this share of the budget, so that a small change
/// on screen doesn't move the cut and show up in the diff.
const FILLER_STEPS: usize = 8;
/// From this many on, lines that differ only in their index are counted.
const LONG_RUN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Focused,
    /// An open menu, a dialog or an alert.
    OnTop,
    OnScreen,
    OffScreen,
}

struct LineSelection<'a> {
    view: &'a View,
    outline: &'a Outline,
    urls: Option<&'a Urls>,
    chosen: Vec<bool>,
    spent: usize,
    /// The price of a line that counts a run of others.
    rest: usize,
}

pub(super) fn choose(
    view: &View,
    outline: &Outline,
    max_tokens: usize,
    urls: Option<&Urls>,
) -> Vec<bool> {
    let count = outline.lines.len();
    let deepest = outline.lines.iter().map(|line| line.depth).max().unwrap_or(0);
    let rest = line_tokens(deepest, &rest_text(STAND_IN, count));
    let mut choice =
        LineSelection { view, outline, urls, chosen: vec![false; count], spent: rest, rest };
    let repeats =
        if max_tokens > DEFAULT_MAX_TOKENS { vec![false; count] } else { repeats(view, outline) };
    let pay = |left: usize, line| left.checked_sub(choice.price(line));
    if !repeats.contains(&true) && outline.lines.iter().try_fold(max_tokens, pay).is_some() {
        return vec![true; count];
    }
    let mut order = by_priority(view, outline);
    order.retain(|&(_, _, at)| !repeats[at]);
    let (near, far) = order.split_at(order.partition_point(|it| it.0 < Tier::OffScreen));
    let mut all_fit = true;
    for &(tier, _, at) in near {
        all_fit &= choice.take(at, max_tokens);
        if !all_fit && tier != Tier::Focused {
            break;
        }
    }
    if all_fit {
        let step = max_tokens / FILLER_STEPS;
        let limit = choice.spent + (max_tokens - choice.spent) / step * step;
        far.iter().all(|&(_, _, at)| choice.take(at, limit));
    }
    // However small the budget, following the counts must get somewhere.
    choice.chosen[0] |= !choice.chosen.contains(&true);
    choice.chosen
}

/// For each line, whether it only lengthens a long run of buttons that nothing tells apart, as in a
/// palette. A read that asks for such a run, or for its boxes, gets it.
fn repeats(view: &View, outline: &Outline) -> Vec<bool> {
    let look = |line: &OutlineLine| {
        let node = view.node(line.pos);
        let is_blank = matches!(
            node.role,
            Role::Button | Role::ToggleButton | Role::RadioButton | Role::Group
        ) && view.text(line.pos).is_empty()
            && node.identifier.is_empty()
            && !view.below(line.pos).any(|inner| view.is_shown(inner));
        let is_unasked = outline.scope == Scope::Window && !outline.with_frames;
        (is_blank && is_unasked).then_some((
            line.parent,
            node.role,
            node.states - States::OFFSCREEN,
        ))
    };
    let runs = outline.lines.chunk_by(|a, b| look(a).is_some() && look(a) == look(b));
    runs.flat_map(|run| (0..run.len()).map(|at| run.len() >= LONG_RUN && at > 0)).collect()
}

fn line_tokens(depth: usize, text: &str) -> usize {
    estimate_tokens(&format!("{}{STAND_IN} {text}\n", "\t".repeat(depth)))
}

fn by_priority(view: &View, outline: &Outline) -> Vec<(Tier, usize, usize)> {
    let lines = &outline.lines;
    // A read that continues another goes in document order.
    if matches!(outline.scope, Scope::Rest(..)) {
        return (0..lines.len()).map(|at| (Tier::OnScreen, 0, at)).collect();
    }
    let mut order: Vec<(Tier, usize, usize)> = Vec::with_capacity(lines.len());
    // How many siblings up to each line are on screen, and how many are off it.
    let mut seen: Vec<[usize; 2]> = Vec::with_capacity(lines.len());
    for (at, line) in lines.iter().enumerate() {
        let item = &view.items[line.pos];
        let (above, turn_above, _) = line.parent.map_or((Tier::OnScreen, 0, 0), |it| order[it]);
        let on_top =
            is_open_menu(&item.node) || matches!(item.node.role, Role::Dialog | Role::Alert);
        let tier = match () {
            () if item.offscreen => Tier::OffScreen,
            () if on_top || above == Tier::OnTop => Tier::OnTop,
            () => Tier::OnScreen,
        };
        let mut counts = line.previous_sibling.map_or([0, 0], |it| seen[it]);
        let place = &mut counts[usize::from(item.offscreen)];
        order.push((tier, (*place / TURN).max(if tier == above { turn_above } else { 0 }), at));
        *place += 1;
        seen.push(counts);
    }
    for (line, entry) in lines.iter().zip(&mut order) {
        if line.span(view).any(|pos| view.node(pos).states.contains(States::FOCUSED)) {
            entry.0 = Tier::Focused;
        }
    }
    order.sort_unstable();
    order
}

impl LineSelection<'_> {
    fn price(&self, line: &OutlineLine) -> usize {
        let (text, _) =
            LineWriter::new(self.view, &mut |_| STAND_IN).with_urls(self.urls).line(line);
        line_tokens(line.depth, &text) + if self.outline.with_frames { FRAME_TOKENS } else { 0 }
    }

    /// Takes the line and those that it is in, if they all fit.
    fn take(&mut self, at: usize, limit: usize) -> bool {
        let lines = &self.outline.lines;
        let path = std::iter::successors(Some(at), |&at| lines[at].parent);
        let missing: Vec<usize> = path.take_while(|&at| !self.chosen[at]).collect();
        let mut spent = self.spent;
        for &at in missing.iter().rev() {
            let line = &lines[at];
            let first_child = lines.get(at + 1).filter(|it| it.parent == Some(at)).map(|_| at + 1);
            // The line ends the run that it was in, and may leave one on each side and one inside.
            let neighbours = [line.previous_sibling, line.next_sibling, first_child];
            let runs = neighbours.into_iter().flatten().filter(|&it| !self.chosen[it]).count();
            spent = spent + self.price(line) + runs * self.rest - self.rest;
        }
        if spent <= limit {
            missing.into_iter().for_each(|at| self.chosen[at] = true);
            self.spent = spent;
        }
        spent <= limit
    }
}
