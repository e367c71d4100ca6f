//! Unloading (JLS 12.7): a full collection finds the arenas that nothing needs, and the VM frees them.
//!
//! The heap knows that an object needs its class's mirror, and a mirror refers to its loader. It is told here which roots
//! belong to which keeper, and which classes have frames.
//!
//! Invariant: no Java runs between the collection and the freeing.
#![allow(unsafe_code)]

use rustc_hash::FxHashSet;
use siphon_heap::Group;
use siphon_jit::MethodId;

use crate::Vm;
use crate::classes::{ClassTable, Condemned};
use crate::code::CodeCache;
use crate::events::Event;
use crate::ids::{ArenaId, CompilationId, NativeId};
use crate::interpreter::Op;
use crate::threads::Link;

/// What must stay, whatever refers to it.
#[derive(Default)]
pub(super) struct InUse {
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
    pub(crate) fn may_unload(&self) -> bool {
        self.options.class_unloading && self.options.rehearsal.is_none()
    }

    /// The code that has frames, and the arenas of that and of interpreted frames. `None` if no class may be unloaded now.
    pub(super) fn in_use(&self) -> Option<InUse> {
        if !self.may_unload() || self.errands.has_drafts() {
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
    pub(super) fn condemn_classes(&mut self) -> Condemned {
        let dead = self.classes.condemn_dead_arenas();
        if !dead.arenas.is_empty() {
            self.interpreter.forget_unloaded_receivers(&self.classes);
            self.watch.forget_unloaded(&self.classes);
            self.stepping.forget_unloaded(&self.classes);
        }
        dead
    }

    /// Tells the listeners of the condemned classes, and frees all that they have.
    pub(super) fn unload(&mut self, dead: Condemned) {
        for &class in &dead.unloaded {
            if self[class].file.is_some() {
                self.emit(Event::ClassUnload { class });
            }
        }
        self.drop_code_of_the_dead(&dead);
        self.unbind_natives(&dead.methods);
        self.interpreter.remove_methods(&self.classes, &dead.methods, self.worlds.other_laps());
        let symbols = self.classes.free(dead, &mut self.heap.roots);
        if self.classes.reuses_names && !symbols.is_empty() {
            self.code.table.forget_descriptors();
            for symbol in symbols {
                // SAFETY: the classes that have retained it are gone, and whoever called `reuse_names` has promised the rest.
                unsafe { symbol.release() };
            }
        }
        // The address of an instruction may soon mean another.
        self.reference_maps.clear();
        self.least_footprint = None;
    }

    fn unbind_natives(&mut self, methods: &[MethodId]) {
        for entry in methods.iter().map(|&method| self.interpreter.entry(&self.classes[method])) {
            if entry.op() == Op::EnterNative {
                self.natives.bound.free(NativeId::from_u32(entry.y()));
            }
        }
    }
}
