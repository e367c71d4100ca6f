//! The rows, by family. A row earns its place by being faster, in some tier, than the method that it replaces.

use siphon_classfile::BasicType::{Boolean, Byte, Char, Double, Float, Int, Long, Reference, Short};
use siphon_classfile::{BasicType, InvokeKind, Kind};
use siphon_emit::Lanewise::{Absolute, BitCount, Ceiling, Floor, Maximum, Minimum, Nearest, SquareRoot};
use siphon_jit::Symbol;
use siphon_jit::well_known::*;
use siphon_layout::global;
use wasm_encoder::Instruction::*;

use crate::Access::{AllElements, Anything, Elements};
use crate::Accessor::{self, CompareAndExchange, CompareAndSet, Get, GetAndAdd, GetAndSet, Put};
use crate::{
    Access, Intrinsic, Special, arrays, base64, big_integers, checksums, numbers, objects, strings, threads,
    unsafe_access,
};

pub fn rows() -> impl Iterator<Item = &'static Intrinsic> {
    let families = [
        ARITHMETIC,
        BITS,
        ARRAY_LOOPS,
        STRING_LOOPS,
        BIG_INTEGER_LOOPS,
        ENCODINGS,
        QUERIES,
        THREADS,
        ALLOCATION,
        HINTS,
    ];
    families.into_iter().chain(UNSAFE_ACCESS.iter().copied()).flatten()
}

const fn static_(class: Symbol, name: Symbol, descriptor: Symbol) -> Intrinsic {
    Intrinsic::named(text(class), text(name), text(descriptor), InvokeKind::Static)
}

const fn virtual_(class: Symbol, name: Symbol, descriptor: Symbol) -> Intrinsic {
    Intrinsic::named(text(class), text(name), text(descriptor), InvokeKind::Virtual)
}

const BYTES: Access = Elements(Byte);

