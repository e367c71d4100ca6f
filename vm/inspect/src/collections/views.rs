//! The collections whose items are another's: wrappers, a map's keys, values and entries, ranges, and reversals.

use std::cmp::Ordering;

use siphon_core::{Ref, Value, Vm};

use super::{Contents, Form, Item, Reader};
use crate::fields;

/// `name` is that of the class, below `java/util/`.
pub fn read<'a>(this: Reader<'a>, name: &str) -> Option<Contents<'a>> {
    let first_of = |names: &[&str]| names.iter().find_map(|name| this.inner(name));
    let is_any = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let map = || first_of(&["this$0", "m", "map"]).filter(|map| map.form == Form::Map);
    let ordered = |contents| if this.is_set("reversed") { reversed(contents) } else { contents };
    match name {
        "Arrays$ArrayList" => this.inner("a"),
        "ImmutableCollections$ListN" => this.inner("elements"),
        "Properties" => this.inner("map"),
        "Collections$AsLIFOQueue" | "concurrent/DelayQueue" => this.inner("q"),
        "concurrent/CopyOnWriteArraySet" => this.inner("al"),
        "concurrent/CopyOnWriteArrayList"
        | "concurrent/atomic/AtomicIntegerArray"
        | "concurrent/atomic/AtomicLongArray"
        | "concurrent/atomic/AtomicReferenceArray" => this.inner("array"),
        _ if is_any(&["Collections$Unmodifiable", "Collections$Synchronized", "Collections$Checked"]) => {
            first_of(&["c", "m", "s"])
        }

        "ArrayList$SubList" | "AbstractList$SubList" | "AbstractList$RandomAccessSubList" => {
            range(this, "root")
        }
        "ImmutableCollections$SubList" => range(this, "root"),
        "concurrent/CopyOnWriteArrayList$COWSubList" => range(this, "this$0"),
        "TreeMap$AscendingSubMap" => between_keys(this),
        "TreeMap$DescendingSubMap" => between_keys(this).map(reversed),
        "concurrent/ConcurrentSkipListMap$SubMap" if this.is_set("isDescending") => {
            between_keys(this).map(reversed)
        }
        "concurrent/ConcurrentSkipListMap$SubMap" => between_keys(this),

        "ReverseOrderListView"
        | "ReverseOrderListView$Rand"
        | "ReverseOrderDequeView"
        | "ReverseOrderSortedSetView"
        | "ReverseOrderSortedMapView"
        | "LinkedHashMap$ReversedLinkedHashMapView"
        | "concurrent/CopyOnWriteArrayList$Reversed" => this.inner("base").map(reversed),
        "LinkedList$ReverseOrderLinkedListView" => this.inner("list").map(reversed),
        "LinkedHashSet$1ReverseLinkedHashSetView" => this.inner("this$0").map(reversed),

        "HashSet" | "LinkedHashSet" | "TreeSet" | "concurrent/ConcurrentSkipListSet" | "AbstractMap$1" => {
            map().map(keys)
        }
        "AbstractMap$2" | "Hashtable$ValueCollection" => map().map(values),
        "ImmutableCollections$MapN$1" => map().map(entries),
        _ => match name.trim_end_matches("View") {
            view if view.ends_with("KeySet") || view.ends_with("SetFromMap") => map().map(keys).map(ordered),
            view if view.ends_with("Values") => map().map(values).map(ordered),
            view if view.ends_with("EntrySet") => map().map(entries).map(ordered),
            _ => None,
        },
    }
}

fn keys(map: Contents) -> Contents {
    Contents::new(Form::Sequence, map.size, map.items.filter_map(|entry| entry.key.map(Item::of)))
}

fn values(map: Contents) -> Contents {
    Contents::new(Form::Sequence, map.size, map.items.map(|entry| Item { key: None, ..entry }))
}

fn entries(map: Contents) -> Contents {
    Contents { form: Form::Sequence, ..map }
}

fn reversed(contents: Contents) -> Contents {
    let items: Vec<Item> = contents.items.take(super::MAX_CHAIN + 1).collect();
    // Of a longer one, the end has not been reached.
    let shown = if items.len() > super::MAX_CHAIN { 0 } else { items.len() };
    Contents::new(contents.form, contents.size, items.into_iter().rev().take(shown))
}

fn range<'a>(this: Reader<'a>, whole: &str) -> Option<Contents<'a>> {
    let items = this.inner(whole)?.items.skip(this.count("offset")? as usize);
    Some(Contents::new(Form::Sequence, this.count("size")?, items))
}

/// A part of a sorted map, such as `headMap` gives. A bound that is null is none.
fn between_keys(this: Reader<'_>) -> Option<Contents<'_>> {
    let is_natural = this.get("m").get("comparator").non_null().is_none();
    let bounds = [("lo", "loInclusive", Ordering::Greater), ("hi", "hiInclusive", Ordering::Less)];
    let bounds =
        bounds.map(|(bound, flag, side)| (this.get(bound).object.to_option(), this.is_set(flag), side));
    let mut inside = Vec::new();
    for entry in this.inner("m")?.items {
        let mut is_inside = true;
        for (bound, is_inclusive, side) in bounds {
            let Some(bound) = bound else { continue };
            let order = natural_order(this.vm, entry.key?, bound).filter(|_| is_natural)?;
            is_inside &= order == side || order.is_eq() && is_inclusive;
        }
        inside.extend(is_inside.then_some(entry));
    }
    Some(Contents::counted(Form::Map, inside.into_iter()))
}

/// What `compareTo` says of boxes, strings and enum constants.
fn natural_order(vm: &Vm, one: Ref, other: Ref) -> Option<Ordering> {
    let is_string = |object| fields::is_a(vm, object, "java/lang/String");
    if is_string(one) && is_string(other) {
        return Some(vm.string_units(one).cmp(&vm.string_units(other)));
    }
    let value =
        |object| vm.unbox(object).map(|(_, value)| value).or_else(|| fields::field(vm, object, "ordinal"));
    Some(match (value(one)?, value(other)?) {
        (Value::Float(one), Value::Float(other)) => one.total_cmp(&other),
        (Value::Double(one), Value::Double(other)) => one.total_cmp(&other),
        (one, other) => one.bits().cmp(&other.bits()),
    })
}
