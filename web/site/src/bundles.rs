//! Bundles: the parts of the module image that ordinary programs read, which lie scattered over hundreds of chunks.
//!
//! A bundle is its parts, end to end. The first starts with a directory of all: a count, and for each part in order
//! its bundle, its position in the image and its length. Numbers have 32 bits, the low byte first.
//!
//! Invariant: no byte is in two bundles. A part that no bundle has only costs a request for its chunk.

use std::collections::BTreeMap;

/// So many bundles are downloaded ahead: one for every run, and one besides for a run from source.
pub const AHEAD: usize = 2;
/// Of the others, before compression.
const BUNDLE_SIZE: u32 = 256 << 10;

/// Positions in the image, with lengths.
pub type Reads = Vec<[u32; 2]>;

/// `groups` are in order of need. What one has read is left out of the later ones.
pub fn bundles(image: &[u8], groups: Vec<Reads>) -> Vec<Vec<u8>> {
    let mut taken = BTreeMap::<u32, u32>::new();
    let mut bundles = Vec::<Reads>::new();
    for (index, reads) in groups.into_iter().enumerate() {
        bundles.push(Vec::new());
        let mut size = 0;
        for [start, length] in joined(reads) {
            if taken.range(..start + length).next_back().is_some_and(|(_, &end)| end > start) {
                continue;
            }
            if index >= AHEAD && size > BUNDLE_SIZE {
                bundles.push(Vec::new());
                size = 0;
            }
            taken.insert(start, start + length);
            let parts = bundles.last_mut().expect("one has been begun");
            match parts.last_mut() {
                // The directory is downloaded ahead, so neighbours share a row.
                Some([first, joined]) if *first + *joined == start => *joined += length,
                _ => parts.push([start, length]),
            }
            size += length;
        }
    }
    let rows = (0..)
        .zip(&bundles)
        .flat_map(|(number, parts)| parts.iter().map(move |part| [number, part[0], part[1]]));
    let count = bundles.iter().map(Vec::len).sum::<usize>();
    let directory = [count as u32].into_iter().chain(rows.flatten()).flat_map(u32::to_le_bytes).collect();
    let mut prefix: Vec<u8> = directory;
    let contents = |parts: &Reads| {
        let mut bytes = std::mem::take(&mut prefix);
        for &[start, length] in parts {
            bytes.extend(&image[start as usize..][..length as usize]);
        }
        bytes
    };
    bundles.iter().map(contents).collect()
}

/// In ascending order, with those that overlap made one.
fn joined(mut reads: Reads) -> Reads {
    reads.retain(|&[_, length]| length > 0);
    reads.sort_unstable();
    reads.dedup_by(|[start, length], [first, joined]| {
        let overlaps = *start < *first + *joined;
        if overlaps {
            *joined = (*joined).max(*start + *length - *first);
        }
        overlaps
    });
    reads
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_is_in_the_first_bundle_that_needs_it() {
        let groups =
            vec![vec![[6, 2], [0, 3], [1, 3]], vec![[1, 1], [8, 1]], vec![[8, 1], [4, 1], [5, 1], [9, 0]]];
        let directory = [4u32, 0, 0, 4, 0, 6, 2, 1, 8, 1, 2, 4, 2].map(u32::to_le_bytes).concat();
        assert_eq!(
            bundles(b"0123456789", groups),
            [[&directory, &b"012367"[..]].concat(), "8".into(), "45".into()]
        );
    }
}
