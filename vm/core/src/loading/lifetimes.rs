//! Keeping classes loaded while they are needed, and looking for dead ones when new ones need room.
//!
//! Invariant: Rust code that has only a class's index, across anything that may collect, holds a handle of its keeper.

use siphon_classfile::ClassFile;
use siphon_heap::Scope;
use siphon_jit::{ClassId, MethodId};

use crate::Vm;
use crate::events::CollectionCause;
use crate::ids::{ArenaId, LoaderId};
use crate::values::{Handle, Result};

/// So many roots stay free for the constants of the classes that exist.
const ROOT_RESERVE: usize = 1 << 20;

/// Classes and their code may grow by this many bytes before a collection looks for dead ones.
const LEAST_GROWTH: u64 = 16 << 20;

/// A full collection takes time for each live object, so the growth may also be one part in this many of the heap.
const HEAP_SHARE: u64 = 4;

impl Vm {
    pub(super) fn arena_for_hidden_class(&mut self) -> Option<ArenaId> {
        self.may_unload().then(|| self.classes.add_arena(&mut self.heap.roots))
    }

    /// Keeps one class loaded for as long as another is.
    pub(crate) fn depend(&mut self, user: ClassId, used: ClassId) {
        self.classes.depend(self[user].arena, used, &mut self.heap.roots);
    }

    /// Likewise for as long as a method is.
    pub(super) fn depend_from(&mut self, user: MethodId, used: ClassId) {
        self.classes.depend(self.arena_of(user), used, &mut self.heap.roots);
    }

    /// Keeps a class loaded for good.
    pub fn pin_class(&mut self, class: ClassId) {
        self.classes.depend(ArenaId::PERMANENT, class, &mut self.heap.roots);
    }

    /// The method stays loaded while there is this handle.
    pub fn keep_class_of(&mut self, method: MethodId) -> Handle {
        self.handle(self.keeper_of_method(method))
    }

    /// Likewise for a loader.
    pub(crate) fn keep_loader(&mut self, loader: LoaderId) -> Handle {
        self.handle(self.loader_object(loader))
    }

    /// May collect. Dead classes take little of the heap, so waiting for that to fill could take too long.
    pub(crate) fn make_room_for_class(&mut self, file: &ClassFile) -> Result<()> {
        let footprint = self.footprint() + self.code.used();
        let least = self.least_footprint.map_or(footprint, |least| least.min(footprint));
        self.least_footprint = Some(least);
        let allowed = LEAST_GROWTH.max(least).max(u64::from(self.heap.occupancy().old) / HEAP_SHARE);
        if footprint - least > allowed && self.mortal_arenas().next().is_some() {
            self.collect(Scope::Full, CollectionCause::Classes);
        }
        self.make_room_for_metadata(|vm| {
            vm.heap.roots.room() >= ROOT_RESERVE && vm.has_room_for_class(file, vm.options.metaspace_size)
        })
    }

    /// May collect.
    pub(crate) fn make_room_for_instructions(&mut self, method: MethodId) -> Result<()> {
        self.make_room_for_metadata(|vm| vm.has_room_for_instructions(method))
    }

    fn make_room_for_metadata(&mut self, has_room: impl Fn(&Vm) -> bool) -> Result<()> {
        for scope in [Scope::Full, Scope::FullWithSoftReferences] {
            if has_room(self) {
                return Ok(());
            }
            self.collect(scope, CollectionCause::Classes);
        }
        if has_room(self) { Ok(()) } else { Err(self.exhausted("Metaspace")) }
    }
}
