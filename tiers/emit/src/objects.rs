//! Fields, arrays and allocation, by the numbers in [`siphon_layout`].
//!
//! Address zero is readable, so nothing here notices null by trapping. But what lies there is all zeros: null
//! looks like an array of length zero, whose class is no subtype of anything.

use siphon_classfile::{BasicType, Kind};
use siphon_jit::ClassInfo;
use siphon_layout::{Address, CARD_SHIFT, CARDS, array, class, global, object};
use wasm_encoder::Instruction::*;
use wasm_encoder::ValType;

use crate::assembler::Scratch;
use crate::{Assembler, Label, Likelihood, Operand};

/// With longer sides, a matrix may be larger than any array that is allocated inline.
const MAX_MATRIX_LENGTH: u32 = 255;

impl Assembler {
    /// Gives the address of an object's class record.
    pub fn class_of(&mut self, object: Operand) -> &mut Self {
        self.push(object).load_word(object::CLASS)
    }

    /// Stores in a field, with the write barrier. With a null object, the offset is a static field's address.
    pub fn store_field(&mut self, basic_type: BasicType, object: Operand, offset: u32, value: Operand) {
        self.push(object).push(value);
        if basic_type == BasicType::Boolean {
            self.convert(Kind::Int, basic_type);
        }
        self.store(basic_type, offset);
        if basic_type == BasicType::Reference && value != Operand::NULL {
            self.push(object).word(offset).op(I32Add).word(CARD_SHIFT).op(I32ShrU);
            self.int(1).store(BasicType::Byte, CARDS);
        }
    }

    /// Takes an address, and gives an operand for it that lasts until the end of the Java instruction.
    pub fn hold_address(&mut self) -> Operand {
        let address = self.scratch(Scratch::Address);
        self.set(address);
        address.into()
    }

    /// Gives the number of elements, which is zero for null.
    pub fn array_length(&mut self, array: Operand) -> &mut Self {
        self.push(array).load_word(array::LENGTH)
    }

    /// Escapes if the array is null too.
    pub fn check_bounds(&mut self, array: Operand, index: Operand, throws: Label) {
        self.push(index).array_length(array).op(I32GeU).escape_if(throws);
    }

    /// Gives an element. The caller must have [checked the bounds](Self::check_bounds).
    pub fn load_element(&mut self, element: BasicType, array: Operand, index: Operand) -> &mut Self {
        self.shifted_array(element, array, index).load(element, array::ELEMENTS)
    }

    /// Gives an address from which the element with this index is as far as the first one is from the array's.
    pub fn shifted_array(&mut self, element: BasicType, array: Operand, index: Operand) -> &mut Self {
        self.push(array).scale(element, index).op(I32Add)
    }

    /// Stores an element, with the write barrier. The caller must have checked the bounds, and a reference's class.
    pub fn store_element(&mut self, element: BasicType, array: Operand, index: Operand, value: Operand) {
        let address = self.shifted_array(element, array, index).hold_address();
        self.store_field(element, address, array::ELEMENTS, value);
    }

    /// What `bastore` does, which serves two classes of array. `booleans` is the record of `boolean[]`.
    pub fn store_byte_or_boolean(
        &mut self,
        booleans: Address,
        array: Operand,
        index: Operand,
        value: Operand,
    ) {
        self.push(array).push(index).op(I32Add).push(value);
        if !matches!(value, Operand::Constant(_, 0 | 1)) {
            self.int(1).int(-1).class_of(array).word(booleans).op(I32Eq).op(Select).op(I32And);
        }
        self.store(BasicType::Byte, array::ELEMENTS);
    }

    fn scale(&mut self, element: BasicType, count: Operand) -> &mut Self {
        match element.size().ilog2() {
            0 => self.push(count),
            shift => self.push(count).word(shift).op(I32Shl),
        }
    }

