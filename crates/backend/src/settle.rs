//! Waiting until an app has finished reacting.

use std::time::{Duration, Instant};

use glovebox_protocol::{ReadMode, Result};

use crate::mirror::{ChangeLog, LastActivity};
use crate::{App, Reporting, Stop};

/// How long a read or an action waits for an app that keeps changing after an action.
pub const AFTER_ACTION: Duration = Duration::from_millis(1500);
/// The same, when it changes by itself.
pub const UNPROMPTED: Duration = Duration::from_millis(300);
/// The same, for an app that may still be starting or loading.
pub const AT_FIRST: Duration = Duration::from_secs(5);

/// Apps finish an action's work on a timer: a search waits for more keys, or a result is polled
/// for. A timer that is due this soon after the action is waited for.
pub const LONGEST_AWAITED_TIMER: Duration = Duration::from_millis(160);
/// An animation's timer hides any other, and some platforms show none. This much is then allowed.
const UNKNOWN_TIMER_WAIT: Duration = Duration::from_millis(70);
pub const ANIMATION_FRAME: Duration = Duration::from_millis(20);
/// What the next action allows for instead: the layout that the last one has asked for.
const NEXT_FRAME: Duration = Duration::from_millis(25);

/// An app that last changed longer ago than this isn't working on that change.
const AT_REST: Duration = Duration::from_secs(2);
/// How often a busy app is looked at. It sends nothing when it stops being busy.
const BUSY_POLL: Duration = Duration::from_millis(1);
const STOP_CHECK: Duration = Duration::from_millis(50);

/// Gives false if `limit` ended the wait. `meanwhile` runs once, if only the app's timers are left to
/// wait for. Only a whole wait counts as having waited the action out.
pub fn settle(
    app: &dyn App,
    changes: &ChangeLog,
    mode: ReadMode,
    limit: Duration,
    stop: &Stop,
    mut meanwhile: Option<&dyn Fn()>,
) -> Result<bool> {
    let (elements, begun) = (app.elements(), Instant::now());
    let LastActivity { action, is_confirmed, .. } = changes.last_activity();
    let is_whole = matches!(mode, ReadMode::Settled | ReadMode::InView);
    let unknown_wait = match mode {
        ReadMode::ForTarget => NEXT_FRAME,
        _ => UNKNOWN_TIMER_WAIT,
    };
    if action.is_some() {
        app.windows().drain(stop)?;
    }
    elements.round_trip()?;
    // An app that took long to answer has only now had the action.
    let taken = action.map(|(_, ended)| ended + begun.elapsed());
    let traits = elements.traits();
    // Its effect came with all else that it changed.
    let has_reacted = mode == ReadMode::ForTarget
        && action.is_some()
        && is_confirmed
        && traits.reporting == Reporting::Everything;
    let last_sign = |activity: LastActivity| {
        if traits.shows_by_painting {
            activity.changed.max(activity.painted)
        } else {
            activity.changed
        }
    };
    if mode == ReadMode::Now {
        return Ok(true);
    }
    if mode == ReadMode::FirstChange && action.is_some() {
        elements.flush()?;
    }
    let (mut answered, mut flushed) = (true, None);
    let settled = loop {
        stop.check()?;
        let (activity, now) = (changes.last_activity(), Instant::now());
        if mode == ReadMode::FirstChange && changes.has_news() {
            // The rest of that batch of reports is on its way.
            return elements.round_trip().map(|()| true);
        }
        let quiet_at = match action.zip(taken) {
            _ if has_reacted => now,
            Some(((started, _), taken)) if last_sign(activity) < started => taken + traits.reaction,
            _ => last_sign(activity) + traits.quiet,
        };
        let quiet_at = quiet_at.max(flushed.map_or(now, |flushed| flushed + traits.quiet));
        let wake = if now < quiet_at {
            quiet_at
        } else if (action.is_some() || now < activity.changed + AT_REST) && elements.is_busy() {
            answered = false;
            now + BUSY_POLL
        } else if let Some(due) =
            taken.and_then(|taken| awaited_timer(elements.next_timer(), unknown_wait, taken, now))
        {
            answered = false;
            meanwhile.take().into_iter().for_each(|work| work());
            due
        } else if action.is_some() && flushed.is_none() && !has_reacted && elements.flush()? {
            (answered, flushed) = (false, Some(Instant::now()));
            now
        } else if answered {
            break true;
        } else {
            // What it reported while it worked may still be on its way.
            elements.round_trip()?;
            answered = true;
            if has_reacted || last_sign(changes.last_activity()) == last_sign(activity) {
                break true;
            }
            continue;
        };
        if now >= begun + limit {
            break false;
        }
        changes.wait(activity, wake.min(begun + limit).min(now + STOP_CHECK));
    };
    // An app that never rests must not be waited for twice.
    let is_over = is_whole || mode == ReadMode::FirstChange || !settled;
    action.filter(|_| is_over).into_iter().for_each(|action| changes.mark_settled(action));
    // A query's read comes before its action, which need not wait for the same thing again.
    if mode == ReadMode::ForTarget && action == changes.last_activity().action {
        changes.mark_confirmed();
    }
    Ok(settled)
}

/// When to look again, if the app may yet act on a timer that the action set.
fn awaited_timer(
    timer: Option<Duration>,
    unknown_wait: Duration,
    taken: Instant,
    now: Instant,
) -> Option<Instant> {
    let age = now.saturating_duration_since(taken);
    let awaited = match timer {
        Some(timer) if timer > ANIMATION_FRAME => timer.max(age) <= LONGEST_AWAITED_TIMER,
        _ => age < unknown_wait,
    };
    awaited.then(|| now + 2 * BUSY_POLL)
}
