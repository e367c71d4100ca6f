//! A graph as text.

use std::fmt;

use super::{Cfg, Exit, Graph, Op, Value};

impl Graph {
    fn name(&self, value: Value) -> String {
        match self[value].op {
            Op::Constant(bits) => bits.to_string(),
            Op::Root(root) => format!("root({root})"),
            Op::Virtual(_) => format!("virtual({})", self.names(&self[value].arguments)),
            _ => value.to_string(),
        }
    }

    fn names(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.name(value)).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for block in Cfg::of(self).order {
            writeln!(
                formatter,
                "{block}({}): ; {}",
                self.names(&self[block].parameters),
                self[block].frequency
            )?;
            for &value in &self[block].body {
                let node = &self[value];
                write!(formatter, "    {value} = {:?} {}", node.op, self.names(&node.arguments))?;
                if let Some(state) = node.state {
                    write!(formatter, " {state}[{}]", self.names(&self.state_values(state)))?;
                }
                writeln!(formatter, " ; {}@{}", node.origin.scope, node.origin.bci)?;
            }
            let exit = &self[block].exit;
            let word = match exit {
                Exit::Unreachable => "unreachable",
                Exit::Jump(..) => "jump",
                Exit::Branch(..) => "branch",
                Exit::Switch(..) => "switch",
                Exit::Return(_) => "return",
                Exit::Throw(_) => "throw",
            };
            writeln!(formatter, "    {word} {} {:?}", self.names(exit.arguments()), exit.targets())?;
        }
        Ok(())
    }
}
