//! Deoptimization: turns one compiled frame into interpreted frames.
//!
//! It reads the frame as its [`Site`](siphon_jit::Site) describes it, and writes one frame for each method in its
//! place, outermost first. That is called *thawing*.
//!
//! The driver asks for it whenever it finds a compiled frame on top, which comes about in two ways. The code has
//! *left*: its Wasm function is still on the host's stack, in a call of `Helper::Deoptimize`, and will return whatever
//! the interpreter makes of the rest of the method. Or the thread has unwound, and the frame is all that remains.
//!
//! Invariant: only the top frame is ever converted, so the frames that replace it can be larger.

mod exits;
mod materialization;
mod modifiers;
mod shortcut;

use std::rc::Rc;

pub use modifiers::FrameModifier;
pub(crate) use modifiers::Modifiers;
use siphon_jit::{FrameState, Location, MethodId, Reason, Resume, VirtualObject};
use siphon_layout::Address;

use crate::Vm;
use crate::events::{Event, RebuiltObject, Thaw};
use crate::frames::LiveFrame;
use crate::ids::SiteId;
use crate::interpreter::{Op, Pc, SIZE};
use crate::threads::{Control, Link};
use crate::values::Ref;

impl Vm {
    /// Gives what the innermost new frame is to be told. It does not collect, so a result or an exception can be in
    /// flight.
    pub(crate) fn deoptimize_top_frame(&mut self, site: SiteId, mut control: Control) -> Control {
        // Without frame modifiers, `reason`, `modify_innermost`, `hold_back` and `let_go` change nothing.
        let reason = self.reason_to_modify(site);
        let start = self.scheduler.thread().stack.top_address() - self.code[site].frame_size;
        let objects = self.materialize(site, start);
        self.note_lost_values(site);
        if reason.is_none() && !self.watch.awaits_thaw(site) && self.follow_recipe(site, start, &objects) {
            return control;
        }
        let mut frames = self.read_frames(site, start, &objects);
        let event_number = self.report_thaw(site, start, objects, &frames);
        self.scheduler.set_top(start);

        let mut is_in_call = self.code[site].resume == Resume::AfterCall;
        if let Some(reason) = reason
            && self.modify_innermost(reason, &mut frames, is_in_call, control, event_number)
        {
            is_in_call = false;
            control = Control::Resume;
        }

        for (depth, frame) in frames.iter().enumerate() {
            let is_caller = depth + 1 < frames.len();
            let Some((start, size)) = self.write_frame(frame) else { break };
            let link = match reason {
                Some(reason)
                    if is_caller && reason != Reason::Requested && self.has_modifier(frame.method) =>
                {
                    self.hold_back(frame, size, self.code.owner(site), reason)
                }
                _ => self.interpreter_link(frame.method, frame.bci, is_caller || is_in_call),
            };
            self.scheduler.set_top_frame(start + size, link);
        }
        self.let_go(site);
        self.start_interjections();
        control
    }

    /// The values of each method that the compiled frame at `start` stands for.
    fn read_frames(&self, site: SiteId, start: Address, objects: &[Ref]) -> Vec<LiveFrame> {
        let read = |&(slot, location): &(u16, Location)| (slot, self.value_at(start, location, objects));
        let thaw = |state: &FrameState| LiveFrame {
            method: state.method,
            bci: state.bci,
            values: state.values.iter().map(read).collect(),
        };
        self.code[site].frames.iter().map(thaw).collect()
    }

    /// If listeners await these frames, tells them, and gives the number of the deoptimization's event.
    fn report_thaw(
        &mut self,
        site: SiteId,
        start: Address,
        objects: Vec<Ref>,
        frames: &[LiveFrame],
    ) -> Option<u64> {
        let deoptimization = self.watch.take_awaited_thaw(site)?;
        for frame in frames {
            // Code from the boot image may have inlined a method that this VM has never looked at.
            self.classes.body(frame.method).ok();
        }
        let site = self.code[site].clone();
        let rebuilt = |(described, &object): (&VirtualObject, &Ref)| {
            let fields =
                described.fields.iter().map(|&(_, _, location)| self.value_at(start, location, &objects));
            RebuiltObject { object, fields: fields.collect() }
        };
        let objects = site.objects.iter().zip(&objects).map(rebuilt).collect();
        self.emit(Event::Thaw(Rc::new(Thaw { deoptimization, site, objects, frames: frames.to_vec() })));
        Some(deoptimization)
    }

    /// Writes the values above the top frame, and gives the start and the size of their frame. It has no link yet.
    fn write_frame(&mut self, LiveFrame { method, values, .. }: &LiveFrame) -> Option<(Address, u32)> {
        let size = self.interpreted_frame_size(*method);
        if !self.grow_stack_or_halt(self.scheduler.thread().stack.top + size) {
            return None;
        }
        let frame = self.scheduler.thread().stack.top_address();
        self.memory.fill(frame, size, 0);
        for &(slot, value) in values {
            value.to_slot(self.memory, frame + 4 * u32::from(slot));
        }
        Some((frame, size))
    }

    fn interpreted_frame_size(&mut self, method: MethodId) -> u32 {
        self.prepare(method).expect("a method that was compiled can be interpreted");
        4 * u32::from(self.interpreter.entry(&self[method]).frame_slots())
    }

    /// Where the interpreter goes on with a frame: after the call that it is in, or else at its instruction.
    fn interpreter_link(&mut self, method: MethodId, bci: u16, is_in_call: bool) -> Link {
        match self.interpreter.block_start(&self[method], bci) {
            _ if is_in_call => {
                // The call has begun, so it is too late for a probe before it.
                let stub = self.stub(method, bci);
                Link::InCall(if Pc::at(self.memory, stub).op() == Op::Probe { stub + SIZE } else { stub })
            }
            // A loop's counter would go straight back to the code that has just given this instruction up.
            Some(block) if Pc::at(self.memory, block).op() == Op::Loop => Link::Before(block + SIZE),
            Some(block) => Link::Before(block),
            // In the middle of a block the main routine has operands elsewhere, so a stub runs the rest of the block.
            None => Link::Before(self.stub(method, bci)),
        }
    }
}
