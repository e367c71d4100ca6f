//! Intrinsics: methods of the class library that compiled code does itself. Each is a row of one table, as in ART.
//!
//! A tier asks [`recognize`] about each call whose target it knows, and has the row [emit](Intrinsic::emit) its
//! code. Passes read a row's [`Effects`], and need to know no row by name.
//!
//! Invariant: a row's code never collects, throws or polls, and does exactly what the method does. Where it cannot,
//! it *escapes* before it has had any effect, and the interpreter makes the call.
#![warn(missing_docs)]

mod arrays;
mod base64;
mod big_integers;
mod boxes;
mod checksums;
mod numbers;
mod objects;
mod recognizer;
mod strings;
mod summary;
mod table;
mod threads;
mod unsafe_access;
mod vectors;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

pub use arrays::copy_all_elements;
pub use boxes::{BoxLayout, box_layout};
pub use recognizer::{check_names, find, has_registered_rows, recognize, register, rows, set_java_rows};
use siphon_classfile::{BasicType, InvokeKind};
use siphon_emit::{Assembler, Fragment, Label, Lanewise, Operand};
use siphon_jit::CompilerInterface;
pub use summary::summaries;
pub use unsafe_access::Accessor;

// ANCHOR: row
/// A row of the table: which method it stands for, what that may do, and the code.
#[non_exhaustive]
pub struct Intrinsic {
    /// With slashes, such as `java/lang/Math`.
    pub class: &'static str,
    /// The method's, such as `sqrt`.
    pub name: &'static str,
    /// Tells overloads apart, such as `(D)D`.
    pub descriptor: &'static str,
    /// How the method is called, and so whether it has a receiver.
    pub invoke: InvokeKind,
    /// What it reads and writes in the heap.
    pub effects: Effects,
    /// Whether the method may throw. The code escapes if it would.
    pub can_throw: bool,
    /// Whether the code escapes in other cases too.
    pub is_partial: bool,
    /// Whether its time depends on its arguments. The code then counts ticks down, and a loop around it must poll.
    pub may_take_long: bool,
    /// A partial row for the same method, whose code is quicker.
    pub bolder: Option<&'static Intrinsic>,
    /// What it means, if an optimizer can do better with that than with its code.
    pub special: Option<Special>,
    /// The same for vectors, if Wasm has it.
    pub lanewise: Option<Lanewise>,
    is_linear: bool,
    flag: Option<&'static str>,
    code: Option<Code>,
    fragment: Option<&'static Fragment>,
}
// ANCHOR_END: row

/// Writes a row's Wasm, which leaves the result on Wasm's stack.
pub type Code = for<'a> fn(&'a mut Assembler, &Call) -> &'a mut Assembler;

/// The call that a row's code replaces. It is also the slice of the arguments, the receiver first.
pub struct Call<'a, 'vm> {
    /// For what the code must know of the VM, such as the address of a class record.
    pub vm: &'a CompilerInterface<'vm>,
    row: &'a Intrinsic,
    arguments: &'a [Operand],
    otherwise: Option<Label>,
}

/// What an intrinsic does to the heap. Passes use it to decide what may move past the call.
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    /// What its result or its writes may depend on.
    pub reads: Access,
    /// What it may change. A value that was loaded from there must be loaded again afterwards.
    pub writes: Access,
}

/// The part of the heap that can change, and that an intrinsic touches.
///
/// A row that touches nothing and never escapes may be moved anywhere, even above the checks of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// At most what never changes, such as an array's length.
    Nothing,
    /// Booleans count as bytes, and so does memory off the heap.
    Elements(BasicType),
    /// The elements of arrays of any type, but no field.
    AllElements,
    /// Any field and any element.
    Anything,
}

/// A method whose meaning the optimizing tier knows, so that it can build ordinary nodes for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Special {
    /// `Object.getClass`
    GetClass,
    /// `Class.isInstance`
    IsInstance,
    /// `Preconditions.checkIndex`
    CheckIndex,
    /// `valueOf`
    Box(BasicType),
    /// `Unsafe.allocateInstance`
    AllocateInstance,
    /// `Array.newArray`
    NewArray,
    /// `Object.clone`
    Clone,
    /// `MethodHandleImpl.isCompileConstant`: whether the compiler knows its argument.
    IsCompileConstant,
    /// It only counts for the library's own profile, in its second argument, and gives its first.
    FirstArgument,
    /// `Reference.reachabilityFence`
    KeepAlive,
    /// `Math.multiplyExact` of longs
    MultiplyExact,
    /// `System.arraycopy`
    ArrayCopy,
    /// `Reflection.getCallerClass`
    CallerClass,
    /// One of those of `Unsafe`, for a value of this type.
    Accessor(Accessor, BasicType),
}

/// Writing a row.
impl Intrinsic {
    /// A row whose result depends on its arguments alone. The methods below say otherwise.
    ///
    /// `method` is the name and then the descriptor, as in `sqrt(D)D`.
    pub const fn new(class: &'static str, method: &'static str, invoke: InvokeKind) -> Intrinsic {
        let mut length = 0;
        while length < method.len() && method.as_bytes()[length] != b'(' {
            length += 1;
        }
        let (name, descriptor) = method.split_at(length);
        Intrinsic::named(class, name, descriptor, invoke)
    }

