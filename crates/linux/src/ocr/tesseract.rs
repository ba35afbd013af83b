//! Runs the `tesseract` program.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use glovebox_backend::Word;
use glovebox_protocol::{Check, Error, ErrorKind, Progress, Result, Wait};
use glovebox_tree::Rect;

const INSTALL: &str = "Install it: sudo apt-get install tesseract-ocr tesseract-ocr-eng";

pub fn check() -> Check {
    let progress = Progress::default();
    let wait = progress.wait("Tesseract", Duration::from_secs(10));
    let languages = run(&["--list-langs"], Vec::new(), &wait);
    let (detail, fix) = match languages {
        Ok(list) if list.lines().any(|line| line == "eng") => ("Tesseract".to_owned(), None),
        Ok(_) => ("Tesseract has no English data.".to_owned(), Some(INSTALL.to_owned())),
        Err(error) => (error.cause, Some(error.hint)),
    };
    Check { name: "ocr".to_owned(), detail, fix, optional: true }
}

/// The words of an image that is one block of dark lines, each with its confidence.
pub(super) fn read(image: Vec<u8>, wait: &Wait) -> Result<Vec<(Word, f32)>> {
    let arguments =
        "stdin stdout --psm 6 --dpi 300 -c tessedit_do_invert=0 -c tessedit_create_tsv=1";
    let table = run(&arguments.split(' ').collect::<Vec<_>>(), image, wait)?;
    Ok(table.lines().filter_map(parse_word).collect())
}

fn parse_word(line: &str) -> Option<(Word, f32)> {
    let fields: Vec<&str> = line.split('\t').collect();
    let [.., x, y, width, height, confidence, text] = fields[..] else { return None };
    let [x, y, width, height] = [x, y, width, height].map(|number| number.parse().ok());
    // A caret is read as a bar.
    let text = text.trim().trim_matches('|');
    let frame = Rect { x: x?, y: y?, width: width?, height: height? };
    let confidence = confidence.parse().ok()?;
    (!text.is_empty())
        .then(|| (Word { text: text.to_owned(), frame, is_doubtful: false }, confidence))
}

fn run(arguments: &[&str], input: Vec<u8>, wait: &Wait) -> Result<String> {
    let unusable = |why: String| {
        Error::new(ErrorKind::Setup, format!("OCR needs Tesseract, which {why}."), INSTALL)
    };
    let mut child = Command::new("tesseract")
        .args(arguments)
        // Its threads spin while they wait, which is slower than one thread on a busy machine.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => unusable("is not installed".to_owned()),
            _ => unusable(format!("didn't start: {error}")),
        })?;
    let (pipes, (done, finished)) = (child.stdin.take().zip(child.stdout.take()), mpsc::channel());
    thread::spawn(move || {
        let (mut stdin, stdout) = pipes?;
        // If it ends without reading, its exit status says so.
        let _ = stdin.write_all(&input);
        drop(stdin);
        done.send(io::read_to_string(stdout)).ok()
    });
    let output = wait.receive(&finished);
    if !matches!(output, Ok(Ok(_))) {
        let _ = child.kill();
    }
    let status = child.wait();
    match (output?, status) {
        (Err(_), _) => Err(Error::new(
            ErrorKind::Timeout,
            "OCR didn't finish in time.",
            "Make the window smaller, or use getScreenshot().",
        )),
        (Ok(Ok(text)), Ok(status)) if status.success() => Ok(text),
        (Ok(Err(error)), _) | (_, Err(error)) => Err(unusable(format!("failed: {error}"))),
        (_, Ok(status)) => Err(unusable(format!("failed ({status})"))),
    }
}
