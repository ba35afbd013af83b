//! Scrolling through rows that exist only while they are near the view, and putting the view back.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use glovebox_protocol::{FRAME, Result};
use glovebox_tree::{NodeId, Rect, Role, States};

use crate::ElementOp;
use crate::aim::placement::Aim;
use crate::live::LiveElement;

/// How long an app may take to draw what has been scrolled to.
const DRAWS: Duration = Duration::from_millis(800);
/// It leaves time to put the view back within a call's usual limit.
const LONGEST_SWEEP: Duration = Duration::from_secs(40);
/// The distance to a row that isn't drawn is a guess, which each try betters.
const MOST_TRIES: usize = 5;

#[derive(Clone, PartialEq)]
pub struct Cell {
    pub node: NodeId,
    pub columns: Range<usize>,
    pub text: String,
}

/// A table's row, or an editor's line.
#[derive(Clone, PartialEq)]
pub struct Row {
    /// From 0, if it can be told.
    pub number: Option<u64>,
    pub frame: Rect,
    pub cells: Vec<Cell>,
}

impl Row {
    fn reads_as(&self, other: &Row) -> bool {
        self.cells.iter().map(|it| &it.text).eq(other.cells.iter().map(|it| &it.text))
    }
}

/// What is drawn at one moment.
#[derive(Clone)]
pub struct Drawn {
    pub owner: LiveElement,
    /// What is scrolled in order to move the rows.
    pub handle: NodeId,
    /// Those that stay in place while the others scroll.
    pub heads: Vec<Row>,
    /// From the top down.
    pub rows: Vec<Row>,
    /// Where all rows would lie, from top to bottom.
    pub content: Range<i32>,
    /// A gap of this height is where rows are missing.
    pub gap: i32,
}

impl Drawn {
    fn runs(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|above, below| below.frame.y - above.frame.bottom() < self.gap)
    }

    /// The rows around the view. An app may keep another, for its focus or its caret.
    pub fn run(&self) -> &[Row] {
        self.runs().max_by_key(|run| run.len()).unwrap_or_default()
    }

    fn starts(&self, run: &[Row]) -> bool {
        run.first().is_some_and(|row| row.frame.y - self.content.start < self.gap)
    }

    fn ends(&self, last: &Row) -> bool {
        self.content.end - last.frame.bottom() < self.gap
    }

    pub fn has_gaps(&self) -> bool {
        self.runs().count() > 1
            || self.rows.last().is_some_and(|last| !self.starts(&self.rows) || !self.ends(last))
    }

    /// Where the row of that number is, or would be.
    fn top_of(&self, number: u64) -> Option<i32> {
        let (first, last) = self.run().first().zip(self.run().last())?;
        let near = self.run().iter().min_by_key(|it| it.number.map(|it| it.abs_diff(number)))?;
        let count = last.number?.abs_diff(first.number?) + 1;
        let pitch = match count {
            1 => f64::from(first.frame.height),
            _ => f64::from(last.frame.y - first.frame.y) / (count - 1) as f64,
        };
        Some(near.frame.y.saturating_add(((number as f64 - near.number? as f64) * pitch) as i32))
    }
}

pub struct Sweep<'a> {
    aim: &'a Aim<'a>,
    look: &'a dyn Fn(&LiveElement) -> Result<Drawn>,
    pub now: Drawn,
    home: Drawn,
    /// The owner and what holds it, each with its box at the start.
    path: Vec<(NodeId, Rect)>,
    has_scrolled: bool,
    /// How far the last scroll fell short. A browser may misjudge the place of what is transformed.
    shortfall: i32,
    /// What is added to each scroll to make up for that.
    allowance: i32,
    end: Instant,
}

