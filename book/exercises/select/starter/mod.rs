//! Method selection (JVMS 5.4.5 and 5.4.6).
//!
//! `vm[class]` has a `superclass`, `interfaces`, a `package`, a `loader` and `methods()`. `vm[method]` has a `class`, a `name`,
//! a `descriptor` and `access_flags`. They are in vm/core/src/classes/: class.rs and members.rs.

use siphon_core::{ClassId, MethodId, Vm};

/// The method that runs when `resolved` is called on an instance of `receiver`. There is one.
pub fn choose(vm: &Vm, receiver: ClassId, resolved: MethodId) -> MethodId {
    resolved
}

/// The methods of superclasses that an instance method overrides, the nearest first.
pub fn overridden(vm: &Vm, method: MethodId) -> Vec<MethodId> {
    Vec::new()
}
