//! Loader constraints (JVMS 5.3.4).
//!
//! When code of one loader uses a member of another's class, both must mean the same class by each name in
//! the member's descriptor. Without that, an object could be taken for one with a different layout.

use rustc_hash::FxHashMap;

use crate::{ClassId, LoaderId, Result, Symbol, Throw, Vm};

/// For each class name, the groups of loaders that must agree on it. A loader is in at most one.
#[derive(Default)]
pub(crate) struct LoaderConstraints(FxHashMap<Symbol, Vec<Vec<LoaderId>>>);

impl LoaderConstraints {
    fn group(&self, name: Symbol, loader: LoaderId) -> Vec<LoaderId> {
        let group = self.0.get(&name).and_then(|groups| groups.iter().find(|group| group.contains(&loader)));
        group.cloned().unwrap_or_else(|| vec![loader])
    }
}

impl Vm {
    /// Notes that the loader gives this class for its name.
    pub(super) fn record_class(&mut self, loader: LoaderId, class: ClassId) -> Result<()> {
        let name = self[class].name;
        let message = if self.loaders[loader].classes.contains_key(&name) {
            format!(
                "loader {} attempted duplicate class definition for {}.",
                self.describe_loader(loader),
                self[class].java_name()
            )
        } else if let Some(other) =
            self.agreed_class(name, &self.constraints.group(name, loader)).filter(|&other| other != class)
        {
            format!(
                "loader constraint violation: loader {} wants to load class {}. A different class with the same name was previously loaded by {}.",
                self.describe_loader(loader),
                self[class].java_name(),
                self.describe_loader(self[other].loader),
            )
        } else {
            self.loaders[loader].classes.insert(name, class);
            return Ok(());
        };
        Err(Throw::new("java/lang/LinkageError", message))
    }

    /// Makes the loaders of two classes agree on the names in a descriptor. `action` is for the message.
    pub(super) fn constrain(
        &mut self,
        descriptor: Symbol,
        classes: [ClassId; 2],
        action: impl Fn(&Vm) -> String,
    ) -> Result<()> {
        let loaders = classes.map(|class| self[class].loader);
        if loaders[0] == loaders[1] {
            return Ok(());
        }
        let names = descriptor.as_str().split(';').filter_map(|part| Some(part.split_once('L')?.1));
        // Only the library's own loaders can define a class in `java`.
        for name in names.filter(|name| !name.starts_with("java/")).map(Symbol::new) {
            let [first, second] = loaders.map(|loader| self.constraints.group(name, loader));
            if first == second {
                continue;
            }
            if self
                .agreed_class(name, &first)
                .zip(self.agreed_class(name, &second))
                .is_some_and(|(one, other)| one != other)
            {
                let [first, second] = classes.map(|class| {
                    format!("{} of {}", self.describe_loader(self[class].loader), self[class].java_name())
                });
                let message = format!(
                    "loader constraint violation: when {} the class loader {first} and the class loader {second} have different Class objects for the type {name} used in the signature",
                    action(self),
                );
                return Err(Throw::new("java/lang/LinkageError", message));
            }
            let groups = self.constraints.0.entry(name).or_default();
            groups.retain(|group| *group != first && *group != second);
            groups.push([first, second].concat());
        }
        Ok(())
    }

    fn agreed_class(&self, name: Symbol, group: &[LoaderId]) -> Option<ClassId> {
        group.iter().find_map(|&loader| self.loaders[loader].classes.get(&name).copied())
    }
}
