//! What a trace needs to become a test: a query for each index, and what each call brought about.

use glovebox_protocol::{AppInfo, AppName, Pid, Request, Result};
use glovebox_tree::{Index, Query, ReadOptions, Summary};
use serde_json::{Map, Value, json};

use super::desktop::{WindowKey, content};
use super::request::AppAddress;
use super::targets::WindowElement;
use super::{Host, tree_error};

const TREE_TOKENS: usize = 2_000;
const LOG_LINES: usize = 200;
/// For each call, how many new elements a test looks for, and how many that went.
const SHOWN_CHECKS: usize = 8;
const GONE_CHECKS: usize = 3;
const LONGEST_CHECKED_TEXT: usize = 200;

impl Host<'_> {
    pub(super) fn before_step(&mut self, handle: AppAddress, indices: &[Index]) -> Result<Value> {
        let at = match indices.first() {
            Some(&index) => self.window_of_index(handle, index)?.into(),
            None => handle,
        };
        let snapshot = self.snapshot(at)?;
        let window = (at.pid, snapshot.window);
        if self.desktop.app(at.pid).summaries.is_empty() {
            // The recording may have begun after `getApp`, and a test must know how to start the app.
            let request = Request::GetApp { name: AppName::Pid(at.pid), open: None };
            if let Ok(app) = content!(App, self.desktop.request(request, &self.cancellation)) {
                self.record_opening(&app, at.pid, None);
            }
        }
        let summaries = self.desktop.trees.summaries(window);
        self.desktop.app(at.pid).summaries.entry(window.1).or_insert(summaries);
        if !self.stepped.contains(&handle) {
            self.stepped.push(handle);
        }
        let queries: Result<Vec<_>> = indices.iter().map(|&it| self.unique_query(it)).collect();
        let max_tokens = Some(TREE_TOKENS);
        let options = ReadOptions { whole: true, silent: true, max_tokens, ..<_>::default() };
        let (tree, _) = self.render(window, &snapshot, &options, false)?;
        let inactive = snapshot.windows.iter().find(|it| it.id == window.1 && !it.active);
        Ok(json!({"queries": queries?, "window": inactive.map(|it| &it.title), "tree": tree}))
    }

    pub(super) fn add_step(&mut self, pid: Pid, mut step: Map<String, Value>) {
        step.insert("app".into(), self.desktop.app(pid).plain_name.clone().into());
        step.insert("pid".into(), pid.0.into());
        self.outcome.steps.push(Value::from(step).to_string());
    }

    pub(super) fn record_opening(&mut self, app: &AppInfo, pid: Pid, open: Option<String>) {
        if self.cancellation.options.record_steps {
            let name = if app.command.is_some() { &app.name } else { &app.id };
            let args = open.map_or(json!([name]), |open| json!([name, {"open": open}]));
            self.add_step(
                pid,
                fields(json!({"call": "getApp", "args": args, "command": app.command})),
            );
        }
    }

    pub(super) fn record_log(&mut self, pid: Pid) {
        if self.cancellation.options.record_steps
            && let Ok(log) = self.logs(pid, false)
        {
            let start = log.rmatch_indices('\n').nth(LOG_LINES - 1).map_or(0, |(at, _)| at + 1);
            let name = self.desktop.app(pid).plain_name.clone();
            self.outcome.logs.push((name, log[start..].to_owned()));
        }
    }

    /// Adds a step for each element that the call's steps have changed, added or removed.
    pub(super) fn record_checks(&mut self) {
        for handle in std::mem::take(&mut self.stepped) {
            let Ok(snapshot) = self.snapshot(handle) else { continue };
            let window = (handle.pid, snapshot.window);
            let now = self.desktop.trees.summaries(window);
            let kept = &mut self.desktop.app(handle.pid).summaries;
            kept.retain(|id, _| snapshot.windows.iter().any(|it| it.id == *id));
            let before = kept.insert(window.1, now.clone()).unwrap_or_default();
            let inactive = snapshot.windows.iter().find(|it| it.id == window.1 && !it.active);
            for (call, args) in self.checks(window, &before, &now) {
                let step =
                    json!({"call": call, "args": args, "window": inactive.map(|it| &it.title)});
                self.add_step(handle.pid, fields(step));
            }
        }
    }

    fn checks(
        &mut self,
        window: WindowKey,
        before: &[Summary],
        now: &[Summary],
    ) -> Vec<(&'static str, Value)> {
        let mut checks = Vec::new();
        for new in only_in(now, before) {
            let query = query_for(new);
            let is_toggled = before.contains(&Summary { checked: !new.checked, ..new.clone() });
            let state = if new.checked { "checked" } else { "unchecked" };
            match self.matches(window, &query).len() {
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
            only_in(before, now).map(query_for).filter(|it| self.matches(window, it).is_empty());
        checks.extend(gone.take(went).map(|query| ("lacks", json!([query]))));
        checks
    }

    /// The plainest query that matches this element alone.
    fn unique_query(&mut self, index: Index) -> Result<Value> {
        let element = self.desktop.trees.resolve(index).map_err(tree_error)?;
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
        let containers = self.desktop.trees.containers(index).into_iter();
        candidates
            .extend(containers.map(|it| with("within", plain(it.role.to_string(), &it.name))));
        let is_it = |other: &WindowElement| other.node == element.node;
        for query in candidates {
            if matches!(&self.matches(element.window, &query)[..], [only] if is_it(only)) {
                return Ok(query);
            }
        }
        let nth = self.matches(element.window, &own).iter().position(is_it);
        Ok(nth.map_or(own.clone(), |nth| with("nth", nth.into())))
    }

    fn matches(&mut self, window: WindowKey, query: &Value) -> Vec<WindowElement> {
        let query = serde_json::from_value::<Query>(query.clone()).ok();
        query.and_then(|it| self.desktop.trees.find_all(window, &it).ok()).unwrap_or_default()
    }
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
