//! Attributes: the named, optional parts of a class, field or method (JVMS 4.7).
//!
//! The parser checks each attribute that has an accessor here, and keeps only where it is.
//! An attribute is ignored in class files older than the version that defined it.

use std::iter;

use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::reader::Reader;
use crate::{AccessFlags, ClassFile, Constant, ConstantPool, Field, FormatError, Method};

/// Where a list of attributes lies in its class file. Read it through the methods of [`ClassFile`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Attributes {
    /// In bytes from the start of the class file.
    pub start: u32,
    count: u16,
}

impl Attributes {
    /// Steps over a list, checking its names and lengths.
    pub(crate) fn read(reader: &mut Reader, pool: &ConstantPool) -> Result<Self, FormatError> {
        let count = reader.u16()?;
        let start = reader.position() as u32;
        for _ in 0..count {
            let name = reader.u16()?;
            let length = reader.u32()?;
            require!(pool.is_utf8(name), "Invalid attribute name at {name}");
            reader.bytes(length as usize)?;
        }
        Ok(Self { start, count })
    }
}

/// A row of `InnerClasses`. `outer` is 0 for a class that is not a member, and `name` for an anonymous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass {
    /// The `Class` constant of the nested class.
    pub inner: u16,
    /// The `Class` constant of the class that it is a member of.
    pub outer: u16,
    /// The `Utf8` constant of its simple name: `Entry` for `Map$Entry`.
    pub name: u16,
    /// As in the source. Only here can a class be `private`, `protected` or `static`.
    pub access_flags: AccessFlags,
}

/// One of the variables in a record's header, such as `int x` in `record Point(int x, int y)`.
#[derive(Clone, Copy, Debug)]
pub struct RecordComponent {
    /// The index of a `Utf8` constant, such as `x`.
    pub name: u16,
    /// The index of a `Utf8` constant with its type, such as `I`.
    pub descriptor: u16,
    /// Its generic signature and its annotations, if it has any.
    pub attributes: Attributes,
}

/// A `MethodHandle` constant, and the loadable constants that it is called with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootstrapMethod {
    /// The index of the constant that names the method to call.
    pub method_handle: u16,
    /// The indices of the *static arguments*, which follow the lookup, the name and the type.
    pub arguments: Vec<u16>,
}

/// The major version that defined an attribute (JVMS table 4.7-B).
fn first_version(name: &str) -> u16 {
    match name {
        "Signature" | "EnclosingMethod" => 49,
        "StackMapTable" => 50,
        "BootstrapMethods" => 51,
        "NestHost" | "NestMembers" => 55,
        "Record" => 60,
        "PermittedSubclasses" => 61,
        _ => 0,
    }
}

impl ClassFile {
    /// The contents of the first attribute of this name.
    pub fn attribute(&self, attributes: &Attributes, name: &str) -> Option<&[u8]> {
        self.find(attributes, name).map(|reader| reader.rest())
    }

    /// The generic signature, whose syntax is the class library's business.
    pub fn signature(&self, attributes: &Attributes) -> Option<&str> {
        self.index_in(attributes, "Signature").map(|index| self.constant_pool.utf8(index))
    }

    /// Without folders, as in `List.java`. `None` if the class was compiled with `-g:none`.
    pub fn source_file(&self) -> Option<&str> {
        self.index_in(&self.attributes, "SourceFile").map(|index| self.constant_pool.utf8(index))
    }

    /// The source file in the folders of its package, as in `java/util/List.java`.
    pub fn source_path(&self) -> Option<String> {
        let folders = self.name().rfind('/').map_or("", |last| &self.name()[..=last]);
        Some(format!("{folders}{}", self.source_file()?))
    }

    /// The `Class` constant of the class whose nest this one claims to be in. `None` if it is its own host.
    pub fn nest_host(&self) -> Option<u16> {
        self.index_in(&self.attributes, "NestHost")
    }

