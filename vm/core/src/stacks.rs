//! Making room on the current thread's stack.
//!
//! A stack grows by moving. Compiled code and nested drivers hold addresses in it, so the thread must then unwind. It
//! must too when its frames would take too much of the host's stack.

use siphon_layout::{Address, global};

use crate::Vm;
use crate::values::Result;

impl Vm {
    /// Makes the current thread's stack hold at least `needed` bytes. False if there is no memory for that.
    pub(crate) fn grow_stack(&mut self, needed: u32) -> bool {
        self.scheduler.grow_stack(needed, &mut self.native_area)
    }

    /// For frames that must be written whatever `-Xss` says. If there is no memory for them, the VM ends.
    #[inline]
    pub(crate) fn grow_stack_or_halt(&mut self, needed: u32) -> bool {
        let has_room = self.grow_stack(needed);
        if !has_room {
            self.host.report("The memory for stacks and direct buffers is full, so a stack cannot grow.\n");
            self.halt(1);
        }
        has_room
    }

    /// Lets a frame end at `top`, or throws `StackOverflowError`. If the thread must unwind afterwards, the stack
    /// may have moved.
    #[inline]
    pub(crate) fn make_room(&mut self, top: Address) -> Result<()> {
        if top <= self.memory.read(global::STACK_LIMIT) {
            return Ok(());
        }
        let stack = &self.scheduler.thread().stack;
        let needed = top - stack.base;
        if !stack.may_reach(needed) || !self.grow_stack(needed) {
            return Err(self.stack_overflow());
        }
        self.scheduler.request_unwind();
        Ok(())
    }
}
