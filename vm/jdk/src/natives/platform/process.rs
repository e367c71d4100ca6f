//! This process and those that it starts. A host that knows of others replaces the inquiries.

use siphon_core::{Natives, Ref, Result, Throw, Vm};

use crate::Environment;
use crate::environment::{os, resources};
use crate::os::{Descriptor, Direction, Errno, Spawn};

// Answers that `ProcessHandleImpl` knows.
const NOT_A_CHILD: i32 = -2;
const START_TIME_UNKNOWN: i64 = 0;
const NOT_ALIVE: i64 = -1;

pub(super) fn register(natives: &mut Natives) {
    natives.class("java/lang/ProcessEnvironment").native("environ", environment);
    natives
        .class("java/lang/ProcessHandleImpl")
        .nothing(&["initNative"])
        .native("getCurrentPid0", |vm: &mut Vm| i64::from(os(vm).facts().process_id))
        .native("isAlive0", start_time)
        .native("waitForProcessExit0", wait_for_exit)
        .native("destroy0", destroy)
        .native("parent0", |_: &mut Vm, _process: i64, _start_time: i64| NOT_ALIVE)
        .native("getProcessPids0", |_: &mut Vm, _: i64, _: Ref, _: Ref, _: Ref| Err::<i32, _>(no_others()));
    // Each of its facts is optional.
    natives.class("java/lang/ProcessHandleImpl$Info").nothing(&["initIDs", "info0"]);
    natives.class("java/lang/ProcessImpl").nothing(&["init"]).native("forkAndExec", start);
}

/// Names and values by turns.
fn environment(vm: &mut Vm) -> Ref {
    let os = os(vm);
    let texts = os.facts().environment.iter().flat_map(|(name, value)| [name, value]);
    let arrays: Vec<Ref> = texts.map(|text| vm.new_array_from(text)).collect();
    let byte_array = vm.library_class("[B");
    vm.new_array_of(byte_array, &arrays)
}

#[expect(clippy::too_many_arguments, reason = "the library chose them")]
fn start(
    vm: &mut Vm,
    _this: Ref,
    _mechanism: i32,
    _helper: Ref,
    program: Ref,
    arguments: Ref,
    _argument_count: i32,
    environment: Ref,
    _variable_count: i32,
    directory: Ref,
    streams: Ref,
    merge_errors: bool,
) -> Result<i32> {
    let [program, arguments, environment, directory] = [program, arguments, environment, directory]
        .map(|block| block.to_option().map(|block| vm.elements::<u8>(block)));
    let stream = |index| Some(Descriptor(vm.element(streams, index))).filter(|file| file.0 != -1);
    let request = Spawn {
        program: program.iter().flat_map(|block| c_strings(block)).next().unwrap_or_default(),
        arguments: arguments.iter().flat_map(|block| c_strings(block)).collect(),
        environment: environment.as_ref().map(|block| c_strings(block).collect()),
        directory: directory.iter().flat_map(|block| c_strings(block)).next(),
        streams: [0, 1, 2].map(stream),
        merge_errors,
    };
    let child = os(vm).spawn(&request).map_err(|errno| {
        Throw::new("java/io/IOException", format!("Exec failed, error: {} ({errno}) ", errno.0))
    })?;
    for (index, pipe) in (0..).zip(child.pipes) {
        vm.set_element(streams, index, pipe.map_or(-1, |pipe| pipe.0));
    }
    resources(vm).children.borrow_mut().insert(child.process_id.into(), Some(child.exit));
    Ok(child.process_id as i32)
}

/// The strings of a block in which a zero ends each.
fn c_strings(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    block.split_inclusive(|&byte| byte == 0).map(|string| &string[..string.len() - 1])
}

fn wait_for_exit(vm: &mut Vm, process: i64, _reap: bool) -> Result<i32> {
    let os = os(vm);
    let resources = resources(vm);
    let mut exit_code = [0];
    let Some(&Some(exit)) = resources.children.borrow().get(&process) else { return Ok(NOT_A_CHILD) };
    match os.read(exit, &mut exit_code) {
        Err(Errno::AGAIN) => {
            os.wake_when_ready(vm.current_thread(), &[exit], Direction::Read);
            return Err(vm.scheduler_mut().wait_for_io());
        }
        outcome => outcome.and(os.close(exit))?,
    }
    resources.children.borrow_mut().insert(process, None);
    Ok(exit_code[0].into())
}

fn start_time(vm: &mut Vm, process: i64) -> Result<i64> {
    let os = os(vm);
    match resources(vm).children.borrow().get(&process) {
        Some(&Some(exit)) if os.available(exit) == Ok(0) => Ok(START_TIME_UNKNOWN),
        Some(_) => Ok(NOT_ALIVE),
        None if process == i64::from(os.facts().process_id) => {
            Ok(vm.extension::<Environment>().started.millis())
        }
        None => Err(no_others()),
    }
}

fn no_others() -> Throw {
    Throw::new("java/lang/UnsupportedOperationException", "Siphon knows of no other process")
}

/// The number of a child that has ended may be another process's by now.
fn destroy(vm: &mut Vm, process: i64, _start_time: i64, forcibly: bool) -> Result<bool> {
    Ok(start_time(vm, process)? != NOT_ALIVE && os(vm).terminate(process as u32, forcibly).is_ok())
}
