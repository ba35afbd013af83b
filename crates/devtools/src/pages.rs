//! Which tab each window of a browser shows. No id joins a tab to a window, or to a node of
//! accessibility's, so they are matched by what they show.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_backend::{Change, ChangeSink, NodeIds, Tree, Window};
use glovebox_protocol::{ErrorKind, Pid, Progress, Result, WindowId};
use glovebox_tree::{Node, NodeId, Role, States};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use crate::browser::{Browser, Fault, Target};
use crate::browsers::Browsers;
use crate::frame::{Link, Request};
use crate::page::Page;

/// A tab that doesn't say in this time whether it is shown is taken to be asleep.
const SURVEY_TIME: Duration = Duration::from_secs(1);
/// How long a document that got no tab is left to accessibility, before one is looked for again.
const DECLINED_FOR: Duration = Duration::from_secs(1);

/// What is kept for one app, in case it is a browser with the pipe.
pub struct Pages {
    pub(crate) browsers: Arc<Browsers>,
    pid: Pid,
    changes: ChangeSink,
    pub(crate) shown: Mutex<HashMap<WindowId, Shown>>,
    /// The documents that accessibility goes on serving.
    declined: Mutex<HashMap<NodeId, Instant>>,
    /// The first node id of each agent that there has been.
    id_blocks: Mutex<HashSet<NodeId>>,
}

#[derive(Default)]
pub struct Shown {
    pub pages: Vec<Page>,
    /// The browser's own id for the window.
    window: Option<u64>,
}

#[derive(Deserialize)]
struct Look {
    hidden: bool,
    url: String,
    focused: bool,
    #[serde(default)]
    window: Option<u64>,
}

impl Pages {
    pub fn new(browsers: Arc<Browsers>, pid: Pid, changes: ChangeSink) -> Pages {
        let (shown, declined, id_blocks) = Default::default();
        Pages { browsers, pid, changes, shown, declined, id_blocks }
    }

    pub(crate) fn browser(&self, progress: &Progress) -> Result<Option<Arc<Browser>>> {
        let browser = self.browsers.of(self.pid, progress)?;
        browser.iter().for_each(|it| it.state.lock().changes = Some(Arc::clone(&self.changes)));
        Ok(browser)
    }

    pub(crate) fn serves(&self, node: NodeId) -> bool {
        self.id_blocks.lock().contains(&NodeIds::block_of(node))
    }

    pub(crate) fn takes_over(&self, node: &Node) -> bool {
        node.role == Role::Document && !self.declined.lock().contains_key(&node.id)
    }

    pub(crate) fn note_frames(&self, page: &Page) {
        let frames = page.top.iter().flat_map(|it| it.with_inner());
        self.id_blocks.lock().extend(frames.map(|it| it.first_id));
    }

    /// Finds a tab for each of the window's documents, and reads it.
    pub(crate) fn update(
        &self,
        browser: &Browser,
        window: &Window,
        host: &Tree,
        request: Request,
        progress: &Progress,
    ) -> Result<()> {
        let mut all = progress.lock("another session's read", &self.shown)?;
        let Shown { pages, window: own_id } = all.entry(window.id).or_default();
        let sync = |page: &mut Page| {
            let tab = page.tab.clone();
            let synced = page.sync(Link { browser, tab: &tab, progress }, request);
            self.note_frames(page);
            match synced {
                Err(Fault::Other(error)) if error.kind != ErrorKind::Failed => Err(error),
                Err(Fault::Other(_) | Fault::Gone) => Ok(None),
                _ => Ok(page.top.as_ref().map(|it| it.view).or(Some(Default::default()))),
            }
        };
        let documents = documents_in(host);
        let mut hidden = Vec::new();
        for mut page in std::mem::take(pages) {
            let in_holder = documents.iter().find(|it| holder_of(host, it) == page.holder);
            let is_same_document = in_holder.is_some_and(|it| it.id == page.document);
            page.document = in_holder.map_or(page.document, |it| it.id);
            let view = sync(&mut page);
            let is_read = page.top.as_ref().is_some_and(|it| it.root.is_some());
            match view {
                Err(error) => return Err(error).inspect_err(|_| pages.push(page)),
                Ok(Some(view))
                    if host.holds(page.holder)
                        && (!is_read || (view.is_page && view.is_visible)) =>
                {
                    pages.push(page)
                }
                // Its window may be minimised.
                Ok(Some(view)) if view.is_page && is_same_document => hidden.push(page),
                Ok(_) => {}
            }
        }
        for document in documents {
            let is_declined = self
                .declined
                .lock()
                .get(&document.id)
                .is_some_and(|it| progress.since(*it) < DECLINED_FOR);
            if is_declined || pages.iter().any(|it| it.document == document.id) {
                continue;
            }
            let page = match find_tab(browser, document, own_id, pages, progress)? {
                Some(tab) => {
                    let holder = holder_of(host, document);
                    let mut page = Page::new(tab, document.id, holder, progress.now());
                    let is_unread =
                        |page: &Page| page.top.as_ref().is_none_or(|it| it.root.is_none());
                    sync(&mut page)?.filter(|it| it.is_page || is_unread(&page)).map(|_| page)
                }
                None => hidden.extract_if(.., |it| it.document == document.id).next(),
            };
            let mut declined = self.declined.lock();
            match page {
                Some(page) => {
                    declined.remove(&document.id);
                    pages.push(page);
                }
                None if declined.insert(document.id, progress.now()).is_none() => {
                    (self.changes)(Change::Subtree(document.id))
                }
                None => {}
            }
        }
        Ok(())
    }
}

