//! Calls that leave the interpreter's fast loop, or come into it from compiled code.
//!
//! Such a call has an *entry frame*: just the arguments, and a link to the method's record.

use siphon_layout::{Address, global, status};

use crate::Vm;
use crate::classes::EntryPoint;
use crate::ids::NativeId;
use crate::interpreter::{Op, Pc};
use crate::threads::{Control, Link};
use crate::values::{Ref, Result, Value};

/// What a nested driver and the engine's own frames take from the host-stack budget.
const NESTING_CHARGE: u32 = 512;

impl Vm {
    /// Does what the instruction in a method's record asks, when the fast loop cannot.
    #[inline]
    pub(crate) fn enter(&mut self, frame: Address, record: Address) -> Control {
        let op = Pc::at(self.memory, record).op();
        let method = self.method_at(record);
        let top = frame + self.interpreter.entry_frame_size(record);
        if op == Op::EnterNative {
            return self.call_native(frame, record);
        }
        self.scheduler.set_top_frame(top, Link::Entry(record));
        let outcome = match op {
            Op::EnterCompiled => {
                return self.call_compiled(frame, self[method].compiled.expect("the method is compiled"));
            }
            Op::Enter => self.enter_slowly(frame, record),
            Op::EnterFirst if self[method].access_flags.is_abstract() => {
                // The error belongs to the caller.
                self.scheduler.set_top(frame);
                Err(self.abstract_method_error(self.class_of(self.memory.read(frame)), method))
            }
            Op::EnterFirst => self.make_room_for_instructions(method).and_then(|()| self.prepare(method)),
            _ => self.select_for_member(frame, record),
        };
        outcome.map_or_else(|throw| self.raise(throw), |()| Control::Resume)
    }

    /// Compiled code has called a method through its adapter. That method may be compiled too. If it has only run
    /// out of ticks, it is called again. If it has found no room or no free lock, it is interpreted this time.
    #[inline]
    pub(crate) fn enter_from_compiled_code(&mut self, frame: Address, record: Address) -> Control {
        let entry = Pc::at(self.memory, record);
        match entry.op() {
            Op::EnterNative => self.call_native(frame, record),
            Op::Enter | Op::EnterCompiled if let Some(target) = self[self.method_at(record)].compiled => {
                self.scheduler
                    .set_top_frame(frame + self.interpreter.entry_frame_size(record), Link::Entry(record));
                let size = 4 * u32::from(entry.frame_slots());
                let offset = frame - self.scheduler.thread().stack.base;
                // This may move the stack, which is why the frame is kept as an offset.
                if let Err(overflow) = self.make_room(frame + size.max(target.frame_size)) {
                    return self.raise(overflow);
                }
                if !self.scheduler.must_unwind() && self.memory.read::<i32>(global::TICKS) < 0 {
                    self.sample_entry(self.method_at(record));
                    self.poll(None);
                    return Control::Resume;
                }
                if !self.scheduler.must_unwind() {
                    self.scheduler.set_top_frame(
                        self.scheduler.thread().stack.base + offset + size,
                        Link::Before(entry.routine()),
                    );
                }
                Control::Resume
            }
            _ => self.interpret(frame, record, frame),
        }
    }

    #[inline]
    fn call_native(&mut self, frame: Address, record: Address) -> Control {
        let top = frame + self.interpreter.entry_frame_size(record);
        self.scheduler.set_top_frame(top, Link::Native(record));
        self.collect_if_due();
        let function = self.natives.bound[NativeId::from_u32(Pc::at(self.memory, record).y())].clone();
        let control = function(self, frame);
        // A native that blocks keeps its frame, for stack traces. One that has thawed a continuation is not on top.
        let is_on_top = self.scheduler.thread().stack.top_address() == top;
        if matches!(control, Control::Return(_)) && is_on_top && !self.scheduler.must_unwind() {
            self.scheduler.set_top(frame);
        }
        control
    }

    /// `linkToVirtual` or its kin has met a null, or has missed the dispatch cache.
    fn select_for_member(&mut self, frame: Address, record: Address) -> Result<()> {
        let entry = Pc::at(self.memory, record);
        let receiver = self.memory.read::<Ref>(frame).non_null()?;
        let member = self.memory.read::<Ref>(frame + 4 * u32::from(entry.a() - 1)).non_null()?;
        let class = self[self.class_of(receiver)].record;
        self.classes.cache_selection(class, self.memory.read(member.address() + entry.x())).map(drop)
    }

    /// Has compiled code take the place of the top frame, which starts at `frame`.
    pub(crate) fn call_compiled(&mut self, frame: Address, target: EntryPoint) -> Control {
        let outer_limit = self.scheduler.host_limit();
        self.scheduler.set_host_limit(
            outer_limit.min(frame.saturating_add(self.options.host_stack_budget)) - NESTING_CHARGE,
        );
        // If there is no room, the thread unwinds, and the call is made again afterwards.
        let room = self.make_room(frame + target.frame_size);
        if room.is_err() || self.scheduler.must_unwind() {
            self.scheduler.set_host_limit(outer_limit);
            return room.map_or_else(|overflow| self.raise(overflow), |()| Control::Resume);
        }
        let engine = self.engine.clone();
        let bits = self.lend_to_code(|| engine.call(target.adapter, frame, target.record));
        self.scheduler.set_host_limit(outer_limit);
        let control = match self.memory.read::<u32>(global::STATUS) {
            0 => Control::Return(Value::from_bits(target.result, bits)),
            status::EXCEPTION => Control::Throw(self.take_exception()),
            _ => return Control::Unwound,
        };
        self.scheduler.set_top(frame);
        control
    }

    /// Takes over the exception that compiled code has in flight.
    pub(crate) fn take_exception(&mut self) -> Ref {
        self.memory.write(global::STATUS, 0);
        self.memory.read(global::EXCEPTION)
    }
}
