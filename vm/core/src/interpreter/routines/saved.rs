//! The routines in a boot image.
//!
//! A browser downloads this, and a compressor finds no pattern in numbers that keep rising. So each bci and address is
//! written as its step from the one before, which is nearly always one of a few small numbers. What follows from the
//! rest is left out.
//!
//! Invariant: the bytes of a routine depend only on those before it, so a later layer starts with the same bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use siphon_jit::MethodId;
use siphon_layout::METADATA;

use super::{Routine, Routines, Stubs};
use crate::interpreter::SIZE;
use crate::interpreter::operand_stack::Position;

/// The step that stands for a cell which is no instruction. Any other is twice the bci's, and odd if `unwritten` follows.
const DATA: i32 = -1;

impl Routines {
    /// The stubs are few, and are kept with the image's other tables.
    pub fn save(&self) -> (Vec<u8>, Stubs) {
        let mut writer = Writer(Vec::new());
        let mut method = Steps(0);
        let mut address = Steps(METADATA);
        for routine in self.all.values() {
            writer.put(method.step_to(routine.method.as_u32()));
            writer.put(routine.frame_size);
            writer.put(address.step_to(routine.start));
            address.step_to(routine.end());
            writer.positions(&routine.positions);
            writer.blocks(&routine.blocks);
        }
        (writer.0, self.stubs.clone())
    }

    pub fn restore(bytes: &[u8], stubs: Stubs) -> postcard::Result<Routines> {
        let mut reader = Reader(bytes);
        let mut routines = Routines { stubs, ..Routines::default() };
        let mut method = Steps(0);
        let mut address = Steps(METADATA);
        while !reader.0.is_empty() {
            let routine = Routine {
                method: MethodId::from_u32(method.take_step(reader.take()?)),
                frame_size: reader.take()?,
                start: address.take_step(reader.take()?),
                positions: reader.positions()?,
                blocks: reader.blocks()?,
            };
            address.step_to(routine.end());
            routines.add(routine);
        }
        Ok(routines)
    }
}

/// The latest number of a series.
struct Steps(u32);

impl Steps {
    fn step_to(&mut self, next: u32) -> i32 {
        next.wrapping_sub(std::mem::replace(&mut self.0, next)) as i32
    }

    fn take_step(&mut self, step: i32) -> u32 {
        self.0 = self.0.wrapping_add_signed(step);
        self.0
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn put(&mut self, number: impl Serialize) {
        self.0 = postcard::to_extend(&number, std::mem::take(&mut self.0)).expect("a vector has room");
    }

    fn positions(&mut self, positions: &[Position]) {
        self.put(positions.len());
        let mut bci = Steps(0);
        for &position in positions {
            if position == Position::DATA {
                self.put(DATA);
                continue;
            }
            let step = 2 * bci.step_to(position.bci.into());
            if position.unwritten == 0 {
                self.put(step);
            } else {
                self.put(if step < 0 { step - 1 } else { step + 1 });
                self.put(position.unwritten);
            }
        }
    }

    fn blocks(&mut self, blocks: &[(u16, u32)]) {
        self.put(blocks.len());
        let mut bcis = Steps(0);
        let mut cells = Steps(0);
        for &(bci, offset) in blocks {
            self.put(bcis.step_to(bci.into()));
            self.put(cells.step_to(offset / SIZE));
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    #[inline]
    fn take<T: DeserializeOwned>(&mut self) -> postcard::Result<T> {
        let number;
        (number, self.0) = postcard::take_from_bytes(self.0)?;
        Ok(number)
    }

    fn positions(&mut self) -> postcard::Result<Box<[Position]>> {
        let mut positions = vec![Position::DATA; self.take()?];
        let mut bci = Steps(0);
        for position in &mut positions {
            let step: i32 = self.take()?;
            if step != DATA {
                position.bci = bci.take_step(step / 2) as u16;
                position.unwritten = if step % 2 == 0 { 0 } else { self.take()? };
            }
        }
        Ok(positions.into())
    }

    fn blocks(&mut self) -> postcard::Result<Box<[(u16, u32)]>> {
        let mut blocks = vec![(0, 0); self.take()?];
        let mut bcis = Steps(0);
        let mut cells = Steps(0);
        for (bci, offset) in &mut blocks {
            *bci = bcis.take_step(self.take()?) as u16;
            *offset = cells.take_step(self.take()?) * SIZE;
        }
        Ok(blocks.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_of_either_sign_come_back() {
        let at = |bci, unwritten| Position { bci, unwritten };
        let positions =
            [at(0, 1), at(9, 0), Position::DATA, at(8, 6), at(7, 0), at(65_000, 0x8000), at(0, 0)];
        let blocks = [(0, 3 * SIZE), (7, 0), (65_000, 5 * SIZE)];
        let mut writer = Writer(Vec::new());
        writer.positions(&positions);
        writer.blocks(&blocks);

        let mut reader = Reader(&writer.0);
        assert_eq!(*reader.positions().unwrap(), positions);
        assert_eq!(*reader.blocks().unwrap(), blocks);
        assert!(reader.0.is_empty());
    }
}
