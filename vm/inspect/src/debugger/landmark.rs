//! Landmarks: how a detour knows that it has come to a step of the real run.
//!
//! The two count their steps differently, and their objects may have other addresses. But the program is in the same
//! state in both: the same calls at the same instructions, with equal values in the locals that the real run has kept.
//! If it is in such a state twice, the first counts, and nobody who looks at it can tell the difference.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};
use siphon_classfile::BasicType;
use siphon_core::layout::{array, global};
use siphon_core::{Address, Field, FrameValues, Held, MethodId, Strand, Value, Vm};

/// So many of the program's innermost calls are compared, if they are among so many of all.
const MAX_CALLS: usize = 32;
const MAX_FRAMES: usize = 512;
const MAX_ARRAY_BYTES: u32 = 256;

/// The state of the current thread, as far as it is the same in every tier.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Landmark {
    thread: Strand,
    /// Innermost first.
    calls: Vec<Call>,
    statics: u32,
    /// It is not compared, since compiled code allocates less.
    pub(super) allocation_top: Address,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Call {
    method: MethodId,
    bci: u16,
    /// Each with its slot.
    digests: Vec<(u16, u32)>,
}

impl Landmark {
    /// `None` if the current thread is in none of the program's own methods.
    pub fn here(vm: &Vm) -> Option<Landmark> {
        let calls =
            own_calls(vm).map(|(method, bci, read)| Call { method, bci, digests: digests(vm, &read()) });
        let calls: Vec<Call> = calls.collect();
        let statics = statics(vm, calls.first()?.method);
        Some(Landmark {
            thread: vm.current_strand(),
            calls,
            statics,
            allocation_top: vm.read(global::ALLOCATION_TOP),
        })
    }

    /// Whether the top frame, which is at this instruction, has reached it.
    pub(super) fn is_here(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        if self.calls.first().is_none_or(|call| (call.method, call.bci) != (method, bci)) {
            return false;
        }
        let mut calls = own_calls(vm);
        let is_next = |wanted: &Call| {
            let Some((_, _, read)) =
                calls.next().filter(|call| (call.0, call.1) == (wanted.method, wanted.bci))
            else {
                return false;
            };
            let frame = read();
            wanted
                .digests
                .iter()
                .all(|wanted| digest_of_local(vm, &frame, wanted.0).is_none_or(|digest| digest == wanted.1))
        };
        self.thread == vm.current_strand()
            && self.calls.iter().all(is_next)
            && calls.next().is_none()
            && self.statics == statics(vm, method)
    }

    /// Whether the top frame has reached it.
    pub fn is_reached(&self, vm: &Vm) -> bool {
        vm.frames(vm.current_thread()).next().is_some_and(|top| self.is_here(vm, top.method, top.bci))
    }
}

fn own_calls(vm: &Vm) -> impl Iterator<Item = (MethodId, u16, impl Fn() -> FrameValues)> {
    let thread = vm.current_thread();
    let all = vm.frames(thread).zip(vm.frame_readers(thread)).take(MAX_FRAMES);
    let own = all.filter(|(frame, _)| !vm.is_library_method(frame.method));
    own.map(|(frame, (_, read))| (frame.method, frame.bci, read)).take(MAX_CALLS)
}

fn digests(vm: &Vm, frame: &FrameValues) -> Vec<(u16, u32)> {
    frame.locals.iter().filter_map(|&(slot, _)| Some((slot, digest_of_local(vm, frame, slot)?))).collect()
}

/// `None` if the frame does not have the value.
fn digest_of_local(vm: &Vm, frame: &FrameValues, slot: u16) -> Option<u32> {
    let mut hasher = FxHasher::default();
    match frame.locals.iter().find(|local| local.0 == slot)?.1 {
        Held::Value(Value::Reference(object)) if !object.is_null() => {
            let class = vm.class_of(object);
            let address = object.address();
            match vm[class].component().map(|component| vm[component].basic_type()) {
                Some(BasicType::Reference) => vm.array_length(object).hash(&mut hasher),
                Some(element) => {
                    let size = vm.array_length(object) * element.size();
                    (size, vm.read_bytes(address + array::ELEMENTS, size.min(MAX_ARRAY_BYTES)))
                        .hash(&mut hasher);
                }
                None => {
                    let fields =
                        vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
                    // Compiled code may know a string's hash code without storing it.
                    for field in fields
                        .filter(|field| !field.access_flags.is_static() && !field.name.starts_with("hash"))
                    {
                        plain_bits(vm, address, field).hash(&mut hasher);
                    }
                }
            }
            class.hash(&mut hasher);
        }
        Held::Value(value) => number_bits(value).hash(&mut hasher),
        Held::Eliminated(_) | Held::Absent(_) => return None,
    }
    Some(hasher.finish() as u32)
}

/// Those of the method's class.
fn statics(vm: &Vm, method: MethodId) -> u32 {
    let mut hasher = FxHasher::default();
    for field in
        vm[vm[method].class].fields().map(|field| &vm[field]).filter(|field| field.access_flags.is_static())
    {
        plain_bits(vm, 0, field).hash(&mut hasher);
    }
    hasher.finish() as u32
}

fn plain_bits(vm: &Vm, base: Address, field: &Field) -> i64 {
    number_bits(vm.load_value(base + field.offset, field.basic_type))
}

/// Of a reference, only whether it is null. Tiers may differ in the bits of a NaN.
fn number_bits(value: Value) -> i64 {
    match value {
        Value::Reference(object) => object.is_null().into(),
        Value::Float(number) if number.is_nan() => -1,
        Value::Double(number) if number.is_nan() => -1,
        _ => value.bits(),
    }
}
