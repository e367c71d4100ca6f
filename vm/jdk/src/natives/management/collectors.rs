//! The beans of the two collectors, and the `GcInfo` that describes one run.

use siphon_classfile::BasicType;
use siphon_core::{Cx, Handle, Natives, Ref, Result, Value, Vm, arguments};

use super::millis;
use super::pools::{Pool, USAGE, Usages};
use super::statistics::Collection;
use crate::environment::resources;

const PLAIN_BEAN: &str = "sun/management/GarbageCollectorImpl";
pub(super) const EXTENDED_BEAN: &str = "com/sun/management/internal/GarbageCollectorExtImpl";
const BUILDER: &str = "com/sun/management/internal/GcInfoBuilder";
pub(super) const INFO: &str = "com/sun/management/GcInfo";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Collector {
    Scavenge,
    Compact,
}

impl Collector {
    pub const ALL: [Collector; 2] = [Collector::Scavenge, Collector::Compact];

    pub fn name(self) -> &'static str {
        ["Scavenge", "Compact"][self as usize]
    }

    /// Those in which it frees memory.
    pub fn pools(self) -> &'static [Pool] {
        match self {
            Collector::Scavenge => &[Pool::Eden, Pool::Survivors],
            Collector::Compact => &[Pool::Eden, Pool::Survivors, Pool::Old],
        }
    }

    pub fn of(vm: &Vm, bean: Ref) -> Collector {
        let is_full = vm.string(vm.get(bean, "name")) == Collector::Compact.name();
        Collector::ALL[usize::from(is_full)]
    }

    /// The extended one, unless the program runs without the module `jdk.management`.
    pub fn bean_class(vm: &mut Vm) -> Result<&'static str> {
        Ok(if vm.boot_class(EXTENDED_BEAN)?.is_some() { EXTENDED_BEAN } else { PLAIN_BEAN })
    }

    fn latest(self, vm: &Vm) -> Option<Collection> {
        resources(vm).statistics.latest_collections[self as usize].get()
    }
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .class(PLAIN_BEAN)
        .native("getCollectionCount", |vm: &mut Vm, bean: Ref| {
            Collector::of(vm, bean).latest(vm).map_or(0, |latest| latest.number as i64)
        })
        .native("getCollectionTime", |vm: &mut Vm, bean: Ref| {
            Collector::of(vm, bean).latest(vm).map_or(0, |latest| millis(latest.total_time))
        });
    natives
        .class(BUILDER)
        .native("getNumGcExtAttributes", |_: &mut Vm, _: Ref, _: Ref| 1)
        .native("fillGcAttributeInfo", describe_attribute)
        .task("getLastGcInfo0", latest_info);
    // RMI collects now and then, unless somebody else has.
    natives.class("sun/rmi/transport/GC").native("maxObjectInspectionAge", |vm: &mut Vm| {
        millis(vm.uptime() - Collector::Compact.latest(vm).map_or(0, |latest| latest.end))
    });
}

/// A collector may add attributes to a `GcInfo`. This one is HotSpot's.
fn describe_attribute(
    vm: &mut Vm,
    _this: Ref,
    _bean: Ref,
    _count: i32,
    names: Ref,
    types: Ref,
    meanings: Ref,
) {
    for (array, text) in [(names, "GcThreadCount"), (meanings, "Number of GC threads")] {
        let text = vm.new_string(text);
        vm.set_element(array, 0, text);
    }
    vm.set_element(types, 0, u16::from(b'I'));
}

#[expect(clippy::too_many_arguments, reason = "the library declares them")]
async fn latest_info(
    mut cx: Cx,
    builder: Handle,
    bean: Handle,
    _count: i32,
    _values: Handle,
    _types: Handle,
    _before: Handle,
    _after: Handle,
) -> Result<Ref> {
    let Some(collection) = Collector::of(&cx, bean.get()).latest(&cx) else { return Ok(Ref::NULL) };
    Ok(new_info(&mut cx, &builder, collection).await?.get())
}

/// The `GcInfoBuilder` of a collector's bean.
pub(super) async fn builder_of(cx: &mut Cx, bean: &Handle) -> Result<Handle> {
    let builder = cx.call_virtual("getGcInfoBuilder", &format!("()L{BUILDER};"), arguments![bean]).await?;
    Ok(cx.handle(builder.reference()))
}

pub(super) async fn new_info(cx: &mut Cx, builder: &Handle, collection: Collection) -> Result<Handle> {
    let before = new_usage_array(cx, collection.before);
    let after = new_usage_array(cx, collection.after);
    let thread_count = cx.new_box(BasicType::Int, Value::Int(1));
    let attributes = cx.new_array_from(&[thread_count]);
    let Collection { number, start, end, .. } = collection;
    let arguments = arguments![builder, number as i64, millis(start), millis(end), before, after, attributes];
    let descriptor = format!("(L{BUILDER};JJJ[L{USAGE};[L{USAGE};[Ljava/lang/Object;)V");
    cx.construct(INFO, &descriptor, arguments).await
}

fn new_usage_array(vm: &mut Vm, usages: Usages) -> Ref {
    let usages = Pool::ALL.map(|pool| pool.new_usage(vm, usages[pool as usize]));
    let class = vm.library_class(USAGE);
    vm.new_array_of(class, &usages)
}
