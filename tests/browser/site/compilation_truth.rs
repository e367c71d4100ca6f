//! The views of the JIT say what happened and why, and claim nothing else. The program is `tests/compiler/Guarded.java`.

use std::fs;

use siphon_project::{File, Project};
use tempfile::TempDir;

use crate::compilation::{DETAILED_LOG, WATCHED, lit, open_log, show_aspect, show_section};
use crate::student::{Page, program};

const GUARDED: &str = include_str!("../../compiler/Guarded.java");

fn project(name: &str, source: &str, options: &str) -> Project {
    Project { files: vec![File::source(name, source)], options: options.into(), ..program("") }
}

#[test]
fn guards_triggers_and_inlined_code_are_named() {
    Page::shared(|page| {
        let options = "-Xbatch -XX:Tiers=optimizing -XX:CompileCommand=dontinline,Guarded::twice";
        page.open(&project("Guarded.java", GUARDED, options));
        page.press_run();
        page.finish();
        show_section(page, "Timeline");
        page.click_text("#events button", "receiver check");
        page.wait_for("#seen-class", "Guarded$Triangle");
        assert!(
            ["Square", " or ", "Circle"].iter().all(|word| page.text("#expected-classes").contains(word))
        );
        page.wait_for("#guard", ", class[Guarded$");
        page.wait_for("#guard", "guard[receiver_check]");

        page.click("#jit-back");
        page.click_text("#events button:has(.tier-optimizing)", "Guarded.twice");
        page.wait_for("#compilation-trigger", "the interpreter had called it 1000 times");
        show_aspect(page, "Code");
        let copies = ["int low", "int high"].map(|line| {
            page.click_text("[data-column=Source] [data-row]", line);
            lit(page, "IR")
                .lines()
                .filter(|row| row.contains("bitCount"))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        });
        assert!(copies[0].len() == 1 && copies[1].len() == 1 && copies[0] != copies[1], "{copies:?}");

        show_section(page, "Methods");
        page.wait_for("[data-method='Guarded.lambda$main$0']", "optimizing, inlined");
        assert!(!page.text("[data-method='Guarded.lambda$main$0']").contains("interpreter"));
        page.click("[data-method='Guarded.lambda$main$0'] .jit-method");
        page.wait_for("#hosts", "optimizing code of Guarded.mapped");

        show_section(page, "Timeline");
        page.type_into("#jit-search", "absent");
        page.wait_for("#view .empty", "No method matches “absent”");
        page.click("#jit-clear-search");
        page.wait_for("#timeline", "Guarded.total");
        page.type_into("#jit-search", "total");
        page.run("void main() { broken }");
        page.wait_for("#status", "Did not compile");
        show_section(page, "Timeline");
        page.wait_for("#view .empty", "Nothing has been compiled yet");
        page.run("void main() {}");
        page.finish();
        show_section(page, "Timeline");
        page.wait_for("#view .empty", "None of the program's own methods has been compiled");
    });
}

#[test]
fn a_comparison_repeats_a_warm_up_and_shows_each_change() {
    Page::shared(|page| {
        let source = "void main() { var map = new HashMap<Integer, Double>();
            for (int i = 0; i < 5000; i++) map.put(i, Math.sqrt(i)); }";
        let cells = |measure: &str| -> Vec<String> {
            page.text(&format!("[data-measure='{measure}'] td")).lines().map(str::to_owned).collect()
        };
        page.open(&project("Main.java", source, "-Xbatch"));
        page.press_run();
        page.finish();
        show_section(page, "Compare runs");
        page.type_into("#intrinsics-off", "Math::sqrt\u{e007}");
        page.click("#run-again");
        page.wait_for("[data-measure=Options] .has-changed", "Math::sqrt");
        page.finish();
        assert_eq!(
            cells("Options"),
            ["-Xbatch", "-Xbatch", "-Xbatch -XX:DisableIntrinsic=Math::sqrt", "changed"]
        );
        assert_eq!(page.text("#runs thead .note"), "warm-up\n\n");
        assert_ne!(cells("Time")[3], "not comparable");
        let from_image = cells("From the boot image");
        assert!(from_image[2] != "0" && from_image[3] == "same", "{from_image:?}");

        page.show_view("Intrinsics");
        page.click("[data-intrinsic='Math.sqrt'] .intrinsic-name");
        page.wait_for("[data-intrinsic='Math.sqrt']", "off in this run");
        page.click("#intrinsic-off:checked");
        page.click("[data-intrinsic='Math.sqrt'] .intrinsic-name");
        show_section(page, "Compare runs");
        assert_eq!(page.text("#intrinsics-off"), "");

        let other = project("Main.java", &source.replace("5000", "50"), "-Xbatch");
        page.open(&Project { seed: Some(7), arguments: "a b".into(), input: "c\n".into(), ..other });
        page.press_run();
        page.finish();
        show_section(page, "Compare runs");
        for (setting, text) in
            [("Seed", "7"), ("Arguments", "a b"), ("Input", "c↵"), ("Files", "Main.java edited")]
        {
            assert_eq!(cells(setting)[2..], [text, "changed"]);
        }
        page.wait_for("#several-changes", "options, seed, arguments, input and files");
        assert_eq!((&*cells("Time")[3], page.count("#repeat-runs")), ("not comparable", 1));
    });
}

#[test]
fn a_log_shows_no_source_but_its_own() {
    let folder = TempDir::new().unwrap();
    Page::shared(|page| {
        page.open_example("welcome");
        open_log(page, folder.path(), "main.jsonl", &DETAILED_LOG.replace("Watched.java", "Main.java"));
        page.wait_for("#jit-log", "Main.java is not shown");

        page.open(&project("Watched.java", GUARDED, ""));
        open_log(page, folder.path(), "watched.jsonl", DETAILED_LOG);
        page.click("#events button:has(.tier-optimizing)");
        show_aspect(page, "Code");
        page.wait_for("#jit-no-source", "Watched.java is not shown");
        assert_eq!(page.count("[data-column=Source]"), 0);

        let path = folder.path().join("Watched.java");
        fs::write(&path, WATCHED).unwrap();
        page.type_into("#jit-source-files", path.to_str().unwrap());
        page.click_text("[data-column=Source] [data-row]", "Integer.bitCount");
        assert!(lit(page, "IR").contains("bitCount") && page.count("#jit-no-source") == 0);
    });
}
