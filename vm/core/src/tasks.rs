//! Tasks: Rust code that calls Java.
//!
//! Loading a class or linking a call site runs Java, which may block, and the host stack may be dropped at any
//! call. So such code is an `async fn`. It has a frame on the Java stack, and its future waits in the thread
//! while the Java that it called runs above that frame.
//!
//! Invariant: a thread's tasks and its task frames are in the same order.

mod calls;
mod waiting;

use std::task::{Context, Poll, Waker};

use siphon_jit::MethodId;

use crate::Vm;
use crate::lending::{Cx, Pending};
use crate::threads::{Control, Link};
use crate::values::{Result, Rooted, Throw, Thrown, Value};

impl Vm {
    /// Puts a task on top of the current thread. Its result goes to the frame below.
    pub(crate) fn spawn<F>(&mut self, task: impl FnOnce(Cx) -> F) -> Control
    where
        F: Future<Output = Result<Value>> + Send + 'static,
    {
        let memory = self.memory;
        self.scheduler.thread_mut().push_task(memory, Box::pin(task(Cx::new())));
        Control::Resume
    }

    /// Throws from the top frame.
    pub(crate) fn raise(&mut self, throw: Throw) -> Control {
        match *throw.0 {
            Thrown::Object(exception) => Control::Throw(exception.get()),
            Thrown::Retry => Control::Resume,
            Thrown::Described { .. } => {
                self.spawn(|mut cx| async move { Err(cx.exception_object(throw).await.into()) })
            }
        }
    }

    /// Runs the top task until it ends, calls Java or blocks.
    pub(crate) fn poll_task(&mut self, control: Control) -> Control {
        let answer = match control {
            Control::Return(value) => Ok(value),
            Control::Throw(exception) => Err(self.throw(exception)),
            Control::Resume | Control::Unwound => Ok(Value::Void),
        };
        let tasks = &mut self.scheduler.thread_mut().tasks;
        tasks.answer = Some(answer);
        let task = tasks.waiting.pop().expect("a task frame has a task");
        match self.lend_to_task(|| poll(task)) {
            Progress::Ended(result) => {
                self.scheduler.thread_mut().stack.top -= Link::SIZE;
                result.map_or_else(|throw| self.raise(throw), Control::Return)
            }
            Progress::Suspended(task) => {
                let tasks = &mut self.scheduler.thread_mut().tasks;
                tasks.waiting.push(task);
                match tasks.request.take() {
                    Some((method, arguments)) => self.push_call(method, &arguments),
                    None => Control::Resume,
                }
            }
        }
    }

    fn push_call(&mut self, method: MethodId, arguments: &[Rooted]) -> Control {
        if let Err(overflow) = self.make_room(self.scheduler.thread().stack.top_address()) {
            return self.raise(overflow);
        }
        let frame = self.scheduler.thread().stack.top_address();
        let values = || arguments.iter().map(Value::from);
        assert!(
            values().filter_map(Value::kind).eq(self[method].argument_kinds()),
            "{} cannot be called with {:?}",
            self.method_name(method),
            Vec::from_iter(values())
        );
        let end = values().fold(frame, |slot, value| value.to_slot(self.memory, slot));
        self.scheduler.set_top_frame(end + Link::SIZE, Link::Entry(self[method].record));
        Control::Resume
    }
}

enum Progress {
    Ended(Result<Value>),
    Suspended(Pending<'static, Value>),
}

/// A task that ends is dropped here, so that its `Cx` gives the VM back in time.
fn poll(mut task: Pending<'static, Value>) -> Progress {
    match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Progress::Ended(result),
        Poll::Pending => {
            assert!(!Cx::is_any_in_use(), "a task may await only what its Cx gives it");
            Progress::Suspended(task)
        }
    }
}

impl Cx {
    /// Hands control to the driver, and gives its answer.
    pub(crate) async fn suspend(&mut self) -> Result<Value> {
        self.give_back();
        let mut is_woken = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut is_woken, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        self.answer()
    }

    pub(crate) fn answer(&mut self) -> Result<Value> {
        self.scheduler.thread_mut().tasks.answer.take().expect("a task is woken with an answer")
    }
}
