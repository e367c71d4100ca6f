//! The natives of `siphon.jit`. Each copies its arguments, makes one call of the Rust API, and copies the result.

mod assembler;
mod bytecode;
mod frame_protocol;
mod graph;
mod output;
mod questions;
mod sites;

use siphon_core::compiler::CompilerInterface;
use siphon_core::{Natives, Result, Throw, Vm};

use crate::bridge;
use crate::values::{Position, TICKS_PER_STEP, illegal_state};
use crate::work::{Work, Writing};

/// About how many bytes of Wasm one call writes.
const BYTES_PER_CALL: usize = 8;

pub(crate) fn register_questions(natives: &mut Natives) {
    questions::register(natives.class("siphon/jit/Questions"));
    bytecode::register(natives.class("siphon/jit/Bytecode"));
}

pub(crate) fn register(natives: &mut Natives) {
    register_questions(natives);
    output::register(natives.class("siphon/jit/CompilerInterface"));
    assembler::register(natives.class("siphon/jit/Assembler"));
    frame_protocol::register(natives.class("siphon/jit/FrameProtocol"));
    graph::register(natives.class("siphon/jit/ir/Graph"));
}

/// `natives!(class, lender, |what it lends| MODE { "name"(argument: Type) => body; })`
///
/// A native that is `giving` has its body's value as its result. One that is `chaining` returns its receiver, and one
/// that is `doing` is void. A body may use `?`.
macro_rules! natives {
    ($class:ident, $lender:ident, $lent:tt $mode:ident {
        $($name:literal($($argument:ident: $type:ty),*) => $body:expr;)*
    }) => {$(
        $class.untyped($name, |vm, values| {
            use $crate::values::Java;
            #[allow(irrefutable_let_patterns, reason = "some take no arguments")]
            let &[.., $($argument),*] = values else { unreachable!("{} has its parameters", $name) };
            $(let $argument = <$type>::from_java(vm, $argument)?;)*
            natives!(@$mode vm, values, $lender, $lent, $body)
        });
    )*};
    (@giving $vm:ident, $values:ident, $lender:ident, ($($lent:pat_param),*), $body:expr) => {
        $lender($vm, |$($lent),*| Ok($body)).map(|result| result.to_java($vm))
    };
    (@doing $vm:ident, $values:ident, $lender:ident, ($($lent:pat_param),*), $body:expr) => {
        $lender($vm, |$($lent),*| { $body; Ok(()) }).map(|()| ().to_java($vm))
    };
    (@chaining $vm:ident, $values:ident, $lender:ident, $lent:tt, $body:expr) => {
        natives!(@doing $vm, $values, $lender, $lent, $body).map(|_| $values[0])
    };
}

use natives;

/// Makes a lender that gives a result out of one that cannot, which keeps the large part of it from being copied for
/// each native.
macro_rules! lender {
    ($name:ident($($argument:ident: $type:ty),*) $inner:expr) => {
        fn $name<T>(vm: &mut Vm, action: impl FnOnce($($type),*) -> Result<T>) -> Result<T> {
            let mut action = Some(action);
            let mut result = None;
            $inner(vm, &mut |$($argument),*| {
                result = Some(action.take().expect("it is called once")($($argument),*)?);
                Ok(())
            })?;
            Ok(result.expect("the action has run"))
        }
    };
}

lender!(asking(vm: &mut CompilerInterface) lend_questions);
lender!(compiling(work: &mut Work, vm: &mut CompilerInterface) lend_work);
lender!(steering(writing: &mut Writing, vm: &mut CompilerInterface) |vm, action| lend_writing(vm, false, action));
lender!(writing(writing: &mut Writing, vm: &mut CompilerInterface) |vm, action| lend_writing(vm, true, action));

/// For a native that needs only the VM.
fn reading<T>(vm: &mut Vm, action: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    action(vm)
}

fn lend_questions(vm: &mut Vm, action: &mut dyn FnMut(&mut CompilerInterface) -> Result<()>) -> Result<()> {
    vm.charge_errand(TICKS_PER_STEP);
    vm.with_interface(action)
}

fn lend_work(
    vm: &mut Vm,
    action: &mut dyn FnMut(&mut Work, &mut CompilerInterface) -> Result<()>,
) -> Result<()> {
    if !vm.is_compiling_in_java() {
        return Err(illegal_state(
            "this works only during a compilation, on the thread that called the plug-in",
        ));
    }
    let bridge = bridge(vm);
    lend_questions(vm, &mut |answers| action(&mut bridge.work.borrow_mut(), answers))
}

/// If the action `adds_code`, the current block must be open.
fn lend_writing(
    vm: &mut Vm,
    adds_code: bool,
    action: &mut dyn FnMut(&mut Writing, &mut CompilerInterface) -> Result<()>,
) -> Result<()> {
    let bridge = bridge(vm);
    let mut work = bridge.work.borrow_mut();
    if work.request.is_some() && !vm.is_compiling_in_java() {
        return Err(illegal_state("only the thread that called compile may write its code"));
    }
    let writing = work.writing_mut()?;
    let author = author(vm);
    writing.grow(BYTES_PER_CALL)?;
    if adds_code {
        writing.begin_code(author)?;
    }
    let outcome = lend_questions(vm, &mut |answers| action(writing, answers));
    writing.note_new_blocks(author);
    outcome
}

/// The innermost call in the plug-in's own code.
fn author(vm: &Vm) -> Option<Position> {
    let frame = vm.frames(vm.current_thread()).find(|frame| !vm.is_library_method(frame.method))?;
    Some((frame.method, frame.bci))
}

fn require(condition: bool, complaint: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(Throw::illegal_argument(complaint)) }
}
