//! Routines: runs of instructions in the metadata area, and the way back from one to its bytecode.
//!
//! A method has one main routine. Deoptimization may resume in the middle of a block, where the main routine
//! expects operands to be elsewhere. So that gets a *stub*: a routine for just the rest of the block.

mod saved;

use std::collections::BTreeMap;

use siphon_classfile::{BasicType, Instruction, Kind, descriptor};
use siphon_jit::{Body, Dispatch, MethodId};
use siphon_layout::{Address, METADATA, Memory};

use super::instruction::Decoded;
use super::operand_stack::Position;
use super::translation::{Context, translate};
use super::{Interpreter, Op, Pc, SIZE};
use crate::classes::{ClassTable, Method, Offsets, Polymorphic, Rows};
use crate::ids::RoutineId;

/// A routine starts at a multiple of this, so that a small table can say whose an instruction is.
const GRANULE: u32 = 64;

/// The start of each stub, by its method and its first bci.
pub(crate) type Stubs = BTreeMap<(MethodId, u16), Address>;

#[derive(Default)]
pub(crate) struct Routines {
    all: Rows<RoutineId, Routine>,
    /// For each granule of the metadata area.
    owners: Vec<RoutineId>,
    stubs: Stubs,
}

pub(crate) struct Routine {
    pub method: MethodId,
    /// In bytes, with the link.
    pub frame_size: u32,
    start: Address,
    positions: Box<[Position]>,
    /// The offset of each block, in order of bci. A stub has none.
    blocks: Box<[(u16, u32)]>,
}

/// What a routine needs that neither its method nor the table of classes says.
pub(crate) struct Instrumentation {
    /// The record of `boolean[]`, whose elements are stored in their own way.
    pub boolean_array: Address,
    /// The bcis before which a probe fires, in ascending order.
    pub probes: Vec<u16>,
    /// Whether each bytecode must stay a step of its own.
    pub is_literal: bool,
}

impl Routines {
    fn add(&mut self, routine: Routine) {
        let granules = granule_of(routine.start)..granule_of(routine.end() - 1) + 1;
        let id = self.all.add(routine);
        self.owners.resize(granules.end.max(self.owners.len()), id);
        self.owners[granules].fill(id);
    }
}

impl Routine {
    fn end(&self) -> Address {
        self.start + self.positions.len() as u32 * SIZE
    }

    #[inline]
    pub fn position(&self, pc: Address) -> Position {
        self.positions[((pc - self.start) / SIZE) as usize]
    }

    /// Each with its bci.
    fn instructions(&self, memory: Memory) -> impl Iterator<Item = (u16, Pc)> {
        let cells = (self.start..).step_by(SIZE as usize).zip(&self.positions);
        cells
            .filter(|&(_, &position)| position != Position::DATA)
            .map(move |(address, position)| (position.bci, Pc::at(memory, address)))
    }

    pub(super) fn block_starts(&self) -> impl Iterator<Item = Address> {
        self.blocks.iter().map(|block| self.start + block.1)
    }

    /// That of the cell before this one.
    pub(super) fn previous_bci(&self, pc: Address) -> Option<u16> {
        (pc > self.start).then(|| self.position(pc - SIZE).bci)
    }

    pub fn is_stub_starting_at(&self, pc: Address) -> bool {
        self.blocks.is_empty() && pc == self.start
    }

    fn block(&self, bci: u16) -> Option<Address> {
        let index = self.blocks.binary_search_by_key(&bci, |block| block.0).ok()?;
        Some(self.start + self.blocks[index].1)
    }
}

#[inline]
fn granule_of(address: Address) -> usize {
    ((address - METADATA) / GRANULE) as usize
}

impl Interpreter {
    #[inline]
    pub fn routine_at(&self, pc: Address) -> &Routine {
        &self.routines.all[self.routines.owners[granule_of(pc)]]
    }

