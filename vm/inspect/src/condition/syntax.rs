//! Parses a condition into a tree, by precedence climbing over the operators of JLS 15.
//!
//! Invariant: the depth of the tree has a bound, so whatever walks it may recurse.

use std::iter::Peekable;
use std::vec;

use siphon_classfile::BasicType;

use super::Result;
use super::tokens::{self, Literal, Token};

const MAX_NESTING: usize = 32;

/// The binary operators, from those that bind least. All group to the left.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const PREFIXES: [&str; 4] = ["!", "~", "-", "+"];

#[derive(Clone, Debug)]
pub struct Expression {
    pub form: Form,
    /// As it was written, for messages.
    pub text: String,
}

#[derive(Clone, Debug)]
pub enum Form {
    Literal(Literal),
    /// A variable or `this`. Before a dot it may be a class or a package too.
    Name(String),
    Member(Box<Expression>, String),
    Element(Box<Expression>, Box<Expression>),
    /// The receiver if it is written, the method and the arguments.
    Call(Option<Box<Expression>>, String, Vec<Expression>),
    Cast(BasicType, Box<Expression>),
    Unary(&'static str, Box<Expression>),
    Binary(Box<Expression>, &'static str, Box<Expression>),
}

pub fn parse(text: &str) -> Result<Expression> {
    let tokens = tokens::split(text)?;
    if tokens.is_empty() {
        return Err("The condition is empty.".into());
    }
    let mut parser = Parser { text, tokens: tokens.into_iter().peekable(), end: 0, nesting: 0 };
    let expression = parser.binary(0)?;
    match parser.peek() {
        "" => Ok(expression),
        _ => Err(parser.unexpected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Peekable<vec::IntoIter<(Token, &'a str)>>,
    /// Where in the text the latest token ends.
    end: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    /// The text of the next token, which is empty at the end.
    fn peek(&mut self) -> &'a str {
        self.tokens.peek().map_or("", |(_, text)| text)
    }

    fn advance(&mut self) {
        if let Some((_, text)) = self.tokens.next() {
            self.end = self.text.len() - self.text[self.end..].trim_start().len() + text.len();
        }
    }

    fn accept(&mut self, sign: &str) -> bool {
        let is_next = self.peek() == sign;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        if self.accept(sign) { Ok(()) } else { Err(self.unexpected(sign)) }
    }

    fn unexpected(&mut self, wanted: &str) -> String {
        match self.peek() {
            "" => format!("The condition ends where {wanted} should follow."),
            "=" => "A condition cannot assign. To compare, write ==.".into(),
            sign @ ("++" | "--" | "+=" | "-=" | "*=" | "/=") => {
                format!("A condition cannot change a variable, as {sign} does.")
            }
            word @ ("new" | "instanceof" | "switch" | "?" | "->" | "::") => {
                format!("A condition cannot use {word} as Java does.")
            }
            found => format!("The condition has {found} where {wanted} should be."),
        }
    }

    /// `start` is where the token before its first one ends.
    fn since(&self, start: usize, form: Form) -> Expression {
        Expression { form, text: self.text[start..self.end].trim_start().into() }
    }

    /// Takes the operators of this level, and those that bind more.
    fn binary(&mut self, lowest: usize) -> Result<Expression> {
        let start = self.end;
        let mut left = self.unary()?;
        while let Some((level, sign)) = binary_operator(self.peek()).filter(|&(level, _)| level >= lowest) {
            self.advance();
            let right = self.binary(level + 1)?;
            left = self.since(start, Form::Binary(left.into(), sign, right.into()));
        }
        Ok(left)
    }

    /// Every way to nest comes through here.
    fn unary(&mut self) -> Result<Expression> {
        if self.nesting == MAX_NESTING {
            return Err(format!("The condition is nested more than {MAX_NESTING} deep."));
        }
        self.nesting += 1;
        let expression = self.prefixed();
        self.nesting -= 1;
        expression
    }

    fn prefixed(&mut self) -> Result<Expression> {
        let start = self.end;
        let Some(sign) = PREFIXES.into_iter().find(|sign| self.accept(sign)) else { return self.postfixed() };
        let form = match self.tokens.peek().cloned() {
            Some((Token::Negated(literal), _)) if sign == "-" => {
                self.advance();
                Form::Literal(literal)
            }
            _ => Form::Unary(sign, self.unary()?.into()),
        };
        Ok(self.since(start, form))
    }

    fn postfixed(&mut self) -> Result<Expression> {
        let start = self.end;
        let mut expression = self.primary()?;
        loop {
            let form = if self.accept(".") {
                let name = self.name("a name")?;
                match self.accept("(") {
                    true => Form::Call(Some(expression.into()), name, self.arguments()?),
                    false => Form::Member(expression.into(), name),
                }
            } else if self.accept("[") {
                let index = self.binary(0)?;
                self.expect("]")?;
                Form::Element(expression.into(), index.into())
            } else {
                return Ok(expression);
            };
            expression = self.since(start, form);
        }
    }

    fn primary(&mut self) -> Result<Expression> {
        let start = self.end;
        let form = match self.tokens.peek().cloned() {
            Some((Token::Literal(literal), _)) => {
                self.advance();
                Form::Literal(literal)
            }
            Some((Token::Negated(_), text)) => return Err(tokens::too_large(text)),
            _ if self.accept("(") => self.parenthesized()?,
            _ => {
                let name = self.name("a value")?;
                if self.accept("(") { Form::Call(None, name, self.arguments()?) } else { Form::Name(name) }
            }
        };
        Ok(self.since(start, form))
    }

    fn parenthesized(&mut self) -> Result<Form> {
        use BasicType::*;
        let mut numeric_types = [Byte, Char, Short, Int, Long, Float, Double].into_iter();
        if let Some(target) = numeric_types.find(|target| self.accept(target.name())) {
            self.expect(")")?;
            return Ok(Form::Cast(target, self.unary()?.into()));
        }
        let inner = self.binary(0)?;
        self.expect(")")?;
        Ok(inner.form)
    }

    fn name(&mut self, wanted: &str) -> Result<String> {
        let Some(&(Token::Name, name)) =
            self.tokens.peek().filter(|(_, text)| !matches!(*text, "new" | "switch"))
        else {
            return Err(self.unexpected(wanted));
        };
        self.advance();
        Ok(name.into())
    }

    fn arguments(&mut self) -> Result<Vec<Expression>> {
        let mut arguments = Vec::new();
        if self.accept(")") {
            return Ok(arguments);
        }
        arguments.push(self.binary(0)?);
        while self.accept(",") {
            arguments.push(self.binary(0)?);
        }
        self.expect(")")?;
        Ok(arguments)
    }
}

fn binary_operator(text: &str) -> Option<(usize, &'static str)> {
    let mut levels = LEVELS.iter().enumerate();
    levels.find_map(|(level, signs)| Some((level, *signs.iter().find(|sign| **sign == text)?)))
}
