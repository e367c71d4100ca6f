//! Finds the loops that may be waiting for another thread.
//!
//! A loop that computes changes something on every way round: a variable that it goes on to read, a field or an
//! element. One that waits has a way round on which it only looks at the heap, so only another thread can end it.
//!
//! A call may change anything, but `while (!task.isDone())` is too common to miss. So a way round may also ask one
//! *question*, which is a call that has a result. The answer is therefore a guess, and nothing may rely on it.

use crate::{Code, ConstantPool, Instruction, MemberRef, Operator};

/// The most instructions on one way round, and on all that are tried.
const LONGEST_WAY: u32 = 40;
const BUDGET: u32 = 400;

/// What has happened since the loop's header. A set of locals has a bit for each, which those past 63 share.
#[derive(Clone, Copy, Default)]
struct Way {
    length: u32,
    /// The locals that were read before they were written.
    inherited: u64,
    written: u64,
    /// The locals that were incremented. A count that nothing reads is only a statistic.
    counted: u64,
    has_looked: bool,
    has_asked: bool,
    /// Whether it has called `Thread.onSpinWait`, which says outright that the loop waits.
    has_hinted: bool,
}

/// Whether the loop whose header is at this bci may be waiting. An analysis must have accepted the code.
pub fn may_be_waiting(pool: &ConstantPool, code: &Code, header: u16) -> bool {
    let mut pending = vec![(header, Way::default())];
    for _ in 0..BUDGET {
        let Some((bci, way)) = pending.pop() else { break };
        if bci == header && way.length > 0 {
            if way.is_idle() {
                return true;
            }
            continue;
        }
        let (instruction, next) = long_increment(code, bci).unwrap_or_else(|| code.instruction_at(bci));
        if let Some(way) = way.after(&instruction, pool) {
            pending.extend(instruction.branch_targets().map(|target| (target, way)));
            pending.extend(instruction.falls_through().then_some((next, way)));
        }
    }
    false
}

impl Way {
    /// `None` if this is no way to wait.
    fn after(mut self, instruction: &Instruction, pool: &ConstantPool) -> Option<Way> {
        use Instruction::*;
        let bit = |local: u16| 1 << (local % 64);
        match *instruction {
            Load(_, local) => self.inherited |= bit(local) & !self.written,
            Store(_, local) => self.written |= bit(local),
            Increment(local, _) => self.counted |= bit(local),
            GetStatic(_) | GetField(_) | ArrayLoad(_) => self.has_looked = true,
            Invoke(_, index) => {
                let callee = pool.member(index);
                let class = pool.class_name(callee.class);
                self.has_looked = true;
                if (class, callee.name) == ("java/lang/Thread", "onSpinWait") {
                    self.has_hinted = true;
                } else if !only_looks(class, &callee) {
                    if self.has_asked || callee.descriptor.ends_with(")V") {
                        return None;
                    }
                    self.has_asked = true;
                }
            }
            PutStatic(_) | PutField(_) | ArrayStore(_) | Switch(_) => return None,
            New(_) | NewArray(_) | NewReferenceArray(_) | NewMultiArray(..) => return None,
            _ => {}
        }
        self.length += 1;
        (self.length <= LONGEST_WAY).then_some(self)
    }

    fn is_idle(&self) -> bool {
        let carried = self.inherited & (self.written | self.counted);
        self.has_hinted || self.has_looked && carried == 0
    }
}

/// A loop may make any number of these calls, and still be waiting.
fn only_looks(class: &str, callee: &MemberRef) -> bool {
    match class {
        "java/lang/System" => matches!(callee.name, "nanoTime" | "currentTimeMillis"),
        "java/lang/Thread" => matches!(callee.name, "currentThread" | "interrupted" | "isInterrupted"),
        _ => class.starts_with("java/util/concurrent/atomic/") && matches!(callee.name, "get" | "getAcquire"),
    }
}

/// `count++` on a long is four instructions. If they start here, gives them as one, and the bci after them.
fn long_increment(code: &Code, bci: u16) -> Option<(Instruction, u16)> {
    use Instruction::*;
    let (Load(_, local), next) = code.instruction_at(bci) else { return None };
    let (Long(1), next) = code.instruction_at(next) else { return None };
    let (Binary(_, Operator::Add), next) = code.instruction_at(next) else { return None };
    let (Store(_, target), next) = code.instruction_at(next) else { return None };
    (target == local).then_some((Increment(local, 1), next))
}
