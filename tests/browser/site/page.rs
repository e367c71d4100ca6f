//! The playground's frame: editing, running and sharing.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use siphon_browser::Brand;
use siphon_project::{File, Link, Project, Target};
use tempfile::TempDir;

use crate::java_home;
use crate::student::{Page, program};

// WebDriver's names for keys.
pub const RELEASE: char = '\u{E000}';
const TAB: char = '\u{E004}';
const ENTER: char = '\u{E007}';
pub const CONTROL: char = '\u{E009}';
const ESCAPE: char = '\u{E00C}';
pub const HOME: char = '\u{E011}';
const RIGHT: char = '\u{E014}';
pub const DOWN: char = '\u{E015}';
const F9: char = '\u{E039}';

pub const EDITOR: &str = "#source .cm-content";

impl Page {
    pub fn source(&self) -> String {
        self.text("#source .cm-line")
    }

    pub fn retype(&self, source: &str) {
        self.type_over(EDITOR, source);
    }

    /// Firefox holds Control down until the last of the keys that it is sent together.
    fn type_over(&self, selector: &str, text: &str) {
        self.type_into(selector, &format!("{CONTROL}a"));
        self.type_into(selector, text);
    }

    pub fn add_files(&self, folder: &Path, names: &[&str]) {
        let paths: Vec<String> = names.iter().map(|name| folder.join(name).display().to_string()).collect();
        self.type_into("#file-chooser", &paths.join("\n"));
    }

    pub fn shared_project(&self) -> Project {
        self.click("#share");
        let link = self.text("#link");
        self.click("#close-share");
        let fragment = link.strip_prefix(&self.site.url).unwrap();
        let Target::Project(project) = Link::decode(fragment).unwrap().target else { panic!("{link}") };
        project
    }

    fn has_focus(&self, selector: &str) -> bool {
        self.script("return document.activeElement.matches(arguments[0]);", json!([selector])) == true
    }
}

#[test]
fn errors_are_shown_at_their_place_and_as_text() {
    Page::shared(|page| {
        let mut project = program("void main() { Other.go(); }");
        let other =
            "class Other {\n\tstatic void go() {\n\t\tint x = \"<b>é</b>\".length() + missing;\n\t}\n}";
        project.files.push(File::source("Other.java", other));
        page.open(&project);
        page.press_run();
        page.wait_for("#status", "Did not compile");
        assert!(page.text("#output").starts_with("Other.java:3: error: cannot find symbol"));
        page.wait_for(
            ".cm-line:nth-child(3) + .problem",
            "error: cannot find symbol\n  symbol:   variable missing",
        );
        assert_eq!(page.text(".cm-lintRange-error"), "missing");
        assert_eq!(page.text("#file-tabs [aria-selected=true]"), "Other.java");
        assert_eq!(page.text("#source .java-string"), "\"<b>é</b>\"");

        page.run("void main() {\n    IO.println(\"<b>&amp;</b>\");\n    throw new Error(\"<i>oh\");\n}");
        assert!(
            page.finish().starts_with("<b>&amp;</b>\nException in thread \"main\" java.lang.Error: <i>oh")
        );
        assert_eq!(page.text("#status"), "Finished (exit 1)");
        assert_eq!(page.count("#output b, #output i, .problem"), 0);
        page.click_text("#output .link", "Main.java:3");
        page.wait_for("#source .is-lit", "throw new Error");
    });
}

