//! Access control (JVMS 5.4.4), and the rules on what a class may extend (JVMS 5.3.5).
//!
//! Boot classes are trusted, and are not checked.

use siphon_classfile::AccessFlags;
use siphon_jit::{ClassId, FieldId, MethodId, Symbol, well_known};

use super::{ClassTable, Linked, Missing};
use crate::ids::LoaderId;
use crate::values::{Result, Throw};

impl ClassTable {
    pub(crate) fn in_same_package(&self, first: ClassId, second: ClassId) -> bool {
        self[first].loader == self[second].loader && self[first].package == self[second].package
    }

    pub(crate) fn check_class_access(&self, from: ClassId, class: ClassId) -> Result<()> {
        if let Some(component) = self[class].component() {
            return self.check_class_access(from, component);
        }
        if self[from].loader == LoaderId::BOOT || self.in_same_package(from, class) {
            return Ok(());
        }
        if !self[class].access_flags.is_public() {
            let used = self[class].java_name();
            let user = self[from].java_name();
            let places = self.describe_places(class, from);
            return Err(Throw::illegal_access(format!(
                "failed to access class {used} from class {user} ({places})"
            )));
        }
        self.check_module_access(from, class).map_err(Throw::illegal_access)
    }

    fn check_module_access(&self, from: ClassId, class: ClassId) -> Result<(), String> {
        let user = &self[from];
        let used = &self[class];
        let reads = self.reads(user.module, used.module);
        if reads && self.exports(used.module, used.package, user.module) {
            return Ok(());
        }
        let user_module = self.describe_module(user.module);
        let used_module = self.describe_module(used.module);
        let because = match reads {
            false => format!("{user_module} does not read {used_module}"),
            true => {
                format!("{used_module} does not export {} to {user_module}", used.package.replace('/', "."))
            }
        };
        let user = user.java_name();
        let used = used.java_name();
        Err(format!(
            "class {user} (in {user_module}) cannot access class {used} (in {used_module}) because {because}"
        ))
    }

    /// `named` is the class in the symbolic reference, and `holder` the one that declares the member.
    pub(crate) fn check_member_access(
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
        let words = [
            (flags.is_abstract(), "abstract "),
            (flags.is_protected(), "protected "),
            (flags.is_private(), "private "),
        ];
        let level: String = words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect();
        let user = self[from].java_name();
        let places = self.describe_places(from, holder);
        Err(Throw::illegal_access(format!("class {user} tried to access {level}{} ({places})", describe()))
            .into())
    }

    pub(crate) fn check_final_update(&self, method: MethodId, field: FieldId) -> Result<()> {
        let file = self.class_file_of(method);
        let method = &self[method];
        let field = &self[field];
        let (kind, initializer) = if field.access_flags.is_static() {
            ("static", well_known::CLINIT)
        } else {
            ("non-static", well_known::INIT)
        };
        let culprit = if method.class != field.class {
            format!("class ({}) than the field's declaring class", self[method.class].java_name())
        } else if method.name != initializer && file.major_version >= 53 {
            format!("method ({}) than the initializer method {initializer} ", method.name)
        } else {
            return Ok(());
        };
        let name = format!("{}.{}", self[field.class].java_name(), field.name);
        Err(Throw::illegal_access(format!(
            "Update to {kind} final field {name} attempted from a different {culprit}"
        )))
    }

    pub(crate) fn check_supertypes(&self, class: ClassId) -> Result<()> {
        let superclass = self[class].superclass.iter().map(|&parent| (parent, false));
        for (parent, as_interface) in
            superclass.chain(self[class].interfaces.iter().map(|&parent| (parent, true)))
        {
            self.check_extensible(class, parent, as_interface).map_err(Throw::incompatible_change)?;
            if self[class].loader != LoaderId::BOOT {
                self.check_permitted(class, parent).map_err(Throw::incompatible_change)?;
                self.check_supertype_access(class, parent).map_err(Throw::illegal_access)?;
            }
        }
        Ok(())
    }

    fn check_extensible(&self, class: ClassId, parent: ClassId, as_interface: bool) -> Result<(), String> {
        let flags = self[parent].access_flags;
        let name = || self[parent].java_name();
        let problem = match (as_interface, flags.is_interface()) {
            (false, true) => format!("has interface {} as super class", name()),
            (true, false) => {
                format!(
                    "can not implement {}, because it is not an interface ({})",
                    name(),
                    self.describe_place(parent)
                )
            }
            _ if flags.is_final() => format!("cannot inherit from final class {}", name()),
            _ => return Ok(()),
        };
        Err(format!("class {} {problem}", self[class].java_name()))
    }

    fn check_permitted(&self, class: ClassId, parent: ClassId) -> Result<(), String> {
        let file = self[parent].class_file();
        let Some(permitted) = file.permitted_subclasses() else { return Ok(()) };
        let name = self[class].java_name();
        let sealed = self[parent].java_name();
        let apart = |unit: &str, describe: &dyn Fn(ClassId) -> String| {
            let [first, second] = [class, parent].map(|class| {
                format!(
                    "{unit} '{}' with loader {}",
                    describe(class),
                    self.describe_loader(self[class].loader)
                )
            });
            format!("subclass {name} is in {first}, and sealed class {sealed} is in {second}")
        };
        if self[class].module != self[parent].module {
            let module = |class: ClassId| {
                self.module_name(self[class].module).map_or("unnamed module", Symbol::as_str).to_owned()
            };
            Err(format!("Failed same module check: {}", apart("module", &module)))
        } else if !self[class].access_flags.is_public() && !self.in_same_package(class, parent) {
            let package = |class: ClassId| self[class].package.replace('/', ".");
            Err(format!("Failed same package check: non-public {}", apart("package", &package)))
        } else if !permitted.iter().any(|&index| self[class].name == file.constant_pool.class_name(index)) {
            Err(format!(
                "Failed listed permitted subclass check: class {name} is not a permitted subclass of {sealed}"
            ))
        } else {
            Ok(())
        }
    }

    fn check_supertype_access(&self, class: ClassId, parent: ClassId) -> Result<(), String> {
        let flags = self[parent].access_flags;
        if !flags.is_public() && !self.in_same_package(class, parent) {
            let role =
                self[parent].kind().replace("class", "superclass").replace("interface", "superinterface");
            let name = self[class].java_name();
            let parent_name = self[parent].java_name();
            return Err(format!(
                "class {name} cannot access its {role} {parent_name} ({})",
                self.describe_places(class, parent)
            ));
        }
        let check = if flags.is_interface() { "superinterface" } else { "superclass access" };
        self.check_module_access(class, parent).map_err(|problem| format!("{check} check failed: {problem}"))
    }
}
