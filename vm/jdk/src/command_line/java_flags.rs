//! HotSpot's `-XX:` flags that a program can feel, and that Siphon obeys under the same names.
//!
//! They are one table, from which come their parsing, `-XX:+PrintFlagsFinal` and the diagnostic bean's answers.
//! The type of a flag's field says how the flag is written.

use std::fmt;

use siphon_core::{FlagError, parse_size};

macro_rules! flags {
    ($($name:ident $field:ident: $type:ty = $default:expr, $meaning:literal;)*) => {
        /// When the command line has been read, each holds the value that is in effect.
        #[derive(Clone, Debug)]
        pub(crate) struct JavaFlags {
            $(pub $field: $type,)*
        }

        impl Default for JavaFlags {
            fn default() -> JavaFlags {
                JavaFlags { $($field: $default,)* }
            }
        }

        impl JavaFlags {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// Applies what follows `-XX:`.
            pub fn set(&mut self, written: Written) -> Result<(), FlagError> {
                match written.name {
                    $(stringify!($name) => self.$field.set(written),)*
                    _ => Err(FlagError::Unknown),
                }
            }

            pub fn rows(&self) -> Vec<Row> {
                vec![$(Row { name: stringify!($name), value: self.$field.value(), meaning: $meaning }),*]
            }
        }
    };
}

flags! {
    MaxHeapSize max_heap_size: u64 = 0, "the most bytes in the heap, as -Xmx sets";
    InitialHeapSize initial_heap_size: u64 = 0, "raises the default of MaxHeapSize, as -Xms does";
    MinHeapSize min_heap_size: u64 = 0, "does the same";
    NewSize new_size: u64 = 0, "the bytes in the nursery, as -Xmn sets";
    MaxNewSize max_new_size: u64 = 0, "does the same, and wins, since the nursery never grows";
    SurvivorRatio survivor_ratio: i32 = 2, "how many times larger eden is than one survivor space";
    MaxTenuringThreshold max_tenuring_threshold: i32 = 1, "the young collections that an object survives before the next promotes it";
    MaxRAM max_ram: u64 = 0, "the bytes of memory that the percentages refer to, unless it is 0";
    MaxRAMPercentage max_ram_percentage: f64 = 25.0, "if given, MaxHeapSize as a share of the memory";
    MinRAMPercentage min_ram_percentage: f64 = 50.0, "the same, where that comes to less than 125 MB";
    ErgoHeapSizeLimit ergo_heap_size_limit: u64 = 0, "limits the default of MaxHeapSize, unless it is 0";
    MaxDirectMemorySize max_direct_memory_size: u64 = 0, "if given, the most bytes in direct buffers";
    MaxMetaspaceSize max_metaspace_size: u64 = 0, "about the most bytes of classes";
    ThreadStackSize thread_stack_size: u64 = 0, "the most KiB in a thread's stack, as -Xss sets";
    ReservedCodeCacheSize reserved_code_cache_size: u64 = 0, "about the most bytes of compiled code";
    ActiveProcessorCount active_processor_count: i32 = -1, "the number of processors to report, if above 0";
    UseContainerSupport use_container_support: bool = true, "heed a container's limits on memory and processors";
    ExitOnOutOfMemoryError exit_on_out_of_memory: bool = false, "exit with 3 when the heap runs out";
    CrashOnOutOfMemoryError crash_on_out_of_memory: bool = false, "exit with 134 when the heap runs out";
    OnOutOfMemoryError on_out_of_memory: Vec<String> = Vec::new(), "shell commands to run when the heap first runs out";
    DisableExplicitGC disable_explicit_gc: bool = false, "make System.gc do nothing";
    AutoBoxCacheMax auto_box_cache_max: i32 = 127, "the greatest Integer that valueOf caches";
    StackTraceInThrowable stack_trace_in_throwable: bool = true, "give exceptions a stack trace";
    MaxJavaStackTraceDepth max_stack_trace_depth: u64 = 1024, "the most frames in it, or 0 for all";
    ShowCodeDetailsInExceptionMessages show_code_details: bool = true, "say what was null in a NullPointerException";
    ReduceSignalUsage reduce_signal_usage: bool = false, "leave signals to the system, as -Xrs does";
    PrintGC print_gc: bool = false, "print each collection, as -Xlog:gc does";
    PrintGCDetails print_gc_details: bool = false, "and what it does to each space, as -Xlog:gc* does";
    Agent agent_classes: Vec<String> = Vec::new(), "an agent on the class path, as CLASS or CLASS=OPTIONS, which needs no jar";
    TraceClassLoading trace_class_loading: bool = false, "print each class that is loaded or unloaded, as -verbose:class does";
    TraceClassUnloading trace_class_unloading: bool = false, "print only those unloaded, as -Xlog:class+unload does";
    IgnoreUnrecognizedVMOptions ignore_unrecognized: bool = false, "pass over unknown -X and -XX: options";
    PrintWarnings print_warnings: bool = true, "warn of each option that is ignored";
}

