//! Classes and objects, their monitors, and the bridges to reflection.

use siphon_core::{ClassId, Cx, Definition, Ref, Vm, arguments};

use super::Env;
use super::foreign::Pointer;
use super::strings::{required_text, text};
use super::values::{FieldName, MethodName, Object, Status};
use crate::call::{self, Outcome, wrong};

pub extern "C" fn define_class(
    env: &Env,
    name: Pointer,
    loader: Object,
    bytes: Pointer,
    length: i32,
) -> Object {
    env.in_task("DefineClass", move |cx, env| {
        Box::pin(async move {
            let loader = match env.object(cx, loader)? {
                Ref::NULL => siphon_core::LoaderId::BOOT,
                _ => env.instance(cx, loader, "java/lang/ClassLoader").map(|loader| cx.loader_of(loader))?,
            };
            let bytes = bytes.read(length.max(0) as usize)?;
            let definition = Definition {
                loader,
                bytes,
                name: text(name),
                is_hidden: false,
                is_strong: false,
                nest_host: None,
            };
            let no_domain = cx.handle(Ref::NULL);
            let class = siphon_jdk::native_support::define_class(cx, definition, &no_domain).await?;
            Ok(env.mirror(cx, class))
        })
    })
}

pub extern "C" fn find_class(env: &Env, name: Pointer) -> Object {
    env.in_task("FindClass", move |cx, env| {
        Box::pin(async move {
            let name = required_text(name)?;
            let loader = env.state().calls.last().map_or(siphon_core::LoaderId::BOOT, |call| call.loader);
            // HotSpot takes a descriptor too.
            let class = cx.load_class(loader, siphon_classfile::descriptor::class_name(&name)).await?;
            cx.initialize(class).await?;
            Ok(env.mirror(cx, class))
        })
    })
}

pub extern "C" fn get_superclass(env: &Env, class: Object) -> Object {
    env.with_vm("GetSuperclass", move |vm, env| {
        let class = env.class(vm, class)?;
        let superclass = vm[class].superclass.filter(|_| !vm[class].access_flags.is_interface());
        Ok(superclass.map_or(Object::NULL, |superclass| env.mirror(vm, superclass)))
    })
}

pub extern "C" fn is_assignable_from(env: &Env, class: Object, supertype: Object) -> bool {
    env.with_vm("IsAssignableFrom", move |vm, env| {
        let class = env.class(vm, class)?;
        let supertype = env.class(vm, supertype)?;
        Ok(vm.is_subtype(class, supertype))
    })
}

pub extern "C" fn get_module(env: &Env, class: Object) -> Object {
    env.with_vm("GetModule", move |vm, env| {
        let mirror = env.instance(vm, class, "java/lang/Class")?;
        Ok(env.new_local(vm, vm.get(mirror, "module")))
    })
}

pub extern "C" fn alloc_object(env: &Env, class: Object) -> Object {
    env.in_task("AllocObject", move |cx, env| {
        Box::pin(async move {
            let class = env.class(cx, class)?;
            Ok(env.add_local(call::instantiate(cx, class).await?))
        })
    })
}

pub extern "C" fn get_object_class(env: &Env, object: Object) -> Object {
    env.with_vm("GetObjectClass", move |vm, env| Ok(env.mirror(vm, vm.class_of(env.non_null(vm, object)?))))
}

pub extern "C" fn is_instance_of(env: &Env, object: Object, class: Object) -> bool {
    env.with_vm("IsInstanceOf", move |vm, env| {
        let class = env.class(vm, class)?;
        let object = env.object(vm, object)?;
        Ok(object.is_null() || vm.is_instance(object, class))
    })
}

pub extern "C" fn is_virtual_thread(env: &Env, object: Object) -> bool {
    env.with_vm("IsVirtualThread", move |vm, env| {
        let class = vm.library_class("java/lang/BaseVirtualThread");
        Ok(vm.is_instance(env.object(vm, object)?, class))
    })
}

pub extern "C" fn monitor_enter(env: &Env, object: Object) -> Status {
    env.in_task("MonitorEnter", move |cx, env| {
        Box::pin(async move {
            let object = env.handle(cx, object)?;
            object.get().non_null()?;
            cx.lock_unstructured(&object).await;
            Ok(Status::OK)
        })
    })
}

pub extern "C" fn monitor_exit(env: &Env, object: Object) -> Status {
    env.with_vm("MonitorExit", move |vm, env| {
        let object = env.object(vm, object)?.non_null()?;
        vm.scheduler_mut().unlock_unstructured(object)?;
        Ok(Status::OK)
    })
}

// The `slot` of a `Field`, `Method` or `Constructor` is its position among the members of its class.

pub extern "C" fn from_reflected_method(env: &Env, executable: Object) -> MethodName {
    env.in_task("FromReflectedMethod", move |cx, env| {
        Box::pin(async move {
            let (class, slot) = position(cx, env, executable, "java/lang/reflect/Executable").await?;
            Ok(cx[class]
                .methods()
                .nth(slot)
                .map(|method| MethodName::of(cx.first_version(method)))
                .unwrap_or_default())
        })
    })
}

pub extern "C" fn from_reflected_field(env: &Env, field: Object) -> FieldName {
    env.in_task("FromReflectedField", move |cx, env| {
        Box::pin(async move {
            let (class, slot) = position(cx, env, field, "java/lang/reflect/Field").await?;
            Ok(cx[class].fields().nth(slot).map(FieldName::of).unwrap_or_default())
        })
    })
}

/// Like every function that gives an ID, this initializes the class.
async fn position(cx: &mut Cx, env: &Env, member: Object, kind: &str) -> Outcome<(ClassId, usize)> {
    let member = env.instance(cx, member, kind)?;
    let class = cx.class_of_mirror(cx.get(member, "clazz"));
    let slot = cx.get::<i32>(member, "slot");
    cx.initialize(class).await?;
    Ok((class, slot as usize))
}

pub extern "C" fn to_reflected_method(
    env: &Env,
    _class: Object,
    method: MethodName,
    _is_static: u8,
) -> Object {
    env.in_task("ToReflectedMethod", move |cx, env| {
        Box::pin(async move {
            let method = cx.latest_version(method.id()?);
            let class = cx[method].class;
            let kind = if cx[method].is_constructor() { "Constructor" } else { "Method" };
            let slot = cx[class].methods().position(|other| other == method);
            reflect(cx, env, class, kind, slot).await
        })
    })
}

pub extern "C" fn to_reflected_field(env: &Env, _class: Object, field: FieldName, _is_static: u8) -> Object {
    env.in_task("ToReflectedField", move |cx, env| {
        Box::pin(async move {
            let field = field.id()?;
            let class = cx[field].class;
            let slot = cx[class].fields().position(|other| other == field);
            reflect(cx, env, class, "Field", slot).await
        })
    })
}

async fn reflect(cx: &mut Cx, env: &Env, class: ClassId, kind: &str, slot: Option<usize>) -> Outcome<Object> {
    let name = format!("getDeclared{kind}s0");
    let signature = format!("(Z)[Ljava/lang/reflect/{kind};");
    let arguments = arguments![cx.mirror(class), false];
    let members = cx.call_virtual(&name, &signature, arguments).await?.reference();
    match cx
        .elements(members)
        .into_iter()
        .find(|&member| Some(cx.get::<i32>(member, "slot") as usize) == slot)
    {
        Some(member) => Ok(env.new_local(cx, member)),
        None => wrong("reflection does not know that member"),
    }
}

impl Env {
    fn mirror(&self, vm: &mut Vm, class: ClassId) -> Object {
        self.new_local(vm, vm.mirror(class))
    }
}
