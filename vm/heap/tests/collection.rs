//! The heap with no VM: a few hand-made class records, and a list for roots.
#![allow(unsafe_code)]

use std::collections::HashMap;

use siphon_heap::{
    ClassRecords, Flaw, Following, Heap, Holder, MAX_AGE, NativeArea, ReferenceFields, Remedy, Roots, Scope,
    Space, Strength, Testing, Tuning,
};
use siphon_layout::{Address, METADATA, Memory, MemoryMap, NURSERY_SIZE, OLD_SPACE, array, class};

/// Two references and a number.
const NODE: Address = METADATA;
const CHILDREN: [u32; 2] = [8, 12];
const NUMBER: u32 = 16;
const SIZE: u32 = 24;
const NODE_ARRAY: Address = METADATA + 64;
const FIELDS: ReferenceFields = ReferenceFields { referent: 16, next: 8, discovered: 12 };

fn reference_class(strength: Strength) -> Address {
    NODE_ARRAY + 64 * strength as u32
}

struct Records;

impl ClassRecords for Records {
    fn is_class_record(&self, address: Address) -> bool {
        (NODE..=reference_class(Strength::Phantom)).step_by(64).any(|record| record == address)
    }
}

struct Stack(Vec<Address>);

impl Roots for Stack {
    fn update(&mut self, mut moved: impl FnMut(Address) -> Address) {
        for object in &mut self.0 {
            *object = moved(*object);
        }
    }
}

struct World {
    heap: Heap,
    memory: Memory,
    stack: Stack,
    _bytes: Vec<u8>,
}

impl World {
    fn new(testing: Testing) -> World {
        World::with_threshold(1, testing)
    }

    fn with_threshold(tenuring_threshold: u8, testing: Testing) -> World {
        let tuning = Tuning { fills_nursery: false, survivor_ratio: 2, tenuring_threshold };
        let map = MemoryMap::new(4 << 20, NURSERY_SIZE.into(), 1 << 20);
        let mut bytes = vec![0; map.size as usize];
        // SAFETY: the bytes cover the map, and live as long as the heap.
        let memory = unsafe { Memory::new(bytes.as_mut_ptr()) };
        let offsets = METADATA + 1024;
        memory.write(offsets, CHILDREN[0]);
        memory.write(offsets + 4, CHILDREN[1]);
        let strengths = [Strength::Soft, Strength::Weak, Strength::Final, Strength::Phantom];
        for record in strengths.map(reference_class).into_iter().chain([NODE]) {
            memory.write(record + class::INSTANCE_SIZE, SIZE);
            memory.write(record + class::REFERENCE_OFFSETS, offsets);
        }
        for strength in strengths {
            memory.write(reference_class(strength) + class::REFERENCE_STRENGTH, strength as u32);
        }
        memory.write(NODE_ARRAY + class::ELEMENT_SIZE, 4);
        memory.write(NODE_ARRAY + class::COMPONENT, NODE);
        World {
            heap: Heap::new(memory, &map, tuning, testing),
            memory,
            stack: Stack(Vec::new()),
            _bytes: bytes,
        }
    }

    fn collect(&mut self, scope: Scope) {
        self.heap.collect(self.heap.widen(scope), &mut self.stack, &[], FIELDS);
        assert_eq!(self.heap.verify(&Records), Ok(()));
    }

    /// Gives the object's place on the stack.
    fn push(&mut self, record: Address, size: u32) -> Option<usize> {
        let mut tried = None;
        let mut object = self.heap.try_allocate(size);
        while object.is_none() {
            match self.heap.remedy(size.into(), tried) {
                Remedy::Collect(scope) => self.collect(*tried.insert(scope)),
                Remedy::Allocate => object = Some(self.heap.allocate(size)),
                Remedy::GiveUp => return None,
            }
        }
        self.memory.write(object?, record);
        self.stack.0.push(object?);
        Some(self.stack.0.len() - 1)
    }

    fn push_node(&mut self, number: u32) -> usize {
        let place = self.push(NODE, SIZE).unwrap();
        self.memory.write(self.stack.0[place] + NUMBER, number);
        place
    }

    fn push_array(&mut self, length: u32) -> Option<usize> {
        let place = self.push(NODE_ARRAY, array::ELEMENTS + 4 * length)?;
        self.memory.write(self.stack.0[place] + array::LENGTH, length);
        Some(place)
    }

