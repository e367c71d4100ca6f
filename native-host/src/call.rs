//! The one routine by which native code calls Java, as in Jikes RVM.
//!
//! JNI has 93 functions that call a method, and the embedding API has three. They differ only in how the method is
//! chosen, in where the arguments come from, and in the result that they expect. [`call`] walks the method's
//! descriptor, takes one argument of each type from the source, and checks it.
//!
//! Invariant: Java code never gets a value that its descriptor rules out, since compiled code relies on that.

use siphon_classfile::{BasicType, descriptor};
use siphon_core::layout::array;
use siphon_core::{ClassId, Cx, Handle, LoaderId, MethodId, Ref, Rooted, Symbol, Throw, Value, Vm};

use crate::raw;

pub enum Fault {
    /// What Java threw, or would have.
    Thrown(Throw),
    /// A mistake of the caller's, in words.
    Wrong(String),
}

impl From<Throw> for Fault {
    fn from(throw: Throw) -> Fault {
        Fault::Thrown(throw)
    }
}

pub type Outcome<T> = Result<T, Fault>;

pub fn wrong<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Fault::Wrong(reason.into()))
}

pub enum Target {
    Static,
    Virtual(Handle),
    Nonvirtual(Handle),
    /// A new instance of this class, which is the result.
    New(ClassId),
}

/// Where a call's arguments come from.
pub trait Arguments: Send {
    /// The next argument, for a parameter of this type. May collect.
    fn next(&mut self, vm: &mut Vm, parameter: BasicType) -> Outcome<Value>;
}

/// Calls a method whose result should have the type `expected`. With `None`, any result is dropped.
pub async fn call(
    cx: &mut Cx,
    target: Target,
    method: MethodId,
    source: &mut impl Arguments,
    expected: Option<BasicType>,
) -> Outcome<Rooted> {
    let selected = select(cx, &target, method)?;
    if !matches!(target, Target::New(_)) {
        check_result(cx, method, expected)?;
    }
    let arguments = pack(cx, method, source)?;
    let receiver = match &target {
        Target::Static => None,
        Target::Virtual(object) | Target::Nonvirtual(object) => Some(object.clone()),
        &Target::New(class) => Some(instantiate(cx, class).await?),
    };
    let pending =
        cx.call(selected, receiver.iter().map(Value::from).chain(arguments.iter().map(Value::from)));
    let result = pending.await?;
    Ok(match (target, receiver) {
        (Target::New(_), Some(object)) => Rooted::Reference(object),
        _ => cx.root(if expected.is_some() { result } else { Value::Void }),
    })
}

fn select(vm: &Vm, target: &Target, method: MethodId) -> Outcome<MethodId> {
    let holder = vm[method].class;
    let name = || vm.method_name(method);
    match (target, vm[method].access_flags.is_static()) {
        (Target::Static, true) => Ok(method),
        (Target::Static, false) => wrong(format!("{} is not static", name())),
        (&Target::New(class), _) if vm[method].is_constructor() && vm.is_subtype(class, holder) => Ok(method),
        (&Target::New(class), _) => {
            wrong(format!("{} is no constructor of {}", name(), vm[class].java_name()))
        }
        (_, true) => wrong(format!("{} is static", name())),
        (Target::Virtual(object) | Target::Nonvirtual(object), false) => {
            let class = vm.class_of(object.get().non_null()?);
            if !vm.is_subtype(class, holder) {
                return wrong(format!("{} is no method of a {}", name(), vm[class].java_name()));
            }
            Ok(if matches!(target, Target::Virtual(_)) { vm.select(class, method)? } else { method })
        }
    }
}

fn check_result(vm: &Vm, method: MethodId, expected: Option<BasicType>) -> Outcome<()> {
    match expected {
        Some(expected) if result_type(vm, method) != Some(expected) => {
            wrong(format!("{} does not return {}", vm.method_name(method), describe(expected)))
        }
        _ => Ok(()),
    }
}

