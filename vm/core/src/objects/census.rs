//! What the management beans ask about memory, and how their thread learns that there is news.

use siphon_heap::HeapUsage;

use crate::Vm;
use crate::threads::Blocker;
use crate::values::Ref;

impl Vm {
    /// Every object in the heap, dead or alive, with its size in bytes.
    pub fn objects(&self) -> impl Iterator<Item = (Ref, u32)> {
        self.heap.objects().map(|object| (Ref::at(object), siphon_heap::size_of(self.memory, object)))
    }

    /// About what the compiled code takes.
    pub fn code_usage(&self) -> HeapUsage {
        let used = self.code.used();
        HeapUsage { used, committed: used, max: self.options.code_cache_size }
    }

    /// Blocks the current thread until the next collection, large object, class or compilation.
    pub fn await_memory_news(&mut self) {
        self.watch.has_memory_watcher = true;
        self.scheduler.block_in_group(Blocker::MemoryNews);
    }

    /// Wakes the thread that [awaits](Vm::await_memory_news) it, and lets that run. Otherwise a program could fill the
    /// heap within one slice, before it had heard of a threshold.
    pub fn announce_memory_news(&mut self) {
        if self.watch.has_memory_watcher {
            self.scheduler.wake_group(Blocker::MemoryNews);
            self.scheduler.yield_thread();
        }
    }
}
