use std::sync::atomic::Ordering::SeqCst;

use glovebox_backend::{Answer, Identity};

use super::*;
use crate::commands::decide;
use crate::policy::block_list::{self, GROUPS};
use crate::store::Decision;

impl Helper {
    fn will_answer(&self, answers: &[Answer]) {
        self.desktop.answers.lock().extend(answers);
    }

    fn asked(&self) -> usize {
        self.desktop.questions.lock().len()
    }

    fn decide(&self, name: &str, decision: Decision) -> String {
        decide(&Fake(self.desktop.clone()), self.home(), name, decision).unwrap()
    }
}

#[test]
fn a_session_approval_covers_that_session_alone() {
    let helper = Helper::personal();
    helper.will_answer(&[Answer::AllowForSession]);
    let mut client = helper.client();
    let pid = client.get("Notes").unwrap();
    client.type_text(pid, "x").unwrap();
    assert_eq!(
        *helper.desktop.questions.lock(),
        [r#"The glovebox session "main" asks to see and control "Notes" (org.example.Notes)."#]
    );
    assert_eq!(
        message(helper.client().type_text(pid, "y")),
        r#""Notes" needs approval, and nobody answered in 45 s. The person can allow it: glovebox allow org.example.Notes"#
    );
    assert_eq!(helper.desktop.gestures.lock().len(), 1);
}

#[test]
fn always_allow_also_answers_those_who_wait_for_the_dialog() {
    let helper = Helper::personal();
    helper.will_answer(&[Answer::AlwaysAllow]);
    let asking =
        [(); 4].map(|()| helper.client()).map(|mut c| thread::spawn(move || c.get("Notes")));
    assert!(asking.into_iter().all(|session| session.join().unwrap().is_ok()));
    assert_eq!(helper.asked(), 1);
    assert!(!helper.desktop.dialogs_overlapped.load(SeqCst));
}

#[test]
fn a_session_that_was_denied_does_not_ask_again() {
    let helper = Helper::personal();
    helper.will_answer(&[Answer::Deny, Answer::AlwaysAllow]);
    let mut client = helper.client();
    for _ in 0..2 {
        assert_eq!(client.get("Notes").unwrap_err().kind, ErrorKind::Denied);
    }
    assert_eq!((helper.asked(), helper.desktop.launches.load(SeqCst)), (1, 0));
    assert_eq!(helper.decide("JOTTER", Decision::Allow), r#"Allowed "Notes" (org.example.Notes)."#);
    client.get("Notes").unwrap();
}

#[test]
fn a_later_deny_takes_effect_at_once() {
    for helper in [Helper::personal(), Helper::private()] {
        helper.will_answer(&[Answer::AllowForSession]);
        let mut client = helper.client();
        let pid = client.get("Notes").unwrap();
        helper.decide("ORG.EXAMPLE.NOTES", Decision::Deny);
        assert_eq!(client.type_text(pid, "x").unwrap_err().kind, ErrorKind::Denied);
    }
}

#[test]
fn a_terminal_is_blocked_until_it_is_allowed() {
    let helper = Helper::private();
    let mut client = helper.client();
    assert_eq!(
        message(client.get("shell")),
        r#""Shell" is blocked because it is a terminal. The person can allow it: glovebox allow org.example.Shell"#
    );
    let pid = helper.desktop.start(identity("/my tools/xterm", "xterm", "xterm", ""));
    for call in [
        AppCall::Windows,
        AppCall::Read { ocr: Default::default(), mode: Default::default(), sought: None },
        AppCall::Screenshot { region: None, labels: Vec::new() },
    ] {
        let error = message(client.call(Request::App { pid, window: None, call }));
        assert!(error.ends_with("glovebox allow '/my tools/xterm'"), "{error}");
    }
    assert_eq!((helper.asked(), helper.desktop.launches.load(SeqCst)), (0, 0));
    helper.decide("shell", Decision::Allow);
    client.get("shell").unwrap();
}

#[test]
fn a_decision_on_the_program_behind_a_script_holds_for_its_app() {
    let helper = Helper::personal();
    let program_id = Some("org.draw.Main".into());
    let pid = helper.desktop.start(Identity { program_id, ..identity("draw", "Draw", "d", "") });
    helper.decide("org.draw.Main", Decision::Allow);
    helper.client().type_text(pid, "x").unwrap();
    helper.decide("draw", Decision::Allow);
    helper.decide("org.draw.Main", Decision::Deny);
    let error = message(helper.client().type_text(pid, "y"));
    assert!(error.ends_with("glovebox allow org.draw.Main"), "{error}");
}

#[test]
fn no_approval_opens_the_helper_itself() {
    let helper = Helper::private();
    let pid = helper.desktop.start(identity("helper", "Helper", "glovebox-helper", ""));
    helper.decide("helper", Decision::Allow);
    assert_eq!(helper.client().type_text(pid, "\n").unwrap_err().kind, ErrorKind::Denied);
}

#[test]
fn the_block_list_knows_both_platforms() {
    let kind = |id, executable| block_list::kind(&identity(id, "", executable, ""));
    assert_eq!(kind("com.apple.terminal", "Terminal"), Some("terminal"));
    assert_eq!(kind("unverified:keepassxc", "keepassxc"), Some("password manager"));
    assert_eq!(kind("com.apple.systempreferences", "System Settings"), Some("settings app"));
    assert_eq!(kind("steam", "steam"), None);
}

#[test]
fn security_md_shows_the_block_list() {
    let page = include_str!("../../../../SECURITY.md");
    let quoted = |words: &str| {
        words.split_whitespace().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(" ")
    };
    let rows = GROUPS.map(|group| {
        format!("| {} | {} | {} |\n", group.kind, quoted(group.categories), quoted(group.names))
    });
    let table = format!("|---|---|---|\n{}\n", rows.concat());
    assert!(page.contains(&table), "SECURITY.md should hold:\n{table}");
}

#[test]
fn foreground_never_is_noticed_without_a_restart() {
    let helper = Helper::private();
    helper.desktop.foreground_only.store(true, SeqCst);
    let (pid, mut client) = (helper.notes(), helper.client());
    client.type_text(pid, "x").unwrap();
    std::fs::write(helper.home().join("config.toml"), "foreground = 'never'").unwrap();
    assert!(message(client.type_text(pid, "y")).contains(r#"foreground = "never""#));
    assert_eq!(client.call(act(pid, Action::Activate)).unwrap_err().kind, ErrorKind::Denied);
    assert_eq!(helper.desktop.gestures.lock().len(), 1);
}