fn pack(vm: &mut Vm, method: MethodId, source: &mut impl Arguments) -> Outcome<Vec<Rooted>> {
    let mut arguments = Vec::new();
    for (position, parameter) in (1..).zip(descriptor::parameters(vm[method].descriptor.as_str())) {
        let value = source.next(vm, BasicType::of(parameter));
        match value.and_then(|value| check_type(vm, value, parameter)) {
            Ok(value) => arguments.push(vm.root(value)),
            Err(Fault::Wrong(reason)) => {
                return wrong(format!("argument {position} of {}: {reason}", vm.method_name(method)));
            }
            Err(thrown) => return Err(thrown),
        }
    }
    Ok(arguments)
}

/// An instance on which no constructor has run.
pub async fn instantiate(cx: &mut Cx, class: ClassId) -> Outcome<Handle> {
    if cx[class].access_flags.is_abstract() || cx[class].file.is_none() || cx[class].name == "java/lang/Class"
    {
        return Err(Throw::new("java/lang/InstantiationException", cx[class].java_name()).into());
    }
    let object = cx.instantiate(class).await?;
    Ok(cx.handle(object))
}

/// The loader of the class path.
pub async fn system_loader(cx: &mut Cx) -> siphon_core::Result<LoaderId> {
    let loader =
        cx.call_static("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", []);
    let loader = loader.await?.reference();
    Ok(cx.loader_of(loader))
}

/// Initializes the class, and finds a method that it declares or inherits.
pub async fn find_method(
    cx: &mut Cx,
    class: ClassId,
    name: &str,
    signature: &str,
    is_static: bool,
) -> Outcome<MethodId> {
    cx.initialize(class).await?;
    let symbols = Symbol::existing(name).filter(|_| name != "<clinit>").zip(Symbol::existing(signature));
    let method = symbols.and_then(|(name, signature)| cx.find_method(class, name, signature));
    method.filter(|&method| cx[method].access_flags.is_static() == is_static).ok_or_else(|| {
        let modifier = if is_static { "static " } else { "" };
        let message = format!("{modifier}{}.{name}{signature}", cx[class].descriptor());
        Throw::new("java/lang/NoSuchMethodError", message).into()
    })
}

/// `None` is `void`.
pub fn result_type(vm: &Vm, method: MethodId) -> Option<BasicType> {
    Some(descriptor::return_type(&vm[method].descriptor)).filter(|&result| result != "V").map(BasicType::of)
}

pub fn describe(basic_type: BasicType) -> &'static str {
    if basic_type == BasicType::Reference { "an object" } else { basic_type.name() }
}

/// Passes the value on if a variable with this descriptor may hold it.
pub fn check_type(vm: &Vm, value: Value, declared: &str) -> Outcome<Value> {
    let Value::Reference(object) = value else { return Ok(value) };
    match object.to_option().map(|object| vm.class_of(object)) {
        Some(class) if !is_named(vm, class, descriptor::class_name(declared)) => {
            wrong(format!("a {} is not a {}", vm[class].java_name(), descriptor::java_name(declared)))
        }
        _ => Ok(value),
    }
}

/// Whether the class or a supertype has this name. Going by names needs no class to be loaded. C code often makes
/// an `Object[]` where it means a `String[]`, and HotSpot lets it, so all arrays of references count as alike.
fn is_named(vm: &Vm, class: ClassId, name: &str) -> bool {
    let holds_references = |name: &str| name.starts_with("[L") || name.starts_with("[[");
    let class = &vm[class];
    name == "java/lang/Object"
        || class.name == name
        || holds_references(&class.name) && holds_references(name)
        || class.superclass.iter().chain(&class.interfaces).any(|&parent| is_named(vm, parent, name))
}

/// Unlike [`Vm::new_string`], this suits text of any length. May collect.
pub fn allocate_string(vm: &mut Vm, units: &[u16]) -> Outcome<Ref> {
    let is_wide = units.iter().any(|&unit| unit > 0xff);
    let bytes: Vec<u8> = match is_wide {
        true => units.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
        false => units.iter().map(|&unit| unit as u8).collect(),
    };
    let byte_array = vm.library_class("[B");
    let class = vm.library_class("java/lang/String");
    let value = vm.allocate_array(byte_array, bytes.len().try_into().unwrap_or(i32::MAX))?;
    raw::memory(vm).write_bytes(value.address() + array::ELEMENTS, &bytes);
    let value = vm.handle(value);
    let string = vm.allocate_instance(class)?;
    vm.set(string, "value", value.get());
    vm.set(string, "coder", u8::from(is_wide));
    Ok(string)
}
