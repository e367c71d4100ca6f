//! The verifier's types (JVMS 4.10.1.2), and frames of them.
//!
//! Invariant: a long or a double is followed by `Top`, and that is the only `Top` on an operand stack.

use rustc_hash::FxHashMap;

use crate::class_file::OBJECT;
use crate::{BasicType, Kind, descriptor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// Nothing usable.
    Top,
    Int,
    Long,
    Float,
    Double,
    Null,
    /// `this` in a constructor, until it has called another constructor.
    UninitializedThis,
    /// What the `new` at this bci made, until a constructor has run on it.
    Uninitialized(u16),
    /// Null or an initialized object, of a type that [`Types::alternatives`] lists.
    Object(u32),
    /// What a `jsr` pushed: the bci after it in the class file.
    ReturnAddress(u16),
}

impl Type {
    /// The type of a number. A reference needs more to be said, and comes out as null.
    pub fn of(kind: Kind) -> Type {
        match kind {
            Kind::Int => Type::Int,
            Kind::Long => Type::Long,
            Kind::Float => Type::Float,
            Kind::Double => Type::Double,
            Kind::Reference => Type::Null,
        }
    }

    pub fn has_kind(self, kind: Kind) -> bool {
        match self {
            Type::Object(_) | Type::Uninitialized(_) | Type::UninitializedThis => kind == Kind::Reference,
            _ => self == Type::of(kind),
        }
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Type::Long | Type::Double)
    }

    /// The one or two slots that a value takes.
    pub fn slots(self) -> impl Iterator<Item = Type> {
        std::iter::once(self).chain(self.is_wide().then_some(Type::Top))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct TypeFrame {
    /// Any locals past the end are `Top`.
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// Whether a constructor has yet to call another, even if it has overwritten `this`.
    pub is_this_uninitialized: bool,
}

impl TypeFrame {
    pub fn size(&self) -> usize {
        self.locals.len() + self.stack.len()
    }

    pub fn local(&self, slot: usize) -> Type {
        self.locals.get(slot).copied().unwrap_or(Type::Top)
    }

    pub fn store(&mut self, slot: usize, value: Type) {
        let end = slot + value.slots().count();
        self.locals.resize(self.locals.len().max(end), Type::Top);
        // Writing over the second half of a long or a double destroys it.
        if let Some(previous) = self.locals[..slot].last_mut().filter(|previous| previous.is_wide()) {
            *previous = Type::Top;
        }
        self.locals[slot..end].fill(Type::Top);
        self.locals[slot] = value;
    }

    pub fn replace(&mut self, old: Type, new: Type) {
        for slot in self.locals.iter_mut().chain(&mut self.stack).filter(|slot| **slot == old) {
            *slot = new;
        }
    }
}

/// A class or array type, by name. As the component of an array it can be a primitive type too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Name<'a> {
    pub dimensions: u8,
    pub is_primitive: bool,
    /// The name of a class, or the letter of a primitive type.
    pub element: &'a str,
}

/// What names alone say about an assignment.
pub(super) enum Assignable<'a> {
    Yes,
    No,
    IfSubclass { from: &'a str, to: &'a str },
}

impl<'a> Name<'a> {
    /// The type that a `Class` constant with this text names.
    pub fn of_class(name: &'a str) -> Self {
        if name.starts_with('[') {
            return Name::of_descriptor(name);
        }
        Name { dimensions: 0, is_primitive: false, element: name }
    }

    pub fn of_descriptor(descriptor: &'a str) -> Self {
        let element = descriptor.trim_start_matches('[');
        Name {
            dimensions: (descriptor.len() - element.len()) as u8,
            is_primitive: !element.starts_with('L'),
            element: descriptor::class_name(element),
        }
    }

