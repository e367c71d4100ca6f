//! The format checks that the parser leaves out (JVMS 4.8): names, modifiers, duplicates and preview
//! versions.
//!
//! Reading a class does not depend on them, so the VM spares the JDK's own classes the time.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::class_file::{MAJOR_VERSIONS, check_major_version, read_version};
use crate::error::require;
use crate::reader::Reader;
use crate::{AccessFlags, Attributes, ClassFile, Constant, FormatError, Kind, descriptor};

type Result = std::result::Result<(), FormatError>;

const PREVIEW_MINOR_VERSION: u16 = 0xffff;
const NEW_INVOKE_SPECIAL: u8 = 8;

/// Checks that a parsed file is a well-formed class or interface.
pub fn check_format(class: &ClassFile, preview_enabled: bool) -> Result {
    check_minor_version(class.name(), class.major_version, class.minor_version, preview_enabled)?;
    check_head(class).and_then(|()| check_body(class)).map_err(|error| error.in_class_file(class.name()))
}

/// What a class loader says of the bytes that it defines.
#[derive(Clone, Copy)]
pub struct Expectation<'a> {
    /// The name that the class must have, with slashes. `None` accepts any.
    pub name: Option<&'a str>,
    /// The name of a hidden class need not be that in its file.
    pub is_hidden: bool,
    /// Whether `--enable-preview` was given. If not, a class that uses preview features is refused.
    pub preview_enabled: bool,
}

impl Expectation<'_> {
    /// Parses and checks in one go. Of several faults it reports the one that HotSpot does: the version's, then the
    /// constants', the name's, and the rest.
    pub fn parse(self, bytes: Arc<[u8]>) -> std::result::Result<ClassFile, FormatError> {
        let (major, minor) = read_version(&mut Reader::new(&bytes))?;
        let name = self.name.unwrap_or(FormatError::UNKNOWN_NAME);
        check_major_version(name, major, minor)?;
        check_minor_version(name, major, minor, self.preview_enabled)?;
        let class =
            ClassFile::parse_with(bytes, |head| check_head(head).and_then(|()| self.check_name(head)))?;
        check_body(&class).map_err(|error| error.in_class_file(class.name()))?;
        Ok(class)
    }

    /// The same for the JDK's own classes, without the checks of this module.
    pub fn parse_trusted(self, bytes: Arc<[u8]>) -> std::result::Result<ClassFile, FormatError> {
        ClassFile::parse_with(bytes, |head| self.check_name(head))
    }

    fn check_name(self, class: &ClassFile) -> Result {
        match self.name {
            Some(name) if !self.is_hidden && name != class.name() => {
                Err(FormatError::wrong_name(name, class.name()))
            }
            _ => Ok(()),
        }
    }
}

fn check_head(class: &ClassFile) -> Result {
    if class.access_flags.is_module() {
        return Err(FormatError::not_a_class(class.name()));
    }
    Checker::new(class).check_constants()?;
    check_class_flags(class, class.access_flags)
}

fn check_body(class: &ClassFile) -> Result {
    let mut checker = Checker::new(class);
    checker.check_class()?;
    checker.check_fields()?;
    checker.check_methods()
}

fn check_minor_version(name: &str, major: u16, minor: u16, preview_enabled: bool) -> Result {
    let newest = *MAJOR_VERSIONS.end();
    if major < 56 || minor == 0 || (major == newest && minor == PREVIEW_MINOR_VERSION && preview_enabled) {
        return Ok(());
    }
    let class = format!("{name} (class file version {major}.{minor})");
    Err(FormatError::unsupported_version(if minor != PREVIEW_MINOR_VERSION {
        format!("{class} was compiled with an invalid non-zero minor version")
    } else if major == newest {
        format!("Preview features are not enabled for {class}. Try running with '--enable-preview'")
    } else {
        format!(
            "{class} was compiled with preview features that are unsupported. This version of the Java Runtime \
             only recognizes preview features for class file version {newest}.{minor}"
        )
    }))
}

/// What a `Utf8` constant is used as.
#[derive(Clone, Copy)]
enum Role {
    ClassName,
    FieldName,
    MethodName,
    FieldDescriptor,
    MethodDescriptor,
}

impl Role {
    /// The syntax of names is in JVMS 4.2.
    fn admits(self, text: &str) -> bool {
        let is_name = |name: &str| {
            !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
        };
        match self {
            Role::ClassName if text.starts_with('[') => Role::FieldDescriptor.admits(text),
            Role::ClassName => text.split('/').all(is_name),
            Role::FieldName => is_name(text),
            Role::MethodName => {
                matches!(text, "<init>" | "<clinit>") || (is_name(text) && !text.contains(['<', '>']))
            }
            Role::FieldDescriptor => {
                let element = descriptor::class_name(text.trim_start_matches('['));
                descriptor::is_field_descriptor(text) && element.split('/').all(is_name)
            }
            Role::MethodDescriptor => {
                let result = Some(descriptor::return_type(text)).filter(|&result| result != "V");
                descriptor::parameters(text).chain(result).all(|part| Role::FieldDescriptor.admits(part))
            }
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Role::ClassName => "class name",
            Role::FieldName => "field name",
            Role::MethodName => "method name",
            Role::FieldDescriptor => "field signature",
            Role::MethodDescriptor => "method signature",
        }
    }
}

