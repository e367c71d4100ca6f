//! Plug-ins that are written in Java: the examples, those of `plug-ins/java`, and what the VM says of their mistakes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use libtest_mimic::Trial;
use serde_json::{Value, json};
use siphon_tests::{Jdk, Outcome, Program, compile_against_api, files_below, run, siphon, test_data};
use tempfile::{NamedTempFile, TempDir};

use crate::trial;

const FAULTY: &str =
    "-XX:PlugIns=Faulty -XX:Tiers=faulty -Xbatch -Xmx64m -XX:CompileCommand=compileonly,Plain::*";

/// The mistakes after which the program goes on, and what the VM must say.
const WARNINGS: &[(&str, &str)] = &[
    ("throws", "failed while compiling Plain::product, which stays as it is:\njava.lang.ArrayIndex"),
    ("invalid", "the faulty tier's Wasm for Plain::product is invalid"),
    ("endless", "It seems endless"),
    ("catches", "catches the error that should end it"),
    ("asks", "It seems endless"),
    ("hoards", "OutOfMemoryError"),
    ("overflows", "has grown past any engine's limit"),
    ("recurses", "StackOverflowError"),
    ("unfinished", "has no jump or return at its end"),
    ("after-jump", "the current block has ended"),
    ("forged-label", "this function has no label 9999"),
    ("forged-site", "4 is not what addSite has given"),
    ("null", "null is no Operand"),
    ("no-field", "uses no field"),
    ("wrong-site", "the site at Plain::product @ 2 gives slot 0 the type Reference"),
];

/// Those that stop the VM.
const FATAL_MISTAKES: &[(&str, &str)] = &[
    ("stale", "at Plain::refill @ 10, the faulty tier's frame"),
    ("trap", "trapped at Plain::refill @ 10, line 32"),
    ("barrier", "A write barrier is missing"),
    ("poll", "A poll is missing: the faulty tier's loop at Plain::count @ 4"),
    ("unmarked", "A poll is missing"),
];

pub fn trials() -> Vec<Trial> {
    macro_rules! named {
        ($($test:ident),*) => { vec![$(trial(format!("java_plug_ins::{}", stringify!($test)), $test)),*] };
    }
    let mut trials = named![
        toy,
        from_source,
        after_waiting_for_a_lock,
        nothing_without_the_flag,
        refusals,
        two_worlds,
        bootstrap,
        bets,
        pass,
        graphs_survive,
        broken_passes,
        intrinsics,
        policy,
        probe,
        frame_modifier,
        every_kind_under_stress,
        the_tier_in_the_javadoc,
        bisect,
        twin
    ];
    for &(mistake, message) in WARNINGS {
        trials.push(trial(format!("java_plug_ins::mistake::{mistake}"), move || {
            let outcome = plug_ins(&format!("{FAULTY} -Dmistake={mistake} Plain short"))?;
            outcome.expect_same_as(&on_openjdk("Plain short")?)?;
            outcome.expect(outcome.stderr.matches("Siphon warning").count() == 1, "one warning")?;
            expect_line(outcome.expect_in_stderr(message)?, "Faulty", mistake)
        }));
    }
    for &(mistake, message) in FATAL_MISTAKES {
        trials.push(trial(format!("java_plug_ins::mistake::{mistake}"), move || {
            let outcome = plug_ins(&format!("{FAULTY} -Dmistake={mistake} Plain"))?;
            outcome.expect_exit_code(101)?.expect_in_stderr(message)?;
            outcome.expect(!outcome.stderr.contains(".rs:"), "no place in Siphon's own source")?;
            match mistake {
                // No line is to blame for what is missing, so it names the one that marks the loop.
                "poll" => outcome.expect_in_stderr("Toy$Translator.translate(Toy.java:").map(drop),
                _ => expect_line(&outcome, "Faulty", mistake),
            }
        }));
    }
    trials
}

fn example_file(path: &str) -> PathBuf {
    test_data("../web/examples").join(path)
}

