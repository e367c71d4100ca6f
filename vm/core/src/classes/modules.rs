//! Run-time modules (JVMS 5.3.6). The library resolves them, and tells the VM what reads and exports what.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use siphon_heap::RootTable;
use siphon_jit::{ClassId, Symbol, well_known};
use siphon_layout::Address;

use super::ClassTable;
use crate::ids::{LoaderId, ModuleId};
use crate::values::{Ref, Result, Throw};

#[derive(Serialize, Deserialize)]
pub(crate) struct Module {
    /// `None` for a loader's unnamed module.
    pub name: Option<Symbol>,
    pub version: Option<String>,
    pub location: Option<String>,
    pub loader: LoaderId,
    /// The root of its `java.lang.Module`.
    pub object: Address,
    pub exports_everything: bool,
    pub reads: FxHashSet<Party>,
    pub exports: FxHashSet<(Symbol, Party)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Party {
    One(ModuleId),
    AllUnnamed,
    All,
}

impl Module {
    /// Leaves only what is harmless to find by a stale index.
    pub(super) fn empty(&mut self) {
        self.name = None;
        self.object = 0;
        self.reads = FxHashSet::default();
        self.exports = FxHashSet::default();
    }
}

impl ClassTable {
    /// `object` is its `java.lang.Module`, which may still be null.
    pub(crate) fn add_module(
        &mut self,
        name: Option<Symbol>,
        loader: LoaderId,
        object: Ref,
        roots: &mut RootTable,
    ) -> ModuleId {
        let arena = self.loaders[loader].arena;
        let object = self.add_root(arena, object, roots);
        let module = self.modules.add(Module {
            name,
            version: None,
            location: None,
            loader,
            object,
            exports_everything: name.is_none(),
            reads: FxHashSet::default(),
            exports: FxHashSet::default(),
        });
        if let Some(arena) = self.mortal_arena(arena) {
            arena.modules.push(module);
        }
        module
    }

    /// A loader has one module of each name, and each of its packages is in one module.
    pub(crate) fn check_new_module(&self, name: Symbol, loader: LoaderId, packages: &[String]) -> Result<()> {
        if let Some(package) = packages.iter().find(|package| package.split('/').next() == Some("java")) {
            let loader = self.describe_loader(loader);
            let package = package.replace('/', ".");
            let message = format!(
                "Class loader (instance of): {loader} tried to define prohibited package name: {package}"
            );
            return Err(Throw::illegal_argument(message));
        }
        let clash = |message: String| Err(Throw::new("java/lang/IllegalStateException", message));
        if self.modules.values().any(|module| module.loader == loader && module.name == Some(name)) {
            return clash(format!("Module {name} is already defined"));
        }
        let classes = self.loaders[loader].classes.values().map(|&class| &self[class]);
        let in_use: FxHashSet<Symbol> =
            classes.filter(|class| class.loader == loader).map(|class| class.package).collect();
        for package in packages.iter().filter_map(|package| Symbol::existing(package)) {
            let place = match self.module_name(self.module_for(loader, package)) {
                Some(other) => format!("another module, {other},"),
                None if in_use.contains(&package) => "the unnamed module".to_owned(),
                None => continue,
            };
            return clash(format!(
                "Package {package} for module {name} is already in {place} defined to the class loader"
            ));
        }
        Ok(())
    }

    /// The module that a class of this loader and package belongs to.
    pub fn module_for(&self, loader: LoaderId, package: Symbol) -> ModuleId {
        match self.loaders[loader].packages.get(&package) {
            Some(&module) => module,
            None if loader == LoaderId::BOOT && self.loaders[loader].packages.is_empty() => {
                ModuleId::JAVA_BASE
            }
            None => self.loaders[loader].unnamed_module,
        }
    }

    /// The name of the module in which the boot loader would find this class.
    pub fn boot_module_of(&self, class_name: &str) -> Option<Symbol> {
        let package = Symbol::existing(class_name.rsplit_once('/')?.0).unwrap_or_else(|| Symbol::new(""));
        self.modules[self.module_for(LoaderId::BOOT, package)].name
    }

