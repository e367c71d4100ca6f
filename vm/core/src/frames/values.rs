//! The values in a thread's frames, read without touching them.

use siphon_classfile::{BasicType, Kind};
use siphon_jit::{Body, ClassId, FrameState, Location, MethodId, Site};
use siphon_layout::Address;

use super::StackOf;
use crate::Vm;
use crate::interpreter::Pc;
use crate::threads::Link;
use crate::values::Value;

/// One call. Its references are good until the VM runs again.
#[derive(Clone, Debug)]
pub struct FrameValues {
    /// Where its frame starts. Inlined calls share their host's.
    pub address: Address,
    /// By slot. A long or a double has one entry.
    pub locals: Vec<(u16, Held)>,
    /// The top is last. The arguments of a call that has begun are gone.
    pub operands: Vec<Held>,
    /// What [`Held::Eliminated`] counts in.
    pub eliminated: Vec<EliminatedObject>,
}

/// What a local, an operand or a field of an eliminated object has in it.
#[derive(Clone, Copy, Debug)]
pub enum Held {
    /// A value that is in the frame, or is a constant of the code.
    Value(Value),
    /// An object that compiled code has not allocated.
    Eliminated(u16),
    /// It is nowhere in the frame, since the code has no need of it there.
    Absent(Kind),
}

/// An object that compiled code does without. Reading it does not allocate it.
#[derive(Clone, Debug)]
pub struct EliminatedObject {
    /// The exact class that it would have.
    pub class: ClassId,
    /// If it is an array.
    pub length: u32,
    /// By offset. The others are zero.
    pub fields: Vec<(u32, BasicType, Held)>,
}

impl Vm {
    /// For each of a thread's [`frames`](Vm::frames): whether it is inlined into the next, and a way to read it.
    pub fn frame_readers(
        &self,
        whose: impl Into<StackOf>,
    ) -> impl Iterator<Item = (bool, impl Fn() -> FrameValues)> {
        self.walk(whose.into()).flat_map(move |(address, link)| {
            (0..self.calls_in(link))
                .rev()
                .map(move |index| (index > 0, move || self.read_frame(address, link, index)))
        })
    }

    fn read_frame(&self, address: Address, link: Link, index: usize) -> FrameValues {
        let mut frame =
            FrameValues { address, locals: Vec::new(), operands: Vec::new(), eliminated: Vec::new() };
        match link {
            Link::Before(pc) => self.read_interpreted(&mut frame, pc, 0),
            Link::InCall(pc) => self.read_interpreted(&mut frame, pc, Pc::at(self.memory, pc).b()),
            Link::Site(site) => {
                let site = &self.code[site];
                self.read_compiled(&mut frame, site, &site.frames[index]);
            }
            Link::Entry(_) | Link::Native(_) | Link::Task | Link::Mount => {}
        }
        frame
    }

    /// Deoptimization writes zero for a dead local, so such a zero may not be what the program has stored.
    fn lost_locals(&self, method: MethodId, bci: u16) -> impl Fn(u16, Value) -> bool {
        let liveness = self.stepping.thawed.get(&method);
        let is_hollow = self.stepping.hollow.contains(&(method, bci));
        move |slot, value| {
            value.bits() == 0
                && (is_hollow || liveness.is_some_and(|(liveness, _)| !liveness.is_live(bci, slot)))
        }
    }

    fn read_interpreted(&self, frame: &mut FrameValues, pc: Address, passed: u16) {
        let routine = self.interpreter.routine_at(pc);
        let method = routine.method;
        let bci = routine.position(pc).bci;
        let Some(Body { class_file, code, types }) = self.body_of(method) else { return };
        let kinds = types.frame_at(class_file, code, bci);
        let written = self.interpreter.slots_at(self, pc, passed);
        let is_lost = self.lost_locals(method, bci);
        for ((slot, kind), written) in (0..).zip(kinds.locals.into_iter().chain(kinds.stack)).zip(written) {
            let Some(kind) = kind else { continue };
            let value = Value::from_slot(self.memory, frame.address + 4 * u32::from(slot), kind);
            if slot >= code.max_locals {
                frame.operands.push(written.map_or(Held::Absent(kind), |_| Held::Value(value)));
            } else if is_lost(slot, value) {
                frame.locals.push((slot, Held::Absent(kind)));
            } else {
                frame.locals.push((slot, Held::Value(value)));
            }
        }
    }

    fn read_compiled(&self, frame: &mut FrameValues, site: &Site, state: &FrameState) {
        let Some(Body { class_file, code, types }) = self.body_of(state.method) else { return };
        let address = frame.address;
        let read = |location| match location {
            Location::Object(number) => Held::Eliminated(number),
            location => Held::Value(self.value_at(address, location, &[])),
        };
        let kinds = types.frame_at(class_file, code, state.bci);
        let is_lost = self.lost_locals(state.method, state.bci);
        for (slot, kind) in (0..).zip(kinds.locals.into_iter().chain(kinds.stack)) {
            let Some(kind) = kind else { continue };
            let location = state.values.iter().find(|value| value.0 == slot).map(|value| value.1);
            let held = location.map_or(Held::Absent(kind), read);
            match held {
                _ if slot >= code.max_locals => frame.operands.push(held),
                Held::Value(value) if is_lost(slot, value) => frame.locals.push((slot, Held::Absent(kind))),
                _ => frame.locals.push((slot, held)),
            }
        }
        // A site in a call leaves out the arguments.
        while let Some(Held::Absent(_)) = frame.operands.last() {
            frame.operands.pop();
        }
        frame.eliminated.extend(
            site.objects.iter().map(|object| EliminatedObject {
                class: object.class,
                length: object.length,
                fields: object
                    .fields
                    .iter()
                    .map(|&(offset, kind, location)| (offset, kind, read(location)))
                    .collect(),
            }),
        );
    }
}
