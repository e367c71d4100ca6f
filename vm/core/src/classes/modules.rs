//! Run-time modules (JVMS 5.3.6). The library resolves them, and tells the VM what reads and exports what.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{ClassId, Handle, LoaderId, ModuleId, Ref, Result, Symbol, Throw, Vm, well_known};

/// It exists from the start, and has every boot class until the library says which packages it really has.
const JAVA_BASE: ModuleId = super::ModuleId(0);

#[derive(Serialize, Deserialize)]
pub(crate) struct Module {
    /// `None` for a loader's unnamed module.
    pub name: Option<Symbol>,
    version: Option<String>,
    location: Option<String>,
    loader: LoaderId,
    object: Handle,
    exports_everything: bool,
    reads: FxHashSet<Party>,
    exports: FxHashSet<(Symbol, Party)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Party {
    One(ModuleId),
    AllUnnamed,
    All,
}

impl Vm {
    pub(crate) fn add_java_base(&mut self) {
        self.add_module(Some(well_known::JAVA_BASE), LoaderId::BOOT, Ref::NULL);
    }

    pub(super) fn add_unnamed_module(&mut self, loader: LoaderId, loader_object: Ref) -> ModuleId {
        let object = loader_object
            .to_option()
            .map_or(Ref::NULL, |object| self.get(object, &well_known::UNNAMED_MODULE));
        self.add_module(None, loader, object)
    }

    fn add_module(&mut self, name: Option<Symbol>, loader: LoaderId, object: Ref) -> ModuleId {
        let (object, reads, exports) = (self.handle(object), FxHashSet::default(), FxHashSet::default());
        let exports_everything = name.is_none();
        self.modules.push(Module {
            name,
            version: None,
            location: None,
            loader,
            object,
            exports_everything,
            reads,
            exports,
        })
    }

    /// Packages are written with slashes.
    pub fn define_module(
        &mut self,
        object: Ref,
        is_open: bool,
        version: Option<String>,
        location: Option<String>,
        packages: &[String],
    ) -> Result<()> {
        let name = Symbol::new(&self.string(self.get(object, &well_known::NAME)));
        let loader = self.loader_of(self.get(object, &well_known::LOADER));
        if !self.is_library_loader(loader) {
            self.check_new_module(name, loader, packages)?;
        }
        let is_java_base = name == well_known::JAVA_BASE;
        let id = if is_java_base { JAVA_BASE } else { self.add_module(Some(name), loader, object) };
        let handle = self.handle(object);
        let module = &mut self.modules[id];
        (module.object, module.exports_everything, module.version, module.location) =
            (handle, is_open, version, location);
        self.set(object, &well_known::VM_ID, id.as_u32() as i32);
        self.loaders[loader].packages.extend(packages.iter().map(|package| (Symbol::new(package), id)));
        if is_java_base {
            for class in self.classes.keys() {
                self.set_at(self.mirror(class), self.known.offsets.class_module, object);
            }
        }
        Ok(())
    }

