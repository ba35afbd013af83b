//! Which way input goes, and what is put back afterwards.

use std::time::Duration;

use glovebox_backend::{Delivery, Gesture, Reach, Windows};
use glovebox_protocol::{Button, Error, ErrorKind, Key, Modifier, Result};
use glovebox_tree::Point;

use super::plans::{click, key, typing, written};
use super::*;
use crate::input::clipboard::TEXT;
use crate::system::geometry::ScreenPoint;
use crate::system::pasteboard::Item;
use crate::system::{Channel, System};

impl Scene {
    pub(super) fn send(&self, gesture: &Gesture, reach: Reach) -> Result<Delivery> {
        self.app().send(WINDOW, gesture, reach, &Progress::default())
    }

    pub(super) fn delivers(&self, gesture: &Gesture, reach: Reach) {
        assert_eq!(self.send(gesture, reach), Ok(Delivery::Sent));
    }

    pub(super) fn declines(&self, gesture: &Gesture, reach: Reach, because: &str) {
        let outcome = self.send(gesture, reach);
        assert!(
            matches!(&outcome, Ok(Delivery::Declined(why)) if why.contains(because)),
            "{outcome:?}"
        );
        assert_eq!(self.system.events(), []);
    }

    fn sent(&self) -> String {
        self.system.events().iter().map(written).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn comes_to(&self, done: impl Fn(&fake_system::State) -> bool) {
        let limit = Duration::from_secs(60);
        assert_eq!(
            Progress::default()
                .wait("it", limit)
                .until(|| Result::<_>::Ok(done(&self.system.state()))),
            Ok(true)
        );
    }
}

pub fn left_click() -> Gesture {
    click(Button::Left, 1, &[])
}

fn command(letter: char) -> Gesture {
    key(&[Modifier::Super], Key::Char(letter))
}

fn copied(text: &str) -> Vec<Item> {
    vec![vec![(TEXT.into(), text.into()), ("public.rtf".into(), vec![1, 2])]]
}

#[test]
fn each_toolkit_gets_its_events_by_one_channel_and_the_person_keeps_the_focus() {
    for (toolkit, gesture, channel) in [
        (&AppKit as &dyn Toolkit, left_click(), Channel::Process(APP)),
        (&Catalyst, typing("a"), Channel::SkyLight(APP)),
        (&Electron, left_click(), Channel::SkyLight(APP)),
        (&Chromium, typing("a"), Channel::Authenticated(APP)),
    ] {
        let scene = Scene::new([]).built_with(toolkit);
        scene.delivers(&gesture, Reach::Background);
        let state = scene.system.state();
        assert!(
            !state.posted.is_empty() && state.posted.iter().all(|(_, to)| to.channel == channel)
        );
        assert_eq!((&state.activated[..], state.pointer), (&[][..], ScreenPoint::default()));
    }
}

#[test]
fn a_pointer_event_names_its_window_and_its_place_in_it() {
    let scene = Scene::new([]);
    scene.delivers(&left_click(), Reach::Background);
    let (event, destination) = scene.system.state().posted[1].clone();
    let fields = vec![(40, 500), (58, destination.gesture), (51, 7), (91, 7), (92, 7), (7, 3)];
    assert_eq!(destination.routing(&event), Some((ScreenPoint { x: 20.0, y: 30.0 }, fields)));

    scene.show_in_front(surface(31, APP, area(110, 60, 50, 50)));
    scene.delivers(&left_click(), Reach::Background);
    assert_eq!(scene.system.state().posted.last().unwrap().1.surface.id, 31);
}

#[test]
fn what_the_background_cannot_do_is_declined_with_nothing_sent() {
    Scene::new([]).built_with(&Game).declines(&left_click(), Reach::Background, "own input");
    let scene = Scene::new([]).built_with(&Chromium);
    scene.system.state().lacks_authentication = true;
    scene.declines(&typing("a"), Reach::Background, "macOS 15");
    scene.declines(&click(Button::Right, 1, &[]), Reach::Background, "show menu");
    scene.system.state().surfaces[1].visible = false;
    scene.declines(&left_click(), Reach::Background, "minimised");
    scene.system.state().lacks_skylight = true;
    scene.declines(&left_click(), Reach::Background, "no way");

    let scene = Scene::new([]);
    scene.root.link("AXFocusedWindow", &ax("AXWindow").on_surface(9));
    scene.show_in_front(surface(9, APP, area(0, 0, 90, 90)));
    scene.declines(&typing("a"), Reach::Background, "another of its windows");
}

#[test]
fn the_app_alone_is_told_that_it_is_active_until_it_has_been_idle() {
    let scene = Scene::new([]);
    scene.app().engage(WINDOW, &Progress::default()).unwrap();
    scene.comes_to(|state| state.records.len() == 4);
    let records = scene.system.state().records.clone();
    let facts: Vec<_> =
        records.iter().map(|(pid, it)| (*pid, it[0x08], it[0x3c], it[0x8a])).collect();
    assert_eq!(facts, [(APP, 0x0d, 7, 1), (APP, 1, 7, 0), (APP, 2, 7, 0), (APP, 0x0d, 7, 2)]);

    let scene = Scene::new([]);
    scene.system.state().front = Some(APP);
    scene.delivers(&typing("a"), Reach::Background);
    scene.system.shared().undo.lock().drain(..).for_each(|undo| undo());
    assert!(scene.system.state().records.is_empty(), "the person is using it");
}

#[test]
fn a_shortcut_presses_its_menu_item() {
    let shortcut = |title, modifiers| {
        item(title).text("AXMenuItemCmdChar", "S").number("AXMenuItemCmdModifiers", modifiers)
    };
    let (save, save_as) = (shortcut("Save", 0.0), shortcut("Save As", 1.0));
    let scene = Scene::new([]).with_menu("File", [save.clone(), save_as.clone()]);
    scene.delivers(&key(&[Modifier::Super, Modifier::Shift], Key::Char('s')), Reach::Background);
    assert_eq!((save.data().performed.len(), save_as.data().performed.len()), (0, 1));

    save.flag("AXEnabled", false);
    scene.declines(&command('s'), Reach::Background, "disabled");
    scene.delivers(&command('d'), Reach::Background);
    assert_eq!(scene.sent(), "+37⌘ +02⌘ -02⌘ -37");
}

#[test]
fn a_click_on_a_pop_up_button_or_an_open_menu_is_a_press() {
    let place = area(110, 60, 50, 50);
    for (role, menu_shows) in [("AXPopUpButton", false), ("AXMenuItem", true)] {
        let hit = ax(role).doing("AXPress").at(place);
        let scene = Scene::new([hit.clone()]);
        scene.system.state().surfaces.extend(menu_shows.then(|| menu_surface(30, place)));
        scene.delivers(&left_click(), Reach::Background);
        assert_eq!((hit.data().performed.len(), &*scene.sent()), (1, ""), "{role}");
    }
}

#[test]
fn a_stop_releases_what_is_held() {
    let path = vec![Point::default(), Point { x: 96, y: 0 }];
    for (gesture, reach, after, expected) in [
        (
            Gesture::Drag { path, onward: None },
            Reach::Foreground,
            3,
            "Move0@100,50 Down1@100,50 Drag1@112,50 Up1@112,50",
        ),
        (command('d'), Reach::Background, 2, "+37⌘ +02⌘ -02 -37"),
    ] {
        let (scene, progress) = (Scene::new([]), Progress::default());
        let raised = progress.clone();
        scene.system.state().reaction = Some(Box::new(move |state| {
            if state.posted.len() == after {
                raised.stop(Error::new(ErrorKind::Stopped, "Stopped.", ""));
            }
        }));
        let outcome = scene.app().send(WINDOW, &gesture, reach, &progress);
        assert_eq!((outcome.unwrap_err().kind, &*scene.sent()), (ErrorKind::Stopped, expected));
    }
}

#[test]
fn the_foreground_gives_the_focus_and_the_pointer_back() {
    let (scene, pointer) = (Scene::new([]), ScreenPoint { x: 700.0, y: 500.0 });
    scene.system.state().pointer = pointer;
    scene.delivers(&left_click(), Reach::Foreground);
    let state = scene.system.state();
    assert_eq!((&state.activated[..], state.pointer), (&[APP, EDITOR][..], pointer));
    assert_eq!(state.posted.iter().filter(|(_, to)| to.channel == Channel::Hardware).count(), 3);
}

#[test]
fn the_foreground_stays_while_a_menu_that_it_opened_shows() {
    let scene = Scene::new([]);
    let open_menu =
        |state: &mut fake_system::State| state.surfaces.push(menu_surface(30, area(0, 0, 9, 9)));
    scene.system.state().reaction = Some(Box::new(open_menu));
    scene.delivers(&click(Button::Right, 1, &[]), Reach::Foreground);
    assert_eq!(scene.system.frontmost(), Some(APP));
    scene.system.state().surfaces.retain(|surface| surface.id != 30);
    scene.comes_to(|state| state.front == Some(EDITOR));
}

#[test]
fn hardware_events_never_go_to_another_app() {
    let scene = Scene::new([]);
    scene.declines(&command(' '), Reach::Foreground, "for itself");
    scene.show_in_front(Surface { layer: 8, ..surface(2, Pid(700), area(0, 0, 800, 600)) });
    scene.declines(&left_click(), Reach::Foreground, "covers");
    scene.system.state().refuses_activation = true;
    scene.declines(&typing("a"), Reach::Foreground, "didn't come");

    let scene = Scene::new([]);
    scene.system.state().reaction = Some(Box::new(|state| state.front = Some(Pid(700))));
    assert_eq!(scene.send(&typing("as"), Reach::Foreground).unwrap_err().kind, ErrorKind::Failed);
    assert_eq!((&*scene.sent(), scene.system.frontmost()), ("+00=a -00=a", Some(Pid(700))));
}

#[test]
fn a_paste_puts_the_clipboard_back_unless_the_person_has_copied_since() {
    let (scene, paste) = (Scene::new([]), Gesture::Paste { text: "long".into() });
    scene.system.state().clipboard = copied("mine");
    let holds_text = |state: &mut fake_system::State| assert_eq!(state.clipboard[0][0].1, b"long");
    scene.system.state().reaction = Some(Box::new(holds_text));
    scene.delivers(&paste, Reach::Background);
    assert_eq!(scene.sent(), "+37⌘ +09⌘ -09⌘ -37");
    assert_eq!(scene.system.state().clipboard, copied("mine"));

    scene.system.state().reaction = Some(Box::new(|state| {
        (state.clipboard, state.copies) = (copied("newer"), state.copies + 1);
    }));
    scene.delivers(&paste, Reach::Background);
    assert_eq!(scene.system.state().clipboard, copied("newer"));
}
