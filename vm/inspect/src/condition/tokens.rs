//! Cuts a condition into names, literals (JLS 3.10) and signs.

use super::Result;

/// It bounds the depth of a tree such as `a + b + c`, which has no parentheses to count.
const MAX_TOKENS: usize = 256;

/// Each comes before those that it starts with. Some are here only to be refused whole.
const SIGNS: [&str; 38] = [
    ">>>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "->", "::",
    "<", ">", "+", "-", "*", "/", "%", "&", "|", "^", "!", "~", "(", ")", "[", "]", ".", ",", "=", "?", ":",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(Vec<u16>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name,
    Sign,
    Literal(Literal),
    /// `2147483648` or its like for a long, which Java allows only after a minus. This has the value of the two.
    Negated(Literal),
}

/// Each with its text.
pub fn split(text: &str) -> Result<Vec<(Token, &str)>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if tokens.len() == MAX_TOKENS {
            return Err(format!(
                "The condition is too long: it may have {MAX_TOKENS} names, values and signs."
            ));
        }
        let (token, length) = first_token(rest)?;
        tokens.push((token, &rest[..length]));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn first_token(text: &str) -> Result<(Token, usize)> {
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = number_length(text);
            Ok((number(&text[..length])?, length))
        }
        [b'"', ..] => quoted(text, '"').map(|(units, length)| (Token::Literal(Literal::Text(units)), length)),
        [b'\'', ..] => match quoted(text, '\'')? {
            (units, length) if units.len() == 1 => Ok((Token::Literal(Literal::Char(units[0])), length)),
            (_, length) => Err(format!("{} is not one char. A string has double quotes.", &text[..length])),
        },
        _ if text.starts_with(is_in_name) => {
            let length = text.find(|character| !is_in_name(character)).unwrap_or(text.len());
            let token = match &text[..length] {
                "null" => Token::Literal(Literal::Null),
                "true" => Token::Literal(Literal::Boolean(true)),
                "false" => Token::Literal(Literal::Boolean(false)),
                _ => Token::Name,
            };
            Ok((token, length))
        }
        _ => match SIGNS.iter().find(|sign| text.starts_with(**sign)) {
            Some(sign) => Ok((Token::Sign, sign.len())),
            None => Err(format!("A condition cannot have the character {:.1}", text)),
        },
    }
}

fn number_length(text: &str) -> usize {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let exponent = if is_hexadecimal { ['p', 'P'] } else { ['e', 'E'] };
    let is_part = |index: usize, character: char| match character {
        '+' | '-' => text[..index].ends_with(exponent),
        _ => character == '.' || is_in_name(character),
    };
    let end = text.char_indices().find(|&(index, character)| !is_part(index, character));
    end.map_or(text.len(), |(index, _)| index)
}

fn number(text: &str) -> Result<Token> {
    let malformed = || format!("{text} is not a number that a condition can have.");
    let lower = text.to_ascii_lowercase();
    let (radix, digits) = match lower.as_bytes() {
        [b'0', b'x', ..] => (16, &lower[2..]),
        [b'0', b'b', ..] => (2, &lower[2..]),
        _ => (10, &lower[..]),
    };
    let is_inner = |character: char| character == '_' || character.is_digit(radix);
    let is_between_digits =
        |index: usize| digits[..index].ends_with(is_inner) && digits[index + 1..].starts_with(is_inner);
    if !digits.match_indices('_').all(|(index, _)| is_between_digits(index)) {
        return Err(malformed());
    }
    let digits = digits.replace('_', "");
    if radix == 10 && digits.contains(['.', 'e', 'f', 'd']) {
        return real(&digits).map(Token::Literal).ok_or_else(malformed);
    }
    let is_long = digits.ends_with('l');
    let digits = digits.strip_suffix('l').unwrap_or(&digits);
    let radix = if radix == 10 && digits.starts_with('0') { 8 } else { radix };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(malformed());
    }
    let magnitude = u64::from_str_radix(digits, radix).ok();
    magnitude.and_then(|magnitude| whole(magnitude, radix, is_long)).ok_or_else(|| too_large(text))
}

pub fn too_large(text: &str) -> String {
    match text.ends_with(['l', 'L']) {
        true => format!("{text} is too large for a long."),
        false => format!("{text} is too large for an int. A long ends in L."),
    }
}

/// Only a decimal literal must leave the sign bit alone.
fn whole(magnitude: u64, radix: u32, is_long: bool) -> Option<Token> {
    let (sign_bit, literal) = match is_long {
        true => (1 << 63, Literal::Long(magnitude as i64)),
        false => (1 << 31, Literal::Int(u32::try_from(magnitude).ok()? as i32)),
    };
    if radix != 10 || magnitude < sign_bit {
        return Some(Token::Literal(literal));
    }
    (magnitude == sign_bit).then_some(Token::Negated(literal))
}

fn real(digits: &str) -> Option<Literal> {
    match digits.strip_suffix('f') {
        Some(digits) => digits.parse().ok().filter(|value: &f32| value.is_finite()).map(Literal::Float),
        None => {
            let digits = digits.strip_suffix('d').unwrap_or(digits);
            digits.parse().ok().filter(|value: &f64| value.is_finite()).map(Literal::Double)
        }
    }
}

/// What is between the quotes, and the length with them.
fn quoted(text: &str, quote: char) -> Result<(Vec<u16>, usize)> {
    let mut units = Vec::new();
    let mut rest = &text[1..];
    loop {
        let character = rest.chars().next().ok_or_else(|| format!("The closing {quote} is missing."))?;
        rest = &rest[character.len_utf8()..];
        if character == quote {
            return Ok((units, text.len() - rest.len()));
        } else if character == '\\' {
            let (unit, length) = escape(rest).ok_or_else(|| format!("Java has no escape \\{rest:.1}"))?;
            units.push(unit);
            rest = &rest[length..];
        } else {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
        }
    }
}

/// What follows a backslash, and its length (JLS 3.10.7).
fn escape(text: &str) -> Option<(u16, usize)> {
    let character = match *text.as_bytes().first()? {
        b'u' => {
            let digits = text.get(1..5).filter(|digits| !digits.starts_with('+'))?;
            return Some((u16::from_str_radix(digits, 16).ok()?, 5));
        }
        first @ b'0'..=b'7' => {
            let most = if first <= b'3' { 3 } else { 2 };
            let length = text.bytes().take(most).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
        }
        b'b' => 8,
        b'f' => 12,
        b'n' => b'\n',
        b'r' => b'\r',
        b's' => b' ',
        b't' => b'\t',
        same @ (b'"' | b'\'' | b'\\') => same,
        _ => return None,
    };
    Some((character.into(), 1))
}
