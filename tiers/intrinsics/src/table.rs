//! The rows, by family. A row earns its place by being faster, in some tier, than the method that it replaces.

use siphon_classfile::BasicType::{Boolean, Byte, Char, Double, Float, Int, Long, Reference, Short};
use siphon_classfile::{InvokeKind, Kind};
use siphon_core::Symbol;
use siphon_core::layout::global;
use siphon_core::well_known::*;
use wasm_encoder::Instruction::*;

use crate::Access::{AllElements, Anything, Elements};
use crate::{Access, Intrinsic, Special, arrays, big_integers, numbers, objects, strings, unsafe_access};

pub fn rows() -> impl Iterator<Item = &'static Intrinsic> {
    let families =
        [ARITHMETIC, BITS, ARRAY_LOOPS, STRING_LOOPS, BIG_INTEGER_LOOPS, QUERIES, ALLOCATION, HINTS];
    families.into_iter().chain(UNSAFE_ACCESS.iter().copied()).flatten()
}

const fn static_(class: Symbol, method: &'static str) -> Intrinsic {
    Intrinsic::new(text(class), method, InvokeKind::Static)
}

const fn virtual_(class: Symbol, method: &'static str) -> Intrinsic {
    Intrinsic::new(text(class), method, InvokeKind::Virtual)
}

const BYTES: Access = Elements(Byte);

#[rustfmt::skip]
static ARITHMETIC: &[Intrinsic] = &[
    // ANCHOR: rows
    static_(MATH, "sqrt(D)D").code(|asm, x| asm.push_all(x).op(F64Sqrt)),
    static_(MATH, "floor(D)D").code(|asm, x| asm.push_all(x).op(F64Floor)),
    // ANCHOR_END: rows
    static_(MATH, "ceil(D)D").code(|asm, x| asm.push_all(x).op(F64Ceil)),
    static_(MATH, "rint(D)D").code(|asm, x| asm.push_all(x).op(F64Nearest)),
    static_(MATH, "abs(I)I").code(|asm, x| numbers::absolute(asm, Kind::Int, x[0])),
    static_(MATH, "abs(J)J").code(|asm, x| numbers::absolute(asm, Kind::Long, x[0])),
    static_(MATH, "abs(F)F").code(|asm, x| asm.push_all(x).op(F32Abs)),
    static_(MATH, "abs(D)D").code(|asm, x| asm.push_all(x).op(F64Abs)),
    static_(MATH, "min(II)I").code(|asm, x| numbers::choose(asm, x, I32LtS)),
    static_(MATH, "max(II)I").code(|asm, x| numbers::choose(asm, x, I32GtS)),
    static_(MATH, "min(JJ)J").code(|asm, x| numbers::choose(asm, x, I64LtS)),
    static_(MATH, "max(JJ)J").code(|asm, x| numbers::choose(asm, x, I64GtS)),
    static_(MATH, "min(FF)F").code(|asm, x| asm.push_all(x).op(F32Min)),
    static_(MATH, "max(FF)F").code(|asm, x| asm.push_all(x).op(F32Max)),
    static_(MATH, "min(DD)D").code(|asm, x| asm.push_all(x).op(F64Min)),
    static_(MATH, "max(DD)D").code(|asm, x| asm.push_all(x).op(F64Max)),
    static_(MATH, "sin(D)D").code(numbers::function),
    static_(MATH, "cos(D)D").code(numbers::function),
    static_(MATH, "tan(D)D").code(numbers::function),
    static_(MATH, "tanh(D)D").code(numbers::function),
    static_(MATH, "exp(D)D").code(numbers::function),
    static_(MATH, "log(D)D").code(numbers::function),
    static_(MATH, "log10(D)D").code(numbers::function),
    static_(MATH, "cbrt(D)D").code(numbers::function),
    static_(MATH, "pow(DD)D").code(numbers::power),
    static_(STRICT_MATH, "sqrt(D)D").code(|asm, x| asm.push_all(x).op(F64Sqrt)),
    static_(INTEGER, "compareUnsigned(II)I").code(numbers::compare_unsigned),
    static_(INTEGER, "divideUnsigned(II)I").throws().code(|asm, x| numbers::divide(asm, x, I32Eqz, I32DivU)),
    static_(INTEGER, "remainderUnsigned(II)I").throws().code(|asm, x| numbers::divide(asm, x, I32Eqz, I32RemU)),
    static_(LONG, "divideUnsigned(JJ)J").throws().code(|asm, x| numbers::divide(asm, x, I64Eqz, I64DivU)),
    static_(LONG, "remainderUnsigned(JJ)J").throws().code(|asm, x| numbers::divide(asm, x, I64Eqz, I64RemU)),
    static_(PRECONDITIONS, "checkIndex(IILjava/util/function/BiFunction;)I")
        .throws().means(Special::CheckIndex).code(numbers::check_index),
];

