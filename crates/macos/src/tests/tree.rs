//! Walking an AX tree, hearing of its changes, and acting on its elements.

use glovebox_backend::{Change, Content, Delivery, ElementOp, Nodes, Positions, Source};
use glovebox_protocol::{ErrorKind, Result};
use glovebox_tree::{Node, Rect, Role, States};

use super::*;
use crate::ax::{AxError, MAX_DEPTH, Value};
use crate::system::System;

/// Every node, parents first. It trusts the back end to give a tree.
pub fn walk(app: &MacApp<Fake>) -> Result<Vec<Node>> {
    let (mut nodes, mut level) = (Vec::new(), roots(app)?);
    while !level.is_empty() {
        let read: Vec<Node> = app.source().read(&level)?.into_iter().flatten().collect();
        level = read.iter().flat_map(|node| node.children.clone()).collect();
        nodes.extend(read);
    }
    Ok(nodes)
}

pub fn named(app: &MacApp<Fake>, name: &str) -> Node {
    walk(app).unwrap().into_iter().find(|node| node.name == name).expect(name)
}

pub fn names(app: &MacApp<Fake>) -> Vec<String> {
    walk(app).unwrap().into_iter().map(|node| node.name).filter(|name| !name.is_empty()).collect()
}

pub fn label(text: &str) -> Fake {
    ax("AXStaticText").text("AXValue", text)
}

#[test]
fn attributes_become_roles_names_values_and_states() {
    let field = ax("AXTextField").text("AXValue", "Ada").taking("AXValue").flag("AXFocused", true);
    field.link("AXTitleUIElement", &label("Name"));
    let app = Scene::new([
        field,
        ax("AXCheckBox").titled("Some").number("AXValue", 2.0).text("AXIdentifier", "_NS:9"),
        ax("AXSlider").titled("Volume").number("AXValue", 0.3_f32.into()).doing("AXIncrement"),
        button("Save").flag("AXEnabled", false).text("AXIdentifier", "save"),
        label("\u{200e}42"),
    ])
    .app();

    let field = named(&app, "Name");
    assert_eq!((field.role, field.value.as_deref()), (Role::TextField, Some("Ada")));
    assert_eq!(field.states, States::FOCUSED | States::FOCUSABLE | States::EDITABLE);
    let some = named(&app, "Some");
    assert_eq!((some.role, some.states, &*some.identifier), (Role::CheckBox, States::MIXED, ""));
    let volume = named(&app, "Volume");
    assert_eq!((volume.value.as_deref(), volume.actions), (Some("0.3"), vec!["increment".into()]));
    let save = named(&app, "Save");
    assert_eq!((save.states, &*save.identifier), (States::DISABLED | States::CLICKABLE, "save"));
    assert_eq!(named(&app, "42").role, Role::Text);
}

#[test]
fn a_secure_field_gives_its_content_to_no_read() {
    let secret = ax("AXTextField").text("AXSubrole", "AXSecureTextField").titled("Password");
    let secret = secret.text("AXValue", "hunter2").holding([label("hunter2")]);
    let row = ax("AXRow").holding([ax("AXCell").holding([secret])]);
    let table = ax("AXTable").titled("Logins").with("AXRows", Value::Elements(vec![row]));
    let app = Scene::new([table]).app();

    let text = app.source().text(named(&app, "Password").id);
    let rows = app.source().table(named(&app, "Logins").id, 0..1);
    let all = format!("{:?} {text:?} {rows:?}", walk(&app));
    assert!(all.contains("PasswordField") && !all.contains("hunter2"), "{all}");
}

#[test]
fn a_vanished_element_is_gone_and_its_siblings_stay() {
    let doomed = button("Doomed");
    let app = Scene::new([doomed.clone(), button("Stays")]).app();
    let id = named(&app, "Doomed").id;
    doomed.data().error = Some(AxError::Gone);

    assert_eq!(names(&app), ["Main", "Stays"]);
    assert_eq!(app.source().frames(WINDOW, &[id]), Ok(vec![None]));
    assert_eq!(app.source().perform(id, &ElementOp::Press).unwrap_err().kind, ErrorKind::Stale);
}

#[test]
fn the_first_time_out_ends_the_walk() {
    let (slow, next) = (button("Slow"), button("Next"));
    let app = Scene::new([slow.clone(), next.clone()]).app();
    let ids = [named(&app, "Slow").id, named(&app, "Next").id];
    slow.data().error = Some(AxError::Timeout);
    let asked = next.data().messages;

    assert_eq!(app.source().read(&ids).unwrap_err().kind, ErrorKind::Timeout);
    assert_eq!(next.data().messages, asked);
}

