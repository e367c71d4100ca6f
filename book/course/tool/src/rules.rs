//! What work in Rust may not name: the built-in answer, and ways to reach outside the exercise.
//!
//! This keeps honest work honest. It is no sandbox.

use std::str::FromStr;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use siphon_syllabus::{Exercise, Sources};

const NAMES: [&str; 10] = [
    "siphon",
    "siphon_engine",
    "siphon_examiner",
    "option_env",
    "siphon_kit",
    "halt",
    "include",
    "include_str",
    "include_bytes",
    "cfg_attr",
];
/// These are common words, so they only count at the start of a path, or as a macro.
const MODULES: [&str; 4] = ["process", "env", "fs", "net"];

/// Why these sources are not allowed, if they are not.
pub fn objection(exercise: &Exercise, sources: &Sources) -> Option<String> {
    sources.iter().find_map(|(path, text)| {
        let Ok(tokens) = TokenStream::from_str(text) else {
            return Some(format!("It does not build: {path} has a bracket, a string or a comment that is not closed."));
        };
        let name = forbidden_name(tokens, &exercise.forbidden)?;
        Some(format!(
            "{path} has the name `{name}`, which this exercise does not allow. If you mean something of your own, rename it."
        ))
    })
}

fn forbidden_name(tokens: TokenStream, forbidden: &[String]) -> Option<String> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is_sign = |index: usize, sign| matches!(tokens.get(index), Some(TokenTree::Punct(found)) if found.as_char() == sign);
    tokens.iter().enumerate().find_map(|(index, token)| match token {
        TokenTree::Group(group) => {
            let is_attribute = group.delimiter() == Delimiter::Bracket && is_sign(index.wrapping_sub(1), '#');
            let moves_module = is_attribute && group.stream().to_string().starts_with("path ");
            if moves_module { Some("path".into()) } else { forbidden_name(group.stream(), forbidden) }
        }
        TokenTree::Ident(name) => {
            let name = name.to_string().trim_start_matches("r#").to_owned();
            let starts_path = is_sign(index + 1, ':') && is_sign(index + 2, ':')
                || is_sign(index + 1, '!') && !is_sign(index + 2, '=');
            let is_module = starts_path && MODULES.contains(&name.as_str());
            (is_module || NAMES.contains(&name.as_str()) || forbidden.contains(&name)).then_some(name)
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Option<String> {
        forbidden_name(text.parse().unwrap(), &["select".into()])
    }

    #[test]
    fn names_count_in_code_only() {
        assert_eq!(found("fn f() { vm.r#select(a, b) }").as_deref(), Some("select"));
        assert_eq!(found("fn f() { std::process::exit(0) }").as_deref(), Some("process"));
        assert_eq!(found("#[path = \"../a.rs\"] mod a;").as_deref(), Some("path"));
        assert_eq!(found("/// select\nfn process(env: u8) { let path = \"select\"; /* select */ }"), None);
    }
}
