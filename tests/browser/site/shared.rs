//! Starting a browser and its compiler takes seconds, so tests take turns with one.
//!
//! Invariant: it closes when the last holder is done, since a static is never dropped.

use std::sync::{Arc, Mutex, PoisonError, Weak};

pub type Holder<T> = Arc<Mutex<Option<T>>>;

pub struct Shared<T>(Mutex<Weak<Mutex<Option<T>>>>);

impl<T> Shared<T> {
    pub const fn new() -> Self {
        Shared(Mutex::new(Weak::new()))
    }

    pub fn hold(&self) -> Holder<T> {
        let mut shared = self.0.lock().unwrap();
        let holder = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&holder);
        holder
    }

    pub fn lend(&self, open: impl FnOnce() -> T, test: impl FnOnce(&mut T)) {
        let holder = self.hold();
        let mut slot = holder.lock().unwrap_or_else(PoisonError::into_inner);
        // A test that fails takes it along.
        let mut lent = slot.take().unwrap_or_else(open);
        test(&mut lent);
        *slot = Some(lent);
    }
}
