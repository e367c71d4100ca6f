//! `Questions`: the Rust trait of that name, with each argument checked that it would panic at.

use siphon_classfile::{BasicType, Instruction};
use siphon_core::compiler::{BoxCache, CompilerInterface, Constant, ImplicitException, Speculation};
use siphon_core::{Address, ClassId, ClassNatives, FieldId, MethodId, Ref, Result, Symbol, Throw, Vm};

use super::bytecode::{body, body_with, class_name, instruction};
use super::{asking, natives, reading, require};
use crate::values::{JavaBody, Root};

pub(super) fn register(class: &mut ClassNatives) {
    natives!(class, asking, (vm) giving {
        "flag"(name: String) => vm.flag(&name).map(|value| value.to_string());
        "disabledIntrinsics"() => vm.disabled_intrinsics().to_vec();

        "method"(method: MethodId) => vm.method(method);
        "methodName"(method: MethodId) => vm.method_name(method);
        "body"(method: MethodId) => vm.body(method).map(|body| JavaBody(method, body));
        "inlinableBody"(method: MethodId) => vm.inlinable_body(method).map(|body| JavaBody(method, body));
        "lineNumber"(method: MethodId, bci: u16) => vm.line_number(method, bci);
        "hasRun"(method: MethodId) => vm.has_run(method);
        "isRewritten"(method: MethodId) => vm.is_rewritten(method);
        "needsExactState"(method: MethodId, bci: u16) => body_with(vm, method, bci).map(|_| vm.needs_exact_state(method, bci))?;
        "hasBreakpoint"(method: MethodId, bci: u16) => vm.has_breakpoint(method, bci);

        "class_"(class: ClassId) => vm.class(class);
        "shortClassName"(class: ClassId) => vm.short_class_name(class);
        "classFor"(basic_type: BasicType) => vm.class_for(basic_type);
        "arrayClass"(component: ClassId) => {
            require(vm.class(component).can_be_component, "there is no class of arrays of that")?;
            vm.array_class(component)
        };
        "isSubtype"(class: ClassId, supertype: ClassId) => vm.is_subtype(class, supertype);
        "select"(class: ClassId, resolved: MethodId) => can_call(vm, class, resolved).then(|| vm.select(class, resolved)).flatten();
        "loadedClass"(from: ClassId, name: String) => vm.loaded_class(from, &name);
        "loadClass"(from: ClassId, name: String) => vm.load_class(from, &name);
        "trustedClass"(from: ClassId, descriptor: String) => {
            require(!descriptor.starts_with('L') || descriptor.ends_with(';'), "a class's descriptor ends with ;")?;
            vm.trusted_class(from, &descriptor)
        };
        "exceptionClass"(exception: ImplicitException) => vm.exception_class(exception);
        "fieldNamed"(class: ClassId, name: String) => vm.field_named(class, &name);
        "fieldWithOffset"(class: ClassId, offset: u32) => vm.field_with_offset(class, offset);
        "isTrustedFinal"(field: FieldId) => vm.is_trusted_final(field);
        "onlyForwards"(method: MethodId) => vm.only_forwards(method);
        "fieldName"(field: FieldId) => vm.field_name(field);
        "fieldOffset"(field: FieldId) => vm.field_offset(field);
        "fieldDescriptor"(field: FieldId) => vm.field_descriptor(field);
        "memberOffsets"() => vm.member_offsets();
        "mirrorRecordOffset"() => vm.mirror_record_offset();
        "referentOffset"() => vm.referent_offset();

        "classAt"(method: MethodId, index: u16) => class_name(vm, method, index).map(|_| vm.class_at(method, index))?;
        "resolvedClassAt"(method: MethodId, index: u16) => vm.resolved_class_at(method, index);
        "caughtClassAt"(method: MethodId, index: u16) => class_name(vm, method, index).map(|_| vm.caught_class_at(method, index))?;
        "instantiableClassAt"(method: MethodId, index: u16) => {
            class_name(vm, method, index).map(|_| vm.instantiable_class_at(method, index))?
        };
        "constantAt"(method: MethodId, index: u16) => {
            let kind = body(vm, method)?.class_file.constant_pool.loadable_kind(index);
            require(kind.is_some(), "ldc cannot load that entry of the constant pool")?;
            vm.constant_at(method, index)
        };
        "fieldAt"(method: MethodId, bci: u16) => {
            use Instruction::*;
            let is_access = matches!(instruction(vm, method, bci)?, GetField(_) | PutField(_) | GetStatic(_) | PutStatic(_));
            require(is_access, "the instruction at that bci uses no field")?;
            vm.field_at(method, bci)
        };
        "callAt"(method: MethodId, bci: u16) => {
            let is_call = matches!(instruction(vm, method, bci)?, Instruction::Invoke(..));
            require(is_call, "the instruction at that bci is no call")?;
            vm.call_at(method, bci)
        };

        "constantField"(holder: Option<Root>, field: FieldId) => vm.constant_field(holder.map(|root| root.0), field);
        "stableElement"(root: Root, index: u32) => vm.stable_element(root.0, index);
        "boxLayout"(basic_type: BasicType) => siphon_intrinsics::box_layout(vm, basic_type).ok();
        "cachedBox"(cache: BoxCache, value: i64) => vm.cached_box(cache, value);
        "isIntact"(cache: BoxCache, value: FieldId) => vm.is_intact(cache, value);
        "fixedAddress"(root: Root) => vm.fixed_address(root.0);

        "profile"(method: MethodId) => vm.profile(method);
        "sampledReceivers"(calls: Vec<(MethodId, u16)>) => vm.sampled_receivers(&calls);
        "untriedInstructions"(method: MethodId) => vm.untried_instructions(method);
        "maySpeculate"(method: MethodId, bci: u16, bet: Speculation) => vm.may_speculate(method, bci, bet);
        "uniqueConcreteMethod"(class: ClassId, resolved: MethodId) => {
            can_call(vm, class, resolved).then(|| vm.unique_concrete_method(class, resolved)).flatten()
        };
        "implementor"(interface: ClassId) => vm.implementor(interface);
        "concreteSubclasses"(class: ClassId, limit: usize) => vm.concrete_subclasses(class, limit);

        "inliningAdvice"(method: MethodId) => vm.inlining_advice(method);
        "isToldToInline"(method: MethodId) => vm.is_told_to_inline(method);
        "compiledSize"(method: MethodId) => vm.compiled_size(method);
    });
    natives!(class, reading, (vm) giving {
        "methodNamed"(class: ClassId, name: Symbol, descriptor: Symbol) => vm.declared_method(class, name, descriptor);
        "isLibraryMethod"(method: MethodId) => vm.is_library_method(method);
        "fieldAccessFlags"(field: FieldId) => vm[field].access_flags;
        "lockedObjects"() => vm.locked_objects(vm.current_thread());
        "classId"(mirror: Ref) => vm.class_of_mirror(mirror.non_null()?);
        "mirror"(class: ClassId) => vm.mirror(class);
        "classWithRecord"(record: Address) => {
            vm.class_with_record(record).ok_or_else(|| Throw::illegal_argument("no class has that record"))?
        };

        "canonical"(constant: Constant) => {
            if let Constant::Root(root) = constant {
                Root::at(vm, root)?;
            }
            asking(vm, |vm| Ok(vm.canonical(constant)))?
        };
        "constantLength"(root: Root) => {
            let root = root.holding(vm, "array", |class| vm[class].component().is_some())?;
            asking(vm, |vm| Ok(vm.constant_length(root)))?
        };
        "classOfConstant"(root: Root) => {
            let root = root.holding(vm, "object", |_| true)?;
            asking(vm, |vm| Ok(vm.class_of_constant(root)))?
        };
        "classOfMirror"(root: Root) => asking(vm, |vm| Ok(vm.class_of_mirror(root.0)))?;
        "methodHandleTarget"(root: Root) => {
            let root = holding(vm, root, "java/lang/invoke/MethodHandle")?;
            asking(vm, |vm| Ok(vm.method_handle_target(root)))?
        };
        "memberTarget"(root: Root) => {
            let root = holding(vm, root, "java/lang/invoke/MemberName")?;
            asking(vm, |vm| Ok(vm.member_target(root)))?
        };
    });
}

/// Whether an instance of the class may be the method's receiver.
fn can_call(vm: &CompilerInterface, class: ClassId, resolved: MethodId) -> bool {
    let method = vm.method(resolved);
    !method.access_flags.is_static() && vm.is_subtype(class, method.class)
}

fn holding(vm: &mut Vm, root: Root, class: &str) -> Result<Address> {
    let expected = vm.library_class(class);
    root.holding(vm, class, |actual| vm.is_subtype(actual, expected))
}
