//! Handles: the references that Rust code keeps across a collection.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use siphon_layout::Address;

use super::{Ref, Result};

/// A reference, possibly null, that survives collections. [`Vm::handle`](crate::Vm::handle) makes one.
#[derive(Clone, Debug)]
pub struct Handle(Arc<AtomicU32>);

impl Handle {
    /// Where the object is now. Ask again after anything that may collect.
    pub fn get(&self) -> Ref {
        Ref::at(self.0.load(Relaxed))
    }
}

/// Every handle. One that only this table still holds is dead.
#[derive(Default)]
pub(crate) struct Handles(Vec<Handle>);

impl Handles {
    pub fn add(&mut self, object: Ref) -> Handle {
        if self.0.len() == self.0.capacity() {
            self.drop_dead();
            self.0.reserve(self.0.len() + 64);
        }
        let handle = Handle(Arc::new(AtomicU32::new(object.0)));
        self.0.push(handle.clone());
        handle
    }

    pub fn update(&mut self, mut moved: impl FnMut(Address) -> Address) {
        self.drop_dead();
        for handle in &self.0 {
            handle.0.store(moved(handle.0.load(Relaxed)), Relaxed);
        }
    }

    fn drop_dead(&mut self) {
        self.0.retain(|handle| Arc::strong_count(&handle.0) > 1);
    }
}

// Serde passes no context, so this gathers the handles while a boot image is read.
thread_local!(static READ: RefCell<Handles> = RefCell::default());

impl Handles {
    /// Those that have been deserialized since this was last called.
    pub fn take_deserialized() -> Handles {
        READ.take()
    }
}

impl Serialize for Handle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().address().serialize(serializer)
    }
}

impl<'a> Deserialize<'a> for Handle {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Handle, D::Error> {
        u32::deserialize(deserializer).map(|object| READ.with_borrow_mut(|all| all.add(Ref::at(object))))
    }
}
