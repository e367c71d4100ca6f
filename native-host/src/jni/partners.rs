//! Which real thread runs the C of which Java thread.
//!
//! A platform thread keeps its partner for life, so C's thread-locals and the `JNIEnv` stay the same. A virtual
//! thread uses that of its carrier, to which it is pinned during the call.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use siphon_core::{Handle, LoaderId, Result, ThreadId, Vm};

use super::{Env, Runtime, lock};

/// Only the pages in use cost memory.
const STACK_SIZE: usize = 16 << 20;

#[derive(Default)]
pub struct Partners {
    by_thread: HashMap<ThreadId, Pair>,
}

struct Pair {
    /// The `java.lang.Thread`. When that has ended, another may get its `ThreadId`.
    object: Handle,
    env: Arc<Env>,
}

impl Partners {
    /// Pairs the current thread with one that C has attached.
    pub fn adopt(&mut self, vm: &mut Vm, env: Arc<Env>) {
        self.dismiss_widowed(vm);
        let object = vm.handle(vm.scheduler().thread_object(vm.current_thread()));
        self.by_thread.insert(vm.current_thread(), Pair { object, env });
    }

    /// Undoes [`adopt`](Partners::adopt).
    pub fn disown(&mut self, vm: &Vm) {
        self.by_thread.remove(&vm.current_thread());
    }

    /// A partner that is in a call stays, and waits for good.
    pub fn dismiss_all(&mut self) {
        let all = self.by_thread.drain().map(|(_, pair)| pair.env);
        for env in all.filter(|env| env.state().calls.is_empty()) {
            env.hang_up(());
        }
    }

    fn dismiss_widowed(&mut self, vm: &Vm) {
        let widowed =
            self.by_thread.extract_if(|_, pair| vm.scheduler().thread_of(pair.object.get()).is_none());
        for (_, pair) in widowed {
            pair.env.hang_up(());
        }
    }

    fn of_current_thread(&mut self, vm: &mut Vm, runtime: &Arc<Runtime>) -> Result<Arc<Env>> {
        let thread = vm.current_thread();
        let object = vm.scheduler().thread_object(vm.current_thread());
        if let Some(pair) = self.by_thread.get(&thread).filter(|pair| pair.object.get() == object) {
            return Ok(pair.env.clone());
        }
        self.dismiss_widowed(vm);
        let env =
            start(runtime).ok_or_else(|| vm.out_of_memory("unable to create a thread for native code"))?;
        self.by_thread.insert(thread, Pair { object: vm.handle(object), env: env.clone() });
        Ok(env)
    }
}

fn start(runtime: &Arc<Runtime>) -> Option<Arc<Env>> {
    let env = Env::new(runtime.clone());
    let own = env.clone();
    let partner = thread::Builder::new().name("JNI".into()).stack_size(STACK_SIZE).spawn(move || {
        Env::set_current(Some(own.clone()));
        own.obey::<()>();
        Env::set_current(None);
    });
    partner.ok().map(|_| env)
}

/// Begins a call of C on the current thread.
pub(super) fn enter(vm: &mut Vm, runtime: &Arc<Runtime>, loader: LoaderId) -> Result<Arc<Env>> {
    let env = lock(&runtime.partners).of_current_thread(vm, runtime)?;
    env.begin_call(loader);
    Ok(env)
}
