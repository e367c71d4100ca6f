//! Tests of the `siphon` command, as a user runs it. They share one binary, so that it is linked once.
//!
//! `cargo test --release -p siphon-tests --test suite -- FILTER` runs those whose names contain `FILTER`.
//! It does not rebuild the command.

mod agents;
mod applications;
mod architecture;
mod assembly;
mod book;
mod boot_image;
mod command_line;
mod compiler;
mod demonstrations;
mod downloaded;
mod event_log;
mod fuzz;
mod intrinsics;
mod java_plug_ins;
mod javac;
mod jni;
mod limits;
mod machine_code;
mod mutants;
mod outside;
mod programs;
mod sources;
mod spinning;
mod streams;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};

fn main() -> Result<()> {
    let arguments = Arguments::from_args();
    let trials = [
        command_line::trials(),
        architecture::trials(),
        assembly::trials(),
        book::trials()?,
        boot_image::trials(),
        outside::trials(),
        java_plug_ins::trials(),
        programs::trials()?,
        agents::trials(),
        applications::trials(),
        intrinsics::trials(),
        javac::trials(),
        jni::trials(),
        spinning::trials(),
        streams::trials(),
        fuzz::trials(),
        mutants::trials(),
        limits::trials(),
        sources::trials(),
        downloaded::trials(),
        compiler::trials(),
        demonstrations::trials(),
        event_log::trials(),
        machine_code::trials(),
    ];
    libtest_mimic::run(&arguments, trials.into_iter().flatten().collect()).exit()
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, move || test().map_err(|error| format!("{error:#}").into()))
}