fn classes() -> Result<&'static PathBuf> {
    static CLASSES: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
        let own = files_below(&test_data("plug-ins/java"))?.into_iter().map(|(_, path)| path);
        let others = [example_file("own-tier/Toy.java"), test_data("compiler/Plain.java")];
        compile_against_api(&Vec::from_iter(own.chain(others)))
    });
    CLASSES.as_ref().map_err(|error| anyhow!("cannot compile tests/plug-ins/java: {error:#}"))
}

fn plug_ins(arguments: &str) -> Result<Outcome> {
    run(siphon()?.args(arguments.split_whitespace()).current_dir(classes()?), "")
}

fn on_openjdk(arguments: &str) -> Result<Outcome> {
    run(Jdk::get()?.tool("java").args(arguments.split_whitespace()).current_dir(classes()?), "")
}

/// The message must name the line that ends with the mistake's name, perhaps in a list.
fn expect_line(outcome: &Outcome, class: &str, mistake: &str) -> Result<()> {
    let source = fs::read_to_string(test_data(&format!("plug-ins/java/{class}.java")))?;
    let index = source
        .lines()
        .position(|line| line.ends_with(&format!("// {mistake}")))
        .context("no line is marked")?;
    let line = (index + 1).to_string();
    let file = format!("({class}.java:");
    let mut lists = outcome.stderr.split(&file).skip(1).filter_map(|rest| rest.split(')').next());
    let is_named = lists.any(|list| list.split(", ").any(|named| named == line));
    outcome.expect(is_named, &format!("line {line} of {class}.java to be named")).map(drop)
}

/// A run of one of the playground's examples, with its own options.
struct Example {
    outcome: Outcome,
    /// It can be too long to keep in memory.
    log: NamedTempFile,
    classes: PathBuf,
}

impl Example {
    fn run(name: &str, more_options: &str) -> Result<Example> {
        let files = files_below(&example_file(name))?.into_iter();
        let sources: Vec<PathBuf> =
            files.filter(|file| file.0.ends_with(".java")).map(|file| file.1).collect();
        let classes = compile_against_api(&sources)?;
        let description: Value = serde_json::from_slice(&fs::read(example_file(name).join("example.json"))?)?;
        let options =
            format!("{} -Xbatch {more_options}", description["options"].as_str().context("options")?);
        let log = NamedTempFile::new()?;
        let mut command = siphon()?;
        command.args(options.split_whitespace()).arg(format!("-XX:EventLog={}", log.path().display()));
        let outcome = run(command.arg("Main").current_dir(&classes), "")?;
        outcome.expect_exit_code(0)?.expect(outcome.stderr.is_empty(), "no warning")?;
        Ok(Example { outcome, log, classes })
    }

    fn expect_like_openjdk(self) -> Result<Example> {
        self.outcome
            .expect_same_as(&run(Jdk::get()?.tool("java").arg("Main").current_dir(&self.classes), "")?)?;
        Ok(self)
    }

    /// The records that have all these keys and values.
    fn matching(&self, pattern: Value) -> Vec<Value> {
        let pairs = pattern.as_object().expect("a pattern is an object");
        let texts = Vec::from_iter(pairs.values().map(Value::to_string));
        let lines = BufReader::new(self.log.reopen().expect("the log exists")).lines().map_while(Result::ok);
        lines
            .filter(|line| texts.iter().all(|text| line.contains(text)))
            .map(|line| serde_json::from_str::<Value>(&line).expect("each line is JSON"))
            .filter(|record| pairs.iter().all(|(key, value)| record[key] == *value))
            .collect()
    }

    fn expect(&self, pattern: Value) -> Result<Value> {
        self.matching(pattern.clone()).pop().ok_or_else(|| anyhow!("the log has no {pattern}"))
    }
}

fn toy() -> Result<()> {
    let toy = Example::run("own-tier", "")?.expect_like_openjdk()?;
    toy.expect(json!({ "kind": "compile", "tier": "toy", "method": "Main::larger", "installed": true }))?;
    toy.expect(json!({ "kind": "osr", "tier": "toy", "method": "Main::collatz" }))?;
    let description = toy.expect(json!({ "kind": "vm" }))?;
    ensure!(description["tiers"][2]["name"] == "toy", "{description}");
    let checks = description["flags"]
        .as_array()
        .and_then(|flags| flags.iter().find(|flag| flag["name"] == "CheckTiers"));
    ensure!(checks.is_some_and(|flag| flag["value"] == "true"), "{checks:?}");
    Ok(())
}

