//! The playground, as a student would use it.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use siphon_browser::Tab;

use crate::{Hosted, host};

const PATIENCE: Duration = Duration::from_secs(300);

struct Page {
    tab: Tab,
    site: Hosted,
}

impl Page {
    fn open() -> Page {
        let page = Page { tab: Tab::open().unwrap(), site: host() };
        page.tab.visit(&page.site.url).unwrap();
        page.wait_for("#run", "Run");
        page
    }

    fn run(&self, source: &str) {
        let paste = "const editor = document.querySelector('#source');
            editor.value = arguments[0];
            editor.dispatchEvent(new InputEvent('input', { bubbles: true }));";
        self.tab.evaluate(paste, json!([source])).unwrap();
        self.tab.click("#run").unwrap();
    }

    /// The text of each element that matches, on lines of their own.
    fn text(&self, selector: &str) -> String {
        let script =
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent).join('\\n');";
        self.tab.evaluate(script, json!([selector])).unwrap().as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn wait_for(&self, selector: &str, text: &str) {
        let start = Instant::now();
        while !self.text(selector).contains(text) {
            let failure = self.text("#failure");
            assert!(
                (failure.is_empty() || selector == "#failure") && start.elapsed() < PATIENCE,
                "{selector} does not show {text:?}. {failure} The page says:\n{}",
                self.text("#status, #output, #stack li, #events li")
            );
            sleep(Duration::from_millis(100));
        }
    }
}

#[test]
fn the_first_program_is_compiled_as_it_runs() {
    let page = Page::open();
    page.wait_for("#status", "Ready");
    page.tab.click("#run").unwrap();
    page.wait_for("#output", "Below 10 the longest chain starts at 9\n");
    page.wait_for("#events li", "compiledMain.chainLength");
    page.wait_for("#events li", "OSRMain.longestChain");
    page.wait_for("#output", "Below 1,000,000 the longest chain starts at 837,799\n");

    page.run("void main() { for (int n = 0; n < 100_000; n++) new BitSet().set(n % 64); }");
    page.wait_for("#status", "Finished");
    assert_eq!(page.text("#events .library"), "");
    page.tab.click("#show-library").unwrap();
    page.wait_for("#events .library", "BitSet.set");
}

#[test]
fn errors_and_output_are_shown_as_text() {
    let page = Page::open();
    page.run("void main() {\n    int x = \"<b>one</b>\";\n}");
    page.wait_for("#status", "Did not compile");
    assert!(page.text("#output").starts_with("Main.java:2: error: incompatible types"));
    assert!(page.text("#output").contains("<b>one</b>"));

    page.run(r#"void main() { IO.println("<b>&amp;</b>"); throw new Error("<i>oh"); }"#);
    page.wait_for("#status", "Finished with exit code 1");
    assert!(
        page.text("#output").starts_with("<b>&amp;</b>\nException in thread \"main\" java.lang.Error: <i>oh")
    );
    assert_eq!(page.text("#output b, #output i"), "");
}

#[test]
fn input_is_interactive() {
    let page = Page::open();
    page.run(
        r#"void main() {
            for (String name; (name = IO.readln("Name? ")) != null; ) IO.println("Hello, " + name);
            IO.println("Goodbye");
        }"#,
    );
    page.wait_for("#status", "Waiting for input");
    assert_eq!(page.text("#output"), "Name? ");
    page.wait_for("#stack li", "Main.mainline 2");
    page.tab.type_into("#input", "Zoë\n").unwrap();
    page.wait_for("#output", "Hello, Zoë\nName? ");
    page.tab.click("#end-input").unwrap();
    page.wait_for("#status", "Finished");
    assert_eq!(page.text("#output"), "Name? Zoë\nHello, Zoë\nName? Goodbye\n");
}

#[test]
fn an_endless_loop_shows_a_compiled_frame_and_can_be_stopped() {
    let page = Page::open();
    page.run("void spin() { for (;;) {} }\nvoid main() { spin(); }");
    page.wait_for("#stack li", "optimizingMain.spinline 1\ninterpreterMain.mainline 2");
    page.tab.click("#stop").unwrap();
    page.wait_for("#status", "Stopped");

    page.run("void main() { IO.print(\"again\"); }");
    page.wait_for("#status", "Finished");
    assert_eq!(page.text("#output"), "again");
}

#[test]
fn a_flood_of_output_is_cut_and_can_be_stopped() {
    let page = Page::open();
    page.run(
        r#"void main() { for (int n = 0; ; n++) { IO.print("é\n".repeat(500)); System.err.print(n); } }"#,
    );
    page.wait_for("#output-cut", "Only the end");
    page.tab.click("#stop").unwrap();
    page.wait_for("#status", "Stopped");
    assert!(page.text("#output").lines().count() <= 2000);
}

#[test]
fn a_failed_download_is_shown_and_run_tries_again() {
    let page = Page { tab: Tab::open().unwrap(), site: host() };
    let (jdk, aside) = (page.site.folder.join("jdk"), page.site.folder.join("aside"));
    fs::rename(&jdk, &aside).unwrap();
    page.tab.visit(&page.site.url).unwrap();
    page.wait_for("#failure", "gave status 404");
    fs::rename(&aside, &jdk).unwrap();
    page.run("void main() { IO.print(1); }");
    page.wait_for("#status", "Finished");
    assert_eq!(page.text("#output, #failure"), "1");
}
