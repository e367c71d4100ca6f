//! Taking dead arenas out of the table, in two steps.
//!
//! First their classes are *condemned*: nothing in the table leads to them any more, but they can still be asked for their
//! names. The rest of the VM forgets them meanwhile. Then they are freed.
//!
//! Invariant: the index of a class, a member or a loader means another only if the host has
//! [allowed that](crate::Vm::reuse_names).

use std::mem::take;

use rustc_hash::FxHashSet;
use siphon_heap::RootTable;
use siphon_jit::{ClassId, MethodId, Symbol};
use siphon_layout::{Address, DISPATCH_CACHE, dispatch_cache};

use super::{ClassTable, Party};
use crate::ids::{ArenaId, LoaderId, ModuleId};

/// What is about to be freed.
#[derive(Default)]
pub(crate) struct Condemned {
    pub arenas: FxHashSet<ArenaId>,
    pub classes: Vec<ClassId>,
    /// Those whose creation had not failed, in the order of loading.
    pub unloaded: Vec<ClassId>,
    pub methods: Vec<MethodId>,
    pub loaders: FxHashSet<LoaderId>,
    modules: FxHashSet<ModuleId>,
}

impl ClassTable {
    /// Whether the method's class, or its version of that, has been unloaded, or is about to be.
    pub fn is_unloaded(&self, method: MethodId) -> bool {
        self[self[method].class].is_unloaded || !self.has_version(self.version_of(method))
    }

    /// What a message calls the arena by.
    pub(crate) fn first_class_of(&self, arena: ArenaId) -> Option<ClassId> {
        self.arenas[arena].classes.first().copied()
    }

    /// Counts a class as unloaded. What it owns is freed with its arena.
    pub(crate) fn withdraw(&mut self, class: ClassId) {
        self[class].is_unloaded = true;
        self.unloaded_count += 1;
    }

    /// After a full collection, condemns each arena whose keeper has died.
    pub(crate) fn condemn_dead_arenas(&mut self) -> Condemned {
        let mut dead = Condemned::default();
        for (id, arena) in self.mortal_arenas() {
            if arena.keeper.is_some_and(|root| self.memory.read::<Address>(root) == 0) {
                dead.arenas.insert(id);
                dead.classes.extend(&arena.classes);
                dead.methods.extend(&arena.methods);
                dead.loaders.extend(arena.loader);
                dead.modules.extend(&arena.modules);
            }
        }
        dead.unloaded = dead.classes.iter().copied().filter(|&class| self.has_class(class)).collect();
        dead.unloaded.sort_unstable_by_key(|&class| self[class].number);
        for &class in &dead.unloaded {
            self.withdraw(class);
        }
        if !dead.arenas.is_empty() {
            self.forget(&dead);
        }
        dead
    }

    fn forget(&mut self, dead: &Condemned) {
        for &arena in &dead.arenas {
            if let Some(version) = self.arenas[arena].version {
                self.forget_version(version);
            }
        }

        let mut subclasses = take(&mut self.subclasses);
        subclasses.retain(|_, classes| {
            classes.retain(|&class| !self[class].is_unloaded);
            !classes.is_empty()
        });
        self.subclasses = subclasses;

        let mut invokers = take(&mut self.invokers);
        invokers.retain(|&(caller, _), _| !self.is_unloaded(caller));
        self.invokers = invokers;

        // A class outlives none of its supertypes, so the methods need no test.
        let mut selections = take(&mut self.selections);
        selections.retain(|&(record, _), _| !self[self.class_at(record)].is_unloaded);
        self.selections = selections;
        self.memory.fill(DISPATCH_CACHE, dispatch_cache::MASK + 16, 0);

        self.constraints.forget(&dead.loaders);
        if !dead.modules.is_empty() {
            let is_alive =
                |party: &Party| !matches!(party, Party::One(module) if dead.modules.contains(module));
            for module in self.modules.values_mut() {
                module.reads.retain(is_alive);
                module.exports.retain(|(_, party)| is_alive(party));
            }
        }
    }

    /// Gives the symbols that the arenas have retained.
    pub(crate) fn free(&mut self, dead: Condemned, roots: &mut RootTable) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for &id in &dead.arenas {
            let arena = take(&mut self.arenas[id]);
            self.arenas.free(id);
            self.size_of_classes -= arena.size_of_classes;
            symbols.extend(arena.symbols);
            for root in arena.roots {
                roots.remove(root);
            }
            for chunk in arena.chunks {
                self.metadata.free.give(chunk);
            }
        }
        if self.reuses_names {
            self.free_rows(&dead);
        }
        for &class in &dead.classes {
            self[class].empty();
        }
        for &method in &dead.methods {
            self[method].empty();
        }
        for &loader in &dead.loaders {
            self.loaders[loader].empty();
        }
        for &module in &dead.modules {
            self.modules[module].empty();
        }
        symbols
    }

    fn free_rows(&mut self, dead: &Condemned) {
        for &class in &dead.classes {
            for field in self[class].fields() {
                self.fields.free(field);
            }
            self.classes.free(class);
        }
        for &method in &dead.methods {
            self.methods.free(method);
        }
        for &loader in &dead.loaders {
            self.loaders.free(loader);
        }
        for &module in &dead.modules {
            self.modules.free(module);
        }
    }
}
