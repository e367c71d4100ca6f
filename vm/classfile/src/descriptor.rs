//! Descriptors: types written as text, such as `[I` for `int[]` and `(IJ)V` for `void f(int, long)` (JVMS
//! 4.3).
//!
//! The parser checks every descriptor in a class file, so the functions here take well-formed ones for
//! granted.

use crate::{BasicType, Kind};

/// The limit on an array type's dimensions.
pub(crate) const MAX_DIMENSIONS: usize = 255;
/// The limit on the slots that a method's parameters take, `this` included.
pub(crate) const MAX_PARAMETER_SLOTS: u16 = 255;

/// The field descriptor of each parameter, from left to right.
pub fn parameters(method_descriptor: &str) -> Parameters<'_> {
    Parameters { rest: method_descriptor.get(1..).unwrap_or_default() }
}

/// The iterator behind [`parameters`].
#[derive(Clone, Debug)]
pub struct Parameters<'a> {
    rest: &'a str,
}

impl<'a> Iterator for Parameters<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (parameter, rest) = self.rest.split_at(leading_type_length(self.rest)?);
        self.rest = rest;
        Some(parameter)
    }
}

/// The field descriptor of the result, or `V`.
pub fn return_type(method_descriptor: &str) -> &str {
    // A class name may contain `)`, so a search for that would not do.
    let mut parameters = parameters(method_descriptor);
    parameters.by_ref().for_each(drop);
    parameters.rest.strip_prefix(')').unwrap_or_default()
}

/// The kind of the result, or `None` for `void`.
pub fn return_kind(method_descriptor: &str) -> Option<Kind> {
    // Any other descriptor ends in a primitive type's letter or in `;`.
    (!method_descriptor.ends_with('V')).then(|| Kind::of(return_type(method_descriptor)))
}

/// The slots that the parameters take, without `this`.
pub fn parameter_slots(method_descriptor: &str) -> u16 {
    parameters(method_descriptor).map(|parameter| Kind::of(parameter).slots()).fold(0, u16::saturating_add)
}

/// A field descriptor, or `V`, as Java source spells it: `java.lang.String[]`.
pub fn java_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match BasicType::of(element) {
        _ if element == "V" => "void",
        BasicType::Reference => class_name(element),
        primitive => primitive.name(),
    };
    name.replace('/', ".") + &"[]".repeat(descriptor.len() - element.len())
}

/// A reference type as `Class` constants spell it: `Lp/C;` becomes `p/C`, and an array stays as it is.
pub fn class_name(field_descriptor: &str) -> &str {
    field_descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or(field_descriptor)
}

pub(crate) fn is_field_descriptor(text: &str) -> bool {
    leading_type_length(text) == Some(text.len())
}

/// Whether any text is well formed like `(IJ)V`, with parameters that take at most 255 slots.
pub fn is_method_descriptor(text: &str) -> bool {
    let result = return_type(text);
    text.starts_with('(')
        && (result == "V" || is_field_descriptor(result))
        && parameter_slots(text) <= MAX_PARAMETER_SLOTS
}

/// The length of the field descriptor that starts `text`, if one does.
fn leading_type_length(text: &str) -> Option<usize> {
    let dimensions = text.bytes().take_while(|&byte| byte == b'[').count();
    let element_length = match text.as_bytes().get(dimensions)? {
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' => 1,
        b'L' => text[dimensions..].find(';').filter(|&end| end > 1)? + 1,
        _ => return None,
    };
    (dimensions <= MAX_DIMENSIONS).then_some(dimensions + element_length)
}
