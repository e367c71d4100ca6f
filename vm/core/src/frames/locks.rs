//! Which call has taken which lock.
//!
//! Locking records no frame, and need not. The bytecode says how many locks a method holds at an instruction, so the
//! lock stack can be dealt out to the calls afterwards, from the top.

use siphon_classfile::{Code, Instruction};
use siphon_jit::{ClassId, Location, MethodId};
use siphon_layout::Address;

use crate::Vm;
use crate::ids::ThreadId;
use crate::interpreter::{Op, Pc};
use crate::threads::{Link, RECURSIVE};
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
    pub fn held_locks(&self, thread: ThreadId) -> Vec<HeldLock> {
        let object_at = |entry| Locked::Object(Ref::at(self.memory.read::<u32>(entry) & !RECURSIVE));
        let mut entries = self.scheduler.lock_entries(thread).map(object_at);
        let mut held = Vec::new();
        let mut depth = 0;
        for (frame, link) in self.frames_in_memory(thread) {
            let mut described: &[Location] = &[];
            let counts = match link {
                Link::InCall(pc) | Link::Before(pc) => vec![self.interpreted_locks(frame, pc, entries.len())],
                Link::Entry(_) | Link::Native(_) => vec![0],
                Link::Site(site) => {
                    described = &self.code[site].locks;
                    let states = self.code[site].frames.iter().rev();
                    states.map(|state| self.locks_at(state.method, state.bci)).collect()
                }
                Link::Task => Vec::new(),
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
