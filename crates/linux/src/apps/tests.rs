use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use glovebox_protocol::ErrorKind;
use tempfile::TempDir;

use super::*;

struct Fixture {
    folder: TempDir,
    apps: LinuxApps,
}

impl Fixture {
    /// Each entry is an id and its keys. `$DIR` stands for the fixture's folder.
    fn new(entries: &[(&str, &str)]) -> Fixture {
        let folder = TempDir::new().unwrap();
        for (id, keys) in entries {
            let keys = keys.replace("$DIR", folder.path().to_str().unwrap());
            let text =
                format!("\u{feff}[Desktop Entry]\r\nType=Application\r\nName={id}\n{keys}\n");
            fs::write(folder.path().join(format!("{id}.desktop")), text).unwrap();
        }
        let catalog = Catalog::new(vec![folder.path().into()]);
        let apps = LinuxApps { catalog, ..LinuxApps::new(Arc::new(NoDesktop)) };
        Fixture { folder, apps }
    }

    fn script(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    fn installed(&self, id: &str) -> Identity {
        self.apps.installed().unwrap().into_iter().find(|app| app.id == id).unwrap()
    }

    fn open(&self, app: &Identity, open: &str) -> Result<Arc<dyn ProcessGroup>> {
        self.apps.launch(&LaunchSpec { app: app.clone(), open: Some(open.into()) })
    }

    fn identify(&self, path: &str, arguments: &[&str]) -> Identity {
        let arguments: Vec<_> = arguments.iter().map(|word| word.to_string()).collect();
        self.apps.catalog.current().identify(Path::new(path), &arguments)
    }
}

fn eventually<T>(probe: impl Fn() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn only_apps_that_a_menu_would_show_are_installed() {
    let fixture = Fixture::new(&[
        ("shown", "Exec=env A=1 cat %F"),
        ("handler", "Exec=cat %f\nNoDisplay=true"),
        ("console", "Exec=cat\nTerminal=true"),
        ("removed", "Exec=/no/such/program"),
    ]);
    let installed = fixture.apps.installed().unwrap();
    assert_eq!(installed.iter().map(|app| &app.id).collect::<Vec<_>>(), ["shown"]);
    assert_eq!(program::name(&installed[0].executable), "cat");
}

#[test]
fn arguments_choose_among_the_entries_of_a_wrapped_program() {
    let fixture = Fixture::new(&[
        ("suite", "Exec=$DIR/office %U\nCategories=Office;"),
        ("sheets", "Exec=$DIR/office --calc %U"),
    ]);
    fixture.script("office", "#!/bin/sh\n");
    assert_eq!(fixture.identify("/usr/lib/office/office.bin", &["a.ods"]).id, "suite");
    let sheets = fixture.identify("/usr/lib/office/office.bin", &["--calc"]);
    assert_eq!(sheets.id, "sheets");
    assert!(sheets.categories.contains(&"Office".into()));
}

#[test]
fn a_file_named_after_an_app_does_not_get_its_id() {
    let fixture = Fixture::new(&[("cat", "Exec=cat")]);
    assert_eq!(fixture.identify("/home/me/cat", &[]).id, "/home/me/cat");
}

#[test]
fn an_interpreted_app_is_its_script_until_it_exits() {
    let fixture = Fixture::new(&[("notes", "Exec=sh $DIR/notes.sh")]);
    fixture.script("notes.sh", "read line");
    let mut command = Command::new("sh");
    command.args(["-u", "notes.sh"]).current_dir(fixture.folder.path()).stdin(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let pid = Pid(child.id());
    eventually(|| fixture.apps.process(pid).filter(|app| app.identity.id == "notes"));
    drop(child.stdin.take());
    eventually(|| fixture.apps.process(pid).is_none().then_some(()));
    child.wait().unwrap();
}

#[test]
fn commands_that_are_not_apps_cannot_be_located() {
    let fixture = Fixture::new(&[("shortcut", "Exec=sh -c true")]);
    let chore = fixture.script("chore", "#!/bin/sh\n# tkinter\n");
    for name in ["sh", "/bin/bash", "python3", "env", "rm", "sh -c true", chore.to_str().unwrap()] {
        assert_eq!(fixture.apps.locate(name), None, "{name}");
    }
}

#[test]
fn a_program_with_no_entry_takes_no_argument() {
    let fixture = Fixture::new(&[("runner", "Exec=sh %f"), ("plain", "Exec=cat")]);
    let path = fixture.script("tool.py", "#!/usr/bin/python3\nimport tkinter\n");
    let tool = fixture.apps.locate(path.to_str().unwrap()).unwrap();
    for app in [tool, fixture.installed("runner"), fixture.installed("plain")] {
        assert_eq!(fixture.open(&app, "/tmp/x").err().unwrap().kind, ErrorKind::Invalid);
    }
}

#[test]
fn a_launch_passes_one_argument_and_reports_an_early_exit() {
    let fixture = Fixture::new(&[("broken", "Exec=sh $DIR/broken.sh %f")]);
    fixture.script("broken.sh", r#"echo "$# $1 $ACCESSIBILITY_ENABLED" >&2; exit 4"#);
    let app = fixture.installed("broken");
    let group = fixture.open(&app, "file:///a%20b; $(c)").unwrap();
    let report = eventually(|| group.failure());
    assert_eq!(report, r#"exit status: 4; it said "1 /a b; $(c) 1""#);
    assert!(!Path::new(&format!("/proc/{}", group.leader().0)).exists(), "it was not reaped");
    assert_eq!(fixture.open(&app, "--help").err().unwrap().kind, ErrorKind::Invalid);
}
