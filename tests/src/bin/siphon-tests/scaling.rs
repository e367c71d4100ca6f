//! How processor time and memory grow with ten times as much of one thing.

use anyhow::Result;
use siphon_tests::strain::{Usage, strain};

const CAP: Usage = Usage { seconds: 900.0, megabytes: 3000 };
/// Only the generated methods are compiled, and the run waits for that.
const COMPILING: &str = "-Xbatch -XX:CompileThreshold=5 -XX:CompileCommand=compileonly,C*::applyAsInt";

/// What grows, from what size, and the arguments of `Generate` and of the command, in which `N` is the size.
const CASES: &[(&str, u32, &str, &str)] = &[
    ("Classes", 5_000, "classes N", "Strain call 1"),
    ("Live heap, MB", 100, "", "Strain heap N"),
    ("Threads", 20_000, "", "Strain threads N"),
    ("Method size in bytes, interpreter", 6_000, "method-size N", "-Xint Strain call 1000"),
    (
        "Method size in bytes, baseline tier",
        6_000,
        "method-size N",
        "-XX:Tiers=baseline COMPILING Strain call 10",
    ),
    (
        "Method size in bytes, optimizing tier",
        750,
        "method-size N",
        "-XX:Tiers=optimizing COMPILING Strain call 10",
    ),
    ("Hot methods", 5_000, "methods N", "-XX:CompileThreshold=100 Strain call 20000"),
    ("Invalidations", 1_000, "", "-XX:CompileCommand=dontinline,Churn::work Churn N"),
];

/// With `words`, only the cases whose names contain one.
pub fn report(words: &[String]) -> Result<()> {
    println!("\nScaling: processor time and peak memory, at one size and at ten times that.\n");
    println!(
        "| What grows | From | At that size | At ten times | Time | Memory |\n|---|--:|--:|--:|--:|--:|"
    );
    for &(name, size, generated, arguments) in CASES {
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        let measure = |size: u32| {
            let sized = |text: &str| text.replace(" N", &format!(" {size}")).replace("COMPILING", COMPILING);
            let (outcome, usage) = strain(&sized(generated), &sized(arguments), CAP)?;
            outcome.expect_exit_code(0).map(|_| usage)
        };
        let small = measure(size)?;
        let large = measure(10 * size)?;
        let cells = [small, large].map(|usage| format!("{:.2} s, {} MB", usage.seconds, usage.megabytes));
        let time = large.seconds / small.seconds;
        let memory = large.megabytes as f64 / small.megabytes as f64;
        println!("| {name} | {size} | {} | {time:.1} | {memory:.1} |", cells.join(" | "));
    }
    Ok(())
}
