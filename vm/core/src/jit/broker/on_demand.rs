//! Compiling a method because a program asks for it, hot or not.

use siphon_jit::{MethodId, Request};

use super::{Broker, CompileCause, Job};
use crate::Vm;
use crate::ids::TierId;
use crate::lending::Cx;
use crate::values::{Result, Throw};

/// What stands for no tier.
const INTERPRETER: &str = "interpreter";

/// A stack that grows deoptimizes its frames, so it gets this much room before the new code runs.
const STACK_ROOM: u32 = 256 << 10;

impl Cx {
    /// Installs one tier's code for a method, or with `interpreter` removes the code. False if the tier is off or
    /// declines, or if the method has no bytecode or may not be compiled.
    pub async fn compile(&mut self, method: MethodId, tier_name: &str) -> Result<bool> {
        let _keeps_method = self.keep_class_of(method);
        let request = Request::whole(method);
        self.wake_code(request);
        if tier_name == INTERPRETER {
            self.run_compiler(true);
            if let Some(id) = self.broker.installed(request) {
                self.invalidate(id, "the program asked for the interpreter".into());
            }
            return Ok(true);
        }
        let Some(tier) = self.broker.tier_named(tier_name)? else { return Ok(false) };
        let class = self[method].class;
        self.link(class).await?;
        let has_bytecode = self.prepare(method).is_ok() && self.interpreter.is_prepared(&self[method]);
        if !has_bytecode || !self.may_compile(method) {
            return Ok(false);
        }
        self.resolve_instructions(method).await?;
        let top = self.scheduler.thread().stack.top;
        self.grow_stack(top + STACK_ROOM);
        // What is under way might be installed after this.
        self.run_compiler(true);
        self.broker.unit(request).is_demanded = true;
        self.enqueue(Job { request, tier }, CompileCause::Demand);
        self.run_compiler(true);
        // The tier may be waiting for a class, or be written in Java. One of those cannot wait for itself.
        while self.broker.unit(request).is_pending
            && !self.scheduler.runs_favoured()
            && !self.errands.are_given_up()
        {
            self.await_turn().await;
            self.run_compiler(true);
        }
        Ok(self.tier_of(method) == tier_name)
    }
}

impl Broker {
    /// `None` if the options leave it out.
    fn tier_named(&self, name: &str) -> Result<Option<TierId>> {
        let names: Vec<&str> = self.all_tiers.iter().map(|tier| tier.name()).collect();
        if !names.contains(&name) {
            let names = [&[INTERPRETER], &names[..]].concat().join(", ");
            return Err(Throw::illegal_argument(format!(
                "there is no tier called \"{name}\"; choose from: {names}"
            )));
        }
        Ok(self.tiers.keys().find(|&tier| self.tier_name(tier) == name))
    }
}

impl Vm {
    /// The tier whose code a call of this method runs, or `interpreter`.
    pub fn tier_of(&self, method: MethodId) -> &'static str {
        self.installed_tier(Request::whole(method)).map_or(INTERPRETER, |tier| self.broker.tier_name(tier))
    }
}