/// The outermost that are shown.
fn documents_in(host: &Tree) -> Vec<&Arc<Node>> {
    let is_document = |node: &&Arc<Node>| node.role == Role::Document;
    let is_outermost = |node: &&Arc<Node>| !host.ancestors(node.id).any(|it| is_document(&it));
    host.shown()
        .filter(is_document)
        .filter(is_outermost)
        .filter(|it| !it.states.contains(States::OFFSCREEN))
        .collect()
}

fn holder_of(host: &Tree, document: &Node) -> NodeId {
    host.ancestors(document.id).next().map_or(host.root, |it| it.id)
}

/// `None` if there is none, or if several windows show the same and there is no telling which is this one.
fn find_tab(
    browser: &Browser,
    document: &Node,
    window: &mut Option<u64>,
    taken: &[Page],
    progress: &Progress,
) -> Result<Option<Target>> {
    let is_free = |it: &&Target| it.id == it.tab && taken.iter().all(|page| page.tab.id != it.id);
    let tabs = Vec::from_iter(browser.state.lock().targets.iter().filter(is_free).cloned());
    let expression =
        "({hidden: document.hidden, url: location.href, focused: document.hasFocus()})";
    let ask = |tab: &Target| {
        let look = json!({"expression": expression, "returnByValue": true, "silent": true});
        let window =
            browser.pipe.send("", "Browser.getWindowForTarget", json!({"targetId": tab.id}));
        (browser.pipe.send(&tab.session, "Runtime.evaluate", look), window)
    };
    let (asked, wait) =
        (Vec::from_iter(tabs.iter().map(ask)), progress.wait("the tabs", SURVEY_TIME));
    let mut looks = Vec::new();
    for (tab, (look, own_window)) in tabs.iter().zip(asked) {
        let answer = |it| browser.await_answer(it, "", wait.left(), progress).unwrap_or_default();
        let own_window = answer(&own_window)["windowId"].as_u64();
        if window.is_some() && own_window != *window {
            continue;
        }
        let look = browser.await_answer(&look, &tab.id, wait.left(), progress).unwrap_or_default();
        // One that is busy may well be the one that is shown.
        let silent = Look {
            hidden: tab.url != document.address && tabs.len() > 1,
            url: tab.url.clone(),
            focused: false,
            window: None,
        };
        let look = Look::deserialize(&look["result"]["value"]).unwrap_or(silent);
        looks.extend((!look.hidden).then_some((tab, Look { window: own_window, ..look })));
    }
    progress.check()?;
    let has_address =
        |look: &Look| look.url.split('#').next() == document.address.split('#').next();
    // A tab's own address is ahead of its document's. Any other document of the window is the browser's own.
    if looks.len() > 1 || !taken.is_empty() || looks.iter().any(|it| has_address(&it.1)) {
        looks.retain(|(_, look)| has_address(look));
    }
    if looks.len() > 1 && document.states.contains(States::FOCUSED) {
        looks.retain(|(_, look)| look.focused);
    }
    let [(tab, look)] = &looks[..] else { return Ok(None) };
    *window = look.window;
    Ok(Some((*tab).clone()))
}
