//! A thread that spins gives up its turn, and one that works keeps it. These count iterations, and never time.

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::siphon;

use crate::compiler::launch;
use crate::trial;

/// A period has about 10,000 ticks, and a slice 32 periods. The watch takes a few laps of the interpreter more.
const MOST_SPINS: u64 = 25_000;
/// The workers take at most 600 periods, so this is far from a switch in each.
const MOST_SWITCHES: u64 = 100;

pub fn trials() -> Vec<Trial> {
    let modes = [
        ("interpreter", "-Xint"),
        ("baseline", "-Xbatch -XX:Tiers=baseline"),
        ("optimizing", "-Xbatch -XX:Tiers=optimizing"),
    ];
    let test = |(name, options)| {
        trial(format!("spinning::{name}"), move || {
            expect_at_most(options, "waiting", MOST_SPINS)?;
            expect_at_most(options, "working", MOST_SWITCHES)
        })
    };
    modes.into_iter().map(test).collect()
}

fn expect_at_most(options: &str, part: &str, limit: u64) -> Result<()> {
    let outcome = launch(&mut siphon()?, &format!("{options} Spinning {part}"))?;
    let printed = &outcome.expect_exit_code(0)?.stdout;
    ensure!(!printed.is_empty(), "{part} has printed nothing");
    for line in printed.lines() {
        let (_, count) = line.split_once(' ').context("a line has no count")?;
        ensure!(count.parse::<u64>()? <= limit, "more than {limit}:\n{printed}");
    }
    Ok(())
}
