//! Queries, and waiting for them.

use glovebox_protocol::{Action, AppCall, Error, ErrorKind, Ocr, ReadMode, Reply, Target};
use glovebox_tree::{NodeId, Role, States};
use insta::assert_snapshot;

use crate::Rig;
use crate::fake::{self, World};

/// Makes the change once the session has had to wait a few times.
fn later(rig: &Rig, change: fn(&mut World)) {
    let mut waits = 0;
    rig.hook(move |world, call| {
        let is_read = matches!(call, AppCall::Read { mode: ReadMode::AfterChange { .. }, .. });
        let is_wait = is_read || matches!(call, AppCall::WaitForChange { .. });
        waits += u32::from(is_wait);
        let changed = (is_wait && waits == 3).then(|| change(world));
        changed.filter(|()| !is_read).map(|()| Ok(Reply::Flag(true)))
    });
}

fn clicked(rig: &Rig) -> Vec<NodeId> {
    let node = |action: &Action| match action {
        Action::Click { target: Target::Element(element), .. } => Some(element.node),
        _ => None,
    };
    rig.world().actions.iter().filter_map(node).collect()
}

#[test]
fn a_target_waits_for_a_dialog_that_no_read_has_shown() {
    let rig = Rig::with_app();
    later(&rig, World::open_dialog);
    rig.value("await app.setValue('file name', 'a.txt'); await app.click({name: /^OK$/})");
    assert_eq!(clicked(&rig), [NodeId(22)]);
}

#[test]
fn a_target_waits_until_it_is_enabled() {
    let rig = Rig::with_app();
    later(&rig, |world| world.node(4).states = States::empty());
    rig.value("await app.click('Undo')");
    assert_eq!(clicked(&rig), [NodeId(4)]);
}

#[test]
fn a_query_with_no_single_match_lists_the_candidates_and_does_nothing() {
    let rig = Rig::with_app();
    assert_snapshot!(rig.transcript(&[
        "await app.click({name: 'Svae'}, {timeout: 20})",
        "await app.click({role: 'button'})",
        "await app.click({name: 'Undo', timeout: 20})",
        "await app.find({role: 'buton'})",
        "await app.waitFor({name: 'Done'}, {timeout: 20})",
        "await app.waitFor({role: 'button'}, {gone: true, timeout: 20})",
        "await app.setValue([390, 5], 'a')",
    ]));
    assert_eq!(rig.world().actions, []);
}

#[test]
fn elements_are_plain_data() {
    assert_snapshot!(Rig::with_app().transcript(&[
        "await app.find('Name')",
        "await app.findAll({role: 'button'})",
        "await app.findAll({name: 'nothing'})",
        "await app.setValue(JSON.parse(JSON.stringify(await app.find(1))), 'by element')",
        "await app.setValue([20, 45], 'by point'); await app.getText(1)",
    ]));
}

