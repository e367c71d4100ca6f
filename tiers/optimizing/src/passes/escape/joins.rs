//! Objects that meet where paths join, as the old and the new `z` do in a loop with `z = z.times(z).plus(c)`.
//!
//! If a block's parameter only ever gets new objects of one class, and each jump hands its object over for good, then
//! nobody can tell that object from a copy. So the jumps pass its fields instead, and the block starts by making the
//! copy. That leaves objects which meet no others, and the rest of the pass removes them all.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Cfg, Class, Exit, Graph, Node, Op, Place, Value};
use crate::lowering::Liveness;
use crate::passes::blocks::remove_parameter;

/// One value that a jump passes, and the parameter that gets it.
struct Handover {
    from: Block,
    to: Block,
    object: Value,
    parameter: Value,
}

/// The parameters that only get new objects, each with their one class.
pub fn parameter_classes(graph: &Graph, cfg: &Cfg) -> FxHashMap<Value, Class> {
    let class_of = |classes: &FxHashMap<Value, Class>, value: Value| match graph[value].op {
        Op::New(class) => Some(class),
        _ => classes.get(&value).copied(),
    };
    // A loop's parameter may get itself, so each is taken to be like its first argument until another is not.
    let mut classes = FxHashMap::default();
    let mut handovers = handovers(graph, cfg);
    handovers.retain(|handover| {
        let is_first = cfg.predecessors[handover.to][0] == handover.from;
        classes.extend(
            class_of(&classes, handover.object).filter(|_| is_first).map(|class| (handover.parameter, class)),
        );
        classes.contains_key(&handover.parameter)
    });
    while let Some(odd) = handovers.iter().find(|handover| {
        classes
            .get(&handover.parameter)
            .is_some_and(|&class| class_of(&classes, handover.object) != Some(class))
    }) {
        classes.remove(&odd.parameter);
    }
    classes
}

/// Gives the copies, which have no state, and so must not stay.
pub(super) fn separate(graph: &mut Graph, cfg: &Cfg) -> Vec<Value> {
    let mut classes = parameter_classes(graph, cfg);
    if classes.is_empty() {
        return Vec::new();
    }
    let handovers = handovers(graph, cfg);
    let kept = must_stay(graph, cfg, &handovers, &classes);
    classes.retain(|parameter, _| !kept.contains(parameter));
    let fields = stored_fields(graph, cfg, &classes);

    let mut copies = Vec::new();
    for &block in &cfg.order {
        for index in (0..graph[block].parameters.len()).rev() {
            let object = graph[block].parameters[index];
            let Some(&class) = classes.get(&object) else { continue };
            let mut start = vec![object];
            for &(_, place) in fields.iter().filter(|field| field.0 == class) {
                let kind = place.basic_type().kind();
                for &from in &cfg.predecessors[block] {
                    let passed = graph[from].exit.arguments()[index];
                    let field = graph.append(
                        from,
                        Node::new(Op::Load(place), &[passed], Some(kind), graph[passed].origin),
                    );
                    graph[from].exit.passed().push(field);
                }
                let field = graph.add_parameter(block, kind);
                start.push(graph.nodes.push(Node::new(
                    Op::Store(place),
                    &[object, field],
                    None,
                    graph[object].origin,
                )));
            }
            remove_parameter(graph, cfg, block, index);
            graph[object].op = Op::New(class);
            graph[block].body.splice(..0, start);
            copies.push(object);
        }
    }
    copies
}

/// In the order of the blocks that they lead to.
fn handovers(graph: &Graph, cfg: &Cfg) -> Vec<Handover> {
    let jumps = cfg.order.iter().flat_map(|&to| cfg.predecessors[to].iter().map(move |&from| (from, to)));
    let passed = |(from, to): (Block, Block)| {
        let pairs = graph[from].exit.arguments().iter().zip(&graph[to].parameters);
        pairs.map(move |(&object, &parameter)| Handover { from, to, object, parameter })
    };
    jumps.flat_map(passed).collect()
}

/// The values that are needed as objects, with all that meet them.
fn must_stay(
    graph: &Graph,
    cfg: &Cfg,
    handovers: &[Handover],
    classes: &FxHashMap<Value, Class>,
) -> FxHashSet<Value> {
    let mut kept = FxHashSet::default();
    for block in cfg.order.iter().map(|&block| &graph[block]) {
        for node in block.body.iter().map(|&value| &graph[value]) {
            let is_access = matches!(node.op, Op::Load(Place::Field(..)) | Op::Store(Place::Field(..)));
            kept.extend(node.arguments.iter().skip(is_access.into()));
        }
        kept.extend(block.exit.arguments().iter().filter(|_| !matches!(block.exit, Exit::Jump(..))));
    }
    let (between, others): (Vec<_>, Vec<_>) =
        handovers.iter().partition(|handover| classes.contains_key(&handover.parameter));
    kept.extend(others.iter().map(|handover| handover.object));

    let liveness = Liveness::of(graph, cfg);
    for &&Handover { from, to, object, .. } in &between {
        let is_used_later =
            liveness.on_entry[to].contains(object.index()) && !graph[to].parameters.contains(&object);
        if is_used_later
            || graph[from].exit.arguments().iter().filter(|&&passed| passed == object).count() > 1
        {
            kept.insert(object);
        }
    }
    while let Some(handover) =
        between.iter().find(|handover| kept.contains(&handover.object) != kept.contains(&handover.parameter))
    {
        kept.extend([handover.object, handover.parameter]);
    }
    kept
}

/// The fields that new objects are given, each with the object's class. All others are zero.
fn stored_fields(graph: &Graph, cfg: &Cfg, classes: &FxHashMap<Value, Class>) -> Vec<(Class, Place)> {
    let mut fields = Vec::new();
    for node in cfg.order.iter().flat_map(|&block| &graph[block].body).map(|&value| &graph[value]) {
        let Op::Store(place) = node.op else { continue };
        let object = node.arguments[0];
        let class =
            if let Op::New(class) = graph[object].op { Some(class) } else { classes.get(&object).copied() };
        fields.extend(class.map(|class| (class, place)).filter(|field| !fields.contains(field)));
    }
    fields
}
