//! The limits of a browser: its memory, its age, and the room for compiled code.

use serde_json::json;
use siphon_browser::{Browser, Outcome, Tab};
use siphon_project::Project;

use crate::host;
use crate::student::{Page, program};

/// Without freeing, the cache would be full after 250 rounds.
#[test]
fn dead_code_makes_room_for_new() {
    let site = host();
    let browser = Browser::at(&site.url).unwrap();
    let request = json!({
        "sources": { "Churn.java": include_str!("../../limits/Churn.java") },
        "options": ["-XX:ReservedCodeCacheSize=4m", "-XX:CompileCommand=dontinline,Churn::work"],
        "args": ["1000"],
    });
    let expected = Outcome { stdout: "zbbz\noptimized again\n".into(), stderr: String::new(), exit_code: 0 };
    assert_eq!(browser.run(request).unwrap(), expected);
}

#[test]
fn a_browser_that_refuses_memory_or_is_too_old_is_told_so() {
    // That is 512 MB.
    let page = Page { tab: Tab::open_with(&["--js-flags=--wasm-max-mem-pages=8192"]).unwrap(), site: host() };
    page.load("");
    let source = "void main() { IO.print(Runtime.getRuntime().maxMemory() >> 20); }";
    page.run(source);
    assert_eq!(
        page.finish(),
        "Warning: the browser has refused the usual memory. \
         This run has 64 MB of heap, and 24 MB for stacks and direct buffers.\n64"
    );
    page.open(&Project { options: "-Xmx1g".into(), ..program(source) });
    page.press_run();
    page.wait_for(
        "#failure",
        "The browser has refused the 1388 MB of memory that a VM with a heap of 1024 MB needs",
    );

    let age = json!({ "source": "delete AbortSignal.any;" });
    page.tab.ask_chromium("Page.addScriptToEvaluateOnNewDocument", age).unwrap();
    page.tab.visit(&page.site.url).unwrap();
    let complaint = page.text("#page-failure");
    assert!(complaint.contains("too old") && complaint.contains("It lacks AbortSignal.any."), "{complaint}");
}
