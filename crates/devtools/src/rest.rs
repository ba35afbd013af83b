//! Waiting until the pages have finished reacting, by what they themselves have under way.

use std::time::{Duration, Instant};

use glovebox_backend::{Reaction, Rest, Window};
use glovebox_protocol::{MOMENT, Result};
use serde_json::json;

use crate::browser::{Asked, Fault};
use crate::frame::Link;
use crate::page::{Page, Stamp};
use crate::source::PageSource;

/// A page that changes in each of so many frames does so by itself.
const MOST_FRAMES: usize = 3;
/// The least time that a page gets for one answer.
const ANSWER_TIME: Duration = Duration::from_millis(200);
const TITLE_TIME: Duration = Duration::from_millis(400);
/// A window may have only the start of a long title.
const COMPARED_BYTES: usize = 60;

impl Reaction for PageSource<'_> {
    /// The window may have had input.
    fn round_trip(&self) -> Result<()> {
        self.browser.note_input();
        Ok(())
    }

    /// `await_rest` has seen to them.
    fn next_timer(&self) -> Option<Duration> {
        Some(Duration::MAX)
    }

    /// The browser puts a page's new title on its window up to a fifth of a second later.
    fn has_late_title(&self, window: &Window) -> bool {
        let shown = self.pages.shown.lock();
        let titles = shown.get(&window.id).into_iter().flat_map(|it| &it.pages).map(|it| &it.title);
        titles.filter(|it| self.progress.since(it.1) < TITLE_TIME).any(|(title, _)| {
            !window.title.contains(&title[..title.floor_char_boundary(COMPARED_BYTES)])
        })
    }

    fn await_rest(&self, rest: Rest) -> Result<bool> {
        let mut shown = self.progress.lock("another session's read", &self.pages.shown)?;
        let mut has_rested = true;
        for page in shown.values_mut().flat_map(|it| &mut it.pages) {
            let tab = page.tab.clone();
            has_rested &= match await_page(
                Link { browser: &self.browser, tab: &tab, progress: self.progress },
                page,
                rest,
            ) {
                // The read that follows meets the same fault.
                Err(Fault::Other(_)) => self.progress.check().map(|()| true)?,
                Err(Fault::Unanswered) => false,
                rested => rested.unwrap_or(true),
            };
        }
        Ok(has_rested)
    }
}

fn await_page(
    link: Link,
    page: &mut Page,
    Rest { acted, is_brief, deadline }: Rest,
) -> Asked<bool> {
    let left = || deadline.saturating_duration_since(link.progress.now());
    if is_brief && page.rested.is_some_and(|it| it.stands(link)) {
        return Ok(true);
    }
    let mut frames = 0;
    loop {
        let limit = left().max(ANSWER_TIME);
        let mut reason = browsers_work(link, acted, is_brief);
        if reason.is_none() {
            reason =
                pages_work(link, page, is_brief, limit)?.or(browsers_work(link, acted, is_brief));
        }
        match reason {
            None if is_brief || frames == MOST_FRAMES => {
                page.rested = Some(Stamp::now(link));
                return Ok(true);
            }
            None => {
                let has_changed = page.on_top(link, |top, _| {
                    top.ask_within::<bool>(link, "changesInFrame", json!([]), limit)
                })?;
                frames = if has_changed { frames + 1 } else { MOST_FRAMES };
            }
            Some(_) if left().is_zero() => return Ok(false),
            Some(reason) => link.progress.sleep(reason, 2 * MOMENT)?,
        }
    }
}

fn browsers_work(link: Link, acted: Instant, is_brief: bool) -> Option<&'static str> {
    let state = link.browser.state.lock();
    match () {
        () if state.dialogs.contains(&link.tab.id) => None,
        () if state.navigating.contains_key(&link.tab.id) => Some("the next page"),
        () if is_brief => None,
        () if state.requests.is_awaiting(&link.tab.id, acted) => Some("the page's requests"),
        () => state.is_downloading_since(acted).then_some("a download"),
    }
}

fn pages_work(
    link: Link,
    page: &mut Page,
    is_brief: bool,
    limit: Duration,
) -> Asked<Option<&'static str>> {
    let work = page.on_top(link, |top, _| {
        for (depth, frame) in top.with_inner().into_iter().enumerate() {
            match frame.ask_within::<Option<String>>(link, "pending", json!([is_brief]), limit) {
                Ok(None) => {}
                // The next read finds the document that it has now.
                Err(Fault::Gone) if depth > 0 => {}
                work => return work,
            }
        }
        Ok(None)
    })?;
    Ok(work.map(|work| match work.as_str() {
        "loading" => "the page to load",
        "timers" => "the page's timers",
        "animations" => "the page's animations",
        _ => "the page's scripts",
    }))
}
