//! One student's marks, as Gradescope and a spreadsheet take them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{Test, Verdict};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sheet {
    /// By exercise, and then by test. One that has not run with every seed has none, unless it has failed.
    verdicts: BTreeMap<String, BTreeMap<String, Verdict>>,
    /// What is wrong with the submission as a whole.
    pub remark: Option<String>,
    pub seconds: f64,
}

impl Sheet {
    pub fn record(&mut self, exercise: &Folder, test: &Test, verdict: Verdict) {
        self.verdicts.entry(exercise.name.clone()).or_default().insert(test.name.clone(), verdict);
    }

    /// All its tests fail.
    pub fn refuse(&mut self, exercise: &Folder, reason: &str) {
        for test in &exercise.exercise.tests {
            self.record(exercise, test, Verdict::failure(reason));
        }
    }

    fn verdict(&self, exercise: &Folder, test: &Test) -> Verdict {
        let own = self.verdicts.get(&exercise.name).and_then(|verdicts| verdicts.get(&test.name));
        let has_failed =
            |name: &str| !exercise.test(name).is_ok_and(|test| self.verdict(exercise, test).has_passed());
        match own {
            Some(passed @ Verdict::Passed { .. }) => test.forfeit(has_failed).unwrap_or(passed.clone()),
            Some(failed) => failed.clone(),
            None => Verdict::failure("The grading was ended before this test had run."),
        }
    }

    fn rows<'a>(&self, exercises: &[&'a Folder]) -> Vec<(&'a Folder, &'a Test, Verdict)> {
        let tests = exercises
            .iter()
            .flat_map(|&exercise| exercise.exercise.tests.iter().map(move |test| (exercise, test)));
        tests.map(|(exercise, test)| (exercise, test, self.verdict(exercise, test))).collect()
    }

    pub fn points(&self, exercises: &[&Folder]) -> u32 {
        self.rows(exercises).iter().filter(|row| row.2.has_passed()).map(|row| row.1.points).sum()
    }

    /// For the leaderboard, by exercise.
    fn scores<'a>(&self, exercises: &[&'a Folder]) -> Vec<(&'a str, u64)> {
        let score = |(exercise, _, verdict): (&'a Folder, _, _)| match verdict {
            Verdict::Passed { score } => Some((exercise.name.as_str(), score?)),
            Verdict::Failed { .. } => None,
        };
        self.rows(exercises).into_iter().filter_map(score).collect()
    }

    pub fn to_json(&self, exercises: &[&Folder]) -> Value {
        let tests = self.rows(exercises).into_iter().map(|(exercise, test, verdict)| {
            let (score, status, output) = match verdict {
                Verdict::Passed { .. } => (test.points, "passed", String::new()),
                Verdict::Failed { reason, .. } => (0, "failed", reason),
            };
            json!({
                "name": format!("{}: {}", exercise.name, test.name), "score": score, "max_score": test.points,
                "status": status, "output": output, "output_format": "text",
                "visibility": if test.is_hidden { "after_published" } else { "visible" },
            })
        });
        let scores = self.scores(exercises).into_iter();
        let leaderboard = scores.map(|(name, score)| json!({ "name": name, "value": score, "order": "asc" }));
        json!({
            "score": self.points(exercises), "execution_time": self.seconds.ceil() as u64,
            "output": self.remark.as_deref().unwrap_or_default(), "output_format": "text",
            "tests": tests.collect::<Value>(), "leaderboard": leaderboard.collect::<Value>(),
        })
    }

    pub fn heading(exercises: &[&Folder]) -> Vec<String> {
        let names = exercises.iter().map(|exercise| as_text(&exercise.name));
        ["student".into()]
            .into_iter()
            .chain(names)
            .chain(["total", "score", "seconds"].map(String::from))
            .collect()
    }

    pub fn to_record(&self, student: &str, exercises: &[&Folder]) -> Vec<String> {
        let mut record = vec![as_text(student)];
        record.extend(exercises.iter().map(|exercise| self.points(&[exercise]).to_string()));
        record.push(self.points(exercises).to_string());
        record.push(self.scores(exercises).last().map(|(_, score)| score.to_string()).unwrap_or_default());
        record.push(format!("{:.1}", self.seconds));
        record
    }
}

/// Puts an apostrophe before a name that a spreadsheet would take for a formula, a number, a date or a truth value.
fn as_text(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    let is_date = MONTHS.iter().any(|month| lower.starts_with(month))
        && lower.ends_with(|last: char| last.is_ascii_digit());
    let is_plain =
        name.starts_with(char::is_alphabetic) && !is_date && !["true", "false"].contains(&lower.as_str());
    format!("{}{name}", if is_plain { "" } else { "'" })
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn a_name_stays_text() {
        for name in ["=1+1", " =1+1", "@a", "-x", "007", "1e5", "2026-01-05", "MAR1", "Sept 2", "TRUE"] {
            assert_eq!(as_text(name), format!("'{name}"));
        }
        for name in ["ada", "Zoë O'Neil", "王芳", "maria", "s123"] {
            assert_eq!(as_text(name), name);
        }
    }
}
