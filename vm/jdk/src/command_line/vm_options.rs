//! The options that are about the VM and the library, and not about what to run. A later one overrides an earlier.

use siphon_core::{FlagError, Options, parse_size};

use super::java_flags::{JavaFlags, Written};
use super::{Action, CommandLine, Error, Origin, argument_files, hotspot, limits, spelling};
use crate::agents::Description;
use crate::os::{Descriptor, OperatingSystem};

/// The options that become a system property. If its name ends with a dot, each use gets a number.
pub(super) const PROPERTY_OPTIONS: &[(&str, &str)] = &[
    ("--add-exports", "jdk.module.addexports."),
    ("--add-modules", "jdk.module.addmods."),
    ("--add-opens", "jdk.module.addopens."),
    ("--add-reads", "jdk.module.addreads."),
    ("--enable-native-access", "jdk.module.enable.native.access."),
    ("--illegal-native-access", "jdk.module.illegal.native.access"),
    ("--limit-modules", "jdk.module.limitmods"),
    ("--module-path", "jdk.module.path"),
    ("--patch-module", "jdk.module.patch."),
    ("--sun-misc-unsafe-memory-access", "sun.misc.unsafe.memory.access"),
    ("--upgrade-module-path", "jdk.module.upgrade.path"),
];

/// What a mistyped option may have meant, besides the above and the flags.
const OTHER_OPTIONS: &str = "--class-path --describe-module --dry-run --enable-preview --finalization --help \
    --java-home --list-modules --module --show-version --source --validate-modules --version -Xbatch -Xcomp -Xint \
    -Xmn -Xmx -Xss -XshowSettings -classpath -cp -disableassertions -ea -enableassertions -jar -javaagent -version";

const MISSING_NATIVES: &str = "PrintMissingNatives";
const OPTIONS_FILE: &str = "-XX:VMOptionsFile=";
const FLAGS_FILE: &str = "-XX:Flags=";

#[derive(Clone)]
pub(super) struct VmOption {
    pub text: String,
    pub origin: Origin,
}

struct Reader<'a> {
    command: &'a mut CommandLine,
    /// That of the option being read.
    origin: Origin,
    ignored: Vec<String>,
}

pub(super) fn apply(
    options: Vec<VmOption>,
    command: &mut CommandLine,
    os: &dyn OperatingSystem,
) -> Result<(), Error> {
    let options = with_files(options, os)?;
    let mut reader = Reader { command, origin: Origin::CommandLine, ignored: Vec::new() };
    // This one also covers the options before it.
    for option in options.iter().filter(|option| option.text.ends_with("IgnoreUnrecognizedVMOptions")) {
        reader.command.flags.ignore_unrecognized = option.text.starts_with("-XX:+");
    }
    for VmOption { text, origin } in &options {
        reader.origin = *origin;
        reader.option(text)?;
        let as_written = if *origin == Origin::FlagsFile { &text["-XX:".len()..] } else { text };
        if !text.starts_with("-Djava.class.path=") {
            reader.command.vm_arguments.push(as_written.to_owned());
        }
    }
    if reader.command.flags.print_warnings {
        for option in &reader.ignored {
            os.print_line(Descriptor::STDERR, &format!("Siphon warning: ignoring HotSpot's option {option}"));
        }
    }
    reader.settle_agents(os);
    limits::settle(command, os)
}

/// An options file takes the place of the option that names it. The last flags file comes before everything.
fn with_files(given: Vec<VmOption>, os: &dyn OperatingSystem) -> Result<Vec<VmOption>, Error> {
    let mut options = Vec::new();
    for option in given {
        let Some(name) = option.text.strip_prefix(OPTIONS_FILE) else {
            options.push(option);
            continue;
        };
        for text in argument_files::read_options(os, name)? {
            if text.starts_with(OPTIONS_FILE) {
                return Err(Error::new(format!(
                    "Error: the VM options file `{name}' may not refer to another"
                )));
            }
            options.push(VmOption { text, origin: option.origin });
        }
    }
    let Some(name) = options.iter().rev().find_map(|option| option.text.strip_prefix(FLAGS_FILE)) else {
        return Ok(options);
    };
    let flags = argument_files::read(os, name)?.into_iter();
    let flags = flags.map(|flag| VmOption { text: format!("-XX:{flag}"), origin: Origin::FlagsFile });
    Ok(flags.chain(options).collect())
}

