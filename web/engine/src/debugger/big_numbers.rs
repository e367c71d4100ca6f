//! `BigInteger` and `BigDecimal`, as their `toString` gives them.

use std::fmt::Write;

use siphon_core::{Ref, Vm};
use siphon_inspect::fields::{number, reference};

/// Finding the digits takes time by the square of their number, so beyond this many there must be room to show them.
const CHEAP_DIGITS: usize = 3000;
/// Nine decimal digits fit in a word.
const BILLION: u64 = 1_000_000_000;

/// The text may be longer than `room`. For a huge number it is an estimate that ends in an ellipsis.
pub fn integer(vm: &Vm, object: Ref, room: usize) -> Option<String> {
    scaled(vm, object, 0, room)
}

pub fn decimal(vm: &Vm, object: Ref, room: usize) -> Option<String> {
    let scale = number(vm, object, "scale")?;
    match number(vm, object, "intCompact")? {
        i64::MIN => scaled(vm, reference(vm, object, "intVal")?, scale, room),
        compact => Some(sign(compact).to_owned() + &place_point(compact.unsigned_abs().to_string(), scale)),
    }
}

fn sign(value: i64) -> &'static str {
    if value < 0 { "-" } else { "" }
}

fn scaled(vm: &Vm, integer: Ref, scale: i64, room: usize) -> Option<String> {
    let sign = sign(number(vm, integer, "signum")?);
    // The most significant word is first.
    let magnitude = reference(vm, integer, "mag")?;
    let length = vm.array_length(magnitude);
    let word = |index| vm.element::<i32>(magnitude, index) as u32;
    let digits_per_word = 32.0 * 2f64.log10();
    if f64::from(length) * digits_per_word <= room.max(CHEAP_DIGITS) as f64 {
        return Some(sign.to_owned() + &place_point(digits((0..length).map(word).collect()), scale));
    }
    let leading = f64::from(word(0)) + f64::from(word(1)) / 2f64.powi(32);
    let logarithm = leading.log10() + f64::from(length - 1) * digits_per_word;
    Some(format!("about {sign}{:.4}E{}…", 10f64.powf(logarithm.fract()), logarithm as i64 - scale))
}

/// Long division by a billion leaves nine digits at a time, from the right.
fn digits(mut words: Vec<u32>) -> String {
    let mut groups = Vec::new();
    let mut rest = &mut words[..];
    while let Some(first) = rest.iter().position(|&word| word != 0) {
        rest = &mut rest[first..];
        let mut remainder = 0;
        for word in rest.iter_mut() {
            let dividend = remainder << 32 | u64::from(*word);
            *word = (dividend / BILLION) as u32;
            remainder = dividend % BILLION;
        }
        groups.push(remainder);
    }
    let mut text = groups.pop().unwrap_or(0).to_string();
    for group in groups.iter().rev() {
        write!(text, "{group:09}").expect("a string takes any text");
    }
    text
}

fn place_point(mut digits: String, scale: i64) -> String {
    let before_point = digits.len() as i64 - scale;
    let exponent = before_point - 1;
    if scale < 0 || exponent < -6 {
        let (first, rest) = digits.split_at(1);
        return format!("{first}{}{rest}E{exponent:+}", if rest.is_empty() { "" } else { "." });
    }
    if before_point <= 0 {
        return format!("0.{}{digits}", "0".repeat(-before_point as usize));
    }
    if scale > 0 {
        digits.insert(before_point as usize, '.');
    }
    digits
}
