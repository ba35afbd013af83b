//! The shared driver on top of this back end, as the helper runs them.

use std::thread;
use std::time::{Duration, Instant};

use glovebox_backend::{
    Answer, App, Apps, Backend, Caller, Driver, Identity, Image, Person, PersonEvent, RunningApp,
    Seen, Word,
};
use glovebox_protocol::{Action, AppCall, Button, Check, ElementRef, Reply, Result, Route, Target};

use super::*;
use crate::system::System;

/// Only an app and a keyboard. No call here asks for the rest of a desktop.
impl Backend for Scene {
    fn attach(&self, _: Pid, changes: ChangeSink) -> Result<Box<dyn App>> {
        Ok(Box::new(Scene::attach(self, changes).0))
    }

    fn apps(&self) -> &dyn Apps {
        unreachable!()
    }

    fn person(&self) -> &dyn Person {
        self
    }

    fn recognize(&self, _: &Image, _: &Progress) -> Result<Vec<Word>> {
        unreachable!()
    }

    fn checks(&self) -> Vec<Check> {
        unreachable!()
    }

    fn request_permission(&self, _: &str) -> Result<()> {
        unreachable!()
    }

    fn release(&self) {}
}

impl Person for Scene {
    fn last_typed(&self) -> Option<Instant> {
        self.system.person_last_typed()
    }

    fn frontmost(&self) -> Option<Pid> {
        unreachable!()
    }

    fn ask(&self, _: &str, _: Duration, _: &Progress) -> Result<Option<Answer>> {
        unreachable!()
    }

    fn watch(&self, _: Box<dyn Fn(PersonEvent) + Send + Sync>) {}
}

pub struct Session(Driver, Seen);

impl Session {
    pub fn on(scene: &Scene) -> Session {
        let process = RunningApp { pid: APP, started: 1, identity: Identity::default() };
        Session(
            Driver::attach(Arc::new(scene.clone()), process, &Progress::default()).unwrap(),
            Seen::default(),
        )
    }

    pub fn call(&mut self, call: AppCall) -> Result<Reply> {
        let (progress, seen) = (&Progress::default(), &mut self.1);
        let mut caller =
            Caller { progress, seen, before_foreground: &|_| Ok(()), on_foreground: &|| () };
        self.0.call(None, &call, &mut caller)
    }

    pub fn route(&mut self, call: AppCall) -> Route {
        match self.call(call) {
            Ok(Reply::Acted(acted)) => acted.route,
            other => panic!("{other:?}"),
        }
    }

    /// From the first read.
    pub fn find<const N: usize>(&mut self, names: [&str; N]) -> [ElementRef; N] {
        let Ok(Reply::Snapshot(read)) = self.call(AppCall::Read {
            ocr: glovebox_protocol::Ocr::Off,
            mode: Default::default(),
            sought: None,
        }) else {
            panic!()
        };
        names.map(|name| {
            let node = read.update.nodes.iter().find(|node| node.name == name).expect(name);
            ElementRef { node: node.id, label: name.into(), ..ElementRef::default() }
        })
    }
}

pub fn click(element: ElementRef) -> AppCall {
    let (target, modifiers) = (Target::Element(element), Vec::new());
    AppCall::Act(Action::Click { target, button: Button::Left, count: 1, modifiers, hold_ms: 0 })
}

#[test]
fn an_action_takes_accessibility_then_the_background_then_the_foreground() {
    let save = button("Save").at(area(110, 60, 50, 20));
    let scene = Scene::new([save.clone(), ax("AXImage").titled("Map").at(area(200, 100, 99, 99))]);
    let mut session = Session::on(&scene);
    let [button, map] = session.find(["Save", "Map"]);

    assert_eq!(session.route(click(button)), Route::Accessibility);
    assert_eq!((save.data().performed.len(), scene.system.events().len()), (1, 0));
    assert_eq!(session.route(click(map.clone())), Route::Background);
    scene.system.state().lacks_skylight = true;
    assert_eq!(session.route(click(map)), Route::Foreground);
    assert_eq!(scene.system.events().len(), 6);
}

#[test]
fn the_foreground_waits_for_the_persons_keys_and_not_for_its_own() {
    let scene = Scene::new([button("OK")]);
    let mut session = Session::on(&scene);
    let typed = Instant::now();
    scene.system.state().lacks_skylight = true;
    scene.system.state().last_key = Some(typed);

    let typing = AppCall::Act(Action::TypeText { text: "as".into() });
    assert_eq!(session.route(typing), Route::Foreground);
    assert_eq!(scene.system.state().typed(), "as");
    assert!(scene.system.last_key() > Some(typed + Duration::from_secs(1)));
    assert_eq!(scene.last_typed(), Some(typed));
}

#[test]
fn a_target_that_moves_while_the_person_types_is_hit_where_it_is() {
    let map = ax("AXImage").titled("Map").at(area(200, 100, 20, 20));
    let scene = Scene::new([map.clone()]);
    let mut session = Session::on(&scene);
    let [target] = session.find(["Map"]);
    scene.system.state().lacks_skylight = true;
    scene.system.state().last_key = Some(Instant::now() + Duration::from_secs(1));

    let moved = area(300, 150, 20, 20);
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_secs(1));
            map.at(moved);
        });
        assert_eq!(session.route(click(target)), Route::Foreground);
    });
    let points: Vec<_> = scene.system.events().iter().filter_map(|it| it.point()).collect();
    assert!(!points.is_empty() && points.iter().all(|&at| moved.contains(at)), "{points:?}");
}

#[test]
fn a_menu_runs_while_closed_and_says_what_it_has() {
    let (export, revert) = (item("Export…"), item("Revert").flag("AXEnabled", false));
    let scene = Scene::new([button("OK")]).with_menu("File", [export.clone(), revert]);
    let mut session = Session::on(&scene);
    let menu = |item: &str| AppCall::Menu { path: vec!["file".into(), item.into()] };

    assert_eq!(session.route(menu("export")), Route::Accessibility);
    assert_eq!(export.data().performed, ["AXPress"]);
    assert_eq!(session.call(menu("Print")).unwrap_err().hint, r#"It has "Export…", "Revert"."#);
    assert!(session.call(menu("Revert")).unwrap_err().cause.contains("disabled"));
    assert_eq!(scene.system.events(), []);
}

#[test]
fn a_path_goes_only_to_a_sheet_with_the_id_of_a_file_panel() {
    let choose = |identifier: &str| {
        let place = area(150, 70, 300, 250);
        let content = [ax("AXTable").at(place), text_field("Name", ""), button("Save")];
        let sheet = ax("AXSheet").titled("Save").on_surface(8).at(place).holding(content);
        let scene = Scene::new([sheet.text("AXIdentifier", identifier)]);
        scene.show_in_front(surface(8, APP, place));
        let action = Action::ChooseFile { path: "/tmp/notes.txt".into(), timeout_ms: 0 };
        let error = Session::on(&scene).call(AppCall::Act(action)).unwrap_err();
        (error.cause, scene.system.events().len())
    };
    let (cause, events) = choose("compose");
    assert!(cause.contains("is not known to be") && events == 0, "{cause}");
    // The stand-in gets Go to Folder's keys, and opens nothing.
    let (cause, events) = choose("save-panel");
    assert!(cause.contains("no prompt for a path") && events > 0, "{cause}");
}
