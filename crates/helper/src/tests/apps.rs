use std::sync::atomic::Ordering::SeqCst;

use super::*;

#[test]
fn every_name_of_an_app_finds_the_running_one() {
    let helper = Helper::private();
    let (pid, mut client) = (helper.notes(), helper.client());
    for name in [" notes ", "ORG.example.notes.desktop", "Jotter", "/usr/bin/jotter", "5000000"] {
        assert_eq!(client.get(name), Ok(pid), "{name}");
    }
    assert_eq!(helper.desktop.launches.load(SeqCst), 0);
}

#[test]
fn no_match_or_several_lists_the_candidates() {
    let helper = Helper::private();
    let mut client = helper.client();
    assert_eq!(
        message(client.get("Notse")),
        r#"No app is named "Notse". Nearest: "Notes" (org.example.Notes)."#
    );
    assert_eq!(
        message(client.get("paint")),
        r#""paint" matches 2 apps: "Paint" (org.example.Paint), "Paint" (org.other.Paint). Name one by its id."#
    );
    let pids = [helper.notes(), helper.notes()];
    let error = message(client.get("Notes"));
    assert!(pids.iter().all(|pid| error.contains(&format!("pid {}", pid.0))), "{error}");
}

#[test]
fn a_title_is_a_hint_and_only_of_an_allowed_app() {
    let named = r#"It is in a window title of "Notes" (org.example.Notes) pid 5000000."#;
    for (helper, is_allowed) in [(Helper::private(), true), (Helper::personal(), false)] {
        helper.notes();
        helper.desktop.running.lock()[0].1 = "My Diary".into();
        assert_eq!(message(helper.client().get("diary")).contains(named), is_allowed);
    }
}

#[test]
fn sessions_that_ask_at_once_launch_it_once() {
    let helper = Helper::private();
    let asking: Vec<_> = (0..8)
        .map(|_| helper.client())
        .map(|mut client| thread::spawn(move || client.get("Notes")))
        .collect();
    for session in asking {
        assert_eq!(session.join().unwrap(), Ok(Pid(5_000_000)));
    }
    assert_eq!(helper.desktop.launches.load(SeqCst), 1);
}

#[test]
fn open_waits_for_a_running_app_to_show_the_file() {
    let helper = Helper::private();
    let (pid, mut client) = (helper.notes(), helper.client());
    assert_eq!(client.open("Notes", Some("/tmp/list.txt")), Ok(pid));
    assert_eq!(helper.desktop.running.lock()[0].1, "/tmp/list.txt");
    for wrong in ["--help", "list.txt", "", "/no/such/folder/list.txt"] {
        assert_eq!(client.open("Notes", Some(wrong)).unwrap_err().kind, ErrorKind::Invalid);
    }
    assert_eq!(helper.desktop.launches.load(SeqCst), 1);
}

#[test]
fn a_reused_pid_is_not_the_app_that_had_it() {
    let helper = Helper::private();
    let (pid, mut client) = (helper.notes(), helper.client());
    client.get("Notes").unwrap();
    helper.desktop.running.lock()[0].0.started += 1;
    assert_eq!(
        message(client.type_text(pid, "x")),
        r#""Notes" (pid 5000000) has quit or crashed. gb.getApp("org.example.Notes") starts it again."#
    );
    assert_eq!(*helper.desktop.gestures.lock(), []);
}

#[test]
fn running_apps_are_listed_first_and_once() {
    let helper = Helper::private();
    helper.desktop.start(identity("org.other.Paint", "Paint", "other-paint", "Graphics"));
    let Ok(Reply::Apps(apps)) = helper.client().call(Request::ListApps { installed: true }) else {
        panic!()
    };
    let rows: Vec<_> = apps.iter().map(|app| (&app.id[4..], app.frontmost)).collect();
    let installed = ["example.Notes", "example.Paint", "example.Shell"].map(|id| (id, false));
    assert_eq!(rows, [&[("other.Paint", true)], &installed[..]].concat());
}

#[test]
fn text_past_the_limit_is_refused_whole() {
    let helper = Helper::private();
    assert_eq!(
        message(helper.client().type_text(helper.notes(), &"é".repeat(100_001))),
        "100001 characters to type is past the limit of 100000. Use paste(text)."
    );
    assert_eq!(*helper.desktop.gestures.lock(), []);
}

#[test]
fn an_app_that_the_system_started_has_no_logs_and_says_so() {
    let helper = Helper::private();
    helper.desktop.launches_directly.store(true, SeqCst);
    let mut client = helper.client();
    let pid = client.get("Notes").unwrap();
    let call = glovebox_protocol::ProcessCall::Logs { errors: true };
    let refusal = message(client.call(Request::Process { pid, call }));
    assert!(refusal.contains("The system started"), "{refusal}");
}
