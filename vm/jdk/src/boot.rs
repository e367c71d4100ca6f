//! Starts the class library, on the main thread.
//!
//! The library's static initializers depend on each other in cycles, and work only in about the order in which
//! HotSpot runs them. So this follows that order.

use siphon_core::{Cx, Result, Throw, arguments};

use crate::environment::os;

const SYSTEM: &str = "java/lang/System";

/// Afterwards there are standard streams, modules and a system class loader.
pub(crate) async fn boot(cx: &mut Cx) -> Result<()> {
    initialize_all(cx, &["java/lang/String", SYSTEM, "java/lang/Class"]).await?;
    create_main_thread(cx).await?;
    initialize_all(cx, &["java/lang/Module"]).await?;
    set_unsafe_constants(cx).await?;
    initialize_all(cx, &["java/lang/reflect/Method", "java/lang/ref/Finalizer"]).await?;
    cx.call_static(SYSTEM, "initPhase1", "()V", []).await?;

    // The VM throws these two when it could not run their initializers.
    initialize_all(cx, &["java/lang/OutOfMemoryError", "java/lang/StackOverflowError"]).await?;
    let invoke = [
        "java/lang/invoke/MethodHandle",
        "java/lang/invoke/MemberName",
        "java/lang/invoke/MethodHandleNatives",
    ];
    initialize_all(cx, &invoke).await?;
    let uses_standard_error = false;
    let prints_stack_trace = false;
    let arguments = arguments![uses_standard_error, prints_stack_trace];
    if cx.call_static(SYSTEM, "initPhase2", "(ZZ)I", arguments).await?.int() != 0 {
        // The library has said what is wrong with the modules. No more Java runs, so this error is never seen.
        cx.halt(1);
        return Err(Throw::without_message("java/lang/InternalError"));
    }
    // It reads a property, which HotSpot too has it do before `main` could set that.
    initialize_all(cx, &["jdk/internal/vm/Continuation"]).await?;
    cx.call_static(SYSTEM, "initPhase3", "()V", []).await.map(drop)
}

async fn initialize_all(cx: &mut Cx, names: &[&str]) -> Result<()> {
    for name in names {
        let class = cx.library_class(name);
        cx.initialize(class).await?;
    }
    Ok(())
}

async fn create_main_thread(cx: &mut Cx) -> Result<()> {
    const GROUP: &str = "java/lang/ThreadGroup";
    const MAX_PRIORITY: i32 = 10;
    let system = cx.construct(GROUP, "()V", []).await?;
    let arguments = arguments![&system, cx.new_string("main"), MAX_PRIORITY, false];
    let main = cx.construct(GROUP, "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V", arguments).await?;
    cx.attach_thread(&main, "main").await
}

/// The class's initializer zeroes them, so this comes after it.
async fn set_unsafe_constants(cx: &mut Cx) -> Result<()> {
    let class = cx.library_class("jdk/internal/misc/UnsafeConstants");
    cx.initialize(class).await?;
    // The library is the 64-bit one on every host.
    cx.set_static(class, "ADDRESS_SIZE0", 8);
    cx.set_static(class, "PAGE_SIZE", os(cx).page_size() as i32);
    cx.set_static(class, "UNALIGNED_ACCESS", true);
    Ok(())
}
