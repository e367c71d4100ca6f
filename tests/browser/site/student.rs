//! Drives the playground as a student would. The tests of the frame and of every view use this.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use siphon_browser::{Brand, Tab};
use siphon_project::{File, Link, Project};

use crate::shared::Shared;
use crate::{Hosted, host};

/// Enough for a slow machine that runs other tests meanwhile.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Page {
    pub tab: Tab,
    pub site: Hosted,
}

pub static SHARED_PAGE: Shared<Page> = Shared::new();

/// One file, with the settings of a new program.
pub fn program(source: &str) -> Project {
    Project { files: vec![File::source("Main.java", source)], ..Project::default() }
}

impl Page {
    /// Lends a page whose compiler is warm. Tests take turns.
    pub fn shared(test: impl FnOnce(&Page)) {
        let open = || Page::first_visit(Brand::Chromium);
        SHARED_PAGE.lend(open, |page| {
            page.site.keeps_open = None;
            test(page);
            page.open_example("welcome");
        });
    }

    /// A browser that has not been to the site yet.
    pub fn blank(brand: Brand) -> Page {
        let page = Page { tab: Tab::open_in(brand).unwrap(), site: host() };
        page.tab.resize(1280, 720).unwrap();
        page
    }

    pub fn first_visit(brand: Brand) -> Page {
        let page = Page::blank(brand);
        page.load("");
        page
    }

    /// Loads the page anew. `rest` is the query and the fragment.
    pub fn load(&self, rest: &str) {
        self.tab.visit("about:blank").unwrap();
        self.tab.visit(&format!("{}{rest}", self.site.url)).unwrap();
        self.wait_until("the editor", || self.count("#source .cm-editor") == 1);
    }

    pub fn reload(&self) {
        self.load(self.script("return location.search + location.hash;", json!([])).as_str().unwrap());
    }

    /// As if it were pasted into the address bar, which does not load the page again.
    pub fn follow(&self, fragment: &str) {
        let script = "history.replaceState(null, '', '#elsewhere');
            await new Promise(done => { addEventListener('hashchange', done, { once: true }); location.hash = arguments[0]; });";
        self.script(script, json!([fragment]));
        self.settle();
    }

    pub fn open(&self, project: &Project) {
        self.follow(&Link::encode(project).unwrap());
    }

    pub fn open_example(&self, name: &str) {
        self.follow(&format!("example={name}"));
    }

    pub fn run(&self, source: &str) {
        self.open(&program(source));
        self.press_run();
    }

    pub fn press_run(&self) {
        self.start_run_by("#run");
    }

    /// Clicks, and returns once nothing of the run before is shown.
    pub fn start_run_by(&self, selector: &str) {
        let number = || self.script("return document.querySelector('#status').dataset.run;", json!([]));
        let before = number();
        self.click(selector);
        self.wait_until("a new run", || number() != before);
        self.settle();
    }

    /// Waits for the program to end, and gives the console's text.
    #[track_caller]
    pub fn finish(&self) -> String {
        self.wait_for("#status", "Finished");
        self.text("#output")
    }

    /// `title` is as the tab shows it.
    pub fn show_view(&self, title: &str) {
        self.click(&format!("#view-tabs [data-title='{title}']"));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.wait_until(selector, || self.count(selector) > 0);
        self.tab.click(selector).unwrap();
        self.settle();
    }

    /// Clicks the first match whose text contains `text`.
    #[track_caller]
    pub fn click_text(&self, selector: &str, text: &str) {
        let script = "document.querySelector('[data-to-click]')?.removeAttribute('data-to-click');
            return [...document.querySelectorAll(arguments[0])]
                .find(each => each.textContent.includes(arguments[1]))?.toggleAttribute('data-to-click');";
        self.wait_until(&format!("{text:?} in {selector}"), || {
            self.script(script, json!([selector, text])) == true
        });
        self.click("[data-to-click]");
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, keys: &str) {
        self.wait_until(selector, || self.count(selector) > 0);
        self.tab.type_into(selector, keys).unwrap();
        self.settle();
    }

    /// The text of each element that matches, on lines of their own.
    pub fn text(&self, selector: &str) -> String {
        let script = "return [...document.querySelectorAll(arguments[0])]
            .map(each => each.matches('input, textarea') ? each.value : each.textContent).join('\\n');";
        self.script(script, json!([selector])).as_str().unwrap().to_owned()
    }

    pub fn count(&self, selector: &str) -> u64 {
        self.script("return document.querySelectorAll(arguments[0]).length;", json!([selector]))
            .as_u64()
            .unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str, text: &str) {
        self.wait_until(&format!("{text:?} in {selector}"), || {
            let failure = self.text("#failure, #page-failure");
            assert!(failure.is_empty() || selector == "#failure", "{failure}");
            self.text(selector).contains(text)
        });
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, is_so: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_so() {
            let shown = || self.text("#status, #notice, #output, #view");
            assert!(
                start.elapsed() < PATIENCE,
                "waited in vain for {what}. The page says:\n{:.4000}",
                shown()
            );
            // Asking takes the processor from what is awaited.
            sleep((start.elapsed() / 8).clamp(Duration::from_millis(30), Duration::from_millis(300)));
        }
    }

    /// Runs the body of an `async` function in the page.
    #[track_caller]
    pub fn script(&self, script: &str, arguments: Value) -> Value {
        self.tab.evaluate(script, arguments).unwrap()
    }

    /// Waits for what has changed to be drawn. Timers fire in order, and the page rests for 25 ms at a time.
    pub fn settle(&self) {
        self.script("for (const _ of [1, 2]) await new Promise(done => setTimeout(done, 30));", json!([]));
    }
}
