//! Test programs. Each is one file, `programs/AREA/Name.java`, whose class name is unique in `tests/`.
//!
//! The comment lines at the top of the file may say how to run it:
//!
//! | Line | Meaning |
//! |---|---|
//! | `// options: -Xmx32m -ea` | options for both VMs |
//! | `// args: one two` | arguments of `main` |
//! | `// stdin: 1\n2\n` | standard input, in which `\n` is a line end |
//! | `// stderr: text` | must appear on standard error; may be repeated |
//! | `// hosts: native (reason)` | does not run in the browser |
//! | `// modes: +eager -stress (reason)` | adds to, or takes from, the usual [`Mode`]s; `-stress` is for both tiers |
//!
//! Every program also runs with no flags at all. A program starts in an empty folder, where it may write files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::cache::Entry;
use crate::process::describe;
use crate::{Jdk, Outcome, cached_folder, compile_against_api, files_below, run, siphon, test_data};

/// HotSpot's compilers drop the messages of exceptions in hot code, so the oracle interprets. Its
/// interpreter needs more than the default stack for recursion 10,000 deep.
pub(crate) const ORACLE_OPTIONS: [&str; 3] = ["-Xint", "-Xss4m", "-XX:+UseSerialGC"];

/// One way to run Siphon. A program's results are the same in all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub name: &'static str,
    options: &'static str,
}

impl Mode {
    /// It also boots the library, which the others take from the boot image.
    pub const INTERPRETER: Self = Self { name: "interpreter", options: "-Xint -Xshare:off" };
    /// It also compiles the library, whose code `STRESS` takes from the boot image.
    pub const BASELINE: Self = Self {
        name: "baseline",
        options: "-XX:Tiers=baseline -Xbatch -XX:CompileThreshold=50 -XX:-UseAheadOfTimeCode",
    };
    const STRESS: Self = Self {
        name: "stress",
        options: "-XX:Tiers=baseline -Xbatch -XX:CompileThreshold=50 -XX:+ScavengeALot -XX:+DeoptimizeALot",
    };
    pub const OPTIMIZING: Self =
        Self { name: "optimizing", options: "-XX:Tiers=optimizing -Xbatch -XX:CompileThreshold=50" };
    /// Optimizing all that is called 50 times takes seconds, and meets the same methods of the library in each program.
    const OPTIMIZING_HOT: Self =
        Self { name: "optimizing-hot", options: "-XX:Tiers=optimizing -Xbatch -XX:CompileThreshold=1000" };
    pub(crate) const OPTIMIZING_STRESS: Self = Self {
        name: "optimizing-stress",
        options: "-XX:Tiers=optimizing -Xbatch -XX:CompileThreshold=50 -XX:+ScavengeALot -XX:+DeoptimizeALot",
    };
    /// Code of both tiers calls that of the other. `DeoptimizeALot` samples more often, so more reaches the second.
    pub(crate) const TIERED: Self =
        Self { name: "tiered", options: "-Xbatch -XX:CompileThreshold=20 -XX:+DeoptimizeALot" };
    /// What users run: both tiers, compiled in the background.
    pub const DEFAULT: Self = Self { name: "default", options: "" };
    /// Compiling every method takes seconds, so programs opt in.
    const EAGER: Self = Self { name: "eager", options: "-XX:Tiers=baseline -Xcomp" };

    /// The tier in `plug-ins/java`, which is written in Java.
    const JAVA: Self = Self {
        name: "java",
        options: "-XX:PlugIns=Template -XX:Tiers=template -Xbatch -XX:CompileThreshold=200",
    };
    /// Checking the whole heap before each of so many collections would take minutes.
    const JAVA_STRESS: Self = Self {
        name: "java-stress",
        options: "-XX:PlugIns=Template -XX:Tiers=template -Xbatch -XX:CompileThreshold=200 -XX:-CheckTiers \
            -XX:+ScavengeALot -XX:+DeoptimizeALot",
    };

    const USUAL: [Self; 6] = [
        Self::INTERPRETER,
        Self::BASELINE,
        Self::STRESS,
        Self::OPTIMIZING,
        Self::OPTIMIZING_STRESS,
        Self::JAVA,
    ];

    /// The programs of these areas spend seconds compiling the class library, so they run each tier only once. The
    /// tier in Java would meet much the same methods of the library in each, so it gets two of these areas.
    fn usual_in(area: &str) -> Vec<Self> {
        match area {
            "invoke" | "language" => vec![Self::INTERPRETER, Self::STRESS, Self::OPTIMIZING, Self::JAVA],
            "library" | "linking" | "reflection" => {
                vec![Self::INTERPRETER, Self::STRESS, Self::OPTIMIZING_HOT]
            }
            "osr" | "threads" => [&Self::USUAL[..], &[Self::JAVA_STRESS]].concat(),
            _ => Self::USUAL.into(),
        }
    }

