//! Inlined subroutines must do what the originals did.

use siphon_classfile::{Code, Condition, FrameTypes, Instruction, verify};

use crate::assembler::Class;
use crate::verifier::Library;

fn inline(source: &str) -> Code {
    let (class, code) = Class::with_method(49, "f(I)V", source).load();
    verify(&class, &Library(&class)).unwrap();
    let code = code.without_subroutines().unwrap();
    FrameTypes::analyze(&class, &class.methods[0], &code).unwrap();
    code
}

/// Runs the few instructions that these tests use, and lists the line of each `iinc` on the way.
fn run(code: &Code, argument: i32) -> Vec<u16> {
    let mut bci = 0;
    let mut lines = Vec::new();
    let mut counter = argument;
    loop {
        let (instruction, next) = code.instruction_at(bci);
        bci = match instruction {
            Instruction::Increment(_, amount) => {
                counter += i32::from(amount);
                lines.push(code.line_number(bci).unwrap());
                next
            }
            Instruction::Goto(target) => target,
            Instruction::IfZero(_, condition, target)
                if (condition == Condition::Equal) == (counter == 0) =>
            {
                target
            }
            Instruction::Switch(switch) => {
                switch.cases.iter().find(|case| case.0 == counter).map_or(switch.default, |case| case.1)
            }
            Instruction::Throw => code.exception_table.iter().find(|row| row.covers(bci)).unwrap().handler,
            Instruction::Return(_) => return lines,
            _ => next,
        };
    }
}

/// In `source`, `mark N` leaves `N` in the trace. Each expected trace is for the next argument from 0 on.
#[track_caller]
fn check(source: &str, expected: &[&[u16]]) {
    let expand = |statement: &str| match statement.split_once("mark ") {
        Some((label, line)) => format!("{label} line {line}; iinc 0 0\n"),
        None => format!("{statement}\n"),
    };
    let code = inline(&source.lines().flat_map(|line| line.split("; ")).map(expand).collect::<String>());
    for (argument, expected) in (0..).zip(expected) {
        assert_eq!(run(&code, argument), *expected, "with {argument}");
    }
}

#[test]
fn each_call_returns_to_its_caller() {
    check("jsr s; mark 1; jsr_w s; mark 2; return; s: astore_1; mark 9; ret 1", &[&[9, 1, 9, 2]]);
}

#[test]
fn nested_subroutines_can_return_from_the_outer_one() {
    let source = "jsr outer; mark 1; jsr outer; return
                  outer: astore_1; jsr inner; mark 2; ret 1
                  inner: astore_2; mark 3; iload_0; ifeq out; ret 2; out: ret 1";
    check(source, &[&[3, 1, 3], &[3, 2, 1, 3, 2]]);
}

#[test]
fn a_jump_can_leave_a_subroutine_and_call_it_again() {
    let source = "again: jsr s; mark 1; return
                  s: astore_1; iload_0; ifeq done; line 2; iinc 0 -1; goto again; done: ret 1";
    check(source, &[&[1], &[2, 1], &[2, 2, 1]]);
}

#[test]
fn exceptions_reach_handlers_inside_and_outside() {
    let source = "a: jsr s; mark 1; jsr s; return
                  s: astore_1; iload_0; ifeq c; b: aconst_null; athrow; c: aconst_null; athrow
                  inside: pop; mark 2; ret 1
                  outside: pop; mark 3; return
                  catch b c inside; catch a outside outside";
    check(source, &[&[3], &[2, 1, 2]]);
}

#[test]
fn a_subroutine_need_not_return() {
    check("jsr s; t: astore_2; mark 2; ret 2; s: pop; mark 1; jsr t; mark 3; return", &[&[1, 2, 3]]);
}

#[test]
fn switches_are_padded_anew() {
    let source = "jsr s; nop; jsr s; return
                  s: astore_1; iload_0; tableswitch other a b; a: mark 1; b: mark 2; ret 1
                  other: iload_0; lookupswitch b -5 a 3 c; c: mark 3; ret 1";
    check(source, &[&[1, 2, 1, 2], &[2, 2], &[2, 2], &[3, 3]]);
}

#[test]
fn jumps_widen_when_the_code_grows() {
    let filler = "nop; ".repeat(20_000);
    let source =
        format!("jsr s; jsr s; end: mark 1; return; s: astore_1; {filler} mark 2; iload_0; ifeq end; ret 1");
    check(&source, &[&[2, 1], &[2, 2, 1]]);
}

#[test]
fn variable_names_follow_their_code() {
    let code = inline("jsr s; jsr s; return; s: astore_1; a: iinc 0 1; b: ret 1; variable 0 n a b");
    for (bci, instruction) in code.instructions() {
        assert_eq!(
            code.local_variable_name(0, bci).is_some(),
            matches!(instruction, Instruction::Increment(..))
        );
    }
}

#[test]
fn other_code_is_left_alone() {
    let (_, code) = Class::with_method(49, "f()V", "bipush 168; return; nop").load();
    assert_eq!(code.clone().without_subroutines(), Ok(code));
}

#[test]
fn exponential_growth_is_refused() {
    let levels: String =
        (0..40).map(|n| format!("s{n}: astore {n}; jsr s{0}; jsr s{0}; ret {n}\n", n + 1)).collect();
    let source = format!("limits 1 41; jsr s0; return; {levels} s40: astore 40; ret 40");
    let (_, code) = Class::with_method(49, "f()V", &source).load();
    assert!(code.without_subroutines().unwrap_err().to_string().starts_with("Method is too complex"));
}
