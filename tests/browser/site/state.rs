//! What the views of a paused run show: values, objects, monitors and classes.

use std::fs;
use std::process::Command;

use serde_json::json;
use siphon_project::{Contents, File, Project};

use crate::java_home;
use crate::stacks::{CURRENT_BYTECODE, stopping};
use crate::student::{Page, program};

impl Page {
    /// The rows of each box of a class, as `name=value`.
    fn rows(&self, class: &str) -> String {
        let script = "return [...document.querySelectorAll(`.box[data-class='${arguments[0]}'] .field`)]
            .map(row => `${row.dataset.name}=${row.querySelector('code').textContent}`).join('; ');";
        self.script(script, json!([class])).as_str().unwrap().to_owned()
    }

    /// How many arrows run through a box, apart from where they start and end.
    fn arrows_through_boxes(&self) -> u64 {
        let script = "const boxes = [...document.querySelectorAll('.diagram .box')]
                .map(box => [box.offsetLeft, box.offsetTop, box.offsetWidth, box.offsetHeight]);
            const isInBox = ({ x, y }) =>
                boxes.some(([left, top, width, height]) => x > left && x < left + width && y > top && y < top + height);
            return [...document.querySelectorAll('.arrow path')].filter(path => {
                for (let along = 14; along < path.getTotalLength() - 1; along += 10)
                    if (isInBox(path.getPointAtLength(along))) return true;
            }).length;";
        self.script(script, json!([])).as_u64().unwrap()
    }
}

#[test]
fn values_are_spelled_as_java_prints_them() {
    let source = r#"void main() {
        double[] sizes = {1e7, 1e-5};
        double small = 0.001, large = -1.25e300, nothing = 0.0 / 0;
        float single = 9999999f;
        char bell = 7;
        String text = "é\"'\n";
        IO.print(List.of(sizes, small, large, nothing, single, bell, text).size()); // stop
    }"#;
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        let shown =
            ["sizes", "small", "large", "nothing", "single", "bell", "text"].map(|name| page.local(name));
        assert_eq!(
            shown,
            ["[1.0E7, 1.0E-5]", "0.001", "-1.25E300", "NaN", "9999999.0", r"'\u0007'", r#""é\"'\n""#]
        );
    });
}

#[test]
fn objects_are_readable_and_show_their_layout() {
    let source = "import java.util.*;
    public class Main {
        static class Node { Node next; char mark = 'x'; }
        public static void main(String[] args) {
            Node ring = new Node();
            ring.next = new Node();
            ring.next.next = ring;
            var ages = new TreeMap<>(Map.of(\"<b>Ada</b>\", 36, \"Bob\", 7));
            var others = List.of(new HashSet<>(Set.of(1)), new LinkedList<>(List.of(2, 3)), new ArrayDeque<>(List.of(4)));
            var many = new ArrayList<Integer>();
            for (int i = 0; i < 1_000_000; i++) many.add(i);
            System.out.println(List.of(args, ring, ages, others, many).size()); // stop
        }
    }";
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        assert_eq!(page.local("ages"), "{\"<b>Ada</b>\"=36, \"Bob\"=7}");
        assert_eq!(page.local("many"), "[0, 1, 2, 3, 4, 5, 6, 7, 8, … 1000000 in all]");
        page.click("[data-name='many'] .reference");
        page.click(".box.chosen [aria-label='Last rows']");
        page.wait_for(".box.chosen [data-name='999999'] code", "999999");
        for (class, items) in [("HashSet", "1"), ("LinkedList", "2\n3"), ("ArrayDeque", "4")] {
            assert_eq!(page.text(&format!(".box[data-class='{class}'] code")), items);
        }
        assert_eq!(page.text(".box[data-class='Main$Node'] [data-name='mark'] code"), "'x'\n'x'");
        // Five variables, the ring's two, and the three of the list.
        assert_eq!(page.count(".diagram .arrow"), 10);
        page.click(".box[data-class='Main$Node'] .layout");
        page.wait_for(".box[data-class='Main$Node']", "+4 markunlocked");
        page.wait_for(".box[data-class='Main$Node'] .footing", "16 bytes, ");
    });
}

