//! Sites: storing values in the frame, and telling the VM where they are.

use siphon_emit::{Label, Operand};
use siphon_jit::{FrameState, Location, Reason, Resume, Site};

use super::Translator;
use crate::state::Slot;

impl Translator<'_, '_> {
    /// Puts a value in the frame, unless it is there already.
    pub(super) fn store(&mut self, position: usize) {
        let slot = self.state.get(position);
        if let (false, Some(operand)) = (slot.is_stored, slot.operand) {
            self.frame.store(&mut self.asm, slot.kind, 4 * position as u32, operand);
            self.state.slots[position] = Some(Slot { is_stored: true, ..slot });
        }
    }

    /// A site with all the live values.
    pub(super) fn save(&mut self, resume: Resume) -> u32 {
        for scope in &self.scopes {
            scope.drop_dead_locals(&mut self.state);
        }
        let positions: Vec<usize> = self.state.values().map(|(position, _)| position).collect();
        self.site(resume, &positions)
    }

    /// A site with just these values.
    pub(super) fn site(&mut self, resume: Resume, positions: &[usize]) -> u32 {
        let frames = self.scopes.iter().map(|scope| FrameState {
            method: scope.plan.method,
            bci: scope.bci,
            values: Vec::new(),
        });
        let mut frames: Vec<FrameState> = frames.collect();
        for &position in positions {
            // Of scopes with the same base, all but the last have no slots.
            let scope = self.scopes.partition_point(|scope| scope.base <= position) - 1;
            let location = self.locate(position);
            frames[scope].values.push(((position - self.scopes[scope].base) as u16, location));
        }
        self.vm.add_site(Site::new(self.frame.size(), resume, frames))
    }

    /// Makes sure that the VM can find a value, and says where.
    pub(super) fn locate(&mut self, position: usize) -> Location {
        match self.state.get(position) {
            Slot { operand: Some(Operand::Constant(kind, bits)), .. } => Location::Constant { bits, kind },
            Slot { kind, .. } => {
                self.store(position);
                Location::Frame { offset: 4 * position as u32, kind }
            }
        }
    }

    /// Has the interpreter run the current instruction, and the rest of the method.
    pub(super) fn leave(&mut self, reason: Reason) {
        let site = self.save(Resume::Reexecute(reason));
        self.frame.leave(&mut self.asm, site);
    }

    /// A block that leaves because the current instruction has to wait for something.
    pub(super) fn needs_runtime(&mut self) -> Label {
        self.aside(|translator| translator.leave(Reason::Runtime))
    }
}
