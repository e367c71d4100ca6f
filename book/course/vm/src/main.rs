//! Siphon with some work in Rust plugged in: natively the examiner, and for a browser the site's engine.
//!
//! All the exercises of one run are modules of this one crate, so the VM is linked once. A system property says which
//! of them a VM gets.

include!(concat!(env!("OUT_DIR"), "/exercises.rs"));

#[cfg(target_arch = "wasm32")]
fn main() {
    siphon_engine::choose_plug_ins(|properties| siphon_kit::plug_ins(EXERCISES, properties));
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    siphon_examiner::run(EXERCISES)
}
