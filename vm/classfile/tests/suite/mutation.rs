//! No class file makes this crate panic, and the analyses accept whatever the verifier does.

use siphon_classfile::{ClassFile, FrameTypes, Liveness, check_format, null_pointer_message, verify};

use crate::assembler::{Class, INSTANCE, STATIC};
use crate::verifier::Library;

const ROUNDS: usize = 100_000;

fn sample(version: u16) -> Vec<u8> {
    let mut class = Class::new(version);
    class.field(0, "x", "J", &[]);
    class.method(INSTANCE, "<init>()V", "aload_0; invokespecial java/lang/Object <init> ()V; return");
    class.method(
        STATIC,
        "f(I[[I)LT;",
        "a: frame I [[I; line 1; n: new T; dup; iload_0; tableswitch b b c
         b: frame I [[I / new@n new@n; iinc 0 1
         c: frame I [[I / new@n new@n; invokespecial T <init> ()V
         dup; ldc2_w long 5; dup2_x1; putfield T x J; lstore_2
         aload_1; iload_0; aaload; arraylength; lookupswitch d 1 d 7 d
         d: frame I [[I J / T; areturn
         h: frame I [[I / java/lang/Throwable; pop; goto a
         catch a d h java/lang/Exception; variable 0 i a h",
    );
    if version < 51 {
        class.method(
            STATIC,
            "g(I)V",
            "a: jsr s; jsr s; return; h: astore_3; jsr s; aload_3; athrow
             s: astore_1; jsr t; iload_0; ifeq a; ret 1; t: astore_2; line 2; ret 2; catch a h h",
        );
    }
    let this = class.class("T");
    let name = class.utf8("x");
    let descriptor = class.utf8("J");
    class.add_attribute("InnerClasses", &[1, this, 0, name, 0]);
    class.add_attribute("Record", &[1, name, descriptor, 0]);
    class.add_attribute("SourceFile", &[name]);
    class.bytes()
}

/// Does all that the VM would, and tells whether the class passed the verifier.
fn exercise(bytes: Vec<u8>) -> bool {
    let Ok(class) = ClassFile::parse(bytes.into()) else { return false };
    let _ = (class.inner_classes(), class.record_components(), class.source_file(), class.nest_members());
    let is_verified = check_format(&class, false).is_ok() && verify(&class, &Library(&class)).is_ok();
    for method in &class.methods {
        let Some(code) = class.code(method) else { continue };
        match code
            .without_subroutines()
            .and_then(|code| Ok((FrameTypes::analyze(&class, method, &code)?, code)))
        {
            Err(error) => assert!(!is_verified, "{error}"),
            Ok((types, code)) => {
                let liveness = Liveness::analyze(&code, &types);
                for (bci, _) in code.instructions() {
                    let locals = types.frame_at(&class, &code, bci).locals;
                    assert!(!liveness.is_live(bci, 0) || locals[0].is_some());
                    null_pointer_message(&class, method, &code, bci);
                }
            }
        }
    }
    is_verified
}

/// Whether a method verifies once the last of these bytes has been changed to 1.
fn verifies_after_change(version: u16, code: &str, pattern: &[u8]) -> bool {
    let mut class = Class::new(version);
    class.method(STATIC, "f(I)V", code);
    let mut bytes = class.bytes();
    assert!(exercise(bytes.clone()));
    let start = bytes.windows(pattern.len()).rposition(|window| window == pattern).unwrap();
    bytes[start + pattern.len() - 1] = 1;
    exercise(bytes)
}

#[test]
fn only_an_old_switch_must_be_padded_with_zeroes() {
    let code = "iload_0; lookupswitch d 1 d; d: frame I; return";
    assert_eq!([49, 69].map(|version| verifies_after_change(version, code, &[0x1a, 0xab, 0])), [false, true]);
}

#[test]
fn only_in_an_old_class_may_a_variable_end_inside_an_instruction() {
    let code = "a: iinc 0 1; b: return; variable 0 i a b";
    let table = [0, 1, 0, 0, 0, 3];
    assert_eq!([49, 69].map(|version| verifies_after_change(version, code, &table)), [true, false]);
}

fn try_mutants(version: u16) {
    let mut random = fastrand::Rng::with_seed(version.into());
    let original = sample(version);
    assert!(exercise(original.clone()));
    let mut verified = 0;
    for _ in 0..ROUNDS {
        let mut bytes = original.clone();
        for _ in 0..=random.u8(..3) {
            let byte = &mut bytes[random.usize(..original.len())];
            *byte = [random.u8(..), byte.wrapping_add(1), byte.wrapping_sub(1), 0, 255][random.usize(..5)];
        }
        verified += usize::from(exercise(bytes));
    }
    assert!((ROUNDS / 100..ROUNDS / 2).contains(&verified), "{verified} mutants passed");
}

#[test]
fn mutants_of_an_old_class_never_panic() {
    try_mutants(49);
}

#[test]
fn mutants_of_a_new_class_never_panic() {
    try_mutants(69);
}
