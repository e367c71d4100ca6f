//! Counters: how the interpreter finds hot code, and how it lets the scheduler in.
//!
//! Each method and each loop has a small countdown in its own instruction. When that runs out the fast loop stops:
//! a *lap* is over. It is added to the full count, and the countdown is wound up again. What follows from that is in
//! `execution/counting.rs`.

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_jit::Options;
use siphon_layout::Address;

use super::{Interpreter, Op, Pc};
use crate::classes::Method;

/// A loop must run this many times more often than a method to be as hot.
const ITERATIONS_PER_CALL: u32 = 10;

pub(super) struct Counters {
    /// `-XX:CompileThreshold`
    threshold: u32,
    /// The longest countdown.
    lap: u32,
    /// For each instruction that counts down, how often it will have run when it reaches zero.
    pub counts: FxHashMap<Address, u32>,
    /// For such an instruction, how much more often it has run than its laps say. Only those who watch read this.
    corrections: FxHashMap<Address, i64>,
}

impl Counters {
    pub fn new(options: &Options) -> Counters {
        Counters {
            threshold: options.compile_threshold,
            lap: if options.deoptimize_a_lot { 32 } else { 512 },
            counts: FxHashMap::default(),
            corrections: FxHashMap::default(),
        }
    }
}

/// A second set of counters, which is not in force.
#[derive(Default)]
pub(crate) struct Laps {
    /// Each with its instruction.
    countdowns: Vec<(Address, u32)>,
    counts: FxHashMap<Address, u32>,
    corrections: FxHashMap<Address, i64>,
}

pub(crate) struct Lap {
    /// How often the method or the loop has run by now.
    pub count: u32,
    /// The countdown that has just begun.
    pub next_length: u32,
}

impl Interpreter {
    /// The count at which a method or a loop is hot.
    pub fn threshold(&self, is_loop: bool) -> u32 {
        self.counters.threshold.saturating_mul(if is_loop { ITERATIONS_PER_CALL } else { 1 })
    }

    /// Gives a method that has been prepared its counters in the second set.
    pub fn add_laps(&self, method: &Method, other: &mut Laps) {
        other.countdowns.push((method.own_record(), self.first_countdown(false)));
        other.countdowns.extend(self.loops_of(method).map(|header| (header, self.first_countdown(true))));
    }

    /// Puts the counters aside, and goes on with the others.
    pub fn swap_laps(&mut self, other: &mut Laps) {
        for (instruction, countdown) in &mut other.countdowns {
            let pc = Pc::at(self.memory, *instruction);
            pc.set_countdown(std::mem::replace(countdown, pc.countdown()));
        }
        std::mem::swap(&mut self.counters.counts, &mut other.counts);
        std::mem::swap(&mut self.counters.corrections, &mut other.corrections);
    }

    pub(super) fn remove_counters(&mut self, methods: &[&Method], other: Option<&mut Laps>) {
        let counting: FxHashSet<Address> =
            methods.iter().flat_map(|method| self.loops_of(method).chain([method.own_record()])).collect();
        self.counters.counts.retain(|instruction, _| !counting.contains(instruction));
        self.counters.corrections.retain(|instruction, _| !counting.contains(instruction));
        if let Some(other) = other {
            other.countdowns.retain(|(instruction, _)| !counting.contains(instruction));
            other.counts.retain(|instruction, _| !counting.contains(instruction));
            other.corrections.retain(|instruction, _| !counting.contains(instruction));
        }
    }

    pub fn first_countdown(&self, is_loop: bool) -> u32 {
        self.threshold(is_loop).min(self.counters.lap)
    }

    /// Winds an instruction's countdown up again. A lap ends exactly at the threshold.
    pub fn finish_lap(&mut self, instruction: Address, is_loop: bool) -> Lap {
        let count = self.count_at_zero(instruction, is_loop);
        let next_length = match self.threshold(is_loop).saturating_sub(count) {
            0 => self.counters.lap,
            to_threshold => to_threshold.min(self.counters.lap),
        };
        self.counters.counts.insert(instruction, count.saturating_add(next_length));
        Pc::at(self.memory, instruction).set_countdown(next_length);
        if is_loop {
            // This iteration goes on without counting down.
            *self.counters.corrections.entry(instruction).or_default() += 1;
        }
        Lap { count, next_length }
    }

    /// Sets how often a method, or its loop at a bci, runs before it next leaves the fast loop.
    pub fn set_countdown(&mut self, method: &Method, loop_bci: Option<u16>, countdown: u32) {
        let header = loop_bci.and_then(|bci| self.block_start(method, bci));
        let instruction = header.unwrap_or(method.own_record());
        let pc = Pc::at(self.memory, instruction);
        *self.counters.corrections.entry(instruction).or_default() +=
            i64::from(countdown) - i64::from(pc.countdown());
        pc.set_countdown(countdown);
    }

    /// The method's record is about to serve its next version.
    pub fn forget_calls(&mut self, method: &Method) {
        self.counters.counts.remove(&method.record);
        self.counters.corrections.remove(&method.record);
    }

    /// How often the interpreter has run a method that has been prepared.
    pub fn calls(&self, method: &Method) -> u64 {
        self.count_at(method.own_record(), false)
    }

    /// Likewise for each of its loops.
    pub fn iterations(&self, method: &Method) -> impl Iterator<Item = u64> {
        self.loops_of(method).map(|header| self.count_at(header, true))
    }

    pub(super) fn loops_of(&self, method: &Method) -> impl Iterator<Item = Address> {
        self.main_routine(method).block_starts().filter(|&start| Pc::at(self.memory, start).op() == Op::Loop)
    }

    fn count_at_zero(&self, instruction: Address, is_loop: bool) -> u32 {
        self.counters.counts.get(&instruction).copied().unwrap_or(self.first_countdown(is_loop))
    }

    fn count_at(&self, instruction: Address, is_loop: bool) -> u64 {
        let at_zero = i64::from(self.count_at_zero(instruction, is_loop));
        let correction = self.counters.corrections.get(&instruction).copied().unwrap_or(0);
        (at_zero + correction - i64::from(Pc::at(self.memory, instruction).countdown())).max(0) as u64
    }
}
