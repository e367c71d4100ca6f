//! The line between a Java thread and its partner. Each side asks, and does the other's errands until it has its
//! answer. So the calls nest as they would on one stack.
//!
//! An answer mostly comes within microseconds, so the VM waits for it. If C takes long, the Java thread blocks as
//! for input, and the partner rings the doorbell when it has something to say.
//!
//! Invariant: the two sides send by turns.

use std::any::Any;
use std::pin::Pin;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use siphon_core::{Cx, ThreadId};

use super::Env;
use super::mailbox::Mailbox;

/// How long the VM waits for C before it runs other threads.
const PATIENCE: Duration = Duration::from_millis(1);

type Answer = Box<dyn Any + Send>;
pub type Task<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

enum Message<Errand> {
    Errand(Errand),
    Answer(Answer),
}

type ErrandForC = Box<dyn FnOnce() -> Answer + Send>;
type ErrandForVm = Box<dyn for<'a> FnOnce(&'a mut Cx, &'a Env) -> Task<'a, Answer> + Send>;

#[derive(Default)]
pub struct Line {
    to_c: Mailbox<Message<ErrandForC>>,
    to_vm: Mailbox<Message<ErrandForVm>>,
    /// Set while the VM waits for the partner. Whichever side clears it decides whether the doorbell is needed.
    is_vm_listening: AtomicBool,
    thread: AtomicU32,
}

/// The VM's side.
impl Env {
    pub async fn run_in_c<T: Any + Send>(
        &self,
        cx: &mut Cx,
        errand: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        open(self.converse(cx, Message::Errand(Box::new(|| Box::new(errand())))).await)
    }

    /// Answers the partner, and does its errands until it says goodbye.
    pub async fn serve(&self, cx: &mut Cx, answer: impl Any + Send) {
        self.converse(cx, Message::Answer(Box::new(answer))).await;
    }

    /// Answers the partner for the last time.
    pub fn hang_up(&self, answer: impl Any + Send) {
        self.line.to_c.send(Message::Answer(Box::new(answer)));
    }

    async fn converse(&self, cx: &mut Cx, mut message: Message<ErrandForC>) -> Answer {
        loop {
            cx.offer_turn().await;
            self.line.thread.store(cx.current_thread().as_u32(), SeqCst);
            self.line.is_vm_listening.store(true, SeqCst);
            self.line.to_c.send(message);
            match self.listen(cx).await {
                Message::Answer(answer) => return answer,
                Message::Errand(errand) => message = Message::Answer(errand(cx, self).await),
            }
        }
    }

    async fn listen(&self, cx: &mut Cx) -> Message<ErrandForVm> {
        let Line { to_vm, is_vm_listening, .. } = &self.line;
        if let Some(message) = to_vm.receive_within(PATIENCE) {
            return message;
        }
        if !is_vm_listening.swap(false, SeqCst) {
            return to_vm.receive();
        }
        loop {
            cx.await_io().await;
            if let Some(message) = to_vm.receive_within(Duration::ZERO) {
                return message;
            }
        }
    }
}

/// The partner's side.
impl Env {
    pub fn run_in_vm<T: Any + Send>(
        &self,
        errand: impl for<'a> FnOnce(&'a mut Cx, &'a Env) -> Task<'a, T> + Send + 'static,
    ) -> T {
        self.tell_vm(Message::Errand(Box::new(|cx, env| {
            Box::pin(async move { Box::new(errand(cx, env).await) as Answer })
        })));
        self.obey()
    }

    pub fn say_goodbye(&self) {
        self.tell_vm(Message::Answer(Box::new(())));
    }

    /// Does the VM's errands until it gives an answer.
    pub fn obey<T: Any>(&self) -> T {
        loop {
            match self.line.to_c.receive() {
                Message::Answer(answer) => return open(answer),
                Message::Errand(errand) => self.tell_vm(Message::Answer(errand())),
            }
        }
    }

    fn tell_vm(&self, message: Message<ErrandForVm>) {
        let thread = ThreadId::from_u32(self.line.thread.load(SeqCst));
        let is_heard = self.line.is_vm_listening.swap(false, SeqCst);
        self.line.to_vm.send(message);
        if !is_heard {
            self.runtime.doorbell.ring(thread);
        }
    }
}

fn open<T: Any>(answer: Answer) -> T {
    *answer.downcast().expect("an answer has the type of its errand")
}
