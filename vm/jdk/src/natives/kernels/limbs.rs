//! Arithmetic on natural numbers that are slices of *limbs*, the least significant first.
//!
//! A limb is as wide as the host multiplies: 64 bits natively, which takes a quarter of the products that Java's ints
//! do. A crate of big numbers would allocate for each result, and keeps these steps private.

#[cfg(target_pointer_width = "64")]
type Wide = u128;
#[cfg(not(target_pointer_width = "64"))]
type Wide = u64;

pub type Limb = usize;

/// Adds `factor` times `number` to a sum of the same length, and gives the carry.
#[inline]
fn add_multiple(sum: &mut [Limb], number: &[Limb], factor: Limb) -> Limb {
    let mut carry = 0;
    for (sum, &limb) in sum.iter_mut().zip(number) {
        let (low, high) = split(limb as Wide * factor as Wide + *sum as Wide);
        // The carry comes last, so that the next product does not wait for it.
        let (low, overflows) = low.overflowing_add(carry);
        *sum = low;
        carry = high + Limb::from(overflows);
    }
    carry
}

fn split(wide: Wide) -> (Limb, Limb) {
    (wide as Limb, (wide >> Limb::BITS) as Limb)
}

/// Long multiplication. The product is zero at first, and as long as both factors.
pub fn multiply(product: &mut [Limb], left: &[Limb], right: &[Limb]) {
    let (long, short) = if left.len() < right.len() { (right, left) } else { (left, right) };
    for (place, &factor) in short.iter().enumerate() {
        product[place + long.len()] = add_multiple(&mut product[place..], long, factor);
    }
}

/// Likewise. The product of two different limbs occurs twice, so it is worked out once and doubled.
pub fn square(product: &mut [Limb], number: &[Limb]) {
    for (place, &factor) in number.iter().enumerate() {
        product[place + number.len()] =
            add_multiple(&mut product[2 * place + 1..], &number[place + 1..], factor);
    }
    let mut carry: Wide = 0;
    for (pair, &limb) in product.as_chunks_mut::<2>().0.iter_mut().zip(number) {
        let (low, high) = split(limb as Wide * limb as Wide);
        for (sum, half) in pair.iter_mut().zip([low, high]) {
            carry += 2 * *sum as Wide + half as Wide;
            *sum = carry as Limb;
            carry >>= Limb::BITS;
        }
    }
}

/// Divides a product of two residues by the power of two that has as many limbs as the modulus, modulo that. This
/// is from Montgomery, "Modular Multiplication Without Trial Division", 1985. `inverse` times the modulus is -1 in
/// the lowest limb. Gives the product's upper half, which has the result.
pub fn reduce<'a>(product: &'a mut [Limb], modulus: &[Limb], inverse: Limb) -> &'a [Limb] {
    let length = modulus.len();
    let mut overflows = false;
    for place in 0..length {
        // This multiple of the modulus clears one limb.
        let factor = product[place].wrapping_mul(inverse);
        let carry = add_multiple(&mut product[place..], modulus, factor);
        (product[place + length], overflows) = product[place + length].carrying_add(carry, overflows);
    }
    // It is less than twice the modulus.
    let result = &mut product[length..];
    if overflows || result.iter().rev().ge(modulus.iter().rev()) {
        let mut borrows = false;
        for (limb, &other) in result.iter_mut().zip(modulus) {
            (*limb, borrows) = limb.borrowing_sub(other, borrows);
        }
    }
    result
}
