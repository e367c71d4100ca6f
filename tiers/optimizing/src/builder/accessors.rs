//! The accessors of `Unsafe`, in which each `VarHandle`, atomic variable, buffer and memory segment ends.
//!
//! As its row says, such a call may touch anything, and no load could be moved past it. But once the layers above it
//! have been inlined, its object is mostly known. Then it is a plain access to a field, or is confined to one kind of
//! array, or is off the heap.
//!
//! Threads are switched only at sites, so a load and a store with none between them are atomic.

use siphon_classfile::{BasicType, Condition, InvokeKind, Kind, Operator};
use siphon_intrinsics::{Access, Accessor, Intrinsic};
use siphon_jit::{Check, FieldId, Reason, Speculation, well_known};
use siphon_layout::global;
use wasm_encoder::Instruction::{I64Const, I64ExtendI32U, I64Shl};

use super::{Builder, Step};
use crate::ir::{Op, Place, Value};

/// It stands for no method, and gives the address that Java has for the start of linear memory.
static ORIGIN: Intrinsic = Intrinsic::new("jdk/internal/misc/Unsafe", "origin()J", InvokeKind::Static)
    .code(|asm, _| asm.load_global(global::ORIGIN).op(I64ExtendI32U).op(I64Const(32)).op(I64Shl));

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
        let stored = self.stored_at(place, object, None);
        let old = stored.unwrap_or_else(|| self.compute(Op::Load(place), &[object], kind));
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
    pub(super) fn confine(
        &mut self,
        row: &'static Intrinsic,
        object: Value,
        offset: Value,
    ) -> Step<&'static Intrinsic> {
        let elements = self.element_type(object).map(Access::Elements);
        let is_object = self.truth(object);
        let access = match (elements, is_object) {
            (Some(elements), Some(true)) => elements,
            _ if self.may_access_fields() => return Ok(row),
            (_, Some(false)) => Access::Elements(BasicType::Byte),
            _ => elements.unwrap_or(Access::AllElements),
        };
        if row.is_partial && is_object != Some(true) {
            self.check_linear(object, offset)?;
        }
        Ok(row.confined_to(access, row.is_partial || is_object == Some(true)))
    }

    /// Takes over the row's bet that the place is in linear memory. As a check of bounds, it can be made before a loop.
    fn check_linear(&mut self, object: Value, offset: Value) -> Step {
        let [zero, size] = [0, 1 << 32].map(|bits| self.graph.constant(Kind::Long, bits));
        let origin = self.compute(Op::Intrinsic(&ORIGIN), &[], Kind::Long);
        let start = self.compute(Op::Select, &[object, zero, origin], Kind::Long);
        let distance = self.compute(Op::Binary(Operator::Subtract), &[offset, start], Kind::Long);
        let is_inside = self.compute(Op::Below, &[distance, size], Kind::Int);
        self.guard(Check::Intrinsic, is_inside, true, Reason::Speculation(Speculation::FastPath))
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
