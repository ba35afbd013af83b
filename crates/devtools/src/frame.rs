//! One frame's document: the agent in it, and the copy of its nodes.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use glovebox_backend::{NodeIds, icon_hint};
use glovebox_protocol::{Error, ErrorKind, Progress};
use glovebox_tree::{Node, NodeId, States};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::browser::{Asked, Browser, Fault, Target, WORLD};
use crate::pipe::{Answer, text};

pub const ANSWER_TIME: Duration = Duration::from_secs(10);
/// A page that takes longer over a read is given as it was, and as busy.
const READ_TIME: Duration = Duration::from_secs(3);
/// The same, for one that has already let a read wait.
const LATE_READ_TIME: Duration = Duration::from_millis(50);
/// How many elements of one read are asked for a closed shadow tree.
const MOST_INSPECTED: usize = 200;

static AGENT: LazyLock<String> = LazyLock::new(|| {
    let parts = [
        include_str!("../js/dom.js"),
        include_str!("../js/roles.js"),
        include_str!("../js/names.js"),
        include_str!("../js/hidden.js"),
        include_str!("../js/inference.js"),
        include_str!("../js/lists.js"),
        include_str!("../js/sight.js"),
        include_str!("../js/finish.js"),
        include_str!("../js/walk.js"),
        include_str!("../js/copy.js"),
        include_str!("../js/places.js"),
        include_str!("../js/content.js"),
        include_str!("../js/virtual.js"),
        include_str!("../js/actions.js"),
        include_str!("../js/rest.js"),
    ];
    include_str!("../js/agent.js").replace("PARTS;", &parts.concat())
});

/// The way to one tab, for one call.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub browser: &'a Browser,
    pub tab: &'a Target,
    pub progress: &'a Progress,
}

impl Link<'_> {
    pub fn send(self, session: &str, method: &str, params: Value) -> Receiver<Answer> {
        self.browser.pipe.send(session, method, params)
    }

    pub fn wait(self, answer: &Receiver<Answer>, limit: Duration) -> Asked<Value> {
        self.browser.await_answer(answer, &self.tab.id, limit, self.progress)
    }

    /// The `result` of a script.
    fn result(self, answer: &Receiver<Answer>, limit: Duration) -> Asked<Value> {
        let mut answer = self.wait(answer, limit)?;
        match answer["exceptionDetails"]["exception"]["description"].as_str() {
            Some(cause) => Err(script_error(cause)),
            None => Ok(answer["result"].take()),
        }
    }
}

fn script_error(cause: impl std::fmt::Display) -> Fault {
    let cause = format!("glovebox's script in the page failed: {:?}.", cause.to_string());
    Error::new(ErrorKind::Failed, cause, "Use a point from getScreenshot().").into()
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// In the page's own pixels.
    pub width: f64,
    pub height: f64,
    pub is_visible: bool,
    /// It is no PDF or other file that the browser shows in a viewer.
    pub is_page: bool,
    /// It has left out items of a huge list.
    pub has_unread: bool,
}

#[derive(Deserialize)]
struct Read {
    #[serde(flatten)]
    view: View,
    update: Option<Update>,
}

#[derive(Deserialize)]
struct Update {
    changed: Vec<Node>,
    removed: Vec<NodeId>,
    root: NodeId,
    /// For nameless nodes: the classes and the picture of each part.
    icons: Vec<(NodeId, Vec<[String; 2]>)>,
    /// Those that hold a frame, and those that may hide a shadow tree.
    frames: Vec<NodeId>,
    shadows: Vec<NodeId>,
}

pub struct Frame {
    pub session: String,
    pub view: View,
    /// `None` until it has been read.
    pub root: Option<NodeId>,
    /// By the nodes that hold them. `None` for one that has no agent yet.
    pub inner: HashMap<NodeId, Option<Frame>>,
    pub first_id: NodeId,
    nodes: HashMap<NodeId, Node>,
    agent: Value,
    context: Value,
    /// A read that hasn't been answered. The agent takes it that the copy has each of them.
    late: Option<Receiver<Answer>>,
}

/// What a read of a page is for.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The texts of a query.
    pub sought: Option<&'a [String]>,
    /// The window was drawn on, so the page's own copy may be outdated.
    pub is_redrawn: bool,
}

