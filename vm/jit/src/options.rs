//! The settings of one VM. Most concern the tiers, which may read them. `flags` has the `-XX:` flags that set them.

mod assembly_target;
mod compile_command;
mod flags;
mod intrinsic_names;
mod rehearsal;

pub use assembly_target::AssemblyTarget;
pub use compile_command::{CompileCommands, Directive};
pub use flags::{Flag, FlagError, FlagValue, parse_size};
pub use intrinsic_names::names_intrinsic;
pub use rehearsal::{DeferredClass, Rehearsal};
use siphon_layout::{MemoryMap, NURSERY_SIZE};

/// What a VM is started with. [`Options::FLAGS`] lists the fields that a `-XX:` flag sets.
#[derive(Clone, Debug)]
pub struct Options {
    /// `-Xmx`, in bytes.
    pub heap_size: u64,
    /// `-Xmn`, in bytes: eden and both survivor spaces. Without it, the size suits the heap's.
    pub nursery_size: Option<u64>,
    /// How many times larger eden is than one survivor space.
    pub survivor_ratio: u32,
    /// `-XX:MaxTenuringThreshold`: how many young collections an object may survive without being promoted.
    pub tenuring_threshold: u8,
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
    /// `-XX:+ClassUnloading`
    pub class_unloading: bool,
    /// How many bytes of Java stack may have host frames at once. The host stack must be about six times
    /// this: 64 KiB suits a browser's Worker.
    pub host_stack_budget: u32,
    /// `Vm::run` returns after about this many nanoseconds, if the host wants it to.
    pub yield_interval: Option<u64>,
    /// Set if the VM runs to be saved as a boot image.
    pub rehearsal: Option<Rehearsal>,
    /// Whether the library's hot methods are taken ready compiled from the boot image.
    pub use_ahead_of_time_code: bool,
    /// `--enable-preview`: whether class files that use preview features may be loaded.
    pub enable_preview: bool,
    /// The classes of the plug-ins that are written in Java.
    pub plug_ins: Vec<String>,
    /// Whether those share the program's tiers, so that a tier may compile itself.
    pub bootstrap_plug_ins: bool,
    /// The names of the tiers to use, or `None` for all. `-Xint` is the empty list.
    pub tiers: Option<Vec<String>>,
    /// Of those, 0 leaves none, 1 to 3 the lowest, and 4 all.
    pub tiered_stop_at_level: u32,
    /// If false, only the highest is left.
    pub tiered_compilation: bool,
    /// Whether tiers may inline what nobody has told them to.
    pub inline: bool,
    /// Whether tiers may do without objects that do not escape.
    pub do_escape_analysis: bool,
    /// Whether loops may be vectorized. HotSpot's vectorizer is called SuperWord.
    pub use_super_word: bool,
    /// Whether tiers may use Wasm's `relaxed_madd` for `Math.fma`. The VM turns it off if its engine might not fuse.
    pub use_fma: bool,
    /// Whether compiled code may have the receivers of its calls sampled, and be compiled again for them.
    pub sample_receivers: bool,
    /// `-Xcomp` is 0.
    pub compile_threshold: u32,
    /// `-Xbatch` is false.
    pub background_compilation: bool,
    /// The names of the probes to use, or `None` for all.
    pub probes: Option<Vec<String>>,
    /// The names of the frame modifiers to use, or `None` for all.
    pub frame_modifiers: Option<Vec<String>>,
    /// The name of the [`Policy`](crate::Policy) that says what to compile when.
    pub policy: String,
    /// What the user has said of single methods, with `-XX:CompileCommand`.
    pub compile_commands: CompileCommands,
    /// `-XX:DisablePass`. It is for each tier to leave these out.
    pub disabled_passes: Vec<String>,
    /// `-XX:DisableIntrinsic`, with names such as `Math::sqrt`.
    pub disabled_intrinsics: Vec<String>,
    /// Whether to check what the tiers emit, and stop at the first mistake.
    pub check_tiers: bool,
    /// Whether a flag has set that. If none has, a tier that is written in Java turns it on.
    pub is_check_tiers_given: bool,
    /// The path of the event log, or nothing.
    pub event_log: String,
    /// Leaves the class library's methods and classes out of all that is printed.
    pub hide_library: bool,
    /// Prints each compilation and each deoptimization, and each call that meets a second or a third class.
    pub print_compilation: bool,
    /// Prints why each call was inlined, or why not.
    pub print_inlining: bool,
    /// Prints each use of an intrinsic, and why one was declined.
    pub print_intrinsics: bool,
    /// Prints why each allocation has stayed in optimized code, or that it has gone.
    pub print_escape_analysis: bool,
    /// Prints the same of each check.
    pub print_checks: bool,
    /// Prints which inner loops have vectors, and why the others have none.
    pub print_loops: bool,
    /// Prints a tier's graph after each pass that has changed it.
    pub print_ir: bool,
    /// Prints the Wasm of each compiled method.
    pub print_wasm: bool,
    /// Prints the machine code of each compiled method, and puts it in the event log.
    pub print_assembly: bool,
    /// The architecture whose machine code `print_assembly` shows.
    pub assembly_target: AssemblyTarget,
    /// Lists the `-XX:` flags with their values.
    pub print_flags_final: bool,
    /// Has the engine count the Wasm instructions that run, for a plug-in to read.
    pub meter_fuel: bool,
    /// Collects garbage very often, to test the VM.
    pub scavenge_a_lot: bool,
    /// Deoptimizes and switches threads very often, to test the VM.
    pub deoptimize_a_lot: bool,
    /// Makes a tier panic at this bci, to test the VM. Zero is never.
    pub crash_tier_at: u32,
}

impl Options {
    /// Where the heap ends, and how much linear memory the VM needs.
    pub fn memory_map(&self) -> MemoryMap {
        MemoryMap::new(
            self.heap_size,
            self.nursery_size.unwrap_or(NURSERY_SIZE.into()),
            self.native_area_size,
        )
    }
}

impl Options {
    /// Whether any kind of [`Remark`](crate::Remark) is printed.
    pub fn prints_remarks(&self) -> bool {
        self.print_escape_analysis || self.print_checks || self.print_loops
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            heap_size: 2 << 30,
            nursery_size: None,
            survivor_ratio: 2,
            tenuring_threshold: 1,
            stack_size: 8 << 20,
            native_area_size: 2 << 30,
            code_cache_size: 240 << 20,
            metaspace_size: 512 << 20,
            stack_trace_depth: 1024,
            finalization: true,
            class_unloading: true,
            host_stack_budget: 16 << 20,
            yield_interval: None,
            rehearsal: None,
            use_ahead_of_time_code: true,
            enable_preview: false,
            plug_ins: Vec::new(),
            bootstrap_plug_ins: false,
            tiers: None,
            tiered_stop_at_level: 4,
            tiered_compilation: true,
            inline: true,
            do_escape_analysis: true,
            use_super_word: true,
            use_fma: true,
            sample_receivers: true,
            compile_threshold: 1000,
            background_compilation: true,
            probes: None,
            frame_modifiers: None,
            policy: "tiered".into(),
            compile_commands: CompileCommands::default(),
            disabled_passes: Vec::new(),
            disabled_intrinsics: Vec::new(),
            check_tiers: false,
            is_check_tiers_given: false,
            event_log: String::new(),
            hide_library: false,
            print_compilation: false,
            print_inlining: false,
            print_intrinsics: false,
            print_escape_analysis: false,
            print_checks: false,
            print_loops: false,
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
