//! Source files as users really save them, in folders as they really name them. `java` is the oracle.

use std::fs;

use anyhow::Result;
use libtest_mimic::Trial;
use siphon_tests::{Jdk, run, siphon};
use tempfile::TempDir;

use crate::trial;

const FOLDER: &str = "Übung 3 (新しい) 100% #1";

const MAIN: &str = r#"public class Grüße {
    public static void main(String[] args) {
        var größe = """
            eins
            zwei 😀
            """;
        System.out.println(größe.chars().sum() + " " + größe + args[0] + 助手.名前());
        System.out.println(new Throwable().getStackTrace()[0]);
    }
}
"#;
const HELPER: &str = "class 助手 {\n    static String 名前() { return 助手.class.getName(); }\n}\n";

pub fn trials() -> Vec<Trial> {
    vec![trial("sources::launched".into(), launched), trial("sources::compiled".into(), compiled)]
}

/// One file has the line ends of Windows, and the other those of an old Mac.
fn project() -> Result<TempDir> {
    let project = TempDir::new()?;
    let folder = project.path().join(FOLDER);
    fs::create_dir(&folder)?;
    fs::write(folder.join("Grüße.java"), MAIN.replace('\n', "\r\n"))?;
    fs::write(folder.join("助手.java"), HELPER.replace('\n', "\r"))?;
    Ok(project)
}

fn expect_like_java(project: &TempDir, arguments: &[&str]) -> Result<()> {
    let oracle = run(Jdk::get()?.tool("java").args(arguments).current_dir(project), "")?;
    oracle.expect_exit_code(0)?.expect_in_stdout("Grüße.java:8")?;
    run(siphon()?.args(arguments).current_dir(project), "")?.expect_same_as(&oracle)
}

fn launched() -> Result<()> {
    expect_like_java(&project()?, &[&format!("{FOLDER}/Grüße.java"), "é ü"])
}

fn compiled() -> Result<()> {
    let project = project()?;
    let classes = format!("{FOLDER}/aus gabe");
    let mut javac = siphon()?;
    javac.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", &classes, "-sourcepath", FOLDER]);
    run(javac.arg(format!("{FOLDER}/Grüße.java")).current_dir(&project), "")?.expect_exit_code(0)?;
    expect_like_java(&project, &["-cp", &classes, "Grüße", "é ü"])
}
