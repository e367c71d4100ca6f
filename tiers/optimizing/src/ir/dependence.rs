//! What each node tests, and which nodes depend on that.
//!
//! A load does not name the checks that make it safe. It only comes after them. So the two are matched by their
//! [`Claim`]s: a test settles some claims, and a node needs some. [`Op::contract`] declares both sides.
//!
//! Invariant: no pass moves a node above a test that may settle a claim which the node needs.

use rustc_hash::FxHashMap;
use siphon_classfile::{BasicType, Condition, Kind, Operator};
use siphon_intrinsics::Access;
use siphon_jit::ClassId;
use siphon_layout::Address;

use super::{Block, Cfg, Exit, Graph, Op, Place, Value};

/// An operation's two sides: what it makes sure of, and what it takes for granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contract {
    /// What the nodes after it may rely on.
    pub tests: Tests,
    /// What it relies on, which limits how far up it may move.
    pub needs: Needs,
}

/// Why the code after a node may not be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tests {
    /// It is no test, so it settles no claim.
    Nothing,
    /// Its first argument.
    Condition,
    /// That its second argument may be an element of its first.
    Element,
    /// That it can do its own work. No other node's safety follows from that.
    Itself,
}

/// What must have been tested before a node runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    /// It is harmless with any arguments, even if its result is then meaningless.
    Nothing,
    /// Its second argument is not zero.
    Divisor,
    /// Its object is not null and has the field. For a static field, its class is initialized.
    Field,
    /// Its array has the right class, and its index is inside.
    Element,
    /// It has an effect, or trusts its arguments in ways that the graph does not show.
    Everything,
}

impl Op {
    /// This match has no default, so a new operation does not compile until it is listed.
    pub fn contract(self) -> Contract {
        use Op::*;
        // ANCHOR: contract
        let (tests, needs) = match self {
            Guard(..) => (Tests::Condition, Needs::Nothing),
            CheckStore => (Tests::Element, Needs::Everything),
            Binary(Operator::Divide | Operator::Remainder) => (Tests::Nothing, Needs::Divisor),
            Load(Place::Field(..)) => (Tests::Nothing, Needs::Field),
            Load(Place::Element(_)) => (Tests::Nothing, Needs::Element),
            // ANCHOR_END: contract
            Parameter | Constant(_) | Root(_) | Virtual(_) => (Tests::Nothing, Needs::Nothing),
            Binary(_) | Negate | Convert(_) | Compare(_) | Test(_) | Below | Select => {
                (Tests::Nothing, Needs::Nothing)
            }
            ClassOf | Length | InstanceOf(_) | Mirror | IsInitialized(_) => (Tests::Nothing, Needs::Nothing),
            Vector(..) | Lane(_) => (Tests::Nothing, Needs::Nothing),
            LoadVector(_) | StoreVector(_) => (Tests::Nothing, Needs::Everything),
            Store(_) | Target(_) | ArrayClass | KeepAlive | Watch(_) | UnlockMethod | Threw => {
                (Tests::Nothing, Needs::Everything)
            }
            // Running out of memory does not count, since an object that is never made takes none.
            New(_) | Box(..) | NewException(_) | CloneArray(_) => (Tests::Nothing, Needs::Everything),
            NewArray(..) | NewMultiArray(_) | NewAnyArray => (Tests::Itself, Needs::Everything),
            Lock | Unlock | Poll { .. } | Charge | Call(..) | Catch | Rethrow => {
                (Tests::Itself, Needs::Everything)
            }
            Intrinsic(row) if row.needs_frame_state() => (Tests::Itself, Needs::Everything),
            Intrinsic(row) => match (row.effects.reads, row.effects.writes) {
                (Access::Nothing, Access::Nothing) => (Tests::Nothing, Needs::Nothing),
                _ => (Tests::Nothing, Needs::Everything),
            },
        };
        Contract { tests, needs }
    }

    /// Whether it may run on a path where the program would not have run it.
    pub fn can_run_anywhere(self) -> bool {
        self.is_pure() && self.contract().needs == Needs::Nothing
    }
}

