//! Gives each value a home, and lets values that are never live together share one.
//!
//! In SSA form that takes no search: going through the blocks in order and taking the first free home uses as few as
//! possible (Hack, "Register Allocation for Programs in SSA Form", 2007).

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;
use siphon_jit::Signature;
use wasm_encoder::ValType;

use super::liveness::{Liveness, members};
use crate::ir::{Cfg, Graph, Value};

#[derive(Default)]
pub struct Homes {
    /// By home.
    pub types: Vec<ValType>,
    offsets: Vec<u32>,
    pub frame_size: u32,
    assigned: SecondaryMap<Value, usize>,
}

impl Homes {
    pub fn assign(graph: &Graph, cfg: &Cfg, liveness: &Liveness) -> Homes {
        let mut homes = Homes::default();
        for &block in &cfg.order {
            let mut live = liveness.on_entry[block].clone();
            for parameter in &graph[block].parameters {
                live.remove(parameter.index());
            }
            for &parameter in &graph[block].parameters {
                homes.take_free(graph, parameter, &live);
                live.insert(parameter.index());
            }
            live.clone_from(&liveness.on_entry[block]);
            for &value in &graph[block].body {
                liveness.step(value, &mut live);
                if graph[value].kind.is_some() {
                    homes.take_free(graph, value, &live);
                }
            }
        }
        homes
    }

    pub fn of(&self, value: Value) -> usize {
        self.assigned[value]
    }

    pub fn offset(&self, value: Value) -> u32 {
        self.offsets[self.of(value)]
    }

    fn take_free(&mut self, graph: &Graph, value: Value, live: &FixedBitSet) {
        let mut is_taken = FixedBitSet::with_capacity(self.types.len());
        is_taken.extend(members(live).filter(|&other| other != value).map(|other| self.of(other)));
        let kind = graph.kind(value);
        let (value_type, size) = match graph.lanes(value) {
            Some(_) => (ValType::V128, 0),
            None => (Signature::value_type(kind), 4 * u32::from(kind.slots())),
        };
        self.assigned[value] =
            is_taken.zeroes().find(|&home| self.types[home] == value_type).unwrap_or_else(|| {
                let offset = self.frame_size.next_multiple_of(size.max(4));
                self.offsets.push(offset);
                self.frame_size = offset + size;
                self.types.push(value_type);
                self.types.len() - 1
            });
    }
}