    /// The `Class` constants of those that may claim this class as their host, and so share private members.
    pub fn nest_members(&self) -> Vec<u16> {
        self.indices_in(&self.attributes, "NestMembers").unwrap_or_default()
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<Vec<u16>> {
        self.indices_in(&self.attributes, "PermittedSubclasses")
    }

    /// The nested classes that this file declares or mentions. That includes this class, if it is nested.
    pub fn inner_classes(&self) -> Vec<InnerClass> {
        let rows = self.find(&self.attributes, "InnerClasses").and_then(|mut reader| reader.table().ok());
        let inner_class = |[inner, outer, name, bits]: [u16; 4]| {
            let member_bits = bits & (AccessFlags::PRIVATE | AccessFlags::PROTECTED | AccessFlags::STATIC);
            let access_flags = AccessFlags(AccessFlags::of_class(bits, self.major_version).0 | member_bits);
            InnerClass { inner, outer, name, access_flags }
        };
        rows.into_iter().flatten().map(inner_class).collect()
    }

    /// The `Class` around a local or anonymous class, and the `NameAndType` of the method (0 if there is
    /// none).
    pub fn enclosing_method(&self) -> Option<(u16, u16)> {
        let mut reader = self.find(&self.attributes, "EnclosingMethod")?;
        Some((reader.u16().ok()?, reader.u16().ok()?))
    }

    /// In the order of the record's header. `None` if the class has no `Record` attribute.
    pub fn record_components(&self) -> Option<Vec<RecordComponent>> {
        self.read_record_components(&mut self.find(&self.attributes, "Record")?).ok()
    }

    /// The bootstrap method that a `Dynamic` or `InvokeDynamic` constant of this class names.
    pub fn bootstrap_method(&self, index: u16) -> &BootstrapMethod {
        &self.bootstrap_methods[usize::from(index)]
    }

    /// The `Class` constants of the `throws` clause.
    pub fn exceptions(&self, method: &Method) -> Vec<u16> {
        self.indices_in(&method.attributes, "Exceptions").unwrap_or_default()
    }

    /// The name index and flags of each parameter. These are unchecked: it is reflection that reports bad
    /// ones.
    pub fn method_parameters(&self, method: &Method) -> Option<Vec<(u16, u16)>> {
        let mut reader = self.find(&method.attributes, "MethodParameters")?;
        let count = reader.u8().ok()?;
        Some(reader.rows(count.into()).ok()?.map(|[name, flags]| (name, flags)).collect())
    }

    /// The constant that a static field starts with. Its tag fits the field's type.
    pub fn constant_value(&self, field: &Field) -> Option<u16> {
        self.index_in(&field.attributes, "ConstantValue").filter(|_| field.access_flags.is_static())
    }

    /// A reader of each attribute of this name.
    pub(crate) fn find_all<'a>(
        &'a self,
        attributes: &Attributes,
        name: &str,
    ) -> impl Iterator<Item = Reader<'a>> {
        let count = if self.major_version >= first_version(name) { attributes.count } else { 0 };
        let mut reader = Reader::at(&self.bytes, attributes.start as usize);
        let next = move || {
            let name = reader.u16().ok()?;
            let length = reader.u32().ok()?;
            Some((name, reader.section(length as usize).ok()?))
        };
        let all = iter::from_fn(next).take(count.into());
        all.filter(move |(index, _)| self.constant_pool.utf8(*index) == name).map(|(_, contents)| contents)
    }

    pub(crate) fn find(&self, attributes: &Attributes, name: &str) -> Option<Reader<'_>> {
        self.find_all(attributes, name).next()
    }

    fn index_in(&self, attributes: &Attributes, name: &str) -> Option<u16> {
        self.find(attributes, name)?.u16().ok()
    }

    fn indices_in(&self, attributes: &Attributes, name: &str) -> Option<Vec<u16>> {
        Some(self.find(attributes, name)?.table::<1>().ok()?.flatten().collect())
    }
}

/// The parser's side: the checks that the accessors above rely on.
impl ClassFile {
    /// Decodes an attribute that may appear at most once, and checks that `decode` reads all of it.
    pub(crate) fn read_attribute<'a, T>(
        &'a self,
        attributes: &Attributes,
        name: &str,
        decode: impl FnOnce(&mut Reader<'a>) -> Result<T, FormatError>,
    ) -> Result<Option<T>, FormatError> {
        let mut all = self.find_all(attributes, name);
        let Some(mut reader) = all.next() else { return Ok(None) };
        require!(all.next().is_none(), "Multiple {name} attributes");
        let length = reader.rest().len();
        let decoded = decode(&mut reader)?;
        require!(reader.is_empty(), "Wrong {name} attribute length {length}");
        Ok(Some(decoded))
    }

    /// Checks an attribute that is one index.
    fn check_index(
        &self,
        attributes: &Attributes,
        name: &str,
        fits: impl Fn(u16) -> bool,
    ) -> Result<(), FormatError> {
        self.read_attribute(attributes, name, |reader| {
            let index = reader.u16()?;
            require!(fits(index), "Invalid constant pool index {index} in {name} attribute");
            Ok(())
        })?;
        Ok(())
    }

