//! Reads the text of a tier's graph into blocks, lines and words. What the words mean is for the caller to know.
//!
//! ```text
//! b3(v7: int) x0.5:
//!     v8: int = add v7, 1
//!     guard[divisor_check] v8 {v7}  ; v9
//!     jump b4(v8)
//! ```
//!
//! A block's last line is its exit, which names its successors. A node is `v` and a number, which is at the start of
//! its line or of its comment. Braces hold a state. A string is in quotation marks, and has neither those nor braces inside.
//!
//! Invariant: any text can be read. What is not in this form has no blocks.

/// A heading, and the lines up to the next.
pub struct Block<'a> {
    /// The one after the `b`.
    pub number: u32,
    /// Without its colon.
    pub heading: &'a str,
    /// How often it is expected to run in one call.
    pub frequency: f32,
    /// Its nodes, and then its exit.
    pub lines: Vec<Line<'a>>,
}

/// A node or an exit.
pub struct Line<'a> {
    /// The one after the `v`, if the line says.
    pub node: Option<u32>,
    /// Without the comment.
    pub code: &'a str,
}

/// The blocks, in the order of the text.
pub fn parse(text: &str) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in text.lines() {
        let (code, comment) = line.split_once("  ; ").unwrap_or((line, ""));
        let code = code.trim();
        if let Some(heading) = code.strip_suffix(':')
            && let Some(number) = numbered('b', heading)
        {
            let frequency = heading.rsplit_once(" x").and_then(|parts| parts.1.parse().ok()).unwrap_or(1.0);
            blocks.push(Block { number, heading, frequency, lines: Vec::new() });
        } else if let Some(block) = blocks.last_mut().filter(|_| !code.is_empty()) {
            let node = numbered('v', code).or_else(|| numbered('v', comment));
            block.lines.push(Line { node, code });
        }
    }
    blocks
}

impl<'a> Block<'a> {
    /// The name and the type of each.
    pub fn parameters(&self) -> Vec<[&'a str; 2]> {
        let list = self.heading.split(['(', ')']).nth(1).unwrap_or_default();
        words(list).as_chunks().0.to_vec()
    }

    /// The numbers of the blocks that its exit names.
    pub fn successors(&self) -> Vec<u32> {
        let exit = self.lines.last().map(Line::words).unwrap_or_default();
        exit.into_iter().filter_map(|word| numbered('b', word)).collect()
    }
}

impl<'a> Line<'a> {
    /// Those before the state, without punctuation and strings: `["v8", "int", "=", "add", "v7", "1"]`.
    pub fn words(&self) -> Vec<&'a str> {
        words(self.code.split('{').next().unwrap_or_default())
    }

    /// The words in the braces, if it has any.
    pub fn state(&self) -> Option<Vec<&'a str>> {
        self.code.split(['{', '}']).nth(1).map(words)
    }
}

fn words(text: &str) -> Vec<&str> {
    let outside_strings = text.split('"').step_by(2);
    let words = outside_strings.flat_map(|part| part.split([' ', ',', '(', ')']));
    let words = words.map(|word| word.trim_end_matches(':'));
    words.filter(|word| !word.is_empty()).collect()
}

/// The number after the letter with which the text starts.
pub fn numbered(letter: char, text: &str) -> Option<u32> {
    text.strip_prefix(letter)?.split(|digit: char| !digit.is_ascii_digit()).next()?.parse().ok()
}
