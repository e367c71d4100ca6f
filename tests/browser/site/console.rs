//! The console: typing and pasting, what stays in view, floods, and the console of the past.

use serde_json::json;
use siphon_project::{Place, Project};

use crate::student::{Page, program};

// WebDriver's names for keys.
const RELEASE: char = '\u{E000}';
const ENTER: char = '\u{E007}';
const CONTROL: char = '\u{E009}';

const EDITOR: &str = "#source .cm-content";

fn focus_is_on(page: &Page, selector: &str) -> bool {
    page.script("return document.activeElement.matches(arguments[0]);", json!([selector])) == true
}

fn paste_input(page: &Page, text: &str) {
    page.click("#input");
    page.tab.ask_chromium("Input.insertText", json!({ "text": text })).unwrap();
    page.settle();
}

fn with_breakpoints(source: &str, lines: &[u32]) -> Project {
    let breakpoints = lines.iter().map(|&line| Place { file: "Main.java".into(), line }).collect();
    Project { breakpoints, ..program(source) }
}

#[track_caller]
fn wait_for_output(page: &Page, text: &str) {
    page.wait_until(&format!("exactly {text:?}"), || page.text("#output") == text);
}

#[test]
fn input_is_pasted_and_ended_as_in_a_terminal() {
    Page::shared(|page| {
        let source = r#"void main() { for (String line; (line = IO.readln("? ")) != null; ) IO.println("<" + line + ">"); }"#;
        page.open(&Project { input: "own\n".into(), seed: Some(7), ..program(source) });
        page.type_into(EDITOR, &format!("{CONTROL}{ENTER}"));
        wait_for_output(page, "? <own>\n? ");
        page.wait_for("#status", "Waiting for input");
        assert!(focus_is_on(page, EDITOR));

        page.click_text("#console-tabs button", "Settings");
        page.click("#deterministic");
        page.click_text("#console-tabs button", "Console");
        assert_eq!(
            page.text("#seed-in-force, #next-seed"),
            "Fixed seed 7, virtual clock\nNext run: real clock"
        );

        page.press_run();
        page.wait_until("the prompt's focus", || focus_is_on(page, "#input"));
        assert_eq!(page.count("#seed-in-force, #next-seed"), 0);
        paste_input(page, "a\r\n\nb é\nc");
        wait_for_output(page, "? <own>\n? a\n<a>\n? \n<>\n? b é\n<b é>\n? ");
        page.type_into("#input", &format!("d{CONTROL}d{RELEASE}"));
        assert!(page.finish().ends_with("? cd<cd>\n? "));
    });
}

#[test]
fn an_uncaught_exceptions_first_line_is_in_view() {
    const IS_IN_VIEW: &str = "
        const [line, frame] = ['.uncaught', '#output'].map(name => document.querySelector(name).getBoundingClientRect());
        return line.top >= frame.top && line.bottom <= frame.bottom;";
    Page::shared(|page| {
        // The trace is longer than what is usually drawn.
        let name = "deep".repeat(30);
        page.run(&format!(
            "void {name}() {{ {name}(); }}
            void main() throws Exception {{
                var thread = new Thread(() -> Integer.parseInt(\"x\"), \"worker\");
                thread.start();
                thread.join();
                IO.readln(\"more\\n\".repeat(50));
                {name}();
            }}"
        ));
        page.wait_for("#uncaught", "Exception in thread \"worker\" java.lang.NumberFormatException");
        page.type_into("#input", "\n");
        assert!(page.finish().contains("Exception in thread \"main\" java.lang.StackOverflowError\n"));
        page.settle();
        assert_eq!(page.script(IS_IN_VIEW, json!([])), true);
        assert_eq!(page.count("#uncaught"), 0);
    });
}

#[test]
fn alternating_streams_keep_their_order_and_leave_the_page_usable() {
    Page::shared(|page| {
        page.run("void main() { for (int n = 0; ; n++) { System.out.print(n); System.err.print(' '); } }");
        page.wait_for("#output-cut", "Only the end");
        page.type_into(EDITOR, &format!("{CONTROL}a{RELEASE}// typed"));
        assert_eq!(page.text("#source .cm-line"), "// typed");
        page.click("#stop");
        page.wait_for("#status", "Stopped");
        let numbers = || -> Vec<u32> {
            page.text("#output").split_whitespace().map(|word| word.parse().unwrap()).collect()
        };
        assert_eq!(numbers().len(), 1000);
        page.click("#show-earlier");
        assert!(numbers().len() > 1000 && numbers().is_sorted_by(|one, next| one + 1 == *next));
    });
}

#[test]
fn the_console_of_the_past_has_what_was_printed_and_typed_by_then() {
    Page::shared(|page| {
        let source = r#"void main() {
            IO.print("é");
            String first = IO.readln("? ");
            IO.print("line\n".repeat(100_000));
            IO.println(first + IO.readln("? "));
            IO.print("end");
        }"#;
        page.open(&with_breakpoints(source, &[3, 5]));
        page.press_run();
        page.wait_for("#status", "Paused");
        page.type_into("#input", "one\n");
        assert_eq!([page.text("#output"), page.text("#typed-ahead kbd")], ["é", "one⏎"]);
        page.click("#continue");
        page.wait_for("#source .is-current", "first +");
        assert!(page.text("#output").ends_with("line\nline\n"));
        assert_eq!(page.count("#typed-ahead"), 0);

        page.click("#step-back");
        wait_for_output(page, "é? one\n");
        page.click("#step-back");
        wait_for_output(page, "é");
        assert_eq!(page.count("#typed-ahead, #output-cut"), 0);
        page.type_into("#input", "two\n");
        assert_eq!([page.text("#output"), page.text("#typed-ahead kbd")], ["é", "two⏎"]);
        page.click("#continue");
        page.wait_for("#source .is-current", "first +");
        page.click("#continue");
        assert!(page.finish().ends_with("line\n? two\nonetwo\nend"));
    });
}
