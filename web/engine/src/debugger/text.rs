//! An object in words, much as the library's `toString` has it. Nothing here runs Java.
//!
//! Invariant: the length of a text is a small multiple of its room, even if the object contains itself.

use siphon_classfile::BasicType;
use siphon_core::{Ref, Value, Vm};
use siphon_inspect::collections::{self, Contents, Form};
use siphon_inspect::fields::{self, field, number, reference};
use siphon_protocol::debugger::Text;

use super::members::{self, Member};
use super::values::class_title;
use super::{atoms, literals};

/// An object that lies deeper in others is only named.
const MAX_DEPTH: u32 = 4;

/// In characters.
#[derive(Clone, Copy)]
struct Room {
    atom: usize,
    /// For an atom inside another object.
    inner_atom: usize,
    /// A collection takes no further item once it is this long.
    items: usize,
    /// Likewise for the fields of an object.
    fields: usize,
    /// Whether a plain object lists the fields that lead to other objects, as its arrows do.
    has_links: bool,
}

const BRIEF: Room = Room { atom: 200, inner_atom: 60, items: 24, fields: 48, has_links: false };

/// For a row.
pub fn brief(vm: &Vm, object: Ref) -> Text {
    Writer::write(vm, object, BRIEF, 0).text
}

pub fn at_length(vm: &Vm, object: Ref, room: usize) -> Text {
    let room = Room { atom: room, inner_atom: room, items: room, fields: room, has_links: true };
    Writer::write(vm, object, room, 0).text
}

/// The brief text, if it says all that there is to say of the object.
pub fn complete(vm: &Vm, object: Ref) -> Option<String> {
    let writer = Writer::write(vm, object, BRIEF, 1);
    (!writer.text.is_cut && !writer.has_only_named).then_some(writer.text.text)
}

/// A throwable's message, or the one that the VM would work out for it.
pub fn message(vm: &Vm, throwable: Ref, room: usize) -> Option<Text> {
    match reference(vm, throwable, "detailMessage") {
        Some(message) => atoms::characters(vm, message, room),
        None if vm[vm.class_of(throwable)].name == "java/lang/NullPointerException" => {
            vm.explain_null_pointer(throwable).map(|message| atoms::cut(message, room))
        }
        None => None,
    }
}

struct Writer<'a> {
    vm: &'a Vm,
    room: Room,
    text: Text,
    /// The objects whose texts have begun and not ended.
    within: Vec<Ref>,
    /// Whether some object has been given just by its class and its address.
    has_only_named: bool,
}

