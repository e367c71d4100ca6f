//! One case for each instruction, and the code for those that only compute or branch.

use siphon_classfile::{Condition, Instruction, Kind, Operator, Switch};
use siphon_emit::{Likelihood, Operand};
use siphon_jit::Constant;

use super::{Flow, Translator};
use crate::plan::distinct_targets;

impl Translator<'_, '_> {
    pub(super) fn translate_instruction(&mut self, instruction: &Instruction, next: u16) -> Flow {
        use Instruction::*;
        if self.plan().is_untried(self.scope().bci) {
            return Flow::Unlinked;
        }
        match *instruction {
            Nop => {}
            Null => self.push_constant(Kind::Reference, 0),
            Int(value) => self.push_constant(Kind::Int, value.into()),
            Long(value) => self.push_constant(Kind::Long, value),
            Float(value) => self.push_constant(Kind::Float, value.to_bits().into()),
            Double(value) => self.push_constant(Kind::Double, value.to_bits() as i64),
            Ldc(index) => return self.load_constant(index),

            Load(_, local) => self.load_local(local),
            Store(_, local) => self.store_local(local),
            Increment(local, amount) => {
                self.load_local(local);
                self.push_constant(Kind::Int, amount.into());
                self.binary(Kind::Int, Operator::Add);
                self.store_local(local);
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

            Binary(kind, operator) => self.binary(kind, operator),
            Negate(kind) => {
                let [value] = self.pop();
                self.asm.negate(kind, value);
                self.push_result(kind);
            }
            Convert(from, to) => {
                let [value] = self.pop();
                self.asm.push(value).convert(from, to);
                self.push_result(to.kind());
            }
            Compare { kind, nan } => return self.compare(kind, nan, next),

            IfZero(kind, condition, target) => {
                self.push_constant(kind, 0);
                self.branch(kind, condition, target, next);
                return Flow::Ended;
            }
            IfCompare(kind, condition, target) => {
                self.branch(kind, condition, target, next);
                return Flow::Ended;
            }
            Goto(target) => self.jump(target),
            Switch(ref switch) => self.switch(switch, &distinct_targets(instruction)),
            Jsr(_) | Ret(_) => unreachable!("subroutines have been inlined"),
            Return(kind) => self.return_(kind),
            Throw => self.throw(),
            Invoke(kind, index) => return self.invoke(kind, index),

            GetField(_) | GetStatic(_) => return self.get_field(matches!(instruction, GetStatic(_))),
            PutField(_) | PutStatic(_) => return self.put_field(matches!(instruction, PutStatic(_))),
            ArrayLength => self.array_length(),
            ArrayLoad(element) => self.load_element(element),
            ArrayStore(element) => self.store_element(element),
            New(index) => return self.new_instance(index),
            NewArray(element) => self.new_array(self.vm.class_for(element), element),
            NewReferenceArray(index) => return self.new_reference_array(index),
            NewMultiArray(index, dimensions) => return self.new_multi_array(index, dimensions.into()),
            CheckCast(index) => return self.check_cast(index),
            InstanceOf(index) => return self.instance_of(index),
            MonitorEnter => self.enter_monitor(),
            MonitorExit => self.exit_monitor(),
        }
        if instruction.falls_through() { Flow::Next } else { Flow::Ended }
    }

    fn load_constant(&mut self, index: u16) -> Flow {
        match self.vm.constant_at(self.plan().method, index) {
            None => return Flow::Unlinked,
            Some(Constant::Primitive(kind, bits)) => self.push_constant(kind, bits),
            Some(Constant::Root(root)) => {
                self.asm.constant_object(self.vm, root);
                self.push_result(Kind::Reference);
            }
        }
        Flow::Next
    }

    fn load_local(&mut self, local: u16) {
        let slot = self.copy(self.scope().base + usize::from(local));
        self.state.push(slot);
    }

    fn store_local(&mut self, local: u16) {
        let slot = self.copy(self.state.position(0));
        self.state.discard(1);
        self.state.set_local(self.scope().base + usize::from(local), slot);
    }

    /// Replaces the top `count` slots by these of them. It emits nothing, unless a stored value has to move.
    fn shuffle(&mut self, count: usize, picks: &[usize]) {
        let base = self.state.slots.len() - count;
        let pick = |(to, &from): (usize, &usize)| match self.state.slots[base + from] {
            Some(_) if to != from => Some(self.copy(base + from)),
            unmoved => unmoved,
        };
        let slots: Vec<_> = picks.iter().enumerate().map(pick).collect();
        self.state.slots.splice(base.., slots);
    }

    fn binary(&mut self, kind: Kind, operator: Operator) {
        let is_integer = matches!(kind, Kind::Int | Kind::Long);
        let [left, right] = self.peek();
        let may_be_zero = !matches!(right, Operand::Constant(_, divisor) if divisor != 0);
        if is_integer && may_be_zero && matches!(operator, Operator::Divide | Operator::Remainder) {
            let throws = self.throws(&[]);
            self.asm.test(kind, Condition::Equal, right, Operand::Constant(kind, 0)).escape_if(throws);
        }
        if operator == Operator::Remainder && !is_integer {
            self.frame.remainder(&mut self.asm, kind, left, right);
        } else {
            self.asm.binary(kind, operator, left, right);
        }
        self.state.discard(2);
        self.push_result(kind);
    }

    /// A branch nearly always follows, and then the two are one comparison.
    fn compare(&mut self, kind: Kind, nan: i8, next: u16) -> Flow {
        let [left, right] = self.pop();
        let body = &self.plan().body;
        if let (Instruction::IfZero(_, condition, target), after) = body.code.instruction_at(next)
            && !body.types.is_block_start(next)
        {
            let taken = self.target(target);
            self.asm.test_comparison(kind, nan, condition, left, right).branch(taken, Likelihood::Unknown);
            self.jump(after);
            return Flow::Ended;
        }
        self.asm.compare(kind, nan, left, right);
        self.push_result(Kind::Int);
        Flow::Next
    }

    fn branch(&mut self, kind: Kind, condition: Condition, target: u16, next: u16) {
        let [left, right] = self.pop();
        // This removes assertions, and the other code that a `static final` flag turns off.
        if let (Operand::Constant(_, left), Operand::Constant(_, right)) = (left, right) {
            return self.jump(if holds(condition, left as i32, right as i32) { target } else { next });
        }
        let jump = |translator: &mut Self, bci: u16, holding: Condition| {
            if right == Operand::NULL && holding == Condition::NotEqual {
                translator.state.know_object(left);
            }
            translator.jump(bci);
        };
        let taken = self.aside(|translator| jump(translator, target, condition));
        self.asm.test(kind, condition, left, right).branch(taken, Likelihood::Unknown);
        jump(self, next, condition.negated());
    }

    fn switch(&mut self, switch: &Switch, targets: &[u16]) {
        let [key] = self.pop();
        let labels: Vec<_> = targets.iter().map(|&target| self.target(target)).collect();
        let label = |bci: u16| labels[targets.partition_point(|&target| target < bci)];
        let cases = switch.cases.iter().filter(|case| case.1 != switch.default);
        let cases: Vec<_> = cases.map(|&(value, target)| (value, label(target))).collect();
        self.asm.switch(key, &cases, label(switch.default));
    }
}

fn holds(condition: Condition, left: i32, right: i32) -> bool {
    match condition {
        Condition::Equal => left == right,
        Condition::NotEqual => left != right,
        Condition::Less => left < right,
        Condition::GreaterOrEqual => left >= right,
        Condition::Greater => left > right,
        Condition::LessOrEqual => left <= right,
    }
}
