//! The playground when its host fails or moves on to a new release.

mod api_pages;

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;
use siphon_browser::Brand;
use siphon_project::{Contents, File, Project};
use siphon_site::Fault;
use tempfile::TempDir;

use crate::java_home;
use crate::student::{Page, program};

const ERRANDS: &str = include_str!("programs/Errands.java");
/// It reads a part of the library that is not stored at first, and lies in its first sixth.
const RARITY: &str = r#"void main() throws IOException {
    IO.print(Object.class.getResourceAsStream("/sun/launcher/resources/launcher_de.class").read());
}"#;

pub fn set_fault(page: &Page, fault: Option<Fault>) {
    *page.site.traffic.fault.lock().unwrap() = fault;
}

/// The hosted site is made of links to the built one, which must stay as it is.
fn replace(page: &Page, name: &str, change: impl Fn(String) -> String) {
    let path = page.site.folder.join(name);
    let folder = path.parent().unwrap();
    if let Ok(built) = fs::read_link(folder) {
        fs::remove_file(folder).unwrap();
        fs::create_dir(folder).unwrap();
        for entry in fs::read_dir(built).unwrap().map(Result::unwrap) {
            symlink(entry.path(), folder.join(entry.file_name())).unwrap();
        }
    }
    let text = change(fs::read_to_string(&path).unwrap());
    fs::remove_file(&path).unwrap();
    fs::write(&path, text).unwrap();
}

/// The errands with a jar that has a resource, and what OpenJDK prints for them.
fn errands() -> (Project, String) {
    let folder = TempDir::new().unwrap();
    let source = ERRANDS.replace(
        "    Logger.getGlobal",
        "    IO.println(new String(ClassLoader.getSystemResource(\"note.txt\").openStream().readAllBytes()));\n    Logger.getGlobal",
    );
    fs::write(folder.path().join("Main.java"), &source).unwrap();
    fs::write(folder.path().join("note.txt"), "from the jar").unwrap();
    let tool = |name: &str, arguments: &str| {
        let mut command = Command::new(java_home().join("bin").join(name));
        let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    tool("jar", "cf notes.jar note.txt");
    let expected = tool("java", "-Duser.language=en -Dstdout.encoding=UTF-8 -cp notes.jar Main.java");
    let jar = fs::read(folder.path().join("notes.jar")).unwrap();
    let mut project = program(&source);
    project.files.push(File { name: "notes.jar".into(), contents: Contents::Binary(jar.into()) });
    (project, expected)
}

#[test]
fn the_stored_copy_serves_when_the_host_fails_and_a_new_release_is_offered() {
    let page = Page::blank(Brand::Chromium);
    // To store all of the library would take long, so the release claims a sixth of its chunks.
    replace(&page, "offline.js", |script| {
        let (before, after) = script.split_once("\"chunks\":").unwrap();
        format!("{before}\"chunks\":340{}", after.trim_start_matches(char::is_numeric))
    });
    set_fault(&page, Some(Fault::RedirectsPages));
    page.load("");
    let (errands, expected) = errands();
    page.wait_for("#offline", "Everyday programs work offline");

    set_fault(&page, Some(Fault::HangsUp));
    page.open(&errands);
    page.press_run();
    let output = page.finish();
    assert!(output.starts_with(&expected) && output.ends_with("INFO: logged\n"), "{output}");
    page.run(RARITY);
    page.wait_for("#failure", "A part of the class library could not be loaded");
    page.open_example("welcome");
    page.click("#store-all");
    page.wait_for("#notice", "the host could not be reached");

    for fault in
        [Fault::Answers("503 Service Unavailable"), Fault::Answers("404 Not Found"), Fault::NeverAnswers]
    {
        set_fault(&page, Some(fault));
        page.load("index.html");
    }
    set_fault(&page, None);
    page.click("#store-all");
    page.wait_for("#offline", "The whole library is stored");

    // The open page would fail if it got this Worker.
    replace(&page, "engine/worker.js", |_| "throw new Error('the second release');".into());
    replace(&page, "offline.js", |script| script.replace("\"version\":\"", "\"version\":\"2nd-"));
    assert_eq!(page.count("#new-release"), 0);
    let await_takeover = "await new Promise(done => {
        navigator.serviceWorker.oncontrollerchange = done;
        dispatchEvent(new Event('focus'));
    });";
    page.script(await_takeover, json!([]));
    page.wait_for("#new-release", "There is a new release");
    set_fault(&page, Some(Fault::HangsUp));
    page.open(&Project { options: "-ea".into(), ..program(RARITY) });
    page.press_run();
    assert_eq!(page.finish(), "202");

    page.tab.click("#reload").unwrap();
    page.wait_for("#failure", "the second release");
    page.wait_until("the stored library", || page.text("#offline").contains("The whole library is stored"));
    assert_eq!(page.count("#new-release"), 0);
}

/// For a first visit. The Worker waits for one chunk of the library after another.
pub fn a_program_reads_on_while_the_stored_copy_takes_over(page: &Page) {
    page.run(
        r#"void main() throws IOException {
            var library = new RandomAccessFile("/jdk/lib/modules", "r");
            for (long position = 0; position < library.length(); position += 1 << 16) {
                library.seek(position);
                IO.print(library.read() + " ");
            }
        }"#,
    );
    page.wait_for("#offline", "Everyday programs work offline");
    let state = "return (await navigator.serviceWorker.ready).active.state;";
    page.wait_until("the activation", || page.script(state, json!([])) == "activated");
    let printed = page.text("#output").len();
    page.wait_until("more output", || {
        page.text("#output").len() > printed + 100 || page.text("#status").contains("Finished")
    });
    assert_eq!(page.text("#failure"), "");
}
