//! The operations of nodes, and what passes may assume about each. What each tests, and which tests it relies on,
//! is in [`Op::contract`].

use siphon_classfile::{BasicType, Condition, Operator};
use siphon_emit::{Lanes, Lanewise};
use siphon_intrinsics::{Access, Intrinsic};
use siphon_jit::{BoxCache, ClassId, ImplicitException, Reason};
use siphon_layout::Address;

/// What a node does. The comments list the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// A block's parameter, whose value the jump supplies. It is in no block's body.
    Parameter,
    /// The only such reference is null.
    Constant(i64),
    /// The object in this root. Different roots hold different objects.
    Root(Address),
    /// `(fields...)`: an object that was never allocated, with this index in `Graph::shapes`. Only states use it.
    Virtual(u32),

    /// `(left, right)`. A divisor has been checked.
    Binary(Operator),
    /// `(value)`: unary minus.
    Negate,
    /// `(value)`: a primitive cast to this type.
    Convert(BasicType),
    /// `(left, right)`: -1, 0 or 1, and this for NaN.
    Compare(i8),
    /// `(left, right)`: 1 or 0.
    Test(Condition),
    /// `(left, right)`: likewise, for unsigned less-than.
    Below,
    /// `(condition, if_true, if_false)`
    Select,

    /// `(object)`: its class record, or zero for null.
    ClassOf,
    /// `(array)`: the number of its elements, or zero for null.
    Length,
    /// `(object)`: 1 if it is of this class or a subtype, or else 0. Null gives 0.
    InstanceOf(ClassId),
    /// `(class_record)`: the `java.lang.Class`.
    Mirror,
    /// Whether this thread may use the class. Compiled code never goes on if not, so the answer does not change.
    IsInitialized(ClassId),

    /// `(object)` or `(array, index)`. A static field's object is null.
    Load(Place),
    /// Likewise, and then the value, which has been narrowed.
    Store(Place),
    /// An object whose fields are all zero. No constructor has run.
    New(Class),
    /// `(length)`
    NewArray(Class, BasicType),
    /// `(lengths...)`
    NewMultiArray(Class),
    /// `(mirror)`: the record of the class of arrays of it, or zero if there is none yet.
    ArrayClass,
    /// `(class_record, length)`
    NewAnyArray,
    /// `(array)`
    CloneArray(BasicType),
    /// `(value)`: what `valueOf` gives. The value is at this offset.
    Box(Class, BasicType, u32, Option<BoxCache>),
    /// `(first, second)`, which are the helper's.
    NewException(ImplicitException),

    /// `(object)`
    Lock,
    /// `(object)`. Only with a state can it fail.
    Unlock,
    /// Releases the compiled method's own lock.
    UnlockMethod,
    /// `(object)`: does nothing but use it.
    KeepAlive,

    /// `(condition)`: deoptimizes unless the condition's truth is this. With a second argument, it only applies if
    /// that is not zero or null.
    Guard(bool, Reason),
    /// `(array, value)`: deoptimizes if `aastore` would throw. A third argument is the record of a class of arrays
    /// that surely take the value.
    CheckStore,
    /// Starts each loop, and lets other threads run. It says which bets on the loop have not been lost.
    Poll {
        /// Whether a check that is the same in each iteration may be made once, before the loop.
        may_hoist: bool,
        /// Whether the counter's range may be checked before the loop, as a way to drop bounds checks.
        may_predict_range: bool,
        /// Whether the loop may be taken to end soon enough to need no poll inside.
        may_be_short: bool,
    },
    /// `(ticks)`: one poll for a whole loop.
    Charge,

    /// `(class_record)`: leaves a receiver's class in this cell, for the VM to sample.
    Watch(Address),
    /// `(operands...)`: the method record for the call with this index in `Graph::call_sites`, or zero.
    Target(u32),
    /// `(method_record, arguments...)`
    Call(Call, OnThrow),
    /// Whether the call just before did not return normally.
    Threw,
    /// Stops the exception in flight, and gives it.
    Catch,
    /// `(exception)`: deoptimizes, and has the interpreter throw it.
    Rethrow,
    /// `(arguments...)`. With a state, it deoptimizes in the cases that it does not cover.
    Intrinsic(&'static Intrinsic),

    /// `(arguments...)`: gives a vector with these lanes. No state has a vector in it.
    Vector(Lanewise, Lanes),
    /// `(vector)`: the lane with this number.
    Lane(u8),
    /// `(array, index)`: the elements from that one on.
    LoadVector(Lanes),
    /// Likewise, and then the vector.
    StoreVector(Lanes),
}

