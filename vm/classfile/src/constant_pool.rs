//! The constant pool: the numbers, text and symbolic references that the rest of a class file points to (JVMS
//! 4.4).
//!
//! Invariant: each entry refers only to entries of the right tag, and each descriptor is well formed.
//! So an accessor that is given an index of the right tag cannot fail. Given any other, it answers with empty
//! text.

use std::collections::BTreeMap;

use crate::error::require;
use crate::reader::Reader;
use crate::{FormatError, Kind, descriptor, modified_utf8};

/// Where the text of a `Utf8` constant is kept. Read it with [`ConstantPool::utf8`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextRange {
    start: u32,
    end: u32,
}

/// An entry of the pool. Each `u16` is the index of another entry, but `bootstrap` is that of a bootstrap
/// method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Index 0, the index after a long or a double, or one past the end.
    Unusable,
    /// Text: a name, a descriptor or the characters of a literal. [`ConstantPool::utf8`] reads it.
    Utf8(TextRange),
    /// An `int`. It also serves for `boolean`, `byte`, `char` and `short`.
    Integer(i32),
    /// A `float`, for `ldc` or as the value of a constant field.
    Float(f32),
    /// A `long`. It takes two indices.
    Long(i64),
    /// A `double`. It takes two indices.
    Double(f64),
    /// A class, an interface or an array type.
    Class {
        /// A `Utf8` such as `java/lang/String`. For an array it is a descriptor, such as `[I`.
        name: u16,
    },
    /// A string literal.
    String {
        /// The `Utf8` with its characters.
        utf8: u16,
    },
    /// A field, as `getfield`, `putfield`, `getstatic` and `putstatic` name it.
    Fieldref {
        /// The `Class` in which the search starts. The field may be inherited.
        class: u16,
        /// A `NameAndType` with a field descriptor.
        name_and_type: u16,
    },
    /// A method of a class, as a call names it.
    Methodref {
        /// The `Class` in which the search starts. The method may be inherited.
        class: u16,
        /// A `NameAndType` with a method descriptor.
        name_and_type: u16,
    },
    /// A method of an interface, as a call names it.
    InterfaceMethodref {
        /// The `Class` of the interface in which the search starts.
        class: u16,
        /// A `NameAndType` with a method descriptor.
        name_and_type: u16,
    },
    /// A field or a method, without its class.
    NameAndType {
        /// A `Utf8` such as `length` or `<init>`.
        name: u16,
        /// A `Utf8` such as `I` or `()V`.
        descriptor: u16,
    },
    /// A `java.lang.invoke.MethodHandle` that accesses a field or calls a method.
    MethodHandle {
        /// What it does, from 1 (`REF_getField`) to 9 (`REF_invokeInterface`). See JVMS 5.4.3.5.
        kind: u8,
        /// A `Fieldref`, a `Methodref` or an `InterfaceMethodref`, as suits the kind.
        reference: u16,
    },
    /// A `java.lang.invoke.MethodType`: the types of some parameters and a result.
    MethodType {
        /// A `Utf8` such as `(IJ)V`.
        descriptor: u16,
    },
    /// A constant that a bootstrap method computes when it is first used.
    Dynamic {
        /// An index for [`ClassFile::bootstrap_method`](crate::ClassFile::bootstrap_method), not into the pool.
        bootstrap: u16,
        /// A `NameAndType` whose descriptor is the constant's type.
        name_and_type: u16,
    },
    /// The call site of an `invokedynamic`, as for a lambda. A bootstrap method chooses what it calls.
    InvokeDynamic {
        /// An index for [`ClassFile::bootstrap_method`](crate::ClassFile::bootstrap_method), not into the pool.
        bootstrap: u16,
        /// A `NameAndType` whose descriptor says what the call takes and gives.
        name_and_type: u16,
    },
    /// A module that a `module-info.class` names.
    Module {
        /// A `Utf8` with dots, such as `java.base`.
        name: u16,
    },
    /// A package that a `module-info.class` names.
    Package {
        /// A `Utf8` with slashes, such as `java/lang`.
        name: u16,
    },
}

