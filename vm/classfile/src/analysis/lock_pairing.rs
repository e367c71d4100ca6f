//! Whether a method's locking is *structured* (JVMS 2.11.10): each `monitorexit` undoes the latest `monitorenter`,
//! and no path ends the method with a lock.
//!
//! The verifier does not ask for this, but compilers of Java keep to it. They hold the locked object in a local, so
//! this analysis knows a lock by its local. It may refuse code that is structured in some other way.

use super::budget::Budget;
use crate::{ClassFile, Code, FrameTypes, Instruction, Kind, Operator};

const MONITOR_ENTER: u8 = 0xc2;
const MONITOR_EXIT: u8 = 0xc3;

struct Pairing<'a> {
    class: &'a ClassFile,
    code: &'a Code,
    /// By bci: the locals whose objects are locked, oldest first.
    held: Vec<Option<Vec<u16>>>,
    pending: Vec<u16>,
    budget: Budget,
}

pub(super) fn is_structured(class: &ClassFile, code: &Code, types: &FrameTypes) -> bool {
    if !code.bytecode.iter().any(|byte| matches!(*byte, MONITOR_ENTER | MONITOR_EXIT)) {
        return true;
    }
    let instructions: Vec<(u16, Instruction)> = code.instructions().collect();
    if !instructions.iter().any(|(_, it)| matches!(it, Instruction::MonitorEnter | Instruction::MonitorExit))
    {
        return true;
    }
    let held = vec![None; code.bytecode.len()];
    Pairing { class, code, held, pending: Vec::new(), budget: Budget::new() }
        .run(&instructions, types)
        .is_some()
}

impl Pairing<'_> {
    fn run(mut self, instructions: &[(u16, Instruction)], types: &FrameTypes) -> Option<()> {
        use Instruction::*;
        self.flow_to(0, &[])?;
        while let Some(bci) = self.pending.pop() {
            let (instruction, next) = self.code.instruction_at(bci);
            let mut held = self.held[usize::from(bci)].clone()?;
            let before = &instructions[..instructions.partition_point(|&(at, _)| at < bci)];
            // The local that has the same object as the top of the stack.
            let operand = match before {
                _ if types.is_block_start(bci) => None,
                [.., (_, Load(Kind::Reference, local))] => Some(*local),
                [.., (_, Dup), (at, Store(Kind::Reference, local))] if !types.is_block_start(*at) => {
                    Some(*local)
                }
                _ => None,
            };
            if may_throw(&instruction) {
                self.throw_from(bci, &held)?;
            }
            match instruction {
                MonitorEnter => held.push(operand?),
                MonitorExit if held.pop()? != operand? => return None,
                Store(kind, local)
                    if held.iter().any(|lock| (local..=local + (kind.slots() - 1)).contains(lock)) =>
                {
                    return None;
                }
                Return(_) if !held.is_empty() => return None,
                _ => {}
            }
            let successors = instruction.branch_targets().chain(instruction.falls_through().then_some(next));
            successors.into_iter().try_for_each(|target| self.flow_to(target, &held))?;
        }
        Some(())
    }

    fn throw_from(&mut self, bci: u16, held: &[u16]) -> Option<()> {
        self.budget.spend(self.code.exception_table.len()).ok()?;
        for handler in self.code.exception_table.iter().filter(|handler| handler.covers(bci)) {
            self.flow_to(handler.handler, held)?;
            if handler.catch_type == 0
                || self.class.constant_pool.class_name(handler.catch_type) == "java/lang/Throwable"
            {
                return Some(());
            }
        }
        held.is_empty().then_some(())
    }

    fn flow_to(&mut self, bci: u16, held: &[u16]) -> Option<()> {
        self.budget.keep(held.len(), size_of::<u16>()).ok()?;
        match self.held.get_mut(usize::from(bci))? {
            Some(known) => (known == held).then_some(()),
            unknown => {
                *unknown = Some(held.to_vec());
                self.pending.push(bci);
                Some(())
            }
        }
    }
}

/// A `monitorexit` or a return that the analysis accepts cannot.
fn may_throw(instruction: &Instruction) -> bool {
    use Instruction::*;
    match instruction {
        Binary(Kind::Int | Kind::Long, Operator::Divide | Operator::Remainder) => true,
        Nop | Null | Int(_) | Long(_) | Float(_) | Double(_) | Load(..) | Store(..) | Increment(..) => false,
        Pop | Pop2 | Dup | DupX1 | DupX2 | Dup2 | Dup2X1 | Dup2X2 | Swap => false,
        Binary(..) | Negate(_) | Convert(..) | Compare { .. } => false,
        IfZero(..) | IfCompare(..) | Goto(_) | Switch(_) | Return(_) | MonitorExit => false,
        _ => true,
    }
}
