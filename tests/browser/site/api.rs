//! `siphon.js`, as a course page would call it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use siphon_browser::{Browser, Outcome};
use tempfile::TempDir;

use crate::shared::Shared;
use crate::{Hosted, host, java_home};

fn open() -> (Hosted, Browser) {
    let site = host();
    let browser = Browser::at(&site.url).unwrap();
    (site, browser)
}

/// Lends a browser whose compiler may be warm. It closes when no test is waiting for it.
fn shared(test: impl FnOnce(&Browser)) {
    static SHARED: Shared<(Hosted, Browser)> = Shared::new();
    SHARED.lend(open, |(_, browser)| test(browser));
}

fn source(text: &str) -> Value {
    json!({ "sources": { "Main.java": text } })
}

#[track_caller]
fn prints(browser: &Browser, request: Value, stdout: &str) {
    assert_eq!(
        browser.run(request).unwrap(),
        Outcome { stdout: stdout.into(), stderr: String::new(), exit_code: 0 }
    );
}

#[track_caller]
fn fails(browser: &Browser, request: Value, message: &str) {
    let outcome = browser.run(request).unwrap();
    assert!(outcome.exit_code == 1 && outcome.stderr.contains(message), "{outcome:?}");
}

#[track_caller]
fn is_rejected(browser: &Browser, request: Value, message: &str) {
    let error = browser.run(request).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

/// Runs the real javac on one file. Gives what it printed, and the folder that it wrote to.
fn javac(name: &str, text: &str) -> (String, TempDir) {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let mut javac = Command::new(java_home().join("bin/javac"));
    let output = javac.args(["-J-Duser.language=en", "-d", ".", name]).current_dir(&folder).output().unwrap();
    (String::from_utf8(output.stderr).unwrap(), folder)
}

#[test]
fn sources_are_compiled_as_javac_does() {
    shared(|browser| {
        let wrong = "class Main {\n    int x = \"one\";\n    void main() { missing(); }\n}\n";
        let outcome = Outcome { stdout: String::new(), stderr: javac("Main.java", wrong).0, exit_code: 1 };
        assert_eq!(browser.run(source(wrong)).unwrap(), outcome);

        prints(
            browser,
            source("\u{feff}void main() {\r\n IO.print(\"\"\"\r\n  é😀\r\n  \"\"\");\r\n}\r\n"),
            "é😀\n",
        );
        prints(browser, source("void main() { IO.print(java.util.logging.Level.INFO); }"), "INFO");
        fails(browser, source("void main() { jdk.internal.misc.VM.isBooted(); }"), "is not visible");

        let preview = "void main() { IO.print(300 instanceof byte); }";
        fails(browser, source(preview), "preview feature");
        let outcome =
            browser.run(json!({ "sources": { "Main.java": preview }, "options": ["--enable-preview"] }));
        assert_eq!(outcome.unwrap().stdout, "false");

        let library = "package p; public class A { public static int n() { return 7; } static void main() { IO.print(1); } \
            public static void premain(String options) { IO.print(options); } }";
        let (_, folder) = javac("A.java", library);
        let mut archiver = Command::new(java_home().join("bin/jar"));
        fs::write(folder.path().join("a.mf"), "Premain-Class: p.A\n").unwrap();
        assert!(
            archiver.args(["cfm", "a.jar", "a.mf", "p"]).current_dir(&folder).status().unwrap().success()
        );
        let [class, jar] = ["p/A.class", "a.jar"].map(|name| fs::read(folder.path().join(name)).unwrap());
        let user = "void main() throws Exception { IO.print(p.A.n() + getClass().getResourceAsStream(\"/r/x\").read()); }";
        prints(
            browser,
            json!({ "sources": { "B.java": user }, "classes": { "p/A.class": class, "r/x": [30] } }),
            "37",
        );
        prints(browser, json!({ "classes": { "p/A.class": class } }), "1");
        let options = ["-javaagent:lib/a.jar=agent"];
        prints(
            browser,
            json!({ "classes": { "lib/a.jar": jar }, "mainClass": "p.A", "options": options }),
            "agent1",
        );
        fails(browser, source("void main() { p.A.n(); }"), "package p does not exist");
    });
}

#[test]
fn the_main_class_is_inferred() {
    shared(|browser| {
        let named = "package a.b; class Helper {} public class Other { public static void main(String[] a) { IO.print(1); } }";
        prints(browser, source(named), "1");
        prints(
            browser,
            source("abstract class A { void main() { IO.print(getClass()); } } class B extends A {}"),
            "class B",
        );
        fails(
            browser,
            source("class A { private void main() {} }"),
            "no class has a method `main(String[])`",
        );
        fails(browser, json!({ "classes": { "A.class": [1, 2, 3] } }), "A.class cannot be loaded");

        let two =
            json!({ "A.java": "void main() { IO.print(1); }", "B.java": "void main() { IO.print(2); }" });
        fails(browser, json!({ "sources": two }), "several classes have a main method: A, B");
        prints(browser, json!({ "sources": two, "mainClass": "B" }), "2");
        fails(browser, json!({ "mainClass": "Absent" }), "Could not find or load main class Absent");
    });
}

#[test]
fn a_program_has_streams_arguments_options_and_files_of_its_own() {
    shared(|browser| {
        let text = r#"void main(String[] args) throws Exception {
        IO.println(List.of(args) + System.getProperty("k") + IO.readln() + IO.readln());
        IO.println(Files.exists(Path.of("left")));
        Files.writeString(Path.of("left"), "behind");
        IO.println(Files.isWritable(Path.of(System.getProperty("java.home"), "release")));
        try (var huge = new RandomAccessFile("huge", "rw")) {
            huge.setLength(1L << 40);
        } catch (IOException full) {
            System.err.print(full.getMessage());
        }
        for (byte b : "€".getBytes()) { System.out.write(b); System.out.flush(); Thread.sleep(5); }
        System.exit(3);
    }"#;
        let request = json!({
            "sources": { "Main.java": text }, "args": ["-a b", "@c", ""], "stdin": "ü", "options": ["-Dk=v", "-Xint"],
        });
        let stdout = "[-a b, @c, ]vünull\nfalse\nfalse\n€";
        let outcome =
            Outcome { stdout: stdout.into(), stderr: "No space left on device".into(), exit_code: 3 };
        assert_eq!(browser.run(request.clone()).unwrap(), outcome);
        assert_eq!(browser.run(request).unwrap(), outcome);

        let script = "const { run } = await import(new URL('siphon.js', location.href));
        const big = new Uint8Array(40e6);
        return (await run({ ...arguments[0], stdin: big, classes: { big } })).stdout;";
        let count = "void main() throws Exception { IO.print(System.in.transferTo(OutputStream.nullOutputStream())); }";
        assert_eq!(browser.tab().evaluate(script, json!([source(count)])).unwrap(), "40000000");
    });
}

