//! The command line. Where `java` takes the same arguments, it is the oracle.
//!
//! Every command runs in a copy of `tests/launcher`, after the real JDK has carried out [`BUILD`] there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use libtest_mimic::Trial;
use siphon_tests::{Jdk, Outcome, cached_folder, files_below, run, test_data};

use crate::trial;

const BUILD: &str = "\
javac -d out classes/Echo.java classes/Hot.java classes/Deadlock.java classes/Internals.java classes/Mains.java
javac -d out classes/Terminated.java classes/Zone.java classes/Flagged.java classes/Screenless.java
javac -d preview --enable-preview --release 25 Preview.java
javac -d modules/library library/module-info.java library/greeting/Greeting.java
javac -d modules/app -p modules/library app/module-info.java app/app/Main.java
javac -d versioned library-25/greeting/Greeting.java
jar -c -f jars/library.jar -C modules/library .
jar -c -f jars/echo.jar -e Echo -C out Echo.class
jar -c -f multi-release.jar -C modules/library greeting --release 25 -C versioned .
jar -c -f app.jar -m app.mf -C modules/app app
jar -c -f internals.jar -m internals.mf -C out Internals.class";

/// A name, the arguments, and the exit code, which shows that the case tests what it means to.
const LIKE_JAVA: &[(&str, &str, i32)] = &[
    ("class_path", "-cp out Echo one -two @three", 0),
    ("class_path_long_form", "--class-path=absent:out Echo", 0),
    ("class_path_wildcard", "-classpath modules/app:jars/* app.Main", 0),
    ("properties", "-Dcolour=red -Dcolour=a=b -cp out Echo", 0),
    ("exit_code", "-Dstatus=42 -cp out Echo", 42),
    ("assertions", "-ea -cp out Echo", 0),
    ("assertions_off_for_one_class", "-ea -da:Echo -cp out Echo", 0),
    ("assertions_on_for_one_package", "-enableassertions:... -cp out Echo", 0),
    ("memory_sizes", "-Xmx48m -Xms16M -Xss2048k -cp out Echo", 0),
    ("default_stack_size", "-Xss0 -XX:ThreadStackSize=512 -cp out Echo", 0),
    ("ignoring_unknown_flags", "-XX:+Frobnicate -XX:+IgnoreUnrecognizedVMOptions -cp out Echo", 0),
    ("sizes_in_hexadecimal", "-Xmx0x40m -Xss0X100000 -cp out Flagged heap", 0),
    ("options_file", "-Dcolour=blue -XX:VMOptionsFile=options.txt -cp out Echo", 0),
    (
        "flags_file",
        "-XX:AutoBoxCacheMax=200 -XX:Flags=flags.txt -cp out Flagged arguments boxes collection",
        0,
    ),
    ("obsolete_options", "--illegal-access=permit -XX:+ZGenerational -mx64m -cp out Flagged heap", 0),
    ("flags_as_they_are", "-cp out Flagged boxes collection finalizer trace", 0),
    (
        "flags_for_booting",
        "-XX:AutoBoxCacheMax=1000 -XX:ActiveProcessorCount=7 --finalization=disabled -cp out Flagged boxes processors finalizer",
        0,
    ),
    ("share_of_memory", "-XX:MaxRAM=1g -XX:MaxRAMPercentage=37.5 -cp out Flagged heap", 0),
    ("share_of_little_memory", "-XX:MaxRAM=128m -cp out Flagged heap", 0),
    (
        "short_traces",
        "-XX:MaxJavaStackTraceDepth=5 -XX:-ShowCodeDetailsInExceptionMessages -cp out Flagged trace",
        0,
    ),
    ("no_traces", "-XX:-StackTraceInThrowable -cp out Flagged trace", 0),
    ("exit_on_out_of_memory", "-Xmx32m -XX:+ExitOnOutOfMemoryError -cp out Flagged exhaustion", 3),
    ("command_on_out_of_memory", "-Xmx32m -XX:OnOutOfMemoryError=uname;pwd -cp out Flagged exhaustion", 0),
    ("diagnostic_bean", "-Xmx64m -XX:MaxDirectMemorySize=1m -cp out Flagged bean", 0),
    ("argument_file", "@arguments.txt last", 0),
    ("jar", "-jar jars/echo.jar one two", 0),
    ("jar_with_class_path", "-jar app.jar", 0),
    ("jar_that_opens_packages", "-jar internals.jar", 0),
    ("multi_release_jar", "-cp multi-release.jar:modules/app app.Main", 0),
    ("module", "-p modules -m app/app.Main", 0),
    ("module_in_jar", "--module-path jars/library.jar:modules/app --module app/app.Main", 0),
    ("add_modules", "-p modules/library --add-modules library -cp modules/app app.Main", 0),
    ("closed_packages", "-cp out Internals", 0),
    ("add_opens", "--add-opens java.base/java.lang=ALL-UNNAMED -cp out Internals", 0),
    ("add_exports", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED -cp out Internals", 0),
    ("enable_preview", "--enable-preview -cp preview Preview", 0),
    ("instance_main", "-cp out Mains$Instance one", 0),
    ("inherited_main", "-cp out Mains$Heir one", 0),
    ("main_without_parameters", "-cp out Mains$Bare", 0),
    ("source_file", "-Dstatus=3 classes/Echo.java one two", 3),
    ("several_source_files", "sources/Drawing.java", 0),
    ("child_script_without_interpreter_line", "classes/Script.java", 7),
];

/// A name, the arguments, and what both launchers say on stderr as they exit with 1.
const REFUSED: &[(&str, &str, &str)] = &[
    ("no_arguments", "", "Usage"),
    ("absent_class", "-cp out Absent", "Could not find or load main class Absent"),
    ("absent_main", "-cp out Mains", "Main method not found in class Mains"),
    ("absent_jar", "-jar absent.jar", "absent.jar"),
    ("corrupt_jar", "-jar arguments.txt", "Invalid or corrupt jarfile arguments.txt"),
    ("jar_without_main", "-jar jars/library.jar", "no main manifest attribute"),
    ("absent_argument_file", "@absent.txt", "absent.txt"),
    ("absent_class_path", "-cp", "-cp"),
    ("malformed_size", "-Xmxlots -cp out Echo", "-Xmxlots"),
    ("percentage_out_of_range", "-XX:MaxRAMPercentage=101 -cp out Echo", "MaxRAMPercentage=101"),
    ("absent_options_file", "-XX:VMOptionsFile=absent.txt -cp out Echo", "absent.txt"),
    ("unknown_option", "--frobnicate -cp out Echo", "--frobnicate"),
    ("preview_not_enabled", "-cp preview Preview", "--enable-preview"),
    ("source_with_error", "Mistaken.java", "Mistaken.java:3: error: incompatible types"),
];

pub fn trials() -> Vec<Trial> {
    macro_rules! named {
        ($($test:ident),*) => { vec![$(trial(format!("command_line::{}", stringify!($test)), $test)),*] };
    }
    let mut trials = named![
        version,
        help,
        settings,
        missing_natives,
        byte_order_marks,
        source_file_in_capitals,
        time_zone_variable,
        locale_variables,
        option_variables,
        termination,
        environment,
        typical_from_source,
        absent_module,
        wrong_java_home,
        initial_heap_size,
        mistyped_flag,
        unknown_tier,
        hotspot_tuning_flag,
        every_hotspot_flag,
        unsupported_flags,
        crash_on_out_of_memory,
        unsupported_desktop,
        class_file_as_main_class,
        print_compilation,
        print_deoptimization,
        interpreter_compiles_nothing,
        deadlock_report
    ];
    for &(name, arguments, exit_code) in LIKE_JAVA {
        trials.push(trial(format!("command_line::{name}"), move || {
            siphon(arguments)?.expect_same_as(java(arguments)?.expect_exit_code(exit_code)?)
        }));
    }
    for &(name, arguments, complaint) in REFUSED {
        trials.push(trial(format!("command_line::{name}"), move || {
            expect_refusal(&java(arguments)?, &[complaint])?;
            expect_refusal(&siphon(arguments)?, &[complaint])
        }));
    }
    trials
}

fn build_fixtures() -> Result<PathBuf> {
    let files = files_below(&test_data("launcher"))?;
    let inputs: Vec<_> = files.iter().map(|(_, path)| path.clone()).collect();
    cached_folder(BUILD, &inputs, |folder| {
        for (name, path) in &files {
            let copy = folder.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(path, copy)?;
        }
        for line in BUILD.lines() {
            let (tool, arguments) = line.split_once(' ').unwrap_or_default();
            run(Jdk::get()?.tool(tool).args(arguments.split(' ')).current_dir(folder), "")?
                .expect_exit_code(0)?;
        }
        Ok(())
    })
}

fn launch(vm: &mut Command, arguments: &str) -> Result<Outcome> {
    static FIXTURES: LazyLock<Result<PathBuf>> = LazyLock::new(build_fixtures);
    let folder = FIXTURES.as_ref().map_err(|error| anyhow!("cannot build tests/launcher: {error:#}"))?;
    run(vm.args(arguments.split_whitespace()).current_dir(folder), "")
}

fn java(arguments: &str) -> Result<Outcome> {
    launch(&mut Jdk::get()?.tool("java"), arguments)
}

fn siphon(arguments: &str) -> Result<Outcome> {
    launch(&mut siphon_tests::siphon()?, arguments)
}

fn expect_refusal(outcome: &Outcome, complaints: &[&str]) -> Result<()> {
    outcome.expect_exit_code(1)?.expect(outcome.stdout.is_empty(), "nothing on stdout")?;
    complaints.iter().try_for_each(|complaint| outcome.expect_in_stderr(complaint).map(drop))
}

fn version() -> Result<()> {
    siphon("--version")?.expect_exit_code(0)?.expect_in_stdout(env!("CARGO_PKG_VERSION"))?;
    siphon("-version")?.expect_exit_code(0)?.expect_in_stderr(env!("CARGO_PKG_VERSION"))?;
    Ok(())
}

fn help() -> Result<()> {
    let outcome = siphon("--help")?;
    for option in ["-cp", "-jar", "-Xint", "-Xmx", "-XX:Tiers", "PrintCompilation", "--java-home"] {
        outcome.expect_exit_code(0)?.expect_in_stdout(option)?;
    }
    Ok(())
}

fn settings() -> Result<()> {
    siphon("-XshowSettings:properties -version")?.expect_exit_code(0)?.expect_in_stderr("java.home = ")?;
    Ok(())
}

fn missing_natives() -> Result<()> {
    let outcome = siphon("-XX:+PrintMissingNatives")?;
    outcome.expect_exit_code(0)?.expect_in_stdout("jdk.internal.foreign.abi.UpcallLinker.makeUpcallStub(")?;
    for complete in ["java.io.", "java.util.", "java.lang.Class", "java.lang.reflect."] {
        let is_listed = outcome.stdout.lines().any(|line| line.starts_with(complete));
        outcome.expect(!is_listed, &format!("no native of {complete} to be missing"))?;
    }
    Ok(())
}

/// Files as Windows editors save them.
fn byte_order_marks() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let arguments = folder.path().join("arguments");
    let source = folder.path().join("Main.java");
    fs::write(&arguments, "\u{FEFF}-cp out\r\nEcho one\r\n")?;
    fs::write(&source, "\u{FEFF}void main() {}")?;
    siphon(&format!("@{}", arguments.display()))?.expect_same_as(&java("-cp out Echo one")?)?;
    expect_refusal(&run(siphon_tests::siphon()?.arg(source), "")?, &["byte order mark"])
}