#[rustfmt::skip]
static ARITHMETIC: &[Intrinsic] = &[
    // ANCHOR: rows
    static_(MATH, SQRT, DOUBLE_TO_DOUBLE).in_lanes(SquareRoot).code(|asm, x| asm.push_all(x).op(F64Sqrt)),
    static_(MATH, FLOOR, DOUBLE_TO_DOUBLE).in_lanes(Floor).code(|asm, x| asm.push_all(x).op(F64Floor)),
    // ANCHOR_END: rows
    static_(MATH, CEIL, DOUBLE_TO_DOUBLE).in_lanes(Ceiling).code(|asm, x| asm.push_all(x).op(F64Ceil)),
    static_(MATH, RINT, DOUBLE_TO_DOUBLE).in_lanes(Nearest).code(|asm, x| asm.push_all(x).op(F64Nearest)),
    static_(MATH, ABS, INT_TO_INT).in_lanes(Absolute).code(|asm, x| numbers::absolute(asm, Kind::Int, x[0])),
    static_(MATH, ABS, LONG_TO_LONG).in_lanes(Absolute).code(|asm, x| numbers::absolute(asm, Kind::Long, x[0])),
    static_(MATH, ABS, FLOAT_TO_FLOAT).in_lanes(Absolute).code(|asm, x| asm.push_all(x).op(F32Abs)),
    static_(MATH, ABS, DOUBLE_TO_DOUBLE).in_lanes(Absolute).code(|asm, x| asm.push_all(x).op(F64Abs)),
    static_(MATH, MIN, INT_INT_TO_INT).in_lanes(Minimum).code(|asm, x| numbers::choose(asm, x, I32LtS)),
    static_(MATH, MAX, INT_INT_TO_INT).in_lanes(Maximum).code(|asm, x| numbers::choose(asm, x, I32GtS)),
    static_(MATH, MIN, LONG_LONG_TO_LONG).in_lanes(Minimum).code(|asm, x| numbers::choose(asm, x, I64LtS)),
    static_(MATH, MAX, LONG_LONG_TO_LONG).in_lanes(Maximum).code(|asm, x| numbers::choose(asm, x, I64GtS)),
    static_(MATH, MIN, FLOAT_FLOAT_TO_FLOAT).in_lanes(Minimum).code(|asm, x| asm.push_all(x).op(F32Min)),
    static_(MATH, MAX, FLOAT_FLOAT_TO_FLOAT).in_lanes(Maximum).code(|asm, x| asm.push_all(x).op(F32Max)),
    static_(MATH, MIN, DOUBLE_DOUBLE_TO_DOUBLE).in_lanes(Minimum).code(|asm, x| asm.push_all(x).op(F64Min)),
    static_(MATH, MAX, DOUBLE_DOUBLE_TO_DOUBLE).in_lanes(Maximum).code(|asm, x| asm.push_all(x).op(F64Max)),
    static_(MATH, SIN, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, COS, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, TAN, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, TANH, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, EXP, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, LOG, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, LOG10, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, CBRT, DOUBLE_TO_DOUBLE).code(numbers::function),
    static_(MATH, POW, DOUBLE_DOUBLE_TO_DOUBLE).code(numbers::power),
    static_(MATH, FMA, FLOAT_FLOAT_FLOAT_TO_FLOAT)
        .needs_flag("UseFMA").code(|asm, x| numbers::fused_multiply_add(asm, x, Kind::Float)),
    static_(MATH, FMA, DOUBLE_DOUBLE_DOUBLE_TO_DOUBLE)
        .needs_flag("UseFMA").code(|asm, x| numbers::fused_multiply_add(asm, x, Kind::Double)),
    static_(MATH, MULTIPLY_HIGH, LONG_LONG_TO_LONG).code(|asm, x| numbers::multiply_high(asm, x, I64ShrS)),
    static_(MATH, UNSIGNED_MULTIPLY_HIGH, LONG_LONG_TO_LONG).code(|asm, x| numbers::multiply_high(asm, x, I64ShrU)),
    static_(STRICT_MATH, SQRT, DOUBLE_TO_DOUBLE).in_lanes(SquareRoot).code(|asm, x| asm.push_all(x).op(F64Sqrt)),
    static_(INTEGER, COMPARE_UNSIGNED, INT_INT_TO_INT).code(numbers::compare_unsigned),
    static_(INTEGER, DIVIDE_UNSIGNED, INT_INT_TO_INT)
        .throws().code(|asm, x| numbers::divide(asm, x, I32Eqz, I32DivU)),
    static_(INTEGER, REMAINDER_UNSIGNED, INT_INT_TO_INT)
        .throws().code(|asm, x| numbers::divide(asm, x, I32Eqz, I32RemU)),
    static_(LONG, DIVIDE_UNSIGNED, LONG_LONG_TO_LONG)
        .throws().code(|asm, x| numbers::divide(asm, x, I64Eqz, I64DivU)),
    static_(LONG, REMAINDER_UNSIGNED, LONG_LONG_TO_LONG)
        .throws().code(|asm, x| numbers::divide(asm, x, I64Eqz, I64RemU)),
    static_(PRECONDITIONS, CHECK_INDEX, CHECK_INDEX_DESCRIPTOR)
        .throws().means(Special::CheckIndex).code(numbers::check_index),
    static_(MATH, MULTIPLY_EXACT, LONG_LONG_TO_LONG).throws().means(Special::MultiplyExact),
    static_(PRECONDITIONS, CHECK_INDEX, CHECK_LONG_INDEX_DESCRIPTOR).throws().means(Special::CheckIndex),
];

