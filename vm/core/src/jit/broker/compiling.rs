//! From a job to a module: a tier writes each function at once, and the engine compiles them in the background.
//!
//! Nothing tells the VM that the engine has finished. It looks at each tick, and whenever a job is added.

use std::rc::Rc;

use siphon_jit::{Compiled, Helper, Request, Signature, parse_size};
use siphon_layout::{Address, method};

use super::{CompileCause, Job};
use crate::Vm;
use crate::classes::EntryPoint;
use crate::code::{Batch, CodeMap, Compilation, Health, Holdings};
use crate::events::{Assembly, AssemblyLine, Event};
use crate::host::MachineInstruction;
use crate::ids::CompilationId;
use crate::jit::answers::{Answers, Work};
use crate::values::Result;

impl Vm {
    pub(in crate::jit) fn enqueue(&mut self, job: Job, cause: CompileCause) {
        if self.is_never_entered(job.request)
            || !self.has_room_for_code()
            || !self.broker.make_pending(job.request, cause)
        {
            return;
        }
        if self.broker.tiers[job.tier].runs_java() {
            return self.add_errand(job);
        }
        self.broker.add_job(job);
        self.advance_compiler();
    }

    /// Installs what the engine has finished, and gives it more. Without background compilation, finishes all.
    pub(crate) fn advance_compiler(&mut self) {
        self.run_compiler(!self.options.background_compilation);
    }

    /// With `waits`, it returns only when no job is left but those that wait for Java.
    pub(super) fn run_compiler(&mut self, waits: bool) {
        while self.broker.is_active {
            // No more Java is compiled until the engine has taken what there is.
            let has_drafts = self.has_finished_drafts();
            if !self.take_back_module(waits || has_drafts) {
                return;
            }
            if has_drafts {
                self.submit_draft();
                continue;
            }
            let jobs = self.broker.take_jobs();
            if jobs.is_empty() {
                return;
            } else if self.has_room_for_code() {
                let mut batch = Batch::default();
                for job in jobs {
                    self.compile_job(job, &mut batch);
                }
                self.submit_module(batch);
            } else {
                for job in jobs {
                    self.broker.unit(job.request).is_pending = false;
                }
            }
        }
    }

    /// Says whether the engine is free for another module.
    fn take_back_module(&mut self, waits: bool) -> bool {
        if self.worlds.other_broker().is_some_and(|other| other.submitted.is_some()) {
            return self.in_other_world(|vm| vm.take_back_module(waits));
        }
        if self.broker.submitted.is_some() {
            let Some(outcome) = self.engine.finish(waits) else { return false };
            self.finish_module(outcome);
        }
        true
    }

    /// The batch has the functions of the open module.
    pub(super) fn submit_module(&mut self, batch: Batch) {
        if self.code.open_compilations().is_empty() {
            return self.code.abandon_module();
        }
        self.broker.submitted = Some(batch.new_adapters.clone());
        let (module, offsets) = batch.encode();
        self.code.note_encoding(module.len(), offsets);
        if self.options.print_wasm && !self.watch.is_muted {
            self.report_wasm(&module);
        }
        if self.options.print_assembly && !self.watch.is_muted {
            self.report_assembly(&module);
        }
        self.engine.submit(module, self.code.table.size());
    }

    /// Has the tier write the function, and adds that to the batch. `None` if the tier declines.
    pub(super) fn compile_job(&mut self, job: Job, batch: &mut Batch) -> Option<CompilationId> {
        let id = self.code.next_compilation();
        let mut work = self.begin_work(job, id);
        let compiler = self.broker.tiers[job.tier].clone();
        let started = self.uptime();
        let outcome = (Answers { vm: self, batch, work: &mut work }).run(&*compiler);
        self.watch.compile_time += self.uptime() - started;
        match outcome {
            Ok((compiled, map)) => {
                self.add_compilation(job, batch);
                self.add_function(id, &work, compiled, map, batch);
                Some(id)
            }
            Err(refusal) => {
                self.postpone(job, id, refusal);
                None
            }
        }
    }

