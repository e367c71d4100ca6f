//! Editing and saving: nothing that a user has typed or added is lost, in either browser.

use std::fs;

use serde_json::{Value, json};
use siphon_browser::Brand;
use siphon_project::{Condition, File, Link, Place, Project, Target, View, zip};
use tempfile::TempDir;

use crate::page::{CONTROL, DOWN, EDITOR, HOME, RELEASE};
use crate::student::{Page, program};

const VERSION_1: &str = include_str!("../../../web/project/tests/version-1/work.json");

/// Types as the keyboard does, and lets the page have no moment to itself before it is reloaded.
const TYPE_AND_RELOAD: &str = "window.isOld = true;
    document.querySelector('#source .cm-content').focus();
    document.execCommand('insertText', false, arguments[0]);
    setTimeout(() => location.reload());";

impl Page {
    fn menu(&self) -> String {
        self.text("#programs [label='Your programs'] option")
    }

    fn choose_program(&self, title: &str) {
        let find = "return [...document.querySelectorAll('#programs option')]
            .find(option => option.textContent === arguments[0]).value;";
        let fragment = self.script(find, json!([title]));
        self.click(&format!("#programs [value='{}']", fragment.as_str().unwrap()));
    }

    #[track_caller]
    fn wait_for_source(&self, text: &str) {
        self.wait_until(text, || self.source() == text);
    }

    fn type_and_reload(&self, text: &str) {
        self.script(TYPE_AND_RELOAD, json!([text]));
        let is_new = "return !window.isOld && !!document.querySelector('#source .cm-editor');";
        self.wait_until("the new page", || {
            self.tab.evaluate(is_new, json!([])).is_ok_and(|is_new| is_new == true)
        });
    }

    /// A frame has a page of its own and the same storage, as another tab has.
    fn edit_in_another_tab(&self, text: &str) {
        let open = "const frame = document.createElement('iframe');
            frame.src = 'index.html?another' + location.hash;
            document.body.append(frame);";
        let edit = "const other = document.querySelector('iframe').contentDocument;
            const editor = other.querySelector('#source .cm-content');
            editor?.focus();
            return !!editor && other.execCommand('insertText', false, arguments[0]);";
        self.script(open, json!([]));
        self.wait_until("the other tab", || self.script(edit, json!([text])) == true);
        self.wait_for("#standing", "Another tab has changed this program");
        self.script("document.querySelector('iframe').remove();", json!([]));
    }

    fn delete_program(&self) {
        self.click_text("#console-tabs button", "Settings");
        self.click("#delete-program");
        self.wait_for("#notice", "has been deleted");
    }
}

#[test]
fn work_is_kept_in_chromium() {
    let page = keeps_work(Brand::Chromium);
    an_embedded_page_saves_nothing(&page);
    text_is_kept_without_a_database(&page);
}

#[test]
fn work_is_kept_in_firefox() {
    let page = keeps_work(Brand::Firefox);
    crate::page::make_rename_and_remove_files(&page);
}

fn keeps_work(brand: Brand) -> Page {
    let page = Page::blank(brand);
    version_1_is_migrated(&page);
    a_link_is_added_to_and_survives_reloads(&page);
    a_stale_tab_overwrites_nothing(&page);
    a_deletion_can_be_undone_after_a_reload(&page);
    page
}

fn version_1_is_migrated(page: &Page) {
    let as_an_old_tab = |key: &str, json: &str| {
        let script = "localStorage.setItem(arguments[0], arguments[1]);
            dispatchEvent(new StorageEvent('storage', { key: arguments[0] }));";
        page.script(script, json!([format!("siphon.work.{key}"), json]));
    };
    page.tab.visit(&format!("{}licenses.html", page.site.url)).unwrap();
    as_an_old_tab("a1", VERSION_1);
    as_an_old_tab("a2", "{ damaged");
    page.load("#work=a1");
    assert_eq!(page.menu(), "Week 3\n(unreadable)");
    let link = Link::decode(include_str!("../../../web/project/tests/version-1/link.txt").trim()).unwrap();
    let Target::Project(expected) = link.target else { panic!("it holds a project") };
    assert_eq!(page.shared_project(), Project { paused_at: None, ..expected });

    // An old tab goes on with its own text, after this one has changed the program.
    page.retype("// new tab");
    assert_eq!(page.source(), "// new tab");
    let later = VERSION_1.replace("1790000000000", "1790000000001").replace("Zoë", "the old tab");
    page.choose_program("(unreadable)");
    page.wait_for("#notice", "The saved program is damaged");
    assert_eq!(page.source(), "{ damaged");
    as_an_old_tab("a1", &later);
    page.wait_for("#programs", "Week 3 (copy)");
    page.script("localStorage.clear();", json!([]));
    page.choose_program("Week 3 (copy)");
    page.wait_for("#source", "the old tab says");
    page.choose_program("Week 3");
    page.wait_for_source("// new tab");
    assert_eq!(page.text("#file-tabs button"), "p/Main.java\nlib.jar");
}