    /// Frees the main routine and the stubs of a prepared method. Their instructions belong to its arena.
    pub(super) fn remove_routines(&mut self, method: &Method) {
        let main = self.main_routine(method);
        let first = main.start;
        let stubs = (main.method, 0)..=(main.method, u16::MAX);
        let stubs = self.routines.stubs.extract_if(stubs, |_, _| true).map(|(_, start)| start);
        for start in stubs.chain([first]) {
            let id = self.routines.owners[granule_of(start)];
            self.routines.all[id].positions = Box::default();
            self.routines.all[id].blocks = Box::default();
            self.routines.all.free(id);
        }
    }

    /// Makes a prepared method as if it had never run. Its positions stay, since a stack trace may still refer to them.
    pub fn wipe_main_routine(&mut self, method: &Method, offsets: &Offsets) {
        let routine = self.main_routine(method);
        self.memory.fill(routine.start, routine.end() - routine.start, 0);
        self.write_first_entry(method, offsets);
    }

    /// The instructions of every routine.
    pub(super) fn all_instructions(&self) -> impl Iterator<Item = Pc> {
        self.routines.all.values().flat_map(|routine| routine.instructions(self.memory)).map(|(_, pc)| pc)
    }

    /// That of a method that has been prepared.
    pub(super) fn main_routine(&self, method: &Method) -> &Routine {
        self.routine_at(self.entry(method).routine())
    }

    /// Writes the instruction that a new method's record starts with.
    pub fn write_first_entry(&self, method: &Method, offsets: &Offsets) {
        let (op, b, c) = match method.polymorphic {
            Some(Polymorphic::Basic(Dispatch::Member { checks_null, selects })) => {
                (Op::EnterMember, checks_null.into(), selects.into())
            }
            Some(Polymorphic::Basic(_)) => {
                (Op::EnterMethodHandle, offsets.handle_form as u16, offsets.form_entry as u16)
            }
            _ => (Op::EnterFirst, 0, 0),
        };
        let entry = Decoded { a: method.argument_slots, b, c, x: offsets.member_target, ..Decoded::new(op) };
        self.write_cell(method.record, entry.words());
    }

    /// The slots of a method's frame, with its link. `None` if 16 bits cannot address them.
    pub fn frame_slots(body: &Body) -> Option<u16> {
        let highest = (0..body.code.end()).filter_map(|bci| body.types.stack_height(bci)).max().unwrap_or(0);
        let extra = 1 + u32::from(!body.types.has_structured_locking());
        u16::try_from(u32::from(body.code.max_locals) + u32::from(highest) + extra).ok()
    }

    /// Translates a method that has been analyzed, and has its record lead to the result.
    pub fn add_main_routine(
        &mut self,
        classes: &mut ClassTable,
        method: MethodId,
        frame_slots: u16,
        instrumentation: Instrumentation,
    ) {
        let entry = self.entry(&classes[method]);
        entry.set_frame_slots(frame_slots);
        entry.set_routine(self.add_routine(classes, method, None, instrumentation));
        entry.set_countdown(self.first_countdown(false));
        entry.set_op(Op::Enter);
    }

    pub fn stub(&self, method: MethodId, bci: u16) -> Option<Address> {
        self.routines.stubs.get(&(method, bci)).copied()
    }

    pub(super) fn has_stubs(&self, method: MethodId) -> bool {
        self.routines.stubs.range((method, 0)..=(method, u16::MAX)).next().is_some()
    }

    pub fn add_stub(
        &mut self,
        classes: &mut ClassTable,
        method: MethodId,
        bci: u16,
        instrumentation: Instrumentation,
    ) -> Address {
        let stub = self.add_routine(classes, method, Some(bci), instrumentation);
        self.routines.stubs.insert((method, bci), stub);
        stub
    }

    /// The first instruction of a block in the main routine of a method that has been prepared.
    pub fn block_start(&self, method: &Method, bci: u16) -> Option<Address> {
        self.main_routine(method).block(bci)
    }

    /// Each instruction of a prepared method with its bci: first the main routine's, and then its stubs'.
    pub(super) fn instructions_of(&self, method: &Method) -> impl Iterator<Item = (u16, Pc)> {
        let main = self.main_routine(method);
        let stubs = self.routines.stubs.range((main.method, 0)..=(main.method, u16::MAX));
        let routines = std::iter::once(main).chain(stubs.map(|(_, &start)| self.routine_at(start)));
        routines.flat_map(|routine| routine.instructions(self.memory))
    }

