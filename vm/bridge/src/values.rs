//! Copies plain data between Rust and Java: structs as records, enums as enums or as sealed interfaces of records.
//!
//! Fields go by their order. `Option` is `Optional`, and `Vec` is an immutable `List`.
//!
//! Invariant: copying never collects and runs no Java, so references may be held meanwhile.

mod code;
mod graphs;
mod interface;

use siphon_classfile::BasicType;
use siphon_core::{Handle, Ref, Result, Symbol, Throw, Value, Vm};

pub(crate) use self::code::{At, Bytes, Case, JavaBody, JavaFrame, Member, Variable};
pub(crate) use self::graphs::{CurrentGraph, JavaCfg};
pub(crate) use self::interface::{Position, Root};

const LIST_OF_TWO: &str = "java/util/ImmutableCollections$List12";
const LIST: &str = "java/util/ImmutableCollections$ListN";

/// Each class with Rust's names for its constants. Those are found in `$VALUES`, so it must have been initialized.
pub(crate) fn enums() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    [code::ENUMS, graphs::ENUMS, interface::ENUMS].into_iter().flatten().copied()
}

/// A type that has a counterpart in Java. One that only ever goes one way leaves the other method out.
pub trait Java: Sized {
    /// The class that stands for an `Option` of it.
    const OPTIONAL: &str = "java/util/Optional";

    /// It makes objects, but never collects.
    fn to_java(self, _: &mut Vm) -> Value {
        unreachable!("this type only comes from Java")
    }

    /// A value that does not fit is an exception.
    fn from_java(_: &Vm, _: Value) -> Result<Self> {
        never_read()
    }
}

pub(crate) fn illegal_state(message: impl Into<String>) -> Throw {
    Throw::new("java/lang/IllegalStateException", message)
}

fn never_read<T>() -> T {
    unreachable!("this type only goes to Java")
}

/// What a native's call counts for, or an object that it makes, so that a loop of them is soon found to be endless.
pub(crate) const TICKS_PER_STEP: u32 = 80;

pub(crate) fn new_record(vm: &mut Vm, class: &str, fields: &[Value]) -> Value {
    vm.charge_errand(TICKS_PER_STEP);
    let class = vm.library_class(class);
    vm.new_record(class, fields).into()
}

/// The name of the value's class, which is `expected` or one of its implementations. Only raw types get others past javac.
fn class_of(vm: &Vm, value: Value, expected: &str) -> Result<&'static str> {
    let Some(object) = value.reference().to_option() else {
        let name = expected.rsplit(['/', '$']).next().unwrap_or_default();
        return Err(Throw::new("java/lang/NullPointerException", format!("null is no {name}")));
    };
    let class = vm.class_of(object);
    if vm.is_library_class(class) { Ok(vm[class].name.as_str()) } else { Err(misfit(vm, value, expected)) }
}

fn misfit(vm: &Vm, value: Value, expected: &str) -> Throw {
    let actual = vm[vm.class_of(value.reference())].java_name();
    Throw::new("java/lang/ClassCastException", format!("a {actual} is no {}", expected.replace('/', ".")))
}

/// The fields of one object, to be read in their order.
pub(crate) struct Fields<'a> {
    vm: &'a Vm,
    values: std::vec::IntoIter<Value>,
}