fn source_file_in_capitals() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("Main.JAVA");
    fs::write(&source, "class Main { void main() { System.exit(5); } }")?;
    run(siphon_tests::siphon()?.arg(source), "")?.expect_exit_code(5).map(drop)
}

fn expect_like_java_with(variables: &[(&str, &str)], arguments: &str) -> Result<()> {
    let print = |mut vm: Command| launch(vm.envs(variables.iter().copied()), arguments);
    let oracle = print(Jdk::get()?.tool("java"))?;
    let outcome = print(siphon_tests::siphon()?)?.expect_same_as(oracle.expect_exit_code(0)?);
    outcome.with_context(|| format!("with {variables:?}"))
}

/// Names, POSIX rules and a path. Of the two rules with summer time, one is in it on any day.
fn time_zone_variable() -> Result<()> {
    let zones = "Asia/Tokyo :America/St_Johns <+0545>-5:45 ABC3DEF,M3.1.0,M11.1.0 ABC3DEF,M10.1.0,M4.1.0 \
                 /usr/share/zoneinfo/Asia/Tokyo Mars/Olympus";
    zones.split(' ').try_for_each(|zone| expect_like_java_with(&[("TZ", zone)], "-cp out Zone"))
}

/// No system has the locale `de_ZZ`.
fn locale_variables() -> Result<()> {
    for variables in [
        [("LC_ALL", ""), ("LANG", "de_ZZ.UTF-8"), ("LC_TIME", "")],
        [("LC_ALL", ""), ("LANG", "C.UTF-8"), ("LC_TIME", "de_ZZ")],
        [("LC_ALL", ""), ("LANG", "C.UTF-8"), ("LC_MESSAGES", "C")],
        [("LC_ALL", "C.UTF-8"), ("LANG", "de_ZZ"), ("LC_CTYPE", "C")],
    ] {
        expect_like_java_with(&variables, "-cp out Zone")?;
    }
    Ok(())
}

