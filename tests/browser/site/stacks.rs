//! Stepping through a run.

use serde_json::json;
use siphon_browser::Brand;
use siphon_project::{Example, File, Place, Project};

use crate::student::{Page, program};

pub const CURRENT_BYTECODE: &str = ".bytecode .is-current code";

/// With a breakpoint on each line that ends with `// stop`.
pub fn stopping(source: &str) -> Project {
    let lines = (1..).zip(source.lines()).filter(|(_, text)| text.ends_with("// stop"));
    let breakpoints = lines.map(|(line, _)| Place { file: "Main.java".into(), line }).collect();
    Project { breakpoints, ..program(source) }
}

fn example(name: &str) -> Project {
    Example::all().iter().find(|example| example.name == name).unwrap().project()
}

impl Page {
    pub fn moment(&self) -> String {
        let script = "return document.querySelector('.stacks')?.dataset.moment ?? '';";
        self.script(script, json!([])).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn pause_after(&self, action: impl FnOnce()) {
        let before = self.moment();
        action();
        self.wait_until("a pause", || ![String::new(), before.clone()].contains(&self.moment()));
        self.settle();
    }

    #[track_caller]
    pub fn press(&self, button: &str) {
        self.pause_after(|| self.click(button));
    }

    pub fn choose(&self, menu: &str, value: &str) {
        self.click(&format!("{menu} option[value='{value}']"));
    }

    #[track_caller]
    fn run_to(&self, happening: &str) {
        self.pause_after(|| self.choose("#run-to", happening));
    }

    pub fn begin(&self, project: &Project, unit: &str) {
        self.open(project);
        self.show_view("Stacks");
        self.click(&format!("#unit [data-title='{unit}']"));
    }

    /// The title and the line of the frame whose bytecode is listed.
    pub fn place(&self) -> String {
        self.text(".heading:has([aria-pressed='true']) > :is(.title, .place)").replace('\n', " ")
    }

    pub fn local(&self, name: &str) -> String {
        self.text(&format!(".call:has(> .heading [aria-pressed='true']) > .locals [data-name='{name}'] dd"))
    }

    fn operands(&self) -> String {
        self.text(".call:has(> .heading [aria-pressed='true']) > .operands li").replace('\n', ", ")
    }
}

const CALLS: &str = "public class Main {
    public static void main(String[] args) {
        System.out.println(\"before\");
        int sum = add(2, 3) * 10;
        System.out.println(\"sum \" + sum);
    }

    static int add(int a, int b) {
        int result = a + b;
        return result;
    }
}";

#[test]
fn steps_by_line_and_back() {
    Page::shared(steps_by_line);
}

fn steps_by_line(page: &Page) {
    page.begin(&program(CALLS), "Line");
    for (button, place) in [
        ("#step-into", "Main.main(String[]) line 3"),
        ("#step-into", "Main.main(String[]) line 4"),
        ("#step-into", "Main.add(int, int) line 9"),
        ("#step-over", "Main.add(int, int) line 10"),
        ("#step-out", "Main.main(String[]) line 4"),
        ("#step-back", "Main.add(int, int) line 10"),
    ] {
        page.press(button);
        assert_eq!(page.place(), place, "after {button}");
    }
    assert_eq!([page.local("a"), page.local("result")], ["2", "5"]);
    assert_eq!(page.text("#status"), "Paused");
    page.wait_for("#source .is-current", "return result;");

    page.click("#continue");
    assert_eq!(page.finish(), "before\nsum 50\n");
    // Going back takes output back too, and going on does not print it twice.
    page.press("#step-back");
    page.press("#step-back");
    assert_eq!([page.place(), page.text("#output")], ["Main.main(String[]) line 5", "before\n"]);
    page.click("#continue");
    assert_eq!(page.finish(), "before\nsum 50\n");
}

/// The other virtual threads run the same lines on the same carrier meanwhile.
#[test]
fn a_step_stays_with_its_virtual_thread() {
    let source = "public class Main {
        public static void main(String[] args) throws Exception {
            for (int i = 0; i < 30; i++) {
                int number = i;
                Thread.startVirtualThread(() -> work(number));
            }
            Thread.sleep(1000);
        }

        static void work(int number) {
            if (number == 3) {
                number += 100; // stop
            }
            Thread.yield();
            Thread.yield();
        }
    }";
    Page::shared(|page| {
        page.begin(&Project { seed: Some(1), ..stopping(source) }, "Line");
        page.press("#run");
        for (button, line) in [("#step-over", 14), ("#step-over", 15), ("#step-over", 16)] {
            page.press(button);
            assert_eq!(
                [page.place(), page.local("number")],
                [format!("Main.work(int) line {line}"), "103".into()]
            );
        }
        assert!(page.text(".threads").contains("is unmounted, and waits for a carrier"));
    });
}

#[test]
fn steps_by_bytecode_with_operands_and_plays() {
    Page::shared(|page| {
        page.begin(&stopping(&CALLS.replace("a + b;", "a + b; // stop")), "Bytecode");
        page.press("#run");
        assert_eq!(page.text("#cause"), "At a breakpoint.");
        let mut seen = Vec::new();
        for _ in 0..5 {
            seen.push(format!("{} [{}]", page.text(CURRENT_BYTECODE), page.operands()));
            page.press("#step-into");
        }
        let expected =
            ["iload_0 []", "iload_1 [int 2]", "iadd [int 2, int 3]", "istore_2 [int 5]", "iload_2 []"];
        assert_eq!(seen, expected);
        assert!(page.text("#explanation").starts_with("ireturn Returns"), "{}", page.text("#explanation"));
        page.choose("#pace", "30");
        page.click("#play");
        assert_eq!(page.finish(), "before\nsum 50\n");
    });
}

#[test]
fn compiled_frames_show_their_tier_their_inlined_calls_and_their_values() {
    let source = "public class Main {
        record Point(int x, int y) {}
        public static void main(String[] args) {
            long sum = 0;
            for (int i = 0; i < 300_000; i++) sum += outer(i);
            System.out.println(sum);
        }
        static int outer(int n) {
            Point point = new Point(n, 7);
            return inner(n) + point.x + point.y;
        }
        static int inner(int m) { return apart(m) + m; }
        static int apart(int k) {
            if (k == 299_999)
                return String.valueOf(k).length() + k; // stop
            return 1;
        }
    }";
    Page::shared(|page| {
        let options = "-XX:CompileCommand=dontinline,Main::apart".into();
        page.begin(&Project { options, ..stopping(source) }, "Line");
        page.press("#run");
        assert_eq!(page.local("k"), "299999");
        assert_eq!(page.text(".frame.tier-optimizing .inlined .inlined .title"), "Main.inner(int)");
        assert_eq!(page.text(".frame.tier-optimizing [data-name='m'] dd"), "299999");
        assert_eq!(page.text("[data-name='point'] dd"), "Main$Point, never allocated");

        page.show_view("Objects");
        page.wait_for(".box.eliminated [data-name='y']", "7");

        // Back and Step go through each line, although compiled code has a site on few.
        page.show_view("Stacks");
        for (button, place) in [
            ("#step-back", "Main.apart(int) line 14"),
            ("#step-back", "Main.inner(int) line 12"),
            ("#step-back", "Main.outer(int) line 10"),
            ("#step-back", "Main$Point.<init>(int, int) line 2"),
            ("#step-back", "Main.outer(int) line 9"),
            ("#step-over", "Main.outer(int) line 10"),
        ] {
            page.press(button);
            assert_eq!(page.place(), place);
        }
        assert_eq!((page.local("n"), page.count("#detour")), ("299999".into(), 1));
    });
}

