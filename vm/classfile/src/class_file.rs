//! The outline of a class file: its version, names, fields and methods (JVMS 4.1, 4.5, 4.6).
//!
//! Most methods of most classes never run, so the bytes are kept and attributes are decoded on demand.
//! Invariant: the parser has checked all that an accessor reads, so no accessor fails.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::constant_pool::check_descriptor;
use crate::error::require;
use crate::reader::Reader;
use crate::{AccessFlags, Attributes, BootstrapMethod, ConstantPool, FormatError, descriptor};

const MAGIC: u32 = 0xcafe_babe;
/// Java 1.0 to Java 25.
pub(crate) const MAJOR_VERSIONS: RangeInclusive<u16> = 45..=69;
pub(crate) const OBJECT: &str = "java/lang/Object";

/// A parsed `.class` file. It refers to other classes only by name.
#[derive(Clone, Debug)]
pub struct ClassFile {
    /// Usually 0. It is 65,535 if the class uses preview features.
    pub minor_version: u16,
    /// The Java release plus 44: 52 for Java 8, and 69 for Java 25.
    pub major_version: u16,
    /// What every index in the class points into.
    pub constant_pool: ConstantPool,
    /// The modifiers, and whether this is an interface, an enum or an annotation.
    pub access_flags: AccessFlags,
    /// The index of the `Class` constant that names this class.
    pub this_class: u16,
    /// The index of a `Class` constant, or 0 if there is no superclass.
    pub super_class: u16,
    /// The `Class` constants of the direct superinterfaces, in the order of the source.
    pub interfaces: Vec<u16>,
    /// Those declared here, static or not. Inherited ones are not listed.
    pub fields: Vec<Field>,
    /// Those declared here, with the constructors (`<init>`) and the static initializer (`<clinit>`).
    pub methods: Vec<Method>,
    /// Those of the class as a whole, such as `SourceFile`.
    pub attributes: Attributes,
    pub(crate) bootstrap_methods: Vec<BootstrapMethod>,
    pub(crate) bytes: Arc<[u8]>,
}

/// The declaration of a field: a `field_info` (JVMS 4.5).
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Field {
    /// Modifiers such as `static` and `volatile`.
    pub access_flags: AccessFlags,
    /// The index of a `Utf8` constant, such as `count`.
    pub name: u16,
    /// The index of a `Utf8` constant with its type, such as `[I`.
    pub descriptor: u16,
    /// Such as `ConstantValue` and `Signature`.
    pub attributes: Attributes,
}

/// A method. It has code exactly if it is neither native nor abstract.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Method {
    /// Modifiers such as `static` and `synchronized`.
    pub access_flags: AccessFlags,
    /// The index of a `Utf8` constant, such as `main` or `<init>`.
    pub name: u16,
    /// The index of a `Utf8` constant with the types of its parameters and result, such as `(IJ)V`.
    pub descriptor: u16,
    /// Among them is its body, which [`ClassFile::code`] decodes.
    pub attributes: Attributes,
}

impl ClassFile {
    /// Reads a class file and checks its structure: lengths, indices, tags and descriptors.
    pub fn parse(bytes: Arc<[u8]>) -> Result<ClassFile, FormatError> {
        ClassFile::parse_with(bytes, |_| Ok(()))
    }

    /// `check_head` sees the class as soon as it has its constants and its name, so its complaint comes before any
    /// about the rest.
    pub(crate) fn parse_with(
        bytes: Arc<[u8]>,
        check_head: impl FnOnce(&ClassFile) -> Result<(), FormatError>,
    ) -> Result<ClassFile, FormatError> {
        require!(i32::try_from(bytes.len()).is_ok(), "Class file is larger than 2 GiB");
        let reader = &mut Reader::new(&bytes);
        let (major_version, minor_version) = read_version(reader)?;
        let names = read_names(reader, major_version);
        // A newer class file may have constants that are unknown here. Its version is the better complaint.
        let name = names.as_ref().map_or("The class", |(pool, _, this_class)| pool.class_name(*this_class));
        check_major_version(name, major_version, minor_version)?;
        let (constant_pool, access_flags, this_class) = names?;
        let mut class = ClassFile {
            minor_version,
            major_version,
            constant_pool,
            access_flags,
            this_class,
            super_class: 0,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Attributes::default(),
            bootstrap_methods: Vec::new(),
            bytes: bytes.clone(),
        };
        let outcome = class.constant_pool.check(major_version).and_then(|()| check_head(&class));
        outcome.and_then(|()| class.read_body(reader)).map_err(|error| error.in_class_file(class.name()))?;
        Ok(class)
    }

    /// The name with slashes, such as `java/lang/String`.
    pub fn name(&self) -> &str {
        self.constant_pool.class_name(self.this_class)
    }

    /// The superclass, which only `java/lang/Object` and module descriptors lack.
    pub fn super_name(&self) -> Option<&str> {
        (self.super_class != 0).then(|| self.constant_pool.class_name(self.super_class))
    }

    /// The direct superinterfaces, with slashes, such as `java/lang/Runnable`.
    pub fn interface_names(&self) -> impl Iterator<Item = &str> {
        self.interfaces.iter().map(|&index| self.constant_pool.class_name(index))
    }

