//! Finding the references on the stacks, for the collector.
//!
//! Slots have no tags. But a frame's link says exactly where it has stopped, and that decides which of its slots
//! hold references. The answer for a link is worked out once.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use siphon_classfile::Kind;
use siphon_jit::{Location, Site};
use siphon_layout::Address;

use crate::Vm;
use crate::interpreter::Pc;
use crate::threads::Link;

/// By link word.
pub(crate) type ReferenceMaps = FxHashMap<u32, ReferenceMap>;

pub(crate) struct ReferenceMap {
    /// Those of the references in the frame.
    pub offsets: Box<[u32]>,
    /// The roots of what else the frame needs: its constants, and the keepers of its classes.
    pub needs: Box<[Address]>,
}

impl Vm {
    /// The address of each slot of a stack or a lock stack that a collection has to see.
    pub(crate) fn stack_roots(&mut self, is_full: bool) -> Vec<Address> {
        let mut roots = Vec::new();
        let recent = self.scheduler.age_recent_threads(self.options.tenuring_threshold + 1);
        for thread in if is_full { self.scheduler.threads().collect() } else { recent } {
            let stack = &self.scheduler[thread].stack;
            let mut frames = stack.base..stack.top_address();
            while let Some((frame, link)) = self.pop_frame(&mut frames) {
                self.with_reference_map(link, |map| {
                    roots.extend(map.offsets.iter().map(|offset| frame + offset))
                });
            }
            roots.extend(self.scheduler.lock_entries(thread));
        }
        roots
    }

    #[inline]
    pub(crate) fn with_reference_map(&mut self, link: Link, read: impl FnOnce(&ReferenceMap)) {
        read(match self.reference_maps.get(&link.word()) {
            Some(map) => map,
            None => self.add_reference_map(link),
        });
    }

    #[cold]
    fn add_reference_map(&mut self, link: Link) -> &ReferenceMap {
        let map =
            ReferenceMap { offsets: self.reference_offsets(link).into(), needs: self.needs(link).into() };
        self.reference_maps.entry(link.word()).or_insert(map)
    }

    fn needs(&self, link: Link) -> Vec<Address> {
        let method = match link {
            Link::InCall(pc) | Link::Before(pc) => self.interpreter.routine_at(pc).method,
            Link::Entry(record) | Link::Native(record) => self.method_at(record),
            Link::Site(site) => return self.needs_of_site(&self.code[site]),
            Link::Task | Link::Mount => return Vec::new(),
        };
        self.keeper_root(self.arena_of(method)).into_iter().collect()
    }

    /// All that deoptimization will read.
    fn needs_of_site(&self, site: &Site) -> Vec<Address> {
        let of_methods = site.frames.iter().map(|state| self.arena_of(state.method));
        let of_objects = site.objects.iter().map(|object| self[object.class].arena);
        let keepers = of_methods.chain(of_objects).filter_map(|arena| self.keeper_root(arena));
        let values = site.frames.iter().flat_map(|state| &state.values).map(|value| value.1);
        let fields = site.objects.iter().flat_map(|object| &object.fields).map(|field| field.2);
        let constants = values.chain(fields).filter_map(|location| match location {
            Location::Root(root) => Some(root),
            _ => None,
        });
        BTreeSet::from_iter(keepers.chain(constants)).into_iter().collect()
    }

    fn reference_offsets(&self, link: Link) -> Vec<u32> {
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
