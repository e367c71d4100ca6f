//! Class files and analyzed bytecode are not in an image. A run needs few of them, and makes those again.

use std::cell::LazyCell;
use std::ops::Deref;
use std::rc::Rc;

type Maker<T> = Box<dyn FnOnce() -> T>;

/// A value that may be made only when it is first used.
pub struct Lazy<T>(Rc<LazyCell<T, Maker<T>>>);

impl<T: 'static> Lazy<T> {
    pub(crate) fn ready(value: T) -> Lazy<T> {
        Lazy::later(|| value)
    }

    pub(crate) fn later(make: impl FnOnce() -> T + 'static) -> Lazy<T> {
        Lazy(Rc::new(LazyCell::new(Box::new(make))))
    }

    pub(crate) fn share(&self) -> Lazy<T> {
        Lazy(self.0.clone())
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}