fn option_variables() -> Result<()> {
    let variables =
        [("JAVA_TOOL_OPTIONS", "-Xmx32m"), ("JDK_JAVA_OPTIONS", "-Xmx48m"), ("_JAVA_OPTIONS", "-Xmx96m")];
    expect_like_java_with(&variables, "-Xmx64m -cp out Flagged arguments heap")
}

/// SIGTERM runs the shutdown hooks, whether the program computes or sleeps.
fn termination() -> Result<()> {
    for activity in ["spin", "sleep"] {
        let arguments = format!("-cp out Terminated {activity}");
        let oracle = java(&arguments)?;
        siphon(&arguments)?.expect_same_as(oracle.expect_exit_code(143)?.expect_in_stdout("hook")?)?;
    }
    Ok(())
}

fn environment() -> Result<()> {
    let echo = |mut vm: Command| launch(vm.env("CLASSPATH", "out").env("GREETING", "grüß dich"), "Echo");
    echo(siphon_tests::siphon()?)?.expect_same_as(echo(Jdk::get()?.tool("java"))?.expect_in_stdout("grüß")?)
}

fn typical_from_source() -> Result<()> {
    let typical = |mut vm: Command| run(vm.arg(test_data("programs/language/Typical.java")), "5 bob");
    typical(siphon_tests::siphon()?)?.expect_same_as(typical(Jdk::get()?.tool("java"))?.expect_exit_code(0)?)
}

