//! One compilation as columns of source, bytecode, IR, Wasm and machine code, and which rows belong together.

mod copies;

use std::collections::HashMap;

use siphon_log::graph::numbered;

use self::copies::Copies;
use crate::record::{Code, Mark};
use crate::wasm_text::{self, Names};
use crate::{Compilation, History, graph, source};

/// A method's source is cut after this many lines.
const MAX_SOURCE_LINES: usize = 2000;

pub struct Listing {
    pub columns: Vec<Column>,
    copies: Copies,
}

pub struct Column {
    pub title: String,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    /// A line's number, a bci or an offset.
    pub label: String,
    pub text: String,
    pub depth: usize,
    pub is_heading: bool,
    pub origin: Option<Origin>,
}

/// What a row comes from, as exactly as its column can say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// A position in [`Code::methods`].
    pub method: usize,
    pub line: Option<u32>,
    pub bci: Option<u16>,
    pub node: Option<u32>,
    /// For compiled code that was inlined, which copy of the method it is in.
    pub copy: Option<usize>,
    /// Whether a tier has made the row: it is IR, Wasm or machine code.
    pub is_compiled: bool,
}

impl Listing {
    /// `source` gives the text of a file by its [path](source::path).
    pub fn of<'a>(
        history: &History,
        compilation: &Compilation,
        source: impl Fn(&str) -> Option<&'a str>,
    ) -> Listing {
        let mut columns = Vec::new();
        let mut add = |title: &str, rows: Vec<Row>| {
            columns.extend((!rows.is_empty()).then(|| Column { title: title.into(), rows }));
        };
        let code = compilation.code.as_deref();
        let copies = code.map(|code| Copies::of(compilation, code)).unwrap_or_default();
        if let Some(code) = code {
            add("Source", source_rows(code, source));
            add("Bytecode", bytecode_rows(code));
            add("IR", ir_rows(compilation, code, &copies));
            add("Wasm", wasm_rows(history, code, &copies));
        }
        if let Some((target, lines)) = &compilation.assembly {
            let row = |line: &crate::record::AssemblyLine| {
                let by_bci = line.bci.map(|bci| Origin {
                    line: line.line,
                    bci: Some(bci),
                    is_compiled: true,
                    ..Origin::default()
                });
                let origin =
                    code.zip(line.offset).map_or(by_bci, |(code, offset)| origin_at(code, &copies, offset));
                let label = line.address.map(|address| format!("{address:#x}")).unwrap_or_default();
                Row { label, text: line.text.clone(), origin, ..Row::default() }
            };
            add(&format!("Machine code, {target}"), lines.iter().map(row).collect());
        }
        Listing { columns, copies }
    }

    /// Whether a row lights up when another is pointed at. A call also lights up the code that was inlined for it.
    pub fn are_related(&self, pointed: Origin, row: Origin) -> bool {
        match (pointed.is_compiled, row.is_compiled) {
            (true, true) => pointed.is_at(row) && pointed.copy == row.copy,
            (false, true) => {
                pointed.is_at(row) || self.copies.calls_to(row).iter().any(|call| call.is_at(pointed))
            }
            (_, false) => pointed.is_at(row),
        }
    }
}

impl Origin {
    fn is_at(self, other: Origin) -> bool {
        let a = self;
        let b = other;
        match (a.node.zip(b.node), a.bci.zip(b.bci)) {
            (Some(nodes), _) => nodes.0 == nodes.1,
            (_, Some(bcis)) => a.method == b.method && bcis.0 == bcis.1,
            _ => a.method == b.method && a.line.is_some() && a.line == b.line,
        }
    }
}

pub(crate) fn instruction_origin(code: &Code, method: usize, bci: u16) -> Option<Origin> {
    let instructions = &code.methods.get(method)?.instructions;
    let found = instructions.binary_search_by_key(&bci, |instruction| instruction.0).ok();
    Some(Origin {
        method,
        line: found.and_then(|index| instructions[index].1),
        bci: Some(bci),
        ..Origin::default()
    })
}

fn origin_at(code: &Code, copies: &Copies, offset: u32) -> Option<Origin> {
    let Mark(_, method, bci, node) =
        code.marks[code.marks.partition_point(|mark| mark.0 <= offset).checked_sub(1)?];
    let origin = Origin { node, is_compiled: true, ..instruction_origin(code, method?, bci)? };
    Some(copies.place(origin, Some(offset)))
}

/// The origin of each node, by its number.
pub fn node_origins(code: &Code) -> HashMap<u32, Origin> {
    let origin = |&(node, method, bci, _): &(u32, usize, u16, _)| {
        Some((node, Origin { node: Some(node), is_compiled: true, ..instruction_origin(code, method, bci)? }))
    };
    code.nodes.iter().filter_map(origin).collect()
}

