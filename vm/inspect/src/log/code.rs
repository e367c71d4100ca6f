//! The log's `code` and `assembly`: what one compilation made, and from what.

use siphon_core::compiler::{
    Assembly, AssemblyLine, CodeReport, InlinedCall, NodeOrigin, Question, SourceMark,
};
use siphon_core::{MethodId, Vm};
use siphon_log::record::{self, Bytecode, Code, Mark};

use super::{about, line_number};

pub(super) fn record(vm: &Vm, report: &CodeReport) -> Code {
    // The rest of the record names a method by its position here.
    let mut methods = vec![report.request.method];
    let mut position = |method: MethodId| {
        methods.iter().position(|&known| known == method).unwrap_or_else(|| {
            methods.push(method);
            methods.len() - 1
        })
    };
    let mark = |mark: &SourceMark| match mark.origin {
        Some((method, bci)) => Mark(mark.offset, Some(position(method)), bci, mark.node),
        None => Mark(mark.offset, None, 0, None),
    };
    let marks = report.source_map.iter().map(mark).collect();
    let node = |node: &NodeOrigin| (node.number, position(node.method), node.bci, node.note.clone());
    let nodes = report.nodes.iter().map(node).collect();
    let call = |call: &InlinedCall| record::InlinedCall {
        caller: position(call.caller),
        bci: call.bci,
        inside: call.inside,
        nodes: call.nodes.clone(),
        wasm: call.wasm.iter().map(|range| (range.start, range.end)).collect(),
    };
    let calls = report.inlined_calls.iter().filter(|_| report.is_whole).map(call).collect();
    let question = |asked: &Question| (asked.function.into(), asked.subject.clone(), asked.answer.clone());
    Code {
        about: about(vm, report.request.method),
        id: vm.heard_compilation().expect("the event is about a compilation"),
        whole: report.is_whole,
        wasm: hex::encode(&report.wasm),
        marks,
        nodes,
        calls,
        methods: methods.into_iter().map(|method| bytecode(vm, method, report.is_whole)).collect(),
        assumptions: report
            .assumptions
            .iter()
            .map(|&assumption| vm.describe_assumption(assumption))
            .collect(),
        questions: report.questions.iter().map(question).collect(),
    }
}

fn bytecode(vm: &Vm, method: MethodId, has_instructions: bool) -> Bytecode {
    let mut record = Bytecode { about: about(vm, method), file: None, instructions: Vec::new() };
    if let Some(body) = vm.body_of(method).filter(|_| has_instructions) {
        record.file = body.class_file.source_file().map(str::to_owned);
        for (bci, _) in body.code.instructions() {
            let text = body.code.instruction_text(&body.class_file.constant_pool, bci);
            record.instructions.push((bci, line_number(vm, method, bci), text));
        }
    }
    record
}

pub(super) fn assembly(vm: &Vm, assembly: &Assembly) -> Vec<record::AssemblyLine> {
    let line = |line: &AssemblyLine| {
        let inlined = line.origin.filter(|&(method, _)| method != assembly.request.method);
        record::AssemblyLine {
            address: Some(line.address),
            text: line.text.clone(),
            offset: line.offset,
            method: inlined.map(|(method, _)| vm.qualified_name(method)),
            bci: line.origin.map(|(_, bci)| bci),
            line: line.origin.and_then(|(method, bci)| line_number(vm, method, bci)),
        }
    };
    assembly.lines.iter().map(line).collect()
}
