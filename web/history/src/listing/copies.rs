//! Tells which call a piece of inlined code was made for. A method that is inlined twice has two *copies*.
//!
//! An early log does not tell copies apart, and nor does every tier. Then a method has one, which belongs to all its calls.

use std::collections::HashMap;

use super::{Origin, instruction_origin};
use crate::Compilation;
use crate::record::Code;

/// It bounds the work for any log.
const MAX_CALLS_TO_COPY: usize = 100;

#[derive(Default)]
pub(super) struct Copies {
    /// For each, the calls that lead to it from the compiled method.
    calls: Vec<Vec<Origin>>,
    /// `None` if there is one copy for each method.
    places: Option<Places>,
}

#[derive(Default)]
struct Places {
    by_node: HashMap<u32, usize>,
    /// A start, an end and a copy, in ascending order.
    by_offset: Vec<(u32, u32, usize)>,
}

impl Copies {
    pub fn of(compilation: &Compilation, code: &Code) -> Copies {
        if code.calls.is_empty() {
            return Copies::one_for_each_method(compilation, code);
        }
        let mut calls = Vec::<Vec<Origin>>::new();
        let mut places = Places::default();
        for (copy, call) in code.calls.iter().enumerate() {
            let outer = call.inside.and_then(|outer| calls.get(outer)).into_iter().flatten().copied();
            let own = instruction_origin(code, call.caller, call.bci);
            calls.push(own.into_iter().chain(outer).take(MAX_CALLS_TO_COPY).collect());
            places.by_node.extend(call.nodes.iter().map(|&node| (node, copy)));
            places.by_offset.extend(call.wasm.iter().map(|&(start, end)| (start, end, copy)));
        }
        places.by_offset.sort_unstable();
        Copies { calls, places: Some(places) }
    }

    /// A tier decides about a call before the calls inside it, so a caller's list is there when its callee needs it.
    fn one_for_each_method(compilation: &Compilation, code: &Code) -> Copies {
        let mut positions = HashMap::<&str, Vec<usize>>::new();
        for (position, method) in code.methods.iter().enumerate() {
            positions.entry(&method.about.method).or_default().push(position);
        }
        let named = |name: &str| positions.get(name).into_iter().flatten().copied().take(MAX_CALLS_TO_COPY);
        let mut calls = vec![Vec::<Origin>::new(); code.methods.len()];
        for decision in compilation.decisions.iter().filter(|call| call.is_yes && !call.is_intrinsic) {
            let is_callee = |&position: &usize| {
                position > 0 && decision.is_about(&decision.target, &code.methods[position].about.descriptor)
            };
            let (Some(caller), Some(callee)) =
                (named(&decision.caller).next(), named(&decision.target).find(is_callee))
            else {
                continue;
            };
            for call in
                instruction_origin(code, caller, decision.bci).into_iter().chain(calls[caller].clone())
            {
                if calls[callee].len() < MAX_CALLS_TO_COPY && !calls[callee].contains(&call) {
                    calls[callee].push(call);
                }
            }
        }
        Copies { calls, places: None }
    }

    /// Adds the copy to the origin of a node, or of the Wasm at an offset.
    pub fn place(&self, origin: Origin, offset: Option<u32>) -> Origin {
        let Some(Places { by_node, by_offset }) = &self.places else {
            return Origin { copy: Some(origin.method), ..origin };
        };
        let around = |offset: u32| {
            let &(_, end, copy) = by_offset[..by_offset.partition_point(|range| range.0 <= offset)].last()?;
            (offset < end).then_some(copy)
        };
        let of_node = origin.node.and_then(|node| by_node.get(&node).copied());
        Origin { copy: of_node.or_else(|| around(offset?)), ..origin }
    }

    pub fn calls_to(&self, origin: Origin) -> &[Origin] {
        origin.copy.and_then(|copy| self.calls.get(copy)).map_or(&[], Vec::as_slice)
    }
}
