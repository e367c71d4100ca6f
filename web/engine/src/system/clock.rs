//! The time and the entropy that a program sees: the browser's or, with a seed, made-up ones.
//!
//! A *recorded* run can be replayed, as under rr. Each reading of a clock has a number, and goes through the [`Tape`],
//! which gives a replay the value that the first pass got. Entropy is drawn once, as the key of a stream cipher.
//!
//! Invariant: only what the VM does in its turns counts as a reading, so looking at a run does not change it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use siphon_inspect::debugger::Debugger;
use siphon_jdk::os::Timestamp;
use wasm_bindgen::prelude::*;

use crate::browser;

/// When a run with a seed begins: 2025-01-01 00:00 UTC.
const EPOCH_MILLIS: i64 = 1_735_689_600_000;

#[wasm_bindgen]
extern "C" {
    /// `js/engine/tape.js`. It is outside this instance's memory, so going back does not rewind it.
    pub type Tape;
    #[wasm_bindgen(method)]
    fn read(tape: &Tape, track: u32, reading: f64, fresh: Option<f64>) -> f64;
}

/// Who reads which clock. A detour repeats the program's readings, but not the scheduler's.
#[derive(Clone, Copy)]
enum Track {
    Scheduler,
    NanoTime,
    TimeOfDay,
}

#[derive(Default)]
struct Reader {
    readings: Cell<u64>,
    latest: Cell<f64>,
}

enum Entropy {
    Seeded(u64),
    Real(Box<ChaCha20Rng>),
}

struct Recording {
    tape: Tape,
    readers: [Reader; 3],
    is_in_turn: Cell<bool>,
    /// The VM advances it as it works. With a seed it is the time.
    work: Rc<Cell<u64>>,
    has_seed: bool,
    /// How long the VM has waited for its program, in nanoseconds.
    standby: Cell<u64>,
    debugger: OnceCell<Rc<Debugger>>,
    /// In a detour, the scheduler's time is the work since this much had been done.
    detour_start: Cell<Option<u64>>,
    entropy: RefCell<Entropy>,
}

thread_local! {
    static RECORDING: OnceCell<Recording> = const { OnceCell::new() };
    /// The browser's clock starts at zero in each run, so `new Random()` would often repeat itself.
    static START: u64 = js_sys::Date::now() as u64 % (1 << 32) * 1_000_000;
}

/// Gives the clock of work, for the VM to advance.
pub fn record(tape: Tape, seed: Option<u32>) -> Rc<Cell<u64>> {
    // `new Random()` starts from `nanoTime`.
    let work = Rc::new(Cell::new(u64::from(seed.unwrap_or(0)) * 1_000_000));
    let entropy = seed.map_or_else(real_entropy, |seed| Entropy::Seeded(seed.into()));
    let recording = Recording {
        tape,
        readers: Default::default(),
        // Launching is as good as a turn.
        is_in_turn: Cell::new(true),
        work: work.clone(),
        has_seed: seed.is_some(),
        standby: Cell::new(0),
        debugger: OnceCell::new(),
        detour_start: Cell::new(None),
        entropy: RefCell::new(entropy),
    };
    RECORDING.with(|cell| _ = cell.set(recording));
    work
}

fn real_entropy() -> Entropy {
    let mut key = [0; 32];
    browser::fill_with_entropy(&mut key);
    Entropy::Real(Box::new(ChaCha20Rng::from_seed(key)))
}

/// `None` unless the run is recorded.
fn recorded<T>(action: impl FnOnce(&Recording) -> T) -> Option<T> {
    RECORDING.with(|cell| cell.get().map(action))
}

/// Outside this, a recorded clock stands still.
pub fn on_record<T>(turn: impl FnOnce() -> T) -> T {
    recorded(|recording| recording.is_in_turn.set(true));
    let result = turn();
    recorded(|recording| recording.is_in_turn.set(false));
    result
}

/// The monotonic clock goes on from its last reading, so that a VM which has booted early is not the older for it.
pub fn end_standby() {
    recorded(|recording| {
        let latest = recording.readers[Track::Scheduler as usize].latest.get() as u64;
        recording.standby.set(real_nanos().saturating_sub(latest));
    });
}

pub fn watch_for_detour(debugger: Rc<Debugger>) {
    recorded(|recording| recording.debugger.set(debugger).ok());
}

pub fn is_recorded() -> bool {
    recorded(|_| ()).is_some()
}

pub fn has_seed() -> bool {
    recorded(|recording| recording.has_seed) == Some(true)
}

impl Recording {
    /// The tape's values are in nanoseconds, or for the time of day in milliseconds.
    fn read(&self, track: Track) -> u64 {
        let reader = &self.readers[track as usize];
        if self.is_in_turn.get() {
            let fresh = match (track, self.has_seed) {
                (Track::TimeOfDay, true) => (EPOCH_MILLIS as u64 + self.work.get() / 1_000_000) as f64,
                (Track::TimeOfDay, false) => js_sys::Date::now(),
                (_, true) => self.work.get() as f64,
                (_, false) => (real_nanos() - self.standby.get()) as f64,
            };
            let fresh = (!self.is_in_detour()).then_some(fresh);
            reader.latest.set(self.tape.read(track as u32, reader.readings.get() as f64, fresh));
            reader.readings.update(|count| count + 1);
        }
        reader.latest.get() as u64
    }

    fn scheduling_nanos(&self) -> u64 {
        if self.has_seed {
            return self.work.get();
        } else if !self.is_in_detour() {
            return self.read(Track::Scheduler);
        }
        let start = self.detour_start.get().unwrap_or(self.work.get());
        self.detour_start.set(Some(start));
        self.readers[Track::Scheduler as usize].latest.get() as u64 + self.work.get() - start
    }

    fn is_in_detour(&self) -> bool {
        self.debugger.get().is_some_and(|debugger| debugger.is_in_detour())
    }
}

fn real_nanos() -> u64 {
    START.with(|start| start + (browser::monotonic_millis() * 1e6) as u64)
}

pub fn scheduling_nanos() -> u64 {
    recorded(Recording::scheduling_nanos).unwrap_or_else(real_nanos)
}

pub fn monotonic_nanos() -> u64 {
    recorded(|recording| recording.read(Track::NanoTime)).unwrap_or_else(real_nanos)
}

pub fn now() -> Timestamp {
    let millis = recorded(|recording| recording.read(Track::TimeOfDay) as i64);
    Timestamp::from_millis(millis.unwrap_or_else(|| js_sys::Date::now() as i64))
}

pub fn fill_with_entropy(buffer: &mut [u8]) {
    let is_filled = recorded(|recording| match &mut *recording.entropy.borrow_mut() {
        Entropy::Real(stream) => stream.fill_bytes(buffer),
        Entropy::Seeded(state) => buffer.fill_with(|| {
            // Knuth's MMIX generator.
            *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (*state >> 56) as u8
        }),
    });
    if is_filled.is_none() {
        browser::fill_with_entropy(buffer);
    }
}