impl<'a> Sweep<'a> {
    pub fn new(
        aim: &'a Aim,
        home: Drawn,
        look: &'a dyn Fn(&LiveElement) -> Result<Drawn>,
    ) -> Result<Sweep<'a>> {
        let LiveElement { window, tree, node, .. } = &home.owner;
        let ids = Vec::from_iter([node].into_iter().chain(tree.ancestors(node.id)).map(|it| it.id));
        let frames = aim.sources.frames(window.id, &ids)?;
        let path = ids.into_iter().zip(frames).filter_map(|(id, it)| Some((id, it?))).collect();
        let end = aim.progress.now() + LONGEST_SWEEP.min(aim.progress.remaining() / 4 * 3);
        Ok(Sweep {
            aim,
            look,
            now: home.clone(),
            home,
            path,
            has_scrolled: false,
            shortfall: 0,
            allowance: 0,
            end,
        })
    }

    pub fn is_late(&self) -> bool {
        self.aim.progress.now() >= self.end
    }

    /// The wanted rows of those that have numbers. It leaves out what scrolling doesn't bring.
    pub fn by_number(&mut self, wanted: Range<u64>) -> Result<BTreeMap<u64, Row>> {
        let mut taken = BTreeMap::new();
        let (mut next, mut tries) = (wanted.start, 0);
        loop {
            for row in self.now.heads.iter().chain(&self.now.rows) {
                taken.extend(row.number.filter(|it| wanted.contains(it)).zip(Some(row.clone())));
            }
            while taken.contains_key(&next) {
                (next, tries) = (next + 1, 0);
            }
            let Some(top) = self.now.top_of(next).filter(|_| next < wanted.end) else { break };
            if self.is_late() {
                break;
            }
            tries += 1;
            if tries > 1 {
                self.allow_for_shortfall();
            }
            if tries > MOST_TRIES || !self.bring(top, tries > 1)? {
                // It may be on another page of the table, and later ones on this.
                let Some((&later, _)) = taken.range(next..).next() else { break };
                next = later;
            }
        }
        Ok(taken)
    }

    /// Rows from the top down, until there are `enough`. With whether they are all.
    pub fn in_order(&mut self, enough: usize) -> Result<(Vec<Row>, bool)> {
        let first_run = |drawn: &Drawn| drawn.runs().next().unwrap_or_default().to_vec();
        let mut has_start = true;
        for _ in 0..MOST_TRIES {
            if self.now.starts(self.now.run()) {
                break;
            }
            if !self.bring(self.now.content.start, true)? {
                // What is above the first row may be no row.
                has_start = self.has_scrolled;
                break;
            }
        }
        let mut taken = first_run(&self.now);
        let (mut misses, mut is_lost) = (0, false);
        while let Some(last) = taken.last().cloned() {
            if !is_lost && self.now.ends(&last) {
                return Ok((taken, has_start));
            }
            if taken.len() >= enough || self.is_late() || misses > MOST_TRIES {
                break;
            }
            // The last rows are known again by their texts, since an app corrects its guesses of
            // heights as it goes, and one row may read like many.
            let tail = &taken[taken.len().saturating_sub((self.now.run().len() / 4).clamp(1, 8))..];
            let height: i32 = tail[1..].iter().map(|it| it.frame.height).sum();
            let offset = last.frame.y - self.now.content.start;
            let has_changed = self.bring(last.frame.y - height, is_lost)?;
            let expected = self.now.content.start + offset;
            let reach = self.now.owner.window.height as i32;
            let is_tail = |rows: &[Row]| rows.iter().zip(tail).all(|(now, was)| now.reads_as(was));
            let found = self.now.rows.windows(tail.len()).enumerate().filter(|it| is_tail(it.1));
            let same = found
                .map(|(start, rows)| (start + rows.len() - 1, &rows[rows.len() - 1]))
                .filter(|(_, it)| (it.frame.y - expected).abs() < reach)
                .min_by_key(|(_, it)| ((it.frame.y - expected).abs(), it.frame.x != last.frame.x));
            let was_lost = std::mem::replace(&mut is_lost, same.is_none());
            misses += 1;
            let Some((at, same)) = same else {
                self.allow_for_shortfall();
                taken.last_mut().into_iter().for_each(|it| it.frame.y = expected);
                continue;
            };
            let mut following = vec![same.clone()];
            for row in &self.now.rows[at + 1..] {
                let above = following[following.len() - 1].frame;
                // A gap that stays as it is scrolled to holds no rows.
                if row.frame.y - above.bottom() >= self.now.gap
                    && (has_changed || was_lost || following.len() > 1)
                {
                    break;
                }
                following.push(row.clone());
            }
            if following.len() > 1 {
                misses = 0;
            } else if !has_changed && !was_lost {
                // A view may scroll on past its last row.
                if self.now.content.end - same.frame.bottom() < reach {
                    return Ok((taken, has_start && self.has_scrolled));
                }
                // Its last row may still be far from the view.
                let offset = same.frame.y - self.now.content.start;
                self.scroll_rows(0, reach / 2)?;
                following[0].frame.y = self.now.content.start + offset;
            }
            taken.pop();
            taken.extend(following);
        }
        Ok((taken, false))
    }

    /// Scrolls so that what lies at that height is among the first rows drawn, or else in their
    /// middle. Gives whether others are drawn now.
    fn bring(&mut self, top: i32, to_middle: bool) -> Result<bool> {
        let (first, last) = match self.now.run() {
            [] => return Ok(false),
            run => (run[0].frame.y, run[run.len() - 1].frame.y),
        };
        let place = first + (last - first) / if to_middle { 2 } else { 8 };
        self.scroll_rows(0, top.saturating_sub(place))
    }

    /// Scrolls sideways until that column is drawn. Gives whether it is.
    pub fn bring_column(&mut self, column: usize) -> Result<bool> {
        for _ in 0..MOST_TRIES {
            let cells = self.now.run().last().map_or(&[][..], |it| &it.cells);
            if self.now.rows.iter().flat_map(|it| &it.cells).any(|it| it.columns.contains(&column))
            {
                return Ok(true);
            }
            // The others are pinned to a side.
            let runs = cells.chunk_by(|left, right| left.columns.end == right.columns.start);
            let Some(run @ [first, .., last]) = runs.max_by_key(|it| it.len()) else { break };
            let ends =
                self.aim.sources.frames(self.now.owner.window.id, &[first.node, last.node])?;
            let [Some(left), Some(right)] = ends[..] else { break };
            let pitch = (right.right() - left.x) / run.len() as i32;
            let beyond = column as i32 - first.columns.start as i32 - run.len() as i32 / 4;
            if !self.scroll_rows(beyond.saturating_mul(pitch), 0)? {
                break;
            }
        }
        Ok(false)
    }

    /// Gives whether other rows or cells are drawn now.
    fn scroll_rows(&mut self, across: i32, down: i32) -> Result<bool> {
        let owner = self.now.owner.clone();
        // An editor draws nothing while all of it is out of view.
        if !self.has_scrolled && owner.node.states.contains(States::OFFSCREEN) {
            if !self.scroll(self.now.handle, 0, 0)? {
                return Ok(false);
            }
            self.aim.sender.perform(&owner, &ElementOp::ScrollIntoView)?.ok();
            self.aim.waiter.settle()?;
            self.now = (self.look)(&owner)?;
            return Ok(true);
        }
        if !self.scroll(self.now.handle, across, down + self.allowance)? {
            return Ok(false);
        }
        let Drawn { rows: before, content, .. } = self.now.clone();
        let is_same = |(was, now): (&Row, &Row)| was.number == now.number && was.reads_as(now);
        let is_blank = |row: &&Row| row.cells.iter().all(|it| it.text.is_empty());
        let wait = self.aim.progress.wait("rows to be drawn", DRAWS).every(FRAME);
        loop {
            self.aim.waiter.settle()?;
            self.now = (self.look)(&self.now.owner)?;
            self.note_shortfall(down, &content);
            let rows = &self.now.rows;
            let has_changed = before.len() != rows.len() || !before.iter().zip(rows).all(is_same);
            // A table may draw its rows before it has their content.
            let is_loading = owner.node.role != Role::TextArea
                && rows.iter().filter(is_blank).count() > before.iter().filter(is_blank).count();
            if (has_changed && !is_loading && !rows.is_empty()) || !wait.pause()? {
                return Ok(has_changed);
            }
        }
    }

    /// Only content that moves tells it, and not if it has come to an end.
    fn note_shortfall(&mut self, down: i32, before: &Range<i32>) {
        let (now, moved) = (&self.now, before.start - self.now.content.start);
        let is_at_end = now.run().last().is_none_or(|it| now.ends(it) || now.starts(now.run()));
        self.shortfall = if moved == 0 || is_at_end { 0 } else { down - moved };
    }

    fn allow_for_shortfall(&mut self) {
        self.allowance += std::mem::take(&mut self.shortfall);
    }

    fn scroll(&mut self, node: NodeId, across: i32, down: i32) -> Result<bool> {
        let owner = &self.now.owner;
        let frame = self.aim.sources.frames(owner.window.id, &[node])?[0];
        let (Some(node), Some(frame)) = (owner.tree.get(node), frame) else { return Ok(false) };
        let op = ElementOp::ScrollBy {
            widths: f64::from(across) / f64::from(frame.width),
            heights: f64::from(down) / f64::from(frame.height),
        };
        let is_sent = self.aim.sender.perform(&owner.sibling(node), &op)?.is_ok();
        self.has_scrolled |= is_sent;
        Ok(is_sent)
    }

    /// The rows first, and then each view around them, since a browser scrolls those along.
    pub fn put_back(mut self) -> Result<()> {
        if !self.has_scrolled {
            return Ok(());
        }
        if self.aim.sender.perform(&self.now.owner, &ElementOp::ScrollBack)?.is_ok() {
            return self.aim.waiter.settle().map(drop);
        }
        let (path, home) = (self.path.clone(), self.home.clone());
        let (window, sources) = (home.owner.window.id, self.aim.sources);
        let number = home.run().get(home.run().len() / 2).and_then(|it| it.number);
        let place = |drawn: &Drawn, owner: Rect| {
            let top = number.and_then(|it| drawn.top_of(it)).unwrap_or(drawn.content.start);
            let left = drawn.run().first().filter(|_| number.is_some()).map(|it| it.frame.x);
            (left.map_or(0, |it| it - owner.x), top - owner.y)
        };
        let Some(&(owner, frame)) = path.first() else { return Ok(()) };
        let was = place(&home, frame);
        for _ in 0..MOST_TRIES {
            let Some(frame) = sources.frames(window, &[owner])?[0] else { return Ok(()) };
            let now = place(&self.now, frame);
            if (now.0 - was.0).abs().max((now.1 - was.1).abs()) <= 1 {
                break;
            }
            let content = self.now.content.clone();
            self.shift(self.now.handle, now.0 - was.0, now.1 - was.1 + self.allowance)?;
            self.now = (self.look)(&self.now.owner)?;
            self.note_shortfall(now.1 - was.1, &content);
            self.allow_for_shortfall();
        }
        for pair in path.windows(2) {
            let [(inner, was), (outer, was_around)] = [pair[0], pair[1]];
            for is_retry in [false, true] {
                let [Some(now), Some(around)] = sources.frames(window, &[inner, outer])?[..] else {
                    break;
                };
                let across = (now.x - around.x) - (was.x - was_around.x);
                let down = (now.y - around.y) - (was.y - was_around.y);
                if across.abs().max(down.abs()) > 1 {
                    // What the first try missed by, the second would miss by again.
                    self.shift(inner, across, if is_retry { 2 * down } else { down })?;
                }
            }
        }
        Ok(())
    }

    /// Scrolls, and waits for the node to move.
    fn shift(&mut self, node: NodeId, across: i32, down: i32) -> Result<()> {
        let (aim, window) = (self.aim, self.now.owner.window.id);
        let before = aim.sources.frames(window, &[node])?;
        if self.scroll(node, across, down)? {
            let wait = aim.progress.wait("the view to move", DRAWS).every(FRAME);
            wait.until(|| aim.sources.frames(window, &[node]).map(|now| now != before))?;
            aim.waiter.settle()?;
        }
        Ok(())
    }
}
