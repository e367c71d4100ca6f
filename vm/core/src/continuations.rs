//! Continuations: calls that can stop halfway, and be taken up later by any thread. The library builds its virtual
//! threads on them (JEP 444).
//!
//! A continuation runs on top of the stack of the thread that has *mounted* it. To yield, it *freezes* its frames into
//! the heap, and the call that mounted it returns. The next such call *thaws* them again. No frame holds the address of
//! a frame, so both are plain copies.
//!
//! ```text
//! | the thread's own frames | enterSpecial | mount | Continuation.enter | ... | doYield |
//!                                                  ^ the floor: what lies above is frozen
//! ```
//!
//! Invariant: a thawed frame has no host frame. So a compiled one is deoptimized, and its code never runs on.

mod freezing;
mod monitors;
mod thawing;

pub(crate) use freezing::FreezingPlan;
use siphon_classfile::BasicType;
use siphon_jit::well_known;
use siphon_layout::{Address, global, status};

use crate::Vm;
use crate::events::Event;
use crate::natives::Natives;
use crate::threads::{Control, Link, Members, Mount};
use crate::values::{FieldType, Ref, Result, Throw, Value};

/// Why a continuation cannot yield, by the numbers of `Continuation.pinnedReason`.
#[derive(Clone, Copy)]
enum Pinned {
    /// The library has called `pin`.
    CriticalSection = 2,
    /// It has a task, whose future cannot go into the heap: a class is being loaded or initialized, or C is running.
    Native = 3,
}

impl Natives {
    /// Registers the natives that mount continuations and make them yield, which no plain native could.
    pub fn add_continuations(&mut self) {
        self.class("jdk/internal/vm/Continuation")
            .nothing(&["registerNatives"])
            .controlling("enterSpecial", Vm::mount)
            .controlling("doYield", Vm::yield_continuation)
            .native("isPinned0", Vm::pinned_reason_of_scope)
            .native("pin", |vm: &mut Vm| vm.memory.write(global::PINS, vm.pins().wrapping_add(1)))
            .native("unpin", Vm::unpin);
        self.class("java/lang/Object").controlling("wait0", Vm::wait_or_unmount);
        self.class("java/lang/Thread")
            .native("currentThread", |vm: &mut Vm| vm.memory.read::<Ref>(global::THREAD))
            .native("currentCarrierThread", |vm: &mut Vm| vm.memory.read::<Ref>(global::CARRIER))
            .native("setCurrentThread", |vm: &mut Vm, _: Ref, new: Ref| new.store(vm.memory, global::THREAD))
            .native("scopedValueCache", |vm: &mut Vm| vm.memory.read::<Ref>(global::SCOPED_VALUE_CACHE))
            .native("setScopedValueCache", |vm: &mut Vm, cache: Ref| {
                cache.store(vm.memory, global::SCOPED_VALUE_CACHE);
            });
    }
}

impl Vm {
    /// `enterSpecial(continuation, isContinue, isVirtualThread)`, whose frame starts at `frame`.
    fn mount(&mut self, frame: Address) -> Control {
        if self.scheduler.carriers.members.is_none() {
            self.scheduler.carriers.members = Some(self.find_members());
        }
        let continuation: Ref = self.memory.read(frame);
        let is_virtual = self.memory.read::<i32>(frame + 8) != 0;
        let mut control = Control::Return(Value::Int(0));
        if is_virtual && self.absentee_of(continuation).is_some() && !self.claim_monitor(continuation) {
            return Control::Return(Value::Void);
        }

        self.push_mount(frame, is_virtual);
        match self.chunk_of(continuation) {
            Some(chunk) => {
                self.thaw_locks(continuation, chunk);
                self.thaw_piece(chunk);
                control = self.end_absence(continuation).unwrap_or(control);
            }
            None => {
                self.push_first_call(continuation);
                control = Control::Resume;
            }
        }
        if is_virtual {
            self.emit(Event::ThreadSwitch { to: self.current_thread() });
        }
        control
    }

    fn push_mount(&mut self, frame: Address, is_virtual: bool) {
        let virtual_number = is_virtual.then(|| self.scheduler.count_mount_change(true));
        let outer_locks = self.scheduler.lock_entries(self.current_thread()).len() as u32;
        let outer_pins = self.pins();
        self.memory.write(global::PINS, 0u32);
        let thread = self.scheduler.thread_mut();
        let floor = thread.stack.top + Link::SIZE;
        let entry = frame - thread.stack.base;
        let outer_tasks = thread.tasks.waiting.len();
        thread.mounts.push(Mount { entry, floor, outer_locks, outer_tasks, outer_pins, virtual_number });
        let top = thread.stack.base + floor;
        self.scheduler.set_top_frame(top, Link::Mount);
    }

    /// Calls `enter(continuation, false)`.
    fn push_first_call(&mut self, continuation: Ref) {
        let frame = self.scheduler.thread().stack.top_address();
        let record = self[self.scheduler.members().enter].record;
        self.memory.write(frame, continuation);
        self.memory.write(frame + 4, 0);
        self.scheduler.set_top_frame(frame + self.interpreter.entry_frame_size(record), Link::Entry(record));
    }

