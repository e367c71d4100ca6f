//! A graph as text.
//!
//! ```text
//! b0(v0: reference, v1: int) x1:
//!     v2: int = length v0
//!     v3: int = below v1, v2
//!     guard v3 {v0, v1}
//!     v4: long = load[long[]] v0, v1
//!     return v4
//! ```
//!
//! `x1` is the block's frequency. Braces hold a state's values, with `|` between an inlined method's and its caller's.
//! Only a VM can give the [`Names`] of classes, members and constants. Without one, the text has their numbers.

use std::fmt::{self, Write};

use siphon_classfile::Kind;
use siphon_emit::Mark;
use siphon_jit::CompilerInterface;

use super::names::Names;
use super::{Cfg, Exit, Graph, Node, Op, Origin, Place, State, Value};

impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Writer { graph: self, names: None }.write(formatter, |_| String::new())
    }
}

impl Graph {
    /// The text, with names. A comment gives the number of a node that has no result. Under
    /// `-XX:+PrintIR` it also says where the node comes from and, if there are marks, where its Wasm starts.
    pub(crate) fn listing(&self, vm: &CompilerInterface, marks: &[Mark]) -> String {
        let is_printing = crate::passes::is_on(vm, "PrintIR");
        let comment = |value: Value| {
            let number = if self[value].kind.is_none() { format!(" {value}") } else { String::new() };
            if !is_printing {
                return if number.is_empty() { number } else { format!("  ;{number}") };
            }
            let path = std::iter::successors(Some(self[value].origin), |origin| {
                self.scopes[usize::from(origin.scope)].call
            });
            let place = |origin: Origin| {
                format!("{}@{}", vm.method(self.scopes[usize::from(origin.scope)].method).name, origin.bci)
            };
            let offset = marks
                .iter()
                .find(|mark| mark.tag == value.as_u32())
                .map(|mark| format!(", Wasm +{}", mark.offset));
            format!(
                "  ;{number} {}{}",
                path.map(place).collect::<Vec<_>>().join(" in "),
                offset.unwrap_or_default()
            )
        };
        let mut text = String::new();
        let writer = Writer { graph: self, names: Some(Names::of(self, vm)) };
        writer.write(&mut text, comment).expect("a string can always be written to");
        text
    }
}

struct Writer<'a, 'vm> {
    graph: &'a Graph,
    names: Option<Names<'a, 'vm>>,
}

impl Writer<'_, '_> {
    fn write(&self, text: &mut impl Write, comment: impl Fn(Value) -> String) -> fmt::Result {
        let graph = self.graph;
        let declaration = |&value: &Value| match graph.lanes(value) {
            Some(lanes) => format!("{value}: {lanes}"),
            None => format!("{value}: {}", graph.kind(value)),
        };
        for block in Cfg::of(graph).order {
            let parameters: Vec<String> = graph[block].parameters.iter().map(declaration).collect();
            writeln!(
                text,
                "{block}({}) x{}:",
                parameters.join(", "),
                (graph[block].frequency * 100.0).round() / 100.0
            )?;
            for value in &graph[block].body {
                let node = &graph[*value];
                let result = node.kind.map(|_| format!("{} =", declaration(value)));
                let words = [
                    result,
                    Some(self.operation(*value)),
                    Some(self.arguments(node)),
                    node.state.map(|state| self.state(state)),
                ];
                let words: Vec<String> =
                    words.into_iter().flatten().filter(|word| !word.is_empty()).collect();
                writeln!(text, "    {}{}", words.join(" "), comment(*value))?;
            }
            writeln!(text, "    {}", self.exit(&graph[block].exit).trim_end())?;
        }
        Ok(())
    }

    fn operation(&self, value: Value) -> String {
        let plain = self.graph[value].op.to_string();
        match self.names.as_ref().and_then(|names| names.subject(value)) {
            Some(subject) => format!("{}[{subject}]", plain.split('[').next().unwrap_or_default()),
            None => plain,
        }
    }

