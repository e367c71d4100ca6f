//! The lists, sets and queues that keep their elements themselves.

use std::iter::{empty, once, repeat};

use siphon_classfile::BasicType;

use super::{Contents, Form, Item, Reader};
use crate::fields;

/// `name` is that of the class, below `java/util/`.
pub fn read<'a>(this: Reader<'a>, name: &str) -> Option<Contents<'a>> {
    let slots = |name| this.get(name).elements();
    let nodes = |first: Reader<'a>| first.chain("next").map(|node| node.item("item"));
    Some(match name {
        "ArrayList" => sequence(this.count("size")?, slots("elementData")),
        "Vector" | "Stack" => sequence(this.count("elementCount")?, slots("elementData")),
        "PriorityQueue" | "concurrent/PriorityBlockingQueue" => sequence(this.count("size")?, slots("queue")),
        "ArrayDeque" => {
            let head = this.count("head")?;
            let capacity = this.get("elements").length();
            let size = (this.count("tail")? + capacity).checked_sub(head)?.checked_rem(capacity)?;
            sequence(size, ring(slots("elements"), head))
        }
        "concurrent/ArrayBlockingQueue" => {
            sequence(this.count("count")?, ring(slots("items"), this.count("takeIndex")?))
        }
        "LinkedList" => sequence(this.count("size")?, nodes(this.get("first"))),
        "concurrent/LinkedBlockingDeque" => sequence(this.count("count")?, nodes(this.get("first"))),
        "concurrent/LinkedBlockingQueue" => {
            sequence(this.get("count").count("value")?, nodes(this.get("head").get("next")))
        }
        "concurrent/ConcurrentLinkedQueue" | "concurrent/ConcurrentLinkedDeque" => {
            // The head of a deque may lag behind its first node.
            let first = this.get("head").chain("prev").last()?;
            Contents::counted(Form::Sequence, nodes(first).filter(Item::is_present))
        }
        "ImmutableCollections$SetN" => {
            sequence(this.count("size")?, slots("elements").filter(Item::is_present))
        }
        "ImmutableCollections$List12" | "ImmutableCollections$Set12" => {
            let absent = this.vm.superclasses(this.vm.class_of(this.object)).last();
            // A plain object stands for no second element.
            let second = Some(this.item("e1")).filter(|item| Some(this.vm.class_of(item.object())) != absent);
            Contents::counted(Form::Sequence, once(this.item("e0")).chain(second))
        }
        "Collections$EmptyList" | "Collections$EmptySet" => sequence(0, empty()),
        "Collections$SingletonList" | "Collections$SingletonSet" => sequence(1, once(this.item("element"))),
        "Collections$CopiesList" => sequence(this.count("n")?, repeat(this.item("element"))),
        "RegularEnumSet" => constants(this, vec![fields::number(this.vm, this.object, "elements")?]),
        "JumboEnumSet" => constants(this, slots("elements").map(|word| word.value.bits()).collect()),
        "BitSet" => {
            let words = slots("words").map(|word| word.value.bits());
            let size = words.clone().map(i64::count_ones).sum();
            let items = ones(words).map(|number| Item::of(number as i32));
            Contents { element_type: BasicType::Int, ..Contents::new(Form::Bits, size, items) }
        }
        _ => return None,
    })
}

fn sequence<'a>(size: u32, items: impl Iterator<Item = Item> + 'a) -> Contents<'a> {
    Contents::new(Form::Sequence, size, items)
}

fn ring(slots: impl Iterator<Item = Item> + Clone, first: u32) -> impl Iterator<Item = Item> {
    slots.clone().skip(first as usize).chain(slots)
}

/// The numbers of the bits that are set.
fn ones(words: impl Iterator<Item = i64>) -> impl Iterator<Item = usize> {
    let words = words.enumerate().filter(|&(_, word)| word != 0);
    words.flat_map(|(index, word)| {
        (0..64).filter(move |bit| word >> bit & 1 != 0).map(move |bit| 64 * index + bit)
    })
}

/// An `EnumSet` has a bit for each constant.
fn constants(set: Reader<'_>, words: Vec<i64>) -> Contents<'_> {
    let universe: Vec<Item> = set.get("universe").elements().collect();
    let members = ones(words.into_iter()).filter_map(|ordinal| universe.get(ordinal));
    Contents::counted(Form::Sequence, members.map(|constant| Item::of(constant.value)))
}
