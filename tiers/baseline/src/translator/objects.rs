//! The instructions for fields, arrays, allocation, casts and monitors.
//!
//! Each makes its checks while its operands are still on the stack, since a site describes the state before
//! it.

use siphon_classfile::{BasicType, Kind};
use siphon_emit::Operand;
use siphon_jit::{ClassId, ClassInfo, FieldSite, Reason, Resume};

use super::{Flow, Translator};

impl Translator<'_, '_> {
    pub(super) fn check_initialized(&mut self, class: ClassId) {
        let class = self.vm.class(class);
        if !class.is_initialized {
            let otherwise = self.needs_runtime();
            self.asm.check_initialized(&class, otherwise);
        }
    }

    fn class_at(&mut self, index: u16) -> Option<ClassInfo> {
        self.vm.class_at(self.plan().method, index).map(|class| self.vm.class(class))
    }

    /// Links the current instruction, and checks its class or the object at a depth.
    fn checked_field(&mut self, is_static: bool, depth: usize) -> Option<FieldSite> {
        let field = self.vm.field_at(self.plan().method, self.scope().bci)?;
        if is_static {
            self.check_initialized(field.class);
        } else {
            self.check_null(depth, &[]);
        }
        Some(field)
    }

    pub(super) fn get_field(&mut self, is_static: bool) -> Flow {
        let Some(field) = self.checked_field(is_static, 0) else { return Flow::Unlinked };
        if let Some(bits) = field.constant {
            self.push_constant(field.basic_type.kind(), bits);
        } else {
            let [object] = if is_static { [Operand::NULL] } else { self.pop() };
            self.asm.push(object).load(field.basic_type, field.offset);
            self.push_result(field.basic_type.kind());
        }
        Flow::Next
    }

    pub(super) fn put_field(&mut self, is_static: bool) -> Flow {
        let Some(field) = self.checked_field(is_static, 1) else { return Flow::Unlinked };
        let [object, value] = if is_static { [Operand::NULL, self.pop::<1>()[0]] } else { self.pop() };
        self.asm.store_field(field.basic_type, object, field.offset, value);
        Flow::Next
    }

    pub(super) fn array_length(&mut self) {
        self.check_null(0, &[]);
        let [array] = self.pop();
        self.asm.array_length(array);
        self.push_result(Kind::Int);
    }

    // ANCHOR: load_element
    pub(super) fn load_element(&mut self, element: BasicType) {
        let [array, index] = self.peek();
        let throws = self.throws(&[1, 0]);
        self.asm.check_bounds(array, index, throws);
        self.asm.load_element(element, array, index);
        self.state.discard(2);
        self.state.know_object(array);
        self.push_result(element.kind());
    }
    // ANCHOR_END: load_element

    pub(super) fn store_element(&mut self, element: BasicType) {
        let [array, index, value] = self.peek();
        let checks_class = element == BasicType::Reference && value != Operand::NULL;
        let throws = self.throws(if checks_class { &[2, 1, 0] } else { &[2, 1] });
        self.asm.check_bounds(array, index, throws);
        if checks_class {
            self.asm.check_array_store(
                array,
                value,
                self.vm.class(self.vm.class_for(element)).record,
                throws,
            );
        }
        if element == BasicType::Byte {
            let booleans = self.vm.array_class(self.vm.class_for(BasicType::Boolean));
            self.asm.store_byte_or_boolean(self.vm.class(booleans).record, array, index, value);
        } else {
            self.asm.store_element(element, array, index, value);
        }
        self.state.discard(3);
        self.state.know_object(array);
    }

    pub(super) fn new_instance(&mut self, index: u16) -> Flow {
        let Some(class) = self.vm.instantiable_class_at(self.plan().method, index) else {
            return Flow::Unlinked;
        };
        self.check_initialized(class);
        let class = self.vm.class(class);
        self.allocate(0, |translator, site, _| {
            translator.frame.new_instance(&mut translator.asm, site, &class)
        });
        Flow::Next
    }

    pub(super) fn new_array(&mut self, component: ClassId, element: BasicType) {
        let class = self.vm.array_class(component);
        let class = self.vm.class(class);
        self.allocate(1, |translator, site, lengths| {
            translator.frame.new_array(&mut translator.asm, site, &class, element, lengths[0])
        });
    }

    pub(super) fn new_reference_array(&mut self, index: u16) -> Flow {
        let Some(component) = self.vm.class_at(self.plan().method, index) else { return Flow::Unlinked };
        self.new_array(component, BasicType::Reference);
        Flow::Next
    }

    pub(super) fn new_multi_array(&mut self, index: u16, dimensions: usize) -> Flow {
        let Some(class) = self.class_at(index) else { return Flow::Unlinked };
        self.allocate(dimensions, |translator, site, lengths| {
            translator.frame.new_multi_array(&mut translator.asm, site, &class, lengths)
        });
        Flow::Next
    }

    /// An allocation may collect, so it treats the values as a call does.
    fn allocate(&mut self, dimensions: usize, emit: impl FnOnce(&mut Self, u32, &[Operand])) {
        let lengths = self.peek_many(dimensions);
        let site = self.save(Resume::Reexecute(Reason::Exception));
        emit(self, site, &lengths);
        self.state.discard(dimensions);
        self.state.forget_locals();
        self.push_object();
    }

    pub(super) fn check_cast(&mut self, index: u16) -> Flow {
        let Some(class) = self.class_at(index) else { return self.pass_null(Kind::Reference) };
        let [object] = self.peek();
        let throws = self.throws(&[0]);
        self.asm.check_cast(object, &class, !self.state.get(self.state.position(0)).is_object, throws);
        Flow::Next
    }

    pub(super) fn instance_of(&mut self, index: u16) -> Flow {
        let Some(class) = self.class_at(index) else { return self.pass_null(Kind::Int) };
        let [object] = self.pop();
        self.asm.is_instance(object, &class);
        self.push_result(Kind::Int);
        Flow::Next
    }

    /// A test of null does not resolve its class, which may therefore stay unlinked however often it runs.
    fn pass_null(&mut self, result: Kind) -> Flow {
        let [object] = self.peek();
        let unlinked = self.aside(|translator| translator.leave(Reason::Unlinked));
        self.asm.push(object).escape_if(unlinked);
        self.state.discard(1);
        self.push_constant(result, 0);
        Flow::Next
    }

    pub(super) fn enter_monitor(&mut self) {
        self.check_null(0, &[]);
        let [object] = self.peek();
        let blocked = self.needs_runtime();
        self.asm.lock(object, blocked);
        self.state.discard(1);
    }

    pub(super) fn exit_monitor(&mut self) {
        self.check_null(0, &[]);
        let [object] = self.peek();
        let throws = self.throws(&[0]);
        self.asm.unlock(object, throws);
        self.state.discard(1);
    }
}
