//! Throwing and catching.
//!
//! An *implicit* exception, such as that for a null pointer, is the interpreter's to make: compiled code only
//! notices, and leaves. One from `athrow` or from a call stays in compiled code.
//!
//! Invariant: on the way to a handler, all the locals that it reads are stored.

use siphon_classfile::Kind;
use siphon_emit::{Label, Likelihood, Operand};
use siphon_jit::{Reason, Resume};
use siphon_layout::global;
use wasm_encoder::Instruction::I32Eqz;

use super::Translator;
use crate::state::{Slot, State};

impl Translator<'_, '_> {
    /// A block that leaves for the interpreter to throw. It passes on the operands at these depths, which
    /// must be enough to make the instruction fail again. The others become zero, or null.
    pub(super) fn throws(&mut self, depths: &[usize]) -> Label {
        // Stored here, these serve the later checks too, and the block stays tiny.
        let mut positions = self.store_for_handlers();
        positions.extend(depths.iter().map(|&depth| self.state.position(depth)));
        self.aside(|translator| {
            let site = translator.site(Resume::Reexecute(Reason::Exception), &positions);
            translator.frame.leave(&mut translator.asm, site);
        })
    }

    /// Checks the operand at a depth. `others` is as for [`throws`](Self::throws).
    pub(super) fn check_null(&mut self, depth: usize, others: &[usize]) {
        let position = self.state.position(depth);
        if !self.state.get(position).is_object {
            let reference = self.operand(position);
            let throws = self.throws(others);
            self.asm.push(reference).op(I32Eqz).escape_if(throws);
            self.state.know_object(reference);
        }
    }

    pub(super) fn throw(&mut self) {
        self.check_null(0, &[]);
        let [exception] = self.peek();
        let positions = self.store_for_handlers();
        let site = self.site(Resume::Reexecute(Reason::Exception), &positions);
        self.frame.throw(&mut self.asm, site, exception);
        let catcher = self.catcher();
        self.asm.jump(catcher);
    }

    /// The rows of the exception table that apply here. Inlined methods have none.
    fn covering_rows(&self) -> Vec<usize> {
        let table = &self.scopes[0].plan.body.code.exception_table;
        let bci = self.scopes[0].bci;
        (0..table.len()).filter(|&row| table[row].covers(bci)).collect()
    }

    /// Stores the locals that a handler may read, constants too, and gives their positions.
    pub(super) fn store_for_handlers(&mut self) -> Vec<usize> {
        let plan = self.scopes[0].plan;
        let rows = self.covering_rows();
        let is_read = |&local: &u16| {
            rows.iter().any(|&row| plan.liveness.is_live(plan.body.code.exception_table[row].handler, local))
        };
        let locals = (0..plan.body.code.max_locals).filter(is_read).map(usize::from);
        let positions: Vec<usize> = locals.filter(|&position| self.state.slots[position].is_some()).collect();
        for &position in &positions {
            self.store(position);
        }
        positions
    }

    /// Where to go when the status is not zero. It is shared by all the instructions with the same handlers.
    pub(super) fn catcher(&mut self) -> Label {
        let rows = self.covering_rows();
        if rows.is_empty() && !self.vm.method(self.scopes[0].plan.method).access_flags.is_synchronized() {
            return self.frame.abandon();
        }
        if let Some(&catcher) = self.catchers.get(&rows) {
            return catcher;
        }
        let catcher = self.aside(|translator| translator.find_handler(&rows));
        self.catchers.insert(rows, catcher);
        catcher
    }

    fn find_handler(&mut self, rows: &[usize]) {
        let plan = self.scopes[0].plan;
        self.frame.return_if_unwinding(&mut self.asm);
        self.state = State::default();
        self.asm.load_global(global::EXCEPTION);
        let exception = self.hold(Kind::Reference);
        for row in rows.iter().map(|&row| plan.body.code.exception_table[row]) {
            if row.catch_type == 0 {
                return self.catch(exception, row.handler);
            }
            let Some(class) = self.vm.caught_class_at(plan.method, row.catch_type) else {
                return self.frame.leave_after_call(&mut self.asm);
            };
            let caught = self.aside(|translator| translator.catch(exception, row.handler));
            self.asm.is_instance(exception, &self.vm.class(class)).branch(caught, Likelihood::Unknown);
        }
        self.frame.propagate(&mut self.asm);
    }

    fn catch(&mut self, exception: Operand, handler: u16) {
        self.frame.catch(&mut self.asm);
        self.state = self.stored_state(handler);
        self.state.discard(1);
        self.state.push(Slot { is_object: true, ..Slot::at_hand(Kind::Reference, exception) });
        self.jump_in(0, handler);
    }
}
