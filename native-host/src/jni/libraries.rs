//! `System.loadLibrary`. The class library searches the path, and keeps track of which loader has which library.

use std::sync::Arc;

use siphon_classfile::BasicType;
use siphon_core::{Cx, Event, Handle, LoaderId, Natives, Ref, Result, Throw, Vm};
use siphon_jdk::native_support::in_background;

use super::foreign::{Function, Library};
use super::{Env, Runtime, attachment, lock, partners, table};

/// The handle of a library of the JDK whose natives are Rust. Any but zero means loaded.
const BUILT_IN: i64 = 1;

pub(super) fn register(natives: &mut Natives, runtime: Arc<Runtime>) {
    let for_unloading = runtime.clone();
    let libraries = natives.class("jdk/internal/loader/NativeLibraries");
    libraries.task("unload", move |cx: Cx, _path: Handle, _is_built_in: bool, handle: i64| {
        unload(cx, for_unloading.clone(), handle)
    });
    libraries.task(
        "load",
        move |cx: Cx, library: Handle, path: Handle, is_built_in: bool, _should_throw: bool| {
            load(cx, runtime.clone(), library, path, is_built_in)
        },
    );
    natives.class("jdk/internal/loader/NativeLibrary").native("findEntry0", find_entry);
    natives.class("jdk/internal/loader/RawNativeLibraries").nothing(&["unload0"]).task("load0", load_raw);
}

/// For `SymbolLookup.libraryLookup`, which finds symbols in a library that need know nothing of JNI.
async fn load_raw(mut cx: Cx, library: Handle, path: Handle) -> Result<bool> {
    let path = cx.string(path.get());
    let Ok(Library(handle)) = in_background(&mut cx, move || Library::open(&path)).await? else {
        return Ok(false);
    };
    cx.set(library.get(), "handle", handle as i64);
    Ok(true)
}

fn find_entry(vm: &mut Vm, handle: i64, name: Ref) -> i64 {
    if matches!(handle, 0 | BUILT_IN) { 0 } else { Library(handle as usize).find(&vm.string(name)) as i64 }
}

fn unsatisfied(message: String) -> Throw {
    Throw::new("java/lang/UnsatisfiedLinkError", message)
}

/// The class library has seen that the file exists.
async fn load(
    mut cx: Cx,
    runtime: Arc<Runtime>,
    library: Handle,
    path: Handle,
    is_built_in: bool,
) -> Result<bool> {
    if is_built_in {
        cx.set(library.get(), "handle", BUILT_IN);
        return Ok(true);
    }
    let path = cx.string(path.get());
    let caller =
        cx.get::<Ref>(library.get(), "fromClass").to_option().map(|mirror| cx.class_of_mirror(mirror));
    // They call into HotSpot by more than JNI.
    let Some(caller) = caller.filter(|&caller| !cx.is_library_class(caller)) else {
        return Err(unsatisfied(format!("Can't load library: {path}: Siphon loads none of the JDK's own")));
    };
    runtime.listening.call_once(|| unbind_unloaded_methods(&mut cx, &runtime));
    let loader = cx[caller].loader;
    let env = partners::enter(&mut cx, &runtime, loader)?;
    let opened = open(&mut cx, &env, path).await;
    env.end_call()?;
    let (Library(handle), version) = opened?;
    cx.set(library.get(), "handle", handle as i64);
    cx.set(library.get(), "jniVersion", version);
    Ok(true)
}

fn unbind_unloaded_methods(vm: &mut Vm, runtime: &Arc<Runtime>) {
    let runtime = runtime.clone();
    vm.add_listener(move |vm, event| {
        if let Event::ClassUnload { class } = *event {
            for method in vm[class].methods() {
                lock(&runtime.bindings).remove(&vm.first_version(method));
            }
        }
    });
}

/// A cleaner of the class library calls this when the library's loader has been collected.
async fn unload(mut cx: Cx, runtime: Arc<Runtime>, handle: i64) -> Result<()> {
    if handle == BUILT_IN {
        return Ok(());
    }
    let library = Library(handle as usize);
    let arguments = on_load_arguments(&mut cx, &runtime)?;
    let env = partners::enter(&mut cx, &runtime, LoaderId::BOOT)?;
    let close = move || {
        if let Some(on_unload) = Function::at(library.find("JNI_OnUnload")) {
            on_unload.call(&arguments, None);
        }
        library.close();
    };
    env.run_in_c(&mut cx, close).await;
    env.end_call()
}

/// The `JavaVM`, and a pointer that is reserved. `JNI_OnUnload` takes the same.
fn on_load_arguments(vm: &mut Vm, runtime: &Arc<Runtime>) -> Result<[(BasicType, u64); 2]> {
    Ok([attachment::java_vm(vm, runtime)? as u64, 0].map(|word| (BasicType::Reference, word)))
}

/// Gives the library, and the version of JNI that it asks for. Opening one runs its constructors, which are C too.
async fn open(cx: &mut Cx, env: &Env, path: String) -> Result<(Library, i32)> {
    let file = path.clone();
    let library = env.run_in_c(cx, move || Library::open(&file)).await;
    let library = library.map_err(|reason| unsatisfied(format!("{path}: {reason}")))?;
    let Some(on_load) = Function::at(library.find("JNI_OnLoad")) else {
        return Ok((library, table::VERSIONS[0]));
    };
    let arguments = on_load_arguments(cx, &env.runtime)?;
    let version = env.run_in_c(cx, move || on_load.call(&arguments, Some(BasicType::Int))).await as i32;
    if !table::VERSIONS.contains(&version) {
        return Err(unsatisfied(format!("unsupported JNI version 0x{version:08X} required by {path}")));
    }
    Ok((library, version))
}
