//! What the command prints and logs for a lecture, mostly on `tests/compiler/Demonstrated.java`.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use serde_json::{Value, json};
use siphon_tests::{Outcome, Program, run, siphon};

use crate::compiler::{Log, launch};
use crate::trial;

const REMARKS: &str =
    "-Xbatch -XX:Tiers=optimizing -XX:CompileCommand=dontinline,Demonstrated::apart -XX:+HideLibrary";

pub fn trials() -> Vec<Trial> {
    macro_rules! named {
        ($($test:ident),*) => { vec![$(trial(format!("demonstrations::{}", stringify!($test)), $test)),*] };
    }
    named![
        generations,
        nursery_sizes,
        logging_flags,
        receivers,
        watched_calls,
        base_cases_and_joins,
        escapes,
        checks,
        loops,
        own_methods,
        repeats,
        changed_graphs,
        tier_limits,
        no_inlining
    ]
}

fn demonstrate(options: &str, part: &str) -> Result<Outcome> {
    let outcome = launch(&mut siphon()?, &format!("{options} Demonstrated {part}"))?;
    outcome.expect_exit_code(0)?.expect(outcome.stderr.is_empty(), "no warning")?;
    Ok(outcome)
}

fn expect_all(outcome: &Outcome, texts: &[&str]) -> Result<()> {
    texts.iter().try_for_each(|text| outcome.expect_in_stdout(text).map(drop))
}

/// The list is promoted by the young collection after those that the threshold lets it survive.
fn generations() -> Result<()> {
    for threshold in [0, 1, 3] {
        let (outcome, log) = Log::of(&format!(
            "-Xmn12m -XX:SurvivorRatio=4 -XX:MaxTenuringThreshold={threshold} Demonstrated generations"
        ))?;
        outcome.expect_in_stdout("length 100000")?;
        log.expect(json!({ "kind": "gc", "full": true, "cause": "it was asked for" }))?;
        let young = log.matching(json!({ "kind": "gc", "full": false, "cause": "eden was full" }));
        let bytes = |index: usize, path: &str| {
            young[index]["generations"].pointer(path).and_then(Value::as_u64).unwrap_or(0)
        };
        ensure!(young.len() == 6 && bytes(0, "/dirty-cards") > 0, "{young:?}");
        for (index, collection) in young.iter().enumerate() {
            let sum = |side: u8| {
                ["eden", "survivors", "old"]
                    .map(|space| bytes(index, &format!("/{space}/{side}")))
                    .iter()
                    .sum::<u64>()
            };
            ensure!(collection["before"] == sum(0) && collection["after"] == sum(1), "{collection}");
            ensure!(
                bytes(index, "/eden/0").div_ceil(2 << 10) == 4 << 10 && bytes(index, "/eden/1") == 0,
                "{collection}"
            );
            ensure!(
                bytes(index, "/old/0") + bytes(index, "/promoted") == bytes(index, "/old/1"),
                "{collection}"
            );
            ensure!(
                (bytes(index, "/promoted") >= 1_600_000) == (index == threshold),
                "{threshold}: {collection}"
            );
            ensure!(
                (bytes(index, "/survivors/1") >= 1_600_000) == (index < threshold),
                "{threshold}: {collection}"
            );
        }
    }
    Ok(())
}

/// The smallest overflows its survivor spaces, and the largest lies beyond the old space.
fn nursery_sizes() -> Result<()> {
    for options in ["-Xmn256k -XX:MaxTenuringThreshold=16", "-Xmn65m -XX:+CheckTiers", "-XX:NewSize=500m"] {
        demonstrate(options, "generations")?.expect_in_stdout("length 100000")?;
    }
    for (options, code, message) in [
        ("-Xmn1k", 0, "the nursery has 256k"),
        ("-Xmx32m -Xmn1g", 0, "the nursery has 32768k"),
        ("-Xmnmany", 1, "Invalid young generation size: -Xmnmany"),
        ("-XX:MaxTenuringThreshold=17", 1, "must be from 0 to 16, and not 17"),
        ("-XX:SurvivorRatio=0", 1, "must be at least 1, and not 0"),
        ("-XX:TieredStopAtLevel=5", 1, "must be from 0 to 4, and not 5"),
        ("-Xlog:gc:file=gc.log", 0, "ignoring HotSpot's option -Xlog:gc:file=gc.log"),
    ] {
        launch(&mut siphon()?, &format!("{options} Demonstrated repeats"))?
            .expect_exit_code(code)?
            .expect_in_stderr(message)?;
    }
    Ok(())
}

