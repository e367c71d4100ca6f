//! Unloading (JLS 12.7): a full collection finds the arenas that nothing needs, and the VM frees them.
//!
//! The heap knows that an object needs its class's mirror, and a mirror refers to its loader. It is told here which roots
//! belong to which keeper, and which classes have frames.
//!
//! Invariant: Rust code that has only a class's index, across anything that may collect, holds a handle of its keeper.
#![allow(unsafe_code)]

use rustc_hash::FxHashSet;
use siphon_classfile::ClassFile;
use siphon_heap::{Group, Scope};
use siphon_jit::{ClassId, MethodId};

use crate::Vm;
use crate::classes::{ClassTable, Condemned};
use crate::code::CodeCache;
use crate::events::{CollectionCause, Event};
use crate::ids::{ArenaId, CompilationId, LoaderId, NativeId};
use crate::interpreter::Op;
use crate::threads::Link;
use crate::values::{Handle, Result};

/// So many roots stay free for the constants of the classes that exist.
const ROOT_RESERVE: usize = 1 << 20;

/// Classes and their code may grow by this many bytes before a collection looks for dead ones.
const LEAST_GROWTH: u64 = 16 << 20;

/// A full collection takes time for each live object, so the growth may also be one part in this many of the heap.
const HEAP_SHARE: u64 = 4;

#[derive(Default)]
pub(crate) struct Unloading {
    /// The footprint of classes and code, at its least since the latest full collection.
    least_footprint: Option<u64>,
}

/// What must stay, whatever refers to it.
#[derive(Default)]
pub(crate) struct InUse {
    arenas: FxHashSet<ArenaId>,
    code: FxHashSet<CompilationId>,
}

impl InUse {
    // ANCHOR: groups
    /// The roots that are not strong in this collection.
    pub fn groups<'a>(&self, classes: &'a ClassTable, code: &'a CodeCache) -> Vec<Group<'a>> {
        let arenas = classes.mortal_arenas().filter(|(id, _)| !self.arenas.contains(id));
        let arenas = arenas.map(|(_, arena)| Group { keeper: arena.keeper, roots: &arena.roots });
        let code = code.compilations().filter(|(id, _)| !self.code.contains(id));
        let code = code.map(|(_, code)| Group { keeper: None, roots: &code.holdings.roots });
        arenas.chain(code).collect()
    }
    // ANCHOR_END: groups
}

impl Vm {
    /// Lets the indices and the symbols of unloaded classes be used again. Without this, each leaves some hundred bytes.
    /// It does nothing if there are plug-ins in Java, which may keep an index.
    ///
    /// # Safety
    /// No code on this thread may keep the text of a symbol for longer than the class from which it has it is loaded.
    pub unsafe fn reuse_names(&mut self) {
        self.classes.reuses_names = self.java_plug_ins.bridge.is_none();
    }

    /// Whether a class that is defined now could ever be unloaded.
    pub(super) fn may_unload(&self) -> bool {
        self.options.class_unloading && self.options.rehearsal.is_none()
    }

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
        let least = self.unloading.least_footprint.map_or(footprint, |least| least.min(footprint));
        self.unloading.least_footprint = Some(least);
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

    /// The code that has frames, and the arenas of that and of interpreted frames. `None` if no
    /// class may be unloaded now.
    pub(crate) fn in_use(&self) -> Option<InUse> {
        if !self.may_unload() || self.has_drafts() {
            return None;
        }
        let mut in_use = InUse::default();
        // Frozen frames refer to what they need, as any object does.
        for (_, link) in self.scheduler.threads().flat_map(|thread| self.frames_in_memory(thread)) {
            let method = match link {
                Link::InCall(pc) | Link::Before(pc) => self.interpreter.routine_at(pc).method,
                Link::Entry(record) | Link::Native(record) => self.method_at(record),
                Link::Site(site) => {
                    in_use.code.insert(self.code.owner(site));
                    continue;
                }
                Link::Task | Link::Mount => continue,
            };
            in_use.arenas.insert(self.arena_of(method));
        }
        in_use.arenas.extend(in_use.code.iter().flat_map(|&id| &self.code[id].holdings.arenas));
        Some(in_use)
    }

    /// Right after a full collection, so that nobody finds a class without a mirror.
    pub(crate) fn condemn_classes(&mut self) -> Condemned {
        let dead = self.classes.condemn_dead_arenas();
        if !dead.arenas.is_empty() {
            self.interpreter.forget_unloaded_receivers(&self.classes);
            self.watch.forget_unloaded(&self.classes);
            self.stepping.forget_unloaded(&self.classes);
        }
        dead
    }

    // ANCHOR: unload
    /// Tells the listeners of the condemned classes, and frees all that they have.
    pub(crate) fn unload(&mut self, dead: Condemned) {
        for &class in &dead.unloaded {
            if self[class].file.is_some() {
                self.emit(Event::ClassUnload { class });
            }
        }
        self.drop_code_of_the_dead(&dead);
        self.unbind_natives(&dead.methods);
        self.interpreter.remove_methods(&self.classes, &dead.methods, self.worlds.other_laps());
        let symbols = self.classes.free(dead, &mut self.heap.roots);
        // ANCHOR_END: unload
        if self.classes.reuses_names && !symbols.is_empty() {
            self.code.table.forget_descriptors();
            for symbol in symbols {
                // SAFETY: the classes that have retained it are gone, and whoever called `reuse_names` has promised the rest.
                unsafe { symbol.release() };
            }
        }
        // The address of an instruction may soon mean another.
        self.reference_maps.clear();
        self.unloading.least_footprint = None;
    }

    fn unbind_natives(&mut self, methods: &[MethodId]) {
        for entry in methods.iter().map(|&method| self.interpreter.entry(&self.classes[method])) {
            if entry.op() == Op::EnterNative {
                self.natives.bound.free(NativeId::from_u32(entry.y()));
            }
        }
    }
}
