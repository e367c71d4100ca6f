//! The book's architecture page is true of the crates, and of the core's modules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{files_below, test_data};

use crate::trial;

pub fn trials() -> Vec<Trial> {
    vec![trial("architecture::crates".into(), crates), trial("architecture::layers".into(), layers)]
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(test_data("..").join(path)).with_context(|| path.to_owned())
}

/// The rows of the page's table that has this first heading. A cell is the list of what it has in backquotes.
fn table(heading: &str) -> Result<Vec<Vec<Vec<String>>>> {
    let page = read("book/src/architecture.md")?;
    let (_, rest) = page.split_once(&format!("\n| {heading} |")).context("the page lacks a table")?;
    let quoted = |cell: &str| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect();
    let rows = rest.lines().skip(2).take_while(|line| line.starts_with('|'));
    Ok(rows.map(|row| row.split('|').skip(1).map(quoted).collect()).collect())
}

fn crates() -> Result<()> {
    let rows = table("Crate")?;
    let mut listed = BTreeSet::new();
    for row in &rows {
        let folder = &row[0][0];
        let manifest = read(&format!("{folder}/Cargo.toml"))?;
        let lines = manifest.lines().take_while(|&line| line != "[dev-dependencies]");
        let used: BTreeSet<&str> =
            lines.filter_map(|line| line.strip_prefix("siphon-")?.split(['.', ' ']).next()).collect();
        ensure!(used == row[2].iter().map(String::as_str).collect(), "{folder} depends on {used:?}");
        listed.insert(folder.clone());
    }
    let workspace = read("Cargo.toml")?;
    for member in workspace.split('"').filter(|text| text.starts_with("vm/") || text.starts_with("tiers/")) {
        ensure!(listed.contains(member), "the page lacks {member}");
    }
    Ok(())
}

/// The code of each module of the core, without its comments.
fn modules() -> Result<BTreeMap<String, String>> {
    let mut modules = BTreeMap::<String, String>::new();
    for (name, path) in files_below(&test_data("../vm/core/src"))? {
        let module = name.split(['/', '.']).next().unwrap_or_default();
        let code = modules.entry(module.into()).or_default();
        for line in fs::read_to_string(path)?.lines().filter(|line| !line.trim_start().starts_with("//")) {
            code.extend([line, "\n"]);
        }
    }
    Ok(modules)
}

fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix)
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

/// The blocks that add methods to `Vm` or `Cx`.
fn joining_code(code: &str) -> String {
    let blocks = code.split("\nimpl ").filter(|block| block.starts_with("Vm {") || block.starts_with("Cx {"));
    blocks.filter_map(|block| block.split("\n}\n").next()).collect()
}

fn layers() -> Result<()> {
    let modules = modules()?;
    let rows = table("Module")?;
    let order: Vec<&str> = rows.iter().flat_map(|row| &row[0]).map(String::as_str).collect();
    let declared: Vec<&str> = names_after(&modules["lib"], "\nmod ").collect();
    ensure!(order == declared, "lib.rs has the modules {declared:?}");

    let mut upward_calls = BTreeSet::new();
    for (level, &module) in order.iter().enumerate() {
        let code = &modules[module];
        let above = &order[level + 1..];
        for used in names_after(code, "crate::") {
            ensure!(!above.contains(&used), "{module} uses {used}, which is above it");
        }
        let is_part = ["classes", "threads", "interpreter", "code"].contains(&module);
        ensure!(
            !is_part || !code.contains("crate::Vm") && !code.contains("Cx"),
            "the part {module} names the VM"
        );

        let calls: String = joining_code(code).split_whitespace().collect();
        // `vm` has what every module reads: the options, the clock and the current thread.
        for &higher in above.iter().filter(|&&higher| higher != "vm") {
            for method in names_after(&joining_code(&modules[higher]), "fn ") {
                if ["self", "vm", "cx"]
                    .iter()
                    .any(|receiver| calls.contains(&format!("{receiver}.{method}(")))
                {
                    upward_calls.insert(method.to_owned());
                }
            }
        }
    }
    let named: BTreeSet<String> = table("Call upwards")?.into_iter().flat_map(|row| row[0].clone()).collect();
    ensure!(upward_calls == named, "the calls upwards are {upward_calls:?}");
    Ok(())
}
