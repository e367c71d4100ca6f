//! Intrinsics: methods of the class library that compiled code does itself. Each is a row of one table.
//!
//! Invariant: a row's code never collects or throws, and does exactly what the method does. A *partial* row leaves
//! some cases to the method, and escapes from those before it has had any effect.

mod boxes;
mod table;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use boxes::{BoxLayout, box_layout};
use siphon_classfile::BasicType;
use siphon_core::MethodId;
use siphon_core::compiler::CompilerInterface;
use siphon_emit::{Assembler, Label, Operand};

pub struct Intrinsic {
    pub class: &'static str,
    /// The name, and then the descriptor.
    pub method: &'static str,
    pub effects: Effects,
    pub is_partial: bool,
    /// What it means, if an optimizer can do better with that than with its code.
    pub special: Option<Special>,
    code: Option<Code>,
}

/// Takes the arguments and, if it is partial, where to escape to. Leaves the result on Wasm's stack.
type Code = fn(&mut Assembler, &[Operand], Option<Label>);

#[derive(Clone, Copy, Debug)]
pub struct Effects {
    pub reads: Access,
    pub writes: Access,
}

/// The part of the heap that can change, and that an intrinsic touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Nothing,
    /// Booleans count as bytes.
    Elements(BasicType),
    AllElements,
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Special {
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
    IsCompileConstant,
    /// It only counts for the library's own profile, and gives its first argument.
    FirstArgument,
    /// `Reference.reachabilityFence`
    KeepAlive,
}

/// The row for a call of exactly `target`, at `bci` in `caller`.
pub fn recognize(
    vm: &mut CompilerInterface,
    _caller: MethodId,
    _bci: u16,
    target: MethodId,
) -> Option<&'static Intrinsic> {
    let method = vm.method(target);
    let class = Some(vm.class(method.class)).filter(|class| class.is_boot_class)?.name.as_str();
    let (name, descriptor) = (method.name.as_str(), method.descriptor.as_str());
    table::ROWS.iter().find(|row| row.class == class && row.method.strip_prefix(name) == Some(descriptor))
}

impl Intrinsic {
    /// If not, it is only special.
    pub fn has_code(&self) -> bool {
        self.code.is_some()
    }

    /// Leaves the result, if there is one, on Wasm's stack. A partial row needs `otherwise`.
    pub fn emit(
        &self,
        asm: &mut Assembler,
        _vm: &mut CompilerInterface,
        arguments: &[Operand],
        otherwise: Option<Label>,
    ) {
        self.code.expect("the row has code")(asm, arguments, otherwise);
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
        self.method.hash(hasher);
    }
}

impl fmt::Debug for Intrinsic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.class, self.method)
    }
}
