//! Reads the text form of a graph. It knows an operation by printing each of a list, and comparing.

use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_core::compiler::{Reason, Speculation};
use siphon_core::{ClassId, MethodId};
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

fn words(text: &str) -> Vec<&str> {
    text.split([' ', ',', '(', ')'])
        .map(|word| word.trim_end_matches(':'))
        .filter(|word| !word.is_empty())
        .collect()
}

fn number(word: &str, prefix: char) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn kind(word: &str) -> Option<Kind> {
    [Kind::Int, Kind::Long, Kind::Reference].into_iter().find(|kind| kind.to_string() == word)
}

fn block(word: &str) -> Block {
    Block::from_u32(number(word, 'b').unwrap())
}

fn values(graph: &mut Graph, words: &[&str]) -> Vec<Value> {
    let value = |&word: &&str| match (number(word, 'v'), word.strip_suffix('L')) {
        (Some(number), _) => Value::from_u32(number),
        (_, Some(long)) => graph.constant(Kind::Long, long.parse().unwrap()),
        _ if word == "null" => graph.constant(Kind::Reference, 0),
        _ => graph.int(word.parse::<i32>().unwrap()),
    };
    words.iter().map(value).collect()
}

pub fn parse(text: &str) -> Graph {
    let lines: Vec<&str> = text.lines().map(|line| line.split(';').next().unwrap()).collect();
    let count = |prefix| {
        lines
            .iter()
            .flat_map(|line| words(line))
            .filter_map(|word| number(word, prefix))
            .max()
            .map_or(0, |last| last + 1)
    };
    let (mut graph, mut current) = (Graph::default(), Block::ENTRY);
    (0..count('v'))
        .for_each(|_| _ = graph.nodes.push(Node::new(Op::Parameter, &[], None, Origin::default())));
    (0..count('b')).for_each(|_| _ = graph.add_block(1.0));
    for line in &lines {
        let (line, state) =
            line.split_once('{').map_or((*line, None), |(line, state)| (line, state.split('}').next()));
        match words(line)[..] {
            [] => {}
            [label, ref parameters @ .., frequency] if number(label, 'b').is_some() => {
                current = block(label);
                graph[current].frequency = frequency[1..].parse().unwrap();
                for &[name, kind_name] in parameters.as_chunks().0 {
                    let parameter = values(&mut graph, &[name])[0];
                    graph[parameter].kind = kind(kind_name);
                    graph[current].parameters.push(parameter);
                }
            }
            ["jump", target, ref passed @ ..] => {
                graph[current].exit = Exit::Jump(block(target), values(&mut graph, passed))
            }
            ["branch", condition, first, second] => {
                graph[current].exit =
                    Exit::Branch(values(&mut graph, &[condition])[0], [block(first), block(second)])
            }
            ["return", ref result @ ..] => {
                graph[current].exit = Exit::Return(values(&mut graph, result).pop())
            }
            [name, kind_name, "=", ref rest @ ..] => {
                let value = values(&mut graph, &[name])[0];
                graph[value] = node(&mut graph, rest, kind(kind_name), state);
                graph[current].body.push(value);
            }
            ref rest => {
                let node = node(&mut graph, rest, None, state);
                graph.append(current, node);
            }
        }
    }
    graph
}

fn node(graph: &mut Graph, text: &[&str], kind: Option<Kind>, state: Option<&str>) -> Node {
    // In a test, `poll!` is that of a loop which has lost its bet of being short.
    let long_poll = Op::Poll { may_hoist: true, may_predict_range: true, may_be_short: false };
    let op = operations()
        .into_iter()
        .find(|op| op.to_string() == text[0])
        .or((text[0] == "poll!").then_some(long_poll))
        .unwrap_or_else(|| panic!("{} is unknown", text[0]));
    let state = state.map(|state| {
        let (slots, locks) = state.split_once("locking").unwrap_or((state, ""));
        let (values, locks) =
            ((0..).zip(values(graph, &words(slots))).collect(), values(graph, &words(locks)));
        graph.states.push(FrameState { method: MethodId::from_u32(0), bci: 0, values, locks, caller: None })
    });
    Node { state, ..Node::new(op, &values(graph, &text[1..]), kind, Origin::default()) }
}
