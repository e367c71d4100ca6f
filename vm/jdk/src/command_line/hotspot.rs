//! HotSpot's options that Siphon does not obey. Start-up scripts are full of them.
//!
//! Invariant: one that would change what a program does is refused. The rest only tune or observe HotSpot, and are
//! ignored with a warning.

use super::java_flags::{Value, Written};

/// Whole options, or the starts of options that carry a value.
const TUNING_OPTIONS: &str = "-Xcheck:jni -Xdebug -Xfuture -Xlog -Xmaxf -Xminf -Xnoagent -Xprof \
    -Xshare: -Xverify -debug -green -noverify -splash: -verbose: -verify --illegal-access=";

/// The starts of `-XX:` flags' names. HotSpot has about a thousand, which differ between versions and processors.
const TUNING_FAMILIES: &str = "\
    AbortVMOn Adaptive Adjust Aggressive Align Allocate Allow Always AOT Archive Array Async Auto Avg AVX BCEA \
    BlockLayout BootstrapJVMCI BytecodeVerification C1 CaptureBailout Check CI ClassUnloadingWith Clip CMS Code \
    CompactStrings Compil CompressedClass ConcGC ConditionalMove Contended ControlIntrinsic CrashOn Create Debug Defer \
    Delay Deoptimize Diagnose Disable DisplayVM DoEscape DoJVMTI Dominator DontCompile DTrace Dump Duplicate \
    DynamicDump Eager Eliminate Enable Epsilon Error Escape Estimate ExitOn ExplicitGC Extensive ExtraShared \
    FlightRecorder Fold Force FreqInline FullGC G1 GC Guaranteed Handshake Heap Idealize IgnoreEmpty Implicit Incre \
    Init Inject Inline Intel Inter JavaMonitors JavaPriority JVMCI LargePage LibJVMCI Lightweight LiveNode LoadExec \
    LockingMode Log Loop Mark Max Merge Metaspace MethodFlushing Min Monitor MultiArray NativeMemory Never New Nmethod \
    No NUMA NumberOf Object Old OmitStackTrace On Opt Par Pause Per PLAB Pre Print Profile Promoted PS Queued \
    RangeCheck Reassociate Record Reduce References Repeat Replay RequireShared Reserved Resize Restore Restrict \
    Rewrite Safepoint ScavengeRoots Segmented Serialize ServiceThread Shared Shenandoah Show Shrink Skip Soft Spec \
    Split Stack Start Stress String SuperWord Suppress Survivor Sweeper SymbolTable Target Tenured THP ThreadPriority \
    Threshold Tier TimerSlack TLAB Trace Tracked TrapBased Trim Trust TypeProfile Unguard Unlock Use Value Verify \
    VMContinuations VMThread WorkStealing X86 Young Z";

/// Real flags that look like a slip of the finger for one that Siphon obeys.
const LOOKALIKES: &str =
    "CompilerThreadStackSize MetaspaceSize PrintCompilation2 VMThreadStackSize ZTenuringThreshold";

/// A flag, the way of writing it that changes nothing, and what it asks for otherwise.
const UNSUPPORTED_FLAGS: &[(&str, &str, &str)] = &[
    ("AbortVMOnException", "AbortVMOnException=", "aborting at an exception"),
    ("AllowParallelDefineClass", "-AllowParallelDefineClass", "defining a class twice"),
    (
        "DiagnoseSyncOnValueBasedClasses",
        "DiagnoseSyncOnValueBasedClasses=0",
        "checking the locking of values",
    ),
    ("ExecutingUnitTests", "-ExecutingUnitTests", "HotSpot's own tests"),
    ("hashCode", "hashCode=5", "other identity hash codes"),
    ("MallocLimit", "MallocLimit=", "limiting the VM's own memory"),
    ("ManagementServer", "-ManagementServer", "the management agent"),
    ("MaxRAMFraction", "", "fractions, which -XX:MaxRAMPercentage has replaced"),
    ("MinRAMFraction", "", "fractions, which -XX:MinRAMPercentage has replaced"),
    ("PauseAtExit", "-PauseAtExit", "pausing for a debugger"),
    ("PauseAtStartup", "-PauseAtStartup", "pausing for a debugger"),
    ("PrintFlagsInitial", "-PrintFlagsInitial", "listing flags except with -XX:+PrintFlagsFinal"),
    ("PrintSharedArchiveAndExit", "-PrintSharedArchiveAndExit", "HotSpot's archives"),
    ("RelaxAccessControlCheck", "-RelaxAccessControlCheck", "relaxing access checks"),
    ("ReplayCompiles", "-ReplayCompiles", "replaying HotSpot's compilations"),
    ("SelfDestructTimer", "SelfDestructTimer=0", "exiting after a time"),
    ("ShowCarrierFrames", "-ShowCarrierFrames", "more frames in stack traces"),
    ("ShowHiddenFrames", "-ShowHiddenFrames", "more frames in stack traces"),
    ("WhiteBoxAPI", "-WhiteBoxAPI", "HotSpot's own tests"),
];

