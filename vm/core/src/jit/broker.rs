//! The broker: keeps track of which code each method and each loop has, and which it is waiting for.
//!
//! A *request* names a method, or one loop entry of it. Its [`Unit`] is the broker's record of it. A [`Job`] is a
//! request that one tier is to compile. One module is with the engine at a time. Jobs queue up meanwhile, and then
//! share the next.
//!
//! Invariant: the code that a method record or a loop leads to is that of its unit's `installed` compilation, in the
//! broker that is active. There is only one, unless there are plug-ins in Java.

mod ahead_of_time;
mod call_sites;
mod cold_code;
mod compiling;
mod drafts;
mod errands;
mod installing;
mod on_demand;
mod receivers;
mod resolving;
mod standing;
mod tiering;
mod unloading;
mod worlds;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::rc::Rc;

pub use ahead_of_time::Precompiler;
pub(crate) use ahead_of_time::SavedCode;
use cranelift_entity::PrimaryMap;
pub(crate) use errands::Errands;
pub(super) use resolving::Wish;
use rustc_hash::{FxHashMap, FxHashSet};
use siphon_jit::{MethodId, Policy, Request, Signature, Speculation, Tier};
use siphon_layout::Address;
pub use standing::{CompileCause, MethodHeat};
pub(crate) use tiering::HOT;
pub(crate) use worlds::Worlds;

use self::ahead_of_time::ImageCode;
use self::cold_code::Census;
use self::receivers::Watches;
use crate::ids::{CompilationId, TierId};

/// More methods in a module would save little, and make the first of them wait longer.
const MAX_BATCH: usize = 32;

/// A higher tier's method gets a module of its own, and shares it with one more for every so many that wait.
const BACKLOG_PER_COMPANION: usize = 32;

pub(crate) struct Broker {
    /// Those in use, lowest first.
    tiers: PrimaryMap<TierId, Rc<dyn Tier>>,
    /// With those that the options leave out.
    all_tiers: Vec<Rc<dyn Tier>>,
    policy: Rc<dyn Policy>,
    units: FxHashMap<Request, Unit>,
    /// The bets that have been lost, by method and bci.
    losses: FxHashSet<(MethodId, u16, Speculation)>,
    /// What has been resolved for the tiers, well or not.
    tried_wishes: FxHashSet<Wish>,
    /// For the lowest tier, whose code is wanted soonest.
    lowest_queue: VecDeque<Job>,
    /// For the higher tiers. The hottest goes first.
    higher_queue: Vec<Job>,
    /// These shared a module that was invalid, and get one each.
    suspects: Vec<Job>,
    /// While the engine has a module: the adapters that are new in it, each with its table index.
    submitted: Option<Vec<(Signature, u32)>>,
    image_code: ImageCode,
    census: Census,
    watches: Watches,
    /// Whether it compiles what runs on behalf of plug-ins in Java, and not the program. See `worlds.rs`.
    pub is_for_plug_ins: bool,
    /// Whether calls lead to its code now.
    is_active: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Job {
    pub request: Request,
    pub tier: TierId,
}

/// What has become of one request.
#[derive(Default)]
struct Unit {
    installed: Option<CompilationId>,
    /// A lower tier's code, which can serve while a higher one is at work again.
    fallback: Option<CompilationId>,
    /// Its code, while calls are kept from that to see whether any come. See `cold_code.rs`.
    dormant: Option<CompilationId>,
    highest_tier: Option<TierId>,
    /// The tiers from this one up have failed.
    ceiling: Option<TierId>,
    pause: Option<Pause>,
    /// All compilations for one loop share a method record.
    osr_record: Option<Address>,
    /// Whether it has a job, which may be queued, with the engine, or waiting for a class.
    is_pending: bool,
    /// That of its latest job, or of its code from the boot image.
    cause: Option<CompileCause>,
    /// Whether it was asked for by name, and not because it is hot.
    is_demanded: bool,
    /// Since its code was installed.
    samples: u32,
    invalidations: u32,
    /// How often it has been compiled again for what its calls have seen. See `receivers.rs`.
    revisions: u32,
}

impl Unit {
    fn code(&self) -> impl Iterator<Item = CompilationId> + use<> {
        [self.installed, self.fallback, self.dormant].into_iter().flatten()
    }
}

/// A tier that has been wrong too often must wait, and so must those above it.
#[derive(Clone, Copy)]
struct Pause {
    tier: TierId,
    /// In samples and laps.
    left: u32,
}

impl Broker {
    pub fn new(tiers: Vec<Rc<dyn Tier>>, all_tiers: Vec<Rc<dyn Tier>>, policy: Rc<dyn Policy>) -> Broker {
        Broker {
            tiers: tiers.into(),
            all_tiers,
            policy,
            units: FxHashMap::default(),
            losses: FxHashSet::default(),
            tried_wishes: FxHashSet::default(),
            lowest_queue: VecDeque::new(),
            higher_queue: Vec::new(),
            suspects: Vec::new(),
            submitted: None,
            image_code: ImageCode::default(),
            census: Census::default(),
            watches: Watches::default(),
            is_for_plug_ins: false,
            is_active: true,
        }
    }

