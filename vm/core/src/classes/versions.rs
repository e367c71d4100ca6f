//! Versions of a class. Redefinition gives a class another class file, while frames may still be running the old one.
//!
//! Each version has methods of its own, and those of earlier ones are *obsolete*. So whatever describes code by a method
//! and a bci, such as a routine, a site or a backtrace, goes on meaning the code that it meant. But all versions of a
//! method share one record, so whatever calls it gets the latest.
//!
//! Invariant: all versions have their methods in the same order.

use std::cell::RefCell;
use std::mem::{replace, take};
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use siphon_classfile::{ClassFile, LastingPool};
use siphon_jit::{ClassId, MethodId};
use siphon_layout::{Address, method};

use super::{Class, ClassTable, Resolved};
use crate::lazy::Lazy;

/// What a class keeps once an agent has changed it.
#[derive(Default)]
pub(crate) struct History {
    /// That of the current version. The first is 0.
    number: u32,
    earlier: Vec<Version>,
    untransformed: Option<Arc<[u8]>>,
    lasting_pool: Option<RefCell<LastingPool>>,
}

struct Version {
    number: u32,
    file: Arc<ClassFile>,
    resolved: FxHashMap<u16, Resolved>,
}

/// Where an obsolete method has what it can no longer share with its class.
#[derive(Clone, Copy)]
pub(crate) struct Obsolete {
    version: u32,
    /// A record that no call leads to.
    pub own_record: Address,
}

/// The run-time constant pool (JVMS 5.1) of one version of a class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    pub class: ClassId,
    version: u32,
}

impl Class {
    /// How often it has been redefined.
    pub fn version(&self) -> u32 {
        self.history.as_ref().map_or(0, |history| history.number)
    }

    /// The bytes from which a retransformation starts. `None` for an array or a primitive type.
    pub fn untransformed_bytes(&self) -> Option<&Arc<[u8]>> {
        let kept = self.history.as_ref().and_then(|history| history.untransformed.as_ref());
        kept.or_else(|| Some(self.file.as_ref()?.bytes()))
    }

    /// Once it has been redefined, the pool into which reflection's annotations point.
    pub fn lasting_pool(&self) -> Option<&RefCell<LastingPool>> {
        self.history.as_ref()?.lasting_pool.as_ref()
    }

    pub(crate) fn keep_untransformed(&mut self, bytes: Option<Arc<[u8]>>) {
        self.history.get_or_insert_default().untransformed = bytes;
    }

    fn earlier_version(&self, number: u32) -> Option<&Version> {
        self.history.as_ref()?.earlier.iter().rev().find(|version| version.number == number)
    }
}

impl ClassTable {
    pub(crate) fn current_pool(&self, class: ClassId) -> Pool {
        Pool { class, version: self[class].version() }
    }

    /// The one that a method's instructions point into.
    pub(crate) fn pool_of(&self, method: MethodId) -> Pool {
        let current = self.current_pool(self[method].class);
        self[method].obsolete.map_or(current, |obsolete| Pool { version: obsolete.version, ..current })
    }

    pub(crate) fn file_with(&self, pool: Pool) -> &Arc<ClassFile> {
        let class = &self[pool.class];
        class.earlier_version(pool.version).map_or_else(|| class.class_file(), |version| &version.file)
    }

    /// The class file that has a method's declaration. That is its class's, unless the method is obsolete.
    pub fn class_file_of(&self, method: MethodId) -> &Arc<ClassFile> {
        self.file_with(self.pool_of(method))
    }

    pub(crate) fn resolved(&self, pool: Pool, index: u16) -> Option<&Resolved> {
        let class = &self[pool.class];
        class.earlier_version(pool.version).map_or(&class.resolved, |version| &version.resolved).get(&index)
    }

    /// An entry that has been resolved meanwhile stays as it is.
    pub(crate) fn note_resolved(&mut self, pool: Pool, index: u16, outcome: Resolved) {
        let Class { history, resolved, .. } = &mut self[pool.class];
        let mut earlier = history.iter_mut().flat_map(|history| &mut history.earlier);
        let version = earlier.find(|version| version.number == pool.version);
        version.map_or(resolved, |version| &mut version.resolved).entry(index).or_insert(outcome);
    }

    /// The version of a method that a call of it runs.
    pub fn latest_version(&self, method: MethodId) -> MethodId {
        self.method_at(self[method].record)
    }

    /// Gives a class another file, with the same fields. Its methods are still to be replaced.
    pub(crate) fn begin_version(&mut self, id: ClassId, file: Arc<ClassFile>) {
        for (field, declaration) in self[id].fields().zip(&file.fields) {
            self[field].declaration = Some(*declaration);
        }
        let class = &mut self[id];
        let old_file = Arc::clone(class.class_file());
        class.file = Some(Lazy::ready(file));
        let history = class.history.get_or_insert_default();
        history.lasting_pool.get_or_insert_with(|| LastingPool::new(old_file.clone()).into());
        history.earlier.push(Version {
            number: history.number,
            file: old_file,
            resolved: take(&mut class.resolved),
        });
        history.number += 1;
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
        // A signature-polymorphic method has a copy for each descriptor, with no code.
        for ((declared, descriptor), copy) in take(&mut self.polymorphic_methods) {
            let declared = self.latest_version(declared);
            self[copy].declaration = self[declared].declaration;
            self.polymorphic_methods.insert((declared, descriptor), copy);
        }
    }

    // ANCHOR: make_obsolete
    /// Vtables, linked calls, compiled callers and method handles all hold the address of the old method's record. So
    /// the two methods trade the contents of their records.
    fn make_obsolete(&mut self, old: MethodId, new: MethodId) {
        let shared = self[old].record;
        let spare = self[new].record;
        for offset in (0..method::SIZE).step_by(4) {
            let word: u32 = self.memory.read(shared + offset);
            self.memory.write(shared + offset, self.memory.read::<u32>(spare + offset));
            self.memory.write(spare + offset, word);
        }
        self[new].record = shared;
        self[new].vtable_index = self[old].vtable_index;
        let version = self[self[old].class].version() - 1;
        self[old].obsolete = Some(Obsolete { version, own_record: spare });
    }
    // ANCHOR_END: make_obsolete
}