    /// The bytes that this class was parsed from.
    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    fn read_body(&mut self, reader: &mut Reader) -> Result<(), FormatError> {
        self.super_class = reader.u16()?;
        self.interfaces = reader.table::<1>()?.flatten().collect();
        self.check_supertypes()?;
        self.fields = reader.list(|reader| self.read_field(reader))?;
        self.methods = reader.list(|reader| self.read_method(reader))?;
        self.attributes = Attributes::read(reader, &self.constant_pool)?;
        require!(reader.is_empty(), "Extra bytes at the end");
        self.bootstrap_methods = self.read_bootstrap_methods()?;
        self.check_class_attributes()
    }

    fn check_supertypes(&self) -> Result<(), FormatError> {
        let pool = &self.constant_pool;
        let is_plain_class = |index| pool.is_class(index) && !pool.class_name(index).starts_with('[');
        require!(is_plain_class(self.this_class), "Bad class name");
        let is_root = self.super_class == 0 && (self.name() == OBJECT || self.access_flags.is_module());
        require!(
            is_root || is_plain_class(self.super_class),
            "Invalid superclass index {}",
            self.super_class
        );
        require!(
            !self.access_flags.is_interface() || self.super_name() == Some(OBJECT),
            "Interfaces must have java.lang.Object as superclass"
        );
        for &index in &self.interfaces {
            require!(is_plain_class(index), "Interface name has bad constant pool index {index}");
        }
        Ok(())
    }

    fn read_field(&self, reader: &mut Reader) -> Result<Field, FormatError> {
        let access_flags = AccessFlags::of_field(reader.u16()?);
        let (name, descriptor) = self.read_name_and_descriptor(reader, false)?;
        let attributes = Attributes::read(reader, &self.constant_pool)?;
        let field = Field { access_flags, name, descriptor, attributes };
        self.check_field_attributes(&field)?;
        Ok(field)
    }

    fn read_method(&self, reader: &mut Reader) -> Result<Method, FormatError> {
        let pool = &self.constant_pool;
        let mut access_flags = AccessFlags::of_method(reader.u16()?);
        let (name, descriptor) = self.read_name_and_descriptor(reader, true)?;
        if pool.utf8(name) == "<clinit>" {
            require!(access_flags.is_static() || self.major_version < 51, "Method <clinit> is not static");
            // The flags of a class initializer are ignored (JVMS 4.6).
            access_flags = AccessFlags(AccessFlags::STATIC);
        }
        let arguments =
            descriptor::parameter_slots(pool.utf8(descriptor)) + u16::from(!access_flags.is_static());
        require!(arguments <= descriptor::MAX_PARAMETER_SLOTS, "Too many arguments in method signature");
        let method = Method { access_flags, name, descriptor, attributes: Attributes::read(reader, pool)? };
        self.check_code(&method, arguments)?;
        self.check_method_attributes(&method)?;
        Ok(method)
    }

    pub(crate) fn read_name_and_descriptor(
        &self,
        reader: &mut Reader,
        is_method: bool,
    ) -> Result<(u16, u16), FormatError> {
        let pool = &self.constant_pool;
        let name = reader.u16()?;
        let descriptor = reader.u16()?;
        let member = if is_method { "method" } else { "field" };
        require!(pool.is_utf8(name), "Invalid constant pool index {name} for {member} name");
        require!(pool.is_utf8(descriptor), "Invalid constant pool index {descriptor} for {member} signature");
        check_descriptor(pool.utf8(name), pool.utf8(descriptor), is_method)?;
        Ok((name, descriptor))
    }
}

/// The major version and the minor one.
pub(crate) fn read_version(reader: &mut Reader) -> Result<(u16, u16), FormatError> {
    let magic = reader.u32()?;
    let minor = reader.u16()?;
    let major = reader.u16()?;
    require!(magic == MAGIC, "Incompatible magic value {magic} in class file");
    Ok((major, minor))
}

/// Reads as far as the class's own name, which later errors mention.
fn read_names(
    reader: &mut Reader,
    major_version: u16,
) -> Result<(ConstantPool, AccessFlags, u16), FormatError> {
    let pool = ConstantPool::read(reader, major_version)?;
    let access_flags = AccessFlags::of_class(reader.u16()?, major_version);
    let this_class = reader.u16()?;
    require!(pool.is_class(this_class), "Invalid this class index {this_class} in constant pool");
    Ok((pool, access_flags, this_class))
}

pub(crate) fn check_major_version(name: &str, major: u16, minor: u16) -> Result<(), FormatError> {
    let newest = *MAJOR_VERSIONS.end();
    let message = match major {
        _ if MAJOR_VERSIONS.contains(&major) => return Ok(()),
        _ if major > newest => format!(
            "{name} has been compiled by a more recent version of the Java Runtime \
             (class file version {major}.{minor}), this version of the Java Runtime \
             only recognizes class file versions up to {newest}.0"
        ),
        _ => {
            format!("{name} (class file version {major}.{minor}) was compiled with an invalid major version")
        }
    };
    Err(FormatError::unsupported_version(message))
}
