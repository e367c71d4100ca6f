//! Class files: how to read them, and what can be known about their code without running it.
//!
//! [`ClassFile::parse`] checks the structure of a class file (JVMS 4), and [`Code`] decodes a method into
//! [`Instruction`]s with the help of the [`OPCODES`] table. [`check_format`] and [`verify`] decide whether an
//! untrusted class may run. [`FrameTypes`] and [`Liveness`] tell the collector and the compilers what a frame
//! holds at each instruction.
//!
//! This crate never loads a class, and knows nothing of heaps, threads or tiers.
#![warn(missing_docs)]

mod access_flags;
mod analysis;
mod annotations;
mod attributes;
mod class_file;
mod code;
mod constant_pool;
pub mod descriptor;
mod error;
mod format_check;
mod instruction;
mod lasting_pool;
mod listing;
pub mod modified_utf8;
mod null_pointer;
mod opcodes;
mod operands;
mod reader;
mod replacement;
mod types;
mod verifier;

pub use access_flags::AccessFlags;
pub use analysis::frame::Frame;
pub use analysis::frame_types::FrameTypes;
pub use analysis::liveness::Liveness;
pub use analysis::waiting::may_be_waiting;
pub use attributes::{Attributes, BootstrapMethod, InnerClass, RecordComponent};
pub use class_file::{ClassFile, Field, Method};
pub use code::{Code, ExceptionHandler, LineNumber, LocalVariable};
pub use constant_pool::{Constant, ConstantPool, MemberRef, TextRange};
pub use error::{FormatError, VerifyError};
pub use format_check::{Expectation, check_format};
pub use instruction::{Condition, Instruction, InvokeKind, Operator, Switch};
pub use lasting_pool::LastingPool;
pub use null_pointer::null_pointer_message;
pub use opcodes::{OPCODES, Opcode};
pub use types::{BasicType, Kind};
pub use verifier::{Constraint, Superclasses, verify};