    fn push_reference(&mut self, strength: Strength, referent: usize) -> usize {
        let place = self.push(reference_class(strength), SIZE).unwrap();
        self.link(place, FIELDS.referent, referent);
        place
    }

    fn link(&self, from: usize, offset: u32, to: usize) {
        self.memory.write_reference(self.stack.0[from] + offset, self.stack.0[to]);
    }

    fn field(&self, place: usize, offset: u32) -> Address {
        self.memory.read(self.stack.0[place] + offset)
    }

    fn number(&self, node: Address) -> u32 {
        if node == 0 { 0 } else { self.memory.read(node + NUMBER) }
    }
}

#[test]
fn a_graph_that_keeps_changing_survives_every_collection() {
    let mut world = World::new(Testing { collects_often: true, poisons_eden: true });
    let mut random = fastrand::Rng::with_seed(1);
    let mut children = HashMap::new();
    for number in 1..200_000 {
        let new = world.push_node(number);
        children.insert(number, [0, 0]);
        for (from, to) in [(new, random.usize(..=new)), (random.usize(..=new), new)] {
            let side = random.usize(..2);
            world.link(from, CHILDREN[side], to);
            let [from, to] = [from, to].map(|place| world.number(world.stack.0[place]));
            children.get_mut(&from).unwrap()[side] = to;
        }
        if new == 100 {
            world.stack.0.swap_remove(random.usize(..=new));
        }
    }
    assert!(world.heap.collection_count() > 64, "there has been no full collection");

    let mut pending = world.stack.0.clone();
    let mut addresses = HashMap::new();
    while let Some(node) = pending.pop() {
        match addresses.insert(world.number(node), node) {
            Some(earlier) => assert_eq!(earlier, node, "a node has been copied twice"),
            None => {
                let found = CHILDREN.map(|offset| world.memory.read(node + offset));
                assert_eq!(found.map(|child| world.number(child)), children[&world.number(node)]);
                pending.extend(found.into_iter().filter(|&child| child != 0));
            }
        }
    }
    world.collect(Scope::Full);
    assert_eq!(world.heap.used(), u64::from(SIZE) * addresses.len() as u64);
}

#[test]
fn an_object_is_old_after_two_scavenges_and_keeps_its_hash() {
    let mut world = World::new(Testing::default());
    world.push_node(7);
    let hash = world.heap.identity_hash(world.stack.0[0]);
    world.collect(Scope::Young);
    assert!(world.stack.0[0] < OLD_SPACE);
    world.collect(Scope::Young);
    assert_eq!(world.stack.0[0], OLD_SPACE);
    assert_eq!(world.heap.identity_hash(OLD_SPACE), hash);
}

#[test]
fn each_survivor_has_its_own_age_and_is_promoted_at_the_threshold() {
    for threshold in [0, 3, MAX_AGE, MAX_AGE + 1] {
        let mut world = World::with_threshold(threshold, Testing::default());
        for round in 1..20 {
            world.push_node(round);
            world.collect(Scope::Young);
            for (scavenges, &node) in (1..).zip(world.stack.0.iter().rev()) {
                let is_old = scavenges > threshold && threshold <= MAX_AGE;
                let expected = if is_old { Space::Old } else { Space::Survivor(scavenges.min(MAX_AGE)) };
                assert_eq!(world.heap.space_of(node), expected, "with a threshold of {threshold}");
            }
        }
    }
}

#[test]
fn only_a_dirty_card_leads_from_an_old_array_to_a_young_node() {
    let mut world = World::new(Testing::default());
    let old = world.push_array(1000).unwrap();
    world.collect(Scope::Full);
    let young = world.push_node(7);
    let offset = array::ELEMENTS + 4 * 900;

    world.memory.write(world.stack.0[old] + offset, world.stack.0[young]);
    assert_eq!(
        world.heap.verify(&Records),
        Err(Flaw::CleanCard(Holder::Object { record: NODE_ARRAY, offset }))
    );

    world.link(old, offset, young);
    world.stack.0.pop();
    world.collect(Scope::Young);
    assert_eq!(world.number(world.field(old, offset)), 7);
}

#[test]
fn a_stale_reference_and_a_damaged_header_are_found() {
    let mut world = World::new(Testing::default());
    world.push_node(1);
    let stale = world.stack.0[0];
    world.collect(Scope::Young);
    let root = world.heap.roots.add(stale);
    assert_eq!(world.heap.verify(&Records), Err(Flaw::Stale(Holder::Root(root), stale)));
    world.heap.roots.remove(root);
    world.memory.write(world.stack.0[0], 12345);
    assert_eq!(world.heap.verify(&Records), Err(Flaw::Header(world.stack.0[0])));
}