fn logging_flags() -> Result<()> {
    for (options, expected) in [
        ("-Xlog:gc", [true, false, false]),
        ("-XX:+PrintGC", [true, false, false]),
        ("-XX:+PrintGCDetails", [true, true, false]),
        ("-Xlog:gc*=info,class+load:stdout:uptime", [true, true, true]),
        ("-verbose:gc -verbose:class -Xlog:gc=off", [false, false, true]),
    ] {
        let outcome = demonstrate(&format!("{options} -XX:+HideLibrary"), "generations")?;
        let found = ["since eden was full", "KiB promoted; dirty cards: ", "loaded Demonstrated$Point"];
        outcome.expect(found.map(|text| outcome.stdout.contains(text)) == expected, options)?;
        outcome.expect(!outcome.stdout.contains("loaded java."), "no class of the library")?;
    }
    Ok(())
}

fn receivers() -> Result<()> {
    let classes = ["Demonstrated$Square", "Demonstrated$Circle", "Demonstrated$Triangle"];
    for options in ["-Xbatch", "-Xint", "-Xbatch -XX:Tiers=optimizing"] {
        let (outcome, log) = Log::of(&format!("{options} -XX:+PrintCompilation Demonstrated receivers"))?;
        let events = log.matching(json!({ "kind": "receivers", "method": "Demonstrated::total" }));
        let seen: Vec<&Value> = events.iter().map(|event| &event["classes"]).collect();
        ensure!(seen == [&json!(classes[..2]), &json!(classes)], "with {options:?}: {seen:?}");
        outcome.expect_in_stdout("is bimorphic: Demonstrated$Square, and now Demonstrated$Circle")?;
    }
    Ok(())
}

/// The numbers are those that OpenJDK prints.
fn crowded(options: &str) -> Result<Outcome> {
    let apart = "-XX:CompileCommand=dontinline,Crowded::first -XX:CompileCommand=dontinline,Crowded::second";
    let outcome = launch(
        &mut siphon()?,
        &format!("-Xbatch -XX:Tiers=optimizing -XX:+CheckTiers -XX:+HideLibrary {apart} {options} Crowded"),
    )?;
    outcome.expect_exit_code(0)?.expect_in_stdout("-637179080 -393216 4073002214600")?;
    Ok(outcome)
}

