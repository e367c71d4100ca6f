//! What a run sees of the world, with a seed and without.

use std::time::{SystemTime, UNIX_EPOCH};

use siphon_project::Project;

use crate::student::{Page, program};

fn seconds() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

#[test]
fn a_new_program_has_the_real_world_and_a_replay_has_the_same_one() {
    let source = r#"void main() throws Exception {
        long start = System.nanoTime(), polls = 0;
        for (long end = System.currentTimeMillis() + 200; System.currentTimeMillis() < end; ) polls++;
        Thread.sleep(50);
        String seen = System.currentTimeMillis() / 1000 + " " + (System.nanoTime() - start) / 1_000_000 + " " + polls;
        String drawn = new Random().nextLong() + " " + new java.security.SecureRandom().nextLong();
        IO.print(seen + " " + drawn);
    }"#;
    Page::shared(|page| {
        let before = seconds();
        page.begin(&program(source), "Line");
        assert_eq!(page.text("#in-force"), "");
        page.press_run();
        let first = page.finish();
        let first: Vec<&str> = first.split(' ').collect();
        assert!((before..=seconds()).contains(&first[0].parse().unwrap()), "{first:?}");
        assert!(first[1].parse::<u32>().unwrap() >= 249, "{first:?}");

        page.press("#step-back");
        page.press("#step-back");
        assert_eq!(page.place(), "Main.main() line 7");
        assert_eq!(page.local("seen"), format!("\"{}\"", first[..3].join(" ")));
        assert_eq!(page.local("drawn"), format!("\"{}\"", first[3..].join(" ")));

        page.press_run();
        let second = page.finish();
        assert!(first[3..].iter().all(|number| !second.contains(number)), "{second}");
    });
}

#[test]
fn two_threads_lose_updates_under_most_seeds() {
    let source = "int counter;
    void main() throws Exception {
        Thread one = new Thread(() -> { for (int i = 0; i < 1000; i++) counter++; });
        Thread other = new Thread(() -> { for (int i = 0; i < 1000; i++) counter++; });
        one.start();
        other.start();
        one.join();
        other.join();
        IO.print(counter);
    }";
    Page::shared(|page| {
        let mut counts = [None, Some(1), Some(2), Some(3)].map(|seed| {
            page.open(&Project { seed, ..program(source) });
            page.press_run();
            page.finish().parse::<u32>().unwrap()
        });
        counts.sort_unstable();
        assert!(counts[0] < counts[3] && counts[3] < 2000, "{counts:?}");
    });
}
