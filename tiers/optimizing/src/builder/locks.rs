//! Locking, and doing without it.
//!
//! Other threads run only after a call or a deoptimization. So a lock that is released before either can happen is never
//! seen, and it is enough that nobody has the lock already. That is so for most synchronized getters and counters.

use siphon_classfile::{InvokeKind, Kind};
use siphon_intrinsics::{Access, Intrinsic};
use siphon_jit::{Check, Reason, Speculation};
use siphon_layout::object;
use wasm_encoder::Instruction::I32And;

use super::paths::UNBALANCED;
use super::{Builder, Step};
use crate::ir::{Node, Op, Origin, Value};

/// It stands for no method, and gives a bit of the object's header.
static LOCKED_BIT: Intrinsic = Intrinsic::new("java/lang/Object", "lockedBit()I", InvokeKind::Virtual)
    .reads(Access::Anything)
    .code(|asm, x| asm.push(x[0]).load_word(object::MARK).word(object::LOCKED).op(I32And));

impl Builder<'_, '_> {
    /// The object is not null.
    pub(super) fn lock(&mut self, object: Value) {
        let state = self.checkpoint();
        self.emit(Op::Lock, &[object], None, Some(state));
        self.path.locks.push(object);
    }

    pub(super) fn unlock(&mut self, object: Value) -> Step {
        let state = match self.path.locks.last() {
            Some(&latest) if latest == object => None,
            // The interpreter took it.
            None if self.request.osr_bci.is_some() && self.scopes.len() == 1 => Some(self.checkpoint()),
            _ => return Err(UNBALANCED),
        };
        self.path.locks.pop();
        match self.unseen_lock(object) {
            Some(position) => self.replace_by_guard(position),
            None => _ = self.emit(Op::Unlock, &[object], None, state),
        }
        Ok(())
    }

    /// Where the current block has locked the object, if nothing since then needs it to be locked. A guard that comes
    /// before any effect does not, since it can leave for the state before the locking.
    fn unseen_lock(&self, object: Value) -> Option<usize> {
        let graph = &self.graph;
        let body = &graph[self.path.block].body;
        let position = body.iter().rposition(|&value| matches!(graph[value].op, Op::Lock | Op::Unlock))?;
        let lock = &graph[body[position]];
        let method_of = |origin: Origin| graph.scopes[usize::from(origin.scope)].method;
        let mut has_effect = false;
        for node in body[position + 1..].iter().map(|&value| &graph[value]) {
            let can_leave_earlier = matches!(node.op, Op::Guard(..))
                && !has_effect
                && !self.vm.needs_exact_state(method_of(node.origin), node.origin.bci);
            if node.state.is_some() && !can_leave_earlier {
                return None;
            }
            has_effect |= node.op.has_side_effect();
        }
        // A new object may lose its lock to `escape`, which a look at its header would prevent.
        let is_promising = !graph[object].op.allocates()
            && self.vm.may_speculate(method_of(lock.origin), lock.origin.bci, Speculation::FastPath);
        (lock.op == Op::Lock && lock.arguments[0] == object && is_promising).then_some(position)
    }

    fn replace_by_guard(&mut self, position: usize) {
        let graph = &mut self.graph;
        let guard = graph[self.path.block].body[position];
        let Node { arguments, state, origin, .. } = graph[guard].clone();
        for &value in &graph.blocks[self.path.block].body[position + 1..] {
            graph.nodes[value].state = graph.nodes[value].state.and(state);
        }
        let is_locked =
            graph.nodes.push(Node::new(Op::Intrinsic(&LOCKED_BIT), &arguments, Some(Kind::Int), origin));
        graph[self.path.block].body.insert(position, is_locked);
        graph[guard].op = Op::Guard(false, Reason::Speculation(Speculation::FastPath));
        graph[guard].arguments[0] = is_locked;
        graph.notes.checks.insert(guard, Check::Intrinsic);
        // It would have the lock.
        self.path.checkpoint = None;
    }
}