#[rustfmt::skip]
static BITS: &[Intrinsic] = &[
    static_(INTEGER, "bitCount(I)I").code(|asm, x| asm.push_all(x).op(I32Popcnt)),
    static_(INTEGER, "numberOfLeadingZeros(I)I").code(|asm, x| asm.push_all(x).op(I32Clz)),
    static_(INTEGER, "numberOfTrailingZeros(I)I").code(|asm, x| asm.push_all(x).op(I32Ctz)),
    static_(INTEGER, "rotateLeft(II)I").code(|asm, x| asm.push_all(x).op(I32Rotl)),
    static_(INTEGER, "rotateRight(II)I").code(|asm, x| asm.push_all(x).op(I32Rotr)),
    static_(LONG, "bitCount(J)I").code(|asm, x| asm.push_all(x).op(I64Popcnt).op(I32WrapI64)),
    static_(LONG, "numberOfLeadingZeros(J)I").code(|asm, x| asm.push_all(x).op(I64Clz).op(I32WrapI64)),
    static_(LONG, "numberOfTrailingZeros(J)I").code(|asm, x| asm.push_all(x).op(I64Ctz).op(I32WrapI64)),
    static_(LONG, "rotateLeft(JI)J").code(|asm, x| asm.push_all(x).op(I64ExtendI32U).op(I64Rotl)),
    static_(LONG, "rotateRight(JI)J").code(|asm, x| asm.push_all(x).op(I64ExtendI32U).op(I64Rotr)),
    static_(FLOAT, "floatToRawIntBits(F)I").code(|asm, x| asm.push_all(x).op(I32ReinterpretF32)),
    static_(FLOAT, "intBitsToFloat(I)F").code(|asm, x| asm.push_all(x).op(F32ReinterpretI32)),
    static_(DOUBLE, "doubleToRawLongBits(D)J").code(|asm, x| asm.push_all(x).op(I64ReinterpretF64)),
    static_(DOUBLE, "longBitsToDouble(J)D").code(|asm, x| asm.push_all(x).op(F64ReinterpretI64)),
];

const fn fill(method: &'static str, writes: Access) -> Intrinsic {
    static_(ARRAYS, method).writes(writes).throws().code(arrays::fill)
}

const fn hash(method: &'static str) -> Intrinsic {
    static_(ARRAYS_SUPPORT, method).reads(AllElements).partial()
}

#[rustfmt::skip]
static ARRAY_LOOPS: &[Intrinsic] = &[
    // ANCHOR: arraycopy
    static_(SYSTEM, "arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V")
        .reads(AllElements).writes(AllElements).throws().code(arrays::copy),
    // ANCHOR_END: arraycopy
    fill("fill([ZZ)V", BYTES), fill("fill([ZIIZ)V", BYTES),
    fill("fill([BB)V", BYTES), fill("fill([BIIB)V", BYTES),
    fill("fill([CC)V", Elements(Char)), fill("fill([CIIC)V", Elements(Char)),
    fill("fill([SS)V", Elements(Short)), fill("fill([SIIS)V", Elements(Short)),
    fill("fill([II)V", Elements(Int)), fill("fill([IIII)V", Elements(Int)),
    fill("fill([JJ)V", Elements(Long)), fill("fill([JIIJ)V", Elements(Long)),
    fill("fill([FF)V", Elements(Float)), fill("fill([FIIF)V", Elements(Float)),
    fill("fill([DD)V", Elements(Double)), fill("fill([DIID)V", Elements(Double)),
    // With an empty range, a value of the wrong class escapes but does not throw.
    fill("fill([Ljava/lang/Object;Ljava/lang/Object;)V", Elements(Reference)).partial(),
    fill("fill([Ljava/lang/Object;IILjava/lang/Object;)V", Elements(Reference)).partial(),
    static_(ARRAYS_SUPPORT, "vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I")
        .reads(Anything).code(arrays::mismatch),
    hash("unsignedHashCode(I[BII)I").code(|asm, x| arrays::hash(asm, x, Boolean)),
    hash("utf16hashCode(I[BII)I").code(|asm, x| arrays::hash(asm, x, Char)),
    hash("hashCode(I[BII)I").code(|asm, x| arrays::hash(asm, x, Byte)),
    hash("hashCode(I[CII)I").code(|asm, x| arrays::hash(asm, x, Char)),
    hash("hashCode(I[SII)I").code(|asm, x| arrays::hash(asm, x, Short)),
    hash("hashCode(I[III)I").code(|asm, x| arrays::hash(asm, x, Int)),
];

