//! The `-XX:` flags, as one table. The type of a flag's field says how the flag is written.

use std::fmt;

use super::Options;

macro_rules! flags {
    ($($name:ident $field:ident $meaning:literal,)*) => {
        const FLAGS: &[Flag] = &[$(Flag {
            name: stringify!($name),
            meaning: $meaning,
            read: |options| options.$field.value(),
            write: |options, written| options.$field.set(written),
        }),*];
    };
}

flags! {
    PlugIns plug_ins "the classes of the plug-ins that are written in Java, separated by commas",
    BootstrapPlugIns bootstrap_plug_ins "let the program's tiers compile the plug-ins' own code too",
    Tiers tiers "the tiers to compile with, separated by commas",
    TieredStopAtLevel tiered_stop_at_level "of those tiers, 0 leaves none, 1 to 3 the lowest, and 4 all",
    TieredCompilation tiered_compilation "use every one of them, and not just the highest",
    Policy policy "the policy that says what to compile when",
    Probes probes "the probes to put in the interpreter, separated by commas",
    FrameModifiers frame_modifiers "what may rewrite a deoptimized frame, separated by commas",
    CompileThreshold compile_threshold
        "the calls after which a method is compiled; a loop takes ten times as many iterations",
    BackgroundCompilation background_compilation "go on interpreting while a method is being compiled",
    UseAheadOfTimeCode use_ahead_of_time_code "take the class library's hot methods ready compiled from the boot image",
    CompileCommand compile_commands "exclude, compileonly, inline, dontinline or log, a comma, and Class::method",
    Inline inline "let the tiers inline calls",
    SampleReceivers sample_receivers "find the frequent classes of megamorphic calls in hot code, and compile it again",
    UseSuperWord use_super_word "let the tiers vectorize loops",
    DoEscapeAnalysis do_escape_analysis "let the tiers do without objects that do not escape",
    UseFMA use_fma "compile Math.fma to one instruction, where the engine has it",
    DisablePass disabled_passes "the passes to leave out, separated by commas",
    DisableIntrinsic disabled_intrinsics "the intrinsics to leave out, such as Math::sqrt, separated by commas",
    ClassUnloading class_unloading "free the classes that nothing needs any more, with their code",
    CheckTiers check_tiers "check what the tiers emit, and stop at the first mistake",
    EventLog event_log "the file to write all events to, as JSON Lines",
    HideLibrary hide_library "print only what concerns the program's own methods and classes",
    PrintCompilation print_compilation "print each compilation and deoptimization, and calls that meet new classes",
    PrintInlining print_inlining "print why each call was inlined, or why not",
    PrintIntrinsics print_intrinsics "print each use of an intrinsic, and why one was declined",
    PrintEscapeAnalysis print_escape_analysis "print which allocations optimized code does without, and why others stay",
    PrintLoops print_loops "print which loops get vectors, and why others do not",
    PrintChecks print_checks "print which checks it does without, and why others stay",
    PrintIR print_ir "print a tier's graph after each pass that has changed it",
    PrintWasm print_wasm "print the Wasm of each compiled method",
    PrintAssembly print_assembly "print the machine code of each compiled method, and put it in the event log",
    AssemblyTarget assembly_target "x86_64 or aarch64, for PrintAssembly; without it, this machine",
    PrintFlagsFinal print_flags_final "list these flags with their values",
    MeterFuel meter_fuel "count the Wasm instructions that run, for a plug-in to read",
    ScavengeALot scavenge_a_lot "collect garbage very often, to test the VM",
    DeoptimizeALot deoptimize_a_lot "deoptimize and switch threads very often, to test the VM",
    CrashTierAt crash_tier_at "make a tier panic at this bytecode index, unless it is 0, to test the VM",
}

/// One `-XX:` flag.
pub struct Flag {
    /// Without the `-XX:`, such as `PrintCompilation`.
    pub name: &'static str,
    /// A phrase for the user, which says what it does.
    pub meaning: &'static str,
    read: fn(&Options) -> FlagValue,
    write: fn(&mut Options, Written) -> Result<(), FlagError>,
}

/// What a flag is set to. The variant says how it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlagValue {
    /// `-XX:+Name` or `-XX:-Name`.
    Switch(bool),
    /// `-XX:Name=1000`.
    Number(u32),
    /// `-XX:Name=text`.
    Text(String),
    /// `-XX:Name=one,two`, or what several uses of the flag have added up to.
    Names(Vec<String>),
}