struct Checker<'a> {
    class: &'a ClassFile,
    /// For each constant, a bit for each role in which it has passed.
    checked: Vec<u8>,
}

impl Checker<'_> {
    fn new(class: &ClassFile) -> Checker<'_> {
        Checker { class, checked: vec![0; class.constant_pool.len()] }
    }

    fn check_text(&mut self, index: u16, role: Role) -> Result {
        let checked = &mut self.checked[usize::from(index)];
        let bit = 1 << role as u8;
        let text = self.class.constant_pool.utf8(index);
        require!(*checked & bit != 0 || role.admits(text), "Illegal {} \"{text}\"", role.noun());
        *checked |= bit;
        Ok(())
    }

    fn check_field(&mut self, name: u16, descriptor: u16) -> Result {
        self.check_text(name, Role::FieldName)?;
        self.check_text(descriptor, Role::FieldDescriptor)
    }

    fn check_method(&mut self, name: u16, descriptor: u16) -> Result {
        self.check_text(name, Role::MethodName)?;
        self.check_text(descriptor, Role::MethodDescriptor)?;
        let name = self.class.constant_pool.utf8(name);
        let descriptor = self.class.constant_pool.utf8(descriptor);
        let fits = match name {
            "<clinit>" if self.class.major_version >= 51 => descriptor == "()V",
            "<clinit>" | "<init>" => descriptor.ends_with('V'),
            _ => true,
        };
        require!(fits, "Method \"{name}\" has illegal signature \"{descriptor}\"");
        Ok(())
    }

    fn check_constants(&mut self) -> Result {
        let pool = &self.class.constant_pool;
        for (index, constant) in pool.iter() {
            match constant {
                Constant::Class { name } => self.check_text(name, Role::ClassName)?,
                Constant::MethodType { descriptor } => self.check_text(descriptor, Role::MethodDescriptor)?,
                Constant::NameAndType { name, descriptor } if pool.utf8(descriptor).starts_with('(') => {
                    self.check_method(name, descriptor)?;
                }
                Constant::NameAndType { name, descriptor } => self.check_field(name, descriptor)?,
                Constant::Methodref { .. } => {
                    require!(
                        pool.member(index).name != "<clinit>",
                        "Bad method name at constant pool index {index}"
                    );
                }
                Constant::MethodHandle { kind: kind @ 5.., reference } => {
                    let name = pool.member(reference).name;
                    let fits =
                        if kind == NEW_INVOKE_SPECIAL { name == "<init>" } else { !name.starts_with('<') };
                    require!(fits, "Bad method name at constant pool index {index}");
                }
                Constant::Module { .. } => return Err(FormatError::new("Unknown constant tag 19")),
                Constant::Package { .. } => return Err(FormatError::new("Unknown constant tag 20")),
                _ => {}
            }
        }
        Ok(())
    }

    fn check_class(&mut self) -> Result {
        let class = self.class;
        let mut interfaces = FxHashSet::default();
        for name in class.interface_names() {
            require!(interfaces.insert(name), "Duplicate interface name \"{name}\"");
        }
        let mut rows = FxHashSet::default();
        for row in class.inner_classes() {
            check_class_flags(class, row.access_flags)?;
            require!(row.inner != row.outer, "Class is both outer and inner class");
            let is_new = rows.insert((row.inner, row.outer, row.name, row.access_flags));
            require!(is_new || class.major_version < 49, "Duplicate entry in InnerClasses attribute");
        }
        let has = |name| class.attribute(&class.attributes, name).is_some();
        require!(!(has("NestHost") && has("NestMembers")), "Conflicting NestHost and NestMembers attributes");
        require!(
            !(class.access_flags.is_final() && has("PermittedSubclasses")),
            "PermittedSubclasses attribute in final class"
        );
        for component in class.record_components().unwrap_or_default() {
            self.check_field(component.name, component.descriptor)?;
            self.check_common_attributes(&component.attributes)?;
        }
        self.check_common_attributes(&class.attributes)
    }

    fn check_fields(&mut self) -> Result {
        let class = self.class;
        let pool = &self.class.constant_pool;
        let mut seen = FxHashSet::default();
        for field in &class.fields {
            let name = pool.utf8(field.name);
            let descriptor = pool.utf8(field.descriptor);
            let flags = field.access_flags;
            self.check_field(field.name, field.descriptor)?;
            require!(are_field_flags(class, flags), "Illegal field modifiers {:#X} of \"{name}\"", flags.0);
            require!(
                seen.insert((name, descriptor)),
                "Duplicate field name \"{name}\" with signature \"{descriptor}\""
            );
            self.check_common_attributes(&field.attributes)?;
        }
        Ok(())
    }

    fn check_methods(&mut self) -> Result {
        let class = self.class;
        let pool = &self.class.constant_pool;
        let mut seen = FxHashSet::default();
        for method in &class.methods {
            let name = pool.utf8(method.name);
            let descriptor = pool.utf8(method.descriptor);
            let flags = method.access_flags;
            self.check_method(method.name, method.descriptor)?;
            require!(
                !(class.access_flags.is_interface() && name == "<init>"),
                "Interface cannot have a method named <init>"
            );
            require!(
                are_method_flags(class, name, flags),
                "Method {name} has illegal modifiers {:#X}",
                flags.0
            );
            require!(
                seen.insert((name, descriptor)),
                "Duplicate method name \"{name}\" with signature \"{descriptor}\""
            );
            self.check_common_attributes(&method.attributes)?;
            let Some(code) = class.code(method) else { continue };
            for variable in &code.local_variables {
                self.check_field(variable.name, variable.descriptor)?;
                let fits =
                    Kind::of(pool.utf8(variable.descriptor)).slots() <= code.max_locals - variable.slot;
                require!(fits, "Invalid index {} in LocalVariableTable", variable.slot);
            }
        }
        Ok(())
    }

    fn check_common_attributes(&self, attributes: &Attributes) -> Result {
        for name in ["Synthetic", "Deprecated"] {
            let mut all = self.class.find_all(attributes, name);
            require!(all.all(|contents| contents.is_empty()), "Invalid {name} attribute length");
        }
        for name in [
            "RuntimeVisibleAnnotations",
            "RuntimeVisibleParameterAnnotations",
            "RuntimeVisibleTypeAnnotations",
            "AnnotationDefault",
        ] {
            let is_repeated = self.class.find_all(attributes, name).nth(1).is_some();
            require!(!is_repeated || self.class.major_version < 49, "Multiple {name} attributes");
        }
        Ok(())
    }
}

