//! The code cache: each compilation with its sites, its entry in the function table, and what it assumes.
//!
//! It only keeps the books. What to compile and when to give code up is decided in `jit`.
//!
//! Invariant: a compilation's index, and those of its sites, are not used again until its module has been freed.

mod adapters;
mod batch;
mod map;
mod modules;
mod recipes;
mod table;

use std::ops::{Index, IndexMut};

pub(crate) use batch::{Batch, Callees};
use cranelift_entity::{EntityRef, PrimaryMap};
pub(crate) use map::CodeMap;
pub(crate) use modules::Module;
pub(crate) use recipes::Recipe;
use rustc_hash::{FxHashMap, FxHashSet};
use siphon_jit::{Assumption, ClassId, Compiled, Location, ReceiverSamples, Request, Resume, Site};
use siphon_layout::Address;
pub(crate) use table::{FunctionTable, SavedTable};

use self::modules::Modules;
use crate::classes::EntryPoint;
use crate::ids::{ArenaId, CompilationId, SiteId, TierId};

#[derive(Default)]
pub(crate) struct CodeCache {
    compilations: PrimaryMap<CompilationId, Compilation>,
    free_compilations: Vec<CompilationId>,
    /// Each with the compilation that it belongs to.
    sites: PrimaryMap<SiteId, (Site, CompilationId)>,
    free_sites: Vec<SiteId>,
    recipes: FxHashMap<SiteId, Recipe>,
    pub table: FunctionTable,
    /// What has been assumed about each type, and by which compilation.
    dependents: FxHashMap<ClassId, Vec<(Assumption, CompilationId)>>,
    modules: Modules,
}

/// One tier's code for one request.
pub(crate) struct Compilation {
    pub request: Request,
    pub tier: TierId,
    pub tier_name: &'static str,
    pub table_index: u32,
    pub entry_point: EntryPoint,
    /// In bytes of Wasm.
    pub size: usize,
    pub map: CodeMap,
    /// The classes from whose methods it may have copied code: its own, and those that it has inlined from.
    pub copied: Vec<ClassId>,
    pub is_from_image: bool,
    /// Whether it belongs to the broker of the plug-ins' own code.
    pub is_for_plug_ins: bool,
    /// If so, only compiled code calls it.
    pub is_faster_interpreted: bool,
    /// How many compilations of this request, by this tier, it replaces one after the other, for other reasons than
    /// their receivers.
    pub version: u32,
    pub health: Health,
    pub holdings: Holdings,
    /// What its tier was told of the calls whose receivers it leaves in cells.
    pub watched: Vec<ReceiverSamples>,
}

/// What a compilation refers to without keeping it alive, unless it is running. If any of it dies, so must the code.
#[derive(Default)]
pub(crate) struct Holdings {
    /// The roots of its constant objects, which are freed with it.
    pub roots: Vec<Address>,
    /// Those of the classes and the methods that its tier has asked about, apart from the permanent one.
    pub arenas: Vec<ArenaId>,
    /// The roots of the call sites whose targets it takes for constants.
    pub call_sites: Vec<Address>,
}

/// What has happened to a compilation since it was made.
#[derive(Default)]
pub(crate) struct Health {
    /// Whether it has been given up. Its running frames go on, and may still call it directly if it is recursive.
    pub is_invalid: bool,
    /// Whether an assumption has been broken, so that even its running frames must not go on.
    pub is_broken: bool,
    /// Whether its method has been unloaded, so that its request means nothing.
    pub is_orphan: bool,
    /// How often the cells of its calls have been read.
    pub samples: u32,
    /// How often it has left for the interpreter, for any reason but to yield.
    pub exits: u32,
    /// How often that was at an instruction that it could not link.
    pub unlinked_exits: u32,
    /// Whether it leaves with an exception because it cannot tell whether a handler applies.
    pub has_unlinked_handler: bool,
}

impl CodeCache {
    /// The index that the compilation under way will have.
    pub fn next_compilation(&self) -> CompilationId {
        self.free_compilations.last().copied().unwrap_or(self.compilations.next_key())
    }

    /// Adds the compilation under way to the open module, unless it is from the boot image and so stays for good.
    pub fn add_compilation(&mut self, compilation: Compilation) -> CompilationId {
        let is_from_image = compilation.is_from_image;
        let free = if is_from_image { None } else { self.free_compilations.pop() };
        let id = place(&mut self.compilations, free, compilation);
        if !is_from_image {
            self.modules.open.compilations.push(id);
        }
        id
    }

