//! How threads start and end, and with them the VM (JLS 12.8).
//!
//! The bottom frame of every thread is a task, which calls `run` or `main` and tidies up afterwards.

mod deadlock;

use siphon_jit::well_known;
use siphon_layout::global;

use crate::ids::ThreadId;
use crate::lending::{Cx, Pending};
use crate::threads::{Blocker, LockStack, Stack, Thread, status};
use crate::values::{FieldType, Handle, Ref, Result, Throw, Value};
use crate::{Vm, arguments};

/// Growing a stack deoptimizes its frames, so the main thread starts with what most programs need.
const MAIN_STACK_ROOM: u64 = 64 << 10;

impl Vm {
    /// Starts the first thread. When the task has ended, the VM waits for the threads that are no daemons, runs
    /// the shutdown hooks, and exits. An error is reported as uncaught, and makes the exit code 1.
    pub fn start_main<F>(&mut self, main: impl FnOnce(Cx) -> F)
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let room = self.options.stack_size.min(MAIN_STACK_ROOM);
        let main = main(Cx::new());
        let task = Box::pin(async move {
            Cx::new().grow_stack(room as u32);
            let outcome = main.await;
            let mut cx = Cx::new();
            let exit_code = i32::from(outcome.is_err());
            if let Err(throw) = cx.end_main(outcome).await {
                cx.report_failure(throw).await;
            }
            cx.halt(exit_code);
            Ok(Value::Void)
        });
        // A boot image has the thread's object already.
        self.add_thread(self.memory.read(global::THREAD), false, self.options.stack_size, task)
            .expect("there is room for the first stack");
    }

    /// What `Thread.start` does.
    pub fn start_thread(&mut self, object: Ref) -> Result<()> {
        assert!(self.is_instance(object, self.known.classes.thread), "the object is no Thread");
        let holder: Ref = self.get_at(object, self.known.offsets.thread_holder);
        let stack_size =
            self.options.stack_size.max(self.get::<i64>(holder, &well_known::STACK_SIZE).max(0) as u64);
        let task = Box::pin(async move {
            let mut cx = Cx::new();
            let this = cx.scheduler.thread_object(cx.current_thread());
            let outcome =
                cx.call_virtual(&well_known::RUN, &well_known::VOID_METHOD, arguments![this]).await.map(drop);
            cx.end_thread(outcome).await.map(Value::from)
        });
        match self.add_thread(object, self.get(holder, &well_known::DAEMON), stack_size, task) {
            Some(thread) => self.scheduler.bind_thread_object(thread, object),
            None => return Err(self.out_of_memory("unable to create native thread: possibly out of memory")),
        }
        Ok(())
    }

    /// Starts a thread that runs a task, and makes its own `java.lang.Thread` in the group.
    pub fn start_attached<F>(
        &mut self,
        group: Ref,
        name: &'static str,
        task: impl FnOnce(Cx) -> F,
    ) -> Result<()>
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let group = self.handle(group);
        let task = task(Cx::new());
        let task = Box::pin(async move {
            Cx::new().attach_thread(&group, name).await?;
            let outcome = task.await;
            Cx::new().end_thread(outcome).await.map(Value::from)
        });
        let thread = self.add_thread(Ref::NULL, false, self.options.stack_size, task);
        thread.map(drop).ok_or_else(|| self.out_of_memory("unable to create native thread"))
    }

    /// Starts a thread that is nothing but a task. Before it calls Java, that must [attach](Cx::attach_thread)
    /// the thread, and afterwards [end](Cx::end_thread) it.
    pub fn start_task<F>(&mut self, is_daemon: bool, task: impl FnOnce(Cx) -> F) -> Result<ThreadId>
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let task = task(Cx::new());
        let task = Box::pin(async { task.await.map(Value::from) });
        let thread = self.add_thread(Ref::NULL, is_daemon, self.options.stack_size, task);
        thread.ok_or_else(|| self.out_of_memory("unable to create native thread"))
    }

    fn add_thread(
        &mut self,
        object: Ref,
        is_daemon: bool,
        stack_size: u64,
        task: Pending<'static, Value>,
    ) -> Option<ThreadId> {
        let stack = Stack::new(stack_size, &mut self.native_area)?;
        let locks = LockStack::new(self.memory, &mut self.native_area)?;
        let mut thread = Thread::new(self.heap.roots.add(object.address()), is_daemon, stack, locks);
        thread.push_task(self.memory, task);
        Some(self.scheduler.add_thread(thread))
    }
}

impl Cx {
    /// Gives the current thread a new `java.lang.Thread`. Its constructor already asks for the current thread.
    pub async fn attach_thread(&mut self, group: &Handle, name: &str) -> Result<()> {
        let class = self.known.classes.thread;
        let current = self.current_thread();
        let object = self.instantiate(class).await?;
        self.scheduler.bind_thread_object(current, object);
        object.store(self.memory, global::THREAD);
        object.store(self.memory, global::CARRIER);
        let constructor =
            self.library_method(class, &well_known::INIT, &well_known::THREAD_GROUP_STRING_TO_VOID);
        let name = self.new_string(name);
        self.call(constructor, arguments![object, group, name]).await?;
        self.scheduler.set_status(current, status::RUNNABLE);
        Ok(())
    }

