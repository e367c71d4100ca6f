//! What a first visit downloads.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;
use siphon_browser::Browser;

use crate::host;

#[test]
fn a_first_program_needs_a_small_download() {
    let site = host();
    let browser = Browser::at(&site.url).unwrap();
    let source = r#"class Hi { public static void main(String[] args) { System.out.println("Hi!"); } }"#;
    assert_eq!(browser.run(json!({ "sources": { "Hi.java": source } })).unwrap().stdout, "Hi!\n");
    let bytes = site.traffic.bytes_sent.load(Relaxed);
    let requests = site.traffic.requests.load(Relaxed);
    println!("{bytes} bytes in {requests} requests");
    assert!(bytes < 7_900_000 && requests < 50);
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
