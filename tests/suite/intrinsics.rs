//! What the tiers report about intrinsics. The results of the rows are tested by `programs/intrinsics`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Mode, Program, run, siphon};

use crate::compiler::launch;
use crate::trial;

const ROW_PROGRAMS: [&str; 4] = ["NumberRows", "ArrayRows", "TextRows", "ObjectRows"];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("intrinsics::tampered_cache".into(), tampered_cache),
        trial("intrinsics::unknown_name".into(), unknown_name),
        trial("intrinsics::in_the_graph".into(), in_the_graph),
    ];
    for mode in [Mode::BASELINE, Mode::OPTIMIZING] {
        trials.push(trial(format!("intrinsics::every_row::{}", mode.name), move || every_row(mode)));
        trials.push(trial(format!("intrinsics::disabled::{}", mode.name), move || disabled(mode)));
    }
    trials
}

/// Each is such as `java.lang.Math::sqrt(D)D used: ...`.
fn decisions(name: &str, mode: Mode, options: &[&str]) -> Result<BTreeSet<String>> {
    let program =
        Program::all()?.into_iter().find(|program| program.main_class == name).context("no program")?;
    let mut siphon = siphon()?;
    siphon.args(mode.options()).args(&program.options).args(options).arg("-XX:+PrintIntrinsics");
    let outcome = run(siphon.arg("-cp").arg(program.classes()?).arg(name), "")?;
    let lines = outcome.expect_exit_code(0)?.stdout.lines().chain(outcome.stderr.lines());
    Ok(lines.filter_map(|line| Some(line.split_once(": intrinsic ")?.1.to_owned())).collect())
}

fn has(decisions: &BTreeSet<String>, start: &str) -> bool {
    decisions.iter().any(|decision| decision.starts_with(start))
}

/// A row that the programs never have compiled is untested.
fn every_row(mode: Mode) -> Result<()> {
    let mut seen = BTreeSet::new();
    for name in ROW_PROGRAMS {
        seen.extend(decisions(name, mode, &[])?);
    }
    let mut rows = siphon_intrinsics::rows();
    rows.retain(|row| row.has_code() || mode == Mode::OPTIMIZING);
    // Its only calls are virtual ones, whose target the baseline tier does not know.
    rows.retain(|row| row.name != "setCurrentThread" || mode == Mode::OPTIMIZING);
    rows.retain(|row| {
        !has(&seen, &format!("{}::{}{} used", row.class.replace('/', "."), row.name, row.descriptor))
    });
    ensure!(rows.is_empty(), "no program in programs/intrinsics uses {rows:#?}");
    Ok(())
}

fn disabled(mode: Mode) -> Result<()> {
    let seen = decisions("NumberRows", mode, &["-XX:DisableIntrinsic=Math::sqrt,bitCount"])?;
    for method in ["Math::sqrt(D)D", "Integer::bitCount(I)I", "Long::bitCount(J)I"] {
        let is_declined = has(&seen, &format!("java.lang.{method} declined: -XX:DisableIntrinsic"));
        ensure!(is_declined && !has(&seen, &format!("java.lang.{method} used")), "{method}: {seen:#?}");
    }
    ensure!(has(&seen, "java.lang.StrictMath::sqrt(D)D used"), "{seen:#?}");
    Ok(())
}

/// The passes know no row by name, so what they do here they have read from the rows.
fn in_the_graph() -> Result<()> {
    let options = "-Xbatch -XX:Tiers=optimizing -XX:+PrintIR -XX:CompileCommand=compileonly,Shown::*";
    let outcome = launch(&mut siphon()?, &format!("{options} Shown"))?;
    for (method, pass, text, count) in [
        ("pureTwice", "builder", "bitCount", 2),
        ("pureTwice", "lowering", "bitCount", 1),
        ("unused", "builder", "bitCount", 1),
        ("unused", "lowering", "bitCount", 0),
        ("unused", "lowering", "divideUnsigned", 1),
        ("constantBox", "lowering", "return constant[Integer=100]", 1),
    ] {
        let (_, rest) =
            outcome.stdout.split_once(&format!("Shown::{method} after {pass}:")).context(method)?;
        let graph = rest.split(" after ").next().unwrap_or(rest);
        ensure!(
            graph.matches(text).count() == count,
            "{method} after {pass} should have {count} of {text}:{graph}"
        );
    }
    Ok(())
}

fn unknown_name() -> Result<()> {
    let outcome = run(siphon()?.args(["-XX:DisableIntrinsic=_updateCRC32,Math::sqr", "Absent"]), "")?;
    outcome.expect_exit_code(1)?.expect_in_stderr("no intrinsic is called Math::sqr.").map(drop)
}

fn tampered_cache() -> Result<()> {
    let seen = decisions("TamperedCache", Mode::OPTIMIZING, &[])?;
    for method in [
        "Integer::valueOf(I)Ljava/lang/Integer;",
        "Long::valueOf(J)Ljava/lang/Long;",
        "Byte::valueOf(B)Ljava/lang/Byte;",
        "Character::valueOf(C)Ljava/lang/Character;",
    ] {
        ensure!(
            has(&seen, &format!("java.lang.{method} declined: the box cache is not intact")),
            "{seen:#?}"
        );
    }
    Ok(())
}