fn absent_module() -> Result<()> {
    let outcome = siphon("-p modules -m absent/absent.Main")?;
    // The class library chooses the stream for this message.
    let said = [&outcome.stdout, &outcome.stderr].iter().any(|text| text.contains("Module absent not found"));
    outcome.expect_exit_code(1)?.expect(said, "the module's name")?;
    Ok(())
}

fn wrong_java_home() -> Result<()> {
    expect_refusal(&siphon("--java-home absent-jdk -cp out Echo")?, &["absent-jdk", "25"])?;
    expect_refusal(&siphon("--java-home old-jdk -cp out Echo")?, &["old-jdk", "17", "25"])
}

/// `java` refuses on standard output.
fn initial_heap_size() -> Result<()> {
    let arguments = "-Xms64m -Xmx32m -cp out Echo";
    let complaint = "Initial heap size set to a larger value";
    java(arguments)?.expect_exit_code(1)?.expect_in_stdout(complaint)?;
    expect_refusal(&siphon(arguments)?, &[complaint])?;
    siphon("-Xms2100m -cp out Echo")?.expect_exit_code(0).map(drop)
}

fn mistyped_flag() -> Result<()> {
    expect_refusal(&siphon("-XX:+PrintCompilaton -cp out Echo")?, &["PrintCompilaton", "PrintCompilation"])
}

fn unknown_tier() -> Result<()> {
    expect_refusal(&siphon("-XX:Tiers=turbo -cp out Echo")?, &["turbo", "baseline"])
}

fn hotspot_tuning_flag() -> Result<()> {
    let arguments = "-XX:+UseG1GC -cp out Echo";
    let outcome = siphon(arguments)?;
    outcome
        .expect_in_stderr("UseG1GC")?
        .expect(outcome.stderr.lines().count() == 1, "a warning of one line")?;
    outcome.expect_same_as(&java(arguments)?)
}

