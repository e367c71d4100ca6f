//! The products of `BigInteger`, whose *digits* are ints, the most significant first. They are worked out in
//! [limbs](super::limbs).

use std::cell::RefCell;

use siphon_core::{Natives, Ref, Result, Vm};

use super::limbs::{self, Limb};
use crate::raw::slice;

const DIGITS_PER_LIMB: usize = size_of::<Limb>() / 4;

/// The library splits large factors, unless one is short. Beyond these, its loops must do: they poll, and copy nothing.
const MAX_PRODUCTS: i64 = 1 << 25;
const MAX_DIGITS: i32 = 1 << 18;

const PRODUCTS_PER_TICK: i64 = 32;

/// So that a call allocates nothing.
#[derive(Default)]
struct Scratch {
    left: Vec<Limb>,
    right: Vec<Limb>,
    product: Vec<Limb>,
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

/// The first `count` digits of an array.
#[derive(Clone, Copy, PartialEq)]
struct Number {
    digits: Ref,
    count: i32,
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .kernels("java/math/BigInteger")
        .native("implMultiplyToLen([II[II[I)[I", multiply)
        .native("implSquareToLen([II[II)[I", |vm: &mut Vm, digits: Ref, count: i32, product: Ref, _: i32| {
            multiply(vm, digits, count, digits, count, product)
        })
        .native("implMontgomeryMultiply([I[I[IIJ[I)[I", multiply_residues)
        .native(
            "implMontgomerySquare([I[IIJ[I)[I",
            |vm: &mut Vm, digits: Ref, modulus: Ref, count: i32, inverse: i64, product: Ref| {
                multiply_residues(vm, digits, digits, modulus, count, inverse, product)
            },
        );
}

fn multiply(
    vm: &mut Vm,
    left: Ref,
    left_count: i32,
    right: Ref,
    right_count: i32,
    product: Ref,
) -> Result<Ref> {
    let left = Number { digits: left, count: left_count };
    let right = Number { digits: right, count: right_count };
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.multiply(vm, left, right)?;
        Number { digits: product, count: left_count + right_count }.write(vm, &scratch.product)
    })
}

fn multiply_residues(
    vm: &mut Vm,
    left: Ref,
    right: Ref,
    modulus: Ref,
    count: i32,
    inverse: i64,
    product: Ref,
) -> Result<Ref> {
    let [left, right, modulus, product] =
        [left, right, modulus, product].map(|digits| Number { digits, count });
    SCRATCH.with_borrow_mut(|scratch| {
        scratch.multiply(vm, left, right)?;
        modulus.read(vm, &mut scratch.right)?;
        product.write(vm, limbs::reduce(&mut scratch.product, &scratch.right, inverse as Limb))
    })
}

impl Scratch {
    fn multiply(&mut self, vm: &mut Vm, left: Number, right: Number) -> Result<()> {
        let products = i64::from(left.count) * i64::from(right.count);
        if products > MAX_PRODUCTS || left.count.max(right.count) > MAX_DIGITS {
            return Err(vm.decline_kernel());
        }
        left.read(vm, &mut self.left)?;
        self.product.clear();
        if left == right {
            self.product.resize(2 * self.left.len(), 0);
            limbs::square(&mut self.product, &self.left);
        } else {
            right.read(vm, &mut self.right)?;
            self.product.resize(self.left.len() + self.right.len(), 0);
            limbs::multiply(&mut self.product, &self.left, &self.right);
        }
        vm.charge_work((products / PRODUCTS_PER_TICK) as u32);
        Ok(())
    }
}

impl Number {
    fn read(self, vm: &mut Vm, limbs: &mut Vec<Limb>) -> Result<()> {
        let (odd, groups) = slice::<u32>(vm, self.digits, 0, self.count)?.as_rchunks::<DIGITS_PER_LIMB>();
        let join = |group: &[u32]| group.iter().fold(0, |limb, &digit| limb << 32 | u64::from(digit)) as Limb;
        limbs.clear();
        limbs.extend(groups.iter().rev().map(|group| join(group)));
        limbs.extend(odd.iter().map(|&digit| digit as Limb));
        Ok(())
    }

    /// Gives the array.
    fn write(self, vm: &mut Vm, limbs: &[Limb]) -> Result<Ref> {
        let digits = slice::<u32>(vm, self.digits, 0, self.count)?;
        for (group, &limb) in digits.rchunks_mut(DIGITS_PER_LIMB).zip(limbs) {
            for (place, digit) in group.iter_mut().rev().enumerate() {
                *digit = (limb >> (32 * place)) as u32;
            }
        }
        Ok(self.digits)
    }
}
