//! The views of compilation and of intrinsics, on `tests/compiler/Watched.java` and on logs.

mod plug_ins;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use serde_json::json;
use siphon_project::{File, Project};
use tempfile::TempDir;

use crate::student::{Page, program};

pub const WATCHED: &str = include_str!("../../compiler/Watched.java");
const BARE_LOG: &str = include_str!("../../../web/history/tests/logs/version-1-bare.jsonl");
pub const DETAILED_LOG: &str = include_str!("../../../web/history/tests/logs/version-1-detailed.jsonl");

// WebDriver's codes for keys.
const ENTER: &str = "\u{e007}";
const END: &str = "\u{e010}";
const RIGHT: &str = "\u{e014}";
const DOWN: &str = "\u{e015}";

fn run_watched(page: &Page, options: &str) {
    let files = vec![File::source("Watched.java", WATCHED)];
    page.open(&Project { files, options: options.into(), ..program("") });
    page.press_run();
    page.wait_for("#status", "Finished");
    show_section(page, "Timeline");
}

pub fn show_section(page: &Page, title: &str) {
    page.show_view("Compilation");
    while page.count("#jit-back") > 0 {
        page.click("#jit-back");
    }
    page.click(&format!("#jit-sections [data-title='{title}']"));
}

pub fn show_aspect(page: &Page, title: &str) {
    page.click(&format!("#jit-aspects [data-title='{title}']"));
}

pub fn lit(page: &Page, column: &str) -> String {
    page.text(&format!("[data-column^='{column}'] .is-lit"))
}

/// Returns once the page has shown the log, or complained of it.
pub fn open_log(page: &Page, folder: &Path, name: &str, text: &str) {
    fs::write(folder.join(name), text).unwrap();
    show_section(page, "Timeline");
    page.type_into("#jit-log-file", folder.join(name).to_str().unwrap());
    page.wait_for("#jit-log, #jit-problem", name);
}

#[test]
fn the_timeline_leads_to_a_deoptimization_and_an_osr_entry() {
    Page::shared(|page| {
        run_watched(page, "");
        let stretches = "return [...document.querySelectorAll(`[data-method='Watched.loop'] .jit-stretch`)].map(each => each.title);";
        assert_eq!(
            page.script(stretches, json!([])),
            json!(["interpreter", "baseline", "optimizing", "interpreter", "optimizing"])
        );
        assert!(page.count("#timeline .mark-collection") > 0 && page.count("#timeline .library") == 0);
        page.wait_for("#events", "Watched$Circle was loaded");

        page.click("#timeline .mark-collection");
        page.wait_for("#event-facts", ", since ");
        page.wait_for("#generations", "survivors");
        page.wait_for("#promotion", "dirty card");
        page.click("#jit-back");

        page.click("[data-method='Watched.loop'] .mark-deopt");
        page.wait_for("#event-facts", "a branch went the way that it had never gone");
        page.wait_for("#event-facts", "Watched.step, line 25: if (i == limit) {");
        page.wait_for("#guard", "virtual[Watched$Point]");
        page.wait_for("#compiled-frame", "with Watched.step inlined");
        page.wait_for("#compiled-frame", "Never allocated: Watched$Point");
        page.wait_for("#interpreter-frames h4", "2 interpreter frames");
        page.wait_for("#interpreter-frames tr:has(.jit-new)", "pointWatched$Point @");
        page.wait_for(".jit-rebuilt", "xint 399995 yint 7");
        page.click("#jit-back");

        // By keyboard: past the two compilations, to the first entry.
        page.type_into("[data-method='Watched.loop'] .jit-mark", RIGHT);
        while page.count(".mark-osr:focus") == 0 {
            page.type_into(".jit-mark:focus", RIGHT);
        }
        page.type_into(".jit-mark:focus", ENTER);
        page.wait_for("#jit-title", "On-stack replacement in Watched.loop");
        page.wait_for("#carried-values", "countint 400000");
        page.wait_for("#prologue", "push int 400000\nstore 0\n");
        assert_eq!(page.count(".jit-top:focus"), 1);

        page.click("#go-to-event");
        page.wait_for("#status", "Paused");
        page.wait_for(".view-stacks", "Watched.loop");
    });
}

#[test]
fn a_handler_s_frame_takes_the_top_frame_s_place() {
    Page::shared(|page| {
        page.open_example("deopt-handler");
        page.press_run();
        page.wait_for("#status", "Finished");
        show_section(page, "Timeline");
        page.click("#timeline .mark-deopt");
        page.wait_for("#modified-frame", "HandledFrame.resume");
    });
}

#[test]
fn a_method_says_why_it_is_not_compiled_or_inlined() {
    Page::shared(|page| {
        run_watched(page, "-XX:CompileCommand=dontinline,Watched::measure");
        show_section(page, "Methods");
        page.wait_for("[data-method='Watched.loop']", "optimizing");
        page.wait_for("[data-method='Watched.cold'] .number", "37\n0\n0");
        page.click("[data-method='Watched.cold'] button");
        page.wait_for("#why-not-compiled", "37 of the 1000 calls");
        page.wait_for("#profile", "24 taken, 13 not");
        page.click("#jit-back");
        page.click("[data-method='Watched.measure'] button");
        page.wait_for("#why-not-inlined", "not inlinedit is marked as not to be inlined");
        page.wait_for("#profile", "Watched$Square");
    });
}

