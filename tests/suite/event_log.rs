//! What the command logs of `Watched.java` and `Guarded.java` in `tests/compiler`, as the playground's reader understands it.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use siphon_history::graph::{Change, Stage};
use siphon_history::listing::{self, Listing};
use siphon_history::{Compilation, History, Reader, What, guards};
use siphon_tests::{run, siphon, test_data};
use tempfile::NamedTempFile;

use crate::compiler::launch;
use crate::trial;

pub fn trials() -> Vec<Trial> {
    macro_rules! named {
        ($($test:ident),*) => { vec![$(trial(format!("event_log::{}", stringify!($test)), $test)),*] };
    }
    named![
        counters,
        excuses,
        code,
        questions,
        deoptimization,
        library_details,
        logging_changes_nothing,
        failed_guards,
        names,
        triggers,
        copies,
        options_cost_only_the_image_code_that_they_change
    ]
}

fn history(options: &str) -> Result<History> {
    history_of("Watched", options)
}

/// The first tier compiles each method that `main` calls.
fn guarded(tiers: &str) -> Result<History> {
    history_of("Guarded", &format!("-XX:Tiers={tiers} -XX:CompileCommand=dontinline,Guarded::twice"))
}

fn history_of(class: &str, options: &str) -> Result<History> {
    let file = NamedTempFile::new()?;
    let mut history = History::default();
    let log = format!("-XX:EventLog={}", file.path().display());
    launch(siphon()?.arg(log), &format!("-Xbatch {options} {class}"))?.expect_exit_code(0)?;
    Reader::default().read(&fs::read_to_string(&file)?, &mut history)?;
    Ok(history)
}

fn counters_of<'a>(history: &'a History, name: &str) -> Result<&'a siphon_history::record::Counters> {
    let method = history.methods.iter().find(|method| method.name == name);
    method.and_then(|method| method.counters.as_ref()).with_context(|| format!("{name} has no counters"))
}

fn first_code<'a>(history: &'a History, name: &str, tier: &str) -> Result<&'a Compilation> {
    let is_wanted = |code: &&Compilation| history.methods[code.method].name == name && code.tier == tier;
    history.compilations.iter().find(is_wanted).with_context(|| format!("{name} has no {tier} code"))
}

/// Without a tier, the interpreter runs everything, so the counts are those of the source.
fn counters() -> Result<()> {
    let history = history("-Xint")?;
    for (name, calls, iterations) in [
        ("step", 400_000, 0),
        ("loop", 1, 400_001),
        ("shapes", 2, 400_002),
        ("cold", 37, 0),
        ("unused", 0, 0),
    ] {
        let counters = counters_of(&history, &format!("Watched::{name}"))?;
        ensure!((counters.calls, counters.iterations) == (calls, iterations), "{counters:?}");
        ensure!(counters.why.as_deref() == Some("All tiers are switched off."), "{counters:?}");
    }
    let branch = &counters_of(&history, "Watched::cold")?.profile[0];
    ensure!(
        (branch.taken, branch.not_taken, &*branch.instruction) == (Some(24), Some(13), "ifne 10"),
        "{branch:?}"
    );
    // A count that wrapped round could make a long loop look like one that never runs.
    let test = &counters_of(&history, "Watched::loop")?.profile[0];
    ensure!((test.taken, test.not_taken) == (Some(1), Some(65_535)), "{test:?}");
    let call = &counters_of(&history, "Watched::measure")?.profile[0];
    ensure!(call.receivers.len() == 2 && call.receivers.contains(&"Watched$Circle".into()), "{call:?}");
    Ok(())
}

fn excuses() -> Result<()> {
    for (options, name, excuse) in [
        ("", "cold", "37 of the 1000 calls"),
        ("", "main", "38 of the 10000 iterations"),
        ("", "unused", "never been asked"),
        ("", "step", "of the 4 samples that the optimizing tier takes"),
        ("-XX:CompileCommand=exclude,Watched::step", "step", "exclude names it"),
        ("-XX:CompileCommand=compileonly,Watched::loop", "step", "compileonly names other methods"),
    ] {
        let history = history(options)?;
        let why = &counters_of(&history, &format!("Watched::{name}"))?.why;
        ensure!(why.as_ref().is_some_and(|why| why.contains(excuse)), "{name} with {options:?}: {why:?}");
    }
    Ok(())
}

