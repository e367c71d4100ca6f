//! What the current path has stored in the objects that it has made.
//!
//! The `loads` pass finds the same and more, but too late for inlining. A lambda's captured value, an argument in an
//! array of varargs or the content of an `Optional` must come back out with its class while the builder still runs.
//!
//! Invariant: each entry of a path's memory is what a load at the end of the path would give.

use siphon_classfile::Kind;
use siphon_jit::FieldId;

use super::Builder;
use crate::ir::{Op, Place, Value};

/// Paths are copied at each fork, so the oldest entry makes way after these.
const MAX_ENTRIES: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stored {
    place: Place,
    object: Value,
    /// That of an element, which is a constant.
    index: Option<Value>,
    value: Value,
    /// It is a final field that nothing can change.
    is_lasting: bool,
}

impl Stored {
    /// Whether it still holds after code that the builder has not seen, such as the rest of a loop.
    pub fn is_lasting(&self) -> bool {
        self.is_lasting
    }
}

impl Builder<'_, '_> {
    pub(super) fn stored_at(&self, place: Place, object: Value, index: Option<Value>) -> Option<Value> {
        let is_there =
            |stored: &&Stored| (stored.place, stored.object, stored.index) == (place, object, index);
        self.path.memory.iter().find(is_there).map(|stored| stored.value)
    }

    pub(super) fn note_writes(&mut self, op: Op, arguments: &[Value]) {
        let (Op::Store(place), &[object, .., value]) = (op, arguments) else {
            return self.path.memory.retain(|stored| stored.is_lasting || !op.may_write(stored.place));
        };
        let index = matches!(place, Place::Element(_)).then(|| arguments[1]);
        let is_certain = matches!(self.graph[object].op, Op::New(_) | Op::NewArray(..))
            && index.is_none_or(|index| self.graph.bits(index).is_some());
        let is_elsewhere = |stored: &Stored| is_certain && (stored.object, stored.index) != (object, index);
        self.path.memory.retain(|stored| stored.place != place || is_elsewhere(stored));

        // Any other number would tell the builder nothing.
        if is_certain && (self.graph.kind(value) == Kind::Reference || self.graph.bits(value).is_some()) {
            let is_lasting =
                matches!(place, Place::Field(id, ..) if self.vm.is_trusted_final(FieldId::from_u32(id)));
            if self.path.memory.len() == MAX_ENTRIES {
                self.path.memory.remove(0);
            }
            self.path.memory.push(Stored { place, object, index, value, is_lasting });
        }
    }
}
