//! Resolving a reference to a member (JVMS 5.4.3.2 to 5.4.3.4), where that may add a method or run Java.

use cranelift_entity::EntityRef;
use siphon_classfile::InvokeKind;
use siphon_jit::{ClassId, FieldId, MethodId, Symbol, well_known};

use crate::Vm;
use crate::classes::Linked;
use crate::lending::Cx;
use crate::values::{Result, Throw};

impl Vm {
    pub(super) fn resolve_method(
        &mut self,
        from: Option<ClassId>,
        named: ClassId,
        name: Symbol,
        descriptor: Symbol,
        expects_interface: bool,
    ) -> Linked<MethodId> {
        if self[named].access_flags.is_interface() != expects_interface {
            let (found, expected) =
                if expects_interface { ("class", "interface") } else { ("interface", "class") };
            let message = format!("Found {found} {}, but {expected} was expected", self[named].java_name());
            return Err(Throw::incompatible_change(message).into());
        }
        let method = self.find_method(named, name, descriptor);
        let method = method.or_else(|| self.polymorphic_method(named, name, descriptor));
        let method = method.ok_or_else(|| self.no_such_method(named, name, descriptor))?;
        // An array's `clone` is `Object`'s, but public.
        if let Some(from) = from.filter(|_| self[named].component().is_none() || name != well_known::CLONE) {
            let holder = self[method].class;
            self.check_member_access([from, named, holder], self[method].access_flags, || {
                format!("method '{}'", self.method_name(method))
            })?;
            if self[method].polymorphic.is_none() {
                self.classes.constrain_method_use(from, method, expects_interface)?;
            }
        }
        Ok(method)
    }

    /// A signature-polymorphic method, specialized to the descriptor.
    fn polymorphic_method(&mut self, class: ClassId, name: Symbol, descriptor: Symbol) -> Option<MethodId> {
        let known = &self.known.classes;
        let holder = self
            .superclasses(class)
            .find(|&class| class == known.method_handle || class == known.var_handle)?;
        let declared = self[holder]
            .methods()
            .find(|&method| self[method].name == name && self[method].polymorphic.is_some())?;
        let declared = self.first_version(declared);
        if let Some(&method) = self.polymorphic_methods.get(&(declared, descriptor)) {
            return Some(method);
        } else if !self.is_directly_invocable(declared) {
            // An invoker is called in its place. Its descriptors name any classes, so there is no end to them.
            return Some(declared);
        }
        let method =
            self.classes.new_method(self.version_of(declared), self[declared].declaration, &descriptor);
        let method = MethodId::new(self.add_methods(vec![method]).start);
        self.classes.polymorphic_methods.insert((declared, descriptor), method);
        Some(method)
    }
}

impl Cx {
    /// Resolves a field as an instruction in `from` would.
    pub async fn field_reference(
        &mut self,
        from: Option<ClassId>,
        named: ClassId,
        name: &str,
        descriptor: &str,
    ) -> Result<FieldId> {
        let [name, descriptor] = self.member_symbols(from, named, [name, descriptor]);
        self.until_linked(|vm| vm.classes.resolve_field(from, named, name, descriptor)).await
    }

    /// Resolves a method as an instruction in `from` would.
    pub async fn method_reference(
        &mut self,
        from: Option<ClassId>,
        named: ClassId,
        name: &str,
        descriptor: &str,
        kind: InvokeKind,
    ) -> Result<MethodId> {
        let is_interface = match kind {
            InvokeKind::Static | InvokeKind::Special => self[named].access_flags.is_interface(),
            _ => kind == InvokeKind::Interface,
        };
        let [name, descriptor] = self.member_symbols(from, named, [name, descriptor]);
        let method =
            self.until_linked(|vm| vm.resolve_method(from, named, name, descriptor, is_interface)).await?;
        self.check_invoke_kind(method, kind)?;
        match from {
            Some(from) if kind == InvokeKind::Special => {
                self.check_direct_superinterface(from, named, method)?;
                self.select_special(from, named, method)
            }
            _ => Ok(method),
        }
    }

    /// They belong to whichever of the classes may be unloaded.
    fn member_symbols(&mut self, from: Option<ClassId>, named: ClassId, texts: [&str; 2]) -> [Symbol; 2] {
        let owner = from.filter(|_| self.keeper_of(named).is_null()).unwrap_or(named);
        texts.map(|text| self.symbol_of_class(owner, text))
    }

    async fn until_linked<T>(&mut self, link: impl Fn(&mut Vm) -> Linked<T>) -> Result<T> {
        loop {
            let missing = match link(self) {
                Ok(linked) => return Ok(linked),
                Err(missing) => missing,
            };
            self.supply(missing).await?;
        }
    }
}
