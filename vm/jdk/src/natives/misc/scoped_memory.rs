//! `ScopedMemoryAccess`: closing a shared arena that other threads may be using.
//!
//! Each access first checks that its arena is open, and a thread may have been switched out between the check and the
//! access. The library marks the arena as closed, calls here, and then frees the memory. So this waits for those
//! accesses to end. A later one sees the mark, even in compiled code that had hoisted the check, since a thread
//! resumes in the interpreter.

use siphon_core::{Cx, Handle, Held, Natives, Ref, ThreadId, Value, Vm};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/misc/ScopedMemoryAccess")
        .nothing(&["registerNatives"])
        .task("closeScope0", await_accesses);
}

async fn await_accesses(mut cx: Cx, this: Handle, arena: Handle, _error: Handle) {
    let mut users: Vec<ThreadId> =
        cx.scheduler().threads().filter(|&thread| thread != cx.current_thread()).collect();
    loop {
        users.retain(|&thread| {
            cx.scheduler().is_alive(thread) && is_accessing(&cx, thread, this.get(), arena.get())
        });
        if users.is_empty() {
            return;
        }
        cx.await_turn().await;
    }
}

/// Each accessor keeps its arena in a local until it ends.
fn is_accessing(vm: &Vm, thread: ThreadId, accessors: Ref, arena: Ref) -> bool {
    let class = vm.class_of(accessors);
    let is_arena =
        |&(_, held): &(u16, Held)| matches!(held, Held::Value(value) if value == Value::from(arena));
    let mut frames = vm.frames(thread).zip(vm.frame_readers(thread));
    frames.any(|(frame, (_, read))| {
        // Code from the boot image may have inlined a method whose locals are not known yet.
        let is_opaque = || frame.tier.is_some() && vm.body_of(frame.method).is_none();
        vm[frame.method].class == class && (is_opaque() || read().locals.iter().any(is_arena))
    })
}
