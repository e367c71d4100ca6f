//! What is known of a reference: whether it can be null, and what its class is.
//!
//! Facts come from where a value is made, and from the tests that the current path has passed. They remove checks
//! before those are ever emitted, and they turn virtual calls into direct ones.

use siphon_classfile::{self as classfile, Kind};
use siphon_jit::{ClassId, Constant, MethodId};

use super::Builder;
use super::paths::Path;
use crate::ir::{Class, MAX_LITERAL_LENGTH, Op, Question, Record, Source, Value};
use crate::passes::fold;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Fact {
    /// It is not null.
    pub is_object: bool,
    /// Unless it is null, it is an instance of this.
    pub class: Option<ClassId>,
    /// And not of a subclass.
    pub is_exact: bool,
    /// It is no reference, but 0 or 1.
    pub is_boolean: bool,
}

impl Fact {
    pub fn exactly(class: ClassId) -> Fact {
        Fact { is_object: true, class: Some(class), is_exact: true, is_boolean: false }
    }

    pub fn exact_class(self) -> Option<ClassId> {
        self.class.filter(|_| self.is_exact)
    }
}

impl Builder<'_, '_> {
    pub(super) fn fact(&self, value: Value) -> Fact {
        self.fact_on(&self.path, value)
    }

    pub(super) fn fact_on(&self, path: &Path, value: Value) -> Fact {
        path.facts.get(&value).copied().unwrap_or(self.facts[value])
    }

    pub(super) fn fact_of_class(&self, class: ClassId) -> Fact {
        Fact { class: Some(class), is_exact: self.vm.class(class).is_exact, ..Fact::default() }
    }

    pub(super) fn class(&self, id: ClassId) -> Class {
        Class { id, record: self.vm.class(id).record }
    }

    /// Notes the type that a descriptor in the class `from` gives to a new value.
    pub(super) fn declare(&mut self, value: Value, from: ClassId, descriptor: &str) {
        if let Some(class) =
            self.vm.trusted_class(from, descriptor).filter(|_| self.facts[value].class.is_none())
        {
            self.facts[value] = Fact { is_object: self.facts[value].is_object, ..self.fact_of_class(class) };
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Value {
        match self.vm.canonical(constant) {
            Constant::Primitive(kind, bits) => self.graph.constant(kind, bits),
            Constant::Root(root) => {
                let value = self.graph.intern(Op::Root(root), Kind::Reference);
                self.facts[value] = Fact::exactly(self.vm.class_of_constant(root));
                value
            }
        }
    }

    /// If it is an object, the graph's text names it after the first source that it has.
    pub(super) fn constant_from(&mut self, constant: Constant, source: Source) -> Value {
        let value = self.constant(constant);
        if self.root(value).is_some() {
            self.graph.notes.sources.entry(value).or_insert(source);
        }
        value
    }

    /// One that is at this index of the current method's constant pool.
    pub(super) fn pool_constant(&mut self, constant: Constant, index: u16) -> Value {
        let pool = &self.scope().flow.body.class_file.constant_pool;
        let classfile::Constant::String { utf8 } = pool.get(index) else { return self.constant(constant) };
        let start = pool.utf8(utf8).chars().take(MAX_LITERAL_LENGTH + 1).collect();
        self.constant_from(constant, Source::Literal(start))
    }

    pub(super) fn class_record(&mut self, class: ClassId) -> Value {
        let record = self.vm.class(class).record;
        self.graph.notes.records.insert(record.into(), Record::Class(class));
        self.graph.int(record as i32)
    }

    pub(super) fn method_record(&mut self, method: MethodId) -> Value {
        let record = self.vm.method(method).record;
        self.graph.notes.records.insert(record.into(), Record::Method(method));
        self.graph.int(record as i32)
    }

    pub(super) fn root(&self, value: Value) -> Option<siphon_layout::Address> {
        if let Op::Root(root) = self.graph[value].op { Some(root) } else { None }
    }

    pub(super) fn truth(&self, condition: Value) -> Option<bool> {
        fold::truth(&self.graph, condition).or(self.fact(condition).is_object.then_some(true))
    }

    /// Takes what follows from a condition having this truth.
    pub(super) fn learn(&mut self, condition: Value, truth: bool) {
        if !truth {
            return;
        }
        let (value, fact) = match Question::of(&self.graph, condition) {
            Some(Question::IsInstance { object, class }) => {
                (object, Fact { is_object: true, ..self.narrowed(object, class) })
            }
            Some(Question::HasRecord { object, record }) => {
                (object, Fact::exactly(self.vm.class_with_record(record)))
            }
            Some(Question::IsInside { array: Some(array), .. }) => return self.learn(array, true),
            None if self.graph[condition].kind == Some(Kind::Reference) => {
                (condition, Fact { is_object: true, ..self.fact(condition) })
            }
            _ => return,
        };
        self.path.facts.insert(value, fact);
    }

    /// The fact about a value that has passed a cast.
    pub(super) fn narrowed(&self, value: Value, class: ClassId) -> Fact {
        let fact = self.fact(value);
        let says_more = |known: ClassId| self.vm.is_subtype(known, class);
        if fact.is_exact || fact.class.is_some_and(says_more) {
            fact
        } else {
            Fact { is_object: fact.is_object, ..self.fact_of_class(class) }
        }
    }

    /// What holds whichever of these values it is.
    pub(super) fn meet(&self, mut values: Vec<(Value, Fact)>) -> Fact {
        let is_object = values.iter().all(|(_, fact)| fact.is_object);
        let is_boolean =
            values.iter().all(|&(value, fact)| fact.is_boolean || fold::is_boolean(&self.graph, value));
        values.retain(|&(value, _)| self.graph.bits(value).is_none());
        let covers_all = |&class: &ClassId| {
            values.iter().all(|(_, fact)| fact.class.is_some_and(|own| self.vm.is_subtype(own, class)))
        };
        let class = values.iter().filter_map(|(_, fact)| fact.class).find(covers_all);
        Fact {
            is_object,
            is_boolean,
            class,
            is_exact: class.is_some() && values.iter().all(|(_, fact)| fact.exact_class() == class),
        }
    }

    pub(super) fn instance_of(&mut self, object: Value, class: ClassId) -> Value {
        let fact = self.fact(object);
        match fact.class {
            Some(known) if self.vm.is_subtype(known, class) && fact.is_object => self.graph.int(1),
            Some(known) if !self.vm.is_subtype(known, class) && fact.is_exact => self.graph.int(0),
            _ => self.compute(Op::InstanceOf(class), &[object], Kind::Int),
        }
    }

    /// Two classes are the same if their records are, and a test of those says what an object's class is. Any other
    /// operands stay as they are.
    pub(super) fn compared_records(&mut self, operands: [Value; 2]) -> [Value; 2] {
        for [one, other] in [operands, [operands[1], operands[0]]] {
            if self.graph[one].op == Op::Mirror
                && let Some(class) = self.root(other).and_then(|root| self.vm.class_of_mirror(root))
            {
                return [self.graph[one].arguments[0], self.class_record(class)];
            }
        }
        operands
    }

    /// The record of an object that is not null.
    pub(super) fn class_of(&mut self, object: Value) -> Value {
        match self.fact(object).exact_class() {
            Some(class) => self.class_record(class),
            None => self.compute(Op::ClassOf, &[object], Kind::Int),
        }
    }
}