/// What a condition asks, if its being true says something about other values.
#[derive(Clone, Copy)]
pub enum Question {
    /// `object instanceof class`, from an [`Op::InstanceOf`].
    IsInstance {
        /// If the answer is yes, it is not null.
        object: Value,
        /// A subtype will do too.
        class: ClassId,
    },
    /// Whether an object is of exactly one class, from a comparison of its [`Op::ClassOf`] with a constant.
    HasRecord {
        /// The argument of the `ClassOf`.
        object: Value,
        /// The address of that class's record.
        record: Address,
    },
    /// `0 <= index < length`, from an [`Op::Below`]: a bounds check.
    IsInside {
        /// It is compared as unsigned, so a negative one is outside.
        index: Value,
        /// The first index that is too large.
        length: Value,
        /// What has that length. `None` if the length has been folded, or is just a number.
        array: Option<Value>,
    },
}

impl Question {
    /// `None` if the condition has none of these forms.
    pub fn of(graph: &Graph, condition: Value) -> Option<Question> {
        let operand = |value: Value, op: Op| (graph[value].op == op).then(|| graph[value].arguments[0]);
        match (graph[condition].op, &graph[condition].arguments[..]) {
            (Op::InstanceOf(class), &[object]) => Some(Question::IsInstance { object, class }),
            (Op::Test(Condition::Equal), &[class, record]) => Some(Question::HasRecord {
                object: operand(class, Op::ClassOf)?,
                record: graph.bits(record)? as Address,
            }),
            (Op::Below, &[index, length]) => {
                Some(Question::IsInside { index, length, array: operand(length, Op::Length) })
            }
            _ => None,
        }
    }

    /// What is not null if the answer is yes. Null is no instance, has no class and has no elements.
    pub fn object(self) -> Option<Value> {
        match self {
            Question::IsInstance { object, .. } | Question::HasRecord { object, .. } => Some(object),
            Question::IsInside { array, .. } => array,
        }
    }
}

/// Something that a test may settle, and that a later node may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// Or not null.
    NotZero(Value),
    /// The object has a suitable class.
    Class(Value),
    /// The index is inside the array, as in [`Question::IsInside`].
    Inside(Value, Option<Value>),
    /// The class of a static field is initialized.
    Initialized,
    /// The program gets this far. Every test settles this.
    Reached,
}

/// A node that tests something, or the branch or switch that ends a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// Such as a guard. Its [`Contract`] says what it tests.
    Node(Value),
    /// With the value that decides it.
    Exit(Block, Value),
}

impl Test {
    /// `None` unless the block ends in a branch or a switch.
    pub fn at_end_of(graph: &Graph, block: Block) -> Option<Test> {
        match graph[block].exit {
            Exit::Branch(tested, _) | Exit::Switch(tested, ..) => Some(Test::Exit(block, tested)),
            Exit::Unreachable | Exit::Jump(..) | Exit::Return(_) | Exit::Throw(_) => None,
        }
    }

    /// What it may settle, on any way out of it. That is nothing for a node that tests nothing.
    pub fn claims(self, graph: &Graph) -> Vec<Claim> {
        let mut claims = Vec::new();
        match self {
            Test::Node(node) => match graph[node].op.contract().tests {
                Tests::Nothing => return claims,
                Tests::Condition => add_claims(graph, graph[node].arguments[0], &mut claims),
                Tests::Element => claims.push(Claim::Class(graph[node].arguments[1])),
                Tests::Itself => {}
            },
            Test::Exit(_, tested) => add_claims(graph, tested, &mut claims),
        }
        claims.push(Claim::Reached);
        claims
    }
}

