//! Reading and writing objects, as their classes lay them out.
//!
//! This is what a plug-in sees of the heap, so each public function checks what it is given. A stale [`Ref`], a
//! wrong type or an index out of bounds is a panic that says so.

use siphon_classfile::{BasicType, descriptor};
use siphon_heap::ClassRecords;
use siphon_jit::{BoxCache, ClassId, Symbol, well_known};
use siphon_layout as layout;
use siphon_layout::{Address, Plain, array, object};

use super::{ClassTable, Field};
use crate::ids::LoaderId;
use crate::values::{FieldType, Ref, Result, Throw, Value};

pub(crate) const LATIN1: u8 = 0;
pub(crate) const UTF16: u8 = 1;

/// A string's contents are described if it has at most this many bytes.
const MAX_DESCRIBED_STRING: u32 = 80;

pub(crate) const BOXES: [(BasicType, Symbol); 8] = [
    (BasicType::Boolean, well_known::BOOLEAN),
    (BasicType::Byte, well_known::BYTE),
    (BasicType::Char, well_known::CHARACTER),
    (BasicType::Short, well_known::SHORT),
    (BasicType::Int, well_known::INTEGER),
    (BasicType::Long, well_known::LONG),
    (BasicType::Float, well_known::FLOAT),
    (BasicType::Double, well_known::DOUBLE),
];

impl ClassTable {
    /// What is at an address of linear memory.
    #[inline]
    pub fn read<T: Plain>(&self, address: Address) -> T {
        self.check_range(address, size_of::<T>() as u32);
        self.memory.read(address)
    }

    /// A copy of a range of linear memory.
    pub fn read_bytes(&self, address: Address, length: u32) -> Vec<u8> {
        self.check_range(address, length);
        self.memory.read_bytes(address, length)
    }

    /// The field or the element at an address.
    pub fn load_value(&self, address: Address, basic_type: BasicType) -> Value {
        self.check_range(address, basic_type.size());
        Value::load(self.memory, address, basic_type)
    }

    #[inline]
    fn check_range(&self, address: Address, length: u32) {
        assert!(
            u64::from(address) + u64::from(length) <= self.map.size,
            "{address:#x} is outside the VM's memory"
        );
    }

    /// An object's class. That of null is `Object`.
    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassId {
        if object.is_null() {
            return self.known.classes.object;
        }
        let is_in_heap = (layout::NURSERY..self.map.native_area).contains(&object.address());
        let record = if is_in_heap { self.memory.read(object.address() + object::CLASS) } else { 0 };
        if !self.is_class_record(record) {
            stale(object);
        }
        self.class_at(record)
    }

    /// In bytes, with the header and the padding.
    pub fn size_of(&self, object: Ref) -> u32 {
        siphon_heap::size_of(self.memory, object.address())
    }

