//! Puts the probe into the VM, with the native of stand-ins/Detector.java, by which java/Tests.java reaches it.

use std::rc::Rc;

use siphon_core::{PlugIns, Vm};
use siphon_kit::{Java, Shared};

use super::work::Detector;

pub fn plug_ins() -> PlugIns {
    let detector = Rc::new(Detector::default());
    PlugIns::default().probe(Shared(Rc::clone(&detector))).natives(|natives| {
        let names = move |vm: &mut Vm| Vec::from_iter(detector.races()).to_java(vm).reference();
        natives.class("Detector").native("names", names);
    })
}