    /// Checks an attribute that is a list of classes.
    fn check_classes(&self, attributes: &Attributes, name: &str) -> Result<(), FormatError> {
        self.read_attribute(attributes, name, |reader| {
            for [index] in reader.table()? {
                require!(
                    self.constant_pool.is_class(index),
                    "Invalid class index {index} in {name} attribute"
                );
            }
            Ok(())
        })?;
        Ok(())
    }

    fn check_signature(&self, attributes: &Attributes) -> Result<(), FormatError> {
        self.check_index(attributes, "Signature", |index| self.constant_pool.is_utf8(index))
    }

    pub(crate) fn check_field_attributes(&self, field: &Field) -> Result<(), FormatError> {
        let pool = &self.constant_pool;
        if field.access_flags.is_static() {
            self.check_index(&field.attributes, "ConstantValue", |index| {
                matches!(
                    (pool.utf8(field.descriptor), pool.get(index)),
                    ("Z" | "B" | "C" | "S" | "I", Constant::Integer(_))
                        | ("J", Constant::Long(_))
                        | ("F", Constant::Float(_))
                        | ("D", Constant::Double(_))
                        | ("Ljava/lang/String;", Constant::String { .. })
                )
            })?;
        }
        self.check_signature(&field.attributes)
    }

    pub(crate) fn check_method_attributes(&self, method: &Method) -> Result<(), FormatError> {
        self.check_classes(&method.attributes, "Exceptions")?;
        self.read_attribute(&method.attributes, "MethodParameters", |reader| {
            let count = reader.u8()?;
            Ok(reader.rows::<2>(count.into())?)
        })?;
        self.check_signature(&method.attributes)
    }

    pub(crate) fn check_class_attributes(&self) -> Result<(), FormatError> {
        let pool = &self.constant_pool;
        let attributes = &self.attributes;
        self.check_signature(attributes)?;
        self.check_index(attributes, "SourceFile", |index| pool.is_utf8(index))?;
        self.check_index(attributes, "NestHost", |index| pool.is_class(index))?;
        self.check_classes(attributes, "NestMembers")?;
        self.check_classes(attributes, "PermittedSubclasses")?;
        self.read_attribute(attributes, "Record", |reader| self.read_record_components(reader))?;
        self.read_attribute(attributes, "EnclosingMethod", |reader| {
            let class = reader.u16()?;
            let method = reader.u16()?;
            require!(pool.is_class(class), "Invalid class index in EnclosingMethod attribute");
            require!(
                method == 0 || pool.is_name_and_type(method),
                "Invalid method index in EnclosingMethod attribute"
            );
            Ok(())
        })?;
        self.read_attribute(attributes, "InnerClasses", |reader| {
            for [inner, outer, name, _] in reader.table()? {
                require!(pool.is_class(inner), "inner_class_info_index {inner} has bad constant type");
                require!(
                    outer == 0 || pool.is_class(outer),
                    "outer_class_info_index {outer} has bad constant type"
                );
                require!(name == 0 || pool.is_utf8(name), "inner_name_index {name} has bad constant type");
            }
            Ok(())
        })?;
        Ok(())
    }

    fn read_record_components(&self, reader: &mut Reader) -> Result<Vec<RecordComponent>, FormatError> {
        reader.list(|reader| {
            let (name, descriptor) = self.read_name_and_descriptor(reader, false)?;
            let attributes = Attributes::read(reader, &self.constant_pool)?;
            self.check_signature(&attributes)?;
            Ok(RecordComponent { name, descriptor, attributes })
        })
    }

    pub(crate) fn read_bootstrap_methods(&self) -> Result<Vec<BootstrapMethod>, FormatError> {
        let pool = &self.constant_pool;
        let read_one = |reader: &mut Reader| {
            let method_handle = reader.u16()?;
            let is_handle = matches!(pool.get(method_handle), Constant::MethodHandle { .. });
            require!(is_handle, "bootstrap_method_index {method_handle} has bad constant type");
            let arguments: Vec<u16> = reader.table::<1>()?.flatten().collect();
            for &index in &arguments {
                require!(pool.loadable_kind(index).is_some(), "argument_index {index} has bad constant type");
            }
            Ok(BootstrapMethod { method_handle, arguments })
        };
        let methods =
            self.read_attribute(&self.attributes, "BootstrapMethods", |reader| reader.list(read_one))?;
        let methods = methods.unwrap_or_default();
        for (_, constant) in pool.iter() {
            if let Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } = constant
            {
                require!(usize::from(bootstrap) < methods.len(), "Missing bootstrap method {bootstrap}");
            }
        }
        Ok(methods)
    }
}
