//! Inlining of subroutines, with which compilers before Java 6 shared `finally` blocks (JVMS 4.10.2.5).
//!
//! Inside a subroutine, a slot can hold a reference for one caller and an int for another, which no single
//! frame type describes. So each `jsr` gets its own copy of the subroutine, called an *instance*: `jsr`
//! becomes `aconst_null; goto`, and `ret` becomes `goto`.
//!
//! A jump or an exception can leave a subroutine without `ret`. To notice that, a block belongs to the
//! outermost active instance that can reach it without entering a subroutine.

mod writer;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use writer::Origins;

use super::blocks::Blocks;
use super::budget::Budget;
use crate::{Code, Instruction, Kind, VerifyError};

const JSR: u8 = 0xa8;
const RET: u8 = 0xa9;
const JSR_W: u8 = 0xc9;

/// No more blocks than this fit into a method.
const MAX_COPIES: usize = u16::MAX as usize;

impl Code {
    /// The same code with no `jsr` or `ret`. If there were some, the bcis change and dead code is dropped.
    pub fn without_subroutines(self) -> Result<Code, VerifyError> {
        Ok(inline(&self)?.map_or(self, |(code, _)| code))
    }
}

/// The new code and where each part of it came from, or `None` if there is nothing to inline.
pub(crate) fn inline(code: &Code) -> Result<Option<(Code, Origins)>, VerifyError> {
    // Most methods lack these bytes even as operands, and need not be decoded.
    if !code.bytecode.iter().any(|byte| matches!(*byte, JSR | RET | JSR_W)) {
        return Ok(None);
    }
    let blocks = Blocks::find(code, |_, _| Ok(()))?;
    let last =
        |block| blocks.instructions(code, block).last().map(|(bci, instruction, _)| (bci, instruction));
    let exits: Vec<_> = (0..blocks.count()).filter_map(last).collect();
    if !exits.iter().any(|(_, exit)| matches!(exit, Instruction::Jsr(_) | Instruction::Ret(_))) {
        return Ok(None);
    }
    let subroutine_entries = exits.iter().filter_map(|(_, exit)| match exit {
        Instruction::Jsr(target) => Some(blocks.containing(*target)),
        _ => None,
    });
    let mut inliner = Inliner {
        code,
        blocks: &blocks,
        exits: &exits,
        subroutine_entries: subroutine_entries.collect(),
        bodies: BTreeMap::new(),
        instances: Vec::new(),
        budget: Budget::new(),
    };
    let copies = inliner.copy_reachable_blocks()?;
    let table_rows = code.exception_table.len() + code.line_numbers.len() + code.local_variables.len();
    inliner.budget.keep(copies.len(), table_rows)?;
    writer::write(code, &copies).map(Some)
}

/// A block of the old code, within one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    instance: usize,
    block: usize,
}

/// A block of the new code.
struct BlockCopy {
    /// The old bcis of the first instruction, of the last, and past the last.
    start: u16,
    last: u16,
    end: u16,
    /// Where it falls through to.
    next: Option<Place>,
    /// Where it jumps to, in the order of [`Instruction::branch_targets`].
    targets: Vec<Place>,
    /// The rows of the exception table that cover it, each with its handler.
    handlers: BTreeMap<usize, Place>,
}

struct Instance {
    /// The first block of the subroutine.
    entry: usize,
    /// The block that ends in the `jsr`. The method's own body, instance 0, has none.
    caller: Option<Place>,
}

struct Inliner<'a> {
    code: &'a Code,
    blocks: &'a Blocks,
    /// The last instruction of each block, with its bci.
    exits: &'a [(u16, Instruction)],
    subroutine_entries: BTreeSet<usize>,
    /// For each entry, which blocks it reaches without entering a subroutine.
    bodies: BTreeMap<usize, Vec<bool>>,
    instances: Vec<Instance>,
    budget: Budget,
}

