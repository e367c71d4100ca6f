//! Writes the program for a seed, by expanding the grammar at random.
//!
//! Each seed has weights of its own, so that some programs are full of what is rare in most (Groce et al., "Swarm
//! Testing", 2012).

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

use super::grammar::{Grammar, Piece, Rule};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::parse(include_str!("java.grammar")));

/// How often the innermost loop's body may run in one call.
const MAX_REPETITIONS: u32 = 150;
/// The rules' worth of code that one call site may run in one call of its method.
const MAX_CALL_COST: u32 = 2000;
/// The braces of the class and the method count too.
const MAX_BRACES: usize = 7;

struct Generator {
    random: Rng,
    /// By rule.
    weights: Vec<u32>,
    /// One for each open brace.
    scopes: Vec<Scope>,
    names: u32,
    budget: u32,
    /// The rules used so far, each times how often its code runs.
    cost: u32,
    text: String,
}

#[derive(Clone)]
struct Scope {
    visible: Vec<Binding>,
    repetitions: u32,
    /// How deep the current expression is.
    depth: u32,
    at_end: String,
}

#[derive(Clone)]
struct Binding {
    name: String,
    kind: &'static str,
    cost: u32,
}

/// The source of the class `Fuzz<seed>`, which needs only `Common.java`.
pub fn generate(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let weights =
        GRAMMAR.rules.iter().map(|rule| rule.weight * [1, 4, 4, 12][random.u8(..4) as usize]).collect();
    let class = Scope { visible: Vec::new(), repetitions: 1, depth: 0, at_end: String::new() };
    let mut generator =
        Generator { random, weights, scopes: vec![class], names: 0, budget: 0, cost: 0, text: String::new() };
    generator.expand("program");
    lay_out(&format!("public class Fuzz{seed} extends Common {{ {} }}", generator.text))
}

