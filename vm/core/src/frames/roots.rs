//! Finding the references on the stacks, for the collector.
//!
//! Slots have no tags. But a frame's link says exactly where it has stopped, and that decides which of its slots
//! hold references. The answer for a link is worked out once.

use rustc_hash::FxHashMap;
use siphon_classfile::Kind;
use siphon_layout::Address;

use crate::Vm;
use crate::interpreter::Pc;
use crate::threads::Link;

/// By link word, the offsets in the frame.
pub(crate) type ReferenceMaps = FxHashMap<u32, Box<[u32]>>;

impl Vm {
    /// The address of each slot of a stack or a lock stack that a collection has to see.
    pub(crate) fn stack_roots(&mut self, is_full: bool) -> Vec<Address> {
        let mut roots = Vec::new();
        let recent = self.scheduler.age_recent_threads(self.options.tenuring_threshold + 1);
        for thread in if is_full { self.scheduler.threads().collect() } else { recent } {
            let stack = &self.scheduler[thread].stack;
            let mut frames = stack.base..stack.top_address();
            while let Some((frame, link)) = self.pop_frame(&mut frames) {
                self.find_references(frame, link, &mut roots);
            }
            roots.extend(self.scheduler.lock_entries(thread));
        }
        roots
    }

    /// Adds the address of each reference in the frame that starts at `frame`.
    #[inline]
    pub(crate) fn find_references(&mut self, frame: Address, link: Link, slots: &mut Vec<Address>) {
        let offsets = match self.reference_maps.get(&link.word()) {
            Some(offsets) => offsets,
            None => {
                let offsets = self.reference_map(link).into();
                self.reference_maps.entry(link.word()).or_insert(offsets)
            }
        };
        slots.extend(offsets.iter().map(|offset| frame + offset));
    }

    #[cold]
    fn reference_map(&self, link: Link) -> Vec<u32> {
        let slots: Vec<Option<Kind>> = match link {
            Link::InCall(pc) => self.interpreter.slots_at(self, pc, Pc::at(self.memory, pc).b()),
            Link::Before(pc) => self.interpreter.slots_at(self, pc, 0),
            Link::Entry(record) | Link::Native(record) => {
                let kinds = self[self.method_at(record)].argument_kinds();
                kinds.flat_map(|kind| std::iter::repeat_n(Some(kind), kind.slots().into())).collect()
            }
            Link::Site(site) => return self.code[site].reference_offsets(),
            Link::Task | Link::Mount => Vec::new(),
        };
        (0..)
            .step_by(4)
            .zip(slots)
            .filter(|&(_, kind)| kind == Some(Kind::Reference))
            .map(|(offset, _)| offset)
            .collect()
    }
}