    /// Whether interpreting the method takes so few steps that entering Wasm could cost more.
    pub fn is_trivial(&self, method: &Method) -> bool {
        const MAX_INSTRUCTIONS: usize = 12;
        let Some(body) = &method.body else { return false };
        let is_simple = |(bci, instruction)| {
            !matches!(instruction, Instruction::Invoke(..)) && !body.types.is_loop_header(bci)
        };
        self.main_routine(method).positions.len() <= MAX_INSTRUCTIONS
            && body.code.instructions().all(is_simple)
    }

    /// What an interpreted frame holds, after its top operands have been passed to a callee.
    pub fn slots_at(&self, classes: &ClassTable, pc: Address, passed: u16) -> Vec<Option<Kind>> {
        let routine = self.routine_at(pc);
        let body = classes.body_of(routine.method).expect("it has been translated");
        let position = routine.position(pc);
        let mut frame = body.types.frame_at(&body.class_file, &body.code, position.bci);
        frame.stack.truncate(frame.stack.len() - usize::from(passed));
        for (bit, kind) in (0..u16::BITS).zip(&mut frame.stack) {
            if position.unwritten >> bit & 1 != 0 {
                *kind = None;
            }
        }
        [frame.locals, frame.stack].concat()
    }

    /// Whether it is the first of the instructions that do a bytecode's work.
    pub fn begins_bytecode(&self, pc: Address) -> bool {
        use Op::*;
        let op = |pc| Pc::at(self.memory, pc).op();
        let is_counter = |pc| matches!(op(pc), Loop | Preempt);
        if is_counter(pc)
            || matches!(
                op(pc),
                EnterFirst | Enter | EnterCompiled | EnterNative | EnterMethodHandle | EnterMember
            )
        {
            return false;
        }
        let routine = self.routine_at(pc);
        routine.previous_bci(pc) != Some(routine.position(pc).bci) || is_counter(pc - SIZE)
    }

    /// With `from`, it is a stub for the rest of that bytecode's block.
    fn add_routine(
        &mut self,
        classes: &mut ClassTable,
        method: MethodId,
        from: Option<u16>,
        instrumentation: Instrumentation,
    ) -> Address {
        let context = self.translation_context(classes, &classes[method], instrumentation);
        let translation = translate(classes.body_of(method).expect("it has been analyzed"), &context, from);
        let cells = translation.emitter.cells;
        let size = cells.len() as u32 * SIZE;
        let start = classes.allocate_metadata(classes.arena_of(method), size, GRANULE);
        for (address, cell) in (start..).step_by(SIZE as usize).zip(cells) {
            self.write_cell(address, cell);
        }
        let routine = Routine {
            method,
            frame_size: 4 * u32::from(context.frame_slots),
            start,
            positions: translation.emitter.positions.into(),
            blocks: translation.blocks.into(),
        };
        let main = if from.is_some() { self.main_routine(&classes[method]) } else { &routine };
        for jump in translation.jumps {
            let target = main.block(jump.target).expect("a jump leads to a block");
            self.memory.write(start + jump.word, target.wrapping_sub(start + jump.instruction));
        }
        self.routines.add(routine);
        start
    }

    fn translation_context(
        &self,
        classes: &ClassTable,
        method: &Method,
        instrumentation: Instrumentation,
    ) -> Context {
        let lock = match method.access_flags.is_static() {
            true => Decoded { x: classes[method.class].mirror, ..Decoded::new(Op::LockClass) },
            false => Decoded::new(Op::Lock),
        };
        Context {
            frame_slots: self.entry(method).frame_slots(),
            result: BasicType::of(descriptor::return_type(&method.descriptor)),
            lock: method.access_flags.is_synchronized().then_some(lock),
            loop_countdown: self.first_countdown(true),
            boolean_array: instrumentation.boolean_array,
            probes: instrumentation.probes,
            is_literal: instrumentation.is_literal,
        }
    }

    fn write_cell(&self, address: Address, words: [u32; 4]) {
        for (address, word) in (address..).step_by(4).zip(words) {
            self.memory.write(address, word);
        }
    }
}
