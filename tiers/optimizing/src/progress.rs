//! One compilation, a pass at a time. Between two calls anything may happen, so a pass can be written in Java.

use siphon_jit::{Compiled, CompilerInterface, Declined, FlagValue, Request};

use crate::ir::{Graph, Schedule, verify};
use crate::reports::{self, PassReporter};
use crate::{Pass, builder, lowering, passes, remarks};

/// A graph on its way from the builder to Wasm.
pub struct Progress {
    /// As the latest pass has left it.
    pub graph: Graph,
    request: Request,
    reporter: PassReporter,
    disabled_passes: Vec<String>,
    /// Whether the verifier runs after each pass, and names the one that has broken the graph.
    is_verified: bool,
    before: Option<Schedule>,
}

impl Progress {
    /// Builds the graph.
    pub fn begin(
        vm: &mut CompilerInterface,
        request: Request,
        is_verified: bool,
    ) -> Result<Progress, Declined> {
        let graph = builder::build(vm, request)?;
        let mut disabled_passes = match vm.flag("DisablePass") {
            Some(FlagValue::Names(names)) => names,
            _ => Vec::new(),
        };
        for (flag, pass) in [("DoEscapeAnalysis", passes::ESCAPE), ("UseSuperWord", passes::VECTORIZE)] {
            disabled_passes.extend((!passes::is_on(vm, flag)).then(|| pass.name.into()));
        }
        let reporter = PassReporter::new(&graph, vm);
        let mut progress = Progress { graph, request, reporter, disabled_passes, is_verified, before: None };
        progress.run(vm, &Pass { name: "builder", run: |_, _| {} })?;
        Ok(progress)
    }

    /// Runs a pass, unless `-XX:DisablePass` names it.
    pub fn run(&mut self, vm: &mut CompilerInterface, pass: &Pass) -> Result<(), Declined> {
        if self.begin_pass(pass.name, self.is_verified) {
            (pass.run)(&mut self.graph, &|class, supertype| vm.is_subtype(class, supertype));
            self.end_pass(vm, pass.name).map_err(|fault| vm.mistake(fault))?;
        }
        Ok(())
    }

    /// For a pass that the caller runs itself. False if `-XX:DisablePass` names it.
    pub fn begin_pass(&mut self, name: &str, is_verified: bool) -> bool {
        let is_enabled = self.disabled_passes.iter().all(|disabled| disabled != name);
        self.before = (is_enabled && is_verified).then(|| Schedule::of(&self.graph));
        is_enabled
    }

    /// The error says which rule the pass has broken.
    pub fn end_pass(&mut self, vm: &mut CompilerInterface, name: &'static str) -> Result<(), String> {
        self.reporter.report(&self.graph, vm, name);
        let Some(before) = self.before.take() else { return Ok(()) };
        verify(&self.graph)
            .and_then(|()| before.verify_moves(&self.graph))
            .map_err(|fault| format!("after the pass \"{name}\", {fault}"))
    }

    /// Writes the Wasm.
    pub fn finish(self, vm: &mut CompilerInterface) -> Compiled {
        self.reporter.finish(&self.graph, vm);
        if vm.wants_remarks() {
            let has_analyzed_escapes = self.disabled_passes.iter().all(|name| name != passes::ESCAPE.name);
            vm.report_remarks(remarks::of(&self.graph, vm, has_analyzed_escapes));
        }
        let (compiled, marks) = lowering::lower(&self.graph, vm, self.request);
        reports::report_lowering(&self.graph, vm, &marks);
        compiled
    }
}
