//! The natives of `InstrumentationImpl`. Each gets the index of its agent.

use siphon_core::{ClassId, Cx, Handle, Natives, Ref, Result, Shape, Throw, Vm};

use super::{Agent, Description, INSTRUMENTATION, boot_path, transformation};
use crate::environment::{os, resources};

pub(crate) fn register(natives: &mut Natives) {
    natives
        .class(INSTRUMENTATION)
        .task("loadAgent0", start_launcher_agent)
        .native("jarFile", |vm: &mut Vm, _: Ref, index: i64| {
            let jar = with_agent(vm, index, |agent| agent.description.jar.clone());
            jar.map_or(Ref::NULL, |jar| vm.new_string(&jar))
        })
        .native("isRetransformClassesSupported0", |vm: &mut Vm, _: Ref, index: i64| {
            with_agent(vm, index, |agent| agent.description.can_retransform)
        })
        .native("setHasTransformers", |vm: &mut Vm, _: Ref, index: i64, has_some: bool| {
            note_transformers(vm, index, false, has_some)
        })
        .native("setHasRetransformableTransformers", |vm: &mut Vm, _: Ref, index: i64, has_some: bool| {
            note_transformers(vm, index, true, has_some)
        })
        .native("setNativeMethodPrefixes", set_prefixes)
        .native("isModifiableClass0", |vm: &mut Vm, _: Ref, _: i64, mirror: Ref| {
            vm[vm.class_of_mirror(mirror)].is_modifiable()
        })
        .task("redefineClasses0", redefine_classes)
        .task("retransformClasses0", retransform_classes)
        .native("getAllLoadedClasses0", all_classes)
        .native("getInitiatedClasses0", |vm: &mut Vm, _: Ref, _: i64, loader: Ref| {
            let loader = vm.loader_of(loader);
            vm.new_mirror_array(&vm.initiated_classes(loader))
        })
        .native("getObjectSize0", |vm: &mut Vm, _: Ref, _: i64, object: Ref| i64::from(vm.size_of(object)))
        .task("appendToClassLoaderSearch0", append);
}

fn with_agent<T>(vm: &Vm, index: i64, action: impl FnOnce(&mut Agent) -> T) -> T {
    action(&mut resources(vm).agents.borrow_mut()[index as usize])
}

/// The jar of `-jar` has named a `Launcher-Agent-Class`.
async fn start_launcher_agent(mut cx: Cx, path: Handle) -> Result<()> {
    let description =
        Description::read(&*os(&cx), &cx.string(path.get().non_null()?), "Launcher-Agent-Class");
    let description = description.map_err(|reason| Throw::new("java/lang/InternalError", reason))?;
    for path in &description.boot_path {
        let _ = boot_path::append(&mut cx, path);
    }
    let description = Description { jar: None, options: Some(String::new()), ..description };
    super::start(&mut cx, description, "loadClassAndCallAgentmain").await
}

fn note_transformers(vm: &mut Vm, index: i64, are_capable: bool, has_some: bool) {
    with_agent(vm, index, |agent| agent.has_transformers[usize::from(are_capable)] = has_some);
    vm.set_boot_finder(boot_path::find);
}

fn set_prefixes(vm: &mut Vm, _: Ref, index: i64, prefixes: Ref, are_capable: bool) {
    let prefixes =
        vm.elements(prefixes).into_iter().filter_map(Ref::to_option).map(|prefix| vm.string(prefix));
    with_agent(vm, index, |agent| agent.prefixes[usize::from(are_capable)] = prefixes.collect());
    let resources = resources(vm);
    let agents = resources.agents.borrow();
    let of_kind = |kind: usize| agents.iter().flat_map(move |agent| agent.prefixes[kind].clone());
    vm.set_native_prefixes(of_kind(0).chain(of_kind(1)).collect());
}

async fn redefine_classes(mut cx: Cx, _: Handle, _: i64, definitions: Handle) -> Result<()> {
    let mut requests = Vec::new();
    for definition in cx.elements::<Ref>(definitions.get()) {
        let mirror: Ref = cx.get(definition.non_null()?, "mClass");
        requests.push((cx.handle(mirror), Some(cx.elements(cx.get(definition, "mClassFile")))));
    }
    change(&mut cx, requests).await
}

async fn retransform_classes(mut cx: Cx, _: Handle, _: i64, classes: Handle) -> Result<()> {
    let mut requests = Vec::new();
    for mirror in cx.elements::<Ref>(classes.get()) {
        requests.push((cx.handle(mirror.non_null()?), None));
    }
    change(&mut cx, requests).await
}

/// Each request is a mirror with its new bytes, or with none to retransform it.
async fn change(cx: &mut Cx, mut requests: Vec<(Handle, Option<Vec<u8>>)>) -> Result<()> {
    let classes: Vec<ClassId> = requests.iter().map(|(mirror, _)| cx.class_of_mirror(mirror.get())).collect();
    if classes.iter().any(|&class| !cx[class].is_modifiable()) {
        return Err(Throw::without_message("java/lang/instrument/UnmodifiableClassException"));
    }
    let mut redefinitions = Vec::new();
    for (&class, (_, bytes)) in classes.iter().zip(&mut requests) {
        redefinitions.push(transformation::transform_class(cx, class, bytes.take()).await);
    }
    match cx.redefine_classes(redefinitions).await {
        Ok(()) => Ok(()),
        Err(throw) => Err(as_on_hotspot(cx, throw).await),
    }
}

/// HotSpot passes only a code on, so its errors say little. Siphon's have the reason as their cause.
async fn as_on_hotspot(cx: &mut Cx, throw: Throw) -> Throw {
    const NO_CLASS: &str = "java/lang/NoClassDefFoundError";
    let plain =
        ["java/lang/UnsupportedClassVersionError", "java/lang/ClassFormatError", "java/lang/VerifyError"];
    let plain = plain.into_iter().find(|class| cx.is_thrown(&throw, class));
    if plain.is_none() && !cx.is_thrown(&throw, NO_CLASS) {
        return throw;
    }
    let cause = cx.exception_object(throw).await;
    let message = cx.get::<Ref>(cause.get(), "detailMessage").to_option().map(|message| cx.string(message));
    let error = match plain {
        Some(class) => Throw::without_message(class),
        None if message.is_some_and(|text| text.contains("(wrong name")) => {
            Throw::new(NO_CLASS, "class names don't match")
        }
        // The verifier has missed a class.
        None => Throw::without_message("java/lang/VerifyError"),
    };
    error.caused_by(cause)
}

fn all_classes(vm: &mut Vm, _: Ref, _: i64) -> Ref {
    let is_listed = |&class: &ClassId| !matches!(vm[class].shape, Shape::Primitive(_));
    let classes: Vec<ClassId> = vm.loaded_classes().filter(is_listed).collect();
    vm.new_mirror_array(&classes)
}

async fn append(mut cx: Cx, _: Handle, _: i64, path: Handle, is_for_boot_loader: bool) -> Result<()> {
    let path = cx.string(path.get().non_null()?);
    if !is_for_boot_loader {
        return super::append_to_class_path(&mut cx, &path).await;
    }
    boot_path::append(&mut cx, &path).map_err(|reason| Throw::illegal_argument(format!("{path}: {reason}")))
}
