//! `Float`, `Double`, `Math` and `StrictMath`.
//!
//! `Math.sin` and its kin may be one unit in the last place off. The library's Java versions and HotSpot's machine
//! code often round differently, and HotSpot's are nearly always right. So correctly rounded functions replace
//! the library's, and programs print the digits that they print on HotSpot. `StrictMath` keeps its own.

use siphon_core::{Natives, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Float")
        .native("floatToRawIntBits", |_: &mut Vm, value: f32| value.to_bits() as i32)
        .native("intBitsToFloat", |_: &mut Vm, bits: i32| f32::from_bits(bits as u32));
    natives
        .class("java/lang/Double")
        .native("doubleToRawLongBits", |_: &mut Vm, value: f64| value.to_bits() as i64)
        .native("longBitsToDouble", |_: &mut Vm, bits: i64| f64::from_bits(bits as u64));
    // The library finds a square root bit by bit. IEEE 754 gives the same answer in one instruction.
    for class in ["java/lang/Math", "java/lang/StrictMath"] {
        natives.class(class).native("sqrt(D)D", |_: &mut Vm, value: f64| value.sqrt());
    }
    natives
        .class("java/lang/Math")
        .native("sin(D)D", unary(pxfm::f_sin))
        .native("cos(D)D", unary(pxfm::f_cos))
        .native("tan(D)D", unary(pxfm::f_tan))
        .native("tanh(D)D", unary(pxfm::f_tanh))
        .native("exp(D)D", unary(pxfm::f_exp))
        .native("log(D)D", unary(pxfm::f_log))
        .native("log10(D)D", unary(pxfm::f_log10))
        .native("cbrt(D)D", unary(pxfm::f_cbrt))
        .native("pow(DD)D", power);
}

fn unary(function: impl Fn(f64) -> f64) -> impl Fn(&mut Vm, f64) -> f64 {
    move |_, value| function(value)
}

fn power(_: &mut Vm, base: f64, exponent: f64) -> f64 {
    // IEEE 754 makes 1 of these, but Java does not.
    if base.abs() == 1.0 && !exponent.is_finite() {
        return f64::NAN;
    }
    // Squaring is by far the commonest use.
    if exponent == 2.0 { base * base } else { pxfm::f_pow(base, exponent) }
}