impl Frame {
    pub fn open(link: Link, session: &str, id: &str) -> Asked<Frame> {
        let channel = json!(link.browser.channel);
        let world = link.send(
            session,
            "Page.createIsolatedWorld",
            json!({"frameId": id, "worldName": WORLD}),
        );
        let context = link.wait(&world, READ_TIME)?["executionContextId"].take();
        if let Some(main_world) = link.browser.state.lock().main_worlds.get(id) {
            let expression = format!(
                "void dispatchEvent(new CustomEvent({channel} + 'lend', {{detail: getEventListeners}}))"
            );
            let lend = json!({"expression": expression, "uniqueContextId": main_world, "includeCommandLineAPI": true, "silent": true});
            link.send(session, "Runtime.evaluate", lend);
        }
        let first_id = NodeIds::block();
        let start = json!({"expression": format!("({})({channel}, {})", *AGENT, first_id.0), "contextId": context});
        let agent =
            link.result(&link.send(session, "Runtime.evaluate", start), READ_TIME)?["objectId"]
                .take();
        let (view, root, inner, nodes, late) = Default::default();
        Ok(Frame {
            session: session.into(),
            view,
            root,
            inner,
            first_id,
            nodes,
            agent,
            context,
            late,
        })
    }

    /// Runs one of the functions that `agent.js` lists.
    pub fn ask<T: DeserializeOwned>(
        &self,
        link: Link,
        function: &str,
        arguments: Value,
    ) -> Asked<T> {
        self.ask_within(link, function, arguments, ANSWER_TIME)
    }

    pub fn ask_within<T: DeserializeOwned>(
        &self,
        link: Link,
        function: &str,
        arguments: Value,
        limit: Duration,
    ) -> Asked<T> {
        let result = link.result(&self.start(link, function, arguments, true), limit)?;
        T::deserialize(&result["value"]).map_err(script_error)
    }

    fn start(
        &self,
        link: Link,
        function: &str,
        arguments: Value,
        by_value: bool,
    ) -> Receiver<Answer> {
        let call = json!({
            "objectId": self.agent,
            "functionDeclaration": "function (name, values) { return this[name](...values) }",
            "arguments": [{"value": function}, {"value": arguments}],
            "returnByValue": by_value,
            "awaitPromise": true,
            "objectGroup": WORLD,
        });
        link.send(&self.session, "Runtime.callFunctionOn", call)
    }

    /// The frame that has this node, and before it those around it, each with the node that holds the next.
    pub fn path_to(&self, node: NodeId) -> Option<Vec<(&Frame, NodeId)>> {
        if NodeIds::block_of(node) == self.first_id {
            return Some(vec![(self, node)]);
        }
        let mut inner = self.inner.iter().filter_map(|(&holder, it)| Some((holder, it.as_ref()?)));
        inner
            .find_map(|(holder, frame)| Some([vec![(self, holder)], frame.path_to(node)?].concat()))
    }

    pub fn with_inner(&self) -> Vec<&Frame> {
        [self]
            .into_iter()
            .chain(self.inner.values().flatten().flat_map(Frame::with_inner))
            .collect()
    }

    pub fn node(&self, id: NodeId) -> Option<Node> {
        let mut node = self.nodes.get(&id)?.clone();
        node.children.extend(self.inner.get(&id).and_then(|it| it.as_ref()?.root));
        if self.root == Some(id) && self.late.is_some() {
            node.states |= States::BUSY;
        }
        Some(node)
    }

