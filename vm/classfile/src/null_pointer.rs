//! Helpful `NullPointerException` messages (JEP 358), in HotSpot's words.
//!
//! A message has two parts: the action that failed, and the expression that was null. The expression is
//! rebuilt from the bytecode, by finding the instruction that pushed the null, then those that pushed its
//! operands, and so on.

use std::collections::BTreeMap;

use crate::analysis::budget::Budget;
use crate::analysis::effect::Effect;
use crate::{BasicType, ClassFile, Code, ConstantPool, Instruction, InvokeKind, Kind, Method, descriptor};

/// How many links of a chain such as `a.b.c` are shown.
const MAX_LINKS: u8 = 5;
/// Array indices do not count as links, so this is what limits `a[b[c[...]]]`.
const MAX_PARTS: u16 = 256;
const SIPUSH: u8 = 0x11;

/// The message for a null that the instruction at `bci` met, in code that the analysis has accepted.
///
/// There is none if that instruction uses no reference, as when the program creates the exception itself.
pub fn null_pointer_message(class: &ClassFile, method: &Method, code: &Code, bci: u16) -> Option<String> {
    let pool = &class.constant_pool;
    let (instruction, _) = code.decode(bci).ok()?;
    let action = failed_action(pool, &instruction)?;
    let mut tracer = Tracer { pool, method, code, states: trace(pool, code, bci), parts_left: MAX_PARTS };
    let Some(source) = tracer.source_of(bci, 0) else { return Some(action) };
    let is_call = matches!(code.instruction_at(source).0, Instruction::Invoke(..));
    Some(match tracer.describe(bci, 0, MAX_LINKS) {
        Some(call) if is_call => format!("{action} because the return value of \"{call}\" is null"),
        Some(expression) => format!("{action} because \"{expression}\" is null"),
        // HotSpot breaks off here when the null comes from `invokedynamic` or a dynamic constant.
        None => format!("{action} because \""),
    })
}

fn failed_action(pool: &ConstantPool, instruction: &Instruction) -> Option<String> {
    use Instruction::*;
    let elements =
        |element: BasicType| if element == BasicType::Byte { "byte/boolean" } else { element.name() };
    Some(match *instruction {
        ArrayLoad(element) => format!("Cannot load from {} array", elements(element)),
        ArrayStore(element) => format!("Cannot store to {} array", elements(element)),
        ArrayLength => "Cannot read the array length".into(),
        Throw => "Cannot throw exception".into(),
        MonitorEnter => "Cannot enter synchronized block".into(),
        MonitorExit => "Cannot exit synchronized block".into(),
        GetField(index) => format!("Cannot read field \"{}\"", pool.member(index).name),
        PutField(index) => format!("Cannot assign field \"{}\"", pool.member(index).name),
        Invoke(kind, index) if kind.has_receiver() && pool.member(index).name != "<init>" => {
            format!("Cannot invoke \"{}\"", method_name(pool, index))
        }
        _ => return None,
    })
}

/// What is known before an instruction.
#[derive(Clone, Default)]
struct State {
    /// For each slot, the bci that pushed it, unless that depends on the path.
    sources: Vec<Option<u16>>,
    /// A bit for each of the first 64 locals that has been stored to, and so is no longer a parameter.
    stored: u64,
}

impl State {
    fn step(&mut self, pool: &ConstantPool, bci: u16, instruction: &Instruction) -> Option<()> {
        if let Instruction::Store(kind, slot) = *instruction {
            self.stored |= ((1u64 << kind.slots()) - 1).unbounded_shl(slot.into());
        }
        match Effect::of(instruction, pool) {
            _ if matches!(instruction, Instruction::CheckCast(_)) => {}
            Effect::Shuffle(shuffle) => shuffle.apply(&mut self.sources, |_| false).ok()?,
            Effect::Compute(inputs, output) => {
                self.sources.truncate(self.sources.len().checked_sub(inputs.slots())?);
                self.sources.extend((0..output.map_or(0, Kind::slots)).map(|_| Some(bci)));
            }
        }
        Some(())
    }

    fn merge(&mut self, other: &State) {
        self.stored |= other.stored;
        for (source, other) in self.sources.iter_mut().zip(&other.sources) {
            source.take_if(|bci| Some(*bci) != *other);
        }
    }
}

