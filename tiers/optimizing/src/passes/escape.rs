//! Escape analysis and scalar replacement: an object that only this code ever sees is never allocated.
//!
//! Its fields become SSA values, and its locking goes. States may still mention it. There it becomes a *virtual*
//! object, which deoptimization builds if it is ever needed. The analysis ignores the order of the code, and is
//! effective all the same, because the rare paths on which objects escape have become guards.

pub(super) mod joins;

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use siphon_classfile::{BasicType, Kind};
use siphon_jit::Fate;
use siphon_layout::array;

use crate::ir::{Block, Cfg, Exit, Graph, Node, Op, Origin, Place, Replacements, Shape, State, Value};

pub const MAX_LENGTH: i64 = 16;

/// An object, and an offset in it.
type Field = (Value, u32);
/// A field that is absent has its default value.
type Fields = BTreeMap<Field, (BasicType, Value)>;

struct Replacer<'a> {
    graph: &'a mut Graph,
    cfg: Cfg,
    objects: FxHashSet<Value>,
    replacements: Replacements,
    /// At the end of each block.
    fields: SecondaryMap<Block, Fields>,
    /// The fields for which each loop header has got parameters.
    carried: FxHashMap<Block, Vec<Field>>,
    /// No store comes between two nodes with the same state, so each state is rewritten once.
    states: FxHashMap<State, State>,
}

pub fn run(graph: &mut Graph) {
    // Code after a cast that is sure to fail would give an object the fields of another class.
    super::branches::remove_impossible_paths(graph);
    let cfg = Cfg::of(graph);
    let copies = joins::separate(graph, &cfg);
    let objects = confined_objects(graph, &cfg);
    if objects.is_empty() {
        return;
    }
    graph.notes.gone.extend(objects.iter().map(|&object| (object, (Fate::Removed, "it does not escape"))));
    let order = cfg.order.clone();
    let (replacements, fields, carried, states) = Default::default();
    let mut replacer = Replacer { graph, cfg, objects, replacements, fields, carried, states };
    for block in order {
        replacer.replace_in(block);
    }
    replacer.replacements.apply(graph);
    // They were no allocations of the program's, so no remark is to speak of them.
    for copy in copies {
        graph[copy].op = Op::Parameter;
    }
}

fn confined_objects(graph: &Graph, cfg: &Cfg) -> FxHashSet<Value> {
    // ANCHOR: confined
    let mut objects = FxHashSet::default();
    for &block in &cfg.order {
        for &value in &graph[block].body {
            let node = &graph[value];
            let is_harmless = matches!(node.op, Op::Lock | Op::Unlock) || field_of(graph, node).is_some();
            for used in node.arguments.iter().skip(is_harmless.into()) {
                objects.remove(used);
            }
            if matches!(node.op, Op::New(_) | Op::Box(..)) || small_length(graph, value).is_some() {
                objects.insert(value);
            }
        }
        for used in graph[block].exit.arguments() {
            objects.remove(used);
        }
    }
    // ANCHOR_END: confined
    // Locking a box may lock one from the cache, which others can see.
    for value in
        cfg.order.iter().flat_map(|&block| &graph[block].body).filter(|&&value| graph[value].op == Op::Lock)
    {
        objects.retain(|&object| {
            object != graph[*value].arguments[0] || !matches!(graph[object].op, Op::Box(..))
        });
    }
    objects
}

fn small_length(graph: &Graph, array: Value) -> Option<u32> {
    let Op::NewArray(..) = graph[array].op else { return None };
    graph
        .bits(graph[array].arguments[0])
        .filter(|length| (0..=MAX_LENGTH).contains(length))
        .map(|length| length as u32)
}

/// What a load or a store touches, if that is certain.
pub fn field_of(graph: &Graph, node: &Node) -> Option<(Field, BasicType)> {
    let (Op::Load(place) | Op::Store(place)) = node.op else { return None };
    let offset = match place {
        Place::Field(_, _, offset) => matches!(graph[node.arguments[0]].op, Op::New(_)).then_some(offset)?,
        Place::Element(element) => {
            let index = u32::try_from(graph.bits(node.arguments[1])?).ok()?;
            (index < small_length(graph, node.arguments[0])?)
                .then(|| array::ELEMENTS + index * element.size())?
        }
    };
    Some(((node.arguments[0], offset), place.basic_type()))
}

