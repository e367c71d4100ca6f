//! Reads arrays and the library's collections from their fields. What has an order is read in it.
//!
//! The program may be paused in the middle of changing one, so every step allows for null and for cycles.
//!
//! This module serves the playground, and may change with it.

mod maps;
mod sequences;
mod views;

use std::iter::successors;

use siphon_classfile::BasicType;
use siphon_core::layout::array;
use siphon_core::{Ref, Value, Vm};

use crate::fields;

/// A chain of nodes that is longer has a cycle, or is of no use to look at.
const MAX_CHAIN: usize = 1 << 22;
/// Views may be of views, and a wrapper may even be made to wrap itself.
const MAX_WRAPPING: u32 = 16;

/// What an array or a collection has in it.
pub struct Contents<'a> {
    /// How many items it says that it has.
    pub size: u32,
    /// How it is written.
    pub form: Form,
    /// That of each item's value.
    pub element_type: BasicType,
    /// No more than `size`.
    pub items: Box<dyn Iterator<Item = Item> + 'a>,
}

/// The sorts of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An array, a list, a set or a queue.
    Sequence,
    /// Its items have keys.
    Map,
    /// The numbers of a `BitSet`'s ones.
    Bits,
}

/// An element, or an entry of a map.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// The key of an entry, which may be null.
    pub key: Option<Ref>,
    /// The element, or the value of the entry.
    pub value: Value,
    /// The array or the node that has the value, and the offset in it.
    pub place: Option<(Ref, u32)>,
}

/// `None` for any other object, and for a collection that cannot be read without running its code.
pub fn contents(vm: &Vm, object: Ref) -> Option<Contents<'_>> {
    Reader { vm, object, wrapping: 0 }.contents()
}

impl Item {
    fn of(value: impl Into<Value>) -> Item {
        Item { key: None, value: value.into(), place: None }
    }

    fn object(&self) -> Ref {
        if let Value::Reference(object) = self.value { object } else { Ref::NULL }
    }

    fn is_present(&self) -> bool {
        !self.object().is_null()
    }

    fn with_key(self, key: Ref) -> Item {
        Item { key: Some(key), ..self }
    }
}

impl<'a> Contents<'a> {
    fn new(form: Form, size: u32, items: impl Iterator<Item = Item> + 'a) -> Contents<'a> {
        Contents {
            size,
            form,
            element_type: BasicType::Reference,
            items: Box::new(items.take(size as usize)),
        }
    }

    /// For a collection that does not keep its size.
    fn counted(form: Form, items: impl Iterator<Item = Item>) -> Contents<'a> {
        let items: Vec<Item> = items.take(MAX_CHAIN).collect();
        Contents::new(form, items.len() as u32, items.into_iter())
    }
}

/// An object of the library, or null, with ways to walk from it.
#[derive(Clone, Copy)]
struct Reader<'a> {
    vm: &'a Vm,
    object: Ref,
    /// How many views have led here.
    wrapping: u32,
}

impl<'a> Reader<'a> {
    fn contents(self) -> Option<Contents<'a>> {
        if let Some(component) = self.vm[self.vm.class_of(self.object)].component() {
            let contents = Contents::new(Form::Sequence, self.length(), self.elements());
            return Some(Contents { element_type: self.vm[component].basic_type(), ..contents });
        }
        let name = fields::library_name(self.vm, self.object).strip_prefix("java/util/")?;
        sequences::read(self, name).or_else(|| maps::read(self, name)).or_else(|| views::read(self, name))
    }

    /// The contents of the collection that a field refers to.
    fn inner(self, name: &str) -> Option<Contents<'a>> {
        let inner = Reader { wrapping: self.wrapping + 1, ..self.get(name) };
        if inner.wrapping > MAX_WRAPPING { None } else { inner.contents() }
    }

    fn get(self, name: &str) -> Reader<'a> {
        self.at(fields::reference(self.vm, self.object, name).unwrap_or(Ref::NULL))
    }

    fn at(self, object: Ref) -> Reader<'a> {
        Reader { object, ..self }
    }

    fn non_null(self) -> Option<Reader<'a>> {
        self.object.to_option().map(|_| self)
    }

    fn count(self, name: &str) -> Option<u32> {
        fields::number(self.vm, self.object, name)?.try_into().ok()
    }

    fn is_set(self, name: &str) -> bool {
        self.count(name).is_some_and(|flag| flag != 0)
    }

    /// What a field has, with its place.
    fn item(self, name: &str) -> Item {
        let field = fields::declared(self.vm, self.vm.class_of(self.object), name);
        Item { place: field.map(|field| (self.object, field.offset)), ..Item::of(self.get(name).object) }
    }

    /// Zero for what is no array.
    fn length(self) -> u32 {
        let component = self.vm[self.vm.class_of(self.object)].component();
        component.map_or(0, |_| self.vm.array_length(self.object))
    }

    fn elements(self) -> impl DoubleEndedIterator<Item = Item> + Clone + 'a {
        let Reader { vm, object, .. } = self;
        let component = vm[vm.class_of(object)].component();
        let element_type = component.map_or(BasicType::Reference, |component| vm[component].basic_type());
        (0..self.length()).map(move |index| {
            let offset = array::ELEMENTS + index * element_type.size();
            let value = vm.load_value(object.address() + offset, element_type);
            Item { key: None, value, place: Some((object, offset)) }
        })
    }

    /// This node and those after it. A concurrent queue links a node that has left it to itself.
    fn chain(self, link: &'static str) -> impl Iterator<Item = Reader<'a>> {
        let next =
            move |node: &Reader<'a>| node.get(link).non_null().filter(|next| next.object != node.object);
        successors(self.non_null(), next).take(MAX_CHAIN)
    }

    /// What a static field of the object's class refers to.
    fn constant(self, name: &str) -> Option<Ref> {
        let vm = self.vm;
        let classes = vm.superclasses(vm.class_of(self.object)).filter(|&class| vm.is_library_class(class));
        let mut fields = classes.flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
        let field = fields.find(|field| field.name == name && field.access_flags.is_static())?;
        Item::of(vm.load_value(field.offset, field.basic_type)).object().to_option()
    }
}
