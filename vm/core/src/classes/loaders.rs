//! Class loaders as the table knows them, and whose a class is: the library's or the program's.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_jit::{ClassId, MethodId, Symbol, well_known};

use siphon_heap::RootTable;
use siphon_layout::Address;

use super::ClassTable;
use crate::ids::{ArenaId, LoaderId, ModuleId};
use crate::values::Ref;

#[derive(Serialize, Deserialize)]
pub(crate) struct Loader {
    /// The root of its `java.lang.ClassLoader`, which is null for the boot loader.
    object: Address,
    pub arena: ArenaId,
    is_library: bool,
    pub unnamed_module: ModuleId,
    /// The packages of its named modules.
    pub packages: FxHashMap<Symbol, ModuleId>,
    /// The classes that it defined, or got from another loader.
    pub classes: FxHashMap<Symbol, ClassId>,
}

impl Loader {
    /// Leaves only what is harmless to find by a stale index.
    pub(super) fn empty(&mut self) {
        self.object = 0;
        self.packages = FxHashMap::default();
        self.classes = FxHashMap::default();
    }
}

impl ClassTable {
    /// Adds a loader with its unnamed module. The JDK's own loaders are permanent anyway.
    pub(crate) fn add_loader(&mut self, object: Ref, may_die: bool, roots: &mut RootTable) -> LoaderId {
        let class = object.to_option().map(|object| &self[self.class_of(object)]);
        let is_built_in = class.is_none_or(|class| {
            class.package == well_known::JDK_INTERNAL_LOADER
                && class.loader == LoaderId::BOOT
                && class.name.contains("/ClassLoaders$")
        });
        let is_library =
            is_built_in && class.is_none_or(|class| class.name == well_known::PLATFORM_CLASS_LOADER);
        let arena = if may_die && !is_built_in { self.add_arena(roots) } else { ArenaId::PERMANENT };
        let root = self.arenas[arena].keeper.unwrap_or_else(|| roots.add(0));
        self.memory.write_reference(root, object.address());
        let loader = self.loaders.add(Loader {
            object: root,
            arena,
            is_library,
            unnamed_module: ModuleId::JAVA_BASE,
            packages: FxHashMap::default(),
            classes: FxHashMap::default(),
        });
        if let Some(arena) = self.mortal_arena(arena) {
            arena.loader = Some(loader);
        }
        if loader == LoaderId::BOOT {
            self.add_module(Some(well_known::JAVA_BASE), loader, Ref::NULL, roots);
        }
        let module =
            object.to_option().map_or(Ref::NULL, |object| self.get(object, &well_known::UNNAMED_MODULE));
        self.loaders[loader].unnamed_module = self.add_module(None, loader, module, roots);
        loader
    }

    /// The `java.lang.ClassLoader`. It is null for the boot loader.
    pub fn loader_object(&self, loader: LoaderId) -> Ref {
        self.memory.read(self.loaders[loader].object)
    }

    /// The classes that a loader has given for a name, and the arrays of those and of the primitive types.
    pub fn initiated_classes(&self, loader: LoaderId) -> Vec<ClassId> {
        let and_arrays =
            |class: ClassId| std::iter::successors(Some(class), |&class| self[class].array_class);
        let named = self.loaders[loader].classes.values().copied().flat_map(and_arrays);
        let primitives = self.known.types.into_iter().filter(|&class| self[class].file.is_none());
        named.chain(primitives.flat_map(|class| and_arrays(class).skip(1))).collect()
    }

    /// Whether the boot or the platform loader defined it.
    pub fn is_library_class(&self, class: ClassId) -> bool {
        self.is_library_loader(self[class].loader)
    }

    pub(crate) fn is_library_loader(&self, loader: LoaderId) -> bool {
        self.loaders[loader].is_library
    }

    /// Whether a method is the JDK's and not the program's. So are those that the JDK makes for lambdas.
    pub fn is_library_method(&self, method: MethodId) -> bool {
        !self.is_program_class(self[method].class)
    }

    /// Whether its methods are the program's own.
    pub fn is_program_class(&self, class: ClassId) -> bool {
        !self.is_library_class(class)
            && !self[class].is_hidden
            && !self.module_name(self[class].module).is_some_and(|name| name.starts_with("jdk."))
    }

    /// The JDK's own classes are not verified. Some of its modules, such as javac, belong to the application's loader.
    pub(crate) fn is_from_jdk(&self, class: ClassId) -> bool {
        self.is_library_class(class) || self.is_in_runtime_image(self[class].module)
    }
}