const fn string(class: Symbol, method: &'static str) -> Intrinsic {
    static_(class, method).reads(AllElements)
}

#[rustfmt::skip]
static STRING_LOOPS: &[Intrinsic] = &[
    // The callers of these two check the index, since HotSpot does not either.
    string(STRING_UTF16, "getChar([BI)C").code(|asm, x| asm.load_element(Char, x[0], x[1])),
    static_(STRING_UTF16, "putChar([BII)V").writes(BYTES).code(|asm, x| { asm.store_element(Char, x[0], x[1], x[2]); asm }),
    string(STRING_LATIN1, "equals([B[B)Z").code(strings::equals),
    string(STRING_LATIN1, "compareTo([B[B)I").code(|asm, x| strings::compare(asm, x, Byte)),
    string(STRING_UTF16, "compareTo([B[B)I").code(|asm, x| strings::compare(asm, x, Char)),
    string(STRING_LATIN1, "indexOfChar([BIII)I").partial().code(|asm, x| strings::index_of_char(asm, x, Byte)),
    string(STRING_UTF16, "indexOfChar([BIII)I").partial().code(|asm, x| strings::index_of_char(asm, x, Char)),
    string(STRING_LATIN1, "indexOf([BI[BII)I").partial().code(strings::index_of_text),
    string(STRING_CODING, "countPositives([BII)I").partial().code(strings::count_positives),
    string(STRING_LATIN1, "inflate([BI[CII)V").writes(Elements(Char)).partial().code(strings::inflate),
    string(STRING_LATIN1, "inflate([BI[BII)V").writes(BYTES).partial().code(strings::inflate),
    string(STRING_UTF16, "compress([CI[BII)I").writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0xff)),
    string(STRING_UTF16, "compress([BI[BII)I").writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0xff)),
    string(STRING_CODING, "implEncodeAsciiArray([CI[BII)I")
        .writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0x7f)),
];

#[rustfmt::skip]
static BIG_INTEGER_LOOPS: &[Intrinsic] = &[
    static_(BIG_INTEGER, "implMulAdd([I[IIII)I")
        .reads(Elements(Int)).writes(Elements(Int)).partial().code(big_integers::multiply_and_add),
    static_(BIG_INTEGER, "implMultiplyToLen([II[II[I)[I")
        .reads(Elements(Int)).writes(Elements(Int)).partial().code(big_integers::multiply),
];

#[rustfmt::skip]
static QUERIES: &[Intrinsic] = &[
    virtual_(OBJECT, "getClass()Ljava/lang/Class;").means(Special::GetClass).code(objects::get_class),
    virtual_(OBJECT, "hashCode()I").code(objects::identity_hash),
    static_(SYSTEM, "identityHashCode(Ljava/lang/Object;)I").code(objects::identity_hash),
    // These must stay below the checks that their arguments are classes.
    virtual_(CLASS, "isInstance(Ljava/lang/Object;)Z").reads(Anything).means(Special::IsInstance).code(objects::is_instance),
    virtual_(CLASS, "isAssignableFrom(Ljava/lang/Class;)Z").reads(Anything).throws().code(objects::is_assignable_from),
    static_(ARRAY, "getLength(Ljava/lang/Object;)I").throws().code(arrays::length),
    // As a plain load it could leave a loop, since the collector clears it without a store.
    virtual_(REFERENCE, "get()Ljava/lang/Object;").reads(Anything).code(objects::referent),
    virtual_(REFERENCE, "refersTo0(Ljava/lang/Object;)Z").reads(Anything).code(objects::refers_to),
    virtual_(PHANTOM_REFERENCE, "refersTo0(Ljava/lang/Object;)Z").reads(Anything).code(objects::refers_to),
    static_(THREAD, "currentThread()Ljava/lang/Thread;").code(|asm, _| asm.load_global(global::THREAD)),
];

