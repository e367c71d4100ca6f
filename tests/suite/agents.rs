//! `-javaagent` and `java.lang.instrument`, with the agents and the programs in `tests/agents`.
//!
//! The oracle only interprets. HotSpot's compilers go on using an intrinsic for a method that has been redefined, and
//! at times the old code behind a constant method handle.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use libtest_mimic::Trial;
use siphon_tests::applications::byte_buddy;
use siphon_tests::{
    Jdk, Mode, Outcome, cached_folder, compile_against_api, files_below, run, siphon, test_data,
};

use crate::trial;

/// Each with its arguments and its modes.
const RUNS: [(&str, &str, &[&str]); 5] = [
    ("redefining", "-XX:MaxMetaspaceSize=24m -javaagent:agent.jar Redefining", &["default"]),
    ("redefining_in_image", "-Xshare:on -javaagent:agent.jar Redefining", &["stress"]),
    ("library", "-jar agent.jar", &["default"]),
    ("transforming", "-javaagent:agent.jar=a=b -javaagent:agent.jar= Transforming boot.jar", &["default"]),
    ("coverage", "-javaagent:coverage.jar=Covered,java/util/PriorityQueue Covered", &["default"]),
];

/// Each with the exit code, and a part of what is said.
const MISTAKES: [(&str, i32, &str); 6] = [
    ("-javaagent:absent.jar", 1, "Error opening zip file or JAR manifest missing : absent.jar (No such file"),
    ("-javaagent:classes/Agent.class", 1, "Agent.class (it is no zip file)"),
    ("-javaagent:cut.jar", 1, "cut.jar (it is no zip file)"),
    ("-javaagent:boot.jar", 1, "Failed to find Premain-Class manifest attribute in boot.jar"),
    ("-XX:Agent=Absent", 134, "the agent Absent has failed to start\njava.lang.ClassNotFoundException"),
    ("-XX:Agent=Covered", 134, "NoSuchMethodException: Covered.premain"),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("agents::mistakes".into(), mistakes),
        trial("agents::events".into(), events),
        trial("agents::byte_buddy".into(), || {
            let oracle = run(byte_buddy(&mut Jdk::get()?.tool("java"))?, "")?;
            run(byte_buddy(&mut siphon()?)?, "")?
                .expect_same_as(oracle.expect_in_stdout("HELLO EXAMPLE.ORG")?)
        }),
    ];
    for (name, arguments, modes) in RUNS {
        trials.extend(modes.iter().map(|mode| {
            trial(format!("agents::{name}::{mode}"), move || {
                let oracle = launch(Jdk::get()?.tool("java").arg("-Xint"), arguments)?;
                launch(siphon()?.args(Mode::named(mode)?.options()), arguments)?
                    .expect_same_as(oracle.expect_exit_code(0)?)
            })
        }));
    }
    trials
}

/// The playground's example.
fn events() -> Result<()> {
    let sources =
        ["Agent", "Main"].map(|name| test_data(&format!("../web/examples/redefinition/{name}.java")));
    let folder = tempfile::tempdir()?;
    let mut vm = siphon()?;
    vm.current_dir(&folder).arg("-cp").arg(compile_against_api(&sources)?);
    vm.args([
        "-XX:Agent=Agent",
        "-XX:Tiers=optimizing",
        "-Xbatch",
        "-XX:CompileCommand=compileonly,Main::gross",
    ]);
    let outcome = run(vm.args(["-XX:+PrintCompilation", "-XX:EventLog=log", "Main"]), "")?;
    for line in
        ["  redefined Tax\n", "Main::gross invalidated: Tax was redefined\n", "says 19\n", "After: 535000\n"]
    {
        outcome.expect_in_stdout(line)?;
    }
    let log = fs::read_to_string(folder.path().join("log"))?;
    outcome.expect(log.contains(r#"{"class":"Tax","kind":"redefine","#), "the event in the log").map(drop)
}

fn mistakes() -> Result<()> {
    for (option, code, message) in MISTAKES {
        let outcome = launch(siphon()?.args(["-cp", "classes", option]), "Covered")?;
        outcome
            .expect_exit_code(code)?
            .expect_in_stderr(message)?
            .expect(outcome.stdout.is_empty(), "no run of main")?;
    }
    Ok(())
}

fn launch(vm: &mut Command, arguments: &str) -> Result<Outcome> {
    run(vm.current_dir(jars()?).args(arguments.split(' ')), "")
}

/// The folder with the jars. The package `boot` is only in its own.
fn jars() -> Result<PathBuf> {
    let files =
        files_below(&test_data("agents"))?.into_iter().filter(|(name, _)| !name.starts_with("byte-buddy"));
    let inputs: Vec<PathBuf> = files.map(|(_, path)| path).collect();
    cached_folder("agents", &inputs, |folder| {
        let succeed = |tool: &mut Command| run(tool.current_dir(folder), "")?.expect_exit_code(0).map(drop);
        let jdk = Jdk::get()?;
        let sources = inputs.iter().filter(|path| path.extension().is_some_and(|suffix| suffix == "java"));
        succeed(jdk.tool("javac").args(["-d", "classes"]).args(sources))?;
        succeed(jdk.tool("jar").args(["cf0", "boot.jar", "-C", "classes", "boot"]))?;
        fs::remove_dir_all(folder.join("classes/boot"))?;
        for name in ["agent", "coverage"] {
            let manifest = test_data(&format!("agents/{name}.mf"));
            succeed(
                jdk.tool("jar")
                    .args(["cfm", &format!("{name}.jar")])
                    .arg(manifest)
                    .args(["-C", "classes", "."]),
            )?;
        }
        Ok(fs::write(folder.join("cut.jar"), &fs::read(folder.join("agent.jar"))?[..1000])?)
    })
}
