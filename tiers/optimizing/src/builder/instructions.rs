//! Runs one instruction. Arithmetic and branches are here, and the rest is handed on.

use siphon_classfile::{BasicType, Condition, Instruction, Kind, Operator, Switch};
use siphon_jit::{Check, Reason, Speculation};

use super::{Builder, Step, Stop};
use crate::ir::{Exit, Op, Value};

/// A branch must have gone one way this often before the other is taken to be cold.
const MIN_EVIDENCE: u32 = 10;

/// A value, and the truth that it must have.
type Test = (Value, bool);

impl Builder<'_, '_> {
    pub(super) fn run(&mut self, instruction: &Instruction, next: u16) -> Step {
        use Instruction::*;
        match *instruction {
            Nop => {}
            Null => self.push_bits(Kind::Reference, 0),
            Int(value) => self.push_bits(Kind::Int, value.into()),
            Long(value) => self.push_bits(Kind::Long, value),
            Float(value) => self.push_bits(Kind::Float, value.to_bits().into()),
            Double(value) => self.push_bits(Kind::Double, value.to_bits() as i64),
            Ldc(index) => {
                let constant = self.vm.constant_at(self.method(), index);
                let constant = self.linked(constant)?;
                let value = self.pool_constant(constant, index);
                self.push(value);
            }
            Load(_, local) => self.push(self.local(local)),
            Store(kind, local) => {
                let [value] = self.pop();
                self.path.slots[local.into()..][..kind.slots().into()].fill(None);
                self.path.slots[usize::from(local)] = Some(value);
            }
            Increment(local, amount) => {
                let arguments = [self.local(local), self.graph.int(amount)];
                self.path.slots[usize::from(local)] =
                    Some(self.compute(Op::Binary(Operator::Add), &arguments, Kind::Int));
            }

            Pop => self.shuffle(1, &[]),
            Pop2 => self.shuffle(2, &[]),
            Dup => self.shuffle(1, &[0, 0]),
            DupX1 => self.shuffle(2, &[1, 0, 1]),
            DupX2 => self.shuffle(3, &[2, 0, 1, 2]),
            Dup2 => self.shuffle(2, &[0, 1, 0, 1]),
            Dup2X1 => self.shuffle(3, &[1, 2, 0, 1, 2]),
            Dup2X2 => self.shuffle(4, &[2, 3, 0, 1, 2, 3]),
            Swap => self.shuffle(2, &[1, 0]),

            Binary(kind, operator) => {
                if matches!(
                    (kind, operator),
                    (Kind::Int | Kind::Long, Operator::Divide | Operator::Remainder)
                ) {
                    self.check_divisor(self.peek::<1>()[0])?;
                }
                self.operate(Op::Binary(operator), 2, kind);
            }
            Negate(kind) => self.operate(Op::Negate, 1, kind),
            Convert(_, to) => self.operate(Op::Convert(to), 1, to.kind()),
            Compare { nan, .. } => self.operate(Op::Compare(nan), 2, Kind::Int),

            IfZero(_, condition, target) => {
                let test = self.test_zero(condition, self.peek::<1>()[0]);
                return self.branch(test, 1, target, next);
            }
            IfCompare(_, condition, target) => {
                let [left, right] = self.compared_records(self.peek());
                let test = self.test(condition, left, right);
                return self.branch(test, 2, target, next);
            }
            Goto(target) => return self.jump(target),
            Switch(ref switch) => return self.switch(switch),
            Jsr(_) | Ret(_) => unreachable!("subroutines have been inlined"),
            Return(kind) => return self.return_(kind),
            Invoke(kind, index) => self.invoke(kind, index)?,
            Throw => {
                let [exception] = self.peek();
                self.check_null(exception)?;
                return self.throw(exception);
            }

            GetStatic(_) => self.get_field(true)?,
            GetField(_) => self.get_field(false)?,
            PutStatic(_) => self.put_field(true)?,
            PutField(_) => self.put_field(false)?,
            ArrayLoad(element) => self.load_element(element)?,
            ArrayStore(element) => self.store_element(element)?,
            ArrayLength => {
                let [array] = self.peek();
                self.check_null(array)?;
                let length = self.length(array);
                self.replace(1, length);
            }
            New(index) => {
                let class = self.vm.instantiable_class_at(self.method(), index);
                let class = self.linked(class)?;
                self.new_instance(class, 0)?;
            }
            NewArray(element) => self.new_array(self.vm.class_for(element), self.peek::<1>()[0], 1),
            NewReferenceArray(index) => {
                self.class_at(index).map(|component| self.new_array(component, self.peek::<1>()[0], 1))?
            }
            NewMultiArray(index, dimensions) => {
                self.class_at(index).map(|class| self.new_multi_array(class, dimensions.into()))?
            }
            CheckCast(index) => {
                if let Some(class) = self.tested_class(index)? {
                    self.check_cast(self.peek::<1>()[0], class)?;
                }
            }
            InstanceOf(index) => {
                let result = match self.tested_class(index)? {
                    Some(class) => self.instance_of(self.peek::<1>()[0], class),
                    None => self.graph.int(0),
                };
                self.replace(1, result);
            }
            MonitorEnter => {
                let [object] = self.peek();
                self.check_null(object)?;
                self.lock(object);
                self.discard(1);
            }
            MonitorExit => {
                self.unlock(self.peek::<1>()[0])?;
                self.discard(1);
            }
        }
        Ok(())
    }

    fn local(&self, local: u16) -> Value {
        self.path.slots[usize::from(local)].expect("the analysis has shown that the local has a value")
    }

