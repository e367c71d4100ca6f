//! Writes one Wasm function as blocks with labels, in any order.
//!
//! Invariant: Wasm's stack is empty at a jump, and holds only the condition at a branch.

mod fragment;
mod inspection;

use siphon_classfile::{BasicType, Kind};
use siphon_jit::{CompilerInterface, Helper, Signature};
use siphon_layout::{Address, global};
use wasm_encoder::Instruction::{self, *};
use wasm_encoder::{BranchHint, Encode, Function, Ieee32, Ieee64, MemArg, MemArgTarget, ValType};

pub use self::fragment::Fragment;
use self::fragment::LocalUse;
use crate::graph::{Block, Exit, Graph};
use crate::origins::Origins;
use crate::{Label, Likelihood, Mark};

/// A Wasm local or parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local(u32);

impl Local {
    /// Its number in the Wasm function, where the parameters come first.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value that can be pushed again and again, at no cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Whatever the local holds at the time of the push.
    Local(Local),
    /// These bits.
    Constant(Kind, i64),
}

impl Operand {
    /// Java's null, which is address zero.
    pub const NULL: Operand = Operand::Constant(Kind::Reference, 0);

    /// A constant that is pushed as an `i32`.
    pub fn int(value: i32) -> Operand {
        Operand::Constant(Kind::Int, value.into())
    }

    /// An address, a size or another unsigned number.
    pub fn word(value: u32) -> Operand {
        Operand::int(value as i32)
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Operand {
        Operand::Local(local)
    }
}

/// The `i32` locals that this crate's sequences work in. None is expected to last beyond one Java
/// instruction.
#[derive(Clone, Copy)]
pub(crate) enum Scratch {
    Class,
    Key,
    Answer,
    Address,
}

/// A function that is being written. Code goes at the end of the current block.
///
/// In its comments, a method *takes* what it pops from Wasm's stack, and *gives* what it leaves there.
pub struct Assembler {
    graph: Graph,
    current: Label,
    parameter_count: usize,
    /// The parameters come first.
    locals: Vec<ValType>,
    scratch: [Option<Local>; 4],
    /// That of the latest mark. It carries over into the blocks that are begun next.
    tag: Option<u32>,
    /// What the tags of [`FrameProtocol::mark`](crate::FrameProtocol::mark) stand for.
    pub(crate) origins: Origins,
    /// Whether the code may take long without a loop or a call: it allocates or passes over an array.
    pub(crate) has_bulk_work: bool,
    marks_slow_paths: bool,
    /// Only while it writes a [`Fragment`].
    local_uses: Option<Vec<LocalUse>>,
}

impl Assembler {
    /// Starts at the entry of a function that takes a frame, a method record and this signature's parameters.
    pub fn new(signature: &Signature) -> Assembler {
        let locals = [&[ValType::I32; 2], &signature.parameters[..]].concat();
        Assembler {
            graph: Graph::new(),
            current: Label::ENTRY,
            parameter_count: locals.len(),
            locals,
            scratch: [None; 4],
            tag: None,
            origins: Origins::default(),
            has_bulk_work: false,
            marks_slow_paths: false,
            local_uses: None,
        }
    }

    pub(crate) const FRAME: Local = Local(0);

    /// The parameters that hold the Java method's arguments.
    pub fn arguments(&self) -> impl Iterator<Item = Local> + use<> {
        (2..self.parameter_count as u32).map(Local)
    }

    /// A new local, which starts as zero.
    pub fn local(&mut self, value_type: ValType) -> Local {
        self.locals.push(value_type);
        Local(self.locals.len() as u32 - 1)
    }

    pub(crate) fn scratch(&mut self, role: Scratch) -> Local {
        let local = self.scratch[role as usize].unwrap_or_else(|| self.local(ValType::I32));
        *self.scratch[role as usize].insert(local)
    }

    pub(crate) fn finish(mut self) -> (Function, Vec<BranchHint>, Vec<Mark>) {
        let selector = self.local(ValType::I32);
        let mut function = Function::new_with_locals_types(self.locals.split_off(self.parameter_count));
        let (hints, marks) = self.graph.structure(&mut function, selector.0, self.marks_slow_paths);
        (function, hints, marks)
    }
}

/// Control flow.
impl Assembler {
    /// A new, empty block.
    pub fn label(&mut self) -> Label {
        self.graph.add(Block::default())
    }

    /// Goes on writing in that block.
    pub fn switch_to(&mut self, label: Label) -> &mut Self {
        self.current = label;
        if let Some(tag) = self.tag.filter(|_| self.graph[label].marks.is_empty()) {
            self.mark(tag);
        }
        self
    }

