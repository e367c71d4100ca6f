//! The Java Native Interface: native methods in C, and the functions by which C calls back.
//!
//! C's frames cannot be unwound and rebuilt as Java's are, so they must not be on the VM's stack. Each Java thread
//! that calls C gets a *partner*, a real thread that runs the C. To the VM a native method is then an ordinary task,
//! which sends the call to the partner, and does the partner's errands until the result comes. So a callback may
//! block, throw or collect, C may sleep or take a mutex, and other Java threads run meanwhile, in C too. A thread
//! that C attaches is a partner that came first.
//!
//! Invariant: only the VM's own thread touches the VM.

mod arrays;
mod attachment;
mod buffers;
mod classes;
mod env;
mod exceptions;
mod fields;
mod foreign;
mod libraries;
mod line;
mod mailbox;
mod methods;
mod native_methods;
mod partners;
mod references;
mod strings;
mod table;
mod values;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError, Weak};

use siphon_core::{Handle, MethodId, Natives, ThreadId};

use self::env::Env;
use crate::system::Doorbell;

/// What all threads of one VM share. To C it is the `JavaVM`.
#[repr(C)]
struct Runtime {
    functions: &'static usize,
    this: Weak<Runtime>,
    doorbell: Doorbell,
    /// The C function of each native method that has been linked or registered.
    bindings: Mutex<HashMap<MethodId, foreign::Function>>,
    /// Whether the VM has been asked to tell of unloaded classes, whose bindings must go.
    listening: Once,
    /// Global references. For a weak one, this holds a `PhantomReference`.
    globals: Mutex<HashMap<values::Object, Handle>>,
    /// The copies of strings and arrays that C has not released, by address.
    loans: Mutex<HashMap<usize, arrays::Loan>>,
    partners: Mutex<partners::Partners>,
    /// The Java thread that admits those that C attaches, and those that wait for it.
    doorkeeper: OnceLock<ThreadId>,
    arrivals: Mutex<Vec<attachment::Arrival>>,
    warnings: Mutex<HashSet<String>>,
}

impl Runtime {
    /// Says each thing once, since the mistake may be in a loop.
    fn warn(&self, message: &str) {
        const MAX_WARNINGS: usize = 100;
        let mut warnings = lock(&self.warnings);
        if warnings.len() < MAX_WARNINGS && warnings.insert(message.to_owned()) {
            use std::io::Write;
            let _ = writeln!(std::io::stderr(), "Siphon warning: {message}");
        }
    }
}

/// Lets the partners go when the VM is dropped.
struct Owner(Arc<Runtime>);

impl Drop for Owner {
    fn drop(&mut self) {
        lock(&self.0.partners).dismiss_all();
    }
}

pub fn register(natives: &mut Natives, doorbell: Doorbell) {
    attachment::mark_vm_thread();
    let runtime = Arc::new_cyclic(|this| Runtime {
        functions: table::invocation_interface(),
        this: this.clone(),
        doorbell,
        bindings: Mutex::default(),
        listening: Once::new(),
        globals: Mutex::default(),
        loans: Mutex::default(),
        partners: Mutex::default(),
        doorkeeper: OnceLock::new(),
        arrivals: Mutex::default(),
        warnings: Mutex::default(),
    });
    libraries::register(natives, runtime.clone());
    let owner = Rc::new(Owner(runtime));
    natives
        .foreign(move |cx, method, arguments| native_methods::call(cx, owner.0.clone(), method, arguments));
}

/// A panic ends the VM, so nobody is left to see what it has poisoned.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
