//! The settings of one VM. Most concern the tiers, which may read them. `flags` has the `-XX:` flags that set them.

mod assembly_target;
mod compile_command;
mod flags;
mod rehearsal;

pub use assembly_target::AssemblyTarget;
pub use compile_command::{CompileCommands, Directive};
pub use flags::{Flag, FlagError, FlagValue, parse_size};
pub use rehearsal::{DeferredClass, Rehearsal};
use siphon_layout::MemoryMap;

#[derive(Clone, Debug)]
pub struct Options {
    /// `-Xmx`, in bytes.
    pub heap_size: u64,
    /// `-Xss`, in bytes. A stack starts small, and grows up to this.
    pub stack_size: u64,
    /// Room for Java stacks and off-heap memory, in bytes.
    pub native_area_size: u64,
    /// `-XX:ReservedCodeCacheSize`: about how many bytes compiled code may take, with its sites.
    pub code_cache_size: u64,
    /// `-XX:MaxMetaspaceSize`: how many bytes the class files and their members may take, outside linear memory.
    pub metaspace_size: u64,
    /// How many frames an exception keeps.
    pub stack_trace_depth: usize,
    /// Whether `finalize` methods run.
    pub finalization: bool,
    /// How many bytes of Java stack may have host frames at once. The host stack must be about six times
    /// this: 64 KiB suits a browser's Worker.
    pub host_stack_budget: u32,
    /// `Vm::run` returns after about this many nanoseconds, if the host wants it to.
    pub yield_interval: Option<u64>,
    /// Set if the VM runs to be saved as a boot image.
    pub rehearsal: Option<Rehearsal>,
    pub use_ahead_of_time_code: bool,
    pub enable_preview: bool,
    /// The names of the tiers to use, or `None` for all. `-Xint` is the empty list.
    pub tiers: Option<Vec<String>>,
    /// `-Xcomp` is 0.
    pub compile_threshold: u32,
    /// `-Xbatch` is false.
    pub background_compilation: bool,
    /// Like `tiers`, as is the next.
    pub probes: Option<Vec<String>>,
    pub frame_modifiers: Option<Vec<String>>,
    pub policy: String,
    pub compile_commands: CompileCommands,
    pub disabled_passes: Vec<String>,
    pub disabled_intrinsics: Vec<String>,
    pub check_tiers: bool,
    /// The path of the event log, or nothing.
    pub event_log: String,
    pub print_compilation: bool,
    pub print_inlining: bool,
    pub print_intrinsics: bool,
    pub print_ir: bool,
    pub print_wasm: bool,
    pub print_assembly: bool,
    pub assembly_target: AssemblyTarget,
    pub print_flags_final: bool,
    pub meter_fuel: bool,
    pub scavenge_a_lot: bool,
    pub deoptimize_a_lot: bool,
    pub crash_tier_at: u32,
}

impl Options {
    /// Where the heap ends, and how much linear memory the VM needs.
    pub fn memory_map(&self) -> MemoryMap {
        MemoryMap::new(self.heap_size, self.native_area_size)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            heap_size: 2 << 30,
            stack_size: 8 << 20,
            native_area_size: 2 << 30,
            code_cache_size: 240 << 20,
            metaspace_size: 512 << 20,
            stack_trace_depth: 1024,
            finalization: true,
            host_stack_budget: 16 << 20,
            yield_interval: None,
            rehearsal: None,
            use_ahead_of_time_code: true,
            enable_preview: false,
            tiers: None,
            compile_threshold: 1000,
            background_compilation: true,
            probes: None,
            frame_modifiers: None,
            policy: "tiered".into(),
            compile_commands: CompileCommands::default(),
            disabled_passes: Vec::new(),
            disabled_intrinsics: Vec::new(),
            check_tiers: false,
            event_log: String::new(),
            print_compilation: false,
            print_inlining: false,
            print_intrinsics: false,
            print_ir: false,
            print_wasm: false,
            print_assembly: false,
            assembly_target: AssemblyTarget::default(),
            print_flags_final: false,
            meter_fuel: false,
            scavenge_a_lot: false,
            deoptimize_a_lot: false,
            crash_tier_at: 0,
        }
    }
}
