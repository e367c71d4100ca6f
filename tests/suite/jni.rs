//! JNI, with the C library and the programs in `tests/jni`. The library is built against the oracle's `jni.h`.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::Result;
use libtest_mimic::Trial;
use siphon_tests::{Jdk, Mode, Outcome, cached_folder, files_below, run, siphon, test_data};
use tempfile::TempDir;

use crate::trial;

const PROGRAMS: [(&str, &[&str]); 7] = [
    ("Loading", &["baseline"]),
    ("Unloading", &["default"]),
    ("Calls", &["default", "optimizing-stress"]),
    ("Data", &["default", "stress"]),
    ("Sharing", &["default", "optimizing"]),
    ("Moving", &["interpreter", "stress", "optimizing", "optimizing-stress"]),
    ("Threads", &["default", "stress"]),
];

/// What `Mistakes` prints for each, in order.
const MISTAKES: &[&str] = &[
    "JNI CallIntMethod: java.lang.String Mistakes.name(java.lang.String) does not return int",
    "JNI CallStaticLongMethodA: int Mistakes.twice(int) does not return long",
    "JNI CallStaticObjectMethod: java.lang.String Mistakes.name(java.lang.String) is not static",
    "JNI CallNonvirtualIntMethod: int Mistakes.twice(int) is static",
    "JNI CallObjectMethod: java.lang.String Mistakes.name(java.lang.String) is no method of a java.lang.String",
    "JNI CallObjectMethodA: argument 1 of java.lang.String Mistakes.name(java.lang.String): a java.lang.Class is",
    "JNI NewObject: java.lang.String Mistakes.name(java.lang.String) is no constructor of Mistakes",
    "JNI CallVoidMethod: the method ID is NULL",
    "JNI CallVoidMethod: that is no method ID",
    "JNI GetIntField: the field Mistakes.number holds long",
    "JNI GetLongField: a java.lang.String does not have the field Mistakes.number",
    "JNI SetObjectField: a Mistakes is not a java.lang.String",
    "JNI GetStaticLongField: the field Mistakes.number is not static",
    "JNI GetMethodID: expected a java.lang.Class, but got a Mistakes",
    "JNI GetStringUTFChars: expected a java.lang.String, but got NULL",
    "JNI GetArrayLength: a java.lang.String is no array",
    "JNI GetIntArrayElements: each element of the array is byte",
    "JNI ReleaseStringUTFChars: the pointer is not one that JNI gave",
    "JNI ThrowNew: Mistakes is not a java.lang.Throwable",
    "JNI: the result of java.lang.String Mistakes.make(int, Mistakes): a Mistakes is not a java.lang.String",
    "returned",
    "JNI GetStaticMethodID: a local reference has been freed",
    "java.lang.NoClassDefFoundError: Absent",
    "JNI NewDirectByteBuffer: the address is NULL",
    "returned",
    "returned",
    "FATAL ERROR in native method: no more mistakes",
    "at Mistakes.make(Native Method)",
];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![trial("jni::mistakes".into(), mistakes), trial("jni::compiled".into(), compiled)];
    for (program, modes) in PROGRAMS {
        trials.extend(modes.iter().map(|mode| {
            trial(format!("jni::{program}::{mode}"), move || {
                let oracle = launch_with("cc", &mut Jdk::get()?.tool("java"), program)?;
                oracle.expect(
                    !oracle.stderr.contains("\"main\" java.lang."),
                    "no uncaught exception on OpenJDK",
                )?;
                let outcome = launch(&mut in_mode(Mode::named(mode)?)?, program)?;
                outcome.expect_same_as(&oracle)?;
                outcome.expect(!outcome.stderr.contains("JNI"), "no warning of a right call").map(drop)
            })
        }));
    }
    trials
}

/// The folder of the library and the classes.
fn build(compiler: &str) -> Result<PathBuf> {
    // Tests that start together should not all build.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let files: Vec<PathBuf> = files_below(&test_data("jni"))?.into_iter().map(|(_, path)| path).collect();
    let ending_in =
        |ending| files.iter().filter(move |path| path.extension().is_some_and(|own| own == ending));
    cached_folder(&format!("jni {compiler}"), &files, |folder| {
        let jdk = Jdk::get()?;
        let mut cc = Command::new(compiler);
        for headers in ["include", "include/linux", "include/darwin"] {
            cc.arg("-I").arg(jdk.home.join(headers));
        }
        cc.args(["-shared", "-fPIC", "-pthread", "-o"]).arg(folder.join("libprobe.so")).args(ending_in("c"));
        run(&mut cc, "")?.expect_exit_code(0)?;
        // OpenJDK on macOS looks for this name.
        std::fs::copy(folder.join("libprobe.so"), folder.join("libprobe.dylib"))?;
        run(jdk.tool("javac").arg("-d").arg(folder).args(ending_in("java")), "")?
            .expect_exit_code(0)
            .map(drop)
    })
}

/// `SIPHON_CC` names the C compiler for a command that is built for another processor.
fn launch(siphon: &mut Command, program: &str) -> Result<Outcome> {
    launch_with(&env::var("SIPHON_CC").unwrap_or("cc".into()), siphon, program)
}

fn launch_with(compiler: &str, vm: &mut Command, program: &str) -> Result<Outcome> {
    let built = build(compiler)?;
    let folder = TempDir::new()?;
    vm.args(["-Xmx64m", "--enable-native-access=ALL-UNNAMED"]);
    // A program prints this path, so it is the same for every compiler.
    std::os::unix::fs::symlink(&built, folder.path().join("built"))?;
    run(vm.args(["-Djava.library.path=built", "-cp", "built", program]).current_dir(&folder), "")
}

/// Compiling the class library would take most of the time, and test nothing of JNI.
fn in_mode(mode: Mode) -> Result<Command> {
    let mut command = siphon()?;
    command.args(mode.options());
    command.args(PROGRAMS.map(|(program, _)| format!("-XX:CompileCommand=compileonly,{program}*::*")));
    Ok(command)
}

fn mistakes() -> Result<()> {
    let outcome = launch(&mut siphon()?, "Mistakes")?;
    let mut lines = outcome.expect_exit_code(134)?.stdout.lines();
    for message in MISTAKES {
        outcome.expect(lines.next().is_some_and(|line| line.contains(message)), message)?;
    }
    outcome.expect_in_stderr(MISTAKES[0])?;
    outcome.expect_in_stderr("JNI CallStaticVoidMethod: int Mistakes.twice(int) does not return void")?;
    outcome.expect_in_stderr("JNI FindClass: the JNIEnv belongs to another thread").map(drop)
}

/// `Moving` tests what it claims to.
fn compiled() -> Result<()> {
    let outcome =
        launch(in_mode(Mode::OPTIMIZING)?.args(["-XX:+PrintCompilation", "-verbose:gc"]), "Moving")?;
    let rest = outcome.stdout.split_once("Moving$Visitor::apply").map_or("", |(_, rest)| rest);
    let first_round = rest.split_once("round: ").map_or("", |(first_round, _)| first_round);
    outcome
        .expect(
            first_round.contains("collection"),
            "a collection under C's frames, after the callback is compiled",
        )
        .map(drop)
}