#[rustfmt::skip]
static BITS: &[Intrinsic] = &[
    static_(INTEGER, BIT_COUNT, INT_TO_INT).in_lanes(BitCount).code(|asm, x| asm.push_all(x).op(I32Popcnt)),
    static_(INTEGER, NUMBER_OF_LEADING_ZEROS, INT_TO_INT).code(|asm, x| asm.push_all(x).op(I32Clz)),
    static_(INTEGER, NUMBER_OF_TRAILING_ZEROS, INT_TO_INT).code(|asm, x| asm.push_all(x).op(I32Ctz)),
    static_(INTEGER, ROTATE_LEFT, INT_INT_TO_INT).code(|asm, x| asm.push_all(x).op(I32Rotl)),
    static_(INTEGER, ROTATE_RIGHT, INT_INT_TO_INT).code(|asm, x| asm.push_all(x).op(I32Rotr)),
    static_(LONG, BIT_COUNT, LONG_TO_INT).code(|asm, x| asm.push_all(x).op(I64Popcnt).op(I32WrapI64)),
    static_(LONG, NUMBER_OF_LEADING_ZEROS, LONG_TO_INT).code(|asm, x| asm.push_all(x).op(I64Clz).op(I32WrapI64)),
    static_(LONG, NUMBER_OF_TRAILING_ZEROS, LONG_TO_INT).code(|asm, x| asm.push_all(x).op(I64Ctz).op(I32WrapI64)),
    static_(LONG, ROTATE_LEFT, LONG_INT_TO_LONG).code(|asm, x| asm.push_all(x).op(I64ExtendI32U).op(I64Rotl)),
    static_(LONG, ROTATE_RIGHT, LONG_INT_TO_LONG).code(|asm, x| asm.push_all(x).op(I64ExtendI32U).op(I64Rotr)),
    static_(SHORT, REVERSE_BYTES, SHORT_TO_SHORT).code(|asm, x| numbers::reverse_two_bytes(asm, x[0]).op(I32Extend16S)),
    static_(CHARACTER, REVERSE_BYTES, CHAR_TO_CHAR).code(|asm, x| numbers::reverse_two_bytes(asm, x[0]).int(0xffff).op(I32And)),
    static_(INTEGER, REVERSE_BYTES, INT_TO_INT).code(|asm, x| numbers::reverse_int_bytes(asm, x[0])),
    static_(LONG, REVERSE_BYTES, LONG_TO_LONG).code(|asm, x| numbers::reverse_long_bytes(asm, x[0])),
    static_(FLOAT, FLOAT_TO_RAW_INT_BITS, FLOAT_TO_INT).code(|asm, x| asm.push_all(x).op(I32ReinterpretF32)),
    static_(FLOAT, INT_BITS_TO_FLOAT, INT_TO_FLOAT).code(|asm, x| asm.push_all(x).op(F32ReinterpretI32)),
    static_(DOUBLE, DOUBLE_TO_RAW_LONG_BITS, DOUBLE_TO_LONG).code(|asm, x| asm.push_all(x).op(I64ReinterpretF64)),
    static_(DOUBLE, LONG_BITS_TO_DOUBLE, LONG_TO_DOUBLE).code(|asm, x| asm.push_all(x).op(F64ReinterpretI64)),
];

const fn fill(name: Symbol, descriptor: Symbol, writes: Access) -> Intrinsic {
    static_(ARRAYS, name, descriptor).writes(writes).throws().loops().code(arrays::fill)
}

const fn hash(name: Symbol, descriptor: Symbol) -> Intrinsic {
    static_(ARRAYS_SUPPORT, name, descriptor).reads(AllElements).partial().loops()
}

