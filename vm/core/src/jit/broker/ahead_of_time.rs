//! Ahead-of-time code: what the lowest tier made of a rehearsal's hot methods, kept in the boot image.
//!
//! A method *adopts* its code from the image instead of being compiled. Its module is loaded then, and from there
//! on the code is like any other: it deoptimizes, is invalidated and tiers up. A method of the class library is
//! still interpreted for a while, so that a higher tier finds this program's profile.
//!
//! An option that names methods costs only the code that it would have changed, so that a run with it can be compared
//! with a run without.
//!
//! Invariant: the image keeps the table entries and the site indices that its code has as constants.

use std::mem::take;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphon_jit::{
    ClassId, Directive, MethodId, Options, Rehearsal, Request, Signature, Site, names_intrinsic,
};

use super::{CompileCause, HOT, Job};
use crate::Vm;
use crate::classes::{EntryPoint, Method};
use crate::code::{Batch, Callees, CodeMap, Compilation, Health, Holdings, SavedTable};
use crate::ids::{LoaderId, SiteId, TierId};
use crate::image_file::{BootImage, Part};
use crate::lending::Cx;
use crate::values::Result;

/// A run loads the modules of the methods that it adopts, and no others.
const METHODS_PER_MODULE: usize = 48;

/// After this many calls, a method of the class library has a profile that is worth something.
const PROFILED_CALLS: u32 = 256;

