//! Loader constraints (JVMS 5.3.4).
//!
//! When code of one loader uses a member of another's class, both must mean the same class by each name in
//! the member's descriptor. Without that, an object could be taken for one with a different layout.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use siphon_classfile::descriptor;
use siphon_heap::RootTable;
use siphon_jit::{ClassId, FieldId, MethodId, Symbol, well_known};

use super::ClassTable;
use crate::ids::LoaderId;
use crate::values::{Result, Throw};

/// For each class name, the groups of loaders that must agree on it. A loader is in at most one.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LoaderConstraints(FxHashMap<Symbol, Vec<Vec<LoaderId>>>);

impl LoaderConstraints {
    fn group(&self, name: Symbol, loader: LoaderId) -> Vec<LoaderId> {
        let group = self.0.get(&name).and_then(|groups| groups.iter().find(|group| group.contains(&loader)));
        group.cloned().unwrap_or_else(|| vec![loader])
    }

    pub(super) fn forget(&mut self, dead: &FxHashSet<LoaderId>) {
        self.0.retain(|_, groups| {
            groups.retain_mut(|group| {
                group.retain(|loader| !dead.contains(loader));
                group.len() > 1
            });
            !groups.is_empty()
        });
    }
}

impl ClassTable {
    /// Notes that the loader gives this class for its name.
    pub(crate) fn record_class(
        &mut self,
        loader: LoaderId,
        class: ClassId,
        roots: &mut RootTable,
    ) -> Result<()> {
        let name = self[class].name;
        let previous = self.loaders[loader].classes.get(&name).copied();
        let rival =
            self.agreed_class(name, &self.constraints.group(name, loader)).filter(|&other| other != class);
        let Some(other) = previous.or(rival) else {
            self.loaders[loader].classes.insert(name, class);
            self.depend(self.loaders[loader].arena, class, roots);
            return Ok(());
        };
        let loader = self.describe_loader(loader);
        let kind = self[class].kind();
        let name = self[class].java_name();
        let problem = match previous {
            Some(_) => format!("loader {loader} attempted duplicate {kind} definition for {name}"),
            None => format!(
                "loader constraint violation: loader {loader} wants to load {kind} {name}. \
                 A different {} with the same name was previously loaded by {}",
                self[other].kind(),
                self.describe_loader(self[other].loader),
            ),
        };
        Err(Throw::new(well_known::LINKAGE_ERROR, format!("{problem}. ({})", self.describe_origin(other))))
    }

    pub(super) fn constrain_field_use(&mut self, from: ClassId, field: FieldId) -> Result<()> {
        let classes = [from, self[field].class];
        let Some(disputed) = self.constrain(self[field].descriptor, classes) else { return Ok(()) };
        let [(user, user_loader), (holder, holder_loader)] = self.with_loaders(classes);
        let name = self[field].name;
        let field_type = descriptor::java_name(&self[field].descriptor);
        let disputed = disputed.replace('/', ".");
        let problem = format!(
            ": when resolving field \"{name}\" of type {field_type}, the class loader {user_loader} of the current \
             class, {user}, and the class loader {holder_loader} for the field's defining {}, {holder}, \
             have different Class objects for type {disputed}",
            self[classes[1]].kind(),
        );
        Err(self.violation(problem, classes))
    }

    pub(crate) fn constrain_method_use(
        &mut self,
        from: ClassId,
        method: MethodId,
        is_interface: bool,
    ) -> Result<()> {
        let classes = [from, self[method].class];
        let Some(disputed) = self.constrain(self[method].descriptor, classes) else { return Ok(()) };
        let [(_, user_loader), (_, holder_loader)] = self.with_loaders(classes);
        let [user, holder] = classes.map(|class| self[class].name);
        let problem = format!(
            ": when resolving {}method '{}' the class loader {user_loader} of the current class, {user}, \
             and the class loader {holder_loader} for the method's defining class, {holder}, \
             have different Class objects for the type {disputed} used in the signature",
            if is_interface { "interface " } else { "" },
            self.method_name(method),
        );
        Err(self.violation(problem, classes))
    }

