//! What the VM knows of a class beyond its class file, and the little history that a watched run keeps.

use siphon_classfile::VerifyError;
use siphon_jit::{ClassId, MethodId};

use crate::Vm;
use crate::classes::State;
use crate::values::{Ref, Throw};

/// What [`Vm::class_report`] says of a class.
pub struct ClassReport<'a> {
    /// In the words of JVMS 5.5.
    pub state: &'static str,
    /// Whether a thread is running its initializer, or that of a supertype for it.
    pub is_being_initialized: bool,
    /// In bytes, with the header.
    pub instance_size: u32,
    /// The methods that `invokevirtual` selects, by index.
    pub vtable: &'a [MethodId],
    /// All its superinterfaces, direct or not.
    pub interfaces: &'a [ClassId],
    /// Why it was loaded. `None` if that was before the run.
    pub load_trigger: Option<Trigger>,
    /// If it is erroneous, the error that tells what its initialization threw, and where.
    pub failure: Option<Ref>,
    /// `None` if it is not initialized, or was before the run.
    pub trigger: Option<Trigger>,
    /// Why the verifier has refused it, if it has.
    pub verify_error: Option<&'a VerifyError>,
}

/// Why a class was loaded or initialized.
#[derive(Clone, Copy, Debug)]
pub enum Trigger {
    /// The VM did it by itself, as it does for the main class.
    Vm,
    /// The instruction at this bci, or this native method. Loading is put down to the program's innermost call.
    Code(MethodId, u16),
    /// This class was being loaded or initialized, and its supertypes come first.
    Subclass(ClassId),
    /// The verifier, at work on this class, had to know whether one type is a subtype of another.
    Verification(ClassId),
    /// One of the last three, for a class that has been unloaded since.
    Unloaded,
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
            is_being_initialized: matches!(class.state, State::Initializing(_)),
            instance_size: class.instance_size,
            vtable: &class.vtable,
            interfaces: &class.all_interfaces,
            load_trigger: self.watch.load_triggers.get(&id).copied(),
            failure: if let State::Failed(root) = class.state { Some(self.memory.read(root)) } else { None },
            trigger: self.watch.triggers.get(&id).copied(),
            verify_error: self.watch.verify_errors.get(&id),
        }
    }

    /// `earlier` is how many classes there were before its supertypes were asked for.
    pub(crate) fn note_load(&mut self, class: ClassId, earlier: usize) {
        if !self.watch.keeps_details {
            return;
        }
        let own_call = |thread| self.frames(thread).find(|frame| !self.is_library_method(frame.method));
        let frame = self.scheduler.current().and_then(own_call);
        let trigger = frame.map_or(Trigger::Vm, |frame| Trigger::Code(frame.method, frame.bci));
        self.watch.load_triggers.insert(class, trigger);
        for supertype in self[class].interfaces.clone().into_iter().chain(self[class].superclass) {
            self.note_need(supertype, earlier, Trigger::Subclass(class));
        }
    }

    /// Gives a better reason for loading a class, unless it is among the `earlier` ones, which were there already.
    pub(crate) fn note_need(&mut self, class: ClassId, earlier: usize, trigger: Trigger) {
        if self.watch.keeps_details && self[class].number >= earlier {
            self.watch.load_triggers.insert(class, trigger);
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
