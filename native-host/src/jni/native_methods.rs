//! Calls from Java to C: finding a native method's function, and calling it.

use std::fmt::Write;
use std::sync::Arc;

use siphon_classfile::{BasicType, descriptor};
use siphon_core::{Cx, MethodId, Result, Rooted, Symbol, Throw, Value, Vm, arguments};

use super::foreign::{Function, Pointer, siphon_stack_left};
use super::strings::required_text;
use super::values::{Object, Status};
use super::{Env, Runtime, lock, partners};
use crate::call::{Fault, check_type, result_type};

/// With less stack than this, C is not called.
const STACK_RESERVE: usize = 96 << 10;

/// What runs for every native method outside the class library.
pub(super) async fn call(
    mut cx: Cx,
    runtime: Arc<Runtime>,
    method: MethodId,
    mut arguments: Vec<Rooted>,
) -> Result<Value> {
    let bound = lock(&runtime.bindings).get(&method).copied();
    let function = match bound {
        Some(function) => function,
        None => link(&mut cx, &runtime, method).await?,
    };
    let flags = cx[method].access_flags;
    if flags.is_static() {
        let mirror = cx.mirror(cx[method].class);
        arguments.insert(0, cx.root(mirror.into()));
    }
    let monitor = match &arguments[0] {
        Rooted::Reference(receiver) if flags.is_synchronized() => Some(receiver),
        _ => None,
    };
    if let Some(monitor) = monitor {
        cx.lock_unstructured(monitor).await;
    }
    let result = run(&mut cx, &runtime, method, function, &arguments).await;
    monitor.map_or(Ok(()), |monitor| cx.scheduler_mut().unlock_unstructured(monitor.get())).and(result)
}

async fn run(
    cx: &mut Cx,
    runtime: &Arc<Runtime>,
    method: MethodId,
    function: Function,
    arguments: &[Rooted],
) -> Result<Value> {
    let loader = cx[cx[method].class].loader;
    let signature = cx[method].descriptor.as_str();
    let env = partners::enter(cx, runtime, loader)?;
    let returned = result_type(cx, method);
    let mut words = vec![(BasicType::Reference, env.address() as u64)];
    let types =
        [BasicType::Reference].into_iter().chain(descriptor::parameters(signature).map(BasicType::of));
    words.extend(
        types.zip(arguments).map(|(basic_type, value)| (basic_type, env.value_for_c(cx, value.into()))),
    );

    let call = move || (siphon_stack_left() > STACK_RESERVE).then(|| function.call(&words, returned));
    let result = match (env.run_in_c(cx, call).await, returned) {
        (None, _) => Err(Throw::without_message("java/lang/StackOverflowError").into()),
        (Some(_), None) => Ok(Value::Void),
        (Some(bits), Some(returned)) => (env.value_from_c(cx, returned, bits))
            .and_then(|value| check_type(cx, value, descriptor::return_type(signature))),
    };
    // With an exception pending, C may return anything.
    env.end_call()?;
    result.map_err(|fault| match fault {
        Fault::Thrown(throw) => throw,
        Fault::Wrong(reason) => {
            Throw::illegal_argument(format!("JNI: the result of {}: {reason}", cx.method_name(method)))
        }
    })
}

/// Asks the libraries of the method's loader for its short name, and then for its long one. If an agent has wrapped it,
/// they are also asked for those of the wrapper.
async fn link(cx: &mut Cx, runtime: &Runtime, method: MethodId) -> Result<Function> {
    const FIND: &str = "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J";
    let class = cx[method].class;
    let name = cx[method].name.as_str();
    let parameters: String = descriptor::parameters(&cx[method].descriptor).collect();
    let symbols = [name, cx.native_name(method).as_str()].map(|name| {
        let short = format!("Java_{}_{}", mangle(&cx[class].name), mangle(name));
        [short.clone(), format!("{short}__{}", mangle(&parameters))]
    });
    let mut symbols = Vec::from(symbols);
    symbols.dedup();
    for symbol in symbols.concat() {
        let loader = cx.loader_object(cx[class].loader);
        let arguments = arguments![loader, cx.mirror(class), cx.new_string(&symbol), cx.new_string(name)];
        let address = cx.call_static("java/lang/ClassLoader", "findNative", FIND, arguments).await?.bits();
        if let Some(function) = Function::at(address as usize) {
            return Ok(*lock(&runtime.bindings).entry(method).or_insert(function));
        }
    }
    Err(Throw::new("java/lang/UnsatisfiedLinkError", format!("'{}'", cx.method_name(method))))
}

/// A name as part of a C identifier.
fn mangle(name: &str) -> String {
    let mut mangled = String::new();
    for unit in name.encode_utf16() {
        let _ = match u8::try_from(unit).map(char::from) {
            Ok('/') => mangled.write_str("_"),
            Ok('_') => mangled.write_str("_1"),
            Ok(';') => mangled.write_str("_2"),
            Ok('[') => mangled.write_str("_3"),
            Ok(plain) if plain.is_ascii_alphanumeric() => mangled.write_char(plain),
            _ => write!(mangled, "_0{unit:04x}"),
        };
    }
    mangled
}

/// Each `JNINativeMethod` is three pointers: to a name, a descriptor and a function.
pub extern "C" fn register_natives(env: &Env, class: Object, methods: Pointer, count: i32) -> Status {
    env.with_vm("RegisterNatives", move |vm, env| {
        let class = env.class(vm, class)?;
        for index in 0..count.max(0) as usize {
            let member = |position: usize| methods.offset((3 * index + position) * size_of::<usize>());
            let name = required_text(member(0).pointer()?)?;
            let signature = required_text(member(1).pointer()?)?;
            let method = native_method(vm, class, &name, &signature)?;
            match member(2).function()? {
                Some(function) => lock(&env.runtime.bindings).insert(method, function),
                None => lock(&env.runtime.bindings).remove(&method),
            };
        }
        Ok(Status::OK)
    })
}

fn native_method(vm: &Vm, class: siphon_core::ClassId, name: &str, signature: &str) -> Result<MethodId> {
    let found = Symbol::existing(name).zip(Symbol::existing(signature));
    let message = match found.and_then(|(name, signature)| vm.find_method(class, name, signature)) {
        Some(method) if vm[method].access_flags.is_native() => return Ok(vm.first_version(method)),
        Some(method) if let Some(wrapped) = vm.wrapped_native(method) => return Ok(vm.first_version(wrapped)),
        Some(method) => format!("Method '{}' is not declared as native", vm.method_name(method)),
        None => {
            format!("Method '{}.{name}{signature}' name or signature does not match", vm[class].java_name())
        }
    };
    Err(Throw::new("java/lang/NoSuchMethodError", message))
}

pub extern "C" fn unregister_natives(env: &Env, class: Object) -> Status {
    env.with_vm("UnregisterNatives", move |vm, env| {
        let class = env.class(vm, class)?;
        lock(&env.runtime.bindings).retain(|&method, _| vm[method].class != class);
        Ok(Status::OK)
    })
}