#[rustfmt::skip]
static ARRAY_LOOPS: &[Intrinsic] = &[
    // ANCHOR: arraycopy
    static_(SYSTEM, ARRAYCOPY, ARRAYCOPY_DESCRIPTOR)
        .reads(AllElements).writes(AllElements).throws().loops().means(Special::ArrayCopy).code(arrays::copy),
    // ANCHOR_END: arraycopy
    fill(FILL, BOOLEANS_BOOLEAN_TO_VOID, BYTES),
    fill(FILL, BOOLEANS_INT_INT_BOOLEAN_TO_VOID, BYTES),
    fill(FILL, BYTES_BYTE_TO_VOID, BYTES),
    fill(FILL, BYTES_INT_INT_BYTE_TO_VOID, BYTES),
    fill(FILL, CHARS_CHAR_TO_VOID, Elements(Char)),
    fill(FILL, CHARS_INT_INT_CHAR_TO_VOID, Elements(Char)),
    fill(FILL, SHORTS_SHORT_TO_VOID, Elements(Short)),
    fill(FILL, SHORTS_INT_INT_SHORT_TO_VOID, Elements(Short)),
    fill(FILL, INTS_INT_TO_VOID, Elements(Int)),
    fill(FILL, INTS_INT_INT_INT_TO_VOID, Elements(Int)),
    fill(FILL, LONGS_LONG_TO_VOID, Elements(Long)),
    fill(FILL, LONGS_INT_INT_LONG_TO_VOID, Elements(Long)),
    fill(FILL, FLOATS_FLOAT_TO_VOID, Elements(Float)),
    fill(FILL, FLOATS_INT_INT_FLOAT_TO_VOID, Elements(Float)),
    fill(FILL, DOUBLES_DOUBLE_TO_VOID, Elements(Double)),
    fill(FILL, DOUBLES_INT_INT_DOUBLE_TO_VOID, Elements(Double)),
    // With an empty range, a value of the wrong class escapes but does not throw.
    fill(FILL, OBJECTS_OBJECT_TO_VOID, Elements(Reference)).partial(),
    fill(FILL, OBJECTS_INT_INT_OBJECT_TO_VOID, Elements(Reference)).partial(),
    static_(ARRAYS_SUPPORT, VECTORIZED_MISMATCH, MISMATCH_DESCRIPTOR)
        .reads(Anything).partial().loops().code(arrays::mismatch),
    hash(UNSIGNED_HASH_CODE, INT_BYTES_INT_INT_TO_INT).code(|asm, x| arrays::hash(asm, x, Boolean)),
    hash(UTF16HASH_CODE, INT_BYTES_INT_INT_TO_INT).code(|asm, x| arrays::hash(asm, x, Char)),
    hash(HASH_CODE, INT_BYTES_INT_INT_TO_INT).code(|asm, x| arrays::hash(asm, x, Byte)),
    hash(HASH_CODE, INT_CHARS_INT_INT_TO_INT).code(|asm, x| arrays::hash(asm, x, Char)),
    hash(HASH_CODE, INT_SHORTS_INT_INT_TO_INT).code(|asm, x| arrays::hash(asm, x, Short)),
    hash(HASH_CODE, INT_INTS_INT_INT_TO_INT).code(|asm, x| arrays::hash(asm, x, Int)),
];

const fn string(class: Symbol, name: Symbol, descriptor: Symbol) -> Intrinsic {
    static_(class, name, descriptor).reads(AllElements).loops()
}

