//! The objects that describe a class's members: `Field`, `Method`, `Constructor`, `Parameter` and
//! `RecordComponent`. No constructor runs on them; the VM fills them in.

use siphon_classfile::{AccessFlags, Attributes, descriptor};
use siphon_core::{Cx, FieldId, Handle, MethodId, Natives, Ref, Result, Symbol, Vm};

use super::{Source, constant_pool, generic_signature, reflected_field, reflected_method};

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("java/lang/Class")
        .task("getDeclaredFields0", declared_fields)
        .task("getDeclaredMethods0", |cx: Cx, this: Handle, only_public: bool| {
            declared_executables(cx, this, only_public, METHOD)
        })
        .task("getDeclaredConstructors0", |cx: Cx, this: Handle, only_public: bool| {
            declared_executables(cx, this, only_public, CONSTRUCTOR)
        })
        .task("getRecordComponents0", record_components);
    natives.class(FIELD).native("getTypeAnnotationBytes0", field_type_annotations);
    natives
        .class("java/lang/reflect/Executable")
        .native("getTypeAnnotationBytes0", method_type_annotations)
        .native("getParameters0", parameters);
}

async fn declared_fields(mut cx: Cx, this: Handle, only_public: bool) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    cx.link(class).await?;
    let mut objects = Vec::new();
    for (slot, field) in (0..).zip(cx[class].fields()) {
        if cx[field].declaration.is_some() && (!only_public || cx[field].access_flags.is_public()) {
            objects.push(new_field(&mut cx, field, slot).await?);
        }
    }
    Ok(new_array(&mut cx, FIELD, &objects))
}

async fn new_field(cx: &mut Cx, field: FieldId, slot: i32) -> Result<Handle> {
    let class = cx[field].class;
    let name = cx[field].name;
    let descriptor = cx[field].descriptor;
    let loader = cx[class].loader;
    let declaration = cx[field].declaration.expect("the class declares it");
    let source = Source::of_field(cx, field);
    let field_type = cx.load_type(loader, &descriptor).await?;
    let handle = new_member(cx, FIELD, &source, &declaration.attributes).await?;
    let object = handle.get();
    let name = cx.intern(&name);
    set_position(cx, object, slot, declaration.access_flags);
    cx.set(object, "name", name);
    cx.set(object, "type", cx.mirror(field_type));
    cx.set(object, "trustedFinal", cx.is_trusted_final(field));
    Ok(handle)
}

/// `kind` is `METHOD` or `CONSTRUCTOR`.
async fn declared_executables(
    mut cx: Cx,
    this: Handle,
    only_public: bool,
    kind: &'static str,
) -> Result<Ref> {
    let class = cx.class_of_mirror(this.get());
    cx.link(class).await?;
    let mut objects = Vec::new();
    let _keeps_version = cx[class].methods().next().map(|method| cx.keep_class_of(method));
    for (slot, method) in (0..).zip(cx[class].methods()) {
        let is_of_kind =
            if kind == METHOD { !cx[method].name.starts_with('<') } else { cx[method].is_constructor() };
        if is_of_kind && (!only_public || cx[method].access_flags.is_public()) {
            objects.push(new_executable(&mut cx, method, slot).await?);
        }
    }
    Ok(new_array(&mut cx, kind, &objects))
}

async fn new_executable(cx: &mut Cx, method: MethodId, slot: i32) -> Result<Handle> {
    let _keeps_method = cx.keep_class_of(method);
    let class = cx[method].class;
    let name = cx[method].name;
    let descriptor = cx[method].descriptor.as_str();
    let loader = cx[class].loader;
    let source = Source::of_method(cx, method);
    let declaration = cx[method].declaration;
    let mut parameter_types = Vec::new();
    let mut exception_types = Vec::new();
    for parameter in descriptor::parameters(descriptor) {
        parameter_types.push(cx.load_type(loader, parameter).await?);
    }
    let return_type = cx.load_type(loader, descriptor::return_type(descriptor)).await?;
    for index in source.file.exceptions(&declaration) {
        exception_types.push(source.resolve(cx, index).await?);
    }
    let kind = if cx[method].is_constructor() { CONSTRUCTOR } else { METHOD };
    let attributes = &declaration.attributes;
    let handle = new_member(cx, kind, &source, attributes).await?;
    let object = handle.get();
    set_position(cx, object, slot, declaration.access_flags);
    for (field, types) in [("parameterTypes", parameter_types), ("exceptionTypes", exception_types)] {
        let mirrors = cx.new_mirror_array(&types);
        cx.set(object, field, mirrors);
    }
    set_attribute(
        cx,
        object,
        "parameterAnnotations",
        &source,
        attributes,
        "RuntimeVisibleParameterAnnotations",
    );
    if kind == METHOD {
        let name = cx.intern(&name);
        cx.set(object, "name", name);
        cx.set(object, "returnType", cx.mirror(return_type));
        set_attribute(cx, object, "annotationDefault", &source, attributes, "AnnotationDefault");
    }
    Ok(handle)
}