impl Generator {
    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("braces are balanced")
    }

    fn expand(&mut self, symbol: &str) {
        let all = GRAMMAR.symbols.get(symbol).unwrap_or_else(|| panic!("${symbol} has no rules"));
        let mut choices: Vec<usize> =
            all.iter().copied().filter(|&rule| self.applies(&GRAMMAR.rules[rule])).collect();
        let is_statement = matches!(symbol, "block" | "statement");
        let is_deep = match is_statement {
            true => self.scopes.len() >= MAX_BRACES,
            false => self.scope().depth > self.random.u32(..3),
        };
        let has_leaves = choices.iter().any(|&rule| GRAMMAR.rules[rule].is_leaf);
        if has_leaves && (is_deep || self.budget == 0 && (is_statement || self.scope().depth > 0)) {
            choices.retain(|&rule| GRAMMAR.rules[rule].is_leaf);
        }
        // Only a loop may have no rule that applies, when there are too many around it.
        let Some(rule) = self.choose(&choices) else { return };
        let is_branching = u32::from(has_leaves && !rule.is_leaf);
        let deeper = if is_statement { 0 } else { is_branching };
        self.budget = self.budget.saturating_sub(is_branching);
        self.cost += self.scope().repetitions;
        self.scope().depth += deeper;
        self.write(&rule.pieces, &mut HashMap::new());
        self.scope().depth -= deeper;
    }

    fn choose(&mut self, rules: &[usize]) -> Option<&'static Rule> {
        let total: u32 = rules.iter().map(|&rule| self.weights[rule]).sum();
        let ticket = self.random.u32(..total.max(1));
        let mut sum = 0;
        let chosen = rules.iter().find(|&&rule| {
            sum += self.weights[rule];
            ticket < sum
        });
        chosen.map(|&rule| &GRAMMAR.rules[rule])
    }

    fn applies(&mut self, rule: &Rule) -> bool {
        rule.pieces.iter().all(|piece| match piece {
            Piece::Use(kind) | Piece::Needs(kind) | Piece::Pick { kind, .. } => !self.usable(kind).is_empty(),
            Piece::Loop(times) => self.scope().repetitions * times <= MAX_REPETITIONS,
            _ => true,
        })
    }

    /// Indices into what is visible.
    fn usable(&mut self, kind: &str) -> Vec<usize> {
        let Scope { visible, repetitions, .. } = self.scope();
        let fits = |binding: &Binding| binding.kind == kind && binding.cost * *repetitions <= MAX_CALL_COST;
        (0..visible.len()).filter(|&index| fits(&visible[index])).collect()
    }

    fn pick(&mut self, kind: &str, removes: bool) -> String {
        let usable = self.usable(kind);
        // The later of two, since what was declared last is the most interesting.
        let [one, other] = [(); 2].map(|()| self.random.u32(..usable.len() as u32));
        let index = usable[one.max(other) as usize];
        let scope = self.scope();
        let binding = if removes { scope.visible.remove(index) } else { scope.visible[index].clone() };
        self.cost += binding.cost * self.scope().repetitions;
        binding.name
    }

    fn write(&mut self, pieces: &'static [Piece], names: &mut HashMap<&'static str, String>) {
        let cost_before = self.cost;
        for piece in pieces {
            match piece {
                Piece::Text(text) => text.chars().for_each(|character| self.write_character(character)),
                Piece::Symbol(symbol) => self.expand(symbol),
                Piece::Use(kind) => {
                    let name = self.pick(kind, false);
                    self.text += &name;
                }
                Piece::Fresh(letter) => {
                    let name = self.fresh(letter, names);
                    self.text += &name;
                }
                Piece::Let(letter, kinds) => {
                    let name = self.fresh(letter, names);
                    for kind in kinds {
                        self.bind(&name, kind, 0);
                    }
                }
                Piece::Name(name, kinds) => kinds.iter().for_each(|kind| self.bind(name, kind, 0)),
                Piece::Method(letter, kind) => self.bind(&names[&**letter], kind, self.cost - cost_before),
                Piece::Pick { name, kind, removes } => _ = names.insert(name, self.pick(kind, *removes)),
                Piece::Needs(_) => {}
                Piece::Hide => self.scope().visible = Vec::new(),
                Piece::Loop(times) => self.scope().repetitions *= times,
                Piece::Budget(rules) => self.budget = *rules,
                Piece::AtEnd(pieces) => {
                    let start = self.text.len();
                    self.write(pieces, names);
                    let text = self.text.split_off(start);
                    self.scope().at_end += &text;
                }
                Piece::End => self.write_end(),
            }
        }
    }

    fn write_character(&mut self, character: char) {
        if character == '{' {
            let inner = Scope { at_end: String::new(), ..self.scope().clone() };
            self.scopes.push(inner);
        } else if character == '}' {
            self.write_end();
            self.scopes.pop();
        }
        self.text.push(character);
    }

    fn write_end(&mut self) {
        let text = std::mem::take(&mut self.scope().at_end);
        self.text += &text;
    }

    fn fresh(&mut self, letter: &'static str, names: &mut HashMap<&'static str, String>) -> String {
        let make = || {
            self.names += 1;
            format!("{letter}{}", self.names)
        };
        names.entry(letter).or_insert_with(make).clone()
    }

    fn bind(&mut self, name: &str, kind: &'static str, cost: u32) {
        self.scope().visible.push(Binding { name: name.to_owned(), kind, cost });
    }
}

/// Gives each statement a line, so that stack traces tell them apart and a failure can be cut down by lines.
fn lay_out(source: &str) -> String {
    let mut text = String::new();
    let mut line = String::new();
    let mut braces = 0;
    let mut parentheses = 0;
    for character in source.chars() {
        line.push(character);
        match character {
            '(' => parentheses += 1,
            ')' => parentheses -= 1,
            '{' | '}' | ';' if parentheses == 0 => {
                braces -= usize::from(character == '}');
                let words: Vec<&str> = line.split_whitespace().collect();
                text += &format!("{}{}\n", "    ".repeat(braces), words.join(" "));
                braces += usize::from(character == '{');
                line.clear();
            }
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_always_gives_the_same_program() {
        assert_eq!(generate(1), generate(1));
        assert_ne!(generate(1).replace("Fuzz1", "Fuzz2"), generate(2));
    }
}
