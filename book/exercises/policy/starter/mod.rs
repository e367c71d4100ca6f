//! Says what to compile when. `Candidate` is in vm/jit/src/policy.rs.

use std::cell::Cell;

use siphon_core::compiler::{Candidate, Policy};

/// A policy only gets `&self`, so keep what changes in a `Cell` or a `RefCell`.
#[derive(Default)]
pub struct Thrifty {}

impl Policy for Thrifty {
    fn name(&self) -> &'static str {
        "thrifty"
    }

    /// The index of the tier that should compile the candidate now, if any. The lowest tier is 0.
    fn choose(&self, candidate: &Candidate) -> Option<usize> {
        None
    }
}
