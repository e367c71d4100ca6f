//! The way back from a place in a Wasm module to the bytecode, for traps and for listings of machine code.

use siphon_jit::{MethodId, SourceMark};

/// A method, which may be an inlined one, and a bci.
type Origin = (MethodId, u16);

/// Where one compiled function is in its module, and where its code comes from.
#[derive(Default)]
pub(crate) struct CodeMap {
    /// That of the function's body.
    pub module_offset: u32,
    /// Each holds from its offset in the body up to the next.
    origins: Box<[(u32, Option<Origin>)]>,
}

impl CodeMap {
    pub fn new(marks: &[SourceMark]) -> CodeMap {
        let with_code = marks.chunk_by(|one, next| one.offset == next.offset).filter_map(<[_]>::last);
        let mut origins: Vec<_> = with_code.map(|mark| (mark.offset, mark.origin)).collect();
        origins.dedup_by_key(|&mut (_, origin)| origin);
        CodeMap { module_offset: 0, origins: origins.into() }
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.origins)
    }

    pub fn origin(&self, module_offset: u32) -> Option<Origin> {
        let offset = module_offset.checked_sub(self.module_offset)?;
        self.origins[..self.origins.partition_point(|&(start, _)| start <= offset)].last()?.1
    }
}
