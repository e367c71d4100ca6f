//! Small copies as loads and stores: `System.arraycopy` of a few numbers, and `Object.clone` of an instance.
//!
//! A string concatenation copies each of its literals, and most are short. Their bytes are constants, so only the
//! stores remain.

use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_jit::{Check, ClassId, Reason, Speculation, well_known};
use siphon_layout::object;

use super::{Builder, Step};
use crate::ir::{Op, Place, Value};

const MAX_COUNT: i64 = 4;
const MAX_CLONED_SIZE: u32 = 128;

impl Builder<'_, '_> {
    /// How the elements are stored, if it is known to be an array. Booleans count as bytes.
    pub(super) fn element_type(&self, array: Value) -> Option<BasicType> {
        let element = self.vm.class(self.component(array)?).basic_type;
        Some(if element == BasicType::Boolean { BasicType::Byte } else { element })
    }

    /// The type and the number of the elements, if the call with these arguments is such a copy.
    pub(super) fn short_copy(&self, arguments: &[Value]) -> Option<(BasicType, i32)> {
        let &[source, _, destination, _, count] = arguments else { return None };
        let element = self.element_type(source).filter(|&element| element != BasicType::Reference)?;
        let count = self.graph.bits(count).filter(|count| (0..=MAX_COUNT).contains(count))?;
        (self.component(source) == self.component(destination)).then_some((element, count as i32))
    }

    /// All checks come before the first store, and so do all loads, since the ranges may overlap.
    pub(super) fn copy_elements(&mut self, element: BasicType, arguments: &[Value], count: i32) -> Step {
        let [source, destination] = [arguments[0], arguments[2]];
        let from = self.checked_indices(source, arguments[1], count)?;
        let to = self.checked_indices(destination, arguments[3], count)?;
        let values: Vec<Value> = from.into_iter().map(|index| self.element(element, source, index)).collect();
        for (index, value) in to.into_iter().zip(values) {
            self.emit(Op::Store(Place::Element(element)), &[destination, index, value], None, None);
        }
        Ok(())
    }

    /// The class that an object is known or expected to have, if its clone is no more than a few fields copied.
    pub(super) fn cloned_class(&mut self, original: Value) -> Option<ClassId> {
        let fact = self.fact(original);
        let class = fact.class.filter(|_| fact.is_exact || self.may_bet(Speculation::FastPath))?;
        let cloneable = self.vm.loaded_class(class, &well_known::CLONEABLE)?;
        let info = self.vm.class(class);
        let is_plain = info.is_instantiable && info.is_initialized && info.instance_size <= MAX_CLONED_SIZE;
        (is_plain && self.vm.is_subtype(class, cloneable)).then_some(class)
    }

    /// Replaces the top operands by the clone.
    pub(super) fn clone_instance(&mut self, original: Value, class: ClassId, operands: usize) -> Step {
        let records = [self.class_of(original), self.class_record(class)];
        let is_exact = self.compute(Op::Test(Condition::Equal), &records, Kind::Int);
        self.guard(Check::Intrinsic, is_exact, true, Reason::Speculation(Speculation::FastPath))?;
        self.new_instance(class, operands)?;
        let [copy] = self.peek();
        for offset in object::HEADER_SIZE..self.vm.class(class).instance_size {
            let Some(field) = self.vm.field_with_offset(class, offset) else { continue };
            let basic_type = BasicType::of(&self.vm.field_descriptor(field));
            let place = Place::Field(field.as_u32(), basic_type, offset);
            let value = self.compute(Op::Load(place), &[original], basic_type.kind());
            self.emit(Op::Store(place), &[copy, value], None, None);
        }
        Ok(())
    }

    fn checked_indices(&mut self, array: Value, start: Value, count: i32) -> Step<Vec<Value>> {
        let bet = Reason::Speculation(Speculation::FastPath);
        self.guard(Check::Null, array, true, bet)?;
        let mut limit = self.length(array);
        // An empty range may start at the end.
        if count == 0 {
            limit = self.plus(limit, 1);
        }
        let mut indices = Vec::new();
        for offset in 0..count.max(1) {
            let index = self.plus(start, offset);
            let is_inside = self.compute(Op::Below, &[index, limit], Kind::Int);
            self.guard(Check::Bounds, is_inside, true, bet)?;
            indices.push(index);
        }
        indices.truncate(count as usize);
        Ok(indices)
    }

    fn plus(&mut self, value: Value, amount: i32) -> Value {
        let amount = self.graph.int(amount);
        self.compute(Op::Binary(Operator::Add), &[value, amount], Kind::Int)
    }
}
