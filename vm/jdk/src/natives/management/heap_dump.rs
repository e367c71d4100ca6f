//! `dumpHeap`, which writes the HPROF format that heap analyzers read.
//!
//! The file is a row of *records*, each with a tag and a length. Names, classes and stacks come first. The roots and the
//! objects follow, in *segments*. An object's address is its identifier, and a class has that of its mirror.
//!
//! Invariant: no object is made or moved meanwhile.

use rustc_hash::FxHashMap;
use siphon_classfile::BasicType;
use siphon_core::layout::array::ELEMENTS;
use siphon_core::{
    Address, ClassId, Field, Held, LoaderId, Ref, Shape, StackFrame, StackOf, ThreadId, Value, Vm,
};

use crate::environment::os;
use crate::os::{Descriptor, Result};

// The tags of records.
const NAME: u8 = 0x01;
const LOAD_CLASS: u8 = 0x02;
const FRAME: u8 = 0x04;
const TRACE: u8 = 0x05;
const SEGMENT: u8 = 0x1c;
const END: u8 = 0x2c;

// Those of what is in a segment.
const ROOT_IN_FRAME: u8 = 0x03;
const ROOT_CLASS: u8 = 0x05;
const ROOT_THREAD: u8 = 0x08;
const CLASS: u8 = 0x20;
const INSTANCE: u8 = 0x21;
const OBJECT_ARRAY: u8 = 0x22;
const PRIMITIVE_ARRAY: u8 = 0x23;

const ID_SIZE: u32 = 8;
/// The empty trace, which stands for where each object was allocated. Those of the threads come after it.
const NO_TRACE: u32 = 1;
/// About the most bytes that are held back.
const BUFFER_SIZE: usize = 1 << 16;

/// Numbers are big-endian.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn number(mut self, size: u32, number: u64) -> Bytes {
        self.0.extend(&number.to_be_bytes()[8 - size as usize..]);
        self
    }

    fn tag(self, tag: u8) -> Bytes {
        self.number(1, tag.into())
    }

    fn int(self, number: u32) -> Bytes {
        self.number(4, number.into())
    }

    fn id(self, id: u32) -> Bytes {
        self.number(ID_SIZE, id.into())
    }

    fn then(mut self, more: &[u8]) -> Bytes {
        self.0.extend(more);
        self
    }

    /// The field or the element at an address.
    fn value(self, vm: &Vm, address: Address, basic_type: BasicType) -> Bytes {
        let bits = match basic_type.size() {
            1 => vm.read::<u8>(address).into(),
            2 => vm.read::<u16>(address).into(),
            4 => vm.read::<u32>(address).into(),
            _ => vm.read::<u64>(address),
        };
        self.number(size_of_value(basic_type), bits)
    }
}

fn size_of_value(basic_type: BasicType) -> u32 {
    if basic_type == BasicType::Reference { ID_SIZE } else { basic_type.size() }
}

fn tag_of(basic_type: BasicType) -> u8 {
    match basic_type {
        BasicType::Reference => 2,
        BasicType::Boolean => 4,
        BasicType::Char => 5,
        BasicType::Float => 6,
        BasicType::Double => 7,
        BasicType::Byte => 8,
        BasicType::Short => 9,
        BasicType::Int => 10,
        BasicType::Long => 11,
    }
}

struct Dump<'a> {
    vm: &'a Vm,
    file: Descriptor,
    /// Whole records, which are yet to be written.
    records: Vec<u8>,
    segment: Vec<u8>,
    names: FxHashMap<String, u32>,
    frame_count: u32,
}

pub(super) fn write(vm: &Vm, file: Descriptor) -> Result<()> {
    let time = os(vm).now().millis() as u64;
    let header = Bytes::default().then(b"JAVA PROFILE 1.0.2\0").int(ID_SIZE).number(8, time);
    let mut dump = Dump {
        vm,
        file,
        records: header.0,
        segment: Vec::new(),
        names: FxHashMap::default(),
        frame_count: 0,
    };
    let has_record = |&class: &ClassId| !matches!(vm[class].shape, Shape::Primitive(_));
    let classes: Vec<ClassId> = vm.loaded_classes().filter(has_record).collect();

    // These make records as they go, so their part of the segments waits until all records are written.
    dump.record(TRACE, Bytes::default().int(NO_TRACE).int(0).int(0));
    let mut parts: Vec<Bytes> = classes.into_iter().map(|class| dump.class(class)).collect();
    parts.extend(vm.scheduler().threads().map(|thread| dump.thread(thread)));
    for part in parts {
        dump.add(part)?;
    }
    for (object, _) in vm.objects() {
        dump.object(object)?;
    }
    dump.flush()?;
    dump.record(END, Bytes::default());
    dump.flush()
}

