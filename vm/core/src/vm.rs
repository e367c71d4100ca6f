//! One virtual machine: its parts, and little more. What joins two parts is a method of [`Vm`] in another module.

use std::any::Any;
use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use siphon_heap::{Heap, NativeArea, Testing, Tuning};
use siphon_jit::{Directive, MethodId, Options};
use siphon_layout as layout;
use siphon_layout::{Address, Memory, global};

use crate::bridge::JavaPlugIns;
use crate::classes::ClassTable;
use crate::code::CodeCache;
use crate::continuations::FreezingPlan;
use crate::events::{Stepping, Watch};
use crate::execution::Spinning;
use crate::frames::{ReferenceMaps, Search};
use crate::host::{Engine, Host};
use crate::ids::ThreadId;
use crate::interpreter::Interpreter;
use crate::jit::{Broker, Errands, Marks, Modifiers, Worlds};
use crate::loading::BootFinder;
use crate::natives::Natives;
use crate::plug_ins::{Chosen, PlugIns};
use crate::probes::Probe;
use crate::threads::Scheduler;
use crate::values::{Handles, Result};

/// A Java virtual machine.
///
/// Nearly all that uses it reads classes and objects, so it dereferences to its [`ClassTable`]: `vm[method].name`,
/// `vm.class_of(object)`.
pub struct Vm {
    pub(crate) memory: Memory,
    pub(crate) options: Options,
    started: u64,
    pub(crate) is_running: bool,
    /// The least that classes and code have taken since the latest full collection.
    pub(crate) least_footprint: Option<u64>,

    // The parts.
    pub(crate) classes: ClassTable,
    pub(crate) heap: Heap,
    pub(crate) native_area: NativeArea,
    pub(crate) scheduler: Scheduler,
    pub(crate) interpreter: Interpreter,
    pub(crate) code: CodeCache,
    pub(crate) broker: Broker,

    // What is kept for those who watch.
    pub(crate) watch: Watch,
    pub(crate) stepping: Stepping,
    pub(crate) latest_search: Cell<Option<Search>>,

    // What refers into the heap, or says where the stacks do.
    pub(crate) handles: Handles,
    /// The root of each interned string.
    pub(crate) interned_strings: FxHashMap<Vec<u16>, Address>,
    pub(crate) reference_maps: ReferenceMaps,
    pub(crate) freezing_plan: Option<Box<FreezingPlan>>,
    pub(crate) spinning: Spinning,

    // What has been plugged in.
    pub(crate) natives: Natives,
    pub(crate) boot_finder: Option<BootFinder>,
    pub(crate) probes: Vec<Rc<dyn Probe>>,
    pub(crate) modifiers: Modifiers,
    pub(crate) java_plug_ins: JavaPlugIns,
    /// Until those are loaded, the others wait here.
    pub(crate) awaited_plug_ins: Option<PlugIns>,
    pub(crate) worlds: Worlds,
    pub(crate) errands: Errands,
    pub(crate) marks: Marks,
    extension: Box<dyn Any>,
    pub(crate) host: Rc<dyn Host>,
    /// It owns the memory, so it is dropped last.
    pub(crate) engine: Rc<dyn Engine>,
}

impl Vm {
    /// A VM with the library's first classes loaded, and no thread. The engine's memory must be zeroed, and have
    /// the size of the options' [map](Options::memory_map).
    pub fn new(
        options: Options,
        host: Rc<dyn Host>,
        engine: Rc<dyn Engine>,
        natives: Natives,
        plug_ins: PlugIns,
    ) -> Result<Vm, String> {
        let mut vm = Vm::empty(options, host, engine, natives, plug_ins)?;
        vm.load_known_classes()?;
        Ok(vm)
    }

