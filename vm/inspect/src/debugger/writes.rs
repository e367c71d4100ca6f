//! Finding the latest write to a variable.
//!
//! An interpreted instruction says what it writes. Compiled code and the library do not, so the variable's value is
//! also compared from step to step. A change belongs to the last step in view before it was noticed.

use serde::{Deserialize, Serialize};
use siphon_classfile::Instruction;
use siphon_core::layout::{array, global, object};
use siphon_core::{Address, Held, MethodId, Ref, StackOf, Step, Strand, Vm};

use super::places::Place;
use super::{Landmark, Moment, Search};

/// Something that can be written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Variable {
    /// A local variable or a parameter.
    Local {
        /// The one that has the call.
        thread: Strand,
        /// The number of calls up to that one.
        depth: u32,
        /// The one that is called.
        method: MethodId,
        /// Its index among the locals.
        slot: u16,
    },
    /// A field or an element.
    Memory {
        /// Its object's address where the goal ends, or where a detour to a landmark begins. A static field has zero.
        object: Address,
        /// In bytes from there.
        offset: u32,
        /// In bytes.
        size: u32,
        /// The names of a field's class and of the field.
        field: Option<(String, String)>,
    },
}

/// A write that has been found.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Write {
    /// The last step in view before it, if the goal has seen one.
    pub before: Option<Moment>,
    /// The first moment that is known to be after it.
    pub after: Moment,
}

/// A collection that has brought the variable's object to its address, or has left no object there.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Arrival {
    /// The one that the collection began.
    pub beat: u64,
    /// Where the object was before.
    pub origin: Option<Address>,
}

#[derive(Clone, Copy, PartialEq)]
enum Sighting {
    Unknown,
    /// The call that has the local is not on the stack.
    Gone,
    /// With the class of its object, so that allocating that is a write.
    Bits(Address, i64),
}

pub(super) struct Writes {
    variable: Variable,
    seen: Sighting,
    /// Whether this is a detour to a landmark, whose variable is as it was at the start.
    follows_forwards: bool,
    /// Whether the detour allocates the object, and so perhaps elsewhere than the real run does.
    is_new: bool,
    is_lost: bool,
    pub latest: Option<Write>,
    pub arrival: Option<Arrival>,
}

impl Variable {
    /// A slot of the call with this index in a thread's frames.
    pub fn local(vm: &Vm, thread: Strand, index: usize, slot: u16) -> Option<Variable> {
        let mut frames = vm.frames(vm.stack_of_strand(thread)?).skip(index);
        let method = frames.next()?.method;
        Some(Variable::Local { thread, depth: frames.count() as u32 + 1, method, slot })
    }

    /// `object` must be one, or zero.
    pub fn memory(vm: &Vm, object: Address, offset: u32, size: u32) -> Variable {
        let classes: Vec<_> = match Ref::at(object).to_option() {
            Some(object) => vm.superclasses(vm.class_of(object)).collect(),
            None => vm.loaded_classes().collect(),
        };
        let mut fields = classes.into_iter().flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
        let field =
            fields.find(|field| field.offset == offset && field.access_flags.is_static() == (object == 0));
        let field = field.map(|field| (vm[field.class].name.to_string(), field.name.to_string()));
        Variable::Memory { object, offset, size, field }
    }

    pub(super) fn object(&self) -> Option<Address> {
        match *self {
            Variable::Memory { object, .. } if object != 0 => Some(object),
            _ => None,
        }
    }

    /// `depth` is that of the variable's thread.
    fn sight(&self, vm: &Vm, depth: impl FnOnce(StackOf) -> u32) -> Sighting {
        match *self {
            Variable::Memory { object, offset, size, .. } => {
                let class = if object == 0 { 0 } else { vm.read(object + object::CLASS) };
                let bits = vm.read::<u64>(object + offset) << (64 - 8 * size.clamp(1, 8));
                Sighting::Bits(class, bits as i64)
            }
            Variable::Local { thread, depth: wanted, method, slot } => {
                let Some(thread) = vm.stack_of_strand(thread) else { return Sighting::Gone };
                let index = depth(thread).checked_sub(wanted);
                let call = index
                    .and_then(|index| vm.frames(thread).zip(vm.frame_readers(thread)).nth(index as usize));
                let Some((_, (_, read))) = call.filter(|call| call.0.method == method) else {
                    return Sighting::Gone;
                };
                match read().locals.iter().find(|local| local.0 == slot) {
                    Some((_, Held::Value(value))) => Sighting::Bits(0, value.bits()),
                    Some(_) => Sighting::Unknown,
                    None => Sighting::Gone,
                }
            }
        }
    }

