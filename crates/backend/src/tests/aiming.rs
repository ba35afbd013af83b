use glovebox_protocol::{Action, ElementRef, ErrorKind, Target};
use glovebox_tree::{NodeId, Point, Role};

use super::stage::{Play, Scene};
use crate::aim::obstacle::with_working_advice;
use crate::{Change, HitTest};

/// A button of 80 by 32 pixels at the corner, and what `cover` adds.
fn with_button(cover: impl FnOnce(&mut Scene)) -> (Play, NodeId) {
    let mut play = Play::new();
    let button = play.scene().add(Role::Button, "Save", [0, 0, 80, 32]);
    cover(&mut play.scene());
    play.read();
    (play, button)
}

fn clicked(play: &Play) -> Vec<Point> {
    play.scene().clicks.iter().map(|it| it.1).collect()
}

#[test]
fn a_free_button_is_clicked_in_its_middle_with_one_list_of_the_windows() {
    let (mut play, button) = with_button(|_| ());
    play.progress.sleep("the start to be over", std::time::Duration::from_secs(1)).unwrap();
    play.scene().window_lists = 0;
    assert_eq!(play.click(button).1, 1);
    assert_eq!(play.scene().window_lists, 1);
    assert_eq!(clicked(&play), [Point { x: 40, y: 16 }]);
}

#[test]
fn a_partly_covered_button_is_clicked_where_it_shows() {
    for method in [HitTest::Topmost, HitTest::ChildOrder] {
        let (mut play, button) = with_button(|scene| {
            scene.hit_test = Some(method);
            scene.add(Role::Button, "Badge", [0, 0, 50, 32]);
        });
        play.click(button).0.unwrap();
        assert_eq!(clicked(&play), [Point { x: 60, y: 16 }]);
    }
}

#[test]
fn a_cover_that_stays_is_named_and_nothing_is_clicked() {
    for method in [HitTest::Topmost, HitTest::ChildOrder] {
        let (mut play, button) = with_button(|scene| {
            scene.hit_test = Some(method);
            scene.add(Role::Text, "Loading", [0, 0, 400, 300]);
        });
        let (reply, time) = play.click(button);
        assert_eq!(reply.unwrap_err().cause, r#"It is covered by text "Loading"."#);
        assert!((1000..1100).contains(&time), "{time}");
        assert_eq!(clicked(&play), []);
    }
}

#[test]
fn an_empty_box_that_is_drawn_later_lets_the_click_through() {
    let (mut play, button) = with_button(|scene| {
        scene.hit_test = Some(HitTest::ChildOrder);
        scene.add(Role::Group, "", [0, 0, 400, 300]);
    });
    play.click(button).0.unwrap();
    assert_eq!(clicked(&play).len(), 1);
}

#[test]
fn a_cover_that_fades_is_waited_out() {
    let (mut play, button) = with_button(|scene| {
        let toast = scene.add(Role::Text, "Saved", [0, 0, 400, 300]);
        scene.after(600, move |it| it.remove(toast));
    });
    play.click(button).0.unwrap();
    assert!((600..650).contains(&play.scene().clicks[0].0));
}

#[test]
fn a_menu_that_closes_late_is_waited_out_and_one_that_stays_is_named() {
    for (closes_after, is_clicked) in [(500, true), (5000, false)] {
        let (mut play, button) = with_button(|_| ());
        let menu = play.scene().add(Role::Menu, "File", [200, 0, 80, 90]);
        play.scene().get(menu).0.states = glovebox_tree::States::EXPANDED;
        let item = play.scene().add(Role::MenuItem, "New", [200, 0, 80, 20]);
        play.scene().nodes[0].0.children.pop();
        play.scene().get(menu).0.children.push(item);
        play.scene().after(closes_after, move |it| it.remove(menu));
        play.read();
        let refusal = play.click(button).0.err().map(|it| it.cause);
        assert_eq!(refusal.as_deref(), (!is_clicked).then_some("It is behind an open menu."));
        assert_eq!(clicked(&play).len(), usize::from(is_clicked));
    }
}

#[test]
fn a_button_that_slides_in_is_clicked_once_it_has_stopped() {
    let (mut play, button) = with_button(|_| ());
    play.scene().report(Change::Subtree(button));
    (1..=15).for_each(|step| play.scene().after(step * 10, move |it| it.get(button).1.x += 10));
    play.click(button).0.unwrap();
    assert_eq!(clicked(&play), [Point { x: 190, y: 16 }]);
}

#[test]
fn a_button_that_goes_while_it_is_covered_is_stale() {
    let (mut play, button) =
        with_button(|scene| _ = scene.add(Role::Text, "Veil", [0, 0, 400, 300]));
    play.scene().after(200, move |it| it.remove(button));
    assert_eq!(play.click(button).0.unwrap_err().kind, ErrorKind::Stale);
}

#[test]
fn force_is_advised_until_it_is_given() {
    let (mut play, button) =
        with_button(|scene| _ = scene.add(Role::Text, "Veil", [0, 0, 400, 300]));
    let refusal = play.click(button).0.unwrap_err();
    assert!(refusal.hint.contains("{force: true}"));
    let element = ElementRef { node: button, label: "It".into(), name: None, force: true };
    for action in [
        Action::Hover { target: Target::Element(element.clone()) },
        Action::Focus { element: ElementRef { force: false, ..element } },
    ] {
        assert!(!with_working_advice(&action, refusal.clone()).hint.contains("force"));
    }
}
