//! The system properties that the VM supplies. The library adds its own, such as `java.version`.

use crate::Environment;
use crate::command_line::{Action, CommandLine};
use crate::launcher::SOURCE_LAUNCHER;
use crate::os::SystemFacts;
use crate::release::FEATURE_VERSION;

pub(crate) const VM_NAME: &str = "Siphon";
pub(crate) const VM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The C locale's name for it.
const ASCII: &str = "ANSI_X3.4-1968";

fn is_interpreted(command: &CommandLine) -> bool {
    command.options.tiers.as_ref().is_some_and(Vec::is_empty)
}

pub(crate) fn vm_info(command: &CommandLine) -> &'static str {
    if is_interpreted(command) { "interpreted mode" } else { "mixed mode" }
}

/// What the VM says of itself, followed by the command line's properties, which take precedence.
pub(crate) fn of_vm(environment: &Environment) -> Vec<(String, String)> {
    let command = &environment.command;
    let library_path =
        environment.os.facts().variable("LD_LIBRARY_PATH").map(|path| path + ":").unwrap_or_default();
    let fixed = [
        ("java.home", &*environment.java_home),
        ("java.library.path", &(library_path + "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib")),
        ("java.vm.info", vm_info(command)),
        ("java.vm.name", VM_NAME),
        ("java.vm.specification.name", "Java Virtual Machine Specification"),
        ("java.vm.specification.vendor", "Oracle Corporation"),
        ("java.vm.specification.version", FEATURE_VERSION),
        ("java.vm.vendor", VM_NAME),
        ("java.vm.version", VM_VERSION),
        ("jdk.debug", "release"),
        ("sun.boot.library.path", &format!("{}/lib", environment.java_home)),
        ("sun.java.launcher", "SUN_STANDARD"),
    ];
    let mut properties: Vec<_> = fixed.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    if let Action::RunClass(main) | Action::RunJar(main) | Action::RunModule(main) | Action::RunSource(main) =
        &command.action
    {
        let launcher = matches!(command.action, Action::RunSource(_)).then_some(SOURCE_LAUNCHER);
        let words = [main].into_iter().chain(&command.arguments).map(String::as_str);
        let words: Vec<&str> = launcher.into_iter().chain(words).collect();
        properties.push(("sun.java.command".to_owned(), words.join(" ")));
    }
    if !is_interpreted(command) {
        properties.push(("sun.management.compiler".to_owned(), format!("{VM_NAME} Tiers")));
    }
    properties.extend(command.properties.iter().cloned());
    properties
}

/// Facts about the platform, by the names that `SystemProps.Raw` has for them.
pub(crate) fn of_platform(facts: &SystemFacts) -> Vec<(&'static str, String)> {
    let names = ["LC_MESSAGES", "LC_CTYPE"].map(|category| locale_name(facts, category));
    let [display, format] = names.each_ref().map(|name| Locale::parse(name.as_deref().unwrap_or("C")));
    let encoding = match facts.locale_encoding.as_deref() {
        None => ASCII,
        // OpenJDK takes ASCII if no variable names a locale, and then prints `?` for all other text.
        Some(_) if names[1].is_none() => "UTF-8",
        Some("EUC-JP") => "EUC-JP-LINUX",
        Some(encoding) => encoding,
    };
    let properties = [
        ("display_country", display.country),
        ("display_language", display.language),
        ("display_script", display.script),
        ("file_separator", "/"),
        ("format_country", format.country),
        ("format_language", format.language),
        ("format_script", format.script),
        ("java_io_tmpdir", "/tmp"),
        ("line_separator", "\n"),
        ("native_encoding", encoding),
        ("os_arch", if cfg!(target_arch = "aarch64") { "aarch64" } else { "amd64" }),
        ("os_name", "Linux"),
        ("os_version", &facts.version),
        ("path_separator", ":"),
        ("sun_arch_data_model", "64"),
        ("sun_cpu_endian", "little"),
        ("sun_io_unicode_encoding", "UnicodeLittle"),
        // The encoding of file names, whatever the locale: the natives know no other.
        ("sun_jnu_encoding", "UTF-8"),
        ("user_dir", &facts.working_directory),
        ("user_home", &facts.user_home),
        ("user_name", &facts.user_name),
    ];
    let is_known = |(name, value): &(&str, &str)| {
        !(value.is_empty() && (name.ends_with("country") || name.ends_with("script")))
    };
    properties.into_iter().filter(is_known).map(|(name, value)| (name, value.to_owned())).collect()
}

/// If the system lacks the locale of any category, none applies.
fn locale_name(facts: &SystemFacts, category: &str) -> Option<String> {
    facts.locale_encoding.as_ref()?;
    ["LC_ALL", category, "LANG"]
        .into_iter()
        .filter_map(|name| facts.variable(name))
        .find(|value| !value.is_empty())
}

/// What Java makes of a POSIX locale's name: `language_COUNTRY.encoding@modifier`.
struct Locale<'a> {
    language: &'a str,
    country: &'a str,
    script: &'a str,
}

impl Locale<'_> {
    fn parse(name: &str) -> Locale<'_> {
        let (name, modifier) = name.split_once('@').unwrap_or((name, ""));
        let (language, country) = match name.split('.').next().unwrap_or(name) {
            _ if matches!(name, "C" | "POSIX") => ("en", "US"),
            // macOS has a locale that is only an encoding.
            "C" | "UTF-8" => ("en", ""),
            place => place.split_once('_').unwrap_or((place, "")),
        };
        let script = match modifier {
            "arabic" => "Arab",
            "cyrillic" => "Cyrl",
            "devanagari" => "Deva",
            "iqtelif" | "latin" => "Latn",
            _ => "",
        };
        Locale { language, country, script }
    }
}
