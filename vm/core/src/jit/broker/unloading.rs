//! What becomes of compiled code when classes are unloaded.
//!
//! The library's `sort` may have inlined a plug-in's comparator, and must not keep the plug-in loaded for that. So code
//! holds classes and objects weakly, and is invalidated when one dies. Only code that is running keeps them alive.
//!
//! Invariant: no code that a call, a loop or a frame leads to refers to anything dead.

use rustc_hash::FxHashSet;
use siphon_jit::MethodId;
use siphon_layout::Address;

use super::{Broker, Job, Wish};
use crate::Vm;
use crate::classes::{ClassTable, Condemned};
use crate::code::Compilation;
use crate::ids::CompilationId;

impl Vm {
    /// Gives up all code that refers to a dead class or object.
    pub(crate) fn drop_code_of_the_dead(&mut self, dead: &Condemned) {
        let has_dead_object = |code: &Compilation| {
            code.holdings.roots.iter().any(|&root| self.memory.read::<Address>(root) == 0)
        };
        let dead_arena = |code: &Compilation| {
            code.holdings.arenas.iter().copied().find(|arena| dead.arenas.contains(arena))
        };
        let in_use: FxHashSet<CompilationId> =
            self.code_in_use().chain(self.code.open_compilations().iter().copied()).collect();
        let mut doomed = Vec::new();
        for (id, code) in self.code.compilations() {
            let arena = dead_arena(code);
            if arena.is_some() || in_use.contains(&id) && has_dead_object(code) {
                doomed.push((id, arena));
            }
        }
        for &(id, arena) in &doomed {
            self.code[id].holdings.arenas.retain(|arena| !dead.arenas.contains(arena));
            if !in_use.contains(&id) {
                continue;
            } else if self.is_unloaded(self.code[id].request.method) {
                self.code[id].health.is_orphan = true;
                self.retire(id);
            } else if let Some(class) = arena.and_then(|arena| self.first_class_of(arena)) {
                self.invalidate(id, format!("it refers to {}, which was unloaded", self[class].java_name()));
            } else {
                self.invalidate(id, "an object that it has as a constant was collected".into());
            }
        }
        self.code.forget_assumptions_of(&doomed.into_iter().map(|(id, _)| id).collect());
        if !dead.arenas.is_empty() {
            for broker in [Some(&mut self.broker), self.worlds.other_broker_mut()].into_iter().flatten() {
                broker.forget(&self.classes, dead);
                broker.watches.forget_unloaded(&self.classes, self.memory);
            }
            self.errands.forget(&self.classes);
        }
    }
}

impl Broker {
    fn forget(&mut self, classes: &ClassTable, dead: &Condemned) {
        let is_alive = |method: MethodId| !classes.is_unloaded(method);
        self.units.retain(|request, _| is_alive(request.method));
        self.losses.retain(|&(method, ..)| is_alive(method));
        self.tried_wishes.retain(|wish| match *wish {
            Wish::Class(loader, _) => !dead.loaders.contains(&loader),
            Wish::Operand(method, _) => is_alive(method),
        });
        let is_wanted = |job: &Job| is_alive(job.request.method);
        self.lowest_queue.retain(is_wanted);
        self.higher_queue.retain(is_wanted);
        self.suspects.retain(is_wanted);
    }
}
