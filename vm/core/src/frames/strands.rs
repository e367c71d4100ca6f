//! *Strands*: threads as the program sees them, of either kind, and where the frames of each are now.
//!
//! The VM keeps no list of virtual threads, so that one which nobody refers to can be collected. Those who want them
//! all search the heap.

use serde::{Deserialize, Serialize};
use siphon_jit::{ClassId, well_known};
use siphon_layout::Address;
use siphon_layout::object::LOCKED;

use super::StackOf;
use crate::Vm;
use crate::ids::ThreadId;
use crate::threads::Members;
use crate::values::Ref;

/// It stays the same when a virtual thread goes to another carrier, or is moved by the collector. Its number is that of
/// a [`ThreadId`], or else has the highest bit set, and below it the low bits of a virtual thread's `threadId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Strand(pub u32);

const VIRTUAL: u32 = 1 << 31;

/// A debugger asks for the same virtual thread at every step, so the latest answer is kept for as long as it holds.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    strand: Strand,
    collections: u64,
    /// A thread that has not been found may have been started since.
    mount_changes: u64,
    found: Option<Address>,
}

impl Vm {
    /// What runs on a thread: the virtual thread that it carries, or else itself.
    pub fn strand_on(&self, thread: ThreadId) -> Strand {
        let carried = self.scheduler.carried_thread(thread);
        carried.map_or(Strand(thread.as_u32()), |object| self.virtual_strand(object))
    }

    /// That of a `VirtualThread`.
    pub fn virtual_strand(&self, object: Ref) -> Strand {
        Strand(VIRTUAL | self.get_at::<i64>(object, self.known.offsets.thread_id) as u32)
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
        self.stack_of_virtual_thread(object, self.scheduler.carriers.members.as_ref()?)
    }

    /// The frames that a `VirtualThread` has frozen, which may be none.
    pub fn frozen_stack_of(&self, object: Ref) -> StackOf {
        StackOf::Continuation(self.get_at(object, self.offset_of_continuation(self.class_of(object))))
    }

    /// `Thread` has a field of the same name.
    pub(crate) fn offset_of_continuation(&self, virtual_thread: ClassId) -> u32 {
        let mut fields = self.declared_instance_fields(virtual_thread);
        fields.find(|field| field.name == "cont").expect("a virtual thread has a continuation").offset
    }

    fn stack_of_virtual_thread(&self, object: Ref, members: &Members) -> Option<StackOf> {
        let carrier = self.get_at::<Ref>(object, members.thread_carrier).to_option();
        let carrier = carrier.and_then(|carrier| self.scheduler.thread_of(carrier));
        if let Some(carrier) = carrier.filter(|&carrier| self.scheduler.mount_number(carrier).is_some()) {
            return Some(StackOf::Thread(carrier));
        }
        let continuation = self.get_at::<Ref>(object, members.thread_continuation).to_option()?;
        (!self.first_piece(continuation).is_null()).then_some(StackOf::Continuation(continuation))
    }

    /// Like [`stack_of`](Vm::stack_of). For a virtual thread that does not run, it searches the heap.
    pub fn stack_of_strand(&self, strand: Strand) -> Option<StackOf> {
        if strand.0 & VIRTUAL == 0 {
            let thread = ThreadId::from_u32(strand.0);
            return self.scheduler.is_alive(thread).then_some(StackOf::Carrier(thread));
        }
        match self.scheduler.current() {
            Some(thread) if self.strand_on(thread) == strand => Some(StackOf::Thread(thread)),
            _ => self.stack_of(self.find_virtual_thread(strand)?),
        }
    }

    fn find_virtual_thread(&self, strand: Strand) -> Option<Ref> {
        let class = self.scheduler.carriers.members?.thread_class;
        let collections = self.heap.collection_count();
        let mount_changes = self.scheduler.mount_changes();
        let latest = self.latest_search.get().filter(|latest| {
            (latest.strand, latest.collections) == (strand, collections)
                && (latest.found.is_some() || latest.mount_changes == mount_changes)
        });
        let search = || self.instances_of(class).find(|&object| self.virtual_strand(object) == strand);
        let found = latest.map_or_else(|| search().map(Ref::address), |latest| latest.found);
        self.latest_search.set(Some(Search { strand, collections, mount_changes, found }));
        found.map(Ref::at)
    }

    /// The virtual threads whose frames are frozen, each with those. It searches the heap.
    pub fn unmounted_threads(&self) -> impl Iterator<Item = (Ref, StackOf)> {
        self.scheduler.carriers.members.into_iter().flat_map(move |members| {
            self.instances_of(members.thread_class).filter_map(move |object| {
                let stack = self.stack_of_virtual_thread(object, &members)?;
                matches!(stack, StackOf::Continuation(_)).then_some((object, stack))
            })
        })
    }

    /// Each locked object, with the `java.lang.Thread` that has it. It searches the heap for virtual threads.
    pub fn monitor_owners(&self) -> impl Iterator<Item = (Ref, Ref)> {
        let running = self.scheduler.threads().flat_map(|thread| {
            let carried =
                self.scheduler.carried_thread(thread).map(|object| (object, StackOf::Thread(thread)));
            carried.into_iter().chain([(self.scheduler.thread_object(thread), StackOf::Carrier(thread))])
        });
        running.chain(self.unmounted_threads()).flat_map(|(owner, whose)| {
            self.locked_objects(whose).into_iter().map(move |monitor| (monitor, owner))
        })
    }

    /// The `java.lang.Thread` that has locked the object.
    pub fn monitor_owner(&self, object: Ref) -> Option<Ref> {
        let mut owners = (self.scheduler.mark(object) & LOCKED != 0).then(|| self.monitor_owners())?;
        owners.find(|&(monitor, _)| monitor == object).map(|(_, owner)| owner)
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
