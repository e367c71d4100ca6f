//! The rows.

use siphon_classfile::BasicType;
use wasm_encoder::Instruction::*;

use crate::{Access, Code, Effects, Intrinsic, Special};

const NONE: Effects = Effects { reads: Access::Nothing, writes: Access::Nothing };

const fn pure(class: &'static str, method: &'static str, code: Code) -> Intrinsic {
    Intrinsic { class, method, effects: NONE, is_partial: false, special: None, code: Some(code) }
}

const fn special(class: &'static str, method: &'static str, special: Special) -> Intrinsic {
    Intrinsic { class, method, effects: NONE, is_partial: false, special: Some(special), code: None }
}

#[rustfmt::skip]
pub static ROWS: &[Intrinsic] = &[
    pure("java/lang/Math", "sqrt(D)D", |asm, x, _| _ = asm.push_all(x).op(F64Sqrt)),
    pure("java/lang/Math", "abs(D)D", |asm, x, _| _ = asm.push_all(x).op(F64Abs)),
    pure("java/lang/Double", "doubleToRawLongBits(D)J", |asm, x, _| _ = asm.push_all(x).op(I64ReinterpretF64)),
    special("java/lang/Object", "getClass()Ljava/lang/Class;", Special::GetClass),
    special("java/lang/Class", "isInstance(Ljava/lang/Object;)Z", Special::IsInstance),
    special("java/lang/Integer", "valueOf(I)Ljava/lang/Integer;", Special::Box(BasicType::Int)),
    special("java/lang/Long", "valueOf(J)Ljava/lang/Long;", Special::Box(BasicType::Long)),
    special("java/lang/Character", "valueOf(C)Ljava/lang/Character;", Special::Box(BasicType::Char)),
    special("java/lang/Double", "valueOf(D)Ljava/lang/Double;", Special::Box(BasicType::Double)),
    special("jdk/internal/misc/Unsafe", "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;", Special::AllocateInstance),
    special("java/lang/reflect/Array", "newArray(Ljava/lang/Class;I)Ljava/lang/Object;", Special::NewArray),
    special("java/lang/invoke/MethodHandleImpl", "isCompileConstant(Ljava/lang/Object;)Z", Special::IsCompileConstant),
    special("java/lang/invoke/MethodHandleImpl", "profileBoolean(Z[I)Z", Special::FirstArgument),
    special("java/lang/ref/Reference", "reachabilityFence(Ljava/lang/Object;)V", Special::KeepAlive),
    Intrinsic { is_partial: true, ..special("jdk/internal/util/Preconditions", "checkIndex(IILjava/util/function/BiFunction;)I", Special::CheckIndex) },
];