/// In both tiers, a line of an inlined method leads to its Wasm, and to no other line's.
fn code() -> Result<()> {
    let history = history("")?;
    let source = fs::read_to_string(test_data("compiler/Watched.java"))?;
    for tier in ["baseline", "optimizing"] {
        let code = first_code(&history, "Watched::loop", tier)?;
        let listing = Listing::of(&history, code, |_| Some(&source));
        let wasm = &listing.columns.last().context("there is no column")?.rows;
        let lit = |text: &str| -> Result<Vec<&str>> {
            let line = listing.columns[0].rows.iter().find(|row| row.text.contains(text));
            let pointed = line.and_then(|row| row.origin).context("the line is not there")?;
            let rows =
                wasm.iter().filter(|row| row.origin.is_some_and(|own| listing.are_related(pointed, own)));
            Ok(rows.map(|row| &*row.text).collect())
        };
        ensure!(
            lit("Integer.bitCount")?.contains(&"i32.popcnt")
                && !lit("Integer.bitCount")?.contains(&"i64.add")
        );
        ensure!(lit("total += step")?.contains(&"i32.popcnt") && lit("total += step")?.contains(&"i64.add"));
        ensure!(!lit("i == limit")?.is_empty() && !lit("i == limit")?.contains(&"i32.popcnt"));
        let call = code.decisions.iter().find(|call| call.is_intrinsic).context("no intrinsic was used")?;
        let replacement = listing::wasm_of_call(&history, code, &call.caller, call.bci).unwrap_or_default();
        // An unrolled loop has several.
        let copies = replacement.iter().filter(|row| row.text == "i32.popcnt").count();
        ensure!(copies > 0 && replacement.len() < 6 * copies);
    }
    let stages = Stage::all(&first_code(&history, "Watched::loop", "optimizing")?.graphs);
    let removes_point = |stage: &&Stage| {
        let mut lines = stage.blocks.iter().flat_map(|block| &block.lines);
        lines.any(|line| line.change == Change::Removed && line.text.contains("new[Watched$Point]"))
    };
    ensure!(stages.iter().find(removes_point).is_some_and(|stage| stage.pass == "escape"));
    Ok(())
}

fn questions() -> Result<()> {
    let history = history("")?;
    let compilation = first_code(&history, "Watched::shapes", "optimizing")?;
    let code = compilation.code.as_ref().context("there is no code")?;
    ensure!(
        code.assumptions == ["Watched$Square::area is the only area of any Watched$Shape"],
        "{:?}",
        code.assumptions
    );
    let is_answered = |function: &str, answer: &str| {
        code.questions.iter().any(|asked| asked.0 == function && asked.2 == answer)
    };
    ensure!(is_answered("unique_concrete_method", "Watched$Square::area"), "{:?}", code.questions);
    ensure!(is_answered("profile", "@ 1: only Watched$Square"), "{:?}", code.questions);
    ensure!(
        compilation
            .invalidation
            .as_ref()
            .is_some_and(|reason| reason.starts_with("Watched$Circle was loaded"))
    );
    let tree: Vec<_> =
        compilation.inlining_tree().into_iter().map(|(depth, call)| (depth, &*call.target)).collect();
    ensure!(tree == [(0, "Watched::measure"), (1, "Watched$Square::area")], "{tree:?}");
    Ok(())
}

