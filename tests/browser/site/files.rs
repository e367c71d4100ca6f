//! Data files, the files that a program writes, downloads, and what a link gives away.

use std::fs;

use serde_json::json;
use siphon_project::{File, Link, Place, Project};
use tempfile::TempDir;

use crate::page::{CONTROL, EDITOR, HOME, RELEASE};
use crate::student::{Page, program};

const COPIER: &str = r#"void main() throws Exception {
    byte[] table = Files.readAllBytes(Path.of("week/data/table.csv"));
    IO.println(HexFormat.of().formatHex(table) + " " + getClass().getResourceAsStream("/week/raw.bin").read());
    Files.createDirectories(Path.of("out"));
    try (var file = new RandomAccessFile("out/log.txt", "rw")) {
        file.writeBytes("one two");
        Files.writeString(Path.of("gone.txt"), "soon");
        IO.readln();
        file.seek(0);
        file.writeBytes("ONE");
        file.setLength(5);
        Files.delete(Path.of("gone.txt"));
        Files.write(Path.of("week/raw.bin"), new byte[] {7}, StandardOpenOption.APPEND);
        for (;;) {}
    }
}"#;

impl Page {
    /// Clicks a button, and gives the name and the bytes of the download that it starts.
    pub fn download(&self, button: &str) -> (String, Vec<u8>) {
        let intercept = "HTMLAnchorElement.prototype.click = function () {
            delete HTMLAnchorElement.prototype.click;
            window.download = fetch(this.href).then(async response =>
                [this.download, [...new Uint8Array(await response.arrayBuffer())]]);
        };";
        self.script(intercept, json!([]));
        self.click(button);
        serde_json::from_value(self.script("return window.download;", json!([]))).unwrap()
    }

    #[track_caller]
    fn wait_for_written(&self, files: &str) {
        self.wait_until(files, || self.text(".written-file") == files);
    }
}

#[test]
fn a_program_reads_and_writes_files_and_is_downloaded() {
    let folder = TempDir::new().unwrap();
    let disk = folder.path();
    let files: [(&str, &[u8]); 3] =
        [("week/data/table.csv", b"\xEF\xBB\xBFa\r\n"), ("week/raw.bin", b"\xFF\0"), ("week/.git/HEAD", b"")];
    for (path, bytes) in files {
        fs::create_dir_all(disk.join(path).parent().unwrap()).unwrap();
        fs::write(disk.join(path), bytes).unwrap();
    }

    Page::shared(|page| {
        page.follow(&Link::encode_with_title(&program(COPIER), "Copier").unwrap());
        page.type_into("#folder-chooser", &disk.join("week").display().to_string());
        page.wait_until("the files", || {
            page.text("#file-tabs button") == "Main.java\nweek/data/table.csv\nweek/raw.bin"
        });
        assert_eq!(page.download("#download-file"), ("table.csv".into(), files[0].1.into()));
        page.type_into(EDITOR, &format!("{CONTROL}{HOME}{RELEASE}1\n"));
        assert_eq!(page.count("#source .java-number"), 0);

        page.press_run();
        page.wait_for("#output", "efbbbf310d0a610d0a 255\n");
        page.wait_for_written("gone.txt 4 bytes\nout/log.txt 7 bytes");
        page.type_into("#input", "\n");
        page.wait_for_written("out/log.txt 5 bytes\nweek/raw.bin 3 bytes");
        page.click("#stop");
        page.click_text(".written-file", "raw.bin");
        assert_eq!(page.download("#download-written"), ("raw.bin".into(), vec![0xFF, 0, 7]));
        page.click("#close-written");
        page.click_text(".written-file", "log.txt");
        assert_eq!(page.text("#written-dialog .preview"), "ONE t");
        page.click("#add-written");

        let project = page.shared_project();
        assert_eq!(project.files.last(), Some(&File::source("out/log.txt", "ONE t")));
        let (name, zip) = page.download("#download");
        assert_eq!(name, "Copier.zip");
        fs::write(disk.join(&name), zip).unwrap();
        page.open_example("recursion");
        page.add_files(disk, &[&name]);
        page.wait_for("#programs :checked", "Copier 2");
        assert_eq!(page.shared_project(), project);
    });
}

#[test]
fn the_tab_of_the_open_file_is_in_view() {
    let mut project = program("void main() {}");
    project.files.extend((0..20).map(|number| File::source(&format!("Helper{number}.java"), "")));
    let is_in_view = "const [row, tab] = ['#file-tabs', '#file-tabs [aria-selected=true]']
            .map(selector => document.querySelector(selector).getBoundingClientRect());
        return row.left <= tab.left + 1 && tab.right <= row.right + 1;";
    Page::shared(|page| {
        page.open(&project);
        page.click("#new-file");
        page.type_into("#file-name", "notes.txt\n");
        assert_eq!(page.script(is_in_view, json!([])), true);
        page.click("#remove-file");
        assert_eq!(page.script(is_in_view, json!([])), true);
    });
}

#[test]
fn a_link_has_typed_input_only_for_a_position_that_it_can_reach() {
    let source = "void main() throws Exception {
        Files.writeString(Path.of(\"name.txt\"), IO.readln());
        IO.println(IO.readln());
    }";
    let breakpoints = [Place { file: "Main.java".into(), line: 3 }].into();
    let unseeded = Project { breakpoints, ..program(source) };
    let pause = |page: &Page, project: &Project| {
        page.open(project);
        page.press_run();
        page.wait_for("#status", "Waiting for input");
        page.type_into("#input", "Ada\n");
        page.wait_for("#status", "Paused");
        page.wait_for_written("name.txt 3 bytes");
        page.type_into("#input", "not read yet\n");
        page.click("#share");
    };
    Page::shared(|page| {
        pause(page, &unseeded);
        assert!(page.text("#share-position").contains("This run has no seed"));
        page.click("#close-share");
        assert_eq!(page.shared_project(), unseeded);

        let seeded = Project { seed: Some(5), ..unseeded.clone() };
        pause(page, &seeded);
        assert_eq!(page.text("#shared-input"), "Ada\n");
        let link = page.text("#link");
        page.click("#with-position");
        assert!(page.text("#link").ends_with(&Link::encode_with_title(&seeded, "Shared program").unwrap()));
        page.click("#close-share");
        page.open_example("welcome");
        page.follow(link.split_once('#').unwrap().1);
        page.wait_for("#status", "Paused");
        page.wait_for_written("name.txt 3 bytes");
    });
}
