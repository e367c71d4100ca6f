//! The settings of one VM, and the `-XX:` flags that set them.

#[derive(Clone, Debug)]
pub struct Options {
    /// `-Xmx`, in bytes.
    pub heap_size: u64,
    /// `-Xss`, in bytes. A stack starts small, and grows up to this.
    pub stack_size: u64,
    /// Room for Java stacks and off-heap memory, in bytes.
    pub native_area_size: u64,
    /// How many bytes of Java stack may have host frames at once. The host stack must be about six times
    /// this: 64 KiB suits a browser's Worker.
    pub host_stack_budget: u32,
    /// [`Vm::run`](crate::Vm::run) returns after about this many nanoseconds, if the host wants it to.
    pub yield_interval: Option<u64>,
    pub enable_preview: bool,
    /// The names of the tiers to use, or `None` for all. `-Xint` is the empty list.
    pub tiers: Option<Vec<String>>,
    /// `-Xcomp` is 0.
    pub compile_threshold: u32,
    /// `-Xbatch` is false.
    pub background_compilation: bool,
    pub print_compilation: bool,
    pub scavenge_a_lot: bool,
    pub deoptimize_a_lot: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            heap_size: 2 << 30,
            stack_size: 4 << 20,
            native_area_size: 2 << 30,
            host_stack_budget: 16 << 20,
            yield_interval: None,
            enable_preview: false,
            tiers: None,
            compile_threshold: 1000,
            background_compilation: true,
            print_compilation: false,
            scavenge_a_lot: false,
            deoptimize_a_lot: false,
        }
    }
}

/// One `-XX:` flag.
pub struct Flag {
    pub name: &'static str,
    pub meaning: &'static str,
    field: Setting,
}

enum Setting {
    Switch(fn(&mut Options) -> &mut bool),
    Number(fn(&mut Options) -> &mut u32),
    Names(fn(&mut Options) -> &mut Option<Vec<String>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlagError {
    Unknown,
    /// The flag exists. The text says how to write it.
    Malformed(String),
}

impl Options {
    pub const FLAGS: &[Flag] = &[
        Flag {
            name: "Tiers",
            meaning: "the tiers to compile with, separated by commas",
            field: Setting::Names(|options| &mut options.tiers),
        },
        Flag {
            name: "CompileThreshold",
            meaning: "the calls after which a method is compiled; a loop takes ten times as many iterations",
            field: Setting::Number(|options| &mut options.compile_threshold),
        },
        Flag {
            name: "BackgroundCompilation",
            meaning: "go on interpreting while a method is being compiled",
            field: Setting::Switch(|options| &mut options.background_compilation),
        },
        Flag {
            name: "PrintCompilation",
            meaning: "print each compilation and deoptimization",
            field: Setting::Switch(|options| &mut options.print_compilation),
        },
        Flag {
            name: "ScavengeALot",
            meaning: "collect garbage very often, to test the VM",
            field: Setting::Switch(|options| &mut options.scavenge_a_lot),
        },
        Flag {
            name: "DeoptimizeALot",
            meaning: "deoptimize and switch threads very often, to test the VM",
            field: Setting::Switch(|options| &mut options.deoptimize_a_lot),
        },
    ];

    /// Applies what follows `-XX:`, such as `+PrintCompilation` or `CompileThreshold=10`.
    pub fn set_flag(&mut self, text: &str) -> Result<(), FlagError> {
        let (written, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        let name = written.strip_prefix(['+', '-']).unwrap_or(written);
        let flag = Self::FLAGS.iter().find(|flag| flag.name == name).ok_or(FlagError::Unknown)?;
        let malformed = |form: &str| FlagError::Malformed(format!("write -XX:{text} as {form}"));
        match (&flag.field, name.len() < written.len(), value) {
            (Setting::Switch(field), true, None) => *field(self) = written.starts_with('+'),
            (Setting::Switch(_), ..) => return Err(malformed(&format!("-XX:+{name} or -XX:-{name}"))),
            (Setting::Number(field), false, Some(value)) if let Ok(number) = value.parse() => {
                *field(self) = number;
            }
            (Setting::Number(_), ..) => return Err(malformed(&format!("-XX:{name}=NUMBER"))),
            (Setting::Names(field), false, Some(value)) => {
                *field(self) = Some(value.split_terminator(',').map(str::to_owned).collect());
            }
            (Setting::Names(_), ..) => return Err(malformed(&format!("-XX:{name}=NAME,NAME"))),
        }
        Ok(())
    }
}