fn deoptimization() -> Result<()> {
    let history = history("")?;
    let found = history.events.iter().find_map(|event| match &event.what {
        What::Deoptimized { method, frames, .. } if history.methods[*method].name == "Watched::step" => {
            Some((event, frames.as_ref()?))
        }
        _ => None,
    });
    let (event, thaw) = found.context("step was not deoptimized")?;
    ensure!(
        guards::failed(&history, event)
            .last()
            .is_some_and(|guard| guard.starts_with("guard_not[branch_check]"))
    );
    ensure!(
        thaw.frames.iter().map(|frame| &*frame.about.method).eq(["Watched::loop", "Watched::step"]),
        "{thaw:?}"
    );
    ensure!(
        thaw.frames[0].values.iter().any(|value| value.value == "399995" && value.offset.is_some()),
        "{thaw:?}"
    );
    ensure!(thaw.frames[1].values.iter().any(|value| value.object == Some(0)), "{thaw:?}");
    let fields = thaw.objects[0]
        .fields
        .iter()
        .flatten()
        .map(|field| (&*field.name, &*field.value, field.offset.is_some()));
    ensure!(fields.eq([("x", "399995", true), ("y", "7", false)]), "{thaw:?}");
    Ok(())
}

fn library_details() -> Result<()> {
    let has_details = |options| -> Result<bool> {
        let history = history(&format!("-XX:DisableIntrinsic=bitCount -XX:-UseAheadOfTimeCode {options}"))?;
        Ok(first_code(&history, "java.lang.Integer::bitCount", "baseline")?
            .code
            .as_ref()
            .is_some_and(|code| code.whole))
    };
    ensure!(!has_details("")? && has_details("-XX:CompileCommand=log,java.lang.Integer::bitCount")?);
    Ok(())
}

fn logging_changes_nothing() -> Result<()> {
    let file = NamedTempFile::new()?;
    let compilations = |options: &[String]| -> Result<Vec<String>> {
        let printed = launch(siphon()?.args(options), "-Xbatch -XX:+PrintCompilation Watched")?.stdout;
        Ok(printed.lines().filter(|line| line.contains("Watched")).map(|line| line[7..].to_owned()).collect())
    };
    let plain = compilations(&[])?;
    ensure!(plain.len() > 10 && plain == compilations(&[format!("-XX:EventLog={}", file.path().display())])?);
    Ok(())
}

fn failed_guards() -> Result<()> {
    let history = guarded("optimizing")?;
    let mut failures = Vec::new();
    for event in &history.events {
        if let What::Deoptimized { guard: Some(guard), method, .. } = &event.what
            && !history.methods[*method].is_library
            && guard.seen.is_some()
        {
            let text = guards::failed(&history, event);
            ensure!(
                text.last().is_some_and(|line| line.contains(&guard.check.replace(' ', "_"))),
                "{text:?}"
            );
            failures.push(guard.to_string().replace("Guarded$", ""));
        }
    }
    let expected = [
        "receiver check: expected Circle or Square, saw Triangle",
        "branch check: expected anything but java.lang.String, saw java.lang.String",
        "cast check: expected Square, saw Triangle",
    ];
    ensure!(
        failures.iter().map(|failure| failure.replace("Square or Circle", "Circle or Square")).eq(expected),
        "{failures:?}"
    );
    Ok(())
}

fn names() -> Result<()> {
    let history = guarded("optimizing")?;
    let code = first_code(&history, "Guarded::constants", "optimizing")?;
    let total = first_code(&history, "Guarded::total", "optimizing")?;
    let text: String =
        code.graphs.iter().chain(&total.graphs).filter_map(|graph| graph.1.as_deref()).collect();
    for name in [
        "store[Guarded.kept:object] v",
        "load[int[]] Guarded.TABLE, v",
        "Guarded$Square.class",
        r#""a \u007bb7\u007d  \u003b \u0022c\u0022""#,
        "call Guarded.twice, v0",
        ", class[Guarded$Circle]",
        "guard[null_check]",
        "guard[bounds_check]",
        "guard[divisor_check]",
        "guard[receiver_check]",
    ] {
        ensure!(text.contains(name), "{name} is not in\n{text}");
    }
    let has_address = text.split(|letter: char| !letter.is_ascii_digit()).any(|number| number.len() > 4);
    ensure!(!has_address && !text.contains("guard v"), "{text}");
    let stages = Stage::all(&code.graphs);
    ensure!(
        stages[0].blocks.iter().all(|block| !block.successors.contains(&7)),
        "a string was read as an edge"
    );
    Ok(())
}

