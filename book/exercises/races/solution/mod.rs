//! Eraser's lockset algorithm, for static fields.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use siphon_classfile::Instruction;
use siphon_core::compiler::{LiveFrame, Probe};
use siphon_core::{FieldId, MethodId, Ref, ThreadId, Vm};

#[derive(Default)]
pub struct Detector {
    fields: RefCell<HashMap<String, Use>>,
}

enum Use {
    Exclusive(ThreadId),
    /// Since a second thread came.
    Shared {
        locks: Vec<Ref>,
        is_written: bool,
    },
}

/// The field's index in the constant pool, and whether it is written.
fn access_at(vm: &Vm, method: MethodId, bci: u16) -> Option<(u16, bool)> {
    match vm.class_file_of(method).code(&vm[method].declaration)?.instruction_at(bci).0 {
        Instruction::GetStatic(index) => Some((index, false)),
        Instruction::PutStatic(index) => Some((index, true)),
        _ => None,
    }
}

impl Detector {
    pub fn races(&self) -> BTreeSet<String> {
        let fields = self.fields.borrow();
        let racing = fields.iter().filter(
            |(_, state)| matches!(state, Use::Shared { locks, is_written: true } if locks.is_empty()),
        );
        racing.map(|(name, _)| name.clone()).collect()
    }
}

impl Probe for Detector {
    fn name(&self) -> &'static str {
        "races"
    }

    fn watches(&self, vm: &Vm, method: MethodId, bci: u16) -> bool {
        !vm.is_library_class(vm[method].class) && access_at(vm, method, bci).is_some()
    }

    fn fire(&self, vm: &Vm, frame: &LiveFrame) {
        let (index, writes) = access_at(vm, frame.method, frame.bci).expect("only accesses are watched");
        let class = &vm[vm[frame.method].class];
        let pool = &vm.class_file_of(frame.method).constant_pool;
        let (member, thread) = (pool.member(index), vm.current_thread());
        let holder = pool.class_name(member.class);
        let is_volatile =
            |field: FieldId| vm[field].name == member.name && vm[field].access_flags.is_volatile();
        if class.name == holder && class.fields().any(is_volatile) {
            return;
        }
        let held = vm.locked_objects(thread);
        match self
            .fields
            .borrow_mut()
            .entry(format!("{holder}.{}", member.name))
            .or_insert(Use::Exclusive(thread))
        {
            Use::Exclusive(owner) if *owner == thread => {}
            state @ Use::Exclusive(_) => *state = Use::Shared { locks: held, is_written: writes },
            Use::Shared { locks, is_written } => {
                locks.retain(|lock| held.contains(lock));
                *is_written |= writes;
            }
        }
    }
}
