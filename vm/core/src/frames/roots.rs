//! Finding the references on the stacks, for the collector.
//!
//! Slots have no tags. But a frame's link says exactly where it has stopped, and that decides which of its slots
//! hold references. The answer for a link is worked out once.

use rustc_hash::FxHashMap;
use siphon_classfile::Kind;
use siphon_layout::Address;

use crate::Vm;
use crate::ids::ThreadId;
use crate::interpreter::Pc;
use crate::threads::Link;

/// By link word, the offsets in the frame.
pub(crate) type ReferenceMaps = FxHashMap<u32, Box<[u32]>>;

/// After this many scavenges, all that an idle thread refers to is old.
const SCAVENGES_TO_PROMOTE: u8 = 2;

impl Vm {
    /// The address of each slot of a stack or a lock stack that a collection has to see.
    pub(crate) fn stack_roots(&mut self, is_full: bool) -> Vec<Address> {
        let mut roots = Vec::new();
        let mut maps = std::mem::take(&mut self.reference_maps);
        let current = self.scheduler.current();
        for thread in self.scheduler.threads().collect::<Vec<ThreadId>>() {
            let idle = &mut self.scheduler[thread].idle_collections;
            if !is_full && *idle >= SCAVENGES_TO_PROMOTE {
                continue;
            }
            *idle = idle.saturating_add((Some(thread) != current).into());
            for (frame, link) in self.frames_in_memory(thread) {
                roots.extend(self.references_in(link, &mut maps).iter().map(|offset| frame + offset));
            }
            roots.extend(self.scheduler.lock_entries(thread));
        }
        self.reference_maps = maps;
        roots
    }

    /// The offsets of the references in a frame.
    #[inline]
    pub(crate) fn references_in<'a>(&self, link: Link, maps: &'a mut ReferenceMaps) -> &'a [u32] {
        maps.entry(link.word()).or_insert_with(|| self.reference_map(link).into())
    }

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
