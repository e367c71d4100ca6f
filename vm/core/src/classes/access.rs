//! Access control (JVMS 5.4.4), and the rules on what a class may extend (JVMS 5.3.5).
//!
//! Boot classes are trusted, and are not checked.

use siphon_classfile::AccessFlags;

use super::linkage::{Linked, Missing};
use crate::{ClassId, Cx, FieldId, LoaderId, MethodId, Result, Throw, Vm};

impl Vm {
    pub(super) fn in_same_package(&self, first: ClassId, second: ClassId) -> bool {
        self[first].loader == self[second].loader && self[first].package == self[second].package
    }

    pub fn check_class_access(&self, from: ClassId, class: ClassId) -> Result<()> {
        if let Some(component) = self[class].component() {
            return self.check_class_access(from, component);
        }
        if self[from].loader == LoaderId::BOOT || self.in_same_package(from, class) {
            return Ok(());
        }
        let (user, used) = (&self[from], &self[class]);
        let modules = || (self.describe_module(user.module), self.describe_module(used.module));
        let because = if !used.access_flags.is_public() {
            let places = self.describe_places(class, from);
            let message = format!(
                "failed to access class {} from class {} ({places})",
                used.java_name(),
                user.java_name()
            );
            return Err(Throw::illegal_access(message));
        } else if !self.reads(user.module, used.module) {
            format!("{} does not read {}", modules().0, modules().1)
        } else if !self.exports(used.module, used.package, user.module) {
            format!("{} does not export {} to {}", modules().1, used.package.replace('/', "."), modules().0)
        } else {
            return Ok(());
        };
        let (user, used, (user_module, used_module)) = (user.java_name(), used.java_name(), modules());
        let message = format!(
            "class {user} (in {user_module}) cannot access class {used} (in {used_module}) because {because}"
        );
        Err(Throw::illegal_access(message))
    }

    /// `named` is the class in the symbolic reference, and `holder` the one that declares the member.
    pub(super) fn check_member_access(
        &self,
        [from, named, holder]: [ClassId; 3],
        flags: AccessFlags,
        describe: impl Fn() -> String,
    ) -> Linked<()> {
        if flags.is_public() || from == holder || self[from].loader == LoaderId::BOOT {
            return Ok(());
        }
        let is_accessible = if flags.is_private() {
            let host = |class: ClassId| self[class].nest_host.ok_or(Missing::NestHost(class));
            self.in_same_package(from, holder) && host(from)? == host(holder)?
        } else {
            let is_related =
                flags.is_static() || self.is_subtype(named, from) || self.is_subtype(from, named);
            self.in_same_package(from, holder)
                || flags.is_protected() && self.is_subtype(from, holder) && is_related
        };
        if is_accessible {
            return Ok(());
        }
        let level = if flags.is_private() {
            "private "
        } else if flags.is_protected() {
            "protected "
        } else {
            ""
        };
        let (user, places) = (self[from].java_name(), self.describe_places(from, holder));
        Err(Throw::illegal_access(format!("class {user} tried to access {level}{} ({places})", describe()))
            .into())
    }

    pub(super) fn check_final_update(&self, method: MethodId, field: FieldId) -> Result<()> {
        let (method, field) = (&self[method], &self[field]);
        let (kind, initializer) =
            if field.access_flags.is_static() { ("static", "<clinit>") } else { ("non-static", "<init>") };
        let culprit = if method.class != field.class {
            format!("class ({}) than the field's declaring class", self[method.class].java_name())
        } else if method.name != initializer && self[method.class].class_file().major_version >= 53 {
            format!("method ({}) than the initializer method {initializer} ", method.name)
        } else {
            return Ok(());
        };
        let name = format!("{}.{}", self[field.class].java_name(), field.name);
        Err(Throw::illegal_access(format!(
            "Update to {kind} final field {name} attempted from a different {culprit}"
        )))
    }

    pub(super) fn check_supertypes(&self, id: ClassId) -> Result<()> {
        let class = &self[id];
        let supertypes = class.superclass.iter().map(|&parent| (parent, false));
        for (parent_id, is_interface) in
            supertypes.chain(class.interfaces.iter().map(|&parent| (parent, true)))
        {
            let parent = &self[parent_id];
            let fail = |text: &str| {
                let message =
                    format!("class {} {}", class.java_name(), text.replace("{}", &parent.java_name()));
                Err(Throw::incompatible_change(message))
            };
            match (is_interface, parent.access_flags.is_interface()) {
                (false, true) => return fail("has interface {} as super class"),
                (true, false) => return fail("can not implement {}, because it is not an interface"),
                _ if parent.access_flags.is_final() => return fail("cannot inherit from final class {}"),
                _ if class.loader == LoaderId::BOOT => continue,
                _ if self.permits(parent_id, id) => {}
                (true, _) => return fail("cannot implement sealed interface {}"),
                (false, _) => return fail("cannot inherit from sealed class {}"),
            }
            if !parent.access_flags.is_public() && !self.in_same_package(id, parent_id) {
                let (role, places) = (
                    if is_interface { "superinterface" } else { "superclass" },
                    self.describe_places(id, parent_id),
                );
                let message = format!(
                    "class {} cannot access its {role} {} ({places})",
                    class.java_name(),
                    parent.java_name()
                );
                return Err(Throw::illegal_access(message));
            }
            self.check_class_access(id, parent_id)?;
        }
        Ok(())
    }

    fn permits(&self, parent: ClassId, child: ClassId) -> bool {
        let file = self[parent].class_file();
        file.permitted_subclasses().is_none_or(|permitted| {
            self[parent].module == self[child].module
                && (self[child].access_flags.is_public() || self.in_same_package(parent, child))
                && permitted.iter().any(|&index| self[child].name == file.constant_pool.class_name(index))
        })
    }
}

impl Cx {
    /// A class whose claim to a host does not hold is its own host.
    pub async fn nest_host(&mut self, class: ClassId) -> Result<ClassId> {
        if let Some(host) = self[class].nest_host {
            return Ok(host);
        }
        let claimed = match self[class].file.as_ref().and_then(|file| file.nest_host()) {
            Some(index) => match self.resolve_class(class, index).await {
                Err(throw) if self.is_thrown(&throw, "java/lang/VirtualMachineError") => return Err(throw),
                result => result.ok(),
            },
            None => None,
        };
        let lists_class = |host: ClassId| {
            let lists = |file: &siphon_classfile::ClassFile| {
                file.nest_members()
                    .iter()
                    .any(|&index| self[class].name == file.constant_pool.class_name(index))
            };
            self[host].file.as_deref().is_some_and(lists)
        };
        let host =
            claimed.filter(|&host| self.in_same_package(class, host) && lists_class(host)).unwrap_or(class);
        Ok(*self[class].nest_host.get_or_insert(host))
    }
}