    /// Allocates in the nursery, or escapes if that is full. The operand lasts until the next allocation,
    /// store of an element or lock.
    pub fn allocate_instance(&mut self, class: &ClassInfo, slow: Label) -> Operand {
        self.word(class.instance_size).bump(Operand::word(class.record), slow)
    }

    /// Likewise. A negative or very large length escapes too.
    pub fn allocate_array(
        &mut self,
        class: &ClassInfo,
        element: BasicType,
        length: Operand,
        slow: Label,
    ) -> Operand {
        self.allocate_any_array(Operand::word(class.record), Some(element), length, slow)
    }

    /// Likewise for a class that is only known by its record, and whose elements may be unknown.
    pub fn allocate_any_array(
        &mut self,
        record: Operand,
        element: Option<BasicType>,
        length: Operand,
        slow: Label,
    ) -> Operand {
        self.has_bulk_work |= !matches!(length, Operand::Constant(_, ..=1024));
        self.push(length).word(array::MAX_INLINE_LENGTH).op(I32GtU).escape_if(slow);
        match element {
            Some(element) => self.scale(element, length),
            None => self.push(length).push(record).load_word(class::ELEMENT_SIZE).op(I32Mul),
        };
        let array = self.array_size().bump(record, slow);
        self.push(array).push(length).store_word(array::LENGTH);
        array
    }

    /// Allocates an array and its rows in one piece, or escapes. The classes are that of the whole, and that of a row.
    pub fn allocate_matrix(
        &mut self,
        classes: [&ClassInfo; 2],
        element: BasicType,
        lengths: [Operand; 2],
        slow: Label,
    ) -> Operand {
        let [rows, columns] = lengths;
        let [matrix, row, row_size, index] = [(); 4].map(|()| self.local(ValType::I32));
        self.has_bulk_work = true;
        self.push(rows).push(columns).op(I32Or).word(MAX_MATRIX_LENGTH).op(I32GtU).escape_if(slow);
        self.scale(element, columns).array_size().set(row_size);
        self.scale(BasicType::Reference, rows).array_size().tee(row);
        self.push(rows).push(row_size).op(I32Mul).op(I32Add);
        let start = self.bump(Operand::word(classes[0].record), slow);
        self.push(start).tee(matrix).push(rows).store_word(array::LENGTH);
        self.push(matrix).push(row).op(I32Add).set(row).int(0).set(index);

        let [again, done] = [self.label(), self.label()];
        self.push(rows).op(I32Eqz).branch(done, Likelihood::Unlikely).continue_in(again);
        self.push(row).word(classes[1].record).store_word(object::CLASS);
        self.push(row).push(columns).store_word(array::LENGTH);
        // Both are in the nursery, so no card is marked.
        self.shifted_array(BasicType::Reference, matrix.into(), index.into())
            .push(row)
            .store_word(array::ELEMENTS);
        self.push(row).push(row_size).op(I32Add).set(row);
        self.push(index).int(1).op(I32Add).tee(index).push(rows).op(I32LtU);
        self.branch(again, Likelihood::Unknown).continue_in(done);
        matrix.into()
    }

    /// Takes the size of an array's elements, and gives that of the array.
    fn array_size(&mut self) -> &mut Self {
        self.word(array::ELEMENTS + object::ALIGNMENT - 1)
            .op(I32Add)
            .word(!(object::ALIGNMENT - 1))
            .op(I32And)
    }

    /// Takes a size. Free memory is already zeroed, so the class is all that an object lacks.
    fn bump(&mut self, record: Operand, slow: Label) -> Operand {
        let object = self.scratch(Scratch::Address);
        let end = self.scratch(Scratch::Answer);
        self.load_global(global::ALLOCATION_TOP).tee(object).op(I32Add).tee(end);
        self.load_global(global::ALLOCATION_LIMIT).op(I32GtU).escape_if(slow);
        self.store_global(global::ALLOCATION_TOP, end);
        self.push(object).push(record).store_word(object::CLASS);
        object.into()
    }
}
