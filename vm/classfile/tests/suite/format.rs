//! The parser and the format checks.

use siphon_classfile::{ClassFile, Constant, FormatError, check_format};

use crate::assembler::{Class, INSTANCE, STATIC, words};

fn error_of(change: impl FnOnce(&mut Class)) -> FormatError {
    let mut class = Class::new(69);
    change(&mut class);
    class.parse().and_then(|class| check_format(&class, false)).unwrap_err()
}

#[track_caller]
fn rejects<T>(expected: &str, change: impl FnOnce(&mut Class) -> T) {
    let error = error_of(|class| drop(change(class)));
    assert_eq!(error.error_class(), "java/lang/ClassFormatError");
    assert!(error.to_string().starts_with(expected), "{error}");
}

#[test]
fn the_file_must_be_whole() {
    let bytes = Class::with_method(69, "f()V", "line 1; return").bytes();
    let error = |bytes: &[u8]| ClassFile::parse(bytes.into()).unwrap_err().to_string();
    for length in 0..bytes.len() {
        assert_eq!(error(&bytes[..length]), "Truncated class file");
    }
    assert_eq!(error(&[&bytes[..], &[0]].concat()), "Extra bytes at the end in class file T");
    assert!(error(b"class Main {}").starts_with("Incompatible magic value 1668047219"));
}

#[test]
fn versions() {
    for (version, expected) in [
        (
            (70, 0),
            "T has been compiled by a more recent version of the Java Runtime (class file version 70.0)",
        ),
        ((44, 0), "invalid major version"),
        ((69, 1), "invalid non-zero minor version"),
        ((68, 0xffff), "preview features that are unsupported"),
        ((69, 0xffff), "Preview features are not enabled for T"),
    ] {
        let error = error_of(|class| class.version = version);
        assert_eq!(error.error_class(), "java/lang/UnsupportedClassVersionError");
        assert!(error.to_string().contains(expected), "{error}");
    }
    let mut preview = Class::new(69);
    preview.version.1 = 0xffff;
    assert_eq!(check_format(&preview.parse().unwrap(), true), Ok(()));
}

#[test]
fn text_is_exact() {
    let mut class = Class::new(69);
    let pair = class.raw_utf8(b"\xc0\x80\xc3\xa9\xed\xa0\xbd\xed\xb8\x80");
    let lone = class.raw_utf8(b"a\xed\xa0\xbd");
    let pool = class.parse().unwrap().constant_pool;
    assert_eq!((pool.utf8(pair), pool.utf16(pair)), ("\0é😀", vec![0, 0xe9, 0xd83d, 0xde00]));
    assert_eq!((pool.utf8(lone), pool.utf16(lone)), ("a\u{fffd}", vec![0x61, 0xd83d]));
    for bad in [&b"\0"[..], b"\x80", b"\xc3", b"\xc1\x81", "😀".as_bytes()] {
        rejects("Illegal UTF8 string", |class| class.raw_utf8(bad));
    }
}

#[test]
fn constants() {
    rejects("Unknown constant tag 2", |class| class.constant(2, &[]));
    rejects("Invalid constant pool index 99", |class| class.constant(8, &words(&[99])));
    rejects("Bad method handle kind", |class| class.constant(15, &[10, 0, 1]));
    rejects("Field \"x\" has illegal signature", |class| class.member(9, "T", "x", "()V"));
    rejects("Method \"f\" has illegal signature", |class| class.member(10, "T", "f", "(V)V"));
    rejects("Bad method name", |class| class.member(10, "T", "<clinit>", "()V"));
    rejects("Bad method name", |class| {
        let method = class.member(10, "T", "f", "()V");
        class.constant(15, &[8, 0, method as u8])
    });
    rejects("Missing bootstrap method", |class| {
        let pair = words(&[class.utf8("f"), class.utf8("()V")]);
        let pair = class.constant(12, &pair);
        class.constant(18, &words(&[0, pair]))
    });
    rejects("Class file version does not support constant tag 16", |class| {
        class.version.0 = 50;
        class.constant(16, &[0, 1])
    });
}

#[test]
fn names() {
    for name in ["", "a.b", "a//b", "LT;", "[", "[V", "[La.b;"] {
        rejects("Illegal class name", |class| class.class(name));
    }
    rejects("Illegal field name", |class| class.field(0, "a/b", "I", &[]));
    rejects("Illegal field signature", |class| class.field(0, "a", "L[I;", &[]));
    rejects("Illegal method name", |class| class.method(STATIC, "<f>()V", "return"));
    rejects("Method \"<init>\" has illegal signature", |class| class.method(INSTANCE, "<init>()I", "return"));
    rejects("Invalid superclass index", |class| class.superclass = "[I");
}

