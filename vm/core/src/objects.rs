//! Objects, fields and arrays, as Rust code uses them.
//!
//! The `new_` functions never collect: when the nursery is full they use a reserve, and ask for a collection
//! at the next safepoint. So they suit what is small. The `allocate_` functions take any size, may collect,
//! and throw `OutOfMemoryError`.

use siphon_classfile::BasicType;

use crate::layout::{self, array, object};
use crate::{
    Address, ClassId, FieldId, Handle, Memory, Ref, Result, Rooted, Symbol, Throw, Value, Vm, well_known,
};

/// A Rust type that a field or an array element can have.
pub trait FieldType: Copy {
    const TYPE: BasicType;
    fn load(memory: Memory, address: Address) -> Self;
    fn store(self, memory: Memory, address: Address);
}

macro_rules! primitive_field_types {
    ($($type:ty: $basic:ident),*) => {$(
        impl FieldType for $type {
            const TYPE: BasicType = BasicType::$basic;
            #[inline]
            fn load(memory: Memory, address: Address) -> $type {
                memory.read(address)
            }
            #[inline]
            fn store(self, memory: Memory, address: Address) {
                memory.write(address, self);
            }
        }
    )*};
}
primitive_field_types!(i8: Byte, u8: Byte, u16: Char, i16: Short, i32: Int, i64: Long, f32: Float, f64: Double);

impl FieldType for bool {
    const TYPE: BasicType = BasicType::Boolean;
    fn load(memory: Memory, address: Address) -> bool {
        memory.read::<u8>(address) != 0
    }
    fn store(self, memory: Memory, address: Address) {
        memory.write(address, u8::from(self));
    }
}

impl FieldType for Ref {
    const TYPE: BasicType = BasicType::Reference;
    #[inline(always)]
    fn load(memory: Memory, address: Address) -> Ref {
        memory.read(address)
    }
    // ANCHOR: barrier
    /// This is the write barrier.
    #[inline(always)]
    fn store(self, memory: Memory, address: Address) {
        memory.write(address, self);
        memory.write(layout::CARDS + (address >> layout::CARD_SHIFT), 1u8);
    }
    // ANCHOR_END: barrier
}

impl Vm {
    pub fn handle(&mut self, object: Ref) -> Handle {
        self.handles.add(object)
    }

    pub fn root(&mut self, value: Value) -> Rooted {
        match value {
            Value::Reference(object) => Rooted::Reference(self.handle(object)),
            _ => Rooted::Primitive(value.kind(), value.bits()),
        }
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassId {
        self.class_at(self.memory.read(object.address() + object::CLASS))
    }

    /// False for null.
    pub fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        !object.is_null() && self.is_subtype(self.class_of(object), class)
    }

    pub fn identity_hash(&mut self, object: Ref) -> i32 {
        let address = object.address() + object::MARK;
        let mut mark: u32 = self.memory.read(address);
        while mark >> object::HASH_SHIFT == 0 {
            // Marsaglia's xorshift: the same hashes in every run.
            self.hash_state ^= self.hash_state << 13;
            self.hash_state ^= self.hash_state >> 17;
            self.hash_state ^= self.hash_state << 5;
            mark |= self.hash_state << object::HASH_SHIFT;
            self.memory.write(address, mark);
        }
        (mark >> object::HASH_SHIFT) as i32
    }

    /// Reads a field that the library's class declares. A subclass's field of the same name does not hide it.
    pub fn get<T: FieldType>(&self, object: Ref, name: &str) -> T {
        self.get_at(object, self.offset_of::<T>(self.class_of(object), name))
    }

    pub fn set<T: FieldType>(&self, object: Ref, name: &str, value: T) {
        self.set_at(object, self.offset_of::<T>(self.class_of(object), name), value);
    }

    pub fn get_static<T: FieldType>(&self, class: ClassId, name: &str) -> T {
        T::load(self.memory, self.offset_of::<T>(class, name))
    }

    pub fn set_static<T: FieldType>(&self, class: ClassId, name: &str, value: T) {
        value.store(self.memory, self.offset_of::<T>(class, name));
    }

    /// With a null object the offset is an address, as that of a static field is.
    #[inline]
    pub fn get_at<T: FieldType>(&self, object: Ref, offset: u32) -> T {
        T::load(self.memory, object.address().wrapping_add(offset))
    }

    #[inline]
    pub fn set_at<T: FieldType>(&self, object: Ref, offset: u32, value: T) {
        value.store(self.memory, object.address().wrapping_add(offset));
    }

    fn offset_of<T: FieldType>(&self, class: ClassId, name: &str) -> u32 {
        let field = self.library_field(class, name);
        assert_eq!(self[field].basic_type, T::TYPE, "the type of {}.{name}", self[class].name);
        self[field].offset
    }

    pub(crate) fn library_field(&self, class: ClassId, name: &str) -> FieldId {
        let symbol = Symbol::new(name);
        let declared = |class: ClassId| self[class].fields().find(|&field| self[field].name == symbol);
        let field = self.superclasses(class).filter_map(declared).last();
        field.unwrap_or_else(|| panic!("{} has no field {name}", self[class].name))
    }

    pub fn load_value(&self, address: Address, basic_type: BasicType) -> Value {
        match basic_type {
            BasicType::Boolean | BasicType::Byte => self.memory.read::<i8>(address).into(),
            BasicType::Char => self.memory.read::<u16>(address).into(),
            BasicType::Short => self.memory.read::<i16>(address).into(),
            _ => Value::from_slot(self.memory, address, basic_type.kind()),
        }
    }

