//! Each stated limit, from both sides, under a cap on memory and processor time.

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::strain::{Usage, class_path, strain};
use siphon_tests::{Jdk, Outcome, run};

use crate::trial;

const QUICK: Usage = Usage { seconds: 10.0, megabytes: 300 };
/// Reaching some limits means filling what they limit.
const FILLING: Usage = Usage { seconds: 40.0, megabytes: 1000 };

const EAGERLY: &str =
    "-Xbatch -XX:CompileThreshold=5 -XX:CompileCommand=compileonly,C*::* -XX:+PrintCompilation";

/// A name, the arguments of `Generate` and of the command, the error, and the cap.
const REFUSED: &[(&str, &str, &str, &str, Usage)] = &[
    ("class_file", "megabytes 33", "Strain define 1", "the limit for a class file is 32 MB", QUICK),
    ("jar_entry", "zeroes 400", "C0", "C0.class has 419430400 bytes, and the limit", QUICK),
    (
        "superclasses",
        "superclasses 3000",
        "Strain call 1",
        "C0 is past the limit of 1024 superclasses",
        QUICK,
    ),
    (
        "superclasses_first",
        "superclasses 3000",
        "Strain call-backwards 3000",
        "past the limit of 1024",
        QUICK,
    ),
    (
        "superinterfaces",
        "superinterfaces 3000",
        "Strain call-backwards 3000",
        "past the limit of 1024",
        QUICK,
    ),
    ("all_class_files", "megabytes 8", "Strain define 1000", "OutOfMemoryError: Metaspace", FILLING),
    ("static_fields", "statics 60000", "Strain define 1000", "OutOfMemoryError: Metaspace", FILLING),
    ("instructions", "long-code 60000", "Strain define 10000", "OutOfMemoryError: Metaspace", FILLING),
    (
        "instructions_later",
        "long-code 60000",
        "Strain define-first 1000",
        "OutOfMemoryError: Metaspace",
        FILLING,
    ),
    ("heap", "", "-Xmx64m Strain heap 100", "OutOfMemoryError: Java heap space", QUICK),
    // The largest heap leaves the least room for stacks.
    ("threads", "", "-Xmx3456m Strain threads 100000", "OutOfMemoryError: unable to create", FILLING),
];

/// Likewise for what must give OpenJDK's result.
const ACCEPTED: &[(&str, &str, &str)] = &[
    ("class_file", "megabytes 31", "Strain call 1"),
    ("superclasses", "superclasses 1000", "Strain call-backwards 1000"),
    ("superinterfaces", "superinterfaces 1000", "Strain call-backwards 1000"),
];

/// A tier, the arguments of `Generate`, and why the tier declines, if it does.
const METHODS: &[(&str, &str, Option<&str>)] = &[
    ("baseline", "method-size 64000", None),
    ("baseline", "frame-size 4000", None),
    ("baseline", "frame-size 60000", Some("its frame is larger than 16 KB")),
    ("optimizing", "method-size 7500", None),
    ("optimizing", "method-size 64000", Some("too")),
    ("optimizing", "frame-size 4000", Some("too")),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("limits::full_code_cache".into(), full_code_cache),
        trial("limits::full_heap_again_and_again".into(), full_heap_again_and_again),
        trial("limits::endless_classes".into(), endless_classes),
        trial("limits::endless_invalidation".into(), endless_invalidation),
    ];
    trials.extend(REFUSED.iter().map(|&(name, generated, arguments, error, cap)| {
        trial(format!("limits::past_{name}"), move || {
            strain(generated, arguments, cap)?.0.expect_exit_code(1)?.expect_in_stderr(error).map(drop)
        })
    }));
    trials.extend(ACCEPTED.iter().map(|&(name, generated, arguments)| {
        trial(format!("limits::within_{name}"), move || {
            strain(generated, arguments, QUICK)?.0.expect_same_as(&oracle(generated, arguments)?)
        })
    }));
    trials.extend(METHODS.iter().map(|&(tier, generated, reason)| {
        trial(format!("limits::{tier}_{}", generated.replace([' ', '-'], "_")), move || {
            large_method(tier, generated, reason)
        })
    }));
    trials
}

fn oracle(generated: &str, arguments: &str) -> Result<Outcome> {
    let mut java = Jdk::get()?.tool("java");
    let outcome = run(java.args(["-Xss64m", "-cp", &class_path(generated)?]).args(arguments.split(' ')), "")?;
    outcome.expect_exit_code(0)?;
    Ok(outcome)
}

fn large_method(tier: &str, generated: &str, reason: Option<&str>) -> Result<()> {
    let (outcome, _) = strain(generated, &format!("{EAGERLY} -XX:Tiers={tier} Strain call 10"), FILLING)?;
    outcome.expect_exit_code(0)?.expect_in_stdout(&oracle(generated, "Strain call 10")?.stdout)?;
    let mut lines = outcome.stdout.lines().filter(|line| line.contains("C0::applyAsInt"));
    let is_as_stated = lines.next().is_some_and(|line| line.contains(reason.unwrap_or(" bytes of Wasm")));
    outcome.expect(is_as_stated, &format!("that the tier's answer is {reason:?}")).map(drop)
}

fn full_heap_again_and_again() -> Result<()> {
    strain("", "-Xmx128m Strain hoard 4", FILLING)?.0.expect_same_as(&oracle("", "-Xmx128m Strain hoard 4")?)
}

fn full_code_cache() -> Result<()> {
    let options =
        "-XX:ReservedCodeCacheSize=4m -Xbatch -XX:CompileThreshold=5 -XX:-Inline -XX:+PrintCompilation";
    let (outcome, _) = strain("methods 2000", &format!("{options} LateComer"), QUICK)?;
    outcome.expect_in_stdout("has gone cold")?.expect_in_stdout("the same again: true").map(drop)
}

/// Without unloading, these classes would take many times the limit. Their names alone would take 30 MB.
fn endless_classes() -> Result<()> {
    let drop_classes = |count: u32| {
        let options = "-XX:MaxMetaspaceSize=4m -Xmn4m -Xbatch -XX:CompileCommand=compileonly,Dropped*::*";
        let (outcome, usage) = strain("", &format!("{options} Strain drop {count}"), FILLING)?;
        outcome.expect_exit_code(0)?;
        anyhow::Ok(usage.megabytes)
    };
    let few = drop_classes(1500)?;
    let many = drop_classes(11_500)?;
    ensure!(many < few + 15, "memory grew from {few} MB to {many} MB");
    Ok(())
}

/// Without freeing, the longer run would fill the cache, and take 25 MB more.
fn endless_invalidation() -> Result<()> {
    let churn = |rounds: u32| {
        let options = "-XX:ReservedCodeCacheSize=16m -XX:CompileCommand=dontinline,Churn::work -Xmx8m";
        let (outcome, usage) = strain("", &format!("{options} Churn {rounds}"), FILLING)?;
        outcome.expect_exit_code(0)?.expect_in_stdout("zbbz\noptimized again\n")?;
        anyhow::Ok(usage.megabytes)
    };
    let short = churn(300)?;
    let long = churn(1500)?;
    ensure!(long < short + 12, "memory grew from {short} MB to {long} MB");
    Ok(())
}
