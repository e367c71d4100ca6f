//! Addresses of elements. A Wasm load or store adds a constant offset for free, so `a[i + 1]` needs no addition, and
//! the copies in an unrolled loop share one address.
//!
//! Invariant: the address without the constant does not wrap round, since Wasm would not wrap it back.

use siphon_classfile::{BasicType, Operator};
use siphon_layout::array;

use crate::ir::{Graph, Op, Value, Values};

/// Far less than the address of any array.
const MAX_OFFSET: i64 = 4096;

/// The values that a node's code uses. For an access to an element, also the offset from the shifted array.
pub fn operands(graph: &Graph, node: Value) -> (Values, u32) {
    let mut arguments = graph[node].arguments.clone();
    if let Some(element) = graph[node].op.element().filter(|&element| element != BasicType::Reference)
        && let (Op::Binary(Operator::Add), &[index, constant]) =
            (graph[arguments[1]].op, &graph[arguments[1]].arguments[..])
        && let Some(constant) = graph.bits(constant)
        && let offset @ 0..=MAX_OFFSET = i64::from(array::ELEMENTS) + constant * i64::from(element.size())
    {
        arguments[1] = index;
        return (arguments, offset as u32);
    }
    (arguments, array::ELEMENTS)
}
