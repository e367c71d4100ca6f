//! Describes a VM that stands still: its threads, their frames, the current bytecode and the monitors.
//!
//! Invariant: this only reads, and its size has a bound whatever the program does. What is left out is counted, and
//! the [`Focus`] can ask for more of it.

use std::collections::HashSet;

use siphon_classfile::{Code, ConstantPool, Opcode};
use siphon_core::{ClassId, FrameValues, Held, Hindrance, Ref, StackFrame, StackOf, Strand, Vm};
use siphon_protocol::debugger::{
    Focus, Frame, Instruction, Listing, Monitor, Part, Root, Snapshot, Thread, Variable,
};
use siphon_protocol::moves::Home;

use super::unloaded::Unloaded;
use super::values::{self, held_variable};
use super::{classes, objects};

// How many are shown at first.
const THREADS: usize = 16;
const VARIABLES: usize = 64;
const MONITORS: usize = 32;
/// A deep stack keeps so many of its innermost frames, and of its outermost.
const INNERMOST: usize = 40;
const OUTERMOST: usize = 6;
/// A listing has this many instructions on each side of the current one.
const REACH: usize = 150;

/// A thread that the view may show.
struct Subject {
    strand: Strand,
    /// The `java.lang.Thread`.
    object: Ref,
    stack: StackOf,
}

/// The boot image has classes of a program too, so those of this one start after `earlier_classes`.
pub fn take(
    vm: &Vm,
    focus: &Focus,
    earlier_classes: usize,
    unloaded: &Unloaded,
    entered_tier: Option<&str>,
) -> Snapshot {
    let own =
        vm.loaded_classes().filter(|&class| vm[class].number >= earlier_classes && vm[class].file.is_some());
    let own: Vec<ClassId> = own.filter(|&class| !values::is_library(vm, class)).collect();
    let mut all = subjects(vm);
    let shown: Vec<Subject> = all.by_ref().take(focus.limit(Part::Threads, THREADS)).collect();
    let others: Vec<Subject> = all.collect();
    let threads_left_out = others.len() as u32;
    let mut monitored = monitored_objects(vm, &shown).into_iter();
    let monitors = monitored.by_ref().take(focus.limit(Part::Monitors, MONITORS));
    let monitors = monitors.map(|object| monitor(vm, &shown, &others, object)).collect();
    let mut values = Vec::new();
    let thread = |subject: &Subject| Thread {
        id: subject.strand.0,
        name: vm.name_of_thread(subject.object),
        activity: activity(vm, subject),
        frames: frames(vm, focus, subject, entered_tier, &mut values),
    };
    let threads: Vec<Thread> = shown.iter().map(thread).collect();
    Snapshot {
        move_number: focus.move_number,
        threads_left_out,
        listing: frame_listing(vm, focus, &threads),
        monitors,
        monitors_left_out: monitored.len() as u32,
        refused: classes::refused(vm, &own),
        heap: focus.shows_objects.then(|| objects::heap(vm, focus, &own, roots(&threads), &values)),
        classes: focus.shows_classes.then(|| classes::classes(vm, focus, &own, unloaded)),
        threads,
        ..Snapshot::default()
    }
}

/// The thread that has paused, then the others that have a stack, and then the virtual threads that are frozen.
fn subjects(vm: &Vm) -> impl Iterator<Item = Subject> {
    let scheduler = vm.scheduler();
    let paused = vm.is_paused().then(|| vm.current_thread());
    let running = paused.into_iter().chain(scheduler.threads().filter(move |&id| Some(id) != paused));
    let running = running.filter(|&id| !vm.is_background(id)).map(|id| Subject {
        strand: vm.strand_on(id),
        object: scheduler.running_thread_object(id),
        stack: id.into(),
    });
    let frozen = vm.unmounted_threads();
    let mut frozen: Vec<Subject> =
        frozen.map(|(object, stack)| Subject { strand: vm.virtual_strand(object), object, stack }).collect();
    frozen.sort_unstable_by_key(|subject| subject.strand.0);
    running.chain(frozen)
}

fn activity(vm: &Vm, subject: &Subject) -> String {
    match subject.stack {
        StackOf::Thread(id) | StackOf::Carrier(id) if vm.scheduler().carried_thread(id).is_some() => {
            format!("is mounted on {}, and {}", vm.thread_name(id), vm.describe_thread(id))
        }
        StackOf::Thread(id) | StackOf::Carrier(id) => vm.describe_thread(id),
        StackOf::Continuation(_) => {
            format!("is unmounted, and {}", vm.describe_unmounted_thread(subject.object))
        }
    }
}

