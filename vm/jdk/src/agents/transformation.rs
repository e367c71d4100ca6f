//! Passing a class file through the agents' transformers, when a class is defined, redefined or retransformed.
//!
//! The transformers that are not *retransformation capable* go first, and what they make is kept. A retransformation
//! starts from that again, and asks only the capable ones. So removing one of those and retransforming undoes its work.
//!
//! Invariant: an agent is not shown the classes that its own transformers load, and no agent sees a hidden class.

use std::sync::Arc;

use siphon_core::{
    ClassId, Cx, Definition, Handle, LoaderId, ModuleId, Redefinition, Ref, Result, Symbol, Vm, arguments,
};

use super::{Agent, INSTRUMENTATION};
use crate::environment::resources;

const TRANSFORM: &str = "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;\
    Ljava/security/ProtectionDomain;[BZ)[B";

/// What a transformer is told about the bytes.
struct Subject {
    module: ModuleId,
    loader: LoaderId,
    name: Option<String>,
    redefined: Option<ClassId>,
    domain: Handle,
}

/// A definition that the transformers have seen.
pub(super) struct Transformed {
    definition: Definition,
    /// What the loader gave, if they have changed that.
    original: Option<Arc<[u8]>>,
    untransformed: Option<Arc<[u8]>>,
}

impl Agent {
    fn would_transform(&self, vm: &Vm, is_capable: bool) -> bool {
        self.has_transformers[usize::from(is_capable)] && !self.busy_threads.contains(&vm.current_thread())
    }
}

/// Whether some transformer would see a class that the current thread defines.
pub(super) fn is_watched(vm: &Vm) -> bool {
    resources(vm)
        .agents
        .borrow()
        .iter()
        .any(|agent| agent.would_transform(vm, false) || agent.would_transform(vm, true))
}

/// Like [`Cx::define_class`], but the agents may change the class first. `domain` is its `ProtectionDomain`, or null.
pub async fn define_class(cx: &mut Cx, definition: Definition, domain: &Handle) -> Result<ClassId> {
    let class = match definition.is_hidden || !is_watched(cx) {
        true => cx.define_class(definition).await?,
        false => {
            Box::pin(async { transform_definition(cx, definition, domain).await.define(cx).await }).await?
        }
    };
    cx.set(cx.mirror(class), "protectionDomain", domain.get());
    Ok(class)
}

pub(super) async fn transform_definition(
    cx: &mut Cx,
    mut definition: Definition,
    domain: &Handle,
) -> Transformed {
    let Definition { loader, ref name, .. } = definition;
    let package = name.as_deref().and_then(|name| name.rsplit_once('/')).map_or("", |(package, _)| package);
    let module = cx.module_for(loader, Symbol::existing(package).unwrap_or_else(|| Symbol::new("")));
    let subject = Subject { module, loader, name: name.clone(), redefined: None, domain: domain.clone() };
    let original: Arc<[u8]> = definition.bytes.as_slice().into();
    ask_all(cx, &subject, &mut definition.bytes, false).await;
    let untransformed = ask_all(cx, &subject, &mut definition.bytes, true).await;
    let original = (*original != *definition.bytes).then_some(original);
    Transformed { definition, original, untransformed }
}

impl Transformed {
    pub(super) async fn define(self, cx: &mut Cx) -> Result<ClassId> {
        let class = cx.define_class(self.definition).await?;
        if let Some(original) = self.original {
            cx.note_transformation(class, original, self.untransformed);
        }
        Ok(class)
    }
}

/// With no `bytes`, it is a retransformation.
pub(super) async fn transform_class(cx: &mut Cx, class: ClassId, bytes: Option<Vec<u8>>) -> Redefinition {
    let domain = cx.get(cx.mirror(class), "protectionDomain");
    let subject = Subject {
        module: cx[class].module,
        loader: cx[class].loader,
        name: Some(cx[class].name.to_string()),
        redefined: Some(class),
        domain: cx.handle(domain),
    };
    let mut bytes = match bytes {
        Some(mut bytes) => {
            ask_all(cx, &subject, &mut bytes, false).await;
            bytes
        }
        None => cx[class].untransformed_bytes().to_vec(),
    };
    let untransformed = ask_all(cx, &subject, &mut bytes, true).await;
    Redefinition { class, bytes, untransformed }
}

/// Has each agent's transformers of one kind change the bytes. If any has, gives what they were before.
async fn ask_all(
    cx: &mut Cx,
    subject: &Subject,
    bytes: &mut Vec<u8>,
    are_capable: bool,
) -> Option<Arc<[u8]>> {
    let mut before = None;
    let count = resources(cx).agents.borrow().len();
    for index in 0..count {
        if !resources(cx).agents.borrow()[index].would_transform(cx, are_capable) {
            continue;
        }
        let thread = cx.current_thread();
        resources(cx).agents.borrow_mut()[index].busy_threads.push(thread);
        let answer = ask(cx, index, subject, bytes, are_capable).await;
        resources(cx).agents.borrow_mut()[index].busy_threads.retain(|&busy| busy != thread);
        // The library swallows what a transformer throws, so an error here is for want of stack or memory.
        if let Ok(Some(changed)) = answer {
            before.get_or_insert(std::mem::replace(bytes, changed).into());
        }
    }
    before
}

async fn ask(
    cx: &mut Cx,
    index: usize,
    subject: &Subject,
    bytes: &[u8],
    is_capable: bool,
) -> Result<Option<Vec<u8>>> {
    let instrumentation =
        resources(cx).agents.borrow()[index].instrumentation.clone().expect("it has transformers");
    let class = cx.library_class(INSTRUMENTATION);
    let transform = cx.library_method(class, "transform", TRANSFORM);
    let name = subject.name.as_ref().map_or(Ref::NULL, |name| cx.new_string(name));
    let arguments = arguments![
        &instrumentation,
        cx.module_object(subject.module),
        cx.loader_object(subject.loader),
        name,
        subject.redefined.map_or(Ref::NULL, |class| cx.mirror(class)),
        &subject.domain,
        cx.new_array_from(bytes),
        is_capable
    ];
    let Some(changed) = cx.call(transform, arguments).await?.reference().to_option() else { return Ok(None) };
    let changed = cx.elements(changed);
    // The new code is likely to call the agent's, which is in an unnamed module.
    if cx.module_name(subject.module).is_some() {
        let arguments = arguments![cx.module_object(subject.module)];
        cx.call_static(
            "jdk/internal/module/Modules",
            "transformedByAgent",
            "(Ljava/lang/Module;)V",
            arguments,
        )
        .await?;
    }
    Ok(Some(changed))
}
