//! Reads what the VM of a sitting has printed, on either host.
//!
//! However Java ends, the kit prints its report last: `passed`, perhaps `with the score N`; or a rule, the reason, and
//! `failed at step N`.

/// Of a longer text, a verdict has the first lines and the last.
const MAX_LINES: usize = 40;
const MAX_LINE_LENGTH: usize = 400;
const RULE: &str = "\n----\n";

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Verdict {
    Passed {
        /// For the leaderboard. Less is better.
        score: Option<u64>,
    },
    Failed {
        reason: String,
        /// How many steps the test had begun, if that is known.
        step: Option<u32>,
    },
}

impl Verdict {
    pub fn failure(reason: impl Into<String>) -> Verdict {
        Verdict::Failed { reason: reason.into(), step: None }
    }

    pub fn has_passed(&self) -> bool {
        matches!(self, Verdict::Passed { .. })
    }

    /// `succeeded` is whether the VM has exited with zero. `ending` says how it ended, if not by itself.
    pub fn read(succeeded: bool, stdout: &str, stderr: &str, ending: &str) -> Verdict {
        let (before, last) = stdout.trim_end().rsplit_once('\n').unwrap_or(("", stdout));
        if succeeded && let Some(rest) = last.strip_prefix("passed") {
            return Verdict::Passed {
                score: rest.trim().rsplit(' ').next().and_then(|word| word.parse().ok()),
            };
        }
        let step = last.strip_prefix("failed at step ").and_then(|number| number.parse().ok());
        let (printed, report) = before.rsplit_once(RULE).filter(|_| step.is_some()).unwrap_or((stdout, ""));
        let parts = [printed, stderr, report, ending].map(excerpt);
        let reason = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
        Verdict::Failed { reason, step: step.filter(|&step| step > 0) }
    }
}

fn is_noise(line: &str) -> bool {
    line.starts_with("note: run with `RUST_BACKTRACE")
}

fn excerpt(text: &str) -> String {
    let lines: Vec<&str> = text.trim().lines().filter(|line| !is_noise(line)).collect();
    let shorten = |line: &&str| line.chars().take(MAX_LINE_LENGTH).collect::<String>();
    let (start, rest) = lines.split_at(lines.len().min(MAX_LINES / 4));
    let omitted = lines.len().saturating_sub(MAX_LINES);
    let note = (omitted > 0).then(|| format!("({omitted} lines are left out)"));
    start
        .iter()
        .map(shorten)
        .chain(note)
        .chain(rest[omitted..].iter().map(shorten))
        .collect::<Vec<_>>()
        .join("\n")
}