#[test]
fn calls_run_side_by_side_and_can_be_aborted() {
    shared(|browser| {
        let script = "const { run } = await import(new URL('siphon.js', location.href));
        const program = body => ({ sources: { 'Main.java': `void main() { ${body} }` } });
        const stopper = new AbortController();
        const endless = run({ ...program('for (;;);'), signal: stopper.signal }).catch(error => error.name);
        const results = await Promise.all([1, 2, 'x'].map(n => run(program(`IO.print(${n});`))));
        stopper.abort();
        const late = await run({ ...program(''), signal: stopper.signal }).catch(error => error.name);
        return [...results.map(result => result.stdout + result.exitCode), await endless, late];";
        assert_eq!(
            browser.tab().evaluate(script, json!([])).unwrap(),
            json!(["10", "20", "1", "AbortError", "AbortError"])
        );
    });
}

#[test]
fn bad_requests_say_what_is_wrong() {
    shared(|browser| {
        for (request, message) in [
            (json!("class A {}"), "TypeError: the request must be an object"),
            (json!({}), "there is nothing to run"),
            (json!({ "source": {} }), "\"source\" is not a field"),
            (json!({ "sources": "class A {}" }), "sources must be an object"),
            (json!({ "sources": { "Main": "" } }), "must end with .java"),
            (json!({ "sources": { "../A.java": "" } }), "must be a plain relative path"),
            (json!({ "classes": { "A.class": "text" } }), "classes[\"A.class\"] must be a Uint8Array"),
            (
                json!({ "classes": { "a": [], "a/b": [] }, "mainClass": "A" }),
                "a/b cannot be stored: Not a directory",
            ),
            (json!({ "mainClass": "A", "files": { "a": 1 } }), "files[\"a\"], if not a string, must be"),
            (json!({ "mainClass": "A", "args": [1] }), "args must be an array of strings"),
            (json!({ "mainClass": "A", "options": ["Xint"] }), "\"Xint\" is not an option"),
            (json!({ "mainClass": "A", "options": ["-m", "m/A"] }), "Say what to run with mainClass"),
            (json!({ "mainClass": "A", "options": ["-Xmx100g"] }), "does not fit in a browser"),
        ] {
            is_rejected(browser, request, message);
        }
        fails(browser, json!({ "mainClass": "A", "options": ["-Xitn"] }), "Did you mean '-Xint'?");
    });
}

