//! Work on an exercise: what is lent to it, what is saved of it, and when its marks hold.

use std::rc::Rc;

use siphon_project::{Attempt, File, Handout, Marks, Project, Work};

fn project(own: &str, test: &str) -> Project {
    let handout = Handout {
        given: vec![File::source("given/Heap.java", "given")],
        tests: vec![File::source("tests/Tests.java", test)],
    };
    let files = vec![File::source("Collector.java", own), File::source("Heap.java", "the student's")];
    Project { files, handout: Rc::new(handout), ..Project::default() }
}

fn attempt() -> Attempt {
    let marks = Marks::new(vec!["lists".into()], &project("code", "test"));
    Attempt { exercise: "copying".into(), hints: 2, marks: Some(marks) }
}

#[test]
fn a_given_file_runs_in_the_place_of_its_namesake() {
    let alone = project("code", "test").standing_alone();
    assert_eq!(
        alone.files,
        [File::source("Collector.java", "code"), File::source("given/Heap.java", "given")]
    );
}

#[test]
fn marks_hold_only_for_the_code_and_the_tests_that_earned_them() {
    let mut same = project("code", "test");
    same.files.reverse();
    same.files.push(File::source("notes.txt", "not checked"));
    assert_eq!(attempt().passed_by(&same), Some(&["lists".to_owned()][..]));
    assert_eq!(attempt().passed_by(&project("other code", "test")), None);
    assert_eq!(attempt().passed_by(&project("code", "other test")), None);
}

#[test]
fn the_attempt_is_saved_under_a_later_version_and_the_handout_is_not() {
    let to_json = |attempt| {
        Work { project: project("code", "test"), attempt, ..Work::default() }.to_json(|_| unreachable!())
    };
    assert!(to_json(None).starts_with(r#"{"version":2,"#));
    let json = to_json(Some(attempt()));
    assert!(json.starts_with(r#"{"version":3,"#));
    let (work, _) = Work::from_json(&json, |_| None).unwrap();
    assert_eq!(work.attempt, Some(attempt()));
    assert_eq!(work.project, Project { handout: Rc::default(), ..project("code", "test") });
}
