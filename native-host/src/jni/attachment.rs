//! The `JavaVM`'s functions, by which C makes Java threads of its own threads.
//!
//! Only the VM can start a Java thread. So once C has the `JavaVM`, a daemon, the *doorkeeper*, waits for threads
//! that ask to be attached. It waits as for input, which also keeps the VM from reporting a deadlock while Java
//! waits for a thread that is yet to come.

use std::cell::Cell;
use std::sync::Arc;

use siphon_core::{Cx, Handle, Ref, Result, Vm};

use super::foreign::Pointer;
use super::strings::text;
use super::values::{Object, Status};
use super::{Env, Runtime, lock, table};

pub struct Arrival {
    env: Arc<Env>,
    name: Option<String>,
    group: Option<Handle>,
    is_daemon: bool,
}

// A library's destructors run there when the process exits, and would wait for the VM for ever.
thread_local!(static IS_VM_THREAD: Cell<bool> = const { Cell::new(false) });

pub fn mark_vm_thread() {
    IS_VM_THREAD.set(true);
}

/// The address of the `JavaVM`.
pub(super) fn java_vm(vm: &mut Vm, runtime: &Arc<Runtime>) -> Result<usize> {
    if runtime.doorkeeper.get().is_none() {
        let doorkeeper = vm.start_task(true, |cx| keep_door(cx, runtime.clone()))?;
        runtime.doorkeeper.get_or_init(|| doorkeeper);
    }
    Ok(Arc::as_ptr(runtime) as usize)
}

async fn keep_door(mut cx: Cx, runtime: Arc<Runtime>) -> Result<()> {
    let [system, main] = first_groups(&cx).map(|group| cx.handle(group));
    attach(&mut cx, &system, "JNI Doorkeeper", true).await?;
    loop {
        let Some(mut arrival) = lock(&runtime.arrivals).pop() else {
            cx.await_io().await;
            continue;
        };
        let env = arrival.env.clone();
        let group = arrival.group.take();
        let group = group.filter(|group| cx.is_instance(group.get(), cx.class_of(main.get())));
        let group = group.unwrap_or_else(|| main.clone());
        let name = match arrival.name.take() {
            Some(name) => Ok(name),
            None => (cx.call_static("java/lang/Thread", "genThreadName", "()Ljava/lang/String;", []).await)
                .map(|name| cx.string(name.reference())),
        };
        let is_daemon = arrival.is_daemon;
        if name.and_then(|name| cx.start_task(is_daemon, |cx| live(cx, arrival, group, name))).is_err() {
            env.hang_up(false);
        }
    }
}

/// The groups `system` and `main`. The second has the main thread, or the one that takes its place.
fn first_groups(vm: &Vm) -> [Ref; 2] {
    let field = |object: Ref, name| vm.get::<Ref>(object, name).to_option();
    let groups = vm.scheduler().threads().filter_map(|thread| {
        let group = field(field(vm.scheduler().thread_object(thread).to_option()?, "holder")?, "group")?;
        Some([field(group, "parent").unwrap_or(group), group])
    });
    let likeness = |&[parent, group]: &[Ref; 2]| {
        (
            field(parent, "parent").is_none(),
            field(group, "name").is_some_and(|name| vm.string(name) == "main"),
        )
    };
    groups.max_by_key(likeness).expect("the library's own threads have a group")
}

async fn attach(cx: &mut Cx, group: &Handle, name: &str, is_daemon: bool) -> Result<()> {
    cx.attach_thread(group, name).await?;
    cx.set(cx.get(cx.scheduler().thread_object(cx.current_thread()), "holder"), "daemon", is_daemon);
    Ok(())
}

/// The life of an attached thread, as the VM sees it.
async fn live(
    mut cx: Cx,
    Arrival { env, is_daemon, .. }: Arrival,
    group: Handle,
    name: String,
) -> Result<()> {
    let attached = async {
        attach(&mut cx, &group, &name, is_daemon).await?;
        crate::call::system_loader(&mut cx).await
    };
    let loader = attached.await.inspect_err(|_| env.hang_up(false))?;
    lock(&env.runtime.partners).adopt(&mut cx, env.clone());
    env.begin_call(loader);
    env.serve(&mut cx, true).await;

    for object in cx.locked_objects(cx.current_thread()) {
        while cx.scheduler_mut().unlock_unstructured(object).is_ok() {}
    }
    // The handler of an uncaught exception may call C, so the pair stays until that has run.
    let ended = cx.end_thread(env.end_call()).await;
    lock(&env.runtime.partners).disown(&cx);
    env.hang_up(());
    ended
}

pub extern "C" fn get_java_vm(env: &Env, result: Pointer) -> Status {
    env.with_vm("GetJavaVM", move |vm, env| {
        result.fill(&java_vm(vm, &env.runtime)?.to_le_bytes());
        Ok(Status::OK)
    })
}

pub(super) extern "C" fn get_env(runtime: &Runtime, result: Pointer, version: i32) -> Status {
    let (address, status) = match Env::current().filter(|env| std::ptr::eq(&*env.runtime, runtime)) {
        None => (0, Status::DETACHED),
        Some(_) if !table::VERSIONS.contains(&version) => (0, Status::WRONG_VERSION),
        Some(env) => (env.address(), Status::OK),
    };
    result.fill(&address.to_le_bytes());
    status
}

/// `options` is null, or has three words: a version, a name and a group.
pub(super) extern "C" fn attach_current_thread<const IS_DAEMON: bool>(
    runtime: &Runtime,
    result: Pointer,
    options: Pointer,
) -> Status {
    if Env::current().is_none() && !IS_VM_THREAD.get() {
        let (Some(shared), Some(&doorkeeper)) = (runtime.this.upgrade(), runtime.doorkeeper.get()) else {
            return Status::default();
        };
        let env = Env::new(shared);
        let word = |index: usize| options.offset(index * size_of::<usize>());
        let name = word(1).pointer().ok().and_then(text);
        let group = word(2).number(8).ok().and_then(|group| env.entry(Object(group)).ok());
        lock(&runtime.arrivals).push(Arrival { env: env.clone(), name, group, is_daemon: IS_DAEMON });
        runtime.doorbell.ring(doorkeeper);
        Env::set_current(Some(env.clone()));
        if !env.obey::<bool>() {
            Env::set_current(None);
        }
    }
    match get_env(runtime, result, table::VERSIONS[0]) {
        Status::OK => Status::OK,
        _ => Status::default(),
    }
}

pub(super) extern "C" fn detach_current_thread(_runtime: &Runtime) -> Status {
    let Some(env) = Env::current() else { return Status::OK };
    // With Java on its stack, a thread cannot go.
    if !env.run_in_vm(|cx, _| Box::pin(std::future::ready(cx.frames(cx.current_thread()).next().is_none()))) {
        return Status::default();
    }
    env.say_goodbye();
    env.obey::<()>();
    Env::set_current(None);
    Status::OK
}

pub(super) extern "C" fn destroy_java_vm(runtime: &Runtime) -> Status {
    runtime.warn("JNI DestroyJavaVM: a library cannot destroy the VM that has loaded it");
    Status::default()
}
