//! Running commands within limits, several at a time.
//!
//! Invariant: no more run at once than there are lanes, so that a time limit means the same however much is waiting.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Condvar, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait_timeout::ChildExt;

/// Of a stream that is longer, the start and the end are kept.
const KEPT_BYTES: usize = 1 << 20;

static LANES: OnceLock<usize> = OnceLock::new();
static RUNNING: (Mutex<usize>, Condvar) = (Mutex::new(0), Condvar::new());

/// Call it before anything runs. By default there is one for each core.
pub fn set_lanes(count: usize) {
    LANES.get_or_init(|| count);
}

pub fn lanes() -> usize {
    *LANES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

struct Lane;

impl Lane {
    fn take() -> Lane {
        let running = RUNNING.0.lock().expect("no lane panics");
        *RUNNING.1.wait_while(running, |running| *running == lanes()).expect("no lane panics") += 1;
        Lane
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        *RUNNING.0.lock().expect("no lane panics") -= 1;
        RUNNING.1.notify_one();
    }
}

pub struct Finished {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

/// Runs a command whose output the user is to see, on standard error.
pub fn show(command: &mut Command) -> Result<()> {
    let status = command.stdout(io::stderr()).status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} has failed", command.get_program().display());
    Ok(())
}

pub fn capture(command: &mut Command, limit: Duration) -> Result<Finished> {
    finish(command, limit, false)
}

/// For a command with children, which must end with it.
pub fn capture_group(command: &mut Command, limit: Duration) -> Result<Finished> {
    finish(command.process_group(0), limit, true)
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}; ./x doctor says what is missing", command.get_program().display())
}

fn finish(command: &mut Command, limit: Duration, is_group: bool) -> Result<Finished> {
    let _lane = Lane::take();
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| cannot_start(command))?;
    let stdout = child.stdout.take().expect("it is piped");
    let stderr = child.stderr.take().expect("it is piped");
    let stdout = thread::spawn(|| drain(stdout));
    let stderr = thread::spawn(|| drain(stderr));
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        if is_group {
            Command::new("sh").args(["-c", &format!("kill -s KILL -- -{}", child.id())]).status()?;
        }
        child.kill()?;
        child.wait()?;
    }
    let [stdout, stderr] = [stdout, stderr].map(|reader| reader.join().expect("reading does not panic"));
    Ok(Finished { status, stdout: stdout?, stderr: stderr? })
}

fn drain(mut stream: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    while stream.by_ref().take(KEPT_BYTES as u64).read_to_end(&mut bytes)? > 0 {
        if bytes.len() > 2 * KEPT_BYTES {
            bytes.drain(KEPT_BYTES..bytes.len() - KEPT_BYTES);
        }
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The results are in the order of the items.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let pending = Mutex::new(items.iter().enumerate());
    let done = Mutex::new(Vec::new());
    let next = || pending.lock().expect("no lane panics").next();
    thread::scope(|scope| {
        for _ in 0..lanes().min(items.len()) {
            scope.spawn(|| {
                while let Some((index, item)) = next() {
                    let result = work(item);
                    done.lock().expect("no lane panics").push((index, result));
                }
            });
        }
    });
    let mut done = done.into_inner().expect("no lane panics");
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