/// The event log of a run, without what is only counted, and its output. `moves` are made before it runs to its end.
const RECORD: &str = "
    const [source, seed, moves] = arguments;
    const { Session } = await import(new URL('engine/session.js', location.href));
    const record = { events: [], output: '', pauses: [] };
    await new Promise((done, fail) => {
        const next = () => session.send({ kind: 'move', to: moves.shift() ?? { kind: 'continue' }, focus: { showsObjects: true, showsClasses: true } });
        const session = new Session({ sources: { 'Main.java': source }, options: [`-XX:Seed=${seed}`] }, true, report => {
            if (report.kind === 'events') record.events.push(...report.lines.split('\\n').filter(line => line && !line.includes('\"kind\":\"counters\"')));
            if (report.kind === 'output') record.output += report.pieces.map(piece => piece.text).join('');
            if (report.kind === 'failed') fail(new Error(report.message));
            if (report.kind === 'snapshot' && report.standing === 'ended' && !moves.length) done(session.stop());
            else if (report.kind === 'snapshot') next(record.pauses.push(report.standing.paused));
        });
        next();
    });
    return record;";

#[test]
fn looking_does_not_change_what_the_jit_does() {
    let step = |kind| json!({ "kind": kind, "of": "bytecode" });
    let next = |of| json!({ "kind": "next", "of": of });
    let mut moves = Vec::new();
    for happening in ["compilation", "osr", "compilation", "osr", "deoptimization"] {
        moves.extend([next(happening), step("into"), step("into"), step("back"), step("over")]);
    }
    Page::shared(|page| {
        let source = example("welcome").files[0].text().unwrap().to_owned();
        let plain = page.script(RECORD, json!([source, 1, []]));
        let stepped = page.script(RECORD, json!([source, 1, moves]));
        assert!(stepped["pauses"].as_array().unwrap().iter().all(|pause| pause["position"].is_string()));
        assert_eq!(stepped["output"], plain["output"]);
        let [plain, stepped] = [&plain, &stepped].map(|record| record["events"].as_array().unwrap());
        assert_eq!(plain.iter().zip(stepped).find(|(one, other)| one != other), None);
        assert_eq!(plain.len(), stepped.len());

        let events = plain.iter().map(|line| serde_json::from_str(line.as_str().unwrap()).unwrap());
        let mut events = events.filter(|event: &serde_json::Value| event["kind"] == "deopt");
        let number = &events.next_back().expect("the example deoptimizes")["number"];
        let jump = json!([{ "kind": "continue" }, { "kind": "event", "of": number }]);
        let cause = &page.script(RECORD, json!([source, 1, jump]))["pauses"][1]["cause"];
        assert!(cause.as_str().unwrap().starts_with("Deoptimized"), "{cause}");
    });
}

