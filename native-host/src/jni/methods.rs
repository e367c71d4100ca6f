//! Calls from C to Java: method IDs, and the way from the shim's 93 functions to [the one routine](crate::call).

use std::fmt;

use siphon_classfile::BasicType;
use siphon_core::{Value, Vm};

use super::Env;
use super::foreign::{Pointer, VaList};
use super::strings::required_text;
use super::values::{MethodName, Object, named};
use crate::call::{self, Arguments, Outcome, Target};

/// As the shim numbers them.
#[derive(Clone, Copy)]
#[repr(C)]
#[expect(dead_code, reason = "only C makes one")]
pub enum Dispatch {
    Virtual,
    Nonvirtual,
    Static,
    New,
}

pub enum Source {
    List(VaList),
    /// The next `jvalue`.
    Array(Pointer),
}

impl Arguments for (&Env, Source) {
    fn next(&mut self, vm: &mut Vm, parameter: BasicType) -> Outcome<Value> {
        let bits = match &mut self.1 {
            Source::List(list) => list.next(parameter),
            Source::Array(next) => {
                let size = if parameter == BasicType::Reference { 8 } else { parameter.size() as usize };
                std::mem::replace(next, next.offset(8)).number(size)?
            }
        };
        self.0.value_from_c(vm, parameter, bits)
    }
}

pub fn call(
    env: &Env,
    dispatch: Dispatch,
    result: Option<BasicType>,
    suffix: &'static str,
    target: Object,
    method: MethodName,
    source: Source,
) -> u64 {
    let family =
        ["Call*Method", "CallNonvirtual*Method", "CallStatic*Method", "NewObject"][dispatch as usize];
    let function = move || fmt::from_fn(move |f| write!(f, "{}{suffix}", named(family, result)));
    env.in_task(function(), move |cx, env| {
        Box::pin(async move {
            let target = match dispatch {
                Dispatch::Virtual => Target::Virtual(env.handle(cx, target)?),
                Dispatch::Nonvirtual => Target::Nonvirtual(env.handle(cx, target)?),
                // The method's ID says which class is meant.
                Dispatch::Static => Target::Static,
                Dispatch::New => Target::New(env.class(cx, target)?),
            };
            let method = method.id()?;
            // Many libraries drop a result in this way, and no harm comes of it.
            if result.is_none() && call::result_type(cx, method).is_some() {
                env.runtime.warn(&format!(
                    "JNI {}: {} does not return void",
                    function(),
                    cx.method_name(method)
                ));
            }
            let result = call::call(cx, target, method, &mut (env, source), result).await;
            Ok(env.value_for_c(cx, Value::from(&result?)))
        })
    })
}

pub extern "C" fn get_method_id<const IS_STATIC: bool>(
    env: &Env,
    class: Object,
    name: Pointer,
    signature: Pointer,
) -> MethodName {
    env.in_task(if IS_STATIC { "GetStaticMethodID" } else { "GetMethodID" }, move |cx, env| {
        Box::pin(async move {
            let class = env.class(cx, class)?;
            let name = required_text(name)?;
            let signature = required_text(signature)?;
            let method = call::find_method(cx, class, &name, &signature, IS_STATIC).await?;
            Ok(MethodName::of(cx.first_version(method)))
        })
    })
}
