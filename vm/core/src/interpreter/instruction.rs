//! The format of a decoded instruction: sixteen bytes of linear memory.
//!
//! ```text
//! | op: u8 | deferred: u8 | a: u16 | b: u16 | c: u16 | x: u32 | y: u32 |
//! ```
//!
//! As a rule `a` is the slot of the result, `b` and `c` are those of the operands, and `x` and `y` are constants.
//! [`Op`] gives the exceptions. A call has sixteen more bytes:
//!
//! ```text
//! | the slots of the first four argument words: 4 × u16 | the slot of the fifth: u32 | second receiver: u32 |
//! ```

use siphon_layout::{Address, Memory, Plain};

use super::Op;
use super::pointer::Pointer;

pub(crate) const SIZE: u32 = 16;
pub(crate) const CALL_SIZE: u32 = 2 * SIZE;
/// This many argument words are fetched from wherever they are. The others lie side by side.
pub(super) const SCATTERED_ARGUMENTS: usize = 4;

/// An instruction that has not been written to memory yet.
#[derive(Clone, Copy)]
pub(super) struct Decoded {
    pub op: Op,
    /// What a `Link` or `Guarded` instruction stands for.
    pub deferred: Op,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    pub x: u32,
    pub y: u32,
}

impl Decoded {
    pub fn new(op: Op) -> Decoded {
        Decoded { op, deferred: op, a: 0, b: 0, c: 0, x: 0, y: 0 }
    }

    pub fn unlinked(deferred: Op) -> Decoded {
        Decoded { deferred, ..Decoded::new(Op::Link) }
    }

    /// Puts 64 bits in `x` and `y`.
    pub fn with_constant(self, bits: i64) -> Decoded {
        Decoded { x: bits as u32, y: (bits >> 32) as u32, ..self }
    }

    pub fn words(self) -> [u32; 4] {
        let first = self.op as u32 | (self.deferred as u32) << 8 | u32::from(self.a) << 16;
        [first, u32::from(self.b) | u32::from(self.c) << 16, self.x, self.y]
    }
}

/// The position of an instruction in memory.
#[derive(Clone, Copy)]
pub(crate) struct Pc(pub Pointer);

macro_rules! fields {
    ($($name:ident: $type:ty = $offset:literal $(, $setter:ident)?;)*) => {$(
        #[inline(always)]
        pub fn $name(self) -> $type {
            self.0.read($offset)
        }
        $(
            #[inline(always)]
            pub fn $setter(self, value: $type) {
                self.0.write($offset, value);
            }
        )?
    )*};
}

impl Pc {
    #[inline(always)]
    pub fn at(memory: Memory, address: Address) -> Pc {
        Pc(Pointer::at(memory, address))
    }

    fields! {
        a: u16 = 2;
        b: u16 = 4;
        c: u16 = 6;
        x: u32 = 8, set_x;
        y: u32 = 12, set_y;
        // A branch compares with the 32 bits of `b` and `c`, and counts its outcomes in the halves of `y`.
        comparand: i32 = 4;
        taken: u16 = 12, set_taken;
        not_taken: u16 = 14, set_not_taken;
        // The instruction that enters a method has its frame's size, its first instruction and its calls to go.
        frame_slots: u16 = 6, set_frame_slots;
        routine: u32 = 8, set_routine;
        countdown: u32 = 12, set_countdown;
        // That which enters a native says whether it does nothing.
        is_empty_native: u16 = 4, set_is_empty_native;
        fifth_argument: u32 = 24;
        second_receiver: u32 = 28, set_second_receiver;
    }

    #[inline(always)]
    pub fn op(self) -> Op {
        self.0.read_operation(0)
    }

    #[inline(always)]
    pub fn deferred(self) -> Op {
        self.0.read_operation(1)
    }

    pub fn set_op(self, op: Op) {
        self.0.write(0, op as u8);
    }

    pub fn set_deferred(self, op: Op) {
        self.0.write(1, op as u8);
    }

    /// The constant that starts at `x`.
    #[inline(always)]
    pub fn constant<T: Plain>(self) -> T {
        self.0.read(8)
    }

    #[inline(always)]
    pub fn argument(self, index: usize) -> u16 {
        self.0.read(SIZE as usize + 2 * index)
    }

    #[inline(always)]
    pub fn offset(self, bytes: u32) -> Pc {
        Pc(self.0.offset(bytes as i32 as isize))
    }

    #[inline(always)]
    pub fn next(self) -> Pc {
        self.offset(SIZE)
    }
}

/// The start of a frame. A slot has four bytes, and a long or a double takes two.
#[derive(Clone, Copy)]
pub(crate) struct Fp(pub Pointer);

impl Fp {
    #[inline(always)]
    pub fn at(memory: Memory, address: Address) -> Fp {
        Fp(Pointer::at(memory, address))
    }

    #[inline(always)]
    pub fn get<T: Plain>(self, slot: u16) -> T {
        self.0.read(4 * usize::from(slot))
    }

    #[inline(always)]
    pub fn set<T: Plain>(self, slot: u16, value: T) {
        self.0.write(4 * usize::from(slot), value);
    }

    #[inline(always)]
    pub fn offset(self, slots: isize) -> Fp {
        Fp(self.0.offset(4 * slots))
    }
}
