//! Describes a VM that stands still: its threads, their frames, the current bytecode and the monitors.
//!
//! Invariant: this only reads, and its size has a bound whatever the program does.

use siphon_classfile::{Code, ConstantPool, Opcode};
use siphon_core::{ClassId, FrameValues, Ref, StackFrame, ThreadId, Vm};
use siphon_protocol::debugger::{Focus, Frame, Instruction, Listing, Monitor, Snapshot, Thread, Variable};

use super::values::{self, held_variable};
use super::{classes, objects};

const MAX_THREADS: usize = 16;
/// A deep stack keeps so many of its innermost frames, and of its outermost.
const INNERMOST: usize = 40;
const OUTERMOST: usize = 6;
const MAX_VARIABLES: usize = 64;
const MAX_MONITORS: usize = 32;
/// A listing has this many instructions on each side of the current one.
const REACH: usize = 150;

/// The boot image has classes of a program too, so those of this one start after `earlier_classes`.
pub fn take(vm: &Vm, focus: &Focus, earlier_classes: usize, entered_tier: Option<&str>) -> Snapshot {
    let own = vm.loaded_classes().skip(earlier_classes).filter(|&class| vm[class].file.is_some());
    let own: Vec<ClassId> = own.filter(|&class| !values::is_library(vm, class)).collect();
    let paused = vm.is_paused().then(|| vm.current_thread());
    let mut all = paused.into_iter().chain(vm.scheduler().threads().filter(|&id| Some(id) != paused));
    let ids: Vec<(ThreadId, String)> =
        all.by_ref().filter_map(|id| Some((id, vm.describe_thread(id)?))).take(MAX_THREADS).collect();
    let threads_left_out = all.count() as u32;
    let mut values = Vec::new();
    let thread = |(id, activity): &(ThreadId, String)| Thread {
        id: id.as_u32(),
        name: vm.thread_name(*id),
        activity: activity.clone(),
        frames: frames(vm, focus, *id, entered_tier, &mut values),
    };
    let threads: Vec<Thread> = ids.iter().map(thread).collect();
    Snapshot {
        move_number: focus.move_number,
        threads_left_out,
        listing: frame_listing(vm, focus, &threads),
        monitors: monitors(vm, ids.iter().map(|(id, _)| *id).collect()),
        refused: classes::refused(vm, &own),
        heap: focus.shows_objects.then(|| objects::heap(vm, focus, &own, roots(&threads), &values)),
        classes: focus.shows_classes.then(|| classes::classes(vm, focus, &own)),
        threads,
        ..Snapshot::default()
    }
}

