//! Intrinsics: methods of the class library that compiled code does itself, in a few instructions.
//!
//! A native costs a trip out of Wasm, and the others here have an instruction of their own.
//! Invariant: an intrinsic never collects, and does exactly what the method does.

use siphon_classfile::{BasicType, Condition, Kind};
use siphon_core::MethodId;
use siphon_core::compiler::CompilerInterface;
use siphon_core::layout::{class, global};
use siphon_emit::{Assembler, Operand};
use wasm_encoder::BlockType;
use wasm_encoder::Instruction::*;

/// Takes the arguments, and leaves a value on Wasm's stack.
pub type Code = for<'a> fn(&'a mut Assembler, &[Operand]) -> &'a mut Assembler;

#[derive(Clone, Copy)]
pub enum Intrinsic {
    Plain(Code),
    /// Throws if the condition holds, and otherwise gives its first argument.
    Check(Code),
    /// The accessors of `Unsafe`. Threads are green, so each is atomic as it is.
    Get(BasicType),
    Put(BasicType),
    CompareAndSet(BasicType),
    CompareAndExchange(BasicType),
}

use Intrinsic::{Check, Plain};

/// By class, and then by name and descriptor.
#[rustfmt::skip]
static INTRINSICS: &[(&str, &[(&str, Intrinsic)])] = &[
    ("java/lang/Math", &[
        // ANCHOR: rows
        ("sqrt(D)D", Plain(|asm, x| asm.push_all(x).op(F64Sqrt))),
        ("floor(D)D", Plain(|asm, x| asm.push_all(x).op(F64Floor))),
        // ANCHOR_END: rows
        ("ceil(D)D", Plain(|asm, x| asm.push_all(x).op(F64Ceil))),
        ("rint(D)D", Plain(|asm, x| asm.push_all(x).op(F64Nearest))),
        ("abs(I)I", Plain(|asm, x| absolute(asm, Kind::Int, x[0]))),
        ("abs(J)J", Plain(|asm, x| absolute(asm, Kind::Long, x[0]))),
        ("abs(F)F", Plain(|asm, x| asm.push_all(x).op(F32Abs))),
        ("abs(D)D", Plain(|asm, x| asm.push_all(x).op(F64Abs))),
        ("min(II)I", Plain(|asm, x| asm.push_all(x).push_all(x).op(I32LtS).op(Select))),
        ("max(II)I", Plain(|asm, x| asm.push_all(x).push_all(x).op(I32GtS).op(Select))),
        ("min(JJ)J", Plain(|asm, x| asm.push_all(x).push_all(x).op(I64LtS).op(Select))),
        ("max(JJ)J", Plain(|asm, x| asm.push_all(x).push_all(x).op(I64GtS).op(Select))),
        ("min(FF)F", Plain(|asm, x| asm.push_all(x).op(F32Min))),
        ("max(FF)F", Plain(|asm, x| asm.push_all(x).op(F32Max))),
        ("min(DD)D", Plain(|asm, x| asm.push_all(x).op(F64Min))),
        ("max(DD)D", Plain(|asm, x| asm.push_all(x).op(F64Max))),
    ]),
    ("java/lang/StrictMath", &[
        ("sqrt(D)D", Plain(|asm, x| asm.push_all(x).op(F64Sqrt))),
    ]),
    ("java/lang/Integer", &[
        ("bitCount(I)I", Plain(|asm, x| asm.push_all(x).op(I32Popcnt))),
        ("numberOfLeadingZeros(I)I", Plain(|asm, x| asm.push_all(x).op(I32Clz))),
        ("numberOfTrailingZeros(I)I", Plain(|asm, x| asm.push_all(x).op(I32Ctz))),
        ("rotateLeft(II)I", Plain(|asm, x| asm.push_all(x).op(I32Rotl))),
        ("rotateRight(II)I", Plain(|asm, x| asm.push_all(x).op(I32Rotr))),
    ]),
    ("java/lang/Long", &[
        ("bitCount(J)I", Plain(|asm, x| asm.push_all(x).op(I64Popcnt).op(I32WrapI64))),
        ("numberOfLeadingZeros(J)I", Plain(|asm, x| asm.push_all(x).op(I64Clz).op(I32WrapI64))),
        ("numberOfTrailingZeros(J)I", Plain(|asm, x| asm.push_all(x).op(I64Ctz).op(I32WrapI64))),
        ("rotateLeft(JI)J", Plain(|asm, x| asm.push_all(x).op(I64ExtendI32U).op(I64Rotl))),
        ("rotateRight(JI)J", Plain(|asm, x| asm.push_all(x).op(I64ExtendI32U).op(I64Rotr))),
    ]),
    ("java/lang/Float", &[
        ("floatToRawIntBits(F)I", Plain(|asm, x| asm.push_all(x).op(I32ReinterpretF32))),
        ("intBitsToFloat(I)F", Plain(|asm, x| asm.push_all(x).op(F32ReinterpretI32))),
    ]),
    ("java/lang/Double", &[
        ("doubleToRawLongBits(D)J", Plain(|asm, x| asm.push_all(x).op(I64ReinterpretF64))),
        ("longBitsToDouble(J)D", Plain(|asm, x| asm.push_all(x).op(F64ReinterpretI64))),
    ]),
    ("java/lang/Object", &[
        ("getClass()Ljava/lang/Class;", Plain(|asm, x| asm.class_of(x[0]).load_word(class::MIRROR).load_word(0))),
    ]),
    ("java/lang/Thread", &[
        ("currentThread()Ljava/lang/Thread;", Plain(|asm, _| asm.load_global(global::THREAD))),
    ]),
    ("jdk/internal/util/Preconditions", &[
        ("checkIndex(IILjava/util/function/BiFunction;)I",
            Check(|asm, x| asm.push(x[0]).int(0).op(I32LtS).push_all(&x[..2]).op(I32GeS).op(I32Or))),
    ]),
    ("jdk/internal/misc/Unsafe", &[
        ("fullFence()V", Plain(|asm, _| asm)),
    ]),
];

