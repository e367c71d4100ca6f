//! A template tier: each instruction becomes a fixed piece of Wasm.
//!
//! `Assembler` and `FrameProtocol` are in tiers/emit/src/.

mod translator;
mod values;

use siphon_core::compiler::{Compiled, CompilerInterface, Declined, Request, Tier};

use self::translator::{Family, Translator};

/// Each is offered an instruction in turn. Add one for arithmetic, in a module of its own.
const FAMILIES: &[Family] = &[values::translate];

pub struct Template;

impl Tier for Template {
    fn name(&self) -> &'static str {
        "template"
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        let mut translator = Translator::new(vm, request)?;
        translator.translate_method()?;
        Ok(translator.frame.finish(translator.asm, translator.vm))
    }
}
