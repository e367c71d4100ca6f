//! Two worlds: the program's, and that of the plug-ins that are written in Java.
//!
//! A tier under test must not run on its own faulty code, nor fill the views with its own compilations. But it shares
//! the class library with the program. So each world has a broker and counters, and a method may have code in both. When the
//! plug-ins' thread gets its turn, calls are sent to that world's code, and afterwards back. Until the plug-ins are
//! loaded there is only their world, and under `-XX:+BootstrapPlugIns` there is only the program's afterwards.
//!
//! Invariant: worlds change only while no thread has host frames, so no compiled code ever calls the other world's.

use std::mem::swap;

use super::Broker;
use crate::Vm;
use crate::interpreter::Laps;

/// Any number but zero will do.
const FIRST_HASH_STATE: u32 = 0x89f2_a2a4;

#[derive(Default)]
pub(crate) struct Worlds {
    /// The one that is not in force.
    other: Option<Box<World>>,
    /// The fuel that plug-ins have used. While their world is in force, it is less what all had used when it began.
    fuel: u64,
}

struct World {
    broker: Broker,
    laps: Laps,
    /// So that a program's identity hashes do not depend on what is compiled.
    hash_state: u32,
}

impl Worlds {
    pub(super) fn other_broker(&self) -> Option<&Broker> {
        self.other.as_ref().map(|world| &world.broker)
    }

    pub(super) fn other_broker_mut(&mut self) -> Option<&mut Broker> {
        self.other.as_mut().map(|world| &mut world.broker)
    }

    pub fn other_laps(&mut self) -> Option<&mut Laps> {
        self.other.as_mut().map(|world| &mut world.laps)
    }
}

impl Vm {
    /// The plug-ins are loaded. The program's world is in force as soon as the thread has unwound.
    pub(crate) fn add_programs_world(&mut self, mut broker: Broker) {
        broker.is_active = false;
        let mut laps = Laps::default();
        for method in self.classes.methods.values().filter(|method| self.interpreter.is_prepared(method)) {
            self.interpreter.add_laps(method, &mut laps);
        }
        self.worlds.other = Some(Box::new(World { broker, laps, hash_state: FIRST_HASH_STATE }));
        self.scheduler.request_unwind();
    }

    /// The current thread is about to run.
    pub(crate) fn enter_world_of_thread(&mut self) {
        let is_for_plug_ins = self.scheduler.runs_favoured() && !self.options.bootstrap_plug_ins;
        if is_for_plug_ins != self.broker.is_for_plug_ins {
            self.change_worlds();
        }
        if !self.scheduler.runs_favoured() && !self.stepping.only_interprets {
            self.obey_choices();
            self.advance_compiler();
        }
    }

    fn change_worlds(&mut self) {
        let installed = |vm: &Vm| Vec::from_iter(vm.broker.units.values().filter_map(|unit| unit.installed));
        for id in installed(self) {
            self.disconnect(self.code[id].request);
        }
        self.broker.is_active = false;
        self.swap_brokers();
        self.broker.is_active = true;

        let World { laps, hash_state, .. } = &mut **self.worlds.other.as_mut().expect("there are two");
        self.interpreter.swap_laps(laps);
        self.heap.swap_hash_state(hash_state);
        let used = self.engine.fuel_used().unwrap_or(0);
        self.worlds.fuel = match self.broker.is_for_plug_ins {
            true => self.worlds.fuel.wrapping_sub(used),
            false => self.worlds.fuel.wrapping_add(used),
        };
        for id in installed(self) {
            self.connect(id);
        }
    }

    fn swap_brokers(&mut self) {
        swap(&mut self.broker, &mut self.worlds.other.as_mut().expect("there are two").broker);
        self.watch.is_muted = self.broker.is_for_plug_ins;
    }

    /// For keeping the other broker's books. Calls go on leading where they do.
    pub(super) fn in_other_world<T>(&mut self, action: impl FnOnce(&mut Vm) -> T) -> T {
        self.swap_brokers();
        let result = action(self);
        self.swap_brokers();
        result
    }

    pub(crate) fn in_programs_world<T>(&mut self, action: impl FnOnce(&mut Vm) -> T) -> T {
        match self.broker.is_for_plug_ins && self.worlds.other.is_some() {
            true => self.in_other_world(action),
            false => action(self),
        }
    }

    /// Whether what the current thread runs may be compiled. A probe runs on the program's thread, and so in the wrong
    /// world.
    pub(crate) fn is_in_own_world(&self) -> bool {
        self.broker.is_for_plug_ins || !self.runs_plug_in() || self.options.bootstrap_plug_ins
    }

    /// What the program's compiled code has used under `-XX:+MeterFuel`, if the engine can count that.
    pub fn fuel_used(&self) -> Option<u64> {
        let used = self.engine.fuel_used()?;
        Some(if self.broker.is_for_plug_ins {
            self.worlds.fuel.wrapping_neg()
        } else {
            used - self.worlds.fuel
        })
    }
}
