//! The pending exception. It is thrown when the native method returns, unless C clears it first.

use siphon_core::{Cx, Handle, Value, arguments};

use super::Env;
use super::foreign::Pointer;
use super::strings::{decode, text};
use super::values::{Object, Status};
use crate::call::{self, Outcome, wrong};

/// What a shell reports of a process that has aborted, as HotSpot does here.
const ABORTED: i32 = 134;

pub extern "C" fn throw(env: &Env, exception: Object) -> Status {
    env.with_vm("Throw", move |vm, env| {
        let exception = env.instance(vm, exception, "java/lang/Throwable")?;
        env.state().exception = Some(vm.throw(exception));
        Ok(Status::OK)
    })
}

pub extern "C" fn throw_new(env: &Env, class: Object, message: Pointer) -> Status {
    env.in_task("ThrowNew", move |cx, env| {
        Box::pin(async move {
            let class = env.class(cx, class)?;
            let throwable = cx.library_class("java/lang/Throwable");
            if !cx.is_subtype(class, throwable) {
                return wrong(format!("{} is not a java.lang.Throwable", cx[class].java_name()));
            }
            let message = message.text().as_deref().map(decode);
            let signature = if message.is_some() { "(Ljava/lang/String;)V" } else { "()V" };
            let constructor = call::find_method(cx, class, "<init>", signature, false).await?;
            let exception = call::instantiate(cx, class).await?;
            let message =
                message.map(|message| call::allocate_string(cx, &message).map(Value::from)).transpose()?;
            let constructed = cx.call(constructor, [Value::from(&exception)].into_iter().chain(message));
            constructed.await?;
            env.state().exception = Some(exception.into());
            Ok(Status::OK)
        })
    })
}

pub extern "C" fn exception_check(env: &Env) -> bool {
    env.state().exception.is_some()
}

pub extern "C" fn exception_clear(env: &Env) {
    env.state().exception = None;
}

pub extern "C" fn exception_occurred(env: &Env) -> Object {
    if !exception_check(env) {
        return Object::NULL;
    }
    env.in_task("ExceptionOccurred", |cx, env| {
        Box::pin(async {
            let exception = take(cx, env).await;
            env.state().exception = exception.clone().map(Into::into);
            Ok(exception.map_or(Object::NULL, |exception| env.add_local(exception)))
        })
    })
}

pub extern "C" fn exception_describe(env: &Env) {
    env.in_task("ExceptionDescribe", |cx, env| {
        Box::pin(async {
            let Some(exception) = take(cx, env).await else { return Ok(()) };
            let heading = format!("Exception in thread \"{}\" ", cx.running_name(cx.current_thread()));
            let _ = siphon_jdk::operating_system(cx)
                .write_all(siphon_jdk::os::Descriptor::STDERR, heading.as_bytes());
            // What printing throws is dropped too.
            let _ = cx.call_virtual("printStackTrace", "()V", arguments![&exception]).await;
            Ok(())
        })
    })
}

/// Until now the exception may have been only described.
async fn take(cx: &mut Cx, env: &Env) -> Option<Handle> {
    let throw = env.state().exception.take()?;
    Some(cx.exception_object(throw).await)
}

pub extern "C" fn fatal_error(env: &Env, message: Pointer) -> ! {
    let report = format!("FATAL ERROR in native method: {}", text(message).unwrap_or_default());
    let lines = report.clone();
    env.in_task("FatalError", move |cx, _| Box::pin(halt(cx, lines)));
    // The thread was not attached, so the VM was not asked.
    env.runtime.warn(&report);
    std::process::exit(ABORTED)
}

async fn halt(cx: &mut Cx, mut report: String) -> Outcome<()> {
    for frame in cx.stack_trace(cx.current_thread()) {
        report += &format!("\n\tat {}", cx.describe_call(frame.method, frame.bci));
    }
    siphon_jdk::operating_system(cx).print_line(siphon_jdk::os::Descriptor::STDOUT, &report);
    cx.halt(ABORTED);
    // No thread gets another turn.
    cx.await_turn().await;
    Ok(())
}