/// A flag as it is reported.
pub(crate) struct Row {
    pub name: &'static str,
    pub value: Value,
    pub meaning: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Switch(bool),
    Number(i64),
    Percentage(f64),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Switch(is_on) => is_on.fmt(formatter),
            Value::Number(number) => number.fmt(formatter),
            Value::Percentage(percentage) => percentage.fmt(formatter),
            Value::Text(text) => text.fmt(formatter),
        }
    }
}

/// A flag as the user wrote it, without the `-XX:`.
#[derive(Clone, Copy)]
pub(crate) struct Written<'a> {
    pub text: &'a str,
    pub name: &'a str,
}

impl<'a> Written<'a> {
    pub fn new(text: &'a str) -> Written<'a> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        Written { text, name: unsigned.split(['=', ':']).next().unwrap_or(unsigned) }
    }

    /// What follows the `=`, as `parse` reads it. `form` is what it should look like.
    fn value<T>(self, form: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T, FlagError> {
        let value = self.text.strip_prefix(self.name).and_then(|rest| rest.strip_prefix('='));
        value.and_then(parse).ok_or_else(|| self.malformed(&format!("-XX:{}={form}", self.name)))
    }

    fn malformed(self, form: &str) -> FlagError {
        FlagError::Malformed(format!("write -XX:{} as {form}", self.text))
    }
}

trait Setting {
    fn value(&self) -> Value;
    fn set(&mut self, written: Written) -> Result<(), FlagError>;
}

impl Setting for bool {
    fn value(&self) -> Value {
        Value::Switch(*self)
    }

    fn set(&mut self, written @ Written { text, name }: Written) -> Result<(), FlagError> {
        *self = match text.strip_suffix(name) {
            Some("+") => true,
            Some("-") => false,
            _ => return Err(written.malformed(&format!("-XX:+{name} or -XX:-{name}"))),
        };
        Ok(())
    }
}

impl Setting for u64 {
    fn value(&self) -> Value {
        Value::Number(i64::try_from(*self).unwrap_or(i64::MAX))
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        *self = written.value("SIZE", parse_size)?;
        Ok(())
    }
}

impl Setting for i32 {
    fn value(&self) -> Value {
        Value::Number((*self).into())
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        let magnitude = |text: &str| i32::try_from(parse_size(text)?).ok();
        *self = written.value("NUMBER", |text| match text.strip_prefix('-') {
            Some(digits) => magnitude(digits).map(|number| -number),
            None => magnitude(text),
        })?;
        Ok(())
    }
}

impl Setting for f64 {
    fn value(&self) -> Value {
        Value::Percentage(*self)
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        let parse = |text: &str| text.parse().ok().filter(|share| (0.0..=100.0).contains(share));
        *self = written.value("PERCENTAGE, from 0 to 100", parse)?;
        Ok(())
    }
}

/// Each use of the flag adds a line.
impl Setting for Vec<String> {
    fn value(&self) -> Value {
        Value::Text(self.join("\n"))
    }

    fn set(&mut self, written: Written) -> Result<(), FlagError> {
        self.push(written.value("TEXT", Some)?.to_owned());
        Ok(())
    }
}