#[rustfmt::skip]
static STRING_LOOPS: &[Intrinsic] = &[
    // The callers of these two check the index, since HotSpot does not either.
    static_(STRING_UTF16, GET_CHAR, BYTES_INT_TO_CHAR)
        .reads(AllElements).code(|asm, x| asm.load_element(Char, x[0], x[1])),
    static_(STRING_UTF16, PUT_CHAR, BYTES_INT_INT_TO_VOID)
        .writes(BYTES).code(|asm, x| { asm.store_element(Char, x[0], x[1], x[2]); asm }),
    string(STRING_LATIN1, EQUALS, BYTES_BYTES_TO_BOOLEAN).code(strings::equals),
    string(STRING_LATIN1, COMPARE_TO, BYTES_BYTES_TO_INT).code(|asm, x| strings::compare(asm, x, Byte)),
    string(STRING_UTF16, COMPARE_TO, BYTES_BYTES_TO_INT).code(|asm, x| strings::compare(asm, x, Char)),
    string(STRING_LATIN1, INDEX_OF_CHAR, BYTES_INT_INT_INT_TO_INT)
        .partial().code(|asm, x| strings::index_of_char(asm, x, Byte)),
    string(STRING_UTF16, INDEX_OF_CHAR, BYTES_INT_INT_INT_TO_INT)
        .partial().code(|asm, x| strings::index_of_char(asm, x, Char)),
    string(STRING_LATIN1, COMPARE_TO_UTF16_VALUES, BYTES_BYTES_INT_INT_TO_INT).partial().code(strings::compare_mixed),
    string(STRING_LATIN1, INDEX_OF, BYTES_INT_BYTES_INT_INT_TO_INT)
        .partial().code(|asm, x| strings::index_of_text(asm, x, [Byte, Byte])),
    string(STRING_UTF16, INDEX_OF_UNSAFE, BYTES_INT_BYTES_INT_INT_TO_INT)
        .partial().code(|asm, x| strings::index_of_text(asm, x, [Char, Char])),
    string(STRING_UTF16, INDEX_OF_LATIN1_UNSAFE, BYTES_INT_BYTES_INT_INT_TO_INT)
        .partial().code(|asm, x| strings::index_of_text(asm, x, [Char, Byte])),
    string(STRING_UTF16, GET_CHARS, BYTES_INT_INT_CHARS_INT_TO_VOID)
        .writes(Elements(Char)).partial().code(strings::get_chars),
    string(STRING_CODING, COUNT_POSITIVES, BYTES_INT_INT_TO_INT).partial().code(strings::count_positives),
    string(STRING_LATIN1, INFLATE, BYTES_INT_CHARS_INT_INT_TO_VOID)
        .writes(Elements(Char)).partial().code(strings::inflate),
    string(STRING_LATIN1, INFLATE, BYTES_INT_BYTES_INT_INT_TO_VOID).writes(BYTES).partial().code(strings::inflate),
    string(STRING_UTF16, COMPRESS, CHARS_INT_BYTES_INT_INT_TO_INT)
        .writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0xff)),
    string(STRING_UTF16, COMPRESS, BYTES_INT_BYTES_INT_INT_TO_INT)
        .writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0xff)),
    string(STRING_CODING, IMPL_ENCODE_ASCII_ARRAY, CHARS_INT_BYTES_INT_INT_TO_INT)
        .writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0x7f)),
    string(STRING_CODING, IMPL_ENCODE_ISO_ARRAY, BYTES_INT_BYTES_INT_INT_TO_INT)
        .writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0xff)),
    string(LATIN1_ENCODER, IMPL_ENCODE_ISO_ARRAY, CHARS_INT_BYTES_INT_INT_TO_INT)
        .writes(BYTES).partial().code(|asm, x| strings::compress(asm, x, 0xff)),
];

#[rustfmt::skip]
static BIG_INTEGER_LOOPS: &[Intrinsic] = &[
    static_(BIG_INTEGER, IMPL_MUL_ADD, MUL_ADD_DESCRIPTOR)
        .reads(Elements(Int)).writes(Elements(Int)).partial().loops().code(big_integers::multiply_and_add),
    static_(BIG_INTEGER, IMPL_MULTIPLY_TO_LEN, MULTIPLY_TO_LEN_DESCRIPTOR)
        .reads(Elements(Int)).writes(Elements(Int)).partial().loops().code(big_integers::multiply),
];

#[rustfmt::skip]
static ENCODINGS: &[Intrinsic] = &[
    virtual_(BASE64_ENCODER, ENCODE_BLOCK, ENCODE_BLOCK_DESCRIPTOR)
        .reads(BYTES).writes(BYTES).partial().loops().code(base64::encode),
    virtual_(BASE64_DECODER, DECODE_BLOCK, DECODE_BLOCK_DESCRIPTOR)
        .reads(BYTES).writes(BYTES).partial().loops().code(base64::decode),
    static_(CRC32, UPDATE, INT_INT_TO_INT).code(checksums::crc32),
    static_(ADLER32, UPDATE, INT_INT_TO_INT).code(checksums::adler32),
];

