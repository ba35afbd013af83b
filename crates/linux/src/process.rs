//! What `/proc` tells about how an app is doing.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::thread;
use std::time::{Duration, Instant};

use glovebox_backend::Stop;
use glovebox_protocol::{Pid, Result};
use rustix::param::clock_ticks_per_second;
use rustix::time::{ClockId, clock_gettime};

/// The state of a process's main thread.
pub struct Stat {
    pub name: String,
    pub state: char,
    /// `None` for init.
    pub parent: Option<Pid>,
    pub started: u64,
}

impl Stat {
    pub fn read(Pid(pid): Pid) -> Option<Stat> {
        let line = fs::read(format!("/proc/{pid}/task/{pid}/stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        let (name, fields) = line.split_once('(')?.1.rsplit_once(") ")?;
        let mut fields = fields.split(' ');
        Some(Stat {
            name: name.into(),
            state: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok().filter(|&parent| parent > 1).map(Pid),
            started: fields.nth(17)?.parse().ok()?,
        })
    }

    /// Whether the thread is on a processor or waiting for one.
    fn is_runnable(&self) -> bool {
        matches!(self.state, 'R' | 'D')
    }
}

pub fn age(pid: Pid) -> Option<Duration> {
    let started = Stat::read(pid)?.started as f64 / clock_ticks_per_second() as f64;
    let now = Duration::try_from(clock_gettime(ClockId::Boottime)).ok()?;
    Some(now.saturating_sub(Duration::from_secs_f64(started)))
}

/// A variable of the environment that it started with.
pub fn variable(Pid(pid): Pid, name: &str) -> Option<String> {
    let block = fs::read(format!("/proc/{pid}/environ")).ok()?;
    let block = String::from_utf8_lossy(&block);
    block.split('\0').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).map(String::from)
}

fn threads_of(pid: u32) -> impl Iterator<Item = u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| thread.file_name().to_str()?.parse().ok())
}

fn started_by(thread: u32) -> Vec<u32> {
    let children = fs::read_to_string(format!("/proc/{thread}/task/{thread}/children"));
    children.unwrap_or_default().split_whitespace().filter_map(|it| it.parse().ok()).collect()
}

pub fn has_children(Pid(pid): Pid) -> bool {
    threads_of(pid).flat_map(started_by).next().is_some()
}

/// From its parent up.
pub fn ancestors(pid: Pid) -> impl Iterator<Item = Pid> {
    std::iter::successors(Some(pid), |&pid| Stat::read(pid)?.parent).skip(1)
}

/// It and the processes below it, such as a browser's pages.
fn family(pid: Pid) -> impl Iterator<Item = u32> {
    const MOST_PROCESSES: usize = 32;
    let with_descendants = |child| {
        let mut unvisited = vec![child];
        std::iter::from_fn(move || unvisited.pop().inspect(|&it| unvisited.extend(started_by(it))))
    };
    // A browser may start its pages' processes from any of its threads.
    let children = threads_of(pid.0).flat_map(started_by);
    [pid.0].into_iter().chain(children.flat_map(with_descendants)).take(MOST_PROCESSES)
}

fn is_runnable(thread: u32) -> bool {
    Stat::read(Pid(thread)).is_some_and(|stat| stat.is_runnable())
}

/// Whether its main thread, or that of a process below it, is at work.
pub fn is_running(pid: Pid) -> bool {
    family(pid).any(is_runnable)
}

/// Whether any thread of it, or of a process below it, is at work.
pub fn has_running_thread(pid: Pid) -> bool {
    family(pid).flat_map(threads_of).any(is_runnable)
}

/// Whether one of its threads whose name starts so is at work.
pub fn has_running_thread_named(pid: Pid, prefix: &str) -> bool {
    let mut threads = threads_of(pid.0).filter_map(|thread| Stat::read(Pid(thread)));
    threads.any(|thread| thread.is_runnable() && thread.name.starts_with(prefix))
}

/// Returns once it no longer `is_running`, or has been for half a second.
pub fn await_asleep(pid: Pid, stop: &Stop) -> Result<()> {
    const AT_MOST: Duration = Duration::from_millis(500);
    let start = Instant::now();
    while is_running(pid) && start.elapsed() < AT_MOST {
        stop.sleep(Duration::from_millis(1))?;
    }
    Ok(())
}

/// Sleeps that long, or until no thread of it or of a process below it can run. Whatever was passing
/// between them has then arrived.
fn wait_until_idle(pid: Pid, limit: Duration) {
    const POLL: Duration = Duration::from_micros(400);
    // A look can miss a thread that another has just woken.
    const IDLE_POLLS: usize = 3;
    // This is far quicker to read than each thread.
    let is_machine_idle = || {
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        load.split(' ').nth(3).is_some_and(|threads| threads.starts_with("1/"))
    };
    let is_idle = || is_machine_idle() || !has_running_thread(pid);
    let (deadline, mut idle) = (Instant::now() + limit, 0);
    while idle < IDLE_POLLS && Instant::now() < deadline {
        thread::sleep(POLL);
        idle = if is_idle() { idle + 1 } else { 0 };
    }
}

/// Returns once it has drawn the frame that it may have been waiting to draw. An app that never rests
/// gets `limit` before that frame, and again after it.
pub fn wait_for_next_frame(pid: Pid, limit: Duration) {
    const ONE_FRAME: Duration = Duration::from_millis(17);
    wait_until_idle(pid, limit);
    thread::sleep(ONE_FRAME);
    wait_until_idle(pid, limit);
}

/// The time-out with which its main loop went to sleep. `None` if it isn't asleep there, or if the
/// kernel keeps that from us, as Yama does for a process that we didn't start.
pub fn next_timer(pid: Pid) -> Option<Duration> {
    let call = fs::read_to_string(format!("/proc/{}/syscall", pid.0)).ok()?;
    let mut fields = call.split_whitespace();
    let number: libc::c_long = fields.next()?.parse().ok()?;
    let mut arguments = fields.map(|field| u64::from_str_radix(field.strip_prefix("0x")?, 16).ok());
    let (files, timeout) = (arguments.nth(1)??, arguments.next()??);
    match number {
        // A main loop watches several files. This is a wait for one answer, as from the X server.
        _ if files < 2 => None,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => {
            Some(u64::try_from(timeout as i32).map_or(Duration::MAX, Duration::from_millis))
        }
        libc::SYS_ppoll if timeout == 0 => Some(Duration::MAX),
        libc::SYS_ppoll => {
            let mut timespec = [[0; 8]; 2];
            File::open(format!("/proc/{}/mem", pid.0))
                .ok()?
                .read_exact_at(timespec.as_flattened_mut(), timeout)
                .ok()?;
            let [seconds, nanoseconds] = timespec.map(u64::from_ne_bytes);
            Some(Duration::from_secs(seconds).saturating_add(Duration::from_nanos(nanoseconds)))
        }
        _ => None,
    }
}

/// Its memory map, which names each file that it has loaded.
pub fn mapped_files(pid: Pid) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{}/maps", pid.0)).unwrap_or_default()).into()
}
