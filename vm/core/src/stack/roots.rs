//! Finding the references on the stacks, for the collector.
//!
//! Slots have no tags. But a frame's link says exactly where it has stopped, and that decides which of its slots
//! hold references. The answer for a link is worked out once.

use rustc_hash::FxHashMap;
use siphon_classfile::{Kind, descriptor};

use super::Link;
use crate::interpreter::Pc;
use crate::{Address, ThreadId, Vm};

/// By link word, the offsets in the frame.
pub(crate) type ReferenceMaps = FxHashMap<u32, Box<[u32]>>;

/// After this many scavenges, all that an idle thread refers to is old.
const SCAVENGES_TO_PROMOTE: u8 = 2;

impl Vm {
    /// The address of each slot of a stack or a lock stack that a collection has to see.
    pub(crate) fn stack_roots(&mut self, is_full: bool) -> Vec<Address> {
        let (mut roots, mut maps) = (Vec::new(), std::mem::take(&mut self.scheduler.reference_maps));
        let current = self.scheduler.current;
        for thread in self.threads().collect::<Vec<ThreadId>>() {
            let idle = &mut self.scheduler[thread].idle_collections;
            if !is_full && *idle >= SCAVENGES_TO_PROMOTE {
                continue;
            }
            *idle = idle.saturating_add((Some(thread) != current).into());
            for (frame, link) in self.frames_in_memory(thread) {
                let offsets = maps.entry(link.word()).or_insert_with(|| self.reference_map(link).into());
                roots.extend(offsets.iter().map(|offset| frame + offset));
            }
            roots.extend(self.lock_entries(thread));
        }
        self.scheduler.reference_maps = maps;
        roots
    }

    fn reference_map(&self, link: Link) -> Vec<u32> {
        let slots: Vec<Option<Kind>> = match link {
            Link::InCall(pc) => self.slots_at(pc, Pc::at(self.memory, pc).b()),
            Link::Before(pc) => self.slots_at(pc, 0),
            Link::Entry(record) | Link::Native(record) => {
                let method = &self[self.method_at(record)];
                let receiver = (!method.access_flags.is_static()).then_some(Kind::Reference);
                let kinds =
                    receiver.into_iter().chain(descriptor::parameters(&method.descriptor).map(Kind::of));
                kinds.flat_map(|kind| std::iter::repeat_n(Some(kind), kind.slots().into())).collect()
            }
            Link::Site(site) => return self.compiler.site(site).reference_offsets(),
            Link::Task => Vec::new(),
        };
        (0..)
            .step_by(4)
            .zip(slots)
            .filter(|&(_, kind)| kind == Some(Kind::Reference))
            .map(|(offset, _)| offset)
            .collect()
    }

    /// What an interpreted frame holds, after its top operands have been passed to a callee.
    pub(crate) fn slots_at(&self, pc: Address, passed: u16) -> Vec<Option<Kind>> {
        let routine = self.routines.containing(pc);
        let (body, position) =
            (self[routine.method].body.as_ref().expect("it has been translated"), routine.position(pc));
        let mut frame = body.types.frame_at(&body.class_file, &body.code, position.bci);
        frame.stack.truncate(frame.stack.len() - usize::from(passed));
        for (bit, kind) in (0..u16::BITS).zip(&mut frame.stack) {
            if position.unwritten >> bit & 1 != 0 {
                *kind = None;
            }
        }
        [frame.locals, frame.stack].concat()
    }
}
