//! Looking for fields and methods (JVMS 5.4.3.2 to 5.4.3.4): which member a symbolic reference names.

use siphon_classfile::{InvokeKind, MemberRef, descriptor};
use siphon_jit::{ClassId, FieldId, MethodId, Symbol, well_known};

use super::{ClassTable, Linked, Polymorphic, describe_method};
use crate::values::{Result, Throw};

impl ClassTable {
    /// Access is checked, and loaders constrained, if there is a class that the reference is `from`.
    pub(crate) fn resolve_field(
        &mut self,
        from: Option<ClassId>,
        named: ClassId,
        name: Symbol,
        descriptor: Symbol,
    ) -> Linked<FieldId> {
        let field = self.find_field(named, name, descriptor).ok_or_else(|| {
            let class = self[named].java_name();
            let field_type = descriptor::java_name(&descriptor);
            Throw::new(
                well_known::NO_SUCH_FIELD_ERROR,
                format!("Class {class} does not have member field '{field_type} {name}'"),
            )
        })?;
        if let Some(from) = from {
            let holder = self[field].class;
            self.check_member_access([from, named, holder], self[field].access_flags, || {
                format!("field {}.{name}", self[holder].java_name())
            })?;
            self.constrain_field_use(from, field)?;
        }
        Ok(field)
    }

    /// The field, perhaps inherited, that a reference to it in this class would find (JVMS 5.4.3.2).
    pub fn find_field(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<FieldId> {
        let matches = |&field: &FieldId| {
            self[field].name == name
                && self[field].descriptor == descriptor
                && self[field].declaration.is_some()
        };
        let mut supertypes = self[class].interfaces.iter().chain(&self[class].superclass);
        self[class]
            .fields()
            .find(matches)
            .or_else(|| supertypes.find_map(|&parent| self.find_field(parent, name, descriptor)))
    }

    /// The method, perhaps inherited, that a reference to it in this class would find (JVMS 5.4.3.3).
    pub fn find_method(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<MethodId> {
        let declared = self.declared_method(class, name, descriptor);
        if declared.is_some() || name == well_known::INIT {
            return declared;
        }
        // Of `Object`, an interface inherits only the public instance methods.
        let is_inherited = |&method: &MethodId| {
            let flags = self[method].access_flags;
            !self[class].access_flags.is_interface() || flags.is_public() && !flags.is_static()
        };
        let inherited = self
            .superclasses(class)
            .skip(1)
            .find_map(|parent| self.declared_method(parent, name, descriptor));
        inherited.filter(is_inherited).or_else(|| {
            let candidates = self.maximally_specific(class, name, descriptor);
            candidates.iter().copied().min_by_key(|&method| self[method].access_flags.is_abstract())
        })
    }

    /// The methods of superinterfaces that no other superinterface overrides.
    pub(super) fn maximally_specific(
        &self,
        class: ClassId,
        name: Symbol,
        descriptor: Symbol,
    ) -> Vec<MethodId> {
        let declared = self[class]
            .all_interfaces
            .iter()
            .filter_map(|&interface| self.declared_method(interface, name, descriptor));
        let all: Vec<MethodId> = declared.filter(|&method| self.can_be_overridden(method)).collect();
        let is_overridden = |method: MethodId| {
            all.iter().any(|&other| other != method && self.is_subtype(self[other].class, self[method].class))
        };
        all.iter().copied().filter(|&method| !is_overridden(method)).collect()
    }

    /// A method, perhaps inherited, that the class is known to have.
    pub fn library_method(&self, class: ClassId, name: &str, descriptor: &str) -> MethodId {
        let method = self.find_method(class, Symbol::new(name), Symbol::new(descriptor));
        method.unwrap_or_else(|| panic!("{} has no method {name}{descriptor}", self[class].name))
    }

    pub(crate) fn library_field(&self, class: ClassId, name: &str) -> FieldId {
        let symbol = Symbol::new(name);
        let declared = |class: ClassId| self[class].fields().find(|&field| self[field].name == symbol);
        let field = self.superclasses(class).filter_map(declared).last();
        field.unwrap_or_else(|| panic!("{} has no field {name}", self[class].name))
    }

    pub(crate) fn no_such_method(&self, class: ClassId, name: Symbol, descriptor: Symbol) -> Throw {
        let class_name = self[class].java_name();
        // A superclass may have the constructor, but constructors are not inherited.
        let is_above =
            self.superclasses(class).any(|parent| self.declared_method(parent, name, descriptor).is_some());
        let message = match name == well_known::INIT && is_above {
            true => format!("{class_name}: method '{}' not found", describe_method(&name, &descriptor)),
            false => format!("'{}'", describe_method(&format!("{class_name}.{name}"), &descriptor)),
        };
        Throw::new(well_known::NO_SUCH_METHOD_ERROR, message)
    }

    /// `invokestatic` and `invokespecial` take either kind of constant, but it must be the kind that fits the class.
    pub(crate) fn check_constant_kind(&self, named: ClassId, member: &MemberRef) -> Result<()> {
        if member.is_interface == self[named].access_flags.is_interface() {
            return Ok(());
        }
        let method =
            describe_method(&format!("{}.{}", self[named].java_name(), member.name), member.descriptor);
        let expected = if member.is_interface { "Methodref" } else { "InterfaceMethodref" };
        Err(Throw::incompatible_change(format!("Method '{method}' must be {expected} constant")))
    }

    pub(crate) fn check_invoke_kind(&self, method: MethodId, kind: InvokeKind) -> Result<()> {
        let expected = match (kind == InvokeKind::Static, self[method].access_flags.is_static()) {
            (true, false) => "Expected static method",
            (false, true) if kind == InvokeKind::Virtual => "Expecting non-static method",
            (false, true) => "Expected instance not static method",
            _ => return Ok(()),
        };
        Err(Throw::incompatible_change(format!("{expected} '{}'", self.method_name(method))))
    }

    /// The verifier checks this of an `invokespecial` instruction, but a method handle has none.
    pub(crate) fn check_direct_superinterface(
        &self,
        from: ClassId,
        named: ClassId,
        method: MethodId,
    ) -> Result<()> {
        if !self[named].access_flags.is_interface() || named == from || self[from].interfaces.contains(&named)
        {
            return Ok(());
        }
        let method = self.method_name(method);
        let from = self[from].java_name();
        Err(Throw::incompatible_change(format!(
            "Interface method reference: '{method}', is not in a direct superinterface of {from}"
        )))
    }

    /// Whether a method handle can call it as it is. The others need an invoker from the library.
    pub fn is_directly_invocable(&self, method: MethodId) -> bool {
        self[method].polymorphic != Some(Polymorphic::Linked)
    }
}