fn frames(
    vm: &Vm,
    focus: &Focus,
    thread: ThreadId,
    entered_tier: Option<&str>,
    all_values: &mut Vec<FrameValues>,
) -> Vec<Frame> {
    let outermost_from = vm.frames(thread).count().saturating_sub(OUTERMOST);
    let mut frames: Vec<Frame> = Vec::new();
    let mut shown = 0;
    for (index, (call, (is_inlined, read))) in vm.frames(thread).zip(vm.frame_readers(thread)).enumerate() {
        let is_library = vm.is_library_method(call.method);
        // The library's frames are mostly folded, so more of them fit.
        if index < outermost_from && (shown >= INNERMOST || index >= 4 * INNERMOST) {
            continue;
        }
        let is_open =
            !is_library || focus.enters_library || focus.frame == Some((thread.as_u32(), index as u32));
        let mut frame = describe(vm, call, index as u32, is_inlined);
        if let Some(tier) = entered_tier
            && (index, thread) == (0, vm.current_thread())
        {
            frame.tier = Some(tier.into());
        }
        if is_open {
            let values = read();
            (frame.locals, frame.operands) = variables(vm, call, &values);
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
    }
}

fn variables(vm: &Vm, call: StackFrame, values: &FrameValues) -> (Vec<Variable>, Vec<Variable>) {
    let Some(body) = vm.body_of(call.method) else { return Default::default() };
    let pool = &body.class_file.constant_pool;
    let table = &body.code.local_variables;
    let locals = values.locals.iter().filter_map(|&(slot, held)| {
        match table.iter().find(|row| row.slot == slot && (row.start..row.end).contains(&call.bci)) {
            Some(row) => {
                // Nothing has verified this table.
                let declared = Some(pool.utf8(row.descriptor)).filter(|text| is_field_descriptor(text));
                Some(held_variable(vm, values, pool.utf8(row.name).into(), declared, held))
            }
            // A variable that has gone out of scope, or one of javac's own.
            None if !table.is_empty() => None,
            None => {
                let is_this = slot == 0 && !vm[call.method].access_flags.is_static();
                Some(held_variable(
                    vm,
                    values,
                    if is_this { "this".into() } else { format!("local {slot}") },
                    None,
                    held,
                ))
            }
        }
    });
    let top = &values.operands[values.operands.len().saturating_sub(MAX_VARIABLES)..];
    let operands = top.iter().map(|&held| held_variable(vm, values, String::new(), None, held));
    (locals.take(MAX_VARIABLES).collect(), operands.collect())
}

fn is_field_descriptor(text: &str) -> bool {
    matches!(
        text.trim_start_matches('[').as_bytes(),
        [b'L', _, .., b';'] | [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D']
    )
}

fn roots(threads: &[Thread]) -> Vec<(String, Vec<Variable>)> {
    let frames = threads.iter().flat_map(|thread| thread.frames.iter().map(move |frame| (thread, frame)));
    let root = |(thread, frame): (&Thread, &Frame)| {
        let operands = frame.operands.iter().filter(|operand| operand.object.is_some());
        let operands = operands.map(|operand| Variable { name: "operand".into(), ..operand.clone() });
        let owner = if threads.len() > 1 { format!("{}: ", thread.name) } else { String::new() };
        (format!("{owner}{}", frame.title), frame.locals.iter().cloned().chain(operands).collect::<Vec<_>>())
    };
    frames.map(root).filter(|(_, variables)| !variables.is_empty()).collect()
}

fn frame_listing(vm: &Vm, focus: &Focus, threads: &[Thread]) -> Option<Listing> {
    let all = || threads.iter().flat_map(|thread| thread.frames.iter().map(|frame| (thread.id, frame)));
    let chosen = all().find(|(thread, frame)| focus.frame == Some((*thread, frame.index)));
    let in_view = || all().find(|(_, frame)| !frame.is_native && (!frame.is_library || focus.enters_library));
    let (thread, frame) = chosen.or_else(in_view)?;
    let call = vm.frames(ThreadId::from_u32(thread)).nth(frame.index as usize)?;
    let listing = match vm.body_of(call.method) {
        Some(body) => listing(&body.code, &body.class_file.constant_pool, Some(call.bci)),
        None => listing(&Code::default(), &vm[vm[call.method].class].class_file().constant_pool, None),
    };
    Some(Listing { frame: Some((thread, frame.index)), title: frame.title.clone(), ..listing })
}

/// Code that has not been verified is listed for as far as it can be decoded.
pub fn listing(code: &Code, pool: &ConstantPool, current: Option<u16>) -> Listing {
    let next = |&bci: &u16| code.decode(bci).ok().map(|(_, next)| next);
    let bcis: Vec<u16> = std::iter::successors(Some(0), |bci| next(bci).filter(|&next| next < code.end()))
        .take(code.end().into())
        .collect();
    let first = bcis.iter().position(|&bci| Some(bci) >= current).unwrap_or(0).saturating_sub(REACH);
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
        instructions: bcis.iter().skip(first).take(2 * REACH).map(instruction).collect(),
        current,
        explanation: current.and_then(opcode).map_or("", |opcode| opcode.explanation).into(),
    }
}

fn monitors(vm: &Vm, threads: Vec<ThreadId>) -> Vec<Monitor> {
    let mut objects: Vec<Ref> = Vec::new();
    for object in threads.iter().flat_map(|&thread| {
        vm.locked_objects(thread).into_iter().chain(vm.scheduler().awaited_monitor(thread))
    }) {
        if objects.len() < MAX_MONITORS && !objects.contains(&object) {
            objects.push(object);
        }
    }
    let monitor = |object: Ref| {
        let names = |is_waiting| {
            let claims = |thread: &&ThreadId| {
                vm.scheduler().awaited_monitor(**thread) == Some(object)
                    && vm.scheduler().awaits_notification(**thread) == is_waiting
            };
            threads.iter().filter(claims).map(|&thread| vm.thread_name(thread)).collect()
        };
        Monitor {
            object: values::variable(vm, String::new(), None, object.into()),
            holder: vm.scheduler().monitor_owner(object).map(|thread| vm.thread_name(thread)),
            entering: names(false),
            waiting: names(true),
        }
    };
    objects.into_iter().map(monitor).collect()
}
