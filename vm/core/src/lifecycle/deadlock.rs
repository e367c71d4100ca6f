//! Says what each thread waits for. When none can ever run again the user is told, where HotSpot would hang without
//! a word.

use siphon_jit::well_known;

use crate::Vm;
use crate::ids::ThreadId;
use crate::threads::Blocker;
use crate::values::Ref;

/// How many threads are described.
const MAX_THREADS: usize = 50;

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
            !self.is_housekeeper(thread) && self.scheduler.blocker(thread) != Some(Blocker::OtherThreads)
        };
        let threads: Vec<ThreadId> = self.scheduler.threads().filter(is_shown).collect();
        let mut text = "Deadlock: every thread is blocked, and nothing can wake one.\n".to_owned();
        for &thread in threads.iter().take(MAX_THREADS) {
            text += &format!("\"{}\" {}\n", self.thread_name(thread), self.describe_wait(thread));
            let frames = self.stack_trace(thread);
            let own_code = frames.iter().find(|frame| !self.is_library_class(self[frame.method].class));
            text.extend(
                own_code
                    .or(frames.first())
                    .map(|frame| format!("\tat {}\n", self.describe_call(frame.method, frame.bci))),
            );
        }
        if threads.len() > MAX_THREADS {
            text += &format!("and {} more threads\n", threads.len() - MAX_THREADS);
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

    /// Whether a thread other than the library's housekeepers waits for a time.
    pub fn has_sleepers(&self) -> bool {
        self.scheduler.deadlines().any(|(_, thread)| !self.is_housekeeper(thread))
    }

    /// What a thread is doing, to follow its name. `None` for a housekeeper.
    pub fn describe_thread(&self, thread: ThreadId) -> Option<String> {
        Some(match self.scheduler.blocker(thread) {
            _ if self.is_housekeeper(thread) => return None,
            None if self.scheduler.current() == Some(thread) => "runs".into(),
            None => "is ready to run".into(),
            Some(Blocker::Sleep) => "sleeps".into(),
            Some(Blocker::Io) => "waits for input".into(),
            Some(Blocker::OtherThreads) => "waits for the other threads to end".into(),
            Some(_) => self.describe_wait(thread),
        })
    }

    fn describe_wait(&self, thread: ThreadId) -> String {
        let kind = |object: Ref| format!("a {}", self[self.class_of(object)].java_name());
        let held_by =
            |owner: Option<String>| owner.map_or(String::new(), |owner| format!(", which \"{owner}\" holds"));
        let name = |thread: ThreadId| self.thread_name(thread);
        match (self.scheduler.blocker(thread), self.scheduler.awaited_monitor(thread)) {
            (Some(Blocker::Monitor(_)), Some(object)) => {
                format!(
                    "waits to lock {}{}",
                    kind(object),
                    held_by(self.scheduler.monitor_owner(object).map(name))
                )
            }
            (_, Some(object)) if self.is_instance(object, self.known.classes.thread) => {
                format!("waits for \"{}\" to end", self.string(self.get(object, &well_known::NAME)))
            }
            (_, Some(object)) => format!("waits to be notified on {}", kind(object)),
            (Some(Blocker::Initialization(class)), _) => {
                let initializer = self.initializing_thread(class).map(name).unwrap_or_default();
                format!("waits for \"{initializer}\" to initialize {}", self[class].java_name())
            }
            _ => match self
                .get::<Ref>(self.scheduler.thread_object(thread), &well_known::PARK_BLOCKER)
                .to_option()
            {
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
        Some(self.string(self.get(owner, &well_known::NAME)))
    }
}
