//! Frame modifiers, after Graal's: they may rewrite a deoptimized frame before the interpreter resumes it.
//!
//! They see the frames that leave because of a failed guard, a broken assumption or `siphon.Vm.deoptimize`, and no
//! others. Eliminated objects have been rebuilt and their locks taken.
//!
//! Invariant: the innermost method that a modifier sees is between two instructions. One that is in a call is
//! *held back*: it stays a compiled frame, with a site of its own, until that call returns.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use siphon_classfile::{Instruction, InvokeKind, Kind, descriptor};
use siphon_jit::{FrameState, Location, MethodId, Reason, Resume, Site, well_known};

use crate::Vm;
use crate::events::Event;
use crate::frames::LiveFrame;
use crate::ids::{CompilationId, SiteId};
use crate::threads::{Control, Link};
use crate::values::{Result, Value};

/// Rewrites deoptimized frames.
pub trait FrameModifier {
    /// What `-XX:FrameModifiers` calls it.
    fn name(&self) -> &'static str;

    /// Whether it wants to see this method's frames.
    fn concerns(&self, vm: &Vm, method: MethodId) -> bool;

    /// Rewrites `frame`, which was inlined into `callers` (outermost first). The values must fit the types at the
    /// bci, and a method that takes the frame's place must have the same result type. It must not collect.
    fn modify(&self, vm: &mut Vm, reason: Reason, callers: &[LiveFrame], frame: &mut LiveFrame);
}

pub(crate) struct Modifiers {
    all: Vec<Rc<dyn FrameModifier>>,
    /// The sites of frames that a modifier will see when their call returns, each with the reason.
    held_back: FxHashMap<SiteId, Reason>,
    /// The number of the event of the latest deoptimization that they have seen, if listeners want its frames.
    latest_event: Option<u64>,
}

impl Modifiers {
    pub fn new(all: Vec<Rc<dyn FrameModifier>>) -> Modifiers {
        Modifiers { all, held_back: FxHashMap::default(), latest_event: None }
    }

    pub(super) fn reason_for_holding(&self, site: SiteId) -> Option<Reason> {
        self.held_back.get(&site).copied()
    }
}

impl Vm {
    pub(in crate::jit) fn has_modifier(&self, method: MethodId) -> bool {
        self.modifiers.all.iter().any(|modifier| modifier.concerns(self, method))
    }

    /// Says whether modifiers have seen the innermost frame. If so, it is now between two instructions.
    pub(super) fn modify_innermost(
        &mut self,
        reason: Reason,
        frames: &mut [LiveFrame],
        is_in_call: bool,
        control: Control,
        event_number: Option<u64>,
    ) -> bool {
        let Some((frame, callers)) = frames.split_last_mut() else { return false };
        match control {
            _ if !self.has_modifier(frame.method) => return false,
            Control::Return(result) if is_in_call => self.finish_call(frame, result),
            Control::Resume if !is_in_call => {}
            // An exception goes its way.
            _ => return false,
        }
        for modifier in self.modifiers.all.clone() {
            if modifier.concerns(self, frame.method) {
                let result = self[frame.method].result_kind;
                modifier.modify(self, reason, callers, frame);
                if let Err(mistake) = self.check_modified(frame, result) {
                    let method = self.qualified_name(frame.method);
                    panic!(
                        "the frame modifier \"{}\" has left {method} @ {} with {mistake}",
                        modifier.name(),
                        frame.bci
                    );
                }
            }
        }
        self.modifiers.latest_event = event_number;
        self.report_modified(frame);
        true
    }

    /// For a task that a frame modifier has [interjected](Vm::interject): puts a frame in the place of the
    /// [interrupted](Vm::interrupted_frame) one. The error says what is wrong with it.
    pub fn replace_interrupted_frame(&mut self, frame: &LiveFrame) -> Result<(), String> {
        let Some((start, Link::Before(pc))) = self.frames_in_memory(self.current_thread()).nth(1) else {
            panic!("only an interjected task has an interrupted frame")
        };
        self.check_modified(frame, self[self.interpreter.routine_at(pc).method].result_kind)?;
        self.report_modified(frame);
        self.scheduler.set_top(start);
        let (start, size) = self.write_frame(frame).unwrap_or((start, 0));
        let link = self.interpreter_link(frame.method, frame.bci, false);
        self.scheduler.set_top_frame(start + size, link);
        self.scheduler.set_top_frame(start + size + Link::SIZE, Link::Task);
        Ok(())
    }

