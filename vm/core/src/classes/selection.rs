//! Overriding (JVMS 5.4.5) and selection (JVMS 5.4.6): which method a call runs for a given receiver.
//!
//! A method that a class declares has a slot in the vtable, the same in all subclasses. A method of an interface
//! has none: its selection is searched for once, and then found in the dispatch cache.

use rustc_hash::FxHashMap;
use siphon_jit::{ClassId, Dispatch, MethodId, Symbol, well_known};
use siphon_layout::{Address, class, dispatch_cache};

use super::{ClassTable, describe_method};
use crate::values::{Result, Throw};

impl ClassTable {
    pub(super) fn can_be_overridden(&self, method: MethodId) -> bool {
        let flags = self[method].access_flags;
        !flags.is_static() && !flags.is_private() && !self[method].name.starts_with('<')
    }

    pub(crate) fn build_vtable(&mut self, class: ClassId) -> Result<()> {
        if self[class].access_flags.is_interface() {
            return Ok(());
        }
        let key = |table: &ClassTable, method: MethodId| (table[method].name, table[method].descriptor);
        let own: Vec<MethodId> =
            self[class].methods().filter(|&method| self.can_be_overridden(method)).collect();
        let by_name: FxHashMap<(Symbol, Symbol), MethodId> =
            own.iter().map(|&method| (key(self, method), method)).collect();
        let is_exported = |table: &ClassTable, method: MethodId| {
            table[method].access_flags.is_public() || table[method].access_flags.is_protected()
        };
        for slot in 0..self[class].vtable.len() {
            let inherited = self[class].vtable[slot];
            let Some(&method) = by_name.get(&key(self, inherited)) else { continue };
            // A package-private method is overridden from its own package, whatever lies between.
            let is_visible = |&occupant: &MethodId| {
                is_exported(self, occupant) || self.in_same_package(class, self[occupant].class)
            };
            if !self
                .superclasses(class)
                .skip(1)
                .map_while(|parent| self[parent].vtable.get(slot))
                .any(is_visible)
            {
                continue;
            }
            if self[inherited].access_flags.is_final() {
                let holder = self[self[inherited].class].java_name();
                let (name, descriptor) = key(self, method);
                let message = format!(
                    "class {} overrides final method {holder}.{name}{descriptor}",
                    self[class].java_name()
                );
                return Err(Throw::incompatible_change(message));
            }
            self[class].vtable[slot] = method;
            if is_exported(self, method) {
                self[method].vtable_index = Some(slot as u32);
            }
        }
        for method in own {
            if self[method].vtable_index.is_none() {
                self[method].vtable_index = Some(self[class].vtable.len() as u32);
                self[class].vtable.push(method);
            }
        }
        Ok(())
    }

    /// Whether a call of this method runs it whatever the receiver.
    pub fn is_statically_bound(&self, method: MethodId) -> bool {
        self.dispatch_of(self[method].class, method) == Dispatch::Direct
    }

    pub(crate) fn dispatch_of(&self, named: ClassId, method: MethodId) -> Dispatch {
        match self[method].vtable_index {
            _ if !self.can_be_overridden(method) || self[method].access_flags.is_final() => Dispatch::Direct,
            Some(_) if self[named].access_flags.is_final() => Dispatch::Direct,
            Some(index) => Dispatch::Virtual(class::VTABLE + 4 * index),
            None => Dispatch::Interface,
        }
    }

    /// What `invokespecial` runs: a call to a superclass starts its search at the direct one.
    pub(crate) fn select_special(
        &self,
        from: ClassId,
        named: ClassId,
        resolved: MethodId,
    ) -> Result<MethodId> {
        let name = self[resolved].name;
        let descriptor = self[resolved].descriptor;
        let is_super_call = name != well_known::INIT
            && named != from
            && !self[named].access_flags.is_interface()
            && self.is_subtype(from, named);
        let start = self[from].superclass.filter(|_| is_super_call).unwrap_or(named);
        let is_instance_method = |method: &MethodId| !self[*method].access_flags.is_static();
        let declared = self
            .superclasses(start)
            .find_map(|class| self.declared_method(class, name, descriptor).filter(is_instance_method));
        let method = match declared {
            Some(method)
                if !self[start].access_flags.is_interface() || self[resolved].class == self[method].class =>
            {
                method
            }
            _ if self[resolved].access_flags.is_abstract() && start == named => resolved,
            _ => self.select_default(start, resolved)?,
        };
        if self[method].access_flags.is_abstract() {
            return Err(Throw::new(
                well_known::ABSTRACT_METHOD_ERROR,
                format!("'{}'", self.method_name(method)),
            ));
        }
        Ok(method)
    }

