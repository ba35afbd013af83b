//! The latest lines that a process group has written.

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::fs::{OFlags, fcntl_setfl};

use crate::{LineKind, OutputLine};

const KEPT_BYTES: usize = 2 << 20;
const LINE_BYTES: usize = 10_000;
/// After this long, text with no line end counts as a line.
const UNFINISHED_LINE: Duration = Duration::from_millis(200);

/// Says what a line is, given the kind that its stream implies. It may shorten the text.
pub type Classifier = fn(LineKind, &str) -> (LineKind, String);

/// The classifier that knows no toolkit.
pub fn by_stream(stream: LineKind, text: &str) -> (LineKind, String) {
    (stream, text.to_owned())
}

pub struct Output {
    streams: [Stream; 2],
    classify: Classifier,
    lines: VecDeque<OutputLine>,
    bytes: usize,
    count: u64,
}

/// A file, since a pipe would kill the app once the helper had left.
struct Stream {
    kind: LineKind,
    file: File,
    offset: u64,
    unfinished: Vec<u8>,
    written: Instant,
}

impl Output {
    /// Also gives the files for the process's standard output and standard error.
    pub fn new(classify: Classifier) -> io::Result<(Output, [File; 2])> {
        let streams = [Stream::new(LineKind::Stdout)?, Stream::new(LineKind::Stderr)?];
        let files = [streams[0].file.try_clone()?, streams[1].file.try_clone()?];
        Ok((Output { streams, classify, lines: VecDeque::new(), bytes: 0, count: 0 }, files))
    }

    pub fn collect(&mut self, is_complete: bool) {
        for stream in &mut self.streams {
            let bytes = stream.take_lines(is_complete).unwrap_or_default();
            for line in String::from_utf8_lossy(&bytes).lines() {
                // A progress bar draws over its own line.
                let line = line.rsplit('\r').next().unwrap_or_default();
                let line = &line[..line.floor_char_boundary(LINE_BYTES)];
                let plain = anstream::adapter::strip_str(line).to_string();
                let (kind, text) = (self.classify)(stream.kind, &plain);
                self.bytes += text.len() + size_of::<OutputLine>();
                self.lines.push_back(OutputLine { number: self.count, kind, text });
                self.count += 1;
                while self.bytes > KEPT_BYTES
                    && let Some(oldest) = self.lines.pop_front()
                {
                    self.bytes -= oldest.text.len() + size_of::<OutputLine>();
                }
            }
        }
    }

    pub fn since(&self, from: u64) -> Vec<OutputLine> {
        self.lines.range(self.lines.partition_point(|line| line.number < from)..).cloned().collect()
    }
}

impl Stream {
    fn new(kind: LineKind) -> io::Result<Stream> {
        let file = tempfile::tempfile()?;
        fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Stream { kind, file, offset: 0, unfinished: Vec::new(), written: Instant::now() })
    }

    fn take_lines(&mut self, is_complete: bool) -> io::Result<Vec<u8>> {
        let end = self.file.metadata()?.len();
        if end != self.offset {
            // `echo > /dev/stderr` empties the file first.
            let start = if end < self.offset { 0 } else { self.offset };
            let start = start.max(end.saturating_sub(KEPT_BYTES as u64));
            let mut new = vec![0; (end - start) as usize];
            self.file.read_exact_at(&mut new, start)?;
            self.unfinished.append(&mut new);
            (self.offset, self.written) = (end, Instant::now());
            self.free_disk_space();
        }
        let takes_all = is_complete
            || self.written.elapsed() > UNFINISHED_LINE
            || self.unfinished.len() > KEPT_BYTES;
        let last_end = self.unfinished.iter().rposition(|&byte| byte == b'\n');
        let length =
            if takes_all { self.unfinished.len() } else { last_end.map_or(0, |at| at + 1) };
        Ok(self.unfinished.drain(..length).collect())
    }

    fn free_disk_space(&self) {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{FallocateFlags as Flags, fallocate};
            let _ = fallocate(&self.file, Flags::PUNCH_HOLE | Flags::KEEP_SIZE, 0, self.offset);
        }
    }
}
