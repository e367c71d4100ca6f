//! The text that `SIGQUIT` prints. It is in HotSpot's form, which people know and tools read.
//!
//! Invariant: it runs no Java and allocates no object, so it works in a full heap, and whoever holds which lock.

use siphon_core::{HeapUsage, Hindrance, Locked, Ref, StackFrame, StackOf, ThreadId, Vm};
use siphon_inspect::calendar::date_of_day;

use super::threads::{holder, number, platform_threads};
use super::waiting::{Wait, Waits, deadlocks, owned_synchronizers, park_blocker};
use crate::environment::{Environment, os};
use crate::properties::{VM_NAME, VM_VERSION, vm_info};

/// The bit of a thread's status for a wait that has a timeout.
const WITH_TIMEOUT: i32 = 0x20;

/// Each platform thread with its stack and its locks, and then the deadlocks.
pub(crate) fn thread_dump(vm: &mut Vm, with_synchronizers: bool) -> String {
    let owned = with_synchronizers.then(|| owned_synchronizers(vm));
    let info = vm_info(&vm.extension::<Environment>().command);
    let mut text = format!("{}\nFull thread dump {VM_NAME} ({VM_VERSION} {info}):\n\n", local_time(vm));
    for thread in platform_threads(vm) {
        text += &heading(vm, thread);
        text += &stack(vm, StackOf::Carrier(thread));
        if let Some(carried) = vm.scheduler().carried_thread(thread) {
            text += &format!("   Mounted virtual thread #{}\n", vm.get::<i64>(carried, "tid"));
            text += &stack(vm, StackOf::Thread(thread));
        }
        text += "\n";
        if let Some(owned) = &owned {
            let locks = owned.get(&vm.scheduler().thread_object(thread)).into_iter().flatten();
            let lines: String = locks.map(|&lock| format!("\t- {}\n", object(vm, lock))).collect();
            let lines = if lines.is_empty() { "\t- None\n" } else { &lines };
            text += &format!("   Locked ownable synchronizers:\n{lines}\n");
        }
    }
    text + &deadlock_report(vm)
}