async fn record_components(mut cx: Cx, this: Handle) -> Result<Ref> {
    const RECORD_COMPONENT: &str = "java/lang/reflect/RecordComponent";
    let class = cx.class_of_mirror(this.get());
    let Some(source) = Source::of(&cx, class) else { return Ok(Ref::NULL) };
    let Some(components) = source.file.record_components() else { return Ok(Ref::NULL) };
    let loader = cx[class].loader;
    let mut objects = Vec::new();
    for component in components {
        let [name, descriptor] =
            [component.name, component.descriptor].map(|index| source.file.constant_pool.utf8(index));
        let component_type = cx.load_type(loader, descriptor).await?;
        let handle = new_member(&mut cx, RECORD_COMPONENT, &source, &component.attributes).await?;
        let symbols = Symbol::existing(name).zip(Symbol::existing(&format!("(){descriptor}")));
        let accessor = symbols.and_then(|(name, descriptor)| cx.declared_method(class, name, descriptor));
        if let Some((slot, accessor)) =
            (0..).zip(cx[class].methods()).find(|&(_, method)| Some(method) == accessor)
        {
            let accessor = new_executable(&mut cx, accessor, slot).await?;
            cx.set(handle.get(), "accessor", accessor.get());
        }
        let object = handle.get();
        let name = cx.intern(name);
        cx.set(object, "name", name);
        cx.set(object, "type", cx.mirror(component_type));
        set_attribute(&mut cx, object, "typeAnnotations", &source, &component.attributes, TYPE_ANNOTATIONS);
        objects.push(handle);
    }
    Ok(new_array(&mut cx, RECORD_COMPONENT, &objects))
}

/// An instance of `kind`, with the fields that all kinds have.
async fn new_member(cx: &mut Cx, kind: &str, source: &Source, attributes: &Attributes) -> Result<Handle> {
    let kind = cx.library_class(kind);
    let object = cx.instantiate(kind).await?;
    let signature = generic_signature(cx, &source.file, attributes);
    cx.set(object, "clazz", cx.mirror(source.class));
    cx.set(object, "signature", signature);
    set_attribute(cx, object, "annotations", source, attributes, "RuntimeVisibleAnnotations");
    Ok(cx.handle(object))
}

fn set_position(vm: &Vm, object: Ref, slot: i32, access_flags: AccessFlags) {
    vm.set(object, "slot", slot);
    vm.set(object, "modifiers", i32::from(access_flags.0));
}

fn set_attribute(
    vm: &mut Vm,
    object: Ref,
    field: &str,
    source: &Source,
    attributes: &Attributes,
    name: &str,
) {
    let bytes = source.annotations(vm, attributes, name);
    vm.set(object, field, bytes);
}

fn new_array(vm: &mut Vm, kind: &str, objects: &[Handle]) -> Ref {
    let kind = vm.library_class(kind);
    vm.new_array_of(kind, &objects.iter().map(Handle::get).collect::<Vec<_>>())
}

fn field_type_annotations(vm: &mut Vm, this: Ref) -> Ref {
    let field = reflected_field(vm, this);
    let source = Source::of_field(vm, field);
    let declaration = vm[field].declaration;
    declaration.map_or(Ref::NULL, |field| source.annotations(vm, &field.attributes, TYPE_ANNOTATIONS))
}

fn method_type_annotations(vm: &mut Vm, this: Ref) -> Ref {
    let method = reflected_method(vm, this);
    let attributes = vm[method].declaration.attributes;
    Source::of_method(vm, method).annotations(vm, &attributes, TYPE_ANNOTATIONS)
}

/// Null without a `MethodParameters` attribute. The library then makes up names.
fn parameters(vm: &mut Vm, this: Ref) -> Result<Ref> {
    let method = &vm[reflected_method(vm, this)];
    let file = vm[method.class].class_file().clone();
    let Some(rows) = file.method_parameters(&method.declaration) else { return Ok(Ref::NULL) };
    let class = vm.library_class("java/lang/reflect/Parameter");
    let mut parameters = Vec::new();
    for (index, (name, flags)) in (0i32..).zip(rows) {
        let name = if name == 0 { Ref::NULL } else { constant_pool::text(vm, &file, name.into())? };
        let parameter = vm.new_instance(class);
        vm.set(parameter, "name", name);
        vm.set(parameter, "modifiers", i32::from(flags));
        vm.set(parameter, "executable", this);
        vm.set(parameter, "index", index);
        parameters.push(parameter);
    }
    Ok(vm.new_array_of(class, &parameters))
}
