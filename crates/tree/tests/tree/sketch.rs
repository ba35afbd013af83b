//! Trees written by hand, and a session's view of one window.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glovebox_tree::*;

#[derive(Clone)]
pub struct Sketch {
    pub node: Node,
    /// Tells it from its siblings from one tree to the next. By default, its position does.
    key: Option<u64>,
    frame: Option<Rect>,
    children: Vec<Sketch>,
}

pub fn el(role: Role, name: impl Into<String>) -> Sketch {
    let node = Node { role, name: name.into(), ..Node::default() };
    Sketch { node, key: None, frame: None, children: Vec::new() }
}

pub fn group(children: impl IntoIterator<Item = Sketch>) -> Sketch {
    el(Role::Group, "").of(children)
}

pub fn button(name: impl Into<String>) -> Sketch {
    el(Role::Button, name)
}

pub fn text(name: impl Into<String>) -> Sketch {
    el(Role::Text, name)
}

pub fn row<T: Into<String>>(cells: impl IntoIterator<Item = T>) -> Sketch {
    el(Role::Row, "").of(cells.into_iter().map(|cell| el(Role::Cell, cell)))
}

impl Sketch {
    pub fn of(self, children: impl IntoIterator<Item = Sketch>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    pub fn key(self, key: u64) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Gives it a box of 100 by 20 pixels there.
    pub fn at(self, x: i32, y: i32) -> Self {
        Self { frame: Some(Rect { x, y, width: 100, height: 20 }), ..self }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.node);
        self
    }

    pub fn is(self, states: States) -> Self {
        self.with(|node| node.states |= states)
    }

    pub fn value(self, value: impl Into<String>) -> Self {
        self.with(|node| node.value = Some(value.into()))
    }

    pub fn id(self, identifier: &str) -> Self {
        self.with(|node| node.identifier = identifier.into())
    }

    fn flatten(mut self, id: NodeId, nodes: &mut Vec<Arc<Node>>, frames: &mut Frames) {
        self.node.id = id;
        frames.extend(self.frame.map(|frame| (id, frame)));
        for (at, child) in self.children.into_iter().enumerate() {
            let mut hasher = DefaultHasher::new();
            (id, child.key.ok_or(at)).hash(&mut hasher);
            self.node.children.push(NodeId(hasher.finish()));
            child.flatten(NodeId(hasher.finish()), nodes, frames);
        }
        nodes.push(Arc::new(self.node));
    }
}

pub const WINDOW: u8 = 0;

#[derive(Default)]
pub struct Screen(pub Trees<u8>);

impl Screen {
    pub fn new(children: impl IntoIterator<Item = Sketch>) -> Self {
        let mut screen = Self::default();
        screen.show(children);
        screen
    }

    /// The same, after its first read.
    pub fn seen(children: impl IntoIterator<Item = Sketch>) -> Self {
        let mut screen = Self::new(children);
        screen.read();
        screen
    }

    pub fn show(&mut self, children: impl IntoIterator<Item = Sketch>) -> &mut Self {
        let (mut update, mut frames) =
            (TreeUpdate { whole: true, ..TreeUpdate::default() }, Frames::new());
        el(Role::Window, "Window").of(children).flatten(
            update.root,
            &mut update.nodes,
            &mut frames,
        );
        self.0.apply(WINDOW, update);
        let asked = self.0.nodes_to_place(WINDOW);
        frames.retain(|id, _| asked.contains(id));
        self.0.place(WINDOW, &frames);
        self
    }

    pub fn read(&mut self) -> String {
        self.read_with(ReadOptions::default()).text
    }

    pub fn read_with(&mut self, options: ReadOptions) -> Read {
        self.0.read(WINDOW, &options, None).unwrap()
    }

    pub fn read_within(&mut self, max_tokens: usize) -> String {
        self.read_with(ReadOptions { max_tokens: Some(max_tokens), ..Default::default() }).text
    }

    pub fn resolve(&mut self, index: u64) -> String {
        told(self.0.resolve(Index(index)))
    }

    /// `query` is JSON, as a script sends it.
    pub fn target(&mut self, query: serde_json::Value) -> String {
        told(self.0.target(WINDOW, &serde_json::from_value(query).unwrap()))
    }

    pub fn find_all(&mut self, query: serde_json::Value) -> Vec<String> {
        let found = self.0.find_all(WINDOW, &serde_json::from_value(query).unwrap());
        found.unwrap().into_iter().map(|element| element.label).collect()
    }
}

/// The element's label, or the error as a model reads it.
pub fn told(result: Result<Element<u8>, TreeError>) -> String {
    result.map_or_else(|fault| format!("{} {}", fault.cause, fault.hint), |element| element.label)
}

/// The roots of the calls that a read names for what it left out.
pub fn roots_named_in(text: &str) -> Vec<Index> {
    let calls = text.split("getAXState({root:").skip(1);
    calls.map(|call| Index(call.split('}').next().unwrap().parse().unwrap())).collect()
}
