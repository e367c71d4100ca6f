//! Making objects, which joins the heap to the classes.
//!
//! The `new_` functions never collect: when the nursery is full they use a reserve, and ask for a collection
//! at the next safepoint. So they suit what is small. The `allocate_` functions take any size, may collect,
//! and throw `OutOfMemoryError`.

mod census;
mod collection;
mod errors;
mod interned;
mod raw;
mod strings;
mod unloading;

pub use raw::Raw;
use siphon_classfile::BasicType;
use siphon_jit::{ClassId, well_known};
use siphon_layout as layout;
use siphon_layout::{Address, array, object};

use crate::Vm;
use crate::classes::{BOXES, stale};
use crate::values::{FieldType, Handle, Ref, Result, Rooted, Throw, Value};

impl Vm {
    /// Keeps an object, or null, across collections.
    pub fn handle(&mut self, object: Ref) -> Handle {
        self.check_reference(object);
        self.handles.add(object)
    }

    /// Keeps a value across collections.
    pub fn root(&mut self, value: Value) -> Rooted {
        match value {
            Value::Reference(object) => Rooted::Reference(self.handle(object)),
            _ => Rooted::Primitive(value.kind(), value.bits()),
        }
    }

    /// Panics unless it is null, or where an object is now.
    pub(crate) fn check_reference(&self, object: Ref) {
        if !self.heap.is_reference(object.address(), &self.classes) {
            stale(object);
        }
    }

    /// What `System.identityHashCode` gives for an object that is not null.
    pub fn identity_hash(&mut self, object: Ref) -> i32 {
        assert!(!object.is_null(), "null has no identity");
        self.check_reference(object);
        self.heap.identity_hash(object.address())
    }

    /// An instance with zeroed fields. The class need not be initialized.
    pub fn new_instance(&mut self, class: ClassId) -> Ref {
        let address = self.heap.allocate_without_collecting(self[class].instance_size);
        self.with_header(address, class)
    }

    /// An instance that has these values in the fields that its class declares, in their order. No constructor runs.
    pub fn new_record(&mut self, class: ClassId, values: &[Value]) -> Ref {
        let object = self.new_instance(class);
        let mut values = values.iter();
        for field in self.declared_instance_fields(class) {
            let value = values.next().filter(|value| value.kind() == Some(field.basic_type.kind()));
            let value = value.unwrap_or_else(|| panic!("no value fits {}.{}", self[class].name, field.name));
            value.store(self.memory, object.address() + field.offset, field.basic_type);
        }
        object
    }

    /// May collect.
    pub fn allocate_instance(&mut self, class: ClassId) -> Result<Ref> {
        let address = self.allocate(self[class].instance_size.into())?;
        Ok(self.with_header(address, class))
    }

    /// An array of zeros.
    pub fn new_array(&mut self, array_class: ClassId, length: usize) -> Ref {
        let size = self.array_size(array_class, length as u32);
        assert!(
            length as u64 | size <= i32::MAX as u64,
            "an array of {length} elements is too large for `new_array`"
        );
        let address = self.heap.allocate_without_collecting(size as u32);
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
        let class = self.class_of(original);
        let size = siphon_heap::size_of(self.memory, original.address());
        let (address, original) = match self.heap.allocate_young(size) {
            Some(address) => (address, original),
            None => {
                let original = self.handle(original);
                (self.allocate(size.into())?, original.get())
            }
        };
        let header = object::HEADER_SIZE;
        self.memory.copy(original.address() + header, address + header, size - header);
        self.memory.mark_cards(address, size);
        Ok(self.with_header(address, class))
    }

    fn with_header(&self, address: Address, class: ClassId) -> Ref {
        self.memory.write(address + object::CLASS, self[class].record);
        Ref::at(address)
    }

    fn array_size(&self, array_class: ClassId, length: u32) -> u64 {
        let element_size: u32 = self.memory.read(self[array_class].record + layout::class::ELEMENT_SIZE);
        assert!(element_size != 0, "{} is no array class", self[array_class].name);
        (u64::from(array::ELEMENTS) + u64::from(length) * u64::from(element_size))
            .next_multiple_of(object::ALIGNMENT.into())
    }

    /// A `byte[]` for `&[u8]`, an `int[]` for `&[i32]`, and so on; an `Object[]` for `&[Ref]`.
    pub fn new_array_from<T: FieldType>(&mut self, elements: &[T]) -> Ref {
        let component = self.class_for(T::TYPE);
        self.new_array_of(component, elements)
    }

    /// An array of a class, with these elements.
    pub fn new_array_of<T: FieldType>(&mut self, component: ClassId, elements: &[T]) -> Ref {
        assert_eq!(self[component].basic_type(), T::TYPE, "the type of the elements");
        let array_class = self.array_class(component);
        let array = self.new_array(array_class, elements.len());
        for (index, &element) in (0..).zip(elements) {
            self.set_at(array, array::ELEMENTS + index * T::TYPE.size(), element);
        }
        array
    }

    /// A `Class[]`.
    pub fn new_mirror_array(&mut self, classes: &[ClassId]) -> Ref {
        let mirrors: Vec<Ref> = classes.iter().map(|&class| self.mirror(class)).collect();
        self.new_array_of(self.known.classes.class, &mirrors)
    }

    /// [`Vm::new_box`] for a value from a frame, where a `char` or a `boolean` is an `int`.
    pub fn box_value(&mut self, value: Value) -> Ref {
        let basic_type = match value {
            Value::Int(_) => BasicType::Int,
            Value::Long(_) => BasicType::Long,
            Value::Float(_) => BasicType::Float,
            Value::Double(_) => BasicType::Double,
            Value::Reference(_) | Value::Void => BasicType::Reference,
        };
        self.new_box(basic_type, value)
    }

    /// A new box, not one from the library's caches. A reference stays as it is, and void becomes null.
    pub fn new_box(&mut self, basic_type: BasicType, value: Value) -> Ref {
        let Some((_, name)) = BOXES.into_iter().find(|&(boxed, _)| boxed == basic_type) else {
            return Ref::at(value.int() as u32);
        };
        let class = self.library_class(&name);
        let object = self.new_instance(class);
        let field = self.library_field(class, &well_known::VALUE);
        value.store(self.memory, object.address() + self[field].offset, basic_type);
        object
    }
}
