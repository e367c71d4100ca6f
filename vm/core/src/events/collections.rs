//! What listeners may ask of a garbage collection: why it has run, and what it has done to each space.

use siphon_heap::{Scope, Tally};

/// What [`Vm::heard_collection`](crate::Vm::heard_collection) gives.
#[derive(Clone, Copy, Debug)]
pub struct CollectionReport {
    /// Why it has run.
    pub cause: CollectionCause,
    /// What it has done.
    pub tally: Tally,
}

/// Why a collection runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionCause {
    /// There is no room in eden for a new object.
    EdenFull,
    /// Promoted objects have taken the old space past its threshold.
    OldSpaceFull,
    /// An object that is too large for eden would do that.
    LargeObject,
    /// A full collection has not made room, so soft references are cleared too.
    HeapFull,
    /// Classes have grown past their threshold, or there is no room for more.
    Classes,
    /// `System.gc` or the like.
    Request,
    /// `-XX:+ScavengeALot` makes some collections full ones.
    Testing,
}

impl CollectionCause {
    /// `is_first` says that no other collection has been tried for the allocation.
    pub(crate) fn of_allocation(scope: Scope, is_first: bool) -> CollectionCause {
        match scope {
            Scope::Young => CollectionCause::EdenFull,
            Scope::Full if is_first => CollectionCause::LargeObject,
            Scope::Full => CollectionCause::OldSpaceFull,
            Scope::FullWithSoftReferences => CollectionCause::HeapFull,
        }
    }
}
