//! Runs the programs of `tests/limits` under a cap on memory and time, and says what they took.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::process::describe;
use crate::{Jdk, Outcome, cached_folder, run, siphon, test_data};

/// Other work on the machine can make a run take this many times its processor time.
const PATIENCE: f64 = 20.0;

/// Processor time, and the peak of resident memory.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub seconds: f64,
    pub megabytes: u64,
}

/// The class path of the programs of `tests/limits`, with the jar that `Generate` writes for these arguments, if any.
pub fn class_path(generated: &str) -> Result<String> {
    let sources =
        ["Churn", "Generate", "LateComer", "Strain"].map(|name| test_data(&format!("limits/{name}.java")));
    let classes = cached_folder("classes", &sources, |folder| {
        let mut javac = Jdk::get()?.tool("javac");
        javac.arg("-cp").arg(test_data("../vm/jdk/java/classes")).arg("-d").arg(folder).args(&sources);
        run(&mut javac, "")?.expect_exit_code(0).map(drop)
    })?;
    if generated.is_empty() {
        return Ok(classes.display().to_string());
    }
    let folder = cached_folder(generated, &sources, |folder| {
        let mut java = Jdk::get()?.tool("java");
        java.arg("-cp").arg(&classes).arg("Generate").args(generated.split(' ')).arg(folder.join("a.jar"));
        run(&mut java, "")?.expect_exit_code(0).map(drop)
    })?;
    Ok(format!("{}:{}/a.jar", classes.display(), folder.display()))
}

/// Runs Siphon with that class path and these arguments. Passing the cap is an error.
pub fn strain(generated: &str, arguments: &str, cap: Usage) -> Result<(Outcome, Usage)> {
    let class_path = class_path(generated)?;
    let mut command = siphon()?;
    command.args(["-cp", &class_path]).args(arguments.split_whitespace());
    run_capped(&mut command, cap).with_context(|| describe(&command))
}

fn run_capped(command: &mut Command, cap: Usage) -> Result<(Outcome, Usage)> {
    let files = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child =
        command.stdin(Stdio::null()).stdout(files[0].try_clone()?).stderr(files[1].try_clone()?).spawn()?;
    let process = child.id();
    let started = Instant::now();
    let (is_running, has_ended) = mpsc::channel::<()>();
    let watcher = thread::spawn(move || {
        while has_ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout) {
            if resident_megabytes(process) > Some(cap.megabytes)
                || started.elapsed().as_secs_f64() > PATIENCE * cap.seconds
            {
                return Command::new("sh").args(["-c", &format!("kill -KILL {process}")]).status().map(drop);
            }
        }
        Ok(())
    });
    let ending = child.wait4()?;
    drop(is_running);
    watcher.join().expect("watching does not panic")?;
    let seconds = (ending.rusage.utime + ending.rusage.stime).as_secs_f64();
    let usage = Usage { seconds, megabytes: ending.rusage.maxrss >> 20 };
    ensure!(
        usage.seconds <= cap.seconds && usage.megabytes <= cap.megabytes,
        "it took {usage:?}, past {cap:?}"
    );
    let [stdout, stderr] = files.map(|mut file| {
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).map(|_| text)
    });
    let exit_code = ending.status.code().with_context(|| ending.status.to_string())?;
    Ok((Outcome { stdout: stdout?, stderr: stderr?, exit_code }, usage))
}

/// Only Linux says. Elsewhere the cap on memory is checked when the process has ended.
fn resident_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? >> 10)
}