impl<'a> Fields<'a> {
    pub fn of(vm: &'a Vm, value: Value, class: &str) -> Result<Fields<'a>> {
        if class_of(vm, value, class)? != class {
            return Err(misfit(vm, value, class));
        }
        Ok(Fields { vm, values: Vec::from_iter(vm.components(value.reference())).into_iter() })
    }

    pub fn next<T: Java>(&mut self) -> Result<T> {
        T::from_java(self.vm, self.values.next().expect("the class has the field"))
    }
}

fn constant_of(vm: &mut Vm, class: &str, ordinal: usize) -> Value {
    let class = vm.library_class(class);
    vm.element::<Ref>(vm.get_static(class, "$VALUES"), ordinal as u32).into()
}

fn ordinal_of(vm: &Vm, value: Value, class: &str) -> Result<usize> {
    if class_of(vm, value, class)? != class {
        return Err(misfit(vm, value, class));
    }
    Ok(vm.get::<i32>(value.reference(), "ordinal") as usize)
}

/// `Type "Class" { field, field }`, for structs whose fields are all public.
macro_rules! records {
    ($($type:ident $class:literal { $($field:ident),* })*) => {$(
        impl Java for $type {
            fn to_java(self, vm: &mut Vm) -> Value {
                let fields = [$(self.$field.to_java(vm)),*];
                new_record(vm, concat!("siphon/jit/", $class), &fields)
            }

            fn from_java(vm: &Vm, value: Value) -> Result<Self> {
                let mut fields = Fields::of(vm, value, concat!("siphon/jit/", $class))?;
                Ok($type { $($field: fields.next()?),* })
            }
        }
    )*};
}

/// `Type "Class" [Variant, Variant]`, in the order of Java's constants. It also declares `ENUMS`.
macro_rules! enumerations {
    ($($type:ident $class:literal [$($variant:ident),*])*) => {
        pub(super) const ENUMS: &[(&str, &[&str])] =
            &[$((concat!("siphon/jit/", $class), &[$(stringify!($variant)),*])),*];
        $(impl Java for $type {
            fn to_java(self, vm: &mut Vm) -> Value {
                let ordinal = [$($type::$variant),*].iter().position(|&variant| variant == self);
                constant_of(vm, concat!("siphon/jit/", $class), ordinal.expect("Java has the constant"))
            }

            fn from_java(vm: &Vm, value: Value) -> Result<Self> {
                Ok([$($type::$variant),*][ordinal_of(vm, value, concat!("siphon/jit/", $class))?])
            }
        })*
    };
}

/// `Type "Interface" { Unit, Tuple(a, b), Struct { a, b } }`. Each variant is a record of the same name, inside the
/// interface. After `else` come a function for each way, for the variants that are left out.
macro_rules! sealed {
    ($type:ident $class:literal {
        $($variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* $(,)?
    } $(else $to_java:ident, $from_java:expr)?) => {
        impl Java for $type {
            fn to_java(self, vm: &mut Vm) -> Value {
                match self {
                    $($type::$variant $(($($item),*))? $({$($field),*})? => {
                        let fields = [$($($item.to_java(vm)),*)? $($($field.to_java(vm)),*)?];
                        new_record(vm, concat!("siphon/jit/", $class, "$", stringify!($variant)), &fields)
                    })*
                    $(other => $to_java(other, vm),)?
                }
            }

            #[allow(unused_mut, unused_variables, unreachable_code, reason = "not every variant has fields")]
            fn from_java(vm: &Vm, value: Value) -> Result<Self> {
                let class = class_of(vm, value, $class)?;
                let mut fields = Fields::of(vm, value, class)?;
                Ok(match class.strip_prefix(concat!("siphon/jit/", $class, "$")) {
                    $(Some(stringify!($variant)) => {
                        $($(let $item = fields.next()?;)*)? $($(let $field = fields.next()?;)*)?
                        $type::$variant $(($($item),*))? $({$($field),*})?
                    })*
                    $(Some(variant) => $from_java(variant, fields)?,)?
                    _ => return Err(misfit(vm, value, $class)),
                })
            }
        }
    };
}

use {enumerations, records, sealed};

macro_rules! ints {
    ($($type:ty),*) => {$(
        impl Java for $type {
            const OPTIONAL: &str = "java/util/OptionalInt";

            fn to_java(self, _: &mut Vm) -> Value {
                Value::Int(self as i32)
            }

            fn from_java(_: &Vm, value: Value) -> Result<Self> {
                value.int().try_into().map_err(|_| out_of_range(value))
            }
        }
    )*};
}

ints!(i8, u8, i16, u16, i32, usize);

fn out_of_range(value: Value) -> Throw {
    Throw::illegal_argument(format!("{} is out of range", value.int()))
}

/// An address or a site's word, which may look negative in Java.
impl Java for u32 {
    const OPTIONAL: &str = i32::OPTIONAL;

    fn to_java(self, _: &mut Vm) -> Value {
        Value::Int(self as i32)
    }

    fn from_java(_: &Vm, value: Value) -> Result<u32> {
        Ok(value.int() as u32)
    }
}

impl Java for bool {
    fn to_java(self, _: &mut Vm) -> Value {
        self.into()
    }

    fn from_java(_: &Vm, value: Value) -> Result<bool> {
        Ok(value.int() != 0)
    }
}

impl Java for i64 {
    const OPTIONAL: &str = "java/util/OptionalLong";

    fn to_java(self, _: &mut Vm) -> Value {
        self.into()
    }

    fn from_java(_: &Vm, value: Value) -> Result<i64> {
        Ok(value.bits())
    }
}

impl Java for f32 {
    fn to_java(self, _: &mut Vm) -> Value {
        self.into()
    }

    fn from_java(_: &Vm, value: Value) -> Result<f32> {
        Ok(f32::from_bits(value.bits() as u32))
    }
}

impl Java for () {
    fn to_java(self, _: &mut Vm) -> Value {
        Value::Void
    }

    fn from_java(_: &Vm, _: Value) -> Result<()> {
        Ok(())
    }
}

/// Any object, or null, as it is.
impl Java for Ref {
    fn to_java(self, _: &mut Vm) -> Value {
        self.into()
    }

    fn from_java(_: &Vm, value: Value) -> Result<Ref> {
        Ok(value.reference())
    }
}

impl Java for &Handle {
    fn to_java(self, _: &mut Vm) -> Value {
        self.get().into()
    }
}

impl Java for String {
    fn to_java(self, vm: &mut Vm) -> Value {
        vm.new_string(&self).into()
    }

    fn from_java(vm: &Vm, value: Value) -> Result<String> {
        Fields::of(vm, value, "java/lang/String").map(|_| vm.string(value.reference()))
    }
}

/// Its text lasts as long as the VM.
impl Java for Symbol {
    fn to_java(self, vm: &mut Vm) -> Value {
        vm.new_string(&self).into()
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Symbol> {
        String::from_java(vm, value).map(|text| Symbol::new(&text))
    }
}

impl<T: Java> Java for Option<T> {
    fn to_java(self, vm: &mut Vm) -> Value {
        let value = self.map(|value| value.to_java(vm));
        new_optional(vm, T::OPTIONAL, value)
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Self> {
        contents_of(vm, value, T::OPTIONAL)?.map(|value| T::from_java(vm, value)).transpose()
    }
}

fn new_optional(vm: &mut Vm, class: &str, value: Option<Value>) -> Value {
    let is_present = value.is_some().into();
    match class {
        i32::OPTIONAL => new_record(vm, class, &[is_present, value.unwrap_or(Value::Int(0))]),
        i64::OPTIONAL => new_record(vm, class, &[is_present, value.unwrap_or(Value::Long(0))]),
        _ => new_record(vm, class, &[value.unwrap_or(Ref::NULL.into())]),
    }
}

fn contents_of(vm: &Vm, optional: Value, class: &str) -> Result<Option<Value>> {
    let fields = Fields::of(vm, optional, class)?.values;
    Ok(fields.as_slice().last().copied().filter(|_| fields.as_slice()[0].bits() != 0))
}

impl<T: Java> Java for Vec<T> {
    fn to_java(self, vm: &mut Vm) -> Value {
        let elements = self.into_iter().map(|element| element.to_java(vm)).collect();
        new_list(vm, elements)
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Self> {
        let elements = elements_of(vm, value, T::OPTIONAL == i32::OPTIONAL)?;
        elements.into_iter().map(|element| T::from_java(vm, element)).collect()
    }
}

fn new_list(vm: &mut Vm, elements: Vec<Value>) -> Value {
    let elements: Vec<Ref> = elements.into_iter().map(|element| vm.box_value(element)).collect();
    let allows_nulls = false;
    let fields = [vm.new_array_from(&elements).into(), allows_nulls.into()];
    new_record(vm, LIST, &fields)
}

/// Java has passed the list through `List.copyOf`, which gives one of two classes.
fn elements_of(vm: &Vm, list: Value, are_ints: bool) -> Result<Vec<Value>> {
    let elements: Vec<Ref> = if class_of(vm, list, "List")? == LIST_OF_TWO {
        // A plain `Object` stands in for a second element that it lacks.
        let both = vm.components(list.reference()).map(Value::reference);
        both.filter(|&element| vm.class_of(element) != vm.class_for(BasicType::Reference)).collect()
    } else {
        vm.elements(Fields::of(vm, list, LIST)?.next()?)
    };
    let unboxed = |element: Ref| match vm.unbox(element) {
        _ if !are_ints => Ok(element.into()),
        Some((BasicType::Int, value)) => Ok(value),
        _ => Err(misfit(vm, element.into(), "Integer")),
    };
    elements.into_iter().map(unboxed).collect()
}

/// `(First, Second) "Class"`, for the tuples that Java has a record for.
macro_rules! tuples {
    ($(($($name:ident: $type:ty),*) $class:literal)*) => {$(
        impl Java for ($($type,)*) {
            fn to_java(self, vm: &mut Vm) -> Value {
                let ($($name,)*) = self;
                let fields = [$($name.to_java(vm)),*];
                new_record(vm, concat!("siphon/jit/", $class), &fields)
            }

            fn from_java(vm: &Vm, value: Value) -> Result<Self> {
                let mut fields = Fields::of(vm, value, concat!("siphon/jit/", $class))?;
                Ok(($(fields.next::<$type>()?,)*))
            }
        }
    )*};
}

/// `Type "Class" |vm, index| index's value, if it is valid`, for a record that is just an index in some table.
macro_rules! indices {
    ($($type:ident $class:literal, $complaint:literal, |$vm:ident, $index:ident| $check:expr;)*) => {$(
        impl Java for $type {
            fn to_java(self, vm: &mut Vm) -> Value {
                new_record(vm, concat!("siphon/jit/", $class), &[Value::Int(self.index() as i32)])
            }

            fn from_java($vm: &Vm, value: Value) -> Result<Self> {
                let $index: usize = Fields::of($vm, value, concat!("siphon/jit/", $class))?.next()?;
                $check.ok_or_else(|| Throw::illegal_argument(format!($complaint, $index)))
            }
        }
    )*};
}

use {indices, tuples};