/// Sweeps through the code until `goal` has a state.
///
/// This is not run to a fixed point, and handlers start afresh. So a store later in a loop, or before a
/// handler, goes unnoticed, as it does in HotSpot.
fn trace(pool: &ConstantPool, code: &Code, goal: u16) -> BTreeMap<u16, State> {
    let handlers = code.exception_table.iter().map(|row| row.handler);
    let mut states: BTreeMap<_, _> =
        handlers.map(|bci| (bci, State { sources: vec![Some(bci)], stored: 0 })).collect();
    states.insert(0, State::default());
    let mut budget = Budget::new();
    let mut sweep = |states: &mut BTreeMap<u16, State>| {
        let known = states.len();
        let mut next = 0;
        while next < code.end() && !(next == goal && states.contains_key(&goal)) {
            let bci = next;
            let (instruction, after) = code.instruction_at(next);
            next = after;
            budget.spend(64).ok()?;
            let Some(mut state) = states.get(&bci).cloned() else { continue };
            state.step(pool, bci, &instruction)?;
            for target in
                instruction.falls_through().then_some(next).into_iter().chain(instruction.branch_targets())
            {
                budget.keep(state.sources.len(), size_of::<Option<u16>>()).ok()?;
                states.entry(target).and_modify(|known| known.merge(&state)).or_insert_with(|| state.clone());
            }
        }
        (next == code.end() && states.len() > known).then_some(())
    };
    while sweep(&mut states).is_some() {}
    states
}

struct Tracer<'a> {
    pool: &'a ConstantPool,
    method: &'a Method,
    code: &'a Code,
    states: BTreeMap<u16, State>,
    parts_left: u16,
}

impl Tracer<'_> {
    /// The instruction that pushed an operand of the one at `bci`. Operand 0 is the deepest.
    fn source_of(&self, bci: u16, operand: usize) -> Option<u16> {
        let sources = &self.states.get(&bci)?.sources;
        let Effect::Compute(inputs, _) = Effect::of(&self.code.instruction_at(bci).0, self.pool) else {
            return None;
        };
        *sources.get(sources.len().checked_sub(inputs.slots())? + operand)?
    }

    /// An operand of the instruction at `bci`, as Java source.
    fn describe(&mut self, bci: u16, operand: usize, links: u8) -> Option<String> {
        use Instruction::*;
        let fewer_links = links.checked_sub(1)?;
        self.parts_left = self.parts_left.checked_sub(1)?;
        let pool = self.pool;
        let source = self.source_of(bci, operand)?;
        Some(match self.code.instruction_at(source).0 {
            Null => "null".into(),
            Int(value) if self.code.bytecode[usize::from(source)] == SIPUSH => (value as u16).to_string(),
            Int(value) => value.to_string(),
            Load(_, slot) => match self.code.local_variable_name(slot, source) {
                Some(name) => pool.utf8(name).into(),
                None => self.unnamed_local(slot, self.states[&bci].stored),
            },
            ArrayLoad(BasicType::Int | BasicType::Reference) => {
                let array = self.describe(source, 0, fewer_links).unwrap_or("<array>".into());
                format!("{array}[{}]", self.describe(source, 1, links).unwrap_or("...".into()))
            }
            GetStatic(index) => format!("{}.{}", owner_name(pool, index), pool.member(index).name),
            GetField(index) => {
                let object = self.describe(source, 0, fewer_links).map(|object| object + ".");
                object.unwrap_or_default() + pool.member(index).name
            }
            Invoke(kind, index) if kind != InvokeKind::Dynamic => method_name(pool, index),
            _ => return None,
        })
    }

    fn unnamed_local(&self, slot: u16, stored: u64) -> String {
        let receiver = (!self.method.access_flags.is_static()).then(|| (Kind::Reference, "this".into()));
        let parameters = descriptor::parameters(self.pool.utf8(self.method.descriptor)).zip(1..);
        let parameters =
            parameters.map(|(parameter, number)| (Kind::of(parameter), format!("<parameter{number}>")));
        let mut end = 0;
        let argument = receiver.into_iter().chain(parameters).find(|(kind, _)| {
            end += kind.slots();
            slot < end
        });
        let is_unchanged = slot < 64 && stored & (1 << slot) == 0;
        argument.filter(|_| is_unchanged).map_or_else(|| format!("<local{slot}>"), |(_, name)| name)
    }
}

fn owner_name(pool: &ConstantPool, member: u16) -> String {
    match pool.class_name(pool.member(member).class) {
        "java/lang/Object" => "Object".into(),
        "java/lang/String" => "String".into(),
        name => name.replace('/', "."),
    }
}

fn method_name(pool: &ConstantPool, index: u16) -> String {
    let method = pool.member(index);
    let parameters = descriptor::parameters(method.descriptor).map(descriptor::java_name).map(|name| {
        // HotSpot goes by prefix here, so it also shortens `StringBuilder`.
        let is_well_known = name.starts_with("java.lang.Object") || name.starts_with("java.lang.String");
        if is_well_known { name.replacen("java.lang.", "", 1) } else { name }
    });
    format!("{}.{}({})", owner_name(pool, index), method.name, parameters.collect::<Vec<_>>().join(", "))
}