#[test]
fn settings_reach_the_program_and_its_link_and_typed_input_only_the_program() {
    Page::shared(|page| {
        page.open(&program(
            r#"void main(String[] args) {
                IO.println(List.of(args) + System.getProperty("mood"));
                for (String name; (name = IO.readln("Name? ")) != null; ) IO.println("Hello, " + name);
            }"#,
        ));
        page.click_text("#console-tabs button", "Settings");
        page.type_into("#arguments", "one \"two words");
        page.press_run();
        page.wait_for("#failure", "A quotation mark in the arguments is not closed");

        page.click_text("#console-tabs button", "Settings");
        page.type_into("#arguments", "\"");
        page.type_into("#options", "-Dmood=calm");
        page.type_into("#given-input", "Ada\n");
        page.click("#deterministic");
        page.type_into("#seed", &format!("{CONTROL}a{RELEASE}42{TAB}"));
        page.press_run();
        page.wait_for("#output", "Hello, Ada\nName? ");
        page.wait_for("#status", "Waiting for input");
        page.type_into("#input", "Zoë\n");
        page.wait_for("#output", "Hello, Zoë\nName? ");
        page.click("#end-input");
        assert_eq!(page.finish(), "[one, two words]calm\nName? Hello, Ada\nName? Zoë\nHello, Zoë\nName? ");

        let shared = page.shared_project();
        assert_eq!((shared.seed, &*shared.input, shared.input_ends), (Some(42), "Ada\n", false));
        page.open(&Project { input_ends: true, ..shared });
        page.press_run();
        assert_eq!(page.finish(), "[one, two words]calm\nName? Hello, Ada\nName? ");
    });
}

#[test]
fn files_are_made_renamed_and_removed() {
    Page::shared(make_rename_and_remove_files);
}

pub fn make_rename_and_remove_files(page: &Page) {
    page.open(&program("void main() { IO.print(p.Answer.VALUE); }"));
    page.click("#new-file");
    page.type_into("#file-name", &format!("Main{ENTER}"));
    assert_eq!(page.text("#name-refusal"), "There is already a file called Main.java.");
    page.type_into("#file-name", &format!("2{ENTER}"));
    assert!(page.has_focus(EDITOR));
    page.retype("package p; public interface Answer { int VALUE = 42; }");
    page.click("#rename-file");
    page.type_over("#file-name", &format!("p/Answer.java{ENTER}"));
    page.click("#remove-file");
    assert_eq!(page.text("#file-tabs button"), "Main.java");
    page.click("#remove-file");
    page.click("#undo");
    page.click("#undo");
    assert_eq!(page.text("#file-tabs button"), "Main.java\np/Answer.java");
    page.press_run();
    assert_eq!(page.finish(), "42");
}

#[test]
fn sources_classes_and_jars_from_the_disk_just_run() {
    let folder = TempDir::new().unwrap();
    let disk = folder.path();
    let write = |name: &str, bytes: &[u8]| fs::write(disk.join(name), bytes).unwrap();
    write(
        "Tool.java",
        b"package a.b; public class Tool { public static int n() { return 7; } void main() { IO.print(\"tool\"); } }",
    );
    write(
        "User.java",
        "\u{FEFF}package c;\r\nclass User { void main() { IO.print(\"é\" + a.b.Tool.n()); } }\r\n".as_bytes(),
    );
    write("empty.jar", b"");
    for (tool, arguments) in [("javac", "-d . Tool.java"), ("jar", "cfe tool.jar a.b.Tool a")] {
        let mut command = Command::new(java_home().join("bin").join(tool));
        assert!(command.args(arguments.split(' ')).current_dir(disk).status().unwrap().success());
    }

    Page::shared(|page| {
        for (file, tab) in [("a/b/Tool.class", "a/b/Tool.class"), ("tool.jar", "tool.jar")] {
            page.open_example("recursion");
            page.add_files(disk, &[file]);
            page.wait_until(tab, || page.text("#file-tabs button") == tab);
            page.press_run();
            assert_eq!(page.finish(), "tool");
        }

        page.add_files(disk, &["User.java", "empty.jar"]);
        page.wait_for("#notice", "empty.jar is damaged, or is not a jar.");
        page.press_run();
        assert_eq!(page.finish(), "é7");

        let drop = "const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([arguments[0]], 'User.java'));
            dataTransfer.items.add(new File([''], 'empty.jar'));
            const event = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
            document.querySelector('.cm-content').dispatchEvent(event);";
        page.script(drop, json!(["// dropped"]));
        page.wait_for("#notice", "empty.jar is damaged, or is not a jar. Replaced User.java.");
        page.wait_until("the dropped text", || page.source() == "// dropped");
        page.click("#undo");
        assert!(page.source().starts_with("package c;\nclass User"));
    });
}

