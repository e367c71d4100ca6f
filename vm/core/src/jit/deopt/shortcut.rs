//! Deoptimization by [`Recipe`], for a frame that has only been unwound, and at which nobody is looking.
//!
//! Invariant: it writes the same frames as the long way does.

use siphon_jit::{Location, Resume, Site};
use siphon_layout::Address;

use crate::Vm;
use crate::code::Recipe;
use crate::ids::SiteId;
use crate::threads::Link;
use crate::values::Ref;

impl Vm {
    /// The compiled frame starts at `start`, and `objects` have been rebuilt for it. False if there is no room.
    #[inline]
    pub(super) fn follow_recipe(&mut self, site: SiteId, start: Address, objects: &[Ref]) -> bool {
        if self.code.recipe(site).is_none() {
            let recipe = self.work_out_recipe(self.code[site].clone());
            self.code.keep_recipe(site, recipe);
        }
        let recipe = self.code.recipe(site).expect("it has just been kept");
        let memory = self.memory;
        // The new frames take the old one's place, so that is first moved out of their way.
        let old_size = self.code[site].frame_size;
        let old = start + recipe.size.max(old_size);
        if !self.scheduler.thread().stack.has_room(old, old_size) {
            return false;
        }
        memory.copy(start, old, old_size);
        memory.fill(start, recipe.size, 0);
        for &(position, word) in &recipe.words {
            memory.write(start + position, word);
        }
        for &(position, offset) in &recipe.copies {
            memory.write(start + position, memory.read::<u32>(old + offset));
        }
        for &(position, root) in &recipe.roots {
            memory.write(start + position, memory.read::<Ref>(root));
        }
        for &(position, number) in &recipe.objects {
            memory.write(start + position, objects[usize::from(number)]);
        }
        self.scheduler.set_top(start + recipe.size);
        true
    }

    #[cold]
    fn work_out_recipe(&mut self, site: Site) -> Recipe {
        let mut recipe = Recipe::default();
        for (depth, frame) in site.frames.iter().enumerate() {
            for &(slot, location) in &frame.values {
                let position = recipe.size + 4 * u32::from(slot);
                match location {
                    Location::Frame { offset, kind } => {
                        let halves = (0..u32::from(kind.slots())).map(|half| 4 * half);
                        recipe.copies.extend(halves.map(|half| (position + half, offset + half)));
                    }
                    Location::Constant { bits, kind } => {
                        let halves = 0..u32::from(kind.slots());
                        recipe
                            .words
                            .extend(halves.map(|half| (position + 4 * half, (bits >> (32 * half)) as u32)));
                    }
                    Location::Root(root) => recipe.roots.push((position, root)),
                    Location::Object(number) => recipe.objects.push((position, number)),
                }
            }
            recipe.size += self.interpreted_frame_size(frame.method);
            let is_in_call = depth + 1 < site.frames.len() || site.resume == Resume::AfterCall;
            let link = self.interpreter_link(frame.method, frame.bci, is_in_call);
            recipe.words.push((recipe.size - Link::SIZE, link.word()));
        }
        recipe
    }
}
