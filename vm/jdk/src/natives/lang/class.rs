//! `java.lang.Class`: finding a class, and what it is.
//!
//! Its members are in [`reflect`](crate::natives::reflect), and its relatives in [`class_nesting`](super::class_nesting).

use siphon_classfile::ClassFile;
use siphon_core::{Class, Cx, Handle, LoaderId, Natives, Ref, Result, Throw, Vm};

use crate::api;
use crate::environment::Environment;
use crate::natives::reflect::{Source, generic_signature};

/// What arrays and primitives, which have no class file, report: that of Java 25.
const CLASS_FILE_VERSION: i32 = 69;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Class")
        .nothing(&["registerNatives"])
        .task("forName0", for_name)
        .native("getPrimitiveClass", primitive_class)
        .native("initClassName", init_class_name)
        .native("isInstance", |vm: &mut Vm, this: Ref, object: Ref| {
            vm.is_instance(object, vm.class_of_mirror(this))
        })
        .native("isAssignableFrom", is_assignable_from)
        .native("getSuperclass", superclass)
        .native("getInterfaces0", interfaces)
        .native("isHidden", |vm: &mut Vm, this: Ref| {
            class(vm, this).is_hidden && class(vm, this).file.is_some()
        })
        .native("isRecord0", |vm: &mut Vm, this: Ref| vm.is_record(vm.class_of_mirror(this)))
        .native("getClassAccessFlagsRaw0", |vm: &mut Vm, this: Ref| i32::from(class(vm, this).access_flags.0))
        .native("getClassFileVersion0", class_file_version)
        .native("desiredAssertionStatus0", desired_assertion_status)
        .native("getGenericSignature0", from_file(|vm, file| generic_signature(vm, file, &file.attributes)))
        .native("getRawAnnotations", attribute("RuntimeVisibleAnnotations"))
        .native("getRawTypeAnnotations", attribute("RuntimeVisibleTypeAnnotations"));
}

fn class(vm: &Vm, mirror: Ref) -> &Class {
    &vm[vm.class_of_mirror(mirror)]
}

async fn for_name(
    mut cx: Cx,
    name: Handle,
    should_initialize: bool,
    loader: Handle,
    _caller: Handle,
) -> Result<Ref> {
    let not_found = |name: String| Throw::new("java/lang/ClassNotFoundException", name);
    let name = cx.string(name.get().non_null()?);
    if name.contains('/') {
        return Err(not_found(name));
    }
    let loader = cx.loader_of(loader.get());
    if cx.runs_plug_in() && api::is_called_by_source_launcher(&cx) {
        cx.load_plug_ins(loader).await?;
    }
    let name = name.replace('.', "/");
    let is_well_formed =
        name.starts_with('[') || name.split('/').all(|part| !part.is_empty() && !part.contains([';', '[']));
    // ANCHOR: task
    let class = if is_well_formed { cx.find_class(loader, &name).await? } else { None };
    let class = class.ok_or_else(|| not_found(name))?;
    if should_initialize {
        cx.initialize(class).await?;
    }
    Ok(cx.mirror(class))
    // ANCHOR_END: task
}

fn primitive_class(vm: &mut Vm, name: Ref) -> Result<Ref> {
    let name = vm.string(name.non_null()?);
    let class =
        vm.primitive_class(&name).ok_or_else(|| Throw::new("java/lang/ClassNotFoundException", name))?;
    Ok(vm.mirror(class))
}

fn init_class_name(vm: &mut Vm, this: Ref) -> Ref {
    let name = vm.intern(&class(vm, this).java_name());
    vm.set(this, "name", name);
    name
}

fn is_assignable_from(vm: &mut Vm, this: Ref, other: Ref) -> Result<bool> {
    Ok(vm.is_subtype(vm.class_of_mirror(other.non_null()?), vm.class_of_mirror(this)))
}

fn superclass(vm: &mut Vm, this: Ref) -> Ref {
    let class = class(vm, this);
    class
        .superclass
        .filter(|_| !class.access_flags.is_interface())
        .map_or(Ref::NULL, |parent| vm.mirror(parent))
}

fn interfaces(vm: &mut Vm, this: Ref) -> Ref {
    let interfaces = class(vm, this).interfaces.clone();
    vm.new_mirror_array(&interfaces)
}

fn class_file_version(vm: &mut Vm, this: Ref) -> i32 {
    let file = class(vm, this).file.as_ref();
    file.map_or(CLASS_FILE_VERSION, |file| {
        i32::from(file.minor_version) << 16 | i32::from(file.major_version)
    })
}

fn desired_assertion_status(vm: &mut Vm, mirror: Ref) -> bool {
    let class = class(vm, mirror);
    let assertions = &vm.extension::<Environment>().command.assertions;
    class.file.is_some() && assertions.desired_status(&class.name, class.loader == LoaderId::BOOT)
}

/// A native that answers from the class file, and with null for an array or a primitive.
fn from_file(read: impl Fn(&mut Vm, &ClassFile) -> Ref) -> impl Fn(&mut Vm, Ref) -> Ref {
    move |vm, this| class(vm, this).file.as_deref().cloned().map_or(Ref::NULL, |file| read(vm, &file))
}

fn attribute(name: &'static str) -> impl Fn(&mut Vm, Ref) -> Ref {
    move |vm, this| {
        let source = Source::of(vm, vm.class_of_mirror(this));
        source.map_or(Ref::NULL, |source| source.annotations(vm, &source.file.attributes, name))
    }
}
