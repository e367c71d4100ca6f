//! The guards of a compilation, as its last graph has them.

use siphon_log::graph::numbered;

use crate::graph::Line;
use crate::listing::{Origin, final_blocks, instruction_origin};
use crate::record::Code;
use crate::{Compilation, Event, History, What};

/// An early log does not say which guard has failed, and many may be alike.
const MAX_SUSPECTS: usize = 8;

/// Each guard that is left: its method, where it is in that, and when it fails.
pub fn descriptions(compilation: &Compilation) -> Vec<(&str, Origin, &str)> {
    let Some(code) = compilation.code.as_deref() else { return Vec::new() };
    let mut guards: Vec<_> =
        lines(compilation).iter().filter_map(|line| describe(code, line.node?)).collect();
    guards.dedup();
    guards
}

/// The text of the guard that has failed in a deoptimization, after that of its condition.
pub fn failed(history: &History, event: &Event) -> Vec<String> {
    let What::Deoptimized { method, bci, reason, guard, .. } = &event.what else { return Vec::new() };
    let Some(compilation) = event.compilation.map(|index| &history.compilations[index]) else {
        return Vec::new();
    };
    let Some(code) = compilation.code.as_deref() else { return Vec::new() };
    let is_suspect = |node: u32| match guard {
        Some(guard) => guard.node == node,
        None => describe(code, node).is_some_and(|(name, origin, note)| {
            name == history.methods[*method].name && origin.bci == Some(*bci) && note == reason
        }),
    };
    let lines = lines(compilation);
    let mut texts = Vec::new();
    for guard in lines.iter().filter(|line| line.node.is_some_and(is_suspect)).take(MAX_SUSPECTS) {
        let condition = guard.text.split(' ').nth(1).and_then(|word| numbered('v', word));
        let condition = lines.iter().find(|line| condition.is_some() && line.node == condition);
        texts.extend(condition.into_iter().chain([guard]).map(|line| line.text.clone()));
    }
    texts
}

fn lines(compilation: &Compilation) -> Vec<Line> {
    final_blocks(compilation).into_iter().flat_map(|block| block.lines).collect()
}

fn describe(code: &Code, node: u32) -> Option<(&str, Origin, &str)> {
    let (_, method, bci, note) = &code.nodes[code.nodes.binary_search_by_key(&node, |entry| entry.0).ok()?];
    Some((
        &code.methods.get(*method)?.about.method,
        instruction_origin(code, *method, *bci)?,
        note.as_deref()?,
    ))
}
