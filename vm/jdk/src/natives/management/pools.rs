//! The memory bean, and a pool for each space of the heap, for the metadata of classes and for compiled code.
//!
//! Tools tell the pools apart by their names, so those are like HotSpot's.

use siphon_core::{Cx, Handle, HeapUsage, Natives, Ref, Result, Vm, arguments};

use super::collectors::Collector;
use crate::environment::resources;

const MEMORY: &str = "sun/management/MemoryImpl";
pub(super) const POOL: &str = "sun/management/MemoryPoolImpl";
const MANAGER: &str = "sun/management/MemoryManagerImpl";
const POOL_BEAN: &str = "java/lang/management/MemoryPoolMXBean";
const MANAGER_BEAN: &str = "java/lang/management/MemoryManagerMXBean";
pub(super) const USAGE: &str = "java/lang/management/MemoryUsage";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pool {
    Eden,
    Survivors,
    Old,
    Metadata,
    Code,
}

/// By pool.
pub(super) type Usages = [HeapUsage; Pool::ALL.len()];

/// The managers that are no collectors. They come after those.
const OTHER_MANAGERS: [(&str, &[Pool]); 2] =
    [("Metaspace Manager", &[Pool::Metadata]), ("CodeCacheManager", &[Pool::Code])];

impl Pool {
    pub const ALL: [Pool; 5] = [Pool::Eden, Pool::Survivors, Pool::Old, Pool::Metadata, Pool::Code];

    pub fn name(self) -> &'static str {
        ["Eden Space", "Survivor Space", "Old Gen", "Metaspace", "CodeCache"][self as usize]
    }

    fn is_heap(self) -> bool {
        matches!(self, Pool::Eden | Pool::Survivors | Pool::Old)
    }

    /// A young space fills up all the time, so that would tell nothing.
    fn has_usage_threshold(self) -> bool {
        !matches!(self, Pool::Eden | Pool::Survivors)
    }

    pub fn of(vm: &Vm, bean: Ref) -> Pool {
        let name = vm.string(vm.get(bean, "name"));
        Pool::ALL.into_iter().find(|pool| pool.name() == name).expect("only the VM makes pools")
    }

    pub fn usages(vm: &Vm) -> Usages {
        let [eden, survivors, old] = vm.heap().space_usages();
        [eden, survivors, old, vm.metadata_usage(), vm.code_usage()]
    }

    pub fn initial_usage(self, vm: &Vm) -> HeapUsage {
        let empty = || HeapUsage { used: 0, committed: 0, ..Pool::usages(vm)[self as usize] };
        vm.heap().initial_space_usages().get(self as usize).copied().unwrap_or_else(empty)
    }

    /// The present usage, which also counts for the peak and the threshold.
    pub fn measure(self, vm: &Vm) -> HeapUsage {
        let usage = Pool::usages(vm)[self as usize];
        resources(vm).statistics.note_usage(self, usage);
        usage
    }

    /// A `MemoryUsage`.
    pub fn new_usage(self, vm: &mut Vm, usage: HeapUsage) -> Ref {
        new_usage(vm, self.initial_usage(vm).committed, usage)
    }
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(MEMORY)
        .task("getMemoryPools0", new_pools)
        .task("getMemoryManagers0", new_managers)
        .task("getMemoryUsage0", total_usage)
        .native("setVerboseGC", |vm: &mut Vm, _: Ref, on: bool| resources(vm).statistics.verbose_gc.set(on));
    natives
        .class(POOL)
        .native("getUsage0", usage)
        .native("getPeakUsage0", peak_usage)
        .native("getCollectionUsage0", usage_after_collection)
        .native("resetPeakUsage0", reset_peak)
        .task("getMemoryManagers0", managers_of_pool);
    natives.class(MANAGER).task("getMemoryPools0", pools_of_manager);
}

/// A pool may go beyond its limit for a while, and the library refuses figures that say so.
fn new_usage(vm: &mut Vm, initial: u64, HeapUsage { used, committed, max }: HeapUsage) -> Ref {
    let class = vm.library_class(USAGE);
    let figures = [initial, used, committed, max].map(|bytes| (bytes.min(max) as i64).into());
    vm.new_record(class, &figures)
}

async fn total_usage(mut cx: Cx, _this: Handle, is_heap: bool) -> Result<Ref> {
    initialize_usages(&mut cx).await?;
    let pools = || Pool::ALL.into_iter().filter(|pool| pool.is_heap() == is_heap);
    let initial = pools().map(|pool| pool.initial_usage(&cx).committed).sum();
    let add = |sum: HeapUsage, usage: HeapUsage| HeapUsage {
        used: sum.used + usage.used,
        committed: sum.committed + usage.committed,
        max: sum.max + usage.max,
    };
    let usage = match is_heap {
        true => cx.heap().usage(),
        false => add(Pool::Metadata.measure(&cx), Pool::Code.measure(&cx)),
    };
    Ok(new_usage(&mut cx, initial, usage))
}