#[test]
fn cycles_and_shared_children_still_make_a_tree() {
    let (shared, outer) = (button("Shared"), ax("AXGroup").titled("Outer"));
    let inner = ax("AXGroup").titled("Inner");
    let scene =
        Scene::new([outer.clone().holding([inner.clone(), shared.clone(), shared.clone()])]);
    inner.with("AXChildren", Value::Elements(vec![outer, scene.window.clone(), shared]));

    let app = scene.app();
    assert_eq!(names(&app), ["Main", "Outer", "Inner", "Shared"]);
    assert_eq!(walk(&app), walk(&app));
}

#[test]
fn an_endless_chain_is_cut_and_counted() {
    let chain = (0..MAX_DEPTH + 10).fold(button("End"), |inner, _| ax("AXGroup").holding([inner]));
    let nodes = walk(&Scene::new([chain]).app()).unwrap();
    assert_eq!((nodes.len(), nodes[MAX_DEPTH].unread_children), (MAX_DEPTH + 1, 1));
}

#[test]
fn a_big_table_lists_the_rows_in_view_and_gives_any_on_request() {
    let row = |index: u32| {
        let cell =
            ax("AXCell").holding([ax("AXImage").titled("icon"), label(&format!("f{index}"))]);
        ax("AXRow").number("AXIndex", index.into()).holding([cell])
    };
    let rows: Vec<Fake> = (0..5000).map(row).collect();
    let table = ax("AXOutline")
        .titled("Files")
        .with("AXVisibleRows", Value::Elements(rows[40..43].to_vec()));
    let app = Scene::new([table.with("AXRows", Value::Elements(rows.clone()))]).app();

    let table = named(&app, "Files");
    assert_eq!((table.role, table.unread_children), (Role::Table, 4997));
    let listed: Vec<_> = walk(&app).unwrap().iter().filter_map(|node| node.row).collect();
    assert_eq!((listed, rows[4000].data().messages), (vec![40, 41, 42], 0));
    let far = app.source().table(table.id, 4998..6000).unwrap().unwrap();
    assert_eq!(
        (far.rows, far.total_rows),
        (vec![vec!["f4998".into()], vec!["f4999".into()]], 5000)
    );
}

#[test]
fn an_element_out_of_view_is_marked_and_can_be_scrolled_to() {
    let bar = ax("AXScrollBar").taking("AXValue");
    let near = button("Near").at(area(100, 60, 50, 20));
    let far = button("Far").at(area(100, 540, 50, 20));
    let content = ax("AXGroup").at(area(100, 50, 200, 1000)).holding([near, far]);
    let view = ax("AXScrollArea").at(area(100, 50, 200, 200)).holding([content]);
    view.link("AXVerticalScrollBar", &bar);
    let app = Scene::new([view]).app();

    let is_off = |name| named(&app, name).states.contains(States::OFFSCREEN);
    assert_eq!((is_off("Near"), is_off("Far")), (false, true));
    assert_eq!(
        app.source().perform(named(&app, "Far").id, &ElementOp::ScrollIntoView),
        Ok(Delivery::Sent)
    );
    assert_eq!(bar.value("AXValue"), Value::Number(0.5));
}

#[test]
fn a_long_text_area_has_the_frame_of_its_visible_part() {
    let text = ax("AXTextArea").titled("Body").at(area(100, -500, 200, 4000));
    let app = Scene::new([ax("AXScrollArea").at(area(100, 80, 200, 200)).holding([text])]).app();
    let frame = Rect { x: 0, y: 60, width: 400, height: 400 };
    assert_eq!(app.source().frames(WINDOW, &[named(&app, "Body").id]), Ok(vec![Some(frame)]));
}

#[test]
fn a_closed_menu_lists_its_items_and_the_apple_menu_is_left_out() {
    let separator = ax("AXMenuItem").flag("AXEnabled", false);
    let ruler = item("Ruler").text("AXMenuItemMarkChar", "✓");
    let app = Scene::new([]).with_menu("View", [ruler, separator]).app();

    assert_eq!(names(&app), ["Main", "View", "Ruler"]);
    let menu = named(&app, "View");
    assert_eq!((menu.role, menu.states), (Role::Menu, States::empty()));
    let below: Vec<_> = app.source().read(&menu.children).unwrap().into_iter().flatten().collect();
    assert_eq!((below[0].states, below[1].role), (States::CHECKED, Role::Separator));
}

#[test]
fn a_context_menu_is_a_root_while_it_shows() {
    let (scene, place) = (Scene::new([]), area(200, 100, 120, 60));
    let (app, listener, _) = scene.listened();
    listener
        .receive("AXMenuOpened", ax("AXMenu").titled("Context").at(place).holding([item("Cut")]));
    scene.show_in_front(menu_surface(30, place));
    assert!(named(&app, "Context").states.contains(States::EXPANDED));

    scene.system.state().surfaces.remove(0);
    assert_eq!(names(&app), ["Main"]);
}

