//! What the library tells the VM of the modules that it has resolved (JVMS 5.3.6).

use siphon_jit::well_known;

use crate::Vm;
use crate::classes::Party;
use crate::ids::{LoaderId, ModuleId};
use crate::values::{Ref, Result};

impl Vm {
    /// Packages are written with slashes.
    pub fn define_module(
        &mut self,
        object: Ref,
        is_open: bool,
        version: Option<String>,
        location: Option<String>,
        packages: &[String],
    ) -> Result<()> {
        let loader = self.loader_of(self.get(object, &well_known::LOADER));
        let arena = self.loaders[loader].arena;
        let name = self.classes.symbol(arena, &self.string(self.get(object, &well_known::NAME)));
        if !self.is_library_loader(loader) {
            self.check_new_module(name, loader, packages)?;
        }
        let is_java_base = name == well_known::JAVA_BASE;
        let id = if is_java_base {
            ModuleId::JAVA_BASE
        } else {
            self.classes.add_module(Some(name), loader, object, &mut self.heap.roots)
        };
        let module = &mut self.classes.modules[id];
        self.memory.write_reference(module.object, object.address());
        module.exports_everything = is_open;
        module.version = version;
        module.location = location;
        self.set(object, &well_known::VM_ID, id.as_u32() as i32);
        for package in packages {
            let package = self.classes.symbol(arena, package);
            self.classes.loaders[loader].packages.insert(package, id);
        }
        if is_java_base {
            for class in self.loaded_classes() {
                self.set_at(self.mirror(class), self.known.offsets.class_module, object);
            }
        }
        Ok(())
    }

    /// The boot loader has no object to hold its unnamed module.
    pub fn set_boot_unnamed_module(&mut self, object: Ref) {
        let module = self.loaders[LoaderId::BOOT].unnamed_module;
        self.memory.write_reference(self.modules[module].object, object.address());
    }

    /// A null `to` stands for all unnamed modules.
    pub fn add_reads(&mut self, from: Ref, to: Ref) {
        let from = self.module_of(from);
        let to = to.to_option().map_or(Party::AllUnnamed, |to| Party::One(self.module_of(to)));
        self.classes.modules[from].reads.insert(to);
    }

    /// A null `to` stands for all modules, or with `only_unnamed` for all unnamed ones.
    pub fn add_exports(&mut self, from: Ref, package: &str, to: Ref, only_unnamed: bool) {
        let everyone = if only_unnamed { Party::AllUnnamed } else { Party::All };
        let from = self.module_of(from);
        let to = to.to_option().map_or(everyone, |to| Party::One(self.module_of(to)));
        let arena = self.loaders[self.modules[from].loader].arena;
        let package = self.classes.symbol(arena, package);
        self.classes.modules[from].exports.insert((package, to));
    }

    fn module_of(&mut self, object: Ref) -> ModuleId {
        if self.get::<Ref>(object, &well_known::NAME).is_null() {
            let loader = self.loader_of(self.get(object, &well_known::LOADER));
            return self.loaders[loader].unnamed_module;
        }
        ModuleId::from_u32(self.get::<i32>(object, &well_known::VM_ID) as u32)
    }
}
