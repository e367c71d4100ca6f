//! The interpreter.
//!
//! It does not run bytecode. On a method's first call it [translates](translation) the bytecode into a
//! [routine](routines) of [instructions](instruction) that name their operands' slots, so that
//! `iload_1; iload_2; iadd; istore_3` is one step. The [fast loop](fast_loop) runs those with nothing but linear
//! memory. It stops at whatever needs more, and the slow path in `execution` takes over with the whole VM at hand.
//!
//! Invariant: an instruction at which the fast loop stops has had no effect.

mod counters;
pub(crate) mod fast_loop;
mod instruction;
mod operand_stack;
mod operations;
mod pointer;
mod profile;
mod rehearsal;
mod routines;
mod translation;

pub(crate) use counters::Laps;
pub(crate) use instruction::{CALL_SIZE, Fp, Pc, SIZE};
pub(crate) use operations::Op;
pub(crate) use routines::{Instrumentation, Routines, Stubs};
use siphon_jit::{MethodId, Options};
use siphon_layout::{Address, Memory};

use self::counters::Counters;
use crate::classes::{ClassTable, Method};
use crate::threads::Link;

/// The translated methods, with their counters and profiles.
pub(crate) struct Interpreter {
    memory: Memory,
    pub routines: Routines,
    counters: Counters,
}

impl Interpreter {
    pub fn new(memory: Memory, options: &Options) -> Interpreter {
        Interpreter { memory, routines: Routines::default(), counters: Counters::new(options) }
    }

    /// The instruction that a method's record starts with. It says how the method is entered.
    #[inline]
    pub fn entry(&self, method: &Method) -> Pc {
        Pc::at(self.memory, method.own_record())
    }

    /// Whether its bytecode has been translated. If so, no native takes its place.
    pub fn is_prepared(&self, method: &Method) -> bool {
        matches!(self.entry(method).op(), Op::Enter | Op::EnterCompiled)
    }

    /// Forgets the routines and the counters of methods that are about to be freed, in `other` too.
    pub fn remove_methods(&mut self, classes: &ClassTable, methods: &[MethodId], other: Option<&mut Laps>) {
        let prepared: Vec<&Method> =
            methods.iter().map(|&id| &classes[id]).filter(|method| self.is_prepared(method)).collect();
        self.remove_counters(&prepared, other);
        for method in prepared {
            self.remove_routines(method);
        }
    }

    /// The size of a call's *entry frame*: just the arguments, and a link to the method's record.
    #[inline]
    pub(crate) fn entry_frame_size(&self, record: Address) -> u32 {
        4 * u32::from(Pc::at(self.memory, record).a()) + Link::SIZE
    }
}