impl Intrinsic {
    pub fn of(vm: &CompilerInterface, method: MethodId) -> Option<Intrinsic> {
        let method = vm.method(method);
        let class = Some(vm.class(method.class)).filter(|class| class.is_boot_class)?.name.as_str();
        let (name, descriptor) = (method.name.as_str(), method.descriptor.as_str());
        let (_, rows) = INTRINSICS.iter().find(|rows| rows.0 == class)?;
        let row = rows.iter().find(|row| row.0.strip_prefix(name) == Some(descriptor)).map(|row| row.1);
        row.or_else(|| (class == "jdk/internal/misc/Unsafe").then(|| unsafe_accessor(name, descriptor))?)
    }

    pub fn throws_if(self) -> Option<Code> {
        if let Check(condition) = self { Some(condition) } else { None }
    }

    /// Leaves the result, if there is one, on Wasm's stack.
    pub fn emit(self, asm: &mut Assembler, arguments: &[Operand]) {
        match self {
            Plain(code) => _ = code(asm, arguments),
            Check(_) => _ = asm.push(arguments[0]),
            Intrinsic::Get(BasicType::Boolean) => {
                _ = place(asm, arguments).load(BasicType::Boolean, 0).int(0).op(I32Ne)
            }
            Intrinsic::Get(basic_type) => _ = place(asm, arguments).load(basic_type, 0),
            Intrinsic::Put(basic_type) => {
                let address = place(asm, arguments).hold_address();
                asm.store_field(basic_type, address, 0, arguments[3]);
            }
            Intrinsic::CompareAndSet(basic_type) | Intrinsic::CompareAndExchange(basic_type) => {
                let (address, expected) = (place(asm, arguments).hold_address(), arguments[3]);
                let equals = if basic_type == BasicType::Long { I64Eq } else { I32Eq };
                asm.push(address).load(basic_type, 0);
                if matches!(self, Intrinsic::CompareAndSet(_)) {
                    asm.push(expected).op(equals.clone());
                }
                asm.push(address).load(basic_type, 0).push(expected).op(equals).op(If(BlockType::Empty));
                asm.store_field(basic_type, address, 0, arguments[4]);
                asm.op(End);
            }
        }
    }
}

fn absolute(asm: &mut Assembler, kind: Kind, value: Operand) -> &mut Assembler {
    asm.negate(kind, value)
        .push(value)
        .test(kind, Condition::Less, value, Operand::Constant(kind, 0))
        .op(Select)
}

/// Gives the address that an object and an offset name. With null, the offset is an address itself.
fn place<'a>(asm: &'a mut Assembler, arguments: &[Operand]) -> &'a mut Assembler {
    asm.push(arguments[1]).push(arguments[2]).op(I32WrapI64).op(I32Add)
}

/// There are too many for rows: each name is an operation, a type, and perhaps a memory order.
fn unsafe_accessor(name: &str, descriptor: &str) -> Option<Intrinsic> {
    use BasicType::*;
    let operations: [(_, fn(BasicType) -> Intrinsic, &[BasicType]); 4] = [
        ("get", Intrinsic::Get, &[Boolean, Byte, Char, Short, Int, Long, Float, Double, Reference]),
        ("put", Intrinsic::Put, &[Boolean, Byte, Char, Short, Int, Long, Float, Double, Reference]),
        ("compareAndSet", Intrinsic::CompareAndSet, &[Int, Long, Reference]),
        ("compareAndExchange", Intrinsic::CompareAndExchange, &[Int, Long, Reference]),
    ];
    let rest = descriptor.strip_prefix("(Ljava/lang/Object;J")?;
    // The unaligned accessors that take a byte order have work of their own to do.
    let unaligned = name.strip_suffix("Unaligned").filter(|_| !rest.contains('Z'));
    let name = unaligned.or(name.strip_suffix("Volatile")).unwrap_or(name);
    operations.into_iter().find_map(|(prefix, intrinsic, types)| {
        let type_name = name.strip_prefix(prefix)?;
        let is_named = |basic_type: &BasicType| match basic_type {
            Reference => type_name == "Reference",
            primitive => type_name.eq_ignore_ascii_case(primitive.name()),
        };
        types.iter().copied().find(is_named).map(intrinsic)
    })
}
