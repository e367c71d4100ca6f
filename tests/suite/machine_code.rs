//! `-XX:+PrintAssembly`, for both architectures on whichever this is.

use std::env::consts::ARCH;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use serde_json::{Value, json};
use siphon_tests::siphon;

use crate::compiler::{Log, java, launch};
use crate::trial;

const OPTIONS: &str = "-Xbatch -XX:+PrintAssembly -XX:CompileCommand=compileonly,Shown::pick";

/// Each with its instructions that divide doubles, and that shift an int to the right.
const TARGETS: [(&str, &str, &str); 2] = [("x86_64", "divsd ", "sar "), ("aarch64", "fdiv ", "asr ")];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("machine_code::this_machine".into(), this_machine),
        trial("machine_code::unknown_target".into(), unknown_target),
    ];
    for target in TARGETS {
        for tier in ["baseline", "optimizing"] {
            trials.push(trial(format!("machine_code::{}::{tier}", target.0), move || listing(target, tier)));
        }
    }
    trials
}

fn listing((target, divide, shift): (&str, &str, &str), tier: &str) -> Result<()> {
    let (outcome, log) = Log::of(&format!("{OPTIONS} -XX:Tiers={tier} -XX:AssemblyTarget={target} Shown"))?;
    outcome.expect_in_stdout(&java("Shown")?.stdout)?;
    outcome.expect_in_stdout(&format!("Shown::pick for {target}:"))?;
    for (instruction, remark) in [(divide, "line 17: ddiv"), (shift, "; Shown::half @ 2, line 8: ishr")] {
        let mut upwards = outcome.stdout.lines().rev().skip_while(|line| !line.contains(instruction));
        let is_beside = upwards.find(|line| line.contains("; ")).is_some_and(|line| line.ends_with(remark));
        outcome.expect(is_beside, &format!("{remark} beside {instruction}"))?;
    }

    let compile = log.expect(json!({ "kind": "compile", "method": "Shown::pick" }))?;
    let event =
        log.expect(json!({ "kind": "assembly", "id": compile["id"], "tier": tier, "target": target }))?;
    let lines = event["lines"].as_array().context("there are no lines")?;
    let with = |text: &str| -> Vec<&Value> {
        lines.iter().filter(|line| line["text"].as_str().is_some_and(|own| own.contains(text))).collect()
    };
    let division = with(divide)[0];
    let shifting = with(shift)[0];
    ensure!(division["line"] == 17 && division["method"].is_null(), "{division}");
    ensure!(shifting["method"] == "Shown::half" && shifting["bci"] == 2, "{shifting}");
    ensure!(
        division["offset"].as_u64().is_some_and(|offset| Some(offset) < compile["size"].as_u64()),
        "{division}"
    );
    ensure!(with(".long").len() == 6, "the jump table has five cases and a default: {lines:#?}");
    Ok(())
}

/// An instruction that the disassembler fails at would turn all that follows it into data.
fn this_machine() -> Result<()> {
    let (_, log) = Log::of("-Xbatch -XX:+PrintAssembly Busy")?;
    let listings = log.matching(json!({ "kind": "assembly", "target": ARCH }));
    ensure!(listings.len() >= log.matching(json!({ "kind": "compile", "installed": true })).len());
    let lines: Vec<&Value> =
        listings.iter().filter_map(|listing| listing["lines"].as_array()).flatten().collect();
    let data =
        lines.iter().filter(|line| line["text"].as_str().is_some_and(|text| text.starts_with(".byte")));
    let data = data.count();
    let traced = lines.iter().filter(|line| line["bci"].is_u64()).count();
    ensure!(
        20 * data < lines.len() && 3 * traced > lines.len(),
        "of {}, {data} are data and {traced} traced",
        lines.len()
    );
    Ok(())
}

fn unknown_target() -> Result<()> {
    let outcome = launch(&mut siphon()?, "-XX:AssemblyTarget=arm Shown")?;
    outcome.expect_exit_code(1)?.expect_in_stderr("-XX:AssemblyTarget=x86_64|aarch64").map(drop)
}
