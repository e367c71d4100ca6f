//! The accessors of `Unsafe`, in which each `VarHandle`, atomic variable, buffer and memory segment ends.
//!
//! As its row says, such a call may touch anything, and no load could be moved past it. But once the layers above it
//! have been inlined, its object is mostly known. Then it is a plain access to a field, or is confined to one kind of
//! array, or is off the heap.
//!
//! Threads are switched only at sites, so a load and a store with none between them are atomic.

use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_intrinsics::{Access, Accessor, Intrinsic};
use siphon_jit::{FieldId, well_known};

use super::Builder;
use crate::ir::{Op, Place, Value};

impl Builder<'_, '_> {
    /// The field that an object and an offset name, if it is certain and has this type.
    pub(super) fn accessed_field(
        &self,
        object: Value,
        offset: Value,
        basic_type: BasicType,
    ) -> Option<FieldId> {
        let fact = self.fact(object);
        let class = fact.class.filter(|_| fact.is_object)?;
        let field = self.vm.field_with_offset(class, self.graph.bits(offset)?.try_into().ok()?)?;
        (BasicType::of(&self.vm.field_descriptor(field)) == basic_type).then_some(field)
    }

    /// The operands are those after the offset.
    pub(super) fn access_field(
        &mut self,
        accessor: Accessor,
        object: Value,
        field: FieldId,
        operands: &[Value],
    ) -> Value {
        let basic_type = BasicType::of(&self.vm.field_descriptor(field));
        let kind = basic_type.kind();
        let place = Place::Field(field.as_u32(), basic_type, self.vm.field_offset(field));
        if accessor == Accessor::Put {
            let value = self.narrow(operands[0], basic_type);
            return self.emit(Op::Store(place), &[object, value], None, None);
        }
        let constant = self.root(object).and_then(|root| self.vm.constant_field(Some(root), field));
        if let (Accessor::Get, Some(constant)) = (accessor, constant) {
            return self.constant(constant);
        }
        let old = self.compute(Op::Load(place), &[object], kind);
        let (new, result) = match accessor {
            Accessor::Get | Accessor::Put => return old,
            Accessor::GetAndSet => (operands[0], old),
            Accessor::GetAndAdd => (self.compute(Op::Binary(Operator::Add), &[old, operands[0]], kind), old),
            Accessor::CompareAndSet | Accessor::CompareAndExchange => {
                let is_expected = self.compute(Op::Test(Condition::Equal), &[old, operands[0]], Kind::Int);
                let new = self.compute(Op::Select, &[is_expected, operands[1], old], kind);
                (new, if accessor == Accessor::CompareAndSet { is_expected } else { old })
            }
        };
        self.emit(Op::Store(place), &[object, new], None, None);
        result
    }

    /// An accessor's row, with no more effects than it can have on this object.
    pub(super) fn confine(&self, row: &'static Intrinsic, object: Value) -> &'static Intrinsic {
        let elements = self.element_type(object).map(Access::Elements);
        match (elements, self.truth(object)) {
            (Some(elements), Some(true)) => row.confined_to(elements, true),
            _ if self.may_access_fields() => row,
            (_, Some(false)) => row.confined_to(Access::Elements(BasicType::Byte), false),
            (_, is_object) => row.confined_to(elements.unwrap_or(Access::AllElements), is_object.is_some()),
        }
    }

    /// Even with a null object the offset may be a static field's. But buffers and segments only lie over arrays and
    /// over memory off the heap, and the forms that take a bare address are for the latter.
    fn may_access_fields(&self) -> bool {
        for scope in self.scopes.iter().rev() {
            let method = self.vm.method(scope.flow.method);
            let class = self.vm.class(method.class);
            match (class.is_boot_class, class.name) {
                (true, well_known::SCOPED_MEMORY_ACCESS) => return false,
                (true, well_known::UNSAFE) if method.descriptor.starts_with("(J") => return false,
                (true, well_known::UNSAFE) => {}
                _ => break,
            }
        }
        true
    }
}
