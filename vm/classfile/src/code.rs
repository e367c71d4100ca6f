//! The body of a method: its bytecode and the tables beside it (JVMS 4.7.3).
//!
//! A *bci*, or bytecode index, is an offset into the bytecode. The parser checks the tables but not the
//! bytecode itself, which is left to the analyses.

use crate::error::require;
use crate::operands::Operands;
use crate::reader::Reader;
use crate::{Attributes, ClassFile, FormatError, Instruction, Method, VerifyError, opcodes};

// ANCHOR: code
/// A method's `Code` attribute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// The most slots that the operand stack ever holds. A long or a double takes two.
    pub max_stack: u16,
    /// The slots for local variables, including `this` and the parameters.
    pub max_locals: u16,
    /// From 1 to 65,535 bytes, so that each bci and the end fit in a `u16`.
    pub bytecode: Vec<u8>,
    /// In the order of search.
    pub exception_table: Vec<ExceptionHandler>,
    /// Empty if the class was compiled with `-g:none`.
    pub line_numbers: Vec<LineNumber>,
    /// Empty unless the class was compiled with `-g`.
    pub local_variables: Vec<LocalVariable>,
}
// ANCHOR_END: code

/// Sends exceptions thrown in `start..end` to `handler`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExceptionHandler {
    /// The bci of the first instruction that is covered.
    pub start: u16,
    /// The bci just past the last.
    pub end: u16,
    /// The bci to go on at, with only the exception on the operand stack.
    pub handler: u16,
    /// A `Class` constant, or 0 to catch everything.
    pub catch_type: u16,
}

impl ExceptionHandler {
    /// Whether the instruction at `bci` is in the range. The exception's class is not considered.
    #[inline]
    pub fn covers(&self, bci: u16) -> bool {
        (self.start..self.end).contains(&bci)
    }
}

/// Says that the code from `start` on comes from this line of source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber {
    /// The bci of the first instruction. One line may have several rows.
    pub start: u16,
    /// Counted from 1.
    pub line: u16,
}

/// Says which variable of the source a slot holds in `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable {
    /// The first bci at which the variable has a value.
    pub start: u16,
    /// The bci just past its scope.
    pub end: u16,
    /// The index of a `Utf8` constant, such as `count`.
    pub name: u16,
    /// The index of a `Utf8` constant with its type, such as `I`.
    pub descriptor: u16,
    /// The number of the local. A long or a double takes the next one too.
    pub slot: u16,
}

impl Code {
    /// The line of source that an instruction comes from. `None` if no row starts at or before it.
    pub fn line_number(&self, bci: u16) -> Option<u16> {
        // Of several rows for one bci, HotSpot takes the first on an exact match, and else the last.
        let exact = self.line_numbers.iter().find(|row| row.start == bci);
        let before = || self.line_numbers.iter().filter(|row| row.start < bci).max_by_key(|row| row.start);
        exact.or_else(before).map(|row| row.line)
    }

    /// The `Utf8` constant that names a local variable, if the class was compiled with `-g`.
    pub fn local_variable_name(&self, slot: u16, bci: u16) -> Option<u16> {
        let mut rows = self.local_variables.iter();
        rows.find(|row| row.slot == slot && (row.start..row.end).contains(&bci)).map(|row| row.name)
    }

    /// The instruction at `bci` and the bci after it, or what is wrong with those bytes.
    #[inline]
    pub fn decode(&self, bci: u16) -> Result<(Instruction, u16), VerifyError> {
        let mut operands = Operands::new(&self.bytecode, bci);
        let instruction = opcodes::decode(&mut operands).map_err(|error| error.at(&self.bytecode, bci))?;
        Ok((instruction, operands.next_bci()))
    }

    /// The instruction at `bci` and the bci after it, in code that an analysis has accepted.
    pub fn instruction_at(&self, bci: u16) -> (Instruction, u16) {
        self.decode(bci).expect("the analysis has decoded this instruction before")
    }

    /// Each instruction with its bci, in code that an analysis has accepted.
    pub fn instructions(&self) -> impl Iterator<Item = (u16, Instruction)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let bci = next;
            (bci < self.end()).then(|| {
                let instruction;
                (instruction, next) = self.instruction_at(bci);
                (bci, instruction)
            })
        })
    }

    /// The bci just past the last instruction.
    pub fn end(&self) -> u16 {
        self.bytecode.len() as u16
    }
}

/// A `Code` attribute, still in the bytes of its class file.
struct CodeAttribute<'a> {
    max_stack: u16,
    max_locals: u16,
    bytecode: &'a [u8],
    exception_table: Reader<'a>,
    attributes: Attributes,
}

