//! The parts of linear memory that an image holds.

use siphon_layout::{Address, IMAGE_BLOCKS, METADATA, Memory, OLD_SPACE, ROOTS};

use crate::Vm;
use crate::image_file::{BUFFER_SIZE, BootImage, FIRST_REGION, REGIONS, Writer};
use crate::values::Result;

// ANCHOR: save
const STARTS: [Address; REGIONS] = [ROOTS, IMAGE_BLOCKS, METADATA, OLD_SPACE];

pub(super) fn save(vm: &Vm, writer: &mut Writer) -> Result<(), String> {
    let roots_end = vm.heap.roots.end();
    let blocks_end = vm.native_area.clear_gaps();
    let ends = [roots_end, blocks_end, vm.metadata_top(), vm.heap.image_end()];

    let regions = STARTS.into_iter().zip(ends);
    for (index, (start, end)) in (FIRST_REGION..).zip(regions) {
        let bytes = vm.memory.read_bytes(start, end - start);
        writer.set(index, bytes)?;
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