#[test]
fn modifiers() {
    for flags in [0x0410, 0x0200, 0x0620, 0x2000] {
        rejects("Illegal class modifiers", |class| class.flags = flags);
    }
    for (class_flags, flags) in [(0x21, 0x0003), (0x21, 0x0050), (0x601, 0x0009)] {
        rejects("Illegal field modifiers", |class| {
            class.flags = class_flags;
            class.field(flags, "x", "I", &[]);
        });
    }
    for (class_flags, flags) in
        [(0x21, 0x0106), (0x21, 0x0408), (0x21, 0x0402), (0x601, 0x0400), (0x601, 0x0101)]
    {
        rejects("Method f has illegal modifiers", |class| {
            class.flags = class_flags;
            class.method(flags, "f()V", "");
        });
    }
    rejects("Method <init> has illegal modifiers", |class| class.method(STATIC, "<init>()V", "return"));
    rejects("Method <clinit> is not static", |class| class.method(0, "<clinit>()V", "return"));
    assert_eq!(error_of(|class| class.flags = 0x8000).error_class(), "java/lang/NoClassDefFoundError");
}

#[test]
fn duplicates() {
    rejects("Duplicate interface name", |class| class.interfaces = vec!["I", "I"]);
    rejects("Duplicate field name", |class| (0..2).for_each(|_| class.field(0, "x", "I", &[])));
    rejects("Duplicate method name", |class| (0..2).for_each(|_| class.method(STATIC, "f()V", "return")));
    rejects("Multiple NestMembers", |class| (0..2).for_each(|_| class.add_attribute("NestMembers", &[0])));
}

#[test]
fn code() {
    rejects("Absent Code attribute", |class| class.method(STATIC, "f()V", ""));
    rejects("Code attribute in native or abstract", |class| class.method(0x0100, "f()V", "return"));
    rejects("Invalid method Code length 0", |class| class.method(STATIC, "f()V", "limits 0 0"));
    rejects("Arguments can't fit into locals", |class| class.method(INSTANCE, "f(J)V", "limits 0 2; return"));
    rejects("Too many arguments", |class| {
        class.method(INSTANCE, &format!("f({})V", "I".repeat(255)), "return")
    });
    rejects("Illegal exception table range", |class| class.method(STATIC, "f()V", "return; catch 0 2 0"));
    rejects("Illegal exception table handler", |class| class.method(STATIC, "f()V", "return; catch 0 1 1"));
    rejects("Invalid pc in LineNumberTable", |class| class.method(STATIC, "f()V", "return; line 1"));
    rejects("Invalid index 8 in LocalVariableTable", |class| {
        class.method(STATIC, "f()V", "return; variable 8 x 0 1")
    });
}

#[test]
fn attributes() {
    rejects("Wrong SourceFile attribute length 4", |class| class.add_attribute("SourceFile", &[1, 0]));
    rejects("Invalid constant pool index 1 in NestHost", |class| class.add_attribute("NestHost", &[1]));
    rejects("Invalid constant pool index 1 in ConstantValue", |class| {
        let one = class.constant(3, &[0, 0, 0, 1]);
        let value = class.attribute("ConstantValue", &words(&[one]));
        class.field(STATIC, "x", "J", &[value]);
    });
    rejects("PermittedSubclasses attribute in final class", |class| {
        class.flags = 0x31;
        class.add_attribute("PermittedSubclasses", &[0]);
    });
}

#[test]
fn an_attribute_means_nothing_before_its_version() {
    let nest_host = |version| {
        let mut class = Class::new(version);
        let host = class.class("Host");
        class.add_attribute("NestHost", &[host]);
        let class = class.parse().unwrap();
        class.nest_host().map(|index| class.constant_pool.get(index))
    };
    assert_eq!([54, 55].map(nest_host), [None, Some(Constant::Class { name: 1 })]);
}

#[test]
fn only_outermost_annotations_count() {
    let mut class = Class::new(69);
    let [outer, inner, last] = ["LOuter;", "LInner;", "LLast;"].map(|name| class.utf8(name) as u8);
    let contents = [0, 2, 0, outer, 0, 1, 0, 1, b'[', 0, 1, b'@', 0, inner, 0, 0, 0, last, 0, 0];
    let attribute = class.attribute("RuntimeVisibleAnnotations", &contents);
    class.attributes.push(attribute);
    let class = class.parse().unwrap();
    let found = ["LOuter;", "LInner;", "LLast;"].map(|name| class.has_annotation(&class.attributes, name));
    assert_eq!(found, [true, false, true]);
}
