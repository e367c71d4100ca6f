//! What the VM knows of a class beyond its class file, and the little history that a watched run keeps.

use siphon_classfile::VerifyError;
use siphon_jit::{ClassId, MethodId};

use crate::Vm;
use crate::classes::State;
use crate::values::Throw;

/// What [`Vm::class_report`] says of a class.
pub struct ClassReport<'a> {
    /// In the words of JVMS 5.5.
    pub state: &'static str,
    /// In bytes, with the header.
    pub instance_size: u32,
    /// The methods that `invokevirtual` selects, by index.
    pub vtable: &'a [MethodId],
    /// `None` if it is not initialized, or was before the run.
    pub trigger: Option<Trigger>,
    /// Why the verifier has refused it, if it has.
    pub verify_error: Option<&'a VerifyError>,
}

/// Why a class was initialized.
#[derive(Clone, Copy, Debug)]
pub enum Trigger {
    /// The VM did it by itself, as it does for the main class.
    Vm,
    /// The instruction at this bci, or this native method.
    Code(MethodId, u16),
    /// This class was being initialized, and its supertypes come first.
    Subclass(ClassId),
}

impl Vm {
    /// Describes a class as it is now. It links and initializes nothing.
    pub fn class_report(&self, id: ClassId) -> ClassReport<'_> {
        let class = &self[id];
        let state = match class.state {
            State::Loaded => "loaded",
            State::Linked | State::Deferred => "linked",
            State::Initializing(_) => "being initialized",
            State::Initialized => "initialized",
            State::Failed(_) => "erroneous",
        };
        ClassReport {
            state,
            instance_size: class.instance_size,
            vtable: &class.vtable,
            trigger: self.watch.triggers.get(&id).copied(),
            verify_error: self.watch.verify_errors.get(&id),
        }
    }

    /// The first trigger is the one that counts.
    pub(crate) fn note_initialization(&mut self, class: ClassId, subclass: Option<ClassId>) {
        if self.watch.keeps_details && !self[class].is_initialized() {
            let frame = self.frames(self.current_thread()).next();
            let by_code = frame.map_or(Trigger::Vm, |frame| Trigger::Code(frame.method, frame.bci));
            self.watch.triggers.entry(class).or_insert(subclass.map_or(by_code, Trigger::Subclass));
        }
    }

    pub(crate) fn note_verify_error(&mut self, class: ClassId, error: VerifyError) -> Throw {
        self.watch.verify_errors.insert(class, error.clone());
        error.into()
    }
}
