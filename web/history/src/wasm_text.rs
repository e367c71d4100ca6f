//! Wasm functions as text, an instruction to a line.
//!
//! `wasmparser` decodes them. A printer for all of the text format would be several times the size of this crate, and
//! a tier only ever writes function bodies.

use std::any::Any;
use std::fmt::Write;

use wasmparser::{
    BinaryReader, BinaryReaderError, BlockType, FunctionBody, Ieee32, Ieee64, KnownCustom, MemArg, Name,
    Operator, Parser, Payload, V128, ValType,
};

/// The names of operators that have a dot after them.
const FAMILIES: &[&str] = &[
    "i32", "i64", "f32", "f64", "v128", "i8x16", "i16x8", "i32x4", "i64x2", "f32x4", "f64x2", "local",
    "global", "memory", "table", "ref",
];
const MAX_INDENTATION: usize = 24;

#[derive(Debug, PartialEq)]
pub struct Instruction {
    /// From the start of the function's body.
    pub offset: u32,
    /// How many blocks it is in, up to a limit.
    pub depth: usize,
    pub text: String,
}

/// What the numbers in the code stand for.
#[derive(Default)]
pub struct Names<'a> {
    /// By function index.
    pub functions: &'a [String],
    /// Each with its address.
    pub globals: &'a [(String, u32)],
}

/// The body's locals, and then its instructions. If it is damaged, the last line says so.
pub fn function(body: &[u8], names: &Names) -> Vec<Instruction> {
    let mut lines = Vec::new();
    if let Err(error) = read_function(body, names, &mut lines) {
        let offset = lines.last().map_or(0, |line| line.offset);
        lines.push(Instruction {
            offset,
            depth: 0,
            text: format!(";; the rest is not Wasm: {}", error.message()),
        });
    }
    lines
}

/// All the functions of a module, for `-XX:+PrintWasm`. `imports` names those that it imports.
pub fn module(bytes: &[u8], imports: &[String]) -> Result<String, BinaryReaderError> {
    let mut bodies = Vec::new();
    let mut titles = Vec::new();
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            Payload::CustomSection(section) if let KnownCustom::Name(names) = section.as_known() => {
                for name in names {
                    if let Name::Function(map) = name? {
                        titles =
                            map.into_iter()
                                .map(|naming| Ok(naming?.name))
                                .collect::<Result<_, BinaryReaderError>>()?;
                    }
                }
            }
            _ => {}
        }
    }
    let mut text = String::new();
    for (index, body) in bodies.into_iter().enumerate() {
        let _ = writeln!(text, "(func $\"{}\"", titles.get(index).unwrap_or(&""));
        let mut lines = function(body, &Names { functions: imports, globals: &[] });
        lines.pop_if(|last| last.text == "end");
        for line in lines {
            let _ = writeln!(text, "{}{}", "  ".repeat(line.depth + 1), line.text);
        }
        text.push_str(")\n");
    }
    Ok(text)
}

fn read_function(body: &[u8], names: &Names, lines: &mut Vec<Instruction>) -> Result<(), BinaryReaderError> {
    let body = FunctionBody::new(BinaryReader::new(body, 0));
    for locals in body.get_locals_reader()? {
        let (count, value_type) = locals?;
        let times = if count == 1 { String::new() } else { format!(" ;; {count} of them") };
        lines.push(Instruction { offset: 0, depth: 0, text: format!("(local {value_type}){times}") });
    }
    let mut operators = body.get_operators_reader()?;
    let mut open = 0usize;
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        open = open.saturating_sub(matches!(operator, Operator::End | Operator::Else).into());
        lines.push(Instruction {
            offset: offset as u32,
            depth: open.min(MAX_INDENTATION),
            text: text(&operator, names),
        });
        open += usize::from(matches!(
            operator,
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } | Operator::Else
        ));
    }
    Ok(())
}

fn text(operator: &Operator, names: &Names) -> String {
    match operator {
        Operator::Call { function_index }
            if let Some(name) = names.functions.get(*function_index as usize) =>
        {
            format!("call ${name}")
        }
        Operator::CallIndirect { type_index, .. } => format!("call_indirect (type {type_index})"),
        Operator::BrTable { targets } => {
            let depths: String =
                targets.targets().map_while(Result::ok).map(|depth| format!(" {depth}")).collect();
            format!("br_table{depths} {}", targets.default())
        }
        Operator::MemoryCopy { .. } => "memory.copy".into(),
        Operator::MemoryFill { .. } => "memory.fill".into(),
        _ => plain_text(operator, names),
    }
}

fn plain_text(operator: &Operator, names: &Names) -> String {
    // The families that no tier can use would only add to the download.
    macro_rules! immediates {
        (mvp $($argument:ident)*) => { immediates!(simd $($argument)*) };
        (simd $($argument:ident)*) => { &[$(&immediate!($argument $argument)),*] };
        ($other:ident $($argument:ident)*) => {{ $(let _ = $argument;)* &[] }};
    }
    macro_rules! immediate {
        (targets $name:ident) => {{
            let _ = $name;
        }};
        ($other:ident $name:ident) => {
            *$name
        };
    }
    macro_rules! print {
        ($(@$family:ident $operator:ident $({ $($argument:ident: $type:ty),* })? => $visit:ident $arity:tt)*) => {
            match operator {
                $(Operator::$operator $({ $($argument),* })? => {
                    compose(stringify!($visit), immediates!($family $($($argument)*)?), names)
                })*
                _ => "unknown".into(),
            }
        };
    }
    wasmparser::for_each_operator!(print)
}

#[inline(never)]
fn compose(visitor: &str, immediates: &[&dyn Any], names: &Names) -> String {
    let name = visitor.trim_start_matches("visit_");
    let mut text = match name.split_once('_') {
        Some((family, rest)) if FAMILIES.contains(&family) => format!("{family}.{rest}"),
        _ => name.into(),
    };
    for &immediate in immediates {
        macro_rules! show {
            ($($type:ty: |$value:pat_param| $text:expr;)*) => {$(
                if let Some(&$value) = immediate.downcast_ref::<$type>() {
                    text.push_str(&$text);
                }
            )*};
        }
        show! {
            u8: |lane| format!(" {lane}");
            u32: |index| format!(" {index}");
            i32: |value| format!(" {value}");
            i64: |value| format!(" {value}");
            Ieee32: |value| format!(" {:?}", f32::from_bits(value.bits()));
            Ieee64: |value| format!(" {:?}", f64::from_bits(value.bits()));
            V128: |value| format!(" i8x16{}", lanes(value.bytes()));
            [u8; 16]: |order| lanes(&order);
            BlockType: |block| if let BlockType::Type(result) = block { result_text(result) } else { String::new() };
            MemArg: |MemArg { offset, .. }| match names.globals.iter().find(|global| u64::from(global.1) == offset) {
                Some((name, _)) => format!(" offset={name}"),
                None if offset == 0 => String::new(),
                None => format!(" offset={offset}"),
            };
        }
    }
    text
}

fn lanes(bytes: &[u8; 16]) -> String {
    bytes.iter().map(|byte| format!(" {byte}")).collect()
}

fn result_text(result: ValType) -> String {
    format!(" (result {result})")
}
