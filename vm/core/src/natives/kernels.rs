//! Kernels: natives that stand in for methods of the library only because they are faster.
//!
//! Invariant: the bytecode would give the same result. So a kernel gives way to an agent's code, and may decline.

use siphon_jit::MethodId;

use super::{ClassNatives, Natives};
use crate::Vm;
use crate::ids::NativeId;
use crate::interpreter::Op;
use crate::threads::Link;
use crate::values::{Throw, Thrown};

#[derive(Default)]
pub(super) struct Kernels {
    classes: Vec<&'static str>,
    declined: Vec<MethodId>,
}

impl Natives {
    /// Like [`class`](Self::class), for one whose methods with bytecode are replaced only for speed.
    pub fn kernels(&mut self, class: &'static str) -> &mut ClassNatives {
        self.kernels.classes.push(class);
        self.class(class)
    }
}

impl Vm {
    /// For a kernel that is no task to return as its error, before it has had any effect. The method's bytecode then
    /// runs, for this call and all later ones.
    pub fn decline_kernel(&mut self) -> Throw {
        let top = self.scheduler.thread().stack.top_address();
        let Link::Native(record) = Link::below(self.memory, top) else { panic!("only a kernel can decline") };
        let method = self.method_at(record);
        assert!(self.is_kernel(method), "only a kernel can decline");
        let entry = self.interpreter.entry(&self[method]);
        self.natives.bound.free(NativeId::from_u32(entry.y()));
        self.natives.kernels.declined.push(method);
        entry.set_op(Op::EnterFirst);
        Throw(Box::new(Thrown::Retry))
    }

    /// Counts a native's work against the time slice. The thread's next poll acts on it.
    pub fn charge_work(&mut self, ticks: u32) {
        self.scheduler.spend_ticks(ticks);
    }

    pub(super) fn does_kernel_give_way(&self, method: MethodId) -> bool {
        self.is_kernel(method)
            && (self[method].is_rewritten || self.natives.kernels.declined.contains(&method))
    }

    fn is_kernel(&self, method: MethodId) -> bool {
        let method = &self[method];
        !method.access_flags.is_native() && self.natives.kernels.classes.contains(&&*self[method.class].name)
    }
}
