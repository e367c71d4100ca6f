//! The optimizing tier's graphs as Java sees them.

use cranelift_entity::EntityRef;
use siphon_core::{ClassId, Result, Throw, Value as JavaValue, Vm};
use siphon_emit::ControlFlow;
use siphon_optimizing::ir::{
    self, Block, BlockData, Call, Cfg, Class, Exit, FrameState, Graph, Lanes, Lanewise, Loop, Node, OnThrow,
    Op, Origin, Place, State, Values,
};

use super::interface::answers;
use super::{
    Fields, Java, class_of, constant_of, enumerations, indices, misfit, never_read, new_record, ordinal_of,
    records, sealed, tuples,
};
use crate::bridge;

// The macros mean the VM's values by this name.
type Value = JavaValue;
type NodeId = ir::Value;

fn has(vm: &Vm, test: impl FnOnce(&Graph) -> bool) -> Result<bool> {
    Ok(test(&bridge(vm).work.borrow_mut().progress()?.graph))
}

indices! {
    NodeId "ir/Value", "this graph has no v{}", |vm, index| has(vm, |graph| index < graph.nodes.len())?.then(|| NodeId::new(index));
    Block "ir/Block", "this graph has no b{}", |vm, index| has(vm, |graph| index < graph.blocks.len())?.then(|| Block::new(index));
    State "ir/State", "this graph has no s{}", |vm, index| has(vm, |graph| index < graph.states.len())?.then(|| State::new(index));
}

enumerations! {
    Call "ir/Op$Call$Sequence" [Plain, Recursive, IgnoringResult]
    OnThrow "ir/Op$Call$OnThrow" [Propagate, Deoptimize, Continue]
    Lanewise "ir/Lanewise" [
        Splat, Indices, Convert, Add, Subtract, Multiply, Divide, ShiftLeft, ShiftRight, ShiftRightUnsigned, And, Or, Xor,
        Negate, Minimum, Maximum, Absolute, SquareRoot, Floor, Ceiling, Nearest, BitCount, Equal, Less, LessOrEqual, Select
    ]
}

tuples! {
    (slot: u16, value: NodeId) "ir/StateData$Entry"
    (key: i32, target: usize) "ir/Exit$Switch$Case"
}

records! {
    Node "ir/Node" { op, arguments, kind, state, origin }
    Lanes "ir/Lanes" { element, count }
    Origin "ir/Origin" { scope, bci }
    BlockData "ir/BlockData" { parameters, body, exit, frequency }
    FrameState "ir/StateData" { method, bci, values, locks, caller }
    Loop "ir/Loop" { header, preheader, latches, blocks }
}

sealed!(Place "ir/Place" { Field(field, basic_type, offset), Element(basic_type) });

sealed!(Op "ir/Op" {
    Parameter, Constant(bits), Root(root), Virtual(shape), Binary(operator), Negate, Convert(to), Compare(nan),
    Test(condition), Below, Select, ClassOf, Length, InstanceOf(class), Mirror, IsInitialized(class), Load(place),
    Store(place), New(class), NewArray(class, element), NewMultiArray(class), ArrayClass, NewAnyArray,
    CloneArray(element), Box(class, basic_type, offset, cache), NewException(exception), Lock, Unlock, UnlockMethod,
    KeepAlive, Guard(expected, reason), CheckStore, Poll { may_hoist, may_predict_range, may_be_short }, Charge,
    Watch(cell), Target(call_site), Call(sequence, on_throw), Threw, Catch, Rethrow, Intrinsic(row), Vector(operation, lanes),
    Lane(lane), LoadVector(lanes), StoreVector(lanes),
} else unknown_op, |_, _| never_read::<Result<Op>>());

fn unknown_op(op: Op, _: &mut Vm) -> Value {
    unreachable!("siphon.jit.ir.Op lacks {op:?}")
}

sealed!(Exit "ir/Exit" {
    Unreachable, Jump(target, arguments), Switch(key, cases, targets), Return(result), Throw(exception),
} else branch_to_java, branch_from_java);

fn branch_to_java(exit: Exit, vm: &mut Vm) -> Value {
    let Exit::Branch(condition, [taken, otherwise]) = exit else { unreachable!("it is the only one left") };
    let fields = [condition.to_java(vm), taken.to_java(vm), otherwise.to_java(vm)];
    new_record(vm, "siphon/jit/ir/Exit$Branch", &fields)
}

fn branch_from_java(_: &str, mut fields: Fields) -> Result<Exit> {
    Ok(Exit::Branch(fields.next()?, [fields.next()?, fields.next()?]))
}

impl Java for Values {
    fn to_java(self, vm: &mut Vm) -> Value {
        self.into_vec().to_java(vm)
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Values> {
        Vec::from_java(vm, value).map(Values::from_vec)
    }
}

impl Java for Class {
    fn to_java(self, vm: &mut Vm) -> Value {
        self.id.to_java(vm)
    }

    fn from_java(vm: &Vm, value: Value) -> Result<Class> {
        ClassId::from_java(vm, value).map(|id| Class { id, record: vm[id].record() })
    }
}

/// The one that the pass under way is working on.
pub(crate) struct CurrentGraph;

pub(crate) struct JavaCfg {
    flow: ControlFlow<Block>,
    loops: Vec<Loop>,
    blocks: Vec<Block>,
}

impl JavaCfg {
    pub fn of(graph: &Graph) -> JavaCfg {
        let flow = ControlFlow::of(Block::ENTRY, |block| graph[block].exit.targets().iter().rev().copied());
        JavaCfg { flow, loops: Cfg::of(graph).loops(), blocks: graph.blocks.keys().collect() }
    }
}

answers! {
    CurrentGraph, "ir/Graph", |CurrentGraph, vm| [];
    JavaCfg, "ir/Cfg", |JavaCfg { flow, loops, blocks }, vm| {
        let ranks = Vec::from_iter(blocks.iter().map(|&block| flow.dominators.rank(block)));
        let predecessors = Vec::from_iter(blocks.iter().map(|&block| flow.predecessors[block].clone()));
        let parents = Vec::from_iter(blocks.iter().map(|&block| flow.dominators.parent(block)));
        [flow.order.to_java(vm), ranks.to_java(vm), predecessors.to_java(vm), parents.to_java(vm), loops.to_java(vm)]
    };
}