    pub(super) fn begin_work(&mut self, job: Job, id: CompilationId) -> Work {
        self.watch.begin_compilation(id);
        self.stepping.forget(id);
        Work::new(self, job, id, self.next_version(job))
    }

    fn next_version(&self, job: Job) -> u32 {
        let previous = self.broker.installed(job.request).map(|old| &self.code[old]);
        let is_revision = self.compile_cause(job.request) == Some(CompileCause::Receivers);
        previous.filter(|old| old.tier == job.tier).map_or(0, |old| old.version + u32::from(!is_revision))
    }

    /// Adds a compilation to the open module, with its place in the table. It has no function yet.
    pub(super) fn add_compilation(&mut self, job: Job, batch: &mut Batch) -> CompilationId {
        let Job { request, tier } = job;
        let result = self[request.method].result_kind;
        // Calls of the method must not reach the code for a loop.
        let record =
            if request.osr_bci.is_some() { self.osr_record(request) } else { self[request.method].record };
        let signature = self.signature_of(request);
        let adapter = batch.need_adapters(&mut self.code.table, &signature) + 1;
        let table_index = self.code.table.reserve_entry();
        self.code.add_compilation(Compilation {
            request,
            tier,
            tier_name: self.broker.tier_name(tier),
            table_index,
            entry_point: EntryPoint { adapter, record, frame_size: 0, result },
            size: 0,
            map: CodeMap::default(),
            copied: Vec::new(),
            is_from_image: false,
            is_for_plug_ins: self.broker.is_for_plug_ins,
            is_faster_interpreted: false,
            version: self.next_version(job),
            health: Health::default(),
            holdings: Holdings::default(),
            watched: Vec::new(),
        })
    }

    pub(super) fn add_function(
        &mut self,
        id: CompilationId,
        work: &Work,
        compiled: Compiled,
        map: CodeMap,
        batch: &mut Batch,
    ) {
        self.code.complete(id, &compiled, map);
        self.code[id].holdings = work.take_holdings();
        self.code[id].health.has_unlinked_handler = work.has_unlinked_handler;
        self.code[id].copied = work.copied.take();
        self.code[id].watched = work.watched.clone();
        let Compilation { request, table_index, .. } = self.code[id];
        batch.add(self.code_name(id), compiled, &self.signature_of(request), table_index);
    }

    fn signature_of(&self, request: Request) -> Signature {
        let method = &self[request.method];
        let mut signature = Signature::of(&method.descriptor, !method.access_flags.is_static());
        if request.osr_bci.is_some() {
            // It takes its values from the interpreter's frame.
            signature.parameters.clear();
        }
        signature
    }

    fn osr_record(&mut self, request: Request) -> Address {
        *self.broker.unit(request).osr_record.get_or_insert_with(|| {
            let record =
                self.classes.allocate_metadata(self.classes.arena_of(request.method), method::SIZE, 16);
            self.memory.write(record + method::ID, request.method.as_u32());
            record
        })
    }

    /// The engine has instantiated the open module, or has found it invalid.
    fn finish_module(&mut self, outcome: Result<(), String>) {
        let new_adapters = self.broker.submitted.take().unwrap_or_default();
        let mut compilations = self.code.open_compilations().to_vec();
        compilations.retain(|&id| !self.code[id].health.is_orphan);
        if let Err(reason) = outcome {
            self.code.abandon_module();
            return self.blame_for_invalid_module(&compilations, &reason);
        }
        self.code.close_module(!new_adapters.is_empty());
        for (signature, index) in new_adapters {
            self.code.table.note_installed_adapters(signature, index);
        }
        for id in compilations {
            self.install(id);
        }
    }

