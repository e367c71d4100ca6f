//! Which call has taken which lock.
//!
//! Locking records no frame, and need not. The bytecode says how many locks a method holds at an instruction, so the
//! lock stack can be dealt out to the calls afterwards, from the top.

use siphon_classfile::{Code, Instruction};
use siphon_jit::{ClassId, Location, MethodId};
use siphon_layout::Address;

use super::StackOf;
use crate::Vm;
use crate::interpreter::{Op, Pc};
use crate::threads::{Claim, Link, RECURSIVE};
use crate::values::Ref;

/// One `monitorenter` or synchronized call that is in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeldLock {
    /// An index into the thread's [`frames`](Vm::frames). `None` if C has taken the lock.
    pub depth: Option<usize>,
    /// What is locked.
    pub object: Locked,
}

/// The object of a [`HeldLock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locked {
    /// One in the heap.
    Object(Ref),
    /// Compiled code does without the object, which would have this class, and so without its lock.
    Eliminated(ClassId),
}

impl Vm {
    /// The latest first, with the one that the thread has let go of in `wait`. What is locked twice comes twice.
    pub fn held_locks(&self, whose: impl Into<StackOf>) -> Vec<HeldLock> {
        let whose = whose.into();
        let mut entries =
            self.lock_words(whose).into_iter().map(|word| Locked::Object(Ref::at(word & !RECURSIVE)));
        let mut held = Vec::new();
        let mut depth = 0;
        for (frame, link) in self.walk(whose) {
            let mut described: &[Location] = &[];
            let counts = match link {
                Link::InCall(pc) | Link::Before(pc) => vec![self.interpreted_locks(frame, pc, entries.len())],
                Link::Entry(_) | Link::Native(_) => vec![0],
                Link::Site(site) => {
                    described = &self.code[site].locks;
                    let states = self.code[site].frames.iter().rev();
                    states.map(|state| self.locks_at(state.method, state.bci)).collect()
                }
                Link::Task | Link::Mount => Vec::new(),
            };
            let mut described = described.iter().rev();
            for count in counts {
                for _ in 0..count {
                    let object = match (link, described.next()) {
                        (Link::Site(site), Some(&Location::Object(number))) => {
                            Some(Locked::Eliminated(self.code[site].objects[usize::from(number)].class))
                        }
                        _ => entries.next_back(),
                    };
                    held.extend(object.map(|object| HeldLock { depth: Some(depth), object }));
                }
                depth += 1;
            }
        }
        held.extend(entries.rev().map(|object| HeldLock { depth: None, object }));
        held
    }

    /// The objects that are locked, each once and in the order of locking.
    pub fn locked_objects(&self, whose: impl Into<StackOf>) -> Vec<Ref> {
        let whose = whose.into();
        let awaited = self.awaited_monitor(whose);
        let outermost = self.lock_words(whose).into_iter().filter(|word| word & RECURSIVE == 0);
        outermost.map(Ref::at).filter(|&object| Some(object) != awaited).collect()
    }

    /// The entries of the lock stack that goes with these frames.
    pub(crate) fn lock_words(&self, whose: StackOf) -> Vec<u32> {
        let thread = match whose {
            StackOf::Thread(thread) | StackOf::Carrier(thread) => thread,
            StackOf::Continuation(continuation) => return self.frozen_lock_words(continuation),
        };
        let words = self.scheduler.lock_entries(thread).map(|entry| self.memory.read(entry));
        match self.scheduler.virtual_mount(thread) {
            Some(mount) if whose == StackOf::Carrier(thread) => {
                words.take(mount.outer_locks as usize).collect()
            }
            mount => words.skip(mount.map_or(0, |mount| mount.outer_locks as usize)).collect(),
        }
    }