/// The launcher compiles the plug-in's file when it is asked for the class.
fn from_source() -> Result<()> {
    let mut command = siphon()?;
    command.args(["-XX:PlugIns=Toy", "-XX:Tiers=toy", "-Xbatch", "-XX:+PrintCompilation", "Main.java"]);
    let outcome = run(command.current_dir(example_file("own-tier")), "")?;
    outcome
        .expect_exit_code(0)?
        .expect_in_stdout("toy        Main::larger (")?
        .expect_in_stdout("261 steps")?;
    outcome.expect(!outcome.stdout.contains("javac"), "no word of compiling javac").map(drop)
}

/// The first request comes while the program holds the lock of the launcher's loader, which the tier needs too.
fn after_waiting_for_a_lock() -> Result<()> {
    let mut command = siphon()?;
    command.args(
        "-XX:PlugIns=Toy -XX:Tiers=toy -XX:CompileThreshold=20 -Xbatch -XX:+PrintCompilation".split(' '),
    );
    let outcome = run(command.arg("Main.java").current_dir(example_file("bootstrap")), "")?;
    outcome.expect_exit_code(0)?.expect_in_stdout("toy        java.util.TreeMap::").map(drop)
}

fn nothing_without_the_flag() -> Result<()> {
    let outcome = plug_ins("-verbose:class Plain short")?;
    outcome.expect_exit_code(0)?.expect(!outcome.stdout.contains("siphon.jit"), "no class of siphon.jit")?;
    plug_ins("-XX:Tiers=toy Plain short")?
        .expect_exit_code(1)?
        .expect_in_stderr("no tier called \"toy\"")
        .map(drop)
}

fn refusals() -> Result<()> {
    for (options, message) in [
        ("-XX:PlugIns=Missing", "there is no class called \"Missing\""),
        ("-XX:PlugIns=Plain", "Plain implements none of Tier"),
        ("-XX:PlugIns=siphon.jit.Tier", "must not be abstract"),
        ("-XX:PlugIns=Toy -XX:Tiers=tyo", "choose from: baseline, optimizing, toy"),
        ("-XX:PlugIns=Toy -XX:Policy=toy", "there is no policy called \"toy\""),
        (
            "-XX:PlugIns=Faulty -Dmistake=constructor",
            "IllegalStateException: not today\n\tat Faulty.<init>(Faulty.java:",
        ),
    ] {
        let outcome = plug_ins(&format!("{options} Plain short"))?;
        outcome
            .expect_exit_code(1)?
            .expect_in_stderr(message)?
            .expect(outcome.stdout.is_empty(), "no run")?;
    }
    Ok(())
}

/// The toy uses the library heavily, and the program only when it prints.
fn two_worlds() -> Result<()> {
    let toy = Example::run("own-tier", "-XX:CompileThreshold=100 -XX:+PrintCompilation")?;
    let compilations = toy.matching(json!({ "kind": "compile" }));
    ensure!(compilations.iter().all(|record| record["tier"] == "toy"), "{compilations:?}");
    let first = Vec::from_iter(compilations.iter().take(3).map(|record| &record["class"]));
    ensure!(first == ["Main"; 3], "{compilations:?}");
    for counters in toy.matching(json!({ "kind": "counters" })) {
        ensure!(!counters.to_string().contains("Toy"), "{counters}");
    }
    ensure!(
        toy.matching(json!({ "kind": "thread-switch", "thread": "Plug-ins" })).is_empty(),
        "a switch is logged"
    );
    Ok(())
}

fn bootstrap() -> Result<()> {
    let toy = Example::run("bootstrap", "")?;
    toy.outcome.expect_in_stdout("49 different squares\nToy.Translator.save runs in: toy")?;
    toy.expect(json!({ "kind": "compile", "tier": "toy", "class": "Toy$Translator", "installed": true }))
        .map(drop)
}