impl Replacer<'_> {
    fn replace_in(&mut self, block: Block) {
        let mut fields = self.fields_on_entry(block);
        for value in std::mem::take(&mut self.graph[block].body) {
            let node = self.graph[value].clone();
            let is_on_confined = node.arguments.first().is_some_and(|object| self.objects.contains(object));
            match field_of(self.graph, &node) {
                _ if self.objects.contains(&value) => fields.retain(|field, _| field.0 != value),
                Some((field, basic_type)) if is_on_confined && matches!(node.op, Op::Load(_)) => {
                    let known = self.value_of(&fields, field, basic_type);
                    self.replacements.insert(value, known);
                }
                Some((field, basic_type)) if is_on_confined => {
                    _ = fields.insert(field, (basic_type, node.arguments[node.arguments.len() - 1]))
                }
                // A lock or an unlock.
                _ if is_on_confined => {}
                _ => {
                    self.graph[value].state = node.state.map(|state| self.rewrite_state(state, &fields));
                    self.graph[block].body.push(value);
                }
            }
        }
        if let Exit::Jump(header, _) = self.graph[block].exit {
            let carried = self.carried.get(&header).into_iter().flatten();
            self.graph[block].exit.passed().extend(carried.map(|field| fields[field].1));
        }
        self.fields[block] = fields;
    }

    fn value_of(&mut self, fields: &Fields, field: Field, basic_type: BasicType) -> Value {
        fields.get(&field).map_or_else(|| self.graph.constant(basic_type.kind(), 0), |entry| entry.1)
    }

    /// Adds a parameter for each field that may differ by the way in. The dead ones go later.
    fn fields_on_entry(&mut self, block: Block) -> Fields {
        let mut sources = self.cfg.predecessors[block].clone();
        let Some(mut fields) = sources.first().map(|&first| self.fields[first].clone()) else {
            return Fields::new();
        };
        let mut varying: BTreeMap<Field, BasicType> = BTreeMap::new();
        if self.cfg.is_header(block) {
            let repeated = self.cfg.loop_at(block);
            let is_variant = repeated.variants(self.graph);
            let stores = repeated
                .nodes(self.graph)
                .map(|value| &self.graph[value])
                .filter(|node| matches!(node.op, Op::Store(_)));
            varying.extend(
                stores
                    .filter_map(|node| field_of(self.graph, node))
                    .filter(|&((object, _), _)| self.objects.contains(&object) && !is_variant[object]),
            );
            self.carried.insert(block, varying.keys().copied().collect());
            sources.truncate(1);
        } else if sources.len() > 1 {
            let all = sources.iter().flat_map(|&source| &self.fields[source]);
            let differs = |&(field, entry): &(&Field, &(BasicType, Value))| {
                sources.iter().any(|&source| self.fields[source].get(field) != Some(entry))
            };
            varying.extend(all.filter(differs).map(|(&field, entry)| (field, entry.0)));
        }
        for (field, basic_type) in varying {
            for &source in &sources {
                let value = self.fields[source]
                    .get(&field)
                    .map_or_else(|| self.graph.constant(basic_type.kind(), 0), |entry| entry.1);
                self.graph[source].exit.passed().push(value);
            }
            fields.insert(field, (basic_type, self.graph.add_parameter(block, basic_type.kind())));
        }
        fields
    }

    fn rewrite_state(&mut self, state: State, fields: &Fields) -> State {
        let graph = &mut *self.graph;
        let objects = &self.objects;
        *self.states.entry(state).or_insert_with(|| {
            if !graph.state_values(state).iter().any(|value| objects.contains(value)) {
                return state;
            }
            graph.map_state(state, &mut |graph, object| {
                objects.contains(&object).then(|| virtual_object(graph, object, fields))
            })
        })
    }
}

fn virtual_object(graph: &mut Graph, object: Value, fields: &Fields) -> Value {
    let own = fields
        .range((object, 0)..=(object, u32::MAX))
        .map(|(field, &(basic_type, value))| ((field.1, basic_type), value));
    let ((fields, values), cache): ((Vec<_>, Vec<_>), _) = match graph[object].op {
        Op::Box(_, basic_type, offset, cache) => {
            ((vec![(offset, basic_type)], vec![graph[object].arguments[0]]), cache)
        }
        _ => (own.unzip(), None),
    };
    let class = graph[object].op.allocated_class().expect("the object was to be allocated").id;
    graph.shapes.push(Shape { class, length: small_length(graph, object).unwrap_or(0), fields, cache });
    graph.nodes.push(Node::new(
        Op::Virtual(graph.shapes.len() as u32 - 1),
        &values,
        Some(Kind::Reference),
        Origin::default(),
    ))
}
