//! `sun.nio.fs.LinuxWatchService`. Its thread waits on two files: one that gives Linux's `inotify` events, and a
//! pipe by which other threads wake it.

use siphon_core::{Natives, Ref, Result, Vm};

use super::unix_native_dispatcher::OrThrow;
use crate::environment::os;
use crate::natives::span::c_string;
use crate::os::{Descriptor, Direction, Errno};

/// Where `struct inotify_event` has its watch, mask, cookie, length and name. The name ends it.
const EVENT_OFFSETS: [i32; 5] = [0, 4, 8, 12, 16];

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/fs/LinuxWatchService")
        .native("eventSize", |_: &mut Vm| EVENT_OFFSETS[4])
        .native("eventOffsets", |vm: &mut Vm| vm.new_array_from(&EVENT_OFFSETS))
        .native("inotifyInit", |vm: &mut Vm| os(vm).open_watcher().map(|file| file.0).or_throw(vm))
        .native("inotifyAddWatch", |vm: &mut Vm, watcher: i32, path: i64, events: i32| {
            os(vm).watch(Descriptor(watcher), &c_string(vm, path), events as u32).or_throw(vm)
        })
        .native("inotifyRmWatch", |vm: &mut Vm, watcher: i32, watch: i32| {
            os(vm).unwatch(Descriptor(watcher), watch).or_throw(vm)
        })
        // No read ever blocks.
        .nothing(&["configureBlocking"])
        .native("socketpair", pipe)
        .native("poll", wait_for_either);
}

fn pipe(vm: &mut Vm, ends: Ref) -> Result<()> {
    for (index, end) in (0..).zip(os(vm).pipe().or_throw(vm)?) {
        vm.set_element(ends, index, end.0);
    }
    Ok(())
}

/// Returns how many have input.
fn wait_for_either(vm: &mut Vm, first: i32, second: i32) -> Result<i32> {
    let files = [first, second].map(Descriptor);
    let count = files.iter().filter(|&&file| os(vm).read(file, &mut []) != Err(Errno::AGAIN)).count();
    if count == 0 {
        os(vm).wake_when_ready(vm.current_thread(), &files, Direction::Read);
        return Err(vm.scheduler_mut().wait_for_io());
    }
    Ok(count as i32)
}
