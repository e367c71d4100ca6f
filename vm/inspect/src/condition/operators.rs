//! Java's operators on primitive values, with numeric promotion (JLS 5.6).

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Rem, Sub};

use siphon_classfile::BasicType::{self, Boolean, Byte, Char, Double, Float, Int, Long, Short};
use siphon_core::Value;

use super::Result;
use super::operand::{Primitive, boolean};

/// Rust's casts round, saturate and truncate as Java's do (JLS 5.1.3).
fn convert(value: Value, target: BasicType) -> Value {
    macro_rules! cast {
        ($type:ty) => {
            match value {
                Value::Float(value) => value as $type,
                Value::Double(value) => value as $type,
                whole => whole.bits() as $type,
            }
        };
    }
    match target {
        Byte => (cast!(i32) as i8).into(),
        Short => (cast!(i32) as i16).into(),
        Char => (cast!(i32) as u16).into(),
        Long => cast!(i64).into(),
        Float => cast!(f32).into(),
        Double => cast!(f64).into(),
        _ => cast!(i32).into(),
    }
}

fn promoted(one: BasicType, other: BasicType) -> BasicType {
    [Double, Float, Long].into_iter().find(|&wide| one == wide || other == wide).unwrap_or(Int)
}

pub fn cast(target: BasicType, (source, value): Primitive) -> Result<Primitive> {
    if source == Boolean {
        return Err(format!("A boolean cannot be cast to {}.", target.name()));
    }
    Ok((target, convert(value, target)))
}

pub fn unary(sign: &str, (source, value): Primitive) -> Result<Primitive> {
    let undefined = || format!("Java has no operator {sign} for {}.", source.name());
    if source == Boolean {
        return (sign == "!").then(|| boolean(value.int() == 0)).ok_or_else(undefined);
    }
    let result = match (sign, value) {
        ("+", _) => value,
        ("-", Value::Float(value)) => Value::Float(-value),
        ("-", Value::Double(value)) => Value::Double(-value),
        ("-", _) => Value::Long(value.bits().wrapping_neg()),
        ("~", Value::Int(_) | Value::Long(_)) => Value::Long(!value.bits()),
        _ => return Err(undefined()),
    };
    cast(promoted(source, Int), (source, result))
}

/// All but `&&` and `||`, which may leave their right side alone.
pub fn binary(left: Primitive, sign: &str, right: Primitive) -> Result<Primitive> {
    let undefined = || format!("Java has no operator {sign} for {} and {}.", left.0.name(), right.0.name());
    if left.0 == Boolean || right.0 == Boolean {
        let result = logical(left.1.int() != 0, sign, right.1.int() != 0).filter(|_| left.0 == right.0);
        return result.map(boolean).ok_or_else(undefined);
    }
    let common = promoted(left.0, right.0);
    let result = match (convert(left.1, common), convert(right.1, common)) {
        (Value::Float(one), Value::Float(other)) => real(common, one, sign, other),
        (Value::Double(one), Value::Double(other)) => real(common, one, sign, other),
        (_, other) if other.bits() == 0 && matches!(sign, "/" | "%") => {
            return Err("The condition divides by zero.".into());
        }
        // The distance of a shift has no say in its type.
        (_, other) if matches!(sign, "<<" | ">>" | ">>>") => Some(shift(left.1, sign, other.bits() as u32)),
        (one, other) => whole(common, one.bits(), sign, other.bits()),
    };
    result.ok_or_else(undefined)
}

fn logical(one: bool, sign: &str, other: bool) -> Option<bool> {
    match sign {
        "&" => Some(one & other),
        "|" => Some(one | other),
        "^" | "!=" => Some(one != other),
        "==" => Some(one == other),
        _ => None,
    }
}

/// NaN is in no order, so only `!=` holds of it.
fn compare(sign: &str, order: Option<Ordering>) -> Option<Primitive> {
    let test = match sign {
        "!=" => return Some(boolean(order != Some(Ordering::Equal))),
        "==" => Ordering::is_eq,
        "<" => Ordering::is_lt,
        "<=" => Ordering::is_le,
        ">" => Ordering::is_gt,
        ">=" => Ordering::is_ge,
        _ => return None,
    };
    Some(boolean(order.is_some_and(test)))
}

fn real<T>(common: BasicType, one: T, sign: &str, other: T) -> Option<Primitive>
where
    T: PartialOrd + Into<Value>,
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    let result = match sign {
        "+" => one + other,
        "-" => one - other,
        "*" => one * other,
        "/" => one / other,
        "%" => one % other,
        _ => return compare(sign, one.partial_cmp(&other)),
    };
    Some((common, result.into()))
}

/// Ints are computed as longs, and cut down afterwards.
fn whole(common: BasicType, one: i64, sign: &str, other: i64) -> Option<Primitive> {
    let result = match sign {
        "+" => one.wrapping_add(other),
        "-" => one.wrapping_sub(other),
        "*" => one.wrapping_mul(other),
        "/" => one.wrapping_div(other),
        "%" => one.wrapping_rem(other),
        "&" => one & other,
        "|" => one | other,
        "^" => one ^ other,
        _ => return compare(sign, Some(one.cmp(&other))),
    };
    Some((common, convert(result.into(), common)))
}

fn shift(value: Value, sign: &str, distance: u32) -> Primitive {
    match (value, sign) {
        (Value::Long(value), "<<") => (Long, value.wrapping_shl(distance).into()),
        (Value::Long(value), ">>") => (Long, value.wrapping_shr(distance).into()),
        (Value::Long(value), _) => (Long, Value::Long((value as u64).wrapping_shr(distance) as i64)),
        (_, "<<") => (Int, value.int().wrapping_shl(distance).into()),
        (_, ">>") => (Int, value.int().wrapping_shr(distance).into()),
        _ => (Int, Value::Int((value.int() as u32).wrapping_shr(distance) as i32)),
    }
}
