//! Writes the numbers that rise from one field or method to the next as the steps between them.
//!
//! A browser downloads these tables, and a compressor finds no pattern in rising numbers. The steps are mostly the same few.
//!
//! Invariant: a row's steps depend only on the row before it, so a later layer's table starts with the same bytes.

use siphon_jit::ClassId;

use crate::classes::{Field, Method};

pub(super) trait Row {
    /// Replaces each of its rising numbers, in a fixed order.
    fn change_numbers(&mut self, change: impl FnMut(u32) -> u32);
}

/// The most that a row has.
const NUMBERS: usize = 4;

pub(super) fn to_steps<'a, T: Row + 'a>(rows: impl Iterator<Item = &'a mut T>) {
    change_rows(rows, |previous, number| number.wrapping_sub(std::mem::replace(previous, number)));
}

pub(super) fn from_steps<'a, T: Row + 'a>(rows: impl Iterator<Item = &'a mut T>) {
    change_rows(rows, |previous, step| {
        *previous = previous.wrapping_add(step);
        *previous
    });
}

/// `change` gets what it has kept for that column.
fn change_rows<'a, T: Row + 'a>(
    rows: impl Iterator<Item = &'a mut T>,
    change: impl Fn(&mut u32, u32) -> u32,
) {
    let mut kept = [0; NUMBERS];
    for row in rows {
        let mut columns = kept.iter_mut();
        row.change_numbers(|number| change(columns.next().expect("the row has few numbers"), number));
    }
}

impl Row for Method {
    fn change_numbers(&mut self, mut change: impl FnMut(u32) -> u32) {
        self.class = ClassId::from_bits(change(self.class.as_bits()));
        self.record = change(self.record);
        self.declaration.name = change(self.declaration.name.into()) as u16;
        self.declaration.attributes.start = change(self.declaration.attributes.start);
    }
}

impl Row for Field {
    fn change_numbers(&mut self, mut change: impl FnMut(u32) -> u32) {
        self.class = ClassId::from_bits(change(self.class.as_bits()));
        self.offset = change(self.offset);
        if let Some(declaration) = &mut self.declaration {
            declaration.name = change(declaration.name.into()) as u16;
            declaration.attributes.start = change(declaration.attributes.start);
        }
    }
}
