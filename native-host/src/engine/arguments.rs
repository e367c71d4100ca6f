//! Keeps int arguments off the host's stack on x86-64.
//!
//! There a Wasm function has four registers for integers, and a method's frame and record take two. Cranelift stores any
//! further `i32` on the stack as four bytes, and the callee loads eight. The processor cannot answer that load from the
//! store, and waits until all before it has finished, which takes longer than the rest of the call. So before a module
//! is compiled, those parameters are *disguised* as `f32`s with the same bits, which have registers of their own.
//!
//! Invariant: an engine disguises them in all of its modules or in none, and no tier can tell.

use std::borrow::Cow;

use wasm_encoder::{BranchHint, BranchHints, Encode, Instruction, RawSection, SectionId};
use wasmparser::{FuncType, FunctionBody, KnownCustom, Operator, Parser, Payload, TypeRef, ValType};
use wasmtime::{Engine, Result};

const INTEGER_REGISTERS: usize = 4;

/// Where the pieces of a rewritten module or function start, and where they did before. Both ascend.
#[derive(Clone, Default)]
pub struct Moves(Vec<(usize, usize)>);

impl Moves {
    /// What has been added for an instruction counts as a part of it.
    pub fn original_offset(&self, offset: u32) -> u32 {
        let after = self.0.partition_point(|&(new, _)| new <= offset as usize);
        let Some(&(new, old)) = self.0[..after].last() else { return offset };
        let end = self.0.get(after).map_or(usize::MAX, |next| next.1 - 1);
        end.min(old + offset as usize - new) as u32
    }

    fn new_offset(&self, offset: usize) -> usize {
        let before = &self.0[..self.0.partition_point(|&(_, old)| old <= offset)];
        before.last().map_or(offset, |&(new, old)| new + offset - old)
    }
}

/// Gives the module that Cranelift is to compile. What is wrong with an invalid one is said of the original.
pub fn prepare<'a>(engine: &Engine, module: &'a [u8], disguises: bool) -> Result<(Cow<'a, [u8]>, Moves)> {
    let mut rewriter = Rewriter::default();
    if !disguises || !rewriter.read_types(module) {
        return Ok((module.into(), Moves::default()));
    }
    wasmtime::Module::validate(engine, module)?;
    let (module, moves) = rewriter.rewrite(module)?;
    Ok((module.into(), moves))
}

/// The positions of the parameters that are disguised.
fn disguised(function_type: &FuncType) -> Vec<usize> {
    let parameters = function_type.params().iter().enumerate();
    let integers = parameters.filter(|(_, parameter)| matches!(parameter, ValType::I32 | ValType::I64));
    integers
        .skip(INTEGER_REGISTERS)
        .filter(|&(_, &parameter)| parameter == ValType::I32)
        .map(|entry| entry.0)
        .collect()
}

fn encoded(value_type: ValType) -> wasm_encoder::ValType {
    match value_type {
        ValType::I32 => wasm_encoder::ValType::I32,
        ValType::I64 => wasm_encoder::ValType::I64,
        ValType::F32 => wasm_encoder::ValType::F32,
        ValType::F64 => wasm_encoder::ValType::F64,
        ValType::V128 => wasm_encoder::ValType::V128,
        ValType::Ref(_) => wasm_encoder::ValType::FUNCREF,
    }
}

#[derive(Default)]
struct Rewriter {
    /// The rewritten module has each twice: as it is, for blocks, and then with its disguises.
    types: Vec<FuncType>,
    /// The type of each function, the imported ones first. Those have few parameters.
    functions: Vec<u32>,
    import_count: usize,
}

