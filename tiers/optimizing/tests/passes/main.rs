//! Each `.ir` file here names a pass, and has a graph before and after it, with `=>` between.
//!
//! With `BLESS=1` in the environment, the second graph is written instead of compared.

mod parser;

use std::path::Path;
use std::{env, fs};

use siphon_optimizing::PIPELINE;
use siphon_optimizing::ir::verify;

/// Gives the name of the pass.
fn check(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let (input, expected) = text.split_once("=>\n").unwrap();
    let (name, graph) = input.split_once("pass ").unwrap().1.split_once('\n').unwrap();
    let mut graph = parser::parse(graph);
    verify(&graph).unwrap_or_else(|fault| panic!("in {path:?}, {fault}"));
    let before = graph.to_string();
    // Class 1 is the only one with a subclass.
    (PIPELINE.iter().find(|pass| pass.name == name).unwrap().run)(&mut graph, &|class, supertype| {
        class == supertype || supertype.as_u32() == 1
    });
    verify(&graph).unwrap_or_else(|fault| panic!("after {path:?}, {fault}"));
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
