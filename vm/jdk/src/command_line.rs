//! The command line of `java`, which both hosts accept.
//!
//! Options come first, from `JAVA_TOOL_OPTIONS`, `JDK_JAVA_OPTIONS` and the arguments, in that order. They end with
//! what is to run, and all that follows belongs to the program. `_JAVA_OPTIONS` has the last word. Most options reach
//! the class library as system properties, which is how HotSpot passes them too.

mod argument_files;
mod assertions;
mod hotspot;
mod java_flags;
mod limits;
mod machine;
mod parser;
mod program;
mod spelling;
mod vm_options;

use std::{fmt, io};

use siphon_core::{Cx, FlagValue, Options, Pending};

pub(crate) use self::assertions::Assertions;
use self::java_flags::JavaFlags;
pub(crate) use self::java_flags::{Row as FlagRow, Value as FlagState};
use crate::os::{Descriptor, OperatingSystem};

/// What the user asked for.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    /// What to run or print.
    pub action: Action,
    /// The program's own arguments.
    pub arguments: Vec<String>,
    /// Lets a host boot a VM before it knows what to run. The main thread awaits this once it has booted, and
    /// the answer replaces the name in [`Action::RunClass`] and the arguments.
    pub late_program: Option<fn(&mut Cx) -> Pending<'_, LateProgram>>,
    /// From `--java-home`.
    pub java_home: Option<String>,
    /// What concerns the VM itself, such as `-Xmx` and most `-XX:` flags.
    pub options: Options,
    /// `-Xrs`: signals keep the effect that the system gives them.
    pub reduces_signal_use: bool,
    /// The host's way to run the commands of `-XX:OnOutOfMemoryError`, if it has one.
    pub shell: Option<Shell>,
    /// In the order given, so a later value overrides an earlier one.
    pub properties: Vec<(String, String)>,
    pub(crate) flags: JavaFlags,
    /// The names of the `-XX:` flags that have been given, in order.
    origins: Vec<(String, Origin)>,
    /// What the program is told, if not the host's number.
    pub(crate) processors: Option<u32>,
    /// What follows each `-javaagent:`.
    pub(crate) agents: Vec<String>,
    /// What `-Xbootclasspath/a` adds to the boot class path.
    pub(crate) boot_path: Vec<String>,
    pub(crate) assertions: Assertions,
    pub(crate) enable_preview: bool,
    /// The options, as `RuntimeMXBean.getInputArguments` lists them.
    pub(crate) vm_arguments: Vec<String>,
    /// `-showversion`: where to print the version before going on.
    pub(crate) show_version: Option<Descriptor>,
    /// The whole `-XshowSettings` option.
    pub(crate) show_settings: Option<String>,
    /// Load the main class, but do not run it.
    pub(crate) dry_run: bool,
    /// `-Xshare:off`, or an option that changes how the library boots.
    pub(crate) shuns_image: bool,
}

/// Runs a line of the shell, and waits for it.
pub type Shell = fn(&str) -> io::Result<()>;

/// Where an option has come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    CommandLine,
    Variable,
    FlagsFile,
}

/// See [`CommandLine::late_program`].
#[derive(Clone, Debug)]
pub struct LateProgram {
    /// As it would be written on the command line, such as `com.example.Main`.
    pub main_class: String,
    /// What `main` gets.
    pub arguments: Vec<String>,
}

/// What a command does, besides setting options.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// `java Main`: the name of a class with a `main` method.
    RunClass(String),
    /// `java -jar app.jar`: the path of a JAR whose manifest names the main class.
    RunJar(String),
    /// A module, or `module/class`.
    RunModule(String),
    /// `java Main.java`: the path of a source file, which is compiled in memory first.
    RunSource(String),
    /// `-version` prints to standard error, and `--version` to standard output.
    PrintVersion(Descriptor),
    /// `-XX:+PrintMissingNatives`: lists the native methods of `java.base` that Siphon lacks.
    PrintMissingNatives,
    /// `--list-modules`
    ListModules,
    /// `--describe-module`, with the module's name.
    DescribeModule(String),
    /// Booting is all there is to do, as for `--validate-modules`.
    #[default]
    Boot,
}

impl CommandLine {
    /// Parses the arguments that follow the command's name. Warnings go to standard error.
    pub fn parse(arguments: &[String], os: &dyn OperatingSystem) -> Result<CommandLine, Error> {
        parser::parse(arguments, os)
    }

    /// Every `-XX:` flag that has a value on Siphon.
    pub(crate) fn flag_rows(&self) -> Vec<FlagRow> {
        let own = Options::FLAGS.iter().filter_map(|flag| {
            let value = match self.options.flag(flag.name)? {
                FlagValue::Switch(is_on) => FlagState::Switch(is_on),
                FlagValue::Number(number) => FlagState::Number(number.into()),
                text => FlagState::Text(text.to_string()),
            };
            Some(FlagRow { name: flag.name, value, meaning: flag.meaning })
        });
        let fixed = hotspot::FIXED_FLAGS.iter().cloned();
        let fixed = fixed.map(|(name, value, meaning)| FlagRow { name, value, meaning });
        own.chain(self.flags.rows()).chain(fixed).collect()
    }

    /// `None` if the flag has not been given.
    pub(crate) fn origin(&self, flag: &str) -> Option<Origin> {
        self.origins.iter().rev().find(|(name, _)| name == flag).map(|&(_, origin)| origin)
    }

    fn is_given(&self, flag: &str) -> bool {
        self.origin(flag).is_some()
    }

    fn set_property(&mut self, name: &str, value: impl ToString) {
        self.properties.push((name.to_owned(), value.to_string()));
    }
}

/// Why no program will run. Asking for help is one such reason, though not a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// It has no newline at the end.
    pub message: String,
    pub(crate) stream: Descriptor,
    pub(crate) exit_code: i32,
}

impl Error {
    /// A failure: the message goes to standard error, and the exit code is 1.
    pub fn new(message: impl Into<String>) -> Error {
        Error { message: message.into(), stream: Descriptor::STDERR, exit_code: 1 }
    }

    pub(crate) fn answer(message: String, stream: Descriptor) -> Error {
        Error { message, stream, exit_code: 0 }
    }

    /// Prints the message, and returns the exit code.
    pub fn report(&self, os: &dyn OperatingSystem) -> i32 {
        os.print_line(self.stream, &self.message);
        self.exit_code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

fn usage() -> String {
    let flags = Options::FLAGS.iter().map(|flag| (flag.name, flag.meaning));
    let flags = flags.chain([("PrintMissingNatives", "list the natives of java.base that Siphon lacks")]);
    let lines: Vec<String> = flags.map(|(name, meaning)| format!("  -XX:{name:<22}{meaning}")).collect();
    let more = "-XX:+PrintFlagsFinal also lists the flags of HotSpot that Siphon obeys.";
    format!("{}{}\n\n{more}", include_str!("command_line/usage.txt"), lines.join("\n"))
}