    /// A chunk has an array of the objects. An inner entry for one is the object after a null.
    fn frozen_lock_words(&self, continuation: Ref) -> Vec<u32> {
        let locks = self
            .chunk_of(continuation)
            .and_then(|chunk| self.get_at::<Ref>(chunk, self.scheduler.members().chunk_locks).to_option());
        let mut words = Vec::new();
        let mut tag = 0;
        for lock in locks.map_or(Vec::new(), |locks| self.elements::<Ref>(locks)) {
            match lock.to_option() {
                Some(object) => words.push(object.address() | std::mem::take(&mut tag)),
                None => tag = RECURSIVE,
            }
        }
        words
    }

    /// The object that is to be locked, or is waited on.
    pub fn awaited_monitor(&self, whose: impl Into<StackOf>) -> Option<Ref> {
        Some(self.scheduler.claimed(self.claim_of(whose.into())?))
    }

    pub(crate) fn claim_of(&self, whose: StackOf) -> Option<&Claim> {
        match whose {
            StackOf::Carrier(thread) if self.scheduler.virtual_mount(thread).is_some() => None,
            StackOf::Thread(thread) | StackOf::Carrier(thread) => self.scheduler[thread].claim.as_ref(),
            StackOf::Continuation(continuation) => {
                Some(&self.scheduler.absentees[self.absentee_of(continuation)?].claim)
            }
        }
    }

    /// The index of the absentee whose continuation this is.
    #[inline]
    pub(crate) fn absentee_of(&self, continuation: Ref) -> Option<usize> {
        let chunk = self.chunk_of(continuation)?;
        let number: u32 = self.memory.read(chunk.address() + self.scheduler.members().chunk_claim);
        (number as usize).checked_sub(1)
    }

    /// How many of the `left` entries of the lock stack belong to an interpreted frame.
    fn interpreted_locks(&self, frame: Address, pc: Address, left: usize) -> usize {
        let routine = self.interpreter.routine_at(pc);
        let bci = routine.position(pc).bci;
        match Pc::at(self.memory, pc).op() {
            // The method's own lock is yet to be taken, or has just been released.
            Op::NoteLocks | Op::Lock | Op::LockClass if bci == 0 => 0,
            Op::ReturnVoid | Op::Return32 | Op::Return64 | Op::ReturnNarrow => 0,
            _ if self.has_unstructured_locking(routine.method) => {
                let inherited: u32 = self.memory.read(frame + routine.frame_size - Link::SIZE - 4);
                left.saturating_sub(inherited as usize)
            }
            _ => self.locks_at(routine.method, bci),
        }
    }

    /// How many locks a method holds at an instruction, with its own if it is synchronized.
    pub(super) fn locks_at(&self, id: MethodId, bci: u16) -> usize {
        let method = &self[id];
        let entered = match self.body_of(id) {
            Some(body) => monitors_at(&body.code, bci),
            // Code from the boot image may have inlined a method that this VM has never looked at.
            None => self[method.class]
                .class_file()
                .code(&method.declaration)
                .map_or(0, |code| monitors_at(&code, bci)),
        };
        usize::from(method.access_flags.is_synchronized()) + entered
    }
}

/// How many `monitorenter`s are in force at an instruction. Locking is structured, so any path there will tell.
fn monitors_at(code: &Code, wanted: u16) -> usize {
    const MONITOR_ENTER: u8 = 0xc2;
    if !code.bytecode.contains(&MONITOR_ENTER) {
        return 0;
    }
    let mut is_seen = vec![false; code.bytecode.len()];
    let mut pending = vec![(0, 0usize)];
    while let Some((bci, count)) = pending.pop() {
        if bci == wanted {
            return count;
        }
        if std::mem::replace(&mut is_seen[usize::from(bci)], true) {
            continue;
        }
        for handler in code.exception_table.iter().filter(|handler| handler.covers(bci)) {
            pending.push((handler.handler, count));
            if handler.catch_type == 0 {
                break;
            }
        }
        let (instruction, next) = code.instruction_at(bci);
        let count = match instruction {
            Instruction::MonitorEnter => count + 1,
            Instruction::MonitorExit => count.saturating_sub(1),
            _ => count,
        };
        let successors = instruction.branch_targets().chain(instruction.falls_through().then_some(next));
        pending.extend(successors.map(|successor| (successor, count)));
    }
    0
}