    /// Collects garbage, and lets the library's threads run the cleaners of what has died.
    pub async fn collect_and_clean(&mut self) {
        // A program's own cleaner may never end.
        const MAX_TURNS: u32 = 1000;
        self.collect_garbage();
        for _ in 0..MAX_TURNS {
            if !self.scheduler.threads().any(|thread| self.is_cleaning(thread)) {
                break;
            }
            self.await_turn().await;
        }
    }

    fn is_cleaning(&self, thread: ThreadId) -> bool {
        let is_at_work = matches!(self.scheduler.blocker(thread), None | Some(Blocker::Monitor(_)));
        is_at_work && thread != self.current_thread() && self.is_housekeeper(thread)
    }

    async fn end_main(&mut self, outcome: Result<()>) -> Result<()> {
        // Until the library has standard streams, it cannot report anything.
        let system = self.library_class(&well_known::SYSTEM);
        if self.get_static::<Ref>(system, &well_known::INITIAL_ERR).is_null() {
            return outcome;
        }
        let group = self.get::<Ref>(
            self.get_at(
                self.scheduler.thread_object(self.current_thread()),
                self.known.offsets.thread_holder,
            ),
            &well_known::GROUP,
        );
        let group = self.handle(group);
        self.end_thread(outcome).await?;
        while self.scheduler.non_daemon_count() > 1 {
            self.scheduler.block_in_group(Blocker::OtherThreads);
            self.suspend().await?;
        }
        self.attach_thread(&group, "DestroyJavaVM").await?;
        self.call_static(&well_known::SHUTDOWN, &well_known::SHUTDOWN_METHOD, &well_known::VOID_METHOD, [])
            .await
            .map(drop)
    }

    /// Reports an error as uncaught, and has the `java.lang.Thread` die.
    pub async fn end_thread(&mut self, outcome: Result<()>) -> Result<()> {
        let class = self.known.classes.thread;
        let current = self.current_thread();
        let object = self.scheduler.thread_object(current);
        let object = self.handle(object);
        if let Err(throw) = outcome {
            let exception = self.exception_object(throw).await;
            let dispatch = self.library_method(
                class,
                &well_known::DISPATCH_UNCAUGHT_EXCEPTION,
                &well_known::THROWABLE_TO_VOID,
            );
            if let Err(throw) = self.call(dispatch, arguments![&object, &exception]).await.map(drop) {
                let second = self.exception_object(throw).await;
                let class = self[self.class_of(second.get())].java_name();
                let thread = self.thread_name(current);
                self.host.report(&format!(
                    "\nException: {class} thrown from the UncaughtExceptionHandler in thread \"{thread}\"\n"
                ));
            }
        }
        let exit = self.library_method(class, &well_known::EXIT, &well_known::VOID_METHOD);
        // As in HotSpot, a thread ends even if its tidying up throws.
        let _ = self.call(exit, arguments![&object]).await.map(drop);

        // `join` tests and waits under this lock.
        while !self.lock_or_block(object.get()) {
            self.suspend().await?;
        }
        self.scheduler.set_status(current, status::TERMINATED);
        self.set_at(object.get(), self.known.offsets.thread_number, 0i64);
        self.notify(object.get(), true)?;
        Ref::NULL.store(self.memory, self.scheduler.thread().object);
        self.scheduler.unlock(object.get())
    }

    async fn report_failure(&mut self, throw: Throw) {
        let mut text = "Error occurred during initialization of VM\n".to_owned();
        let mut next = self.exception_object(throw).await.get().to_option();
        while let Some(exception) = next {
            text += &self[self.class_of(exception)].java_name();
            text.extend(
                self.get::<Ref>(exception, &well_known::DETAIL_MESSAGE)
                    .to_option()
                    .map(|message| format!(": {}", self.string(message))),
            );
            for (method, bci) in self.read_backtrace(self.get(exception, &well_known::BACKTRACE)) {
                text += &format!("\n\tat {}", self.describe_call(method, bci));
            }
            next = self
                .get::<Ref>(exception, &well_known::CAUSE)
                .to_option()
                .filter(|&cause| cause != exception);
            text += if next.is_some() { "\nCaused by: " } else { "\n" };
        }
        self.host.report(&text);
    }
}

/// The task of a thread from a boot image, whose `run` has been called already.
pub(crate) fn await_end_of_run() -> Pending<'static, Value> {
    Box::pin(async {
        let mut cx = Cx::new();
        let outcome = cx.answer().map(drop);
        cx.end_thread(outcome).await.map(Value::from)
    })
}
