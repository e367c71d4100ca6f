//! Watches a VM from outside, through its events and stack traces, for the page to draw.

use std::cell::RefCell;
use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use siphon_core::{Event, MethodId, StackFrame, ThreadId, Vm};
use siphon_protocol::{Activity, CallStack, Frame, JitAction, JitEvent, Method, Report};

use crate::browser;

const MAX_FRAMES: usize = 100;
/// A program that sleeps in short naps ends its slices much more often than a page draws.
const MILLIS_BETWEEN_REPORTS: u32 = 40;

pub struct Observer {
    log: Rc<RefCell<Log>>,
    last_report: u32,
}

struct Log {
    /// The VM's uptime when the program arrived.
    start: u64,
    events: Vec<JitEvent>,
    /// A loop enters compiled code anew after every slice, and an exit may be taken millions of times. Each is
    /// told once.
    told: HashSet<(Discriminant<Event>, MethodId, u16, &'static str)>,
    thread: Option<ThreadId>,
}

impl Observer {
    pub fn attach(vm: &mut Vm) -> Observer {
        let log = Log { start: vm.uptime(), events: Vec::new(), told: HashSet::new(), thread: None };
        let log = Rc::new(RefCell::new(log));
        vm.add_listener({
            let log = log.clone();
            move |vm, event| log.borrow_mut().hear(vm, event)
        });
        Observer { log, last_report: 0 }
    }

    /// Call this after a slice. `delay` is the time to the next one, if one is planned.
    pub fn report(&mut self, vm: &Vm, delay: Option<u32>) {
        let mut log = self.log.borrow_mut();
        let now = log.millis(vm);
        if delay.is_some_and(|delay| (now - self.last_report).saturating_add(delay) < MILLIS_BETWEEN_REPORTS)
        {
            return;
        }
        self.last_report = now;
        // The thread that ran last may be one of the library's own, or may have ended.
        let latest = vm.threads().filter(|&thread| Some(thread) == log.thread);
        let is_in_program =
            |&thread: &ThreadId| vm.frames(thread).any(|frame| !is_in_library(vm, frame.method));
        let stack = latest.chain(vm.threads()).find(is_in_program).map(|thread| call_stack(vm, thread));
        let events = std::mem::take(&mut log.events);
        browser::report(&Report::Activity(Activity { events, stack, awaits_input: vm.has_io_waiters() }));
    }
}

impl Log {
    fn hear(&mut self, vm: &Vm, event: &Event) {
        let place = |method, bci| match vm.line_number(method, bci) {
            Some(line) => format!("line {line}"),
            None => format!("bytecode {bci}"),
        };
        let (action, id, detail) = match *event {
            Event::ThreadSwitch { to } => return self.thread = Some(to),
            Event::Osr { method, bci, tier } | Event::Deoptimize { method, bci, tier, .. }
                if !self.told.insert((discriminant(event), method, bci, tier)) =>
            {
                return;
            }
            Event::Compile { request, tier, size } => {
                let entry = request.osr_bci.map(|bci| format!(", loop at {}", place(request.method, bci)));
                (
                    JitAction::Compiled,
                    request.method,
                    format!("{tier}, {size} bytes{}", entry.unwrap_or_default()),
                )
            }
            Event::CompileFailure { request, tier, ref reason } => {
                (JitAction::Declined, request.method, format!("{tier}: {reason}"))
            }
            Event::Osr { method, bci, tier } => {
                (JitAction::EnteredLoop, method, format!("{tier}, at {}", place(method, bci)))
            }
            Event::Deoptimize { method, bci, reason, .. } => {
                (JitAction::Deoptimized, method, format!("{}: {reason}", place(method, bci)))
            }
            _ => return,
        };
        self.events.push(JitEvent { millis: self.millis(vm), action, method: method(vm, id), detail });
    }

    fn millis(&self, vm: &Vm) -> u32 {
        u32::try_from((vm.uptime() - self.start) / 1_000_000).unwrap_or(u32::MAX)
    }
}

fn call_stack(vm: &Vm, thread: ThreadId) -> CallStack {
    let frame = |frame: &StackFrame| Frame {
        method: method(vm, frame.method),
        line: vm.line_number(frame.method, frame.bci).map(u32::from),
        tier: frame.tier.map(str::to_owned),
    };
    let trace = vm.stack_trace(thread);
    let frames = trace.iter().take(MAX_FRAMES).map(frame).collect();
    CallStack { thread: vm.thread_name(thread), frames, depth: trace.len() as u32 }
}

fn method(vm: &Vm, id: MethodId) -> Method {
    Method {
        class: vm[vm[id].class].java_name(),
        name: vm[id].name.to_string(),
        in_library: is_in_library(vm, id),
    }
}

/// The classes that the library makes for a program's lambdas count as its own.
fn is_in_library(vm: &Vm, method: MethodId) -> bool {
    let class = vm[method].class;
    vm.is_library_class(class) || vm[class].is_hidden || vm.module_name(vm[class].module).is_some()
}