#[rustfmt::skip]
static QUERIES: &[Intrinsic] = &[
    virtual_(OBJECT, GET_CLASS, TO_CLASS).means(Special::GetClass).code(objects::get_class),
    virtual_(OBJECT, HASH_CODE, TO_INT).code(objects::identity_hash),
    static_(SYSTEM, IDENTITY_HASH_CODE, OBJECT_TO_INT).code(objects::identity_hash),
    // These must stay below the checks that their arguments are classes.
    virtual_(CLASS, IS_INSTANCE, OBJECT_TO_BOOLEAN)
        .reads(Anything).means(Special::IsInstance).code(objects::is_instance),
    virtual_(CLASS, IS_ASSIGNABLE_FROM, CLASS_TO_BOOLEAN).reads(Anything).throws().code(objects::is_assignable_from),
    static_(ARRAY, GET_LENGTH, OBJECT_TO_INT).throws().code(arrays::length),
    // As a plain load it could leave a loop, since the collector clears it without a store.
    virtual_(REFERENCE, GET, TO_OBJECT).reads(Anything).code(objects::referent),
    virtual_(REFERENCE, REFERS_TO0, OBJECT_TO_BOOLEAN).reads(Anything).code(objects::refers_to),
    virtual_(PHANTOM_REFERENCE, REFERS_TO0, OBJECT_TO_BOOLEAN).reads(Anything).code(objects::refers_to),
];

/// A frame has one thread and one carrier for as long as it stays compiled, since it is deoptimized when it is thawed.
#[rustfmt::skip]
static THREADS: &[Intrinsic] = &[
    static_(THREAD, CURRENT_THREAD, TO_THREAD).code(|asm, _| asm.load_global(global::THREAD)),
    static_(THREAD, CURRENT_CARRIER_THREAD, TO_THREAD).code(|asm, _| asm.load_global(global::CARRIER)),
    virtual_(THREAD, SET_CURRENT_THREAD, THREAD_TO_VOID)
        .writes(Anything).code(|asm, x| threads::store_root(asm, global::THREAD, x[1])),
    static_(THREAD, SCOPED_VALUE_CACHE, TO_OBJECTS)
        .reads(Anything).code(|asm, _| asm.load_global(global::SCOPED_VALUE_CACHE)),
    static_(THREAD, SET_SCOPED_VALUE_CACHE, OBJECTS_TO_VOID)
        .writes(Anything).code(|asm, x| threads::store_root(asm, global::SCOPED_VALUE_CACHE, x[0])),
    static_(CONTINUATION, PIN, VOID_METHOD).writes(Anything).code(threads::pin),
    static_(CONTINUATION, UNPIN, VOID_METHOD).writes(Anything).throws().code(threads::unpin),
    static_(THREAD, ENSURE_MATERIALIZED, OBJECT_TO_VOID).code(|asm, _| asm),
    virtual_(VIRTUAL_THREAD, NOTIFY_JVMTI_START, VOID_METHOD).code(|asm, _| asm),
    virtual_(VIRTUAL_THREAD, NOTIFY_JVMTI_END, VOID_METHOD).code(|asm, _| asm),
    virtual_(VIRTUAL_THREAD, NOTIFY_JVMTI_MOUNT, BOOLEAN_TO_VOID).code(|asm, _| asm),
    virtual_(VIRTUAL_THREAD, NOTIFY_JVMTI_UNMOUNT, BOOLEAN_TO_VOID).code(|asm, _| asm),
];

#[rustfmt::skip]
static ALLOCATION: &[Intrinsic] = &[
    static_(BYTE, VALUE_OF, BYTE_TO_BOX).means(Special::Box(Byte)),
    static_(CHARACTER, VALUE_OF, CHAR_TO_BOX).means(Special::Box(Char)),
    static_(SHORT, VALUE_OF, SHORT_TO_BOX).means(Special::Box(Short)),
    static_(INTEGER, VALUE_OF, INT_TO_BOX).means(Special::Box(Int)),
    static_(LONG, VALUE_OF, LONG_TO_BOX).means(Special::Box(Long)),
    static_(DOUBLE, VALUE_OF, DOUBLE_TO_BOX).means(Special::Box(Double)),
    virtual_(UNSAFE, ALLOCATE_INSTANCE, CLASS_TO_OBJECT).means(Special::AllocateInstance),
    virtual_(OBJECT, CLONE, TO_OBJECT).reads(AllElements).means(Special::Clone),
    static_(ARRAY, NEW_ARRAY, CLASS_INT_TO_OBJECT).means(Special::NewArray),
];

