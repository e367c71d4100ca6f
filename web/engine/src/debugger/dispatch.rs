//! A class's dispatch table: each method that a call on one of its instances can run, once.
//!
//! The vtable is less tidy. An override of a package-private method has that one's slot and a new one, and an override
//! with a narrower result comes with a bridge. A default method has no slot, since `invokeinterface` searches.

use std::collections::HashMap;

use siphon_core::{ClassId, MethodId, Vm};

use super::values::{class_title, method_title};

struct Entry {
    method: MethodId,
    slots: Vec<usize>,
    /// The interfaces whose method it stands for.
    interfaces: Vec<ClassId>,
}

#[derive(Default)]
struct Entries {
    all: Vec<Entry>,
    /// A title has no result type, so such a bridge and its method share one.
    by_title: HashMap<(ClassId, String), usize>,
}

impl Entries {
    fn of(&mut self, vm: &Vm, method: MethodId) -> &mut Entry {
        let parameters = vm[method].descriptor.as_str().split(')').next().unwrap_or_default();
        let title = format!("{}{parameters}", vm[method].name);
        let index = *self.by_title.entry((vm[method].class, title)).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Entry { method, slots: Vec::new(), interfaces: Vec::new() });
        }
        let entry = &mut self.all[index];
        if vm[entry.method].access_flags.is_bridge() {
            entry.method = method;
        }
        entry
    }
}

/// The slots, the method and where it comes from.
pub fn rows(vm: &Vm, class: ClassId) -> Vec<[String; 3]> {
    let report = vm.class_report(class);
    let own_interface = vm[class].access_flags.is_interface().then_some(class);
    let mut entries = Entries::default();
    for (slot, &method) in report.vtable.iter().enumerate().filter(|_| own_interface.is_none()) {
        entries.of(vm, method).slots.push(slot);
    }
    for interface in own_interface.into_iter().chain(report.interfaces.iter().copied()) {
        for declared in vm[interface].methods().filter(|&method| is_dispatched(vm, method)) {
            // Nothing is selected where an abstract class leaves the method to its subclasses.
            let selected = vm.select(class, declared).unwrap_or(declared);
            let entry = entries.of(vm, selected);
            if vm[selected].class != interface && !entry.interfaces.contains(&interface) {
                entry.interfaces.push(interface);
            }
        }
    }
    let row = |entry: &Entry| {
        let slots: Vec<String> = entry.slots.iter().map(usize::to_string).collect();
        let slots = if slots.is_empty() { "none".into() } else { slots.join(", ") };
        [slots, method_title(vm, entry.method), origin(vm, class, entry)]
    };
    entries.all.iter().map(row).collect()
}

fn is_dispatched(vm: &Vm, method: MethodId) -> bool {
    let flags = vm[method].access_flags;
    !flags.is_static() && !flags.is_private() && !vm[method].name.starts_with('<')
}

fn origin(vm: &Vm, class: ClassId, entry: &Entry) -> String {
    let method = &vm[entry.method];
    let inherited = vm[class].superclass.map_or(&[][..], |parent| vm.class_report(parent).vtable);
    let overridden = entry.slots.iter().find_map(|&slot| inherited.get(slot));
    let mut parts: Vec<String> = Vec::new();
    if method.class != class {
        parts.push("inherited".into());
    } else if let Some(&overridden) = overridden {
        parts.push(format!("overrides {}'s", class_title(vm, vm[overridden].class)));
    } else if entry.interfaces.is_empty() {
        parts.push("new".into());
    }
    if method.access_flags.is_abstract() {
        parts.push("abstract".into());
    } else if method.access_flags.is_bridge() {
        parts.push("a bridge made by javac".into());
    } else if vm[method.class].access_flags.is_interface() {
        parts.push("default method".into());
    }
    let names: Vec<String> =
        entry.interfaces.iter().map(|&interface| class_title(vm, interface) + "'s").collect();
    if !names.is_empty() {
        parts.push(format!("implements {}", names.join(" and ")));
    }
    parts.join(", ")
}
