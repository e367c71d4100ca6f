//! `java.lang.ClassLoader`: how loaders define classes, and find those that are defined.

use siphon_core::{Cx, Definition, Handle, LoaderId, Natives, Ref, Result, Throw, Vm};

use crate::agents::define_class;
use crate::environment::Environment;
use crate::natives::span::Span;

/// Flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/ClassLoader")
        .nothing(&["registerNatives"])
        .task("defineClass0", define_for_lookup)
        .task("defineClass1", define_from_array)
        .task("defineClass2", define_from_buffer)
        .task_with_shortcut("findBootstrapClass", ask_boot_finder, |vm: &mut Vm, name: Ref| {
            (!vm.has_boot_finder()).then(|| find_bootstrap_class(vm, name))
        })
        .native("findLoadedClass0", find_loaded_class)
        .native("retrieveDirectives", retrieve_directives);
    natives.class("jdk/internal/misc/Unsafe").task(
        "defineClass0",
        |cx: Cx,
         this: Handle,
         name: Handle,
         bytes: Handle,
         offset: i32,
         length: i32,
         loader: Handle,
         domain: Handle| { define_from_array(cx, loader, name, bytes, offset, length, domain, this) },
    );
}

#[expect(clippy::too_many_arguments, reason = "the library declares them")]
async fn define_for_lookup(
    mut cx: Cx,
    loader: Handle,
    lookup: Handle,
    name: Handle,
    array: Handle,
    offset: i32,
    length: i32,
    domain: Handle,
    should_initialize: bool,
    flags: i32,
    class_data: Handle,
) -> Result<Ref> {
    let bytes = bytes_of(&cx, array.get(), offset, length)?;
    let mut definition = definition(&mut cx, &loader, &name, bytes);
    definition.is_hidden = flags & HIDDEN != 0;
    definition.is_strong = flags & STRONG != 0;
    if flags & NESTMATE != 0 {
        let lookup = cx.class_of_mirror(lookup.get());
        definition.nest_host = Some(cx.nest_host(lookup).await?);
    }
    let class = define_class(&mut cx, definition, &domain).await?;
    let mirror = cx.mirror(class);
    cx.set(mirror, "classData", class_data.get());
    // Nothing else refers to a hidden class yet.
    let mirror = cx.handle(mirror);
    if should_initialize {
        cx.initialize(class).await?;
    } else {
        cx.link(class).await?;
    }
    Ok(mirror.get())
}

#[expect(clippy::too_many_arguments, reason = "the library declares them")]
async fn define_from_array(
    mut cx: Cx,
    loader: Handle,
    name: Handle,
    array: Handle,
    offset: i32,
    length: i32,
    domain: Handle,
    _source: Handle,
) -> Result<Ref> {
    let bytes = bytes_of(&cx, array.get(), offset, length)?;
    let definition = definition(&mut cx, &loader, &name, bytes);
    let class = define_class(&mut cx, definition, &domain).await?;
    Ok(cx.mirror(class))
}

/// The buffer is direct, and the library has checked the range.
#[expect(clippy::too_many_arguments, reason = "the library declares them")]
async fn define_from_buffer(
    mut cx: Cx,
    loader: Handle,
    name: Handle,
    buffer: Handle,
    offset: i32,
    length: i32,
    domain: Handle,
    _source: Handle,
) -> Result<Ref> {
    let start = cx.get::<i64>(buffer.get(), "address") + i64::from(offset);
    let bytes = Span::off_heap(start, length).bytes(&cx);
    let definition = definition(&mut cx, &loader, &name, bytes);
    let class = define_class(&mut cx, definition, &domain).await?;
    Ok(cx.mirror(class))
}

fn bytes_of(vm: &Vm, array: Ref, offset: i32, length: i32) -> Result<Vec<u8>> {
    let start = vm.byte_range(array.non_null()?, offset, length).map_err(|_| {
        let end = i64::from(offset) + i64::from(length);
        let available = vm.array_length(array);
        let message = format!("Array region {offset}..{end} out of bounds for length {available}");
        Throw::new("java/lang/ArrayIndexOutOfBoundsException", message)
    })?;
    Ok(vm.read_bytes(start, length as u32))
}

fn definition(vm: &mut Vm, loader: &Handle, name: &Handle, bytes: Vec<u8>) -> Definition {
    let loader = vm.loader_of(loader.get());
    let name = internal_name(vm, name.get());
    Definition { loader, bytes, name, is_hidden: false, is_strong: false, nest_host: None }
}

fn internal_name(vm: &Vm, binary_name: Ref) -> Option<String> {
    binary_name.to_option().map(|name| vm.string(name).replace('.', "/"))
}

fn find_bootstrap_class(vm: &mut Vm, name: Ref) -> Result<Ref> {
    let Some(name) = internal_name(vm, name) else { return Ok(Ref::NULL) };
    Ok(vm.boot_class(&name)?.map_or(Ref::NULL, |class| vm.mirror(class)))
}

async fn ask_boot_finder(mut cx: Cx, name: Handle) -> Result<Ref> {
    let Some(name) = internal_name(&cx, name.get()) else { return Ok(Ref::NULL) };
    Ok(cx.find_class(LoaderId::BOOT, &name).await?.map_or(Ref::NULL, |class| cx.mirror(class)))
}

fn find_loaded_class(vm: &mut Vm, this: Ref, name: Ref) -> Ref {
    let loader = vm.loader_of(this);
    let class = internal_name(vm, name).and_then(|name| vm.loaded_class(loader, &name));
    class.map_or(Ref::NULL, |class| vm.mirror(class))
}

/// The command line's `-ea` and `-da`, for a loader that is about to be given rules of its own.
fn retrieve_directives(vm: &mut Vm) -> Ref {
    let assertions = vm.extension::<Environment>().command.assertions.clone();
    let class = vm.library_class("java/lang/AssertionStatusDirectives");
    let directives = vm.new_instance(class);
    for (rules, names_field, flags_field) in
        [(assertions.classes, "classes", "classEnabled"), (assertions.packages, "packages", "packageEnabled")]
    {
        let (names, flags): (Vec<String>, Vec<bool>) = rules.into_iter().unzip();
        let names = vm.new_string_array(names);
        let flags = vm.new_array_from(&flags);
        vm.set(directives, names_field, names);
        vm.set(directives, flags_field, flags);
    }
    vm.set(directives, "deflt", assertions.user_default);
    directives
}
