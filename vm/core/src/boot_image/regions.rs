//! The parts of linear memory that an image holds.

use siphon_layout::{Address, IMAGE_BLOCKS, METADATA, Memory, OLD_SPACE, ROOTS};

use crate::Vm;
use crate::image_file::{BUFFER_SIZE, BootImage, FIRST_REGION, REGIONS, Writer};
use crate::values::Result;

// ANCHOR: save
const STARTS: [Address; REGIONS] = [ROOTS, IMAGE_BLOCKS, METADATA, OLD_SPACE];

pub(super) fn save(vm: &Vm, writer: &mut Writer) -> Result<(), String> {
    let ends = [vm.heap.roots.end(), vm.native_area.clear_gaps(), vm.metadata_top(), vm.heap.image_end()];
    for (index, (start, end)) in (FIRST_REGION..).zip(STARTS.into_iter().zip(ends)) {
        writer.set(index, vm.memory.read_bytes(start, end - start))?;
    }
    Ok(())
}
// ANCHOR_END: save

pub(super) fn restore(image: &BootImage, memory: Memory) -> Result<(), String> {
    let mut buffer = vec![0; BUFFER_SIZE];
    for (index, start) in (FIRST_REGION..).zip(STARTS) {
        let length = image.length(image.top(index));
        for offset in (0..length).step_by(BUFFER_SIZE) {
            let piece = &mut buffer[..BUFFER_SIZE.min((length - offset) as usize)];
            piece.fill(0);
            image.mix_into(index, offset, piece)?;
            // Memory that is never touched costs nothing.
            if piece.iter().fold(0, |bits, byte| bits | byte) != 0 {
                memory.write_bytes(start + offset, piece);
            }
        }
    }
    Ok(())
}
