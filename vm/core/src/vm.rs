//! The state of one virtual machine. Each module adds its own methods to [`Vm`].

use std::any::Any;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::classes::{Invoker, Loader, LoaderConstraints, Module};
use crate::compiler::Compiler;
use crate::debugger::Debugger;
use crate::events::{Listener, Watch};
use crate::heap::{Heap, NativeArea};
use crate::interpreter::Routines;
use crate::known::Known;
use crate::layout::{self, MemoryMap};
use crate::threads::Scheduler;
use crate::value::Handles;
use crate::{
    Address, Class, ClassId, Engine, Field, FieldId, Host, LoaderId, Memory, Method, MethodId, ModuleId,
    Natives, Options, PlugIns, Ref, Result, Symbol,
};

pub struct Vm {
    pub memory: Memory,
    pub(crate) options: Options,
    pub(crate) host: Rc<dyn Host>,
    pub(crate) natives: Natives,
    pub(crate) listeners: Vec<Listener>,
    pub(crate) watch: Watch,
    pub(crate) debugger: Debugger,
    extension: Box<dyn Any>,
    started: u64,

    pub(crate) heap: Heap,
    pub(crate) native_area: NativeArea,
    pub(crate) handles: Handles,
    pub(crate) hash_state: u32,
    /// The root of each interned string.
    pub(crate) interned_strings: FxHashMap<Vec<u16>, Address>,

    pub(crate) known: Known,
    pub(crate) classes: PrimaryMap<ClassId, Class>,
    pub(crate) fields: PrimaryMap<FieldId, Field>,
    pub(crate) methods: PrimaryMap<MethodId, Method>,
    pub(crate) loaders: PrimaryMap<LoaderId, Loader>,
    pub(crate) modules: PrimaryMap<ModuleId, Module>,
    pub(crate) metadata_top: Address,
    /// What the classes that loaders have defined take outside linear memory, roughly.
    pub(crate) size_of_classes: usize,
    pub(crate) constraints: LoaderConstraints,
    /// By the calling method and bci.
    pub(crate) invokers: FxHashMap<(MethodId, u16), Result<Invoker>>,
    /// By the declaration and the descriptor of the call.
    pub(crate) polymorphic_methods: FxHashMap<(MethodId, Symbol), MethodId>,
    /// All that the dispatch cache has ever been told of method selection.
    pub(crate) selections: FxHashMap<(Address, Address), Address>,

    pub(crate) routines: Routines,
    pub(crate) scheduler: Scheduler,
    pub(crate) compiler: Compiler,
}

impl Vm {
    /// A VM with the library's first classes loaded, and no thread. The engine's memory must be zeroed, and have
    /// the size that [`MemoryMap`] gives for these options.
    pub fn new(
        options: Options,
        host: Rc<dyn Host>,
        engine: Rc<dyn Engine>,
        natives: Natives,
        plug_ins: PlugIns,
    ) -> Result<Vm, String> {
        let mut vm = Vm::empty(options, host, engine, natives, plug_ins)?;
        vm.add_java_base();
        vm.add_loader(Ref::NULL);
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
        natives.plugged_in = plug_ins.natives.take();
        let (memory, map) = (engine.memory(), MemoryMap::new(&options));
        let native_area = match options.rehearsal {
            Some(_) => layout::IMAGE_BLOCKS..layout::METADATA,
            None => map.native_area..map.size as Address,
        };
        let vm = Vm {
            memory,
            natives,
            listeners: Vec::new(),
            watch: Watch::new(&plug_ins),
            debugger: Debugger::default(),
            extension: Box::new(()),
            started: host.nanos(),
            heap: Heap::new(memory, &map, &options),
            native_area: NativeArea::new(native_area),
            handles: Handles::default(),
            hash_state: 0x2545_f491,
            interned_strings: FxHashMap::default(),
            known: Known::default(),
            classes: PrimaryMap::new(),
            fields: PrimaryMap::new(),
            methods: PrimaryMap::new(),
            loaders: PrimaryMap::new(),
            modules: PrimaryMap::new(),
            metadata_top: layout::METADATA,
            size_of_classes: 0,
            constraints: LoaderConstraints::default(),
            invokers: FxHashMap::default(),
            polymorphic_methods: FxHashMap::default(),
            selections: FxHashMap::default(),
            routines: Routines::default(),
            scheduler: Scheduler::default(),
            compiler: Compiler::new(engine, plug_ins, &options),
            host,
            options,
        };
        vm.publish_origin();
        Ok(vm)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What compiled code has used under `-XX:+MeterFuel`, if the engine can count that.
    pub fn fuel_used(&self) -> Option<u64> {
        self.compiler.engine.fuel_used()
    }

    /// Nanoseconds since the VM was made.
    pub fn uptime(&self) -> u64 {
        self.host.nanos() - self.started
    }

    /// Stores what the natives need of the world. There is room for one value.
    pub fn set_extension(&mut self, value: impl Any) {
        self.extension = Box::new(value);
    }

    pub fn extension<T: Any>(&self) -> &T {
        self.extension.downcast_ref().expect("the extension has been set")
    }
}

macro_rules! tables {
    ($($table:ident: $key:ty => $entry:ty,)*) => {$(
        impl Index<$key> for Vm {
            type Output = $entry;

            #[inline]
            fn index(&self, key: $key) -> &$entry {
                &self.$table[key]
            }
        }

        impl IndexMut<$key> for Vm {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut $entry {
                &mut self.$table[key]
            }
        }
    )*};
}

tables! {
    classes: ClassId => Class,
    fields: FieldId => Field,
    methods: MethodId => Method,
}