impl Inliner<'_> {
    fn copy_reachable_blocks(&mut self) -> Result<BTreeMap<Place, BlockCopy>, VerifyError> {
        let mut copies = BTreeMap::new();
        let mut worklist = vec![self.instantiate(0, None)?];
        while let Some(place) = worklist.pop() {
            if copies.contains_key(&place) {
                continue;
            }
            let copy =
                self.copy(place).map_err(|error| error.at(&self.code.bytecode, self.exits[place.block].0))?;
            worklist.extend(copy.next.iter().chain(&copy.targets).chain(copy.handlers.values()));
            copies.insert(place, copy);
            if copies.len() > MAX_COPIES {
                return Err(too_large());
            }
        }
        Ok(copies)
    }

    fn copy(&mut self, place: Place) -> Result<BlockCopy, VerifyError> {
        let code = self.code;
        let blocks = self.blocks;
        let range = blocks.range(place.block);
        let (last, exit) = &self.exits[place.block];
        let mut targets = match *exit {
            Instruction::Jsr(target) => vec![self.call(place, blocks.containing(target))?],
            Instruction::Ret(slot) => vec![self.return_place(place, slot)?],
            _ => blocks
                .successors(place.block, exit)?
                .map(|block| self.locate(place, block))
                .collect::<Result<_, _>>()?,
        };
        let next = exit.falls_through().then(|| targets.remove(0));
        self.budget.spend(code.exception_table.len())?;
        let rows = code.exception_table.iter().enumerate().filter(|(_, row)| row.covers(range.start));
        let handlers =
            rows.map(|(index, row)| Ok((index, self.locate(place, blocks.containing(row.handler))?)));
        let handlers = handlers.collect::<Result<_, VerifyError>>()?;
        Ok(BlockCopy { start: range.start, last: *last, end: range.end, next, targets, handlers })
    }

    /// The instances that are active at a place, innermost first.
    fn active(&self, place: Place) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(place), |place| self.instances[place.instance].caller)
            .map(|place| place.instance)
    }

    /// The copy of `block` that a jump from `from` leads to.
    fn locate(&mut self, from: Place, block: usize) -> Result<Place, VerifyError> {
        self.budget.keep(self.active(from).count(), 2 * size_of::<Place>())?;
        let owners =
            self.active(from).filter(|&instance| self.bodies[&self.instances[instance].entry][block]);
        Ok(Place { instance: owners.last().unwrap_or(from.instance), block })
    }

    fn call(&mut self, from: Place, entry: usize) -> Result<Place, VerifyError> {
        self.budget.keep(self.active(from).count(), size_of::<Place>())?;
        if self.active(from).any(|instance| self.instances[instance].entry == entry) {
            return Err(VerifyError::new("Recursive call to jsr entry", "The subroutine is already active."));
        }
        self.instantiate(entry, Some(from))
    }

    /// Where `ret` leads: past the call of the innermost subroutine that keeps its return address in `slot`.
    ///
    /// The verifier confirms this choice, since it follows return addresses as it does other values.
    fn return_place(&mut self, from: Place, slot: u16) -> Result<Place, VerifyError> {
        let uses_slot = |instance: &&Instance| match self
            .code
            .instruction_at(self.blocks.range(instance.entry).start)
            .0
        {
            Instruction::Store(Kind::Reference, stored) => stored == slot,
            _ => true,
        };
        let caller = self.active(from).map(|instance| &self.instances[instance]).find(uses_slot);
        match caller.and_then(|instance| instance.caller) {
            Some(caller) if caller.block + 1 < self.blocks.count() => self.locate(caller, caller.block + 1),
            Some(_) => Err(super::blocks::falls_off_the_end()),
            None => Err(VerifyError::new(
                "Illegal return from subroutine",
                format!("Expected the return address of an active subroutine in locals[{slot}]."),
            )),
        }
    }

    fn instantiate(&mut self, entry: usize, caller: Option<Place>) -> Result<Place, VerifyError> {
        if !self.bodies.contains_key(&entry) {
            let body = self.find_body(entry)?;
            self.bodies.insert(entry, body);
        }
        self.instances.push(Instance { entry, caller });
        Ok(Place { instance: self.instances.len() - 1, block: entry })
    }

    fn find_body(&mut self, entry: usize) -> Result<Vec<bool>, VerifyError> {
        let blocks = self.blocks;
        let table = &self.code.exception_table;
        self.budget.keep(blocks.count(), 1)?;
        let mut body = vec![false; blocks.count()];
        let mut worklist = vec![entry];
        while let Some(block) = worklist.pop() {
            if block == blocks.count() || std::mem::replace(&mut body[block], true) {
                continue;
            }
            let waiting = worklist.len();
            match &self.exits[block].1 {
                // A call that never returns can be the last thing before a subroutine.
                Instruction::Jsr(_) if self.subroutine_entries.contains(&(block + 1)) => {}
                Instruction::Jsr(_) => worklist.push(block + 1),
                exit => worklist.extend(blocks.successors(block, exit).into_iter().flatten()),
            }
            let handlers = table.iter().filter(|row| row.covers(blocks.range(block).start));
            worklist.extend(handlers.map(|row| blocks.containing(row.handler)));
            self.budget.spend(table.len())?;
            self.budget.keep(worklist.len() - waiting, size_of::<usize>())?;
        }
        Ok(body)
    }
}

fn too_large() -> VerifyError {
    VerifyError::new("Method is too complex", "With its subroutines inlined, it would exceed 65535 bytes.")
}
