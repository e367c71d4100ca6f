//! A student's commands.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use tempfile::TempDir;

use crate::*;

#[test]
fn a_student_works_in_rust() {
    let folder = TempDir::new().unwrap();
    let (folder, work) = (folder.path(), folder.path().join("work"));
    expect(folder, "check tempo", 2, &["no exercise called \"tempo\"", "template"]);
    expect(folder, "check template", 1, &["work/template/mod.rs", "Sums::add was not compiled", "0 of 4"]);
    expect(folder, "hint template", 0, &["Hint 1 of"]);
    expect(folder, "hint template", 0, &["Hint 1 of", "Hint 2 of"]);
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
fn a_student_works_in_java() {
    let folder = TempDir::new().unwrap();
    let (folder, work) = (folder.path(), folder.path().join("work"));
    expect(
        folder,
        "check template arithmetic --java",
        1,
        &["work/template/Template.java", "Sums::add", "0 of 1"],
    );
    expect(folder, "check template --rust", 2, &["is in Java", "reset template --rust"]);
    fs::remove_dir_all(work.join("template")).unwrap();

    hand_in_java(&work, "template", Some((TIER, "public class Template implements Tier { int")));
    expect(folder, "check template", 1, &["Template.java:", "error"]);
    hand_in_java(&work, "template", Some(("I32_ADD", "I32_SUB")));
    expect(folder, "check template arithmetic", 1, &["Sums::add(", "expected: ", "actual: "]);
    let shortcut = format!("{TIER} void add(Assembler asm) {{ asm.negate(Kind.INT, null); }}");
    hand_in_java(&work, "template", Some((TIER, &shortcut)));
    expect(folder, "check template arithmetic", 1, &["Template uses siphon.jit.Assembler.negate"]);

    // As an editor on Windows may save it, and with a class that has the name of one of the tests'.
    hand_in_java(&work, "template", Some(("\n", "\r\n")));
    write(work.join("template/Sums.java"), "\u{feff}class Sums { /* é */ }");
    expect(folder, "check template", 0, &["4 of 4"]);
    expect(folder, "continue control-flow", 0, &["your template"]);
    assert!(work.join("control-flow/Sums.java").exists());
    expect(folder, "reset policy", 0, &["the starter"]);
    assert!(!work.join("policy/mod.rs").exists(), "the next exercise is in Java too");

    fs::write(work.join("template/Sums.java"), b"class Sums { /* \xe9 */ }").unwrap();
    expect(folder, "check template", 2, &["Sums.java is not UTF-8"]);
}