    pub fn store_value(&self, address: Address, basic_type: BasicType, value: Value) {
        match basic_type {
            BasicType::Reference => value.reference().store(self.memory, address),
            BasicType::Boolean => self.memory.write(address, value.int() as u8 & 1),
            _ => self.memory.write_bytes(address, &value.bits().to_le_bytes()[..basic_type.size() as usize]),
        }
    }

    /// An instance with zeroed fields. The class need not be initialized.
    pub fn new_instance(&mut self, class: ClassId) -> Ref {
        let address = self.heap.allocate_without_collecting(self[class].instance_size);
        self.with_header(address, class)
    }

    /// May collect.
    pub fn allocate_instance(&mut self, class: ClassId) -> Result<Ref> {
        let address = self.allocate(self[class].instance_size.into())?;
        Ok(self.with_header(address, class))
    }

    pub fn new_array(&mut self, array_class: ClassId, length: usize) -> Ref {
        let address =
            self.heap.allocate_without_collecting(self.array_size(array_class, length as u32) as u32);
        self.memory.write(address + array::LENGTH, length as u32);
        self.with_header(address, array_class)
    }

    /// May collect.
    pub fn allocate_array(&mut self, array_class: ClassId, length: i32) -> Result<Ref> {
        if length < 0 {
            return Err(Throw::new(well_known::NEGATIVE_ARRAY_SIZE_EXCEPTION, length.to_string()));
        }
        if length > i32::MAX - 2 {
            return Err(self.exhausted("Requested array size exceeds VM limit"));
        }
        let address = self.allocate(self.array_size(array_class, length as u32))?;
        self.memory.write(address + array::LENGTH, length);
        Ok(self.with_header(address, array_class))
    }

    /// What `multianewarray` does. May collect.
    pub fn allocate_multi_array(&mut self, array_class: ClassId, lengths: &[i32]) -> Result<Ref> {
        let first = lengths.iter().copied().find(|&length| length < 0).unwrap_or(lengths[0]);
        let array = self.allocate_array(array_class, first)?;
        let (Some(component), [_, rest @ ..]) = (self[array_class].component(), lengths) else {
            return Ok(array);
        };
        if rest.is_empty() {
            return Ok(array);
        }
        let array = self.handle(array);
        for index in 0..first as u32 {
            let element = self.allocate_multi_array(component, rest)?;
            self.set_element(array.get(), index, element);
        }
        Ok(array.get())
    }

    /// A copy with its own identity. May collect.
    pub fn allocate_copy(&mut self, original: Ref) -> Result<Ref> {
        let (class, size) = (self.class_of(original), crate::heap::size_of(self.memory, original.address()));
        let (address, original) = match self.heap.allocate_young(size) {
            Some(address) => (address, original),
            None => {
                let original = self.handle(original);
                (self.allocate(size.into())?, original.get())
            }
        };
        let header = object::HEADER_SIZE;
        self.memory.copy(original.address() + header, address + header, size - header);
        self.mark_cards(address, size);
        Ok(self.with_header(address, class))
    }

    /// The write barrier for a whole range.
    pub fn mark_cards(&self, start: Address, length: u32) {
        let (first, last) = (start >> layout::CARD_SHIFT, (start + length) >> layout::CARD_SHIFT);
        self.memory.fill(layout::CARDS + first, last - first + 1, 1);
    }

    fn with_header(&self, address: Address, class: ClassId) -> Ref {
        self.memory.write(address + object::CLASS, self[class].record);
        Ref::at(address)
    }

    fn array_size(&self, array_class: ClassId, length: u32) -> u64 {
        let element_size: u32 = self.memory.read(self[array_class].record + layout::class::ELEMENT_SIZE);
        (u64::from(array::ELEMENTS) + u64::from(length) * u64::from(element_size))
            .next_multiple_of(object::ALIGNMENT.into())
    }

    #[inline]
    pub fn array_length(&self, array: Ref) -> u32 {
        self.memory.read(array.address() + array::LENGTH)
    }

    pub fn element<T: FieldType>(&self, array: Ref, index: u32) -> T {
        assert!(index < self.array_length(array), "index {index} is out of bounds");
        self.get_at(array, array::ELEMENTS + index * T::TYPE.size())
    }

    pub fn set_element<T: FieldType>(&self, array: Ref, index: u32, value: T) {
        assert!(index < self.array_length(array), "index {index} is out of bounds");
        self.set_at(array, array::ELEMENTS + index * T::TYPE.size(), value);
    }

    pub fn elements<T: FieldType>(&self, array: Ref) -> Vec<T> {
        (0..self.array_length(array))
            .map(|index| self.get_at(array, array::ELEMENTS + index * T::TYPE.size()))
            .collect()
    }

    /// The address of `length` bytes of a `byte[]`, after checking for null and the bounds.
    pub fn byte_range(&self, array: Ref, offset: i32, length: i32) -> Result<Address> {
        let available = i64::from(self.array_length(array.non_null()?));
        if offset < 0 || length < 0 || i64::from(offset) + i64::from(length) > available {
            return Err(Throw::without_message(well_known::INDEX_OUT_OF_BOUNDS_EXCEPTION));
        }
        Ok(array.address() + array::ELEMENTS + offset as u32)
    }

    /// A `byte[]` for `&[u8]`, an `int[]` for `&[i32]`, and so on; an `Object[]` for `&[Ref]`.
    pub fn new_array_from<T: FieldType>(&mut self, elements: &[T]) -> Ref {
        let component = self.class_for(T::TYPE);
        self.new_array_of(component, elements)
    }

    pub fn new_array_of<T: FieldType>(&mut self, component: ClassId, elements: &[T]) -> Ref {
        let array_class = self.array_class(component);
        let array = self.new_array(array_class, elements.len());
        for (index, &element) in (0..).zip(elements) {
            self.set_at(array, array::ELEMENTS + index * T::TYPE.size(), element);
        }
        array
    }
}