impl Constant {
    fn name_and_type(self) -> Option<u16> {
        match self {
            Self::Fieldref { name_and_type, .. }
            | Self::Methodref { name_and_type, .. }
            | Self::InterfaceMethodref { name_and_type, .. }
            | Self::Dynamic { name_and_type, .. }
            | Self::InvokeDynamic { name_and_type, .. } => Some(name_and_type),
            _ => None,
        }
    }
}

/// A symbolic reference to a field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    /// The index of a `Class` constant.
    pub class: u16,
    /// Without the class, such as `println` or `<init>`.
    pub name: &'a str,
    /// Such as `I` for a field, or `(I)V` for a method.
    pub descriptor: &'a str,
    /// Whether the constant is an `InterfaceMethodref`.
    pub is_interface: bool,
}

/// The constants of one class file, numbered from 1.
#[derive(Clone, Debug)]
pub struct ConstantPool {
    entries: Vec<Constant>,
    /// All `Utf8` constants, end to end, in real UTF-8.
    text: String,
    /// The exact form of the few constants that a Rust string cannot hold.
    with_lone_surrogates: BTreeMap<u16, Vec<u16>>,
}

impl ConstantPool {
    /// One more than the highest index.
    #[allow(clippy::len_without_is_empty, reason = "index 0 always exists")]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// An index that has no entry gives [`Constant::Unusable`].
    #[inline]
    pub fn get(&self, index: u16) -> Constant {
        self.entries.get(usize::from(index)).copied().unwrap_or(Constant::Unusable)
    }

    /// Each entry with its index.
    pub fn iter(&self) -> impl Iterator<Item = (u16, Constant)> {
        (0..=u16::MAX).zip(self.entries.iter().copied())
    }

    /// The text of a `Utf8` constant, with U+FFFD for each lone surrogate.
    #[inline]
    pub fn utf8(&self, index: u16) -> &str {
        match self.get(index) {
            Constant::Utf8(range) => &self.text[range.start as usize..range.end as usize],
            _ => "",
        }
    }

    /// The exact text of a `Utf8` constant.
    pub fn utf16(&self, index: u16) -> Vec<u16> {
        let exact = self.with_lone_surrogates.get(&index).cloned();
        exact.unwrap_or_else(|| self.utf8(index).encode_utf16().collect())
    }

    /// The name in a `Class` constant: `java/lang/String`, or an array's descriptor.
    pub fn class_name(&self, index: u16) -> &str {
        match self.get(index) {
            Constant::Class { name } => self.utf8(name),
            _ => "",
        }
    }

    /// The name and descriptor in a `NameAndType` constant, or in the one that this constant refers to.
    pub fn name_and_type(&self, index: u16) -> (&str, &str) {
        match self.get(self.get(index).name_and_type().unwrap_or(index)) {
            Constant::NameAndType { name, descriptor } => (self.utf8(name), self.utf8(descriptor)),
            _ => ("", ""),
        }
    }

