//! The functions of `java.lang.Math` that the VM computes itself, for the interpreter and compiled code alike.
//!
//! `Math.sin` and its kin may be one unit in the last place off. The library's Java versions and HotSpot's machine
//! code often round differently, and HotSpot's are nearly always right. So correctly rounded functions replace
//! the library's, and programs print the digits that they print on HotSpot. `StrictMath` keeps its own.

use crate::{Symbol, well_known};

/// One that takes a `double` and gives a `double`.
pub type Function = fn(f64) -> f64;

/// By the name of the method.
pub const FUNCTIONS: [(Symbol, Function); 8] = [
    (well_known::SIN, pxfm::f_sin),
    (well_known::COS, pxfm::f_cos),
    (well_known::TAN, pxfm::f_tan),
    (well_known::TANH, pxfm::f_tanh),
    (well_known::EXP, pxfm::f_exp),
    (well_known::LOG, pxfm::f_log),
    (well_known::LOG10, pxfm::f_log10),
    (well_known::CBRT, pxfm::f_cbrt),
];

/// `Math.pow`. It takes two arguments, so it is not among the [`FUNCTIONS`].
pub fn power(base: f64, exponent: f64) -> f64 {
    // IEEE 754 makes 1 of these, but Java does not.
    if base.abs() == 1.0 && !exponent.is_finite() {
        return f64::NAN;
    }
    // Squaring is by far the commonest use.
    if exponent == 2.0 { base * base } else { pxfm::f_pow(base, exponent) }
}
