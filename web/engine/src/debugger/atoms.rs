//! An *atom* is an object that stands for one value, such as a string, a box or a date. Its text says more than the
//! fields that the library has given it.

use siphon_core::{Ref, Vm};
use siphon_inspect::fields::{self, is_a, number, reference};
use siphon_protocol::debugger::Text;

use super::values::class_title;
use super::{big_numbers, dates, literals};

/// In about `room` characters. `None` for any other object, and for one whose constructor has not run.
pub fn text(vm: &Vm, object: Ref, room: usize) -> Option<Text> {
    let whole = |text| Text { text, is_cut: false };
    let string = |name| characters(vm, reference(vm, object, name)?, room);
    let quoted = |inner: Text| Text { text: literals::quoted('"', &inner.text), ..inner };
    if let Some((basic_type, value)) = vm.unbox(object) {
        return Some(whole(literals::primitive(value, Some(basic_type))));
    }
    match fields::library_name(vm, object) {
        "java/lang/String" | "java/lang/StringBuilder" | "java/lang/StringBuffer" => {
            characters(vm, object, room).map(quoted)
        }
        "java/lang/Class" => Some(whole(format!("{}.class", class_title(vm, vm.class_of_mirror(object))))),
        "java/math/BigInteger" => big_numbers::integer(vm, object, room).map(|digits| cut(digits, room)),
        "java/math/BigDecimal" => big_numbers::decimal(vm, object, room).map(|digits| cut(digits, room)),
        "java/util/UUID" => {
            Some(whole(uuid(number(vm, object, "mostSigBits")?, number(vm, object, "leastSigBits")?)))
        }
        "java/util/regex/Pattern" => string("pattern"),
        "java/io/File" => string("path"),
        "sun/nio/fs/UnixPath" => {
            let bytes: Vec<u8> = vm.elements(reference(vm, object, "path")?);
            Some(cut(String::from_utf8_lossy(&bytes).into(), room))
        }
        _ if is_a(vm, object, "java/lang/Enum") => string("name"),
        _ if is_a(vm, object, "java/lang/Thread") => {
            string("name").map(quoted).map(|name| Text { text: format!("thread {}", name.text), ..name })
        }
        _ => dates::text(vm, object).map(whole),
    }
}

pub fn cut(mut text: String, room: usize) -> Text {
    if text.len() > room {
        text.replace_range(text.floor_char_boundary(room).., "…");
    }
    Text { is_cut: text.ends_with('…'), text }
}

/// Those of a string or a string builder.
pub fn characters(vm: &Vm, object: Ref, room: usize) -> Option<Text> {
    let bytes = reference(vm, object, "value")?;
    let is_wide = number(vm, object, "coder")? != 0;
    let capacity = vm.array_length(bytes) >> u32::from(is_wide);
    let length = number(vm, object, "count").map_or(capacity, |count| capacity.min(count as u32));
    let byte = |index| u16::from(vm.element::<u8>(bytes, index));
    let unit = |index| if is_wide { byte(2 * index) | byte(2 * index + 1) << 8 } else { byte(index) };
    let units: Vec<u16> = (0..length).take(room).map(unit).collect();
    let is_cut = units.len() < length as usize;
    Some(Text { text: String::from_utf16_lossy(&units) + if is_cut { "…" } else { "" }, is_cut })
}

fn uuid(high: i64, low: i64) -> String {
    let mut text = format!("{high:016x}{low:016x}");
    for index in [20, 16, 12, 8] {
        text.insert(index, '-');
    }
    text
}
