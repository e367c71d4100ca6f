//! The natives of stand-ins/Decoder.java, by which java/Tests.java reaches the work.

use siphon_core::layout::array::ELEMENTS;
use siphon_core::{PlugIns, Ref, Vm};
use siphon_kit::{Java, built_in_tiers};

use super::work;

pub fn plug_ins() -> PlugIns {
    built_in_tiers().natives(|natives| {
        natives
            .class("Decoder")
            .native("length", length)
            .native("local", local)
            .native("targets", targets)
            .native("insertNop", insert_nop);
    })
}

fn bytes(vm: &Vm, array: Ref) -> Vec<u8> {
    vm.read_bytes(array.address() + ELEMENTS, vm.array_length(array))
}

fn length(vm: &mut Vm, code: Ref, bci: i32) -> i32 {
    work::length(&bytes(vm, code), bci as usize) as i32
}

fn local(vm: &mut Vm, code: Ref, bci: i32) -> Ref {
    work::local(&bytes(vm, code), bci as usize).to_java(vm).reference()
}

fn targets(vm: &mut Vm, code: Ref, bci: i32) -> Ref {
    work::targets(&bytes(vm, code), bci as usize).to_java(vm).reference()
}

fn insert_nop(vm: &mut Vm, code: Ref, bci: i32) -> Ref {
    let changed = work::insert_nop(&bytes(vm, code), bci as usize);
    vm.new_array_from(&changed)
}
