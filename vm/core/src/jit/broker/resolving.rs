//! Lookups that may have to run Java, such as a class loader's `loadClass`.
//!
//! A tier cannot wait for Java, since it may have been called from anywhere. So it gives up for now, a thread of the
//! VM's own does the loading, and then the tier is asked again.
//!
//! Invariant: each thing is tried once, so a tier is not asked again for ever.

use siphon_jit::{MethodId, Symbol, well_known};

use super::Job;
use crate::Vm;
use crate::events::Event;
use crate::ids::{CompilationId, LoaderId};
use crate::jit::answers::Refusal;
use crate::lending::Cx;
use crate::values::Ref;

/// What a tier has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::jit) enum Wish {
    Class(LoaderId, Symbol),
    /// What the instruction at this bci names in the constant pool.
    Operand(MethodId, u16),
}

impl Vm {
    /// A tier has declined. If it only waits, the request stays pending.
    pub(super) fn postpone(&mut self, job: Job, id: CompilationId, Refusal { reason, wishes }: Refusal) {
        let Some(group) = self.any_thread_group().filter(|_| !wishes.is_empty()) else {
            return self.note_failure(job, id, reason);
        };
        let mut keepers = vec![self.keep_class_of(job.request.method)];
        keepers.extend(wishes.iter().map(|&wish| match wish {
            Wish::Class(loader, _) => self.keep_loader(loader),
            Wish::Operand(method, _) => self.keep_class_of(method),
        }));
        let started = self.start_attached(group, "Compiler's resolver", move |mut cx| async move {
            let _keepers = keepers;
            for wish in wishes {
                cx.grant(wish).await;
            }
            let unit = cx.broker.unit(job.request);
            unit.is_pending = false;
            let cause = unit.cause.expect("each job has a cause");
            cx.enqueue(job, cause);
            Ok(())
        });
        if started.is_err() {
            return self.note_failure(job, id, reason);
        }
        self.emit_about(
            id,
            Event::CompileFailure { request: job.request, tier: self.broker.tier_name(job.tier), reason },
        );
    }

    pub(super) fn any_thread_group(&self) -> Option<Ref> {
        let field = |object: Ref, name: Symbol| self.get::<Ref>(object, &name).to_option();
        let mut objects =
            self.scheduler.threads().filter_map(|thread| self.scheduler.thread_object(thread).to_option());
        objects.find_map(|object| field(field(object, well_known::HOLDER)?, well_known::GROUP))
    }
}

impl Cx {
    /// An error is for the program to meet, if it ever needs the same.
    async fn grant(&mut self, wish: Wish) {
        let _ = match wish {
            Wish::Class(loader, name) => self.find_class(loader, name.as_str()).await.map(drop),
            Wish::Operand(method, bci) => self.resolve_instruction(method, bci).await,
        };
        self.broker.tried_wishes.insert(wish);
    }
}