#[rustfmt::skip]
static HINTS: &[Intrinsic] = &[
    static_(METHOD_HANDLE_IMPL, IS_COMPILE_CONSTANT, OBJECT_TO_BOOLEAN).means(Special::IsCompileConstant),
    static_(METHOD_HANDLE_IMPL, PROFILE_BOOLEAN, BOOLEAN_INTS_TO_BOOLEAN).means(Special::FirstArgument),
    static_(REFLECTION, GET_CALLER_CLASS, TO_CLASS).means(Special::CallerClass),
    static_(REFERENCE, REACHABILITY_FENCE, OBJECT_TO_VOID).means(Special::KeepAlive),
];

/// For each type: the descriptors of its getters and its setters, and then their names.
macro_rules! accessors {
    ($($type:ident $getter:ident $setter:ident: $($get:ident $put:ident),*;)*) => { &[$($(
        getter($get, $getter, $type),
        setter($put, $setter, $type),
    )*)*] };
}

/// The same for plain accesses to numbers, where it pays to bet that the address is in linear memory.
macro_rules! plain_accessors {
    ($($type:ident $getter:ident $setter:ident: $($get:ident $put:ident),*;)*) => { &[$($(
        getter($get, $getter, $type).or_bet_on(&const { getter($get, $getter, $type).partial() }),
        setter($put, $setter, $type).or_bet_on(&const { setter($put, $setter, $type).partial() }),
    )*)*] };
}

const fn accessor(name: Symbol, descriptor: Symbol, accessor: Accessor, basic_type: BasicType) -> Intrinsic {
    virtual_(UNSAFE, name, descriptor).means(Special::Accessor(accessor, basic_type)).code(match accessor {
        Get => unsafe_access::get,
        Put => unsafe_access::put,
        CompareAndSet => unsafe_access::compare_and_set,
        CompareAndExchange => unsafe_access::compare_and_exchange,
        GetAndSet => unsafe_access::get_and_set,
        GetAndAdd => unsafe_access::get_and_add,
    })
}

const fn getter(name: Symbol, descriptor: Symbol, basic_type: BasicType) -> Intrinsic {
    accessor(name, descriptor, Get, basic_type).reads(Anything)
}

const fn setter(name: Symbol, descriptor: Symbol, basic_type: BasicType) -> Intrinsic {
    accessor(name, descriptor, Put, basic_type).writes(Anything)
}

const fn update(name: Symbol, descriptor: Symbol, how: Accessor, basic_type: BasicType) -> Intrinsic {
    accessor(name, descriptor, how, basic_type).reads(Anything).writes(Anything)
}

