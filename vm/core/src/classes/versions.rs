//! Versions of a class. Redefinition gives a class another class file, while frames may still be running the old one.
//!
//! Each version has methods of its own, and those of earlier ones are *obsolete*. So whatever describes code by a method
//! and a bci, such as a routine, a site or a backtrace, goes on meaning the code that it meant. But all versions of a
//! method share one record, so whatever calls it gets the latest.
//!
//! The first version lives as long as its class. Each later one has an arena, and is unloaded like a class once it is
//! obsolete and no frame or backtrace needs it.
//!
//! Invariant: all versions have their methods in the same order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use siphon_classfile::{ClassFile, LastingPool};
use siphon_heap::RootTable;
use siphon_jit::{ClassId, MethodId};
use siphon_layout::{Address, method};

use super::{Class, ClassTable, Resolved};
use crate::ids::ArenaId;
use crate::lazy::Lazy;
use crate::values::{FieldType, Ref};

/// What a class keeps once it has been redefined.
pub(crate) struct History {
    /// That of the current version. The first is 0.
    number: u32,
    /// The current version's.
    arena: ArenaId,
    /// The root by which the class keeps that arena alive.
    root: Address,
    /// By their numbers.
    earlier: BTreeMap<u32, Earlier>,
    lasting_pool: RefCell<LastingPool>,
}

struct Earlier {
    arena: ArenaId,
    file: Arc<ClassFile>,
    methods: Range<usize>,
    resolved: FxHashMap<u16, Resolved>,
}

/// One version of a class, and so one run-time constant pool (JVMS 5.1).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Version {
    pub class: ClassId,
    pub(super) number: u32,
}

impl Class {
    /// How often it has been redefined.
    pub fn redefinitions(&self) -> u32 {
        self.history.as_ref().map_or(0, |history| history.number)
    }

    /// Once it has been redefined, the pool into which reflection's annotations point.
    pub fn lasting_pool(&self) -> Option<&RefCell<LastingPool>> {
        Some(&self.history.as_ref()?.lasting_pool)
    }
}

impl ClassTable {
    pub(crate) fn current_version(&self, class: ClassId) -> Version {
        Version { class, number: self[class].redefinitions() }
    }

    pub(crate) fn version_of(&self, method: MethodId) -> Version {
        Version { class: self[method].class, number: self[method].version }
    }

    /// `None` if it is the current one, or has been unloaded.
    fn earlier(&self, version: Version) -> Option<&Earlier> {
        self[version.class].history.as_ref()?.earlier.get(&version.number)
    }

    pub(super) fn has_version(&self, version: Version) -> bool {
        version.number == self[version.class].redefinitions() || self.earlier(version).is_some()
    }

    pub(crate) fn arena_of_version(&self, version: Version) -> ArenaId {
        let class = &self[version.class];
        let current = class.history.as_ref().map_or(class.arena, |history| history.arena);
        self.earlier(version).map_or(current, |earlier| earlier.arena)
    }

    pub(crate) fn file_of(&self, version: Version) -> &Arc<ClassFile> {
        self.earlier(version).map_or_else(|| self[version.class].class_file(), |earlier| &earlier.file)
    }

    /// The class file that has a method's declaration. That is its class's, unless the method is obsolete.
    pub fn class_file_of(&self, method: MethodId) -> &Arc<ClassFile> {
        self.file_of(self.version_of(method))
    }

    pub(crate) fn resolved(&self, version: Version, index: u16) -> Option<&Resolved> {
        self.earlier(version).map_or(&self[version.class].resolved, |earlier| &earlier.resolved).get(&index)
    }

    /// An entry that has been resolved meanwhile stays as it is.
    pub(crate) fn note_resolved(&mut self, version: Version, index: u16, outcome: Resolved) {
        let Class { history, resolved, .. } = &mut self[version.class];
        let earlier = history.as_mut().and_then(|history| history.earlier.get_mut(&version.number));
        earlier.map_or(resolved, |earlier| &mut earlier.resolved).entry(index).or_insert(outcome);
    }

