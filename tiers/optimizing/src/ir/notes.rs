//! What a graph remembers for those who read it: which check each guard is, what its constants stand for, and why
//! the passes have done as they have.
//!
//! Invariant: no note decides what a pass does, and any note may be missing. So a pass that knows nothing of them is still right.

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_jit::{Check, ClassId, CompilerInterface, Fate, FieldId, MethodId};

use super::{Block, Graph, Op, Origin, Question, Value};

#[derive(Default)]
pub(crate) struct Notes {
    pub checks: FxHashMap<Value, Check>,
    /// For the guard that ends a row of tests of a receiver, the classes that the branches before it take.
    pub classes_before: FxHashMap<Value, Vec<ClassId>>,
    /// For constant objects.
    pub sources: FxHashMap<Value, Source>,
    /// By address. A program may use the same int as a number.
    pub records: FxHashMap<i64, Record>,
    /// The class of each static field.
    pub statics: FxHashMap<FieldId, ClassId>,
    /// Why a pass has taken an allocation or a guard out of its block.
    pub gone: FxHashMap<Value, (Fate, &'static str)>,
    /// Why each guard has stayed in its innermost loop. There is no reason if what it tests is not invariant.
    pub unmoved: FxHashMap<Value, Option<&'static str>>,
    /// Why the counter of that loop says nothing of a bounds check.
    pub unproved: FxHashMap<Value, &'static str>,
    /// For a load that would be invariant but for some store or call in its loop, one of those.
    pub overwriters: FxHashMap<Value, Value>,
    /// Where a loop's body has been copied, the guards that another copy speaks for.
    pub duplicates: FxHashSet<Value>,
    /// What has become of the bytecode's loops.
    pub loops: Vec<LoopNote>,
}

pub(crate) struct LoopNote {
    pub header: Block,
    pub origin: Origin,
    pub fate: Fate,
    pub reason: String,
    /// The node that the reason speaks of.
    pub cause: Option<Value>,
}

/// Where the builder has found a constant object.
pub(crate) enum Source {
    Static(FieldId),
    /// The start of a string literal.
    Literal(String),
    /// What `valueOf` gives for this value.
    Box(i64),
}

#[derive(Clone, Copy)]
pub(crate) enum Record {
    Class(ClassId),
    Method(MethodId),
}

impl Notes {
    /// A guard has been made to take another's place.
    pub fn replace_guard(&mut self, old: Value, new: Value) {
        if let Some(&check) = self.checks.get(&old) {
            self.checks.insert(new, check);
        }
        if let Some(classes) = self.classes_before.get(&old) {
            self.classes_before.insert(new, classes.clone());
        }
    }
}

impl Graph {
    pub(crate) fn note_loop(&mut self, header: Block, fate: Fate, reason: String, cause: Option<Value>) {
        if let Some(&first) = self[header].body.first() {
            self.notes.loops.push(LoopNote { header, origin: self[first].origin, fate, reason, cause });
        }
    }

    /// The object whose class a node tests, if it is a guard.
    pub(crate) fn tested_object(&self, node: Value) -> Option<Value> {
        let Op::Guard(..) = self[node].op else { return None };
        match Question::of(self, self[node].arguments[0])? {
            Question::IsInstance { object, .. } | Question::HasRecord { object, .. } => Some(object),
            Question::IsInside { .. } => None,
        }
    }

    /// The classes that it is tested for.
    pub(crate) fn tested_classes(&self, guard: Value, vm: &CompilerInterface) -> Vec<ClassId> {
        let own = match Question::of(self, self[guard].arguments[0]) {
            Some(Question::IsInstance { class, .. }) => class,
            Some(Question::HasRecord { record, .. }) => vm.class_with_record(record),
            _ => return Vec::new(),
        };
        self.notes.classes_before.get(&guard).into_iter().flatten().copied().chain([own]).collect()
    }
}
