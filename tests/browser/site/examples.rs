//! Each example shows what its advice says that it will.

use siphon_browser::Brand;
use siphon_project::{Example, Project};

use self::Step::{Click, Pick, See};
use crate::student::Page;

enum Step {
    /// A selector, and text that it must come to show.
    See(&'static str, &'static str),
    Click(&'static str),
    /// Clicks the match that has this text.
    Pick(&'static str, &'static str),
}

const OPTIMIZED: &str = "#events button:has(.tier-optimizing)";

/// What a student does and sees after pressing Run.
const VISITS: &[(&str, &[Step])] = &[
    (
        "welcome",
        &[
            See("#output", "Squares: 4500000\nWith a circle: 4497070\n"),
            See(OPTIMIZED, "Main.total"),
            Click("[data-method='Main.total'] .mark-deopt"),
            See("#event-facts", "class of receiver"),
        ],
    ),
    (
        "operand-stack",
        &[
            Click("#unit [data-title=Bytecode]"),
            Click("#step-into"),
            Click("#step-into"),
            See(".operands li", "int 7\nint 7"),
            Click("#step-into"),
            See(".operands li", "int 49"),
            Click("#unit [data-title=Line]"),
        ],
    ),
    (
        "recursion",
        &[
            See(".locals [data-name=n] dd", "1\n2\n3\n4\n5"),
            Click("#step-out"),
            See(".operands li", "long 2\nlong 1"),
        ],
    ),
    (
        "tier-up",
        &[
            See("#output", "0 calls: interpreter\n"),
            See("#output", "calls: baseline\n"),
            See("#output", "calls: optimizing\n"),
        ],
    ),
    ("osr", &[Click("[data-method='Main.main'] .mark-osr"), See("#carried-values", "sumlong ")]),
    (
        "inlining",
        &[
            Pick(OPTIMIZED, "Main.score"),
            Click("#jit-aspects [data-title=Inlining]"),
            See("#inlining-tree [aria-level='2']", "inlinedMain.square"),
            See("#inlining-tree", "it is recursive"),
        ],
    ),
    (
        "broken-assumption",
        &[
            Pick(OPTIMIZED, "Main.legsOf"),
            See("#compilation-facts", "Bird was loaded"),
            Click("#jit-aspects [data-title=Assumptions]"),
            See("#assumptions", "Animal::legs"),
        ],
    ),
    (
        "redefinition",
        &[
            See("#output", "Before: 595000\nThe old frame says 19\nAfter: 535000\n"),
            See("#events", "an agent has given Tax other code"),
            See("#events", "Tax was redefined"),
        ],
    ),
    (
        "cold-branch",
        &[
            Click("[data-method='Main.digitSum'] .mark-deopt"),
            See("#event-facts", "a branch went the way that it had never gone"),
            See("#interpreter-frames", "-42"),
        ],
    ),
    (
        "escape-analysis",
        &[Click("[data-method='Main.walk'] .mark-deopt"), See(".jit-rebuilt", "xint -5 yint -6")],
    ),
    (
        "intrinsics",
        &[
            Click("[data-intrinsic='Integer.bitCount'] .intrinsic-name"),
            See(".intrinsic-calls", "used in Main.weigh"),
            See(".intrinsic-calls pre", "i32.popcnt"),
        ],
    ),
    (
        "integer-cache",
        &[
            See(".box[data-class=Integer] code", "127\n128\n128"),
            Click("#continue"),
            See("#output", "127 == 127: true\n128 == 128: false\n"),
        ],
    ),
    (
        "deopt-handler",
        &[
            See("#output", "Interpreted: 10\nAt 0: [5]\nCompiled: 15\n"),
            Click("[data-method='Main.twice'] .mark-deopt"),
        ],
    ),
    ("collection", &[See("#output", "1600 blocks survived\n"), See("#occupancy", "collections")]),
    ("assembly", &[See("#output", "3.0\n3.5\nCaught java.io.IOException")]),
    ("class-file", &[See(".bytecode", "86400")]),
    ("initialization", &[See("#view", "Dog")]),
    ("unloading", &[Click(".class-entry:last-of-type"), See("[data-name=Unloaded]", "by a full collection")]),
    (
        "slot-types",
        &[
            See(".locals", "text"),
            Click("#continue"),
            See(".place", "line 17"),
            Click("#continue"),
            See(".locals", "number"),
        ],
    ),
    ("baseline", &[See("#events button:has(.tier-baseline)", "scale")]),
    ("safepoint", &[See("#events button:has(.tier-baseline)", "deposit")]),
    (
        "passes",
        &[
            Pick(OPTIMIZED, "weigh"),
            Click("#jit-aspects [data-title=Graph]"),
            Click("#later-change[aria-disabled=false]"),
        ],
    ),
    (
        "vectors",
        &[
            Pick(OPTIMIZED, "scale"),
            Click("#jit-aspects [data-title=Remarks]"),
            See("#remarks", "it does 4 iterations at once"),
        ],
    ),
    (
        "own-tier",
        &[
            See(".plug-in.is-on", "Toytier, on"),
            Pick("#events button:has(.tier-other)", "toyMain.collatz"),
            Click("#jit-aspects [data-title=Code]"),
            See("#view", "i32.rem_s"),
        ],
    ),
    (
        "own-pass",
        &[
            Pick(OPTIMIZED, "Main.hash"),
            See("#view", "i32.shl"),
            Click("#jit-aspects [data-title=Graph]"),
            Click("#later-change[aria-disabled=false]"),
            See("#view", "shifts: "),
        ],
    ),
    (
        "own-intrinsic",
        &[
            See("#output", "12057439, and 0 has no logarithm\n"),
            Click("[data-intrinsic='Main.ones'] .intrinsic-name"),
            See(".intrinsic-calls pre", "i32.popcnt"),
        ],
    ),
    ("own-policy", &[See("#events li:first-child:has(.tier-optimizing)", "Main.fibonacci")]),
    ("own-probe", &[See("#output", "line 9: [3, 1, 4, 2] gets 3 at 1\n")]),
    (
        "own-modifier",
        &[See("#output", "The rate is now 1\n"), Click("[data-method='Main.total'] .mark-deopt")],
    ),
    (
        "whole-tier",
        &[
            See(
                "#output",
                "scale: 42\nshare: 3 12\npeek: 0 -1\nattach: 9\nawait: 5\nparse: 12 -1\nrefill: 9\n",
            ),
            Click("[data-method='Main.parse'] .mark-deopt"),
            See("#event-facts", "the instruction throws"),
        ],
    ),
    (
        "virtual-threads",
        &[
            See("[data-thread=Eve] .note", "is mounted on ForkJoinPool-1-worker-1"),
            See("[data-thread=Bob] .note", "is unmounted, and is parked"),
            See("[data-thread=Bob] .locals [data-name=seat] dd", "2"),
            Click("#continue"),
            See("#output", "Bob]/runnable@ForkJoinPool-1-worker-1"),
        ],
    ),
    ("generations", &[See("#occupancy", "6 collections")]),
    ("call-sites", &[Click("[data-method='Main.run'] .mark-receivers"), See("#event-facts", "bimorphic")]),
    ("bootstrap", &[See("#events button:has(.tier-other)", "Toy$Translator.")]),
];

/// One that has no visit above must still run.
#[test]
fn every_example_shows_its_event() {
    assert!(VISITS.iter().all(|(name, _)| Example::named(name).is_some()));
    // The advice assumes views as a first visit has them, with nothing opened or filtered.
    let page = Page::first_visit(Brand::Chromium);
    for example in Example::all() {
        println!("{}", example.name);
        page.click(&format!("#programs [value='example={}']", example.name));
        assert_eq!(page.text("#advice"), example.advice.replace('`', ""));
        page.press_run();
        let end = if example.project().breakpoints.is_empty() { "Finished" } else { "Paused" };
        page.wait_for("#status", end);
        assert_eq!(page.text("#status"), end);
        for step in VISITS.iter().filter(|(name, _)| *name == example.name).flat_map(|(_, steps)| *steps) {
            match *step {
                See(selector, text) => page.wait_for(selector, text),
                Click(selector) => page.click(selector),
                Pick(selector, text) => page.click_text(selector, text),
            }
        }
    }
}

fn count_in_race(page: &Page, seed: u32) -> u32 {
    page.open(&Project { seed: Some(seed), ..Example::named("race").unwrap().project() });
    page.press_run();
    page.finish().trim().strip_prefix("Expected 200000, counted ").unwrap().parse().unwrap()
}

#[test]
fn firefox_compiles_deoptimizes_saves_and_races_as_chromium_does() {
    let mut in_chromium = [0; 2];
    Page::shared(|page| in_chromium = [Project::DEFAULT_SEED, 2].map(|seed| count_in_race(page, seed)));
    assert!(in_chromium[0] < 200_000 && in_chromium[0] != in_chromium[1], "{in_chromium:?}");

    let page = Page::first_visit(Brand::Firefox);
    crate::hosting::a_program_reads_on_while_the_stored_copy_takes_over(&page);
    page.open_example("welcome");
    page.press_run();
    assert_eq!(page.finish(), "Squares: 4500000\nWith a circle: 4497070\n");
    page.click("[data-method='Main.total'] .mark-deopt");
    page.wait_for("#event-facts", "class of receiver");
    assert_eq!(count_in_race(&page, Project::DEFAULT_SEED), in_chromium[0]);

    page.click("#new-file");
    page.type_into("#file-name", "Notes");
    page.click(".naming .primary");
    page.wait_for("#file-tabs [aria-selected=true]", "Notes.java");
    page.type_into("#source .cm-content", "// kept");
    page.reload();
    page.click("#file-tabs [data-title='Notes.java']");
    assert_eq!(page.text("#source .cm-line"), "// kept");
}
