//! Bundles: the parts of the module image that ordinary programs read, which lie scattered over hundreds of chunks.
//!
//! A bundle is its parts, end to end. The first starts with a directory of all: a count, and for each part in order
//! its bundle, its position in the image and its length. Numbers have 32 bits, the low byte first.
//!
//! Invariant: no byte is in two bundles. A part that no bundle has only costs a request for its chunk.

use std::collections::BTreeMap;

/// So many bundles are downloaded ahead: one for every run, and one besides for a run from source.
pub const AHEAD: usize = 2;
/// Of the others, before compression. Smaller bundles mean more requests; larger ones, more bytes that nobody reads.
const BUNDLE_SIZE: u32 = 36 << 10;
/// The last group is all that is kept for when there is no network, and few programs read much of it.
const LAST_BUNDLE_SIZE: u32 = 64 << 10;
/// A part of this size is worth a request of its own.
const LARGE_PART: u32 = 24 << 10;

/// Positions in the image, with lengths.
pub type Reads = Vec<[u32; 2]>;

/// `groups` are in order of need. What one has read is left out of the later ones.
pub fn bundles(image: &[u8], groups: Vec<Reads>) -> Vec<Vec<u8>> {
    let mut taken = BTreeMap::<u32, u32>::new();
    let mut bundles = Vec::<Reads>::new();
    let last = groups.len() - 1;
    for (index, reads) in groups.into_iter().enumerate() {
        let mut parts = joined(reads);
        parts.retain(|&[start, length]| {
            taken.range(..start + length).next_back().is_none_or(|(_, &end)| end <= start)
        });
        taken.extend(parts.iter().map(|&[start, length]| (start, start + length)));
        if index < AHEAD {
            bundles.push(parts);
        } else if index < last {
            let large = parts.extract_if(.., |&mut [_, length]| length >= LARGE_PART);
            bundles.extend(large.map(|part| vec![part]));
            bundles.extend(cut(parts, BUNDLE_SIZE));
        } else {
            bundles.extend(cut(parts, LAST_BUNDLE_SIZE));
        }
    }
    bundles.iter_mut().for_each(join_neighbours);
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

fn cut(parts: Reads, limit: u32) -> Vec<Reads> {
    let mut bundles = Vec::<Reads>::new();
    let mut size = 0;
    for part in parts {
        match bundles.last_mut() {
            Some(bundle) if size <= limit => bundle.push(part),
            _ => {
                bundles.push(vec![part]);
                size = 0;
            }
        }
        size += part[1];
    }
    bundles
}

/// The directory is downloaded ahead, so neighbours share a row.
fn join_neighbours(parts: &mut Reads) {
    parts.dedup_by(|[start, length], [first, joined]| {
        let follows = *start == *first + *joined;
        if follows {
            *joined += *length;
        }
        follows
    });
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

    #[test]
    fn a_large_part_has_a_bundle_of_its_own() {
        let image = vec![0; 2 * LARGE_PART as usize];
        let groups = vec![vec![], vec![], vec![[0, 1], [1, LARGE_PART], [LARGE_PART + 1, 2]], vec![]];
        let sizes: Vec<_> = bundles(&image, groups).iter().map(Vec::len).collect();
        assert_eq!(sizes[AHEAD..], [LARGE_PART as usize, 3]);
    }
}
