//! Chooses what the flags that print show of the events, so that it fits on a screen.
//!
//! A loop enters its code again after each time slice, and an exit may be taken millions of times. So the first is
//! printed, and the rest are counted until their code is invalidated or the VM ends.

use std::collections::{BTreeMap, HashSet};

use siphon_core::{Event, Vm};

use crate::description::{self, stamped, words};

/// It must hear every event of a run.
#[derive(Default)]
pub struct Printer {
    /// Whether a collection gets a second line, with the spaces.
    shows_generations: bool,
    /// The numbers of those that `-XX:+HideLibrary` does not hide.
    shown_compilations: HashSet<u32>,
    /// By compilation, how often each line has been held back.
    repeats: BTreeMap<Option<u32>, BTreeMap<String, u64>>,
}

impl Printer {
    /// `shows_generations` gives each collection a second line, with the spaces.
    pub fn new(shows_generations: bool) -> Printer {
        Printer { shows_generations, ..Printer::default() }
    }

    /// The lines to print now. `is_wanted` says whether a flag asks for events of this kind.
    pub fn hear(&mut self, vm: &Vm, event: &Event, is_wanted: bool) -> Vec<String> {
        if !is_wanted && self.repeats.is_empty() {
            return Vec::new();
        }
        let compilation = vm.heard_compilation();
        let ended = match event {
            Event::Invalidate { .. } => self.repeats.remove(&compilation).into_iter().collect(),
            Event::Exit { .. } => std::mem::take(&mut self.repeats).into_values().collect(),
            _ => Vec::new(),
        };
        let repeats = ended.into_iter().flatten().filter(|&(_, count)| count > 0);
        let mut lines: Vec<String> =
            repeats.map(|(words, count)| stamped(vm, &again(&words, count))).collect();
        if is_wanted && !self.is_hidden(vm, event) {
            let words = words(vm, event);
            if !matches!(event, Event::Osr { .. } | Event::Deoptimize { .. })
                || self.is_news(compilation, &words)
            {
                lines.push(stamped(vm, &words));
                lines.extend(description::generations(vm).filter(|_| self.shows_generations));
            }
        }
        lines
    }

    fn is_news(&mut self, compilation: Option<u32>, words: &str) -> bool {
        let counts = self.repeats.entry(compilation).or_default();
        *counts.entry(words.into()).and_modify(|count| *count += 1).or_default() == 0
    }

    fn is_hidden(&mut self, vm: &Vm, event: &Event) -> bool {
        let is_hidden = |method| vm.is_hidden_from_print(method);
        match *event {
            Event::Remarks { ref remarks, .. } => {
                !remarks.iter().any(|remark| description::is_printed(vm, remark))
            }
            _ if !vm.options().hide_library => false,
            Event::ClassLoad { class } | Event::ClassUnload { class } => !vm.is_program_class(class),
            Event::Compile { request, .. } => {
                self.shown_compilations.extend(vm.heard_compilation().filter(|_| !is_hidden(request.method)));
                is_hidden(request.method)
            }
            Event::CompileFailure { request, .. }
            | Event::Invalidate { request, .. }
            | Event::Graph { request, .. } => is_hidden(request.method),
            Event::Assembly(ref assembly) => is_hidden(assembly.request.method),
            Event::Inline { caller, target, .. } => is_hidden(caller) && is_hidden(target),
            Event::Intrinsic { caller, .. } => is_hidden(caller),
            // The library's code may be inlined in the program's, and the other way round.
            Event::Osr { method, .. } | Event::Deoptimize { method, .. } => {
                is_hidden(method)
                    && vm.heard_compilation().is_none_or(|id| !self.shown_compilations.contains(&id))
            }
            _ => false,
        }
    }
}

fn again(words: &str, count: u64) -> String {
    format!("{words}, {count} more time{}", if count == 1 { "" } else { "s" })
}
