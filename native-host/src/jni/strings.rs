//! Strings. C gets copies, as UTF-16 or in the modified UTF-8 of class files.

use std::ops::Range;

use siphon_classfile::modified_utf8;
use siphon_core::layout::array;
use siphon_core::{Ref, Throw, Vm};

use super::Env;
use super::arrays::{lend, take_back};
use super::foreign::Pointer;
use super::values::Object;
use crate::call::{Outcome, allocate_string, wrong};

/// C often has standard UTF-8, which differs beyond U+FFFF.
pub fn decode(bytes: &[u8]) -> Vec<u16> {
    modified_utf8::decode(bytes, true)
        .unwrap_or_else(|| String::from_utf8_lossy(bytes).encode_utf16().collect())
}

fn encode(units: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(units.len());
    for &unit in units {
        let tail = |shift: u16| 0x80 | (unit >> shift) as u8 & 0x3f;
        match unit {
            0x01..=0x7f => bytes.push(unit as u8),
            0 | 0x80..=0x7ff => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
    bytes
}

pub fn text(pointer: Pointer) -> Option<String> {
    pointer.text().map(|bytes| String::from_utf16_lossy(&decode(&bytes)))
}

pub fn required_text(pointer: Pointer) -> Outcome<String> {
    text(pointer).map_or_else(|| wrong("a name is NULL"), Ok)
}

fn to_bytes(units: &[u16]) -> Vec<u8> {
    units.iter().flat_map(|unit| unit.to_le_bytes()).collect()
}

fn to_units(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
}

/// The characters of a string, which has one byte for each if they are all Latin-1.
struct Characters {
    value: Ref,
    is_wide: bool,
    length: u32,
}

impl Characters {
    fn of(vm: &mut Vm, env: &Env, string: Object) -> Outcome<Characters> {
        let string = env.instance(vm, string, "java/lang/String")?;
        let value = vm.get::<Ref>(string, "value");
        let is_wide = vm.get::<u8>(string, "coder") != 0;
        // `AllocObject` makes a string without any.
        let length = value.to_option().map_or(0, |value| vm.array_length(value) >> u32::from(is_wide));
        Ok(Characters { value, is_wide, length })
    }

    fn all(&self, vm: &Vm) -> Vec<u16> {
        self.read(vm, 0..self.length)
    }

    fn region(&self, vm: &Vm, start: i32, length: i32) -> Outcome<Vec<u16>> {
        if start < 0 || length < 0 || start as u32 + length as u32 > self.length {
            return Err(Throw::without_message("java/lang/StringIndexOutOfBoundsException").into());
        }
        Ok(self.read(vm, start as u32..start as u32 + length as u32))
    }

    fn read(&self, vm: &Vm, range: Range<u32>) -> Vec<u16> {
        let start = self.value.address() + array::ELEMENTS;
        let shift = u32::from(self.is_wide);
        let bytes = vm.read_bytes(start + (range.start << shift), (range.end - range.start) << shift);
        if self.is_wide { to_units(&bytes) } else { bytes.into_iter().map(u16::from).collect() }
    }
}

pub extern "C" fn new_string(env: &Env, units: Pointer, length: i32) -> Object {
    env.with_vm("NewString", move |vm, env| {
        let Ok(length) = usize::try_from(length) else { return wrong("the length is negative") };
        allocate_string(vm, &to_units(&units.read(2 * length)?)).map(|string| env.new_local(vm, string))
    })
}

pub extern "C" fn new_string_utf(env: &Env, bytes: Pointer) -> Object {
    let Some(units) = bytes.text().as_deref().map(decode) else { return Object::NULL };
    env.with_vm("NewStringUTF", move |vm, env| {
        allocate_string(vm, &units).map(|string| env.new_local(vm, string))
    })
}

pub extern "C" fn get_string_length(env: &Env, string: Object) -> i32 {
    env.with_vm("GetStringLength", move |vm, env| Ok(Characters::of(vm, env, string)?.length as i32))
}

pub extern "C" fn get_string_utf_length(env: &Env, string: Object) -> i32 {
    utf_length(env, "GetStringUTFLength", string).min(i32::MAX.into()) as i32
}

pub extern "C" fn get_string_utf_length_as_long(env: &Env, string: Object) -> i64 {
    utf_length(env, "GetStringUTFLengthAsLong", string)
}

fn utf_length(env: &Env, function: &str, string: Object) -> i64 {
    env.with_vm(function, move |vm, env| Ok(encode(&Characters::of(vm, env, string)?.all(vm)).len() as i64))
}

pub extern "C" fn get_string_chars(env: &Env, string: Object, is_copy: Pointer) -> Pointer {
    copy(env, "GetStringChars", string, is_copy, to_bytes)
}

pub extern "C" fn get_string_critical(env: &Env, string: Object, is_copy: Pointer) -> Pointer {
    copy(env, "GetStringCritical", string, is_copy, to_bytes)
}

pub extern "C" fn get_string_utf_chars(env: &Env, string: Object, is_copy: Pointer) -> Pointer {
    copy(env, "GetStringUTFChars", string, is_copy, encode)
}

fn copy(
    env: &Env,
    function: &str,
    string: Object,
    is_copy: Pointer,
    encode: fn(&[u16]) -> Vec<u8>,
) -> Pointer {
    env.with_vm(function, move |vm, env| {
        let bytes = encode(&Characters::of(vm, env, string)?.all(vm));
        let copy = lend(env, bytes.len(), None, is_copy)?;
        copy.fill(&bytes);
        Ok(copy)
    })
}

pub extern "C" fn release_string_chars(env: &Env, _string: Object, copy: Pointer) {
    release(env, "ReleaseStringChars", copy);
}

pub extern "C" fn release_string_critical(env: &Env, _string: Object, copy: Pointer) {
    release(env, "ReleaseStringCritical", copy);
}

pub extern "C" fn release_string_utf_chars(env: &Env, _string: Object, copy: Pointer) {
    release(env, "ReleaseStringUTFChars", copy);
}

fn release(env: &Env, function: &str, copy: Pointer) {
    if copy.address() != 0 {
        env.settle(function, take_back(env, copy).map(drop));
    }
}

pub extern "C" fn get_string_region(env: &Env, string: Object, start: i32, length: i32, buffer: Pointer) {
    env.with_vm("GetStringRegion", move |vm, env| {
        let bytes = to_bytes(&Characters::of(vm, env, string)?.region(vm, start, length)?);
        buffer.write(&bytes)
    })
}

/// The specification promises no zero at the end, but HotSpot writes one and libraries rely on it.
pub extern "C" fn get_string_utf_region(env: &Env, string: Object, start: i32, length: i32, buffer: Pointer) {
    env.with_vm("GetStringUTFRegion", move |vm, env| {
        let bytes = encode(&Characters::of(vm, env, string)?.region(vm, start, length)?);
        buffer.write(&bytes)?;
        buffer.offset(bytes.len()).fill(&[0]);
        Ok(())
    })
}
