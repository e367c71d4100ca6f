//! What a site says of the guard that leaves at it. It is for people: deoptimization needs none of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{ClassId, Location};

/// The guard that has failed, if the code leaves at its site.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guard {
    /// What it makes sure of.
    pub check: Check,
    /// Its number in the tier's graph.
    pub node: u32,
    /// If its condition is about an object's class.
    pub class_test: Option<ClassTest>,
}

/// A guard's question about an object's class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassTest {
    /// The object passes if it is of one of these.
    pub classes: Vec<ClassId>,
    /// Or, with this, if it is not.
    pub is_negated: bool,
    /// Where the code leaves the object that has not passed. It is not a virtual one.
    pub object: Location,
}

/// What a guard makes sure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Check {
    /// A reference is not null.
    Null,
    /// An index is inside its array.
    Bounds,
    /// A divisor is not zero.
    Divisor,
    /// An object fits a cast.
    Cast,
    /// A call's receiver has a class that the profile has seen.
    Receiver,
    /// A call's receiver implements the interface.
    Interface,
    /// A class is initialized.
    Initialization,
    /// An instruction that could not be linked is not needed.
    Link,
    /// A branch goes the way that it always has.
    Branch,
    /// An intrinsic covers its arguments.
    Intrinsic,
    /// All of a loop's indices are inside an array.
    Range,
    /// A loop's counter reaches its limit without overflowing.
    Counter,
    /// A line with a breakpoint is not reached.
    Breakpoint,
}

impl Check {
    /// When such a guard fails, in words.
    pub fn failure(self) -> &'static str {
        match self {
            Check::Null => "a reference is null",
            Check::Bounds => "an index is outside its array, or the array is null",
            Check::Divisor => "a divisor is zero",
            Check::Cast => "an object does not fit a cast",
            Check::Receiver => "a call has a new class of receiver",
            Check::Interface => "a call's receiver does not implement the interface",
            Check::Initialization => "a class is not initialized yet",
            Check::Link => "an instruction that was not linked is needed",
            Check::Branch => "a branch goes the way that it has never gone",
            Check::Intrinsic => "an intrinsic meets a case that it does not cover",
            Check::Range => "an index would leave its array before the loop ends",
            Check::Counter => "a loop's counter would overflow, or move away from its limit",
            Check::Breakpoint => "a line with a breakpoint is reached",
        }
    }
}

/// Such as `null check`.
impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} check", format!("{self:?}").to_lowercase())
    }
}