    /// If there are several suspects, each is compiled again by itself.
    fn blame_for_invalid_module(&mut self, compilations: &[CompilationId], reason: &str) {
        let job_of = |&id: &CompilationId| Job { request: self.code[id].request, tier: self.code[id].tier };
        let [culprit] = compilations else {
            return self.broker.suspects.extend(compilations.iter().rev().map(job_of));
        };
        let job = job_of(culprit);
        // Unlike declining, this is a mistake, so it is told unasked.
        let tier = self.broker.tier_name(job.tier);
        let method = self.qualified_name(job.request.method);
        let author = offset_in(reason).and_then(|offset| self.code[*culprit].map.author(offset));
        if author.is_none_or(|author| self.errands.blamed.insert(author)) {
            let place = author.map(|(method, bci)| format!("\tat {}\n", self.describe_call(method, bci)));
            let place = place.unwrap_or_default();
            self.host.report(&format!(
                "Siphon warning: the {tier} tier's Wasm for {method} is invalid: {reason}\n{place}"
            ));
        }
        self.note_failure(job, *culprit, format!("its Wasm is invalid: {reason}"));
    }

    /// The tier is not asked about the request again, nor are those above it.
    pub(super) fn note_failure(&mut self, job: Job, id: CompilationId, reason: String) {
        let unit = self.broker.unit(job.request);
        unit.is_pending = false;
        unit.ceiling = Some(job.tier);
        self.emit_about(
            id,
            Event::CompileFailure { request: job.request, tier: self.broker.tier_name(job.tier), reason },
        );
    }

    /// `-XX:+PrintWasm`: the open module as text, or under `-XX:+HideLibrary` the program's functions in it.
    fn report_wasm(&mut self, module: &[u8]) {
        let methods = self.code.open_compilations().iter().map(|&id| self.code[id].request.method);
        let is_shown: Vec<bool> = methods.map(|method| !self.is_hidden_from_print(method)).collect();
        if !is_shown.contains(&true) {
            return;
        }
        let mut text = self.engine.disassemble(module);
        let starts_function = |line: &str| line.trim_start().starts_with("(func ");
        if self.options.hide_library {
            // The compilations are the module's first functions, in order.
            let lines: Vec<&str> =
                text.split_inclusive('\n').skip_while(|line| !starts_function(line)).collect();
            let functions = lines.chunk_by(|_, next| !starts_function(next)).zip(is_shown);
            text = functions.filter(|&(_, is_shown)| is_shown).map(|(lines, _)| lines.concat()).collect();
        }
        self.emit(Event::Wasm { text });
    }

    /// `-XX:+PrintAssembly`: the engine's machine code for each method of the open module, traced back to the bytecode.
    fn report_assembly(&mut self, module: &[u8]) {
        let mut code = match self.engine.machine_code(module, self.options.assembly_target) {
            Ok(Some(code)) => code,
            // That the Wasm is invalid is told when the engine comes to install it.
            Ok(None) => return,
            Err(reason) => {
                self.options.print_assembly = false;
                return self.host.report(&format!("Siphon warning: ignoring -XX:+PrintAssembly: {reason}\n"));
            }
        };
        for (function, id) in (Helper::ALL.len() as u32..).zip(self.code.open_compilations().to_vec()) {
            let Compilation { request, tier_name, ref map, .. } = self.code[id];
            let line = |MachineInstruction { address, text, module_offset }| AssemblyLine {
                address,
                text,
                offset: module_offset.and_then(|offset| offset.checked_sub(map.module_offset)),
                origin: module_offset.and_then(|offset| map.origin(offset)),
            };
            let lines = code.functions.remove(&function).into_iter().flatten().map(line).collect();
            let assembly = Assembly { request, tier: tier_name, target: code.target, lines };
            self.emit_about(id, Event::Assembly(Rc::new(assembly)));
        }
    }
}

/// The offset in the module at which an engine has found a mistake. Each words that in its own way.
fn offset_in(reason: &str) -> Option<u32> {
    let (_, rest) = ["at offset ", "@+", "at byte "].iter().find_map(|words| reason.rsplit_once(words))?;
    let digits = rest.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
    parse_size(digits)?.try_into().ok()
}
