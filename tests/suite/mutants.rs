//! The first seeds of damaged class files. `./x fuzz --classes` tries more.

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Mutants, Tally};

use crate::trial;

pub fn trials() -> Vec<Trial> {
    vec![trial("mutants::class_files".into(), check)]
}

fn check() -> Result<()> {
    let mutants = Mutants::new()?;
    let mut tally = Tally::default();
    mutants.check(0..5000, true, &mut tally)?;
    mutants.check(5000..50_000, false, &mut tally)?;
    ensure!(
        tally.ran_in_every_tier > 100 && tally.refused_by_both > 100,
        "too few got far enough: {tally:?}"
    );
    Ok(())
}
