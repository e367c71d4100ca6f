//! Files as they come from a user's disk, and javac's messages about them.

use siphon_project::{File, Place, Problem, Project};

#[test]
fn a_source_is_the_same_however_its_lines_end() {
    let clean = File::source("A.java", "// é\nclass A {}\n");
    for saved in ["// é\nclass A {}\n", "\u{FEFF}// é\r\nclass A {}\r\n", "// é\rclass A {}\r"] {
        assert_eq!(File::import("A.java", saved.as_bytes()).as_ref(), Ok(&clean));
    }
}

#[test]
fn a_file_that_is_of_no_use_says_why() {
    let large = vec![b' '; 1_000_001];
    for (name, bytes, reason) in [
        ("A.java", &b"// caf\xE9"[..], "A.java is not in UTF-8"),
        ("A.java", b"c\0l\0a\0s\0s\0", "A.java is not in UTF-8"),
        ("A.java", &large, "A.java is larger than 1 MB"),
        ("A.class", b"class A {}", "A.class cannot be loaded"),
        ("a.jar", b"PK", "a.jar is damaged"),
    ] {
        let message = File::import(name, bytes).unwrap_err();
        assert!(message.starts_with(reason), "{message}");
    }
}

#[test]
fn breakpoints_go_with_their_file() {
    let place = |file: &str| Place { file: file.into(), line: 1 };
    let files = vec![File::source("A.java", ""), File::source("B.java", "")];
    let mut project =
        Project { files, breakpoints: [place("A.java"), place("B.java")].into(), ..Project::default() };
    assert!(project.rename_file("A.java", "B.java").is_err());
    project.rename_file("A.java", "p/C.java").unwrap();
    let removal = project.remove_file("B.java").unwrap();
    assert_eq!(project.breakpoints, [place("p/C.java")].into());
    assert_eq!(project.undo(&removal), Ok(None));
    assert_eq!(project.breakpoints, [place("B.java"), place("p/C.java")].into());
}

#[test]
fn a_data_file_keeps_its_bytes_until_it_is_edited_and_its_line_ends_after_that() {
    let large = vec![b'x'; 1_000_001];
    for bytes in [&b""[..], b"\xEF\xBB\xBFa\r\nb\nc\r", b"caf\xE9", b"a\0b\0", &large] {
        let mut file = File::import("data/a.csv", bytes).unwrap();
        file.edit(&file.text_to_edit().unwrap_or_default());
        assert_eq!(file.bytes(), bytes);
    }
    let mut file = File::import("a.csv", b"\xEF\xBB\xBFa\r\n").unwrap();
    assert_eq!(file.text_to_edit().unwrap(), "a\n");
    file.edit("a\nb\n");
    assert_eq!(file.bytes(), b"\xEF\xBB\xBFa\r\nb\r\n");
}

#[test]
fn the_files_of_a_program_could_lie_on_a_disk() {
    let mut project = Project { files: vec![File::source("data/a.txt", "")], ..Project::default() };
    for (name, reason) in [
        ("data", "already a folder"),
        ("data/a.txt/b", "cannot be the folder"),
        ("/etc/a", "not a plain name"),
        ("a.jar", "the file is text"),
        ("siphon-run/arguments", "is taken"),
    ] {
        let message = project.add_file(File::source(name, "")).unwrap_err();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn undoing_a_replacement_keeps_later_edits() {
    let mut project = Project { files: vec![File::source("a.txt", "first")], ..Project::default() };
    let removal = project.put_files(vec![File::source("a.txt", "second")], &mut Vec::new()).unwrap();
    assert_eq!(project.clone().undo(&removal), Ok(None));
    project.files[0].edit("third");
    let displaced = project.undo(&removal).unwrap().unwrap();
    assert_eq!(project.files[0].text(), Some("first"));
    assert_eq!(project.undo(&displaced), Ok(None));
    assert_eq!(project.files[0].text(), Some("third"));
}

#[test]
fn javacs_messages_are_placed() {
    let printed = "\
p/A.java:3: error: cannot find symbol
B.java:9: error: this is a line of source
    ^
  symbol:   class java
A.java:1: warning: [removal] stop() has been deprecated
stop();
^
Note: Some input files use unchecked or unsafe operations.
1 error
";
    let problems = Problem::all_in(printed);
    let found: Vec<_> = problems
        .iter()
        .map(|each| (&*each.file, each.line, each.column, each.is_error, &*each.message))
        .collect();
    assert_eq!(
        found,
        [
            ("p/A.java", 3, 4, true, "cannot find symbol\n  symbol:   class java"),
            ("A.java", 1, 0, false, "[removal] stop() has been deprecated"),
        ]
    );
}