    /// What a `Fieldref`, `Methodref` or `InterfaceMethodref` names.
    pub fn member(&self, index: u16) -> MemberRef<'_> {
        let (class, is_interface) = match self.get(index) {
            Constant::Fieldref { class, .. } | Constant::Methodref { class, .. } => (class, false),
            Constant::InterfaceMethodref { class, .. } => (class, true),
            _ => (0, false),
        };
        let (name, descriptor) = self.name_and_type(index);
        MemberRef { class, name, descriptor, is_interface }
    }

    /// The descriptor of a field, method, `Dynamic` or `InvokeDynamic` constant.
    pub fn descriptor_of(&self, index: u16) -> &str {
        self.name_and_type(index).1
    }

    /// The kind of value that `ldc` pushes for this constant, or `None` if it is not loadable.
    pub fn loadable_kind(&self, index: u16) -> Option<Kind> {
        match self.get(index) {
            Constant::Integer(_) => Some(Kind::Int),
            Constant::Float(_) => Some(Kind::Float),
            Constant::Long(_) => Some(Kind::Long),
            Constant::Double(_) => Some(Kind::Double),
            Constant::Class { .. }
            | Constant::String { .. }
            | Constant::MethodHandle { .. }
            | Constant::MethodType { .. } => Some(Kind::Reference),
            Constant::Dynamic { .. } => Some(Kind::of(self.descriptor_of(index))),
            _ => None,
        }
    }

    pub(crate) fn is_utf8(&self, index: u16) -> bool {
        matches!(self.get(index), Constant::Utf8(_))
    }

    pub(crate) fn is_class(&self, index: u16) -> bool {
        matches!(self.get(index), Constant::Class { .. })
    }

    pub(crate) fn is_name_and_type(&self, index: u16) -> bool {
        matches!(self.get(index), Constant::NameAndType { .. })
    }

    /// Reads the entries. The invariant holds only once [`check`](Self::check) has passed.
    pub(crate) fn read(reader: &mut Reader, major_version: u16) -> Result<Self, FormatError> {
        let count = usize::from(reader.u16()?);
        require!(count > 0, "Illegal constant pool size 0");
        let mut entries = Vec::with_capacity(count);
        let mut text = Vec::with_capacity(reader.rest().len().min(count * 24));
        let mut with_lone_surrogates = BTreeMap::new();
        entries.push(Constant::Unusable);
        while entries.len() < count {
            let constant = match reader.u8()? {
                1 => {
                    let start = text.len() as u32;
                    if let Some(exact) = read_text(reader, major_version, &mut text)? {
                        with_lone_surrogates.insert(entries.len() as u16, exact);
                    }
                    Constant::Utf8(TextRange { start, end: text.len() as u32 })
                }
                tag => read_constant(reader, tag, major_version)?,
            };
            entries.push(constant);
            if matches!(constant, Constant::Long(_) | Constant::Double(_)) {
                require!(entries.len() < count, "Invalid constant pool entry {}", count - 1);
                entries.push(Constant::Unusable);
            }
        }
        text.shrink_to_fit();
        let text = String::from_utf8(text).map_err(|_| illegal_text())?;
        Ok(Self { entries, text, with_lone_surrogates })
    }

    /// Establishes the invariant.
    pub(crate) fn check(&self, major_version: u16) -> Result<(), FormatError> {
        let mut is_checked_descriptor = vec![false; self.len()];
        for (index, constant) in self.iter() {
            if let Some(target) = self.bad_reference(constant, major_version) {
                return Err(FormatError::new(format!("Invalid constant pool index {target}")));
            }
            match constant {
                Constant::Class { name } => {
                    let name = self.utf8(name);
                    let is_legal_array = || descriptor::is_field_descriptor(name);
                    let is_legal = if name.starts_with('[') { is_legal_array() } else { !name.is_empty() };
                    require!(is_legal, "Illegal class name \"{name}\"");
                }
                Constant::MethodHandle { kind, .. } => {
                    require!(
                        (1..=9).contains(&kind),
                        "Bad method handle kind at constant pool index {index}"
                    );
                }
                Constant::NameAndType { name, descriptor }
                    if !is_checked_descriptor[usize::from(descriptor)] =>
                {
                    is_checked_descriptor[usize::from(descriptor)] = true;
                    let descriptor = self.utf8(descriptor);
                    check_descriptor(self.utf8(name), descriptor, descriptor.starts_with('('))?;
                }
                Constant::MethodType { descriptor } => check_descriptor("", self.utf8(descriptor), true)?,
                _ if constant.name_and_type().is_some() => {
                    let (name, descriptor) = self.name_and_type(index);
                    let is_method = !matches!(constant, Constant::Fieldref { .. } | Constant::Dynamic { .. });
                    if descriptor.starts_with('(') != is_method {
                        check_descriptor(name, descriptor, is_method)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An index in `constant` whose entry has the wrong tag.
    fn bad_reference(&self, constant: Constant, major_version: u16) -> Option<u16> {
        let utf8 = |index| (!self.is_utf8(index)).then_some(index);
        let pair = |index| (!self.is_name_and_type(index)).then_some(index);
        match constant {
            Constant::Class { name: text }
            | Constant::String { utf8: text }
            | Constant::MethodType { descriptor: text }
            | Constant::Module { name: text }
            | Constant::Package { name: text } => utf8(text),
            Constant::NameAndType { name, descriptor } => utf8(name).or(utf8(descriptor)),
            Constant::Fieldref { class, name_and_type }
            | Constant::Methodref { class, name_and_type }
            | Constant::InterfaceMethodref { class, name_and_type } => {
                (!self.is_class(class)).then_some(class).or(pair(name_and_type))
            }
            Constant::MethodHandle { kind: kind @ 1..=9, reference } => {
                // The kinds are those of JVMS table 5.4.3.5-A.
                let fits = match self.get(reference) {
                    Constant::Fieldref { .. } => kind <= 4,
                    Constant::Methodref { .. } => (5..=8).contains(&kind),
                    Constant::InterfaceMethodref { .. } => {
                        kind == 9 || (major_version >= 52 && matches!(kind, 6 | 7))
                    }
                    _ => false,
                };
                (!fits).then_some(reference)
            }
            _ => constant.name_and_type().and_then(pair),
        }
    }
}

/// Checks the descriptor of the field or method called `name`.
pub(crate) fn check_descriptor(name: &str, text: &str, is_method: bool) -> Result<(), FormatError> {
    if is_method {
        require!(
            descriptor::is_method_descriptor(text),
            "Method \"{name}\" has illegal signature \"{text}\""
        );
    } else {
        require!(descriptor::is_field_descriptor(text), "Field \"{name}\" has illegal signature \"{text}\"");
    }
    Ok(())
}

/// Appends a `Utf8` constant to `text`. Returns its exact form if that was lost on the way.
fn read_text(
    reader: &mut Reader,
    major_version: u16,
    text: &mut Vec<u8>,
) -> Result<Option<Vec<u16>>, FormatError> {
    let length = reader.u16()?;
    let bytes = reader.bytes(length.into())?;
    if modified_utf8::is_plain_ascii(bytes) {
        text.extend_from_slice(bytes);
        return Ok(None);
    }
    let units = modified_utf8::decode(bytes, major_version <= 47).ok_or_else(illegal_text)?;
    let lossy = String::from_utf16_lossy(&units);
    text.extend_from_slice(lossy.as_bytes());
    Ok(lossy.contains(char::REPLACEMENT_CHARACTER).then_some(units))
}

fn illegal_text() -> FormatError {
    FormatError::new("Illegal UTF8 string in constant pool")
}

fn read_constant(reader: &mut Reader, tag: u8, major_version: u16) -> Result<Constant, FormatError> {
    let first_version = match tag {
        15 | 16 | 18 => 51,
        19 | 20 => 53,
        17 => 55,
        _ => 0,
    };
    require!(major_version >= first_version, "Class file version does not support constant tag {tag}");
    Ok(match tag {
        3 => Constant::Integer(i32::from_be_bytes(reader.array()?)),
        4 => Constant::Float(f32::from_be_bytes(reader.array()?)),
        5 => Constant::Long(i64::from_be_bytes(reader.array()?)),
        6 => Constant::Double(f64::from_be_bytes(reader.array()?)),
        7 => Constant::Class { name: reader.u16()? },
        8 => Constant::String { utf8: reader.u16()? },
        9 => Constant::Fieldref { class: reader.u16()?, name_and_type: reader.u16()? },
        10 => Constant::Methodref { class: reader.u16()?, name_and_type: reader.u16()? },
        11 => Constant::InterfaceMethodref { class: reader.u16()?, name_and_type: reader.u16()? },
        12 => Constant::NameAndType { name: reader.u16()?, descriptor: reader.u16()? },
        15 => Constant::MethodHandle { kind: reader.u8()?, reference: reader.u16()? },
        16 => Constant::MethodType { descriptor: reader.u16()? },
        17 => Constant::Dynamic { bootstrap: reader.u16()?, name_and_type: reader.u16()? },
        18 => Constant::InvokeDynamic { bootstrap: reader.u16()?, name_and_type: reader.u16()? },
        19 => Constant::Module { name: reader.u16()? },
        20 => Constant::Package { name: reader.u16()? },
        _ => return Err(FormatError::new(format!("Unknown constant tag {tag}"))),
    })
}
