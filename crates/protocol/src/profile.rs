//! Where a call's time went. Spans are `tracing`'s, and never hold an app's or a script's text.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tracing::Subscriber;
use tracing::field::Field;
use tracing::span::{Attributes, EnteredSpan, Id};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::{Context, SubscriberExt};

/// The file to which each span is logged as it ends.
const DEBUG_LOG: &str = "GLOVEBOX_DEBUG_LOG";

/// All the spans of one name at one place in a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub name: String,
    pub count: u64,
    pub micros: u64,
    pub parts: Vec<Span>,
}

thread_local! {
    /// While a profile is taken: the spans that are open, under one that stands for the whole.
    static OPEN: RefCell<Vec<(Span, Instant)>> = const { RefCell::new(Vec::new()) };
}

/// It lasts until the result is dropped.
pub fn span(name: &str) -> EnteredSpan {
    tracing::debug_span!("span", %name).entered()
}

/// Makes spans count in this process.
pub fn enable_spans() {
    let open = |path| File::options().append(true).create(true).mode(0o600).open(path).ok();
    let log = std::env::var_os(DEBUG_LOG).and_then(open).map(|file| {
        tracing_subscriber::fmt::layer().with_writer(file).with_span_events(FmtSpan::CLOSE)
    });
    let is_own = filter_fn(|it| it.target().starts_with("glovebox"));
    let subscriber = tracing_subscriber::registry().with(is_own).with(Profiler).with(log);
    // It fails only if it has been done before.
    let _ = tracing::subscriber::set_global_default(subscriber);
}

impl Span {
    /// Gives the spans of this thread during `work`, under one of that name.
    pub fn of<T>(name: &str, work: impl FnOnce() -> T) -> (T, Span) {
        let outer = OPEN.replace(vec![Span::start(name.into())]);
        let result = work();
        (result, OPEN.replace(outer).into_iter().next().map(Span::end).unwrap_or_default())
    }

    /// Adds it to the innermost open span, if a profile is being taken.
    pub fn report(self) {
        OPEN.with_borrow_mut(|open| open.last_mut().map(|(outer, _)| outer.add(self)));
    }

    fn start(name: String) -> (Span, Instant) {
        (Span { name, count: 1, ..Span::default() }, Instant::now())
    }

    fn end((span, start): (Span, Instant)) -> Span {
        Span { micros: start.elapsed().as_micros() as u64, ..span }
    }

    fn add(&mut self, part: Span) {
        let Some(known) = self.parts.iter_mut().find(|it| it.name == part.name) else {
            return self.parts.push(part);
        };
        known.count += part.count;
        known.micros += part.micros;
        part.parts.into_iter().for_each(|inner| known.add(inner));
    }

    fn write(&self, depth: usize, out: &mut fmt::Formatter) -> fmt::Result {
        let Span { name, count, micros, parts } = self;
        let times = if *count > 1 { format!(" ({count} times)") } else { String::new() };
        write!(out, "{:>9.1} ms  {}{name}{times}", *micros as f64 / 1e3, "  ".repeat(depth))?;
        parts.iter().try_for_each(|part| out.write_char('\n').and(part.write(depth + 1, out)))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write(0, out)
    }
}

struct Profiler;

/// `span` enters each span as it makes it, so they nest.
impl<S: Subscriber> Layer<S> for Profiler {
    fn on_new_span(&self, attributes: &Attributes, _: &Id, _: Context<S>) {
        OPEN.with_borrow_mut(|open| {
            if !open.is_empty() {
                attributes.record(&mut |_: &Field, name: &dyn fmt::Debug| {
                    open.push(Span::start(format!("{name:?}")));
                });
            }
        });
    }

    fn on_close(&self, _: Id, _: Context<S>) {
        let closed = OPEN.with_borrow_mut(|open| if open.len() > 1 { open.pop() } else { None });
        closed.into_iter().for_each(|it| Span::end(it).report());
    }
}
