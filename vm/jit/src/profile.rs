//! Profiles: what a method's branches and calls have seen in the interpreter, and what calls see in compiled code.

use rustc_hash::FxHashMap;
use siphon_layout::Address;

use crate::ClassId;

/// That of one method.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    branches: FxHashMap<u16, (u32, u32)>,
    receivers: FxHashMap<u16, Receivers>,
}

/// The classes of receiver that a virtual or interface call has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Receivers {
    /// No receiver has been seen.
    #[default]
    None,
    /// The call is *monomorphic*.
    One(ClassId),
    /// The call is *bimorphic*.
    Two(ClassId, ClassId),
    /// More than two: the call is *megamorphic*. The classes are not kept.
    Many,
}

/// What samples of compiled code have shown of one call, in one place where its method is inlined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReceiverSamples {
    /// The classes that make up most of its receivers, the most frequent first, each with its percentage. There are
    /// none if it has too few samples, or if no few classes stand out. Others may come at any time.
    pub classes: Vec<(ClassId, u32)>,
    /// Code that stores each receiver's class record here is compiled again if the samples come to say otherwise.
    /// `None` if the VM has stopped looking.
    pub cell: Option<Address>,
}

impl Profile {
    /// How often the branch at `bci` has been taken, and how often not. The counts stop at 65,535.
    pub fn branch(&self, bci: u16) -> (u32, u32) {
        self.branches.get(&bci).copied().unwrap_or_default()
    }

    /// Those of the call at `bci`.
    pub fn receivers(&self, bci: u16) -> Receivers {
        self.receivers.get(&bci).copied().unwrap_or_default()
    }

    /// Those of the branches and calls that it knows, in ascending order.
    pub fn bcis(&self) -> Vec<u16> {
        let mut bcis: Vec<u16> = self.branches.keys().chain(self.receivers.keys()).copied().collect();
        bcis.sort_unstable();
        bcis
    }

    /// Adds to the counts of the branch at `bci`.
    pub fn add_branch(&mut self, bci: u16, taken: u32, not_taken: u32) {
        let counts = self.branches.entry(bci).or_default();
        counts.0 += taken;
        counts.1 += not_taken;
    }

    /// Adds a class to those of the call at `bci`. `None` stands for more than two.
    pub fn add_receiver(&mut self, bci: u16, class: Option<ClassId>) {
        let seen = self.receivers.entry(bci).or_default();
        *seen = match (*seen, class) {
            (Receivers::None, Some(class)) => Receivers::One(class),
            (Receivers::One(first), Some(class)) if first == class => return,
            (Receivers::One(first), Some(class)) => Receivers::Two(first, class),
            (Receivers::Two(first, second), Some(class)) if first == class || second == class => return,
            _ => Receivers::Many,
        };
    }
}
