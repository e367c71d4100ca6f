//! The native of stand-ins/Collector.java, by which java/Tests.java reaches the work.

use siphon_core::{PlugIns, Ref, Result, Vm};
use siphon_kit::{Java, built_in_tiers};

use super::given::{Address, ELEMENTS, Heap, Layout};
use super::work;

pub fn plug_ins() -> PlugIns {
    built_in_tiers().natives(|natives| {
        natives.class("Collector").native("collect([B[ILjava/util/List;[IZ)I", collect);
    })
}

fn collect(
    vm: &mut Vm,
    memory: Ref,
    numbers: Ref,
    shapes: Ref,
    roots: Ref,
    deduplicates: bool,
) -> Result<i32> {
    let [to_space, string_class, string_value] =
        [0, 1, 2].map(|index| vm.element::<i32>(numbers, index) as u32);
    let layouts =
        Vec::<Vec<u32>>::from_java(vm, shapes.into())?.iter().map(|row| (row[0], layout(row))).collect();
    let bytes = vm.read_bytes(memory.address() + ELEMENTS, vm.array_length(memory));
    let mut heap = Heap { memory: bytes, to_space, layouts, string_class, string_value };
    let mut addresses: Vec<Address> = vm.elements(roots).into_iter().map(i32::cast_unsigned).collect();

    let end = work::collect(&mut heap, &mut addresses, deduplicates);

    for (index, address) in (0..).zip(addresses) {
        vm.set_element(roots, index, address as i32);
    }
    for index in to_space..end.min(vm.array_length(memory)) {
        vm.set_element(memory, index, heap.memory[index as usize]);
    }
    Ok(end as i32)
}

fn layout(row: &[u32]) -> Layout {
    match row[1] {
        0 => Layout::Instance { size: row[2], references: row[3..].to_vec() },
        element_size => Layout::Array { element_size, has_references: row[2] != 0 },
    }
}