impl Reader<'_> {
    fn option(&mut self, option: &str) -> Result<(), Error> {
        if let Some(feature) = hotspot::unsupported_feature(option) {
            return Err(Error::new(format!("Error: Siphon does not support {feature}: {option}")));
        }
        let command = &mut *self.command;
        match option {
            "--enable-preview" => {
                command.enable_preview = true;
                command.options.enable_preview = true;
            }
            "-Xnoclassgc" | "-noclassgc" => command.options.class_unloading = false,
            "--finalization=enabled" => command.options.finalization = true,
            "--finalization=disabled" => command.options.finalization = false,
            "-Xint" => command.options.tiers = Some(Vec::new()),
            "-Xshare:off" | "-Xshare:auto" | "-Xshare:on" => command.shuns_image = option == "-Xshare:off",
            "-Xmixed" => command.options.tiers = None,
            "-Xbatch" => command.options.background_compilation = false,
            "-Xcomp" => {
                command.options.compile_threshold = 0;
                command.options.background_compilation = false;
            }
            "-Xrs" => self.flag("+ReduceSignalUsage")?,
            "-verbose" | "-verbose:class" => self.flag("+TraceClassLoading")?,
            "-verbose:gc" | "-verbosegc" => self.flag("+PrintGC")?,
            _ if let Some(flags) = hotspot::logging_flags(option) => {
                flags.iter().try_for_each(|flag| self.flag(flag))?;
            }
            _ if let Some(text) = option.strip_prefix("-javaagent:") => command.agents.push(text.to_owned()),
            _ if let Some(paths) = option.strip_prefix("-Xbootclasspath/a:") => {
                command.boot_path.extend(paths.split(':').filter(|path| !path.is_empty()).map(str::to_owned));
            }
            _ if command.assertions.accept(option) => {}
            _ if let Some(definition) = option.strip_prefix("-D") => {
                let (name, value) = definition.split_once('=').unwrap_or((definition, ""));
                command.properties.push((name.to_owned(), value.to_owned()));
            }
            _ if let Some(text) = option.strip_prefix("-Xmx") => {
                self.flag(&format!("MaxHeapSize={}", size(option, text, "maximum heap size")?))?;
            }
            _ if let Some(text) = option.strip_prefix("-Xms") => {
                self.flag(&format!("InitialHeapSize={}", size(option, text, "initial heap size")?))?;
            }
            _ if let Some(text) = option.strip_prefix("-Xmn") => {
                self.flag(&format!("MaxNewSize={}", size(option, text, "young generation size")?))?;
            }
            _ if let Some(text) = option.strip_prefix("-Xmaxjitcodesize") => {
                self.flag(&format!("ReservedCodeCacheSize={}", size(option, text, "code cache size")?))?;
            }
            _ if let Some(text) = option.strip_prefix("-Xss") => {
                let size = size(option, text, "thread stack size")?;
                limits::check_stack_size(option, size)?;
                self.flag(&format!("ThreadStackSize={}", size.div_ceil(1 << 10)))?;
            }
            _ if option.starts_with(FLAGS_FILE) => {}
            _ if let Some(flag) = option.strip_prefix("-XX:") => self.flag(flag)?,
            _ if let Some((property, value)) = as_property(option) => self.number_property(property, value),
            _ if hotspot::is_tuning_option(option) => self.ignored.push(option.to_owned()),
            _ if option.starts_with("-X") && command.flags.ignore_unrecognized => {}
            _ => return Err(unrecognized(option)),
        }
        Ok(())
    }

    /// What follows from all the agents together.
    fn settle_agents(&mut self, os: &dyn OperatingSystem) {
        let command = &mut *self.command;
        // An image has classes that a program loads late, and that an agent expects to see when it does.
        let mut shares = command.vm_arguments.iter().filter(|option| option.starts_with("-Xshare:"));
        command.shuns_image |=
            !command.agents.is_empty() && shares.next_back().is_none_or(|last| last != "-Xshare:on");
        // The library searches this for resources. A jar that cannot be read is reported when its agent is to start.
        let manifests = command.agents.iter().filter_map(|text| Description::of_option(os, text).ok());
        let boot_path: Vec<String> =
            command.boot_path.iter().cloned().chain(manifests.flat_map(|agent| agent.boot_path)).collect();
        if !boot_path.is_empty() {
            command.set_property("jdk.boot.class.path.append", boot_path.join(":"));
        }
        let narrows_modules =
            |(name, _): &(String, String)| name == "jdk.module.main" || name == "jdk.module.limitmods";
        let has_agents = !command.agents.is_empty() || !command.flags.agent_classes.is_empty();
        if has_agents && command.properties.iter().any(narrows_modules) {
            self.number_property("jdk.module.addmods.", "java.instrument");
        }
    }

    fn number_property(&mut self, property: &str, value: &str) {
        let properties = &mut self.command.properties;
        let mut name = property.to_owned();
        if property.ends_with('.') {
            name += &properties.iter().filter(|(name, _)| name.starts_with(property)).count().to_string();
        }
        properties.push((name, value.to_owned()));
    }

    /// Applies what follows `-XX:`.
    fn flag(&mut self, text: &str) -> Result<(), Error> {
        let written = Written::new(text);
        let outcome = match self.command.options.set_flag(text) {
            Err(FlagError::Unknown) => self.command.flags.set(written),
            outcome => outcome,
        };
        match outcome {
            Ok(()) => self.command.origins.push((written.name.to_owned(), self.origin)),
            Err(FlagError::Malformed(advice)) => return Err(Error::new(format!("Error: {advice}"))),
            Err(FlagError::Foreign) => self.ignored.push(format!("-XX:{text}")),
            Err(FlagError::Unknown) => self.other_flag(written)?,
        }
        Ok(())
    }

    fn other_flag(&mut self, written @ Written { text, name }: Written) -> Result<(), Error> {
        if name == MISSING_NATIVES && text.starts_with('+') {
            self.command.action = Action::PrintMissingNatives;
        }
        if name == MISSING_NATIVES || hotspot::is_in_effect(written) || self.command.flags.ignore_unrecognized
        {
            return Ok(());
        }
        let known = Options::FLAGS.iter().map(|flag| flag.name).chain(JavaFlags::NAMES.iter().copied());
        let hint =
            spelling::hint(name, known.chain([MISSING_NATIVES])).filter(|_| !hotspot::is_lookalike(name));
        if hint.is_some() || !hotspot::is_in_tuning_family(name) {
            return Err(Error::new(format!("Unrecognized VM option '{name}'{}", hint.unwrap_or_default())));
        }
        self.ignored.push(format!("-XX:{text}"));
        Ok(())
    }
}

/// The property that `--add-opens=value` or the like sets, and the value.
fn as_property(option: &str) -> Option<(&'static str, &str)> {
    let (name, value) = option.split_once('=')?;
    PROPERTY_OPTIONS.iter().find(|(known, _)| *known == name).map(|&(_, property)| (property, value))
}

fn size(option: &str, text: &str, what: &str) -> Result<u64, Error> {
    parse_size(text).ok_or_else(|| Error::new(format!("Invalid {what}: {option}")))
}

fn unrecognized(option: &str) -> Error {
    if let Some(value) = option.strip_prefix("--finalization=") {
        return Error::new(format!("Invalid finalization value '{value}', must be 'disabled' or 'enabled'."));
    }
    let known = OTHER_OPTIONS.split(' ').chain(PROPERTY_OPTIONS.iter().map(|(name, _)| *name));
    let name = option.split(['=', ':']).next().unwrap_or(option);
    let hint = spelling::hint(name, known.filter(|known| *known != option));
    Error::new(format!("Unrecognized option: {option}{}", hint.unwrap_or_default()))
}
