//! Structuring must not change where control goes. So each test walks a graph, runs the Wasm made from it
//! with the same decisions, and compares the blocks visited.

use fastrand::Rng;
use wasm_encoder::{Function, InstructionSink, ValType};
use wasmparser::{BinaryReader, FunctionBody, Operator};

use super::{Block, Exit, Graph, Label, Likelihood};

const STEPS: usize = 200;

/// Block `n + 1` has the targets `edges[n]`, and the entry jumps to block 1. In the code, `call n` stands for
/// visiting block `n`, and `global.get n` for a decision below `n`.
fn graph(edges: &[&[usize]]) -> Graph {
    let mut graph = Graph::new();
    graph[Label::ENTRY].exit = Exit::Jump(Label(1));
    for (number, targets) in (1..).zip(edges) {
        let mut code = Vec::new();
        InstructionSink::new(&mut code).call(number);
        if targets.len() > 1 {
            InstructionSink::new(&mut code).global_get(targets.len() as u32);
        }
        let exit = match **targets {
            [] => Exit::Return,
            [target] => Exit::Jump(Label(target)),
            [zero, one] => Exit::Branch([Label(one), Label(zero)], Likelihood::Unlikely),
            _ => Exit::Table(targets.iter().copied().map(Label).collect()),
        };
        graph.add(Block { code, exit, marks: Vec::new() });
    }
    graph
}

fn walk(edges: &[&[usize]], mut random: Rng) -> Vec<usize> {
    let next = |&block: &usize| match edges[block - 1] {
        [] => None,
        [target] => Some(*target),
        targets => Some(targets[random.usize(..targets.len())]),
    };
    std::iter::successors(Some(1), next).take(STEPS).collect()
}

fn run(code: &[Operator], mut random: Rng) -> Vec<usize> {
    // Where a branch to each construct goes, and the constructs around each instruction.
    let mut destination = vec![0; code.len()];
    let mut enclosing = Vec::new();
    let mut open = Vec::new();
    for (position, operator) in code.iter().enumerate() {
        enclosing.push(open.clone());
        match operator {
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => open.push(position),
            Operator::End if let Some(start) = open.pop() => {
                destination[start] =
                    if matches!(code[start], Operator::Loop { .. }) { start } else { position };
            }
            _ => {}
        }
    }
    let mut visited = Vec::new();
    let mut position = 0;
    let mut top = 0;
    let mut selector = 0;
    while visited.len() < STEPS {
        let around = &enclosing[position];
        let branch = |distance: u32| destination[around[around.len() - 1 - distance as usize]];
        match &code[position] {
            Operator::Call { function_index } => visited.push(*function_index as usize),
            Operator::GlobalGet { global_index } => top = random.usize(..*global_index as usize),
            Operator::I32Const { value } => top = *value as usize,
            Operator::LocalSet { .. } => selector = top,
            Operator::LocalGet { .. } => top = selector,
            Operator::If { .. } if top == 0 => position = destination[position],
            Operator::BrIf { relative_depth } if top != 0 => position = branch(*relative_depth),
            Operator::Br { relative_depth } => position = branch(*relative_depth),
            Operator::BrTable { targets } => {
                position = branch(targets.targets().nth(top).map_or(targets.default(), Result::unwrap));
            }
            Operator::Return => break,
            Operator::Unreachable => panic!("control fell off the end"),
            _ => {}
        }
        position += 1;
    }
    visited
}

/// Gives the control instructions that were written.
fn check(edges: &[&[usize]]) -> String {
    written(edges, true);
    written(edges, false)
}

fn written(edges: &[&[usize]], marks_slow_paths: bool) -> String {
    let mut function = Function::new([(1, ValType::I32)]);
    let (hints, _) = graph(edges).structure(&mut function, 0, marks_slow_paths);
    let bytes = function.into_raw_body();
    let is_branch = |offset: u32| matches!(bytes[offset as usize], 0x04 | 0x0d);
    assert!(hints.iter().all(|hint| is_branch(hint.branch_func_offset)), "a hint is not at an if or a br_if");
    let reader = FunctionBody::new(BinaryReader::new(&bytes, 0)).get_operators_reader().unwrap();
    let code: Vec<Operator> = reader.into_iter().map(Result::unwrap).collect();
    for seed in 0..8 {
        assert_eq!(run(&code, Rng::with_seed(seed)), walk(edges, Rng::with_seed(seed)), "in {edges:?}");
    }
    let word = |operator: &Operator| match operator {
        Operator::Call { function_index } => Some(function_index.to_string()),
        Operator::GlobalGet { .. } | Operator::Unreachable => None,
        _ => format!("{operator:?}").split(' ').next().map(str::to_lowercase),
    };
    code[..code.len() - 1].iter().filter_map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_part_of_a_slow_path_that_comes_back_has_a_hint() {
    let edges: &[&[usize]] = &[&[5, 2], &[3, 4], &[5], &[], &[]];
    assert_eq!(
        written(edges, true),
        "block 1 if 2 if 4 return end block i32const brif end 3 br end end 5 return"
    );
}

#[test]
fn a_diamond_is_a_block_around_an_if() {
    assert_eq!(check(&[&[2, 3], &[4], &[4], &[]]), "block 1 if 3 br end 2 end 4 return");
}

#[test]
fn a_backward_edge_makes_a_loop() {
    assert_eq!(check(&[&[2], &[3, 2], &[]]), "1 loop 2 brif 3 return end");
}

#[test]
fn unreachable_blocks_are_left_out() {
    assert_eq!(check(&[&[3], &[3], &[]]), "1 3 return");
}

#[test]
fn a_cycle_with_two_entries_gets_a_dispatcher() {
    assert!(check(&[&[2, 3], &[3, 4], &[2], &[]]).contains("brtable"));
}

#[test]
fn entering_a_nest_at_its_inner_loop_needs_no_dispatcher() {
    assert!(!check(&[&[3], &[3, 5], &[4, 2], &[3], &[]]).contains("brtable"));
}

#[test]
fn a_long_chain_needs_no_deep_recursion() {
    let edges: Vec<Vec<usize>> = (1..=50_000).map(|block| vec![block + 1]).chain([vec![]]).collect();
    check(&edges.iter().map(Vec::as_slice).collect::<Vec<_>>());
}

#[test]
fn random_graphs_keep_their_paths() {
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let count = 1 + random.usize(..14);
        let targets =
            |_| (0..[0, 1, 1, 2, 2, 2, 2, 4][random.usize(..8)]).map(|_| 1 + random.usize(..count)).collect();
        let edges: Vec<Vec<usize>> = (0..count).map(targets).collect();
        check(&edges.iter().map(Vec::as_slice).collect::<Vec<_>>());
    }
}
