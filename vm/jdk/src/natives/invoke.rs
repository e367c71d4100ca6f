//! `java.lang.invoke.MethodHandleNatives`: tying a `MemberName` to a field or a method.
//!
//! Method handles are written in Java. At the bottom of each is a `MemberName`, on which `linkToStatic` and its
//! kin call, or from whose offset `Unsafe` reads.
//!
//! Invariant: in a resolved `MemberName`, `vmTarget` is the method's record or the field's offset.

use siphon_classfile::{BasicType, InvokeKind};
use siphon_core::{
    Address, ClassId, Cx, FieldId, Handle, MethodId, Natives, Ref, Result, Shape, Throw, Value, Vm,
};

use crate::natives::reflect::{reflected_field, reflected_method};

/// The bits of `MemberName.flags` above the member's modifiers.
const IS_METHOD: i32 = 1 << 16;
const IS_CONSTRUCTOR: i32 = 1 << 17;
const IS_FIELD: i32 = 1 << 18;
const CALLER_SENSITIVE: i32 = 1 << 20;
const TRUSTED_FINAL: i32 = 1 << 21;
const KIND_SHIFT: u32 = 24;

/// Reference kinds (JVMS 5.4.3.5).
const GET_FIELD: i32 = 1;
const GET_STATIC: i32 = 2;
const PUT_FIELD: i32 = 3;
const PUT_STATIC: i32 = 4;
const INVOKE_VIRTUAL: i32 = 5;
const INVOKE_STATIC: i32 = 6;
const INVOKE_SPECIAL: i32 = 7;
const INVOKE_INTERFACE: i32 = 9;

/// The mode of `publicLookup`, which acts for no class.
const UNCONDITIONAL: i32 = 0x20;

pub(crate) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/invoke/MethodHandleNatives")
        .nothing(&["registerNatives"])
        .native("init", init)
        .task("resolve", resolve)
        .native("expand", expand)
        .native("objectFieldOffset", field_offset)
        .native("staticFieldOffset", field_offset)
        // A static field's offset is its address.
        .native("staticFieldBase", |_: &mut Vm, _: Ref| Ref::NULL)
        .native("setCallSiteTargetNormal", Vm::set_call_site_target)
        .native("setCallSiteTargetVolatile", Vm::set_call_site_target)
        .native("getMemberVMInfo", member_info)
        // With assertions on, the library compares its constants with those that the VM lists, which may be none.
        .native("getNamedCon", |_: &mut Vm, _: i32, _: Ref| 0);
}

/// Resolves to what a `Field`, `Method` or `Constructor` stands for.
fn init(vm: &mut Vm, member: Ref, reflected: Ref) {
    if vm[vm.class_of(reflected)].name == "java/lang/reflect/Field" {
        return set_field(vm, member, reflected_field(vm, reflected), false);
    }
    let method = reflected_method(vm, reflected);
    // The library sees that the name has stayed blank, and makes an invoker instead.
    if !vm[method].is_signature_polymorphic() {
        set_method(vm, member, vm[method].class, method, false);
    }
}

/// Resolves by class, name and type. A speculative request gets null in place of an error.
async fn resolve(
    mut cx: Cx,
    member: Handle,
    caller: Handle,
    modes: i32,
    is_speculative: bool,
) -> Result<Ref> {
    let caller = caller.get().to_option().filter(|_| modes < 0 || modes & UNCONDITIONAL == 0);
    let caller = caller.map(|mirror| cx.class_of_mirror(mirror));
    match resolve_for(&mut cx, &member, caller).await {
        Ok(()) => Ok(member.get()),
        Err(throw) if is_speculative && cx.is_thrown(&throw, "java/lang/LinkageError") => Ok(Ref::NULL),
        Err(throw) => Err(throw),
    }
}

async fn resolve_for(cx: &mut Cx, member: &Handle, caller: Option<ClassId>) -> Result<()> {
    if cx.get::<i32>(member.get(), "vmTarget") != 0 {
        return Ok(());
    }
    let flags: i32 = cx.get(member.get(), "flags");
    let (class, name, descriptor) = symbolic_reference(cx, member.get())?;
    if let Shape::Primitive(_) = cx[class].shape {
        return Err(unresolved(flags));
    }
    cx.link(class).await?;
    if flags & IS_FIELD != 0 {
        // The library checks access to fields.
        let field = cx.field_reference(None, class, &name, &descriptor).await?;
        set_field(cx, member.get(), field, matches!(reference_kind(flags), PUT_FIELD | PUT_STATIC));
        return Ok(());
    }
    let kind = match reference_kind(flags) {
        INVOKE_VIRTUAL => InvokeKind::Virtual,
        INVOKE_STATIC => InvokeKind::Static,
        INVOKE_INTERFACE => InvokeKind::Interface,
        _ => InvokeKind::Special,
    };
    let method = cx.method_reference(caller, class, &name, &descriptor, kind).await?;
    if !cx.is_directly_invocable(method) {
        return Err(unresolved(flags));
    }
    set_method(cx, member.get(), class, method, kind == InvokeKind::Special);
    Ok(())
}

