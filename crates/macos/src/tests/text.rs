//! Writing text so that the app takes it, and not only its accessibility tree.

use glovebox_backend::{Content, Delivery, ElementOp, Source};
use glovebox_protocol::{Action, AppCall, Route};

use super::driven::Session;
use super::tree::named;
use super::*;
use crate::ax::Value;

pub fn set_value(scene: &Scene, name: &str, text: &str) -> Route {
    let mut session = Session::on(scene);
    let ([element], value) = (session.find([name]), glovebox_protocol::Value::Text(text.into()));
    session.route(AppCall::Act(Action::SetValue { element, value, as_text: false }))
}

#[test]
fn a_value_goes_through_the_field_editor_and_its_field_takes_the_focus() {
    for (old, new) in [("", "Ada"), ("a😀b", "Ada"), ("Ada", "")] {
        let field = text_field("Name", old);
        assert_eq!(set_value(&Scene::new([field.clone()]), "Name", new), Route::Accessibility);
        assert_eq!(field.data().edited.as_deref(), Some(new));
        assert_eq!(field.value("AXFocused"), Value::Flag(true));
    }
}

#[test]
fn a_field_that_would_only_echo_a_value_is_typed_into() {
    let field = ax("AXTextField").titled("Name").taking("AXValue").taking("AXFocused");
    let scene = Scene::new([field.clone().at(area(110, 60, 90, 20))]);
    let typed_into = field.clone();
    scene.system.state().reaction = Some(Box::new(move |state| {
        typed_into.clone().text("AXValue", &state.typed());
    }));
    assert_eq!(set_value(&scene, "Name", "Ada"), Route::Background);
    assert_eq!(scene.system.state().typed(), "Ada");
}

#[test]
fn no_text_is_written_to_a_page_or_to_catalyst() {
    for (toolkit, container) in
        [(&AppKit as &dyn Toolkit, "AXWebArea"), (&Chromium, "AXWebArea"), (&Catalyst, "AXGroup")]
    {
        let field = text_field("Name", "old").flag("AXFocused", true);
        let app = Scene::new([ax(container).holding([field.clone()])]).built_with(toolkit).app();
        for op in [ElementOp::SetText("new".into()), ElementOp::InsertText("new".into())] {
            let delivery = app.source().perform(named(&app, "Name").id, &op);
            assert!(matches!(delivery, Ok(Delivery::Declined(_))), "{toolkit:?} {op:?}");
        }
        assert_eq!(field.value("AXValue").text(), "old");
    }
}

#[test]
fn a_date_picker_reads_as_iso_text() {
    let picker = ax("AXDateTimeArea")
        .titled("Due")
        .with("AXValue", Value::Date("2026-03-14T09:30:00".into()));
    let app = Scene::new([picker]).app();
    let due = named(&app, "Due");
    assert_eq!(due.value.as_deref(), Some("2026-03-14T09:30:00"));
    assert_eq!(app.source().text(due.id), Ok(due.value));
}
