//! Where each Java value is, at one point in the code.
//!
//! The slots are those of an interpreter's frame: the locals, the operands, and then those of each inlined
//! call. A slot's value is in a Wasm local, is a constant, or is *stored*, at `4 * position` in the frame. It
//! may be both stored and at hand. Copying a value emits nothing, since several slots can name one local.
//!
//! Invariant: a local is written only when no slot names it, or on an edge between blocks.

use siphon_classfile::Kind;
use siphon_emit::{Assembler, Local, Operand};
use siphon_jit::Signature;
use wasm_encoder::ValType;

// ANCHOR: slot
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub kind: Kind,
    /// `None` if the value is only in the frame.
    pub operand: Option<Operand>,
    pub is_stored: bool,
    /// Whether the value is a reference that is known not to be null.
    pub is_object: bool,
}
// ANCHOR_END: slot

impl Slot {
    pub fn at_hand(kind: Kind, operand: impl Into<Operand>) -> Slot {
        Slot { kind, operand: Some(operand.into()), is_stored: false, is_object: false }
    }

    pub fn stored(kind: Kind) -> Slot {
        Slot { kind, operand: None, is_stored: true, is_object: false }
    }

    pub fn local(self) -> Option<Local> {
        if let Some(Operand::Local(local)) = self.operand { Some(local) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct State {
    /// `None` for a dead local, and for the second half of a long or a double.
    pub slots: Vec<Option<Slot>>,
}

impl State {
    pub fn get(&self, position: usize) -> Slot {
        self.slots[position].expect("the analysis has shown that the slot has a value")
    }

    pub fn values(&self) -> impl Iterator<Item = (usize, Slot)> {
        self.slots.iter().enumerate().filter_map(|(position, slot)| Some((position, (*slot)?)))
    }

    pub fn push(&mut self, slot: Slot) {
        self.slots.push(Some(slot));
        if slot.kind.slots() == 2 {
            self.slots.push(None);
        }
    }

    /// The position of an operand. The top one has depth zero, and a long or a double counts once.
    pub fn position(&self, depth: usize) -> usize {
        let mut positions = (0..self.slots.len()).rev().filter(|&position| self.slots[position].is_some());
        positions.nth(depth).expect("the analysis has shown that the operand is there")
    }

    /// The position at which the top `count` operands start.
    pub fn start_of(&self, count: usize) -> usize {
        count.checked_sub(1).map_or(self.slots.len(), |depth| self.position(depth))
    }

    pub fn discard(&mut self, count: usize) {
        self.slots.truncate(self.start_of(count));
    }

    pub fn set_local(&mut self, position: usize, slot: Slot) {
        // Writing over either half of a long or a double destroys it.
        if let Some(previous) = self.slots[..position].last_mut() {
            previous.take_if(|previous| previous.kind.slots() == 2);
        }
        self.slots[position..][..slot.kind.slots().into()].fill(None);
        self.slots[position] = Some(slot);
    }

    /// Notes that a reference is not null, for all the slots that hold it.
    pub fn know_object(&mut self, reference: Operand) {
        for slot in self.slots.iter_mut().flatten() {
            slot.is_object |= slot.operand == Some(reference);
        }
    }

    /// After a call, the frame has the only copies. References may have moved, and to keep the rest in locals
    /// would only make the engine store them a second time.
    pub fn forget_locals(&mut self) {
        for slot in self.slots.iter_mut().flatten().filter(|slot| slot.local().is_some()) {
            debug_assert!(slot.is_stored);
            slot.operand = None;
        }
    }

    /// The locals that some slot names.
    pub fn busy(&self) -> Busy {
        let mut busy = Busy::default();
        for local in self.values().filter_map(|(_, slot)| slot.local()) {
            busy.claim(local);
        }
        busy
    }
}

/// A set of locals.
#[derive(Default)]
pub struct Busy(Vec<bool>);

impl Busy {
    /// Adds a local, and says whether it was free.
    pub fn claim(&mut self, local: Local) -> bool {
        self.0.resize(self.0.len().max(local.index() + 1), false);
        !std::mem::replace(&mut self.0[local.index()], true)
    }
}

/// The Wasm locals that hold Java values. Each is used again as soon as no slot names it.
#[derive(Default)]
pub struct Pool(Vec<(Local, ValType)>);

impl Pool {
    pub fn add(&mut self, local: Local, kind: Kind) {
        self.0.push((local, Signature::value_type(kind)));
    }

    pub fn claim(&mut self, asm: &mut Assembler, kind: Kind, busy: &mut Busy) -> Local {
        let wanted = Signature::value_type(kind);
        if let Some(&(local, _)) =
            self.0.iter().find(|&&(local, value_type)| value_type == wanted && busy.claim(local))
        {
            return local;
        }
        let local = asm.local(wanted);
        self.add(local, kind);
        busy.claim(local);
        local
    }
}
