//! Lends the VM to code that cannot take it as an argument: a task being polled, or Wasm calling a helper.
//!
//! The loan is checked as it is used, like a `RefCell`. A task's [`Cx`] *takes* the VM when it is first dereferenced,
//! and *gives it back* when it suspends or is dropped. Both need the `Cx` to be free of borrows, so no reference into
//! the VM is left then.
//!
//! Invariant: the lender does not touch the VM until the loan has ended, and one borrower has it at a time.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::pin::Pin;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Vm;
use crate::values::Result;

/// A boxed future, which is what lets `async fn`s call each other in a cycle.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Borrower {
    /// There is no loan, or a helper has the VM as an ordinary `&mut`.
    Nobody,
    CompiledCode,
    /// The first `Cx` that asks.
    AnyTask,
    /// The `Cx` with this number.
    Task(u64),
}

thread_local! {
    static VM: Cell<*mut Vm> = const { Cell::new(ptr::null_mut()) };
    static BORROWER: Cell<Borrower> = const { Cell::new(Borrower::Nobody) };
}

/// Loans nest. When one ends, even by a panic, the one around it is in force again.
struct Loan {
    outer_vm: *mut Vm,
    outer_borrower: Borrower,
}

impl Drop for Loan {
    #[inline]
    fn drop(&mut self) {
        VM.set(self.outer_vm);
        if let Borrower::Task(_) = BORROWER.replace(self.outer_borrower) {
            abort_for_kept_cx();
        }
    }
}

/// A panic cannot unwind out of a C function. Unwinding would free the VM, to which the task may still refer.
extern "C" fn abort_for_kept_cx() -> ! {
    panic!("a task has ended, but has kept its Cx. Keep a Handle, and use it in a later native")
}

impl Vm {
    /// For as long as `run` takes, [`with_lent_vm`] works.
    #[inline]
    pub(crate) fn lend_to_code<T>(&mut self, run: impl FnOnce() -> T) -> T {
        self.lend(Borrower::CompiledCode, run)
    }

    /// For as long as `poll` takes, a [`Cx`] works.
    pub(crate) fn lend_to_task<T>(&mut self, poll: impl FnOnce() -> T) -> T {
        self.lend(Borrower::AnyTask, poll)
    }

    #[inline]
    fn lend<T>(&mut self, borrower: Borrower, action: impl FnOnce() -> T) -> T {
        let _loan = Loan { outer_vm: VM.replace(self), outer_borrower: BORROWER.replace(borrower) };
        action()
    }
}

/// `None` unless compiled code is what runs, or what has just trapped.
#[inline]
pub(crate) fn with_lent_vm<T>(action: impl FnOnce(&mut Vm) -> T) -> Option<T> {
    if BORROWER.get() != Borrower::CompiledCode {
        return None;
    }
    BORROWER.set(Borrower::Nobody);
    // SAFETY: the loan is in force, and nobody else can take the VM until `action` has returned.
    let result = action(unsafe { &mut *VM.get() });
    BORROWER.set(Borrower::CompiledCode);
    Some(result)
}

/// A task's access to the VM, to which it dereferences. Waiting needs `&mut Cx`, so no borrow of the VM spans a wait.
///
/// # Panics
/// If it is used outside a task, or while another `Cx` has the VM.
pub struct Cx {
    number: u64,
}

impl Cx {
    pub(crate) fn new() -> Cx {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);
        Cx { number: NEXT_NUMBER.fetch_add(1, Relaxed) }
    }

    /// Whether some `Cx` has taken the VM and not given it back.
    pub(crate) fn is_any_in_use() -> bool {
        matches!(BORROWER.get(), Borrower::Task(_))
    }

    pub(crate) fn give_back(&mut self) {
        if BORROWER.get() == Borrower::Task(self.number) {
            BORROWER.set(Borrower::AnyTask);
        }
    }

    #[inline]
    fn take(&self) -> *mut Vm {
        if BORROWER.get() != Borrower::Task(self.number) {
            self.take_first();
        }
        VM.get()
    }

    fn take_first(&self) {
        assert!(BORROWER.get() == Borrower::AnyTask, "a Cx works only inside the task that it was given to");
        BORROWER.set(Borrower::Task(self.number));
    }
}

impl Drop for Cx {
    fn drop(&mut self) {
        self.give_back();
    }
}

impl Deref for Cx {
    type Target = Vm;

    #[inline]
    fn deref(&self) -> &Vm {
        // SAFETY: as for `deref_mut`.
        unsafe { &*self.take() }
    }
}

impl DerefMut for Cx {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vm {
        // SAFETY: only this `Cx` has the VM, and the result borrows it. The loan cannot end before it gives the VM
        // back, which it cannot do while it is borrowed.
        unsafe { &mut *self.take() }
    }
}
