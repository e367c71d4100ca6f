//! Tests on class files that a small assembler makes. Those that need a JDK are in the `siphon-tests` crate.

mod analysis;
mod assembler;
mod format;
mod mutation;
mod subroutines;
mod verifier;