fn unresolved(flags: i32) -> Throw {
    match flags & IS_FIELD {
        0 => Throw::new("java/lang/NoSuchMethodError", "method resolution failed"),
        _ => Throw::new("java/lang/NoSuchFieldError", "field resolution failed"),
    }
}

fn symbolic_reference(vm: &Vm, member: Ref) -> Result<(ClassId, String, String)> {
    let [class, name, member_type] = ["clazz", "name", "type"].map(|field| vm.get::<Ref>(member, field));
    if class.is_null() || name.is_null() || member_type.is_null() {
        return Err(Throw::illegal_argument("nothing to resolve"));
    }
    let of_class = |mirror: Ref| vm[vm.class_of_mirror(mirror)].descriptor();
    let descriptor = match &*vm[vm.class_of(member_type)].name {
        "java/lang/Class" => of_class(member_type),
        "java/lang/String" => vm.string(member_type),
        _ => {
            let parameters: String =
                vm.elements(vm.get(member_type, "ptypes")).into_iter().map(of_class).collect();
            format!("({parameters}){}", of_class(vm.get(member_type, "rtype")))
        }
    };
    Ok((vm.class_of_mirror(class), vm.string(name), descriptor))
}

fn reference_kind(flags: i32) -> i32 {
    flags >> KIND_SHIFT & 0xf
}

fn set_field(vm: &Vm, member: Ref, id: FieldId, is_setter: bool) {
    let field = &vm[id];
    let kind = match (is_setter, field.access_flags.is_static()) {
        (false, false) => GET_FIELD,
        (false, true) => GET_STATIC,
        (true, false) => PUT_FIELD,
        (true, true) => PUT_STATIC,
    };
    let trust = if vm.is_trusted_final(id) { TRUSTED_FINAL } else { 0 };
    set_target(
        vm,
        member,
        field.class,
        i32::from(field.access_flags.0) | IS_FIELD | trust | kind << KIND_SHIFT,
        field.offset,
    );
}

/// The reference kind tells the library how to call: one that needs no selection becomes special.
fn set_method(vm: &Vm, member: Ref, named: ClassId, id: MethodId, is_special: bool) {
    let method = &vm[id];
    let is_interface = |class: ClassId| vm[class].access_flags.is_interface();
    let (class, kind) = match () {
        () if method.access_flags.is_static() => (method.class, INVOKE_STATIC),
        () if is_special || vm.is_statically_bound(id) => (method.class, INVOKE_SPECIAL),
        () if !is_interface(method.class) => (method.class, INVOKE_VIRTUAL),
        () if is_interface(named) => (method.class, INVOKE_INTERFACE),
        // An interface's method counts as one of the class that inherits it.
        () => (named, INVOKE_VIRTUAL),
    };
    let category = if method.is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD };
    let is_sensitive = vm.has_library_annotation(id, "Ljdk/internal/reflect/CallerSensitive;");
    let sensitivity = if is_sensitive { CALLER_SENSITIVE } else { 0 };
    set_target(
        vm,
        member,
        class,
        i32::from(method.access_flags.0) | category | sensitivity | kind << KIND_SHIFT,
        method.record(),
    );
}

fn set_target(vm: &Vm, member: Ref, class: ClassId, flags: i32, target: Address) {
    vm.set(member, "clazz", vm.mirror(class));
    vm.set(member, "flags", flags);
    vm.set(member, "vmTarget", target as i32);
}

/// Fills in what is null from the method. A field's name is never resolved without its class, name and type.
fn expand(vm: &mut Vm, member: Ref) {
    let target: i32 = vm.get(member, "vmTarget");
    if target == 0 || vm.get::<i32>(member, "flags") & IS_FIELD != 0 {
        return;
    }
    let method = &vm[vm.method_at(target as Address)];
    let class = vm.mirror(method.class);
    let name = method.name;
    let descriptor = method.descriptor;
    for (field, value) in [("clazz", class), ("name", vm.intern(&name)), ("type", vm.new_string(&descriptor))]
    {
        if vm.get::<Ref>(member, field).is_null() {
            vm.set(member, field, value);
        }
    }
}

fn field_offset(vm: &mut Vm, member: Ref) -> i64 {
    vm.get::<i32>(member, "vmTarget").into()
}

/// For the library's assertions: an index, negative if calls need no selection, and a class or the member itself.
fn member_info(vm: &mut Vm, member: Ref) -> Ref {
    let flags = vm.get(member, "flags");
    let target = field_offset(vm, member);
    let (index, holder) = match reference_kind(flags) {
        ..=PUT_STATIC => (target, vm.get(member, "clazz")),
        INVOKE_VIRTUAL | INVOKE_INTERFACE => (target, member),
        _ => (-1, member),
    };
    let index = vm.new_box(BasicType::Long, Value::Long(index));
    vm.new_array_from(&[index, holder])
}