#[rustfmt::skip]
static ALLOCATION: &[Intrinsic] = &[
    static_(BYTE, "valueOf(B)Ljava/lang/Byte;").means(Special::Box(Byte)),
    static_(CHARACTER, "valueOf(C)Ljava/lang/Character;").means(Special::Box(Char)),
    static_(SHORT, "valueOf(S)Ljava/lang/Short;").means(Special::Box(Short)),
    static_(INTEGER, "valueOf(I)Ljava/lang/Integer;").means(Special::Box(Int)),
    static_(LONG, "valueOf(J)Ljava/lang/Long;").means(Special::Box(Long)),
    static_(DOUBLE, "valueOf(D)Ljava/lang/Double;").means(Special::Box(Double)),
    virtual_(UNSAFE, "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;").means(Special::AllocateInstance),
    static_(ARRAY, "newArray(Ljava/lang/Class;I)Ljava/lang/Object;").means(Special::NewArray),
];

#[rustfmt::skip]
static HINTS: &[Intrinsic] = &[
    static_(METHOD_HANDLE_IMPL, "isCompileConstant(Ljava/lang/Object;)Z").means(Special::IsCompileConstant),
    static_(METHOD_HANDLE_IMPL, "profileBoolean(Z[I)Z").means(Special::FirstArgument),
    static_(REFERENCE, "reachabilityFence(Ljava/lang/Object;)V").means(Special::KeepAlive),
];

/// The rows of `Unsafe` for a type, which has this name in those of the methods, and this descriptor.
macro_rules! accessors {
    (plain $name:literal $type:literal $($suffix:literal)*) => { &[$(
        virtual_(UNSAFE, concat!("get", $name, $suffix, "(Ljava/lang/Object;J)", $type))
            .reads(Anything).code(unsafe_access::get),
        virtual_(UNSAFE, concat!("put", $name, $suffix, "(Ljava/lang/Object;J", $type, ")V"))
            .writes(Anything).code(unsafe_access::put),
    )*] };
    (atomic $name:literal $type:literal) => { &[
        update(concat!("compareAndSet", $name, "(Ljava/lang/Object;J", $type, $type, ")Z"))
            .code(unsafe_access::compare_and_set),
        update(concat!("compareAndExchange", $name, "(Ljava/lang/Object;J", $type, $type, ")", $type))
            .code(unsafe_access::compare_and_exchange),
        update(concat!("getAndSet", $name, "(Ljava/lang/Object;J", $type, ")", $type))
            .code(unsafe_access::get_and_set),
    ] };
}

const fn update(method: &'static str) -> Intrinsic {
    virtual_(UNSAFE, method).reads(Anything).writes(Anything)
}

#[rustfmt::skip]
static UNSAFE_ACCESS: &[&[Intrinsic]] = &[
    accessors!(plain "Boolean" "Z" "" "Volatile"),
    accessors!(plain "Byte" "B" "" "Volatile"),
    accessors!(plain "Char" "C" "" "Volatile" "Unaligned"),
    accessors!(plain "Short" "S" "" "Volatile" "Unaligned"),
    accessors!(plain "Int" "I" "" "Volatile" "Unaligned"),
    accessors!(plain "Long" "J" "" "Volatile" "Unaligned"),
    accessors!(plain "Float" "F" "" "Volatile"),
    accessors!(plain "Double" "D" "" "Volatile"),
    accessors!(plain "Reference" "Ljava/lang/Object;" "" "Volatile"),
    accessors!(atomic "Int" "I"),
    accessors!(atomic "Long" "J"),
    accessors!(atomic "Reference" "Ljava/lang/Object;"),
    &[
        update("getAndAddInt(Ljava/lang/Object;JI)I").code(unsafe_access::get_and_add),
        update("getAndAddLong(Ljava/lang/Object;JJ)J").code(unsafe_access::get_and_add),
        virtual_(UNSAFE, "fullFence()V").code(|asm, _| asm),
    ],
];
