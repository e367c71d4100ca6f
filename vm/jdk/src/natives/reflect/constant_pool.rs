//! `jdk.internal.reflect.ConstantPool`, through which the library reads the constants that annotations name.
//!
//! The object holds its class's mirror, and passes that to each native.

use siphon_classfile::{ClassFile, Constant};
use siphon_core::{Cx, Handle, Natives, Ref, Result, Throw, Vm};

use super::Source;

const CONSTANT_POOL: &str = "jdk/internal/reflect/ConstantPool";

macro_rules! number {
    ($tag:ident) => {
        |vm: &mut Vm, _: Ref, mirror: Ref, index: i32| match entry(vm, mirror, index)? {
            (.., Constant::$tag(value)) => Ok(value),
            _ => Err(wrong_type()),
        }
    };
}

pub(super) fn register(natives: &mut Natives) {
    natives.class("java/lang/Class").task("getConstantPool", constant_pool);
    natives
        .class(CONSTANT_POOL)
        .native("getSize0", size)
        .native("getIntAt0", number!(Integer))
        .native("getLongAt0", number!(Long))
        .native("getFloatAt0", number!(Float))
        .native("getDoubleAt0", number!(Double))
        .native("getUTF8At0", utf8_at)
        .native("getStringAt0", string_at)
        .task("getClassAt0", class_at);
}

async fn constant_pool(mut cx: Cx, this: Handle) -> Result<Ref> {
    if cx[cx.class_of_mirror(this.get())].file.is_none() {
        return Ok(Ref::NULL);
    }
    let class = cx.library_class(CONSTANT_POOL);
    let pool = cx.instantiate(class).await?;
    cx.set(pool, "constantPoolOop", this.get());
    Ok(pool)
}

/// The constant that the library means by an index that nothing has checked, and the file that has it.
fn entry(vm: &Vm, mirror: Ref, index: i32) -> Result<(Source, u16, Constant)> {
    let class = vm.class_of_mirror(mirror);
    let index = u16::try_from(index).unwrap_or(0);
    let (file, index) = match vm[class].lasting_pool() {
        Some(pool) => {
            let pool = pool.borrow();
            let (file, index) = pool.get(index);
            (file.clone(), index)
        }
        None => (vm[class].class_file().clone(), index),
    };
    let constant = constant(&file, index.into())?;
    Ok((Source { class, file }, index, constant))
}

fn size(vm: &mut Vm, _: Ref, mirror: Ref) -> Result<i32> {
    let (first, ..) = entry(vm, mirror, 1)?;
    Ok(first.file.constant_pool.len() as i32)
}

fn constant(file: &ClassFile, index: i32) -> Result<Constant> {
    if index < 1 || index as usize >= file.constant_pool.len() {
        return Err(Throw::illegal_argument("Constant pool index out of bounds"));
    }
    Ok(file.constant_pool.get(index as u16))
}

fn wrong_type() -> Throw {
    Throw::illegal_argument("Wrong type at constant pool index")
}

/// A `Utf8` constant as a string, given an index that nothing has checked.
pub(super) fn text(vm: &mut Vm, file: &ClassFile, index: i32) -> Result<Ref> {
    let Constant::Utf8(_) = constant(file, index)? else { return Err(wrong_type()) };
    Ok(vm.new_string_from_units(&file.constant_pool.utf16(index as u16)))
}

fn utf8_at(vm: &mut Vm, _: Ref, mirror: Ref, index: i32) -> Result<Ref> {
    let (source, index, _) = entry(vm, mirror, index)?;
    text(vm, &source.file, index.into())
}

fn string_at(vm: &mut Vm, _: Ref, mirror: Ref, index: i32) -> Result<Ref> {
    let (source, _, Constant::String { utf8 }) = entry(vm, mirror, index)? else { return Err(wrong_type()) };
    let string = text(vm, &source.file, utf8.into())?;
    Ok(vm.intern_string(string))
}

async fn class_at(mut cx: Cx, _: Handle, mirror: Handle, index: i32) -> Result<Ref> {
    let (source, index, Constant::Class { .. }) = entry(&cx, mirror.get(), index)? else {
        return Err(wrong_type());
    };
    let class = source.resolve(&mut cx, index).await?;
    Ok(cx.mirror(class))
}