fn frames(
    vm: &Vm,
    focus: &Focus,
    &Subject { strand, stack, .. }: &Subject,
    entered_tier: Option<&str>,
    all_values: &mut Vec<FrameValues>,
) -> Vec<Frame> {
    let outermost_from = vm.frames(stack).count().saturating_sub(OUTERMOST);
    let mut frames: Vec<Frame> = Vec::new();
    let innermost = focus.limit(Part::Frames(strand.0), INNERMOST);
    let mut shown = 0;
    for (index, (call, (is_inlined, read))) in vm.frames(stack).zip(vm.frame_readers(stack)).enumerate() {
        let is_library = vm.is_library_method(call.method);
        // The library's frames are mostly folded, so more of them fit.
        if index < outermost_from && (shown >= innermost || index / 4 >= innermost) {
            continue;
        }
        let is_open = !is_library || focus.enters_library || focus.frame == Some((strand.0, index as u32));
        let mut frame = describe(vm, call, index as u32, is_inlined);
        if let Some(tier) = entered_tier
            && (index, strand) == (0, vm.current_strand())
        {
            frame.tier = Some(tier.into());
        }
        if is_open {
            let values = read();
            add_variables(vm, &mut frame, strand, call, &values, focus.limit(Part::Variables, VARIABLES));
            all_values.push(values);
            shown += 1;
        }
        frames.push(frame);
    }
    frames
}

fn describe(vm: &Vm, call: StackFrame, index: u32, is_inlined: bool) -> Frame {
    let method = &vm[call.method];
    Frame {
        index,
        title: values::method_title(vm, call.method),
        file: vm[method.class].file.as_ref().and_then(|file| file.source_path()),
        line: vm.line_number(call.method, call.bci).map(u32::from),
        bci: call.bci,
        tier: call.tier.map(str::to_owned),
        is_inlined,
        is_library: vm.is_library_method(call.method),
        is_native: method.access_flags.is_native(),
        locals: Vec::new(),
        operands: Vec::new(),
        variables_left_out: 0,
    }
}

fn add_variables(
    vm: &Vm,
    frame: &mut Frame,
    thread: Strand,
    call: StackFrame,
    values: &FrameValues,
    limit: usize,
) {
    let index = frame.index;
    let local = |&(slot, held): &(u16, Held)| Some((declaration(vm, call, slot)?, slot, held));
    let mut locals = values.locals.iter().filter_map(local);
    for ((name, declared), slot, held) in locals.by_ref().take(limit) {
        let home = Some(Home::Local { thread: thread.0, frame: index, slot });
        frame.locals.push(Variable { home, ..held_variable(vm, values, name, declared, held) });
    }
    let (bottom, top) = values.operands.split_at(values.operands.len().saturating_sub(limit));
    frame.operands = top.iter().map(|&held| held_variable(vm, values, String::new(), None, held)).collect();
    frame.variables_left_out = (locals.count() + bottom.len()) as u32;
}

/// The name of a local, and its descriptor if that is known.
fn declaration(vm: &Vm, call: StackFrame, slot: u16) -> Option<(String, Option<&str>)> {
    let body = vm.body_of(call.method)?;
    let pool = &body.class_file.constant_pool;
    let table = &body.code.local_variables;
    match table.iter().find(|row| row.slot == slot && (row.start..row.end).contains(&call.bci)) {
        Some(row) => {
            // Nothing has verified this table.
            let declared = Some(pool.utf8(row.descriptor)).filter(|text| is_field_descriptor(text));
            Some((pool.utf8(row.name).into(), declared))
        }
        // A variable that has gone out of scope, or one of javac's own.
        None if !table.is_empty() => None,
        None if slot == 0 && !vm[call.method].access_flags.is_static() => Some(("this".into(), None)),
        None => Some((format!("local {slot}"), None)),
    }
}