#[test]
fn a_compilation_shows_its_code_its_passes_and_its_reasons() {
    Page::shared(|page| {
        run_watched(page, "");
        page.click_text("#events button:has(.tier-optimizing)", "Watched.loop");
        show_aspect(page, "Remarks");
        page.wait_for("#remarks", "removednew Watched$Point it does not escape");
        show_aspect(page, "Code");
        page.click_text("[data-column=Source] [data-row]", "Integer.bitCount");
        assert!(lit(page, "Bytecode").contains("invokestatic java.lang.Integer.bitCount(I)I"));
        assert!(
            lit(page, "IR").contains("intrinsic[Integer.bitCount]") && !lit(page, "IR").contains("guard")
        );
        page.wait_for("[data-column=Wasm] .is-lit", "i32.popcnt");
        page.click_text("[data-column=IR] [data-row]", "intrinsic[Integer.bitCount]");
        assert_eq!(
            (page.count("[data-column=Bytecode] .is-lit"), page.count("[data-column=Wasm] .is-lit")),
            (1, 3)
        );
        for instruction in ["invokestatic", "aload_2", "invokevirtual", "iadd"] {
            page.type_into("[data-column=Bytecode] [role=listbox]", DOWN);
            page.wait_for("#jit-pointed", instruction);
        }
        page.wait_for("[data-column=Wasm] .is-lit", "i32.add");

        show_aspect(page, "Graph");
        page.wait_for("#pass", "builder");
        page.wait_for("#graph", "new[Watched$Point]");
        assert_eq!(page.count("#graph .is-backward"), 1);
        let header =
            "const { left, top } = document.querySelector('[data-block=\"1\"]').style; return [left, top];";
        let place = page.script(header, json!([]));
        while !page.text("#pass").contains("escape") {
            page.click("#later-change[aria-disabled=false]");
        }
        page.wait_for("#graph .removed", "−v");
        page.wait_for("#graph .removed", "new[Watched$Point]");
        page.type_into("#pass-slider", END);
        page.wait_for("#pass", "dead-stores");
        assert!(!page.text("#graph").contains("new[") && page.script(header, json!([])) == place);

        show_aspect(page, "Inlining");
        page.wait_for("#inlining-tree [aria-level='1']", "inlinedWatched.step it is small");
        page.wait_for("#inlining-tree [aria-level='2']", "intrinsicInteger.bitCount");

        page.click("#jit-back");
        page.click_text("#events button:has(.tier-optimizing)", "Watched.shapes");
        page.wait_for("#compilation-facts", "invalidated Watched$Circle was loaded");
        show_aspect(page, "Assumptions");
        page.wait_for("#assumptions", "Watched$Square::area is the only area of any Watched$Shape");
        show_aspect(page, "Questions");
        page.wait_for(
            "#questions tr",
            "unique_concrete_method(Watched$Shape, Watched$Shape::area)Watched$Square::area",
        );
    });
}

#[test]
fn runs_are_compared_after_a_switch() {
    Page::shared(|page| {
        let last_two = |measure: &str| -> Vec<String> {
            let cells = page.text(&format!("[data-measure='{measure}'] td:not(:last-child)"));
            cells.lines().rev().take(2).map(str::to_owned).collect()
        };
        let run_again = |options: &str| {
            page.click("#run-again");
            page.wait_until(options, || last_two("Options").first().is_some_and(|latest| latest == options));
            page.wait_for("#status", "Finished");
        };
        run_watched(page, "");
        show_section(page, "Compare runs");
        page.click("#tier-optimizing");
        page.click("#pass-escape");
        page.type_into("#intrinsics-off", &format!("bitCount{ENTER}"));
        run_again("-XX:Tiers=baseline -XX:DisablePass=escape -XX:DisableIntrinsic=bitCount");
        for measure in ["Intrinsics used", "Invalidations"] {
            assert!(
                last_two(measure)[0] == "0" && last_two(measure)[1] != "0",
                "{measure}: {:?}",
                last_two(measure)
            );
        }
        assert!(last_two("Time").iter().all(|time| time.ends_with('s')));

        page.type_into("#threshold", &format!("10000000{ENTER}"));
        run_again(
            "-XX:Tiers=baseline -XX:DisablePass=escape -XX:DisableIntrinsic=bitCount -XX:CompileThreshold=10000000",
        );
        assert!(last_two("OSR entries")[0] == "0" && last_two("OSR entries")[1] != "0");
    });
}

