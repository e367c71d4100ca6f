//! Says what each thread waits for. When none can ever run again the user is told, where HotSpot would hang without
//! a word.

use siphon_jit::well_known;

use crate::Vm;
use crate::frames::StackOf;
use crate::ids::ThreadId;
use crate::monitors::Hindrance;
use crate::threads::{Blocker, virtual_state};
use crate::values::Ref;

/// How many threads are described.
const MAX_THREADS: usize = 50;

const CARRIER_THREAD: &str = "jdk/internal/misc/CarrierThread";
/// It has the timers of virtual threads.
const DELAY_SCHEDULER: &str = "java/util/concurrent/DelayScheduler";

impl Vm {
    /// Called when no thread is ready. Says whether that is for good.
    pub(crate) fn report_deadlock(&mut self) -> bool {
        if self.scheduler.has_io_waiters() || self.has_sleepers() {
            return false;
        }
        if self.host.clone().awaits_signal(self) {
            return false;
        }
        let is_shown = |&thread: &ThreadId| {
            !self.is_background(thread) && self.scheduler.blocker(thread) != Some(Blocker::OtherThreads)
        };
        let running = self.scheduler.threads().filter(is_shown);
        let running = running.map(|thread| (self.scheduler.running_thread_object(thread), thread.into()));
        let mut threads = running.chain(self.unmounted_threads());
        let mut text = "Deadlock: every thread is blocked, and nothing can wake one.\n".to_owned();
        for (object, whose) in threads.by_ref().take(MAX_THREADS) {
            text += &format!("\"{}\" {}\n", self.name_of_thread(object), self.describe_wait(object, whose));
            let frames = self.stack_trace(whose);
            let own_code = frames.iter().find(|frame| !self.is_library_class(self[frame.method].class));
            text.extend(
                own_code
                    .or(frames.first())
                    .map(|frame| format!("\tat {}\n", self.describe_call(frame.method, frame.bci))),
            );
        }
        if let more @ 1.. = threads.count() {
            text += &format!("and {more} more threads\n");
        }
        self.host.report(&text);
        true
    }

    /// Whether it is one of the library's threads that serve the collector, or the plug-ins' while that is idle. They
    /// always wait, some with a timeout.
    pub(super) fn is_housekeeper(&self, thread: ThreadId) -> bool {
        if matches!(self.scheduler.blocker(thread), Some(Blocker::Errands | Blocker::MemoryNews)) {
            return true;
        }
        self.scheduler.thread_object(thread).to_option().is_some_and(|object| {
            let class = &self[self.class_of(object)];
            class.package == well_known::JAVA_LANG_REF
                || class.name == well_known::INNOCUOUS_THREAD
                    && self
                        .frames(thread)
                        .any(|frame| self[self[frame.method].class].name == well_known::CLEANER_IMPL)
        })
    }

    /// Whether it is a housekeeper, or one of the library's threads that serve virtual threads and has none at present.
    pub fn is_background(&self, thread: ThreadId) -> bool {
        self.is_housekeeper(thread)
            || self.is_idle(thread, CARRIER_THREAD)
            || self.is_idle(thread, DELAY_SCHEDULER)
            || self.scheduler.blocker(thread) == Some(Blocker::VirtualThreads)
    }

    fn is_idle(&self, thread: ThreadId, class: &str) -> bool {
        self.scheduler.blocker(thread) == Some(Blocker::Park)
            && self[self.class_of(self.scheduler.running_thread_object(thread))].name == class
    }

    /// Whether a thread waits for a time at which it will have work to do.
    pub fn has_sleepers(&self) -> bool {
        let mut sleepers = self.scheduler.deadlines();
        sleepers.any(|(_, thread)| !self.is_housekeeper(thread) && !self.is_idle(thread, CARRIER_THREAD))
    }

    /// What runs on a thread is doing, to follow its name.
    pub fn describe_thread(&self, thread: ThreadId) -> String {
        match self.scheduler.blocker(thread) {
            None if self.scheduler.current() == Some(thread) => "runs".into(),
            None => "is ready to run".into(),
            Some(Blocker::Sleep) => "sleeps".into(),
            Some(Blocker::Io) => "waits for input".into(),
            Some(Blocker::OtherThreads) => "waits for the other threads to end".into(),
            Some(_) => self.describe_wait(self.scheduler.running_thread_object(thread), thread.into()),
        }
    }

    /// Likewise for a virtual thread that is not mounted.
    pub fn describe_unmounted_thread(&self, object: Ref) -> String {
        match self.get(object, "state") {
            virtual_state::UNPARKED
            | virtual_state::YIELDED
            | virtual_state::UNBLOCKED
            | virtual_state::RUNNING => "waits for a carrier".into(),
            _ => self.describe_wait(object, self.frozen_stack_of(object)),
        }
    }

    /// `object` is the `java.lang.Thread` that has these frames.
    fn describe_wait(&self, object: Ref, whose: StackOf) -> String {
        let kind = |object: Ref| format!("a {}", self[self.class_of(object)].java_name());
        let held_by =
            |owner: Option<String>| owner.map_or(String::new(), |owner| format!(", which \"{owner}\" holds"));
        let is_in = |name: &str| {
            self.frames(whose).take_while(|frame| self.is_library_method(frame.method)).any(|frame| {
                self[frame.method].name == name
                    && self[self[frame.method].class].name == well_known::VIRTUAL_THREAD
            })
        };
        match (self.hindrance(whose), self.awaited_monitor(whose)) {
            (Some(Hindrance::Notification(_)), Some(monitor))
                if self.is_instance(monitor, self.known.classes.thread) =>
            {
                format!("waits for \"{}\" to end", self.name_of_thread(monitor))
            }
            (Some(Hindrance::Notification(_)), Some(monitor)) => {
                format!("waits to be notified on {}", kind(monitor))
            }
            (_, Some(monitor)) => {
                let owner = self.monitor_owner(monitor).map(|owner| self.name_of_thread(owner));
                format!("waits to lock {}{}", kind(monitor), held_by(owner))
            }
            (Some(Hindrance::Initialization(class)), _) => {
                let initializer = self.initializing_thread(class).map(|thread| self.running_name(thread));
                format!(
                    "waits for \"{}\" to initialize {}",
                    initializer.unwrap_or_default(),
                    self[class].java_name()
                )
            }
            _ if is_in("sleepNanos") => "sleeps".into(),
            _ if is_in("joinNanos") => "waits for a virtual thread to end".into(),
            _ => match self.get::<Ref>(object, &well_known::PARK_BLOCKER).to_option() {
                Some(blocker) => {
                    format!("is parked on {}{}", kind(blocker), held_by(self.synchronizer_owner(blocker)))
                }
                None => "is parked".to_owned(),
            },
        }
    }

    /// The name of the thread that has a lock of `java.util.concurrent`.
    fn synchronizer_owner(&self, blocker: Ref) -> Option<String> {
        let mut classes = self.superclasses(self.class_of(blocker));
        classes.find(|&class| self[class].name == well_known::ABSTRACT_OWNABLE_SYNCHRONIZER)?;
        let owner = self.get::<Ref>(blocker, &well_known::EXCLUSIVE_OWNER_THREAD).to_option()?;
        Some(self.name_of_thread(owner))
    }
}
