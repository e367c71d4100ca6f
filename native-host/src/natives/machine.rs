//! The operating system's bean: memory, processors and open files. Linux tells most of it in `/proc`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;

use rustix::process::Resource;
use rustix::time::ClockId;
use siphon_core::{Natives, Ref, Vm};

use crate::system::{nanos, posix};

/// The bean's word for "this platform cannot tell".
const UNKNOWN: i64 = -1;

pub(super) fn register(natives: &mut Natives) {
    let bean = natives.class("com/sun/management/internal/OperatingSystemImpl");
    for (name, file, label) in [
        ("getTotalMemorySize0", "meminfo", "MemTotal:"),
        ("getFreeMemorySize0", "meminfo", "MemFree:"),
        ("getTotalSwapSpaceSize0", "meminfo", "SwapTotal:"),
        ("getFreeSwapSpaceSize0", "meminfo", "SwapFree:"),
        ("getCommittedVirtualMemorySize0", "self/status", "VmSize:"),
    ] {
        bean.native(name, move |_: &mut Vm, _: Ref| size(file, label));
    }
    let [process, machine, processors] = [(); 3].map(|()| Loads::default());
    bean.native("getOpenFileDescriptorCount0", |_: &mut Vm, _: Ref| {
        // The listing is one of them.
        fs::read_dir("/dev/fd").map_or(UNKNOWN, |files| files.count() as i64 - 1)
    })
    .native("getMaxFileDescriptorCount0", |_: &mut Vm, _: Ref| {
        rustix::process::getrlimit(Resource::Nofile).current.map_or(UNKNOWN, |limit| limit as i64)
    })
    .native("getProcessCpuTime0", |_: &mut Vm, _: Ref| nanos(ClockId::ProcessCPUTime) as i64)
    .native("getProcessCpuLoad0", move |_: &mut Vm, _: Ref| {
        process.since_last("cpu", |time| Time { busy: nanos(ClockId::ProcessCPUTime), ..time })
    })
    .native("getCpuLoad0", move |_: &mut Vm, _: Ref| machine.since_last("cpu", |time| time))
    .native("getSingleCpuLoad0", move |_: &mut Vm, _: Ref, index: i32| {
        processors.since_last(&format!("cpu{index}"), |time| time)
    })
    .native("getHostTotalCpuTicks0", |_: &mut Vm, _: Ref| {
        Time::of("cpu").map_or(UNKNOWN, |time| time.all as i64)
    })
    .native("getHostConfiguredCpuCount0", |_: &mut Vm, _: Ref| count_processors("present"))
    .native("getHostOnlineCpuCount0", |_: &mut Vm, _: Ref| count_processors("online"));
    natives
        .class("jdk/internal/platform/CgroupMetrics")
        .native("isContainerized0", |_: &mut Vm| is_in_container())
        .native("getTotalMemorySize0", |_: &mut Vm| size("meminfo", "MemTotal:"))
        .native("getTotalSwapSize0", |_: &mut Vm| size("meminfo", "SwapTotal:"));
    natives.class("jdk/internal/misc/Unsafe").native("getLoadAverage0", load_averages);
}

/// In bytes.
fn size(file: &str, label: &str) -> i64 {
    let text = fs::read_to_string(format!("/proc/{file}")).unwrap_or_default();
    let kibibytes = |line: &str| line.strip_prefix(label)?.strip_suffix("kB")?.trim().parse::<i64>().ok();
    text.lines().find_map(kibibytes).map_or(UNKNOWN, |size| size << 10)
}

/// The file has ranges, as in `0-3,6`.
fn count_processors(state: &str) -> i32 {
    let ranges = fs::read_to_string(format!("/sys/devices/system/cpu/{state}")).unwrap_or_default();
    let count = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(last.parse::<i32>().ok()? - first.parse::<i32>().ok()? + 1)
    };
    ranges.trim().split(',').map(count).sum::<Option<i32>>().unwrap_or(UNKNOWN as i32)
}

/// A container cannot change its own control groups, or it has a limit.
fn is_in_container() -> bool {
    let mounts = fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let is_read_only = mounts.contains(" cgroup2 ro") || mounts.contains(" cgroup ro");
    let has_limit = |name| {
        fs::read_to_string(format!("/sys/fs/cgroup/{name}")).is_ok_and(|text| !text.starts_with("max"))
    };
    is_read_only || has_limit("memory.max") || has_limit("cpu.max")
}

/// The nanoseconds of one processor, or of all, since the machine started.
#[derive(Clone, Copy, Default)]
struct Time {
    busy: u64,
    all: u64,
}

impl Time {
    fn of(processor: &str) -> Option<Time> {
        let text = fs::read_to_string("/proc/stat").ok()?;
        let line = text.lines().find_map(|line| line.strip_prefix(processor)?.strip_prefix(' '))?;
        let tick = 1_000_000_000 / rustix::param::clock_ticks_per_second();
        let parts: Vec<u64> = line.split_whitespace().filter_map(|ticks| ticks.parse().ok()).collect();
        let [user, nice, system, idle, waiting, interrupts, soft_interrupts, stolen] =
            *parts.first_chunk()?;
        let busy = (user + nice + system + interrupts + soft_interrupts) * tick;
        Some(Time { busy, all: busy + (idle + waiting + stolen) * tick })
    }
}

/// A load is the busy part of the time since it was last asked for.
#[derive(Default)]
struct Loads(RefCell<HashMap<String, Time>>);

impl Loads {
    fn since_last(&self, processor: &str, part: fn(Time) -> Time) -> f64 {
        let Some(now) = Time::of(processor).map(part) else { return UNKNOWN as f64 };
        let before = self.0.borrow_mut().insert(processor.to_owned(), now).unwrap_or_default();
        match now.all.saturating_sub(before.all) {
            0 => 0.0,
            all => (now.busy.saturating_sub(before.busy) as f64 / all as f64).min(1.0),
        }
    }
}

fn load_averages(vm: &mut Vm, _this: Ref, into: Ref, count: i32) -> i32 {
    let Some(averages) = posix::load_averages() else { return UNKNOWN as i32 };
    for (index, average) in (0..count as u32).zip(averages) {
        vm.set_element(into, index, average);
    }
    count
}
