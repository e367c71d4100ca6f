//! The calls that can be answered by reading: any getter, and a few methods of strings, boxes and collections.

use siphon_classfile::{BasicType, Instruction};
use siphon_core::layout::array;
use siphon_core::{Field, Held, MethodId, Value};

use super::Result;
use super::evaluation::{Scope, operand};
use super::names::{Meaning, find_field};
use super::operand::{Object, Operand};
use super::syntax::Expression;
use crate::collections::{self, Form};

/// A getter has three instructions.
const GETTER_LENGTH: usize = 5;

impl<'a> Scope<'a> {
    pub fn answer(
        &self,
        receiver: Option<&'a Expression>,
        name: &str,
        arguments: &'a [Expression],
    ) -> Result<Operand<'a>> {
        let refusal = || {
            format!(
                "A condition runs no code, so it cannot call {name}. It can use getters, equals, size and the like."
            )
        };
        let target = match receiver {
            None => Operand::Object(self.this()?.ok_or_else(refusal)?, None),
            Some(receiver) => match self.meaning(receiver)? {
                Meaning::Value(Operand::Null) => return Err(format!("{} is null.", receiver.text)),
                Meaning::Value(Operand::Primitive((basic_type, _))) => {
                    return Err(format!(
                        "{} is of type {}, which has no methods.",
                        receiver.text,
                        basic_type.name()
                    ));
                }
                Meaning::Value(target) => target,
                Meaning::Class(_) => return Err(refusal()),
                Meaning::Unknown(name) => return Err(self.unknown(&name)),
            },
        };
        let answer = match (self.characters(target), target) {
            (Some(text), _) => self.string_method(target, &text, name, arguments)?,
            (None, Operand::Object(object, _)) => self.object_method(object, name, arguments)?,
            _ => None,
        };
        answer.ok_or_else(refusal)
    }

    fn string_method(
        &self,
        target: Operand<'a>,
        text: &[u16],
        name: &str,
        arguments: &'a [Expression],
    ) -> Result<Option<Operand<'a>>> {
        let part = |argument: &'a Expression| {
            self.characters(self.evaluate(argument)?)
                .ok_or_else(|| format!("{} is not a string.", argument.text))
        };
        Ok(Some(match (name, arguments) {
            ("length", []) => (text.len() as u32).into(),
            ("isEmpty", []) => text.is_empty().into(),
            ("charAt", [index]) => {
                let index = self.index(index, text.len() as u32)?;
                Operand::Primitive((BasicType::Char, text[index as usize].into()))
            }
            _ if !self.is_string(target) => return Ok(None),
            ("equals", [other]) => {
                let other = self.evaluate(other)?;
                (self.is_string(other) && self.characters(other).as_deref() == Some(text)).into()
            }
            ("startsWith", [start]) => text.starts_with(&part(start)?).into(),
            ("endsWith", [end]) => text.ends_with(&part(end)?).into(),
            ("contains", [inner]) => {
                let inner = part(inner)?;
                (inner.is_empty() || text.windows(inner.len()).any(|window| window == inner)).into()
            }
            _ => return Ok(None),
        }))
    }

    fn object_method(
        &self,
        object: Object,
        name: &str,
        arguments: &'a [Expression],
    ) -> Result<Option<Operand<'a>>> {
        let vm = self.vm;
        let is_called = |&method: &MethodId| {
            let method = &vm[method];
            let count = || siphon_classfile::descriptor::parameters(&method.descriptor).count();
            method.name == name && !method.access_flags.is_bridge() && count() == arguments.len()
        };
        let mut classes = vm.superclasses(self.class_of(object));
        let Some(method) = classes.find_map(|class| vm[class].methods().find(is_called)) else {
            return Ok(None);
        };
        if let Some(field) = self.gotten_field(method) {
            return self.instance_field(object, field).map(Some);
        }
        // An override of the program's could do anything.
        if !vm.is_library_method(method) {
            return Ok(None);
        }
        match (name, arguments) {
            ("equals", [other]) => Ok(self.equals(object, method, self.evaluate(other)?).map(Operand::from)),
            _ => self.collection_method(object, name, arguments),
        }
    }

    /// The field that a method returns, if it does nothing else. A record's accessors are such methods.
    fn gotten_field(&self, id: MethodId) -> Option<&'a Field> {
        let method = &self.vm[id];
        if method.access_flags.is_static() || !method.descriptor.starts_with("()") {
            return None;
        }
        let file = self.vm[method.class].class_file();
        let parsed;
        let code = match self.vm.body_of(id) {
            Some(body) => &body.code,
            None => {
                parsed = file.code(&method.declaration)?;
                &parsed
            }
        };
        if code.bytecode.len() != GETTER_LENGTH {
            return None;
        }
        match [0, 1, 4].map(|bci| code.decode(bci).ok().map(|(instruction, _)| instruction)) {
            [
                Some(Instruction::Load(_, 0)),
                Some(Instruction::GetField(index)),
                Some(Instruction::Return(_)),
            ] => {
                let field = find_field(self.vm, method.class, file.constant_pool.member(index).name);
                field.filter(|field| !field.access_flags.is_static())
            }
            _ => None,
        }
    }

    fn equals(&self, object: Object, method: MethodId, other: Operand<'a>) -> Option<bool> {
        let this = Operand::Object(object, None);
        if matches!(self.vm[self.vm[method].class].name.as_str(), "java/lang/Object" | "java/lang/Enum") {
            return Some(self.is_same(this, other));
        }
        // Boxes compare bits, and take all NaNs for one.
        let bits = |(basic_type, value)| match value {
            Value::Float(value) if value.is_nan() => (basic_type, None),
            Value::Double(value) if value.is_nan() => (basic_type, None),
            _ => (basic_type, Some(value.bits())),
        };
        Some(Some(bits(self.as_primitive(this)?)) == self.as_primitive(other).map(bits))
    }

    fn collection_method(
        &self,
        object: Object,
        name: &str,
        arguments: &'a [Expression],
    ) -> Result<Option<Operand<'a>>> {
        let is_empty = name == "isEmpty" && arguments.is_empty();
        let Object::Allocated(object) = object else {
            let size = self.library_field(object, "size").and_then(|size| self.as_primitive(size));
            return Ok(size.filter(|_| is_empty).map(|(_, size)| (size.bits() == 0).into()));
        };
        let Some(mut contents) = collections::contents(self.vm, object) else { return Ok(None) };
        Ok(match (name, arguments, contents.form) {
            _ if is_empty => Some((contents.size == 0).into()),
            ("size", [], Form::Sequence | Form::Map) => Some(contents.size.into()),
            ("get", [index], Form::Sequence) => {
                let item = contents.items.nth(self.index(index, contents.size)? as usize);
                item.and_then(|item| operand(Held::Value(item.value), contents.element_type, None))
            }
            _ => None,
        })
    }

    pub fn is_string(&self, operand: Operand) -> bool {
        match operand {
            Operand::Object(object, _) => self.vm[self.class_of(object)].name == "java/lang/String",
            _ => matches!(operand, Operand::Text(_)),
        }
    }

    /// Those of a string or a string builder.
    fn characters(&self, operand: Operand) -> Option<Vec<u16>> {
        let object = match operand {
            Operand::Text(text) => return Some(text.into()),
            Operand::Object(object, _) => object,
            _ => return None,
        };
        let number = |name| Some(self.as_primitive(self.library_field(object, name)?)?.1.int() as u32);
        let is_wide = number("coder")? != 0;
        let Operand::Object(bytes, _) = self.library_field(object, "value")? else { return None };
        let capacity = self.length(bytes) >> u32::from(is_wide);
        let byte = |index| match self.load(bytes, array::ELEMENTS + index, BasicType::Byte) {
            Held::Value(byte) => Some(u16::from(byte.int() as u8)),
            _ => None,
        };
        let unit =
            |index| if is_wide { Some(byte(2 * index)? | byte(2 * index + 1)? << 8) } else { byte(index) };
        (0..capacity.min(number("count").unwrap_or(capacity))).map(unit).collect()
    }
}
