//! The commands, as a student and a lecturer use them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..").canonicalize().unwrap()
}

fn course_command(root: &Path, folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_siphon-course"));
    command.args(arguments.split(' ')).current_dir(folder);
    command.env("SIPHON_ROOT", root).env("SIPHON_WORK", folder.join("work"));
    command
}

/// Gives standard output, and then both streams.
#[track_caller]
fn course_at(root: &Path, folder: &Path, arguments: &str, exit_code: i32) -> (String, String) {
    let output = course_command(root, folder, arguments).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let both = format!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.status.code(), Some(exit_code), "{arguments}:\n{both}");
    (stdout, both)
}

#[track_caller]
fn expect(folder: &Path, arguments: &str, exit_code: i32, parts: &[&str]) {
    let (_, text) = course_at(&root(), folder, arguments, exit_code);
    for part in parts {
        assert!(text.contains(part), "{arguments} should say {part:?}:\n{text}");
    }
}

fn write(path: PathBuf, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Puts a solution in `work`, with one piece of its text changed.
fn hand_in(work: &Path, exercise: &str, change: Option<(&str, &str)>) {
    let mut changed = change.is_none();
    for entry in fs::read_dir(root().join("book/exercises").join(exercise).join("solution")).unwrap() {
        let entry = entry.unwrap();
        let text = fs::read_to_string(entry.path()).unwrap();
        let new = change.map_or(text.clone(), |(old, new)| text.replace(old, new));
        changed |= new != text;
        write(work.join(exercise).join(entry.file_name()), &new);
    }
    assert!(changed, "the solution of {exercise} has no {change:?}");
}

const LOCAL: &str = "-> Option<u16> {";
const ENDLESS: Option<(&str, &str)> = Some((LOCAL, "-> Option<u16> { while !code.is_empty() {}"));
const INVALID: Option<(&str, &str)> = Some(("Operator::Add => I32Add", "Operator::Add => I64Add"));

#[test]
fn a_student_works_through_an_exercise() {
    let folder = TempDir::new().unwrap();
    let (folder, work) = (folder.path(), folder.path().join("work"));
    expect(folder, "check tempo", 2, &["no exercise called \"tempo\"", "template"]);
    expect(folder, "check template", 1, &["work/template/mod.rs", "Sums::add was not compiled", "0 of 4"]);
    expect(folder, "hint template", 0, &["Hint 1 of 4"]);
    expect(folder, "hint template", 0, &["Hint 1 of 4", "Hint 2 of 4"]);
    expect(folder, "continue control-flow", 2, &["no work on template"]);

    hand_in(&work, "template", Some(("Operator::Add => I32Add", "Operator::Add => I32Sub")));
    expect(folder, "check template arithmetic", 1, &["Sums::add(", "expected: ", "actual: "]);
    hand_in(&work, "template", INVALID);
    expect(folder, "check template arithmetic", 1, &["Sums::add", "--> I64Add", "type mismatch"]);
    // As an editor on Windows may save it.
    hand_in(&work, "template", Some(("\n", "\r\n")));
    write(
        work.join("template/mod.rs"),
        &format!("\u{feff}{}", fs::read_to_string(work.join("template/mod.rs")).unwrap()),
    );
    expect(folder, "check template", 0, &["4 of 4"]);
    expect(folder, "list", 0, &["template        done"]);

    expect(folder, "continue control-flow", 0, &["your template"]);
    assert!(work.join("control-flow/arithmetic.rs").exists());
    expect(folder, "reset template", 0, &["template-1"]);
    assert!(
        work.join(".kept/template-1/arithmetic.rs").exists() && !work.join("template/arithmetic.rs").exists()
    );
    expect(folder, "list", 0, &["template        not started"]);

    // The restored files are older than the last build.
    expect(folder, "check template arithmetic", 1, &["0 of 1"]);
    fs::remove_dir_all(work.join("template")).unwrap();
    fs::rename(work.join(".kept/template-1"), work.join("template")).unwrap();
    expect(folder, "check template arithmetic", 0, &["1 of 1"]);

    write(folder.join("mine.rs"), "mine");
    fs::create_dir(work.join("policy")).unwrap();
    std::os::unix::fs::symlink(folder.join("mine.rs"), work.join("policy/mod.rs")).unwrap();
    expect(folder, "check policy", 2, &["mod.rs is a link"]);
    assert_eq!(fs::read_to_string(folder.join("mine.rs")).unwrap(), "mine");
}

#[test]
fn watching_checks_again_after_a_save() {
    let folder = TempDir::new().unwrap();
    let mut command = course_command(&root(), folder.path(), "check policy --watch");
    let mut watcher = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut totals = lines.filter(|line| line.ends_with("tests passed"));
    let before = totals.next();
    hand_in(&folder.path().join("work"), "policy", None);
    let after = totals.next();
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!([before.unwrap(), after.unwrap()], ["0 of 4 tests passed", "4 of 4 tests passed"]);
}

#[test]
fn the_doctor_names_a_missing_tool_and_its_fix() {
    let output = Command::new(root().join("x")).arg("doctor").env("CHROMEDRIVER", "absent").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("ok       A JDK 25") && text.contains("MISSING  chromedriver"), "{text}");
    assert!(text.contains("apt-get install chromium"), "{text}");
}

