//! The natives that show Java its own stack: `Throwable`, `StackTraceElement` and `StackWalker`.

use siphon_core::{
    Address, Cx, Handle, MethodId, Natives, Ref, Result, StackFrame, StackOf, ThreadId, Vm, arguments,
};

use super::management::shows_code_details;
use crate::{Environment, raw};

pub(crate) const ELEMENT: &str = "java/lang/StackTraceElement";
const WALKER: &str = "java/lang/StackStreamFactory$AbstractStackWalker";

// The modes of a walk.
const CLASS_INFO_ONLY: i32 = 0x2;
const SHOW_HIDDEN_FRAMES: i32 = 0x20;

// The flags of a `ClassFrameInfo`.
const CALLER_SENSITIVE: i32 = 0x0010_0000;
const HIDDEN: i32 = 0x0040_0000;
const RETAIN_CLASS_REFERENCE: i32 = 0x0800_0000;

pub(crate) fn register(natives: &mut Natives) {
    natives.class("java/lang/Throwable").native(
        "fillInStackTrace(I)Ljava/lang/Throwable;",
        |vm: &mut Vm, throwable: Ref, _: i32| {
            vm.fill_in_stack_trace(throwable);
            throwable
        },
    );
    natives.class("java/lang/NullPointerException").native("getExtendedNPEMessage", explain_null_pointer);
    natives
        .class(ELEMENT)
        .native("initStackTraceElements", fill_elements)
        .native("initStackTraceElement", fill_element_from_info);
    natives
        .class("java/lang/Thread")
        .native("getStackTrace0", top_of_stack)
        .native("dumpThreads", dump_threads);
    natives.class("java/lang/StackStreamFactory").native("checkStackWalkModes", check_modes);
    natives
        .class(WALKER)
        .task("callStackWalk", call_stack_walk)
        .native("fetchStackFrames", fetch_stack_frames)
        .native("setContinuation", |vm: &mut Vm, walker: Ref, anchor: i64, _: Ref, _: Ref| {
            raw::memory(vm).write(anchor as Address, vm.frames(walked_stack(vm, walker)).count() as u32);
        });
    natives.class("java/lang/StackFrameInfo").native("expandStackFrameInfo", expand_info);
}

fn explain_null_pointer(vm: &mut Vm, exception: Ref) -> Ref {
    let message = shows_code_details(vm).then(|| vm.explain_null_pointer(exception)).flatten();
    message.map_or(Ref::NULL, |message| vm.new_string(&message))
}

/// A `StackTraceElement[]` for a platform thread.
fn new_stack_trace(vm: &mut Vm, thread: ThreadId) -> Ref {
    let frames = vm.stack_trace(StackOf::Carrier(thread));
    new_elements(vm, &frames)
}

pub(crate) fn new_elements(vm: &mut Vm, frames: &[StackFrame]) -> Ref {
    let class = vm.library_class(ELEMENT);
    let trace = vm.new_array_of(class, &vec![Ref::NULL; frames.len()]);
    fill_trace(vm, trace, frames);
    trace
}

/// Puts a new element for each frame into a `StackTraceElement[]`.
pub(crate) fn fill_trace(vm: &mut Vm, trace: Ref, frames: &[StackFrame]) {
    let class = vm.library_class(ELEMENT);
    for (index, frame) in (0..).zip(frames) {
        let element = vm.new_instance(class);
        fill_element(vm, element, frame.method, frame.bci);
        vm.set_element(trace, index, element);
    }
}

/// As deep as an exception's trace may be.
fn top_of_stack(vm: &mut Vm, thread: Ref) -> Ref {
    // The library walks an unmounted virtual thread by itself.
    let Some(stack @ (StackOf::Thread(_) | StackOf::Carrier(_))) = vm.stack_of(thread) else {
        return Ref::NULL;
    };
    let mut frames = vm.stack_trace(stack);
    let depth = vm.extension::<Environment>().command.flags.max_stack_trace_depth;
    if depth != 0 {
        frames.truncate(depth.try_into().unwrap_or(usize::MAX));
    }
    new_elements(vm, &frames)
}

fn stack_trace_of(vm: &mut Vm, thread: Ref) -> Ref {
    vm.scheduler().thread_of(thread).map_or(Ref::NULL, |thread| new_stack_trace(vm, thread))
}

fn dump_threads(vm: &mut Vm, threads: Ref) -> Ref {
    let traces: Vec<Ref> =
        vm.elements(threads).into_iter().map(|thread| stack_trace_of(vm, thread)).collect();
    let element = vm.library_class(ELEMENT);
    let trace = vm.array_class(element);
    vm.new_array_of(trace, &traces)
}

fn fill_elements(vm: &mut Vm, elements: Ref, backtrace: Ref, _depth: i32) {
    for (element, (method, bci)) in vm.elements(elements).into_iter().zip(vm.read_backtrace(backtrace)) {
        fill_element(vm, element, method, bci);
    }
}

fn fill_element_from_info(vm: &mut Vm, element: Ref, info: Ref) {
    fill_element(vm, element, method_of(vm, info), vm.get::<i32>(info, "bci") as u16);
}

