//! One compilation as columns of source, bytecode, IR, Wasm and machine code, and which rows belong together.

use std::collections::HashMap;

use siphon_log::graph::numbered;

use crate::record::{Code, Mark};
use crate::wasm_text::{self, Names};
use crate::{Compilation, Decision, History, graph};

/// A method's source is cut after this many lines.
const MAX_SOURCE_LINES: usize = 2000;

pub struct Listing {
    pub columns: Vec<Column>,
    /// For each method, the call at which it was inlined, if there is just one.
    calls: Vec<Option<Origin>>,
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
    /// Whether a tier has made the row: it is IR, Wasm or machine code.
    pub is_compiled: bool,
}

impl Listing {
    /// `source` gives the text of a file by its name.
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
        if let Some(code) = code {
            add("Source", source_rows(code, source));
            add("Bytecode", bytecode_rows(code));
            add("IR", ir_rows(compilation, code));
            add("Wasm", wasm_rows(history, code));
        }
        if let Some((target, lines)) = &compilation.assembly {
            let row = |line: &crate::record::AssemblyLine| {
                let by_bci = line.bci.map(|bci| Origin {
                    line: line.line,
                    bci: Some(bci),
                    is_compiled: true,
                    ..Origin::default()
                });
                let origin = code.zip(line.offset).map_or(by_bci, |(code, offset)| origin_at(code, offset));
                let label = line.address.map(|address| format!("{address:#x}")).unwrap_or_default();
                Row { label, text: line.text.clone(), origin, ..Row::default() }
            };
            add(&format!("Machine code, {target}"), lines.iter().map(row).collect());
        }
        Listing { columns, calls: code.map(|code| only_calls(compilation, code)).unwrap_or_default() }
    }

    /// Whether a row lights up when another is pointed at. A call also lights up the code that was inlined for it.
    pub fn are_related(&self, pointed: Origin, row: Origin) -> bool {
        let callers =
            |origin| std::iter::successors(Some(origin), |origin: &Origin| *self.calls.get(origin.method)?);
        pointed.is_at(row)
            || row.is_compiled
                && !pointed.is_compiled
                && callers(row).take(50).any(|call| call.is_at(pointed))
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

fn instruction_origin(code: &Code, method: usize, bci: u16) -> Option<Origin> {
    let instructions = &code.methods.get(method)?.instructions;
    let found = instructions.binary_search_by_key(&bci, |instruction| instruction.0).ok();
    Some(Origin {
        method,
        line: found.and_then(|index| instructions[index].1),
        bci: Some(bci),
        ..Origin::default()
    })
}

fn origin_at(code: &Code, offset: u32) -> Option<Origin> {
    let Mark(_, method, bci, node) =
        code.marks[code.marks.partition_point(|mark| mark.0 <= offset).checked_sub(1)?];
    Some(Origin { node, is_compiled: true, ..instruction_origin(code, method?, bci)? })
}

/// The origin of each node, by its number.
pub fn node_origins(code: &Code) -> HashMap<u32, Origin> {
    let origin = |&(node, method, bci, _): &(u32, usize, u16, _)| {
        Some((node, Origin { node: Some(node), is_compiled: true, ..instruction_origin(code, method, bci)? }))
    };
    code.nodes.iter().filter_map(origin).collect()
}

fn only_calls(compilation: &Compilation, code: &Code) -> Vec<Option<Origin>> {
    let mut by_target: HashMap<(&str, Option<&str>), Option<&Decision>> = HashMap::new();
    for decision in compilation.decisions.iter().filter(|decision| decision.is_yes && !decision.is_intrinsic)
    {
        let key = (&*decision.target, decision.target_descriptor.as_deref());
        by_target.entry(key).and_modify(|only| *only = None).or_insert(Some(decision));
    }
    let call = |(position, method): (usize, &crate::record::Bytecode)| {
        let decision = (*by_target.get(&(&*method.about.method, Some(&*method.about.descriptor)))?)
            .filter(|_| position > 0)?;
        instruction_origin(
            code,
            code.methods.iter().position(|caller| caller.about.method == decision.caller)?,
            decision.bci,
        )
    };
    code.methods.iter().enumerate().map(call).collect()
}

fn heading(text: &str) -> Row {
    Row { text: text.into(), is_heading: true, ..Row::default() }
}

fn source_rows<'a>(code: &Code, source: impl Fn(&str) -> Option<&'a str>) -> Vec<Row> {
    let mut rows = Vec::new();
    for (position, method) in
        code.methods.iter().enumerate().filter(|(_, method)| !method.about.library.unwrap_or(false))
    {
        let numbers = method.instructions.iter().filter_map(|instruction| instruction.1);
        let (Some(text), Some(first), Some(last)) =
            (method.file.as_deref().and_then(&source), numbers.clone().min(), numbers.max())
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
fn final_blocks(compilation: &Compilation) -> Vec<graph::Block> {
    compilation.graphs.iter().rev().find_map(|graph| graph.1.as_deref()).map(graph::parse).unwrap_or_default()
}

fn ir_rows(compilation: &Compilation, code: &Code) -> Vec<Row> {
    let origins = node_origins(code);
    let mut rows = Vec::new();
    for block in final_blocks(compilation) {
        rows.push(heading(&block.heading));
        rows.extend(block.lines.into_iter().map(|line| {
            // A branch belongs with its condition.
            let node = line.node.or_else(|| numbered('v', line.text.strip_prefix("branch ")?));
            Row {
                origin: node.and_then(|node| origins.get(&node).copied()),
                text: line.text,
                ..Row::default()
            }
        }));
    }
    rows
}

fn wasm_rows(history: &History, code: &Code) -> Vec<Row> {
    let digits = code.wasm.as_bytes().chunks(2);
    let body: Vec<u8> =
        digits.map_while(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()).collect();
    let names = history.description.as_ref().map(|vm| Names { functions: &vm.helpers, globals: &vm.globals });
    let row = |instruction: wasm_text::Instruction| Row {
        label: instruction.offset.to_string(),
        // These close a construct, wherever the code before them comes from.
        origin: origin_at(code, instruction.offset)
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
    let mut rows = wasm_rows(history, code);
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

/// Each guard that is left in a compilation's graph: its method, where it is in that, and when it fails.
pub fn guard_reasons(compilation: &Compilation) -> Vec<(&str, Origin, &str)> {
    let Some(code) = compilation.code.as_deref() else { return Vec::new() };
    let describe = |line: graph::Line| {
        let (_, method, bci, note) =
            &code.nodes[code.nodes.binary_search_by_key(&line.node?, |entry| entry.0).ok()?];
        Some((
            &*code.methods.get(*method)?.about.method,
            instruction_origin(code, *method, *bci)?,
            note.as_deref()?,
        ))
    };
    let mut guards: Vec<_> =
        final_blocks(compilation).into_iter().flat_map(|block| block.lines).filter_map(describe).collect();
    guards.dedup();
    guards
}

/// The guards in a compilation's graph that give this reason at this instruction, as text.
pub fn guards(compilation: &Compilation, method: &str, bci: u16, reason: &str) -> Vec<String> {
    let Some(code) = compilation.code.as_deref() else { return Vec::new() };
    let is_wanted = |node: u32| {
        code.nodes.binary_search_by_key(&node, |entry| entry.0).is_ok_and(|index| {
            let (_, position, at, note) = &code.nodes[index];
            *at == bci
                && note.as_deref() == Some(reason)
                && code.methods.get(*position).is_some_and(|own| own.about.method == method)
        })
    };
    let lines: Vec<graph::Line> =
        final_blocks(compilation).into_iter().flat_map(|block| block.lines).collect();
    let mut texts = Vec::new();
    for guard in lines.iter().filter(|line| line.node.is_some_and(is_wanted)).take(8) {
        // A guard says little without its condition.
        let condition = guard.text.split(' ').nth(1).and_then(|word| numbered('v', word));
        texts.extend(
            lines
                .iter()
                .find(|line| condition.is_some() && line.node == condition)
                .map(|line| line.text.clone()),
        );
        texts.push(guard.text.clone());
    }
    texts
}
