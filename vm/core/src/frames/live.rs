//! A running method's values as plain data, for probes, frame modifiers and the description of OSR.

use siphon_classfile::{Kind, Liveness};
use siphon_jit::{Body, MethodId};
use siphon_layout::Address;

use crate::Vm;
use crate::threads::Link;
use crate::values::{Ref, Value};

/// One method that is about to run the instruction at `bci`, or is in the call there. Its references are only good
/// until the next collection.
#[derive(Clone, Debug)]
pub struct LiveFrame {
    /// Its bytecode says what the slots mean.
    pub method: MethodId,
    /// The bytecode index: an offset in bytes into the method's code.
    pub bci: u16,
    /// By slot: the locals, and from `max_locals` on the operands. A slot that is left out is zero.
    pub values: Vec<(u16, Value)>,
}

impl LiveFrame {
    /// One entry for each local, a long or a double included. A local that will not be read again is `None`.
    pub fn locals(&self, vm: &Vm) -> Vec<Option<Value>> {
        self.slots(vm).0.into_iter().map(|(_, value)| value).collect()
    }

    /// The top is last.
    pub fn operands(&self, vm: &Vm) -> Vec<Value> {
        self.slots(vm).1
    }

    /// The objects that the method has locked, oldest first. It must be the current thread's innermost method.
    pub fn locks(&self, vm: &Vm) -> Vec<Ref> {
        vm.scheduler.latest_locks(vm.locks_at(self.method, self.bci))
    }

    /// Pseudo-instructions that would recreate this frame in a new one, as in Jikes RVM (Fink and Qian, "Design,
    /// implementation and evaluation of adaptive recompilation with on-stack replacement", 2003).
    pub fn prologue(&self, vm: &Vm) -> Vec<String> {
        let push = |value: Value| match value {
            Value::Int(value) => format!("push int {value}"),
            Value::Long(value) => format!("push long {value}"),
            Value::Float(value) => format!("push float {value:?}"),
            Value::Double(value) => format!("push double {value:?}"),
            Value::Reference(object) if !object.is_null() => {
                format!("push {}@{:x}", vm[vm.class_of(object)].java_name(), object.address())
            }
            _ => "push null".into(),
        };
        let (locals, operands) = self.slots(vm);
        let live =
            locals.into_iter().filter_map(|(slot, value)| Some([push(value?), format!("store {slot}")]));
        live.flatten().chain(operands.into_iter().map(push)).chain([format!("goto {}", self.bci)]).collect()
    }

    /// The locals, each with its slot, and the operands.
    pub fn slots(&self, vm: &Vm) -> (Vec<(u16, Option<Value>)>, Vec<Value>) {
        let Body { class_file, code, types } = self.body(vm);
        let kinds = types.frame_at(class_file, code, self.bci);
        let liveness = Liveness::analyze(code, types);
        let value = |slot: u16, kind: Kind| {
            let given = self.values.iter().find(|value| value.0 == slot);
            given.map_or(Value::from_bits(Some(kind), 0), |value| value.1)
        };
        let mut locals = Vec::new();
        let mut slot = 0;
        while let Some(&kind) = kinds.locals.get(usize::from(slot)) {
            let live = kind.filter(|_| liveness.is_live(self.bci, slot));
            locals.push((slot, live.map(|kind| value(slot, kind))));
            slot += kind.map_or(1, Kind::slots);
        }
        let operands = kinds.stack.into_iter().zip(code.max_locals..);
        (locals, operands.filter_map(|(kind, slot)| Some(value(slot, kind?))).collect())
    }

    /// The method's bytecode.
    pub fn body<'a>(&self, vm: &'a Vm) -> &'a Body {
        vm[self.method].body.as_ref().expect("a method that runs has been analyzed")
    }
}

impl Vm {
    /// The interpreter's frame, while a probe fires or a listener hears [`Event::Osr`](crate::Event::Osr).
    pub fn top_frame(&self) -> Option<LiveFrame> {
        self.frame_below(self.scheduler[self.scheduler.current()?].stack.top_address())
    }

    /// The interpreter's frame, for a task that has been [interjected](Vm::interject).
    pub fn interrupted_frame(&self) -> Option<LiveFrame> {
        self.frame_below(self.scheduler.thread().stack.top_address() - Link::SIZE)
    }

    fn frame_below(&self, top: Address) -> Option<LiveFrame> {
        let Link::Before(pc) = Link::below(self.memory, top) else { return None };
        let routine = self.interpreter.routine_at(pc);
        let read = |slot: u16, kind| {
            Value::from_slot(self.memory, top - routine.frame_size + 4 * u32::from(slot), kind)
        };
        let kinds = self.interpreter.slots_at(self, pc, 0).into_iter().zip(0..);
        let values = kinds.filter_map(|(kind, slot)| Some((slot, read(slot, kind?)))).collect();
        Some(LiveFrame { method: routine.method, bci: routine.position(pc).bci, values })
    }
}
