//! `java.lang.reflect.Array`.

use siphon_classfile::BasicType;
use siphon_core::layout::array::ELEMENTS;
use siphon_core::{Address, ClassId, Natives, Ref, Result, Shape, Throw, Value, Vm};

use super::widening::{unbox_and_widen, widen};
use crate::raw;

const MAX_DIMENSIONS: usize = 255;

pub(super) fn register(natives: &mut Natives) {
    let array = natives.class("java/lang/reflect/Array");
    array
        .native("getLength", length)
        .native("get", get)
        .native("set", set)
        .native("newArray", new_array)
        .native("multiNewArray", new_multi_array);
    macro_rules! accessors {
        ($($basic:ident $type:ty: |$bits:ident| $from_bits:expr;)*) => {$(
            array.native(concat!("get", stringify!($basic)), |vm: &mut Vm, array: Ref, index: i32| {
                get_primitive(vm, array, index, BasicType::$basic).map(Value::bits).map(|$bits| $from_bits)
            });
            array.native(concat!("set", stringify!($basic)), |vm: &mut Vm, array: Ref, index: i32, value: $type| {
                set_primitive(vm, array, index, BasicType::$basic, value.into())
            });
        )*};
    }
    accessors! {
        Boolean bool: |bits| bits != 0;
        Byte i8: |bits| bits as i8;
        Char u16: |bits| bits as u16;
        Short i16: |bits| bits as i16;
        Int i32: |bits| bits as i32;
        Long i64: |bits| bits;
        Float f32: |bits| f32::from_bits(bits as u32);
        Double f64: |bits| f64::from_bits(bits as u64);
    }
}

fn component(vm: &Vm, array: Ref) -> Result<ClassId> {
    vm[vm.class_of(array.non_null()?)]
        .component()
        .ok_or_else(|| Throw::illegal_argument("Argument is not an array"))
}

fn length(vm: &mut Vm, array: Ref) -> Result<i32> {
    component(vm, array).map(|_| vm.array_length(array) as i32)
}

fn element_address(vm: &Vm, array: Ref, index: i32, element: BasicType) -> Result<Address> {
    if index as u32 >= vm.array_length(array) {
        return Err(Throw::without_message("java/lang/ArrayIndexOutOfBoundsException"));
    }
    Ok(array.address() + ELEMENTS + index as u32 * element.size())
}

fn get(vm: &mut Vm, array: Ref, index: i32) -> Result<Ref> {
    let element = vm[component(vm, array)?].basic_type();
    let value = vm.load_value(element_address(vm, array, index, element)?, element);
    Ok(vm.new_box(element, value))
}

fn set(vm: &mut Vm, array: Ref, index: i32, object: Ref) -> Result<()> {
    let component = component(vm, array)?;
    let element = vm[component].basic_type();
    if element != BasicType::Reference && object.is_null() {
        return Err(Throw::without_message("java/lang/IllegalArgumentException"));
    }
    let address = element_address(vm, array, index, element)?;
    let value = match element {
        BasicType::Reference if object.is_null() || vm.is_instance(object, component) => object.into(),
        BasicType::Reference => return Err(Throw::illegal_argument("array element type mismatch")),
        _ => unbox_and_widen(vm, object, element)?,
    };
    value.store(raw::memory(vm), address, element);
    Ok(())
}

fn primitive_element(vm: &Vm, array: Ref, index: i32) -> Result<(Address, BasicType)> {
    match vm[component(vm, array)?].basic_type() {
        BasicType::Reference => Err(Throw::illegal_argument("Argument is not an array of primitive type")),
        element => Ok((element_address(vm, array, index, element)?, element)),
    }
}

fn get_primitive(vm: &Vm, array: Ref, index: i32, wanted: BasicType) -> Result<Value> {
    let (address, element) = primitive_element(vm, array, index)?;
    widen(vm.load_value(address, element), element, wanted)
}

fn set_primitive(vm: &Vm, array: Ref, index: i32, given: BasicType, value: Value) -> Result<()> {
    let (address, element) = primitive_element(vm, array, index)?;
    widen(value, given, element)?.store(raw::memory(vm), address, element);
    Ok(())
}

fn new_array(vm: &mut Vm, component: Ref, length: i32) -> Result<Ref> {
    if length < 0 && !component.is_null() {
        return Err(Throw::new("java/lang/NegativeArraySizeException", length.to_string()));
    }
    let class = array_class(vm, component, 1)?;
    vm.allocate_array(class, length)
}

fn new_multi_array(vm: &mut Vm, element: Ref, lengths: Ref) -> Result<Ref> {
    let lengths: Vec<i32> = vm.elements(lengths.non_null()?);
    if lengths.is_empty() {
        return Err(Throw::without_message("java/lang/IllegalArgumentException"));
    }
    let class = array_class(vm, element, lengths.len())?;
    vm.allocate_multi_array(class, &lengths)
}

fn array_class(vm: &mut Vm, element: Ref, dimensions: usize) -> Result<ClassId> {
    let element = vm.class_of_mirror(element.non_null()?);
    let existing = std::iter::successors(vm[element].component(), |&class| vm[class].component()).count();
    if vm[element].shape == Shape::Primitive(None) || existing + dimensions > MAX_DIMENSIONS {
        return Err(Throw::without_message("java/lang/IllegalArgumentException"));
    }
    Ok((0..dimensions).fold(element, |class, _| vm.array_class(class)))
}