    /// Whether the interpreter's top frame is about to write it. For a local, that must be the right call.
    fn is_written_at(&self, vm: &Vm, place: Place) -> bool {
        let Some(body) = vm.body_of(place.method) else { return false };
        let pool = &body.class_file.constant_pool;
        let operand = |from_top: usize| {
            let (_, read) = vm.frame_readers(vm.current_thread()).next()?;
            match read().operands.iter().nth_back(from_top)? {
                Held::Value(value) => Some(value.bits() as u32),
                _ => None,
            }
        };
        match (body.code.instruction_at(place.bci).0, self) {
            (
                Instruction::Store(_, local) | Instruction::Increment(local, _),
                Variable::Local { slot, .. },
            ) => local == *slot,
            (
                Instruction::PutStatic(index),
                Variable::Memory { object: 0, field: Some((class, name)), .. },
            ) => {
                let member = pool.member(index);
                member.name == name && pool.class_name(member.class) == class
            }
            (Instruction::PutField(index), Variable::Memory { object, field: Some((_, name)), .. }) => {
                pool.member(index).name == name && operand(1) == Some(*object)
            }
            (Instruction::ArrayStore(_), &Variable::Memory { object, offset, size, field: None }) => {
                operand(2) == Some(object)
                    && operand(1) == offset.saturating_sub(array::ELEMENTS).checked_div(size)
            }
            _ => false,
        }
    }
}

impl Writes {
    pub fn new(variable: Variable) -> Writes {
        Writes {
            variable,
            seen: Sighting::Unknown,
            follows_forwards: false,
            is_new: false,
            is_lost: false,
            latest: None,
            arrival: None,
        }
    }

    /// Gives the object to follow.
    pub fn begin_detour(&mut self, vm: &Vm) -> Option<Address> {
        self.follows_forwards = true;
        self.is_new = self.variable.object().is_some_and(|object| !vm.heap().is_occupied(object));
        self.variable.object()
    }

    /// Whether a detour that is at its end may have watched another object.
    pub fn has_strayed(&self, vm: &Vm, end: &Landmark) -> bool {
        self.is_lost || self.is_new && vm.read::<Address>(global::ALLOCATION_TOP) != end.allocation_top
    }

    fn compare(&mut self, sighting: Sighting, write: Write) {
        if matches!(sighting, Sighting::Bits(..)) && ![Sighting::Unknown, sighting].contains(&self.seen) {
            self.latest = Some(write);
        }
        if sighting != Sighting::Unknown {
            self.seen = sighting;
        }
    }
}

fn full_depth(vm: &Vm) -> impl FnOnce(StackOf) -> u32 {
    |thread| vm.frames(thread).count() as u32
}

impl Search {
    /// `None` outside the stretch that the goal looks at.
    fn writes(&mut self) -> Option<&mut Writes> {
        // After its last beat, the object may be elsewhere.
        let is_over =
            self.watches_memory() && self.goal.until.is_some_and(|until| self.now.beat > until.beat);
        self.pursuit.writes.as_mut().filter(|_| self.goal.from <= self.now && !is_over)
    }

    /// Unlike a frame, memory can be read at any time.
    pub(super) fn watches_memory(&self) -> bool {
        matches!(self.goal.variable, Some(Variable::Memory { .. }))
    }

    pub(super) fn look_for_change(&mut self, vm: &Vm) {
        let write = Write { before: self.pursuit.previous, after: self.now };
        if let Some(writes) = self.writes() {
            writes.compare(writes.variable.sight(vm, full_depth(vm)), write);
        }
    }

    /// A collection has begun this beat. It changes addresses, and that is no write.
    pub(super) fn follow_variable(&mut self, vm: &Vm) {
        let beat = self.now.beat;
        let is_first = beat == self.goal.from.beat;
        let Some(writes) = self.writes() else { return };
        let origin = vm.heap().followed();
        if writes.follows_forwards {
            if let Variable::Memory { object: object @ 1.., .. } = &mut writes.variable {
                writes.is_lost |= writes.is_new || origin.is_none();
                *object = origin.unwrap_or(*object);
            }
        } else if origin != writes.variable.object() && !is_first {
            writes.arrival = Some(Arrival { beat, origin });
            writes.latest = None;
        }
        writes.seen = writes.variable.sight(vm, full_depth(vm));
    }

    pub(super) fn look_for_write(&mut self, vm: &Vm, step: Step, place: Option<Place>) {
        let now = self.now;
        let change = Write { before: self.pursuit.previous, after: now };
        let Some(variable) = self.writes().map(|writes| &writes.variable) else { return };
        let mut depth = 0;
        if let &Variable::Local { thread, depth: wanted, .. } = variable {
            if thread != vm.current_strand() {
                return;
            }
            depth = self.depths.current(vm);
            // Only its own call writes a local.
            if depth >= wanted + step.calls as u32 {
                return;
            }
        }
        let Some(writes) = self.writes() else { return };
        let is_its_call = match writes.variable {
            Variable::Local { depth: wanted, method, .. } => {
                depth == wanted && place.is_some_and(|place| place.method == method)
            }
            Variable::Memory { .. } => true,
        };
        // Reading a frame is slow, and an interpreted one changes only by the instructions below.
        let is_local = matches!(writes.variable, Variable::Local { .. });
        let is_interpreted = place.is_some_and(|place| !place.is_compiled);
        let is_known = is_local
            && is_its_call
            && is_interpreted
            && !step.resumes
            && matches!(writes.seen, Sighting::Bits(..));
        if !is_known && !step.is_hollow {
            writes.compare(writes.variable.sight(vm, |_| depth), change);
        }
        if is_its_call
            && is_interpreted
            && place.is_some_and(|place| place.writes && writes.variable.is_written_at(vm, place))
        {
            writes.latest = Some(Write { before: Some(now), after: Moment { step: now.step + 1, ..now } });
            writes.seen = Sighting::Unknown;
        }
    }
}