/// Flags that libraries ask the diagnostic bean for, with the one value that is true of Siphon.
pub(super) const FIXED_FLAGS: &[(&str, Value, &str)] = &[
    ("UseCompressedOops", Value::Switch(true), "a reference takes 4 bytes"),
    ("UseCompressedClassPointers", Value::Switch(true), "so does an object's class"),
    ("ObjectAlignmentInBytes", Value::Number(8), "an object's size is a multiple of this"),
    ("CompactStrings", Value::Switch(true), "Latin-1 text takes a byte for each character"),
    ("OmitStackTraceInFastThrow", Value::Switch(false), "compiled code throws whole exceptions"),
    ("HeapDumpOnOutOfMemoryError", Value::Switch(false), "only the diagnostic bean dumps the heap"),
    ("UseG1GC", Value::Switch(false), "the collector is Siphon's own"),
    ("UseParallelGC", Value::Switch(false), "likewise"),
    ("UseSerialGC", Value::Switch(false), "likewise"),
    ("UseShenandoahGC", Value::Switch(false), "likewise"),
    ("UseZGC", Value::Switch(false), "likewise"),
];

pub(super) fn is_tuning_option(option: &str) -> bool {
    TUNING_OPTIONS.split(' ').any(|start| option.starts_with(start))
}

/// What an `-Xlog` option comes to, if all that it selects has a flag, and it is for the standard output.
pub(super) fn logging_flags(option: &str) -> Option<Vec<String>> {
    let mut parts = option.strip_prefix("-Xlog:")?.split(':');
    let selections = parts.next()?.split(',');
    let flag = |selection: &str| {
        let (tags, level) = selection.split_once('=').unwrap_or((selection, "info"));
        let sign = match level {
            "info" | "debug" | "trace" => '+',
            "off" | "warning" | "error" => '-',
            _ => return None,
        };
        let name = match tags {
            "gc" => "PrintGC",
            "gc*" | "gc+heap" | "gc+heap*" => "PrintGCDetails",
            "class+load" | "class+load*" | "class*" => "TraceClassLoading",
            "class+unload" | "class+unload*" => "TraceClassUnloading",
            _ => return None,
        };
        Some(format!("{sign}{name}"))
    };
    matches!(parts.next(), None | Some("" | "stdout")).then(|| selections.map(flag).collect())?
}

/// Whether the name could be a flag of HotSpot's.
pub(super) fn is_in_tuning_family(name: &str) -> bool {
    TUNING_FAMILIES.split(' ').any(|family| name.starts_with(family))
}

pub(super) fn is_lookalike(name: &str) -> bool {
    LOOKALIKES.split(' ').any(|lookalike| lookalike == name)
}

/// Whether the flag asks for what Siphon does anyway.
pub(super) fn is_in_effect(Written { text, name }: Written) -> bool {
    let is_written_as = |value: &Value| match value {
        Value::Switch(is_on) => text.starts_with(if *is_on { '+' } else { '-' }),
        other => text == format!("{name}={other}"),
    };
    let whole = text.trim_end_matches('0').strip_suffix('.').unwrap_or(text);
    FIXED_FLAGS.iter().any(|(fixed, value, _)| *fixed == name && is_written_as(value))
        || UNSUPPORTED_FLAGS.iter().any(|(_, harmless, _)| !text.is_empty() && *harmless == whole)
}

/// What the option asks for, if ignoring it would change what the program does.
pub(super) fn unsupported_feature(option: &str) -> Option<&'static str> {
    if matches!(option, "-Xshare:dump" | "-XX:AOTMode=create") {
        return Some("HotSpot's archives");
    }
    if let Some(flag) = option.strip_prefix("-XX:").map(Written::new) {
        let row = UNSUPPORTED_FLAGS.iter().find(|(name, ..)| *name == flag.name);
        return row.filter(|_| !is_in_effect(flag)).map(|&(.., feature)| feature);
    }
    match option.split_once([':', '/', '=']).unwrap_or((option, "")) {
        ("-agentlib" | "-agentpath", _) => Some("native agents"),
        (name, _) if name.starts_with("-Xrun") => Some("native agents"),
        ("-Xbootclasspath", rest) if !rest.starts_with("a:") => Some("replacing the library's classes"),
        ("-Djava.ext.dirs" | "-Djava.endorsed.dirs", folders) if !folders.is_empty() => {
            Some("extension folders, which the class path has replaced")
        }
        ("--patch-module", patch) if patch.starts_with("java.base=") => Some("patching java.base"),
        _ => None,
    }
}