impl Rewriter {
    /// Says whether there is anything to disguise.
    fn read_types(&mut self, module: &[u8]) -> bool {
        for payload in Parser::new(0).parse_all(module).map_while(Result::ok) {
            match payload {
                Payload::TypeSection(types) => self.types.extend(types.into_iter_err_on_gc_types().flatten()),
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports().flatten() {
                        self.functions.extend(if let TypeRef::Func(index) = import.ty {
                            Some(index)
                        } else {
                            None
                        });
                    }
                    self.import_count = self.functions.len();
                }
                Payload::FunctionSection(functions) => self.functions.extend(functions.into_iter().flatten()),
                _ => {}
            }
        }
        self.types.iter().any(|function_type| !disguised(function_type).is_empty())
    }

    /// The index of the type that stands for this one in calls.
    fn call_type(&self, index: u32) -> u32 {
        index + self.types.len() as u32
    }

    fn rewrite(&self, module: &[u8]) -> Result<(Vec<u8>, Moves)> {
        let payloads = Parser::new(0).parse_all(module).collect::<Result<Vec<_>, _>>()?;
        let mut bodies = Vec::new();
        for payload in &payloads {
            if let Payload::CodeSectionEntry(body) = payload {
                let own_type = &self.types[self.functions[self.import_count + bodies.len()] as usize];
                bodies.push((self.rewrite_function(body, own_type)?, body.range().start));
            }
        }

        let mut output = wasm_encoder::Module::new();
        let mut moves = Moves::default();
        for payload in &payloads {
            match payload {
                Payload::TypeSection(_) => _ = output.section(&self.type_section()),
                Payload::FunctionSection(_) => {
                    let mut section = wasm_encoder::FunctionSection::new();
                    for &index in &self.functions[self.import_count..] {
                        section.function(self.call_type(index));
                    }
                    output.section(&section);
                }
                Payload::CustomSection(section)
                    if let KnownCustom::BranchHints(functions) = section.as_known() =>
                {
                    let mut section = BranchHints::new();
                    for function in functions {
                        let function = function?;
                        let ((_, moves), _) = &bodies[function.func as usize - self.import_count];
                        let moved = |hint: wasmparser::BranchHint| BranchHint {
                            branch_func_offset: moves.new_offset(hint.func_offset as usize) as u32,
                            branch_hint_value: hint.taken.into(),
                        };
                        let hints: Vec<BranchHint> =
                            function.hints.into_iter().flatten().map(moved).collect();
                        section.function_hints(function.func, hints);
                    }
                    output.section(&section);
                }
                Payload::CodeSectionStart { .. } => {
                    let mut data = Vec::new();
                    bodies.len().encode(&mut data);
                    for ((body, own), old_start) in &bodies {
                        body.encode(&mut data);
                        let start = data.len() - body.len();
                        moves.0.extend(own.0.iter().map(|(new, old)| (start + new, old_start + old)));
                    }
                    let start = output.section(&RawSection { id: SectionId::Code.into(), data: &data }).len()
                        - data.len();
                    moves.0.iter_mut().for_each(|piece| piece.0 += start);
                }
                _ if let Some((id, range)) = payload.as_section() => {
                    output.section(&RawSection { id, data: &module[range] });
                }
                _ => {}
            }
        }
        Ok((output.finish(), moves))
    }

    fn type_section(&self) -> wasm_encoder::TypeSection {
        let mut section = wasm_encoder::TypeSection::new();
        for is_for_calls in [false, true] {
            for function_type in &self.types {
                let mut parameters = function_type.params().to_vec();
                for position in disguised(function_type).into_iter().filter(|_| is_for_calls) {
                    parameters[position] = ValType::F32;
                }
                let results = function_type.results().iter().copied();
                section.ty().function(parameters.into_iter().map(encoded), results.map(encoded));
            }
        }
        section
    }

    fn rewrite_function(&self, body: &FunctionBody, own_type: &FuncType) -> Result<(Vec<u8>, Moves)> {
        let mut declarations = body.get_locals_reader()?.into_iter().collect::<Result<Vec<_>, _>>()?;
        let first = own_type.params().len() as u32 + declarations.iter().map(|entry| entry.0).sum::<u32>();
        let mut spares = Spares { first, types: Vec::new() };
        let parameters = disguised(own_type);
        let is_disguised = |local: u32| parameters.contains(&(local as usize));

        let mut reader = body.get_operators_reader()?;
        let position = |reader: &wasmparser::OperatorsReader| reader.original_position() - body.range().start;
        let mut copied = position(&reader);
        let mut code = Vec::new();
        let mut moves = vec![(0, copied)];
        while !reader.eof() {
            use Instruction::*;
            let start = position(&reader);
            let direct = |index: u32| &self.types[self.functions[index as usize] as usize];
            let replacement = match reader.read()? {
                Operator::LocalGet { local_index: local } if is_disguised(local) => {
                    vec![LocalGet(local), I32ReinterpretF32]
                }
                Operator::LocalSet { local_index: local } if is_disguised(local) => {
                    vec![F32ReinterpretI32, LocalSet(local)]
                }
                Operator::LocalTee { local_index: local } if is_disguised(local) => {
                    vec![F32ReinterpretI32, LocalTee(local), I32ReinterpretF32]
                }
                Operator::Call { function_index: index } => spares.call(direct(index), None, Call(index)),
                Operator::ReturnCall { function_index: index } => {
                    spares.call(direct(index), None, ReturnCall(index))
                }
                Operator::CallIndirect { type_index: index, table_index } => {
                    let call = CallIndirect { type_index: self.call_type(index), table_index };
                    spares.call(&self.types[index as usize], Some(ValType::I32), call)
                }
                Operator::ReturnCallIndirect { type_index: index, table_index } => {
                    let call = ReturnCallIndirect { type_index: self.call_type(index), table_index };
                    spares.call(&self.types[index as usize], Some(ValType::I32), call)
                }
                _ => continue,
            };
            code.extend(&body.as_bytes()[copied..start]);
            moves.push((code.len(), start));
            replacement.iter().for_each(|instruction| instruction.encode(&mut code));
            copied = position(&reader);
            moves.push((code.len(), copied));
        }
        code.extend(&body.as_bytes()[copied..]);

        declarations.extend(spares.types.iter().map(|&value_type| (1, value_type)));
        let declarations = declarations.into_iter().map(|(count, value_type)| (count, encoded(value_type)));
        let mut function = wasm_encoder::Function::new(declarations);
        moves.iter_mut().for_each(|piece| piece.0 += function.byte_len());
        function.raw(code);
        Ok((function.into_raw_body(), Moves(moves)))
    }
}