    /// False for null.
    pub fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        !object.is_null() && self.is_subtype(self.class_of(object), class)
    }

    /// Reads a field that the library's class declares. A subclass's field of the same name does not hide it.
    pub fn get<T: FieldType>(&self, object: Ref, name: &str) -> T {
        self.get_at(object, self.offset_of::<T>(self.class_of(object), name, false))
    }

    /// Writes a field that [`get`](Self::get) would read.
    pub fn set<T: FieldType>(&self, object: Ref, name: &str, value: T) {
        self.set_at(object, self.offset_of::<T>(self.class_of(object), name, false), value);
    }

    /// Reads a static field, by its name.
    pub fn get_static<T: FieldType>(&self, class: ClassId, name: &str) -> T {
        T::load(self.memory, self.offset_of::<T>(class, name, true))
    }

    /// Writes a static field, by its name.
    pub fn set_static<T: FieldType>(&self, class: ClassId, name: &str, value: T) {
        value.store(self.memory, self.offset_of::<T>(class, name, true));
    }

    /// With a null object the offset is an address, as that of a static field is.
    #[inline]
    pub fn get_at<T: FieldType>(&self, object: Ref, offset: u32) -> T {
        let address = object.address().wrapping_add(offset);
        self.check_range(address, T::TYPE.size());
        T::load(self.memory, address)
    }

    #[inline]
    pub(crate) fn set_at<T: FieldType>(&self, object: Ref, offset: u32, value: T) {
        value.store(self.memory, object.address().wrapping_add(offset));
    }

    /// The values of the fields that an object's own class declares, in their order.
    pub fn components(&self, object: Ref) -> impl Iterator<Item = Value> {
        let fields = self.declared_instance_fields(self.class_of(object));
        fields.map(move |field| Value::load(self.memory, object.address() + field.offset, field.basic_type))
    }

    pub(crate) fn declared_instance_fields(&self, class: ClassId) -> impl Iterator<Item = &Field> {
        self[class].fields().map(|field| &self[field]).filter(|field| !field.access_flags.is_static())
    }

    fn offset_of<T: FieldType>(&self, class: ClassId, name: &str, is_static: bool) -> u32 {
        let field = &self[self.library_field(class, name)];
        assert_eq!(field.basic_type, T::TYPE, "the type of {}.{name}", self[class].name);
        assert_eq!(
            field.access_flags.is_static(),
            is_static,
            "whether {}.{name} is static",
            self[class].name
        );
        field.offset
    }

    /// That of null is zero.
    #[inline]
    pub fn array_length(&self, array: Ref) -> u32 {
        self.read(array.address() + array::LENGTH)
    }

    /// Reads an element. `T` must be the array's own type of element.
    pub fn element<T: FieldType>(&self, array: Ref, index: u32) -> T {
        self.get_at(array, self.element_offset::<T>(array, index))
    }

    /// Writes an element. The class of a reference is not checked.
    pub fn set_element<T: FieldType>(&self, array: Ref, index: u32, value: T) {
        self.set_at(array, self.element_offset::<T>(array, index), value);
    }

    /// A copy of all elements. Null has none.
    pub fn elements<T: FieldType>(&self, array: Ref) -> Vec<T> {
        let offsets = (0..self.length_as::<T>(array)).map(|index| array::ELEMENTS + index * T::TYPE.size());
        offsets.map(|offset| T::load(self.memory, array.address() + offset)).collect()
    }

    fn element_offset<T: FieldType>(&self, array: Ref, index: u32) -> u32 {
        assert!(index < self.length_as::<T>(array), "index {index} is out of bounds");
        array::ELEMENTS + index * T::TYPE.size()
    }

    fn length_as<T: FieldType>(&self, array: Ref) -> u32 {
        let class = &self[self.class_of(array)];
        let fits =
            array.is_null() || class.component().is_some_and(|element| self[element].basic_type() == T::TYPE);
        assert!(fits, "a {} is no array of {}", descriptor::java_name(&class.descriptor()), T::TYPE.name());
        self.array_length(array)
    }

    /// The address of `length` bytes of a `byte[]`, after checking for null and the bounds.
    pub fn byte_range(&self, array: Ref, offset: i32, length: i32) -> Result<Address> {
        let available = i64::from(self.length_as::<u8>(array.non_null()?));
        if offset < 0 || length < 0 || i64::from(offset) + i64::from(length) > available {
            return Err(Throw::without_message(well_known::INDEX_OUT_OF_BOUNDS_EXCEPTION));
        }
        Ok(array.address() + array::ELEMENTS + offset as u32)
    }

    /// The UTF-16 code units of a string, which holds them in a `byte[]`: as Latin-1 if it can.
    pub fn string_units(&self, string: Ref) -> Vec<u16> {
        let class = self.class_of(string);
        assert!(
            string.is_null() || class == self.known.classes.string,
            "a {} is no String",
            self[class].java_name()
        );
        let bytes: Vec<u8> = self.elements(self.get_at(string, self.known.offsets.string_value));
        match self.get_at(string, self.known.offsets.string_coder) {
            LATIN1 => bytes.into_iter().map(u16::from).collect(),
            _ => bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
        }
    }

    /// The text of a string that is not null.
    pub fn string(&self, string: Ref) -> String {
        String::from_utf16_lossy(&self.string_units(string))
    }

    /// `None` for null, and for what is no box.
    pub fn unbox(&self, object: Ref) -> Option<(BasicType, Value)> {
        let class = self.class_of(object.to_option()?);
        let (basic_type, _) = BOXES
            .into_iter()
            .find(|&(_, name)| self[class].loader == LoaderId::BOOT && self[class].name == name)?;
        Some((
            basic_type,
            self.load_value(
                object.address() + self[self.library_field(class, &well_known::VALUE)].offset,
                basic_type,
            ),
        ))
    }

    /// A class's `java.lang.Class`.
    #[inline]
    pub fn mirror(&self, class: ClassId) -> Ref {
        self.memory.read(self[class].mirror)
    }

    /// The class that a `java.lang.Class` stands for.
    #[inline]
    pub fn class_of_mirror(&self, mirror: Ref) -> ClassId {
        ClassId::from_u32(self.get_at::<i32>(mirror, self.known.offsets.class_id) as u32)
    }

    /// What a `java.lang.ref.Reference` refers to.
    pub fn referent(&self, reference: Ref) -> Ref {
        self.get_at(reference, self.known.offsets.reference_referent)
    }

    /// What `Reference.clear` does.
    pub fn clear_referent(&self, reference: Ref) {
        assert!(self.is_instance(reference, self.known.classes.reference), "the object is no Reference");
        self.set_at(reference, self.known.offsets.reference_referent, Ref::NULL);
    }

    pub(crate) fn cached_box(&self, cache: BoxCache, value: i64) -> Option<Ref> {
        let is_cached = (cache.low.into()..=cache.high.into()).contains(&value);
        is_cached.then(|| self.element(self.memory.read(cache.root), (value - i64::from(cache.low)) as u32))
    }

    /// A value in a few characters, for people.
    pub fn describe_value(&self, value: Value) -> String {
        let is_short_string = |object| {
            self.class_of(object) == self.known.classes.string
                && self
                    .get::<Ref>(object, &well_known::VALUE)
                    .to_option()
                    .is_some_and(|bytes| self.array_length(bytes) <= MAX_DESCRIBED_STRING)
        };
        match value {
            Value::Int(value) => value.to_string(),
            Value::Long(value) => value.to_string(),
            Value::Float(value) => format!("{value:?}"),
            Value::Double(value) => format!("{value:?}"),
            Value::Reference(object) if !object.is_null() => match self.unbox(object) {
                Some((_, boxed)) => format!("@{:x} = {}", object.address(), self.describe_value(boxed)),
                None if is_short_string(object) => format!("{:?}", self.string(object)),
                None => format!("@{:x}", object.address()),
            },
            _ => "null".into(),
        }
    }
}

impl ClassRecords for ClassTable {
    #[inline]
    fn is_class_record(&self, address: Address) -> bool {
        (layout::METADATA..self.metadata.top).contains(&address) && {
            let id = ClassId::from_bits(self.memory.read(address + layout::class::ID));
            self.classes.get(id).is_some_and(|class| class.record == address)
        }
    }
}

#[cold]
pub(crate) fn stale(object: Ref) -> ! {
    panic!(
        "no object is at {:#x}. A Ref goes stale in a collection: keep a Handle across whatever may collect",
        object.address()
    )
}