#[test]
fn notifications_name_the_node_and_a_destroyed_handle_gets_a_new_id() {
    let known = button("Known");
    let (app, listener, changes) = Scene::new([known.clone()]).listened();
    let (window, id) = (named(&app, "Main").id, named(&app, "Known").id);
    listener.receive("AXTitleChanged", known.clone());
    listener.receive("AXValueChanged", button("Never read"));
    listener.receive("AXSheetCreated", ax("AXSheet"));
    listener.receive("AXUIElementDestroyed", known);

    let expected = [Change::Node(id), Change::Unmirrored, Change::Windows, Change::Node(window)];
    assert_eq!(*changes.lock(), expected);
    assert_ne!(named(&app, "Known").id, id);
}

#[test]
fn an_action_that_opens_a_dialog_and_times_out_counts_as_sent() {
    let open = button("Open");
    open.data().action_error = Some(AxError::Timeout);
    let app = Scene::new([open.clone(), label("Inert")]).app();

    assert_eq!(app.source().perform(named(&app, "Open").id, &ElementOp::Press), Ok(Delivery::Sent));
    assert_eq!(open.data().performed, ["AXPress"]);
    let inert = app.source().perform(named(&app, "Inert").id, &ElementOp::Press);
    assert!(matches!(inert, Ok(Delivery::Declined(_))));
}

#[test]
fn an_action_that_reports_failure_may_have_been_done() {
    for error in [AxError::Unsupported, AxError::Failed(-25200)] {
        let edit = button("Edit");
        edit.data().action_error = Some(error);
        let app = Scene::new([edit]).app();
        let error = app.source().perform(named(&app, "Edit").id, &ElementOp::Press).unwrap_err();
        assert_eq!(error.hint, "Read the app before you repeat it.");
    }
}

#[test]
fn a_selection_is_counted_in_utf16() {
    let text =
        ax("AXTextArea").titled("Body").text("AXValue", "a😀bc").taking("AXSelectedTextRange");
    let app = Scene::new([text.clone()]).app();
    assert_eq!(
        app.source().perform(named(&app, "Body").id, &ElementOp::SelectRange(1..3)),
        Ok(Delivery::Sent)
    );
    assert_eq!(text.value("AXSelectedTextRange"), Value::Range(1..4));
}

#[test]
fn electron_has_its_tree_turned_on_until_exit_and_gets_no_value_set() {
    let field = ax("AXTextField").titled("Search").taking("AXValue");
    let scene = Scene::new([ax("AXWebArea").holding([field])]).built_with(&Electron);
    scene.root.clone().taking("AXManualAccessibility").taking("AXEnhancedUserInterface");
    let app = scene.app();

    let set = app.source().perform(named(&app, "Search").id, &ElementOp::SetText("x".into()));
    assert!(matches!(set, Ok(Delivery::Declined(_))));
    assert!(scene.root.value("AXManualAccessibility").is_set());
    assert_eq!(scene.root.value("AXEnhancedUserInterface"), Value::Missing);
    scene.system.shared().undo.lock().drain(..).for_each(|undo| undo());
    assert_eq!(scene.root.value("AXManualAccessibility"), Value::Flag(false));
}

#[test]
fn a_menu_item_shows_its_shortcut() {
    let keyed = |title, key, modifiers| {
        item(title).text("AXMenuItemCmdChar", key).number("AXMenuItemCmdModifiers", modifiers)
    };
    let items =
        [keyed("Save As", "S", 1.0), keyed("Next", "N", 12.0), keyed("Up", "\u{f700}", 0.0)];
    let app = Scene::new([]).with_menu("File", items).app();
    let shortcuts = ["Save As", "Next", "Up"].map(|name| named(&app, name).shortcut);
    assert_eq!(shortcuts, ["Shift+Cmd+S", "Ctrl+N", ""]);
}

#[test]
fn a_page_that_waits_for_a_hit_test_is_given_one() {
    let scene = Scene::new([]).built_with(&Chromium);
    scene.window.data().on_hit_test =
        Some(|window| drop(window.clone().holding([ax("AXWebArea").holding([button("Guest")])])));
    assert_eq!(names(&scene.app()), ["Main", "Guest"]);
}

#[test]
fn a_link_gives_its_address() {
    let link = |name| ax("AXLink").titled(name);
    let app = Scene::new([link("Docs").text("AXURL", "https://example.org/a"), link("Bare")]).app();
    let urls = app.source().urls(&["Docs", "Bare"].map(|name| named(&app, name).id));
    assert_eq!(urls, Ok(vec![Some("https://example.org/a".into()), None]));
}