fn add_claims(graph: &Graph, condition: Value, claims: &mut Vec<Claim>) {
    claims.push(Claim::NotZero(condition));
    if let Some(question) = Question::of(graph, condition) {
        claims.extend(question.object().map(Claim::NotZero));
        claims.push(match question {
            Question::IsInstance { object, .. } | Question::HasRecord { object, .. } => Claim::Class(object),
            Question::IsInside { index, array, .. } => Claim::Inside(index, array),
        });
        return;
    }
    match (graph[condition].op, &graph[condition].arguments[..]) {
        (Op::IsInitialized(_), _) => claims.push(Claim::Initialized),
        // A negation, or the test of a long.
        (Op::Test(Condition::Equal), &[value, zero]) if graph.bits(zero) == Some(0) => {
            add_claims(graph, value, claims)
        }
        // A cast that lets null pass.
        (Op::Select, &[_, is_instance, one]) if graph.bits(one) == Some(1) => {
            add_claims(graph, is_instance, claims)
        }
        // Such as `Class.isInstance`, which is all that stands for a cast in a method handle.
        (Op::Intrinsic(_) | Op::Target(_), arguments) => {
            let objects = arguments.iter().filter(|&&argument| graph.kind(argument) == Kind::Reference);
            claims.extend(objects.map(|&object| Claim::Class(object)));
        }
        _ => {}
    }
}

/// Finds what the nodes of one graph need.
pub struct Dependences {
    /// The arrays that each value is tested against. Once `loads` has put the value in place of an element, the
    /// code after it takes the value's class from the array's.
    arrays: FxHashMap<Value, Vec<Value>>,
}

impl Dependences {
    /// Notes the arrays that each value is checked against by a store check.
    pub fn of(graph: &Graph, cfg: &Cfg) -> Dependences {
        let mut arrays: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for &value in cfg.order.iter().flat_map(|&block| &graph[block].body) {
            let node = &graph[value];
            if node.op.contract().tests == Tests::Element {
                arrays.entry(node.arguments[1]).or_default().push(node.arguments[0]);
            }
        }
        Dependences { arrays }
    }

    /// The claims that a node relies on, with those from which they may follow.
    pub fn needed_by(&self, graph: &Graph, node: Value) -> Vec<Claim> {
        let arguments = &graph[node].arguments;
        let mut claims = match graph[node].op.contract().needs {
            Needs::Nothing => Vec::new(),
            Needs::Divisor => vec![Claim::NotZero(arguments[1])],
            Needs::Field if graph.bits(arguments[0]).is_some() => {
                vec![Claim::Initialized, Claim::NotZero(arguments[0])]
            }
            Needs::Field => vec![Claim::NotZero(arguments[0]), Claim::Class(arguments[0])],
            Needs::Element => vec![
                Claim::Class(arguments[0]),
                Claim::Inside(arguments[1], Some(arguments[0])),
                Claim::Inside(arguments[1], None),
            ],
            Needs::Everything => vec![Claim::Reached],
        };
        let mut next = 0;
        while let Some(&claim) = claims.get(next) {
            for premise in self.premises(graph, claim) {
                if !claims.contains(&premise) {
                    claims.push(premise);
                }
            }
            next += 1;
        }
        claims
    }

    /// The claims about other values from which this one may follow.
    fn premises(&self, graph: &Graph, claim: Claim) -> Vec<Claim> {
        match claim {
            Claim::NotZero(value) => match (graph[value].op, &graph[value].arguments[..]) {
                (Op::Select, &[_, one, other]) => vec![Claim::NotZero(one), Claim::NotZero(other)],
                (Op::Mirror | Op::ClassOf | Op::Convert(_), &[source]) => vec![Claim::NotZero(source)],
                _ => Vec::new(),
            },
            Claim::Class(value) => {
                let sources = match graph[value].op {
                    Op::Select => &graph[value].arguments[1..],
                    Op::Load(Place::Element(BasicType::Reference)) => &graph[value].arguments[..1],
                    _ => &[],
                };
                let arrays = self.arrays.get(&value).into_iter().flatten();
                sources.iter().chain(arrays).map(|&source| Claim::Class(source)).collect()
            }
            Claim::Inside(..) | Claim::Initialized | Claim::Reached => Vec::new(),
        }
    }
}
