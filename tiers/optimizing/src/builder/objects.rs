//! Fields, arrays and allocation. What can never change is read now, and becomes a constant.

use siphon_classfile::{BasicType, Condition, Kind};
use siphon_jit::{Check, ClassId, FieldSite, Reason};

use super::facts::Fact;
use super::{Builder, Step};
use crate::ir::{Op, Place, Record, Source, Value};

impl Builder<'_, '_> {
    pub(super) fn class_at(&mut self, index: u16) -> Step<ClassId> {
        let class = self.vm.class_at(self.method(), index);
        self.linked(class)
    }

    /// The class of a cast or a test. Null does not resolve it, so `None` means that the operand is null.
    pub(super) fn tested_class(&mut self, index: u16) -> Step<Option<ClassId>> {
        let class = self.vm.class_at(self.method(), index);
        if class.is_none() {
            self.guard(Check::Link, self.peek::<1>()[0], false, Reason::Unlinked)?;
        }
        Ok(class)
    }

    /// Links the current instruction, and checks its class or its object, which is under `above` operands.
    fn checked_field(&mut self, is_static: bool, above: usize) -> Step<(FieldSite, Place, Value)> {
        let field = self.vm.field_at(self.method(), self.scope().bci);
        let field = self.linked(field)?;
        let object =
            if is_static { self.graph.constant(Kind::Reference, 0) } else { self.peek_many(above + 1)[0] };
        if is_static {
            self.graph.notes.statics.insert(field.field, field.class);
            self.check_initialized(field.class)?
        } else {
            self.check_null(object)?
        }
        Ok((field, Place::Field(field.field.as_u32(), field.basic_type, field.offset), object))
    }

    pub(super) fn get_field(&mut self, is_static: bool) -> Step {
        let (field, place, object) = self.checked_field(is_static, 0)?;
        if let Some(value) = self.stored_at(place, object, None) {
            self.replace(1, value);
            return Ok(());
        }
        let holder = self.root(object);
        let constant = (is_static || holder.is_some()).then(|| self.vm.constant_field(holder, field.field));
        let value = match constant.flatten() {
            Some(constant) if is_static => self.constant_from(constant, Source::Static(field.field)),
            Some(constant) => self.constant(constant),
            None => self.compute(Op::Load(place), &[object], field.basic_type.kind()),
        };
        self.declare(value, field.class, &self.vm.field_descriptor(field.field));
        self.replace(usize::from(!is_static), value);
        Ok(())
    }

    pub(super) fn put_field(&mut self, is_static: bool) -> Step {
        let (field, place, object) = self.checked_field(is_static, 1)?;
        let value = self.narrow(self.peek::<1>()[0], field.basic_type);
        self.emit(Op::Store(place), &[object, value], None, None);
        self.discard(2 - usize::from(is_static));
        Ok(())
    }

    pub(super) fn length(&mut self, array: Value) -> Value {
        match self.root(array) {
            Some(root) => self.graph.int(self.vm.constant_length(root)),
            None => self.compute(Op::Length, &[array], Kind::Int),
        }
    }

    pub(super) fn component(&self, array: Value) -> Option<ClassId> {
        self.vm.class(self.fact(array).class?).component
    }

    pub(super) fn load_element(&mut self, element: BasicType) -> Step {
        let [array, index] = self.peek();
        self.check_index(array, index)?;
        let value = self.element(element, array, index);
        self.replace(2, value);
        Ok(())
    }

    /// The index has been checked.
    pub(super) fn element(&mut self, element: BasicType, array: Value, index: Value) -> Value {
        let known = self.root(array).zip(self.graph.bits(index));
        match known.and_then(|(root, index)| self.vm.stable_element(root, index as u32)) {
            Some(constant) => self.constant(constant),
            None if let Some(value) = self.stored_at(Place::Element(element), array, Some(index)) => value,
            None => {
                let value = self.compute(Op::Load(Place::Element(element)), &[array, index], element.kind());
                if let Some(component) = self.component(array).filter(|_| element == BasicType::Reference) {
                    self.facts[value] = self.fact_of_class(component);
                }
                value
            }
        }
    }

    pub(super) fn store_element(&mut self, element: BasicType) -> Step {
        let [array, index, mut value] = self.peek();
        self.check_index(array, index)?;
        match element {
            BasicType::Reference if !self.surely_fits(array, value) => {
                let state = self.checkpoint();
                let fitting = self.likely_array_class(array, value).map(|class| self.class_record(class));
                let arguments: Vec<Value> = [array, value].into_iter().chain(fitting).collect();
                self.emit(Op::CheckStore, &arguments, None, Some(state));
            }
            BasicType::Byte if !matches!(self.graph.bits(value), Some(0 | 1)) => {
                value = self.byte_or_boolean(array, value)
            }
            _ => value = self.narrow(value, element),
        }
        self.emit(Op::Store(Place::Element(element)), &[array, index, value], None, None);
        self.discard(3);
        Ok(())
    }

    fn surely_fits(&self, array: Value, value: Value) -> bool {
        let comes_from_it = matches!(self.graph[value].op, Op::Load(Place::Element(_)))
            && self.graph[value].arguments[0] == array;
        let class = self.fact(value).class.unwrap_or(self.vm.class_for(BasicType::Reference));
        let component = self.component(array).filter(|_| self.fact(array).is_exact);
        self.truth(value) == Some(false)
            || comes_from_it
            || component.is_some_and(|component| self.vm.is_subtype(class, component))
    }

    /// Most arrays are of just the class that they are declared with. Gives that, if it takes the value.
    fn likely_array_class(&self, array: Value, value: Value) -> Option<ClassId> {
        let class = self.fact(value).class.unwrap_or(self.vm.class_for(BasicType::Reference));
        self.fact(array)
            .class
            .filter(|_| self.component(array).is_some_and(|component| self.vm.is_subtype(class, component)))
    }

    /// `bastore` serves two classes of array.
    fn byte_or_boolean(&mut self, array: Value, value: Value) -> Value {
        let booleans = self.vm.array_class(self.vm.class_for(BasicType::Boolean));
        let is_boolean = [self.class_of(array), self.class_record(booleans)];
        let is_boolean = self.compute(Op::Test(Condition::Equal), &is_boolean, Kind::Int);
        let choices =
            [is_boolean, self.narrow(value, BasicType::Boolean), self.narrow(value, BasicType::Byte)];
        self.compute(Op::Select, &choices, Kind::Int)
    }

    /// Replaces the top operands by a new object.
    pub(super) fn allocate(&mut self, op: Op, arguments: &[Value], operands: usize) {
        let state = self.checkpoint();
        let object = self.emit(op, arguments, Some(Kind::Reference), Some(state));
        let class = op.allocated_class().expect("the operation allocates");
        self.facts[object] = Fact::exactly(class.id);
        // A pass may fold the object's class.
        self.graph.notes.records.insert(class.record.into(), Record::Class(class.id));
        self.replace(operands, object);
    }

    pub(super) fn new_instance(&mut self, class: ClassId, operands: usize) -> Step {
        self.check_initialized(class)?;
        self.allocate(Op::New(self.class(class)), &[], operands);
        Ok(())
    }

    pub(super) fn new_array(&mut self, component: ClassId, length: Value, operands: usize) {
        let class = self.vm.array_class(component);
        self.allocate(
            Op::NewArray(self.class(class), self.vm.class(component).basic_type),
            &[length],
            operands,
        );
    }

    pub(super) fn new_multi_array(&mut self, class: ClassId, dimensions: usize) {
        self.allocate(Op::NewMultiArray(self.class(class)), &self.peek_many(dimensions), dimensions);
    }
}
