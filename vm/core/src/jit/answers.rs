//! The VM's answers to a tier, for the length of one compilation.
//!
//! `siphon-jit` has the list of questions, and says what each means.

mod constants;
mod output;
mod questions;
mod words;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use siphon_jit::{
    Assumption, ClassId, Compiled, Declined, InlinedCall, MethodId, NodeOrigin, Output, ReceiverSamples,
    Request, SourceMark, Tier,
};

use self::constants::Constants;
use super::broker::{Job, Wish};
use super::whereabouts;
use crate::Vm;
use crate::bridge::Signed;
use crate::code::{Batch, CodeMap, Holdings};
use crate::events::{CodeReport, Event, Question};
use crate::ids::{ArenaId, CompilationId, TierId};
use crate::values::Result;

pub(super) struct Answers<'a> {
    pub vm: &'a mut Vm,
    pub batch: &'a mut Batch,
    pub work: &'a mut Work,
}

/// What one compilation has asked and told so far. For a tier in Java it outlasts many [`Answers`].
pub(super) struct Work {
    request: Request,
    tier: TierId,
    compilation: CompilationId,
    /// How many compilations by the same tier this one replaces, one after the other. An invalidation starts the count again.
    version: u32,
    constants: Constants,
    holdings: RefCell<Holdings>,
    assumptions: Vec<Assumption>,
    /// The classes from whose methods the code may have copied.
    pub copied: RefCell<Vec<ClassId>>,
    pub watched: Vec<ReceiverSamples>,
    wishes: Vec<Wish>,
    /// Whether the tier has asked about one.
    heeds_breakpoints: Cell<bool>,
    /// Whether the tier has asked in vain which class a handler catches.
    pub has_unlinked_handler: bool,
    notes: Notes,
}

/// A tier has declined. If it has wishes, it may do better once they have been granted.
pub(super) struct Refusal {
    pub reason: String,
    pub wishes: Vec<Wish>,
}

/// What is gathered for those who watch.
#[derive(Default)]
struct Notes {
    /// Whether they want everything, and not just the code of intrinsics.
    is_whole: bool,
    /// The calls that intrinsics have replaced.
    intrinsic_calls: Vec<(MethodId, u16)>,
    source_map: Vec<SourceMark>,
    nodes: Vec<NodeOrigin>,
    inlined_calls: Vec<InlinedCall>,
    questions: RefCell<Vec<Question>>,
}

impl Work {
    pub fn new(vm: &Vm, job: Job, compilation: CompilationId, version: u32) -> Work {
        Work {
            notes: Notes { is_whole: vm.wants_details_of(job.request.method), ..Notes::default() },
            request: job.request,
            tier: job.tier,
            compilation,
            version,
            constants: Constants::default(),
            holdings: RefCell::default(),
            assumptions: Vec::new(),
            copied: RefCell::default(),
            watched: Vec::new(),
            wishes: Vec::new(),
            heeds_breakpoints: Cell::new(false),
            has_unlinked_handler: false,
        }
    }

    pub fn take_holdings(&self) -> Holdings {
        self.holdings.take()
    }

    /// Whether the classes that have been loaded meanwhile have left its assumptions true.
    pub fn is_still_right(&self, vm: &Vm) -> bool {
        self.assumptions.iter().all(|&assumption| vm.classes.holds(assumption))
    }
}