impl<'a> Writer<'a> {
    fn write(vm: &'a Vm, object: Ref, room: Room, depth: u32) -> Writer<'a> {
        let mut writer =
            Writer { vm, room, text: Text::default(), within: Vec::new(), has_only_named: false };
        writer.value(object.into(), BasicType::Reference, depth);
        writer
    }

    fn push(&mut self, text: &str) {
        self.text.text += text;
    }

    fn append(&mut self, part: Text) {
        self.push(&part.text);
        self.text.is_cut |= part.is_cut;
    }

    fn value(&mut self, value: Value, declared: BasicType, depth: u32) {
        match value {
            Value::Reference(object) if self.within.contains(&object) => self.name(object),
            Value::Reference(object) if !object.is_null() => {
                self.within.push(object);
                self.object(object, depth);
                self.within.pop();
            }
            _ => self.push(&literals::primitive(value, Some(declared))),
        }
    }

    fn object(&mut self, object: Ref, depth: u32) {
        let vm = self.vm;
        let class = vm.class_of(object);
        let room = if depth == 0 { self.room.atom } else { self.room.inner_atom };
        if let Some(atom) = atoms::text(vm, object, room) {
            self.append(atom);
        } else if depth >= MAX_DEPTH {
            self.name(object);
        } else if let Some(contents) = collections::contents(vm, object) {
            self.items(contents, depth + 1);
        } else if vm.is_record(class) {
            let name = vm[class].name.as_str().rsplit(['/', '$']).next().unwrap_or_default();
            // The name of a local class starts with a number.
            self.push(name.trim_start_matches(|digit: char| digit.is_ascii_digit()));
            self.push("[");
            self.fields(object, members::all(vm, class), depth + 1);
            self.push("]");
        } else if fields::is_a(vm, object, "java/lang/Throwable") {
            self.throwable(object, depth + 1);
        } else if self.holder(object, depth + 1).is_none() {
            self.name(object);
            if depth == 0 {
                self.own_fields(object);
            }
        }
    }

    fn own_fields(&mut self, object: Ref) {
        let vm = self.vm;
        let is_link = |Member { field, .. }: &Member| match vm
            .load_value(object.address() + field.offset, field.basic_type)
        {
            Value::Reference(other) => !other.is_null() && atoms::text(vm, other, 0).is_none(),
            _ => false,
        };
        let own = members::own(vm, vm.class_of(object)).into_iter();
        let (shown, links): (Vec<_>, Vec<_>) =
            own.partition(|member| self.room.has_links || !is_link(member));
        if !shown.is_empty() {
            self.push(" {");
            let is_whole = self.fields(object, shown, 1);
            self.push(if is_whole && !links.is_empty() { ", …}" } else { "}" });
        }
    }

    fn name(&mut self, object: Ref) {
        self.has_only_named = true;
        self.push(&format!("{}@{:x}", class_title(self.vm, self.vm.class_of(object)), object.address()));
    }

    fn items(&mut self, contents: Contents, depth: u32) {
        let [open, close] = if contents.form == Form::Sequence { ["[", "]"] } else { ["{", "}"] };
        self.push(open);
        let start = self.text.text.len();
        for (count, item) in (0..).zip(contents.items) {
            self.push(if count > 0 { ", " } else { "" });
            // Leaving out just one would save nothing.
            if self.text.text.len() - start >= self.room.items + ", ".len() && count + 1 < contents.size {
                self.append(Text { text: format!("… {} in all", contents.size), is_cut: true });
                break;
            }
            if let Some(key) = item.key {
                self.value(key.into(), BasicType::Reference, depth);
                self.push("=");
            }
            self.value(item.value, contents.element_type, depth);
        }
        self.push(close);
    }

    /// Whether there was room for all.
    fn fields(&mut self, object: Ref, members: Vec<Member>, depth: u32) -> bool {
        let start = self.text.text.len();
        for (count, Member { name, field }) in members.into_iter().enumerate() {
            self.push(if count > 0 { ", " } else { "" });
            if self.text.text.len() - start >= self.room.fields {
                self.append(Text { text: "…".into(), is_cut: true });
                return false;
            }
            self.push(&name);
            self.push("=");
            self.value(
                self.vm.load_value(object.address() + field.offset, field.basic_type),
                field.basic_type,
                depth,
            );
        }
        true
    }

    fn throwable(&mut self, object: Ref, depth: u32) {
        // It has more to it than its text.
        self.has_only_named = true;
        self.push(&class_title(self.vm, self.vm.class_of(object)));
        if let Some(message) = message(self.vm, object, self.room.atom) {
            self.push(": ");
            self.append(message);
        }
        // Until it has a cause, it is its own.
        if let Some(cause) = reference(self.vm, object, "cause").filter(|&cause| cause != object) {
            self.push(", caused by ");
            self.value(cause.into(), BasicType::Reference, depth);
        }
    }

    /// Writes a library object that holds just a value or two. `None` if it is no such object.
    fn holder(&mut self, object: Ref, depth: u32) -> Option<()> {
        let vm = self.vm;
        let name = fields::library_name(vm, object).strip_prefix("java/util/")?;
        let held = fields::declared(vm, vm.class_of(object), "value");
        let held = held.or_else(|| fields::declared(vm, vm.class_of(object), "val"))?;
        let value = vm.load_value(object.address() + held.offset, held.basic_type);
        if name.starts_with("Optional") {
            self.push(name);
            if number(vm, object, "isPresent").unwrap_or(value.bits()) == 0 {
                self.push(".empty");
            } else {
                self.push("[");
                self.value(value, held.basic_type, depth);
                self.push("]");
            }
        } else if name == "concurrent/atomic/AtomicBoolean" {
            self.value(value, BasicType::Boolean, depth);
        } else if name.starts_with("concurrent/atomic/Atomic") {
            self.value(value, held.basic_type, depth);
        } else {
            self.value(field(vm, object, "key")?, BasicType::Reference, depth);
            self.push("=");
            self.value(value, held.basic_type, depth);
        }
        Some(())
    }
}