    /// The boot loader's packages from which a class has been loaded, each with its module's location.
    pub fn boot_packages(&self) -> impl Iterator<Item = (Symbol, Option<&str>)> {
        let classes = self.loaders[LoaderId::BOOT].classes.values();
        let packages: std::collections::BTreeMap<Symbol, ModuleId> =
            classes.map(|&class| (self[class].package, self[class].module)).collect();
        packages.into_iter().map(|(package, module)| (package, self.modules[module].location.as_deref()))
    }

    /// The `java.lang.Module`.
    pub fn module_object(&self, module: ModuleId) -> Ref {
        self.memory.read(self.modules[module].object)
    }

    /// Such as `java.base`. `None` for an unnamed module.
    pub fn module_name(&self, module: ModuleId) -> Option<Symbol> {
        self.modules[module].name
    }

    /// True of the JDK's tools too, which the application's loader defines.
    pub(crate) fn is_in_runtime_image(&self, module: ModuleId) -> bool {
        self.modules[module].location.as_ref().is_some_and(|location| location.starts_with("jrt:"))
    }

    /// As stack traces show it after the `@`. `None` if the library has given none.
    pub fn module_version(&self, module: ModuleId) -> Option<&str> {
        self.modules[module].version.as_deref()
    }

    pub(super) fn reads(&self, from: ModuleId, to: ModuleId) -> bool {
        let reader = &self.modules[from];
        let is_unnamed = self.modules[to].name.is_none();
        from == to
            || to == ModuleId::JAVA_BASE
            || reader.name.is_none()
            || reader.reads.contains(&Party::One(to))
            || is_unnamed && reader.reads.contains(&Party::AllUnnamed)
    }

    pub(super) fn exports(&self, from: ModuleId, package: Symbol, to: ModuleId) -> bool {
        let exports_to = |party| self.modules[from].exports.contains(&(package, party));
        from == to
            || self.modules[from].exports_everything
            || exports_to(Party::All)
            || exports_to(Party::One(to))
            || self.modules[to].name.is_none() && exports_to(Party::AllUnnamed)
    }

    pub(super) fn describe_module(&self, module: ModuleId) -> String {
        self.modules[module].name.map_or("unnamed module".to_owned(), |name| format!("module {name}"))
    }

    pub(crate) fn describe_loader(&self, loader: LoaderId) -> String {
        self.describe_loader_object(self.loader_object(loader))
    }

    fn describe_loader_object(&self, loader: Ref) -> String {
        let name = loader
            .to_option()
            .and_then(|loader| self.get::<Ref>(loader, &well_known::NAME_AND_ID).to_option());
        name.map_or("'bootstrap'".to_owned(), |name| self.string(name))
    }

    /// The explanation that HotSpot puts in parentheses: "A and B are in unnamed module of loader 'app'".
    pub(crate) fn describe_places(&self, first: ClassId, second: ClassId) -> String {
        if self[first].module != self[second].module {
            return format!("{}; {}", self.describe_place(first), self.describe_place(second));
        }
        let first = &self[first];
        let second = &self[second];
        format!(
            "{} and {} are in {}",
            first.java_name(),
            second.java_name(),
            self.describe_home(first.module)
        )
    }

    pub(super) fn describe_place(&self, class: ClassId) -> String {
        format!("{} is in {}", self[class].java_name(), self.describe_home(self[class].module))
    }

    /// The class's place, and the parent of its loader if a program made that.
    pub(super) fn describe_origin(&self, class: ClassId) -> String {
        let place = self.describe_place(class);
        let loader = self.loader_object(self[class].loader);
        if loader.is_null() || self[self.class_of(loader)].package == well_known::JDK_INTERNAL_LOADER {
            return place;
        }
        format!(
            "{place}, parent loader {}",
            self.describe_loader_object(self.get(loader, &well_known::PARENT))
        )
    }

    fn describe_home(&self, module: ModuleId) -> String {
        let version = self.module_version(module).filter(|_| !self.is_in_runtime_image(module));
        let version = version.map_or(String::new(), |version| format!("@{version}"));
        let loader = self.describe_loader(self.modules[module].loader);
        format!("{}{version} of loader {loader}", self.describe_module(module))
    }
}
