//! What a trace needs to become a test: a query for each index, and what each call brought about.

use glovebox_protocol::{AppInfo, AppName, Pid, Request, Result};
use glovebox_tree::{Index, Query, ReadOptions, Summary};
use serde_json::{Map, Value, json};

use super::desktop::{WindowKey, content};
use super::errors::tree_error;
use super::processes::logs;
use super::report::Report;
use super::request::AppAddress;
use super::targets::{WindowElement, window_of_index};
use super::viewer::Viewer;

const TREE_TOKENS: usize = 2_000;
const LOG_LINES: usize = 200;
/// For each call, how many new elements a test looks for, and how many that went.
const SHOWN_CHECKS: usize = 8;
const GONE_CHECKS: usize = 3;
const LONGEST_CHECKED_TEXT: usize = 200;

#[derive(Default)]
pub struct Recorder {
    /// The handles that had a step recorded.
    pub stepped: Vec<AppAddress>,
}

impl Recorder {
    pub fn before_step(
        &mut self,
        view: &mut Viewer,
        report: &mut Report,
        handle: AppAddress,
        indices: &[Index],
    ) -> Result<Value> {
        let at = match indices.first() {
            Some(&index) => window_of_index(view, handle, index)?.into(),
            None => handle,
        };
        let snapshot = view.snapshot(at)?;
        let window = (at.pid, snapshot.window);
        if view.desktop.app(at.pid).summaries.is_empty() {
            // The recording may have begun after `getApp`, and a test must know how to start the app.
            let request = Request::GetApp { name: AppName::Pid(at.pid), open: None };
            if let Ok(app) = content!(App, view.desktop.request(request, &view.cancellation)) {
                record_opening(view, report, &app, at.pid, None);
            }
        }
        let summaries = view.desktop.trees.summaries(window);
        view.desktop.app(at.pid).summaries.entry(window.1).or_insert(summaries);
        if !self.stepped.contains(&handle) {
            self.stepped.push(handle);
        }
        let queries: Result<Vec<_>> = indices.iter().map(|&it| unique_query(view, it)).collect();
        let max_tokens = Some(TREE_TOKENS);
        let options = ReadOptions { whole: true, silent: true, max_tokens, ..<_>::default() };
        let (tree, _) = view.render(window, &snapshot, &options, false)?;
        let inactive = snapshot.windows.iter().find(|it| it.id == window.1 && !it.active);
        Ok(json!({"queries": queries?, "window": inactive.map(|it| &it.title), "tree": tree}))
    }

    /// Adds a step for each element that the call's steps have changed, added or removed.
    pub fn record_checks(&mut self, view: &mut Viewer, report: &mut Report) {
        for handle in std::mem::take(&mut self.stepped) {
            let Ok(snapshot) = view.snapshot(handle) else { continue };
            let window = (handle.pid, snapshot.window);
            let now = view.desktop.trees.summaries(window);
            let kept = &mut view.desktop.app(handle.pid).summaries;
            kept.retain(|id, _| snapshot.windows.iter().any(|it| it.id == *id));
            let before = kept.insert(window.1, now.clone()).unwrap_or_default();
            let inactive = snapshot.windows.iter().find(|it| it.id == window.1 && !it.active);
            for (call, args) in checks(view, window, &before, &now) {
                let step =
                    json!({"call": call, "args": args, "window": inactive.map(|it| &it.title)});
                add_step(view, report, handle.pid, fields(step));
            }
        }
    }
}

pub fn add_step(view: &mut Viewer, report: &mut Report, pid: Pid, mut step: Map<String, Value>) {
    step.insert("app".into(), view.desktop.app(pid).plain_name.clone().into());
    step.insert("pid".into(), pid.0.into());
    report.outcome.steps.push(Value::from(step).to_string());
}

pub fn record_opening(
    view: &mut Viewer,
    report: &mut Report,
    app: &AppInfo,
    pid: Pid,
    open: Option<String>,
) {
    if view.cancellation.options.record_steps {
        let name = if app.command.is_some() { &app.name } else { &app.id };
        let args = open.map_or(json!([name]), |open| json!([name, {"open": open}]));
        add_step(
            view,
            report,
            pid,
            fields(json!({"call": "getApp", "args": args, "command": app.command})),
        );
    }
}

