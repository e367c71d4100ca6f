//! The page's state: one value of each type, and the components that draw it.
//!
//! Changes can come much faster than anyone reads, so they are drawn together. Each value is a `RefCell`: do not
//! keep what [`read`] gives in a callback, nor touch a value again inside its own [`change`].

use std::any::{Any, TypeId};
use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use yew::platform::spawn_local;
use yew::platform::time::sleep;
use yew::prelude::*;

/// The least time from the end of one drawing of a value to the start of the next.
const REST: Duration = Duration::from_millis(25);

#[derive(Default)]
struct Slot<T> {
    value: RefCell<T>,
    readers: RefCell<Vec<Weak<UseForceUpdateHandle>>>,
    watchers: RefCell<Vec<fn()>>,
    has_changed: Cell<bool>,
    is_being_drawn: Cell<bool>,
}

fn slot<T: Default + 'static>() -> &'static Slot<T> {
    thread_local!(static SLOTS: RefCell<HashMap<TypeId, &'static dyn Any>> = RefCell::default());
    let known = SLOTS.with_borrow(|slots| slots.get(&TypeId::of::<T>()).copied());
    let slot = known.unwrap_or_else(|| {
        let slot: &'static Slot<T> = Box::leak(Box::default());
        SLOTS.with_borrow_mut(|slots| slots.insert(TypeId::of::<T>(), slot));
        slot
    });
    slot.downcast_ref().expect("a slot is filed under its type")
}

pub fn read<T: Default + 'static>() -> Ref<'static, T> {
    slot::<T>().value.borrow()
}

pub fn change<T: Default + 'static, R>(change: impl FnOnce(&mut T) -> R) -> R {
    let slot = slot::<T>();
    slot.has_changed.set(true);
    if !slot.is_being_drawn.replace(true) {
        spawn_local(redraw(slot));
    }
    change(&mut slot.value.borrow_mut())
}

/// A handler that changes a value, as in `onclick={store::on(|layout: &mut Layout, _| layout.is_wide = true)}`.
pub fn on<T: Default + 'static, E>(handle: impl Fn(&mut T, E) + 'static) -> Callback<E> {
    Callback::from(move |event| change(|value| handle(value, event)))
}

/// `watcher` is called soon after the value has changed, before it is drawn.
pub fn watch<T: Default + 'static>(watcher: fn()) {
    slot::<T>().watchers.borrow_mut().push(watcher);
}

/// Reads a value, and has the component drawn again whenever it changes.
#[hook]
pub fn use_store<T: Default + 'static>() -> Ref<'static, T> {
    let update = use_force_update();
    let _subscription = use_state(|| {
        let reader = Rc::new(update);
        slot::<T>().readers.borrow_mut().push(Rc::downgrade(&reader));
        reader
    });
    read()
}

async fn redraw<T>(slot: &Slot<T>) {
    while slot.has_changed.take() {
        for watcher in slot.watchers.borrow().iter() {
            watcher();
        }
        slot.readers.borrow_mut().retain(|reader| reader.strong_count() > 0);
        let readers: Vec<_> = slot.readers.borrow().iter().filter_map(Weak::upgrade).collect();
        for reader in readers {
            reader.force_update();
        }
        sleep(REST).await;
    }
    slot.is_being_drawn.set(false);
}
