//! What a tier needs to do `Integer.valueOf` and its kin by itself.
//!
//! A tier takes the value of a box to be the one that it asked `valueOf` for. Reflection can make that false, by
//! changing the library's cache of small boxes. So the cache is checked first, as ART does.

use siphon_classfile::BasicType;
use siphon_jit::{BoxCache, ClassId, CompilerInterface, Constant, FieldId, Symbol, well_known};

/// What it takes to make a box of one type, or to find it in the cache.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoxLayout {
    /// Such as `Integer`. It has been initialized.
    pub class: ClassId,
    /// That of the field `value`, in bytes.
    pub offset: u32,
    /// The boxes that `valueOf` shares. `Float` and `Double` have none.
    pub cache: Option<BoxCache>,
}

const TOO_EARLY: &str = "the box's classes are not initialized";
const TAMPERED: &str = "the box cache is not intact: reflection has tampered with it";

/// The error is the reason to decline the intrinsic.
pub fn box_layout(vm: &mut CompilerInterface, basic_type: BasicType) -> Result<BoxLayout, &'static str> {
    use well_known::*;
    let (name, cache) = match basic_type {
        BasicType::Byte => (BYTE, Some((BYTE_CACHE, -128))),
        BasicType::Char => (CHARACTER, Some((CHARACTER_CACHE, 0))),
        BasicType::Short => (SHORT, Some((SHORT_CACHE, -128))),
        BasicType::Int => (INTEGER, Some((INTEGER_CACHE, -128))),
        BasicType::Long => (LONG, Some((LONG_CACHE, -128))),
        BasicType::Float => (FLOAT, None),
        BasicType::Double => (DOUBLE, None),
        BasicType::Boolean | BasicType::Reference => return Err("no box of this type is ever allocated"),
    };
    let class = initialized_class(vm, name)?;
    let value = vm.field_named(class, &VALUE).ok_or(TAMPERED)?;
    let cache = cache.map(|(holder, low)| intact_cache(vm, holder, low, value)).transpose()?;
    Ok(BoxLayout { class, offset: vm.field_offset(value), cache })
}

fn initialized_class(vm: &mut CompilerInterface, name: Symbol) -> Result<ClassId, &'static str> {
    let object = vm.class_for(BasicType::Reference);
    vm.loaded_class(object, &name).filter(|&class| vm.class(class).is_initialized).ok_or(TOO_EARLY)
}

fn intact_cache(
    vm: &mut CompilerInterface,
    holder: Symbol,
    low: i32,
    value: FieldId,
) -> Result<BoxCache, &'static str> {
    let holder = initialized_class(vm, holder)?;
    let mut read = |name: Symbol| vm.constant_field(None, vm.field_named(holder, &name)?);
    // Only the cache of `Integer` has an end that can be chosen.
    let high =
        if let Some(Constant::Primitive(_, high)) = read(well_known::HIGH) { high as i32 } else { 127 };
    let Some(Constant::Root(root)) = read(well_known::CACHE) else { return Err(TAMPERED) };
    let cache = BoxCache { root, low, high };
    let has_room = i64::from(vm.constant_length(root)) > i64::from(high) - i64::from(low);
    if has_room && vm.is_intact(cache, value) { Ok(cache) } else { Err(TAMPERED) }
}
