//! Each `.ir` file here names a pass, and has a graph before and after it, with `=>` between.
//!
//! With `BLESS=1` in the environment, the second graph is written instead of compared.

mod parser;

use std::path::Path;
use std::{env, fs};

use siphon_optimizing::PIPELINE;
use siphon_optimizing::ir::{Block, Schedule, Value, verify};

/// Gives the name of the pass.
fn check(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let (input, expected) = text.split_once("=>\n").unwrap();
    let (name, graph) = input.split_once("pass ").unwrap().1.split_once('\n').unwrap();
    let mut graph = parser::parse(graph);
    verify(&graph).unwrap_or_else(|fault| panic!("in {path:?}, {fault}"));
    let before = graph.to_string();
    let schedule = Schedule::of(&graph);
    // Class 1 is the only one with a subclass.
    (PIPELINE.iter().find(|pass| pass.name == name).unwrap().run)(&mut graph, &|class, supertype| {
        class == supertype || supertype.as_u32() == 1
    });
    verify(&graph).unwrap_or_else(|fault| panic!("after {path:?}, {fault}"));
    schedule.verify_moves(&graph).unwrap_or_else(|fault| panic!("after {path:?}, {fault}"));
    let after = graph.to_string();
    assert_ne!(before, after, "{path:?} gives the pass nothing to do");
    if env::var_os("BLESS").is_some() {
        fs::write(path, format!("{input}=>\n{after}")).unwrap();
    } else {
        assert!(after == expected, "{path:?} gave:\n{after}");
    }
    name.to_owned()
}

#[test]
fn each_pass_does_what_its_files_say() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/passes"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let tested: Vec<String> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "ir"))
        .map(|path| check(&path))
        .collect();
    for pass in PIPELINE {
        assert!(tested.iter().any(|name| name == pass.name), "no file tests the pass {}", pass.name);
    }
}

#[test]
fn the_verifier_names_each_broken_rule() {
    let cases = [
        (
            "b0(v0: int) x1:\n branch v0, b1, b2\nb1() x1:\n v1: int = add v0, 1\n return v1\nb2() x1:\n return v1",
            "b2 uses v1",
        ),
        ("b0(v0: int) x1:\n guard v0 {v1}\n v1: int = add v0, 1\n return v1", "b0 uses v1"),
        ("b0(v0: int) x1:\n v1: int = add v0, 1\n v1: int = add v0, 1\n return v1", "v1 is defined twice"),
        ("b0(v0: int) x1:\n guard v0\n return", "has no state"),
        ("b0() x1:\n jump b1(1L)\nb1(v0: int) x1:\n return v0", "does not fit the parameters of b1"),
        (
            "b0(v0: int) x1:\n branch v0, b1, b2\nb1() x1:\n jump b2()\nb2() x1:\n return",
            "b0 branches to b2, where paths meet",
        ),
        (
            "b0(v0: int) x1:\n branch v0, b1, b2\nb1() x1:\n jump b3()\nb2() x1:\n jump b4()\nb3() x1:\n jump b4()\nb4() x1:\n jump b3()",
            "has a second way in",
        ),
    ];
    for (text, fault) in cases {
        let found = verify(&parser::parse(text)).unwrap_err();
        assert!(found.contains(fault), "{found}");
    }
}

/// What the verifier says once `v9` has moved to just after the last node of the entry.
fn after_moving(entry: &str, rest: &str) -> Result<(), String> {
    let parameters = "v0: reference, v1: reference, v2: int, v3: long";
    let mut graph =
        parser::parse(&format!("b0({parameters}) x1:\n{entry}\njump b1()\nb1() x1:\n{rest}\nreturn"));
    verify(&graph).unwrap();
    let schedule = Schedule::of(&graph);
    let moved = Value::from_u32(9);
    for block in graph.blocks.values_mut() {
        block.body.retain(|&value| value != moved);
    }
    graph[Block::ENTRY].body.push(moved);
    verify(&graph).unwrap();
    schedule.verify_moves(&graph)
}

#[test]
fn the_verifier_names_the_test_that_a_node_has_overtaken() {
    let field = "v9: int = load[f1:int] v0";
    let cast_of_v1 = "v5: int = instance_of[c2] v1\n guard v5, v1 {}";
    let cases = [
        ("", "guard v0 {}", field, "the guard"),
        ("", "check_store v1, v0 {}", field, "the check_store"),
        (
            "",
            "v5: int = instance_of[c2] v0\n branch v5, b2, b3\nb3() x1:\n return\nb2() x1:",
            field,
            "branch of b1",
        ),
        ("", "v5: int = class_of v0\n v6: int = equal v5, 200\n guard v6 {}", field, "the guard"),
        ("", "v5: int = instance_of[c2] v0\n v6: int = select v0, v5, 1\n guard v6 {}", field, "the guard"),
        ("", "v5: int = is_initialized[c1]\n guard v5 {}", "v9: int = load[f1:int] null", "the guard"),
        ("", "v5: int = equal v3, 0L\n guard_not v5 {}", "v9: long = divide 1L, v3", "the guard_not"),
        (
            "",
            "v5: int = length v0\n v6: int = below v2, v5\n guard v6 {}",
            "v9: int = load[int[]] v0, v2",
            "the guard",
        ),
        ("", "guard v2 {}", "v9: reference = new[c1] {}", "the guard"),
        // The cast of an array says what its elements are, and what has been stored in it.
        ("v4: reference = load[object[]] v1, 0", cast_of_v1, "v9: int = load[f1:int] v4", "the guard"),
        ("check_store v1, v0 {}", cast_of_v1, field, "the guard"),
        (
            "v4: reference = select v2, v0, v1",
            "check_store v1, v0 {}",
            "v9: int = load[f1:int] v4",
            "check_store",
        ),
        (
            "v4: int = class_of v0\n v5: reference = mirror v4",
            "v6: int = length v0\n v7: int = below v2, v6\n guard v7 {}",
            "v9: int = load[f1:int] v5",
            "the guard",
        ),
    ];
    for (entry, test, node, fault) in cases {
        let found = after_moving(entry, &format!("{test}\n{node}")).expect_err(test);
        assert!(found.starts_with("v9 has moved above") && found.contains(fault), "{found}");
    }
}

#[test]
fn a_later_branch_on_the_same_value_is_another_test() {
    let ends = "b3() x1:\n return\nb4() x1:\n return";
    let load = "v9: int = load[f1:int] v0\n branch v0, b3, b4";
    let before =
        format!("b0(v0: reference) x1:\n branch v0, b1, b2\nb2() x1:\n return\nb1() x1:\n {load}\n{ends}");
    let after = parser::parse(&format!("b0(v0: reference) x1:\n {load}\n{ends}"));
    assert_eq!(Schedule::of(&parser::parse(&before)).verify_moves(&after), Ok(()));
}

#[test]
fn a_node_may_overtake_the_tests_of_other_values() {
    for rest in [
        "guard v1 {}\n check_store v0, v1 {}\n v9: int = load[f1:int] v0",
        "v5: int = length v0\n v6: int = below v2, v5\n guard v6 {}\n v9: int = load[int[]] v0, 0",
        "guard v0 {}\n v9: int = length v0",
    ] {
        assert_eq!(after_moving("", rest), Ok(()));
    }
}
