//! Arenas: the classes that are unloaded together (JLS 12.7), with all the memory that they own.
//!
//! A loader may be asked for any of its classes again, so they share an arena, and live as long as the loader's object.
//! A hidden class has no name to be asked by, so it may have an arena of its own, which lives as long as its mirror.
//! That object is the arena's *keeper*. The classes of the JDK's loaders and of the boot image are permanent.
//!
//! Invariant: a record, an instruction or a root refers only to its own arena, or to one that a root of that keeps
//! alive. Profiles, caches and compiled code are the exceptions, and are cleaned when an arena dies.

use std::ops::Range;

use rustc_hash::FxHashSet;
use siphon_heap::{FreeRanges, RootTable};
use siphon_jit::{ClassId, MethodId, Symbol};
use siphon_layout::{self as layout, Address};

use super::{ClassTable, Version};
use crate::ids::{ArenaId, LoaderId, ModuleId};
use crate::values::Ref;

/// A chunk of metadata starts and ends at a multiple of this, which no block's alignment exceeds.
const CHUNK_ALIGNMENT: u32 = 64;

/// An arena's chunks double from the least size to the most, so one with a single small class wastes little.
const CHUNK_SIZES: [u32; 2] = [512, 32 << 10];

// ANCHOR: arena
/// The permanent one lists nothing, since it never gives anything back.
#[derive(Default)]
pub(crate) struct Arena {
    /// The root of the loader or the mirror. `None` if the arena is permanent, or has been freed.
    pub keeper: Option<Address>,
    pub roots: Vec<Address>,
    pub(super) loader: Option<LoaderId>,
    pub(super) modules: Vec<ModuleId>,
    pub(super) classes: Vec<ClassId>,
    pub(super) methods: Vec<MethodId>,
    pub(super) symbols: FxHashSet<Symbol>,
    /// Its parts of the metadata area, which hold records, static fields and instructions.
    pub(super) chunks: Vec<Range<Address>>,
    // ANCHOR_END: arena
    /// If it holds just a later version of a redefined class.
    pub(super) version: Option<Version>,
    /// What is left of the latest chunk.
    spare: Range<Address>,
    /// The other arenas whose keepers are among its roots.
    needs: FxHashSet<ArenaId>,
    /// What its class files and members take outside linear memory, roughly.
    pub(super) size_of_classes: usize,
}

/// The metadata area, as far as no arena has it.
pub(super) struct Metadata {
    /// It has never been used from here on.
    pub top: Address,
    pub free: FreeRanges,
}

impl Metadata {
    pub fn room(&self) -> u32 {
        layout::NURSERY - self.top + self.free.total()
    }
}

impl ClassTable {
    /// An arena that lives as long as the object in its keeper's root, which is null for now.
    pub(crate) fn add_arena(&mut self, roots: &mut RootTable) -> ArenaId {
        let keeper = roots.add(0);
        self.arenas.add(Arena { keeper: Some(keeper), roots: vec![keeper], ..Arena::default() })
    }

    /// Those that may die.
    pub(crate) fn mortal_arenas(&self) -> impl Iterator<Item = (ArenaId, &Arena)> {
        self.arenas.iter().filter(|(_, arena)| arena.keeper.is_some())
    }

    /// For listing what it owns. `None` for the permanent one.
    pub(super) fn mortal_arena(&mut self, arena: ArenaId) -> Option<&mut Arena> {
        (arena != ArenaId::PERMANENT).then(|| &mut self.arenas[arena])
    }

    pub(crate) fn arena_of(&self, method: MethodId) -> ArenaId {
        self.arena_of_version(self.version_of(method))
    }

    /// The object that keeps a class loaded. It is null if the class is never unloaded.
    pub fn keeper_of(&self, class: ClassId) -> Ref {
        self.keeper_of_arena(self[class].arena)
    }

    /// Likewise for a method, which may be unloaded before its class if that is redefined.
    pub fn keeper_of_method(&self, method: MethodId) -> Ref {
        self.keeper_of_arena(self.arena_of(method))
    }

    pub(crate) fn keeper_of_arena(&self, arena: ArenaId) -> Ref {
        self.keeper_root(arena).map_or(Ref::NULL, |root| self.memory.read(root))
    }

    pub(crate) fn keeper_root(&self, arena: ArenaId) -> Option<Address> {
        self.arenas[arena].keeper
    }

    /// A root that keeps its object alive for as long as the arena lives.
    pub(crate) fn add_root(&mut self, arena: ArenaId, object: Ref, roots: &mut RootTable) -> Address {
        let root = roots.add(object.address());
        if let Some(arena) = self.mortal_arena(arena) {
            arena.roots.push(root);
        }
        root
    }

    /// Keeps a class loaded for as long as the arena lives.
    pub(crate) fn depend(&mut self, arena: ArenaId, class: ClassId, roots: &mut RootTable) {
        let needed = self[class].arena;
        if needed != arena && needed != ArenaId::PERMANENT && self.arenas[arena].needs.insert(needed) {
            self.add_root(arena, self.keeper_of(class), roots);
        }
    }

    /// A symbol that lasts as long as the arena, at least.
    pub(crate) fn symbol(&mut self, arena: ArenaId, text: &str) -> Symbol {
        let Some(arena) = self.mortal_arena(arena) else { return Symbol::new(text) };
        Symbol::existing(text).filter(|symbol| arena.symbols.contains(symbol)).unwrap_or_else(|| {
            let symbol = Symbol::retain(text);
            arena.symbols.insert(symbol);
            symbol
        })
    }

    /// Zeroed space for a record or for decoded instructions.
    pub(crate) fn allocate_metadata(&mut self, arena: ArenaId, size: u32, alignment: u32) -> Address {
        let Range { start, end } = self.arenas[arena].spare;
        if start.next_multiple_of(alignment) + size > end {
            self.add_chunk(arena, size);
        }
        let spare = &mut self.arenas[arena].spare;
        let address = spare.start.next_multiple_of(alignment);
        spare.start = address + size;
        address
    }

    fn add_chunk(&mut self, id: ArenaId, least_size: u32) {
        let [least, most] = CHUNK_SIZES;
        let usual = self.arenas[id].chunks.last().map_or(least, |last| most.min(2 * last.len() as u32));
        let size = usual.max(least_size.next_multiple_of(CHUNK_ALIGNMENT));
        let chunk = match self.metadata.free.take(size) {
            Some(used_before) => {
                self.memory.fill(used_before.start, size, 0);
                used_before
            }
            None => {
                self.metadata.top += size;
                assert!(self.metadata.top <= layout::NURSERY, "the space for classes and their code is full");
                self.metadata.top - size..self.metadata.top
            }
        };
        let arena = &mut self.arenas[id];
        let start = if arena.spare.end == chunk.start { arena.spare.start } else { chunk.start };
        arena.spare = start..chunk.end;
        if id != ArenaId::PERMANENT {
            arena.chunks.push(chunk);
        }
    }
}
