//! How many calls deep the current thread is.
//!
//! A debugger asks at nearly every step, and a stack that is about to overflow has tens of thousands of frames. So the
//! depths of all but the innermost frames are remembered for a while.

use rustc_hash::FxHashMap;
use siphon_core::Vm;

const ALWAYS_COUNTED: usize = 12;

#[derive(Default)]
pub(super) struct Depths(FxHashMap<u64, u32>);

impl Depths {
    pub fn current(&mut self, vm: &Vm) -> u32 {
        let mut frames = vm.frame_keys(vm.current_thread());
        let innermost: u32 = frames.by_ref().take(ALWAYS_COUNTED).map(|(_, calls)| calls).sum();
        let mut depth = 0;
        let mut new = Vec::new();
        for (key, calls) in frames {
            if let Some(&known) = self.0.get(&key) {
                depth = known;
                break;
            }
            new.push((key, calls));
        }
        for (key, calls) in new.into_iter().rev() {
            depth += calls;
            self.0.insert(key, depth);
        }
        innermost + depth
    }
}
