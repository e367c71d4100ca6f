//! Splits the text of a file, or of an environment variable, into arguments.

use std::iter::Peekable;
use std::str::Chars;

use super::Error;
use crate::os::OperatingSystem;

/// The arguments in an `@file`, or the flags in the file of `-XX:Flags`.
pub(super) fn read(os: &dyn OperatingSystem, name: &str) -> Result<Vec<String>, Error> {
    Ok(split_file(&read_text(os, name)?))
}

/// The file of `-XX:VMOptionsFile` is written like a variable.
pub(super) fn read_options(os: &dyn OperatingSystem, name: &str) -> Result<Vec<String>, Error> {
    split_variable(&read_text(os, name)?)
        .ok_or_else(|| Error::new(format!("Error: Unmatched quote in `{name}'")))
}

fn read_text(os: &dyn OperatingSystem, name: &str) -> Result<String, Error> {
    let bytes = os.read_file(name.as_bytes());
    let bytes = bytes.map_err(|error| Error::new(format!("Error: could not open `{name}': {error}")))?;
    let text =
        String::from_utf8(bytes).map_err(|_| Error::new(format!("Error: `{name}' is not UTF-8 text")))?;
    Ok(text.trim_start_matches('\u{FEFF}').to_owned())
}

/// White space separates them and `#` starts a comment. Inside quotes, a backslash starts an
/// escape or continues the line. A quote that is still open at the end of a line closes there.
fn split_file(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut current: Option<String> = None;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            _ if character.is_ascii_whitespace() => arguments.extend(current.take()),
            '#' => {
                // As in `java`, a comment also swallows a word that runs into it.
                current = None;
                while characters.next_if(|next| !is_line_end(*next)).is_some() {}
            }
            '"' | '\'' => read_quoted(&mut characters, character, current.get_or_insert_default()),
            _ => current.get_or_insert_default().push(character),
        }
    }
    arguments.extend(current);
    arguments
}

fn read_quoted(characters: &mut Peekable<Chars>, quote: char, argument: &mut String) {
    while let Some(character) = characters.next_if(|next| !is_line_end(*next)) {
        match character {
            _ if character == quote => return,
            '\\' => match characters.next() {
                Some('\n' | '\r') => while characters.next_if(char::is_ascii_whitespace).is_some() {},
                Some('n') => argument.push('\n'),
                Some('r') => argument.push('\r'),
                Some('t') => argument.push('\t'),
                Some('f') => argument.push('\x0C'),
                other => argument.extend(other),
            },
            _ => argument.push(character),
        }
    }
}

fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// The arguments in an environment variable: quotes, but no escapes. `None` if a quote is left open.
pub(super) fn split_variable(text: &str) -> Option<Vec<String>> {
    let mut arguments = Vec::new();
    let mut current: Option<String> = None;
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            _ if character.is_ascii_whitespace() => arguments.extend(current.take()),
            '"' | '\'' => {
                let (quoted, after) = rest.split_once(character)?;
                current.get_or_insert_default().push_str(quoted);
                rest = after;
            }
            _ => current.get_or_insert_default().push(character),
        }
    }
    arguments.extend(current);
    Some(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files() {
        assert_eq!(split_file("a  b # c d\n\te"), ["a", "b", "e"]);
        assert_eq!(split_file(r#"-Da="b c"'"' "" d\e"#), ["-Da=b c\"", "", r"d\e"]);
        assert_eq!(split_file("\"a\\tb \\\n   c#\" 'open\nnext"), ["a\tb c#", "open", "next"]);
    }

    #[test]
    fn variables() {
        assert_eq!(split_variable(r#" -Da='b c' "\n" "#).unwrap(), ["-Da=b c", r"\n"]);
        assert_eq!(split_variable("'open"), None);
    }
}