    /// A method must also agree with each method that it overrides or implements (JVMS 5.4.2).
    pub(crate) fn constrain_selections(&mut self, class: ClassId) -> Result<()> {
        let Some(parent) = self[class].superclass.filter(|_| !self[class].access_flags.is_interface()) else {
            return Ok(());
        };
        for slot in 0..self[parent].vtable.len() {
            self.constrain_override(self[class].vtable[slot], self[parent].vtable[slot])?;
        }
        for interface in self[class].all_interfaces.clone() {
            for declared in self[interface].methods() {
                let needs_agreement = contestable_names(self[declared].descriptor).next().is_some();
                if needs_agreement && let Ok(selected) = self.select(class, declared) {
                    self.constrain_implementation(class, selected, declared)?;
                }
            }
        }
        Ok(())
    }

    fn constrain_override(&mut self, method: MethodId, overridden: MethodId) -> Result<()> {
        let classes = [self[method].class, self[overridden].class];
        let Some(disputed) = self.constrain(self[method].descriptor, classes) else { return Ok(()) };
        let [(class, loader), (parent, parent_loader)] = self.with_loaders(classes);
        let problem = format!(
            " for class {class}: when selecting overriding method '{}' the class loader {loader} of the selected \
             method's type {class}, and the class loader {parent_loader} for its super type {parent} \
             have different Class objects for the type {} used in the signature",
            self.method_name(method),
            disputed.replace('/', "."),
        );
        Err(self.violation(problem, classes))
    }

    fn constrain_implementation(
        &mut self,
        class: ClassId,
        selected: MethodId,
        declared: MethodId,
    ) -> Result<()> {
        let classes = [self[declared].class, self[selected].class];
        let Some(disputed) = self.constrain(self[declared].descriptor, classes) else { return Ok(()) };
        let [(interface, interface_loader), (holder, holder_loader)] = self.with_loaders(classes);
        let problem = format!(
            " in interface itable initialization for class {}: when selecting method '{}' the class loader \
             {interface_loader} for super interface {interface}, and the class loader {holder_loader} of the \
             selected method's {}, {holder} have different Class objects for the type {} used in the signature",
            self[class].java_name(),
            self.method_name(declared),
            self[classes[1]].kind(),
            disputed.replace('/', "."),
        );
        Err(self.violation(problem, classes))
    }

    /// Makes the loaders of two classes agree on the names in a descriptor, or gives one on which they cannot.
    fn constrain(&mut self, descriptor: Symbol, classes: [ClassId; 2]) -> Option<Symbol> {
        let loaders = classes.map(|class| self[class].loader);
        if loaders[0] == loaders[1] {
            return None;
        }
        for text in contestable_names(descriptor) {
            let [name, _] = loaders.map(|loader| self.symbol(self.loaders[loader].arena, text));
            let [first, second] = loaders.map(|loader| self.constraints.group(name, loader));
            if first == second {
                continue;
            }
            let agreed = self.agreed_class(name, &first).zip(self.agreed_class(name, &second));
            if agreed.is_some_and(|(one, other)| one != other) {
                return Some(name);
            }
            let groups = self.constraints.0.entry(name).or_default();
            groups.retain(|group| *group != first && *group != second);
            groups.push([first, second].concat());
        }
        None
    }

    fn agreed_class(&self, name: Symbol, group: &[LoaderId]) -> Option<ClassId> {
        group.iter().find_map(|&loader| self.loaders[loader].classes.get(&name).copied())
    }

    /// The name of each class, and that of its loader.
    fn with_loaders(&self, classes: [ClassId; 2]) -> [(String, String); 2] {
        classes.map(|class| (self[class].java_name(), self.describe_loader(self[class].loader)))
    }

    fn violation(&self, problem: String, classes: [ClassId; 2]) -> Throw {
        let [first, second] = classes.map(|class| self.describe_origin(class));
        Throw::new(
            well_known::LINKAGE_ERROR,
            format!("loader constraint violation{problem} ({first}; {second})"),
        )
    }
}

/// The class names in a descriptor, but for those in `java`, which only the library's loaders can define.
fn contestable_names(descriptor: Symbol) -> impl Iterator<Item = &'static str> {
    let names = descriptor.as_str().split(';').filter_map(|part| Some(part.split_once('L')?.1));
    names.filter(|name| !name.starts_with("java/"))
}