/// The locals that are added to a function, to get at arguments which are not on top of Wasm's stack.
struct Spares {
    first: u32,
    types: Vec<ValType>,
}

impl Spares {
    /// Disguises the arguments, and makes the call. `above` is the type of an operand that follows them.
    fn call<'a>(
        &mut self,
        callee: &FuncType,
        above: Option<ValType>,
        call: Instruction<'a>,
    ) -> Vec<Instruction<'a>> {
        let positions = disguised(callee);
        let Some(&lowest) = positions.first() else { return vec![call] };
        let mut locals = Vec::new();
        for value_type in callee.params()[lowest..].iter().copied().chain(above) {
            locals.push(self.one_of(value_type, &locals));
        }
        let mut code: Vec<Instruction> = locals.iter().rev().copied().map(Instruction::LocalSet).collect();
        for (position, local) in (lowest..).zip(locals) {
            code.push(Instruction::LocalGet(local));
            code.extend(positions.contains(&position).then_some(Instruction::F32ReinterpretI32));
        }
        code.push(call);
        code
    }

    fn one_of(&mut self, wanted: ValType, taken: &[u32]) -> u32 {
        let is_free =
            |&(local, &value_type): &(u32, &ValType)| value_type == wanted && !taken.contains(&local);
        (self.first..).zip(&self.types).find(is_free).map(|entry| entry.0).unwrap_or_else(|| {
            self.types.push(wanted);
            self.first + self.types.len() as u32 - 1
        })
    }
}