impl<'a> Dump<'a> {
    fn record(&mut self, tag: u8, body: Bytes) {
        self.records.extend(record_header(tag, body.0.len() as u32).then(&body.0).0);
    }

    /// Adds to the segment.
    fn add(&mut self, part: Bytes) -> Result<()> {
        self.segment.extend(part.0);
        if self.segment.len() < BUFFER_SIZE { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        if !self.segment.is_empty() {
            let segment = std::mem::take(&mut self.segment);
            self.record(SEGMENT, Bytes(segment));
        }
        os(self.vm).write_all(self.file, &std::mem::take(&mut self.records))
    }

    fn name(&mut self, text: &str) -> u32 {
        if let Some(&id) = self.names.get(text) {
            return id;
        }
        let id = self.names.len() as u32 + 1;
        self.names.insert(text.to_owned(), id);
        self.record(NAME, Bytes::default().id(id).then(text.as_bytes()));
        id
    }

    fn fields(&self, class: ClassId, are_static: bool) -> impl Iterator<Item = &'a Field> + use<'a> {
        let vm = self.vm;
        let fields = vm[class].fields().map(|field| &vm[field]);
        fields.filter(move |field| field.access_flags.is_static() == are_static)
    }

    fn class(&mut self, id: ClassId) -> Bytes {
        let vm = self.vm;
        let class = &vm[id];
        let mirror = vm.mirror(id);
        let name = self.name(&class.name);
        self.record(
            LOAD_CLASS,
            Bytes::default().int(serial(vm, id)).id(mirror.address()).int(NO_TRACE).id(name),
        );

        // The format has no place for the mirror's own fields. What they keep alive is shown as static.
        let own =
            self.fields(vm.class_of(mirror), false).filter(|field| field.basic_type == BasicType::Reference);
        let own = own.filter(|field| !vm.get_at::<Ref>(mirror, field.offset).is_null());
        let statics: Vec<(String, Address, BasicType)> = (self.fields(id, true))
            .map(|field| (field.name.to_string(), field.offset, field.basic_type))
            .chain(own.map(|field| {
                (format!("<{}>", field.name), mirror.address() + field.offset, field.basic_type)
            }))
            .collect();

        let superclass = class.superclass.map_or(0, |superclass| vm.mirror(superclass).address());
        let inherited = vm.superclasses(id).flat_map(|class| self.fields(class, false));
        let instance_size = inherited.map(|field| size_of_value(field.basic_type)).sum();
        let mut bytes = Bytes::default().tag(CLASS).id(mirror.address()).int(NO_TRACE).id(superclass);
        bytes = bytes.id(vm.loader_object(class.loader).address());
        // It has no signers, protection domain, reserved identifiers or constants.
        bytes = bytes.id(0).id(0).id(0).id(0).int(instance_size).number(2, 0);
        bytes = bytes.number(2, statics.len() as u64);
        for (name, address, basic_type) in statics {
            bytes = bytes.id(self.name(&name)).tag(tag_of(basic_type)).value(vm, address, basic_type);
        }
        bytes = bytes.number(2, self.fields(id, false).count() as u64);
        for field in self.fields(id, false) {
            bytes = bytes.id(self.name(&field.name)).tag(tag_of(field.basic_type));
        }
        if class.loader == LoaderId::BOOT { bytes.tag(ROOT_CLASS).id(mirror.address()) } else { bytes }
    }

    /// Records its stack, and gives its roots.
    fn thread(&mut self, thread: ThreadId) -> Bytes {
        let vm = self.vm;
        let Some(object) = vm.scheduler().thread_object(thread).to_option() else { return Bytes::default() };
        let serial = thread.as_u32() + 1;
        let carried = vm.scheduler().carried_thread(thread).map(|_| StackOf::Thread(thread));
        let stacks = || carried.into_iter().chain([StackOf::Carrier(thread)]);
        let frames: Vec<u32> =
            stacks().flat_map(|whose| vm.frames(whose)).map(|frame| self.frame(frame)).collect();
        let trace = Bytes::default().int(NO_TRACE + serial).int(serial).int(frames.len() as u32);
        self.record(TRACE, frames.into_iter().fold(trace, Bytes::id));

        let mut roots =
            Bytes::default().tag(ROOT_THREAD).id(object.address()).int(serial).int(NO_TRACE + serial);
        for (depth, (_, read)) in (0..).zip(stacks().flat_map(|whose| vm.frame_readers(whose))) {
            let frame = read();
            let in_eliminated =
                frame.eliminated.iter().flat_map(|object| &object.fields).map(|field| field.2);
            for held in frame.locals.iter().map(|local| local.1).chain(frame.operands).chain(in_eliminated) {
                if let Held::Value(Value::Reference(object)) = held
                    && !object.is_null()
                {
                    roots = roots.tag(ROOT_IN_FRAME).id(object.address()).int(serial).int(depth);
                }
            }
        }
        roots
    }

    fn frame(&mut self, StackFrame { method: id, bci, .. }: StackFrame) -> u32 {
        const UNKNOWN_LINE: i32 = -1;
        const NATIVE_LINE: i32 = -3;
        let vm = self.vm;
        let method = &vm[id];
        let file = vm[method.class].class_file().source_file().unwrap_or("Unknown Source");
        let unknown = if method.access_flags.is_native() { NATIVE_LINE } else { UNKNOWN_LINE };
        let line = vm.line_number(id, bci).map_or(unknown, i32::from);
        self.frame_count += 1;
        let names = [&*method.name, &*method.descriptor, file].map(|text| self.name(text));
        let frame = names.into_iter().fold(Bytes::default().id(self.frame_count), Bytes::id);
        self.record(FRAME, frame.int(serial(vm, method.class)).int(line as u32));
        self.frame_count
    }

    fn object(&mut self, object: Ref) -> Result<()> {
        let vm = self.vm;
        let class = vm.class_of(object);
        if let Some(component) = vm[class].component() {
            return self.array(object, vm[component].basic_type());
        }
        let is_mirror = class == vm.class_of(vm.mirror(class));
        if is_mirror && !matches!(vm[vm.class_of_mirror(object)].shape, Shape::Primitive(_)) {
            return Ok(());
        }
        let fields = vm.superclasses(class).flat_map(|class| self.fields(class, false));
        let values = fields.fold(Bytes::default(), |bytes, field| {
            bytes.value(vm, object.address() + field.offset, field.basic_type)
        });
        let header = Bytes::default().tag(INSTANCE).id(object.address()).int(NO_TRACE);
        self.add(header.id(vm.mirror(class).address()).int(values.0.len() as u32).then(&values.0))
    }

    fn array(&mut self, array: Ref, element: BasicType) -> Result<()> {
        let vm = self.vm;
        // A record's length has 32 bits.
        let length = vm.array_length(array).min((u32::MAX - 64) / size_of_value(element));
        let start = |tag| Bytes::default().tag(tag).id(array.address()).int(NO_TRACE).int(length);
        let header = match element {
            BasicType::Reference => start(OBJECT_ARRAY).id(vm.mirror(vm.class_of(array)).address()),
            _ => start(PRIMITIVE_ARRAY).tag(tag_of(element)),
        };
        let append = |bytes: Bytes, index| {
            bytes.value(vm, array.address() + ELEMENTS + index * element.size(), element)
        };
        if length as usize <= BUFFER_SIZE {
            return self.add((0..length).fold(header, append));
        }
        // A large one is a segment of its own, and is written piece by piece.
        self.flush()?;
        self.records =
            record_header(SEGMENT, header.0.len() as u32 + length * size_of_value(element)).then(&header.0).0;
        for first in (0..length).step_by(BUFFER_SIZE) {
            self.records.extend((first..length).take(BUFFER_SIZE).fold(Bytes::default(), append).0);
            self.flush()?;
        }
        Ok(())
    }
}

/// The zero is the time since that of the file.
fn record_header(tag: u8, length: u32) -> Bytes {
    Bytes::default().tag(tag).int(0).int(length)
}

fn serial(vm: &Vm, class: ClassId) -> u32 {
    vm[class].number as u32 + 1
}
