//! AArch64 instructions.

use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Opcode, Operand};

use super::Decoded;

const LENGTH: usize = 4;

pub(super) fn decode(code: &[u8], address: usize) -> Option<Decoded> {
    let instruction = InstDecoder::default().decode(&mut U8Reader::new(&code[address..])).ok()?;
    let opcode = instruction.opcode;
    let mut text = instruction.to_string();
    let mut target = None;
    for operand in instruction.operands {
        if let Operand::PCOffset(distance) = operand {
            // An address is easier to find in the listing than a distance.
            let absolute = address.wrapping_add_signed(distance as isize);
            text = text.replace(&operand.to_string(), &format!("{absolute:#x}"));
            target = Some(absolute);
        }
    }
    use Opcode::*;
    Some(Decoded {
        text,
        length: LENGTH,
        falls_through: !matches!(opcode, B | BR | RET | RETAA | RETAB | UDF),
        jump_target: target.filter(|_| matches!(opcode, B | Bcc(_) | CBZ | CBNZ | TBZ | TBNZ)),
        table: target.filter(|_| opcode == ADR),
    })
}
