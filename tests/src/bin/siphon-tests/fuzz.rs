//! Runs the fuzzer on a range of seeds.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use siphon_tests::{Batch, Mode, Mutants, Tally};

const BATCH_SIZE: u64 = 100;
const MUTANTS_PER_BATCH: u64 = 10_000;

#[derive(clap::Args)]
pub struct Options {
    /// The programs to try; TO is not included
    #[arg(long, value_name = "FROM..TO", default_value = "0..1000", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// How to run Siphon; may be repeated [default: interpreter, baseline, optimizing, tiered, optimizing-stress]
    #[arg(long, value_parser = Mode::named)]
    mode: Vec<Mode>,
    /// Try damaged class files instead of programs
    #[arg(long, conflicts_with = "mode")]
    classes: bool,
    /// Only parse and verify those, and run none
    #[arg(long, requires = "classes")]
    verify_only: bool,
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let (from, to) = text.split_once("..").context("write FROM..TO, as in 0..500")?;
    let (from, to): (u32, u32) = (from.parse()?, to.parse()?);
    ensure!(from < to, "FROM must be less than TO");
    Ok(from.into()..to.into())
}

fn fuzz_classes(options: &Options) -> Result<()> {
    let mutants = Mutants::new()?;
    let mut tally = Tally::default();
    for start in options.seeds.clone().step_by(MUTANTS_PER_BATCH as usize) {
        let end = options.seeds.end.min(start + MUTANTS_PER_BATCH);
        mutants.check(start..end, !options.verify_only, &mut tally)?;
        println!("up to seed {end}: {tally:?}");
    }
    Ok(())
}

pub fn fuzz(options: &Options) -> Result<()> {
    if options.classes {
        return fuzz_classes(options);
    }
    let modes = if options.mode.is_empty() { &Batch::MODES[..] } else { &options.mode };
    let mut failures = 0;
    for start in options.seeds.clone().step_by(BATCH_SIZE as usize) {
        let seeds = start..options.seeds.end.min(start + BATCH_SIZE);
        let batch = Batch::new(seeds.clone())?;
        for &mode in modes {
            let reports = batch.check(mode)?;
            for report in &reports {
                println!("{report}");
            }
            println!("seeds {seeds:?}, {}: {} failed", mode.name, reports.len());
            failures += reports.len();
        }
    }
    ensure!(failures == 0, "{failures} runs differ from OpenJDK's");
    Ok(())
}