/// Each flag that HotSpot lists, with the value that it has there.
fn every_hotspot_flag() -> Result<()> {
    let listing = java(
        "-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:+PrintFlagsFinal -version",
    )?;
    let mut options = Vec::new();
    for line in listing.stdout.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["bool", name, "=", value, ..] => {
                options.push(format!("-XX:{}{name}", if value == "true" { '+' } else { '-' }))
            }
            [_, "CompileCommand", ..] => options.push("-XX:CompileCommand=quiet".to_owned()),
            [_, name, "=", value, ..] if value.starts_with('{') => options.push(format!("-XX:{name}=")),
            [_, name, "=", value, ..] => options.push(format!("-XX:{name}={value}")),
            _ => {}
        }
    }
    listing.expect(options.len() > 800, "a long list of flags")?;
    siphon(&format!("{} -version", options.join(" ")))?.expect_exit_code(0).map(drop)
}

fn unsupported_flags() -> Result<()> {
    for option in
        ["-XX:hashCode=2", "-XX:+ShowHiddenFrames", "-XX:SelfDestructTimer=1", "-Xshare:dump", "-Xrunhprof"]
    {
        let arguments = format!("-XX:+IgnoreUnrecognizedVMOptions {option} -cp out Echo");
        expect_refusal(&siphon(&arguments)?, &["does not support", option])?;
    }
    Ok(())
}

/// `java` would leave a core file. The error is thrown in compiled code, which has a handler for it.
fn crash_on_out_of_memory() -> Result<()> {
    let compiled = "-Xcomp -XX:CompileCommand=compileonly,Flagged::*";
    let outcome =
        siphon(&format!("{compiled} -Xmx32m -XX:+CrashOnOutOfMemoryError -cp out Flagged exhaustion"))?;
    let expected = "caught in round 0\nAborting due to java.lang.OutOfMemoryError: Java heap space\n";
    outcome.expect_exit_code(134)?.expect(outcome.stdout == expected, expected).map(drop)
}

/// `java` can do all this, so it is no oracle. A display makes no difference.
fn unsupported_desktop() -> Result<()> {
    let outcome = launch(siphon_tests::siphon()?.env("DISPLAY", ":none"), "-cp out Screenless")?;
    let expected = "HeadlessException UnsupportedOperationException HeadlessException IIOException \
                    IIOException ImagingOpException CMMException ";
    outcome.expect_exit_code(0)?.expect(outcome.stdout == expected, expected).map(drop)
}

fn class_file_as_main_class() -> Result<()> {
    expect_refusal(&launch(siphon_tests::siphon()?.env("CLASSPATH", "out"), "Echo.class")?, &["siphon Echo"])
}

/// Runs `Hot` with its compilations printed.
fn hot(options: &str) -> Result<Outcome> {
    let outcome =
        siphon(&format!("-Xbatch -XX:CompileThreshold=500 -XX:+PrintCompilation {options} -cp out Hot"))?;
    outcome.expect_exit_code(0)?.expect_in_stdout(&java("-cp out Hot")?.stdout)?;
    Ok(outcome)
}

fn has_line(outcome: &Outcome, words: &[&str]) -> bool {
    outcome.stdout.lines().any(|line| words.iter().all(|word| line.contains(word)))
}

fn print_compilation() -> Result<()> {
    let outcome = hot("-XX:Tiers=baseline")?;
    outcome.expect(has_line(&outcome, &["Hot::collatz"]), "a compilation of collatz")?;
    outcome.expect(has_line(&outcome, &["%", "Hot::main", "entered"]), "an OSR entry into main")?;
    outcome.expect(!has_line(&outcome, &["Hot::report"]), "no compilation of a method that runs once")?;
    Ok(())
}

fn print_deoptimization() -> Result<()> {
    let outcome = hot("-XX:Tiers=baseline -XX:+DeoptimizeALot")?;
    outcome.expect(has_line(&outcome, &["Hot::", "deoptimized"]), "a deoptimization in Hot")?;
    Ok(())
}

fn interpreter_compiles_nothing() -> Result<()> {
    hot("-Xint")?.expect_same_as(&java("-cp out Hot")?)
}

/// `java` would hang here for ever, without a word.
fn deadlock_report() -> Result<()> {
    let outcome = siphon("-cp out Deadlock")?;
    for (waiter, owner) in [("left", "right"), ("right", "left")] {
        let line =
            format!("\"{waiter}-handed\" waits to lock a java.lang.Object, which \"{owner}-handed\" holds");
        outcome.expect_in_stderr(&line)?;
    }
    outcome.expect(outcome.exit_code != 0, "an exit code other than 0")?;
    Ok(())
}
