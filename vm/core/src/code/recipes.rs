//! Recipes: what deoptimization at a site comes down to, once it has been worked out.
//!
//! Most sites are left once or never. But every switch of threads stops compiled frames at the same few, and a virtual
//! thread may do that a million times a second.
//!
//! Invariant: a recipe is dropped with its site, and so before any routine that its links name.

use siphon_layout::Address;

/// How to make the interpreted frames. Positions are offsets in bytes from the start of a frame.
#[derive(Default)]
pub(crate) struct Recipe {
    /// That of all the new frames together.
    pub size: u32,
    /// Links and constants, each after its position.
    pub words: Vec<(u32, u32)>,
    /// The position of a word, and where the compiled frame has it.
    pub copies: Vec<(u32, u32)>,
    /// The position of a reference, and the root that has it.
    pub roots: Vec<(u32, Address)>,
    /// The position of a reference, and the number of the object that is rebuilt for it.
    pub objects: Vec<(u32, u16)>,
}
