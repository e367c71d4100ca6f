//! Notifications of collections, and of pools that cross a threshold.
//!
//! No Java can run in the middle of a collection. So what is to be said is queued, and a daemon calls the listeners.
//! That thread starts when the program first sets a threshold or listens to a collector.

use std::collections::VecDeque;
use std::mem::replace;

use siphon_core::{Cx, Handle, HeapUsage, Natives, Ref, Result, Vm, arguments};

use super::collectors::{Collector, EXTENDED_BEAN, INFO, builder_of, new_info};
use super::millis;
use super::pools::{POOL, Pool, USAGE};
use super::statistics::Collection;
use crate::environment::{Environment, resources};
use crate::launcher::system_group;

#[derive(Default)]
pub(super) struct Notifier {
    has_thread: bool,
    queue: VecDeque<Notice>,
    /// By pool, as is the next. Such a sensor goes off once each time that the usage rises to its threshold.
    usage_sensors: [Sensor; Pool::ALL.len()],
    /// Such a one goes off after every collection that leaves that much.
    collection_sensors: [Sensor; Pool::ALL.len()],
    /// By collector, the beans that have listeners.
    collectors: [Option<Handle>; Collector::ALL.len()],
}

#[derive(Default)]
struct Sensor {
    /// The library's `Sensor`, which keeps the count and sends the notification.
    object: Option<Handle>,
    /// Zero means none.
    threshold: u64,
    is_on: bool,
}

enum Notice {
    Trigger { sensor: Handle, pool: Pool, usage: HeapUsage },
    Clear { sensor: Handle },
    Collection { bean: Handle, collection: Box<Collection> },
}

impl Sensor {
    fn hear(&mut self, pool: Pool, usage: HeapUsage, repeats: bool) -> Option<Notice> {
        let sensor = self.object.clone()?;
        let is_on = self.threshold != 0 && usage.used >= self.threshold;
        let was_on = replace(&mut self.is_on, is_on);
        match is_on {
            true => (repeats || !was_on).then_some(Notice::Trigger { sensor, pool, usage }),
            false => was_on.then_some(Notice::Clear { sensor }),
        }
    }
}

impl Notifier {
    pub fn hear_usage(&mut self, pool: Pool, usage: HeapUsage) {
        self.queue.extend(self.usage_sensors[pool as usize].hear(pool, usage, false));
    }

    pub fn hear_collection(&mut self, collection: Collection) {
        for &pool in collection.collector.pools() {
            let sensor = &mut self.collection_sensors[pool as usize];
            self.queue.extend(sensor.hear(pool, collection.after[pool as usize], true));
        }
        if let Some(bean) = self.collectors[collection.collector as usize].clone() {
            self.queue.push_back(Notice::Collection { bean, collection: Box::new(collection) });
        }
    }
}

type Sensors = fn(&mut Notifier) -> &mut [Sensor];

pub(super) fn register(natives: &mut Natives) {
    let kinds: [(_, Sensors); 2] =
        [("Usage", |it| &mut it.usage_sensors), ("Collection", |it| &mut it.collection_sensors)];
    for (kind, sensors) in kinds {
        natives
            .class(POOL)
            .task(&format!("setPool{kind}Sensor"), move |cx: Cx, bean: Handle, sensor: Handle| {
                attach_sensor(cx, bean, sensor, sensors)
            })
            .native(&format!("set{kind}Threshold0"), move |vm: &mut Vm, bean: Ref, _old: i64, new: i64| {
                let pool = Pool::of(vm, bean);
                change(vm, |notifier| sensors(notifier)[pool as usize].threshold = new as u64)?;
                pool.measure(vm);
                Ok(())
            });
    }
    natives.class(EXTENDED_BEAN).native(
        "setNotificationEnabled",
        |vm: &mut Vm, _: Ref, bean: Handle, is_on: bool| {
            let collector = Collector::of(vm, bean.get());
            change(vm, |notifier| notifier.collectors[collector as usize] = is_on.then_some(bean))
        },
    );
}

async fn attach_sensor(mut cx: Cx, bean: Handle, sensor: Handle, sensors: Sensors) -> Result<()> {
    // This takes several slices, so it must not wait until memory is running out.
    let class = cx.library_class("sun/management/MemoryNotifInfoCompositeData");
    cx.initialize(class).await?;
    let pool = Pool::of(&cx, bean.get());
    change(&mut cx, |notifier| sensors(notifier)[pool as usize].object = Some(sensor))
}

/// Changes what is watched, and has the thread look at it.
fn change(vm: &mut Vm, edit: impl FnOnce(&mut Notifier)) -> Result<()> {
    let notifier = &resources(vm).statistics.notifier;
    edit(&mut notifier.borrow_mut());
    vm.announce_memory_news();
    if !notifier.borrow().has_thread {
        let group = system_group(vm).expect("the library has booted");
        let group = vm.handle(group);
        vm.start_task(true, |cx| serve(cx, group))?;
        notifier.borrow_mut().has_thread = true;
        vm.scheduler_mut().yield_thread();
    }
    Ok(())
}

async fn serve(mut cx: Cx, group: Handle) -> Result<()> {
    cx.attach_thread(&group, "Notification Thread").await?;
    let thread = cx.scheduler().thread_object(cx.current_thread());
    cx.set(cx.get(thread, "holder"), "daemon", true);
    loop {
        match next_notice(&cx) {
            // A listener that throws, or a heap that is full, loses only this one.
            Some(notice) => _ = deliver(&mut cx, notice).await,
            None => {
                cx.await_memory_news();
                cx.offer_turn().await;
            }
        }
    }
}

fn next_notice(vm: &Vm) -> Option<Notice> {
    // A large object is born in the old space, and that is no event.
    Pool::Old.measure(vm);
    resources(vm).statistics.notifier.borrow_mut().queue.pop_front()
}

async fn deliver(cx: &mut Cx, notice: Notice) -> Result<()> {
    match notice {
        Notice::Trigger { sensor, pool, usage } => {
            let arguments = arguments![&sensor, 1, pool.new_usage(cx, usage)];
            cx.call_virtual("trigger", &format!("(IL{USAGE};)V"), arguments).await.map(drop)
        }
        Notice::Clear { sensor } => cx.call_virtual("clear", "()V", arguments![&sensor]).await.map(drop),
        Notice::Collection { bean, collection } => announce_collection(cx, &bean, *collection).await,
    }
}

/// The action and the cause are in HotSpot's words, which listeners compare with.
async fn announce_collection(cx: &mut Cx, bean: &Handle, collection: Collection) -> Result<()> {
    const STRING: &str = "Ljava/lang/String;";
    let builder = builder_of(cx, bean).await?;
    let info = new_info(cx, &builder, collection).await?;
    let action = match collection.collector {
        Collector::Scavenge => "end of minor GC",
        Collector::Compact => "end of major GC",
    };
    let cause = if collection.was_requested { "System.gc()" } else { "Allocation Failure" };
    let [name, action, cause] = [collection.collector.name(), action, cause].map(|text| cx.new_string(text));
    let time = cx.extension::<Environment>().started.millis() + millis(collection.end);
    let descriptor = format!("(J{STRING}{STRING}{STRING}L{INFO};)V");
    let arguments = arguments![bean, time, name, action, cause, &info];
    cx.call_virtual("createGCNotification", &descriptor, arguments).await.map(drop)
}