#[test]
fn a_failed_download_is_reported_and_tried_again() {
    let (site, browser) = open();
    let [images, jdk, aside] = ["images", "jdk", "aside"].map(|name| site.folder.join(name));
    let request = json!({ "mainClass": "sun.tools.jar.Main", "args": ["--version"] });

    fs::rename(&images, &aside).unwrap();
    is_rejected(&browser, request.clone(), "gave status 404");
    fs::rename(&aside, &images).unwrap();
    fails(&browser, json!({ "mainClass": "Absent" }), "Could not find or load main class");

    // Now the boot image is here, and it is a chunk that is missing.
    fs::rename(&jdk, &aside).unwrap();
    is_rejected(&browser, request.clone(), "A part of the class library could not be loaded");
    fs::rename(&aside, &jdk).unwrap();
    assert!(browser.run(request).unwrap().stdout.starts_with("jar 25"));
}

#[test]
fn a_crash_is_reported_and_the_next_run_works() {
    shared(|browser| {
        let wild_read = r#"void main() throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((sun.misc.Unsafe) field.get(null)).getInt(0xFFFF_0000L);
    }"#;
        is_rejected(browser, source(wild_read), "The VM crashed: RuntimeError: memory access out of bounds");

        // The native copies its argument out of the heap.
        let greedy = "void main() { new java.util.zip.Deflater().setDictionary(new byte[1 << 30]); }";
        let request = json!({ "sources": { "Main.java": greedy }, "options": ["-Xmx2900m"] });
        is_rejected(browser, request, "The VM ran out of memory");

        let property = r#"void main() { IO.print(System.getProperty("sun.java.command")); }"#;
        prints(browser, json!({ "sources": { "Main.java": property }, "args": ["a"] }), "Main a");
    });
}

#[test]
fn recursion_is_deep_in_every_tier() {
    shared(|browser| {
        let text = r#"int direct(int n) { return n == 0 ? 0 : direct(n - 1) + 1; }
        int byLambda(int n) { return n == 0 ? 0 : Optional.of(n - 1).map(this::byLambda).get() + 1; }
        void main() {
            for (int round = 0; round < 20; round++) direct(direct(10_000) + byLambda(10_000) - 10_000);
            try {
                direct(-1);
            } catch (StackOverflowError expected) {
                IO.print(direct(10_000));
            }
        }"#;
        for options in
            [json!([]), json!(["-Xint"]), json!(["-XX:Tiers=baseline"]), json!(["-XX:Tiers=optimizing"])]
        {
            prints(browser, json!({ "sources": { "Main.java": text }, "options": options }), "10000");
        }
    });
}

#[test]
fn programs_can_use_the_java_api() {
    shared(|browser| {
        let program = "import siphon.Vm;
        static int twice(int x) { Vm.deoptimize(); return 2 * x; }
        void main() throws Exception {
            var twice = getClass().getDeclaredMethod(\"twice\", int.class);
            Vm.onDeoptimize(twice, (method, bci, values, locals, stack, locks) -> 3 * (int) values[0]);
            IO.print(twice(5));
            Vm.compile(twice, \"optimizing\");
            IO.print(Vm.tierOf(twice) + twice(5));
        }";
        prints(browser, source(program), "10optimizing15");
    });
}