impl Answers<'_> {
    /// Has the tier compile the request.
    pub fn run(mut self, tier: &dyn Tier) -> Result<(Compiled, CodeMap), Refusal> {
        let request = self.work.request;
        self.note_position(request.method, request.osr_bci.unwrap_or(0));
        let outcome = tier.compile(&mut self, request);
        whereabouts::leave_tier();
        self.conclude(outcome.map(|compiled| Signed { compiled, authors: Vec::new() }))
    }

    /// The tier has answered. If it has made code, that depends on its assumptions from now on.
    pub fn conclude(mut self, outcome: Result<Signed, Declined>) -> Result<(Compiled, CodeMap), Refusal> {
        let Signed { compiled, authors } = self.accept(outcome).inspect_err(|_| {
            for root in self.work.take_holdings().roots {
                self.vm.heap.roots.remove(root);
            }
        })?;
        self.report_code(&compiled);
        self.note_method(self.work.request.method);
        for &assumption in &self.work.assumptions {
            match assumption {
                Assumption::UniqueMethod { resolved, target, .. } => {
                    self.note_method(resolved);
                    self.note_method(target);
                }
                Assumption::Implementor { implementor, .. } => self.note_use(implementor),
            }
            let (Assumption::UniqueMethod { class, .. } | Assumption::Implementor { interface: class, .. }) =
                assumption;
            self.note_use(class);
            self.vm.code.depend(self.work.compilation, assumption);
        }
        Ok((compiled, CodeMap::new(&self.work.notes.source_map, &authors)))
    }

    fn accept(&mut self, outcome: Result<Signed, Declined>) -> Result<Signed, Refusal> {
        match outcome {
            Ok(_) if self.would_miss_breakpoint(self.work.request.method) => {
                let reason = "it has a breakpoint, at which this tier cannot stop".into();
                Err(Refusal { reason, wishes: Vec::new() })
            }
            Ok(signed) => Ok(signed),
            Err(Declined(reason)) => Err(Refusal { reason, wishes: std::mem::take(&mut self.work.wishes) }),
        }
    }

    /// The tier is being told an address in the class's arena, or something that leads to one.
    fn note_use(&self, class: ClassId) {
        self.note_arena(self.vm[class].arena);
    }

    /// The code names the method, or has some of its code, and so must go when that is redefined.
    fn note_method(&self, method: MethodId) {
        self.note_use(self.vm[method].class);
        self.note_arena(self.vm.arena_of(method));
        let mut copied = self.work.copied.borrow_mut();
        if !copied.contains(&self.vm[method].class) {
            copied.push(self.vm[method].class);
        }
    }

    fn note_arena(&self, arena: ArenaId) {
        let arenas = &mut self.work.holdings.borrow_mut().arenas;
        if arena != ArenaId::PERMANENT && !arenas.contains(&arena) {
            arenas.push(arena);
        }
    }

    /// The plug-ins' own code is made by tiers that are trusted.
    fn checks_tier(&self) -> bool {
        self.vm.options.check_tiers && !self.vm.broker.is_for_plug_ins
    }

    fn would_miss_breakpoint(&self, method: MethodId) -> bool {
        if self.work.heeds_breakpoints.get() || !self.vm.keeps_variables(method) {
            return false;
        }
        let mut instructions = self.vm.body_of(method).into_iter().flat_map(|body| body.code.instructions());
        instructions.any(|(bci, _)| self.vm.has_breakpoint(method, bci))
    }

    fn tier_name(&self) -> &'static str {
        self.vm.broker.tier_name(self.work.tier)
    }

    fn wish(&mut self, wish: Wish, subject: &str) -> Result<(), Declined> {
        if self.vm.broker.has_tried(wish) {
            return Ok(());
        }
        self.work.wishes.push(wish);
        Err(Declined(format!("it waits for {subject} to be resolved")))
    }

    fn report_code(&mut self, compiled: &Compiled) {
        let Notes { is_whole, intrinsic_calls, source_map, nodes, inlined_calls, questions } =
            &mut self.work.notes;
        if !(*is_whole || !intrinsic_calls.is_empty() && self.vm.watch.keeps_details) {
            return;
        }
        let last_at_each_offset =
            source_map.chunk_by(|one, next| one.offset == next.offset).filter_map(<[_]>::last);
        let is_wanted =
            |mark: &SourceMark| *is_whole || mark.origin.is_some_and(|at| intrinsic_calls.contains(&at));
        let mut marks: Vec<SourceMark> = last_at_each_offset
            .map(
                |&mark| if is_wanted(&mark) { mark } else { SourceMark { origin: None, node: None, ..mark } },
            )
            .collect();
        marks.dedup_by_key(|mark| (mark.origin, mark.node));
        let mut assumptions = Vec::new();
        for assumption in &self.work.assumptions {
            if !assumptions.contains(assumption) {
                assumptions.push(*assumption);
            }
        }
        let report = CodeReport {
            request: self.work.request,
            tier: self.vm.broker.tier_name(self.work.tier),
            is_whole: *is_whole,
            wasm: compiled.function.clone().into_raw_body(),
            source_map: marks,
            nodes: std::mem::take(nodes),
            inlined_calls: std::mem::take(inlined_calls),
            assumptions,
            questions: questions.take(),
        };
        self.vm.emit_about(self.work.compilation, Event::Code(Rc::new(report)));
    }
}
