//! The time and the entropy that a program sees: the browser's or, in a repeatable run, made-up ones.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use siphon_jdk::os::Timestamp;

use crate::browser;

/// When a repeatable run begins: 2025-01-01 00:00 UTC.
const EPOCH_MILLIS: i64 = 1_735_689_600_000;

thread_local! {
    static VIRTUAL_NANOS: OnceCell<Rc<Cell<u64>>> = const { OnceCell::new() };
    /// The browser's clock starts at zero in each run, so `new Random()` would often repeat itself.
    static START: u64 = js_sys::Date::now() as u64 % (1 << 32) * 1_000_000;
    static RANDOM: Cell<u64> = const { Cell::new(0) };
}

/// Gives the clock, for the VM to advance.
pub fn make_virtual(seed: u32) -> Rc<Cell<u64>> {
    RANDOM.set(seed.into());
    // `new Random()` starts from `nanoTime`.
    VIRTUAL_NANOS.with(|clock| clock.get_or_init(|| Rc::new(Cell::new(u64::from(seed) * 1_000_000))).clone())
}

pub fn is_virtual() -> bool {
    virtual_nanos().is_some()
}

fn virtual_nanos() -> Option<u64> {
    VIRTUAL_NANOS.with(|clock| clock.get().map(|clock| clock.get()))
}

pub fn monotonic_nanos() -> u64 {
    virtual_nanos().unwrap_or_else(|| START.with(|start| start + (browser::monotonic_millis() * 1e6) as u64))
}

pub fn now() -> Timestamp {
    let millis = virtual_nanos().map(|nanos| EPOCH_MILLIS + (nanos / 1_000_000) as i64);
    Timestamp::from_millis(millis.unwrap_or_else(|| js_sys::Date::now() as i64))
}

pub fn fill_with_entropy(buffer: &mut [u8]) {
    if !is_virtual() {
        return browser::fill_with_entropy(buffer);
    }
    buffer.fill_with(|| {
        // Knuth's MMIX generator.
        RANDOM.set(
            RANDOM.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407),
        );
        (RANDOM.get() >> 56) as u8
    });
}
