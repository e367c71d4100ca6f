//! The instruction set as a table (JVMS 6.5): each opcode's byte, mnemonic, explanation and decoded form.
//!
//! The decoder and [`OPCODES`] are both made from these rows, so they cannot disagree.

use crate::operands::{Operands, bad_instruction};
use crate::{Instruction, VerifyError};

/// One row of the instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode {
    /// The first byte of the instruction, such as `0x60` for `iadd`.
    pub byte: u8,
    /// The name that the JVMS and `javap` use, such as `iadd`.
    pub mnemonic: &'static str,
    /// What the instruction does, in one sentence.
    pub explanation: &'static str,
}

impl Opcode {
    /// `None` if no instruction starts with this byte.
    pub fn of(byte: u8) -> Option<&'static Opcode> {
        OPCODES.get(usize::from(byte))
    }
}

macro_rules! opcodes {
    (|$read:ident| $($byte:literal $mnemonic:ident $explanation:literal => $instruction:expr;)*) => {
        /// Every opcode, indexed by its byte.
        pub const OPCODES: &[Opcode] =
            &[$(Opcode { byte: $byte, mnemonic: stringify!($mnemonic), explanation: $explanation }),*];

        pub(crate) fn decode($read: &mut Operands) -> Result<Instruction, VerifyError> {
            use crate::{BasicType as T, Condition::*, Instruction::*, InvokeKind::*, Kind as K, Operator::*};
            Ok(match $read.u8()? {
                $($byte => $instruction,)*
                byte => return Err(bad_instruction(format!("No instruction has the opcode {byte:#04x}."))),
            })
        }
    };
}