    pub fn array_of(element: BasicType) -> Name<'static> {
        const LETTERS: &str = "ZBCSIJFDL";
        let element = LETTERS.matches(element.descriptor()).next().unwrap_or_default();
        Name { dimensions: 1, is_primitive: true, element }
    }

    pub fn array(self) -> Self {
        Name { dimensions: self.dimensions + 1, ..self }
    }

    pub fn component(self) -> Option<Self> {
        Some(Name { dimensions: self.dimensions.checked_sub(1)?, ..self })
    }

    pub fn basic_type(self) -> BasicType {
        if self.is_primitive && self.dimensions == 0 {
            BasicType::of(self.element)
        } else {
            BasicType::Reference
        }
    }

    pub fn assignable_to(self, to: Name<'a>) -> Assignable<'a> {
        let holds = match self.dimensions.checked_sub(to.dimensions) {
            _ if self == to => true,
            _ if to.is_primitive => false,
            None => false,
            Some(0) if self.is_primitive => false,
            Some(0) if to.element == OBJECT => true,
            Some(0) => return Assignable::IfSubclass { from: self.element, to: to.element },
            // With the common dimensions taken off, an array is assigned to a class or an interface.
            Some(_) => matches!(to.element, OBJECT | "java/lang/Cloneable" | "java/io/Serializable"),
        };
        if holds { Assignable::Yes } else { Assignable::No }
    }

    pub fn describe(self) -> String {
        let brackets = "[".repeat(self.dimensions.into());
        let (open, close) = if self.is_primitive || self.dimensions == 0 { ("", "") } else { ("L", ";") };
        format!("'{brackets}{open}{}{close}'", self.element)
    }
}

/// Gives each set of names a number, so that a [`Type`] is small and quick to compare.
///
/// Where two classes meet, the JVMS takes their common superclass, which means loading both. Keeping the
/// set of both instead is as safe: each use of the value is checked against each member.
#[derive(Default)]
pub(super) struct Types<'a> {
    sets: Vec<Vec<Name<'a>>>,
    numbers: FxHashMap<Vec<Name<'a>>, u32>,
}

impl<'a> Types<'a> {
    pub fn count(&self) -> usize {
        self.sets.len()
    }

    pub fn object(&mut self, name: Name<'a>) -> Type {
        self.intern(&[name])
    }

    pub fn class(&mut self, name: &'a str) -> Type {
        self.object(Name::of_class(name))
    }

    pub fn of_descriptor(&mut self, descriptor: &'a str) -> Type {
        match Kind::of(descriptor) {
            Kind::Reference => self.object(Name::of_descriptor(descriptor)),
            kind => Type::of(kind),
        }
    }

    /// The type of a value that has any of these types. If there are none, it can only be null.
    pub fn one_of(&mut self, mut names: Vec<Name<'a>>) -> Type {
        names.sort();
        names.dedup();
        if names.is_empty() { Type::Null } else { self.intern(&names) }
    }

    fn intern(&mut self, names: &[Name<'a>]) -> Type {
        Type::Object(self.numbers.get(names).copied().unwrap_or_else(|| {
            let number = self.sets.len() as u32;
            self.sets.push(names.to_vec());
            self.numbers.insert(names.to_vec(), number);
            number
        }))
    }

    /// The types that an initialized object may have. There is one, unless inference has merged several.
    pub fn alternatives(&self, value: Type) -> &[Name<'a>] {
        match value {
            Type::Object(number) => &self.sets[number as usize],
            _ => &[],
        }
    }

    /// A type as HotSpot's messages spell it.
    pub fn describe(&self, value: Type) -> String {
        match value {
            Type::Top => "top".into(),
            Type::Int => "integer".into(),
            Type::Long => "long".into(),
            Type::Float => "float".into(),
            Type::Double => "double".into(),
            Type::Null => "null".into(),
            Type::UninitializedThis => "uninitializedThis".into(),
            Type::Uninitialized(bci) => format!("uninitialized {bci}"),
            Type::ReturnAddress(bci) => format!("return address {bci}"),
            Type::Object(_) => {
                self.alternatives(value).iter().map(|name| name.describe()).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}