    /// A loader has one module of each name, and each of its packages is in one module.
    fn check_new_module(&self, name: Symbol, loader: LoaderId, packages: &[String]) -> Result<()> {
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
        for package in packages.iter().map(|package| Symbol::new(package)) {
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

    pub fn set_boot_unnamed_module(&mut self, object: Ref) {
        let module = self.loaders[LoaderId::BOOT].unnamed_module;
        self.modules[module].object = self.handle(object);
    }

    /// A null `to` stands for all unnamed modules.
    pub fn add_reads(&mut self, from: Ref, to: Ref) {
        let (from, to) = (
            self.module_of(from),
            to.to_option().map_or(Party::AllUnnamed, |to| Party::One(self.module_of(to))),
        );
        self.modules[from].reads.insert(to);
    }

    /// A null `to` stands for all modules, or with `only_unnamed` for all unnamed ones.
    pub fn add_exports(&mut self, from: Ref, package: &str, to: Ref, only_unnamed: bool) {
        let everyone = if only_unnamed { Party::AllUnnamed } else { Party::All };
        let (from, to) =
            (self.module_of(from), to.to_option().map_or(everyone, |to| Party::One(self.module_of(to))));
        self.modules[from].exports.insert((Symbol::new(package), to));
    }

    fn module_of(&mut self, object: Ref) -> ModuleId {
        if self.get::<Ref>(object, &well_known::NAME).is_null() {
            let loader = self.loader_of(self.get(object, &well_known::LOADER));
            return self.loaders[loader].unnamed_module;
        }
        ModuleId::from_u32(self.get::<i32>(object, &well_known::VM_ID) as u32)
    }

    pub(super) fn module_for(&self, loader: LoaderId, package: Symbol) -> ModuleId {
        match self.loaders[loader].packages.get(&package) {
            Some(&module) => module,
            None if loader == LoaderId::BOOT && self.loaders[loader].packages.is_empty() => JAVA_BASE,
            None => self.loaders[loader].unnamed_module,
        }
    }

    /// The name of the module in which the boot loader would find this class.
    pub(super) fn boot_module_of(&self, class_name: &str) -> Option<Symbol> {
        let package = Symbol::new(class_name.rsplit_once('/')?.0);
        self.modules[self.module_for(LoaderId::BOOT, package)].name
    }

    /// The boot loader's packages from which a class has been loaded, each with its module's location.
    pub fn boot_packages(&self) -> impl Iterator<Item = (Symbol, Option<&str>)> {
        let classes = self.loaders[LoaderId::BOOT].classes.values();
        let packages: std::collections::BTreeMap<Symbol, ModuleId> =
            classes.map(|&class| (self[class].package, self[class].module)).collect();
        packages.into_iter().map(|(package, module)| (package, self.modules[module].location.as_deref()))
    }

    pub(super) fn module_object(&self, module: ModuleId) -> Ref {
        self.modules[module].object.get()
    }

    pub fn module_name(&self, module: ModuleId) -> Option<Symbol> {
        self.modules[module].name
    }

    /// True of the JDK's tools too, which the application's loader defines.
    pub(crate) fn is_in_runtime_image(&self, module: ModuleId) -> bool {
        self.modules[module].location.as_ref().is_some_and(|location| location.starts_with("jrt:"))
    }

    pub fn module_version(&self, module: ModuleId) -> Option<&str> {
        self.modules[module].version.as_deref()
    }

    /// Whether it is one of the JDK's own modules.
    pub(super) fn is_in_image(&self, module: ModuleId) -> bool {
        self.modules[module].location.as_ref().is_some_and(|location| location.starts_with("jrt:"))
    }

    pub(super) fn reads(&self, from: ModuleId, to: ModuleId) -> bool {
        let (reader, is_unnamed) = (&self.modules[from], self.modules[to].name.is_none());
        from == to
            || to == JAVA_BASE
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

    pub(super) fn describe_loader(&self, loader: LoaderId) -> String {
        self.describe_loader_object(self.loader_object(loader))
    }

    fn describe_loader_object(&self, loader: Ref) -> String {
        let name = loader
            .to_option()
            .and_then(|loader| self.get::<Ref>(loader, &well_known::NAME_AND_ID).to_option());
        name.map_or("'bootstrap'".to_owned(), |name| self.string(name))
    }

    /// The explanation that HotSpot puts in parentheses: "A and B are in unnamed module of loader 'app'".
    pub fn describe_places(&self, first: ClassId, second: ClassId) -> String {
        if self[first].module != self[second].module {
            return format!("{}; {}", self.describe_place(first), self.describe_place(second));
        }
        let (first, second) = (&self[first], &self[second]);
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
        let (place, loader) = (self.describe_place(class), self.loader_object(self[class].loader));
        if loader.is_null() || self[self.class_of(loader)].package == well_known::JDK_INTERNAL_LOADER {
            return place;
        }
        format!(
            "{place}, parent loader {}",
            self.describe_loader_object(self.get(loader, &well_known::PARENT))
        )
    }

    fn describe_home(&self, module: ModuleId) -> String {
        let version = self.module_version(module).filter(|_| !self.is_in_image(module));
        let version = version.map_or(String::new(), |version| format!("@{version}"));
        let loader = self.describe_loader(self.modules[module].loader);
        format!("{}{version} of loader {loader}", self.describe_module(module))
    }
}
