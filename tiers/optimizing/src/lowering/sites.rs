//! Sites: telling the VM where a state's values are, and the code that puts them there.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use siphon_emit::Label;
use siphon_jit::{ClassTest, FrameState, Guard, Location, Reason, Resume, Site, VirtualObject};

use super::liveness::members;
use super::{Lowering, Places};
use crate::ir::{Op, State, Value};

impl Lowering<'_, '_> {
    /// A site for a node's state. `kept` is what the code will load from the frame afterwards.
    pub(super) fn site(&mut self, node: Value, resume: Resume, kept: &[Value]) -> u32 {
        let state = self.graph[node].state.expect("the node has a state");
        let origin = self.graph[node].origin;
        if !self.descriptions.contains_key(&state) {
            self.descriptions.insert(state, self.describe(state));
        }
        let mut site = self.descriptions[&state].clone();
        site.resume = resume;
        site.origin = Some((self.graph.scopes[usize::from(origin.scope)].method, origin.bci));
        site.references = kept
            .iter()
            .filter(|&&value| self.is_reference(value))
            .map(|&value| self.homes.offset(value))
            .collect();
        site.guard = self.describe_guard(node).map(Box::new);
        self.vm.add_site(site)
    }

    /// A block that deoptimizes at a node's state. Nodes that have the same values to store share that code.
    pub(super) fn exit(&mut self, node: Value, reason: Reason) -> Label {
        let site = self.site(node, Resume::Reexecute(reason), &[]);
        let mut unstored =
            self.liveness.in_state[self.graph[node].state.expect("the node has a state")].clone();
        unstored.retain(|value| !self.places.in_frame.contains(value.index()));
        let shared = self.exits.get(&unstored).copied().unwrap_or_else(|| {
            self.aside(|lowering| {
                for &value in &unstored {
                    lowering.store(value);
                }
                lowering.frame.leave_at(&mut lowering.asm, lowering.site.into());
            })
        });
        self.exits.insert(unstored, shared);
        let local = self.site;
        // A constant is never live, and needs no storing.
        match self.graph.tested_object(node).filter(|object| self.live.contains(object.index())) {
            Some(object) => self.aside(|lowering| {
                lowering.store(object);
                lowering.asm.word(site).set(local).jump(shared);
            }),
            None => self.asm.aside(|asm| asm.word(site).set(local).jump(shared)),
        }
    }

    /// Stores all that is live. The engine would have to keep it somewhere during a call anyway.
    pub(super) fn store_live(&mut self) -> Vec<Value> {
        let live: Vec<Value> = members(&self.live).collect();
        for &value in &live {
            self.store(value);
        }
        live
    }

    /// After a call on a rare path, loads what the common path has in locals.
    pub(super) fn restore(&mut self, common: &Places) {
        self.places.in_local.clear();
        let wanted: Vec<Value> = self.live.intersection(&common.in_local).map(Value::new).collect();
        for value in wanted {
            self.load(value);
        }
    }

    fn describe_guard(&self, node: Value) -> Option<Guard> {
        let Op::Guard(expected, _) = self.graph[node].op else { return None };
        let class_test = self.graph.tested_object(node).map(|object| ClassTest {
            classes: self.graph.tested_classes(node, self.vm),
            is_negated: !expected,
            object: self.locate(object, &mut Vec::new(), &mut FxHashMap::default()),
        });
        Some(Guard { check: *self.graph.notes.checks.get(&node)?, node: node.as_u32(), class_test })
    }

    fn describe(&self, state: State) -> Site {
        let mut objects = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut locate = |value: Value| self.locate(value, &mut objects, &mut numbers);
        let frames = self.graph.frames(state).map(|frame| FrameState {
            method: frame.method,
            bci: frame.bci,
            values: frame.values.iter().map(|&(slot, value)| (slot, locate(value))).collect(),
        });
        let mut frames: Vec<FrameState> = frames.collect();
        frames.reverse();
        let mut site = Site::new(self.frame.size(), Resume::AfterCall, frames);
        site.locks = self.graph[state].locks.iter().map(|&object| locate(object)).collect();
        site.objects = objects;
        site
    }

    fn locate(
        &self,
        value: Value,
        objects: &mut Vec<VirtualObject>,
        numbers: &mut FxHashMap<Value, u16>,
    ) -> Location {
        let kind = self.graph.kind(value);
        match self.graph[value].op {
            Op::Constant(bits) => Location::Constant { bits, kind },
            Op::Root(root) => Location::Root(root),
            Op::Virtual(_) if let Some(&number) = numbers.get(&value) => Location::Object(number),
            Op::Virtual(shape) => {
                let shape = &self.graph.shapes[shape as usize];
                let fields = shape.fields.iter().zip(&self.graph[value].arguments);
                let fields = fields
                    .map(|(&(offset, basic_type), &field)| {
                        (offset, basic_type, self.locate(field, objects, numbers))
                    })
                    .collect();
                objects.push(VirtualObject {
                    class: shape.class,
                    length: shape.length,
                    fields,
                    cache: shape.cache,
                });
                Location::Object(*numbers.entry(value).or_insert(objects.len() as u16 - 1))
            }
            _ => Location::Frame { offset: self.homes.offset(value), kind },
        }
    }
}
