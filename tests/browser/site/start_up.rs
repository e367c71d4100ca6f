//! What a first visit downloads, and what a later one has without a network.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;
use siphon_browser::{Browser, Tab};

use crate::host;

/// Waits until the service worker has exactly one release, which is not the given one. Gives its name.
const STORED_RELEASE: &str = "
    for (;;) {
        const names = await caches.keys(), registration = await navigator.serviceWorker.getRegistration();
        const isSettled = navigator.serviceWorker.controller && !registration.installing && !registration.waiting;
        if (isSettled && names.length === 1 && names[0] !== arguments[0]) return names[0];
        await new Promise(resolve => setTimeout(resolve, 100));
    }";

#[test]
fn a_first_program_needs_a_small_download() {
    let site = host();
    let browser = Browser::at(&site.url).unwrap();
    let source = r#"class Hi { public static void main(String[] args) { System.out.println("Hi!"); } }"#;
    assert_eq!(browser.run(json!({ "sources": { "Hi.java": source } })).unwrap().stdout, "Hi!\n");
    let bytes = site.traffic.bytes_sent.load(Relaxed);
    let requests = site.traffic.requests.load(Relaxed);
    assert!(bytes < 8_000_000 && requests < 40, "{bytes} bytes in {requests} requests");
}

#[test]
fn hot_library_code_comes_from_the_image_unless_it_is_switched_off() {
    let site = host();
    let browser = Browser::at(&site.url).unwrap();
    let source = r#"void main() { for (int i = 0; i < 5000; i++) "text".charAt(i & 3); }"#;
    for (flag, is_from_image) in [("-XX:+UseAheadOfTimeCode", true), ("-XX:-UseAheadOfTimeCode", false)] {
        let options = [flag, "-Xbatch", "-XX:+PrintCompilation"];
        let log =
            browser.run(json!({ "sources": { "Main.java": source }, "options": options })).unwrap().stdout;
        let line = log.lines().find(|line| line.contains("java.lang.String::charAt")).expect(&log);
        assert_eq!(line.contains("from the boot image"), is_from_image, "{line}");
    }
}

#[test]
fn the_playground_works_offline_and_a_new_release_replaces_it() {
    const RUN: &str = "
        const { run } = await import(new URL('siphon.js', location.href));
        return (await run({ sources: { 'Main.java': arguments[0] } })).stdout;";
    const READ: &str = "return (await fetch('licenses.html')).text();";
    let site = host();
    let tab = Tab::open().unwrap();
    tab.visit(&site.url).unwrap();
    let first = tab.evaluate(STORED_RELEASE, json!([null])).unwrap();

    site.traffic.is_cut_off.store(true, Relaxed);
    tab.visit(&format!("{}?again", site.url)).unwrap();
    let source =
        r#"void main() { IO.println(Stream.of(3, 1, 2).sorted().map(n -> "%02d".formatted(n)).toList()); }"#;
    assert_eq!(tab.evaluate(RUN, json!([source])).unwrap(), "[01, 02, 03]\n");

    let replace = |name: &str, change: &dyn Fn(String) -> String| {
        let path = site.folder.join(name);
        let text = change(fs::read_to_string(&path).unwrap());
        fs::remove_file(&path).and_then(|()| fs::write(&path, text)).unwrap();
    };
    replace("licenses.html", &|_| "the second release".into());
    replace("offline.js", &|script| script.replace("\"version\":\"", "\"version\":\"2nd-"));
    site.traffic.is_cut_off.store(false, Relaxed);
    tab.visit(&site.url).unwrap();
    tab.evaluate(STORED_RELEASE, json!([first])).unwrap();
    site.traffic.is_cut_off.store(true, Relaxed);
    assert_eq!(tab.evaluate(READ, json!([])).unwrap(), "the second release");
}