#[test]
fn a_seed_decides_the_interleaving_the_time_and_the_random_numbers() {
    let source = "public class Main {
        static final StringBuffer order = new StringBuffer();
        public static void main(String[] args) throws Exception {
            Thread other = new Thread(() -> { for (int i = 0; i < 40; i++) order.append('b'); });
            other.start();
            for (int i = 0; i < 40; i++) order.append('a');
            other.join();
            Thread.sleep(5);
            System.out.println(order + \" \" + System.currentTimeMillis() + Math.random() + java.util.Set.of(1, 2, 3));
        }
    }";
    Page::shared(|page| {
        let run = |seed| page.script(RECORD, json!([source, seed, []]));
        let first = run(1);
        let again = run(1);
        let other = run(2);
        assert_eq!(first, again);
        let order = |record: &serde_json::Value| record["output"].as_str().unwrap()[..80].to_owned();
        assert_ne!(order(&first), order(&other));
    });
}

#[test]
fn firefox_steps_and_has_the_same_events_and_moments() {
    let source = example("race").files[0].text().unwrap().to_owned();
    let moves = json!([{ "kind": "next", "of": "osr" }, { "kind": "into", "of": "line" }, { "kind": "back", "of": "line" }]);
    let firefox = Page::blank(Brand::Firefox);
    firefox.tab.visit(&format!("{}licenses.html", firefox.site.url)).unwrap();
    let elsewhere = firefox.script(RECORD, json!([source, 7, moves]));
    firefox.load("");
    steps_by_line(&firefox);
    crate::going_back::goes_back_through_compiled_loops(&firefox);
    drop(firefox);
    Page::shared(|page| assert!(page.script(RECORD, json!([source, 7, moves])) == elsewhere));
}

#[test]
fn runs_to_each_kind_of_event_and_a_link_returns_there() {
    Page::shared(|page| {
        page.begin(&Project { seed: Some(1), ..example("welcome") }, "Line");
        page.run_to("compilation");
        assert!(page.text("#cause").starts_with("The baseline tier has compiled Square."));
        page.run_to("OSR");
        assert!(page.text("#cause").contains("line 17 of Main.total(Shape[]) has moved into baseline"));
        assert_eq!(page.text(".frame.tier-baseline .title"), "Main.total(Shape[])");
        let shown = (page.moment(), page.text(".threads"));
        page.click("#share");
        let link = page.text("#link");
        page.click("#close-share");
        page.run_to("deoptimization");
        assert!(page.text("#cause").starts_with("Deoptimized: Main."));

        page.pause_after(|| page.follow(link.split_once('#').unwrap().1));
        assert_eq!((page.moment(), page.text(".threads")), shown);

        page.begin(&example("collection"), "Line");
        page.run_to("collection");
        assert!(page.text("#cause").starts_with("A young collection"));
        page.show_view("Objects");
        page.wait_for("#occupancy", "1 collection");
    });
}

#[test]
fn pauses_an_endless_loop_and_replays_typed_input() {
    let source = "public class Main {
        public static void main(String[] args) {
            String line = IO.readln();
            IO.println(line + \"!\");
            for (long i = 0; line != null; i++) if (i < 0) IO.println(i + line);
        }
    }";
    Page::shared(|page| {
        page.begin(&program(source), "Line");
        page.press("#step-into");
        page.click("#step-over");
        page.wait_for("#status", "Waiting for input");
        page.pause_after(|| page.type_into("#input", "hello\n"));
        assert_eq!(page.local("line"), "\"hello\"");
        page.press("#step-back");
        page.press("#step-over");
        assert_eq!(page.local("line"), "\"hello\"");
        page.click("#continue");
        page.wait_for(".frame .badge", "optimizing");
        page.press("#continue");
        assert_eq!(page.place(), "Main.main(String[]) line 5");
        page.click("#stop");
        page.wait_for("#view", "No frames yet");
    });
}

#[test]
fn a_breakpoint_belongs_to_one_of_two_files_with_the_same_name() {
    let node = |package: &str| {
        let text = format!(
            "package {package};\npublic class Node {{ public static void say() {{\nIO.print(\"{package}\"); }} }}"
        );
        File::source(&format!("{package}/Node.java"), &text)
    };
    let mut project = program("void main() { a.Node.say(); b.Node.say(); }");
    project.files.extend([node("a"), node("b")]);
    project.breakpoints.insert(Place { file: "b/Node.java".into(), line: 3 });
    Page::shared(|page| {
        page.begin(&project, "Line");
        page.press("#run");
        assert_eq!(page.text("#output"), "a");
        assert_eq!(page.text("#file-tabs [aria-selected=true]"), "b/Node.java");
    });
}