    /// A compilation of the open module has got its function.
    pub fn complete(&mut self, id: CompilationId, compiled: &Compiled, map: CodeMap) {
        self.modules.open.cost += map.size();
        let compilation = &mut self.compilations[id];
        compilation.entry_point.frame_size = compiled.frame_size;
        compilation.size = compiled.function.byte_len();
        compilation.map = map;
    }

    /// With those that have been freed.
    pub fn compilations(&self) -> impl Iterator<Item = (CompilationId, &Compilation)> {
        self.compilations.iter()
    }

    /// Records a site of the compilation under way.
    pub fn add_site(&mut self, compilation: CompilationId, site: Site) -> SiteId {
        self.modules.open.cost += cost_of(&site);
        let id = self.add_loose_site(compilation, site);
        self.modules.open.sites.push(id);
        id
    }

    /// Records a site that no module owns. Whoever adds it must free it.
    pub fn add_loose_site(&mut self, compilation: CompilationId, site: Site) -> SiteId {
        place(&mut self.sites, self.free_sites.pop(), (site, compilation))
    }

    pub fn free_site(&mut self, id: SiteId) {
        self.sites[id].0 = empty_site();
        self.recipes.remove(&id);
        self.free_sites.push(id);
    }

    #[inline]
    pub fn recipe(&self, site: SiteId) -> Option<&Recipe> {
        self.recipes.get(&site)
    }

    pub fn keep_recipe(&mut self, site: SiteId, recipe: Recipe) {
        self.recipes.insert(site, recipe);
    }

    /// Whether a word that claims to be a site's is one.
    pub fn has_site(&self, id: SiteId) -> bool {
        self.sites.is_valid(id)
    }

    pub fn site_count(&self) -> usize {
        self.sites.len()
    }

    /// Keeps the first indices for the sites of the boot image's code.
    pub fn reserve_sites(&mut self, count: usize) {
        self.sites = std::iter::repeat_with(|| (empty_site(), CompilationId::new(0))).take(count).collect();
    }

    /// Fills reserved indices, from `first` on.
    pub fn fill_sites(&mut self, first: usize, sites: Vec<Site>, compilation: CompilationId) {
        for (index, site) in (first..).zip(sites) {
            self.sites[SiteId::new(index)] = (site, compilation);
        }
    }

    /// The compilation that a site belongs to.
    pub fn owner(&self, site: SiteId) -> CompilationId {
        self.sites[site].1
    }

    pub fn depend(&mut self, compilation: CompilationId, assumption: Assumption) {
        let (Assumption::UniqueMethod { class, .. } | Assumption::Implementor { interface: class, .. }) =
            assumption;
        let dependents = self.dependents.entry(class).or_default();
        if dependents.last() != Some(&(assumption, compilation)) {
            dependents.push((assumption, compilation));
        }
    }

    pub fn forget_assumptions_of(&mut self, compilations: &FxHashSet<CompilationId>) {
        self.dependents.retain(|_, dependents| {
            dependents.retain(|(_, compilation)| !compilations.contains(compilation));
            !dependents.is_empty()
        });
    }

    pub fn has_dependents(&self) -> bool {
        !self.dependents.is_empty()
    }

    /// Removes and gives the assumptions about a type that are broken, each with the code that relied on it.
    pub fn take_broken(
        &mut self,
        about: ClassId,
        is_broken: impl Fn(Assumption) -> bool,
    ) -> Vec<(Assumption, CompilationId)> {
        let Some(dependents) = self.dependents.get_mut(&about) else { return Vec::new() };
        dependents.extract_if(.., |&mut (assumption, _)| is_broken(assumption)).collect()
    }
}

/// Puts an item at the free index, or else at the end.
fn place<K: EntityRef, T>(items: &mut PrimaryMap<K, T>, free: Option<K>, item: T) -> K {
    let Some(free) = free else { return items.push(item) };
    items[free] = item;
    free
}

fn empty_site() -> Site {
    Site::new(0, Resume::AfterCall, Vec::new())
}

fn cost_of(site: &Site) -> usize {
    let values = site.frames.iter().map(|state| 4 + state.values.len());
    let fields = site.objects.iter().map(|object| 4 + object.fields.len());
    size_of::<Site>() + size_of::<(u16, Location)>() * values.chain(fields).sum::<usize>()
}

impl Index<CompilationId> for CodeCache {
    type Output = Compilation;

    fn index(&self, id: CompilationId) -> &Compilation {
        &self.compilations[id]
    }
}

impl IndexMut<CompilationId> for CodeCache {
    fn index_mut(&mut self, id: CompilationId) -> &mut Compilation {
        &mut self.compilations[id]
    }
}

impl Index<SiteId> for CodeCache {
    type Output = Site;

    fn index(&self, id: SiteId) -> &Site {
        &self.sites[id].0
    }
}
