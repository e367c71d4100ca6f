//! A dropped `Jvm` gives its memory back. This counts every allocation of the process, so it is a program of its own.

use std::alloc::System;

use cap::Cap;
use siphon::Jvm;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn use_a_jvm() {
    let jvm = Jvm::new(&["-Xmx32m"]).unwrap();
    jvm.construct("java.text.DecimalFormat", "()V", &[]).unwrap();
}

#[test]
fn a_dropped_jvm_leaves_no_symbols_behind() {
    use_a_jvm();
    let before = ALLOCATOR.allocated();
    for _ in 0..5 {
        use_a_jvm();
    }
    // The symbols of one VM take several times this.
    let left = ALLOCATOR.allocated().saturating_sub(before);
    assert!(left < 100 << 10, "five VMs have left {left} bytes");
}
