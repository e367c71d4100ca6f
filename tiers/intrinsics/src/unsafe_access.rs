//! The accessors of `Unsafe`, whose arguments start with the receiver, an object and an offset.
//!
//! Threads are switched only at sites, so every access to the heap is atomic and ordered as it is. Off the heap, C or
//! another process may be at work too. So there the host makes the atomic accesses, and all outside linear memory.

use std::sync::{Mutex, PoisonError};

use siphon_classfile::{BasicType, Condition, Operator, descriptor};
use siphon_emit::{Assembler, Label, Likelihood, Operand};
use siphon_jit::{Helper, OffHeapAccess, Signature};
use siphon_layout::global;
use wasm_encoder::Instruction::*;
use wasm_encoder::{BlockType, ValType};

use crate::arrays::move_bytes;
use crate::vectors::Vectors;
use crate::{Access, Call, Effects, Intrinsic};

/// Wasm counts memory in pages of 64 KiB.
const PAGE_SHIFT: i64 = 16;

/// What an accessor does at its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accessor {
    /// Loads.
    Get,
    /// Stores its last argument.
    Put,
    /// Stores its last argument if it finds the one before, and says whether it has.
    CompareAndSet,
    /// Likewise, but gives what it has found.
    CompareAndExchange,
    /// Stores, and gives the old value.
    GetAndSet,
    /// Adds, and gives the old value.
    GetAndAdd,
}

impl Intrinsic {
    /// The row for a call that is known to touch no more than `access`. If it `is_linear`, an accessor's address is
    /// known to be in linear memory. Equal arguments give the same row.
    pub fn confined_to(&'static self, access: Access, is_linear: bool) -> &'static Intrinsic {
        type Key = (&'static Intrinsic, Access, bool);
        static MADE: Mutex<Vec<(Key, &'static Intrinsic)>> = Mutex::new(Vec::new());
        let key = (self, access, is_linear);
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, row)) = made.iter().find(|entry| entry.0 == key) {
            return row;
        }
        let confine = |wide: Access| if wide == Access::Nothing { wide } else { access };
        let effects = Effects { reads: confine(self.effects.reads), writes: confine(self.effects.writes) };
        let is_partial = self.is_partial && !is_linear;
        let row = Box::leak(Box::new(Intrinsic { effects, is_partial, is_linear, ..*self }));
        made.push((key, row));
        row
    }
}

/// False for the constant offset of a field.
pub fn may_be_off_heap(offset: Operand) -> bool {
    !matches!(offset, Operand::Constant(_, offset) if offset >> 32 == 0)
}

fn high_half(asm: &mut Assembler, address: Operand) -> &mut Assembler {
    asm.push(address).op(I64Const(32)).op(I64ShrU).op(I32WrapI64)
}

/// Jumps to `outside` unless the address is in linear memory.
pub fn check_linear(asm: &mut Assembler, address: Operand, outside: Label) {
    let high = high_half(asm, address).hold();
    let inside = asm.label();
    // Only a static field, or what the boot image has allocated, comes without the origin.
    let other = asm.aside(|asm| asm.push(high).branch(outside, Likelihood::Unlikely).jump(inside));
    asm.push(high).load_global(global::ORIGIN).op(I32Ne).escape_if(other).continue_in(inside);
}

/// Likewise for an offset in an object, which is an address only if that is null.
fn check_place(asm: &mut Assembler, object: Operand, offset: Operand, outside: Label) {
    let inside = asm.label();
    if object != Operand::NULL {
        asm.push(object).branch(inside, Likelihood::Unknown);
    }
    check_linear(asm, offset, outside);
    asm.continue_in(inside);
}

/// Where in linear memory to make the access. With a null object, the offset is an address itself.
fn address(asm: &mut Assembler, x: &Call, basic_type: BasicType, access: OffHeapAccess) -> Operand {
    let address = asm.local(ValType::I32);
    asm.push(x[1]).push(x[2]).op(I32WrapI64).op(I32Add).set(address);
    if basic_type == BasicType::Reference || x.row.is_linear || !may_be_off_heap(x[2]) {
        return address.into();
    }
    // A call of the host, even one that is never made, costs a loop its registers.
    if x.row.is_partial {
        check_place(asm, x[1], x[2], x.otherwise());
        return address.into();
    }
    let done = asm.label();
    let by_host = asm.aside(|asm| {
        for (&value, place) in x[3..].iter().zip(global::OPERANDS) {
            asm.int(0).push(value).store(basic_type, place);
        }
        high_half(asm.push(address), x[2]).word(basic_type.size()).word(access as u32);
        asm.call_helper(Helper::AccessOffHeap, 4).op(I32WrapI64).set(address).jump(done);
    });
    let is_plain =
        matches!(access, OffHeapAccess::Load | OffHeapAccess::Store) && !x.row.name.ends_with("Volatile");
    if is_plain {
        check_place(asm, x[1], x[2], by_host);
    } else {
        high_half(asm, x[2]).escape_if(by_host);
    }
    asm.continue_in(done);
    address.into()
}

pub fn get<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let basic_type = BasicType::of(descriptor::return_type(x.row.descriptor));
    let address = address(asm, x, basic_type, OffHeapAccess::Load);
    asm.push(address).load(basic_type, 0);
    if basic_type == BasicType::Boolean { asm.int(0).op(I32Ne) } else { asm }
}