    pub fn options(self) -> impl Iterator<Item = &'static str> {
        self.options.split_whitespace()
    }

    /// The folder of the classes that it needs besides the program's.
    pub fn plug_ins(self) -> Result<Option<PathBuf>> {
        let source = [test_data("plug-ins/java/Template.java")];
        self.options.contains("-XX:PlugIns").then(|| compile_against_api(&source)).transpose()
    }

    pub fn named(name: &str) -> Result<Self> {
        let mut all = Self::USUAL.into_iter().chain([
            Self::TIERED,
            Self::DEFAULT,
            Self::EAGER,
            Self::JAVA_STRESS,
            Self::OPTIMIZING_HOT,
        ]);
        all.find(|mode| mode.name == name).with_context(|| format!("no mode is called {name:?}"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Such as `threads/Blocking`.
    pub name: String,
    pub main_class: String,
    /// The program's own file comes first.
    pub sources: Vec<PathBuf>,
    pub options: Vec<String>,
    pub args: Vec<String>,
    pub stdin: String,
    pub native_only: bool,
    pub modes: Vec<Mode>,
    stderr: Vec<String>,
}

impl Program {
    /// Everything in `tests/programs`.
    pub fn all() -> Result<Vec<Self>> {
        let read = |(name, path): (String, PathBuf)| {
            let header = Self::from_header(&name, &path, &fs::read_to_string(&path)?);
            header.with_context(|| format!("in the header of {}", path.display()))
        };
        java_files("programs")?.into_iter().map(read).collect()
    }

    /// The benchmarks, each as a program that runs one round and prints its checksum.
    pub fn workloads() -> Result<Vec<Self>> {
        let drivers = ["OneRound", "Harness"];
        let driver_sources = drivers.map(|driver| test_data(&format!("workloads/{driver}.java")));
        let workloads = java_files("workloads")?.into_iter().filter(|(name, _)| !drivers.contains(&&**name));
        let program = |(name, path): (String, PathBuf)| Self {
            main_class: "OneRound".to_owned(),
            sources: [path].into_iter().chain(driver_sources.clone()).collect(),
            args: vec![name.clone()],
            modes: vec![Mode::INTERPRETER, Mode::BASELINE, Mode::OPTIMIZING],
            name,
            ..Self::default()
        };
        Ok(workloads.map(program).collect())
    }

    fn from_header(name: &str, path: &Path, source: &str) -> Result<Self> {
        let mut program = Self {
            name: name.to_owned(),
            main_class: name.rsplit('/').next().unwrap_or(name).to_owned(),
            sources: vec![path.to_owned()],
            modes: Mode::usual_in(name.split('/').next().unwrap_or(name)),
            ..Self::default()
        };
        let comments = source.lines().map_while(|line| line.strip_prefix("//"));
        for (key, value) in comments.filter_map(|comment| comment.trim_start().split_once(": ")) {
            match key {
                "options" => program.options.extend(value.split_whitespace().map(String::from)),
                "args" => program.args.extend(value.split_whitespace().map(String::from)),
                "stdin" => program.stdin += &value.replace("\\n", "\n"),
                "stderr" => program.stderr.push(value.to_owned()),
                "hosts" => {
                    ensure!(without_reason(value)? == "native", "`hosts` can only be `native`");
                    program.native_only = true;
                }
                "modes" => program.change_modes(without_reason(value)?)?,
                _ => ensure!(!key.bytes().all(|byte| byte.is_ascii_lowercase()), "unknown key {key:?}"),
            }
        }
        Ok(program)
    }

    fn change_modes(&mut self, changes: &str) -> Result<()> {
        for change in changes.split_whitespace() {
            match change.split_at_checked(1) {
                Some(("+", name)) => self.modes.push(Mode::named(name)?),
                Some(("-", name)) => {
                    let unwanted = Mode::named(name)?;
                    self.modes.retain(|mode| !mode.name.ends_with(unwanted.name));
                }
                _ => bail!("write +{change} to add that mode, or -{change} to leave it out"),
            }
        }
        Ok(())
    }

    /// Its own modes, and the one that users get, which no header can take away.
    pub fn all_modes(&self) -> Vec<Mode> {
        let others = self.modes.iter().copied().filter(|&mode| mode != Mode::DEFAULT);
        others.chain([Mode::DEFAULT]).collect()
    }

    /// Compiles those of `programs` that are not in the cache, in one process. One that has errors is left
    /// for [`Self::classes`] to report.
    pub fn precompile(programs: &[Self]) -> Result<()> {
        let mut compiler = Jdk::get()?.tool("java");
        compiler.arg("-XX:TieredStopAtLevel=1").arg(test_data("src/CompileEach.java"));
        let mut jobs = Vec::new();
        for program in programs {
            let entry = Entry::new("classes", &program.sources)?;
            if !entry.exists() {
                let draft = Entry::draft()?;
                compiler.arg("-d").arg(draft.path()).args(program.exports()).args(&program.sources).arg(";");
                jobs.push((entry, draft));
            }
        }
        if !jobs.is_empty() {
            let outcome = run(&mut compiler, "")?;
            for ((entry, draft), status) in jobs.iter().zip(outcome.expect_exit_code(0)?.stdout.lines()) {
                if status == "0" {
                    entry.publish(draft)?;
                }
            }
        }
        Ok(())
    }

    /// The folder of its class files, as the real javac writes them.
    pub fn classes(&self) -> Result<PathBuf> {
        cached_folder("classes", &self.sources, |folder| {
            run(
                Jdk::get()?.tool("javac").arg("-d").arg(folder).args(self.exports()).args(&self.sources),
                "",
            )?
            .expect_exit_code(0)?;
            Ok(())
        })
    }

    /// The options that javac needs too.
    fn exports(&self) -> impl Iterator<Item = &String> {
        self.options
            .iter()
            .filter(|option| option.starts_with("--add-exports=") || option.starts_with("--add-modules="))
    }

    /// What it does on OpenJDK.
    pub fn oracle(&self) -> Result<Outcome> {
        let recipe = format!("{:?}", (ORACLE_OPTIONS, &self.options, &self.main_class, &self.args));
        let folder = cached_folder(&recipe, &self.sources, |folder| {
            let outcome = self.launch(Jdk::get()?.tool("java").args(ORACLE_OPTIONS), None)?;
            self.check_stderr(&outcome).context("on OpenJDK")?;
            // A program that dies by accident would test little, and pass.
            let as_meant = !self.stderr.is_empty() || !outcome.stderr.contains("Exception in thread");
            outcome.expect(as_meant, "no uncaught exception on OpenJDK, or a `stderr` header")?;
            let fields = (outcome.stdout, outcome.stderr, outcome.exit_code);
            Ok(fs::write(folder.join("outcome.json"), serde_json::to_vec(&fields)?)?)
        })?;
        let (stdout, stderr, exit_code) = serde_json::from_slice(&fs::read(folder.join("outcome.json"))?)?;
        Ok(Outcome { stdout, stderr, exit_code })
    }

    /// Fails unless Siphon does what OpenJDK does.
    pub fn check(&self, mode: Mode) -> Result<()> {
        let oracle = self.oracle()?;
        let mut siphon = siphon()?;
        let outcome = self.launch(siphon.args(mode.options()), mode.plug_ins()?)?;
        // What a tier fails to compile is interpreted, and so would pass.
        let has_failed = ["the plug-in", "'s Wasm for"].iter().any(|words| outcome.stderr.contains(words));
        outcome.expect(!has_failed, "no warning about a tier")?;
        let verdict = outcome.expect_same_as(&oracle).and_then(|()| self.check_stderr(&outcome));
        verdict.or_else(|error| bail!("{error}{}", describe(&siphon)))
    }

    fn launch(&self, vm: &mut Command, plug_ins: Option<PathBuf>) -> Result<Outcome> {
        let folder = TempDir::new()?;
        let class_path = env::join_paths([self.classes()?].into_iter().chain(plug_ins))?;
        vm.args(&self.options).arg("-cp").arg(class_path).arg(&self.main_class).args(&self.args);
        run(vm.current_dir(&folder), &self.stdin)
    }

    fn check_stderr(&self, outcome: &Outcome) -> Result<()> {
        self.stderr.iter().try_for_each(|text| outcome.expect_in_stderr(text).map(drop))
    }
}

/// The Java files below a folder of `tests/`, named without their extension.
fn java_files(folder: &str) -> Result<Vec<(String, PathBuf)>> {
    let files = files_below(&test_data(folder))?.into_iter();
    Ok(files.filter_map(|(name, path)| Some((name.strip_suffix(".java")?.to_owned(), path))).collect())
}

fn without_reason(value: &str) -> Result<&str> {
    Ok(value.split_once(" (").context("give the reason in parentheses")?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Result<Program> {
        Program::from_header("area/Name", Path::new("Name.java"), source)
    }

    #[test]
    fn the_header_ends_at_the_first_line_of_code() {
        let program =
            parse("// Prose: ignored.\n// args: a b\n// stdin: 1\\n2\nclass A {}\n// args: c").unwrap();
        assert_eq!(program.main_class, "Name");
        assert_eq!(program.args, ["a", "b"]);
        assert_eq!(program.stdin, "1\n2");
    }

    #[test]
    fn modes_are_added_and_removed() {
        let program = parse("// modes: +eager -stress (why)").unwrap();
        assert_eq!(
            program.modes,
            [Mode::INTERPRETER, Mode::BASELINE, Mode::OPTIMIZING, Mode::JAVA, Mode::EAGER]
        );
    }

    #[test]
    fn the_default_mode_runs_once() {
        for header in ["", "// modes: +default (why)", "// modes: -default (why)"] {
            let modes = parse(header).unwrap().all_modes();
            assert_eq!(modes.iter().filter(|&&mode| mode == Mode::DEFAULT).count(), 1, "{header}");
        }
    }

    #[test]
    fn mistakes_are_refused() {
        for (header, complaint) in [
            ("// option: -ea", "unknown key"),
            ("// hosts: native", "reason"),
            ("// modes: -stres (why)", "no mode"),
            ("// modes: eager (why)", "+eager"),
        ] {
            assert!(parse(header).unwrap_err().to_string().contains(complaint), "{header}");
        }
    }
}
