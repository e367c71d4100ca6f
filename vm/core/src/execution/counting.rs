//! What happens when one of the interpreter's countdowns runs out: the method or the loop may be hot.
//!
//! A method's new code serves from its next call on. A loop's code takes over the running frame, which is called
//! *on-stack replacement*.

use siphon_jit::{MethodId, Request};
use siphon_layout::Address;

use crate::Vm;
use crate::code::Compilation;
use crate::events::Event;
use crate::interpreter::Pc;
use crate::jit::HOT;
use crate::threads::Control;
use crate::values::Result;

impl Vm {
    /// An interpreted method's countdown has run out, or its frame does not fit.
    pub(super) fn enter_slowly(&mut self, frame: Address, record: Address) -> Result<()> {
        let entry = Pc::at(self.memory, record);
        if entry.countdown() == 0 {
            self.finish_lap(record, Request::whole(self.method_at(record)));
        }
        self.make_room(frame + 4 * u32::from(entry.frame_slots()))
    }

    /// A loop's countdown has run out. Once the loop has code, the countdown stays at zero.
    pub(super) fn at_loop_header(&mut self, instruction: Address) -> Control {
        let routine = self.interpreter.routine_at(instruction);
        let method = routine.method;
        let bci = routine.position(instruction).bci;
        let frame = self.scheduler.thread().stack.top_address() - routine.frame_size;
        let request = Request { method, osr_bci: Some(bci) };
        if self.broker.installed(request).is_none() {
            self.finish_lap(instruction, request);
            // That has wound the countdown up again, even if it has installed code.
            if self.broker.installed(request).is_some() {
                self.interpreter.set_countdown(&self.classes[method], Some(bci), 0);
            }
        }
        self.replace_on_stack(frame, method, bci).unwrap_or_else(|| self.skip(instruction))
    }

    /// Tells the broker how often the code has run, and the scheduler that time has passed.
    fn finish_lap(&mut self, instruction: Address, request: Request) {
        let is_loop = request.osr_bci.is_some();
        let lap = self.interpreter.finish_lap(instruction, is_loop);
        if !self.stepping.only_interprets
            && self.is_in_own_world()
            && self.compile_if_hot(request, lap.count)
            && is_loop
        {
            // A method with a hot loop will be hot in its next call too.
            self.compile_if_hot(Request::whole(request.method), HOT);
        }
        self.charge_ticks_in(lap.next_length, request.osr_bci.map(|bci| (request.method, bci)));
    }

    // ANCHOR: replace
    /// Continues the top frame, which is at a loop header, in compiled code, if there is some.
    fn replace_on_stack(&mut self, frame: Address, method: MethodId, bci: u16) -> Option<Control> {
        let id = self.broker.installed(Request { method, osr_bci: Some(bci) })?;
        if self.scheduler.must_unwind() {
            return None;
        }
        let Compilation { entry_point, tier_name, .. } = self.code[id];
        self.emit_about(id, Event::Osr { method, bci, tier: tier_name });
        // An OSR entry is a step, since an optimized loop may have no site at all.
        if self.stepping.is_counting && self.take_step(true, Some(tier_name)) {
            return Some(Control::Resume);
        }
        Some(self.call_compiled(frame, entry_point))
    }
    // ANCHOR_END: replace
}
