//! Loops over memory, 16 bytes at a time, with Wasm's SIMD instructions.
//!
//! No loop has a scalar tail. The last step reads past the end, and ignores those bytes or writes them back as they
//! were. That is safe because memory goes on after every array, and no other thread runs meanwhile.

use siphon_classfile::BasicType;
use siphon_emit::{Assembler, Label, Likelihood, Local, Operand};
use siphon_layout::array;
use wasm_encoder::Instruction::*;
use wasm_encoder::{MemArg, MemArgTarget, ValType};

pub const WIDTH: i32 = 16;
pub const UNALIGNED: MemArg = MemArg { offset: 0, align: 0, target: MemArgTarget::Memory(0), ordering: None };

/// Steps that the rows share.
pub trait Vectors {
    /// Takes an int, and keeps it in a new local.
    fn hold(&mut self) -> Operand;

    fn hold_vector(&mut self) -> Operand;

    fn add(&mut self, left: Operand, right: Operand) -> &mut Self;

    fn minimum(&mut self, left: Operand, right: Operand) -> &mut Self;

    fn advance(&mut self, local: Local, step: i32) -> &mut Self;

    /// The size of so many elements.
    fn size_of(&mut self, element: BasicType, count: Operand) -> Operand;

    fn element_address(&mut self, element: BasicType, array: Operand, index: Operand) -> Operand;

    /// Gives whether `count` elements from `index` on are not all in the array. An array of bytes may be taken to
    /// hold chars.
    fn is_outside(&mut self, array: Operand, holds_chars: bool, index: Operand, count: Operand) -> &mut Self;

    /// Gives the vector at an offset from an address.
    fn vector_at(&mut self, address: Operand, offset: Operand) -> &mut Self;

    /// Takes a vector, and stores its first `size` bytes, which are 16 at most.
    fn store_first(&mut self, address: Operand, size: Operand);

    /// Writes a loop whose test is at the top. `test` gives whether to go on.
    fn repeat_while(&mut self, test: impl Fn(&mut Self) -> &mut Self, body: impl FnOnce(&mut Self));

    /// The offset of the first of `size` bytes that `matches`, or else `size`. `matches` gives a vector for an
    /// offset, in which the highest bit of a byte says yes.
    fn search(&mut self, size: Operand, matches: impl FnOnce(&mut Self, Operand) -> &mut Self) -> Operand;

    /// The offset of the first byte that differs, or else `size`.
    fn mismatch(&mut self, left: Operand, right: Operand, size: Operand) -> Operand;

    /// Writes `size` bytes. `bytes` gives the vector for an offset.
    fn write(&mut self, address: Operand, size: Operand, bytes: impl Fn(&mut Self, Operand) -> &mut Self);

    /// Starts a loop, and gives the label with which to repeat it.
    fn loop_header(&mut self) -> Label;
}

impl Vectors for Assembler {
    fn hold(&mut self) -> Operand {
        let local = self.local(ValType::I32);
        self.set(local);
        local.into()
    }

    fn hold_vector(&mut self) -> Operand {
        let local = self.local(ValType::V128);
        self.set(local);
        local.into()
    }

    fn add(&mut self, left: Operand, right: Operand) -> &mut Self {
        self.push(left).push(right).op(I32Add)
    }

    fn minimum(&mut self, left: Operand, right: Operand) -> &mut Self {
        self.push_all(&[left, right, left, right]).op(I32LtS).op(Select)
    }

    fn advance(&mut self, local: Local, step: i32) -> &mut Self {
        self.push(local).int(step).op(I32Add).set(local)
    }

    fn size_of(&mut self, element: BasicType, count: Operand) -> Operand {
        match element.size().ilog2() {
            0 => count,
            shift => self.push(count).word(shift).op(I32Shl).hold(),
        }
    }

    fn element_address(&mut self, element: BasicType, array: Operand, index: Operand) -> Operand {
        let offset = self.size_of(element, index);
        self.add(array, offset).word(array::ELEMENTS).op(I32Add).hold()
    }

    fn is_outside(&mut self, array: Operand, holds_chars: bool, index: Operand, count: Operand) -> &mut Self {
        self.push(index).push(count).op(I32Or).int(0).op(I32LtS).add(index, count).array_length(array);
        if holds_chars {
            self.int(1).op(I32ShrU);
        }
        self.op(I32GtU).op(I32Or)
    }

    fn vector_at(&mut self, address: Operand, offset: Operand) -> &mut Self {
        self.add(address, offset).op(V128Load(UNALIGNED))
    }

    fn store_first(&mut self, address: Operand, size: Operand) {
        let vector = self.hold_vector();
        let lanes = i128::from_le_bytes(std::array::from_fn(|lane| lane as u8));
        self.push(address).push(vector).push(address).op(V128Load(UNALIGNED));
        self.push(size).op(I8x16Splat).op(V128Const(lanes)).op(I8x16GtS);
        self.op(V128Bitselect).op(V128Store(UNALIGNED));
    }

    fn repeat_while(&mut self, test: impl Fn(&mut Self) -> &mut Self, body: impl FnOnce(&mut Self)) {
        let done = self.label();
        test(self).op(I32Eqz).branch(done, Likelihood::Unknown);
        let again = self.loop_header();
        body(self);
        test(self).branch(again, Likelihood::Unknown).continue_in(done);
    }

    // ANCHOR: search
    fn search(&mut self, size: Operand, matches: impl FnOnce(&mut Self, Operand) -> &mut Self) -> Operand {
        let offset = self.local(ValType::I32);
        let bits = self.local(ValType::I32);
        let done = self.label();
        self.int(0).set(offset);

        let again = self.loop_header();
        matches(self, offset.into());
        self.op(I8x16Bitmask).tee(bits).branch(done, Likelihood::Unknown);
        self.advance(offset, WIDTH);
        self.push(offset).push(size).op(I32LtU).branch(again, Likelihood::Unknown);

        self.continue_in(done);
        let found = self.push(offset).push(bits).op(I32Ctz).op(I32Add).hold();
        self.charge_for_bytes(offset.into());
        self.push_all(&[found, size, found, size]).op(I32LtU).op(Select).hold()
    }
    // ANCHOR_END: search

    fn mismatch(&mut self, left: Operand, right: Operand, size: Operand) -> Operand {
        self.search(size, |asm, offset| asm.vector_at(left, offset).vector_at(right, offset).op(I8x16Ne))
    }

    fn write(&mut self, address: Operand, size: Operand, bytes: impl Fn(&mut Self, Operand) -> &mut Self) {
        let offset = self.local(ValType::I32);
        self.charge_for_bytes(size).int(0).set(offset).repeat_while(
            |asm| asm.push(offset).int(WIDTH).op(I32Add).push(size).op(I32LtU),
            |asm| {
                bytes(asm.add(address, offset.into()), offset.into()).op(V128Store(UNALIGNED));
                asm.advance(offset, WIDTH);
            },
        );
        let last = self.add(address, offset.into()).hold();
        let rest = self.push(size).push(offset).op(I32Sub).hold();
        bytes(self, offset.into()).store_first(last, rest);
    }

    fn loop_header(&mut self) -> Label {
        let header = self.label();
        self.continue_in(header);
        header
    }
}