fn triggers() -> Result<()> {
    let history = guarded("baseline,optimizing")?;
    ensure!(history.compilations.iter().all(|code| code.trigger.is_some()));
    let triggers = |name: &str| -> Vec<&str> {
        let own = history.compilations.iter().filter(|code| history.methods[code.method].name == name);
        own.filter_map(|code| code.trigger.as_deref()).collect()
    };
    let called = triggers("Guarded::twice");
    ensure!(called == ["the interpreter had called it 1000 times"], "{called:?}");
    let looped = triggers("Guarded::mapped");
    let expected = [
        "the interpreter had run the loop 10000 times",
        "one of its loops was hot",
        "the loop had been sampled 4 times in compiled code",
        "its compiled code had been sampled 4 times",
    ];
    ensure!(looped == expected, "{looped:?}");

    let history = self::history("")?;
    let is_repeated = |code: &Compilation| {
        history.methods[code.method].name == "Watched::shapes"
            && code.trigger.as_deref() == Some("it was still hot after its code had been invalidated")
    };
    let index = history.compilations.iter().position(is_repeated).context("shapes was not compiled again")?;
    ensure!(
        history
            .invalidation_before(index)
            .is_some_and(|reason| reason.starts_with("Watched$Circle was loaded"))
    );
    Ok(())
}

/// In both tiers, each call of a method that is inlined twice leads to its own copy, and the method's line to both.
fn copies() -> Result<()> {
    let source = fs::read_to_string(test_data("compiler/Guarded.java"))?;
    for tier in ["baseline", "optimizing"] {
        let history = guarded(tier)?;
        let listing = Listing::of(&history, first_code(&history, "Guarded::twice", tier)?, |_| Some(&source));
        let wasm = &listing.columns.last().context("there is no column")?.rows;
        let lit = |text: &str| -> Result<Vec<&str>> {
            let line = listing.columns[0].rows.iter().find(|row| row.text.contains(text));
            let pointed = line.and_then(|row| row.origin).context("the line is not there")?;
            let rows =
                wasm.iter().filter(|row| row.origin.is_some_and(|own| listing.are_related(pointed, own)));
            Ok(rows.filter(|row| row.text == "i32.popcnt").map(|row| &*row.label).collect())
        };
        let low = lit("int low")?;
        let high = lit("int high")?;
        ensure!(
            low.len() == 1 && high.len() == 1 && lit("bitCount")? == [low[0], high[0]],
            "{tier}: {low:?}, {high:?}"
        );
    }
    Ok(())
}

fn options_cost_only_the_image_code_that_they_change() -> Result<()> {
    let from_image = |options: &str| -> Result<BTreeSet<String>> {
        let file = NamedTempFile::new()?;
        let mut command = siphon()?;
        command
            .arg(format!("-XX:EventLog={}", file.path().display()))
            .arg("-Xbatch")
            .args(options.split_whitespace());
        run(command.arg(test_data("boot_image/Facts.java")).arg("hot"), "")?.expect_exit_code(0)?;
        let mut history = History::default();
        Reader::default().read(&fs::read_to_string(&file)?, &mut history)?;
        let adopted = history.compilations.iter().filter(|code| code.is_installed && code.reason.is_some());
        Ok(adopted.map(|code| history.methods[code.method].name.clone()).collect())
    };
    let all = from_image("")?;
    for (option, lost) in [
        ("-XX:DisableIntrinsic=Math::sqrt", None),
        ("-XX:DisableIntrinsic=arraycopy", Some("java.util.Arrays::copyOf")),
        ("-XX:CompileCommand=exclude,java.util.HashMap::putVal", Some("java.util.HashMap::putVal")),
        ("-XX:CompileCommand=dontinline,java.util.HashMap::hash", Some("java.util.HashMap::getNode")),
    ] {
        let left = from_image(option)?;
        ensure!(left.len() > all.len() * 9 / 10, "with {option}, {} of {} are left", left.len(), all.len());
        ensure!(
            lost.is_none_or(|lost| all.contains(lost) && !left.contains(lost)),
            "with {option}, {lost:?} is not lost"
        );
    }
    Ok(())
}
