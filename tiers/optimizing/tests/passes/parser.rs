//! Builds a graph from its text. It knows an operation by printing each of a list, and comparing.

use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_jit::{ClassId, MethodId, Reason, Speculation};
use siphon_log::graph::{self as text, Line, numbered};
use siphon_optimizing::ir::{
    Block, Call, Class, Exit, FrameState, Graph, Node, OnThrow, Op, Origin, Place, Value,
};

fn operations() -> Vec<Op> {
    use Operator::*;
    let bet = Reason::Speculation(Speculation::NoException);
    let poll = Op::Poll { may_hoist: true, may_predict_range: true, may_be_short: true };
    let mut all = vec![Op::Below, Op::Select, Op::ClassOf, Op::Length, Op::Lock, Op::Unlock, poll];
    all.extend([Op::CheckStore, Op::Mirror, Op::IsInitialized(ClassId::from_u32(1))]);
    all.extend([Op::Guard(true, bet), Op::Guard(false, bet), Op::Call(Call::Plain, OnThrow::Propagate)]);
    all.extend([Add, Subtract, Multiply, Divide, ShiftLeft, ShiftRightUnsigned, And].map(Op::Binary));
    all.extend([Condition::Equal, Condition::Less].map(Op::Test));
    for basic_type in [BasicType::Byte, BasicType::Int, BasicType::Long, BasicType::Reference] {
        let fields = (1..4).map(|field| Place::Field(field, basic_type, 8 * field));
        all.extend(
            fields.chain([Place::Element(basic_type)]).flat_map(|place| [Op::Load(place), Op::Store(place)]),
        );
        all.push(Op::Convert(basic_type));
    }
    for class in (1..4).map(|number| Class { id: ClassId::from_u32(number), record: 100 * number }) {
        all.extend([
            Op::InstanceOf(class.id),
            Op::New(class),
            Op::NewArray(class, BasicType::Int),
            Op::Box(class, BasicType::Int, 8, None),
        ]);
    }
    all
}

fn kind(word: &str) -> Option<Kind> {
    [Kind::Int, Kind::Long, Kind::Reference].into_iter().find(|kind| kind.to_string() == word)
}

fn block(word: &str) -> Block {
    Block::from_u32(numbered('b', word).unwrap())
}

fn values(graph: &mut Graph, words: &[&str]) -> Vec<Value> {
    let value = |&word: &&str| match (numbered('v', word), word.strip_suffix('L')) {
        (Some(number), _) => Value::from_u32(number),
        (_, Some(long)) => graph.constant(Kind::Long, long.parse().unwrap()),
        _ if word == "null" => graph.constant(Kind::Reference, 0),
        _ => graph.int(word.parse::<i32>().unwrap()),
    };
    words.iter().map(value).collect()
}

pub fn parse(source: &str) -> Graph {
    let blocks = text::parse(source);
    let mut graph = Graph::default();
    for _ in 0..=blocks.iter().map(|block| block.number).max().unwrap() {
        graph.add_block(1.0);
    }
    let parameters = blocks.iter().flat_map(|block| block.parameters()).map(|[name, _]| name);
    let mentions = blocks.iter().flat_map(|block| &block.lines).flat_map(Line::words);
    let count =
        parameters.chain(mentions).filter_map(|word| numbered('v', word)).max().map_or(0, |last| last + 1);
    for _ in 0..count {
        graph.nodes.push(Node::new(Op::Parameter, &[], None, Origin::default()));
    }
    for written in &blocks {
        let current = Block::from_u32(written.number);
        graph[current].frequency = written.frequency;
        for [name, kind_name] in written.parameters() {
            let parameter = values(&mut graph, &[name])[0];
            graph[parameter].kind = kind(kind_name);
            graph[current].parameters.push(parameter);
        }
        for line in &written.lines {
            add_line(&mut graph, current, line);
        }
    }
    graph
}

fn add_line(graph: &mut Graph, current: Block, line: &Line) {
    match line.words()[..] {
        ["jump", target, ref passed @ ..] => {
            graph[current].exit = Exit::Jump(block(target), values(graph, passed))
        }
        ["branch", condition, first, second] => {
            graph[current].exit = Exit::Branch(values(graph, &[condition])[0], [block(first), block(second)])
        }
        ["return", ref result @ ..] => graph[current].exit = Exit::Return(values(graph, result).pop()),
        [name, kind_name, "=", ref rest @ ..] => {
            let value = values(graph, &[name])[0];
            graph[value] = node(graph, rest, kind(kind_name), line.state());
            graph[current].body.push(value);
        }
        ref rest => {
            let node = node(graph, rest, None, line.state());
            graph.append(current, node);
        }
    }
}

fn node(graph: &mut Graph, text: &[&str], kind: Option<Kind>, state: Option<Vec<&str>>) -> Node {
    // In a test, `poll!` is that of a loop which has lost its bet of being short.
    let long_poll = Op::Poll { may_hoist: true, may_predict_range: true, may_be_short: false };
    let op = operations()
        .into_iter()
        .find(|op| op.to_string() == text[0])
        .or((text[0] == "poll!").then_some(long_poll))
        .unwrap_or_else(|| panic!("{} is unknown", text[0]));
    let state = state.map(|words| {
        // `{same}` is the state before.
        if words == ["same"] {
            return graph.states.keys().next_back().unwrap();
        }
        let mut parts = words.split(|&word| word == "locking");
        let slots = (0..).zip(values(graph, parts.next().unwrap())).collect();
        let locks = values(graph, parts.next().unwrap_or_default());
        graph.states.push(FrameState {
            method: MethodId::from_u32(0),
            bci: 0,
            values: slots,
            locks,
            caller: None,
        })
    });
    Node { state, ..Node::new(op, &values(graph, &text[1..]), kind, Origin::default()) }
}
