//! Whatever goes wrong gives a short error, and the next call works.

use std::thread;
use std::time::Duration;

use glovebox_protocol::{AppCall, ErrorKind};
use glovebox_session::{Outcome, RunOptions};
use insta::assert_snapshot;

use crate::{Rig, fake};

fn kind(outcome: Outcome) -> ErrorKind {
    outcome.failure.expect("the script should fail").kind
}

#[test]
fn errors_name_the_line_and_the_next_step() {
    assert_snapshot!(Rig::new().transcript(&[
        "const a = 1;\nconst b = (2;",
        "console.log('kept');\nthrow new RangeError('too far')",
        "\n\nthrow 'plain'",
        "function down() { return down() + 1 }\ndown()",
        "nope + 1",
        "require('fs')",
        "import fs from 'fs'",
        "await import('fs')",
        "await fetch('/')",
        "await new Promise(() => {})",
    ]));
}

#[test]
fn no_loop_outlasts_the_time_limit() {
    let rig = Rig::new();
    rig.value("const kept = 1");
    for code in [
        "while (true) {}",
        "for (;;) try { while (true) {} } catch {}",
        "for (;;) await null",
        "const again = () => Promise.resolve().then(again); again()",
        "for (;;) new Promise(() => { while (true) {} })",
        "for (;;) try { await sleep(10) } catch {}",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
        "({get endless() { while (true) {} }})",
    ] {
        assert_eq!(kind(rig.run_for(100, code)), ErrorKind::Timeout, "{code}");
        assert_eq!(rig.value("kept"), "1", "{code}");
    }
}

#[test]
fn a_memory_bomb_spares_the_other_bindings() {
    let rig = Rig::new();
    rig.value("const kept = 1");
    for code in [
        "const hoard = []; for (;;) hoard.push(new Array(1e6).fill(1))",
        "let text = 'x'; for (;;) text = (text + text).toUpperCase()",
        "const held = []; for (;;) try { held.push(new ArrayBuffer(1e7)) } catch {}",
    ] {
        assert_eq!(kind(rig.run(code)), ErrorKind::Limit, "{code}");
        assert_eq!(rig.value("kept + new Array(1e6).fill(1).length"), "1000001", "{code}");
    }
    assert_snapshot!(rig.transcript(&[]));
}

#[test]
fn input_and_output_past_a_limit_are_refused() {
    let rig = Rig::with_app();
    for code in [
        &"1;".repeat(1 << 20),
        &"[".repeat(100_000),
        "for (;;) console.log('x'.repeat(1000))",
        "for (;;) await app.getScreenshot()",
    ] {
        let outcome = rig.run(code);
        assert!(outcome.text().len() < 300 << 10);
        assert_eq!(kind(outcome), ErrorKind::Limit);
    }
    assert!(rig.run(&format!("{}1", "!".repeat(200_000))).failure.is_some());
    assert_eq!(rig.value("app.name"), r#""Notes""#);
}

#[test]
fn a_timeout_shows_what_changed_and_nothing_runs_later() {
    let rig = Rig::with_app();
    let code = "await app.setValue(1, 'a');\nsetTimeout(() => app.typeText('late'), 5000);\n\
                try { await sleep(9000) } finally { app.typeText('later') }";
    assert_eq!(kind(rig.run_for(2000, code)), ErrorKind::Timeout);
    assert_snapshot!(rig.transcript(&["await app.getAXState()"]));
    assert_eq!(rig.world().actions.len(), 1);
}

#[test]
fn a_reply_that_comes_after_a_stop_is_not_taken_for_the_next() {
    let rig = Rig::with_app();
    let (entered, is_in) = std::sync::mpsc::channel();
    rig.hook(move |world, call| {
        if matches!(call, AppCall::Read { .. }) && entered.send(()).is_ok() {
            world.node(fake::NAME).value = Some("late".into());
            thread::sleep(Duration::from_millis(300));
        }
        None
    });
    let interrupted = move || is_in.try_recv().is_ok();
    let options = RunOptions { interrupted: &interrupted, ..RunOptions::default() };
    assert_eq!(kind(rig.run_with("await app.getAXState()", &options)), ErrorKind::Stopped);
    drop(interrupted);
    assert_snapshot!(rig.transcript(&["await app.click(4)"]));
}

#[test]
fn a_lost_helper_repeats_no_action_and_reuses_no_index() {
    let rig = Rig::with_app();
    rig.hook(|world, call| {
        if matches!(call, AppCall::Act(_)) && world.actions.is_empty() {
            world.hang_up();
        }
        None
    });
    let scripts = ["await app.click(4)", "await app.click(4)", "await app.getAXState()"];
    assert_snapshot!(rig.transcript(&scripts));
    assert_eq!(rig.world().actions.len(), 1);
}

#[test]
fn an_action_that_the_time_limit_cuts_short_is_named() {
    let rig = Rig::with_app();
    rig.hook(|world, call| {
        if matches!(call, AppCall::Act(_)) {
            world.node(fake::NAME).value = Some("a lo".into());
            thread::sleep(Duration::from_millis(2100));
        }
        None
    });
    rig.run_for(2000, "await app.typeText('a long text')");
    assert_snapshot!(rig.transcript(&[]));
}