    pub fn installed(&self, request: Request) -> Option<CompilationId> {
        self.units.get(&request)?.installed
    }

    pub fn note_loss(&mut self, method: MethodId, bci: u16, bet: Speculation) {
        self.losses.insert((method, bci, bet));
    }

    pub(super) fn is_lost(&self, method: MethodId, bci: u16, bet: Speculation) -> bool {
        self.losses.contains(&(method, bci, bet))
    }

    pub(super) fn has_tried(&self, wish: Wish) -> bool {
        self.tried_wishes.contains(&wish)
    }

    /// A request that has never been seen has the default one.
    fn unit(&mut self, request: Request) -> &mut Unit {
        self.units.entry(request).or_default()
    }

    /// Whether calls still reach this code, and its tier has not failed to compile the request again.
    pub(super) fn may_replace(&self, request: Request, code: CompilationId, tier: TierId) -> bool {
        let unit = &self.units[&request];
        unit.installed == Some(code) && unit.ceiling.is_none_or(|ceiling| tier < ceiling)
    }

    pub(super) fn is_demanded(&self, request: Request) -> bool {
        self.units.get(&request).is_some_and(|unit| unit.is_demanded)
    }

    pub(super) fn invalidations(&self, request: Request) -> u32 {
        self.units.get(&request).map_or(0, |unit| unit.invalidations)
    }

    pub(super) fn tier_name(&self, tier: TierId) -> &'static str {
        self.tiers[tier].name()
    }

    /// The compilations that calls and loops lead to, or may again.
    fn in_use(&self) -> impl Iterator<Item = CompilationId> {
        self.units.values().flat_map(Unit::code)
    }

    /// False if the request has a job already.
    fn make_pending(&mut self, request: Request, cause: CompileCause) -> bool {
        if std::mem::replace(&mut self.unit(request).is_pending, true) {
            return false;
        }
        self.unit(request).cause = Some(cause);
        true
    }

    fn add_job(&mut self, job: Job) {
        match job.tier {
            TierId::LOWEST => self.lowest_queue.push_back(job),
            _ => self.higher_queue.push(job),
        }
    }

    /// Those for the next module.
    fn take_jobs(&mut self) -> Vec<Job> {
        if let Some(suspect) = self.suspects.pop() {
            return vec![suspect];
        }
        if !self.lowest_queue.is_empty() {
            let count = self.lowest_queue.len().min(MAX_BATCH);
            return self.lowest_queue.drain(..count).collect();
        }
        self.higher_queue.sort_by_cached_key(|job| Reverse(self.units[&job.request].samples));
        let count = self.higher_queue.len().div_ceil(BACKLOG_PER_COMPANION).min(MAX_BATCH);
        self.higher_queue.drain(..count).collect()
    }
}
