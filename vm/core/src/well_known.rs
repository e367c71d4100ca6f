//! The names and descriptors that the VM knows, after HotSpot's `vmSymbols`.
//!
//! Invariant: they are interned first, in this order. So each is a constant, which can be a pattern in a `match`,
//! and has the same index in every run.

use crate::Symbol;

macro_rules! well_known {
    ($($name:ident $text:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Index { $($name,)* }

        $(#[doc = concat!("`", $text, "`")] pub const $name: Symbol = Symbol(Index::$name as u32);)*

        pub(crate) const TEXTS: &[&str] = &[$($text),*];
    };
}

well_known! {
    // Classes
    OBJECT "java/lang/Object",
    CLONEABLE "java/lang/Cloneable",
    SERIALIZABLE "java/io/Serializable",
    STRING "java/lang/String",
    CLASS "java/lang/Class",
    CLASS_LOADER "java/lang/ClassLoader",
    THREAD "java/lang/Thread",
    THREAD_FIELDS "java/lang/Thread$FieldHolder",
    THROWABLE "java/lang/Throwable",
    OUT_OF_MEMORY_ERROR "java/lang/OutOfMemoryError",
    STACK_OVERFLOW_ERROR "java/lang/StackOverflowError",
    REFERENCE "java/lang/ref/Reference",
    METHOD_HANDLE "java/lang/invoke/MethodHandle",
    VAR_HANDLE "java/lang/invoke/VarHandle",
    LAMBDA_FORM "java/lang/invoke/LambdaForm",
    MEMBER_NAME "java/lang/invoke/MemberName",
    BOOLEAN "java/lang/Boolean",
    BYTE "java/lang/Byte",
    CHARACTER "java/lang/Character",
    SHORT "java/lang/Short",
    INTEGER "java/lang/Integer",
    LONG "java/lang/Long",
    FLOAT "java/lang/Float",
    DOUBLE "java/lang/Double",
    BYTE_CACHE "java/lang/Byte$ByteCache",
    CHARACTER_CACHE "java/lang/Character$CharacterCache",
    SHORT_CACHE "java/lang/Short$ShortCache",
    INTEGER_CACHE "java/lang/Integer$IntegerCache",
    LONG_CACHE "java/lang/Long$LongCache",
    MATH "java/lang/Math",
    STRICT_MATH "java/lang/StrictMath",
    MODULE "java/lang/Module",
    STACK_FRAME_INFO "java/lang/StackFrameInfo",
    RECORD "java/lang/Record",
    SYSTEM "java/lang/System",
    STRING_CODING "java/lang/StringCoding",
    STRING_LATIN1 "java/lang/StringLatin1",
    STRING_UTF16 "java/lang/StringUTF16",
    METHOD_HANDLE_IMPL "java/lang/invoke/MethodHandleImpl",
    SOFT_REFERENCE "java/lang/ref/SoftReference",
    WEAK_REFERENCE "java/lang/ref/WeakReference",
    FINAL_REFERENCE "java/lang/ref/FinalReference",
    PHANTOM_REFERENCE "java/lang/ref/PhantomReference",
    ARRAY "java/lang/reflect/Array",
    BIG_INTEGER "java/math/BigInteger",
    ARRAYS "java/util/Arrays",
    UNSAFE "jdk/internal/misc/Unsafe",
    ARRAYS_SUPPORT "jdk/internal/util/ArraysSupport",
    PRECONDITIONS "jdk/internal/util/Preconditions",

    // Fields
    VALUE "value",
    CODER "coder",
    VM_ID "vmId",
    CLASS_LOADER_FIELD "classLoader",
    MODULE_FIELD "module",
    MODIFIERS "modifiers",
    PRIMITIVE "primitive",
    COMPONENT_TYPE "componentType",
    EETOP "eetop",
    HOLDER "holder",
    INTERRUPTED "interrupted",
    THREAD_STATUS "threadStatus",
    BACKTRACE "backtrace",
    DETAIL_MESSAGE "detailMessage",
    CAUSE "cause",
    STACK_TRACE "stackTrace",
    SUPPRESSED_EXCEPTIONS "suppressedExceptions",
    UNASSIGNED_STACK "UNASSIGNED_STACK",
    SUPPRESSED_SENTINEL "SUPPRESSED_SENTINEL",
    DEPTH "depth",
    REFERENT "referent",
    NEXT "next",
    DISCOVERED "discovered",
    FORM "form",
    VMENTRY "vmentry",
    VM_TARGET "vmTarget",
    VM_RECORD "vmRecord",
    VM_METHOD "vmMethod",
    VM_SCOPED_VALUE_CACHE "vmScopedValueCache",
    CACHE "cache",
    HIGH "high",

    // Methods
    INIT "<init>",
    CLINIT "<clinit>",
    FINALIZE "finalize",

    // Descriptors
    VOID_METHOD "()V",
    INT_TYPE "I",
    OBJECT_TYPE "Ljava/lang/Object;",
}

pub const fn count() -> usize {
    TEXTS.len()
}

pub fn at(index: usize) -> Option<Symbol> {
    (index < count()).then_some(Symbol(index as u32))
}

/// What a well-known symbol says, for use in a constant.
pub const fn text(symbol: Symbol) -> &'static str {
    TEXTS[symbol.0 as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_is_interned_at_its_own_index() {
        let other = Symbol::new("interned/Earlier");
        for (index, text) in TEXTS.iter().enumerate() {
            assert_eq!(Symbol::existing(text), at(index), "{text}");
        }
        assert_eq!((at(0), at(count())), (Some(OBJECT), None));
        assert_eq!((INIT.as_str(), other.0 as usize), ("<init>", count()));
    }
}