/// A class to allocate, in both the forms that the compiler needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// For questions to the VM, such as about subtypes.
    pub id: ClassId,
    /// The address that each object of the class has in its header.
    pub record: Address,
}

/// Accesses to different places never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The field with this number, type and offset.
    Field(u32, BasicType, u32),
    /// Booleans count as bytes.
    Element(BasicType),
}

/// Which sequence an [`Op::Call`] is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    /// Through the method record, to whatever code the method has by then.
    Plain,
    /// Of the function being compiled.
    Recursive,
    /// Through a `MemberName`, whose method may have a result that is not wanted.
    IgnoringResult,
}

/// What happens if a call ends with an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OnThrow {
    /// There is no handler.
    Propagate,
    /// A bet that it never does. The interpreter then finds the handler, and releases any locks.
    Deoptimize,
    /// [`Op::Threw`] comes next.
    Continue,
}

impl Place {
    /// The type of what is stored there.
    pub fn basic_type(self) -> BasicType {
        match self {
            Place::Field(_, basic_type, _) | Place::Element(basic_type) => basic_type,
        }
    }

    fn is_in(self, access: Access) -> bool {
        match access {
            Access::Nothing => false,
            Access::Elements(element) => self == Place::Element(element),
            Access::AllElements => matches!(self, Place::Element(_)),
            Access::Anything => true,
        }
    }
}

impl Op {
    /// Whether its result depends on its arguments alone, and it does nothing else. It may still rely on a test, as a
    /// division does: see [`Op::can_run_anywhere`].
    pub fn is_pure(self) -> bool {
        use Op::*;
        match self {
            Binary(_) | Negate | Convert(_) | Compare(_) | Test(_) | Below | Select => true,
            ClassOf | Length | InstanceOf(_) | Mirror | IsInitialized(_) | Target(_) => true,
            Vector(..) | Lane(_) => true,
            Intrinsic(row) => {
                row.effects.reads == Access::Nothing
                    && row.effects.writes == Access::Nothing
                    && !row.needs_frame_state()
            }
            _ => false,
        }
    }

    /// Whether its result is never null.
    pub fn gives_object(self) -> bool {
        use Op::*;
        self.allocates() || matches!(self, Root(_) | Mirror | NewException(_) | Catch)
    }

    /// Whether it gives an object that may be new, and so may collect.
    pub fn allocates(self) -> bool {
        self.allocated_class().is_some() || matches!(self, Op::NewAnyArray | Op::CloneArray(_))
    }

    /// The class of the object that it allocates, if that is known.
    pub fn allocated_class(self) -> Option<Class> {
        match self {
            Op::New(class) | Op::NewArray(class, _) | Op::NewMultiArray(class) | Op::Box(class, ..) => {
                Some(class)
            }
            _ => None,
        }
    }

    /// The type of the elements that it loads or stores. Its first arguments are then an array and an index.
    pub fn element(self) -> Option<BasicType> {
        match self {
            Op::Load(Place::Element(element)) | Op::Store(Place::Element(element)) => Some(element),
            Op::LoadVector(lanes) | Op::StoreVector(lanes) => Some(lanes.element),
            _ => None,
        }
    }

    /// Other threads run only after a call or a deoptimization. So polls, locks and `volatile` change nothing here.
    pub fn may_write(self, place: Place) -> bool {
        match self {
            Op::Store(written) => written == place,
            Op::StoreVector(lanes) => Place::Element(lanes.element) == place,
            Op::Call(..) => true,
            Op::Intrinsic(row) => place.is_in(row.effects.writes),
            _ => false,
        }
    }

    /// Whether it may change any field or element. Every call may.
    pub fn writes_memory(self) -> bool {
        match self {
            Op::Intrinsic(row) => row.effects.writes != Access::Nothing,
            _ => matches!(self, Op::Store(_) | Op::StoreVector(_) | Op::Call(..)),
        }
    }

    /// Whether doing it again would be noticed.
    pub fn has_side_effect(self) -> bool {
        self.writes_memory() || matches!(self, Op::Lock | Op::Unlock | Op::UnlockMethod | Op::Catch)
    }
}