impl ClassFile {
    /// Decodes the body of a method. Native and abstract methods have none.
    pub fn code(&self, method: &Method) -> Option<Code> {
        let mut code = self.read_code(&mut self.find(&method.attributes, "Code")?).ok()?;
        let handlers = code.exception_table.table().ok()?;
        let lines = self.rows_of(&code.attributes, "LineNumberTable");
        let variables = self.rows_of(&code.attributes, "LocalVariableTable");
        Some(Code {
            max_stack: code.max_stack,
            max_locals: code.max_locals,
            bytecode: code.bytecode.to_vec(),
            exception_table: handlers
                .map(|[start, end, handler, catch_type]| ExceptionHandler { start, end, handler, catch_type })
                .collect(),
            line_numbers: lines.map(|[start, line]| LineNumber { start, line }).collect(),
            local_variables: variables
                .map(|[start, length, name, descriptor, slot]| LocalVariable {
                    start,
                    end: start + length,
                    name,
                    descriptor,
                    slot,
                })
                .collect(),
        })
    }

    pub(crate) fn stack_map_table(&self, method: &Method) -> Option<Reader<'_>> {
        let code = self.read_code(&mut self.find(&method.attributes, "Code")?).ok()?;
        self.find(&code.attributes, "StackMapTable")
    }

    /// The rows of a table that may be spread over several attributes.
    fn rows_of<const N: usize>(&self, attributes: &Attributes, name: &str) -> impl Iterator<Item = [u16; N]> {
        self.find_all(attributes, name).filter_map(|mut reader| reader.table().ok()).flatten()
    }

    fn read_code<'a>(&self, reader: &mut Reader<'a>) -> Result<CodeAttribute<'a>, FormatError> {
        let max_stack = reader.u16()?;
        let max_locals = reader.u16()?;
        let length = reader.u32()?;
        require!((1..=0xffff).contains(&length), "Invalid method Code length {length}");
        let bytecode = reader.bytes(length as usize)?;
        let exception_table = reader.clone();
        let _rows = reader.table::<4>()?;
        let attributes = Attributes::read(reader, &self.constant_pool)?;
        Ok(CodeAttribute { max_stack, max_locals, bytecode, exception_table, attributes })
    }

    /// Checks all that [`code`](Self::code) reads, without allocating.
    pub(crate) fn check_code(&self, method: &Method, argument_slots: u16) -> Result<(), FormatError> {
        let code = self.read_attribute(&method.attributes, "Code", |reader| self.read_code(reader))?;
        if method.access_flags.is_native() || method.access_flags.is_abstract() {
            require!(code.is_none(), "Code attribute in native or abstract methods");
            return Ok(());
        }
        let Some(mut code) = code else {
            return Err(FormatError::new("Absent Code attribute in method that is not native or abstract"));
        };
        require!(argument_slots <= code.max_locals, "Arguments can't fit into locals");
        let length = code.bytecode.len() as u16;
        for [start, end, handler, catch_type] in code.exception_table.table()? {
            require!(start < end && end <= length, "Illegal exception table range");
            require!(handler < length, "Illegal exception table handler");
            let is_class = catch_type == 0 || self.constant_pool.is_class(catch_type);
            require!(is_class, "Catch type in exception table has bad constant type");
        }
        self.read_attribute(&code.attributes, "StackMapTable", |reader| {
            Ok(reader.bytes(reader.rest().len())?)
        })?;
        self.check_debug_tables(&code)
    }

    fn check_debug_tables(&self, code: &CodeAttribute) -> Result<(), FormatError> {
        let pool = &self.constant_pool;
        let end = code.bytecode.len() as u16;
        for mut reader in self.find_all(&code.attributes, "LineNumberTable") {
            require!(reader.table()?.all(|[start, _]| start < end), "Invalid pc in LineNumberTable");
            require!(reader.is_empty(), "LineNumberTable attribute has wrong length");
        }
        for mut reader in self.find_all(&code.attributes, "LocalVariableTable") {
            for [start, length, name, descriptor, slot] in reader.table()? {
                require!(start < end, "Invalid pc {start} in LocalVariableTable");
                require!(length <= end - start, "Invalid length {length} in LocalVariableTable");
                for index in [name, descriptor] {
                    require!(
                        pool.is_utf8(index),
                        "Index {index} in LocalVariableTable has bad constant type"
                    );
                }
                require!(slot < code.max_locals, "Invalid index {slot} in LocalVariableTable");
            }
            require!(reader.is_empty(), "LocalVariableTable has wrong length");
        }
        Ok(())
    }
}
