//! Makes the vector for each node of a [`Plan`].
//!
//! An invariant is the same in each lane. A reduction keeps one total for each lane, and combines them after the loop.
//!
//! Invariant: the first lane is the iteration with the lowest counter, whichever way the loop counts.

use rustc_hash::FxHashMap;
use siphon_classfile::{BasicType, Kind, Operator};

use super::plan::{Plan, combination, lanewise};
use crate::ir::{Exit, Graph, Lanewise, Loop, Node, Op, Value};
use crate::passes::counted_loop::{CountedLoop, Induction};
use crate::passes::cursor::Cursor;
use crate::passes::main_loop::MainLoop;

struct Widener<'a> {
    graph: &'a mut Graph,
    counted: &'a CountedLoop,
    plan: &'a Plan,
    entry: Cursor,
    body: Cursor,
    /// For each of the old loop's values, what it is in all lanes.
    vectors: FxHashMap<Value, Value>,
    /// For an index and its parts, what it is in the first lane.
    scalars: FxHashMap<Value, Value>,
    /// For a comparison.
    masks: FxHashMap<Value, Value>,
}

pub fn fill(graph: &mut Graph, repeated: &Loop, counted: &CountedLoop, plan: &Plan, main: &MainLoop) {
    let parameters = graph[repeated.header].parameters.clone();
    let first = graph[repeated.preheader].exit.arguments().to_vec();
    let passed = graph[repeated.latches[0]].exit.arguments().to_vec();
    let (vectors, scalars, masks) = Default::default();
    let mut widener =
        Widener { graph, counted, plan, entry: main.entry, body: main.body, vectors, scalars, masks };
    for (&parameter, &first) in parameters.iter().zip(&first) {
        widener.carry(main, parameter, first);
    }
    for &node in &plan.nodes {
        widener.widen(node);
    }

    let mut next = Vec::new();
    let mut last = Vec::new();
    for (index, &parameter) in parameters.iter().enumerate() {
        let carried = widener.graph[main.header].parameters[index];
        if let Some(induction) = counted.induction(parameter) {
            next.push(widener.advance(carried, induction, plan.count));
            last.push(carried);
        } else {
            next.push(widener.vectors[&passed[index]]);
            last.push(widener.combine_lanes(main.exit, parameter, first[index], carried));
        }
    }
    graph[main.body.block].exit = Exit::Jump(main.header, next);
    main.leave(graph, main.exit.block, last);
}

/// The values that go from one iteration to the next.
impl Widener<'_> {
    fn carry(&mut self, main: &MainLoop, parameter: Value, first: Value) {
        if let Some(induction) = self.counted.induction(parameter) {
            let carried = main.carry(self.graph, first);
            let steps = if self.counted.goes_up { 0 } else { self.plan.count - 1 };
            let in_first_lane = self.advance(carried, induction, steps);
            self.scalars.insert(parameter, in_first_lane);
            return;
        }
        let kind = self.graph.kind(parameter);
        let neutral = match combination(self.graph, self.first_step(parameter), parameter) {
            Some(Lanewise::Add | Lanewise::Xor) => self.graph.constant(kind, 0),
            Some(Lanewise::Multiply) => self.graph.constant(kind, 1),
            // For the others, it does no harm to count a value twice.
            _ => first,
        };
        let totals = self.vector(neutral);
        let carried = main.carry(self.graph, totals);
        self.vectors.insert(parameter, carried);
    }

    fn advance(&mut self, value: Value, induction: Induction, steps: u8) -> Value {
        let distance = self.entry.binary_with(self.graph, Operator::Multiply, induction.step, steps.into());
        self.body.binary(self.graph, Operator::Add, value, distance)
    }

    fn first_step(&self, parameter: Value) -> Value {
        let reduction = self.plan.reductions.iter().find(|reduction| reduction.0 == parameter);
        reduction.expect("what is no induction variable is a reduction").1
    }

    fn combine_lanes(&mut self, exit: Cursor, parameter: Value, first: Value, totals: Value) -> Value {
        let kind = self.graph.kind(parameter);
        let op = match self.graph[self.first_step(parameter)].op {
            Op::Binary(Operator::Subtract) => Op::Binary(Operator::Add),
            op => op,
        };
        let mut total = first;
        for lane in 0..self.plan.count {
            let part = exit.compute(self.graph, Op::Lane(lane), &[totals], kind);
            total = exit.compute(self.graph, op, &[total, part], kind);
        }
        total
    }
}

