//! Breakpoints in the editor: their conditions, and lines without code.

use serde_json::json;
use siphon_project::{Condition, Link, Place, Project, Target};

use crate::student::{Page, program};

// WebDriver's names for keys.
const RELEASE: char = '\u{E000}';
const TAB: char = '\u{E004}';
const SHIFT: char = '\u{E008}';
const CONTROL: char = '\u{E009}';
const ALT: char = '\u{E00A}';
const ESCAPE: char = '\u{E00C}';
const HOME: char = '\u{E011}';
const DOWN: char = '\u{E015}';
const F9: char = '\u{E039}';

const EDITOR: &str = "#source .cm-content";

fn place(line: u32) -> Place {
    Place { file: "Main.java".into(), line }
}

fn press_on_line(page: &Page, line: usize, keys: &str) {
    page.type_into(EDITOR, &format!("{CONTROL}{HOME}{RELEASE}{}{keys}", DOWN.to_string().repeat(line - 1)));
}

/// The number of each line that has a breakpoint, and what is written after it.
fn remarks(page: &Page) -> Vec<String> {
    let script = "return [...document.querySelectorAll('#source .cm-line')].flatMap((line, index) =>
        line.dataset.breakpoint === undefined ? [] : `${index + 1} ${line.dataset.breakpoint}`.trim());";
    serde_json::from_value(page.script(script, json!([]))).unwrap()
}

fn conditions_in_link(page: &Page) -> Vec<(Place, Condition)> {
    page.click("#share");
    let link = page.text("#link");
    page.click("#close-share");
    let target = Link::decode(link.strip_prefix(&page.site.url).unwrap()).unwrap().target;
    let Target::Project(project) = target else { panic!("{link}") };
    project.conditions.into_iter().collect()
}

#[test]
fn a_condition_is_given_follows_its_line_and_goes_with_it() {
    Page::shared(|page| {
        page.open(&program("void main() {\n    int i = 0;\n    i++;\n}"));
        press_on_line(page, 3, &format!("{SHIFT}{F9}"));
        page.type_into("#condition:focus", &format!("i < 5{TAB}10\n"));
        assert_eq!(remarks(page), ["3 stops if i < 5 · once in 10 times"]);
        assert_eq!(page.count("#source .breakpoint.conditional"), 1);

        press_on_line(page, 1, "\n");
        press_on_line(page, 3, &format!("{ALT}{DOWN}"));
        press_on_line(page, 1, "\n");
        assert_eq!(
            conditions_in_link(page),
            [(place(4), Condition { expression: "i < 5".into(), hit_count: 10 })]
        );

        page.tab.right_click("#source .breakpoint").unwrap();
        assert_eq!(page.text("#breakpoint-form input"), "i < 5\n10");
        page.type_into("#condition", &format!("0{ESCAPE}"));
        assert_eq!(remarks(page), ["4 stops if i < 5 · once in 10 times"]);
        page.click("#source .breakpoint");
        press_on_line(page, 4, &F9.to_string());
        assert_eq!(remarks(page), ["4"]);
        assert_eq!(conditions_in_link(page), []);
    });
}

#[test]
fn a_breakpoint_on_a_line_without_code_moves_or_says_so() {
    Page::shared(|page| {
        let source = "void main() {\n    IO.print(twice(2));\n}\n\nint twice(int n) {\n    // Double it.\n    return 2 * n;\n}";
        page.open(&Project { breakpoints: [place(1), place(4)].into(), ..program(source) });
        page.press_run();
        page.wait_for("#source .is-current", "IO.print");
        assert_eq!(
            remarks(page),
            ["2 moved from line 1, which has no code", "4 no code on this line, so it never stops"]
        );
        assert_eq!(page.count("#source .breakpoint.lacks-code"), 1);

        press_on_line(page, 6, &F9.to_string());
        assert_eq!(remarks(page)[2], "7 moved from line 6, which has no code");
        page.click("#continue");
        page.wait_for("#source .is-current", "return 2 * n");

        // The line tables are of the older text.
        press_on_line(page, 1, &format!("\n{F9}"));
        assert_eq!(remarks(page), ["2", "3", "5", "8"]);
    });
}
