//! `ProcessHandle`: what Linux's `/proc` says of any process.
//!
//! A number may come to mean another process, so the library knows each by its start time too.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::LazyLock;

use nix::unistd::User;
use siphon_core::{Natives, Ref, Vm};
use siphon_jdk::os::OperatingSystem;

use crate::system::System;

/// What the library has for "there is no such process", and for "whatever its start time".
const NONE: i64 = -1;
const ANY_TIME: i64 = 0;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/ProcessHandleImpl")
        .native("isAlive0", |_: &mut Vm, id: i64| {
            Process::find(id, ANY_TIME).map_or(NONE, |process| process.started)
        })
        .native("parent0", |_: &mut Vm, id: i64, started: i64| {
            Process::find(id, started).map_or(NONE, |process| process.parent)
        })
        .native("destroy0", |vm: &mut Vm, id: i64, started: i64, forcibly: bool| {
            Process::find(id, started).is_some() && System::of(vm).terminate(id as u32, forcibly).is_ok()
        })
        .native("getProcessPids0", list);
    natives.class("java/lang/ProcessHandleImpl$Info").native("info0", describe);
}

struct Process {
    id: i64,
    parent: i64,
    /// In milliseconds since 1970.
    started: i64,
    processor_nanos: i64,
}

impl Process {
    fn find(id: i64, started: i64) -> Option<Process> {
        static BOOT_SECONDS: LazyLock<Option<i64>> = LazyLock::new(|| {
            fs::read_to_string("/proc/stat")
                .ok()?
                .lines()
                .find_map(|line| line.strip_prefix("btime ")?.parse().ok())
        });
        // The second field is the command's name, in parentheses, and may hold anything.
        let status = String::from_utf8_lossy(&fs::read(format!("/proc/{id}/stat")).ok()?).into_owned();
        let fields: Vec<&str> = status.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<i64>().ok();
        let ticks_per_second = rustix::param::clock_ticks_per_second() as i64;
        let process = Process {
            id,
            parent: field(4)?,
            started: BOOT_SECONDS.unwrap_or(0) * 1000 + field(22)? * 1000 / ticks_per_second,
            processor_nanos: (field(14)? + field(15)?) * (1_000_000_000 / ticks_per_second),
        };
        (started == ANY_TIME || started == process.started).then_some(process)
    }
}

/// Lists the children of a process, or all for zero. Returns how many there are, even if the arrays are too short.
fn list(vm: &mut Vm, parent: i64, ids: Ref, parents: Ref, start_times: Ref) -> i32 {
    let numbers = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let all = numbers.filter_map(|id| Process::find(id, ANY_TIME));
    let processes: Vec<Process> = all.filter(|process| parent == 0 || process.parent == parent).collect();
    for (index, process) in (0..vm.array_length(ids)).zip(&processes) {
        for (array, value) in [(ids, process.id), (parents, process.parent), (start_times, process.started)] {
            if let Some(array) = array.to_option() {
                vm.set_element(array, index, value);
            }
        }
    }
    processes.len() as i32
}

fn describe(vm: &mut Vm, info: Ref, id: i64) {
    let Some(process) = Process::find(id, ANY_TIME) else { return };
    vm.set(info, "startTime", process.started);
    vm.set(info, "totalTime", process.processor_nanos);
    let line =
        String::from_utf8_lossy(&fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default()).into_owned();
    let words: Vec<&str> = line.split_terminator('\0').collect();
    // Another user's program may not be looked at.
    let program =
        fs::read_link(format!("/proc/{id}/exe")).ok().map(|path| path.to_string_lossy().into_owned());
    let owner = fs::metadata(format!("/proc/{id}"))
        .ok()
        .and_then(|folder| User::from_uid(folder.uid().into()).ok()?);
    for (field, text) in [
        ("command", program.or(words.first().map(|&word| word.to_owned()))),
        ("commandLine", Some(words.join(" ")).filter(|line| !line.is_empty())),
        ("user", owner.map(|owner| owner.name)),
    ] {
        let text = text.map_or(Ref::NULL, |text| vm.new_string(&text));
        vm.set(info, field, text);
    }
    if let [_, arguments @ ..] = &words[..]
        && !arguments.is_empty()
    {
        let arguments = vm.new_string_array(arguments);
        vm.set(info, "arguments", arguments);
    }
}
