//! The widening primitive conversions (JLS 5.1.2), which reflection applies as a call would.

use siphon_classfile::BasicType::{self, Byte, Char, Double, Float, Int, Long, Short};
use siphon_core::{Ref, Result, Throw, Value, Vm};

pub(super) fn widen(value: Value, from: BasicType, to: BasicType) -> Result<Value> {
    Ok(match (from, to) {
        _ if from == to => value,
        (Byte, Short) | (Byte | Short | Char, Int) => value,
        (Byte | Short | Char | Int, Long) => Value::Long(value.bits()),
        (Byte | Short | Char | Int | Long, Float) => Value::Float(value.bits() as f32),
        (Byte | Short | Char | Int | Long, Double) => Value::Double(value.bits() as f64),
        (Float, Double) => Value::Double(f32::from_bits(value.int() as u32).into()),
        _ => return Err(mismatch()),
    })
}

pub(super) fn unbox_and_widen(vm: &Vm, object: Ref, to: BasicType) -> Result<Value> {
    if object.is_null() {
        return Err(Throw::without_message("java/lang/IllegalArgumentException"));
    }
    let (from, value) = vm.unbox(object).ok_or_else(mismatch)?;
    widen(value, from, to)
}

pub(super) fn mismatch() -> Throw {
    Throw::illegal_argument("argument type mismatch")
}
