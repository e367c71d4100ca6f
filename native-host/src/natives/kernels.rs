//! The kernels that gain from the processor's own instructions, which Wasm lacks. A browser runs the library's Java.

mod aes;
mod crc32c;
mod digests;
mod ghash;

use std::cell::OnceCell;

use siphon_core::{Natives, Ref, Vm};

pub fn register(natives: &mut Natives) {
    aes::register(natives);
    crc32c::register(natives);
    digests::register(natives);
    ghash::register(natives);
}

fn charge_for_bytes(vm: &mut Vm, length: i32) {
    vm.charge_work(length as u32 / 16);
}

/// A field that holds an array. Finding it by its name takes as long as a block does, so that is done once.
struct ArrayField {
    name: &'static str,
    offset: OnceCell<u32>,
}

impl ArrayField {
    fn new(name: &'static str) -> ArrayField {
        ArrayField { name, offset: OnceCell::new() }
    }

    /// All objects must have the field from the same class.
    fn of(&self, vm: &Vm, object: Ref) -> Ref {
        let offset = self.offset.get_or_init(|| {
            let fields = vm.superclasses(vm.class_of(object)).flat_map(|class| vm[class].fields());
            let field = fields.map(|field| &vm[field]).find(|field| &*field.name == self.name);
            field.expect("the library's class has the field").offset
        });
        vm.get_at(object, *offset)
    }
}