const VISIBILITY: u16 = AccessFlags::PUBLIC | AccessFlags::PRIVATE | AccessFlags::PROTECTED;

/// Flags that are forbidden only from Java 5 on, because older compilers set them.
fn since_java_5(class: &ClassFile, flags: u16) -> u16 {
    if class.major_version >= 49 { flags } else { 0 }
}

fn check_class_flags(class: &ClassFile, flags: AccessFlags) -> Result {
    use AccessFlags as F;
    let forbidden =
        since_java_5(class, if flags.is_interface() { F::SUPER | F::ENUM } else { F::ANNOTATION });
    let is_legal = flags.0 & (forbidden | F::MODULE) == 0
        && if flags.is_abstract() { !flags.is_final() } else { !flags.is_interface() };
    require!(is_legal, "Illegal class modifiers {:#X}", flags.0);
    Ok(())
}

fn are_field_flags(class: &ClassFile, flags: AccessFlags) -> bool {
    use AccessFlags as F;
    if class.access_flags.is_interface() {
        let ignored = F::SYNTHETIC | (F::ENUM & !since_java_5(class, F::ENUM));
        return flags.0 & !ignored == F::PUBLIC | F::STATIC | F::FINAL;
    }
    (flags.0 & VISIBILITY).count_ones() <= 1 && !(flags.is_final() && flags.is_volatile())
}

fn are_method_flags(class: &ClassFile, name: &str, flags: AccessFlags) -> bool {
    use AccessFlags as F;
    let mut forbidden = 0;
    if name == "<init>" {
        forbidden |=
            F::STATIC | F::FINAL | F::SYNCHRONIZED | F::NATIVE | F::ABSTRACT | since_java_5(class, F::BRIDGE);
    }
    if flags.is_abstract() {
        // Java 17 made all floating point strict, and the flag meaningless.
        let strict = if class.major_version < 61 { F::STRICT } else { 0 };
        forbidden |=
            F::PRIVATE | F::STATIC | F::FINAL | F::NATIVE | since_java_5(class, F::SYNCHRONIZED | strict);
    }
    let visibilities = (flags.0 & VISIBILITY).count_ones();
    if class.access_flags.is_interface() && name != "<clinit>" {
        forbidden |= F::PROTECTED | F::FINAL | F::NATIVE | since_java_5(class, F::SYNCHRONIZED);
        if visibilities == 0 || (class.major_version < 52 && !flags.is_abstract()) {
            return false;
        }
    }
    visibilities <= 1 && flags.0 & forbidden == 0
}
