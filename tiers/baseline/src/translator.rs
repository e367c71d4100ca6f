//! The pass itself: takes the blocks in order of bci, and has each instruction emit its Wasm.
//!
//! Invariant: `state` describes the point in the code that `asm` has reached.

mod calls;
mod edges;
mod exceptions;
mod instructions;
mod objects;
mod sites;

use std::collections::BTreeMap;

use siphon_classfile::Kind;
use siphon_emit::{Assembler, FrameProtocol, Label, Operand};
use siphon_jit::{Compiled, CompilerInterface, Reason, Request};

use self::edges::Edge;
use crate::plan::Plan;
use crate::state::{Pool, Slot, State};

struct Translator<'a, 'vm> {
    vm: &'a mut CompilerInterface<'vm>,
    asm: Assembler,
    frame: FrameProtocol,
    pool: Pool,
    state: State,
    /// The compiled method, and then those being inlined into it.
    scopes: Vec<Scope<'a>>,
    /// Whether local 0 of the compiled method always holds its receiver.
    keeps_receiver: bool,
    /// The code that looks for a handler among these rows of the exception table.
    catchers: BTreeMap<Vec<usize>, Label>,
}

/// One method under translation.
struct Scope<'a> {
    plan: &'a Plan,
    /// The position of its local 0.
    base: usize,
    bci: u16,
    /// The edges to each block that has not been translated yet.
    waiting: BTreeMap<u16, Vec<Edge>>,
    /// The start of each translated block to which more edges may come.
    entries: BTreeMap<u16, Edge>,
    /// The edges back to the caller, if it is inlined.
    returns: Vec<Edge>,
}

impl<'a> Scope<'a> {
    fn new(plan: &'a Plan, base: usize) -> Scope<'a> {
        Scope { plan, base, bci: 0, waiting: BTreeMap::new(), entries: BTreeMap::new(), returns: Vec::new() }
    }

    /// Drops the locals that will not be read again.
    fn drop_dead_locals(&self, state: &mut State) {
        for (local, slot) in (0..self.plan.body.code.max_locals).zip(&mut state.slots[self.base..]) {
            slot.take_if(|_| !self.plan.liveness.is_live(self.bci, local));
        }
    }
}

/// How the translation of a block goes on after an instruction.
enum Flow {
    Next,
    /// All the ways out of the block have been emitted.
    Ended,
    /// The instruction has never run or cannot be linked yet, and nothing has been emitted for it.
    Unlinked,
}

pub fn translate(vm: &mut CompilerInterface, plan: &Plan, request: Request) -> Compiled {
    let (frame, asm) = FrameProtocol::begin(vm, request, 4 * plan.slots as u32);
    let mut translator = Translator {
        keeps_receiver: !vm.method(plan.method).access_flags.is_static() && !plan.writes_local_zero(),
        vm,
        asm,
        frame,
        pool: Pool::default(),
        state: State::default(),
        scopes: vec![Scope::new(plan, 0)],
        catchers: BTreeMap::new(),
    };
    // ANCHOR: osr
    translator.state = match request.osr_bci {
        // The interpreter's frame has the same layout, so there is nothing to move.
        Some(bci) => translator.stored_state(bci),
        None => translator.state_on_entry(),
    };
    translator.translate_from(request.osr_bci.unwrap_or(0));
    // ANCHOR_END: osr
    translator.frame.finish(translator.asm, translator.vm)
}

impl<'a> Translator<'a, '_> {
    fn state_on_entry(&mut self) -> State {
        let info = self.vm.method(self.plan().method);
        let receiver = (!info.access_flags.is_static()).then_some(Kind::Reference);
        let kinds = receiver
            .into_iter()
            .chain(siphon_classfile::descriptor::parameters(&info.descriptor).map(Kind::of));
        let mut state = State::default();
        for (kind, local) in kinds.zip(self.asm.arguments()) {
            self.pool.add(local, kind);
            state.push(Slot {
                is_object: receiver.is_some() && state.slots.is_empty(),
                ..Slot::at_hand(kind, local)
            });
        }
        state.slots.resize(self.plan().body.code.max_locals.into(), None);
        state
    }

