//! Edges between blocks, and the state in which a block starts.
//!
//! A jump only notes its state and leaves its Wasm block open. When the target's turn comes, it chooses a
//! state that suits the edges so far, and each of them gets the code that puts the values there. An edge that
//! comes later, such as a loop's way back, has to take the state as it is.

use siphon_emit::{Label, Operand};
use siphon_jit::{Reason, Resume};

use super::Translator;
use crate::plan::Use;
use crate::state::{Slot, State};

#[derive(Clone)]
pub(super) struct Edge {
    label: Label,
    state: State,
}

/// Where a block wants a value.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Where all the edges have it.
    Agreed(Operand),
    OwnLocal,
    Frame,
}

impl Translator<'_, '_> {
    /// Ends the current Wasm block with an edge, to be completed later.
    pub(super) fn edge(&self) -> Edge {
        Edge { label: self.asm.current(), state: self.state.clone() }
    }

    pub(super) fn jump(&mut self, bci: u16) {
        self.jump_in(self.scopes.len() - 1, bci);
    }

    pub(super) fn jump_in(&mut self, scope: usize, bci: u16) {
        if let Some(entry) = self.scopes[scope].entries.get(&bci).cloned() {
            self.complete_edge(&entry);
        } else {
            let edge = self.edge();
            self.scopes[scope].waiting.entry(bci).or_default().push(edge);
        }
    }

    /// A Wasm block for a branch to `bci`.
    pub(super) fn target(&mut self, bci: u16) -> Label {
        self.aside(|translator| translator.jump(bci))
    }

    /// Starts the block at the current bci.
    pub(super) fn enter_block(&mut self, mut edges: Vec<Edge>) {
        let plan = self.plan();
        let bci = self.scope().bci;
        for edge in &mut edges {
            self.scope().drop_dead_locals(&mut edge.state);
        }
        if plan.has_all_edges(bci, edges.len()) {
            return self.join(edges);
        }
        let uses = plan.uses_in_loop(bci);
        let entry = self.merge(edges, |translator, position, slots| {
            let (place, is_stored) = match uses.as_ref().map(|uses| uses.get(position)) {
                // What a loop does not write is stored before it, and not again at each call inside.
                Some(Some(Use::None)) => (Place::Frame, true),
                Some(Some(Use::Reads)) => (Place::OwnLocal, true),
                Some(_) => (Place::OwnLocal, false),
                None => translator.compromise(slots),
            };
            (place, Slot { is_stored, is_object: translator.is_receiver(position), ..slots[0] })
        });
        if uses.is_some() {
            self.poll(&entry);
        }
        self.scope_mut().entries.insert(bci, entry);
    }

    /// Goes on where these edges meet. No other will come, so whatever holds on all of them still holds.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>) {
        if edges.len() == 1 {
            let edge = edges.remove(0);
            self.asm.switch_to(edge.label);
            self.state = edge.state;
            return;
        }
        self.merge(edges, |translator, _, slots| {
            let (place, is_stored) = translator.compromise(slots);
            let agreed =
                slots[0].operand.filter(|&operand| slots.iter().all(|slot| slot.operand == Some(operand)));
            let is_object = slots.iter().all(|slot| slot.is_object);
            (agreed.map_or(place, Place::Agreed), Slot { is_stored, is_object, ..slots[0] })
        });
    }

    /// Never adds a store to an edge. In a loop, it rather adds a load to the edge that made a call.
    fn compromise(&self, slots: &[Slot]) -> (Place, bool) {
        let is_stored = slots.iter().all(|slot| slot.is_stored);
        let at_hand = slots.iter().filter(|slot| slot.operand.is_some()).count();
        let is_in_loop = self.scopes[0].plan.is_in_loop(self.scopes[0].bci);
        let wants_local = !is_stored || at_hand == slots.len() || (at_hand > 0 && is_in_loop);
        (if wants_local { Place::OwnLocal } else { Place::Frame }, is_stored)
    }

    /// Leads the edges to a new Wasm block. `choose` sees what they have at one position.
    fn merge(&mut self, edges: Vec<Edge>, choose: impl Fn(&Self, usize, &[Slot]) -> (Place, Slot)) -> Edge {
        let mut state = State { slots: vec![None; edges[0].state.slots.len()] };
        let mut homeless = Vec::new();
        for (position, first) in edges[0].state.values() {
            let same_kind = |edge: &Edge| edge.state.slots[position].filter(|slot| slot.kind == first.kind);
            let Some(slots) = edges.iter().map(same_kind).collect::<Option<Vec<Slot>>>() else { continue };
            let (place, slot) = choose(self, position, &slots);
            let operand = if let Place::Agreed(operand) = place { Some(operand) } else { None };
            state.slots[position] = Some(Slot { operand, ..slot });
            homeless.extend((place == Place::OwnLocal).then_some((position, first.local())));
        }
        let mut busy = state.busy();
        for (_, preferred) in &mut homeless {
            *preferred = preferred.filter(|&local| busy.claim(local));
        }
        for (position, preferred) in homeless {
            let slot = state.get(position);
            let local = preferred.unwrap_or_else(|| self.pool.claim(&mut self.asm, slot.kind, &mut busy));
            state.slots[position] = Some(Slot { operand: Some(local.into()), ..slot });
        }

        let entry = Edge { label: self.asm.label(), state };
        for edge in edges {
            self.asm.switch_to(edge.label);
            self.state = edge.state;
            self.complete_edge(&entry);
        }
        self.asm.switch_to(entry.label);
        self.state = entry.state.clone();
        entry
    }

    /// Puts the values where a block wants them, and jumps to it.
    fn complete_edge(&mut self, entry: &Edge) {
        let mut destinations = Vec::new();
        for (position, wanted) in entry.state.values() {
            if wanted.is_stored {
                self.store(position);
            }
            let found = self.state.get(position);
            let Some(local) = wanted.local().filter(|_| wanted.operand != found.operand) else { continue };
            match found.operand {
                Some(operand) => _ = self.asm.push(operand),
                None => self.frame.load(&mut self.asm, found.kind, 4 * position as u32),
            }
            destinations.push(local);
        }
        // All are read before any is written, since two values may have to change places.
        destinations.into_iter().rev().fold(&mut self.asm, |asm, local| asm.set(local)).jump(entry.label);
    }

    /// Lets other threads run now and then. The values wait in the frame meanwhile: if they stayed in locals,
    /// the engine would keep them out of the registers that a call destroys, in every iteration.
    fn poll(&mut self, header: &Edge) {
        let due = self.aside(|translator| {
            let site = translator.save(Resume::Reexecute(Reason::Yield));
            let resume = translator.asm.label();
            translator.frame.charge(&mut translator.asm, site, resume);
            translator.asm.switch_to(resume);
            translator.state.forget_locals();
            translator.complete_edge(header);
        });
        self.frame.count_iteration(&mut self.asm, due);
    }
}
