//! The maps that keep their entries themselves.

use std::iter::{empty, from_fn, once};

use siphon_core::Ref;

use super::{Contents, Form, Item, Reader};
use crate::fields;

/// No balanced tree is deeper. One in the middle of a rotation may have a cycle.
const MAX_TREE_DEPTH: usize = 64;

/// `name` is that of the class, below `java/util/`.
pub fn read<'a>(this: Reader<'a>, name: &str) -> Option<Contents<'a>> {
    let entry = |key, value| move |node: Reader| node.item(value).with_key(node.get(key).object);
    let plain_entry = entry("key", "value");
    Some(match name {
        "HashMap" => map(this.count("size")?, buckets(this.get("table")).map(plain_entry)),
        "LinkedHashMap" => map(this.count("size")?, this.get("head").chain("after").map(plain_entry)),
        "TreeMap" => map(this.count("size")?, in_order(this.get("root")).map(plain_entry)),
        "Hashtable" => map(this.count("count")?, buckets_from_last(this.get("table")).map(plain_entry)),
        "WeakHashMap" => {
            let entries = buckets_from_last(this.get("table")).map(entry("referent", "value"));
            let alive = entries.filter(|entry| entry.key != Some(Ref::NULL));
            Contents::counted(Form::Map, alive.map(unmask_key(this)))
        }
        "IdentityHashMap" => map(this.count("size")?, pairs(this.get("table")).map(unmask_key(this))),
        "EnumMap" => {
            let null = this.constant("NULL");
            let slots = this.get("keyUniverse").elements().zip(this.get("vals").elements());
            let entries = slots.filter(|(_, value)| value.is_present()).map(move |(key, value)| Item {
                value: unmask(value.object(), null).into(),
                ..value.with_key(key.object())
            });
            map(this.count("size")?, entries)
        }
        "concurrent/ConcurrentHashMap" => {
            let cells = this.get("counterCells").elements();
            let counts = cells.filter_map(|cell| fields::number(this.vm, cell.object(), "value"));
            let size = fields::number(this.vm, this.object, "baseCount")? + counts.sum::<i64>();
            // While it grows, the bins that have moved hold a node with no key.
            let nodes = buckets(this.get("table")).chain(buckets(this.get("nextTable")));
            let entries = nodes.map(entry("key", "val")).filter(|entry| entry.key != Some(Ref::NULL));
            map(size.try_into().ok()?, entries)
        }
        "concurrent/ConcurrentSkipListMap" => {
            let nodes = this.get("head").get("node").chain("next");
            Contents::counted(Form::Map, nodes.map(entry("key", "val")).filter(Item::is_present))
        }
        "ImmutableCollections$MapN" => map(this.count("size")?, pairs(this.get("table"))),
        "ImmutableCollections$Map1" => map(1, once(entry("k0", "v0")(this))),
        "Collections$SingletonMap" => map(1, once(entry("k", "v")(this))),
        "Collections$EmptyMap" => map(0, empty()),
        _ => return None,
    })
}

fn map<'a>(size: u32, entries: impl Iterator<Item = Item> + 'a) -> Contents<'a> {
    Contents::new(Form::Map, size, entries)
}

fn bucket(table: Reader<'_>, first: Item) -> impl Iterator<Item = Reader<'_>> {
    let first = table.at(first.object());
    // A bin of a ConcurrentHashMap that has become a tree keeps its list too.
    first.get("first").non_null().unwrap_or(first).chain("next")
}

fn buckets(table: Reader<'_>) -> impl Iterator<Item = Reader<'_>> {
    table.elements().filter(Item::is_present).flat_map(move |first| bucket(table, first))
}

fn buckets_from_last(table: Reader<'_>) -> impl Iterator<Item = Reader<'_>> {
    table.elements().rev().filter(Item::is_present).flat_map(move |first| bucket(table, first))
}

/// A table in which each key is followed by its value.
fn pairs(table: Reader<'_>) -> impl Iterator<Item = Item> {
    let slots = table.elements().step_by(2).zip(table.elements().skip(1).step_by(2));
    slots.filter(|(key, _)| key.is_present()).map(|(key, value)| value.with_key(key.object()))
}

/// Where null means an empty slot, a special object stands for null.
fn unmask(object: Ref, null: Option<Ref>) -> Ref {
    if Some(object) == null { Ref::NULL } else { object }
}

fn unmask_key(map: Reader) -> impl Fn(Item) -> Item + use<> {
    let null = map.constant("NULL_KEY");
    move |entry| Item { key: entry.key.map(|key| unmask(key, null)), ..entry }
}

fn in_order(mut next: Reader<'_>) -> impl Iterator<Item = Reader<'_>> {
    let mut ancestors = Vec::new();
    from_fn(move || {
        ancestors.extend(next.chain("left").take(MAX_TREE_DEPTH));
        let node = ancestors.pop()?;
        next = node.get("right");
        Some(node)
    })
}