#[test]
fn each_kind_of_reference_is_cleared_in_its_turn() {
    for (strength, scope, is_cleared) in [
        (Strength::Weak, Scope::Young, true),
        (Strength::Phantom, Scope::Full, true),
        (Strength::Soft, Scope::Full, false),
        (Strength::Soft, Scope::FullWithSoftReferences, true),
    ] {
        let mut world = World::new(Testing::default());
        let node = world.push_node(7);
        let reference = world.push_reference(strength, node);
        world.collect(Scope::Young);
        assert_eq!(world.field(reference, FIELDS.referent), world.stack.0[node]);

        world.stack.0[node] = 0;
        world.collect(scope);
        assert_eq!(world.number(world.field(reference, FIELDS.referent)), if is_cleared { 0 } else { 7 });
        assert_eq!(
            world.heap.take_pending_references(),
            if is_cleared { world.stack.0[reference] } else { 0 }
        );
    }
}

#[test]
fn an_object_lives_on_for_its_finalizer() {
    let mut world = World::new(Testing::default());
    let node = world.push_node(7);
    let [weak, last, phantom] =
        [Strength::Weak, Strength::Final, Strength::Phantom].map(|kind| world.push_reference(kind, node));
    world.stack.0[node] = 0;
    world.collect(Scope::Full);
    assert_eq!(
        [weak, last, phantom].map(|place| world.number(world.field(place, FIELDS.referent))),
        [0, 7, 7]
    );
    assert_eq!(world.heap.take_pending_references(), world.stack.0[last]);
}

#[test]
fn a_weak_root_goes_with_its_object_and_a_pinned_object_stays() {
    let mut world = World::new(Testing::default());
    world.push_node(1);
    world.collect(Scope::Full);
    world.heap.pin();
    let [weak, strong] = [2, 3].map(|number| world.push_node(number));
    let weak = world.heap.roots.add_weak(world.stack.0[weak]);
    let strong = world.heap.roots.add(world.stack.0[strong]);
    world.stack.0.clear();
    world.collect(Scope::Full);
    let objects = [OLD_SPACE, world.memory.read(weak), world.memory.read(strong)];
    assert_eq!(objects.map(|object| world.number(object)), [1, 0, 3]);
}

#[test]
fn a_full_heap_refuses_until_something_dies() {
    let mut world = World::new(Testing::default());
    let megabyte = (1 << 18) - 4;
    assert_eq!([(); 5].map(|()| world.push_array(megabyte).is_some()), [true, true, true, true, false]);
    world.stack.0[1] = 0;
    assert!(world.push_array(megabyte).is_some());
}

#[test]
fn the_native_area_keeps_an_eighth_for_stacks() {
    let world = World::new(Testing::default());
    let mut area = NativeArea::new(world.memory, METADATA + 4096..METADATA + 4096 + 8016);
    assert_eq!(area.allocate_for_program(7001), None);
    let block = area.allocate(100).unwrap();
    world.memory.write(block + 96, 7);
    let moved = area.reallocate(block, 7500).unwrap();
    assert_eq!([world.memory.read(moved + 96), area.size_of(block), area.size_of(moved)], [7, 0, 7504]);
}

#[test]
fn a_collection_says_where_the_followed_object_has_come_from_or_gone() {
    let scopes = [Scope::Young, Scope::Young, Scope::Young, Scope::Full];
    // An object dies before each collection, so the last one moves in a compaction too.
    let replay = |count: usize, following: Option<Following>| {
        let mut world = World::new(Testing::default());
        for number in 0..5 {
            world.push_node(number);
        }
        world.heap.follow(following);
        for (place, &scope) in scopes[..count].iter().enumerate() {
            world.stack.0[place] = 0;
            world.collect(scope);
        }
        (world.stack.0[4], world.heap.followed())
    };
    let addresses: Vec<Address> = (0..=scopes.len()).map(|count| replay(count, None).0).collect();
    assert!(addresses[2] == addresses[3] && addresses[3] != addresses[4]);
    for count in 1..=scopes.len() {
        assert_eq!(replay(count, Some(Following::Backwards(addresses[count]))).1, Some(addresses[count - 1]));
        assert_eq!(replay(count, Some(Following::Forwards(addresses[0]))).1, Some(addresses[count]));
    }
    assert_eq!(replay(1, Some(Following::Backwards(addresses[0]))).1, None);
}
