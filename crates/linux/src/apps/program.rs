//! Which program a command line really runs, and what kind of program that is.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::toolkits;

/// These run whatever they are given, so they are no app themselves.
const INTERPRETERS: &str = "python pypy perl ruby node nodejs gjs gjs-console java mono dotnet lua \
    luajit wish tclsh php electron qml qmlscene guile sh bash dash zsh ksh fish csh tcsh busybox";

/// Options of interpreters whose value is the next argument.
const OPTIONS_WITH_VALUE: &str = "-W -X -cp -classpath --class-path -p --module-path --add-exports \
    --add-modules --add-opens --add-reads --patch-module --enable-native-access --require";

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The executable at that path, or of that name on `PATH`, with links followed.
pub fn find(command: &str) -> Option<PathBuf> {
    let relative_path = command.contains('/') && !command.starts_with('/');
    (!relative_path).then(|| which::which(command).ok()?.canonicalize().ok())?
}

pub fn is_interpreter(path: &Path) -> bool {
    let unversioned = name(path).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    INTERPRETERS.split(' ').any(|interpreter| interpreter == unversioned)
}

/// The script, module or class that an interpreter's arguments name, and the arguments after it.
pub fn script<'a>(arguments: &'a [String], folder: &Path) -> Option<(PathBuf, &'a [String])> {
    let mut rest = arguments;
    loop {
        let (argument, after) = rest.split_first()?;
        rest = match argument.as_str() {
            "-c" | "-e" | "-" => return None,
            option if OPTIONS_WITH_VALUE.split(' ').any(|it| it == option) => after.get(1..)?,
            option if option.starts_with('-') => after,
            script => {
                let path = folder.join(script).canonicalize().unwrap_or_else(|_| script.into());
                return Some((path, after));
            }
        };
    }
}

/// The program that a desktop entry's command comes to, past `env` and any interpreter, and its
/// own arguments.
pub fn of_command(command: &[String]) -> Option<(PathBuf, &[String])> {
    let (first, arguments) = command.split_first()?;
    let path = find(first)?;
    if name(Path::new(first)) == "env" {
        let start = arguments.iter().position(|word| !word.contains('=') && !word.starts_with('-'));
        return of_command(&arguments[start?..]);
    }
    let script = is_interpreter(&path).then(|| script(arguments, Path::new("/"))).flatten();
    script.or(Some((path, arguments)))
}

/// Whether `executable` is what `launcher` starts: many launchers are scripts, and some hand over
/// to a server.
pub fn is_started_by(executable: &Path, launcher: &Path) -> bool {
    // Anyone can name a file, so the name counts only where packages install.
    let Some(folder) = executable.parent() else { return false };
    if !["/usr", "/opt", "/nix/store"].iter().any(|root| folder.starts_with(root)) {
        return false;
    }
    let suffixes = [".bin", "-bin", ".real", "-wrapped", "-server"];
    let own = name(executable).trim_start_matches('.');
    let plain = suffixes.iter().find_map(|suffix| own.strip_suffix(suffix)).unwrap_or(own);
    plain == name(launcher) || (launcher.parent() == Some(folder) && name(folder) == plain)
}

/// The words of a shell script's lines that hand over to another program: a path with its links
/// followed, or anything else as it is, such as a Java class.
pub fn handover_words(launcher: &Path) -> Vec<String> {
    let read = |bytes| {
        let mut head = String::new();
        File::open(launcher).ok()?.take(bytes).read_to_string(&mut head).ok().map(|_| head)
    };
    let script = (read(2).as_deref() == Some("#!")).then(|| read(1 << 16)).flatten();
    let script = script.filter(|it| it.lines().next().is_some_and(|line| line.contains("sh")));
    let hands_over = |line: &&str| {
        !line.starts_with('#')
            && (line.starts_with("exec ")
                || ["$@", "${@}", "$*"].iter().any(|all| line.contains(all)))
    };
    let lines = script.as_deref().unwrap_or_default().lines().map(str::trim).filter(hands_over);
    let resolved = |word: String| {
        let path = word.starts_with('/').then(|| Path::new(&word).canonicalize().ok()).flatten();
        path.map_or(word, |path| path.to_string_lossy().into())
    };
    lines.filter_map(shlex::split).flatten().map(resolved).collect()
}

pub fn is_graphical(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(2 << 20).read_to_end(&mut head));
    // What an AppImage holds is compressed, but it is made to be an app.
    if head.get(8..10) == Some(b"AI") && head.starts_with(b"\x7fELF") {
        return true;
    }
    let head = String::from_utf8_lossy(&head);
    let interpreter = head.strip_prefix("#!").and_then(|script| script.lines().next());
    read.is_ok()
        && !is_interpreter(path)
        && interpreter.is_none_or(|line| line.contains("python"))
        && toolkits::is_named_in(&head)
}