/// Then natives that cannot call Java may make a `MemoryUsage`.
async fn initialize_usages(cx: &mut Cx) -> Result<()> {
    let class = cx.library_class(USAGE);
    cx.initialize(class).await
}

fn usage(vm: &mut Vm, bean: Ref) -> Ref {
    let pool = Pool::of(vm, bean);
    pool.new_usage(vm, pool.measure(vm))
}

fn peak_usage(vm: &mut Vm, bean: Ref) -> Ref {
    let pool = Pool::of(vm, bean);
    let usage = pool.measure(vm);
    let peak = resources(vm).statistics.peak_usages[pool as usize].get();
    pool.new_usage(vm, peak.unwrap_or(usage))
}

fn reset_peak(vm: &mut Vm, bean: Ref) {
    let pool = Pool::of(vm, bean);
    resources(vm).statistics.peak_usages[pool as usize].set(Some(pool.measure(vm)));
}

/// Null for a pool that no collector manages.
fn usage_after_collection(vm: &mut Vm, bean: Ref) -> Ref {
    let pool = Pool::of(vm, bean);
    if !pool.is_heap() {
        return Ref::NULL;
    }
    let usage = resources(vm).statistics.collected_usages[pool as usize].get();
    pool.new_usage(vm, usage.unwrap_or(HeapUsage { committed: 0, ..pool.initial_usage(vm) }))
}

fn new_bean_array(vm: &mut Vm, interface: &str, beans: &[Handle]) -> Ref {
    let interface = vm.library_class(interface);
    vm.new_array_of(interface, &beans.iter().map(Handle::get).collect::<Vec<_>>())
}

/// A threshold of -1 says that the pool has none, and zero that it is off.
async fn new_pools(mut cx: Cx) -> Result<Ref> {
    initialize_usages(&mut cx).await?;
    let mut beans = Vec::new();
    for pool in Pool::ALL {
        let [usage, collection] = [pool.has_usage_threshold(), pool.is_heap()].map(|has| i64::from(has) - 1);
        let arguments = arguments![cx.new_string(pool.name()), pool.is_heap(), usage, collection];
        beans.push(cx.construct(POOL, "(Ljava/lang/String;ZJJ)V", arguments).await?);
    }
    Ok(new_bean_array(&mut cx, POOL_BEAN, &beans))
}

/// Each by its name, with its pools.
fn managers() -> impl Iterator<Item = (&'static str, &'static [Pool])> {
    Collector::ALL.into_iter().map(|collector| (collector.name(), collector.pools())).chain(OTHER_MANAGERS)
}

async fn new_managers(mut cx: Cx) -> Result<Ref> {
    let collector = Collector::bean_class(&mut cx)?;
    let mut beans = Vec::new();
    for (index, (name, _)) in managers().enumerate() {
        let class = if index < Collector::ALL.len() { collector } else { MANAGER };
        let arguments = arguments![cx.new_string(name)];
        beans.push(cx.construct(class, "(Ljava/lang/String;)V", arguments).await?);
    }
    Ok(new_bean_array(&mut cx, MANAGER_BEAN, &beans))
}

/// Some of the beans that the library has got from this module, by their indices.
async fn chosen(cx: &mut Cx, getter: &str, interface: &str, indices: Vec<usize>) -> Result<Ref> {
    let all = cx.call_static(MEMORY, getter, &format!("()[L{interface};"), []).await?.reference();
    let beans: Vec<Ref> = indices.into_iter().map(|index| cx.element(all, index as u32)).collect();
    let interface = cx.library_class(interface);
    Ok(cx.new_array_of(interface, &beans))
}

async fn managers_of_pool(mut cx: Cx, bean: Handle) -> Result<Ref> {
    let pool = Pool::of(&cx, bean.get());
    let indices = managers().enumerate().filter(|(_, (_, pools))| pools.contains(&pool));
    let indices = indices.map(|(index, _)| index).collect();
    chosen(&mut cx, "getMemoryManagers", MANAGER_BEAN, indices).await
}

async fn pools_of_manager(mut cx: Cx, bean: Handle) -> Result<Ref> {
    let wanted = cx.string(cx.get(bean.get(), "name"));
    let pools = managers().filter(|&(name, _)| name == wanted).flat_map(|(_, pools)| pools);
    let indices = pools.map(|&pool| pool as usize).collect();
    chosen(&mut cx, "getMemoryPools", POOL_BEAN, indices).await
}