#[test]
fn a_wait_can_begin_before_its_cause() {
    let code = "const [found] = await Promise.all([app.waitFor('OK'), app.click(2)]); found.name";
    assert_eq!(Rig::with_app().value(code), r#""OK""#);
}

#[test]
fn waiting_for_several_gives_the_first() {
    assert_eq!(Rig::with_app().value("(await app.waitFor({role: 'button'})).name"), r#""Save""#);
}

#[test]
fn an_element_is_gone_with_its_window_or_its_app() {
    let rig = Rig::with_app();
    rig.value("await app.click(2); const dialog = app.window(1)");
    later(&rig, |world| world.remove(fake::DIALOG));
    assert_eq!(rig.value("await dialog.waitFor('OK', {gone: true})"), "true");
    later(&rig, |world| world.has_quit = true);
    assert_eq!(rig.value("await app.waitFor('Save', {gone: true})"), "true");
}

#[test]
fn a_late_change_ends_the_call_with_its_diff() {
    let rig = Rig::with_app();
    rig.run("await app.waitForChange({timeout: 0})");
    later(&rig, |world| world.add(Some(fake::MAIN), 9, Role::Text, "Done").value = None);
    assert_snapshot!(rig.transcript(&["await app.waitForChange()"]));
}

#[test]
fn ocr_stays_on_so_that_words_keep_their_indices() {
    let rig = Rig::with_app();
    rig.hook(|world, call| {
        match (call, world.nodes.contains_key(&9)) {
            (AppCall::Read { ocr: Ocr::On, .. }, false) => {
                world.add(Some(fake::MAIN), 9, Role::Text, "Submit").states = States::OCR;
            }
            (AppCall::Read { ocr: Ocr::Off, .. }, true) => world.remove(9),
            _ => {}
        }
        None
    });
    assert_snapshot!(rig.transcript(&[
        "const word = await app.findText('submit'); await app.click(word)",
        "await app.click(word)",
        "await app.findText('Sumbit')",
        "await app.getAXState({ocr: false})",
    ]));
    assert_eq!(clicked(&rig), [NodeId(9); 2]);
}

#[test]
fn a_miss_shows_what_is_there_in_place_of_asking_for_a_read() {
    let rig = Rig::with_app();
    rig.world().add(Some(fake::MAIN), 9, Role::Text, "No network");
    assert_snapshot!(rig.transcript(&["await app.waitFor('Done', {timeout: 0})"; 2]));
}

#[test]
fn a_miss_points_to_the_window_that_has_the_match() {
    let rig = Rig::with_app();
    rig.world().add(None, 9, Role::Window, "Tools");
    rig.world().add(Some(9), 10, Role::Button, "Brush");
    rig.run("await app.click('Bold', {timeout: 0})");
    rig.world().open_dialog();
    assert_snapshot!(rig.transcript(&["await app.click('Bold', {timeout: 0})"]));
    assert_eq!(rig.world().actions, []);
}

fn busy_for(rig: &Rig, mut calls: u32) {
    rig.hook(move |_, _| {
        calls = calls.checked_sub(1)?;
        Some(Err(Error::new(ErrorKind::Timeout, "The app isn't answering.", "")))
    });
}

#[test]
fn a_wait_outlasts_a_busy_app() {
    let rig = Rig::with_app();
    for wait in [
        "(await app.waitFor('Save')).name == 'Save'",
        "await app.waitFor('Done', {gone: true})",
        "await app.settle()",
        "await app.click('Bold'); true",
        "!await app.waitForChange({timeout: 300})",
    ] {
        busy_for(&rig, 3);
        assert_eq!(rig.value(wait), "true", "{wait}");
    }
    assert_eq!(clicked(&rig), [NodeId(5)]);
}

#[test]
fn a_wait_for_an_app_that_stays_busy_says_so() {
    let rig = Rig::with_app();
    busy_for(&rig, u32::MAX);
    for options in ["{timeout: 100}", "{timeout: 100, gone: true}"] {
        let text = rig.run(&format!("await app.waitFor('Save', {options})")).text();
        assert!(text.contains("isn't answering after 0.1 s"), "{text}");
    }
    assert_eq!(rig.value("await app.settle({timeout: 100})"), "false");
}

#[test]
fn a_partial_name_gives_the_whole_one_time_to_appear() {
    let rig = Rig::with_app();
    rig.world().add(Some(fake::MAIN), 8, Role::Button, "Delete all");
    later(&rig, |world| _ = world.add(Some(fake::MAIN), 9, Role::Button, "Delete"));
    assert!(!rig.run("await app.click('Delete')").text().contains("Nothing is named"));
    assert_eq!(clicked(&rig), [NodeId(9)]);
}

#[test]
fn a_partial_name_is_announced_and_exact_refuses_it() {
    let rig = Rig::with_app();
    rig.world().add(Some(fake::MAIN), 8, Role::Button, "Delete all");
    for exact in
        ["{name: 'Delete', exact: true}, {timeout: 20}", "'Delete', {exact: true, timeout: 20}"]
    {
        assert!(rig.run(&format!("await app.click({exact})")).failure.is_some());
    }
    assert_eq!(clicked(&rig), []);
    let text = rig.run("await app.click('Delete', {timeout: 20})").text();
    assert!(
        text.contains(r#"Nothing is named just "Delete", so this took 5 button "Delete all"."#),
        "{text}"
    );
    assert_eq!(clicked(&rig), [NodeId(8)]);
}
