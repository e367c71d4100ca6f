//! What the larger events carry: a compilation's code, its machine code, and the guard and frames of a deoptimization.

use siphon_jit::{Assumption, ClassId, Guard, InlinedCall, MethodId, NodeOrigin, Request, Site, SourceMark};

use crate::frames::LiveFrame;
use crate::values::{Ref, Value};

/// All that is known of one compilation, apart from its graphs and decisions, which are events of their own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodeReport {
    /// The method, or the loop, that was compiled.
    pub request: Request,
    /// The name of the tier that made the code.
    pub tier: &'static str,
    /// If not, it is only there to show the code of intrinsics. It has no other marks, and no nodes or questions.
    pub is_whole: bool,
    /// The function's body: its locals, and then its instructions.
    pub wasm: Vec<u8>,
    /// In ascending order.
    pub source_map: Vec<SourceMark>,
    /// Where each node of the tier's graph comes from. It is empty if the tier has reported none.
    pub nodes: Vec<NodeOrigin>,
    /// Which code was made for each inlined call. It is empty if the tier has reported none.
    pub inlined_calls: Vec<InlinedCall>,
    /// What must stay true of the class hierarchy, or the code is invalidated.
    pub assumptions: Vec<Assumption>,
    /// What the tier has asked, each once.
    pub questions: Vec<Question>,
}

impl CodeReport {
    /// About how many bytes it takes in the event log, with the bytecode.
    pub(crate) fn weight(&self) -> usize {
        2 * self.wasm.len() + 40 * (self.source_map.len() + self.nodes.len()) + 100 * self.questions.len()
    }
}

/// Something that a tier has asked the compiler interface, in words.
#[derive(Clone, Debug)]
pub struct Question {
    /// The name of the method of `Questions`.
    pub function: &'static str,
    /// Its arguments.
    pub subject: String,
    /// What it gave.
    pub answer: String,
}

/// The machine code of one compilation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The method, or the loop, that was compiled.
    pub request: Request,
    /// The name of the tier that made the Wasm.
    pub tier: &'static str,
    /// The architecture, as `-XX:AssemblyTarget` calls it.
    pub target: &'static str,
    /// In the order of the code.
    pub lines: Vec<AssemblyLine>,
}

/// One machine instruction, with the way back to its Wasm and its bytecode.
#[derive(Debug)]
#[non_exhaustive]
pub struct AssemblyLine {
    /// In bytes from the start of the function.
    pub address: u32,
    /// The mnemonic and the operands.
    pub text: String,
    /// Where its Wasm instruction is, in bytes from the start of the function's body.
    pub offset: Option<u32>,
    /// The method, which may be an inlined one, and the bci.
    pub origin: Option<(MethodId, u16)>,
}

/// The guard at which compiled code has left.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FailedGuard {
    /// As its site describes it.
    pub guard: Guard,
    /// If it tests an object's class, the class that it has met. Null has none.
    pub seen: Option<ClassId>,
}

/// A compiled frame that is about to be replaced by interpreted ones.
#[derive(Clone, Debug)]
pub struct Thaw {
    /// The number of the deoptimization's event.
    pub deoptimization: u64,
    /// Where it has stopped.
    pub site: Site,
    /// Those that have just been made of the site's virtual objects.
    pub objects: Vec<RebuiltObject>,
    /// Outermost first.
    pub frames: Vec<LiveFrame>,
}

/// An object that compiled code had done without.
#[derive(Clone, Debug)]
pub struct RebuiltObject {
    /// It is good until the next collection.
    pub object: Ref,
    /// The values of the fields that its virtual object lists.
    pub fields: Vec<Value>,
}