#[test]
fn an_intrinsic_shows_where_it_was_used_or_declined() {
    Page::shared(|page| {
        run_watched(page, "");
        page.show_view("Intrinsics");
        page.type_into("#intrinsics-search", "bitcount");
        assert_eq!(page.text("#intrinsics b"), "Integer.bitCount\nLong.bitCount");
        page.wait_for("[data-intrinsic='Long.bitCount']", "(long)staticnone");
        page.click("[data-intrinsic='Integer.bitCount'] .intrinsic-name");
        page.wait_for(".intrinsic-calls", "used in Watched.step, line 28");
        page.wait_for(".intrinsic-calls pre", "i32.popcnt");
        page.click("#intrinsic-off");
        page.press_run();
        page.wait_for(".intrinsic-calls", "declined in Watched.step, line 28: -XX:DisableIntrinsic names it");
        page.wait_for("#status", "Finished");

        page.click("#intrinsics-sections [data-title=Symbols]");
        page.type_into("#intrinsics-search", "java.lang.Cloneable");
        assert_eq!(page.text("#symbols code"), "java/lang/Cloneable");
        page.click("#intrinsics-sections [data-title=Flags]");
        page.wait_for("[data-flag=DisableIntrinsic]", "java.lang.Integer::bitCount");
        page.click("#intrinsics-sections [data-title=Intrinsics]");
    });
}

#[test]
fn the_library_s_code_says_where_it_is_from_and_can_be_recorded() {
    Page::shared(|page| {
        page.run("void main() { var map = new HashMap<Integer, Integer>(); for (int i = 0; i < 5000; i++) map.put(i, i); }");
        page.wait_for("#status", "Finished");
        show_section(page, "Methods");
        page.click("#show-library");
        page.wait_for("[data-method='HashMap.putVal']", "comes from the boot image");
        page.click("[data-method='HashMap.putVal'] button");
        page.click_text("#events button", "comes from the boot image");
        show_aspect(page, "Code");
        page.start_run_by("#jit-record");
        // Until then the rows change places.
        page.finish();
        page.click("[data-method='HashMap.putVal'] button");
        page.click("#events button:has(.tier-baseline)");
        page.wait_for("[data-column=Bytecode]", "getfield java.util.HashMap.table");
        show_section(page, "Timeline");
        page.click("#show-library");
    });
}

#[test]
fn logs_open_and_a_damaged_one_names_its_line() {
    let folder = TempDir::new().unwrap();
    Page::shared(|page| {
        page.open(&Project { files: vec![File::source("Watched.java", WATCHED)], ..program("") });
        open_log(page, folder.path(), "detailed.jsonl", DETAILED_LOG);
        page.click("#events button:has(.tier-optimizing)");
        show_aspect(page, "Code");
        page.click_text("[data-column=Source] [data-row]", "Integer.bitCount");
        page.wait_for("[data-column^='Machine code'] .is-lit", "popcnt");

        open_log(page, folder.path(), "bare.jsonl", &BARE_LOG.replace("Watched::loop", "<img src=x>::loop"));
        assert!(page.count("#view img") == 0 && page.text("#timeline").contains("<img src=x>.loop"));
        page.click("#events button:has(.mark-osr)");
        page.wait_for("#prologue", "goto 4");

        open_log(page, folder.path(), "Main.java", WATCHED);
        page.wait_for(
            "#jit-problem",
            "Main.java cannot be opened. Line 1 is not the header of an event log.",
        );
        page.wait_for("#jit-log", "bare.jsonl");
        open_log(page, folder.path(), "cut.jsonl", &BARE_LOG[..BARE_LOG.len() - 9]);
        page.wait_for("#jit-problem", &format!("Line {} is cut short.", BARE_LOG.lines().count()));
        page.wait_for("#events", "a branch went the way that it had never gone");
    });
}

/// How fast a page is depends on the machine. That it draws little and keeps taking turns does not.
#[test]
fn a_hundred_thousand_events_are_read_in_turns_and_drawn_in_part() {
    let folder = TempDir::new().unwrap();
    let mut log = BARE_LOG.lines().next().unwrap().to_owned();
    for id in 0..25_000 {
        let about = format!(
            r#""method":"A::m{}","descriptor":"()V","tier":"baseline","id":{id},"time":{id}"#,
            id % 500
        );
        for rest in [
            r#""compile","installed":true"#,
            r#""osr""#,
            r#""deopt","reason":"r""#,
            r#""invalidate","reason":"r""#,
        ] {
            write!(log, "\n{{{about},\"kind\":{rest}}}").unwrap();
        }
    }
    Page::shared(|page| {
        page.script("window.turns = 0; window.counter = setInterval(() => turns += document.querySelectorAll('.jit-notices [role=status]').length);", json!([]));
        open_log(page, folder.path(), "large.jsonl", &log);
        assert!(page.script("clearInterval(counter); return turns;", json!([])).as_u64().unwrap() >= 5);
        page.wait_for(".jit-more", "100 of 100,000 are shown");
        assert!(page.count("#view *") < 8000);
        page.type_into("#jit-search", "m499");
        page.wait_for(".jit-more", "100 of 200 are shown");
        page.type_into("#jit-search", &"\u{e003}".repeat(4));
    });
}

#[test]
fn print_wasm_gives_text() {
    Page::shared(|page| {
        run_watched(page, "-XX:+PrintWasm -XX:CompileCommand=compileonly,Watched::step");
        page.wait_for("#output", "(func $\"baseline code of Watched::step");
        page.wait_for("#output", "i32.popcnt");
    });
}