    /// Brings its copy up to date, and those of the frames in it.
    pub fn sync(
        &mut self,
        link: Link,
        request: Request,
        changed: &mut HashSet<NodeId>,
    ) -> Asked<()> {
        if let Some(late) = self.late.take() {
            self.take_read(link, late, LATE_READ_TIME, changed)?;
        }
        let mut has_new_shadows = true;
        while has_new_shadows && self.late.is_none() {
            let read = self.start(link, "read", json!([request.sought, request.is_redrawn]), true);
            let shadows = self.take_read(link, read, READ_TIME, changed)?;
            has_new_shadows = self.adopt_shadows(link, &shadows)?;
        }
        let holders = Vec::from_iter(self.inner.keys().copied().filter(|_| self.late.is_none()));
        for holder in holders {
            let mut frame = self.inner.remove(&holder).flatten();
            let root = frame.as_ref().and_then(|it| it.root);
            let synced = synced(
                &mut frame,
                || self.open_inner(link, holder),
                |it| it.sync(link, request, changed),
            );
            changed.extend((frame.as_ref().and_then(|it| it.root) != root).then_some(holder));
            self.inner.insert(holder, frame);
            if let Err(Fault::Other(error)) = synced {
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// Gives the nodes that may hide a shadow tree.
    fn take_read(
        &mut self,
        link: Link,
        answer: Receiver<Answer>,
        limit: Duration,
        changed: &mut HashSet<NodeId>,
    ) -> Asked<Vec<NodeId>> {
        changed.extend(self.root);
        let result = match link.result(&answer, limit) {
            Err(Fault::Unanswered | Fault::Dialog) => {
                self.late = Some(answer);
                return Ok(Vec::new());
            }
            Err(fault) if link.progress.check().is_err() => {
                self.late = Some(answer);
                return Err(fault);
            }
            result => result?,
        };
        let Read { view, update } =
            serde_json::from_str(text(&result["value"])).map_err(script_error)?;
        self.view = view;
        let Some(Update { changed: nodes, removed, root, icons, frames, shadows }) = update else {
            return Ok(Vec::new());
        };
        self.root = Some(root);
        removed.iter().for_each(|id| drop(self.nodes.remove(id)));
        changed.extend(nodes.iter().map(|it| it.id));
        self.nodes.extend(nodes.into_iter().map(|it| (it.id, it)));
        for (id, parts) in icons {
            let hint = parts
                .iter()
                .map(|[classes, picture]| icon_hint(classes, picture))
                .find(|it| !it.is_empty());
            self.nodes.entry(id).and_modify(|it| it.hint = hint.unwrap_or_default());
        }
        self.inner = frames.into_iter().map(|id| (id, self.inner.remove(&id).flatten())).collect();
        Ok(shadows)
    }

    /// What the protocol knows of each element, and no script does.
    fn inspect(&self, link: Link, nodes: &[NodeId]) -> Asked<Vec<Value>> {
        let elements = Vec::from_iter(
            nodes.iter().map(|id| self.start(link, "elementToInspect", json!([id]), false)),
        );
        let describe = |element| {
            let params = json!({"objectId": link.result(element, READ_TIME)?["objectId"], "depth": 0, "pierce": true});
            Ok(link.send(&self.session, "DOM.describeNode", params))
        };
        let described = elements.iter().map(describe).collect::<Asked<Vec<_>>>()?;
        link.send(&self.session, "Runtime.releaseObjectGroup", json!({"objectGroup": WORLD}));
        described.iter().map(|it| Ok(link.wait(it, READ_TIME)?["node"].take())).collect()
    }

    /// Gives whether there were any.
    fn adopt_shadows(&self, link: Link, hosts: &[NodeId]) -> Asked<bool> {
        if hosts.is_empty() {
            return Ok(false);
        }
        let hosts = self.inspect(link, &hosts[..hosts.len().min(MOST_INSPECTED)])?;
        let shadows = hosts.iter().map(|it| &it["shadowRoots"][0]);
        let closed = Vec::from_iter(shadows.filter(|it| it["shadowRootType"] == "closed"));
        for shadow in &closed {
            let params = json!({"backendNodeId": shadow["backendNodeId"], "executionContextId": self.context});
            let resolved =
                link.wait(&link.send(&self.session, "DOM.resolveNode", params), READ_TIME)?;
            let adopt = json!({
                "objectId": self.agent,
                "functionDeclaration": "function (shadow) { this.adoptShadow(shadow) }",
                "arguments": [{"objectId": resolved["object"]["objectId"]}],
            });
            link.send(&self.session, "Runtime.callFunctionOn", adopt);
        }
        Ok(!closed.is_empty())
    }

    fn open_inner(&self, link: Link, holder: NodeId) -> Asked<Frame> {
        let described = self.inspect(link, &[holder])?;
        let id = described[0]["frameId"].as_str().ok_or(Fault::Gone)?;
        let own = link.browser.state.lock().targets.iter().rfind(|it| it.id == id).cloned();
        Frame::open(link, own.as_ref().map_or(&self.session, |it| &it.session), id)
    }
}

/// Does `work` on the frame's document, which may be another than the one that it had.
pub fn synced<T>(
    frame: &mut Option<Frame>,
    open: impl Fn() -> Asked<Frame>,
    mut work: impl FnMut(&mut Frame) -> Asked<T>,
) -> Asked<T> {
    /// A page may pass on to another at once.
    const TRIES: usize = 3;
    for _ in 0..TRIES {
        let done = match frame {
            Some(frame) => work(frame),
            None => open().and_then(|opened| work(frame.insert(opened))),
        };
        match done {
            Err(Fault::Gone) => *frame = None,
            done => return done,
        }
    }
    Err(Fault::Gone)
}
