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

use std::fmt::{self, Write};

use siphon_classfile::Kind;
use siphon_emit::Mark;
use siphon_jit::{ClassId, CompilerInterface, FieldId};

use super::{Cfg, Exit, Graph, Op, Origin, Place, State, Value};

impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.write(formatter, |_| String::new())
    }
}

impl Graph {
    /// The text, with names for classes and fields. A comment gives the number of a node that has no result. Under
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
        self.write(&mut text, comment).expect("a string can always be written to");
        with_names(&text, vm)
    }

    fn write(&self, text: &mut impl Write, comment: impl Fn(Value) -> String) -> fmt::Result {
        let declaration = |&value: &Value| format!("{value}: {}", self.kind(value));
        for block in Cfg::of(self).order {
            let parameters: Vec<String> = self[block].parameters.iter().map(declaration).collect();
            writeln!(
                text,
                "{block}({}) x{}:",
                parameters.join(", "),
                (self[block].frequency * 100.0).round() / 100.0
            )?;
            for value in &self[block].body {
                let node = &self[*value];
                let result = node.kind.map(|_| format!("{} =", declaration(value)));
                let words = [
                    result,
                    Some(node.op.to_string()),
                    Some(self.names(&node.arguments)),
                    node.state.map(|state| self.state_text(state)),
                ];
                let words: Vec<String> =
                    words.into_iter().flatten().filter(|word| !word.is_empty()).collect();
                writeln!(text, "    {}{}", words.join(" "), comment(*value))?;
            }
            writeln!(text, "    {}", self.exit_text(&self[block].exit).trim_end())?;
        }
        Ok(())
    }

    fn exit_text(&self, exit: &Exit) -> String {
        let arguments = self.names(exit.arguments());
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

    fn state_text(&self, state: State) -> String {
        let frames = self
            .frames(state)
            .map(|frame| self.names(&frame.values.iter().map(|entry| entry.1).collect::<Vec<_>>()));
        let locks =
            (!self[state].locks.is_empty()).then(|| format!(" locking {}", self.names(&self[state].locks)));
        format!("{{{}{}}}", frames.collect::<Vec<_>>().join(" | "), locks.unwrap_or_default())
    }

    fn names(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.name(value)).collect::<Vec<_>>().join(", ")
    }

    fn name(&self, value: Value) -> String {
        match (self[value].op, self.kind(value)) {
            (Op::Constant(_), Kind::Reference) => "null".to_owned(),
            (Op::Constant(bits), Kind::Int) => bits.to_string(),
            (Op::Constant(bits), Kind::Long) => format!("{bits}L"),
            (Op::Constant(bits), Kind::Float) => format!("{:?}F", f32::from_bits(bits as u32)),
            (Op::Constant(bits), Kind::Double) => format!("{:?}D", f64::from_bits(bits as u64)),
            (Op::Root(root), _) => format!("@{root}"),
            (Op::Virtual(shape), _) => format!(
                "virtual[c{}]({})",
                self.shapes[shape as usize].class.as_u32(),
                self.names(&self[value].arguments)
            ),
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
            Op::Convert(to) => to.name().to_owned(),
            Op::InstanceOf(class) | Op::IsInitialized(class) => format!("c{}", class.as_u32()),
            Op::Load(Place::Element(element)) | Op::Store(Place::Element(element)) => {
                format!("{}[]", element.name())
            }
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

/// Replaces the numbers of classes and fields, which follow a square bracket.
fn with_names(text: &str, vm: &CompilerInterface) -> String {
    let name = |piece: &str| {
        let end = piece.find([']', ':'])?;
        let number = piece.get(1..end)?.parse().ok()?;
        match piece.as_bytes()[0] {
            b'c' => Some(vm.short_class_name(ClassId::from_u32(number)) + &piece[end..]),
            b'f' => Some(vm.field_name(FieldId::from_u32(number)).to_string() + &piece[end..]),
            _ => None,
        }
    };
    let mut named = String::with_capacity(text.len());
    for piece in text.split_inclusive('[') {
        named.push_str(name(piece).as_deref().unwrap_or(piece));
    }
    named
}

fn snake_case(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        words.extend((letter.is_uppercase() && !words.is_empty()).then_some('_'));
        words.push(letter.to_ascii_lowercase());
    }
    words
}