fn bets() -> Result<()> {
    let outcome = plug_ins(
        "-XX:PlugIns=Bets -XX:Tiers=bets -XX:CompileCommand=compileonly,Bets$Program::* Bets$Program",
    )?;
    outcome.expect(outcome.stderr.is_empty(), "every answer to be as expected")?;
    let expected =
        "48450 true 13\nPair[first=-3, second=7] in [sum, outer, main]\n5 interpreter false\ntrue 1000\n0\n";
    outcome.expect(outcome.stdout == expected, expected).map(drop)
}

fn pass() -> Result<()> {
    let shifts = Example::run("own-pass", "-XX:+PrintIR")?;
    shifts.outcome.expect_in_stdout("\n1421687093\n")?;
    let graph = shifts.expect(json!({ "kind": "graph", "method": "Main::hash", "pass": "shifts" }))?;
    let text = graph["text"].as_str().unwrap_or_default();
    ensure!(text.contains("shift") && !text.contains("multiply"), "{text}");
    let without = Example::run("own-pass", "-XX:+PrintIR -XX:DisablePass=shifts")?;
    ensure!(without.matching(json!({ "pass": "shifts" })).is_empty(), "the pass has run");
    Ok(())
}

/// Between them these programs have most kinds of node.
fn graphs_survive() -> Result<()> {
    let mut programs = Program::all()?;
    programs.retain(|program| {
        [
            "language/Typical",
            "bytecode/Handlers",
            "bytecode/Monitors",
            "bytecode/TypeTests",
            "bytecode/ArrayAccess",
        ]
        .contains(&&*program.name)
    });
    for program in programs {
        let mut command = siphon()?;
        command.args(["-XX:PlugIns=Rewriter", "-XX:Tiers=optimizing", "-Xbatch", "-XX:CompileThreshold=200"]);
        command
            .args(&program.options)
            .arg("-cp")
            .arg(std::env::join_paths([&program.classes()?, classes()?])?);
        let outcome = run(command.arg(&program.main_class).args(&program.args), &program.stdin)?;
        outcome.expect_same_as(&program.oracle()?)?;
        outcome.expect(!outcome.stderr.contains("Siphon warning"), "no warning")?;
    }
    Ok(())
}

fn broken_passes() -> Result<()> {
    let with = |mistake: &str| {
        plug_ins(&format!(
            "-XX:PlugIns=Rewriter -XX:Tiers=optimizing -Xbatch -Dmistake={mistake} Plain short"
        ))
    };
    expect_line(with("arity")?.expect_in_stderr("add takes 2 arguments")?, "Rewriter", "arity")?;
    with("lose-nodes")?.expect_in_stderr("after the pass \"rewriter\", b0 uses v").map(drop)
}

fn intrinsics() -> Result<()> {
    for tier in ["baseline", "optimizing"] {
        let bits = Example::run("own-intrinsic", &format!("-XX:Tiers={tier}"))?.expect_like_openjdk()?;
        for target in ["Main::ones", "Main::log2"] {
            bits.expect(json!({ "kind": "intrinsic", "tier": tier, "target": target, "used": true }))?;
        }
    }
    let disabled = Example::run("own-intrinsic", "-XX:DisableIntrinsic=Main::ones")?;
    disabled.expect(json!({ "kind": "intrinsic", "target": "Main::ones", "used": false })).map(drop)
}

fn policy() -> Result<()> {
    let bold = Example::run("own-policy", "")?.expect_like_openjdk()?;
    let compilations = bold.matching(json!({ "kind": "compile", "method": "Main::fibonacci" }));
    ensure!(compilations.len() == 1 && compilations[0]["tier"] == "optimizing", "{compilations:?}");
    Ok(())
}

const FIRST_STORE: &str = "line 9: [3, 1, 4, 2] gets 3 at 1\n";

