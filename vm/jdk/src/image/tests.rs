//! No damage to an image makes its reader panic, or take memory out of proportion to the file.

use super::*;

/// `SIPHON_FUZZ_INPUTS` overrides this.
const CASES: u64 = 20_000;

/// A module, a folder, a base name, an extension and the contents.
const ENTRIES: [(&str, &str, &str, &str, &[u8]); 4] = [
    ("java.base", "java/lang", "Object", "class", b"the root"),
    ("java.base", "", "module-info", "class", b"exports"),
    ("java.sql", "java/sql", "Date", "class", b""),
    // The first string is empty, and the second is the first entry's module.
    ("packages", "", "java.lang", "", b"\x01\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0"),
];

impl Storage for Vec<u8> {
    fn read_at(&self, buffer: &mut [u8], position: u64) -> Result<(), Errno> {
        // The reader checks every range, so a file that does not change is never read past its end.
        buffer.copy_from_slice(&self[position as usize..][..buffer.len()]);
        Ok(())
    }
}

fn name_of(parent: &str, base: &str, extension: &str) -> String {
    Entry { module: "", parent, base, extension, position: 0, size: 0, compressed: false }.name()
}

fn sample() -> Vec<u8> {
    let bucket = |entry: &(&str, &str, &str, &str, &[u8]), length: usize| {
        hash(HASH_MULTIPLIER, entry.0, &name_of(entry.1, entry.2, entry.3)) % length
    };
    let is_perfect = |&length: &usize| {
        ENTRIES.iter().all(|a| ENTRIES.iter().all(|b| a == b || bucket(a, length) != bucket(b, length)))
    };
    let length = (ENTRIES.len()..).find(is_perfect).unwrap();
    let mut redirects = vec![0; length];
    let mut offsets = vec![0; length];
    let mut locations = vec![0];
    let mut strings = vec![0];
    let mut contents = Vec::<u8>::new();
    for (slot, entry) in ENTRIES.iter().enumerate() {
        redirects[bucket(entry, length)] = !slot as u32;
        offsets[slot] = locations.len() as u32;
        for (kind, text) in (1..).zip([entry.0, entry.1, entry.2, entry.3]) {
            locations.extend([kind << 3, strings.len() as u8]);
            strings.extend(text.bytes().chain([0]));
        }
        locations.extend([5 << 3, contents.len() as u8, 7 << 3, entry.4.len() as u8, 0]);
        contents.extend(entry.4);
    }
    let sizes = [ENTRIES.len(), length, locations.len(), strings.len()].map(|size| size as u32);
    let words = [&[MAGIC, VERSION, 0][..], &sizes, &redirects, &offsets].concat();
    [words.into_iter().flat_map(u32::to_le_bytes).collect(), locations, strings, contents].concat()
}

/// Asks for all that the sample holds.
fn read_all(bytes: Vec<u8>) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let size = bytes.len() as u64;
    let image = Image::new(Box::new(bytes), size)?;
    let listed = image.entries("java.base").unwrap_or_default();
    for entry in &listed {
        drop(image.contents(entry));
    }
    let contents = ENTRIES
        .map(|(module, parent, base, extension, _)| image.read(module, &name_of(parent, base, extension)));
    contents.into_iter().collect()
}

#[test]
fn damage_is_an_error_and_never_a_panic() {
    let original = sample();
    let whole = ENTRIES.iter().map(|entry| entry.4).map(|bytes| Some(bytes.to_vec()));
    assert_eq!(read_all(original.clone()), Ok(whole.collect()));
    assert!((0..original.len()).all(|length| read_all(original[..length].to_vec()).is_err()));

    let cases = std::env::var("SIPHON_FUZZ_INPUTS").map_or(CASES, |count| count.parse().unwrap());
    let is_refused = |&seed: &u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = original.clone();
        for _ in 0..=random.u8(..4) {
            let byte = &mut bytes[random.usize(..original.len())];
            *byte = [random.u8(..), byte.wrapping_add(1), *byte | 7, 0, 0x80, 0xff][random.usize(..6)];
        }
        std::panic::catch_unwind(|| read_all(bytes)).unwrap_or_else(|_| panic!("with seed {seed}")).is_err()
    };
    let refused = (0..cases).filter(is_refused).count() as u64;
    assert!((cases / 10..cases * 9 / 10).contains(&refused), "{refused} of {cases} were refused");
}