/// Why [`Options::set_flag`] has refused a flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlagError {
    /// No flag in the table has this name.
    Unknown,
    /// The flag exists. The text says how to write it.
    Malformed(String),
    /// The flag exists, but this value of it means something only to HotSpot.
    Foreign,
}

impl Options {
    /// The table of flags that [`set_flag`](Options::set_flag) knows.
    pub const FLAGS: &[Flag] = FLAGS;

    /// The value of a flag, such as `CheckTiers`. `None` if no flag has that name.
    pub fn flag(&self, name: &str) -> Option<FlagValue> {
        FLAGS.iter().find(|flag| flag.name == name).map(|flag| (flag.read)(self))
    }

    /// Applies what follows `-XX:`, such as `+PrintCompilation` or `CompileThreshold=10`.
    pub fn set_flag(&mut self, text: &str) -> Result<(), FlagError> {
        let name = text.strip_prefix(['+', '-']).unwrap_or(text).split('=').next().unwrap_or_default();
        let flag = FLAGS.iter().find(|flag| flag.name == name).ok_or(FlagError::Unknown)?;
        self.is_check_tiers_given |= name == "CheckTiers";
        (flag.write)(self, Written { name, text })
    }
}

/// A number as HotSpot reads it: decimal or after `0x`, and with a unit if it likes, as in `64m`.
pub fn parse_size(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let shift =
        ['k', 'm', 'g', 't'].iter().position(|&unit| text.ends_with(unit)).map_or(0, |unit| 10 * (unit + 1));
    let number = if shift == 0 { &text } else { &text[..text.len() - 1] };
    let (digits, radix) = number.strip_prefix("0x").map_or((number, 10), |digits| (digits, 16));
    u64::from_str_radix(digits, radix).ok()?.checked_mul(1 << shift)
}

impl fmt::Display for FlagValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            FlagValue::Switch(is_on) => is_on.fmt(formatter),
            FlagValue::Number(number) => number.fmt(formatter),
            FlagValue::Text(text) => text.fmt(formatter),
            FlagValue::Names(names) => names.join(",").fmt(formatter),
        }
    }
}

/// A flag as the user wrote it, without the `-XX:`.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    name: &'a str,
    text: &'a str,
}

impl<'a> Written<'a> {
    /// What follows the `=`, as `parse` reads it. `form` is what it should look like.
    pub fn value<T>(self, form: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T, FlagError> {
        let value = self.text.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('='));
        value.and_then(parse).ok_or_else(|| self.malformed(&format!("-XX:{}={form}", self.name)))
    }

    fn names(self) -> Result<Vec<String>, FlagError> {
        self.value("NAME,NAME", |names| Some(names.split_terminator(',').map(str::to_owned).collect()))
    }

    fn malformed(self, form: &str) -> FlagError {
        FlagError::Malformed(format!("write -XX:{} as {form}", self.text))
    }
}

pub(super) trait Setting {
    fn value(&self) -> FlagValue;
    fn set(&mut self, written: Written) -> Result<(), FlagError>;
}

impl Setting for bool {
    fn value(&self) -> FlagValue {
        FlagValue::Switch(*self)
    }

    fn set(&mut self, written @ Written { name, text }: Written) -> Result<(), FlagError> {
        *self = match text.strip_suffix(name) {
            Some("+") => true,
            Some("-") => false,
            _ => return Err(written.malformed(&format!("-XX:+{name} or -XX:-{name}"))),
        };
        Ok(())
    }
}

impl Setting for u32 {
    fn value(&self) -> FlagValue {
        FlagValue::Number(*self)
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        written.value("NUMBER", |text| parse_size(text)?.try_into().ok()).map(|number| *self = number)
    }
}

impl Setting for String {
    fn value(&self) -> FlagValue {
        FlagValue::Text(self.clone())
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        written.value("NAME", Some).map(|text| *self = text.to_owned())
    }
}

/// Each use of the flag adds to the list.
impl Setting for Vec<String> {
    fn value(&self) -> FlagValue {
        FlagValue::Names(self.clone())
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        written.names().map(|names| self.extend(names))
    }
}

/// Each use of the flag replaces the list. Until the first, the VM chooses.
impl Setting for Option<Vec<String>> {
    fn value(&self) -> FlagValue {
        FlagValue::Names(self.clone().unwrap_or_default())
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        written.names().map(|names| *self = Some(names))
    }
}