fn is_field_descriptor(text: &str) -> bool {
    matches!(
        text.trim_start_matches('[').as_bytes(),
        [b'L', _, .., b';'] | [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D']
    )
}

fn roots(threads: &[Thread]) -> Vec<Root> {
    let frames = threads.iter().flat_map(|thread| thread.frames.iter().map(move |frame| (thread, frame)));
    let root = |(thread, frame): (&Thread, &Frame)| {
        let operands = frame.operands.iter().filter(|operand| operand.object.is_some());
        let operands = operands.map(|operand| Variable { name: "operand".into(), ..operand.clone() });
        let owner = if threads.len() > 1 { format!("{}: ", thread.name) } else { String::new() };
        let rows = frame.locals.iter().cloned().chain(operands).collect();
        Root { title: format!("{owner}{}", frame.title), rows, left_out: frame.variables_left_out }
    };
    frames.map(root).filter(|root| !root.rows.is_empty()).collect()
}

fn frame_listing(vm: &Vm, focus: &Focus, threads: &[Thread]) -> Option<Listing> {
    let all = || threads.iter().flat_map(|thread| thread.frames.iter().map(|frame| (thread.id, frame)));
    let chosen = all().find(|(thread, frame)| focus.frame == Some((*thread, frame.index)));
    let in_view = || all().find(|(_, frame)| !frame.is_native && (!frame.is_library || focus.enters_library));
    let (thread, frame) = chosen.or_else(in_view)?;
    let call = vm.frames(vm.stack_of_strand(Strand(thread))?).nth(frame.index as usize)?;
    let listing = match vm.body_of(call.method) {
        Some(body) => listing(focus, &body.code, &body.class_file.constant_pool, Some(call.bci)),
        None => listing(focus, &Code::default(), &vm[vm[call.method].class].class_file().constant_pool, None),
    };
    Some(Listing { frame: Some((thread, frame.index)), title: frame.title.clone(), ..listing })
}

/// Code that has not been verified is listed for as far as it can be decoded.
pub fn listing(focus: &Focus, code: &Code, pool: &ConstantPool, current: Option<u16>) -> Listing {
    let reach = focus.limit(Part::Instructions, REACH);
    let next = |&bci: &u16| code.decode(bci).ok().map(|(_, next)| next);
    let bcis: Vec<u16> = std::iter::successors(Some(0), |bci| next(bci).filter(|&next| next < code.end()))
        .take(code.end().into())
        .collect();
    let first = bcis.iter().position(|&bci| Some(bci) >= current).unwrap_or(0).saturating_sub(reach);
    let shown = &bcis[first..bcis.len().min(first + 2 * reach)];
    let opcode = |bci: u16| Opcode::of(*code.bytecode.get(usize::from(bci))?);
    let instruction = |&bci: &u16| Instruction {
        bci,
        line: code.line_number(bci).map(u32::from),
        text: match next(&bci) {
            Some(_) => code.instruction_text(pool, bci),
            None => opcode(bci).map_or("(no instruction)", |opcode| opcode.mnemonic).into(),
        },
    };
    Listing {
        frame: None,
        title: String::new(),
        instructions: shown.iter().map(instruction).collect(),
        left_out: (bcis.len() - shown.len()) as u32,
        current,
        explanation: current.and_then(opcode).map_or("", |opcode| opcode.explanation).into(),
    }
}

/// Those that the threads hold or await, each once.
fn monitored_objects(vm: &Vm, threads: &[Subject]) -> Vec<Ref> {
    let of_thread = |&Subject { stack, .. }: &Subject| {
        vm.locked_objects(stack).into_iter().chain(vm.awaited_monitor(stack))
    };
    let mut seen = HashSet::new();
    threads.iter().flat_map(of_thread).filter(|&object| seen.insert(object)).collect()
}

/// Of the threads that claim it, only those that are `shown` are named.
fn monitor(vm: &Vm, shown: &[Subject], others: &[Subject], object: Ref) -> Monitor {
    let names = |is_waiting| {
        let claims = |thread: &&Subject| {
            vm.awaited_monitor(thread.stack) == Some(object)
                && matches!(vm.hindrance(thread.stack), Some(Hindrance::Notification(_))) == is_waiting
        };
        let mut names: Vec<String> =
            shown.iter().filter(claims).map(|thread| vm.name_of_thread(thread.object)).collect();
        let unnamed = others.iter().filter(claims).count();
        names.extend((unnamed > 0).then(|| format!("{unnamed} not listed above")));
        names
    };
    Monitor {
        object: values::variable(vm, String::new(), None, object.into()),
        holder: vm.monitor_owner(object).map(|thread| vm.name_of_thread(thread)),
        entering: names(false),
        waiting: names(true),
    }
}
