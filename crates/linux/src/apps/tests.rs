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
        let apps = LinuxApps {
            catalog,
            ..LinuxApps::new(Arc::new(NoDesktop), Arc::default(), Arc::default())
        };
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
        self.apps.launch(&LaunchSpec::App { app: app.clone(), open: Some(open.into()) })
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
fn a_program_is_the_app_whose_script_hands_over_to_it() {
    let fixture = Fixture::new(&[("paint", "Exec=$DIR/paint %U"), ("draw", "Exec=$DIR/draw")]);
    let [main, helper] = ["main.py", "helper.py"].map(|name| fixture.script(name, ""));
    let (main, helper) = (main.to_str().unwrap(), helper.to_str().unwrap());
    let script =
        format!("#!/bin/sh\n# exec {helper}\n{helper}\nexec python3 '{main}' | /bin/cat\n");
    fixture.script("paint", &script);
    fixture.script("draw", "#!/bin/bash\r\n  run_java org.draw.Main \"$@\"\r\n");
    for (program, id) in [(main, "paint"), ("org.draw.Main", "draw")] {
        let app = fixture.identify(program, &[]);
        assert_eq!((&*app.id, app.program_id.as_deref()), (id, Some(program)));
        assert_eq!(app.executable, Path::new(program));
    }
    assert_eq!(fixture.identify(helper, &[]).id, helper);
    assert_eq!(fixture.identify(program::find("cat").unwrap().to_str().unwrap(), &[]).id, "cat");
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
fn an_options_value_is_not_taken_for_the_program() {
    let line = "-Dx=1 --add-exports a/b=ALL-UNNAMED -cp c.jar org.draw.Main -open";
    let arguments: Vec<_> = line.split(' ').map(String::from).collect();
    let found = program::script(&arguments, Path::new("/")).unwrap();
    assert_eq!(found, ("org.draw.Main".into(), &arguments[6..]));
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

#[test]
fn field_codes_are_filled_in_wherever_they_stand() {
    let exec = r#"Exec=cat --uri=%u %i 100%% %m "a b" --class=%c"#;
    let fixture = Fixture::new(&[("player", &format!("{exec}\nIcon=note"))]);
    let entries = fixture.apps.catalog.current();
    let words = |open| exec::command_line(&entries.by_id("player").unwrap().source, open).unwrap();
    let rest = ["--icon", "note", "100%", "a b", "--class=player"];
    assert_eq!(words(Some("x:%i y")), [&["cat", "--uri=x:%i y"], &rest[..]].concat());
    assert_eq!(words(None), [&["cat"], &rest[..]].concat());
}

#[test]
fn a_file_is_never_put_into_a_shell_script() {
    let fixture = Fixture::new(&[("runner", r#"Exec=timeout 9 sh -c "cat %f""#)]);
    let error = fixture.open(&fixture.installed("runner"), "/a; b").err().unwrap();
    assert_eq!(error.kind, ErrorKind::Invalid);
}

#[test]
fn an_entry_with_no_command_runs_its_d_bus_service() {
    let share = TempDir::new().unwrap();
    for (file, text) in [
        (
            "applications/a.b.C.desktop",
            "[Desktop Entry]\nType=Application\nName=C\nDBusActivatable=true\n",
        ),
        (
            "dbus-1/services/a.b.C.service",
            "[D-BUS Service]\nExec=/bin/cat -u --gapplication-service\n",
        ),
    ] {
        fs::create_dir_all(share.path().join(file).parent().unwrap()).unwrap();
        fs::write(share.path().join(file), text).unwrap();
    }
    let entries = Catalog::new(vec![share.path().join("applications")]).current();
    let words = exec::command_line(&entries.by_id("a.b.C").unwrap().source, None);
    assert_eq!(words.unwrap(), ["/bin/cat", "-u"]);
}

#[test]
fn an_app_image_keeps_its_id_whatever_its_mount() {
    let fixture = Fixture::new(&[("paint", "Exec=$DIR/Paint.AppImage %F")]);
    let image = fixture.script("Paint.AppImage", "");
    let identity = |mount: &str, appdir: &str| {
        fs::create_dir(fixture.folder.path().join(mount)).unwrap();
        let program = fixture.script(&format!("{mount}/AppRun"), "echo; read line");
        let mut command = Command::new("sh");
        command
            .arg(program)
            .env("APPIMAGE", &image)
            .env("APPDIR", fixture.folder.path().join(appdir));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let identity = fixture.apps.process(Pid(child.id())).unwrap().identity;
        child.wait().unwrap();
        identity
    };
    assert_eq!(identity(".mount_a", ".mount_a").id, "paint");
    assert_eq!(program::name(&identity(".mount_b", ".mount_b").executable), "AppRun");
    assert_ne!(identity(".mount_c", ".mount_a").id, "paint");
}

#[test]
fn an_app_image_is_located_by_its_path() {
    let fixture = Fixture::new(&[]);
    let [image, tool] = [("Paint.AppImage", "AI"), ("tool", "\0\0")]
        .map(|(name, magic)| fixture.script(name, &format!("\x7fELF\x02\x01\x01\0{magic}\x02")));
    assert_eq!(fixture.apps.locate(image.to_str().unwrap()).unwrap().executable, image);
    assert_eq!(fixture.apps.locate(tool.to_str().unwrap()), None);
}
