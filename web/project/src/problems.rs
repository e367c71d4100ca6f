//! Finds the places in what javac prints.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub file: String,
    pub line: u32,
    /// The UTF-16 units before it on its line.
    pub column: u32,
    pub is_error: bool,
    pub message: String,
}

impl Problem {
    /// Each is a heading, the line of source, a caret below that, and any number of indented details.
    pub fn all_in(diagnostics: &str) -> Vec<Problem> {
        let mut lines = diagnostics.lines().peekable();
        let mut problems = Vec::new();
        while let Some(line) = lines.next() {
            let Some(mut problem) = Problem::from_heading(line) else { continue };
            if let Some(caret) = lines.clone().nth(1).filter(|line| line.trim_start() == "^") {
                problem.column = caret.len() as u32 - 1;
                lines.nth(1);
            }
            while let Some(detail) = lines.next_if(|line| line.starts_with(' ')) {
                problem.message.extend(["\n", detail]);
            }
            problems.push(problem);
        }
        problems
    }

    fn from_heading(heading: &str) -> Option<Problem> {
        let (file, rest) = heading.split_once(':')?;
        let (line, rest) = rest.split_once(": ")?;
        let (kind, message) = rest.split_once(": ")?;
        let file = file.to_owned();
        let message = message.to_owned();
        Some(Problem { file, line: line.parse().ok()?, column: 0, is_error: kind == "error", message })
    }
}
