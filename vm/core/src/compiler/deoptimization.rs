//! Changing a running frame's tier: on-stack replacement one way, and deoptimization the other.
//!
//! Deoptimization reads a compiled frame as its [`Site`](super::Site) describes it, and writes one interpreted
//! frame for each method in its place, outermost first.
//!
//! Invariant: only the top frame is ever converted, so the frames that replace it can be larger.

use super::{Location, Reason, Request, Resume};
use crate::execution::Control;
use crate::interpreter::Pc;
use crate::layout::{global, status};
use crate::stack::Link;
use crate::{Address, Event, MethodId, Value, Vm};

/// After this many exits at unlinked instructions, a method is compiled again. Each version takes twice as many.
const UNLINKED_EXITS_TO_RECOMPILE: u32 = 64;

struct Thawed {
    method: MethodId,
    bci: u16,
    values: Vec<(u16, Value)>,
}

impl Vm {
    /// Continues the top frame, which is at a loop header, in compiled code, if there is some.
    pub(crate) fn replace_on_stack(&mut self, frame: Address, request: Request) -> Option<Control> {
        let (target, tier) = self.compiler.installed(request)?;
        self.expire_loop(request);
        if self.scheduler.must_unwind {
            return None;
        }
        self.emit(Event::Osr { method: request.method, bci: request.osr_bci?, tier });
        Some(self.call_compiled(frame, target))
    }

    /// What [`Helper::Deoptimize`](super::Helper::Deoptimize) does.
    pub(super) fn leave_compiled_code(&mut self, top: Address) -> i64 {
        self.set_top(top);
        let Link::Site(site) = Link::below(self.memory, top) else {
            panic!("compiled code has left without a site")
        };
        let is_throwing = self.memory.read::<u32>(global::STATUS) & status::EXCEPTION != 0;
        self.note_exit(site, is_throwing);
        self.run_for_compiled_caller(top - self.compiler.site(site).frame_size, |vm| {
            if is_throwing { Control::Throw(vm.take_exception()) } else { Control::Resume }
        })
    }

    fn note_exit(&mut self, site: u32, is_throwing: bool) {
        let (site, compilation) = &self.compiler.sites[site as usize];
        let reason = match site.resume {
            Resume::Reexecute(Reason::Yield) => return,
            Resume::Reexecute(reason) if !is_throwing => reason,
            // It could not tell whether a handler applies.
            _ => Reason::Unlinked,
        };
        let innermost = site.frames.last().expect("a site has a frame");
        let compilation = &mut self.compiler.compilations[*compilation];
        let event = Event::Deoptimize {
            method: innermost.method,
            bci: innermost.bci,
            tier: compilation.tier,
            reason,
        };
        compilation.unlinked_exits =
            compilation.unlinked_exits.saturating_add((reason == Reason::Unlinked).into());
        let limit = *{static L: std::sync::OnceLock<u32> = std::sync::OnceLock::new(); L.get_or_init(|| std::env::var("JIT_EXITS").map_or(UNLINKED_EXITS_TO_RECOMPILE, |v| v.parse().unwrap()))} << compilation.version.min(24);
        let stale = (reason == Reason::Unlinked && compilation.unlinked_exits == limit)
            .then_some(compilation.request);
        self.emit(event);
        stale.into_iter().for_each(|request| self.enqueue(request));
    }

    /// Does not collect, so that a result or an exception can be in flight.
    pub(crate) fn deoptimize_top_frame(&mut self, index: u32) {
        let site = self.compiler.site(index);
        let (resume, frame) = (site.resume, self.thread().stack.top_address() - site.frame_size);
        let thaw = |state: &super::FrameState| {
            let values = state.values.iter().map(|&(slot, location)| (slot, self.value_at(frame, location)));
            Thawed { method: state.method, bci: state.bci, values: values.collect() }
        };
        let frames: Vec<Thawed> = site.frames.iter().map(thaw).collect();
        self.set_top(frame);
        for (depth, thawed) in frames.iter().enumerate() {
            let is_in_call = depth + 1 < frames.len() || resume == Resume::AfterCall;
            self.push_interpreted_frame(thawed, is_in_call);
        }
    }

    fn value_at(&self, frame: Address, location: Location) -> Value {
        match location {
            Location::Frame { offset, kind } => Value::from_slot(self.memory, frame + offset, kind),
            Location::Constant { bits, kind } => Value::from_bits(Some(kind), bits),
            Location::Root(root) => Value::Reference(self.memory.read(root)),
        }
    }

    fn push_interpreted_frame(&mut self, Thawed { method, bci, values }: &Thawed, is_in_call: bool) {
        self.prepare(*method).expect("a method that was compiled can be interpreted");
        let size = 4 * u32::from(Pc::at(self.memory, self[*method].record).c());
        if !self.grow_stack(self.thread().stack.top + size) {
            self.host.report("The memory for stacks and direct buffers is full, so a stack cannot grow.\n");
            return self.halt(1);
        }
        let frame = self.thread().stack.top_address();
        self.memory.fill(frame, size, 0);
        for &(slot, value) in values {
            value.to_slot(self.memory, frame + 4 * u32::from(slot));
        }
        let link = match self.block_start(*method, *bci) {
            _ if is_in_call => Link::InCall(self.stub(*method, *bci)),
            Some(block) => Link::Before(block),
            None => Link::Before(self.stub(*method, *bci)),
        };
        self.set_top_frame(frame + size, link);
    }
}