fn a_link_is_added_to_and_survives_reloads(page: &Page) {
    let mut theirs = program("// theirs\nvoid main() {}");
    let place = Place { file: "Main.java".into(), line: 2 };
    theirs.view = View::Intrinsics;
    theirs.breakpoints.insert(place.clone());
    theirs.conditions.insert(place, Condition { expression: "true".into(), hit_count: 2 });
    let link = Link::encode_with_title(&theirs, "Exercise <1>").unwrap();
    page.follow(&link[..link.len() - 9]);
    page.wait_for("#notice", "This link is damaged");
    assert_eq!(page.source(), "// new tab");
    page.follow(&link);

    // The jar is more than localStorage would take.
    let mut state = 1u32;
    let noise = std::iter::repeat_with(|| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    });
    let jar = zip::write([("noise", &noise.take(6_000_000).collect::<Vec<u8>>()[..])], 1_790_000_000);
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("big.jar"), jar).unwrap();
    fs::write(folder.path().join("Other.java"), "void main() {}").unwrap();
    page.add_files(folder.path(), &["big.jar", "Other.java"]);
    page.wait_until("the files", || page.text("#file-tabs button") == "Main.java\nOther.java\nbig.jar");
    page.click("#remove-file");
    let is_stored = "return !(await import(new URL('saved.js', location.href))).isAtRisk();";
    page.wait_until("the jar to be stored", || page.script(is_stored, json!([])) == true);

    page.type_into(EDITOR, &format!("{CONTROL}{HOME}{RELEASE}"));
    page.type_and_reload("// edited ");
    assert_eq!(page.source(), "// edited // theirs\nvoid main() {}");
    assert_eq!(page.menu().lines().next(), Some("Exercise <1>"));
    assert_eq!(page.text("#notice"), "Other.java has been removed.");
    page.click("#undo");
    page.click("#file-tabs [data-title='big.jar']");
    page.wait_for(".editor .empty", "This file of 6.0 MB");
    page.click("#remove-file");
    let shared = page.shared_project();
    assert_eq!(shared.files[1], File::source("Other.java", "void main() {}"));
    assert_eq!((shared.view, shared.conditions), (theirs.view, theirs.conditions));
}

fn a_stale_tab_overwrites_nothing(page: &Page) {
    page.choose_program("Week 3");
    page.wait_for_source("// new tab");
    page.edit_in_another_tab("// other tab ");
    let menu = page.menu();
    page.show_view("Classes");
    page.follow("view=objects");
    page.wait_for_source("// other tab // new tab");
    assert_eq!(page.menu(), menu);

    page.edit_in_another_tab("// again ");
    page.retype("// stale tab");
    page.wait_for("#notice", "this version is saved as “Week 3 (copy)”");
    page.choose_program("Week 3");
    page.wait_for_source("// again // other tab // new tab");
}

fn a_deletion_can_be_undone_after_a_reload(page: &Page) {
    let menu = page.menu();
    page.delete_program();
    page.reload();
    assert_eq!(page.text("#notice"), "“Week 3” has been deleted.");
    assert_eq!(page.source(), "// stale tab");

    // The arrow keys pass every saved program, and end on the deleted one.
    let others = page.menu();
    for _ in 0..menu.lines().count() + 1 {
        page.type_into("#programs", &DOWN.to_string());
    }
    page.wait_for("#standing", "This program has been deleted");
    assert_eq!(page.menu(), others);
    page.click("#restore");
    page.delete_program();
    page.click("#undo");
    page.wait_for_source("// again // other tab // new tab");
    page.wait_until("the whole menu", || page.menu().lines().count() == menu.lines().count());
}

fn an_embedded_page_saves_nothing(page: &Page) {
    let saved = || -> Value {
        page.script("return (await import(new URL('saved.js', location.href))).list();", json!([]))
    };
    page.load("index.html?embed#example=recursion&view=classes");
    let before = saved();
    assert_eq!(page.text("#view-tabs [aria-selected=true]"), "Classes");
    assert_eq!((page.count("#programs"), page.text("#status")), (0, "Ready".into()));
    page.retype("void main() { IO.print(5); }");
    page.press_run();
    assert_eq!(page.finish(), "5");
    page.open(&program("// theirs"));
    assert_eq!(page.source(), "// theirs");
    assert_eq!(saved(), before);
}

fn text_is_kept_without_a_database(page: &Page) {
    let fill_database =
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); };";
    let fill_journal = "for (let size = 1 << 23; size > 0; size >>= 1)
        try { localStorage.setItem('filler' + size, 'x'.repeat(size)); } catch {}";
    page.load("");
    page.script(fill_database, json!([]));
    page.click("#new-program");
    page.retype("// in the journal");
    page.choose_program("Week 3");
    page.wait_for("#source", "// again");
    page.choose_program("Untitled");
    page.wait_for_source("// in the journal");

    page.script(fill_journal, json!([]));
    page.click("#new-program");
    page.retype("// nowhere");
    page.wait_for("#notice", "your work is not saved");
    page.click("#programs [value='example=recursion']");
    page.wait_for("#notice", "was closed without being saved");
    page.click("#undo");
    page.wait_for_source("// nowhere");
}