fn probe() -> Result<()> {
    let stores = Example::run("own-probe", "-Xcomp -XX:CompileCommand=compileonly,Main::*")?.outcome;
    stores
        .expect(stores.stdout.starts_with(FIRST_STORE) && stores.stdout.lines().count() == 7, "six stores")?;
    let followed = plug_ins("-XX:PlugIns=Follower Follower")?;
    followed.expect(followed.stdout == "followed many instructions\n", "each instruction's own frame")?;
    Example::run("own-probe", "-XX:Probes=")?.expect_like_openjdk().map(drop)
}

const RESCUE: &str =
    "COLD_BRANCH at Main::total @ 1, locals [50, -2], operands [-2]\nThe rate is now 1\n50\n";

fn frame_modifier() -> Result<()> {
    Example::run("own-modifier", "")?.outcome.expect_in_stdout(RESCUE)?;
    Example::run("own-modifier", "-XX:FrameModifiers=")?.expect_like_openjdk().map(drop)
}

fn every_kind_under_stress() -> Result<()> {
    const STRESS: &str = "-XX:+ScavengeALot -XX:+DeoptimizeALot -XX:-CheckTiers";
    for name in ["own-tier", "own-pass", "own-intrinsic", "own-policy"] {
        Example::run(name, STRESS)?.expect_like_openjdk()?;
    }
    Example::run("own-probe", STRESS)?.outcome.expect_in_stdout(FIRST_STORE)?;
    Example::run("own-modifier", STRESS)?.outcome.expect_in_stdout(RESCUE).map(drop)
}

fn the_tier_in_the_javadoc() -> Result<()> {
    let source = fs::read_to_string(test_data("../vm/jdk/java/src/siphon/jit/Tier.java"))?;
    let method = source.split("/// ```\n").nth(1).context("there is no example")?.replace("///", "");
    let program = format!(
        "import siphon.jit.*;
        public class Straight implements Tier {{ {method}
            static int f(int a, int b) {{ return a * b + 7; }}
            public static void main(String[] args) throws Exception {{
                var f = Straight.class.getDeclaredMethod(\"f\", int.class, int.class);
                System.out.print(siphon.Vm.compile(f, \"straight\") + \" \" + f(5, 6));
            }}
        }}"
    );
    let folder = TempDir::new()?;
    fs::write(folder.path().join("Straight.java"), program)?;
    let outcome = run(siphon()?.args(["-XX:PlugIns=Straight", "Straight.java"]).current_dir(&folder), "")?;
    outcome.expect_in_stdout("true 37").map(drop)
}

fn bisect() -> Result<()> {
    let mut command = Jdk::get()?.command(env!("CARGO_BIN_EXE_siphon-tests").as_ref());
    command.args("bisect -XX:PlugIns=Faulty -XX:Tiers=faulty -Dmistake=swap Plain short".split(' '));
    run(command.current_dir(classes()?), "")?.expect_in_stdout("method: Plain::difference(II)I\n").map(drop)
}

/// The benchmark is only fair if both write the same code.
fn twin() -> Result<()> {
    let sizes = |mut command: std::process::Command, plug_ins: &str| -> Result<Vec<usize>> {
        command.args(plug_ins.split_whitespace()).args(["-XX:Tiers=template", "-XX:-CheckTiers", "-Xbatch"]);
        command.args(["-XX:CompileCommand=compileonly,Plain::*", "-XX:+PrintWasm", "Plain", "short"]);
        let outcome = run(command.current_dir(classes()?), "")?;
        let functions = outcome
            .expect_exit_code(0)?
            .stdout
            .split("  (func ")
            .filter(|text| text.contains("template code of"));
        // Eight methods get hot by their calls. Which loops follow depends on where samples fall.
        Ok(functions.take(8).map(|text| text.lines().take_while(|&line| line != "  )").count()).collect())
    };
    let in_java = sizes(siphon()?, "-XX:PlugIns=Template")?;
    let in_rust = sizes(Jdk::get()?.command(&crate::outside::binary("siphon-twin")?), "")?;
    ensure!(
        in_java.len() == 8 && in_java == in_rust,
        "instructions: {in_java:?} in Java, and {in_rust:?} in Rust"
    );
    Ok(())
}
