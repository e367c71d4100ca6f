//! The memory beans. There are two pools, the heap and the metadata of classes, and two collectors.

use siphon_core::{Cx, Handle, HeapUsage, Natives, Ref, Result, Vm, arguments};

use crate::environment::resources;

const MEMORY: &str = "sun/management/MemoryImpl";
const POOL: &str = "sun/management/MemoryPoolImpl";
const POOL_BEAN: &str = "java/lang/management/MemoryPoolMXBean";
const MANAGER_BEAN: &str = "java/lang/management/MemoryManagerMXBean";
/// The young collector, then the full one.
const COLLECTORS: [&str; 2] = ["Scavenge", "Compact"];

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(MEMORY)
        .task("getMemoryPools0", pools)
        .task("getMemoryManagers0", collectors)
        .task("getMemoryUsage0", |cx: Cx, _: Handle, is_heap: bool| new_usage(cx, is_heap, |_, used| used))
        .native("setVerboseGC", |vm: &mut Vm, _: Ref, on: bool| resources(vm).statistics.verbose_gc.set(on));
    natives
        .class(POOL)
        .task("getUsage0", usage)
        .task("getPeakUsage0", peak_usage)
        .task("getCollectionUsage0", usage_after_collection)
        .native("resetPeakUsage0", reset_peak)
        .task("getMemoryManagers0", collectors_of_pool);
    natives.class("sun/management/MemoryManagerImpl").task("getMemoryPools0", pools_of_collector);
    natives
        .class("sun/management/GarbageCollectorImpl")
        .native("getCollectionCount", collection_count)
        .native("getCollectionTime", collection_millis);
    // Single collections are not recorded. The bean's contract has null for that, and promises no notification.
    natives
        .class("com/sun/management/internal/GarbageCollectorExtImpl")
        .nothing(&["setNotificationEnabled"])
        .native("getLastGcInfo()Lcom/sun/management/GcInfo;", |_: &mut Vm, _: Ref| Ref::NULL);
}

fn new_bean_array(vm: &mut Vm, interface: &str, beans: &[Handle]) -> Ref {
    let interface = vm.library_class(interface);
    vm.new_array_of(interface, &beans.iter().map(Handle::get).collect::<Vec<_>>())
}

/// The heap comes first. Thresholds of -1 say that the pools have none.
async fn pools(mut cx: Cx) -> Result<Ref> {
    let mut pools = Vec::new();
    for (name, is_heap) in [("Java Heap", true), ("Metadata", false)] {
        let arguments = arguments![cx.new_string(name), is_heap, -1i64, -1i64];
        pools.push(cx.construct(POOL, "(Ljava/lang/String;ZJJ)V", arguments).await?);
    }
    Ok(new_bean_array(&mut cx, POOL_BEAN, &pools))
}

async fn collectors(mut cx: Cx) -> Result<Ref> {
    let mut collectors = Vec::new();
    for name in COLLECTORS {
        let arguments = arguments![cx.new_string(name)];
        collectors.push(
            cx.construct("sun/management/GarbageCollectorImpl", "(Ljava/lang/String;)V", arguments).await?,
        );
    }
    Ok(new_bean_array(&mut cx, MANAGER_BEAN, &collectors))
}

async fn collectors_of_pool(mut cx: Cx, pool: Handle) -> Result<Ref> {
    if !is_heap(&cx, &pool) {
        return Ok(new_bean_array(&mut cx, MANAGER_BEAN, &[]));
    }
    Ok(cx.call_static(MEMORY, "getMemoryManagers", &format!("()[L{MANAGER_BEAN};"), []).await?.reference())
}

async fn pools_of_collector(mut cx: Cx, _collector: Handle) -> Result<Ref> {
    let pools = cx.call_static(MEMORY, "getMemoryPools", &format!("()[L{POOL_BEAN};"), []).await?.reference();
    let heap = cx.element(pools, 0);
    let heap = cx.handle(heap);
    Ok(new_bean_array(&mut cx, POOL_BEAN, &[heap]))
}

fn index_of(vm: &Vm, collector: Ref) -> usize {
    usize::from(vm.string(vm.get(collector, "name")) == COLLECTORS[1])
}

fn collection_count(vm: &mut Vm, collector: Ref) -> i64 {
    resources(vm).statistics.collections[index_of(vm, collector)].get()
}

fn collection_millis(vm: &mut Vm, collector: Ref) -> i64 {
    (resources(vm).statistics.collection_nanos[index_of(vm, collector)].get() / 1_000_000) as i64
}

fn is_heap(vm: &Vm, pool: &Handle) -> bool {
    vm.get(pool.get(), "isHeap")
}

async fn usage(cx: Cx, pool: Handle) -> Result<Ref> {
    let is_heap = is_heap(&cx, &pool);
    new_usage(cx, is_heap, |_, used| used).await
}

/// Metadata is never freed, so it is always at its peak.
async fn peak_usage(cx: Cx, pool: Handle) -> Result<Ref> {
    match is_heap(&cx, &pool) {
        true => new_usage(cx, true, |vm, used| used.max(resources(vm).statistics.peak_heap.get())).await,
        false => usage(cx, pool).await,
    }
}

fn reset_peak(vm: &mut Vm, pool: Handle) {
    if is_heap(vm, &pool) {
        resources(vm).statistics.peak_heap.set(0);
    }
}

async fn usage_after_collection(cx: Cx, pool: Handle) -> Result<Ref> {
    match is_heap(&cx, &pool) {
        true => new_usage(cx, true, |vm, _| resources(vm).statistics.heap_after_collection.get()).await,
        false => Ok(Ref::NULL),
    }
}

/// A `MemoryUsage` of a pool. `figure` is given the bytes now in use, and says what to report.
async fn new_usage(mut cx: Cx, is_heap: bool, figure: fn(&Vm, u64) -> u64) -> Result<Ref> {
    let HeapUsage { used, committed, max } = if is_heap { cx.heap().usage() } else { cx.metadata_usage() };
    let used = figure(&cx, used).min(max);
    let arguments = arguments![0i64, used as i64, committed.max(used) as i64, max as i64];
    Ok(cx.construct("java/lang/management/MemoryUsage", "(JJJJ)V", arguments).await?.get())
}
