//! Breakpoints in code that the tiers compile.

use serde_json::json;
use siphon_project::{Condition, Link, Place, Project, Target};

use crate::stacks::stopping;
use crate::student::{Page, program};

const MARKS: &str = "public class Main {
    static int marks;
    static long work(int i, long sum) {
        int twice = i * 2;
        if (i % 100_000 == 0) {
            marks++; // stop
        }
        return sum + twice;
    }
    public static void main(String[] args) {
        long sum = 0;
        String label = \"loop\";
        for (int i = 1; i <= 400_000; i++) {
            sum = work(i, sum);
        }
        System.out.print(sum + \" \" + marks);
    }
}";

fn line(line: u32) -> Place {
    Place { file: "Main.java".into(), line }
}

impl Page {
    pub fn toggle_breakpoint(&self, line: u32) {
        let script = "const number = [...document.querySelectorAll('.cm-lineNumbers .cm-gutterElement')]
                .findLast(each => each.textContent == arguments[0]);
            const { x, y } = number.getBoundingClientRect();
            number.dispatchEvent(new MouseEvent('mousedown', { bubbles: true, clientX: x + 2, clientY: y + 2 }));";
        self.script(script, json!([line]));
        self.settle();
    }
}

#[test]
fn a_breakpoint_stops_every_time_with_all_the_locals() {
    Page::shared(|page| {
        for options in ["", "-XX:Tiers=baseline", "-XX:Tiers=optimizing"] {
            page.begin(&Project { options: options.into(), ..stopping(MARKS) }, "Line");
            for (hit, button) in (1..).zip(["#run", "#continue", "#continue", "#continue"]) {
                page.press(button);
                let expected = [100_000 * hit, 200_000 * hit].map(|value| value.to_string());
                assert_eq!([page.local("i"), page.local("twice")], expected, "{options}");
                assert_eq!(page.text("[data-name='label'] dd"), "\"loop\"");
                assert_eq!(page.count("#detour"), 0);
            }
            page.show_view("Compilation");
            page.wait_for("#events", "Main.main");
            page.click("#continue");
            assert_eq!(page.finish(), "160000400000 4");
        }
    });
}

#[test]
fn a_breakpoint_may_have_a_condition_or_a_hit_count() {
    let mut project = stopping(MARKS);
    project.breakpoints.insert(line(8));
    project.conditions.insert(line(6), Condition { hit_count: 2, ..Condition::default() });
    project
        .conditions
        .insert(line(8), Condition { expression: "twice == 555_554 && marks > 1".into(), hit_count: 0 });
    Page::shared(|page| {
        page.begin(&project, "Line");
        for (button, i) in [("#run", "200000"), ("#continue", "277777"), ("#continue", "400000")] {
            page.press(button);
            assert_eq!(page.local("i"), i);
        }
        project.conditions.insert(line(8), Condition { expression: "thrice > 0".into(), hit_count: 0 });
        page.begin(&project, "Line");
        page.press("#run");
        page.wait_for("#cause", "thrice");
    });
}

#[test]
fn a_breakpoint_that_is_set_afterwards_is_found_in_both_directions_and_by_a_link() {
    Page::shared(|page| {
        page.begin(&Project { seed: Some(3), ..program(MARKS) }, "Line");
        page.press_run();
        page.finish();
        page.toggle_breakpoint(6);
        for i in ["400000", "300000"] {
            page.pause_after(|| page.choose("#run-to", "last-breakpoint"));
            assert_eq!([page.place(), page.local("i")], ["Main.work(int, long) line 6", i]);
        }
        page.click("#share");
        let link = page.text("#link");
        page.click("#close-share");
        let fragment = link.split_once('#').unwrap().1;
        page.press("#continue");
        assert_eq!(page.local("i"), "400000");
        page.pause_after(|| page.follow(fragment));
        assert_eq!(page.local("i"), "300000");

        let Target::Project(project) = Link::decode(fragment).unwrap().target else { panic!("{link}") };
        page.pause_after(|| {
            page.open(&Project { paused_at: Some("7.1 [{\"beat\": -1}]".into()), ..project })
        });
        page.wait_for("#cause", "damaged");

        // The run has compiled these methods by the time that it gets to the end of the loop's first half.
        let mut halfway = program(MARKS);
        halfway.breakpoints.insert(line(14));
        halfway.conditions.insert(line(14), Condition { expression: "i == 199_990".into(), hit_count: 0 });
        page.begin(&halfway, "Line");
        page.press("#run");
        page.toggle_breakpoint(6);
        for i in ["200000", "300000", "400000"] {
            page.press("#continue");
            assert_eq!(page.local("i"), i);
        }
    });
}
