//! The notation of `java.grammar`, and its parser.
//!
//! A line `name:` starts the rules for a symbol. With `name for a b:` they are repeated, with each word in place of
//! `<T>`. A rule is a weight, a dot if it is a *leaf*, and a template, which may go on in lines that are indented
//! further. Leaves are preferred once a method is large or an expression is deep.
//!
//! | In a template | Meaning |
//! |---|---|
//! | `$symbol` | one of the symbol's rules |
//! | `@kind` | a variable or method of this kind that is in scope |
//! | `#a` | a new name, the same throughout the rule |
//! | `` `let a kinds` `` | `#a` is in scope until the enclosing brace closes |
//! | `` `name x kinds` `` | likewise for the name `x` itself |
//! | `` `method a kind` `` | likewise, and using `#a` costs as much time as this rule's code |
//! | `` `pick a kind` `` | `#a` is something in scope; `take` also removes it from there |
//! | `` `needs kind` `` | the rule only applies if there is such a thing |
//! | `` `hide` `` | the method's variables are out of scope, as in a lambda |
//! | `` `loop 16` `` | what follows runs about this often |
//! | `` `budget 20` `` | the method may use this many more rules that are not leaves |
//! | `` `atEnd text` `` | goes before the closing brace, or at `` `end` `` |

use std::collections::HashMap;

pub struct Grammar {
    pub rules: Vec<Rule>,
    /// Indices into `rules`.
    pub symbols: HashMap<String, Vec<usize>>,
}

pub struct Rule {
    pub weight: u32,
    pub is_leaf: bool,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Text(String),
    Symbol(String),
    Use(String),
    Fresh(String),
    Let(String, Vec<String>),
    Name(String, Vec<String>),
    Method(String, String),
    Pick { name: String, kind: String, removes: bool },
    Needs(String),
    Hide,
    Loop(u32),
    Budget(u32),
    AtEnd(Vec<Piece>),
    End,
}

impl Grammar {
    /// Panics at a mistake, since the only grammar is built in.
    pub fn parse(text: &str) -> Self {
        let mut grammar = Self { rules: Vec::new(), symbols: HashMap::new() };
        let text = text.replace("\n      ", " ");
        let mut symbol = "";
        let mut words = Vec::<&str>::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with("//")) {
            if let Some(rule) = line.strip_prefix("  ") {
                for word in &words {
                    grammar.symbols.entry(symbol.replace("<T>", word)).or_default().push(grammar.rules.len());
                    grammar.rules.push(parse_rule(&rule.replace("<T>", word)));
                }
            } else {
                let heading = line.strip_suffix(':').expect("a heading ends with a colon");
                let (name, list) = heading.split_once(" for ").unwrap_or((heading, ""));
                symbol = name;
                words = list.split(' ').collect();
            }
        }
        grammar
    }
}

fn parse_rule(line: &str) -> Rule {
    let (weight, template) = line.split_once(' ').unwrap_or((line, ""));
    let leaf = template.strip_prefix(". ");
    Rule {
        weight: weight.parse().expect("a rule starts with its weight"),
        is_leaf: leaf.is_some(),
        pieces: parse_template(leaf.unwrap_or(template)),
    }
}

fn parse_template(mut rest: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some(start) = rest.find(['$', '@', '#', '`']) {
        pieces.push(Piece::Text(rest[..start].to_owned()));
        let (sign, after) = rest[start..].split_at(1);
        if sign == "`" {
            let directive;
            (directive, rest) = after.split_once('`').expect("backquotes come in pairs");
            pieces.push(parse_directive(directive));
            continue;
        }
        // Names are like `int`, `int[]`, and `int=` for a variable that may be assigned.
        let tail = after.trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        rest = ["[]", "="].iter().fold(tail, |tail, suffix| tail.strip_prefix(suffix).unwrap_or(tail));
        let name = after[..after.len() - rest.len()].to_owned();
        pieces.push(match sign {
            "$" => Piece::Symbol(name),
            "@" => Piece::Use(name),
            _ => Piece::Fresh(name),
        });
    }
    pieces.push(Piece::Text(rest.to_owned()));
    pieces
}

fn parse_directive(directive: &str) -> Piece {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let number = |word: &str| word.parse().expect("the directive takes a number");
    match directive.split(' ').collect::<Vec<_>>()[..] {
        ["let", name, ref kinds @ ..] => Piece::Let(name.into(), owned(kinds)),
        ["name", name, ref kinds @ ..] => Piece::Name(name.into(), owned(kinds)),
        ["method", name, kind] => Piece::Method(name.into(), kind.into()),
        [verb @ ("pick" | "take"), name, kind] => {
            Piece::Pick { name: name.into(), kind: kind.into(), removes: verb == "take" }
        }
        ["needs", kind] => Piece::Needs(kind.into()),
        ["hide"] => Piece::Hide,
        ["loop", times] => Piece::Loop(number(times)),
        ["budget", rules] => Piece::Budget(number(rules)),
        ["atEnd", ref words @ ..] => Piece::AtEnd(parse_template(&words.join(" "))),
        ["end"] => Piece::End,
        _ => panic!("no directive is written `{directive}`"),
    }
}
