//! The fuzzer's first seeds, in each of its modes. `./x fuzz` tries more.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Batch, Mode};

use crate::trial;

const SEEDS: Range<u64> = 0..50;

pub fn trials() -> Vec<Trial> {
    Batch::MODES.map(|mode| trial(format!("fuzz::{}", mode.name), move || check(mode))).into()
}

fn check(mode: Mode) -> Result<()> {
    static BATCH: LazyLock<Result<Batch>> = LazyLock::new(|| Batch::new(SEEDS));
    let reports = BATCH.as_ref().map_err(|error| anyhow!("{error:#}"))?.check(mode)?;
    ensure!(reports.is_empty(), "{}", reports.join("\n"));
    Ok(())
}
