//! Class files: how to read them, and what can be known about their code without running it.
//!
//! [`ClassFile::parse`] checks the structure of a class file (JVMS 4), and [`Code`] decodes a method into
//! [`Instruction`]s with the help of the [`OPCODES`] table.
//!
//! This crate never loads a class, and knows nothing of heaps, threads or tiers.

mod access_flags;
mod analysis;
mod annotations;
mod attributes;
mod class_file;
mod code;
mod constant_pool;
pub mod descriptor;
mod error;
mod instruction;
mod modified_utf8;
mod opcodes;
mod operands;
mod reader;
mod types;

pub use access_flags::AccessFlags;
pub use analysis::frame::Frame;
pub use analysis::frame_types::FrameTypes;
pub use analysis::liveness::Liveness;
pub use attributes::{Attributes, BootstrapMethod, InnerClass, RecordComponent};
pub use class_file::{ClassFile, Field, Method};
pub use code::{Code, ExceptionHandler, LineNumber, LocalVariable};
pub use constant_pool::{Constant, ConstantPool, MemberRef, TextRange};
pub use error::{FormatError, VerifyError};
pub use instruction::{Condition, Instruction, InvokeKind, Operator, Switch};
pub use opcodes::{OPCODES, Opcode};
pub use types::{BasicType, Kind};