#[rustfmt::skip]
static UNSAFE_ACCESS: &[&[Intrinsic]] = &[
    plain_accessors! {
        Boolean OBJECT_LONG_TO_BOOLEAN OBJECT_LONG_BOOLEAN_TO_VOID: GET_BOOLEAN PUT_BOOLEAN;
        Byte OBJECT_LONG_TO_BYTE OBJECT_LONG_BYTE_TO_VOID: GET_BYTE PUT_BYTE;
        Char OBJECT_LONG_TO_CHAR OBJECT_LONG_CHAR_TO_VOID: GET_CHAR PUT_CHAR, GET_CHAR_UNALIGNED PUT_CHAR_UNALIGNED;
        Short OBJECT_LONG_TO_SHORT OBJECT_LONG_SHORT_TO_VOID: GET_SHORT PUT_SHORT, GET_SHORT_UNALIGNED PUT_SHORT_UNALIGNED;
        Int OBJECT_LONG_TO_INT OBJECT_LONG_INT_TO_VOID: GET_INT PUT_INT, GET_INT_UNALIGNED PUT_INT_UNALIGNED;
        Long OBJECT_LONG_TO_LONG OBJECT_LONG_LONG_TO_VOID: GET_LONG PUT_LONG, GET_LONG_UNALIGNED PUT_LONG_UNALIGNED;
        Float OBJECT_LONG_TO_FLOAT OBJECT_LONG_FLOAT_TO_VOID: GET_FLOAT PUT_FLOAT;
        Double OBJECT_LONG_TO_DOUBLE OBJECT_LONG_DOUBLE_TO_VOID: GET_DOUBLE PUT_DOUBLE;
    },
    accessors! {
        Boolean OBJECT_LONG_TO_BOOLEAN OBJECT_LONG_BOOLEAN_TO_VOID: GET_BOOLEAN_VOLATILE PUT_BOOLEAN_VOLATILE;
        Byte OBJECT_LONG_TO_BYTE OBJECT_LONG_BYTE_TO_VOID: GET_BYTE_VOLATILE PUT_BYTE_VOLATILE;
        Char OBJECT_LONG_TO_CHAR OBJECT_LONG_CHAR_TO_VOID: GET_CHAR_VOLATILE PUT_CHAR_VOLATILE;
        Short OBJECT_LONG_TO_SHORT OBJECT_LONG_SHORT_TO_VOID: GET_SHORT_VOLATILE PUT_SHORT_VOLATILE;
        Int OBJECT_LONG_TO_INT OBJECT_LONG_INT_TO_VOID: GET_INT_VOLATILE PUT_INT_VOLATILE;
        Long OBJECT_LONG_TO_LONG OBJECT_LONG_LONG_TO_VOID: GET_LONG_VOLATILE PUT_LONG_VOLATILE;
        Float OBJECT_LONG_TO_FLOAT OBJECT_LONG_FLOAT_TO_VOID: GET_FLOAT_VOLATILE PUT_FLOAT_VOLATILE;
        Double OBJECT_LONG_TO_DOUBLE OBJECT_LONG_DOUBLE_TO_VOID: GET_DOUBLE_VOLATILE PUT_DOUBLE_VOLATILE;
        Reference OBJECT_LONG_TO_OBJECT OBJECT_LONG_OBJECT_TO_VOID:
            GET_REFERENCE PUT_REFERENCE, GET_REFERENCE_VOLATILE PUT_REFERENCE_VOLATILE;
    },
    &[
        update(COMPARE_AND_SET_INT, OBJECT_LONG_INT_INT_TO_BOOLEAN, CompareAndSet, Int),
        update(COMPARE_AND_SET_LONG, OBJECT_LONG_LONG_LONG_TO_BOOLEAN, CompareAndSet, Long),
        update(COMPARE_AND_SET_REFERENCE, OBJECT_LONG_OBJECT_OBJECT_TO_BOOLEAN, CompareAndSet, Reference),
        update(COMPARE_AND_EXCHANGE_INT, OBJECT_LONG_INT_INT_TO_INT, CompareAndExchange, Int),
        update(COMPARE_AND_EXCHANGE_LONG, OBJECT_LONG_LONG_LONG_TO_LONG, CompareAndExchange, Long),
        update(COMPARE_AND_EXCHANGE_REFERENCE, OBJECT_LONG_OBJECT_OBJECT_TO_OBJECT, CompareAndExchange, Reference),
        update(GET_AND_SET_INT, OBJECT_LONG_INT_TO_INT, GetAndSet, Int),
        update(GET_AND_SET_LONG, OBJECT_LONG_LONG_TO_LONG, GetAndSet, Long),
        update(GET_AND_SET_REFERENCE, OBJECT_LONG_OBJECT_TO_OBJECT, GetAndSet, Reference),
        update(GET_AND_ADD_INT, OBJECT_LONG_INT_TO_INT, GetAndAdd, Int),
        update(GET_AND_ADD_LONG, OBJECT_LONG_LONG_TO_LONG, GetAndAdd, Long),
        // The library lets no other objects than arrays of numbers get to these two.
        virtual_(UNSAFE, COPY_MEMORY0, COPY_MEMORY_DESCRIPTOR)
            .reads(AllElements).writes(AllElements).partial().loops().code(unsafe_access::copy),
        virtual_(UNSAFE, SET_MEMORY0, SET_MEMORY_DESCRIPTOR).writes(AllElements).partial().loops().code(unsafe_access::fill),
        virtual_(UNSAFE, FULL_FENCE, VOID_METHOD).code(|asm, _| asm),
    ],
];
