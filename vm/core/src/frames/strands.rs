//! *Strands*: threads as the program sees them, of either kind, and where the frames of each are now.
//!
//! The VM keeps no list of virtual threads, so that one which nobody refers to can be collected. Those who want them
//! all search the heap.

use siphon_jit::well_known;

use super::StackOf;
use crate::Vm;
use crate::ids::ThreadId;
use crate::values::Ref;

/// It stays the same when a virtual thread goes to another carrier, or is moved by the collector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strand {
    /// One of the scheduler's threads.
    Platform(ThreadId),
    /// The virtual thread with this `threadId`.
    Virtual(i64),
}

impl Vm {
    /// What runs on a thread: the virtual thread that it carries, or else itself.
    pub fn strand_on(&self, thread: ThreadId) -> Strand {
        let carried = self.scheduler.carried_thread(thread);
        carried.map_or(Strand::Platform(thread), |object| Strand::Virtual(self.get(object, "tid")))
    }

    /// The one that runs.
    pub fn current_strand(&self) -> Strand {
        self.strand_on(self.current_thread())
    }

    /// Where the frames of a `java.lang.Thread` are. `None` if it has not begun to run, or has ended.
    pub fn stack_of(&self, object: Ref) -> Option<StackOf> {
        if self[self.class_of(object)].name != well_known::VIRTUAL_THREAD {
            return self.scheduler.thread_of(object).map(StackOf::Carrier);
        }
        let carrier = self.get::<Ref>(object, "carrierThread").to_option();
        let carrier = carrier.and_then(|carrier| self.scheduler.thread_of(carrier));
        if let Some(carrier) = carrier.filter(|&carrier| self.scheduler.mount_number(carrier).is_some()) {
            return Some(StackOf::Thread(carrier));
        }
        let continuation = self.get(object, "cont");
        (!self.first_piece(continuation).is_null()).then_some(StackOf::Continuation(continuation))
    }

    /// Like [`stack_of`](Vm::stack_of). For a virtual thread that does not run, it searches the heap.
    pub fn stack_of_strand(&self, strand: Strand) -> Option<StackOf> {
        match strand {
            Strand::Platform(thread) => self.scheduler.is_alive(thread).then_some(StackOf::Carrier(thread)),
            _ if let Some(thread) = self.scheduler.current().filter(|&id| self.strand_on(id) == strand) => {
                Some(StackOf::Thread(thread))
            }
            Strand::Virtual(id) => {
                let class = self.scheduler.carriers.members?.thread_class;
                let offset = self[self.library_field(class, "tid")].offset;
                self.stack_of(
                    self.instances_of(class).find(|&object| self.get_at::<i64>(object, offset) == id)?,
                )
            }
        }
    }

    /// The virtual threads whose frames are frozen. It searches the heap.
    pub fn unmounted_threads(&self) -> impl Iterator<Item = Ref> {
        let class = self.scheduler.carriers.members.map(|members| members.thread_class);
        class.into_iter().flat_map(move |class| {
            let [carrier, continuation] =
                ["carrierThread", "cont"].map(|name| self[self.library_field(class, name)].offset);
            self.instances_of(class).filter(move |&object| {
                let continuation = self.get_at::<Ref>(object, continuation).to_option();
                continuation.is_some_and(|continuation| self.chunk_of(continuation).is_some())
                    && (self.get_at::<Ref>(object, carrier).is_null()
                        || matches!(self.stack_of(object), Some(StackOf::Continuation(_))))
            })
        })
    }

    /// Each locked object, with the `java.lang.Thread` that has it. It searches the heap for virtual threads.
    pub fn monitor_owners(&self) -> impl Iterator<Item = (Ref, Ref)> {
        let platform = self.scheduler.threads().flat_map(|thread| {
            let carried =
                self.scheduler.carried_thread(thread).map(|object| (StackOf::Thread(thread), object));
            carried.into_iter().chain([(StackOf::Carrier(thread), self.scheduler.thread_object(thread))])
        });
        let unmounted =
            self.unmounted_threads().map(|object| (StackOf::Continuation(self.get(object, "cont")), object));
        platform.chain(unmounted).flat_map(|(whose, owner)| {
            self.locked_objects(whose).into_iter().map(move |monitor| (monitor, owner))
        })
    }

    /// What `Thread.getName` gives, or `#` and the `threadId` for a virtual thread that has no name.
    pub fn name_of_thread(&self, object: Ref) -> String {
        let name =
            object.to_option().and_then(|object| self.get::<Ref>(object, &well_known::NAME).to_option());
        match name.map(|name| self.string(name)) {
            Some(name)
                if name.is_empty() && self[self.class_of(object)].name == well_known::VIRTUAL_THREAD =>
            {
                format!("#{}", self.get::<i64>(object, "tid"))
            }
            name => name.unwrap_or("main".to_owned()),
        }
    }

    /// The name of what runs on a thread, which may be a virtual thread.
    pub fn running_name(&self, thread: ThreadId) -> String {
        self.name_of_thread(self.scheduler.running_thread_object(thread))
    }
}
