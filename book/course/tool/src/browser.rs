//! The browser's side: a copy of the site whose engine has exercises in it, for their tests or for the playground.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use siphon_syllabus::folder::Folder;
use siphon_syllabus::{MAIN_CLASS, Verdict, files};
use walkdir::WalkDir;

use crate::builder::{self, Version};
use crate::course::{Course, digest};
use crate::runner::Case;
use crate::work::{self, Choice};
use crate::{check, process};

/// For starting the browser, on top of the tests' own limits.
const START_SECONDS: u64 = 300;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    stdout: String,
    stderr: String,
    exit_code: i32,
}

fn assemble_site(course: &Course, versions: &[Version], site: &Path) -> Result<()> {
    let plain = course.target()?.join("site");
    if !plain.join("siphon.js").exists() {
        eprintln!("Building the site, which takes some minutes the first time");
    }
    let engine = builder::build_for_browser(course, versions)?;
    let time = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let is_newer = |name| time(&engine.with_file_name(name)) > time(&plain.join("engine/manifest.json"));
    if is_newer("siphon_engine.wasm") || is_newer("siphon_ui.wasm") {
        process::show(
            Command::new(course.root.join("web/build.sh")).env("CARGO_TARGET_DIR", course.target()?),
        )?;
    }
    files::remove_folder(site)?;
    let mut bindgen = Command::new("wasm-bindgen");
    bindgen.args(["--target", "web", "--no-typescript", "--out-name", "siphon_engine", "--out-dir"]);
    process::show(bindgen.arg(site.join("engine")).arg(engine))?;
    siphon_site::compress_engine(site)?;
    for entry in WalkDir::new(&plain) {
        let entry = entry?;
        let path = site.join(entry.path().strip_prefix(&plain)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(path)?;
        } else if !path.exists() {
            fs::hard_link(entry.path(), path)?;
        }
    }
    Ok(())
}

/// Has wasm-bindgen-test run the cases in Chromium. `must_pass` says, by its position, whether that is to
/// assert a case. Hold the [lock](Course::lock).
pub fn run(
    course: &Course,
    versions: &[Version],
    cases: &[Case],
    seconds: u64,
    must_pass: impl Fn(usize) -> bool,
) -> Result<Vec<Verdict>> {
    let served = course.scratch("browser");
    assemble_site(course, versions, &served.join("site"))?;
    files::remove_folder(&served.join("java"))?;
    let mut plan = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        plan.push(json!({
            "classes": serve_classes(&served, &case.entry.java.classes(), "")?,
            "files": serve_classes(&served, &case.tests(course)?.classes(), "tests/")?,
            "options": case.options("tests"), "mainClass": MAIN_CLASS,
            "seconds": seconds, "mustPass": must_pass(index),
        }));
    }
    files::write(&served.join("plan.json"), json!(plan).to_string())?;

    let limit = seconds.saturating_mul(cases.len() as u64).saturating_add(START_SECONDS);
    let mut runner = test_runner(course, &served, limit)?;
    eprintln!("Testing in Chromium");
    // The runner's own limit comes first, since it closes the browser.
    let finished = process::capture(&mut runner, Duration::from_secs(limit.saturating_add(START_SECONDS)))?;
    let mut verdicts = vec![None; cases.len()];
    for line in finished.stdout.lines().filter_map(|line| line.trim().strip_prefix("result ")) {
        let (index, outcome) = line.split_once(' ').context("a result is cut short")?;
        let Outcome { stdout, stderr, exit_code } = serde_json::from_str(outcome)?;
        verdicts[index.parse::<usize>()?] = Some(Verdict::read(exit_code == 0, &stdout, &stderr, ""));
    }
    let verdicts: Option<Vec<Verdict>> = verdicts.into_iter().collect();
    verdicts.with_context(|| {
        format!("the browser did not run every test:\n{}{}", finished.stdout, finished.stderr)
    })
}

/// Gives the address of each class in a folder, by its path after a prefix.
fn serve_classes(served: &Path, folder: &Path, prefix: &str) -> Result<BTreeMap<String, String>> {
    let mut addresses = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let bytes = files::read(entry.path())?;
            let address = format!("java/{}.class", digest(&bytes));
            files::write(&served.join(&address), bytes)?;
            addresses.insert(
                format!("{prefix}{}", entry.path().strip_prefix(folder)?.display()),
                format!("/{address}"),
            );
        }
    }
    Ok(addresses)
}

fn test_runner(course: &Course, served: &Path, seconds: u64) -> Result<Command> {
    let flags = files::read_text(&course.root.join("tests/browser/chromium-flags.txt"))?;
    let mut options = json!({ "args": flags.lines().collect::<Vec<_>>() });
    if let Ok(binary) = env::var("CHROMIUM") {
        options["binary"] = binary.into();
    }
    files::write(&served.join("webdriver.json"), json!({ "goog:chromeOptions": options }).to_string())?;

    // As for the engine, the site's crates are named so that nothing is built again.
    let test = [
        "test",
        "-p",
        "siphon-engine",
        "-p",
        "siphon-ui",
        "-p",
        "siphon-course-browser",
        "--test",
        "exercises",
    ];
    process::show(builder::wasm_cargo(course)?.args(test).args(["--no-run", "--quiet"]))?;
    // The runner serves its working directory.
    let runner = json!(["sh", "-c", "cd \"$SERVED\" && exec wasm-bindgen-test-runner \"$@\"", "runner"]);
    let mut command = builder::wasm_cargo(course)?;
    command.args(test).args(["--config", &format!("target.wasm32-unknown-unknown.runner={runner}")]);
    command.args(["--", "--nocapture"]).env("SERVED", served);
    command.env("CHROMEDRIVER", env::var_os("CHROMEDRIVER").unwrap_or("chromedriver".into()));
    command
        .env("WASM_BINDGEN_TEST_NO_ORIGIN_ISOLATION", "1")
        .env("WASM_BINDGEN_TEST_TIMEOUT", seconds.to_string());
    Ok(command)
}

pub fn play(course: &Course, exercise: &Folder, port: Option<u16>) -> Result<()> {
    let shown = course.syllabus.0.iter().filter(|exercise| exercise.playground);
    let shown: Vec<&str> = shown.map(|exercise| exercise.name.as_str()).collect();
    ensure!(
        exercise.playground,
        "the playground has no place for {}; choose from: {}",
        exercise.name,
        shown.join(", ")
    );
    let site = course.scratch("playground");
    let lock = course.lock()?;
    work::start(course, exercise, Choice::RUST)?;
    assemble_site(course, &[check::own_version(course, exercise)], &site)?;
    drop(lock);
    let mut server = Command::new("cargo");
    server.args(["run", "--release", "--quiet", "--package", "siphon-site", "--", "serve"]).arg(site);
    process::show(server.args(port.map(|port| port.to_string())).current_dir(&course.root))
}
