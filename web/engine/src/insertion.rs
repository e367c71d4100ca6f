//! Adds instructions to the functions of a finished module.
//!
//! Invariant: an offset in such a function can be [traced back](original_offset) to the module that the VM knows.

use std::cell::RefCell;

use wasm_encoder::{CodeSection, Module, RawSection};
use wasmparser::{FunctionBody, KnownCustom, Name, Operator, Parser, Payload, Result, ValType};

/// The index of the type that all helpers have.
pub const HELPER_TYPE: u32 = 0;

/// In ascending order: the position of an operator, and the code that is to come before it.
pub type Insertions = Vec<(usize, Vec<u8>)>;

/// It gets a function's operators, and the type of its result.
type Plan = fn(&[Operator], Option<ValType>) -> Insertions;

/// Where the pieces of one function have gone.
struct Moves {
    name: String,
    /// In ascending order, where each starts in the new module and in the old.
    pieces: Vec<(usize, usize)>,
}

// The latest last. A function may have been rewritten twice.
thread_local!(static MOVES: RefCell<Vec<Moves>> = const { RefCell::new(Vec::new()) });

/// `frame` is any text that has the function's name in it.
pub fn original_offset(frame: &str, offset: u32) -> u32 {
    MOVES.with_borrow(|all| {
        let own = all.iter().rev().filter(|moves| frame.contains(&moves.name));
        own.fold(offset as usize, |offset, moves| {
            let piece = moves.pieces.iter().rfind(|&&(new, _)| new <= offset);
            piece.map_or(offset, |&(new, old)| offset - new + old)
        }) as u32
    })
}

/// `pieces` has those of each function, with their new places in its own body.
fn remember(module: &[u8], mut pieces: Vec<Vec<(usize, usize)>>) -> Result<()> {
    let mut bodies = 0;
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::CodeSectionEntry(body) => {
                for (new, _) in &mut pieces[bodies] {
                    *new += body.range().start;
                }
                bodies += 1;
            }
            Payload::CustomSection(section) if let KnownCustom::Name(mut names) = section.as_known() => {
                let Some(Ok(Name::Function(functions))) = names.next() else { continue };
                for (naming, pieces) in functions.into_iter().zip(pieces.drain(..)) {
                    let moves = Moves { name: naming?.name.into(), pieces };
                    MOVES.with_borrow_mut(|all| all.push(moves));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn insert(module: &[u8], plan: Plan) -> Result<Vec<u8>> {
    let mut output = Module::new();
    let mut code = CodeSection::new();
    let mut results_by_type = Vec::new();
    let mut results = Vec::new();
    let mut pieces = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            // Their offsets would be wrong.
            Payload::CustomSection(section) if section.name() != "name" => {}
            Payload::CodeSectionStart { .. } => {}
            Payload::CodeSectionEntry(body) => {
                let mut own = Vec::new();
                code.raw(&insert_in_function(&body, results[code.len() as usize], plan, &mut own)?);
                pieces.push(own);
                if code.len() as usize == results.len() {
                    output.section(&code);
                }
            }
            payload => {
                if let Some((id, range)) = payload.as_section() {
                    output.section(&RawSection { id, data: &module[range.start..range.end] });
                }
                match payload {
                    Payload::TypeSection(types) => {
                        for function_type in types.into_iter_err_on_gc_types() {
                            results_by_type.push(function_type?.results().first().copied());
                        }
                    }
                    Payload::FunctionSection(functions) => {
                        for index in functions {
                            results.push(results_by_type[index? as usize]);
                        }
                    }
                    _ => {}
                }
            }
        }
    }
    let output = output.finish();
    remember(&output, pieces).and(Ok(output))
}

fn insert_in_function(
    body: &FunctionBody,
    result: Option<ValType>,
    plan: Plan,
    pieces: &mut Vec<(usize, usize)>,
) -> Result<Vec<u8>> {
    let mut operators = Vec::new();
    let mut offsets = Vec::new();
    for item in body.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, offset) = item?;
        operators.push(operator);
        offsets.push(offset - body.range().start);
    }
    let mut output = Vec::new();
    let mut copied = 0;
    pieces.push((0, body.range().start));
    for (position, code) in plan(&operators, result) {
        output.extend(&body.as_bytes()[copied..offsets[position]]);
        output.extend(code);
        copied = offsets[position];
        pieces.push((output.len(), body.range().start + copied));
    }
    output.extend(&body.as_bytes()[copied..]);
    Ok(output)
}
