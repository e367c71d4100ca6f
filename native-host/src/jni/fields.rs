//! Fields. JNI checks no access, and may write even a final one.

use siphon_core::{Address, FieldId, Symbol, Throw, Vm};

use super::Env;
use super::foreign::Pointer;
use super::strings::required_text;
use super::values::{CType, FieldName, Object, named};
use crate::call::{Outcome, check_type, describe, wrong};
use crate::raw;

pub extern "C" fn get_field_id<const IS_STATIC: bool>(
    env: &Env,
    class: Object,
    name: Pointer,
    signature: Pointer,
) -> FieldName {
    env.in_task(if IS_STATIC { "GetStaticFieldID" } else { "GetFieldID" }, move |cx, env| {
        Box::pin(async move {
            let class = env.class(cx, class)?;
            let name = required_text(name)?;
            let signature = required_text(signature)?;
            cx.initialize(class).await?;
            let symbols = Symbol::existing(&name).zip(Symbol::existing(&signature));
            // A static field does not hide an instance field of a superclass, nor the other way round.
            let field = symbols.and_then(|(name, signature)| {
                let mut found =
                    cx.superclasses(class).filter_map(|class| cx.find_field(class, name, signature));
                found.find(|&field| cx[field].access_flags.is_static() == IS_STATIC)
            });
            field.map(FieldName::of).ok_or_else(|| {
                let message =
                    if IS_STATIC { name } else { format!("{}.{name} {signature}", cx[class].java_name()) };
                Throw::new("java/lang/NoSuchFieldError", message).into()
            })
        })
    })
}

pub extern "C" fn get_field<T: CType, const IS_STATIC: bool>(
    env: &Env,
    holder: Object,
    field: FieldName,
) -> T {
    env.with_vm(
        named(if IS_STATIC { "GetStatic*Field" } else { "Get*Field" }, Some(T::TYPE)),
        move |vm, env| {
            let value = vm.load_value(address::<T>(vm, env, holder, field.id()?, IS_STATIC)?, T::TYPE);
            Ok(T::from_bits(env.value_for_c(vm, value)))
        },
    )
}

pub extern "C" fn set_field<T: CType, const IS_STATIC: bool>(
    env: &Env,
    holder: Object,
    field: FieldName,
    value: T,
) {
    env.with_vm(
        named(if IS_STATIC { "SetStatic*Field" } else { "Set*Field" }, Some(T::TYPE)),
        move |vm, env| {
            let field = field.id()?;
            let address = address::<T>(vm, env, holder, field, IS_STATIC)?;
            // As `putfield` does, this takes only the lowest bit of a boolean.
            let bits = if T::TYPE == u8::TYPE { value.bits() & 1 } else { value.bits() };
            let value = check_type(vm, env.value_from_c(vm, T::TYPE, bits)?, &vm[field].descriptor)?;
            value.store(raw::memory(vm), address, T::TYPE);
            Ok(())
        },
    )
}

fn address<T: CType>(vm: &Vm, env: &Env, holder: Object, id: FieldId, is_static: bool) -> Outcome<Address> {
    let field = &vm[id];
    let name = || format!("the field {}.{}", vm[field.class].java_name(), field.name);
    if field.access_flags.is_static() != is_static {
        return wrong(format!("{} is {}static", name(), if is_static { "not " } else { "" }));
    }
    if field.basic_type != T::TYPE {
        return wrong(format!("{} holds {}", name(), describe(field.basic_type)));
    }
    if is_static {
        return Ok(field.offset);
    }
    let object = env.non_null(vm, holder)?;
    if !vm.is_instance(object, field.class) {
        return wrong(format!("a {} does not have {}", vm[vm.class_of(object)].java_name(), name()));
    }
    Ok(object.address() + field.offset)
}
