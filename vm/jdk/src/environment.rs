//! All that natives know of the world outside the Java heap.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use siphon_core::Vm;

use crate::command_line::CommandLine;
use crate::image::Image;
use crate::natives::transfer::Transfers;
use crate::natives::{management, nio, zip};
use crate::os::{Descriptor, OperatingSystem, Timestamp};
use crate::{agents, api};

/// The launcher stores this in the VM, as an extension.
pub(crate) struct Environment {
    pub os: Rc<dyn OperatingSystem>,
    pub image: Rc<Image>,
    pub command: CommandLine,
    pub java_home: String,
    pub started: Timestamp,
    pub resources: Rc<Resources>,
}

impl Environment {
    pub fn new(
        command: CommandLine,
        java_home: &str,
        os: Rc<dyn OperatingSystem>,
        image: Rc<Image>,
    ) -> Environment {
        let resources = Rc::new(Resources::default());
        resources.statistics.verbose_class.set(command.flags.trace_class_loading);
        resources.statistics.verbose_gc.set(command.flags.print_gc || command.flags.print_gc_details);
        Environment { started: os.now(), os, image, command, java_home: java_home.to_owned(), resources }
    }

    /// How many the program is told of.
    pub fn processors(&self) -> u32 {
        self.command.processors.unwrap_or(self.os.facts().processors)
    }
}

/// What C natives would allocate, and hand to Java as a pointer.
#[derive(Default)]
pub(crate) struct Resources {
    pub inflaters: RefCell<Table<zip::Inflater>>,
    pub deflaters: RefCell<Table<zip::Deflater>>,
    pub listings: RefCell<Table<nio::Listing>>,
    pub transfers: Transfers,
    pub carrier_watch: crate::natives::CarrierWatch,
    /// The bytes of linear memory that `Unsafe` has taken since garbage was last collected for their sake.
    pub taken_off_heap: Cell<u64>,
    /// Whether the program itself has asked for a signal.
    pub expects_signal: Cell<bool>,
    /// The [`exit`](crate::os::Child::exit) of each child process, until it has been read.
    pub children: RefCell<FxHashMap<i64, Option<Descriptor>>>,
    /// How often `availableProcessors` has been called.
    pub questions_about_processors: Cell<u32>,
    pub statistics: management::Statistics,
    /// `ShowCodeDetailsInExceptionMessages`, if the diagnostic bean has set it.
    pub shows_code_details: Cell<Option<bool>>,
    pub agents: agents::Agents,
    pub boot_path: agents::BootPath,
    pub deopt_handlers: api::Handlers,
    pub api_folder: api::ClassFolder,
    /// The copy of the index of `lib/modules` that the library's readers share.
    pub module_index: Cell<Option<siphon_core::Address>>,
}

impl Resources {
    /// Whether Java holds the number of something that a boot image cannot.
    pub fn are_in_use(&self) -> bool {
        let inflaters = self.inflaters.borrow();
        let deflaters = self.deflaters.borrow();
        !(inflaters.values.is_empty()
            && deflaters.values.is_empty()
            && self.listings.borrow().values.is_empty())
    }
}

/// The operating system that the VM was launched with.
pub fn os(vm: &Vm) -> Rc<dyn OperatingSystem> {
    vm.extension::<Environment>().os.clone()
}

pub(crate) fn resources(vm: &Vm) -> Rc<Resources> {
    vm.extension::<Environment>().resources.clone()
}

/// Values that Java knows by a number. No number is zero, and none is used twice.
pub(crate) struct Table<T> {
    values: FxHashMap<i64, T>,
    last: i64,
}

impl<T> Default for Table<T> {
    fn default() -> Table<T> {
        Table { values: FxHashMap::default(), last: 0 }
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, value: T) -> i64 {
        self.last += 1;
        self.values.insert(self.last, value);
        self.last
    }

    pub fn get(&mut self, number: i64) -> siphon_core::Result<&mut T> {
        let closed = || siphon_core::Throw::new("java/lang/IllegalStateException", "closed");
        self.values.get_mut(&number).ok_or_else(closed)
    }

    pub fn remove(&mut self, number: i64) {
        self.values.remove(&number);
    }
}
