//! Real programs that tests and benchmarks run from start to end: four of Debian's, and javac.
//!
//! Each function adds its program's arguments to a VM's command line.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{Jdk, cached_folder, files_below, run, test_data};

/// A jar from `/usr/share/java`, or from the folder that `SIPHON_JARS` names.
pub fn jar(name: &str) -> Result<PathBuf> {
    let jar = env::var_os("SIPHON_JARS").map_or("/usr/share/java".into(), PathBuf::from).join(name);
    ensure!(
        jar.is_file(),
        "{} is missing: run `sudo apt-get install libh2-java junit4 librhino-java libbyte-buddy-java`, or set SIPHON_JARS",
        jar.display()
    );
    Ok(jar)
}

/// The H2 database fills a lending library in memory, and answers queries about it.
pub fn h2(vm: &mut Command) -> Result<&mut Command> {
    vm.arg("-cp").arg(jar("h2.jar")?).args(["org.h2.tools.RunScript", "-url", "jdbc:h2:mem:library"]);
    Ok(vm.arg("-script").arg(test_data("applications/library.sql")).arg("-showResults"))
}

/// JUnit 4 finds tests by reflection and runs them.
pub fn junit4(vm: &mut Command) -> Result<&mut Command> {
    let junit = jar("junit4.jar")?;
    let sources = [test_data("applications/FractionTest.java")];
    let classes = cached_folder("junit4", &sources, |folder| {
        let mut javac = Jdk::get()?.tool("javac");
        run(javac.arg("-cp").arg(&junit).arg("-d").arg(folder).args(&sources), "")?.expect_exit_code(0)?;
        Ok(())
    })?;
    Ok(vm
        .arg("-cp")
        .arg(env::join_paths([junit, classes])?)
        .args(["org.junit.runner.JUnitCore", "FractionTest"]))
}

/// Rhino compiles a JavaScript program to JVM classes and runs it.
pub fn rhino(vm: &mut Command) -> Result<&mut Command> {
    vm.arg("-cp").arg(jar("js.jar")?).args(["org.mozilla.javascript.tools.shell.Main", "-version", "200"]);
    Ok(vm.arg(test_data("applications/maze.js")))
}

/// Byte Buddy's agent retransforms two loaded classes. It reads no class file newer than Java 20's unless it is told to.
pub fn byte_buddy(vm: &mut Command) -> Result<&mut Command> {
    let agent = jar("byte-buddy-agent.jar")?;
    let library = jar("byte-buddy.jar")?;
    let sources = [test_data("agents/byte-buddy/Advised.java")];
    let classes = cached_folder("byte-buddy", &sources, |folder| {
        let mut javac = Jdk::get()?.tool("javac");
        javac.arg("-cp").arg(env::join_paths([&agent, &library])?).arg("-d").arg(folder).args(&sources);
        run(&mut javac, "")?.expect_exit_code(0).map(drop)
    })?;
    vm.arg(format!("-javaagent:{}", agent.display())).arg("-Dnet.bytebuddy.experimental=true");
    Ok(vm.arg("-cp").arg(env::join_paths([library, classes])?).arg("Advised"))
}

/// javac compiles the Java of `tests/` in one run. The launcher's modules cannot join a run of loose classes.
pub fn javac<'a>(vm: &'a mut Command, output: &Path) -> Result<&'a mut Command> {
    vm.args(["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d"])
        .arg(output)
        .arg("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED")
        .arg("--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED")
        .arg("--add-modules=jdk.incubator.vector")
        .arg("-cp")
        .arg(jar("junit4.jar")?);
    for folder in [
        "applications",
        "class_files",
        "launcher/classes",
        "launcher/sources",
        "programs",
        "src",
        "workloads",
    ] {
        let files = files_below(&test_data(folder))?.into_iter();
        vm.args(files.filter(|(name, _)| name.ends_with(".java")).map(|(_, path)| path));
    }
    Ok(vm)
}
