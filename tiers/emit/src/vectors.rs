//! Java's arithmetic on several values at once, with Wasm's SIMD instructions.
//!
//! A vector has 16 bytes, which are cut into *lanes* of one type. Where a loop mixes types, the widest fills its
//! vectors, and the others use only their first lanes.
//!
//! Invariant: each lane gets exactly what Java's own operation would give, as far as the lane has bits for it.

use std::fmt;

use siphon_classfile::{BasicType, Kind};
use wasm_encoder::Instruction::{self, *};

use crate::assembler::at;
use crate::{Assembler, Operand};

/// What a vector holds. It prints as `int×4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    /// The type of each. It is no reference, and booleans count as bytes.
    pub element: BasicType,
    /// How many are in use: 2, 4, 8 or 16. What the others hold means nothing.
    pub count: u8,
}

/// An operation that is done in each lane. Its arguments are vectors of one type, unless the comment says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the others are Java's operators, and methods of `Math`")]
pub enum Lanewise {
    /// `(scalar)`: the same in each lane.
    Splat,
    /// `()`: 0 in the first lane, 1 in the next, and so on.
    Indices,
    /// A primitive cast.
    Convert,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// `(vector, int)`, as for the other shifts.
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Negate,
    Minimum,
    Maximum,
    Absolute,
    SquareRoot,
    Floor,
    Ceiling,
    /// `Math.rint`
    Nearest,
    BitCount,
    /// Gives a *mask*, as the other comparisons do: integers with all bits set where it holds, and none elsewhere.
    Equal,
    Less,
    LessOrEqual,
    /// `(mask, if_true, if_false)`
    Select,
}

impl Lanes {
    /// The size of a vector, in bytes.
    pub const WIDTH: u32 = 16;

    /// The size of the lanes that are in use.
    fn size(self) -> u32 {
        self.element.size() * u32::from(self.count)
    }
}

impl fmt::Display for Lanes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}×{}", self.element.name(), self.count)
    }
}

impl Lanewise {
    /// Whether Wasm can do it. `from` is the type in the first argument's lanes, and `to` that in the result's.
    pub fn exists(self, from: BasicType, to: BasicType) -> bool {
        match self {
            Lanewise::Convert => is_integer(from) && is_integer(to) || float_conversion(from, to).is_some(),
            Lanewise::Indices => is_integer(to),
            Lanewise::Minimum | Lanewise::Maximum | Lanewise::Select | Lanewise::Splat => true,
            Lanewise::BitCount => from == BasicType::Int,
            _ => !matches!(self.instruction(from), Nop),
        }
    }

    /// `Nop` if no one instruction does it.
    #[rustfmt::skip]
    fn instruction(self, element: BasicType) -> Instruction<'static> {
        by_element(element, match self {
            Lanewise::Splat => [I8x16Splat, I16x8Splat, I32x4Splat, I64x2Splat, F32x4Splat, F64x2Splat],
            // ANCHOR: table
            Lanewise::Add => [I8x16Add, I16x8Add, I32x4Add, I64x2Add, F32x4Add, F64x2Add],
            Lanewise::Multiply => [Nop, I16x8Mul, I32x4Mul, I64x2Mul, F32x4Mul, F64x2Mul],
            Lanewise::Divide => [Nop, Nop, Nop, Nop, F32x4Div, F64x2Div],
            // ANCHOR_END: table
            Lanewise::Subtract => [I8x16Sub, I16x8Sub, I32x4Sub, I64x2Sub, F32x4Sub, F64x2Sub],
            Lanewise::ShiftLeft => [I8x16Shl, I16x8Shl, I32x4Shl, I64x2Shl, Nop, Nop],
            Lanewise::ShiftRight => [I8x16ShrS, I16x8ShrS, I32x4ShrS, I64x2ShrS, Nop, Nop],
            Lanewise::ShiftRightUnsigned => [Nop, Nop, I32x4ShrU, I64x2ShrU, Nop, Nop],
            Lanewise::And => [V128And, V128And, V128And, V128And, Nop, Nop],
            Lanewise::Or => [V128Or, V128Or, V128Or, V128Or, Nop, Nop],
            Lanewise::Xor => [V128Xor, V128Xor, V128Xor, V128Xor, Nop, Nop],
            Lanewise::Negate => [I8x16Neg, I16x8Neg, I32x4Neg, I64x2Neg, F32x4Neg, F64x2Neg],
            Lanewise::Minimum => [I8x16MinS, I16x8MinS, I32x4MinS, Nop, F32x4Min, F64x2Min],
            Lanewise::Maximum => [I8x16MaxS, I16x8MaxS, I32x4MaxS, Nop, F32x4Max, F64x2Max],
            Lanewise::Absolute => [Nop, Nop, I32x4Abs, I64x2Abs, F32x4Abs, F64x2Abs],
            Lanewise::SquareRoot => [Nop, Nop, Nop, Nop, F32x4Sqrt, F64x2Sqrt],
            Lanewise::Floor => [Nop, Nop, Nop, Nop, F32x4Floor, F64x2Floor],
            Lanewise::Ceiling => [Nop, Nop, Nop, Nop, F32x4Ceil, F64x2Ceil],
            Lanewise::Nearest => [Nop, Nop, Nop, Nop, F32x4Nearest, F64x2Nearest],
            Lanewise::Equal => [Nop, Nop, I32x4Eq, I64x2Eq, F32x4Eq, F64x2Eq],
            Lanewise::Less => [Nop, Nop, I32x4LtS, I64x2LtS, F32x4Lt, F64x2Lt],
            Lanewise::LessOrEqual => [Nop, Nop, I32x4LeS, I64x2LeS, F32x4Le, F64x2Le],
            Lanewise::Indices | Lanewise::Convert | Lanewise::BitCount | Lanewise::Select => return Nop,
        })
    }
}