fn heading(text: &str) -> Row {
    Row { text: text.into(), is_heading: true, ..Row::default() }
}

fn source_rows<'a>(code: &Code, source: impl Fn(&str) -> Option<&'a str>) -> Vec<Row> {
    let mut rows = Vec::new();
    for (position, method) in code.methods.iter().enumerate() {
        let numbers = method.instructions.iter().filter_map(|instruction| instruction.1);
        let (Some(text), Some(first), Some(last)) =
            (source::path(method).and_then(|path| source(&path)), numbers.clone().min(), numbers.max())
        else {
            continue;
        };
        let lines =
            (1..=last).zip(text.lines()).skip((first as usize).saturating_sub(1)).take(MAX_SOURCE_LINES);
        let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let common =
            lines.clone().filter(|line| !line.1.trim().is_empty()).map(|line| indentation(line.1)).min();
        rows.push(heading(&method.about.method));
        rows.extend(lines.map(|(number, line)| Row {
            label: number.to_string(),
            text: line[indentation(line).min(common.unwrap_or(0))..].into(),
            origin: Some(Origin { method: position, line: Some(number), ..Origin::default() }),
            ..Row::default()
        }));
    }
    rows
}

fn bytecode_rows(code: &Code) -> Vec<Row> {
    let mut rows = Vec::new();
    for (position, method) in
        code.methods.iter().enumerate().filter(|(_, method)| !method.instructions.is_empty())
    {
        rows.push(heading(&method.about.method));
        rows.extend(method.instructions.iter().map(|(bci, line, text)| Row {
            label: bci.to_string(),
            text: text.clone(),
            origin: Some(Origin { method: position, line: *line, bci: Some(*bci), ..Origin::default() }),
            ..Row::default()
        }));
    }
    rows
}

/// The graph that the Wasm was written from.
pub(crate) fn final_blocks(compilation: &Compilation) -> Vec<graph::Block> {
    compilation.graphs.iter().rev().find_map(|graph| graph.1.as_deref()).map(graph::parse).unwrap_or_default()
}

fn ir_rows(compilation: &Compilation, code: &Code, copies: &Copies) -> Vec<Row> {
    let origins = node_origins(code);
    let mut rows = Vec::new();
    for block in final_blocks(compilation) {
        rows.push(heading(&block.heading));
        rows.extend(block.lines.into_iter().map(|line| {
            // A branch belongs with its condition.
            let node = line.node.or_else(|| numbered('v', line.text.strip_prefix("branch ")?));
            Row {
                origin: node.and_then(|node| origins.get(&node)).map(|&origin| copies.place(origin, None)),
                text: line.text,
                ..Row::default()
            }
        }));
    }
    rows
}

fn wasm_rows(history: &History, code: &Code, copies: &Copies) -> Vec<Row> {
    let digits = code.wasm.as_bytes().chunks(2);
    let body: Vec<u8> =
        digits.map_while(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect();
    let names = history.description.as_ref().map(|vm| Names { functions: &vm.helpers, globals: &vm.globals });
    let row = |instruction: wasm_text::Instruction| Row {
        label: instruction.offset.to_string(),
        // These close a construct, wherever the code before them comes from.
        origin: origin_at(code, copies, instruction.offset)
            .filter(|_| !matches!(&*instruction.text, "end" | "block" | "loop")),
        text: instruction.text,
        depth: instruction.depth,
        is_heading: false,
    };
    wasm_text::function(&body, &names.unwrap_or_default()).into_iter().map(row).collect()
}

/// The Wasm that a compilation has for one call. `None` if the log lacks its code.
pub fn wasm_of_call(
    history: &History,
    compilation: &Compilation,
    caller: &str,
    bci: u16,
) -> Option<Vec<Row>> {
    let code = compilation.code.as_deref()?;
    let is_call =
        |origin: Origin| origin.bci == Some(bci) && code.methods[origin.method].about.method == caller;
    let mut rows = wasm_rows(history, code, &Copies::default());
    let mut is_inside = false;
    // What closes a construct goes with the instructions around it.
    rows.retain(|row| {
        is_inside = row.origin.map_or(is_inside && matches!(&*row.text, "end" | "block" | "loop"), is_call);
        is_inside
    });
    while rows.pop_if(|row| row.origin.is_none()).is_some() {}
    let least = rows.iter().map(|row| row.depth).min().unwrap_or(0);
    for row in &mut rows {
        row.depth -= least;
    }
    Some(rows)
}
