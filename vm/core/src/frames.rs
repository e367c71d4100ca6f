//! Reading a thread's frames, whatever their kind.
//!
//! A frame's [`Link`] says where it has stopped. The interpreter's routine or the compiled code's site then gives its
//! size and its contents. Stack traces, the collector, deoptimization and the debugger all read frames this way.
//!
//! Invariant: nothing here changes a frame.

mod backtrace;
mod checks;
mod live;
mod locks;
mod roots;
mod strands;
mod values;
mod walk;

pub(crate) use checks::fail;
pub use live::LiveFrame;
pub use locks::{HeldLock, Locked};
pub(crate) use roots::ReferenceMaps;
use siphon_jit::{Location, MethodId};
use siphon_layout::Address;
pub(crate) use strands::Search;
pub use strands::Strand;
pub use values::{EliminatedObject, FrameValues, Held};
pub use walk::StackOf;

use crate::Vm;
use crate::ids::ThreadId;
use crate::threads::Link;
use crate::values::{Ref, Value};

/// One Java call. A compiled frame has one for each method that was inlined into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StackFrame {
    /// The method that was called, which may be a native one.
    pub method: MethodId,
    /// Zero for a native method.
    pub bci: u16,
    /// The tier that compiled the frame, or `None` if it is interpreted or native.
    pub tier: Option<&'static str>,
}

impl Vm {
    /// A thread's calls, innermost first, hidden ones included.
    pub fn frames(&self, whose: impl Into<StackOf>) -> impl Iterator<Item = StackFrame> {
        self.walk(whose.into()).flat_map(|(_, link)| {
            let (single, inlined, tier) = match link {
                Link::InCall(pc) | Link::Before(pc) => {
                    let routine = self.interpreter.routine_at(pc);
                    (Some((routine.method, routine.position(pc).bci)), &[][..], None)
                }
                Link::Entry(record) | Link::Native(record) => {
                    (Some((self.method_at(record), 0)), &[][..], None)
                }
                Link::Site(site) => {
                    (None, &self.code[site].frames[..], Some(self.code[self.code.owner(site)].tier_name))
                }
                Link::Task | Link::Mount => (None, &[][..], None),
            };
            let calls = single.into_iter().chain(inlined.iter().rev().map(|state| (state.method, state.bci)));
            calls.map(move |(method, bci)| StackFrame { method, bci, tier })
        })
    }

    /// For each of a thread's frames in memory, innermost first: a number for its address and its link, and how many
    /// of the [calls](Vm::frames) it stands for.
    pub fn frame_keys(&self, thread: ThreadId) -> impl Iterator<Item = (u64, u32)> {
        // A thawed frame takes the address of another, so what is still frozen below it counts too.
        let mounts = self.scheduler[thread].mounts.iter();
        let below =
            mounts.map(|mount| self.first_piece(self.scheduler.continuation_of(thread, mount)).address());
        let salt = below
            .fold(0, |salt: u64, piece| (salt + u64::from(piece)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 1);
        self.walk(thread.into()).map(move |(address, link)| {
            ((u64::from(address) << 32 | u64::from(link.word())) ^ salt, self.calls_in(link) as u32)
        })
    }

    pub(crate) fn calls_in(&self, link: Link) -> usize {
        match link {
            Link::Site(site) => self.code[site].frames.len(),
            Link::Task | Link::Mount => 0,
            _ => 1,
        }
    }

    /// The calls that a stack trace shows.
    pub fn stack_trace(&self, whose: impl Into<StackOf>) -> Vec<StackFrame> {
        self.frames(whose).filter(|frame| !self.is_hidden_method(frame.method)).collect()
    }

    // ANCHOR: value_at
    /// What a compiled frame, which starts at `frame`, has at a location. `objects` are its rebuilt objects.
    pub(crate) fn value_at(&self, frame: Address, location: Location, objects: &[Ref]) -> Value {
        match location {
            Location::Frame { offset, kind } => Value::from_slot(self.memory, frame + offset, kind),
            Location::Constant { bits, kind } => Value::from_bits(Some(kind), bits),
            Location::Root(root) => Value::Reference(self.memory.read(root)),
            Location::Object(number) => objects[usize::from(number)].into(),
        }
    }
    // ANCHOR_END: value_at
}
