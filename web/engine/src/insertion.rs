//! Adds instructions to the functions of a finished module.

use wasm_encoder::{CodeSection, Module, RawSection};
use wasmparser::{FunctionBody, Operator, Parser, Payload, Result, ValType};

/// The index of the type that all helpers have.
pub const HELPER_TYPE: u32 = 0;

/// In ascending order: the position of an operator, and the code that is to come before it.
pub type Insertions = Vec<(usize, Vec<u8>)>;

/// It gets a function's operators, and the type of its result.
type Plan = fn(&[Operator], Option<ValType>) -> Insertions;

pub fn insert(module: &[u8], plan: Plan) -> Result<Vec<u8>> {
    let mut output = Module::new();
    let mut code = CodeSection::new();
    let mut results_by_type = Vec::new();
    let mut results = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            // Their offsets would be wrong.
            Payload::CustomSection(section) if section.name() != "name" => {}
            Payload::CodeSectionStart { .. } => {}
            Payload::CodeSectionEntry(body) => {
                code.raw(&insert_in_function(&body, results[code.len() as usize], plan)?);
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
    Ok(output.finish())
}

fn insert_in_function(body: &FunctionBody, result: Option<ValType>, plan: Plan) -> Result<Vec<u8>> {
    let mut operators = Vec::new();
    let mut offsets = Vec::new();
    for item in body.get_operators_reader()?.into_iter_with_offsets() {
        let (operator, offset) = item?;
        operators.push(operator);
        offsets.push(offset - body.range().start);
    }
    let mut output = Vec::new();
    let mut copied = 0;
    for (position, code) in plan(&operators, result) {
        output.extend(&body.as_bytes()[copied..offsets[position]]);
        output.extend(code);
        copied = offsets[position];
    }
    output.extend(&body.as_bytes()[copied..]);
    Ok(output)
}
