use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::SystemTime;

use super::*;
use crate::store::{Approvals, Config, Decision, Foreground, Log, LogEntry};

fn home_with(file: &str, text: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join(file), text).unwrap();
    home
}

#[test]
fn version_1_of_the_config_is_read_however_it_was_saved() {
    let sample =
        "\u{feff}version = 1\r\n# mine\r\nForeground = \"NEVER\"\r\napproval_timeout = 5\r\n";
    let config = Config::load(home_with("config.toml", sample).path());
    assert_eq!(
        config,
        Ok(Config { foreground: Foreground::Never, approval_timeout: 5, log_text: false })
    );
}

#[test]
fn a_fault_in_the_config_is_named_by_line() {
    for (text, fault) in [
        ("\r\nforgeround = 'never'", "line 2 (`forgeround = 'never'`): there is no key"),
        (
            "\n\nforeground = true",
            r#"line 3 (`foreground = true`): foreground must be "fallback" or "never"."#,
        ),
        ("approval_timeout = -1", "approval_timeout must be a whole number"),
        (
            "version = 1\nforeground = never",
            "line 2 (`foreground = never`): this is not valid TOML",
        ),
        ("version\u{a0}= 1", r"line 1 (`version\u{a0}= 1`): this is not valid TOML"),
        ("foreground = 'never'\nFOREGROUND = 'fallback'", "foreground is set twice"),
        ("later = 1\nversion = 2", "has version 2; this glovebox reads 1. Upgrade glovebox."),
    ] {
        let error = message(Config::load(home_with("config.toml", text).path()));
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn version_1_of_the_approvals_is_read_and_written() {
    let home = home_with("approvals.json", r#"{"version": 1, "apps": {"Chromium": "deny"}}"#);
    Approvals::record(home.path(), "org.gnome.Calculator", Decision::Allow).unwrap();
    let text = fs::read_to_string(home.path().join("approvals.json")).unwrap();
    assert_eq!(
        text.replace([' ', '\n'], ""),
        r#"{"version":1,"apps":{"chromium":"deny","org.gnome.calculator":"allow"}}"#
    );
}

#[test]
fn a_deny_beats_an_allow_in_another_letter_case() {
    let home =
        home_with("approvals.json", r#"{"version": 1, "apps": {"A": "deny", "a": "allow"}}"#);
    assert_eq!(Approvals::load(home.path()).unwrap().get("a"), Some(Decision::Deny));
}

#[test]
fn approvals_that_cannot_be_read_are_kept_and_allow_nothing() {
    for text in [r#"{"version": 1, "apps": {"a": "de"#, r#"{"version": 2, "apps": []}"#] {
        let helper = Helper::private();
        let path = helper.home().join("approvals.json");
        fs::write(&path, text).unwrap();
        assert_eq!(helper.client().get("Notes").unwrap_err().kind, ErrorKind::Setup);
        Approvals::record(helper.home(), "b", Decision::Allow).unwrap_err();
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

fn typed(text: &str, secret: bool) -> LogEntry {
    let entry = LogEntry::of(&AppCall::Act(Action::TypeText { text: text.into() })).unwrap();
    let acted = Acted { route: Route::Background, note: None, secret, point: None };
    LogEntry { app: "notes".into(), pid: Some(Pid(7)), ..entry }.done(&acted)
}

#[test]
fn version_2_of_the_log_keeps_text_as_text_and_no_secret() {
    let helper = Helper::private();
    let log = Log::new(helper.home(), None);
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(4_102_444_800);
    log.write("main", time, typed("é1", false));
    fs::write(helper.home().join("config.toml"), "log_text = true").unwrap();
    log.write("main", time, typed("a\n\u{1b}[2J\u{9b}\u{202e}", false));
    log.write("main", time, typed("hunter2", true));
    let path = helper.home().join("actions.log");
    let start = r#"{"version":2,"time":"2100-01-01T00:00:00.000Z","session":"main","desktop":"current","app":"notes","pid":7,"action":"typeText","#;
    let text = r#""text":"a\n\u001b[2J\u009b\u202e","characters":8,"route":"background","ms":0}"#;
    let counted = r#""characters":2,"route":"background","ms":0}"#;
    let secret = r#""withheld":true,"route":"background","ms":0}"#;
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        format!("{start}{counted}\n{start}{text}\n{start}{secret}\n")
    );
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_failed_action_is_logged_without_its_text() {
    let helper = Helper::private();
    helper.client().type_text(helper.notes(), "fail hunter2").unwrap_err();
    let [line] = &helper.log()[..] else { panic!() };
    assert_eq!((&line["error"], &line["withheld"]), (&"failed".into(), &true.into()));
    assert!(!line.to_string().contains("hunter2"));
}

#[test]
fn an_action_that_cannot_be_logged_is_not_done() {
    let helper = Helper::private();
    fs::create_dir(helper.home().join("actions.log")).unwrap();
    assert_eq!(helper.client().type_text(helper.notes(), "x").unwrap_err().kind, ErrorKind::Setup);
    assert_eq!(*helper.desktop.gestures.lock(), []);
}

#[test]
fn half_a_line_in_the_log_spoils_no_other() {
    let home = home_with("actions.log", r#"{"version":1,"ti"#);
    Log::new(home.path(), None).write("main", SystemTime::now(), typed("x", false));
    let text = fs::read_to_string(home.path().join("actions.log")).unwrap();
    let line: serde_json::Value = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
    assert_eq!(line["characters"], 1);
}

#[test]
fn helpers_that_share_the_log_lose_no_line_as_it_rotates() {
    let home = home_with("actions.log", &("x".repeat(7_990_000) + "\n"));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let log = Log::new(home.path(), Some("one"));
                (0..100).for_each(|_| log.write("main", SystemTime::now(), typed("x", false)));
            });
        }
    });
    let read = |name| fs::read_to_string(home.path().join(name)).unwrap();
    let both = read("actions.log.1") + &read("actions.log");
    let whole = both.lines().filter(|line| serde_json::from_str::<serde_json::Value>(line).is_ok());
    assert_eq!(whole.count(), 400);
}
