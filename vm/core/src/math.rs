//! The functions of `java.lang.Math` that the VM computes itself, for the interpreter and compiled code alike.
//!
//! `Math.sin` and its kin may be one unit in the last place off. The library's Java versions and HotSpot's machine
//! code often round differently, and HotSpot's are nearly always right. So correctly rounded functions replace
//! the library's, and programs print the digits that they print on HotSpot. `StrictMath` keeps its own.

pub type Function = fn(f64) -> f64;

/// By the name and descriptor of the method.
pub const FUNCTIONS: [(&str, Function); 8] = [
    ("sin(D)D", pxfm::f_sin),
    ("cos(D)D", pxfm::f_cos),
    ("tan(D)D", pxfm::f_tan),
    ("tanh(D)D", pxfm::f_tanh),
    ("exp(D)D", pxfm::f_exp),
    ("log(D)D", pxfm::f_log),
    ("log10(D)D", pxfm::f_log10),
    ("cbrt(D)D", pxfm::f_cbrt),
];

pub fn power(base: f64, exponent: f64) -> f64 {
    // IEEE 754 makes 1 of these, but Java does not.
    if base.abs() == 1.0 && !exponent.is_finite() {
        return f64::NAN;
    }
    // Squaring is by far the commonest use.
    if exponent == 2.0 { base * base } else { pxfm::f_pow(base, exponent) }
}
