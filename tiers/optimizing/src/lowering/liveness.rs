//! Which values are live where. A value is live until its last use, and a state uses all that it mentions.
//! A guard that tests a class also uses the object, so that the VM can say which class has failed the test.

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;

use crate::ir::{Block, Cfg, Graph, Op, State, Value};

pub struct Liveness {
    /// With the block's parameters, if they are used.
    pub on_entry: SecondaryMap<Block, FixedBitSet>,
    /// What each state mentions, in order and once each.
    pub in_state: SecondaryMap<State, Vec<Value>>,
    /// The values that each node is the last to use. One that is never used dies at its own node.
    deaths: SecondaryMap<Value, Vec<Value>>,
}

pub fn members(set: &FixedBitSet) -> impl Iterator<Item = Value> {
    set.ones().map(Value::new)
}

impl Liveness {
    pub fn of(graph: &Graph, cfg: &Cfg) -> Liveness {
        let empty = FixedBitSet::with_capacity(graph.nodes.len());
        let mut liveness = Liveness {
            on_entry: SecondaryMap::with_default(empty),
            in_state: SecondaryMap::new(),
            deaths: SecondaryMap::new(),
        };
        for state in
            cfg.order.iter().flat_map(|&block| &graph[block].body).filter_map(|&value| graph[value].state)
        {
            if liveness.in_state[state].is_empty() {
                liveness.in_state[state] = graph.state_values(state);
                liveness.in_state[state].sort_unstable();
                liveness.in_state[state].dedup();
            }
        }
        while cfg.order.iter().rev().filter(|&&block| liveness.update(graph, block)).count() > 0 {}
        liveness
    }

    /// Turns the set before a node into that after it.
    pub fn step(&self, value: Value, live: &mut FixedBitSet) {
        live.insert(value.index());
        for dead in &self.deaths[value] {
            live.remove(dead.index());
        }
    }

    /// Says whether the block's entry has changed.
    fn update(&mut self, graph: &Graph, block: Block) -> bool {
        let has_home = |value: &&Value| !matches!(graph[**value].op, Op::Constant(_) | Op::Root(_));
        let mut live = FixedBitSet::with_capacity(graph.nodes.len());
        for &target in graph[block].exit.targets() {
            live.union_with(&self.on_entry[target]);
            for parameter in &graph[target].parameters {
                live.remove(parameter.index());
            }
        }
        live.extend(graph[block].exit.arguments().iter().filter(has_home).map(|value| value.index()));
        for &value in graph[block].body.iter().rev() {
            let deaths = &mut self.deaths[value];
            deaths.clear();
            deaths.extend((!live.contains(value.index())).then_some(value));
            live.remove(value.index());
            let in_state = graph[value].state.map_or(&[][..], |state| &self.in_state[state]);
            let tested = graph.tested_object(value);
            deaths.extend(
                super::addresses::operands(graph, value)
                    .0
                    .iter()
                    .chain(&tested)
                    .filter(has_home)
                    .chain(in_state)
                    .filter(|used| !live.put(used.index())),
            );
        }
        let has_changed = live != self.on_entry[block];
        self.on_entry[block] = live;
        has_changed
    }
}
