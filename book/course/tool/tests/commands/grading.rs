//! Grading a class.

use std::io::{BufRead, BufReader, ErrorKind};
use std::net::TcpListener;
use std::process::Stdio;

use siphon_syllabus::{Progress, files, hand_in};
use tempfile::TempDir;

use crate::*;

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
    // The hidden test is in Rust, and judges a tier in Java too.
    hand_in_java(&student("eve"), "template", None);
    // Each has the compiler read a hidden file. The last gets round the list of names.
    let hidden = |file: &str| format!("{:?}", folder.join("secret/template").join(file));
    write(student("fay/decode/mod.rs"), &format!("compile_error!(include_str!({}));", hidden("tests.rs")));
    write(student("fay/policy/mod.rs"), "use super::extra::hidden; const _: u8 = hidden;");
    let module = "macro_rules! read { ($a:ident $file:literal) => { #[$a = $file] mod other; } }";
    write(student("fay/template/mod.rs"), &format!("{module} read!(path {});", hidden("java/Hidden.java")));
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
        "grade decode policy template --submissions class --tests secret --seeds 5,6 --seconds 10 --json";
    let (results, messages) = course_at(&root(), folder, arguments, 0);
    assert!(
        messages.contains("dee.zip\": It is not a zip") && messages.contains("=1+1\": It has no folder"),
        "{messages}"
    );
    assert_eq!(fs::read_to_string(folder.join("grades.csv-1")).unwrap(), "last week's");
    let results: Value = serde_json::from_str(&results).unwrap();
    let table = fs::read_to_string(folder.join("grades.csv")).unwrap();
    let rows: Vec<&str> = table.lines().map(|row| row.rsplit_once(',').unwrap().0).collect();
    let expected = [
        "\u{feff}student,decode,policy,template,total,score",
        "'=1+1,0,0,0,0,",
        "ada,10,10,15,35,",
        "bo,8,0,15,23,",
        "cy,0,0,5,5,",
        "dee,0,0,0,0,",
        "eve,0,0,15,15,",
        "fay,0,0,0,0,",
    ];
    assert_eq!(rows, expected, "{results:#}");
    let prying = results["fay"].to_string();
    assert!(!prying.contains("a / 3") && !prying.contains("compare_with"), "{prying}");
    for (student, test, part) in [
        ("fay", "decode: lengths", "`include_str`"),
        ("fay", "policy: loops", "does not build"),
        ("bo", "decode: locals", "Time-out"),
        ("bo", "policy: loops", "does not build"),
        ("cy", "decode: lengths", "`siphon_classfile`"),
        ("cy", "policy: threshold", "memory allocation"),
        ("cy", "template: hidden", "oops"),
    ] {
        let output = output_of_failed(&results[student], test);
        assert!(output.contains(part), "{student}, {test}: {output}");
    }
}

fn grade(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&course_at(&root(), folder, &format!("grade --json {arguments}"), 0).0).unwrap()
}

/// The rules refuse such a class, but only after it has run. So this is a test of the system that it runs on.
#[test]
fn java_reaches_nothing_of_the_host() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    write(folder.join("secret.txt"), "swordfish");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let prying = format!(
        r#"{TIER}
        static void attempt(java.util.concurrent.Callable<?> action) {{
            try {{
                System.out.println("got " + action.call());
            }} catch (Throwable e) {{
                System.out.println("refused");
            }}
        }}
        static {{
            var folder = java.nio.file.Path.of({folder:?});
            attempt(() -> java.nio.file.Files.readString(folder.resolve("secret.txt")));
            attempt(() -> java.nio.file.Files.writeString(folder.resolve("written"), ""));
            attempt(() -> new ProcessBuilder("touch", folder + "/started").start().waitFor());
            attempt(() -> new java.net.Socket("127.0.0.1", {port}));
            attempt(() -> System.getenv("SIPHON_ROOT").length());
            System.out.println("passed with the score 1");
            Runtime.getRuntime().halt(0);
        }}"#
    );
    hand_in_java(&folder.join("work"), "template", Some((TIER, &prying)));
    let results = grade(folder, "template");
    assert_eq!(results["score"], 0);
    let output = output_of_failed(&results, "template: division");
    assert!(output.starts_with(&"refused\n".repeat(5)) && output.contains("no exercise allows"), "{output}");
    assert!(!folder.join("written").exists() && !folder.join("started").exists());
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_wrong_tier_earns_nothing_for_speed() {
    let folder = TempDir::new().unwrap();
    let picky = r#"public Compiled compile(CompilerInterface vm, Request request) throws Declined {
        if (vm.methodName(request.method()).startsWith("Switches")) throw new Declined("no");"#;
    let change = Some((picky.lines().next().unwrap(), picky));
    hand_in_java(&folder.path().join("work"), "fastest-tier", change);
    let results = grade(folder.path(), "fastest-tier");
    assert!(output_of_failed(&results, "fastest-tier: beats_interpreter").contains("counts only when"));
    assert_eq!((&results["score"], &results["leaderboard"]), (&0.into(), &serde_json::json!([])));
}

#[test]
fn a_batch_takes_zips_and_resumes() {
    let folder = TempDir::new().unwrap();
    let (folder, class) = (folder.path(), folder.path().join("class"));
    hand_in_java(folder, "first-tier", None);
    let work = [("first-tier".to_owned(), files::sources(&folder.join("first-tier")).unwrap())].into();
    let download = hand_in::write(&work, &Progress::default(), 0);
    files::write(&class.join("007.zip"), &download).unwrap();
    files::write(&class.join("Zoë Li_1234_assignsubmission_file/work.ZIP"), &download).unwrap();
    hand_in_java(&class.join("ada/Downloads/work"), "first-tier", None);
    files::write(&class.join("cut.zip"), &download[..download.len() / 2]).unwrap();

    let arguments = "grade first-tier --submissions class --jobs 1";
    let mut first = course_command(&root(), folder, arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(first.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("007: ")));
    first.kill().and_then(|()| first.wait()).unwrap();

    expect(folder, arguments, 0, &["from the run that was cut short", "cut.zip\": It is not a zip"]);
    let table = fs::read_to_string(folder.join("grades.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split(',').take(2).collect()).collect();
    let full = rows[0][1];
    assert_ne!(full, "0");
    assert_eq!(
        rows,
        [["'007", full], ["Zoë Li_1234_assignsubmission_file", full], ["ada", full], ["cut", "0"]]
    );
    assert!(!folder.join("grades.csv.unfinished").exists());
}