#[test]
fn a_browser_ends_an_endless_loop() {
    let folder = TempDir::new().unwrap();
    hand_in(&folder.path().join("work"), "decode", ENDLESS);
    expect(folder.path(), "check decode locals --browser --seconds 3", 1, &["FAILED  locals", "Time-out"]);
}

#[test]
fn a_broken_exercise_costs_itself_alone() {
    let folder = TempDir::new().unwrap();
    let (folder, student) = (folder.path(), |name: &str| folder.path().join("class").join(name));
    for name in ["decode", "policy", "template"].iter() {
        hand_in(&student("ada/work"), name, None);
    }
    // Her own version of the tests is not used.
    write(student("ada/book/exercises/policy/tests.rs"), "nonsense");

    hand_in(&student("bo"), "decode", ENDLESS);
    hand_in(&student("bo"), "policy", Some(("let needed", "let let needed")));
    // It prints half a line, and names itself by the path that it has in `check`.
    let in_check = "print!(\"so far\"); use crate::exercise_0::work::arithmetic as _; let divisor =";
    hand_in(&student("bo"), "template", Some(("let divisor =", in_check)));

    hand_in(&student("cy"), "decode", Some(("use std::", "use siphon_classfile::Code; use std::")));
    hand_in(&student("cy"), "policy", Some(("let needed", "let _all = vec![1u8; 3 << 30]; let needed")));
    hand_in(
        &student("cy"),
        "template",
        Some(("let divisor =", "if t.bci < 9999 { panic!(\"oops\") } let divisor =")),
    );
    write(student("=1+1/notes.txt"), "");
    write(student("dee.zip"), "");
    write(folder.join("grades.csv"), "last week's");

    write(folder.join("secret/template/tests.toml"), "[[test]]\r\nname = \"hidden\"\r\npoints = 5\r\n");
    write(
        folder.join("secret/template/java/Hidden.java"),
        "class Hidden { static int f(int a) { return a / 3; } }",
    );
    let test = "pub async fn hidden(exam: &mut siphon_kit::Exam) -> siphon_kit::Check {
        exam.compare_with_interpreter(\"Hidden\", \"template\").await
    }";
    write(folder.join("secret/template/tests.rs"), test);

    let arguments =
        "grade decode policy template --submissions class --tests secret --seeds 5,6 --seconds 15 --json";
    let (results, messages) = course_at(&root(), folder, arguments, 0);
    assert!(
        messages.contains("dee.zip\" is not a folder") && messages.contains("=1+1\" has no folder"),
        "{messages}"
    );
    assert_eq!(fs::read_to_string(folder.join("grades.csv-1")).unwrap(), "last week's");
    let results: Value = serde_json::from_str(&results).unwrap();
    let table = fs::read_to_string(folder.join("grades.csv")).unwrap();
    let rows: Vec<&str> = table.lines().map(|row| row.rsplit_once(',').unwrap().0).collect();
    let expected = [
        "student,decode,policy,template,total,score",
        "'=1+1,0,0,0,0,",
        "ada,10,10,15,35,",
        "bo,8,0,15,23,",
        "cy,0,0,5,5,",
    ];
    assert_eq!(rows, expected, "{results:#}");
    for (student, test, part) in [
        ("bo", "decode: locals", "Time-out"),
        ("bo", "policy: loops", "does not build"),
        ("cy", "decode: lengths", "`siphon_classfile`"),
        ("cy", "policy: threshold", "memory allocation"),
        ("cy", "template: hidden", "oops"),
    ] {
        let tests = results[student]["tests"].as_array().unwrap();
        let found = tests.iter().find(|found| found["name"] == test).unwrap();
        assert!(found["score"] == 0 && found["output"].as_str().unwrap().contains(part), "{found:#}");
    }
}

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