/// Each caller inlines just the classes that it brings, and `second` follows when those change.
fn watched_calls() -> Result<()> {
    let options = "-XX:+PrintCompilation -XX:+PrintInlining";
    let outcome = crowded(options)?;
    let revisions = outcome.stdout.split_inclusive("bytes of Wasm): samples had shown which classes");
    let inlined = |revision: &str| {
        let (before, heading) = revision.rsplit_once("optimizing Crowded::")?;
        let decisions = before.rsplit("bytes of Wasm").next()?;
        let classes = ["Add", "Flip", "Triple"].map(|class| (class, format!("${class}::apply inlined")));
        let classes = classes.iter().filter(|(_, text)| decisions.contains(text)).map(|entry| entry.0);
        heading.ends_with("classes").then(|| {
            format!("{}: {:?}", heading.split(' ').next().unwrap_or_default(), Vec::from_iter(classes))
        })
    };
    let found: BTreeSet<String> = revisions.filter_map(inlined).collect();
    let expected = [r#"first: ["Add"]"#, r#"second: ["Flip"]"#, r#"second: ["Flip", "Triple"]"#];
    ensure!(found == expected.map(String::from).into(), "{found:?}");
    let outcome = crowded(&format!("{options} -XX:-SampleReceivers"))?;
    outcome.expect(!outcome.stdout.contains("::apply inlined"), "no guess at a class").map(drop)
}

fn base_cases_and_joins() -> Result<()> {
    let outcome = crowded("-XX:+PrintInlining -XX:+PrintEscapeAnalysis")?;
    expect_all(
        &outcome,
        &[
            "Crowded::leaves inlined: only its base case",
            "line 46: new Crowded$Pair removed",
            "line 48: new Crowded$Pair removed",
        ],
    )
}

fn escapes() -> Result<()> {
    let outcome = demonstrate(&format!("{REMARKS} -XX:+PrintEscapeAnalysis"), "remarks")?;
    expect_all(
        &outcome,
        &[
            "line 64: new Demonstrated$Point removed: it does not escape",
            "line 66: new Demonstrated$Point kept: it is stored in the static field Demonstrated.kept",
            "line 67: new Demonstrated$Point kept: it is passed to a call of Demonstrated.apart that is not inlined",
            "line 68: new int[] kept: its length is not a constant",
            "line 69: new Demonstrated$Point kept: it is returned",
        ],
    )?;
    outcome.expect(!outcome.stdout.contains(" check "), "no remark on a check")?;
    let outcome =
        demonstrate(&format!("{REMARKS} -XX:+PrintEscapeAnalysis -XX:-DoEscapeAnalysis"), "remarks")?;
    expect_all(&outcome, &["line 64: new Demonstrated$Point kept: escape analysis is switched off"])
}

fn checks() -> Result<()> {
    let (outcome, log) = Log::of(&format!("{REMARKS} -XX:+PrintChecks Demonstrated remarks"))?;
    expect_all(
        &outcome,
        &[
            "line 77: bounds check removed: the loop's own test keeps the index inside the array",
            "line 77: divisor check moved: it is the same in each iteration",
            "line 80: bounds check moved: the first and the last index are checked before the loop",
            "line 81: bounds check kept: the index does not change by the same amount",
            "line 84: bounds check kept: each iteration loads the static field Demonstrated.table again, because of a \
             call of Demonstrated.apart that is not inlined, at line 85",
        ],
    )?;
    let remarks =
        log.expect(json!({ "kind": "remarks", "method": "Demonstrated::check" }))?["remarks"].as_array();
    let remark =
        remarks.into_iter().flatten().find(|remark| remark["line"] == 81).context("no remark on the line")?;
    ensure!(remark["fate"] == "kept" && remark["subject"] == "bounds check", "{remark}");
    Ok(())
}

/// The programs that check the results of loops prove nothing unless their loops are changed.
fn loops() -> Result<()> {
    let remarks_on = |name: &str, option: &str| -> Result<Outcome> {
        let program = Program::all()?.into_iter().find(|program| program.main_class == name);
        let mut command = siphon()?;
        command.args(
            "-Xbatch -XX:Tiers=optimizing -XX:CompileThreshold=50 -XX:+PrintLoops -XX:+HideLibrary"
                .split(' '),
        );
        command
            .args(option.split_whitespace())
            .arg("-cp")
            .arg(program.context("no such program")?.classes()?);
        run(command.arg(name), "")
    };
    let vectorized = [
        (17, 4),
        (21, 4),
        (25, 16),
        (29, 2),
        (33, 2),
        (37, 2),
        (44, 2),
        (52, 8),
        (59, 2),
        (66, 2),
        (77, 4),
        (91, 2),
        (101, 4),
        (102, 4),
        (146, 4),
    ];
    let outcome = remarks_on("VectorLoops", "")?;
    for (line, lanes) in vectorized {
        outcome
            .expect_in_stdout(&format!("line {line}: loop vectorized: it does {lanes} iterations at once"))?;
    }
    expect_all(
        &outcome,
        &[
            "line 107: loop unrolled: it has no vectors, because an iteration uses an element that one just before it stores",
            "line 112: loop unrolled: it has no vectors, because another order would round differently",
            "line 118: loop unrolled: it has no vectors, because an iteration needs a value from the one before",
            "because an index does not go up or down with the counter, at line 123",
            "line 132: loop unrolled: it has no vectors, because its body branches",
            "line 140: loop unrolled: it has no vectors, because a check has stayed in it",
            "line 127: loop kept: it has no vectors, because Wasm has no vector instruction for what it does",
        ],
    )?;
    let copied = |(line, count): (u32, u32)| {
        format!("line {line}: loop removed: there is a copy of its body for each of its {count} iterations")
    };
    let outcome = remarks_on("ShortLoops", "")?;
    for remark in [(5, 3), (6, 3), (17, 4)].map(copied) {
        outcome.expect_in_stdout(&remark)?;
    }
    let outcome = remarks_on("IdleLoops", "-XX:-UseSuperWord")?;
    for line in [6, 7, 12, 13, 20, 22, 29, 36, 41] {
        outcome.expect_in_stdout(&format!("line {line}: loop removed: it has no effect"))?;
    }
    outcome.expect(!outcome.stdout.contains("vector"), "no word of vectors")?;
    Ok(())
}

/// `-Xbatch` makes the two runs alike.
fn own_methods() -> Result<()> {
    let run =
        |option: &str| Log::of(&format!("-Xbatch -XX:+PrintCompilation {option} Demonstrated receivers"));
    let compilations = |log: &Log| {
        let all = log.matching(json!({ "kind": "compile" }));
        all.iter()
            .map(|line| format!("{} {} {}", line["method"], line["tier"], line["size"]))
            .collect::<Vec<_>>()
    };
    let ((all, whole_log), (own, own_log)) = (run("")?, run("-XX:+HideLibrary")?);
    ensure!(compilations(&whole_log) == compilations(&own_log), "the switch has changed what is compiled");
    let untimed = |outcome: &Outcome| -> Vec<String> {
        outcome
            .stdout
            .lines()
            .map(|line| line.trim_start().trim_start_matches(char::is_numeric).into())
            .collect()
    };
    let mut expected = untimed(&all);
    expected.retain(|line| line.contains("Demonstrated"));
    all.expect(expected.len() < all.stdout.lines().count(), "some of the library")?;
    own.expect(untimed(&own) == expected, "the same lines about the program, and no other")?;

    let outcome = demonstrate("-Xbatch -XX:+HideLibrary -XX:+PrintWasm", "receivers")?;
    let functions: Vec<&str> = outcome.stdout.lines().filter(|line| line.contains("(func ")).collect();
    ensure!(
        !functions.is_empty() && functions.iter().all(|line| line.contains("Demonstrated")),
        "{functions:?}"
    );
    Ok(())
}

fn repeats() -> Result<()> {
    let (outcome, log) =
        Log::of("-Xbatch -XX:Tiers=baseline -XX:+PrintCompilation -XX:+HideLibrary Demonstrated repeats")?;
    ensure!(log.matching(json!({ "kind": "deopt", "method": "Demonstrated::pick" })).len() == 50);
    let lines: Vec<&str> = outcome.stdout.lines().filter(|line| line.contains("deoptimized")).collect();
    ensure!(lines.len() == 2 && lines[1].ends_with(", 49 more times"), "{lines:?}");
    Ok(())
}

fn changed_graphs() -> Result<()> {
    let outcome = demonstrate(&format!("{REMARKS} -XX:+PrintIR"), "remarks")?;
    let passes = |method: &str| -> Vec<&str> {
        let start = format!("Demonstrated::{method} after ");
        outcome.stdout.lines().filter_map(|line| line.split_once(&start)?.1.strip_suffix(':')).collect()
    };
    ensure!(passes("apart") == ["builder", "lowering"], "{:?}", passes("apart"));
    ensure!(
        passes("allocate").iter().filter(|&&pass| pass == "escape").count() == 1,
        "{:?}",
        passes("allocate")
    );
    Ok(())
}

fn tier_limits() -> Result<()> {
    for (option, expected) in [
        ("-XX:TieredStopAtLevel=0", &[][..]),
        ("-XX:TieredStopAtLevel=1", &["baseline"]),
        ("-XX:TieredStopAtLevel=4", &["baseline", "optimizing"]),
        ("-XX:-TieredCompilation", &["optimizing"]),
    ] {
        let (_, log) = Log::of(&format!("-Xbatch {option} Watched"))?;
        let compilations = log.matching(json!({ "kind": "compile" }));
        let tiers: BTreeSet<&str> = compilations.iter().filter_map(|line| line["tier"].as_str()).collect();
        ensure!(tiers.iter().eq(expected), "{option}: {tiers:?}");
    }
    Ok(())
}

fn no_inlining() -> Result<()> {
    let (_, log) = Log::of("-Xbatch -XX:-Inline Watched")?;
    let calls = log.matching(json!({ "kind": "inline", "target": "Watched::step" }));
    let tiers: BTreeSet<&str> = calls.iter().filter_map(|call| call["tier"].as_str()).collect();
    ensure!(
        tiers.len() == 2 && calls.iter().all(|call| call["reason"] == "-XX:-Inline forbids it"),
        "{calls:?}"
    );
    Ok(())
}
