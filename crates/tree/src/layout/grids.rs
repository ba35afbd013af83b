//! Tells a grid of cards from a list of rows that have several columns.
//!
//! The two look alike. But the rows of a list have their "Delete" in one column, and a grid has it
//! in any.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::drafts::Drafts;
use super::spacing::{self, Part};
use crate::Rect;

/// Short cards leave wider gaps, at which a grid's rows are first cut into groups.
const NESTED_ROWS: usize = 3;

impl Drafts<'_> {
    /// For each of these rows of siblings, its cards. `None` if they are no grid.
    pub(super) fn grid(
        &self,
        children: &[usize],
        (frames, parts): (&[Option<Rect>], &[Part]),
        rows: &[Range<usize>],
    ) -> Option<Vec<Vec<Range<usize>>>> {
        let rows: Vec<_> =
            rows.iter().flat_map(|row| cells(frames, parts, row, NESTED_ROWS)).collect();
        let is_card = |cell: &&Range<usize>| {
            let has_text = children[(*cell).clone()].iter().any(|&it| self.all[it].texts > 0);
            has_text && (cell.len() == 1 || spacing::has_rows(&frames[(*cell).clone()]))
        };
        let mut places = FxHashMap::<u64, Rect>::default();
        let mut is_elsewhere_too = |cell: &Range<usize>| {
            let hull = frames[cell.clone()].iter().flatten().copied().reduce(Rect::union);
            let mut controls = children[cell.clone()].iter().flat_map(|&it| &self.all[it].controls);
            hull.is_some_and(|hull| {
                controls.any(|&control| {
                    let first = places.entry(self.view.look(control)).or_insert(hull);
                    first.right() <= hull.x || hull.right() <= first.x
                })
            })
        };
        let is_grid = rows.iter().any(|row| row.len() > 1)
            && rows.iter().flatten().filter(is_card).any(&mut is_elsewhere_too);
        is_grid.then_some(rows)
    }
}

/// The columns of a run of siblings, row by row.
fn cells(
    frames: &[Option<Rect>],
    parts: &[Part],
    run: &Range<usize>,
    levels: usize,
) -> Vec<Vec<Range<usize>>> {
    let cut = spacing::cut(&frames[run.clone()], &parts[run.clone()]);
    if cut.are_rows && levels > 0 {
        let rows = cut.runs.iter().map(|it| run.start + it.start..run.start + it.end);
        let rows: Vec<_> = rows.flat_map(|row| cells(frames, parts, &row, levels - 1)).collect();
        let is_tall = |cell: &Range<usize>| spacing::has_rows(&frames[cell.clone()]);
        if rows.iter().any(|row| row.len() > 1 && row.iter().any(is_tall)) {
            return rows;
        }
    }
    vec![spacing::columns(frames, parts, run)]
}
