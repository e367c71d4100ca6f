//! Three real applications, as Debian packages them.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Jdk, Mode, Outcome, cached_folder, run, siphon, test_data};

use crate::trial;

/// Adds an application's arguments to a VM's command line, and runs it.
type Application = fn(&mut Command) -> Result<Outcome>;

pub fn trials() -> Vec<Trial> {
    let applications: [(&str, Application); 3] = [("h2", h2), ("junit4", junit4), ("rhino", rhino)];
    let mut trials = Vec::new();
    for (name, application) in applications {
        for mode in [Mode::INTERPRETER, Mode::BASELINE, Mode::DEFAULT] {
            trials.push(trial(format!("applications::{name}::{}", mode.name), move || {
                let oracle = application(Jdk::get()?.tool("java").arg("-Xint"))?;
                application(siphon()?.args(mode.options()))?.expect_same_as(&oracle)
            }));
        }
    }
    trials.push(trial("applications::every_class_links".to_owned(), || {
        link_all(&mut siphon()?)?.expect_same_as(&link_all(&mut Jdk::get()?.tool("java"))?)
    }));
    trials
}

/// A jar from `/usr/share/java`, or from the folder that `SIPHON_JARS` names.
pub fn jar(name: &str) -> Result<PathBuf> {
    let jar = env::var_os("SIPHON_JARS").map_or("/usr/share/java".into(), PathBuf::from).join(name);
    ensure!(
        jar.is_file(),
        "{} is missing: run `sudo apt-get install libh2-java junit4 librhino-java`, or set SIPHON_JARS",
        jar.display()
    );
    Ok(jar)
}

/// Verifies the classes that the applications' runs do not reach, too.
fn link_all(vm: &mut Command) -> Result<Outcome> {
    vm.arg(test_data("applications/LinkAll.java"));
    let outcome = run(vm.args([jar("h2.jar")?, jar("junit4.jar")?, jar("js.jar")?]), "")?;
    outcome.expect_exit_code(0)?;
    Ok(outcome)
}

/// The H2 database fills a lending library in memory, and answers queries about it.
fn h2(vm: &mut Command) -> Result<Outcome> {
    vm.arg("-cp").arg(jar("h2.jar")?).args(["org.h2.tools.RunScript", "-url", "jdbc:h2:mem:library"]);
    let outcome = run(vm.arg("-script").arg(test_data("applications/library.sql")).arg("-showResults"), "")?;
    outcome.expect_exit_code(0)?;
    Ok(outcome)
}

/// JUnit 4 finds tests by reflection and runs them.
fn junit4(vm: &mut Command) -> Result<Outcome> {
    let junit = jar("junit4.jar")?;
    let sources = [test_data("applications/FractionTest.java")];
    let classes = cached_folder("junit4", &sources, |folder| {
        let mut javac = Jdk::get()?.tool("javac");
        run(javac.arg("-cp").arg(&junit).arg("-d").arg(folder).args(&sources), "")?.expect_exit_code(0)?;
        Ok(())
    })?;
    vm.arg("-cp").arg(env::join_paths([junit, classes])?);
    let mut outcome = run(vm.args(["org.junit.runner.JUnitCore", "FractionTest"]), "")?;
    outcome.expect_in_stdout("Time: ")?;
    outcome.stdout =
        outcome.stdout.split_inclusive('\n').filter(|line| !line.starts_with("Time: ")).collect();
    Ok(outcome)
}

/// Rhino compiles a JavaScript program to JVM classes and runs it.
fn rhino(vm: &mut Command) -> Result<Outcome> {
    vm.arg("-cp").arg(jar("js.jar")?).args(["org.mozilla.javascript.tools.shell.Main", "-version", "200"]);
    let outcome = run(vm.arg(test_data("applications/maze.js")), "")?;
    outcome.expect_exit_code(0)?;
    Ok(outcome)
}
