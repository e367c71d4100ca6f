//! The frame modifier that hands a deoptimized frame to a `siphon.DeoptHandler`.
//!
//! It packs the frame into a `HandledFrame`, and puts in its place a frame that is about to call the handler.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use siphon_classfile::{BasicType, descriptor};
use siphon_core::compiler::{FrameModifier, LiveFrame, Reason};
use siphon_core::{Cx, Handle, MethodId, Ref, Result, Vm};

use crate::Environment;

const HANDLED_FRAME: &str = "siphon/HandledFrame";

/// The `Method` and the `DeoptHandler` of each method that has one.
pub(crate) type Handlers = RefCell<FxHashMap<MethodId, [Handle; 2]>>;

fn handlers(vm: &Vm) -> &Handlers {
    &vm.extension::<Environment>().resources.deopt_handlers
}

pub(super) async fn set(mut cx: Cx, method: Handle, handler: Handle) -> Result<()> {
    let id = cx.first_version(super::method_of(&cx, method.get())?);
    let class = cx.library_class(HANDLED_FRAME);
    cx.initialize(class).await?;
    match handler.get().is_null() {
        true => handlers(&cx).borrow_mut().remove(&id),
        false => handlers(&cx).borrow_mut().insert(id, [method, handler]),
    };
    Ok(())
}

pub(crate) struct JavaHandlers;

impl FrameModifier for JavaHandlers {
    fn name(&self) -> &'static str {
        "java"
    }

    fn concerns(&self, vm: &Vm, method: MethodId) -> bool {
        handlers(vm).borrow().contains_key(&vm.first_version(method))
    }

    fn modify(&self, vm: &mut Vm, _: Reason, _: &[LiveFrame], frame: &mut LiveFrame) {
        let locals = frame.locals(vm);
        let operands = frame.operands(vm);
        let locked = frame.locks(vm);
        let class = vm.library_class(HANDLED_FRAME);
        let packed = vm.new_instance(class);
        let [method, handler] =
            handlers(vm).borrow()[&vm.first_version(frame.method)].each_ref().map(Handle::get);
        vm.set(packed, "method", method);
        vm.set(packed, "handler", handler);
        vm.set(packed, "bci", i32::from(frame.bci));
        vm.set(packed, "locals", locals.len() as i32);
        vm.set(packed, "stack", operands.len() as i32);

        let values = locals.into_iter().map(|local| local.unwrap_or(Ref::NULL.into())).chain(operands);
        let values: Vec<Ref> =
            values.map(|value| vm.box_value(value)).chain(locked.iter().copied()).collect();
        for (field, elements) in [("values", values), ("locked", locked)] {
            let array = vm.new_array_of(vm.class_for(BasicType::Reference), &elements);
            vm.set(packed, field, array);
        }

        let result =
            |method: MethodId| descriptor::return_type(vm[method].descriptor.as_str()).replace('[', "L");
        let resume = vm[class].methods().find(|&method| {
            vm[method].name.starts_with("resume") && result(method)[..1] == result(frame.method)[..1]
        });
        let method = resume.expect("there is one for each result type");
        *frame = LiveFrame { method, bci: 0, values: vec![(0, packed.into())] };
    }
}
