//! The model: methods, their compilations, and the events that concern them, all linked by index.

use std::collections::HashMap;
use std::rc::Rc;

use crate::record::{
    About, AssemblyLine, Code, Collection, Counters, Description, Envelope, Frame, Frames, Guard, Happening,
    Kind, Remark, Value,
};

/// Later events are only counted. With the next two, it bounds the memory of a run that never ends.
const MAX_EVENTS: usize = 300_000;
const MAX_DECISIONS: usize = 500_000;
/// A loop enters its code again after each time slice, and an exit may be taken millions of times.
const TIMES_TOLD: u32 = 8;

#[derive(Default)]
pub struct History {
    pub description: Option<Description>,
    pub methods: Vec<Method>,
    pub compilations: Vec<Compilation>,
    /// Oldest first.
    pub events: Vec<Event>,
    pub counts: Counts,
    /// Whether some events were only counted.
    pub is_full: bool,
    /// In microseconds since the first line, as are all times.
    pub duration: u64,
    start: Option<u64>,
    decision_count: usize,
    method_indices: HashMap<(String, String), usize>,
    /// By a method's name, each installed compilation that has taken a call of it in, with the decision's position.
    pub(crate) taken_in: HashMap<String, Vec<(usize, usize)>>,
    /// What has been said of compilations that have not ended yet.
    drafts: HashMap<Draft, Work>,
    compilation_indices: HashMap<u32, usize>,
    /// By the numbers of OSR and deoptimization events.
    event_indices: HashMap<u64, usize>,
    /// How often each has had an event, and the latest that was kept.
    places: HashMap<Place, (u32, usize)>,
}

/// Whether it is for OSR, the compilation, the method and the bci.
type Place = (bool, Option<usize>, usize, u16);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub class_loads: u64,
    pub compilations: u64,
    pub wasm_bytes: u64,
    /// Code that was installed, but that the run did not have to compile.
    pub ahead_of_time: u64,
    pub declined: u64,
    pub inlined: u64,
    pub intrinsics: u64,
    pub osr_entries: u64,
    pub deoptimizations: u64,
    pub invalidations: u64,
    pub collections: u64,
}

pub struct Method {
    /// Such as `java.lang.String::length`.
    pub name: String,
    pub descriptor: String,
    pub is_library: bool,
    pub counters: Option<Counters>,
    pub events: Vec<usize>,
    pub compilations: Vec<usize>,
}

pub struct Compilation {
    pub method: usize,
    pub tier: String,
    /// The loop's bci, for OSR.
    pub entry: Option<u16>,
    pub entry_line: Option<u32>,
    pub is_installed: bool,
    /// In bytes of Wasm.
    pub size: u64,
    /// Why it was declined. For code that is installed, where it comes from if this run did not compile it.
    pub reason: Option<String>,
    /// What has led to it.
    pub trigger: Option<String>,
    /// Why calls no longer reach it.
    pub invalidation: Option<String>,
    pub event: usize,
    pub decisions: Vec<Decision>,
    /// What has become of its allocations and checks.
    pub remarks: Vec<Remark>,
    /// Each pass, with the graph's text if the pass changed it.
    pub graphs: Vec<(String, Option<String>)>,
    pub code: Option<Rc<Code>>,
    /// The machine that it is for, and the listing.
    pub assembly: Option<(String, Vec<AssemblyLine>)>,
}

/// About inlining a call, or about replacing it with an intrinsic.
pub struct Decision {
    pub is_intrinsic: bool,
    pub caller: String,
    pub bci: u16,
    pub line: Option<u32>,
    pub target: String,
    pub target_descriptor: Option<String>,
    pub is_yes: bool,
    pub reason: String,
}

pub struct Event {
    /// The VM's own, if the log has it.
    pub number: Option<u64>,
    pub time: u64,
    /// The one whose code it concerns.
    pub method: Option<usize>,
    pub compilation: Option<usize>,
    /// How often the same has happened again, without an event of its own.
    pub repeats: u64,
    pub what: What,
}

pub enum What {
    Compiled,
    Invalidated {
        tier: String,
        reason: String,
    },
    Osr {
        tier: String,
        bci: u16,
        line: Option<u32>,
        prologue: Vec<String>,
        values: Vec<Value>,
    },
    Deoptimized {
        tier: String,
        /// It may have been inlined into the event's method.
        method: usize,
        bci: u16,
        line: Option<u32>,
        instruction: Option<String>,
        reason: String,
        guard: Option<Box<Guard>>,
        frames: Option<Box<Frames>>,
        modified: Option<Box<Frame>>,
    },
    /// A call has met a second or a third class.
    Receivers {
        bci: u16,
        line: Option<u32>,
        instruction: Option<String>,
        classes: Vec<String>,
    },
    Collection(Collection),
    /// An agent has given the class of this name other code.
    Redefined(String),
}