pub fn put<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let basic_type = BasicType::of(x.parameter(2));
    let address = address(asm, x, basic_type, OffHeapAccess::Store);
    asm.store_field(basic_type, address, 0, x[3]);
    asm
}

/// Gives the type, the address and the old value.
fn read(asm: &mut Assembler, x: &Call, access: OffHeapAccess) -> (BasicType, Operand, Operand) {
    let basic_type = BasicType::of(x.parameter(2));
    let address = address(asm, x, basic_type, access);
    let old = asm.local(Signature::value_type(basic_type.kind()));
    asm.push(address).load(basic_type, 0).set(old);
    (basic_type, address, old.into())
}

pub fn compare_and_exchange<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let (basic_type, address, old) = read(asm, x, OffHeapAccess::CompareAndExchange);
    asm.test(basic_type.kind(), Condition::Equal, old, x[3]).op(If(BlockType::Empty));
    asm.store_field(basic_type, address, 0, x[4]);
    asm.op(End).push(old)
}

pub fn compare_and_set<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    compare_and_exchange(asm, x).push(x[3]).op(if x.parameter(2) == "J" { I64Eq } else { I32Eq })
}

pub fn get_and_set<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let (basic_type, address, old) = read(asm, x, OffHeapAccess::Exchange);
    asm.store_field(basic_type, address, 0, x[3]);
    asm.push(old)
}

pub fn get_and_add<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let (basic_type, address, old) = read(asm, x, OffHeapAccess::Add);
    asm.push(address).binary(basic_type.kind(), Operator::Add, old, x[3]).store(basic_type, 0).push(old)
}

/// Gives the start of a range, or escapes unless all of it is in linear memory.
fn linear_range(asm: &mut Assembler, x: &Call, object: Operand, offset: Operand, size: Operand) -> Operand {
    check_place(asm, object, offset, x.otherwise());
    let start = asm.push(object).push(offset).op(I32WrapI64).op(I32Add).hold();
    asm.push(size).op(MemorySize(0)).op(I64ExtendI32U).op(I64Const(PAGE_SHIFT)).op(I64Shl);
    asm.push(start).op(I64ExtendI32U).op(I64Sub).op(I64GeS).escape_if(x.otherwise());
    start
}

/// `copyMemory0`
pub fn copy<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let source = linear_range(asm, x, x[1], x[2], x[5]);
    let destination = linear_range(asm, x, x[3], x[4], x[5]);
    let size = asm.push(x[5]).op(I32WrapI64).hold();
    move_bytes(asm, source, destination, size);
    asm
}

/// `setMemory0`
pub fn fill<'a>(asm: &'a mut Assembler, x: &Call) -> &'a mut Assembler {
    let start = linear_range(asm, x, x[1], x[2], x[3]);
    let size = asm.push(x[3]).op(I32WrapI64).hold();
    asm.charge_for_bytes(size);
    asm.push_all(&[start, x[4], size]).op(MemoryFill(0))
}
