//! What a first visit downloads.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;
use siphon_browser::Browser;

use crate::host;

/// What a browser with an empty cache fetches to run a program: the bytes, and the requests.
fn first_visit(name: &str, source: &str, expected: &str) -> (usize, usize) {
    let site = host();
    let browser = Browser::at(&site.url).unwrap();
    let outcome = browser.run(json!({ "sources": { name: source }, "stdin": "5 bob\n" })).unwrap();
    assert!(outcome.stdout.contains(expected), "{}{}", outcome.stdout, outcome.stderr);
    let bytes = site.traffic.bytes_sent.load(Relaxed);
    let requests = site.traffic.requests.load(Relaxed);
    println!("{name}: {bytes} bytes in {requests} requests");
    (bytes, requests)
}

#[test]
fn a_first_program_needs_a_small_download() {
    let source = r#"class Hi { public static void main(String[] args) { System.out.println("Hi!"); } }"#;
    let (bytes, requests) = first_visit("Hi.java", source, "Hi!\n");
    assert!(bytes < 7_000_000 && requests < 50);
}

#[test]
fn a_typical_program_needs_little_more() {
    let source = include_str!("../../programs/language/Typical.java");
    let (bytes, requests) = first_visit("Typical.java", source, "count=42");
    assert!(bytes <= 8_000_000 && requests < 130);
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
