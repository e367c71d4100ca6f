//! Entering and leaving monitors.
//!
//! Threads are switched only at sites, so no step needs to be atomic. An object's mark says that it is
//! locked, and the thread's lock stack says by whom. Contention is left to helpers, and so is recursion
//! with another lock in between.

use siphon_jit::Helper;
use siphon_layout::{global, object};
use wasm_encoder::Instruction::*;

use crate::assembler::Scratch;
use crate::{Assembler, Label, Likelihood, Local, Operand};

/// Marks an entry of the lock stack whose object an earlier entry has locked already.
const RECURSIVE: i32 = 1;

impl Assembler {
    /// The object must not be null. Escapes if another thread has its lock.
    pub fn lock(&mut self, object: Operand, blocked: Label) {
        let mark = self.scratch(Scratch::Answer);
        let top = self.scratch(Scratch::Address);
        let done = self.label();
        let helper = self.ask_helper(Helper::TryLock, object, done, blocked);
        let slow = self.aside(|asm| {
            asm.push(top).int(4).op(I32Sub).load_word(0).int(!RECURSIVE).op(I32And).push(object).op(I32Ne);
            asm.push(top).load_global(global::LOCK_LIMIT).op(I32GeU).op(I32Or).escape_if(helper);
            asm.push(top).push(object).int(RECURSIVE).op(I32Or).store_word(0);
            asm.int(0).push(top).int(4).op(I32Add).store_word(global::LOCK_TOP).jump(done);
        });
        self.push(object)
            .load_word(object::MARK)
            .tee(mark)
            .word(object::LOCKED | object::CONTENDED)
            .op(I32And);
        self.load_global(global::LOCK_TOP)
            .tee(top)
            .load_global(global::LOCK_LIMIT)
            .op(I32GeU)
            .op(I32Or)
            .escape_if(slow);
        self.push(object).push(mark).word(object::LOCKED).op(I32Or).store_word(object::MARK);
        self.push(top).push(object).store_word(0);
        self.int(0).push(top).int(4).op(I32Add).store_word(global::LOCK_TOP).continue_in(done);
    }

    /// The object must not be null. Escapes if the thread does not have its lock.
    pub fn unlock(&mut self, object: Operand, throws: Label) {
        let done = self.label();
        let helper = self.ask_helper(Helper::Unlock, object, done, throws);
        let top = self.latest_lock();
        let slow = self.aside(|asm| {
            asm.push(top).load_word(0).push(object).int(RECURSIVE).op(I32Or).op(I32Ne).escape_if(helper);
            asm.store_global(global::LOCK_TOP, top).jump(done);
        });
        self.push(object).op(I32Ne).pop_lock(object, top, slow).continue_in(done);
    }

    /// Releases a synchronized method's lock. Escapes if the thread has none.
    pub fn unlock_latest(&mut self, throws: Label) {
        let latest = self.scratch(Scratch::Key);
        let done = self.label();
        let helper = self.ask_helper(Helper::UnlockLatest, Operand::NULL, done, throws);
        let top = self.latest_lock();
        let slow = self.aside(|asm| {
            asm.push(latest).int(RECURSIVE).op(I32And).op(I32Eqz).escape_if(helper);
            asm.store_global(global::LOCK_TOP, top).jump(done);
        });
        // The word under the first entry is zero.
        self.tee(latest).int(RECURSIVE).op(I32And).push(latest).op(I32Eqz).op(I32Or);
        self.pop_lock(latest.into(), top, slow).continue_in(done);
    }

    /// Pushes the top entry of the lock stack, and gives the local that has its address.
    fn latest_lock(&mut self) -> Local {
        let top = self.scratch(Scratch::Address);
        self.load_global(global::LOCK_TOP).int(4).op(I32Sub).tee(top).load_word(0);
        top
    }

    /// Takes a condition under which the helper must do it.
    fn pop_lock(&mut self, object: Operand, top: Local, slow: Label) -> &mut Self {
        let mark = self.scratch(Scratch::Answer);
        self.push(object)
            .load_word(object::MARK)
            .tee(mark)
            .word(object::CONTENDED)
            .op(I32And)
            .op(I32Or)
            .escape_if(slow);
        self.push(object).push(mark).word(!object::LOCKED).op(I32And).store_word(object::MARK);
        self.store_global(global::LOCK_TOP, top)
    }

    fn ask_helper(&mut self, helper: Helper, object: Operand, done: Label, failed: Label) -> Label {
        self.aside(|asm| {
            asm.push(object)
                .call_helper(helper, 1)
                .op(I32WrapI64)
                .branch(done, Likelihood::Likely)
                .jump(failed);
        })
    }
}
