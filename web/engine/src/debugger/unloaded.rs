//! The program's classes that have been unloaded. The VM forgets them, so the Classes view needs a list of its own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use siphon_core::{Event, Vm};
use siphon_protocol::debugger::{Class, ClassEntry, Table};

use super::values;

/// Only the latest are kept.
const MAX_CLASSES: usize = 200;

#[derive(Default)]
pub struct Unloaded(Rc<RefCell<VecDeque<Class>>>);

impl Unloaded {
    pub fn attach(vm: &mut Vm) -> Unloaded {
        let classes: Rc<RefCell<VecDeque<Class>>> = Rc::default();
        let unloaded = Unloaded(classes.clone());
        let start = vm.uptime();
        vm.add_listener(move |vm, event| {
            let &Event::ClassUnload { class } = event else { return };
            if values::is_library(vm, class) {
                return;
            }
            let millis = (vm.uptime() - start) / 1_000_000;
            let account = format!(
                "by a full collection at {millis} ms, since nothing led to it any more. Its static fields, its \
                 instructions and its compiled code have gone with it."
            );
            let mut classes = classes.borrow_mut();
            if classes.len() == MAX_CLASSES {
                classes.pop_front();
            }
            classes.push_back(Class {
                entry: ClassEntry { id: vm[class].number as u32, name: vm[class].java_name(), state: "unloaded".into() },
                facts: vec![("Unloaded".into(), account)],
                fields: Table::default(),
                dispatch_table: Table::default(),
                constant_pool: Table::default(),
                verify_error: None,
            });
        });
        unloaded
    }

    /// Those whose names contain a text in lower case, the latest first.
    pub fn matching(&self, filter: &str) -> Vec<Class> {
        let classes = self.0.borrow();
        classes
            .iter()
            .rev()
            .filter(|class| class.entry.name.to_lowercase().contains(filter))
            .cloned()
            .collect()
    }
}