    fn report_modified(&mut self, frame: &LiveFrame) {
        if let Some(deoptimization) = self.modifiers.latest_event {
            self.emit(Event::FrameModified { deoptimization, frame: frame.clone() });
        }
    }

    /// The interpreter and the collector trust a frame to fit its bytecode.
    fn check_modified(&mut self, frame: &LiveFrame, result: Option<Kind>) -> Result<(), String> {
        let body = self.classes.body(frame.method).map_err(|_| "no bytecode")?;
        if frame.bci >= body.code.end() || body.types.stack_height(frame.bci).is_none() {
            return Err("no instruction there".into());
        }
        if self[frame.method].result_kind != result {
            return Err("another type of result than its caller expects".into());
        }
        let types = body.types.frame_at(&body.class_file, &body.code, frame.bci);
        let kinds = [types.locals, types.stack].concat();
        for &(slot, value) in &frame.values {
            let last_slot = usize::from(slot) + value.kind().map_or(0, |kind| usize::from(kind.slots()) - 1);
            if last_slot >= kinds.len() {
                return Err(format!("a value in slot {last_slot}, above the operands"));
            }
            // Zero means the same as any type.
            if let Some(expected) =
                kinds[usize::from(slot)].filter(|&kind| value.kind() != Some(kind) && value.bits() != 0)
            {
                return Err(format!("{value:?} in slot {slot}, where the bytecode has {expected:?}"));
            }
            if let Value::Reference(object) = value {
                self.check_reference(object);
            }
        }
        Ok(())
    }

    /// Tiers take this call for unlinked, so they leave compiled code there, and need know nothing of it.
    pub(in crate::jit) fn asks_to_deoptimize(&self, method: MethodId, bci: u16) -> bool {
        self[method].body.as_ref().is_some_and(|body| {
            let Instruction::Invoke(InvokeKind::Static, index) = body.code.instruction_at(bci).0 else {
                return false;
            };
            let pool = &body.class_file.constant_pool;
            let member = pool.member(index);
            well_known::DEOPTIMIZE == member.name && well_known::SIPHON_VM == pool.class_name(member.class)
        })
    }

    /// Moves a frame past the call that has given this result.
    fn finish_call(&self, frame: &mut LiveFrame, result: Value) {
        let body = self[frame.method].body.as_ref().expect("the method was compiled");
        let (Instruction::Invoke(_, index), next) = body.code.instruction_at(frame.bci) else {
            panic!("{} has no call at {}", self.qualified_name(frame.method), frame.bci)
        };
        frame.bci = next;
        if let Some(kind) = descriptor::return_kind(body.class_file.constant_pool.descriptor_of(index)) {
            let height = body.types.stack_height(next).expect("a call falls through");
            frame.values.push((body.code.max_locals + height - kind.slots(), result));
        }
    }

    /// The link for a frame of this size that is in a call, and has each value in its own slot.
    pub(super) fn hold_back(
        &mut self,
        frame: &LiveFrame,
        size: u32,
        compilation: CompilationId,
        reason: Reason,
    ) -> Link {
        let locate = |&(slot, value): &(u16, Value)| {
            Some((slot, Location::Frame { offset: 4 * u32::from(slot), kind: value.kind()? }))
        };
        let values = frame.values.iter().filter_map(locate).collect();
        let state = FrameState { method: frame.method, bci: frame.bci, values };
        let site = self.code.add_loose_site(compilation, Site::new(size, Resume::AfterCall, vec![state]));
        self.modifiers.held_back.insert(site, reason);
        Link::Site(site)
    }

    /// A frame has left this site. If it was held back there, no other frame has that site.
    pub(super) fn let_go(&mut self, site: SiteId) {
        if self.modifiers.held_back.remove(&site).is_some() {
            self.code.free_site(site);
            self.reference_maps.remove(&Link::Site(site).word());
        }
    }
}
