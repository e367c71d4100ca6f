//! What a tier tells those who watch it work: where each piece of its Wasm comes from, and which intrinsics it has.

use std::ops::Range;

use siphon_classfile::InvokeKind;

use crate::MethodId;

/// Says where the Wasm from this offset on comes from, up to the next mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceMark {
    /// In bytes from the start of the function's body.
    pub offset: u32,
    /// The method, which may be an inlined one, and the bci. There is none for code such as the entry's checks.
    pub origin: Option<(MethodId, u16)>,
    /// The number of the graph's node, if the tier has a graph.
    pub node: Option<u32>,
}

/// Where a node of a tier's graph comes from. In the graph's text it is `v` and its number.
#[derive(Clone, Debug)]
pub struct NodeOrigin {
    /// The 7 of `v7`.
    pub number: u32,
    /// The method whose instruction made it, which may be an inlined one.
    pub method: MethodId,
    /// That instruction's offset in the method's bytecode.
    pub bci: u16,
    /// For a guard, which check it is and when it fails.
    pub note: Option<String>,
}

/// One call that was inlined, with the code that was made for it, but not for the calls inlined inside it. It tells
/// the copies of a method apart.
#[derive(Clone, Debug)]
pub struct InlinedCall {
    /// The method that has the call.
    pub caller: MethodId,
    /// The call's offset in the caller's bytecode.
    pub bci: u16,
    /// If the caller is inlined too, the position of that call in the list. It is an earlier one.
    pub inside: Option<usize>,
    /// The numbers of its nodes, if the tier has a graph.
    pub nodes: Vec<u32>,
    /// Or else its Wasm, in bytes from the start of the function's body.
    pub wasm: Vec<Range<u32>>,
}

impl InlinedCall {
    /// One that has no code yet.
    pub fn new(caller: MethodId, bci: u16, inside: Option<usize>) -> InlinedCall {
        InlinedCall { caller, bci, inside, nodes: Vec::new(), wasm: Vec::new() }
    }
}

/// A row of a table of intrinsics, for people.
#[derive(Clone, Debug)]
pub struct IntrinsicSummary {
    /// As in a class file.
    pub class: &'static str,
    /// That of the method that it replaces, such as `sqrt`.
    pub name: &'static str,
    /// It tells overloads apart, as in `(D)D`.
    pub descriptor: &'static str,
    /// The kind of call that it replaces.
    pub invoke: InvokeKind,
    /// Each in a few words, such as `reads byte[]`.
    pub effects: Vec<String>,
}

/// What has become of one allocation, check or loop, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    /// What kind of thing it is about.
    pub topic: Topic,
    /// Such as `new Point`, or `bounds check`.
    pub subject: String,
    /// The method whose instruction it is, which may be an inlined one.
    pub method: MethodId,
    /// That instruction's offset in the method's bytecode.
    pub bci: u16,
    /// Whether the code still does it.
    pub fate: Fate,
    /// In words for a student.
    pub reason: String,
    /// The instruction that the reason ends by speaking of, such as the call that an object is passed to.
    pub cause: Option<(MethodId, u16)>,
}

/// What a [`Remark`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Of an object, an array or a box.
    Allocation,
    /// One that Java demands, such as that of an index.
    Check,
    /// One that has no other inside it, or one that is gone.
    Loop,
}

/// What a tier has done with an allocation, a check or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// The code does without it.
    Removed,
    /// It is done once, before its loop.
    Moved,
    /// It is done where the bytecode has it.
    Kept,
    /// The loop's body has been copied, so that it is tested less often.
    Unrolled,
    /// The loop does several iterations with each instruction.
    Vectorized,
}
