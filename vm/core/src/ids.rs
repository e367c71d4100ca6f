//! Indices, each with a type of its own, so that one cannot be taken for another.

use cranelift_entity::entity_impl;
use serde::{Deserialize, Serialize};

macro_rules! indices {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        $visibility struct $name(u32);
        entity_impl!($name);
    )*};
}

indices! {
    /// The classes that are unloaded together, and all that they own.
    pub(crate) ArenaId;
    /// A class loader.
    pub LoaderId;
    /// A run-time module, named or not.
    pub ModuleId;
    /// A thread, while it lives. Afterwards a new thread may get the same one.
    pub ThreadId;
    /// One tier's code for one request, until that is freed.
    pub(crate) CompilationId;
    /// A place at which compiled code can stop, until that code is freed.
    pub(crate) SiteId;
    /// The Rust function that a native method has been bound to.
    pub(crate) NativeId;
    /// A run of the interpreter's instructions.
    pub(crate) RoutineId;
    /// One of the tiers in use. A higher tier has a higher index.
    pub(crate) TierId;
}

impl ArenaId {
    /// That of the classes that are never unloaded.
    pub const PERMANENT: ArenaId = ArenaId(0);
}

impl LoaderId {
    /// The loader that is written in Rust, and that Java knows as null.
    pub const BOOT: LoaderId = LoaderId(0);
}

impl ModuleId {
    /// It exists from the start, and has every boot class until the library says which packages it really has.
    pub(crate) const JAVA_BASE: ModuleId = ModuleId(0);
}

impl ThreadId {
    /// Never zero.
    pub(crate) fn number(self) -> u32 {
        self.0 + 1
    }
}

impl TierId {
    pub const LOWEST: TierId = TierId(0);

    /// There may be no such tier.
    pub fn above(self) -> TierId {
        TierId(self.0 + 1)
    }
}
