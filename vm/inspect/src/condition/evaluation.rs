//! Evaluates a condition's tree in one call. An object that compiled code has eliminated is read like any other.

use std::cell::OnceCell;

use siphon_classfile::{BasicType, descriptor};
use siphon_core::layout::array;
use siphon_core::{ClassId, Field, FrameValues, Held, StackFrame, Value, Vm};

use super::names::Searches;
use super::operand::{Object, Operand, Primitive};
use super::syntax::{Expression, Form};
use super::{Result, operators};
use crate::fields;

pub struct Scope<'a> {
    pub vm: &'a Vm,
    pub call: StackFrame,
    pub searches: &'a Searches,
    index: usize,
    values: OnceCell<FrameValues>,
}

impl<'a> Scope<'a> {
    pub fn new(vm: &'a Vm, index: usize, searches: &'a Searches) -> Result<Scope<'a>> {
        let call = vm.frames(vm.current_thread()).nth(index).ok_or("The thread has no such call.")?;
        Ok(Scope { vm, call, searches, index, values: OnceCell::new() })
    }

    /// A frame is slow to read, and a condition on static fields has no need of it.
    pub fn values(&self) -> &FrameValues {
        self.values.get_or_init(|| {
            let mut readers = self.vm.frame_readers(self.vm.current_thread());
            let (_, read) = readers.nth(self.index).expect("each call has a reader");
            read()
        })
    }

    pub fn truth(&self, expression: &'a Expression) -> Result<bool> {
        match self.primitive(expression)? {
            (BasicType::Boolean, value) => Ok(value.int() != 0),
            (other, _) => Err(format!("{} is of type {}, not boolean.", expression.text, other.name())),
        }
    }

    pub fn evaluate(&self, expression: &'a Expression) -> Result<Operand<'a>> {
        match &expression.form {
            Form::Literal(literal) => Ok(literal.into()),
            Form::Name(_) | Form::Member(..) => self.variable(expression),
            Form::Element(array, index) => self.element(array, index),
            Form::Call(receiver, name, arguments) => self.answer(receiver.as_deref(), name, arguments),
            Form::Cast(target, inner) => {
                operators::cast(*target, self.primitive(inner)?).map(Operand::Primitive)
            }
            Form::Unary(sign, inner) => {
                operators::unary(sign, self.primitive(inner)?).map(Operand::Primitive)
            }
            Form::Binary(left, "&&", right) => Ok((self.truth(left)? && self.truth(right)?).into()),
            Form::Binary(left, "||", right) => Ok((self.truth(left)? || self.truth(right)?).into()),
            Form::Binary(left, sign, right) => self.binary(left, sign, right),
        }
    }

    fn binary(&self, left: &'a Expression, sign: &str, right: &'a Expression) -> Result<Operand<'a>> {
        let one = self.evaluate(left)?;
        let other = self.evaluate(right)?;
        let has_primitive = [one, other].iter().any(|operand| matches!(operand, Operand::Primitive(_)));
        if matches!(sign, "==" | "!=") && !has_primitive {
            return Ok((self.is_same(one, other) == (sign == "==")).into());
        }
        if sign == "+" && (self.is_string(one) || self.is_string(other)) {
            return Err("A condition cannot join strings.".into());
        }
        let one = self.unbox(one, left)?;
        let other = self.unbox(other, right)?;
        operators::binary(one, sign, other).map(Operand::Primitive)
    }

    /// Java's `==` on references. A literal is the interned string with its text.
    pub fn is_same(&self, one: Operand, other: Operand) -> bool {
        match (one, other) {
            (Operand::Null, Operand::Null) => true,
            (Operand::Text(one), Operand::Text(other)) => one == other,
            (Operand::Object(one, _), Operand::Object(other, _)) => one == other,
            (Operand::Text(text), Operand::Object(object, _))
            | (Operand::Object(object, _), Operand::Text(text)) => {
                self.vm.interned_string(text).map(Object::Allocated) == Some(object)
            }
            _ => false,
        }
    }

    fn primitive(&self, expression: &'a Expression) -> Result<Primitive> {
        self.unbox(self.evaluate(expression)?, expression)
    }

    fn unbox(&self, operand: Operand<'a>, source: &Expression) -> Result<Primitive> {
        self.as_primitive(operand).ok_or_else(|| match operand {
            Operand::Null => format!("{} is null.", source.text),
            _ => {
                format!("{} is of type {}, not a number or a boolean.", source.text, self.type_name(operand))
            }
        })
    }

    /// A primitive value, or that of a box.
    pub fn as_primitive(&self, operand: Operand<'a>) -> Option<Primitive> {
        const BOXES: [&str; 8] =
            ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
        match operand {
            Operand::Primitive(primitive) => Some(primitive),
            Operand::Object(object, _) => {
                let name = self.vm[self.class_of(object)].name.as_str().strip_prefix("java/lang/")?;
                self.as_primitive(self.library_field(object, "value").filter(|_| BOXES.contains(&name))?)
            }
            _ => None,
        }
    }

    pub fn type_name(&self, operand: Operand) -> String {
        match operand {
            Operand::Primitive((basic_type, _)) => basic_type.name().into(),
            Operand::Null => "null".into(),
            Operand::Text(_) => "java.lang.String".into(),
            Operand::Object(object, _) => descriptor::java_name(&self.vm[self.class_of(object)].descriptor()),
        }
    }

    /// Evaluates an index into something of this length.
    pub fn index(&self, index: &'a Expression, length: u32) -> Result<u32> {
        let (basic_type, value) = self.primitive(index)?;
        if basic_type == BasicType::Boolean || !matches!(value, Value::Int(_)) {
            return Err(format!("The index {} is of type {}, not int.", index.text, basic_type.name()));
        }
        let inside = u32::try_from(value.int()).ok().filter(|&index| index < length);
        inside.ok_or_else(|| format!("Index {} is out of bounds for length {length}.", value.int()))
    }

    fn element(&self, array: &'a Expression, index: &'a Expression) -> Result<Operand<'a>> {
        let no_array = || format!("{} is not an array.", array.text);
        let (object, declared) = match self.evaluate(array)? {
            Operand::Object(object, declared) => (object, declared),
            Operand::Null => return Err(format!("{} is null.", array.text)),
            _ => return Err(no_array()),
        };
        let component = self.vm[self.class_of(object)].component().ok_or_else(no_array)?;
        let basic_type = self.vm[component].basic_type();
        let offset = array::ELEMENTS + self.index(index, self.length(object))? * basic_type.size();
        let declared = declared.and_then(|declared| declared.strip_prefix('['));
        let element = operand(self.load(object, offset, basic_type), basic_type, declared);
        element.ok_or_else(|| not_kept(&format!("{}[{}]", array.text, index.text)))
    }

    pub fn class_of(&self, object: Object) -> ClassId {
        match object {
            Object::Allocated(object) => self.vm.class_of(object),
            Object::Eliminated(number) => self.values().eliminated[usize::from(number)].class,
        }
    }

    /// Of an array.
    pub fn length(&self, array: Object) -> u32 {
        match array {
            Object::Allocated(array) => self.vm.array_length(array),
            Object::Eliminated(number) => self.values().eliminated[usize::from(number)].length,
        }
    }

    pub fn load(&self, object: Object, offset: u32, basic_type: BasicType) -> Held {
        match object {
            Object::Allocated(object) => {
                Held::Value(self.vm.load_value(object.address() + offset, basic_type))
            }
            Object::Eliminated(number) => {
                let fields = &self.values().eliminated[usize::from(number)].fields;
                let zero = Held::Value(Value::from_bits(Some(basic_type.kind()), 0));
                fields.iter().find(|field| field.0 == offset).map_or(zero, |field| field.2)
            }
        }
    }

    pub fn instance_field(&self, object: Object, field: &Field) -> Result<Operand<'a>> {
        let held = self.load(object, field.offset, field.basic_type);
        operand(held, field.basic_type, Some(field.descriptor.as_str())).ok_or_else(|| not_kept(&field.name))
    }

    pub fn library_field(&self, object: Object, name: &str) -> Option<Operand<'a>> {
        self.instance_field(object, fields::declared(self.vm, self.class_of(object), name)?).ok()
    }
}

/// `None` if the frame does not keep the value.
pub fn operand(held: Held, basic_type: BasicType, declared: Option<&str>) -> Option<Operand<'_>> {
    Some(match held {
        Held::Absent(_) => return None,
        Held::Eliminated(number) => Operand::Object(Object::Eliminated(number), declared),
        Held::Value(Value::Reference(object)) if object.is_null() => Operand::Null,
        Held::Value(Value::Reference(object)) => Operand::Object(Object::Allocated(object), declared),
        Held::Value(value) => Operand::Primitive((basic_type, value)),
    })
}

pub fn not_kept(name: &str) -> String {
    format!("The value of {name} is not kept here, since the compiled code has no further use for it.")
}
