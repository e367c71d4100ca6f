//! Local, global and weak references. Deleting one needs only its table, and so no help from the VM.

use siphon_core::{Cx, Handle, Ref, Result, arguments};

use super::values::{Object, Scope, Status};
use super::{Env, lock};
use crate::call::wrong;

pub extern "C" fn new_local_ref(env: &Env, object: Object) -> Object {
    env.with_vm("NewLocalRef", move |vm, env| Ok(env.new_local(vm, env.object(vm, object)?)))
}

pub extern "C" fn new_global_ref(env: &Env, object: Object) -> Object {
    env.with_vm("NewGlobalRef", move |vm, env| {
        let object = env.object(vm, object)?.to_option();
        Ok(object.map_or(Object::NULL, |object| add_global(env, Scope::Global, vm.handle(object))))
    })
}

/// The specification gives these the strength of a phantom reference, so that is what they are.
pub extern "C" fn new_weak_global_ref(env: &Env, object: Object) -> Object {
    env.in_task("NewWeakGlobalRef", move |cx, env| {
        Box::pin(async move {
            let object = env.handle(cx, object)?;
            if object.get().is_null() {
                return Ok(Object::NULL);
            }
            Ok(add_global(env, Scope::Weak, phantom(cx, &object).await?))
        })
    })
}

pub async fn phantom(cx: &mut Cx, object: &Handle) -> Result<Handle> {
    let signature = "(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)V";
    let arguments = arguments![object, Ref::NULL];
    cx.construct("java/lang/ref/PhantomReference", signature, arguments).await
}

fn add_global(env: &Env, scope: Scope, handle: Handle) -> Object {
    let global = Object::next(scope);
    lock(&env.runtime.globals).insert(global, handle);
    global
}

pub extern "C" fn delete_local_ref(env: &Env, object: Object) {
    delete(env, "DeleteLocalRef", Scope::Local, object);
}

pub extern "C" fn delete_global_ref(env: &Env, object: Object) {
    delete(env, "DeleteGlobalRef", Scope::Global, object);
}

pub extern "C" fn delete_weak_global_ref(env: &Env, object: Object) {
    delete(env, "DeleteWeakGlobalRef", Scope::Weak, object);
}

/// A mistake here harms nothing, and HotSpot lets most pass, so it throws nothing.
fn delete(env: &Env, function: &str, scope: Scope, object: Object) {
    let deleted = match scope {
        _ if object.scope() != scope => None,
        Scope::Local => env.state().locals.remove(&object),
        _ => lock(&env.runtime.globals).remove(&object),
    };
    if deleted.is_none() && object != Object::NULL {
        env.runtime.warn(&format!("JNI {function}: the reference is of another kind, or has been freed"));
    }
}

pub extern "C" fn is_same_object(env: &Env, first: Object, second: Object) -> bool {
    env.with_vm("IsSameObject", move |vm, env| Ok(env.object(vm, first)? == env.object(vm, second)?))
}

pub extern "C" fn get_object_ref_type(env: &Env, object: Object) -> Scope {
    env.entry(object).map_or(Scope::Invalid, |_| object.scope())
}

/// There is always room.
pub extern "C" fn ensure_local_capacity(_env: &Env, capacity: i32) -> Status {
    if capacity < 0 { Status::default() } else { Status::OK }
}

pub extern "C" fn push_local_frame(env: &Env, capacity: i32) -> Status {
    let mut state = env.state();
    let Some(call) = state.calls.last_mut().filter(|_| capacity >= 0) else { return Status::default() };
    call.frames.push(Object::next_local());
    Status::OK
}

pub extern "C" fn pop_local_frame(env: &Env, result: Object) -> Object {
    env.with_vm("PopLocalFrame", move |vm, env| {
        let result = env.object(vm, result)?;
        let start = env.state().calls.last_mut().and_then(|call| call.frames.pop());
        let Some(start) = start else { return wrong("no frame has been pushed") };
        env.state().locals.split_off(&start);
        Ok(env.new_local(vm, result))
    })
}