    /// The compiled method's state at `bci`, if all its values are in the frame.
    fn stored_state(&self, bci: u16) -> State {
        let body = &self.scopes[0].plan.body;
        let frame = body.types.frame_at(&body.class_file, &body.code, bci);
        let slot = |(position, kind): (usize, Option<Kind>)| {
            Some(Slot { is_object: self.is_receiver(position), ..Slot::stored(kind?) })
        };
        State { slots: frame.locals.into_iter().chain(frame.stack).enumerate().map(slot).collect() }
    }

    fn is_receiver(&self, position: usize) -> bool {
        position == 0 && self.keeps_receiver
    }

    /// Translates all that the innermost method can reach from `start`.
    fn translate_from(&mut self, start: u16) {
        self.jump(start);
        while let Some((bci, edges)) = self.scope_mut().waiting.pop_first() {
            self.scope_mut().bci = bci;
            self.enter_block(edges);
            self.translate_block();
        }
    }

    fn translate_block(&mut self) {
        let body = &self.plan().body;
        loop {
            let (instruction, next) = body.code.instruction_at(self.scope().bci);
            let method = self.plan().method;
            let bci = self.scope().bci;
            self.frame.mark(&mut self.asm, self.vm, method, bci);
            if self.vm.has_breakpoint(method, bci) {
                return self.leave(Reason::Breakpoint);
            }
            match self.translate_instruction(&instruction, next) {
                Flow::Next if body.types.is_block_start(next) => return self.jump(next),
                Flow::Next => self.scope_mut().bci = next,
                Flow::Ended => return,
                Flow::Unlinked => return self.leave(Reason::Unlinked),
            }
        }
    }

    fn scope(&self) -> &Scope<'a> {
        self.scopes.last().expect("the compiled method's scope stays")
    }

    fn scope_mut(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("the compiled method's scope stays")
    }

    fn plan(&self) -> &'a Plan {
        self.scope().plan
    }

    /// Writes a block that the current one may branch to. What that does to the state stays there.
    fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Label {
        let current = self.asm.current();
        let state = self.state.clone();
        let label = self.asm.label();
        self.asm.switch_to(label);
        write(self);
        self.asm.switch_to(current);
        self.state = state;
        label
    }
}

/// The operand stack.
impl Translator<'_, '_> {
    /// A slot's value, which is loaded if it is only in the frame.
    fn operand(&mut self, position: usize) -> Operand {
        let slot = self.state.get(position);
        slot.operand.unwrap_or_else(|| {
            self.frame.load(&mut self.asm, slot.kind, 4 * position as u32);
            let operand = self.hold(slot.kind);
            self.state.slots[position] = Some(Slot { operand: Some(operand), ..slot });
            operand
        })
    }

    /// A copy of a slot, for another position.
    fn copy(&mut self, position: usize) -> Slot {
        self.operand(position);
        Slot { is_stored: false, ..self.state.get(position) }
    }

    /// The top operands, the deepest first.
    fn peek<const COUNT: usize>(&mut self) -> [Operand; COUNT] {
        std::array::from_fn(|index| self.operand(self.state.position(COUNT - 1 - index)))
    }

    fn peek_many(&mut self, count: usize) -> Vec<Operand> {
        (0..count).rev().map(|depth| self.operand(self.state.position(depth))).collect()
    }

    /// The locals of the results become free, so use them before anything else is loaded or pushed.
    fn pop<const COUNT: usize>(&mut self) -> [Operand; COUNT] {
        let operands = self.peek();
        self.state.discard(COUNT);
        operands
    }

    /// Moves the value on Wasm's stack to a free local.
    fn hold(&mut self, kind: Kind) -> Operand {
        let local = self.pool.claim(&mut self.asm, kind, &mut self.state.busy());
        self.asm.set(local);
        local.into()
    }

    /// Moves the value on Wasm's stack to Java's.
    fn push_result(&mut self, kind: Kind) {
        let operand = self.hold(kind);
        self.state.push(Slot::at_hand(kind, operand));
    }

    /// Likewise for a reference that is not null.
    fn push_object(&mut self) {
        let operand = self.hold(Kind::Reference);
        self.state.push(Slot { is_object: true, ..Slot::at_hand(Kind::Reference, operand) });
    }

    fn push_constant(&mut self, kind: Kind, bits: i64) {
        self.state.push(Slot::at_hand(kind, Operand::Constant(kind, bits)));
    }
}
