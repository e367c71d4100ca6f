//! Parsing, and the operators. What needs a frame is tested in the browser.

use siphon_core::Value;

use super::operand::{Operand, Primitive};
use super::syntax::{Expression, Form, parse};
use super::tokens::Literal;
use super::{Result, operators};

/// With parentheses around each operation.
fn bracketed(expression: &Expression) -> String {
    match &expression.form {
        Form::Literal(_) => expression.text.clone(),
        Form::Name(name) => name.clone(),
        Form::Member(owner, name) => format!("{}.{name}", bracketed(owner)),
        Form::Element(array, index) => format!("{}[{}]", bracketed(array), bracketed(index)),
        Form::Call(receiver, name, arguments) => {
            let receiver = receiver.as_deref().map_or("this".into(), bracketed);
            let arguments: Vec<String> = arguments.iter().map(bracketed).collect();
            format!("{receiver}.{name}({})", arguments.join(", "))
        }
        Form::Cast(target, inner) => format!("({} {})", target.name(), bracketed(inner)),
        Form::Unary(sign, inner) => format!("({sign}{})", bracketed(inner)),
        Form::Binary(left, sign, right) => format!("({} {sign} {})", bracketed(left), bracketed(right)),
    }
}

fn constant(expression: &Expression) -> Result<Primitive> {
    match &expression.form {
        Form::Literal(literal) if let Operand::Primitive(primitive) = literal.into() => Ok(primitive),
        Form::Cast(target, inner) => operators::cast(*target, constant(inner)?),
        Form::Unary(sign, inner) => operators::unary(sign, constant(inner)?),
        Form::Binary(left, sign, right) => operators::binary(constant(left)?, sign, constant(right)?),
        _ => panic!("{} is no constant", expression.text),
    }
}

#[test]
fn operators_bind_as_in_java() {
    for (text, expected) in [
        ("a || b && c | d ^ e & f == g", "(a || (b && (c | (d ^ (e & (f == g))))))"),
        ("a != b < c >>> d + e % f", "(a != (b < (c >>> (d + (e % f)))))"),
        ("a - b - c * d / e", "((a - b) - ((c * d) / e))"),
        (" !größe.b[i+1].length>-(c) ", "((!größe.b[(i + 1)].length) > (-c))"),
        ("(long) a.b * (c + d)", "((long a.b) * (c + d))"),
        ("\")\".equals(f(1, x).y())", "\")\".equals(this.f(1, x).y())"),
        ("0xE+1", "(0xE + 1)"),
    ] {
        assert_eq!(bracketed(&parse(text).unwrap()), expected);
    }
}

#[test]
fn literals_are_read_as_java_writes_them() {
    for (text, expected) in [
        ("500_000", Literal::Int(500_000)),
        ("0", Literal::Int(0)),
        ("0_17", Literal::Int(15)),
        ("0b101", Literal::Int(5)),
        ("0xFFFF_FFFF", Literal::Int(-1)),
        ("0x1fL", Literal::Long(31)),
        ("-2147483648", Literal::Int(i32::MIN)),
        ("-9223372036854775808L", Literal::Long(i64::MIN)),
        ("1e3", Literal::Double(1000.0)),
        ("1.E-2d", Literal::Double(0.01)),
        (".5", Literal::Double(0.5)),
        ("0.1f", Literal::Float(0.1)),
        (r"'\''", Literal::Char(39)),
        (r"'\u00e9'", Literal::Char(0xe9)),
        (r#""\n\101\477😀""#, Literal::Text("\nA'7😀".encode_utf16().collect())),
        ("null", Literal::Null),
    ] {
        assert!(matches!(parse(text).unwrap().form, Form::Literal(literal) if literal == expected), "{text}");
    }
}

#[test]
fn arithmetic_is_that_of_java() {
    for (text, expected) in [
        ("2147483647 + 1", Value::Int(i32::MIN)),
        ("2147483647 + 1L", Value::Long(1 << 31)),
        ("-2147483648 / -1", Value::Int(i32::MIN)),
        ("-7 / 2 * 10 + -7 % 2", Value::Int(-31)),
        ("1 << 33L", Value::Int(2)),
        ("-1 >>> 28", Value::Int(15)),
        ("-1L >>> 60", Value::Long(15)),
        ("~'a'", Value::Int(-98)),
        ("7 / 2.0", Value::Double(3.5)),
        ("-5.5f % 2", Value::Float(-1.5)),
        ("(byte) 1e10", Value::Int(-1)),
        ("(char) -1", Value::Int(65535)),
        ("0.1f == 0.1", false.into()),
        ("16777217 == 16777216f", true.into()),
        ("0.0 / 0 != 0.0 / 0 ^ 0.0 / 0 >= 0", true.into()),
    ] {
        assert_eq!(constant(&parse(text).unwrap()).unwrap().1, expected, "{text}");
    }
}

#[test]
fn a_mistake_is_named() {
    let deep = format!("{}a{}", "(".repeat(40), ")".repeat(40));
    let long = "a + ".repeat(100_000);
    for (text, expected) in [
        (" ", "is empty"),
        ("i = 5", "write =="),
        ("i++ > 5", "cannot change a variable"),
        ("i >", "ends where a value should follow"),
        ("(i > 1", "ends where ) should follow"),
        ("i 5", "has 5 where an operator should be"),
        ("new Object() == a", "cannot use new"),
        ("a instanceof B", "cannot use instanceof"),
        ("i ≥ 5", "the character ≥"),
        ("2147483648", "too large for an int"),
        ("1 - 2147483648", "too large for an int"),
        ("99999999999999999999L", "too large for a long"),
        ("1_", "not a number"),
        ("09", "not a number"),
        ("1é", "not a number"),
        ("'ab'", "not one char"),
        ("\"open", "closing \" is missing"),
        (r#""\é""#, r"no escape \é"),
        ("1 / 0", "divides by zero"),
        ("true + 1", "no operator + for boolean and int"),
        ("1.5 << 1", "no operator << for double and int"),
        (&deep, "nested more than 32 deep"),
        (&long, "too long"),
    ] {
        let message = parse(text).and_then(|expression| constant(&expression)).unwrap_err();
        assert!(message.contains(expected), "{text:.40}: {message}");
    }
}
