//! Bets: what a tier takes for granted because it has always been so, and guards against.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A kind of bet. A guard that loses one invalidates its code, and the VM notes the loss at the site's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Speculation {
    ColdBranch,
    ReceiverClass,
    /// The interpreter notes this loss too, wherever an exception passes.
    NoException,
    InvariantCheck,
    LoopRange,
    ShortLoop,
    FastPath,
}

impl fmt::Display for Speculation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Speculation::ColdBranch => "a branch went the way that it had never gone",
            Speculation::ReceiverClass => "a call had a class of receiver that it had never had",
            Speculation::NoException => "an instruction that had never thrown did",
            Speculation::InvariantCheck => "a check that was moved out of a loop failed",
            Speculation::LoopRange => "a loop's indices were not all in bounds",
            Speculation::ShortLoop => "a loop that had no poll was about to run for long",
            Speculation::FastPath => "an intrinsic met a case that it does not cover",
        })
    }
}

/// Whether a method is to be inlined, whatever its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    None,
    Always,
    Never,
}