fn fill_element(vm: &mut Vm, element: Ref, method: MethodId, bci: u16) {
    let class = &vm[vm[method].class];
    // As on HotSpot, obsolete code has no place: the source is presumably that of the latest version.
    let is_current = !vm[method].is_obsolete();
    let texts = [
        ("declaringClass", Some(class.java_name())),
        ("methodName", Some(vm[method].name.to_string())),
        ("fileName", class.class_file().source_file().filter(|_| is_current).map(str::to_owned)),
        ("moduleName", vm.module_name(class.module).map(|name| name.to_string())),
        ("moduleVersion", vm.module_version(class.module).map(str::to_owned)),
    ];
    if let Some(loader) = vm.loader_object(class.loader).to_option() {
        vm.set(element, "classLoaderName", vm.get::<Ref>(loader, "name"));
    }
    for (field, text) in texts {
        let string = text.map_or(Ref::NULL, |text| vm.intern(&text));
        vm.set(element, field, string);
    }
    let unknown = if vm[method].access_flags.is_native() { -2 } else { -1 };
    vm.set(
        element,
        "lineNumber",
        vm.line_number(method, bci).filter(|_| is_current).map_or(unknown, i32::from),
    );
    vm.set(element, "declaringClassObject", vm.mirror(vm[method].class));
}

fn check_modes(vm: &mut Vm) -> bool {
    let class = vm.library_class("java/lang/StackStreamFactory");
    vm.get_static::<i32>(class, "CLASS_INFO_ONLY") == CLASS_INFO_ONLY
        && vm.get_static::<i32>(class, "SHOW_HIDDEN_FRAMES") == SHOW_HIDDEN_FRAMES
}

fn walked_stack(vm: &Vm, walker: Ref) -> StackOf {
    let continuation = vm.get::<Ref>(walker, "continuation").to_option();
    continuation.map_or(vm.current_thread().into(), StackOf::Continuation)
}

/// The *anchor* of a walk is the address of a count: how many frames are left. Counting from the bottom stays right
/// while the walk makes calls of its own.
#[expect(clippy::too_many_arguments, reason = "the library declares them")]
async fn call_stack_walk(
    mut cx: Cx,
    walker: Handle,
    mode: i32,
    skipped: i32,
    _scope: Handle,
    _continuation: Handle,
    size: i32,
    start: i32,
    infos: Handle,
) -> Result<Ref> {
    let is_walker = |frame: &StackFrame| {
        let name = cx[cx[frame.method].class].name;
        name == "java/lang/StackWalker" || name.starts_with("java/lang/StackStreamFactory$")
    };
    let left =
        cx.frames(walked_stack(&cx, walker.get())).skip_while(is_walker).skip(skipped as usize).count();
    let anchor =
        raw::native_area(&mut cx).allocate(4).ok_or_else(|| cx.out_of_memory("no room for a stack walk"))?;
    raw::memory(&cx).write(anchor, left as u32);
    let count = fetch_stack_frames(&mut cx, walker.get(), mode, anchor.into(), 0, size, start, infos.get());
    let arguments = arguments![&walker, i64::from(anchor), skipped, count, start, start + count];
    let result = cx.call_virtual("doStackWalk", "(JIIII)Ljava/lang/Object;", arguments).await;
    raw::native_area(&mut cx).free(anchor);
    Ok(result?.reference())
}

#[expect(clippy::too_many_arguments, reason = "the library declares them")]
fn fetch_stack_frames(
    vm: &mut Vm,
    walker: Ref,
    mode: i32,
    anchor: i64,
    _last: i32,
    size: i32,
    start: i32,
    infos: Ref,
) -> i32 {
    let mut frames: Vec<StackFrame> = vm.frames(walked_stack(vm, walker)).collect();
    frames.reverse();
    frames.truncate(vm.read::<u32>(anchor as Address) as usize);
    let mut index = start;
    while index < size
        && let Some(frame) = frames.pop()
    {
        if mode & SHOW_HIDDEN_FRAMES != 0 || !vm.is_hidden_method(frame.method) {
            fill_info(vm, vm.element(infos, index as u32), frame, mode);
            index += 1;
        }
    }
    raw::memory(vm).write(anchor as Address, frames.len() as u32);
    index - start
}

fn fill_info(vm: &mut Vm, info: Ref, frame: StackFrame, mode: i32) {
    let is_caller_sensitive =
        vm.has_library_annotation(frame.method, "Ljdk/internal/reflect/CallerSensitive;");
    let flags = vm.get::<i32>(info, "flags") & RETAIN_CLASS_REFERENCE
        | i32::from(vm[frame.method].access_flags.0)
        | if is_caller_sensitive { CALLER_SENSITIVE } else { 0 }
        | if vm.is_hidden_method(frame.method) { HIDDEN } else { 0 };
    vm.set(info, "flags", flags);
    let mirror = vm.mirror(vm[frame.method].class);
    if mode & CLASS_INFO_ONLY != 0 {
        return vm.set(info, "classOrMemberName", mirror);
    }
    let class = vm.library_class("java/lang/invoke/ResolvedMethodName");
    let name = vm.new_instance(class);
    vm.set(name, "vmholder", mirror);
    vm.set(info, "classOrMemberName", name);
    vm.set(info, "vmMethod", frame.method.as_u32() as i32);
    vm.set(info, "vmKeeper", vm.keeper_of_method(frame.method));
    vm.set(info, "bci", i32::from(frame.bci));
}

fn expand_info(vm: &mut Vm, info: Ref) {
    let method = method_of(vm, info);
    for (field, text) in [("name", vm[method].name), ("type", vm[method].descriptor)] {
        if vm.get::<Ref>(info, field).is_null() {
            let string = vm.intern(&text);
            vm.set(info, field, string);
        }
    }
}

fn method_of(vm: &Vm, info: Ref) -> MethodId {
    MethodId::from_u32(vm.get::<i32>(info, "vmMethod") as u32)
}