    fn push_bits(&mut self, kind: Kind, bits: i64) {
        let constant = self.graph.constant(kind, bits);
        self.push(constant);
    }

    /// Replaces the top slots by these of them.
    fn shuffle(&mut self, count: usize, picks: &[usize]) {
        let top = self.path.slots.split_off(self.path.slots.len() - count);
        self.path.slots.extend(picks.iter().map(|&pick| top[pick]));
    }

    fn operate(&mut self, op: Op, count: usize, kind: Kind) {
        let result = self.compute(op, &self.peek_many(count), kind);
        self.replace(count, result);
    }

    pub(super) fn narrow(&mut self, value: Value, basic_type: BasicType) -> Value {
        if basic_type.size() < 4 && !self.facts[value].is_boolean {
            self.compute(Op::Convert(basic_type), &[value], Kind::Int)
        } else {
            value
        }
    }

    pub(super) fn test_zero(&mut self, condition: Condition, value: Value) -> Test {
        let Op::Compare(nan) = self.graph[value].op else {
            let zero = self.graph.constant(self.graph.kind(value), 0);
            return self.test(condition, value, zero);
        };
        let [left, right] = self.graph[value].arguments[..] else {
            unreachable!("a comparison has two operands")
        };
        let holds_for_nan = match condition {
            Condition::Less | Condition::LessOrEqual => nan < 0,
            Condition::Greater | Condition::GreaterOrEqual => nan > 0,
            Condition::Equal | Condition::NotEqual => false,
        };
        let (value, truth) =
            self.test(if holds_for_nan { condition.negated() } else { condition }, left, right);
        (value, truth != holds_for_nan)
    }

    /// Uses as few kinds of test as it can, so that equal tests look equal.
    fn test(&mut self, condition: Condition, left: Value, right: Value) -> Test {
        let kind = self.graph.kind(left);
        let is_float = matches!(kind, Kind::Float | Kind::Double);
        let (condition, arguments, truth) = match condition {
            Condition::Equal | Condition::NotEqual
                if matches!(kind, Kind::Int | Kind::Reference) && self.graph.bits(right) == Some(0) =>
            {
                return (left, condition == Condition::NotEqual);
            }
            Condition::Equal | Condition::NotEqual => {
                (Condition::Equal, [left, right], condition == Condition::Equal)
            }
            Condition::Less => (Condition::Less, [left, right], true),
            Condition::Greater => (Condition::Less, [right, left], true),
            Condition::LessOrEqual if is_float => (Condition::LessOrEqual, [left, right], true),
            Condition::GreaterOrEqual if is_float => (Condition::LessOrEqual, [right, left], true),
            Condition::LessOrEqual => (Condition::Less, [right, left], false),
            Condition::GreaterOrEqual => (Condition::Less, [left, right], false),
        };
        (self.compute(Op::Test(condition), &arguments, Kind::Int), truth)
    }

    /// A value that is not zero if the test passes.
    pub(super) fn as_boolean(&mut self, (value, truth): Test) -> Value {
        let zero = self.graph.int(0);
        if truth { value } else { self.compute(Op::Test(Condition::Equal), &[value, zero], Kind::Int) }
    }

    fn branch(&mut self, (condition, truth): Test, operands: usize, target: u16, next: u16) -> Step {
        let flow = self.flow();
        let bci = self.scope().bci;
        let (taken, not_taken) = flow.profile.branch(bci);
        let (hot, cold) = if taken > 0 { (target, next) } else { (next, target) };
        let is_one_sided = taken.min(not_taken) == 0
            && taken.max(not_taken) >= MIN_EVIDENCE
            && !flow.is_awaited(self.scope().block, cold);
        if is_one_sided && self.truth(condition).is_none() && self.may_bet(Speculation::ColdBranch) {
            self.guard(
                Check::Branch,
                condition,
                truth == (taken > 0),
                Reason::Speculation(Speculation::ColdBranch),
            )?;
            self.discard(operands);
            return self.jump(hot);
        }
        self.discard(operands);
        self.fork(condition, !truth, 1.0 - flow.probability(bci).clamp(0.00001, 0.99999), |builder| {
            builder.jump(target)
        })?;
        self.jump(next)
    }

    fn switch(&mut self, switch: &Switch) -> Step {
        let [key] = self.pop();
        if let Some(bits) = self.graph.bits(key) {
            return self.jump(
                switch
                    .cases
                    .iter()
                    .find(|case| i64::from(case.0) == bits)
                    .map_or(switch.default, |case| case.1),
            );
        }
        let mut targets = vec![switch.default];
        let mut number = |target: u16| {
            targets.iter().position(|&known| known == target).unwrap_or_else(|| {
                targets.push(target);
                targets.len() - 1
            })
        };
        let cases = switch
            .cases
            .iter()
            .filter(|case| case.1 != switch.default)
            .map(|&(key, target)| (key, number(target)))
            .collect();
        // A switch has no profile. But a case that only throws, such as the default of an exhaustive one, is rare.
        let flow = self.flow();
        let weights: Vec<f32> =
            targets.iter().map(|&bci| if flow.throws(bci) { 0.0001 } else { 1.0 }).collect();
        let unit = self.frequency() / weights.iter().sum::<f32>();
        let blocks: Vec<_> = weights.iter().map(|weight| self.graph.add_block(weight * unit)).collect();
        self.graph[self.path.block].exit = Exit::Switch(key, cases, blocks.clone());
        for (block, target) in blocks.into_iter().zip(targets) {
            self.path.block = block;
            self.jump_in(self.scopes.len() - 1, target)?;
        }
        Err(Stop::Ended)
    }
}
