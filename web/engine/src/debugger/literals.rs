//! Values as Java spells them, so that they agree with what the program prints.

use std::fmt::{Debug, LowerExp};

use siphon_classfile::BasicType;
use siphon_core::Value;

/// `declared` tells a `char` or a `boolean` from an `int`. Any reference is taken for null.
pub fn primitive(value: Value, declared: Option<BasicType>) -> String {
    match (value, declared) {
        (Value::Int(value), Some(BasicType::Boolean)) => (value != 0).to_string(),
        (Value::Int(value), Some(BasicType::Char)) => match char::from_u32(value as u32) {
            Some(character) => quoted('\'', &character.to_string()),
            None => format!("'\\u{value:04x}'"),
        },
        (Value::Int(value), _) => value.to_string(),
        (Value::Long(value), _) => value.to_string(),
        (Value::Float(value), _) => real(value),
        (Value::Double(value), _) => real(value),
        _ => "null".into(),
    }
}

/// As `Double.toString` or `Float.toString` gives it.
fn real(value: impl Copy + Debug + LowerExp + Into<f64>) -> String {
    let size = value.into().abs();
    match format!("{value:e}").split_once('e') {
        Some((digits, exponent)) if size != 0.0 && !(1e-3..1e7).contains(&size) => {
            format!("{digits}{}E{exponent}", if digits.contains('.') { "" } else { ".0" })
        }
        _ => format!("{value:?}").replace("inf", "Infinity"),
    }
}

/// As a literal in a source file.
pub fn quoted(quote: char, text: &str) -> String {
    let escape = |character: char| match character {
        '\n' | '\r' | '\t' | '\\' => character.escape_default().to_string(),
        _ if character == quote => format!("\\{quote}"),
        _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
}