#[test]
fn monitors_name_their_threads_and_the_library_is_folded() {
    let source = "public class Main {
        public static void main(String[] args) throws Exception {
            Object lock = new Object();
            Thread waiter = new Thread(() -> { synchronized (lock) { try { lock.wait(); } catch (Exception e) {} } }, \"Wanda\");
            Thread enterer = new Thread(() -> { synchronized (lock) {} }, \"Enzo\");
            waiter.start();
            while (waiter.getState() != Thread.State.WAITING) Thread.yield();
            synchronized (lock) {
                enterer.start();
                while (enterer.getState() != Thread.State.BLOCKED) Thread.yield();
                lock.notify(); // stop
            }
        }
    }";
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        assert_eq!(page.text(".monitor :is(.holder, .entering, .waiting)"), "main\nEnzo\nWanda");
        assert!(page.text("[data-thread='Enzo'] h3").contains("which \"main\" holds"));
        assert!(!page.text("[data-thread='Wanda'] .title").contains("Object.wait"));
        page.click("[data-thread='Wanda'] .fold");
        page.wait_for("[data-thread='Wanda'] .title", "Object.wait()");
        page.click("#library");
    });
}

#[test]
fn a_class_shows_its_loader_its_trigger_and_its_tables() {
    let source = "public class Main {
        public static void main(String[] args) {
            Animal pet = new Dog();
            System.out.println(pet.sound()); // stop
        }
    }
    class Animal { String sound() { return \"...\"; } }
    class Dog extends Animal { String sound() { return \"woof\"; } }";
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        page.show_view("Classes");
        page.click_text(".class-entry", "Animal");
        page.wait_for("#class [data-name='Initialization']", "its subclass Dog");
        page.click_text(".class-entry", "Dog");
        page.wait_for("#class [data-name='Initialization']", "new Dog in Main.main(String[]), line 3");
        assert!(page.text("#class [data-name='Loader']").starts_with("\"app\""));
        page.wait_for("#class tr", "String\"woof\"");
        page.click("#class-tables [data-title='Dispatch table']");
        page.wait_for("#class tr", "Dog.sound()overrides Animal's");
        page.type_into("#class-filter", "java.lang.Object");
        page.wait_for("#class [data-name='Loader']", "the boot loader");
        page.type_into("#class-filter", &"\u{E003}".repeat(16));
    });
}

#[test]
fn a_verifier_error_is_shown_at_its_instruction() {
    let folder = tempfile::tempdir().unwrap();
    let source = "public class Bad { public static void main(String[] args) { int a = 3; a = a * a; } }";
    fs::write(folder.path().join("Bad.java"), source).unwrap();
    let javac = Command::new(java_home().join("bin/javac")).arg("Bad.java").current_dir(&folder).status();
    assert!(javac.unwrap().success());
    let mut bytes = fs::read(folder.path().join("Bad.class")).unwrap();
    // iload_1; iload_1; imul, whose last becomes fmul.
    let start = bytes.windows(3).position(|code| code == [0x1b, 0x1b, 0x68]).unwrap();
    bytes[start + 2] = 0x6a;
    Page::shared(|page| {
        let files = vec![File { name: "Bad.class".into(), contents: Contents::Binary(bytes.into()) }];
        page.open(&Project { files, ..program("") });
        page.press_run();
        page.click(".show-refusal");
        page.wait_for("#verify-error", "Bad type on operand stack");
        assert_eq!(page.text(CURRENT_BYTECODE), "fmul");
    });
}

/// The library's own `toString` is the oracle.
#[test]
fn the_library_s_objects_read_as_they_print() {
    let expressions = [
        "BigInteger.TEN.pow(30).negate().add(BigInteger.valueOf(7))",
        "BigInteger.ZERO",
        "new BigDecimal(\"-0.0125\")",
        "new BigDecimal(\"12345678901234567890123.40\")",
        "new BigDecimal(\"1.5E-9\")",
        "new BigDecimal(\"2E+3\")",
        "LocalDate.of(-5, 2, 3)",
        "LocalDateTime.of(2024, 2, 29, 7, 5)",
        "LocalTime.of(23, 0, 0, 120_000_000)",
        "Instant.ofEpochSecond(951_782_400, 1_000)",
        "Instant.ofEpochSecond(-1)",
        "LocalDateTime.of(2000, 1, 1, 0, 0, 9).atZone(ZoneOffset.ofHours(-3))",
        "Duration.ofMillis(-3_690_500)",
        "Duration.ZERO",
        "Period.of(1, 0, -2)",
        "new UUID(-2, 77)",
        "map.keySet()",
        "map.values()",
        "map.entrySet()",
        "map.entrySet().iterator().next()",
        "new LinkedHashMap<>(map).reversed().keySet()",
        "new TreeMap<>(map).headMap(3)",
        "new TreeSet<>(list).descendingSet()",
        "new Hashtable<>(map)",
        "new java.util.concurrent.ConcurrentHashMap<>(map).keySet()",
        "new java.util.concurrent.ConcurrentLinkedQueue<>(list)",
        "new java.util.concurrent.LinkedBlockingQueue<>(list)",
        "Collections.unmodifiableList(Collections.synchronizedList(list.subList(1, 3)))",
        "list.reversed()",
        "Collections.nCopies(2, list)",
        "Collections.emptyMap()",
        "new EnumMap<>(Collections.singletonMap(Suit.HEARTS, null))",
        "EnumSet.complementOf(EnumSet.of(Suit.HEARTS))",
        "BitSet.valueOf(new long[] {5, 1})",
        "Map.of(new Point(1, 2), Optional.of(3))",
        "OptionalInt.empty()",
        "new java.util.concurrent.atomic.AtomicBoolean(true)",
    ];
    let locals = expressions
        .iter()
        .enumerate()
        .map(|(index, text)| format!("Object v{index} = {text}; IO.println(v{index});\n"));
    let source = format!(
        "record Point(int x, int y) {{}}
        enum Suit {{ CLUBS, HEARTS, SPADES }}
        void main() {{
            var list = new ArrayList<>(List.of(4, 5, 6));
            var map = new HashMap<>(Map.of(1, 10, 2, 20, 3, 30));
            {}
            IO.print(\"\"); // stop
        }}",
        locals.collect::<String>()
    );
    Page::shared(|page| {
        page.begin(&stopping(&source), "Line");
        page.press("#run");
        let shown = page.text(".locals [data-name^='v'] dd");
        assert_eq!(shown.lines().count(), expressions.len());
        assert_eq!(shown.lines().collect::<Vec<_>>(), page.text("#output").lines().collect::<Vec<_>>());
    });
}

#[test]
fn no_box_is_blank_and_captures_have_their_names() {
    let source = "import java.util.*;
    import java.util.function.*;
    enum Planet { EARTH(5.97); final double mass; Planet(double mass) { this.mass = mass; } }
    class Bag extends ArrayList<String> { int size = 9; }
    class Worker extends Thread { int done = 4; Worker() { super(\"Wim\"); } }
    class Refusal extends Exception { int code = 7; Refusal(Throwable cause) { super(\"no\", cause); } }
    class Key { int id = 3; }
    public class Main {
        static int runs = 1;
        void main() {
            long base = 40;
            String word = \"w\";
            LongSupplier lambda = () -> base + word.length() + hashCode();
            Object anonymous = new Object() { public String toString() { return word + Main.this; } };
            Planet planet = Planet.EARTH;
            Bag bag = new Bag();
            bag.add(\"x\");
            Worker worker = new Worker();
            Refusal refusal = new Refusal(new IllegalStateException(\"why\"));
            var keyed = Map.of(new Key(), 1);
            var others = new Object[] {new Random(1), new StringJoiner(\"+\"), new Object(), bag.iterator()};
            IO.print(\"\"); // stop
        }
    }";
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        assert_eq!(page.local("refusal"), "Refusal: no, caused by IllegalStateException: why");
        assert_eq!(page.count(".locals .last-write"), page.count(".locals dd"));
        page.show_view("Objects");
        page.wait_for(".box[data-class='Planet']", "mass");
        assert_eq!(page.rows("Planet"), "=EARTH; mass=5.97");
        assert_eq!(page.rows("Bag"), "size=9; 0=\"x\"");
        assert_eq!(page.rows("Worker"), "=thread \"Wim\"; done=4");
        assert_eq!(page.rows("Refusal"), "detailMessage=\"no\"; cause=IllegalStateException: why; code=7");
        assert_eq!(page.rows("IllegalStateException"), "detailMessage=\"why\"; cause=null");
        assert_eq!(page.rows("Key"), "id=3");
        assert_eq!(
            page.text(".box[data-class='lambda of Main'] :is(.name, .footing)"),
            "this\nbase\nword\nline 13"
        );
        assert_eq!(page.text(".box[data-class='Main$1'] .name"), "word\nMain.this");
        assert!(page.rows("StringJoiner").contains("delimiter=\"+\""));
        assert_eq!(page.count(".box:not(:has(.field, .footing))"), 0);
        // A static field, a field and a list's element can each be followed back.
        for row in ["[data-name='runs']", "[data-name='mass']", ".box[data-class='Bag'] [data-name='0']"] {
            assert_eq!(page.count(&format!("{row} .last-write")), 1, "{row}");
        }
        assert_eq!(page.arrows_through_boxes(), 0);
    });
}

#[test]
fn whatever_is_cut_off_can_be_opened() {
    let numbered = |pattern: &str, count| {
        (0..count).map(|index: u32| pattern.replace('#', &index.to_string())).collect::<String>()
    };
    let source = format!(
        "public class Main {{
            static class Node {{ Node next, first, back; }}
            {statics}
            public static void main(String[] args) {{
                for (int i = 0; i < 20; i++) Thread.ofPlatform().daemon().start(java.util.concurrent.locks.LockSupport::park);
                dive(60);
            }}
            static void dive(int depth) {{ if (depth > 0) dive(depth - 1); else bottom(); }}
            static void bottom() {{
                String text = \"ab\".repeat(3000) + \"end\";
                Node head = new Node();
                grow(head);
                {locals}
                IO.print(\"\"); // stop
            }}
            static void grow(Node head) {{
                Node last = head;
                for (int i = 0; i < 59; i++, last = last.next) {{
                    last.next = new Node();
                    last.next.back = last;
                    last.next.first = i % 7 == 0 ? head : null;
                }}
            }}
        }}",
        statics = numbered("static int s# = #;", 25),
        locals = numbered("int v# = # * 1000 + # * head.hashCode() * 0;", 70),
    );
    Page::shared(|page| {
        page.begin(&stopping(&source), "Line");
        page.press("#run");
        let open = |more: &str, selector: &str, count: u64| {
            assert!(page.count(selector) < count, "{selector}");
            page.click(more);
            page.wait_until(selector, || page.count(selector) == count);
        };
        open(".bytecode .more", ".bytecode li:nth-child(300)", 1);
        open(".threads > .more", ".thread", 21);
        open(".gap .more", "[data-thread='main'] .call", 63);
        page.click("[data-name='text'] .reference");
        page.wait_for("#object-text", "abab…");
        page.click("#object-text .more");
        page.wait_for("#object-text", "abend\"");
        open(".box.root .more", "[data-name='v69'], [data-name='s24']", 2);
        let nodes = ".box[data-class='Main$Node']";
        open("[data-name='next']:not(.has-arrow) .reference", nodes, page.count(nodes) + 1);
        open("#left-out .more", nodes, 60);
        assert_eq!(page.arrows_through_boxes(), 0);

        page.show_view("Classes");
        page.type_into("#class-filter", "java.");
        page.wait_for("nav .more", "more");
        open("nav .more", ".class-entry", 400);
        page.type_into("#class-filter", "lang.Class");
        page.wait_for("#class > .more", "more rows");
        open("#class > .more", "#class tbody tr", 1000);
        page.type_into("#class-filter", &"\u{E003}".repeat(15));
    });
}

#[test]
fn a_class_lists_each_method_once_and_tells_its_history() {
    let source = "interface Greeter { default String greet() { return \"hi\"; } String name(); }
    class Animal { void speak() {} Animal twin() { return this; } }
    class Dog extends Animal implements Greeter { void speak() {} public String name() { return \"dog\"; } }
    class Puppy extends Dog { void speak() {} Puppy twin() { return this; } }
    class Broken { static int share = 1 / Main.zero; }
    class Heir extends Broken {}
    public class Main {
        static int zero;
        static Dog adopt() { return new Puppy(); }
        public static void main(String[] args) {
            try { new Heir(); } catch (Error error) {}
            IO.print(adopt().greet()); // stop
        }
    }";
    Page::shared(|page| {
        page.begin(&stopping(source), "Line");
        page.press("#run");
        page.show_view("Classes");
        for (class, fact, text) in [
            ("Main", "Loading", "the main class"),
            ("Heir", "Loading", "new Heir in Main.main(String[]), line 11"),
            ("Heir", "Failure", "Its supertype Broken could not be initialized"),
            ("Broken", "Loading", "the superclass of Heir"),
            ("Broken", "Failure", "java.lang.ArithmeticException: / by zero, in Broken.<clinit>(), line 5"),
            ("Greeter", "Loading", "an interface of Dog"),
            ("Puppy", "Loading", "the verifier, to check that the types in Main's code fit"),
            ("Puppy", "Implements", "Greeter (through Dog)"),
        ] {
            page.click_text(".class-entry", class);
            page.wait_for(&format!("#class [data-name='{fact}']"), text);
        }
        page.click("#class-tables [data-title='Dispatch table']");
        page.wait_for("#class tbody", "greet");
        let cells = page.text("#class td:not(:first-child)");
        let cells: Vec<&str> = cells.lines().collect();
        let rows: Vec<&[&str]> = cells.chunks(2).filter(|row| !row[0].starts_with("Object.")).collect();
        let expected = [
            ["Puppy.speak()", "overrides Dog's"],
            ["Puppy.twin()", "overrides Animal's"],
            ["Dog.name()", "inherited, implements Greeter's"],
            ["Greeter.greet()", "inherited, default method"],
        ];
        assert_eq!(rows, expected);
    });
}