/// An early log has no ids, and then a compilation is known by its method and tier.
#[derive(PartialEq, Eq, Hash)]
enum Draft {
    Id(u32),
    Named(usize, String),
}

#[derive(Default)]
struct Work {
    decisions: Vec<Decision>,
    remarks: Vec<Remark>,
    graphs: Vec<(String, Option<String>)>,
    code: Option<Rc<Code>>,
    assembly: Option<(String, Vec<AssemblyLine>)>,
}

impl History {
    /// The decisions about calls of a method, each with the index of its compilation.
    pub fn decisions_about<'a>(
        &'a self,
        name: &'a str,
        descriptor: &'a str,
    ) -> impl Iterator<Item = (usize, &'a Decision)> {
        self.decisions().filter(move |(_, decision)| decision.is_about(name, descriptor))
    }

    pub fn decisions(&self) -> impl Iterator<Item = (usize, &Decision)> {
        let all = self.compilations.iter().enumerate();
        all.flat_map(|(index, compilation)| {
            compilation.decisions.iter().map(move |decision| (index, decision))
        })
    }

    /// The tier that calls of a method reach at the end of the history. `None` is the interpreter.
    pub fn current_tier(&self, method: usize) -> Option<&str> {
        let counted = || self.methods[method].counters.as_ref()?.tier.as_deref();
        self.latest_code(method)
            .filter(|code| code.invalidation.is_none())
            .map(|code| &*code.tier)
            .or_else(counted)
    }

    /// Why the code before this one, for the same method or loop, was invalidated, if it was.
    pub fn invalidation_before(&self, index: usize) -> Option<&str> {
        let code = &self.compilations[index];
        let earlier = self.methods[code.method].compilations.iter().rev().filter(|&&other| other < index);
        let mut earlier = earlier.map(|&other| &self.compilations[other]);
        earlier.find(|other| other.is_installed && other.entry == code.entry)?.invalidation.as_deref()
    }

    /// Where the method's code comes from, if this run did not compile it.
    pub fn origin(&self, method: usize) -> Option<&str> {
        self.latest_code(method).filter(|code| code.invalidation.is_none())?.reason.as_deref()
    }

    fn latest_code(&self, method: usize) -> Option<&Compilation> {
        let all = self.methods[method].compilations.iter().map(|&index| &self.compilations[index]);
        all.rev().find(|code| code.is_installed && code.entry.is_none())
    }

    pub(crate) fn pass_time(&mut self, time: u64) {
        self.duration = self.duration.max(time.saturating_sub(*self.start.get_or_insert(time)));
    }

    pub(crate) fn add(&mut self, envelope: &Envelope, happening: Happening) {
        let counts = &mut self.counts;
        let is_installed = happening.installed == Some(true);
        match envelope.kind {
            Kind::Compile if is_installed && happening.reason.is_some() => counts.ahead_of_time += 1,
            Kind::Compile if is_installed => {
                counts.compilations += 1;
                counts.wasm_bytes = counts.wasm_bytes.saturating_add(happening.size.unwrap_or(0));
            }
            Kind::Compile => counts.declined += 1,
            Kind::Invalidate => counts.invalidations += 1,
            Kind::Inline => counts.inlined += u64::from(happening.inlined == Some(true)),
            Kind::Intrinsic => counts.intrinsics += u64::from(happening.used == Some(true)),
            Kind::Osr => counts.osr_entries = counts.osr_entries.saturating_add(1),
            Kind::Deopt => counts.deoptimizations = counts.deoptimizations.saturating_add(1),
            _ => {}
        }
        if !self.has_room() {
            return;
        }
        let method = self.method_index(&happening.about);
        match envelope.kind {
            Kind::Compile => self.add_compilation(envelope, method, happening),
            Kind::Invalidate => self.add_invalidation(envelope, method, happening),
            Kind::Inline | Kind::Intrinsic => {
                self.add_decision(envelope.kind == Kind::Intrinsic, method, happening)
            }
            Kind::Graph => self
                .work(method, &happening)
                .graphs
                .push((happening.pass.unwrap_or_default(), happening.text)),
            Kind::Remarks => {
                self.work(method, &happening).remarks = happening.remarks.clone().unwrap_or_default()
            }
            Kind::Receivers => {
                let Happening { bci, line, instruction, classes, .. } = happening;
                let what = What::Receivers {
                    bci: bci.unwrap_or(0),
                    line,
                    instruction,
                    classes: classes.unwrap_or_default(),
                };
                self.push(envelope, Some(method), None, what);
            }
            Kind::Assembly => self.add_assembly(method, happening),
            _ => self.add_transfer(envelope, method, happening),
        }
    }

    pub(crate) fn add_collection(&mut self, envelope: &Envelope, collection: Collection) {
        self.counts.collections += 1;
        if self.has_room() {
            self.push(envelope, None, None, What::Collection(collection));
        }
    }

    pub(crate) fn add_redefinition(&mut self, envelope: &Envelope, class: String) {
        if self.has_room() {
            self.push(envelope, None, None, What::Redefined(class));
        }
    }

    pub(crate) fn add_code(&mut self, code: Code) {
        if self.has_room() {
            let work = self.drafts.entry(Draft::Id(code.id)).or_default();
            work.code = Some(Rc::new(code));
        }
    }

    pub(crate) fn add_frames(&mut self, given: Frames) {
        if let Some(Event { what: What::Deoptimized { frames, .. }, .. }) = self.numbered(given.deopt) {
            *frames = Some(Box::new(given));
        }
    }

    pub(crate) fn add_modified_frame(&mut self, number: u64, frame: Frame) {
        if let Some(Event { what: What::Deoptimized { modified, .. }, .. }) = self.numbered(number) {
            *modified = Some(Box::new(frame));
        }
    }

    pub(crate) fn add_repeats(&mut self, number: u64, count: u64) {
        let Some(event) = self.numbered(number) else { return };
        event.repeats = event.repeats.saturating_add(count);
        let total = match event.what {
            What::Osr { .. } => &mut self.counts.osr_entries,
            _ => &mut self.counts.deoptimizations,
        };
        *total = total.saturating_add(count);
    }

    pub(crate) fn set_counters(&mut self, counters: Counters) {
        let method = self.method_index(&counters.about);
        self.methods[method].counters = Some(counters);
    }

    fn has_room(&mut self) -> bool {
        self.is_full |= self.events.len() >= MAX_EVENTS || self.decision_count >= MAX_DECISIONS;
        !self.is_full
    }

    fn numbered(&mut self, number: u64) -> Option<&mut Event> {
        Some(&mut self.events[*self.event_indices.get(&number)?])
    }

    fn method_index(&mut self, about: &About) -> usize {
        let About { method: name, descriptor, library: is_library, .. } = about;
        *self.method_indices.entry((name.into(), descriptor.into())).or_insert_with(|| {
            let is_in_jdk = || {
                ["java.", "javax.", "jdk.", "sun.", "com.sun."].iter().any(|start| name.starts_with(start))
            };
            self.methods.push(Method {
                name: name.into(),
                descriptor: descriptor.into(),
                is_library: is_library.unwrap_or_else(is_in_jdk),
                counters: None,
                events: Vec::new(),
                compilations: Vec::new(),
            });
            self.methods.len() - 1
        })
    }

    fn draft(method: usize, happening: &Happening) -> Draft {
        happening.id.map_or_else(|| Draft::Named(method, happening.tier.clone()), Draft::Id)
    }

    fn work(&mut self, method: usize, happening: &Happening) -> &mut Work {
        self.drafts.entry(History::draft(method, happening)).or_default()
    }

    /// The compilation that has ended, and that a line is about.
    fn compilation_of(
        &self,
        method: usize,
        happening: &Happening,
        fits: impl Fn(&Compilation) -> bool,
    ) -> Option<usize> {
        if let Some(id) = happening.id {
            return self.compilation_indices.get(&id).copied();
        }
        // The search is bounded, so that no log takes time by the square of its length.
        let mut latest = self.methods[method].compilations.iter().rev().take(100).copied();
        latest.find(|&index| {
            let code = &self.compilations[index];
            code.is_installed && code.tier == happening.tier && fits(code)
        })
    }

    fn add_decision(&mut self, is_intrinsic: bool, method: usize, happening: Happening) {
        self.decision_count += 1;
        self.work(method, &happening).decisions.push(Decision {
            is_intrinsic,
            caller: happening.caller.unwrap_or_default(),
            bci: happening.bci.unwrap_or(0),
            line: happening.line,
            target: happening.target.unwrap_or_default(),
            target_descriptor: happening.target_descriptor,
            is_yes: happening.inlined.or(happening.used) == Some(true),
            reason: happening.reason.unwrap_or_default(),
        });
    }

    /// It may come before its compilation's own line, or after.
    fn add_assembly(&mut self, method: usize, happening: Happening) {
        let place = match self.compilation_of(method, &happening, |code| code.entry == happening.entry) {
            Some(index) => &mut self.compilations[index].assembly,
            None => &mut self.work(method, &happening).assembly,
        };
        *place = Some((happening.target.unwrap_or_default(), happening.lines.unwrap_or_default()));
    }

    fn add_compilation(&mut self, envelope: &Envelope, method: usize, happening: Happening) {
        let Work { decisions, remarks, graphs, code, assembly } =
            self.drafts.remove(&History::draft(method, &happening)).unwrap_or_default();
        let index = self.compilations.len();
        self.compilation_indices.extend(happening.id.map(|id| (id, index)));
        self.methods[method].compilations.push(index);
        for (position, call) in decisions.iter().enumerate() {
            if call.is_yes && happening.installed == Some(true) {
                self.taken_in.entry(call.target.clone()).or_default().push((index, position));
            }
        }
        let event = self.push(envelope, Some(method), Some(index), What::Compiled);
        self.compilations.push(Compilation {
            method,
            tier: happening.tier,
            entry: happening.entry,
            entry_line: happening.line,
            is_installed: happening.installed == Some(true),
            size: happening.size.unwrap_or(0),
            reason: happening.reason,
            trigger: happening.trigger,
            invalidation: None,
            event,
            decisions,
            remarks,
            graphs,
            code,
            assembly,
        });
    }

    fn add_invalidation(&mut self, envelope: &Envelope, method: usize, happening: Happening) {
        let compilation = self.compilation_of(method, &happening, |code| code.entry == happening.entry);
        let reason = happening.reason.unwrap_or_default();
        if let Some(index) = compilation {
            self.compilations[index].invalidation = Some(reason.clone());
        }
        self.push(envelope, Some(method), compilation, What::Invalidated { tier: happening.tier, reason });
    }

    /// An OSR entry or a deoptimization.
    fn add_transfer(&mut self, envelope: &Envelope, method: usize, happening: Happening) {
        let is_osr = envelope.kind == Kind::Osr;
        // Without an id, nothing tells which code a deoptimized frame had.
        let compilation =
            self.compilation_of(method, &happening, |code| is_osr && code.entry == happening.bci);
        let Happening { tier, bci, line, prologue, values, instruction, reason, guard, .. } = happening;
        let bci = bci.unwrap_or(0);
        let (count, latest) = self.places.entry((is_osr, compilation, method, bci)).or_default();
        if *count == TIMES_TOLD {
            let event = &mut self.events[*latest];
            return event.repeats = event.repeats.saturating_add(1);
        }
        *count += 1;
        *latest = self.events.len();
        let what = match is_osr {
            true => What::Osr {
                tier,
                bci,
                line,
                prologue: prologue.unwrap_or_default(),
                values: values.unwrap_or_default(),
            },
            false => {
                let reason = reason.unwrap_or_default();
                What::Deoptimized {
                    tier,
                    method,
                    bci,
                    line,
                    instruction,
                    reason,
                    guard: guard.map(Box::new),
                    frames: None,
                    modified: None,
                }
            }
        };
        let owner = compilation.map_or(method, |index| self.compilations[index].method);
        let index = self.push(envelope, Some(owner), compilation, what);
        self.event_indices.extend(envelope.number.map(|number| (number, index)));
        if owner != method {
            self.methods[method].events.push(index);
        }
    }

    fn push(
        &mut self,
        envelope: &Envelope,
        method: Option<usize>,
        compilation: Option<usize>,
        what: What,
    ) -> usize {
        let index = self.events.len();
        self.events.push(Event {
            number: envelope.number,
            time: self.duration,
            method,
            compilation,
            repeats: 0,
            what,
        });
        if let Some(method) = method {
            self.methods[method].events.push(index);
        }
        index
    }
}

