//! Policies: what to compile when, and with which tier.
//!
//! The interpreter counts calls and iterations. Compiled code counts nothing of its own. It is *sampled*, as in
//! Jikes RVM: whichever method or loop happens to use up the thread's ticks gets one sample.

use crate::Request;

/// Decides when code is hot enough, and for which tier. The VM asks it as counts and samples come in.
pub trait Policy {
    /// What `-XX:Policy` calls it.
    fn name(&self) -> &'static str;

    /// Whether it only stands for one that is written in Java. The VM then asks its bridge, and not `choose`.
    fn runs_java(&self) -> bool {
        false
    }

    /// The index of the tier that should compile the candidate now, if any. The lowest tier is 0.
    fn choose(&self, candidate: &Candidate) -> Option<usize>;
}

/// A method, or one loop of it, that has just been seen running.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Which method, and which loop if it is one.
    pub request: Request,
    /// How many tiers may be chosen now, which leaves out those that have failed on it or must wait. A higher choice
    /// stands for the highest of them.
    pub tier_count: usize,
    /// The tier whose code it runs, or `None` if it is interpreted.
    pub current_tier: Option<usize>,
    /// The highest tier that has ever compiled it.
    pub highest_tier: Option<usize>,
    /// Its calls or iterations in the interpreter. It is `u32::MAX` after a sample, and for a method with a hot loop.
    pub count: u32,
    /// `-XX:CompileThreshold`, or ten times that for a loop.
    pub threshold: u32,
    /// Each stands for about 10,000 calls or iterations in the current tier.
    pub samples: u32,
    /// The samples that match `-XX:CompileThreshold`.
    pub sample_threshold: u32,
}

/// Climbs one tier at a time. After an invalidation, it goes straight back to where it was.
pub struct Tiered;

impl Policy for Tiered {
    fn name(&self) -> &'static str {
        "tiered"
    }

    fn choose(&self, candidate: &Candidate) -> Option<usize> {
        match candidate.current_tier {
            None => (candidate.count >= candidate.threshold).then_some(candidate.highest_tier.unwrap_or(0)),
            Some(tier) => (candidate.samples >= candidate.sample_threshold).then_some(tier + 1),
        }
    }
}