    pub(crate) fn empty(
        mut options: Options,
        host: Rc<dyn Host>,
        engine: Rc<dyn Engine>,
        mut natives: Natives,
        mut plug_ins: PlugIns,
    ) -> Result<Vm, String> {
        plug_ins.complete(&mut options)?;
        options.use_fma &= engine.fuses_multiply_add();
        natives.plugged_in = plug_ins.natives.take();
        for register in &plug_ins.library_natives {
            register(&mut natives);
        }
        let mut java_plug_ins = JavaPlugIns::default();
        java_plug_ins.bridge = plug_ins.bridge.take().filter(|_| !options.plug_ins.is_empty());
        let (Chosen { broker, probes, modifiers }, awaited_plug_ins) = match &java_plug_ins.bridge {
            Some(bridge) => {
                bridge.add_natives(&mut natives);
                (plug_ins.for_java_plug_ins(), Some(plug_ins))
            }
            None => (plug_ins.chosen(&options), None),
        };
        let mut watch = Watch::default();
        watch.is_muted = broker.is_for_plug_ins;

        let memory = engine.memory();
        let map = options.memory_map();
        let testing = Testing { collects_often: options.scavenge_a_lot, poisons_eden: options.check_tiers };
        let tuning = Tuning {
            fills_nursery: options.nursery_size.is_some(),
            survivor_ratio: options.survivor_ratio,
            tenuring_threshold: options.tenuring_threshold,
        };
        let native_area = match options.rehearsal {
            Some(_) => layout::IMAGE_BLOCKS..layout::METADATA,
            None => map.native_area..map.size as Address,
        };
        let vm = Vm {
            memory,
            started: host.nanos(),
            is_running: false,
            classes: ClassTable::new(memory, map),
            heap: Heap::new(memory, &map, tuning, testing),
            native_area: NativeArea::new(memory, native_area),
            scheduler: Scheduler::new(memory, host.clone(), &options),
            interpreter: Interpreter::new(memory, &options),
            code: CodeCache::default(),
            broker,
            least_footprint: None,
            watch,
            stepping: Stepping::default(),
            latest_search: Cell::new(None),
            handles: Handles::default(),
            interned_strings: FxHashMap::default(),
            reference_maps: ReferenceMaps::default(),
            freezing_plan: None,
            spinning: Spinning::default(),
            natives,
            boot_finder: None,
            probes,
            modifiers,
            java_plug_ins,
            awaited_plug_ins,
            worlds: Worlds::default(),
            errands: Errands::default(),
            marks: Marks(memory),
            extension: Box::new(()),
            options,
            host,
            engine,
        };
        memory.write(global::ORIGIN, (vm.origin() >> 32) as u32);
        Ok(vm)
    }

    /// Its settings.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Its heap, for the sizes and the counts.
    pub fn heap(&self) -> &Heap {
        &self.heap
    }

    /// Its threads.
    #[inline]
    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    /// Its threads, for a native that blocks or wakes one.
    #[inline]
    pub fn scheduler_mut(&mut self) -> &mut Scheduler {
        &mut self.scheduler
    }

    /// The thread that runs.
    #[inline]
    pub fn current_thread(&self) -> ThreadId {
        self.scheduler.current_thread()
    }

    /// What `Thread.getName` gives.
    pub fn thread_name(&self, thread: ThreadId) -> String {
        self.name_of_thread(self.scheduler.thread_object(thread))
    }

    /// Nanoseconds since the VM was made.
    pub fn uptime(&self) -> u64 {
        self.host.nanos() - self.started
    }

    /// Stores what the natives need of the world. There is room for one value.
    pub fn set_extension(&mut self, value: impl Any) {
        self.extension = Box::new(value);
    }

    /// What [`set_extension`](Vm::set_extension) has stored.
    pub fn extension<T: Any>(&self) -> &T {
        self.extension.downcast_ref().expect("the extension has been set")
    }

    pub(crate) fn has_directive(&self, method: MethodId, directive: Directive) -> bool {
        let method = &self[method];
        !self.broker.is_for_plug_ins
            && self.options.compile_commands.apply_to(
                directive,
                &self[method.class].name,
                &method.name,
                &method.descriptor,
            )
    }
}

impl Deref for Vm {
    type Target = ClassTable;

    #[inline]
    fn deref(&self) -> &ClassTable {
        &self.classes
    }
}
