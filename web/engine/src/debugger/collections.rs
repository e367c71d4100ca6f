//! Reads arrays and the library's collections from their fields.
//!
//! The program may be paused in the middle of changing one, so every step allows for null, and the caller takes no
//! more items than the size.

use std::iter::{from_fn, successors};

use siphon_classfile::BasicType;
use siphon_core::layout::array;
use siphon_core::{Ref, Value, Vm};

use super::values::{field, reference};

/// A map's key, if it is one, and the value.
type Items<'a> = Box<dyn Iterator<Item = (Option<Ref>, Value)> + 'a>;

pub struct Contents<'a> {
    pub size: u32,
    pub is_map: bool,
    pub element_type: BasicType,
    pub items: Items<'a>,
}

pub fn contents(vm: &Vm, object: Ref) -> Option<Contents<'_>> {
    if let Some(component) = vm[vm.class_of(object)].component() {
        let size = vm.array_length(object);
        let element_type = vm[component].basic_type();
        let address = move |index| object.address() + array::ELEMENTS + index * element_type.size();
        let items = (0..size).map(move |index| (None, vm.load_value(address(index), element_type)));
        return Some(Contents { size, is_map: false, element_type, items: Box::new(items) });
    }
    let library_class = vm.superclasses(vm.class_of(object)).find(|&class| vm.is_library_class(class))?;
    let name = vm[library_class].name.as_str().strip_prefix("java/util/")?;
    let get = move |object, name| reference(vm, object, name);
    let count = |name| field(vm, object, name).map(|count| count.bits() as u32);
    let slots = |name| {
        let array = get(object, name);
        array
            .into_iter()
            .flat_map(move |array| (0..vm.array_length(array)).map(move |index| vm.element(array, index)))
    };
    let length = |name| Some(vm.array_length(get(object, name)?));
    let entry =
        move |node, value| (get(node, "key").unwrap_or(Ref::NULL), get(node, value).unwrap_or(Ref::NULL));
    let buckets = || {
        slots("table").flat_map(move |first: Ref| {
            // A bin of a ConcurrentHashMap that has become a tree keeps its list too.
            successors(get(first, "first").or(first.to_option()), move |&node| get(node, "next"))
        })
    };
    Some(match name {
        "ArrayList" => list(count("size")?, slots("elementData")),
        "Vector" | "Stack" => list(count("elementCount")?, slots("elementData")),
        "PriorityQueue" => list(count("size")?, slots("queue")),
        "Arrays$ArrayList" => list(length("a")?, slots("a")),
        "concurrent/CopyOnWriteArrayList" => list(length("array")?, slots("array")),
        "ImmutableCollections$ListN" => list(length("elements")?, slots("elements")),
        "ImmutableCollections$SetN" => list(count("size")?, slots("elements").filter(|item| !item.is_null())),
        "ImmutableCollections$List12" | "ImmutableCollections$Set12" => {
            // A plain object stands for no second element.
            let second = get(object, "e1").filter(|&second| vm[vm.class_of(second)].superclass.is_some());
            list(1 + u32::from(second.is_some()), get(object, "e0").into_iter().chain(second))
        }
        "ArrayDeque" => {
            let head = count("head")?;
            let capacity = length("elements")?;
            let items = slots("elements").skip(head as usize).chain(slots("elements"));
            list((count("tail")? + capacity).checked_sub(head)?.checked_rem(capacity)?, items)
        }
        "LinkedList" => {
            let nodes = successors(get(object, "first"), move |&node| get(node, "next"));
            list(count("size")?, nodes.map(move |node| get(node, "item").unwrap_or(Ref::NULL)))
        }
        "HashMap" => map(count("size")?, buckets().map(move |node| entry(node, "value"))),
        "Hashtable" => map(count("count")?, buckets().map(move |node| entry(node, "value"))),
        "concurrent/ConcurrentHashMap" => {
            map(count("baseCount")?, buckets().map(move |node| entry(node, "val")))
        }
        "LinkedHashMap" => {
            let nodes = successors(get(object, "head"), move |&node| get(node, "after"));
            map(count("size")?, nodes.map(move |node| entry(node, "value")))
        }
        "TreeMap" => {
            map(count("size")?, in_order(vm, get(object, "root")).map(move |node| entry(node, "value")))
        }
        "ImmutableCollections$Map1" => map(1, get(object, "k0").zip(get(object, "v0")).into_iter()),
        "ImmutableCollections$MapN" => {
            let pairs = slots("table").step_by(2).zip(slots("table").skip(1).step_by(2));
            map(count("size")?, pairs.filter(|(key, _)| !key.is_null()))
        }
        "HashSet" | "LinkedHashSet" | "TreeSet" => {
            let inner = contents(vm, get(object, "map").or(get(object, "m"))?)?;
            list(inner.size, inner.items.filter_map(|(key, _)| key))
        }
        _ if name.starts_with("Collections$Unmodifiable") || name.starts_with("Collections$Synchronized") => {
            // Wrappers may be nested to any depth.
            let inner = get(object, "c").or(get(object, "m"))?;
            let is_wrapper = vm[vm.class_of(inner)].name.starts_with("java/util/Collections$");
            contents(vm, (!is_wrapper).then_some(inner)?)?
        }
        _ => return None,
    })
}

fn list<'a>(size: u32, items: impl Iterator<Item = Ref> + 'a) -> Contents<'a> {
    let items = Box::new(items.map(|item| (None, item.into())));
    Contents { size, is_map: false, element_type: BasicType::Reference, items }
}

fn map<'a>(size: u32, entries: impl Iterator<Item = (Ref, Ref)> + 'a) -> Contents<'a> {
    let items = Box::new(entries.map(|(key, value)| (Some(key), value.into())));
    Contents { size, is_map: true, element_type: BasicType::Reference, items }
}

fn in_order(vm: &Vm, mut next: Option<Ref>) -> impl Iterator<Item = Ref> {
    /// No balanced tree is deeper. One in the middle of a rotation may have a cycle.
    const MAX_DEPTH: usize = 64;
    let mut ancestors = Vec::new();
    from_fn(move || {
        ancestors.extend(successors(next, |&node| reference(vm, node, "left")).take(MAX_DEPTH));
        let node = ancestors.pop()?;
        next = reference(vm, node, "right");
        Some(node)
    })
}