    const fn named(
        class: &'static str,
        name: &'static str,
        descriptor: &'static str,
        invoke: InvokeKind,
    ) -> Intrinsic {
        let effects = Effects { reads: Access::Nothing, writes: Access::Nothing };
        Intrinsic {
            class,
            name,
            descriptor,
            invoke,
            effects,
            can_throw: false,
            is_partial: false,
            may_take_long: false,
            bolder: None,
            special: None,
            lanewise: None,
            is_linear: false,
            flag: None,
            code: None,
            fragment: None,
        }
    }

    /// Gives the row its code, which leaves the method's result, if any, on Wasm's stack.
    pub const fn code(self, code: Code) -> Intrinsic {
        Intrinsic { code: Some(code), ..self }
    }

    /// Gives it code that has been written already.
    pub const fn fragment(self, fragment: &'static Fragment) -> Intrinsic {
        Intrinsic { fragment: Some(fragment), ..self }
    }

    /// Sets [`special`](Self::special), for an optimizer to use in place of any code.
    pub const fn means(self, special: Special) -> Intrinsic {
        Intrinsic { special: Some(special), ..self }
    }

    /// Sets [`lanewise`](Self::lanewise), so that a loop which calls the method can be vectorized.
    pub const fn in_lanes(self, lanewise: Lanewise) -> Intrinsic {
        Intrinsic { lanewise: Some(lanewise), ..self }
    }

    /// Declares what it reads. If that is too little, a pass may reuse a stale result.
    pub const fn reads(self, reads: Access) -> Intrinsic {
        Intrinsic { effects: Effects { reads, ..self.effects }, ..self }
    }

    /// Declares what it changes. If that is too little, a pass may keep a stale load.
    pub const fn writes(self, writes: Access) -> Intrinsic {
        Intrinsic { effects: Effects { writes, ..self.effects }, ..self }
    }

    /// Declares that the method may throw. The code must escape where it would.
    pub const fn throws(self) -> Intrinsic {
        Intrinsic { can_throw: true, ..self }
    }

    /// Declares that the code handles only some cases, and escapes in the others.
    pub const fn partial(self) -> Intrinsic {
        Intrinsic { is_partial: true, ..self }
    }

    /// Declares that the row applies only while this `-XX:` flag is on.
    pub const fn needs_flag(self, flag: &'static str) -> Intrinsic {
        Intrinsic { flag: Some(flag), ..self }
    }

    /// Names a quicker, partial row for the same method, which a tier may try first.
    pub const fn or_bet_on(self, bolder: &'static Intrinsic) -> Intrinsic {
        Intrinsic { bolder: Some(bolder), ..self }
    }

    /// Declares that its time depends on its arguments. The code must count ticks down.
    pub const fn loops(self) -> Intrinsic {
        Intrinsic { may_take_long: true, ..self }
    }
}

/// Using a row.
impl Intrinsic {
    /// If not, it is only special.
    pub fn has_code(&self) -> bool {
        self.code.is_some() || self.fragment.is_some()
    }

    /// Whether it may escape, for which the interpreter needs the state before the call.
    pub fn needs_frame_state(&self) -> bool {
        self.can_throw || self.is_partial
    }

    /// Leaves the result, if there is one, on Wasm's stack. A receiver must not be null. `otherwise` is where to
    /// escape to, if the row needs a frame state.
    pub fn emit(
        &self,
        asm: &mut Assembler,
        vm: &CompilerInterface,
        arguments: &[Operand],
        otherwise: Option<Label>,
    ) {
        match self.fragment {
            Some(fragment) => asm.splice(fragment, arguments, otherwise),
            None => self.code.expect("the row has code")(asm, &Call { vm, row: self, arguments, otherwise }),
        };
    }
}

impl Call<'_, '_> {
    /// Where to escape to.
    pub fn otherwise(&self) -> Label {
        self.otherwise.expect("a row that escapes says that it throws or is partial")
    }

    /// The descriptor of a parameter. The receiver does not count.
    fn parameter(&self, index: usize) -> &'static str {
        let mut parameters = siphon_classfile::descriptor::parameters(self.row.descriptor);
        parameters.nth(index).expect("the method has the parameter")
    }

    /// The type of the elements of a parameter that is an array.
    fn element(&self, index: usize) -> BasicType {
        BasicType::of(&self.parameter(index)[1..])
    }
}

impl Deref for Call<'_, '_> {
    type Target = [Operand];

    fn deref(&self) -> &[Operand] {
        self.arguments
    }
}

impl PartialEq for Intrinsic {
    fn eq(&self, other: &Intrinsic) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Intrinsic {}

impl Hash for Intrinsic {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name.hash(hasher);
    }
}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}{}", self.class, self.name, self.descriptor)
    }
}