    fn arguments(&self, node: &Node) -> String {
        let Some(names) = &self.names else { return self.values(&node.arguments) };
        let positions = usize::from(names.is_static(node.op))..node.arguments.len();
        let word =
            |position| names.record(node, position).unwrap_or_else(|| self.value(node.arguments[position]));
        positions.map(word).collect::<Vec<_>>().join(", ")
    }

    fn exit(&self, exit: &Exit) -> String {
        let arguments = self.values(exit.arguments());
        match exit {
            Exit::Unreachable => "unreachable".to_owned(),
            Exit::Jump(target, _) => format!("jump {target}({arguments})"),
            Exit::Branch(_, [first, second]) => format!("branch {arguments}, {first}, {second}"),
            Exit::Switch(_, cases, targets) => {
                let cases: String =
                    cases.iter().map(|&(key, target)| format!(", {key}: {}", targets[target])).collect();
                format!("switch {arguments}, {}{cases}", targets[0])
            }
            Exit::Return(_) => format!("return {arguments}"),
            Exit::Throw(_) => format!("throw {arguments}"),
        }
    }

    fn state(&self, state: State) -> String {
        let frames = self.graph.frames(state);
        let frames =
            frames.map(|frame| self.values(&frame.values.iter().map(|entry| entry.1).collect::<Vec<_>>()));
        let locks = &self.graph[state].locks;
        let locks = (!locks.is_empty()).then(|| format!(" locking {}", self.values(locks)));
        format!("{{{}{}}}", frames.collect::<Vec<_>>().join(" | "), locks.unwrap_or_default())
    }

    fn values(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn value(&self, value: Value) -> String {
        let graph = self.graph;
        match (graph[value].op, graph.kind(value)) {
            (Op::Constant(_), Kind::Reference) => "null".to_owned(),
            (Op::Constant(bits), Kind::Int) => bits.to_string(),
            (Op::Constant(bits), Kind::Long) => format!("{bits}L"),
            (Op::Constant(bits), Kind::Float) => format!("{:?}F", f32::from_bits(bits as u32)),
            (Op::Constant(bits), Kind::Double) => format!("{:?}D", f64::from_bits(bits as u64)),
            (Op::Root(_), _) if let Some(names) = &self.names => names.object(value).to_owned(),
            (Op::Root(root), _) => format!("@{root}"),
            (Op::Virtual(shape), _) => {
                let class = graph.shapes[shape as usize].class;
                let name = self.names.as_ref().map(|names| names.class(class));
                let name = name.unwrap_or_else(|| format!("c{}", class.as_u32()));
                format!("virtual[{name}]({})", self.values(&graph[value].arguments))
            }
            _ => value.to_string(),
        }
    }
}

/// One word, with what the operation is about in square brackets. A class is `c` and its number.
impl fmt::Display for Op {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let debug = format!("{self:?}");
        let name = snake_case(debug.split(['(', ' ']).next().unwrap_or_default());
        let subject = match *self {
            Op::Binary(operator) => return formatter.write_str(&snake_case(&format!("{operator:?}"))),
            Op::Test(condition) => return formatter.write_str(&snake_case(&format!("{condition:?}"))),
            Op::Guard(false, _) => return formatter.write_str("guard_not"),
            Op::Vector(op, _) => return write!(formatter, "vector_{}", snake_case(&format!("{op:?}"))),
            Op::Lane(lane) => lane.to_string(),
            Op::Convert(to) => to.name().to_owned(),
            Op::InstanceOf(class) | Op::IsInitialized(class) => format!("c{}", class.as_u32()),
            op if let Some(element) = op.element() => format!("{}[]", element.name()),
            Op::Load(Place::Field(field, basic_type, _)) | Op::Store(Place::Field(field, basic_type, _)) => {
                format!("f{field}:{}", basic_type.name())
            }
            Op::NewException(exception) => snake_case(&format!("{exception:?}")),
            Op::Intrinsic(row) => format!("{row:?}"),
            op if let Some(class) = op.allocated_class() => format!("c{}", class.id.as_u32()),
            _ => return formatter.write_str(&name),
        };
        write!(formatter, "{name}[{subject}]")
    }
}

fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        words.extend((letter.is_uppercase() && !words.is_empty()).then_some('_'));
        words.push(letter.to_ascii_lowercase());
    }
    words
}