    /// All the frames above a mount have ended. The result or the exception is for those that are still frozen, if there
    /// are any. If not, the continuation has ended.
    pub(crate) fn return_to_mount(&mut self, control: Control) -> Control {
        let continuation = self.mounted_continuation();
        match self.chunk_of(continuation) {
            Some(chunk) if !self.first_piece(continuation).is_null() => self.thaw_piece(chunk),
            _ => self.pop_mount(),
        }
        control
    }

    // ANCHOR: yield
    /// `doYield()`. Its caller gets zero when the continuation is next mounted, or at once the reason why it is pinned.
    fn yield_continuation(&mut self, frame: Address) -> Control {
        if let Some(reason) = self.pinned_reason(self.innermost_mount()) {
            return Control::Return(Value::Int(reason as i32));
        }
        match self.freeze(frame) {
            Ok(()) => self.unmount(),
            Err(throw) => self.raise(throw),
        }
    }

    /// The continuation has been frozen. The host's frames that ran it are dropped, but only those.
    fn unmount(&mut self) -> Control {
        self.pop_mount();
        self.scheduler.carriers.is_yielding = true;
        self.memory.write(global::STATUS, status::UNWIND);
        Control::Unwound
    }
    // ANCHOR_END: yield

    /// The driver that has called `enterSpecial` stops that unwinding, and the call returns.
    #[inline]
    pub(crate) fn catch_yield(&mut self, floor: u32) -> Control {
        if !self.scheduler.carriers.is_yielding || self.scheduler.thread().stack.top <= floor {
            return Control::Unwound;
        }
        self.scheduler.carriers.is_yielding = false;
        self.memory.write(global::STATUS, 0);
        Control::Return(Value::Void)
    }

    fn pop_mount(&mut self) {
        let thread = self.scheduler.thread_mut();
        let mount = thread.mounts.pop().expect("a continuation is mounted");
        thread.stack.top = mount.floor - Link::SIZE;
        self.memory.write(global::PINS, mount.outer_pins);
        if mount.virtual_number.is_some() {
            self.scheduler.count_mount_change(false);
        }
    }

    fn innermost_mount(&self) -> &Mount {
        self.scheduler.thread().mounts.last().expect("a continuation is mounted")
    }

    fn mounted_continuation(&self) -> Ref {
        self.scheduler.continuation_of(self.current_thread(), self.innermost_mount())
    }

    /// For all that runs above a mount.
    fn pinned_reason(&self, mount: &Mount) -> Option<Pinned> {
        if self.pins() != 0 {
            return Some(Pinned::CriticalSection);
        }
        (self.scheduler.thread().tasks.waiting.len() > mount.outer_tasks).then_some(Pinned::Native)
    }

    fn pinned_reason_of_scope(&mut self, scope: Ref) -> i32 {
        let mounts = &self.scheduler.thread().mounts;
        let has_scope = |mount: &Mount| {
            self.get::<Ref>(self.scheduler.continuation_of(self.current_thread(), mount), "scope") == scope
        };
        let Some((mount, inner)) = mounts[mounts.iter().rposition(has_scope).unwrap_or(0)..].split_first()
        else {
            return 0;
        };
        let between = inner.iter().any(|inner| inner.outer_pins != 0).then_some(Pinned::CriticalSection);
        between.or(self.pinned_reason(mount)).map_or(0, |reason| reason as i32)
    }

    fn pins(&self) -> u32 {
        self.memory.read(global::PINS)
    }

    fn unpin(&mut self) -> Result<()> {
        match self.pins().checked_sub(1) {
            Some(pins) => self.memory.write(global::PINS, pins),
            None if self.scheduler.thread().mounts.is_empty() => {}
            None => return Err(Throw::new("java/lang/IllegalStateException", "not pinned")),
        }
        Ok(())
    }

    #[cold]
    fn find_members(&mut self) -> Members {
        let continuation = self.library_class(&well_known::CONTINUATION);
        let chunk = self.library_class(&well_known::STACK_CHUNK);
        let thread = self.library_class(&well_known::VIRTUAL_THREAD);
        let object_array = self.array_class(self.class_for(BasicType::Reference));
        let int_array = self.array_class(self.class_for(BasicType::Int));
        let offset = |class, name: &str| self[self.library_field(class, name)].offset;
        Members {
            enter: self.library_method(continuation, "enter", "(Ljdk/internal/vm/Continuation;Z)V"),
            thread_class: thread,
            chunk_class: chunk,
            object_array,
            int_array,
            continuation_tail: offset(continuation, "tail"),
            // The library takes a chunk for empty if this is the same as its `bottom`, which stays zero.
            chunk_size: offset(chunk, "sp"),
            chunk_pieces: offset(chunk, &well_known::VM_PIECES),
            chunk_locks: offset(chunk, &well_known::VM_LOCKS),
            chunk_claim: offset(chunk, &well_known::VM_CLAIM),
            thread_continuation: self.offset_of_continuation(thread),
            thread_carrier: offset(thread, "carrierThread"),
            thread_state: offset(thread, "state"),
            thread_timeout: offset(thread, "timeout"),
            thread_notified: offset(thread, "notified"),
            thread_next: offset(thread, "next"),
            thread_is_listed: offset(thread, "onWaitingList"),
        }
    }
}
