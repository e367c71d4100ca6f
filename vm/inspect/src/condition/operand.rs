//! The values of a condition's parts. Unlike the VM's, they tell a `boolean` or a `char` from an `int`.

use siphon_classfile::BasicType;
use siphon_core::{Ref, Value};

use super::tokens::Literal;

pub type Primitive = (BasicType, Value);

#[derive(Clone, Copy, Debug)]
pub enum Operand<'a> {
    Primitive(Primitive),
    Null,
    /// A string literal, for which there may be no object.
    Text(&'a [u16]),
    /// With the descriptor of its variable, which decides between fields that hide one another.
    Object(Object, Option<&'a str>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Object {
    Allocated(Ref),
    /// By its number in the frame.
    Eliminated(u16),
}

pub fn boolean(value: bool) -> Primitive {
    (BasicType::Boolean, value.into())
}

impl<'a> From<&'a Literal> for Operand<'a> {
    fn from(literal: &'a Literal) -> Operand<'a> {
        Operand::Primitive(match *literal {
            Literal::Null => return Operand::Null,
            Literal::Text(ref units) => return Operand::Text(units),
            Literal::Boolean(value) => boolean(value),
            Literal::Char(value) => (BasicType::Char, value.into()),
            Literal::Int(value) => (BasicType::Int, value.into()),
            Literal::Long(value) => (BasicType::Long, value.into()),
            Literal::Float(value) => (BasicType::Float, value.into()),
            Literal::Double(value) => (BasicType::Double, value.into()),
        })
    }
}

impl From<bool> for Operand<'_> {
    fn from(value: bool) -> Self {
        Operand::Primitive(boolean(value))
    }
}

/// A length or a size, as an `int`.
impl From<u32> for Operand<'_> {
    fn from(count: u32) -> Self {
        Operand::Primitive((BasicType::Int, Value::Int(count as i32)))
    }
}
