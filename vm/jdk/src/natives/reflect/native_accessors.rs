//! Reflective calls that the VM makes itself. The library asks for them where method handles cannot serve,
//! as during boot.

use siphon_classfile::BasicType;
use siphon_core::{Cx, Handle, MethodId, Natives, Ref, Result, Throw, Value, Vm, arguments};

use super::reflected_method;
use super::widening::{mismatch, unbox_and_widen};

pub(super) fn register(natives: &mut Natives) {
    natives.class("jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor").task("invoke0", invoke);
    natives
        .class("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor")
        .task("newInstance0", new_instance);
}

async fn invoke(mut cx: Cx, executable: Handle, receiver: Handle, objects: Handle) -> Result<Ref> {
    let method = cx.first_version(reflected_method(&cx, executable.get()));
    let class = cx[method].class;
    let is_static = cx[method].access_flags.is_static();
    cx.initialize(class).await?;
    if !is_static && !cx.is_instance(receiver.get().non_null()?, class) {
        let actual = cx[cx.class_of(receiver.get())].java_name();
        let expected = cx[class].java_name();
        return Err(Throw::illegal_argument(format!(
            "object of type {actual} is not an instance of {expected}"
        )));
    }
    let receiver = (!is_static).then_some(&receiver);
    let result = call(&mut cx, method, &executable, receiver, &objects).await?;
    // `valueOf` gives the library's cached boxes, as a call through a method handle does.
    match cx[cx.class_of_mirror(cx.get(executable.get(), "returnType"))].basic_type() {
        BasicType::Reference => Ok(Ref::at(result as u32)),
        primitive => cx.value_of(primitive, result).await,
    }
}

async fn new_instance(mut cx: Cx, executable: Handle, objects: Handle) -> Result<Ref> {
    let constructor = cx.first_version(reflected_method(&cx, executable.get()));
    let class = cx[constructor].class;
    if cx[class].access_flags.is_abstract() {
        return Err(Throw::new("java/lang/InstantiationException", cx[class].java_name()));
    }
    let object = cx.instantiate(class).await?;
    let object = cx.handle(object);
    call(&mut cx, constructor, &executable, Some(&object), &objects).await?;
    Ok(object.get())
}

/// Gives the bits of the result. What the method throws is wrapped, to tell it from a fault in the request.
async fn call(
    cx: &mut Cx,
    method: MethodId,
    executable: &Handle,
    receiver: Option<&Handle>,
    objects: &Handle,
) -> Result<i64> {
    let pending = {
        let values = unpack(cx, executable.get(), objects.get())?;
        select(cx, method, receiver)
            .map(|method| cx.call(method, receiver.map(Value::from).into_iter().chain(values)))
    };
    let throw = match async { pending?.await.map(Value::bits) }.await {
        Ok(bits) => return Ok(bits),
        Err(throw) => throw,
    };
    let exception = cx.exception_object(throw).await;
    let wrapper = "java/lang/reflect/InvocationTargetException";
    Err(cx.construct(wrapper, "(Ljava/lang/Throwable;)V", arguments![&exception]).await?.into())
}

fn select(vm: &Vm, method: MethodId, receiver: Option<&Handle>) -> Result<MethodId> {
    if vm[method].is_signature_polymorphic() {
        let message = match &*vm[vm[method].class].name {
            "java/lang/invoke/VarHandle" => {
                "VarHandle access mode methods cannot be invoked reflectively".to_owned()
            }
            _ => format!("MethodHandle.{} cannot be invoked reflectively", vm[method].name),
        };
        return Err(Throw::new("java/lang/UnsupportedOperationException", message));
    }
    receiver.map_or(Ok(method), |receiver| vm.select(vm.class_of(receiver.get()), method))
}

fn unpack(vm: &Vm, executable: Ref, objects: Ref) -> Result<Vec<Value>> {
    let types: Vec<Ref> = vm.elements(vm.get(executable, "parameterTypes"));
    let objects: Vec<Ref> = objects.to_option().map_or(Vec::new(), |objects| vm.elements(objects));
    if objects.len() != types.len() {
        let message = format!("wrong number of arguments: {} expected: {}", objects.len(), types.len());
        return Err(Throw::illegal_argument(message));
    }
    let convert = |(object, mirror): (Ref, Ref)| {
        let class = vm.class_of_mirror(mirror);
        match vm[class].basic_type() {
            BasicType::Reference if object.is_null() || vm.is_instance(object, class) => Ok(object.into()),
            BasicType::Reference => Err(mismatch()),
            primitive => unbox_and_widen(vm, object, primitive),
        }
    };
    objects.into_iter().zip(types).map(convert).collect()
}