/// The nodes.
impl Widener<'_> {
    fn widen(&mut self, value: Value) {
        let Node { op, arguments, kind, origin, .. } = self.graph[value].clone();
        self.body.origin = origin;
        let Some(kind) = kind else { return self.store(op, &arguments) };
        let element = self.plan.element(kind);
        let vector = match (op, lanewise(op)) {
            (Op::Load(_), _) if !self.counted.is_variant[arguments[1]] => {
                let fixed = self.graph.append(self.entry.block, self.graph[value].clone());
                self.vector(fixed)
            }
            (Op::Load(place), _) => {
                let address = [arguments[0], self.scalar(arguments[1])];
                let load = Op::LoadVector(self.plan.lanes(place.basic_type()));
                let loaded = self.body.compute(self.graph, load, &address, kind);
                self.convert(loaded, element)
            }
            (Op::Convert(BasicType::Boolean), _) => {
                let vector = self.vector(arguments[0]);
                self.lowest_bit(vector)
            }
            (Op::Convert(to), _) => {
                let vector = self.vector(arguments[0]);
                let cast = self.convert(vector, if to.size() < element.size() { to } else { element });
                self.convert(cast, element)
            }
            (Op::Test(_), Some(comparison)) => {
                let mask = self.compare(comparison, [arguments[0], arguments[1]]);
                self.masks.insert(value, mask);
                let mask = self.convert(mask, element);
                self.lowest_bit(mask)
            }
            (Op::Select, _) => {
                let choices =
                    [self.mask(arguments[0], element), self.vector(arguments[1]), self.vector(arguments[2])];
                self.compute(self.body, Lanewise::Select, &choices, element)
            }
            (Op::Binary(operator), Some(shift)) if operator.is_shift() => {
                let shifted = self.vector(arguments[0]);
                self.compute(self.body, shift, &[shifted, arguments[1]], element)
            }
            (_, Some(op)) => {
                let vectors: Vec<Value> = arguments.iter().map(|&argument| self.vector(argument)).collect();
                self.compute(self.body, op, &vectors, element)
            }
            (_, None) => unreachable!("the plan has no {op}"),
        };
        self.vectors.insert(value, vector);
    }

    fn store(&mut self, op: Op, arguments: &[Value]) {
        let element = op.element().expect("the plan has no other stores");
        let vector = self.vector(arguments[2]);
        let arguments = [arguments[0], self.scalar(arguments[1]), self.convert(vector, element)];
        let store = Node::new(Op::StoreVector(self.plan.lanes(element)), &arguments, None, self.body.origin);
        self.graph.append(self.body.block, store);
    }

    /// For a value that is no node of the loop, it is made when it is first wanted.
    fn vector(&mut self, value: Value) -> Value {
        if let Some(&vector) = self.vectors.get(&value) {
            return vector;
        }
        let element = self.plan.element(self.graph.kind(value));
        let vector = match self.counted.induction(value) {
            Some(induction) => self.progression(induction, element),
            None => self.compute(self.entry, Lanewise::Splat, &[value], element),
        };
        *self.vectors.entry(value).or_insert(vector)
    }

    /// An induction variable is one step further in each lane.
    fn progression(&mut self, induction: Induction, element: BasicType) -> Value {
        let direction = if self.counted.goes_up { 1 } else { -1 };
        let stride = self.entry.binary_with(self.graph, Operator::Multiply, induction.step, direction);
        let mut distances = self.compute(self.entry, Lanewise::Indices, &[], element);
        if self.graph.bits(stride) != Some(1) {
            let strides = self.vector(stride);
            distances = self.compute(self.entry, Lanewise::Multiply, &[distances, strides], element);
        }
        let first = self.compute(self.body, Lanewise::Splat, &[self.scalars[&induction.parameter]], element);
        self.compute(self.body, Lanewise::Add, &[first, distances], element)
    }

    /// The value is linear, or invariant.
    fn scalar(&mut self, value: Value) -> Value {
        if !self.counted.is_variant[value] {
            return value;
        } else if let Some(&scalar) = self.scalars.get(&value) {
            return scalar;
        }
        let Node { op, arguments, .. } = self.graph[value].clone();
        let arguments: Vec<Value> = arguments.iter().map(|&argument| self.scalar(argument)).collect();
        let scalar = self.body.compute(self.graph, op, &arguments, Kind::Int);
        *self.scalars.entry(value).or_insert(scalar)
    }

    /// The lanes in which a condition is not zero, for choosing between elements of this type.
    fn mask(&mut self, condition: Value, element: BasicType) -> Value {
        let integers = integers_like(element);
        let mask = if let Some(&mask) = self.masks.get(&condition) {
            mask
        } else if self.counted.is_variant[condition] {
            let zero = self.graph.constant(self.graph.kind(condition), 0);
            let is_zero = self.compare(Lanewise::Equal, [condition, zero]);
            let all = self.graph.constant(self.graph.kind(condition), -1);
            let all = self.vector(all);
            self.compute(self.body, Lanewise::Xor, &[is_zero, all], self.element_of(all))
        } else {
            let [all, none] = [-1, 0].map(|bits| self.graph.constant(integers.kind(), bits));
            let bits = self.entry.select(self.graph, condition, all, none);
            self.compute(self.entry, Lanewise::Splat, &[bits], integers)
        };
        self.convert(mask, integers)
    }

    fn compare(&mut self, comparison: Lanewise, operands: [Value; 2]) -> Value {
        let vectors = operands.map(|operand| self.vector(operand));
        self.compute(self.body, comparison, &vectors, integers_like(self.element_of(vectors[0])))
    }

    fn lowest_bit(&mut self, vector: Value) -> Value {
        let one = self.graph.int(1);
        let ones = self.vector(one);
        self.compute(self.body, Lanewise::And, &[vector, ones], self.element_of(vector))
    }

    fn convert(&mut self, vector: Value, to: BasicType) -> Value {
        let from = self.element_of(vector);
        match (self.graph[vector].op, &self.graph[vector].arguments[..]) {
            _ if from == to => vector,
            (Op::Vector(Lanewise::Convert, _), &[narrow])
                if self.element_of(narrow) == to && to.size() < 4 && to.size() <= from.size() =>
            {
                narrow
            }
            _ => self.compute(self.body, Lanewise::Convert, &[vector], to),
        }
    }

    fn element_of(&self, vector: Value) -> BasicType {
        self.graph.lanes(vector).expect("it is a vector").element
    }

    fn compute(&mut self, cursor: Cursor, op: Lanewise, arguments: &[Value], element: BasicType) -> Value {
        cursor.compute(self.graph, Op::Vector(op, self.plan.lanes(element)), arguments, element.kind())
    }
}

/// The integers of the same size.
fn integers_like(element: BasicType) -> BasicType {
    match element {
        BasicType::Float => BasicType::Int,
        BasicType::Double => BasicType::Long,
        _ => element,
    }
}