opcodes! { |read|
    0x00 nop             "Does nothing." => Nop;
    0x01 aconst_null     "Pushes null." => Null;
    0x02 iconst_m1       "Pushes the int -1." => Int(-1);
    0x03 iconst_0        "Pushes the int 0." => Int(0);
    0x04 iconst_1        "Pushes the int 1." => Int(1);
    0x05 iconst_2        "Pushes the int 2." => Int(2);
    0x06 iconst_3        "Pushes the int 3." => Int(3);
    0x07 iconst_4        "Pushes the int 4." => Int(4);
    0x08 iconst_5        "Pushes the int 5." => Int(5);
    0x09 lconst_0        "Pushes the long 0." => Long(0);
    0x0a lconst_1        "Pushes the long 1." => Long(1);
    0x0b fconst_0        "Pushes the float 0.0." => Float(0.0);
    0x0c fconst_1        "Pushes the float 1.0." => Float(1.0);
    0x0d fconst_2        "Pushes the float 2.0." => Float(2.0);
    0x0e dconst_0        "Pushes the double 0.0." => Double(0.0);
    0x0f dconst_1        "Pushes the double 1.0." => Double(1.0);
    // ANCHOR: pushes
    0x10 bipush          "Pushes an int that fits in one byte." => Int(read.i8()?.into());
    0x11 sipush          "Pushes an int that fits in two bytes." => Int(read.i16()?.into());
    0x12 ldc             "Pushes a constant from the constant pool." => Ldc(read.u8()?.into());
    // ANCHOR_END: pushes
    0x13 ldc_w           "Pushes a constant whose index needs two bytes." => Ldc(read.constant()?);
    0x14 ldc2_w          "Pushes a long or double from the constant pool." => Ldc(read.constant()?);

    0x15 iload           "Pushes the int in a local variable." => Load(K::Int, read.local()?);
    0x16 lload           "Pushes the long in a local variable." => Load(K::Long, read.local()?);
    0x17 fload           "Pushes the float in a local variable." => Load(K::Float, read.local()?);
    0x18 dload           "Pushes the double in a local variable." => Load(K::Double, read.local()?);
    0x19 aload           "Pushes the reference in a local variable." => Load(K::Reference, read.local()?);
    0x1a iload_0         "Pushes the int in local variable 0." => Load(K::Int, 0);
    0x1b iload_1         "Pushes the int in local variable 1." => Load(K::Int, 1);
    0x1c iload_2         "Pushes the int in local variable 2." => Load(K::Int, 2);
    0x1d iload_3         "Pushes the int in local variable 3." => Load(K::Int, 3);
    0x1e lload_0         "Pushes the long in local variable 0." => Load(K::Long, 0);
    0x1f lload_1         "Pushes the long in local variable 1." => Load(K::Long, 1);
    0x20 lload_2         "Pushes the long in local variable 2." => Load(K::Long, 2);
    0x21 lload_3         "Pushes the long in local variable 3." => Load(K::Long, 3);
    0x22 fload_0         "Pushes the float in local variable 0." => Load(K::Float, 0);
    0x23 fload_1         "Pushes the float in local variable 1." => Load(K::Float, 1);
    0x24 fload_2         "Pushes the float in local variable 2." => Load(K::Float, 2);
    0x25 fload_3         "Pushes the float in local variable 3." => Load(K::Float, 3);
    0x26 dload_0         "Pushes the double in local variable 0." => Load(K::Double, 0);
    0x27 dload_1         "Pushes the double in local variable 1." => Load(K::Double, 1);
    0x28 dload_2         "Pushes the double in local variable 2." => Load(K::Double, 2);
    0x29 dload_3         "Pushes the double in local variable 3." => Load(K::Double, 3);
    0x2a aload_0         "Pushes the reference in local variable 0." => Load(K::Reference, 0);
    0x2b aload_1         "Pushes the reference in local variable 1." => Load(K::Reference, 1);
    0x2c aload_2         "Pushes the reference in local variable 2." => Load(K::Reference, 2);
    0x2d aload_3         "Pushes the reference in local variable 3." => Load(K::Reference, 3);
    0x2e iaload          "Pushes an element of an int array." => ArrayLoad(T::Int);
    0x2f laload          "Pushes an element of a long array." => ArrayLoad(T::Long);
    0x30 faload          "Pushes an element of a float array." => ArrayLoad(T::Float);
    0x31 daload          "Pushes an element of a double array." => ArrayLoad(T::Double);
    0x32 aaload          "Pushes an element of a reference array." => ArrayLoad(T::Reference);
    0x33 baload          "Pushes an element of a byte or boolean array." => ArrayLoad(T::Byte);
    0x34 caload          "Pushes an element of a char array." => ArrayLoad(T::Char);
    0x35 saload          "Pushes an element of a short array." => ArrayLoad(T::Short);

    0x36 istore          "Pops an int into a local variable." => Store(K::Int, read.local()?);
    0x37 lstore          "Pops a long into a local variable." => Store(K::Long, read.local()?);
    0x38 fstore          "Pops a float into a local variable." => Store(K::Float, read.local()?);
    0x39 dstore          "Pops a double into a local variable." => Store(K::Double, read.local()?);
    0x3a astore          "Pops a reference into a local variable." => Store(K::Reference, read.local()?);
    0x3b istore_0        "Pops an int into local variable 0." => Store(K::Int, 0);
    0x3c istore_1        "Pops an int into local variable 1." => Store(K::Int, 1);
    0x3d istore_2        "Pops an int into local variable 2." => Store(K::Int, 2);
    0x3e istore_3        "Pops an int into local variable 3." => Store(K::Int, 3);
    0x3f lstore_0        "Pops a long into local variable 0." => Store(K::Long, 0);
    0x40 lstore_1        "Pops a long into local variable 1." => Store(K::Long, 1);
    0x41 lstore_2        "Pops a long into local variable 2." => Store(K::Long, 2);
    0x42 lstore_3        "Pops a long into local variable 3." => Store(K::Long, 3);
    0x43 fstore_0        "Pops a float into local variable 0." => Store(K::Float, 0);
    0x44 fstore_1        "Pops a float into local variable 1." => Store(K::Float, 1);
    0x45 fstore_2        "Pops a float into local variable 2." => Store(K::Float, 2);
    0x46 fstore_3        "Pops a float into local variable 3." => Store(K::Float, 3);
    0x47 dstore_0        "Pops a double into local variable 0." => Store(K::Double, 0);
    0x48 dstore_1        "Pops a double into local variable 1." => Store(K::Double, 1);
    0x49 dstore_2        "Pops a double into local variable 2." => Store(K::Double, 2);
    0x4a dstore_3        "Pops a double into local variable 3." => Store(K::Double, 3);
    0x4b astore_0        "Pops a reference into local variable 0." => Store(K::Reference, 0);
    0x4c astore_1        "Pops a reference into local variable 1." => Store(K::Reference, 1);
    0x4d astore_2        "Pops a reference into local variable 2." => Store(K::Reference, 2);
    0x4e astore_3        "Pops a reference into local variable 3." => Store(K::Reference, 3);
    0x4f iastore         "Pops a value into an int array." => ArrayStore(T::Int);
    0x50 lastore         "Pops a value into a long array." => ArrayStore(T::Long);
    0x51 fastore         "Pops a value into a float array." => ArrayStore(T::Float);
    0x52 dastore         "Pops a value into a double array." => ArrayStore(T::Double);
    0x53 aastore         "Pops a value into a reference array." => ArrayStore(T::Reference);
    0x54 bastore         "Pops a value into a byte or boolean array." => ArrayStore(T::Byte);
    0x55 castore         "Pops a value into a char array." => ArrayStore(T::Char);
    0x56 sastore         "Pops a value into a short array." => ArrayStore(T::Short);

    0x57 pop             "Drops the top slot of the stack." => Pop;
    0x58 pop2            "Drops the top two slots of the stack." => Pop2;
    0x59 dup             "Copies the top slot of the stack." => Dup;
    0x5a dup_x1          "Copies the top slot to beneath the next one." => DupX1;
    0x5b dup_x2          "Copies the top slot to beneath the next two." => DupX2;
    0x5c dup2            "Copies the top two slots of the stack." => Dup2;
    0x5d dup2_x1         "Copies the top two slots to beneath the next one." => Dup2X1;
    0x5e dup2_x2         "Copies the top two slots to beneath the next two." => Dup2X2;
    0x5f swap            "Exchanges the top two slots of the stack." => Swap;

    0x60 iadd            "Adds two ints." => Binary(K::Int, Add);
    0x61 ladd            "Adds two longs." => Binary(K::Long, Add);
    0x62 fadd            "Adds two floats." => Binary(K::Float, Add);
    0x63 dadd            "Adds two doubles." => Binary(K::Double, Add);
    0x64 isub            "Subtracts the top int from the one beneath." => Binary(K::Int, Subtract);
    0x65 lsub            "Subtracts the top long from the one beneath." => Binary(K::Long, Subtract);
    0x66 fsub            "Subtracts the top float from the one beneath." => Binary(K::Float, Subtract);
    0x67 dsub            "Subtracts the top double from the one beneath." => Binary(K::Double, Subtract);
    0x68 imul            "Multiplies two ints." => Binary(K::Int, Multiply);
    0x69 lmul            "Multiplies two longs." => Binary(K::Long, Multiply);
    0x6a fmul            "Multiplies two floats." => Binary(K::Float, Multiply);
    0x6b dmul            "Multiplies two doubles." => Binary(K::Double, Multiply);
    0x6c idiv            "Divides two ints; a zero divisor throws." => Binary(K::Int, Divide);
    0x6d ldiv            "Divides two longs; a zero divisor throws." => Binary(K::Long, Divide);
    0x6e fdiv            "Divides two floats." => Binary(K::Float, Divide);
    0x6f ddiv            "Divides two doubles." => Binary(K::Double, Divide);
    0x70 irem            "Finds the remainder of two ints; a zero divisor throws."
        => Binary(K::Int, Remainder);
    0x71 lrem            "Finds the remainder of two longs; a zero divisor throws."
        => Binary(K::Long, Remainder);
    0x72 frem            "Finds the remainder of two floats." => Binary(K::Float, Remainder);
    0x73 drem            "Finds the remainder of two doubles." => Binary(K::Double, Remainder);
    0x74 ineg            "Negates an int." => Negate(K::Int);
    0x75 lneg            "Negates a long." => Negate(K::Long);
    0x76 fneg            "Negates a float." => Negate(K::Float);
    0x77 dneg            "Negates a double." => Negate(K::Double);
    0x78 ishl            "Shifts an int left." => Binary(K::Int, ShiftLeft);
    0x79 lshl            "Shifts a long left." => Binary(K::Long, ShiftLeft);
    0x7a ishr            "Shifts an int right, keeping its sign." => Binary(K::Int, ShiftRight);
    0x7b lshr            "Shifts a long right, keeping its sign." => Binary(K::Long, ShiftRight);
    0x7c iushr           "Shifts an int right, filling with zeros." => Binary(K::Int, ShiftRightUnsigned);
    0x7d lushr           "Shifts a long right, filling with zeros." => Binary(K::Long, ShiftRightUnsigned);
    0x7e iand            "Keeps the bits set in both of two ints." => Binary(K::Int, And);
    0x7f land            "Keeps the bits set in both of two longs." => Binary(K::Long, And);
    0x80 ior             "Keeps the bits set in either of two ints." => Binary(K::Int, Or);
    0x81 lor             "Keeps the bits set in either of two longs." => Binary(K::Long, Or);
    0x82 ixor            "Keeps the bits set in just one of two ints." => Binary(K::Int, Xor);
    0x83 lxor            "Keeps the bits set in just one of two longs." => Binary(K::Long, Xor);
    0x84 iinc            "Adds a constant to an int local variable."
        => Increment(read.local()?, read.increment()?);

    0x85 i2l             "Converts an int to a long." => Convert(K::Int, T::Long);
    0x86 i2f             "Converts an int to a float." => Convert(K::Int, T::Float);
    0x87 i2d             "Converts an int to a double." => Convert(K::Int, T::Double);
    0x88 l2i             "Truncates a long to an int." => Convert(K::Long, T::Int);
    0x89 l2f             "Converts a long to a float." => Convert(K::Long, T::Float);
    0x8a l2d             "Converts a long to a double." => Convert(K::Long, T::Double);
    0x8b f2i             "Truncates a float to an int." => Convert(K::Float, T::Int);
    0x8c f2l             "Truncates a float to a long." => Convert(K::Float, T::Long);
    0x8d f2d             "Converts a float to a double." => Convert(K::Float, T::Double);
    0x8e d2i             "Truncates a double to an int." => Convert(K::Double, T::Int);
    0x8f d2l             "Truncates a double to a long." => Convert(K::Double, T::Long);
    0x90 d2f             "Converts a double to a float." => Convert(K::Double, T::Float);
    0x91 i2b             "Truncates an int to a byte." => Convert(K::Int, T::Byte);
    0x92 i2c             "Truncates an int to a char." => Convert(K::Int, T::Char);
    0x93 i2s             "Truncates an int to a short." => Convert(K::Int, T::Short);

    0x94 lcmp            "Compares two longs, giving -1, 0 or 1." => Compare { kind: K::Long, nan: 0 };
    0x95 fcmpl           "Compares two floats; NaN gives -1." => Compare { kind: K::Float, nan: -1 };
    0x96 fcmpg           "Compares two floats; NaN gives 1." => Compare { kind: K::Float, nan: 1 };
    0x97 dcmpl           "Compares two doubles; NaN gives -1." => Compare { kind: K::Double, nan: -1 };
    0x98 dcmpg           "Compares two doubles; NaN gives 1." => Compare { kind: K::Double, nan: 1 };
    0x99 ifeq            "Pops an int a; jumps if a == 0." => IfZero(K::Int, Equal, read.target()?);
    0x9a ifne            "Pops an int a; jumps if a != 0." => IfZero(K::Int, NotEqual, read.target()?);
    0x9b iflt            "Pops an int a; jumps if a < 0." => IfZero(K::Int, Less, read.target()?);
    0x9c ifge            "Pops an int a; jumps if a >= 0." => IfZero(K::Int, GreaterOrEqual, read.target()?);
    0x9d ifgt            "Pops an int a; jumps if a > 0." => IfZero(K::Int, Greater, read.target()?);
    0x9e ifle            "Pops an int a; jumps if a <= 0." => IfZero(K::Int, LessOrEqual, read.target()?);
    0x9f if_icmpeq       "Pops ints b and a; jumps if a == b." => IfCompare(K::Int, Equal, read.target()?);
    0xa0 if_icmpne       "Pops ints b and a; jumps if a != b." => IfCompare(K::Int, NotEqual, read.target()?);
    0xa1 if_icmplt       "Pops ints b and a; jumps if a < b." => IfCompare(K::Int, Less, read.target()?);
    0xa2 if_icmpge       "Pops ints b and a; jumps if a >= b."
        => IfCompare(K::Int, GreaterOrEqual, read.target()?);
    0xa3 if_icmpgt       "Pops ints b and a; jumps if a > b." => IfCompare(K::Int, Greater, read.target()?);
    0xa4 if_icmple       "Pops ints b and a; jumps if a <= b."
        => IfCompare(K::Int, LessOrEqual, read.target()?);
    0xa5 if_acmpeq       "Jumps if two references are the same."
        => IfCompare(K::Reference, Equal, read.target()?);
    0xa6 if_acmpne       "Jumps if two references differ."
        => IfCompare(K::Reference, NotEqual, read.target()?);

    0xa7 goto            "Jumps." => Goto(read.target()?);
    0xa8 jsr             "Pushes a return address and jumps to a subroutine." => Jsr(read.target()?);
    0xa9 ret             "Jumps to the return address in a local variable." => Ret(read.local()?);
    0xaa tableswitch     "Jumps through a table that an int indexes." => Switch(read.table_switch()?);
    0xab lookupswitch    "Jumps to the case whose key equals an int." => Switch(read.lookup_switch()?);
    0xac ireturn         "Returns an int to the caller." => Return(Some(K::Int));
    0xad lreturn         "Returns a long to the caller." => Return(Some(K::Long));
    0xae freturn         "Returns a float to the caller." => Return(Some(K::Float));
    0xaf dreturn         "Returns a double to the caller." => Return(Some(K::Double));
    0xb0 areturn         "Returns a reference to the caller." => Return(Some(K::Reference));
    0xb1 return          "Returns from a void method." => Return(None);

    0xb2 getstatic       "Pushes the value of a static field." => GetStatic(read.constant()?);
    0xb3 putstatic       "Pops a value into a static field." => PutStatic(read.constant()?);
    0xb4 getfield        "Pops an object and pushes one of its fields." => GetField(read.constant()?);
    0xb5 putfield        "Pops a value into a field of the object beneath." => PutField(read.constant()?);
    0xb6 invokevirtual   "Calls the method that the receiver's class selects."
        => Invoke(Virtual, read.constant()?);
    0xb7 invokespecial   "Calls a constructor, super method or private method."
        => Invoke(Special, read.constant()?);
    0xb8 invokestatic    "Calls a static method." => Invoke(Static, read.constant()?);
    0xb9 invokeinterface "Calls a method through an interface."
        => Invoke(Interface, read.interface_method()?);
    0xba invokedynamic   "Calls what a bootstrap method links here." => Invoke(Dynamic, read.call_site()?);
    0xbb new             "Allocates an object, without running a constructor." => New(read.constant()?);
    0xbc newarray        "Allocates an array of a primitive type." => NewArray(read.element_type()?);
    0xbd anewarray       "Allocates an array of references." => NewReferenceArray(read.constant()?);
    0xbe arraylength     "Pops an array and pushes its length." => ArrayLength;
    0xbf athrow          "Throws an exception." => Throw;
    0xc0 checkcast       "Throws unless a reference is null or has a type." => CheckCast(read.constant()?);
    0xc1 instanceof      "Pushes 1 if an object has a type, else 0." => InstanceOf(read.constant()?);
    0xc2 monitorenter    "Locks an object, waiting if another thread has it." => MonitorEnter;
    0xc3 monitorexit     "Unlocks an object." => MonitorExit;

    0xc4 wide            "Gives the next instruction two-byte operands." => read.widened()?;
    0xc5 multianewarray  "Allocates an array of arrays." => NewMultiArray(read.constant()?, read.u8()?);
    0xc6 ifnull          "Jumps if a reference is null." => IfZero(K::Reference, Equal, read.target()?);
    0xc7 ifnonnull       "Jumps unless a reference is null."
        => IfZero(K::Reference, NotEqual, read.target()?);
    0xc8 goto_w          "Jumps, with a four-byte offset." => Goto(read.far_target()?);
    0xc9 jsr_w           "Jumps to a subroutine, with a four-byte offset." => Jsr(read.far_target()?);
}
