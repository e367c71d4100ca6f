//! The course's exercises in the page, from the first Check to the file that is handed in.

use std::fs;
use std::path::Path;

use serde_json::json;
use siphon_browser::Brand;
use siphon_project::zip;
use siphon_site::Fault;
use siphon_syllabus::hand_in::HandIn;
use siphon_syllabus::{Sources, Track, files};
use tempfile::TempDir;

use crate::hosting::set_fault;
use crate::page::EDITOR;
use crate::student::Page;

/// Each of the three tests of `first-tier` ends in another way. The VM itself would end a loop that went round quickly.
const FAULTY: &str = r#"import siphon.jit.*;
import siphon.jit.Instruction.*;
public class First implements Tier {
    public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        FrameProtocol frame = FrameProtocol.begin(vm, request, 0);
        Assembler asm = frame.assembler();
        for (Code.At at : vm.body(request.method()).orElseThrow().code().instructions()) {
            frame.mark(request.method(), at.bci());
            switch (at.instruction()) {
                case Load(_, int slot) -> asm.push(asm.arguments().get(slot));
                case Binary(_, var operator) when operator == Operator.SHIFT_RIGHT -> { for (;;) new int[100_000].clone(); }
                case Negate _ -> asm.int_(0).op(Wasm.I32_DIV_S);
                case Binary _ -> { IO.print("<b>"); asm.op(Wasm.I32_ADD); }
                case Int(int value) -> asm.int_(value);
                default -> asm.return_();
            }
        }
        return frame.finish();
    }
}"#;

fn solution(exercise: &str) -> Sources {
    let exercises = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../book/exercises");
    Track::Java.pick(files::sources(&exercises.join(exercise).join("solution")).unwrap())
}

impl Page {
    fn open_exercise(&self, name: &str) {
        self.follow(&format!("exercise={name}"));
        self.wait_for("#statement code", name);
    }

    fn drop_sources(&self, sources: &Sources) {
        let drop = "const dataTransfer = new DataTransfer();
            for (const [name, text] of Object.entries(arguments[0])) dataTransfer.items.add(new File([text], name));
            dispatchEvent(new DragEvent('drop', { dataTransfer }));";
        self.script(drop, json!([sources]));
        self.wait_for("#notice", "Replaced");
    }

    fn check(&self) -> String {
        self.click("#check-exercise");
        self.wait_until("the end of the check", || self.count("#results progress") == 0);
        self.text("#verdict")
    }
}

#[test]
fn template_is_done_offline_and_taken_to_another_machine() {
    let page = Page::blank(Brand::Chromium);
    page.load("#exercise=first-tier");
    page.wait_for("#exercises-offline", "work offline");
    let is_controlled = "return !!navigator.serviceWorker.controller;";
    page.wait_until("the service worker", || page.script(is_controlled, json!([])) == true);
    set_fault(&page, Some(Fault::HangsUp));
    page.follow("exercise=nothing");
    page.wait_for("#notice", "no exercise called “nothing”");

    page.open_exercise("template");
    assert_eq!(page.check(), "0 of 4 tests passed");
    assert!(page.text("#results [open] .reason").starts_with("Sums::add was not compiled"));
    page.click("#hint");
    page.drop_sources(&solution("template"));
    assert_eq!(page.check(), "4 of 4 tests passed");
    page.reload();
    assert_eq!((&*page.text("#verdict"), page.count(".hint")), ("4 of 4 tests passed", 1));

    page.click("#reset");
    assert_eq!(page.text("#verdict"), "Press Check to run the tests");
    page.click("#undo");
    page.wait_for("#verdict", "4 of 4 tests passed");
    page.click("#exercises");
    page.wait_for("[data-exercise=template] .state", "4 of 4 tests passed");
    let file = HandIn::from_zip(&page.download("#hand-in").1).unwrap();
    let mut handed_in = file.work_on("template").unwrap();
    handed_in.remove("Main.java").unwrap();
    assert_eq!(handed_in, solution("template"));
    Page::shared(|other| go_on_with(other, file));
}

fn go_on_with(page: &Page, HandIn(mut files): HandIn) {
    files.insert("work/decode/mod.rs".into(), Ok(Vec::new()));
    files.insert("work/unheard-of/A.java".into(), Ok(Vec::new()));
    // As if it had been unpacked and zipped again on Windows.
    let paths: Vec<String> = files.keys().map(|path| format!("mine/{path}").replace('/', "\\")).collect();
    let contents = files.values().map(|bytes| bytes.as_deref().unwrap());
    let disk = TempDir::new().unwrap();
    fs::write(disk.path().join("mine.zip"), zip::write(paths.iter().map(String::as_str).zip(contents), 0))
        .unwrap();

    page.open_exercise("template");
    page.drop_sources(&[("Template.java".into(), "// begun here".into())].into());
    page.add_files(disk.path(), &["mine.zip"]);
    page.wait_for("[data-exercise=template] .state", "4 of 4 tests passed");
    let account = page.text("#account");
    assert!(account.contains("The Rust in decode") && account.contains("exercise: unheard-of."), "{account}");

    page.click("[data-exercise=control-flow] a");
    page.click("#continue-own");
    assert!(page.text("#file-tabs button").contains("Operators.java"));
    page.open_exercise("template");
    page.click("#versions a");
    page.wait_for("#standing", "You have later work");
    assert_eq!(page.source(), "// begun here");
}

#[test]
fn a_hang_and_a_crash_lose_one_test_each_and_a_wrong_case_opens_in_the_debugger() {
    Page::shared(|page| {
        page.open_exercise("first-tier");
        page.drop_sources(&[("First.java".into(), FAULTY.replace("return frame", "frame"))].into());
        assert_eq!(page.check(), "Your code did not compile");
        assert!(page.text("#source .problem").contains("missing return statement"));

        // The second test's 20 seconds pass when the others are done.
        let hold_time_outs = "const original = setTimeout;
            window.timeOuts = [];
            window.setTimeout = (action, delay) => delay === 20_000 ? -timeOuts.push(action) : original(action, delay);
            window.passTime = () => { window.setTimeout = original; timeOuts.forEach(action => action()); };";
        page.script(hold_time_outs, json!([]));
        page.drop_sources(&[("First.java".into(), FAULTY.into())].into());
        page.click("#check-exercise");
        page.wait_for("[data-test=negation] .reason", "The VM crashed");
        page.wait_for("[data-test=polynomials] .reason", "<b>");
        page.script("passTime();", json!([]));
        page.wait_for("#verdict", "0 of 3 tests passed");
        assert!(page.text("[data-test=shifts] .reason").starts_with("Time-out"));
        assert!(page.text("[data-test=negation] .reason").contains("The test was running"));

        page.start_run_by("#results [open] .debug");
        page.wait_for("#view", "running Polynomials::difference(");
        page.click("#step-into");
        page.wait_for("#source .is-current", "return a - b");
        page.type_into(EDITOR, "typed");
        assert!(!page.source().contains("typed"));
        page.click("#show-case-code");
        page.wait_for("#jit-title", "Compilation of Polynomials");
        assert!(page.text("#view").contains("i32.add"));

        // Code that can be stepped has more instructions than the tier wrote.
        page.show_view("Exercise");
        page.click("[data-test=negation] summary");
        page.start_run_by("[data-test=negation] .debug");
        page.wait_for("#view", "running Negations::opposite(");
        page.click("#continue");
        page.wait_for("#failure", "First.compile(First.java:12)");
    });
}
