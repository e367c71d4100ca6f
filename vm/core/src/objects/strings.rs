//! Making strings, and the table of interned ones.

use siphon_classfile::BasicType;
use siphon_layout::Address;

use crate::Vm;
use crate::classes::{LATIN1, UTF16};
use crate::values::Ref;

impl Vm {
    /// A `java.lang.String`.
    pub fn new_string(&mut self, text: &str) -> Ref {
        self.new_string_from_units(&text.encode_utf16().collect::<Vec<_>>())
    }

    /// A `String[]`.
    pub fn new_string_array(&mut self, texts: impl IntoIterator<Item: AsRef<str>>) -> Ref {
        let strings: Vec<Ref> = texts.into_iter().map(|text| self.new_string(text.as_ref())).collect();
        self.new_array_of(self.known.classes.string, &strings)
    }

    /// A string of UTF-16 code units, which need not be well formed.
    pub fn new_string_from_units(&mut self, units: &[u16]) -> Ref {
        let (coder, bytes): (u8, Vec<u8>) = if units.iter().all(|&unit| unit < 0x100) {
            (LATIN1, units.iter().map(|&unit| unit as u8).collect())
        } else {
            (UTF16, units.iter().flat_map(|unit| unit.to_le_bytes()).collect())
        };
        let value = self.new_array_of(self.class_for(BasicType::Byte), &bytes);
        let string = self.new_instance(self.known.classes.string);
        self.set_at(string, self.known.offsets.string_value, value);
        self.set_at(string, self.known.offsets.string_coder, coder);
        string
    }

    /// The interned string with this text.
    pub fn intern(&mut self, text: &str) -> Ref {
        self.intern_units(text.encode_utf16().collect())
    }

    pub(crate) fn intern_units(&mut self, units: Vec<u16>) -> Ref {
        let root = self.interned_root(units, None);
        self.memory.read(root)
    }

    /// What `String.intern` does.
    pub fn intern_string(&mut self, string: Ref) -> Ref {
        let root = self.interned_root(self.string_units(string), Some(string));
        self.memory.read(root)
    }

    /// The root of a string constant in a class that is never unloaded.
    pub(crate) fn literal_root(&mut self, units: Vec<u16>) -> Address {
        let root = self.interned_root(units, None);
        self.heap.roots.strengthen(root);
        root
    }

    /// The table alone does not keep a string alive.
    fn interned_root(&mut self, units: Vec<u16>, candidate: Option<Ref>) -> Address {
        if let Some(&root) = self.interned_strings.get(&units) {
            return root;
        }
        let string = candidate.unwrap_or_else(|| self.new_string_from_units(&units));
        let root = self.heap.roots.add_weak(string.address());
        self.interned_strings.insert(units, root);
        root
    }
}
