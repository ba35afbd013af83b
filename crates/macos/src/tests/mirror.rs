//! How few messages keep the mirror of a large window right, whether or not the app reports.

use std::collections::HashMap;
use std::time::Duration;

use glovebox_backend::ToolkitTraits;
use glovebox_protocol::{AppCall, Reply};
use glovebox_tree::{Node, NodeId, States};

use super::driven::{Session, click};
use super::*;
use crate::toolkits::AppFiles;

/// A scroll area of 1,000 lines, each a group of four buttons. Thirty lines are in view.
struct Page {
    scene: Scene,
    lines: Vec<Fake>,
    buttons: Vec<Fake>,
}

impl Page {
    fn new() -> Page {
        let buttons: Vec<_> = (0..4000).map(|at| button(&format!("b{at}"))).collect();
        let lines: Vec<_> =
            buttons.chunks(4).map(|four| ax("AXGroup").holding(four.to_vec())).collect();
        let view = ax("AXScrollArea").at(area(100, 50, 400, 300)).holding(lines.clone());
        let page = Page { scene: Scene::new([view]), lines, buttons };
        page.scroll_to(0);
        page
    }

    fn scroll_to(&self, first: i32) {
        let top = |line: usize| 50 + (line as i32 - first) * 10;
        for (at, line) in self.lines.iter().enumerate() {
            line.clone().at(area(100, top(at), 400, 10));
        }
        for (at, button) in self.buttons.iter().enumerate() {
            button.clone().at(area(100 + at as i32 % 4 * 100, top(at / 4), 100, 10));
        }
    }

    /// To any element, since this was last asked.
    fn messages(&self) -> usize {
        fn take(element: &Fake) -> usize {
            let own = std::mem::take(&mut element.data().messages);
            own + element.value("AXChildren").elements().iter().map(take).sum::<usize>()
        }
        take(&self.scene.root)
    }

    /// After an action, the next read checks the app whether or not it has reported.
    fn read_and_click(&self) -> Reader {
        let mut reader = Reader::on(&self.scene);
        reader.click("b0");
        reader
    }
}

/// A session, with its copy of the tree.
struct Reader(Session, HashMap<NodeId, Arc<Node>>);

impl Reader {
    fn on(scene: &Scene) -> Reader {
        let mut reader = Reader(Session::on(scene), HashMap::new());
        reader.read();
        reader
    }

    fn read(&mut self) {
        let Ok(Reply::Snapshot(read)) = self.0.call(AppCall::Read {
            ocr: glovebox_protocol::Ocr::Off,
            mode: Default::default(),
            sought: None,
        }) else {
            panic!()
        };
        self.1.retain(|id, _| !read.update.removed.contains(id));
        self.1.extend(read.update.nodes.into_iter().map(|node| (node.id, node)));
    }

    fn node(&self, name: &str) -> Option<&Node> {
        self.1.values().find(|node| node.name == name).map(|node| &**node)
    }

    fn has(&self, name: &str, state: States) -> bool {
        self.node(name).expect(name).states.contains(state)
    }

    fn click(&mut self, name: &str) {
        let node = self.node(name).expect(name).id;
        self.0.route(click(glovebox_protocol::ElementRef {
            node,
            label: name.into(),
            ..Default::default()
        }));
    }
}

#[test]
fn a_step_in_a_window_of_5000_nodes_takes_under_a_twentieth_of_the_first_reads_messages() {
    let page = Page::new();
    let mut reader = Reader::on(&page.scene);
    // The first read may look twice, and that must not flatter the ratio.
    let first_read = page.messages().min(3 * 5000);
    assert!(reader.1.len() > 5000 && first_read > 10_000);

    // As an agent takes it: long after the last read, and with a change that isn't reported.
    std::thread::sleep(Duration::from_millis(1100));
    reader.click("b0");
    page.scene.notify("AXTitleChanged", &page.buttons[3000].clone().titled("far"));
    page.scene
        .notify("AXFocusedUIElementChanged", &page.buttons[0].clone().flag("AXFocused", true));
    page.buttons[9].clone().flag("AXEnabled", false);
    reader.read();

    assert!(reader.node("far").is_some() && reader.has("b0", States::FOCUSED));
    assert!(reader.has("b9", States::DISABLED));
    let step = page.messages();
    println!("first read: {first_read} messages, step: {step}");
    assert!(step * 20 < first_read, "{step} of {first_read}");
}

#[test]
fn a_new_element_far_from_view_is_found_through_its_parent() {
    let page = Page::new();
    let mut reader = page.read_and_click();
    let new = button("new");
    page.lines[900].clone().holding([ax("AXGroup").holding([new.clone()])]);
    page.scene.notify("AXCreated", &new);
    page.messages();
    reader.read();
    assert!(reader.node("new").is_some() && reader.node("b3600").is_none());
    assert!(page.messages() < 1000);
}

#[test]
fn a_scroll_that_is_not_reported_is_noticed() {
    let page = Page::new();
    let mut reader = page.read_and_click();
    page.scroll_to(800);
    page.scene.notify("AXTitleChanged", &page.scene.window);
    reader.read();
    assert_eq!(["b0", "b3210"].map(|name| reader.has(name, States::OFFSCREEN)), [true, false]);
}

#[test]
fn a_window_that_has_stopped_reporting_is_read_whole() {
    let page = Page::new();
    let mut reader = page.read_and_click();
    page.buttons[1].clone().titled("near");
    page.buttons[3999].clone().titled("far");
    reader.read();
    assert!(reader.node("near").is_some() && reader.node("far").is_some());
}

#[test]
fn a_lone_change_out_of_view_is_found_in_its_turn() {
    let page = Page::new();
    let mut reader = Reader::on(&page.scene);
    page.lines[450].clone().titled("far");
    for _ in 0..5 {
        page.scene.notify("AXSelectedTextChanged", &page.scene.window);
        reader.read();
    }
    assert!(reader.node("far").is_some());
}

#[derive(Debug)]
struct Impatient;

impl Toolkit for Impatient {
    fn recognizes(&self, _: &AppFiles) -> bool {
        true
    }

    fn traits(&self) -> ToolkitTraits {
        ToolkitTraits { walk_budget: Some(Duration::from_millis(200)), ..AppKit.traits() }
    }
}

#[test]
fn a_walk_that_runs_out_of_time_says_what_it_left_out_and_the_next_goes_on() {
    let slow: Vec<_> = (0..300).map(|at| button(&format!("b{at}"))).collect();
    slow.iter().for_each(|button| button.data().latency = Duration::from_millis(10));
    let scene = Scene::new([ax("AXGroup").titled("Slow").holding(slow)]).built_with(&Impatient);
    let mut reader = Reader::on(&scene);

    let group = reader.node("Slow").unwrap();
    assert!(group.states.contains(States::UNFINISHED) && group.unread_children > 0);
    assert_eq!(group.children.len() as u64 + group.unread_children, 300);
    let goes_on = |_| {
        reader.read();
        reader.node("b299").is_some() && !reader.has("Slow", States::UNFINISHED)
    };
    assert!((0..20).any(goes_on));
}