impl Decision {
    pub(crate) fn is_about(&self, name: &str, descriptor: &str) -> bool {
        self.target == name && self.target_descriptor.as_ref().is_none_or(|given| given == descriptor)
    }
}

impl Compilation {
    /// Each decision with how many inlined calls it is inside. A tier decides about a callee's calls straight after
    /// it has inlined it.
    pub fn inlining_tree(&self) -> Vec<(usize, &Decision)> {
        // Each open method, with the calls in it that have been decided.
        let mut open: Vec<(&str, Vec<&Decision>)> = Vec::new();
        let mut tree = Vec::new();
        for decision in &self.decisions {
            // In a recursion the names do not tell the levels apart, but no level has the same call twice.
            let is_same = |other: &&Decision| {
                (other.bci, other.is_intrinsic) == (decision.bci, decision.is_intrinsic)
                    && other.target == decision.target
            };
            while open.last().is_some_and(|(name, seen)| {
                *name != decision.caller || seen.iter().rev().take(100).any(is_same)
            }) {
                open.pop();
            }
            tree.push((open.len(), decision));
            if let Some(level) = open.last_mut() {
                level.1.push(decision);
            }
            if decision.is_yes && !decision.is_intrinsic {
                open.push((&decision.target, Vec::new()));
            }
        }
        tree
    }
}