#[test]
fn the_keyboard_is_enough() {
    Page::shared(|page| {
        page.open(&program("void main() {\n    IO.print(1);\n}"));
        page.type_into(EDITOR, &format!("{CONTROL}{HOME}{RELEASE}{DOWN}{F9}"));
        assert_eq!(page.shared_project().breakpoints.first().unwrap().line, 2);
        page.type_into(EDITOR, &format!("{CONTROL}{HOME}{RELEASE}{DOWN}{F9}{CONTROL}{ENTER}"));
        assert_eq!(page.finish(), "1");
        page.type_into(EDITOR, &format!("{ESCAPE}{TAB}"));
        assert!(page.has_focus(".divider"));
        page.type_into("#view-tabs [aria-selected=true]", &RIGHT.to_string());
        assert!(page.has_focus("[data-title=Objects][aria-selected=true]"));
    });
}

#[test]
fn every_view_fits_a_projector_and_a_phone() {
    Page::shared(|page| {
        page.open_example("welcome");
        page.press_run();
        page.finish();
        for (width, height) in [(375, 700), (1280, 720)] {
            page.tab.resize(width, height).unwrap();
            for view in ["Stacks", "Objects", "Classes", "Compilation", "Intrinsics"] {
                page.script("document.querySelector('.views').scrollIntoView({ block: 'end' });", json!([]));
                page.show_view(view);
                let script =
                    "const page = document.documentElement; return [page.scrollWidth, page.scrollHeight];";
                let size = page.script(script, json!([]));
                assert!(size[0].as_u64() <= Some(width.into()), "{view}: {size}");
                assert!(width < 1000 || size[1] == height, "{view}: {size}");
            }
        }
        let background = || page.script("return getComputedStyle(document.body).backgroundColor;", json!([]));
        let light = background();
        page.click("#theme");
        assert_ne!(background(), light);
        page.click("#theme");
    });
}

#[test]
fn an_endless_loop_and_floods_of_output_leave_the_page_usable() {
    Page::shared(|page| {
        page.run("void main() { IO.print(\"spinning\"); for (;;) {} }");
        page.wait_for("#output", "spinning");
        page.click("#stop");
        page.wait_for("#status", "Stopped");

        page.run(
            r#"void main() { for (int n = 0; ; n++) { IO.print("é\n".repeat(500)); System.err.print(n); } }"#,
        );
        page.wait_for("#output-cut", "Only the end");
        page.retype("// typed meanwhile");
        assert_eq!(page.source(), "// typed meanwhile");
        page.click("#stop");
        page.wait_for("#status", "Stopped");

        page.run("void main() { for (int n = 1; n <= 1_000_000; n++) IO.println(n); }");
        let output = page.finish();
        assert!(output.ends_with("\n999999\n1000000\n") && output.lines().count() <= 2000);
    });
}

#[test]
fn a_crash_is_reported_and_run_works_again() {
    Page::shared(|page| {
        let source = r#"void main(String[] args) throws Exception {
    var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    if (IO.readln().equals("crash")) ((sun.misc.Unsafe) field.get(null)).putLong(0xFFFF_FFF0L, 1);
    IO.print("survived");
}"#;
        page.open(&Project { input: "crash\n".into(), ..program(source) });
        page.press_run();
        page.wait_for("#failure", "The VM crashed");
        assert_eq!(page.source(), source);
        page.click_text("#console-tabs button", "Settings");
        page.type_into("#given-input", &format!("{CONTROL}a{RELEASE}go on\n"));
        page.press_run();
        assert!(page.finish().ends_with("survived"));
    });
}

#[test]
fn a_failed_download_is_shown_and_run_tries_again() {
    let page = Page::blank(Brand::Chromium);
    let images = page.site.folder.join("images");
    let aside = page.site.folder.join("aside");
    fs::rename(&images, &aside).unwrap();
    page.load("");
    page.wait_for("#failure", "gave status 404");
    fs::rename(&aside, &images).unwrap();
    let note_progress =
        "new MutationObserver(() => window.sawProgress ||= !!document.querySelector('.status progress'))
        .observe(document.querySelector('.status'), { childList: true });";
    page.script(note_progress, json!([]));
    page.press_run();
    assert!(page.finish().starts_with("Squares: 4500000\n"));
    assert_eq!(page.script("return window.sawProgress;", json!([])), true);
}
