//! The part of `Unsafe` that knows classes: where fields and elements lie, and how instances come to be.

use siphon_core::layout::array::ELEMENTS;
use siphon_core::{Class, Cx, Handle, Natives, Ref, Result, Shape, Symbol, Throw, Vm};

use crate::natives::reflect::reflected_field;

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("jdk/internal/misc/Unsafe")
        .nothing(&["registerNatives"])
        .native("objectFieldOffset0", |vm: &mut Vm, _: Ref, field: Ref| field_offset(vm, field, false))
        .native("objectFieldOffset1", field_offset_by_name)
        .native("staticFieldOffset0", |vm: &mut Vm, _: Ref, field: Ref| field_offset(vm, field, true))
        .native("staticFieldBase0", static_field_base)
        .native("arrayBaseOffset0", |vm: &mut Vm, _: Ref, class: Ref| {
            element_size(vm, class).map(|_| ELEMENTS as i32)
        })
        .native("arrayIndexScale0", |vm: &mut Vm, _: Ref, class: Ref| element_size(vm, class))
        .native("shouldBeInitialized0", |vm: &mut Vm, _: Ref, class: Ref| {
            !vm[vm.class_of_mirror(class)].is_initialized()
        })
        .task("ensureClassInitialized0", ensure_initialized)
        .task_with_shortcut("allocateInstance", instantiate, allocate_if_ready)
        .native("throwException", throw_exception);
}

fn field_offset(vm: &Vm, field: Ref, is_static: bool) -> Result<i64> {
    let field = &vm[reflected_field(vm, field)];
    if field.access_flags.is_static() != is_static {
        return Err(Throw::without_message("java/lang/IllegalArgumentException"));
    }
    Ok(field.offset.into())
}

/// A static field's offset is its address, so it has no base that could keep its class loaded.
fn static_field_base(vm: &mut Vm, _: Ref, field: Ref) -> Result<Ref> {
    field_offset(vm, field, true)?;
    vm.pin_class(vm[reflected_field(vm, field)].class);
    Ok(Ref::NULL)
}

fn field_offset_by_name(vm: &mut Vm, _: Ref, class: Ref, name: Ref) -> Result<i64> {
    let name = vm.string(name);
    let symbol = Symbol::existing(&name);
    let field = vm[vm.class_of_mirror(class)].fields().find(|&field| Some(vm[field].name) == symbol);
    field.map(|field| vm[field].offset.into()).ok_or_else(|| Throw::new("java/lang/InternalError", name))
}

fn element_size(vm: &Vm, class: Ref) -> Result<i32> {
    let component = vm[vm.class_of_mirror(class)].component();
    let component = component.ok_or_else(|| Throw::illegal_argument("not an array class"))?;
    Ok(vm[component].basic_type().size() as i32)
}

async fn ensure_initialized(mut cx: Cx, _: Handle, class: Handle) -> Result<()> {
    let class = cx.class_of_mirror(class.get());
    cx.initialize(class).await
}

fn has_instances(class: &Class) -> bool {
    class.shape == Shape::Instance && !class.access_flags.is_abstract() && !class.access_flags.is_interface()
}

/// Method handles for constructors allocate here, and so does each lambda that captures a variable.
fn allocate_if_ready(vm: &mut Vm, _: Ref, mirror: Ref) -> Option<Result<Ref>> {
    let id = vm.class_of_mirror(mirror.to_option()?);
    let class = &vm[id];
    let is_ready =
        has_instances(class) && class.is_initialized() && !class.has_finalizer() && id != vm.class_of(mirror);
    is_ready.then(|| vm.allocate_instance(id))
}

async fn instantiate(mut cx: Cx, _: Handle, mirror: Handle) -> Result<Ref> {
    let class = cx.class_of_mirror(mirror.get().non_null()?);
    if let Shape::Primitive(_) = cx[class].shape {
        return Err(Throw::without_message("java/lang/InstantiationException"));
    }
    if !has_instances(&cx[class]) {
        return Err(Throw::new("java/lang/InstantiationException", cx[class].java_name()));
    }
    // Only the VM makes mirrors.
    if class == cx.class_of(mirror.get()) {
        return Err(Throw::new("java/lang/IllegalAccessException", cx[class].java_name()));
    }
    cx.instantiate(class).await
}

fn throw_exception(vm: &mut Vm, _: Ref, exception: Ref) -> Result<()> {
    Err(vm.throw(exception.non_null()?))
}
