//! A program as a zip, and other zips that users drop on the page.

use siphon_project::{Condition, DiskFile, File, Import, Place, Project, View, zip};

const TIME: i64 = 1_790_000_000;

fn import(path: &str, bytes: Vec<u8>) -> Result<Import, String> {
    let mut refusals = Vec::new();
    let import = Import::of(vec![DiskFile { path: path.into(), bytes }], &mut refusals);
    assert_eq!(refusals, [""; 0]);
    import
}

fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    zip::write(files.iter().map(|(name, text)| (*name, text.as_bytes())), TIME)
}

fn project() -> Project {
    let place = Place { file: "p/Ünï.java".into(), line: 1 };
    let file = |name, bytes| File::from_bytes(name, bytes).unwrap();
    Project {
        files: vec![
            File::source("p/Ünï.java", "void main() {}\n"),
            file("data/a b.csv", b"\xEF\xBB\xBFa;b\r\n"),
            file(".config/empty", b""),
            file("inner.zip", b"\0\xFF"),
            file("Bad.class", b"not a class"),
        ],
        main_class: "Ünï".into(),
        arguments: "\"not closed".into(),
        options: "-Xint".into(),
        input: "Ada\n".into(),
        input_ends: true,
        seed: Some(7),
        breakpoints: [place.clone()].into(),
        conditions: [(place, Condition { expression: "i > 2".into(), hit_count: 3 })].into(),
        view: View::Objects,
        paused_at: None,
        ..Project::default()
    }
}

#[test]
fn a_program_opens_again_as_it_was() {
    let zip = Project { paused_at: Some("1.2".into()), ..project() }.to_zip("Week 3", TIME);
    assert_eq!(
        import("renamed (1).ZIP", zip),
        Ok(Import::Program { title: "Week 3".into(), project: project().into() })
    );
}

/// The file in `version-1/` is never changed: users hold others like it.
#[test]
fn version_1_opens_after_it_was_unpacked_changed_and_packed_again() {
    let zip = zip_of(&[
        ("week/siphon-run/settings.json", include_str!("version-1/settings.json")),
        ("week/siphon-run/arguments", ""),
        ("week/notes.txt", "new"),
        ("week/Main.java", "// changed\r\n"),
        ("week/.DS_Store", ""),
        ("__MACOSX/week/._Main.java", ""),
    ]);
    let files = vec![File::source("Main.java", "// changed\n"), File::source("notes.txt", "new")];
    let project = Project { files, arguments: "one".into(), seed: Some(7), ..Project::default() };
    assert_eq!(
        import("week.zip", zip),
        Ok(Import::Program { title: "Week 3".into(), project: project.into() })
    );
}

#[test]
fn another_zip_is_a_folder_if_it_has_code_and_otherwise_data() {
    let code = zip_of(&[("src/A.java", ""), (".git/HEAD", ""), ("in.txt", "1")]);
    let files = vec![File::source("src/A.java", ""), File::source("in.txt", "1")];
    assert_eq!(import("a.zip", code), Ok(Import::Files(files)));
    let data = zip_of(&[("in.txt", "1")]);
    assert_eq!(
        import("a.zip", data.clone()),
        Ok(Import::Files(vec![File::from_bytes("a.zip", &data).unwrap()]))
    );
}

#[test]
fn the_folder_of_a_program_and_its_data_is_the_working_directory() {
    for (source, data, names) in [
        ("void main() {}", "app/in/a.txt", ["Main.java", "in/a.txt"]),
        ("package app; void main() {}", "app/in/a.txt", ["app/Main.java", "app/in/a.txt"]),
        ("void main() {}", "in/a.txt", ["app/Main.java", "in/a.txt"]),
    ] {
        let files = vec![File::source(names[0], source), File::source(names[1], "")];
        assert_eq!(
            import("a.zip", zip_of(&[(data, ""), ("app/Main.java", source)])),
            Ok(Import::Files(files))
        );
    }
}

#[test]
fn a_zip_that_cannot_be_opened_says_why() {
    let names: Vec<String> = (0..201).map(|number| format!("{number}.java")).collect();
    let many: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "")).collect();
    let settings = "siphon-run/settings.json";
    for (zip, reason) in [
        (b"PK".to_vec(), "a.zip is damaged"),
        (zip_of(&many), "at most 200 files"),
        (zip_of(&[(settings, r#"{"version":2}"#)]), "a later release"),
        (zip_of(&[(settings, "{")]), "settings.json is damaged"),
        (zip_of(&[("a/siphon-run/settings.json", ""), ("b/A.java", "")]), "Add it by itself"),
    ] {
        let message = import("a.zip", zip).unwrap_err();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_damaged_zip_never_gives_other_contents() {
    let whole = project().to_zip("Week 3", TIME);
    for index in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[index] ^= 0x55;
        let import = Import::of(vec![DiskFile { path: "a.zip".into(), bytes }], &mut Vec::new());
        if let Ok(Import::Program { project: opened, .. }) = import {
            let is_true =
                |file: &File| project().file(&file.name).is_none_or(|own| own.bytes() == file.bytes());
            assert!(opened.files.iter().all(is_true), "byte {index}");
        }
    }
}
