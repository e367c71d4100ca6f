//! Runs a process within limits, and compares what it did with what the oracle did.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, bail, ensure};
use similar::TextDiff;
use wait_timeout::ChildExt;

/// `SIPHON_TIME_LIMIT` overrides this.
const TIME_LIMIT_SECONDS: u64 = 300;
const OUTPUT_LIMIT_BYTES: u64 = 16 << 20;
/// How much of a stream or a diff a failure shows.
const EXCERPT_LINES: usize = 40;

pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
}

/// Runs `command` to its end. Dying of a signal or passing the time limit is an error.
pub fn run(command: &mut Command, stdin: &str) -> Result<Outcome> {
    let seconds = match env::var("SIPHON_TIME_LIMIT") {
        Ok(text) => text.parse().context("SIPHON_TIME_LIMIT must be a whole number of seconds")?,
        Err(_) => TIME_LIMIT_SECONDS,
    };
    let mut input = tempfile::tempfile()?;
    input.write_all(stdin.as_bytes())?;
    input.rewind()?;
    command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let stdout = read_in_background(child.stdout.take().expect("stdout is piped"));
    let stderr = read_in_background(child.stderr.take().expect("stderr is piped"));
    let status = child.wait_timeout(Duration::from_secs(seconds))?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let stdout = stdout.join().expect("reading does not panic")?;
    let stderr = stderr.join().expect("reading does not panic")?;
    if let Some(exit_code) = status.and_then(|status| status.code()) {
        return Ok(Outcome { stdout, stderr, exit_code });
    }
    let ending = status.map_or(format!("still running after {seconds} s"), |status| status.to_string());
    bail!("{ending}\n{}{}{}", describe(command), excerpt("stdout", &stdout), excerpt("stderr", &stderr))
}

fn read_in_background(stream: impl Read + Send + 'static) -> thread::JoinHandle<io::Result<String>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        stream.take(OUTPUT_LIMIT_BYTES).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    })
}

/// The command line, for whoever wants to repeat a failed run.
pub(crate) fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    format!("command: {}\n", words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "))
}

fn excerpt(title: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let mut excerpt = format!("{title}:\n");
    excerpt.extend(text.lines().take(EXCERPT_LINES).map(|line| format!("    {line}\n")));
    if let omitted @ 1.. = text.lines().count().saturating_sub(EXCERPT_LINES) {
        excerpt += &format!("    ({omitted} more lines)\n");
    }
    excerpt
}

impl Outcome {
    /// Fails unless stdout and the exit code are the oracle's.
    pub fn expect_same_as(&self, oracle: &Self) -> Result<()> {
        let mut report = String::new();
        if self.exit_code != oracle.exit_code {
            report += &format!("exit code {}, but OpenJDK's is {}\n", self.exit_code, oracle.exit_code);
        }
        if self.stdout != oracle.stdout {
            let diff = TextDiff::from_lines(&oracle.stdout, &self.stdout);
            report +=
                &excerpt("stdout differs", &diff.unified_diff().header("OpenJDK", "Siphon").to_string());
        }
        ensure!(report.is_empty(), "{report}{}", excerpt("stderr", &self.stderr));
        Ok(())
    }

    pub fn expect_exit_code(&self, expected: i32) -> Result<&Self> {
        self.expect(self.exit_code == expected, &format!("exit code {expected}, not {}", self.exit_code))
    }

    pub fn expect_in_stdout(&self, text: &str) -> Result<&Self> {
        self.expect(self.stdout.contains(text), &format!("{text:?} in stdout"))
    }

    pub fn expect_in_stderr(&self, text: &str) -> Result<&Self> {
        self.expect(self.stderr.contains(text), &format!("{text:?} in stderr"))
    }

    /// Fails, showing both streams, unless the expectation holds.
    pub fn expect(&self, holds: bool, expectation: &str) -> Result<&Self> {
        ensure!(
            holds,
            "expected {expectation}\n{}{}",
            excerpt("stdout", &self.stdout),
            excerpt("stderr", &self.stderr)
        );
        Ok(self)
    }
}
