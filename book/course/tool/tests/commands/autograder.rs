//! The bundle, in Gradescope's layout and within its limits.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use siphon_project::zip::Zip;
use siphon_syllabus::files;
use tempfile::TempDir;

use crate::*;

const MEGABYTES: i64 = 768;
/// The tool runs beside each test, and needs less than this.
const TOOL_MEGABYTES: i64 = 64;
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// With it set, the test only runs the bundle in that folder. So the memory of no other test's processes is counted.
const TOP: &str = "SIPHON_AUTOGRADER";

#[test]
fn the_bundle_grades_within_gradescopes_limits() {
    if let Some(top) = std::env::var_os(TOP) {
        return run_bundle(Path::new(&top));
    }
    let folder = TempDir::new().unwrap();
    let (folder, top) = (folder.path(), folder.path().join("autograder"));
    let hidden = root().join("tests/course/hidden");
    let mut command =
        course_command(&root(), folder, "autograder --out bundle.zip first-tier template --tests");
    assert!(command.arg(hidden).status().unwrap().success());

    // No file is executable afterwards, but the one that Gradescope copies.
    let bundle = fs::read(folder.join("bundle.zip")).unwrap();
    for entry in Zip::open(&bundle).unwrap().entries().unwrap() {
        assert!(!entry.name.contains("solution"), "{}", entry.name);
        files::write(&top.join("source").join(&entry.name), entry.read().unwrap()).unwrap();
    }
    fs::copy(top.join("source/run_autograder"), top.join("run_autograder")).unwrap();
    let mut command = Command::new("sh");
    // After an `exec` the largest size would still be this process's, so the shell starts a child.
    command.args(["-c", "\"$@\"; exit", "sh"]).arg(std::env::current_exe().unwrap());
    let output = command.arg("autograder::").env(TOP, top).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

/// With no Rust, JDK or home.
fn script(top: &Path, name: &str) -> Command {
    let mut command = Command::new("bash");
    command.arg(top.join(name)).current_dir(top).env_clear().env("PATH", "/usr/bin:/bin");
    command
}

fn results(top: &Path) -> Option<Value> {
    Some(
        serde_json::from_slice(&fs::read(top.join("results/results.json")).ok()?)
            .expect("it is always valid"),
    )
}

fn run_bundle(top: &Path) {
    let grade = || {
        let started = Instant::now();
        assert!(script(top, "run_autograder").status().unwrap().success());
        assert!(started.elapsed() < TIME_LIMIT);
        fs::remove_dir_all(top.join("submission")).unwrap();
        results(top).unwrap()
    };
    assert!(script(top, "source/setup.sh").status().unwrap().success());

    hand_in_java(&top.join("submission/work"), "template", None);
    let marks = grade();
    assert_eq!(marks["score"], 15, "{marks:#}");
    assert_eq!(marks["tests"].as_array().unwrap().last().unwrap()["visibility"], "after_published");
    assert!(
        output_of_failed(&marks, marks["tests"][0]["name"].as_str().unwrap())
            .contains("no work on first-tier")
    );

    // With no `work/`, and with a tier that fills the heap in one test.
    let compile = "public Compiled compile(CompilerInterface vm, Request request) throws Declined {";
    let only_for = |class: &str, action: &str| {
        format!(r#"{compile} if (vm.methodName(request.method()).startsWith("{class}")) {{ {action} }}"#)
    };
    let greedy = only_for(
        "Quotients",
        "for (var all = new java.util.ArrayList<long[]>(); ; ) all.add(new long[99999]);",
    );
    hand_in_java(&top.join("submission"), "template", Some((compile, &greedy)));
    let marks = grade();
    assert!(output_of_failed(&marks, "template: division").contains("OutOfMemoryError"), "{marks:#}");
    assert_eq!(marks["score"], 12);

    // It is killed while its second test waits.
    let waiting = only_for("Quotients", "synchronized (this) { try { wait(3000); } catch (Exception e) {} }");
    hand_in_java(&top.join("submission"), "template", Some((compile, &waiting)));
    fs::remove_file(top.join("results/results.json")).unwrap();
    let mut run = script(top, "run_autograder").stdout(Stdio::null()).spawn().unwrap();
    while results(top).is_none_or(|marks| marks["score"] == 0) {
        assert!(run.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(20));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    let marks = results(top).unwrap();
    assert_eq!(marks["score"], 4);
    assert!(output_of_failed(&marks, "template: declining").contains("before this test had run"));

    let largest = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() >> 10;
    assert!(largest + TOOL_MEGABYTES < MEGABYTES, "a process took {largest} MB");
}