    /// The method that calling `resolved` on an instance of exactly `receiver` runs, or the error that the call throws.
    pub fn select(&self, receiver: ClassId, resolved: MethodId) -> Result<MethodId> {
        let holder = self[resolved].class;
        if !self.is_subtype(receiver, holder) {
            let receiver = self[receiver].java_name();
            let holder = self[holder].java_name();
            return Err(Throw::incompatible_change(format!(
                "Class {receiver} does not implement the requested interface {holder}"
            )));
        }
        if let Some(index) = self[resolved].vtable_index {
            return Ok(self[receiver].vtable[index as usize]);
        }
        if !self.can_be_overridden(resolved) {
            return Ok(resolved);
        }
        let name = self[resolved].name;
        let descriptor = self[resolved].descriptor;
        let overriding = |class| {
            self.declared_method(class, name, descriptor).filter(|&method| self.can_be_overridden(method))
        };
        let declared = self.superclasses(receiver).find_map(overriding);
        let method = declared.map_or_else(|| self.select_default(receiver, resolved), Ok)?;
        if !self[method].access_flags.is_public() {
            return Err(Throw::illegal_access(format!("'{}'", self.method_name(method))));
        }
        Ok(method)
    }

    fn select_default(&self, receiver: ClassId, resolved: MethodId) -> Result<MethodId> {
        let mut defaults = self.maximally_specific(receiver, self[resolved].name, self[resolved].descriptor);
        defaults.retain(|&method| !self[method].access_flags.is_abstract());
        match defaults[..] {
            [method] => Ok(method),
            [] => Err(self.abstract_method_error(receiver, resolved)),
            _ => {
                let names: Vec<String> = defaults
                    .iter()
                    .map(|&method| format!("{}.{}", self[self[method].class].name, self[method].name))
                    .collect();
                Err(Throw::incompatible_change(format!("Conflicting default methods: {}", names.join(" "))))
            }
        }
    }

    pub(crate) fn abstract_method_error(&self, receiver: ClassId, method: MethodId) -> Throw {
        let method = &self[method];
        let holder = &self[method.class];
        // HotSpot has other words for it where default methods are about.
        let has_defaults = |class: ClassId| {
            self[class].all_interfaces.iter().any(|&interface| self.has_instance_code(interface))
        };
        let heirs = self
            .superclasses(receiver)
            .filter(|&class| self.is_subtype(class, method.class) && has_defaults(class));
        if let Some(heir) = heirs.last().filter(|_| holder.access_flags.is_interface()) {
            let message =
                format!("Method {}.{}{} is abstract", self[heir].name, method.name, method.descriptor);
            return Throw::new(well_known::ABSTRACT_METHOD_ERROR, message);
        }
        let message = format!(
            "Receiver class {} does not define or inherit an implementation of the resolved method 'abstract {}' of {} {}.",
            self[receiver].java_name(),
            describe_method(&method.name, &method.descriptor),
            holder.kind(),
            holder.java_name(),
        );
        Throw::new(well_known::ABSTRACT_METHOD_ERROR, message)
    }

    /// Selects by records, and leaves the answer in the dispatch cache.
    pub(crate) fn cache_selection(&mut self, class: Address, resolved: Address) -> Result<Address> {
        let selected = match self.selections.get(&(class, resolved)) {
            Some(&selected) => selected,
            None => {
                let selected = self.select(self.class_at(class), self.method_at(resolved))?;
                self.selections.insert((class, resolved), self[selected].record);
                self[selected].record
            }
        };
        self.fill_dispatch_cache(class, resolved, selected);
        Ok(selected)
    }

    pub(super) fn fill_dispatch_cache(&self, class: Address, key: Address, answer: u32) {
        let entry = dispatch_cache::entry(class, key);
        self.memory.write(entry + dispatch_cache::CLASS, class);
        self.memory.write(entry + dispatch_cache::KEY, key);
        self.memory.write(entry + dispatch_cache::ANSWER, answer);
    }
}
