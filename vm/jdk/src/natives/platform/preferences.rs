//! `java.util.prefs` keeps its values in files, which it locks against other processes.

use siphon_core::{Natives, Ref, Vm};

use crate::environment::os;
use crate::os::{self, Descriptor, Lock, OpenOptions, Target};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/util/prefs/FileSystemPreferences")
        .native("lockFile0", lock)
        .native("unlockFile0", |vm: &mut Vm, file: i32| error_number(os(vm).close(Descriptor(file))))
        .native("chmod", |vm: &mut Vm, name: Ref, permissions: i32| {
            error_number(os(vm).set_permissions(Target::Path(vm.string(name).as_bytes()), permissions as u32))
        });
}

fn error_number<T>(outcome: os::Result<T>) -> i32 {
    outcome.map_or_else(|errno| errno.0, |_| 0)
}

/// Returns the open file and zero, or zero and an error's number. Closing the file releases the lock.
fn lock(vm: &mut Vm, name: Ref, permissions: i32, is_shared: bool) -> Ref {
    let os = os(vm);
    let (options, lock) = match is_shared {
        true => (OpenOptions::read_only(), Lock::Shared),
        false => (
            OpenOptions { write: true, create: Some(permissions as u32), ..Default::default() },
            Lock::Exclusive,
        ),
    };
    let outcome = os.open(vm.string(name).as_bytes(), options).and_then(|file| {
        os.lock(file, lock, 0, 0).or_else(|errno| os.close(file).and(Err(errno))).map(|()| file.0)
    });
    vm.new_array_from(&[outcome.unwrap_or(0), error_number(outcome)])
}