pub fn record_log(view: &mut Viewer, report: &mut Report, pid: Pid) {
    if view.cancellation.options.record_steps
        && let Ok(log) = logs(view, pid, false)
    {
        let start = log.rmatch_indices('\n').nth(LOG_LINES - 1).map_or(0, |(at, _)| at + 1);
        let name = view.desktop.app(pid).plain_name.clone();
        report.outcome.logs.push((name, log[start..].to_owned()));
    }
}

fn checks(
    view: &mut Viewer,
    window: WindowKey,
    before: &[Summary],
    now: &[Summary],
) -> Vec<(&'static str, Value)> {
    let mut checks = Vec::new();
    for new in only_in(now, before) {
        let query = query_for(new);
        let is_toggled = before.contains(&Summary { checked: !new.checked, ..new.clone() });
        let state = if new.checked { "checked" } else { "unchecked" };
        match matches(view, window, &query).len() {
            0 => {}
            1 if is_toggled => checks.push(("shows", json!([query, state]))),
            _ => checks.push(("shows", json!([query]))),
        }
        if checks.len() == SHOWN_CHECKS {
            break;
        }
    }
    // An element that only has another text now is covered by the check of that text.
    let went = before.len().saturating_sub(now.len()).min(GONE_CHECKS);
    let gone =
        only_in(before, now).map(query_for).filter(|it| matches(view, window, it).is_empty());
    checks.extend(gone.take(went).map(|query| ("lacks", json!([query]))));
    checks
}

/// The plainest query that matches this element alone.
fn unique_query(view: &mut Viewer, index: Index) -> Result<Value> {
    let element = view.desktop.trees.resolve(index).map_err(tree_error)?;
    let plain = |role: String, name: &str| match name {
        "" => json!({"role": role}),
        name => json!({"role": role, "name": name}),
    };
    let own = plain(element.role.to_string(), &element.name);
    let with = |key: &str, value: Value| {
        let mut query = own.clone();
        query[key] = value;
        query
    };
    let mut candidates = vec![own.clone()];
    candidates.extend((!element.id.is_empty()).then(|| json!({"id": element.id})));
    let containers = view.desktop.trees.containers(index).into_iter();
    candidates.extend(containers.map(|it| with("within", plain(it.role.to_string(), &it.name))));
    let is_it = |other: &WindowElement| other.node == element.node;
    for query in candidates {
        if matches!(&matches(view, element.window, &query)[..], [only] if is_it(only)) {
            return Ok(query);
        }
    }
    let nth = matches(view, element.window, &own).iter().position(is_it);
    Ok(nth.map_or(own.clone(), |nth| with("nth", nth.into())))
}

fn matches(view: &mut Viewer, window: WindowKey, query: &Value) -> Vec<WindowElement> {
    let query = serde_json::from_value::<Query>(query.clone()).ok();
    query.and_then(|it| view.desktop.trees.find_all(window, &it).ok()).unwrap_or_default()
}

fn only_in<'a>(these: &'a [Summary], others: &'a [Summary]) -> impl Iterator<Item = &'a Summary> {
    let mut seen: std::collections::HashSet<_> = others.iter().collect();
    let is_short = |it: &Summary| {
        it.name.len() + it.value.as_ref().map_or(0, String::len) <= LONGEST_CHECKED_TEXT
    };
    these.iter().filter(move |it| is_short(it) && seen.insert(it))
}

fn query_for(Summary { role, name, value, .. }: &Summary) -> Value {
    let mut query = fields(json!({"role": role.to_string()}));
    query.extend((!name.is_empty()).then(|| ("name".into(), name.as_str().into())));
    query.extend(value.as_ref().map(|value| ("value".into(), value.as_str().into())));
    query.insert("exact".into(), true.into());
    query.into()
}

fn fields(object: Value) -> Map<String, Value> {
    if let Value::Object(fields) = object { fields } else { Map::new() }
}