fn local_time(vm: &Vm) -> String {
    const SECONDS_PER_DAY: i64 = 86_400;
    let os = os(vm);
    let seconds = os.now().seconds + i64::from((os.facts().utc_offset)().unwrap_or(0));
    let (year, month, day) = date_of_day(seconds.div_euclid(SECONDS_PER_DAY));
    let second = seconds.rem_euclid(SECONDS_PER_DAY);
    format!("{year}-{month:02}-{day:02} {:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60)
}

/// `tid` is the scheduler's number of the thread. All have one host thread, so `nid` is always the process's number.
fn heading(vm: &mut Vm, thread: ThreadId) -> String {
    let name = vm.thread_name(thread);
    let number = number(vm, thread);
    let process = os(vm).facts().process_id;
    let daemon = if vm.get(holder(vm, thread), "daemon") { " daemon" } else { "" };
    let priority: i32 = vm.get(holder(vm, thread), "priority");
    let cpu = vm.scheduler_mut().processor_time(thread).map(|time| time.total as f64 / 1e6);
    let cpu = cpu.map_or(String::new(), |millis| format!(" cpu={millis:.2}ms"));
    let elapsed = vm.age(thread) as f64 / 1e9;
    let tid = thread.as_u32() + 1;
    let top = vm.frame_readers(thread).next().map_or(0, |(_, read)| read().address);
    let (activity, state) = match (vm.scheduler().carried_thread(thread), state(vm, thread)) {
        (Some(carried), _) => {
            (String::new(), format!("Carrying virtual thread #{}", vm.get::<i64>(carried, "tid")))
        }
        (None, (activity, state)) => {
            (format!("nid={process} {activity} "), format!("java.lang.Thread.State: {state}"))
        }
    };
    format!(
        "\"{name}\" #{number} [{process}]{daemon} prio={priority} os_prio=0{cpu} elapsed={elapsed:.2}s \
         tid={tid:#018x} {activity} [{top:#018x}]\n   {state}\n"
    )
}

/// What the thread does in the VM's eyes, and in Java's.
fn state(vm: &Vm, thread: ThreadId) -> (&'static str, String) {
    let is_timed = vm.get::<i32>(holder(vm, thread), "threadStatus") & WITH_TIMEOUT != 0;
    let waiting = |how: &str| format!("{}WAITING ({how})", if is_timed { "TIMED_" } else { "" });
    match vm.hindrance(thread) {
        Some(Hindrance::Entry(_)) => ("waiting for monitor entry", "BLOCKED (on object monitor)".into()),
        Some(Hindrance::Reentry(_)) => ("in Object.wait()", "BLOCKED (on object monitor)".into()),
        Some(Hindrance::Notification(_)) => ("in Object.wait()", waiting("on object monitor")),
        Some(Hindrance::Sleep) => ("waiting on condition", waiting("sleeping")),
        Some(Hindrance::Park) => ("waiting on condition", waiting("parking")),
        Some(Hindrance::Initialization(_)) => ("in Object.wait()", "RUNNABLE".into()),
        Some(Hindrance::Idle) => ("waiting on condition", "RUNNABLE".into()),
        Some(Hindrance::Io) | None => ("runnable", "RUNNABLE".into()),
    }
}

/// As deep as an exception's trace may be.
fn stack(vm: &Vm, whose: StackOf) -> String {
    let limit = vm.extension::<Environment>().command.flags.max_stack_trace_depth;
    let limit = usize::try_from(limit).ok().filter(|&limit| limit != 0).unwrap_or(usize::MAX);
    let mut locks = vm.held_locks(whose).into_iter().peekable();
    let mut text = String::new();
    for (depth, frame) in vm.frames(whose).enumerate().take(limit) {
        text += &format!("\tat {}\n", call(vm, frame));
        if depth == 0 {
            text.extend(awaited(vm, whose).map(|awaited| format!("\t- {awaited}\n")));
        }
        while let Some(held) = locks.next_if(|held| held.depth == Some(depth)) {
            text += &match held.object {
                Locked::Object(monitor) => format!("\t- locked {}\n", object(vm, monitor)),
                Locked::Eliminated(class) => {
                    format!("\t- eliminated <owner is scalar replaced> (a {})\n", vm[class].java_name())
                }
            };
        }
    }
    text
}

/// The module comes inside the parentheses, which is not where an exception's trace has it.
fn call(vm: &Vm, frame: StackFrame) -> String {
    let call = vm.describe_call(frame.method, frame.bci);
    let module = vm[vm[frame.method].class].module;
    let Some(name) = vm.module_name(module) else { return call };
    let version = vm.module_version(module).map_or(String::new(), |version| format!("@{version}"));
    call.replacen('(', &format!("({name}{version}/"), 1)
}

fn awaited(vm: &Vm, whose: StackOf) -> Option<String> {
    let (StackOf::Thread(thread) | StackOf::Carrier(thread)) = whose else { return None };
    Some(match vm.hindrance(whose)? {
        Hindrance::Entry(monitor) => format!("waiting to lock {}", object(vm, monitor)),
        Hindrance::Reentry(monitor) => format!("waiting to re-lock in wait() {}", object(vm, monitor)),
        Hindrance::Notification(monitor) => format!("waiting on {}", object(vm, monitor)),
        Hindrance::Park => {
            format!("parking to wait for  {}", object(vm, park_blocker(vm, thread).to_option()?))
        }
        Hindrance::Initialization(class) => {
            format!("waiting on the Class initialization monitor for {}", vm[class].java_name())
        }
        Hindrance::Sleep | Hindrance::Io | Hindrance::Idle => return None,
    })
}

fn object(vm: &Vm, object: Ref) -> String {
    let mut class = vm[vm.class_of(object)].java_name();
    if class == "java.lang.Class" {
        class += &format!(" for {}", vm[vm.class_of_mirror(object)].java_name());
    }
    format!("<{:#018x}> (a {class})", object.address())
}

fn deadlock_report(vm: &Vm) -> String {
    let chains = deadlocks(vm, true);
    let mut waits = Waits::new(vm);
    let mut text = String::new();
    for chain in &chains {
        text += "\nFound one Java-level deadlock:\n=============================\n";
        for &thread in chain {
            text += &link(vm, thread, waits.of(thread));
        }
        text += "Java stack information for the threads listed above:\n";
        text += "===================================================\n";
        for &thread in chain {
            text += &format!("\"{}\":\n{}", vm.thread_name(thread), stack(vm, thread.into()));
        }
    }
    match chains.len() {
        0 => text,
        1 => text + "\nFound 1 deadlock.\n\n",
        count => text + &format!("\nFound {count} deadlocks.\n\n"),
    }
}

/// A monitor has no address but its object's.
fn link(vm: &Vm, thread: ThreadId, Wait { lock, owner }: Wait) -> String {
    let address = format!("{:#018x}", lock.address());
    let class = vm[vm.class_of(lock)].java_name();
    let wait = match vm.hindrance(thread) {
        Some(Hindrance::Park) => format!("waiting for ownable synchronizer {address}, (a {class})"),
        _ => format!("waiting to lock monitor {address} (object {address}, a {class})"),
    };
    let owner = vm.string(vm.get(owner, "name"));
    format!("\"{}\":\n  {wait},\n  which is held by \"{owner}\"\n\n", vm.thread_name(thread))
}

/// Each space with its start, the end of its objects, and its limit.
pub(crate) fn heap_summary(vm: &Vm) -> String {
    let HeapUsage { used, committed, max } = vm.heap().usage();
    let mut text = format!(
        " generational heap   total reserved {}K, committed {}K, used {}K\n",
        max >> 10,
        committed >> 10,
        used >> 10
    );
    let spaces = vm.heap().space_usages().into_iter().zip(vm.heap().space_bounds());
    for (name, (usage, bounds)) in ["eden", "from", "old "].into_iter().zip(spaces) {
        let size = usage.committed >> 10;
        let percent = 100 * usage.used / usage.committed.max(1);
        let top = u64::from(bounds.start) + usage.used;
        text += &format!(
            "  {name} space {size}K, {percent:3}% used [{:#018x}, {top:#018x}, {:#018x})\n",
            bounds.start, bounds.end
        );
    }
    let HeapUsage { used, committed, max } = vm.metadata_usage();
    text + &format!(
        " Metaspace       used {}K, committed {}K, reserved {}K\n",
        used >> 10,
        committed >> 10,
        max >> 10
    )
}
