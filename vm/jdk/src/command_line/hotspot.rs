//! Options that tune or observe HotSpot. Start-up scripts are full of them, so they are ignored
//! with a warning instead of being refused.

/// Whole options, or the starts of options that carry a value.
const OPTIONS: &[&str] = &[
    "-Xcheck:jni", "-Xdebug", "-Xfuture", "-Xlog", "-Xmaxf", "-Xminf", "-Xmn", "-Xnoagent", "-Xnoclassgc", "-Xrs",
    "-Xshare:", "-splash:", "-verbose:", "-noverify", "-Xverify", "--finalization=",
];

/// The starts of `-XX:` flags' names. HotSpot has more than a thousand, in a few families.
const FLAG_FAMILIES: &str = "\
    ActiveProcessor Allocate AllowParallel AlwaysPre AOT ArchiveClasses AutoBox AutoCreate Background \
    BytecodeVerification C1 CICompiler CMS CodeCache CompactStrings CompileCommand CompileOnly CompileThresholdScaling \
    CompressedClass ConcGC CrashOn CreateCoredump Debug DisableAttach DisableExplicitGC DisableIntrinsic DoEscape \
    Eliminate Enable ErrorFile ExitOn ExplicitGC FlightRecorder FreqInline G1 GC HeapDump Ignore Initial Initiating \
    Inline Log Loop Max Metaspace Min NativeMemory NewRatio NewSize NumberOfGC OldSize OmitStackTrace On Optimize \
    Parallel Perf PermSize PrintAssembly PrintClass PrintCommandLine PrintFlags PrintGC PrintHeap PrintInlining \
    PrintTenuring PrintVM PrintWarnings Reserved Restrict Segmented Shared Shenandoah Show Soft StartFlight \
    StringTable SurvivorRatio Target ThreadPriority ThreadStack Tier0 Tier2 Tier3 Tier4 Tiered TLAB TypeProfile \
    Unlock Use Verify Z";

pub(super) fn is_tuning_option(option: &str) -> bool {
    OPTIONS.iter().any(|start| option.starts_with(start))
}

pub(super) fn is_tuning_flag(name: &str) -> bool {
    FLAG_FAMILIES.split(' ').any(|family| name.starts_with(family))
}

/// Ignoring these would change what the program does, so they are refused.
pub(super) fn unsupported_feature(option: &str) -> Option<&'static str> {
    match option.split([':', '/']).next()? {
        "-agentlib" | "-agentpath" | "-javaagent" | "-Xrunjdwp" => Some("agents"),
        "-Xbootclasspath" => Some("adding to the boot class path"),
        _ => None,
    }
}
