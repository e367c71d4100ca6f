//! Handing out the source.

use tempfile::TempDir;

use crate::*;

#[test]
fn exporting_again_keeps_the_work() {
    let folder = TempDir::new().unwrap();
    let (folder, copy) = (folder.path(), folder.path().join("copy"));
    write(folder.join("taken/thesis.txt"), "");
    expect(folder, "export taken", 2, &["neither empty nor an earlier export"]);
    expect(folder, "export copy policy template", 0, &["2 of the exercises"]);
    let has = |path: &str| copy.join(path).exists();
    let has_solution =
        || walkdir::WalkDir::new(&copy).into_iter().any(|entry| entry.unwrap().file_name() == "solution");
    assert!(
        has(".devcontainer/devcontainer.json") && has("book/exercises/policy/tests.rs") && !has_solution()
    );
    assert!(has("book/exercises/osr/README.md") && !has("book/exercises/osr/tests.rs"));
    let mut cargo = Command::new(env!("CARGO"));
    assert!(
        cargo
            .args(["tree", "--locked", "-p", "siphon-exercises"])
            .current_dir(&copy)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(Command::new(copy.join("x")).arg("help").output().unwrap().status.success());

    write(copy.join("work/policy/mod.rs"), "mine");
    write(copy.join("book/exercises/policy/hints.md"), "my notes");
    write(copy.join("book/exercises/template/hints.md"), "more notes");
    expect(
        folder,
        "export copy policy calls --solutions control-flow",
        0,
        &["template/hints.md had been changed"],
    );
    let text = |path: &str| fs::read_to_string(copy.join(path)).unwrap();
    assert_eq!(text("work/policy/mod.rs"), "mine");
    assert_eq!(text("book/exercises/policy/hints.md"), "my notes");
    assert_eq!(text("work/.kept/export-1/book/exercises/template/hints.md"), "more notes");
    assert!(!has("book/exercises/template/tests.rs"));
    course_at(&copy, &copy, "continue calls --solution", 0);
    assert!(has("work/calls/arithmetic.rs") && has("work/calls/control.rs") && !has("work/calls/calls.rs"));
}
