//! Classes that a rehearsal uses, but that each run initializes for itself, at their first use.
//!
//! Code that has seen a class initialized never asks again, and takes its static final fields for constants. So in a
//! rehearsal such a class never finishes initializing. The main thread may use it all the same (JVMS 5.5, step 3).
//!
//! Invariant: no instruction and no compiled code of an image counts on a deferred class being initialized.

use siphon_classfile::BasicType;
use siphon_jit::{ClassId, FieldId, Rehearsal};

use crate::Vm;
use crate::classes::State;
use crate::ids::LoaderId;
use crate::values::{Handle, Ref, Value};

impl Vm {
    /// Whether code may rely on the values of a class's static final fields.
    pub(crate) fn has_lasting_statics(&self, class: ClassId) -> bool {
        let is_per_run = |rehearsal: Rehearsal| rehearsal.per_run_classes.contains(&&*self[class].name);
        self[class].is_initialized() && !self.options.rehearsal.is_some_and(is_per_run)
    }

    /// Whether this is a rehearsal that leaves the class's initialization unfinished.
    pub(super) fn defers(&self, class: ClassId) -> bool {
        let deferred = self.options.rehearsal.map_or(&[][..], |rehearsal| rehearsal.deferred_classes);
        self[class].loader == LoaderId::BOOT && deferred.iter().any(|row| self[class].name == row.name)
    }

    pub(crate) fn undo_deferred_initializations(&mut self, rehearsal: Rehearsal) {
        for deferred in rehearsal.deferred_classes {
            let class = self.loaded_class(LoaderId::BOOT, deferred.name);
            let Some(class) = class.filter(|&class| self.initializing_thread(class).is_some()) else {
                continue;
            };
            for field in self[class].fields().map(|field| &self[field]) {
                if field.access_flags.is_static() && !deferred.kept.contains(&&*field.name) {
                    let zero = Value::from_bits(Some(field.basic_type.kind()), 0);
                    zero.store(self.memory, field.offset, field.basic_type);
                }
            }
            self.set_state(class, State::Deferred);
        }
    }

    /// What a class that is about to be initialized has kept from the rehearsal.
    pub(super) fn kept_statics(&mut self, class: ClassId) -> Vec<(FieldId, Handle)> {
        let mut kept = Vec::new();
        if !matches!(self[class].state, State::Deferred) {
            return kept;
        }
        for field in self[class].fields() {
            if self[field].access_flags.is_static() && self[field].basic_type == BasicType::Reference {
                let object: Ref = self.get_at(Ref::NULL, self[field].offset);
                kept.extend(object.to_option().map(|object| (field, self.handle(object))));
            }
        }
        kept
    }

    pub(super) fn restore_statics(&self, kept: Vec<(FieldId, Handle)>) {
        for (field, object) in kept {
            self.set_at(Ref::NULL, self[field].offset, object.get());
        }
    }
}
