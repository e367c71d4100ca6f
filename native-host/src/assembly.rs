//! `-XX:+PrintAssembly`: what Cranelift makes of a module, as text.
//!
//! The module is compiled once more, to an object file. That has the machine code, a symbol for each function, and
//! a map from addresses back to the Wasm.
//!
//! Cranelift puts jump tables and constants between the instructions. So the disassembler follows the jumps, and
//! shows what none of them reaches as data.

mod aarch64;
mod x86_64;

use std::collections::BTreeMap;
use std::env::consts::ARCH;

use siphon_core::AssemblyTarget;
use siphon_core::compiler::{MachineCode, MachineInstruction};
use wasmtime::{Config, Engine, ProfilingStrategy, format_err};
use wasmtime_environ::obj::ELF_WASMTIME_ADDRMAP;
use wasmtime_environ::object::read::elf::ElfFile64;
use wasmtime_environ::object::{Endianness, Object, ObjectSection, ObjectSymbol};

use crate::engine::arguments;

/// One instruction. Addresses count from the start of its function.
struct Decoded {
    text: String,
    length: usize,
    /// Whether the next instruction can run after it.
    falls_through: bool,
    jump_target: Option<usize>,
    /// The jump table whose address it takes.
    table: Option<usize>,
}

/// Decodes the instruction at an address of a function.
type Decoder = fn(&[u8], usize) -> Option<Decoded>;

/// `config` is that of the engine that runs the code, so that the listing for this machine is of the same code.
pub fn machine_code(
    mut config: Config,
    module: &[u8],
    target: AssemblyTarget,
) -> wasmtime::Result<MachineCode> {
    let target = target.name().unwrap_or(ARCH);
    let decode: Decoder = match target {
        "x86_64" => x86_64::decode,
        "aarch64" => aarch64::decode,
        _ => return Err(format_err!("there is no disassembler for {target}; give -XX:AssemblyTarget")),
    };
    if target != ARCH {
        config.target(&format!("{target}-unknown-linux-gnu"))?;
    }
    if target != ARCH && target == "x86_64" {
        x86_64::assume_recent_processor(&mut config);
    }
    let engine = Engine::new(config.profiler(ProfilingStrategy::None))?;
    let (module, moves) = arguments::prepare(&engine, module, target == "x86_64")?;
    let bytes = engine.precompile_module(&module)?;

    let file = ElfFile64::<Endianness>::parse(&*bytes)?;
    let section = |name| file.section_by_name(name).and_then(|section| section.data().ok());
    let text = section(".text").ok_or_else(|| format_err!("the object file has no code"))?;
    let origins: BTreeMap<usize, Option<u32>> = section(ELF_WASMTIME_ADDRMAP)
        .and_then(wasmtime_environ::iterate_address_map)
        .ok_or_else(|| format_err!("the object file has no address map"))?
        .map(|(address, position)| {
            (address as usize, position.file_offset().map(|offset| moves.original_offset(offset)))
        })
        .collect();

    let functions = file.symbols().filter_map(|symbol| {
        let index =
            symbol.name().ok()?.strip_prefix("wasm[0]::function[")?.split(']').next()?.parse().ok()?;
        let start = symbol.address() as usize;
        let lines = disassemble(&text[start..][..symbol.size() as usize], decode).into_iter();
        let instructions = lines.map(|(address, text)| MachineInstruction {
            address: address as u32,
            text,
            module_offset: origins.range(start..=start + address).next_back().and_then(|(_, &offset)| offset),
        });
        Some((index, instructions.collect()))
    });
    Ok(MachineCode { target, functions: functions.collect() })
}

/// The text at each address, in order.
fn disassemble(code: &[u8], decode: Decoder) -> Vec<(usize, String)> {
    let mut found = reachable(code, decode);
    let mut lines = Vec::new();
    let mut address = 0;
    while address < code.len() {
        let (text, length) = found.remove(&address).unwrap_or_else(|| {
            let next = found.range(address..).next().map_or(code.len(), |(&next, _)| next);
            let data = &code[address..next.min((address + 1).next_multiple_of(8))];
            let bytes: Vec<String> = data.iter().map(|byte| format!("{byte:#04x}")).collect();
            (format!(".byte {}", bytes.join(", ")), data.len())
        });
        lines.push((address, text));
        address += length;
    }
    lines
}

/// The text and length of each instruction and jump table entry that control can get to.
fn reachable(code: &[u8], decode: Decoder) -> BTreeMap<usize, (String, usize)> {
    let mut found = BTreeMap::new();
    let mut pending = vec![0];
    let mut tables = Vec::new();
    loop {
        while let Some(address) = pending.pop() {
            if address < code.len()
                && !found.contains_key(&address)
                && let Some(instruction) = decode(code, address)
            {
                pending.extend(instruction.falls_through.then_some(address + instruction.length));
                pending.extend(instruction.jump_target);
                tables.extend(instruction.table);
                found.insert(address, (instruction.text, instruction.length));
            }
        }
        // Nothing says how long a table is. It ends where code starts, so all other code is found first.
        let Some(table) = tables.pop() else { return found };
        for address in (table..).step_by(4) {
            let is_code = found.contains_key(&address) || pending.contains(&address);
            let entry = code.get(address..).and_then(<[u8]>::first_chunk).filter(|_| !is_code);
            let target =
                entry.and_then(|&entry| table.checked_add_signed(i32::from_le_bytes(entry) as isize));
            let Some(target) = target.filter(|&target| target < code.len()) else { break };
            found.insert(address, (format!(".long {target:#x} - {table:#x}"), 4));
            pending.push(target);
        }
    }
}
