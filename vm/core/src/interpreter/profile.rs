//! Reading a profile: what a method's branches and calls have seen. The instructions gather that in their own spare
//! bytes.

use std::collections::BTreeMap;

use siphon_jit::{MethodId, Profile};
use siphon_layout::Address;

use super::fast_loop::MANY_RECEIVERS;
use super::{Interpreter, Op, Pc};
use crate::classes::{ClassTable, Method};

impl Pc {
    // ANCHOR: note_receiver
    pub(crate) fn note_receiver(self, class: Address) {
        match (self.y(), self.second_receiver()) {
            (first, second) if class == first || class == second => {}
            (0, _) => self.set_y(class),
            (_, 0) => self.set_second_receiver(class),
            _ => self.set_second_receiver(MANY_RECEIVERS),
        }
    }
    // ANCHOR_END: note_receiver
}

impl Interpreter {
    /// If a class would be a call's second or third, the records of those before it and then its own.
    pub(crate) fn news_of_receiver(
        &self,
        classes: &ClassTable,
        call: Address,
        class: Address,
    ) -> Option<Vec<Address>> {
        let routine = self.routine_at(call);
        // A stub has a copy of the call, with cells of its own.
        let copies = if self.has_stubs(routine.method) {
            let is_copy = |&(bci, pc): &(u16, Pc)| {
                bci == routine.position(call).bci && matches!(pc.op(), Op::CallVirtual | Op::CallInterface)
            };
            self.instructions_of(&classes[routine.method]).filter(is_copy).map(|(_, pc)| pc).collect()
        } else {
            vec![Pc::at(self.memory, call)]
        };
        let mut seen = Vec::new();
        for record in copies.iter().flat_map(|pc| [pc.y(), pc.second_receiver()]) {
            if record == class || record == MANY_RECEIVERS {
                return None;
            } else if record != 0 && !seen.contains(&record) {
                seen.push(record);
            }
        }
        seen.push(class);
        matches!(seen.len(), 2 | 3).then_some(seen)
    }

    /// A profile does not keep a class loaded. A call that has seen one of those has room for another again.
    pub fn forget_unloaded_receivers(&self, classes: &ClassTable) {
        let is_unloaded = |record| record > MANY_RECEIVERS && !classes.has_class(classes.class_at(record));
        for pc in self.all_instructions().filter(|pc| matches!(pc.op(), Op::CallVirtual | Op::CallInterface))
        {
            if is_unloaded(pc.y()) {
                pc.set_y(0);
            }
            if is_unloaded(pc.second_receiver()) {
                pc.set_second_receiver(0);
            }
        }
    }

    /// It is empty if the method has never run.
    pub fn profile(&self, classes: &ClassTable, method: MethodId) -> Profile {
        let mut profile = Profile::default();
        if !self.is_prepared(&classes[method]) {
            return profile;
        }
        for (bci, pc) in self.instructions_of(&classes[method]) {
            if pc.op().is_branch() {
                profile.add_branch(bci, pc.taken().into(), pc.not_taken().into());
            } else if matches!(pc.op(), Op::CallVirtual | Op::CallInterface) {
                for record in [pc.y(), pc.second_receiver()] {
                    match record {
                        0 => {}
                        MANY_RECEIVERS => profile.add_receiver(bci, None),
                        _ => profile.add_receiver(bci, Some(classes.class_at(record))),
                    }
                }
            }
        }
        profile
    }

    /// The bcis of the instructions that a prepared method has never had to link, in ascending order.
    pub(crate) fn untried_instructions(&self, method: &Method) -> Vec<u16> {
        // A test of null runs without being linked.
        let is_unlinked =
            |pc: Pc| pc.op() == Op::Link && !matches!(pc.deferred(), Op::CheckCast | Op::InstanceOf);
        // The last instruction for a bci is the bytecode's own. Moves may come before it.
        let mut is_untried = BTreeMap::new();
        let mut instructions = self.instructions_of(method).peekable();
        while let Some((bci, pc)) = instructions.next() {
            if instructions.peek().is_none_or(|next| next.0 != bci) {
                *is_untried.entry(bci).or_insert(true) &= is_unlinked(pc);
            }
        }
        is_untried.into_iter().filter_map(|(bci, is_untried)| is_untried.then_some(bci)).collect()
    }
}