/// Vectors.
impl Assembler {
    /// Gives the result of an operation that [exists](Lanewise::exists) for these types.
    pub fn lanewise(&mut self, op: Lanewise, from: BasicType, to: BasicType, x: &[Operand]) -> &mut Self {
        match op {
            Lanewise::Splat => self.push_all(x).op(op.instruction(to)),
            Lanewise::Indices => {
                let size = to.size() as usize;
                let bytes =
                    std::array::from_fn(|byte| if byte % size == 0 { (byte / size) as u8 } else { 0 });
                self.op(V128Const(i128::from_le_bytes(bytes)))
            }
            Lanewise::Convert => match float_conversion(from, to) {
                Some(instruction) => self.push_all(x).op(instruction),
                None if to.size() < from.size() => self.narrow_lanes(from, to, x[0]),
                None => self.push_all(x).widen_lanes(from, to),
            },
            Lanewise::Select => self.push_all(&[x[1], x[2], x[0]]).op(V128Bitselect),
            Lanewise::Minimum if to == BasicType::Long => {
                self.push_all(x).push_all(x).op(I64x2LtS).op(V128Bitselect)
            }
            Lanewise::Maximum if to == BasicType::Long => {
                self.push_all(x).push_all(x).op(I64x2GtS).op(V128Bitselect)
            }
            Lanewise::BitCount => {
                self.push_all(x).op(I8x16Popcnt).op(I16x8ExtAddPairwiseI8x16U).op(I32x4ExtAddPairwiseI16x8U)
            }
            _ => self.push_all(x).op(op.instruction(from)),
        }
    }

    /// Takes a vector, and gives one of its lanes.
    pub fn lane(&mut self, element: BasicType, lane: u8) -> &mut Self {
        let extract = [
            I8x16ExtractLaneS(lane),
            if element == BasicType::Char { I16x8ExtractLaneU(lane) } else { I16x8ExtractLaneS(lane) },
            I32x4ExtractLane(lane),
            I64x2ExtractLane(lane),
            F32x4ExtractLane(lane),
            F64x2ExtractLane(lane),
        ];
        self.op(by_element(element, extract))
    }

    /// Takes an address, and gives the lanes at an offset from it.
    pub fn load_vector(&mut self, lanes: Lanes, offset: u32) -> &mut Self {
        self.op(match lanes.size() {
            2 => V128Load16Splat(at(offset)),
            4 => V128Load32Zero(at(offset)),
            8 => V128Load64Zero(at(offset)),
            _ => V128Load(at(offset)),
        })
    }

    /// Takes an address and a vector, and stores only the lanes that are in use.
    pub fn store_vector(&mut self, lanes: Lanes, offset: u32) -> &mut Self {
        let memarg = at(offset);
        self.op(match lanes.size() {
            2 => V128Store16Lane { memarg, lane: 0 },
            4 => V128Store32Lane { memarg, lane: 0 },
            8 => V128Store64Lane { memarg, lane: 0 },
            _ => V128Store(memarg),
        })
    }

    /// Keeps the low bytes of each lane. Wasm's own narrowing would saturate.
    fn narrow_lanes(&mut self, from: BasicType, to: BasicType, vector: Operand) -> &mut Self {
        let source = |byte: u32| (byte / to.size() * from.size() + byte % to.size()) % Lanes::WIDTH;
        self.push(vector).push(vector).op(I8x16Shuffle(std::array::from_fn(|byte| source(byte as u32) as u8)))
    }

    /// Each step doubles the size of the lanes.
    fn widen_lanes(&mut self, from: BasicType, to: BasicType) -> &mut Self {
        let second = if from == BasicType::Char { I32x4ExtendLowI16x8U } else { I32x4ExtendLowI16x8S };
        let steps = [I16x8ExtendLowI8x16S, second, I64x2ExtendLowI32x4S];
        for step in &steps[from.size().ilog2() as usize..to.size().ilog2() as usize] {
            self.op(step.clone());
        }
        self
    }
}

fn is_integer(element: BasicType) -> bool {
    matches!(element.kind(), Kind::Int | Kind::Long)
}

/// Picks from a row for bytes, shorts or chars, ints, longs, floats and doubles.
fn by_element(element: BasicType, row: [Instruction<'static>; 6]) -> Instruction<'static> {
    let floats = if is_integer(element) { 0 } else { 2 };
    row[element.size().ilog2() as usize + floats].clone()
}

fn float_conversion(from: BasicType, to: BasicType) -> Option<Instruction<'static>> {
    Some(match (from, to) {
        (BasicType::Int, BasicType::Float) => F32x4ConvertI32x4S,
        (BasicType::Int, BasicType::Double) => F64x2ConvertLowI32x4S,
        (BasicType::Float, BasicType::Int) => I32x4TruncSatF32x4S,
        (BasicType::Double, BasicType::Int) => I32x4TruncSatF64x2SZero,
        (BasicType::Float, BasicType::Double) => F64x2PromoteLowF32x4,
        (BasicType::Double, BasicType::Float) => F32x4DemoteF64x2Zero,
        _ => return None,
    })
}
