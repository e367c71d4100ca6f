//! Tells whether a text can be the source that a log's code was compiled from.
//!
//! A log has no source, and most programs have a `Main.java`. But it has the names of the methods, and the line of each
//! instruction. A text *fits* if it agrees with all of those. An edit that moves no line and renames nothing goes
//! unnoticed.

use std::collections::{BTreeMap, HashSet};

use crate::History;
use crate::record::Bytecode;

/// javac declares or calls these without their being written.
const IMPLIED: &[&str] = &[
    "addSuppressed",
    "append",
    "clone",
    "close",
    "desiredAssertionStatus",
    "equals",
    "getClass",
    "hasNext",
    "hashCode",
    "iterator",
    "next",
    "ordinal",
    "requireNonNull",
    "toString",
    "valueOf",
    "values",
    "booleanValue",
    "byteValue",
    "charValue",
    "doubleValue",
    "floatValue",
    "intValue",
    "longValue",
    "shortValue",
];

/// A line with a pattern may call the accessors of any record.
const PATTERN_WORDS: [&str; 3] = ["case", "instanceof", "switch"];

/// Such as `shapes/Main.java`. `None` for the library's methods.
pub fn path(method: &Bytecode) -> Option<String> {
    let file = method.file.as_deref().filter(|_| method.about.library != Some(true))?;
    Some(match method.about.class.rsplit_once('.') {
        Some((package, _)) => format!("{}/{file}", package.replace('.', "/")),
        None => file.into(),
    })
}

/// The methods whose instructions the history has, by their [`path`]s.
pub fn files(history: &History) -> BTreeMap<String, Vec<&Bytecode>> {
    let mut files = BTreeMap::<String, Vec<&Bytecode>>::new();
    let mut seen = HashSet::new();
    for method in
        history.compilations.iter().flat_map(|compilation| &compilation.code).flat_map(|code| &code.methods)
    {
        if let Some(path) = path(method)
            && seen.insert((&method.about.method, &method.about.descriptor))
        {
            files.entry(path).or_default().push(method);
        }
    }
    files
}

/// `methods` are those of one of the [`files`].
pub fn fits(history: &History, methods: &[&Bytecode], text: &str) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    let all_words: HashSet<&str> = words(text).collect();
    // Nearly any text has lines of code and a `main`, so it takes one more name to tell.
    let mut has_evidence = false;

    let classes: HashSet<&str> = methods.iter().map(|method| &*method.about.class).collect();
    let declared = history.methods.iter().filter_map(|method| method.name.split_once("::"));
    for (_, name) in declared.filter(|(class, name)| classes.contains(class) && is_written(name)) {
        if !all_words.contains(name) {
            return false;
        }
        has_evidence |= name != "main";
    }

    for (_, number, instruction) in methods.iter().flat_map(|method| &method.instructions) {
        let Some(number) = *number else { continue };
        let line = (number as usize).checked_sub(1).and_then(|index| lines.get(index));
        let Some(line) =
            line.map(|line| line.trim()).filter(|line| !line.is_empty() && !line.starts_with("//"))
        else {
            return false;
        };
        let Some(name) = called(instruction).filter(|name| is_written(name)) else { continue };
        if words(line).any(|word| word == name) {
            has_evidence = true;
        } else if !words(line).any(|word| PATTERN_WORDS.contains(&word)) {
            return false;
        }
    }
    has_evidence
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

fn is_written(method: &str) -> bool {
    !method.contains(['$', '<']) && !IMPLIED.contains(&method)
}

/// The `max` of `invokestatic java.lang.Math.max(II)I`.
fn called(instruction: &str) -> Option<&str> {
    let (mnemonic, operand) = instruction.split_once(' ')?;
    let (_, name) = operand.split('(').next()?.rsplit_once('.')?;
    mnemonic.starts_with("invoke").then_some(name)
}
