//! x86-64 instructions, in Intel's syntax.
#![allow(unsafe_code)]

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter, Mnemonic, OpKind};
use wasmtime::Config;

use super::Decoded;

pub(super) fn decode(code: &[u8], address: usize) -> Option<Decoded> {
    let instruction = Decoder::with_ip(64, &code[address..], address as u64, DecoderOptions::NONE).decode();
    let mnemonic = Some(instruction.mnemonic()).filter(|_| !instruction.is_invalid())?;
    let mut formatter = IntelFormatter::new();
    let mut text = String::new();
    let options = formatter.options_mut();
    options.set_hex_prefix("0x");
    options.set_hex_suffix("");
    options.set_uppercase_hex(false);
    options.set_space_after_operand_separator(true);
    options.set_branch_leading_zeros(false);
    options.set_show_branch_size(false);
    formatter.format(&instruction, &mut text);

    let jumps = instruction.op0_kind() == OpKind::NearBranch64 && mnemonic != Mnemonic::Call;
    let takes_address = mnemonic == Mnemonic::Lea && instruction.is_ip_rel_memory_operand();
    Some(Decoded {
        text,
        length: instruction.len(),
        falls_through: !matches!(mnemonic, Mnemonic::Jmp | Mnemonic::Ret | Mnemonic::Ud2),
        jump_target: jumps.then(|| instruction.near_branch_target() as usize),
        table: takes_address.then(|| instruction.ip_rel_memory_address() as usize),
    })
}

/// Another kind of machine has no x86-64 processor to ask, and Cranelift would assume one of 2003.
pub(super) fn assume_recent_processor(config: &mut Config) {
    // SAFETY: the code is only shown, and never run.
    unsafe { config.cranelift_flag_enable("haswell") };
}