    /// The block that is being written.
    pub fn current(&self) -> Label {
        self.current
    }

    /// Writes a new block, such as a slow path, and then comes back to the current one.
    pub fn aside(&mut self, write: impl FnOnce(&mut Assembler)) -> Label {
        let current = self.current;
        let label = self.label();
        write(self.switch_to(label));
        self.current = current;
        label
    }

    /// Ends the current block. [Switch](Self::switch_to) to another before writing more.
    pub fn jump(&mut self, target: Label) {
        self.graph[self.current].exit = Exit::Jump(target);
    }

    /// Jumps to a block, and goes on writing there.
    pub fn continue_in(&mut self, target: Label) -> &mut Self {
        self.jump(target);
        self.switch_to(target)
    }

    /// Takes a condition, and jumps if it is not zero. Writing goes on with what happens otherwise.
    pub fn branch(&mut self, target: Label, likelihood: Likelihood) -> &mut Self {
        let otherwise = self.label();
        self.graph[self.current].exit = Exit::Branch([target, otherwise], likelihood);
        self.switch_to(otherwise)
    }

    /// An unlikely [`branch`](Self::branch).
    pub fn escape_if(&mut self, target: Label) -> &mut Self {
        self.branch(target, Likelihood::Unlikely)
    }

    /// Spends a few bytes on each improbable path that comes back, so that wasmtime moves all of it out of the way.
    pub fn mark_slow_paths(&mut self) {
        self.marks_slow_paths = true;
    }

    /// Returns what is on the stack.
    pub fn return_(&mut self) {
        self.graph[self.current].exit = Exit::Return;
    }

    /// Jumps by the value of an int. The cases are in ascending order.
    pub fn switch(&mut self, key: Operand, cases: &[(i32, Label)], default: Label) {
        let (Some(&(low, _)), Some(&(high, _))) = (cases.first(), cases.last()) else {
            return self.jump(default);
        };
        let range = i64::from(high) - i64::from(low) + 1;
        if cases.len() <= 3 {
            for &(value, target) in cases {
                self.push(key).int(value).op(I32Eq).branch(target, Likelihood::Unknown);
            }
            self.jump(default);
        } else if range <= 4 * cases.len() as i64 && range < 1 << 15 {
            let mut targets = vec![default; range as usize + 1];
            for &(value, target) in cases {
                targets[value.abs_diff(low) as usize] = target;
            }
            self.push(key).int(low).op(I32Sub);
            self.graph[self.current].exit = Exit::Table(targets);
        } else {
            let (lower, upper) = cases.split_at(cases.len() / 2);
            let below = self.aside(|asm| asm.switch(key, lower, default));
            self.push(key).int(upper[0].0).op(I32LtS).branch(below, Likelihood::Unknown);
            self.switch(key, upper, default);
        }
    }
}

/// Straight-line code.
impl Assembler {
    /// Any instruction but a jump. An `if` must end in the block where it starts.
    pub fn op(&mut self, instruction: Instruction) -> &mut Self {
        let code = &mut self.graph[self.current].code;
        match self
            .local_uses
            .as_mut()
            .and_then(|uses| Some((uses, LocalUse::of(&instruction, self.current, code)?)))
        {
            Some((uses, local_use)) => uses.push(local_use),
            None => instruction.encode(code),
        }
        self
    }

    /// Instructions that are encoded already.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.graph[self.current].code.extend(bytes);
        self
    }

    /// Tags what is written next, so that it can be found in the finished function.
    pub fn mark(&mut self, tag: u32) {
        let block = &mut self.graph[self.current];
        block.marks.push((block.code.len(), tag));
        self.tag = Some(tag);
    }

    /// That of the code that is written next.
    pub(crate) fn current_tag(&self) -> Option<u32> {
        self.graph[self.current].marks.last().map(|&(_, tag)| tag).or(self.tag)
    }

    /// Gives the operand's value, by a `local.get` or a constant.
    pub fn push(&mut self, operand: impl Into<Operand>) -> &mut Self {
        self.op(match operand.into() {
            Operand::Local(local) => LocalGet(local.0),
            Operand::Constant(Kind::Int | Kind::Reference, bits) => I32Const(bits as i32),
            Operand::Constant(Kind::Long, bits) => I64Const(bits),
            Operand::Constant(Kind::Float, bits) => F32Const(Ieee32::new(bits as u32)),
            Operand::Constant(Kind::Double, bits) => F64Const(Ieee64::new(bits as u64)),
        })
    }

    /// Gives each in turn, so the last ends up on top.
    pub fn push_all(&mut self, operands: &[Operand]) -> &mut Self {
        operands.iter().fold(self, |asm, &operand| asm.push(operand))
    }