/// Turns Wasm modules into what [`Engine::install_precompiled`](crate::Engine::install_precompiled) takes.
pub type Precompiler<'a> = &'a dyn Fn(Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String>;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCode {
    table: SavedTable,
    site_count: usize,
    catalog: Catalog,
}

#[derive(Default, Serialize, Deserialize)]
struct Catalog {
    tier: String,
    /// Each with the index of its module.
    methods: FxHashMap<MethodId, usize>,
    modules: Vec<ImageModule>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct ImageModule {
    code: Part,
    contents: Part,
    /// The index of the module with the adapters that this one calls.
    needs: Option<usize>,
    #[serde(skip)]
    is_loaded: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    adapters: Vec<(String, u32)>,
    methods: Vec<(MethodId, Code)>,
}

#[derive(Serialize, Deserialize)]
struct Code {
    table_index: u32,
    adapter: u32,
    frame_size: u32,
    size: usize,
    first_site: usize,
    callees: Callees,
    copied: Vec<ClassId>,
    /// A list of sites, which is only decoded if the code is adopted.
    sites: Vec<u8>,
}

#[derive(Default)]
pub(super) struct ImageCode {
    catalog: Catalog,
    /// `None` if this VM may not use the code.
    image: Option<BootImage>,
    /// In modules that are loaded.
    ready: FxHashMap<MethodId, Code>,
}

/// The code was made with none of the options that change all that a tier emits, and has no Wasm left to show.
fn allows_image_code(options: &Options) -> bool {
    let default = Options::default();
    let has_default = |name| options.flag(name) == default.flag(name);
    options.use_ahead_of_time_code
        && options.rehearsal.is_none()
        && !options.meter_fuel
        && ["Policy", "Inline", "CheckTiers", "PrintWasm", "PrintAssembly"].into_iter().all(has_default)
}

impl Vm {
    pub(crate) fn save_code(&mut self) -> SavedCode {
        let catalog = take(&mut self.broker.image_code.catalog);
        SavedCode { table: self.code.table.save(), site_count: self.code.site_count(), catalog }
    }

    pub(crate) fn restore_code(&mut self, saved: SavedCode) {
        self.code.table.restore(saved.table);
        self.code.reserve_sites(saved.site_count);
        self.broker.image_code.catalog = saved.catalog;
    }

    pub(crate) fn offer_image_code(&mut self, image: &BootImage) {
        let catalog = &self.broker.image_code.catalog;
        let lowest = self.broker.tiers.get(TierId::LOWEST);
        if !allows_image_code(&self.options) || lowest.is_none_or(|tier| tier.name() != catalog.tier) {
            return;
        }
        for &method in catalog.methods.keys() {
            let method = &self.classes[method];
            let is_shared = self.classes[method.class].loader == LoaderId::BOOT;
            self.interpreter.shorten_first_lap(method, if is_shared { PROFILED_CALLS } else { 0 });
        }
        self.broker.image_code.image = Some(image.clone());
    }

    /// Installs the image's code for a request, if it has any. Each is offered once.
    pub(super) fn adopt_image_code(&mut self, request: Request, count: u32) -> bool {
        let code = &mut self.broker.image_code;
        let (Some(image), None) = (&code.image, request.osr_bci) else { return false };
        let Some(module) = code.catalog.methods.remove(&request.method) else { return false };
        if self.broker.units.get(&request).is_some_and(|unit| unit.is_pending || unit.installed.is_some()) {
            return false;
        }
        let image = image.clone();
        if !self.options_let_compile(request.method) || self.has_directive(request.method, Directive::Log) {
            return false;
        }
        let cause = if count == HOT { CompileCause::HotLoop } else { CompileCause::Count(count) };
        let outcome = self.load_image_module(&image, module).and_then(|()| self.adopt(request, cause));
        if let Err(reason) = &outcome {
            self.host.report(&format!("Siphon warning: the boot image's code cannot be used: {reason}\n"));
            self.broker.image_code.image = None;
        }
        outcome == Ok(true)
    }

    fn load_image_module(&mut self, image: &BootImage, index: usize) -> Result<(), String> {
        let module = self.broker.image_code.catalog.modules[index];
        if module.is_loaded {
            return Ok(());
        }
        if let Some(adapters) = module.needs {
            self.load_image_module(image, adapters)?;
        }
        self.engine.install_precompiled(&image.read(module.code)?, self.code.table.size())?;
        let contents: Contents = decode(&image.read(module.contents)?)?;
        for (descriptor, index) in contents.adapters {
            self.code.table.note_installed_adapters(Signature::of(&descriptor, false), index);
        }
        self.broker.image_code.ready.extend(contents.methods);
        self.broker.image_code.catalog.modules[index].is_loaded = true;
        Ok(())
    }

    /// False if the options, or an agent, would have led to other code.
    fn adopt(&mut self, request: Request, cause: CompileCause) -> Result<bool, String> {
        let code =
            self.broker.image_code.ready.remove(&request.method).ok_or("a method is not in its module")?;
        if self.options_name_any(&code.callees)
            || code.copied.iter().any(|&class| self[class].redefinitions() > 0)
        {
            return Ok(false);
        }
        let sites = decode(&code.sites)?;
        let Method { record, result_kind: result, .. } = self[request.method];
        let id = self.code.add_compilation(Compilation {
            request,
            tier: TierId::LOWEST,
            tier_name: self.broker.tier_name(TierId::LOWEST),
            table_index: code.table_index,
            entry_point: EntryPoint { adapter: code.adapter, record, frame_size: code.frame_size, result },
            size: code.size,
            map: CodeMap::default(),
            copied: code.copied,
            is_from_image: true,
            is_for_plug_ins: self.broker.is_for_plug_ins,
            is_faster_interpreted: false,
            version: 0,
            // The baseline tier has no other cause to leave with an exception.
            health: Health { has_unlinked_handler: true, ..Health::default() },
            holdings: Holdings::default(),
            watched: Vec::new(),
        });
        self.code.fill_sites(code.first_site, sites, id);
        self.watch.begin_compilation(id);
        self.broker.unit(request).cause = Some(cause);
        self.install(id);
        Ok(true)
    }

    fn options_name_any(&self, callees: &Callees) -> bool {
        let is_directed = |&callee: &MethodId| {
            let directives = [Directive::Exclude, Directive::Inline, Directive::DontInline];
            directives.into_iter().any(|directive| self.has_directive(callee, directive))
        };
        let is_disabled = |&callee: &MethodId| {
            let method = &self[callee];
            let mut names = self.options.disabled_intrinsics.iter();
            names.any(|name| names_intrinsic(name, &self[method.class].name, &method.name))
        };
        callees.considered.iter().any(is_directed) || callees.replaced.iter().any(is_disabled)
    }

    /// Those that no layer below has code for.
    fn methods_to_compile(&self, rehearsal: Rehearsal) -> Vec<MethodId> {
        let mut methods = self.interpreter.methods_hotter_than(self, rehearsal.hot_count);
        methods.retain(|method| !self.broker.image_code.catalog.methods.contains_key(method));
        methods
    }

    pub(crate) fn compile_ahead_of_time(
        &mut self,
        rehearsal: Rehearsal,
        precompile: Precompiler,
        add_part: &mut dyn FnMut(Vec<u8>) -> Part,
    ) -> Result<(), String> {
        let Some(tier) = self.broker.tiers.get(TierId::LOWEST).map(|tier| tier.name()) else { return Ok(()) };
        let mut modules = Vec::new();
        let mut contents = Vec::new();
        let mut adapters = Batch::default();
        for methods in self.methods_to_compile(rehearsal).chunks(METHODS_PER_MODULE) {
            let mut batch = Batch::default();
            let methods = methods
                .iter()
                .filter_map(|&method| Some((method, self.compile_for_image(method, &mut batch)?)));
            contents.push(Contents { methods: methods.collect(), ..Contents::default() });
            for (signature, _) in take(&mut batch.new_adapters) {
                adapters.need_adapters(&mut self.code.table, &signature);
            }
            modules.push(batch.encode().0);
        }
        if self.code.has_dependents() {
            return Err(format!("the {tier} tier makes assumptions, which an image cannot keep"));
        }
        let signatures =
            adapters.new_adapters.iter().map(|(signature, index)| (signature.descriptor(), *index));
        contents.push(Contents { adapters: signatures.collect(), ..Contents::default() });
        modules.push(adapters.encode().0);

        let catalog = &mut self.broker.image_code.catalog;
        catalog.tier = tier.into();
        let last = catalog.modules.len() + modules.len() - 1;
        for (code, contents) in precompile(modules)?.into_iter().zip(contents) {
            let index = catalog.modules.len();
            catalog.methods.extend(contents.methods.iter().map(|&(method, _)| (method, index)));
            let code = add_part(code);
            let contents = add_part(encode(&contents));
            catalog.modules.push(ImageModule {
                code,
                contents,
                needs: (index != last).then_some(last),
                is_loaded: false,
            });
        }
        Ok(())
    }

    /// `None` if the tier declines. A rehearsal frees no code, so the compilation's sites are the last ones.
    fn compile_for_image(&mut self, method: MethodId, batch: &mut Batch) -> Option<Code> {
        let first_site = self.code.site_count();
        let id = self.compile_job(Job { request: Request::whole(method), tier: TierId::LOWEST }, batch);
        let callees = take(&mut batch.callees);
        let Compilation { table_index, size, entry_point, ref copied, .. } = self.code[id?];
        let copied = copied.clone();
        let EntryPoint { adapter, frame_size, .. } = entry_point;
        let sites: Vec<&Site> =
            (first_site..self.code.site_count()).map(|index| &self.code[SiteId::new(index)]).collect();
        Some(Code {
            table_index,
            adapter,
            frame_size,
            size,
            first_site,
            callees,
            copied,
            sites: encode(&sites),
        })
    }
}

impl Cx {
    /// Code can only be made of instructions that are linked, and linking may run Java.
    pub(crate) async fn link_hot_methods(&mut self) -> Result<()> {
        let Some(rehearsal) = self.options.rehearsal.filter(|rehearsal| rehearsal.compiles_untried_code)
        else {
            return Ok(());
        };
        for method in self.methods_to_compile(rehearsal) {
            // More classes of the library would only spoil what its hierarchy says to the optimizing tier.
            if self[self[method].class].loader != LoaderId::BOOT {
                self.resolve_instructions(method).await?;
            }
        }
        Ok(())
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("it is plain data")
}

fn decode<T: for<'a> Deserialize<'a>>(bytes: &[u8]) -> Result<T, String> {
    postcard::from_bytes(bytes).map_err(|error| error.to_string())
}