    /// The version of a method that a call of it runs.
    pub fn latest_version(&self, method: MethodId) -> MethodId {
        self.method_at(self[method].record)
    }

    /// The version of a method whose index stays valid for as long as its class is loaded.
    pub fn first_version(&self, method: MethodId) -> MethodId {
        let class = self[method].class;
        let first = self.earlier(Version { class, number: 0 }).filter(|_| self[method].version != 0);
        first.map_or(method, |first| {
            MethodId::new(
                first.methods.start + self.latest_version(method).index() - self[class].methods.start,
            )
        })
    }

    /// Gives a class another file, with the same fields. Its methods are still to be replaced. `keeper` is any new object.
    pub(crate) fn begin_version(
        &mut self,
        id: ClassId,
        file: Arc<ClassFile>,
        keeper: Ref,
        roots: &mut RootTable,
    ) {
        let arena = self.add_arena(roots);
        keeper.store(self.memory, self.arenas[arena].keeper.expect("it is mortal"));
        self.depend(arena, id, roots);
        self.charge_for_class(arena, &file);
        for (field, declaration) in self[id].fields().zip(&file.fields) {
            self[field].declaration = Some(*declaration);
        }

        let old_file = self[id].class_file().clone();
        let mut history = self[id].history.take().unwrap_or_else(|| {
            let arena = self[id].arena;
            let root = self.add_root(arena, Ref::NULL, roots);
            let lasting_pool = LastingPool::new(old_file.clone()).into();
            Box::new(History { number: 0, arena, root, earlier: BTreeMap::new(), lasting_pool })
        });
        let old = Earlier {
            arena: replace(&mut history.arena, arena),
            file: old_file,
            methods: self[id].methods.clone(),
            resolved: take(&mut self[id].resolved),
        };
        history.earlier.insert(history.number, old);
        history.number += 1;
        keeper.store(self.memory, history.root);
        self[id].history = Some(history);
        self[id].file = Some(Lazy::ready(file));
        self.arenas[arena].version = Some(self.current_version(id));
    }

    /// Has the new methods, which have just been added, take the place of the class's own.
    pub(crate) fn replace_methods(&mut self, class: ClassId, new: Range<usize>) {
        let old = replace(&mut self[class].methods, new.clone());
        for (old, new) in old.zip(new) {
            self.make_obsolete(MethodId::new(old), MethodId::new(new));
        }
        // Arrays and interfaces have the vtable of `Object`, but are not among its subclasses.
        let heirs = match self[class].superclass {
            Some(_) => self.subclasses(class).to_vec(),
            None => self.loaded_classes().collect(),
        };
        for heir in heirs {
            self[heir].vtable = self[heir].vtable.iter().map(|&method| self.latest_version(method)).collect();
        }
        let mut invokers = take(&mut self.invokers);
        for invoker in invokers.values_mut().flatten().filter(|invoker| self[invoker.method].class == class) {
            invoker.method = self.latest_version(invoker.method);
        }
        self.invokers = invokers;
    }

    // ANCHOR: make_obsolete
    /// Vtables, linked calls, compiled callers and method handles all hold the address of the old method's record. So
    /// the new method moves in there, and the old one moves out.
    fn make_obsolete(&mut self, old: MethodId, new: MethodId) {
        let shared = self[old].record;
        let retreat = self.allocate_metadata(self.arena_of(old), method::SIZE, 16);
        self.memory.copy(shared, retreat, method::SIZE);
        self.memory.copy(self[new].record, shared, method::SIZE);
        self[old].obsolete_record = Some(retreat);
        self[new].record = shared;
        self[new].vtable_index = self[old].vtable_index;
    }
    // ANCHOR_END: make_obsolete

    /// Its arena has died.
    pub(super) fn forget_version(&mut self, version: Version) {
        if let Some(history) = &mut self[version.class].history {
            history.earlier.remove(&version.number);
        }
    }
}