    /// Gives an `i32` constant.
    pub fn int(&mut self, value: i32) -> &mut Self {
        self.op(I32Const(value))
    }

    /// Gives an address, a size or another unsigned number, as an `i32`.
    pub fn word(&mut self, value: u32) -> &mut Self {
        self.int(value as i32)
    }

    /// Takes a value, and puts it in the local: `local.set`.
    pub fn set(&mut self, local: Local) -> &mut Self {
        self.op(LocalSet(local.0))
    }

    /// Copies the top value to the local, and leaves it on the stack: `local.tee`.
    pub fn tee(&mut self, local: Local) -> &mut Self {
        self.op(LocalTee(local.0))
    }

    /// Takes an address, and gives what is at an offset from it.
    pub fn load(&mut self, basic_type: BasicType, offset: u32) -> &mut Self {
        let load = match basic_type {
            BasicType::Boolean | BasicType::Byte => I32Load8S,
            BasicType::Char => I32Load16U,
            BasicType::Short => I32Load16S,
            BasicType::Int | BasicType::Reference => I32Load,
            BasicType::Long => I64Load,
            BasicType::Float => F32Load,
            BasicType::Double => F64Load,
        };
        self.op(load(at(offset)))
    }

    /// Takes an address and a value. There is no write barrier.
    pub fn store(&mut self, basic_type: BasicType, offset: u32) -> &mut Self {
        let store = match basic_type {
            BasicType::Boolean | BasicType::Byte => I32Store8,
            BasicType::Char | BasicType::Short => I32Store16,
            BasicType::Int | BasicType::Reference => I32Store,
            BasicType::Long => I64Store,
            BasicType::Float => F32Store,
            BasicType::Double => F64Store,
        };
        self.op(store(at(offset)))
    }

    /// Takes an address, and gives the 32 bits at an offset from it.
    pub fn load_word(&mut self, offset: u32) -> &mut Self {
        self.load(BasicType::Int, offset)
    }

    /// Takes an address and then an `i32`, which it stores at an offset from the address. There is no write barrier.
    pub fn store_word(&mut self, offset: u32) -> &mut Self {
        self.store(BasicType::Int, offset)
    }

    /// Gives the object in a constant's root.
    pub fn constant_object(&mut self, vm: &CompilerInterface, root: Address) -> &mut Self {
        match vm.fixed_address(root) {
            Some(object) => self.push(Operand::Constant(Kind::Reference, object.into())),
            None => self.load_global(root),
        }
    }

    /// Gives the word at a fixed address: a global, a root or a part of a record.
    pub fn load_global(&mut self, address: Address) -> &mut Self {
        self.int(0).load_word(address)
    }

    /// Stores a word at a fixed address. It takes and gives nothing.
    pub fn store_global(&mut self, address: Address, value: impl Into<Operand>) -> &mut Self {
        self.int(0).push(value).store_word(address)
    }

    /// Takes the helper's first `count` arguments, and gives an `i64`.
    pub fn call_helper(&mut self, helper: Helper, count: usize) -> &mut Self {
        (count..4).fold(self, |asm, _| asm.int(0)).op(Call(helper.function_index()))
    }

    /// Counts ticks down for one pass over so many bytes, which the next poll will notice.
    pub fn charge_for_bytes(&mut self, size: Operand) -> &mut Self {
        // A tick is about as long as copying 64 bytes takes. A short pass is not worth the store.
        const SHIFT: u32 = 6;
        const FREE_BYTES: u32 = 1024;
        if matches!(size, Operand::Constant(_, size) if size as u32 <= FREE_BYTES) {
            return self;
        }
        self.has_bulk_work = true;
        let done = self.label();
        let long = self.aside(|asm| {
            asm.int(0).load_global(global::TICKS).push(size).word(SHIFT).op(I32ShrU).op(I32Sub);
            asm.store_word(global::TICKS).jump(done);
        });
        self.push(size).word(FREE_BYTES).op(I32GtU).escape_if(long).continue_in(done)
    }

    /// Takes an `i64` that a helper gave, and gives the value with those bits.
    pub(crate) fn reinterpret_as(&mut self, value_type: ValType) -> &mut Self {
        match value_type {
            ValType::I64 => self,
            ValType::F64 => self.op(F64ReinterpretI64),
            ValType::F32 => self.op(I32WrapI64).op(F32ReinterpretI32),
            _ => self.op(I32WrapI64),
        }
    }
}

/// The alignment is only a hint, so promising none costs nothing.
pub(crate) fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, target: MemArgTarget::Memory(0), ordering: None }
}
