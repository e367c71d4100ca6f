//! Chooses the parts of the module image that are downloaded ahead.
//!
//! `startup/record.sh` lists the classes. One that is missing from the lists only costs a request.

use std::collections::HashSet;
use std::ffi::CStr;
use std::ops::Range;

use anyhow::{Context, Result};

const BOOT_CLASSES: &str = include_str!("../startup/boot.txt");
const JAVAC_CLASSES: &str = include_str!("../startup/javac.txt");

type Ranges = Vec<Range<usize>>;

/// By the name of the bundle: `boot` for every run, and `javac` besides for a run from source.
pub fn excerpts(image: &[u8]) -> Result<[(&'static str, Ranges); 2]> {
    let (index, entries) = read_index(image).context("lib/modules is damaged")?;
    let [boot_classes, javac_classes] =
        [BOOT_CLASSES, JAVAC_CLASSES].map(|list| list.lines().collect::<HashSet<_>>());
    let (mut boot, mut javac) = (vec![index], Vec::new());
    for Entry { module, parent, base, extension, contents } in entries {
        let class = format!("{}.{base}", parent.replace('/', "."));
        let is_in = |list: &HashSet<&str>| extension == "class" && list.contains(class.as_str());
        // The image keeps its directories under the names "packages", "modules" and "".
        if is_in(&boot_classes) || module == "packages" || parent == "META-INF/services" {
            boot.push(contents);
        } else if is_in(&javac_classes) || matches!(module, "" | "modules") || base == "module-info" {
            javac.push(contents);
        }
    }
    Ok([("boot", boot), ("javac", javac)].map(|(name, mut parts)| {
        parts.retain(|part| !part.is_empty());
        parts.sort_by_key(|part| part.start);
        (name, parts)
    }))
}

struct Entry<'a> {
    module: &'a str,
    parent: &'a str,
    base: &'a str,
    extension: &'a str,
    contents: Range<usize>,
}

/// Gives the extent of the index, and every entry. `vm/jdk/src/image.rs` explains the format. Using that reader
/// would make a build of the site compile the whole VM a second time.
fn read_index(image: &[u8]) -> Option<(Range<usize>, Vec<Entry<'_>>)> {
    const HEADER_SIZE: usize = 28;
    let word = |offset: usize| Some(u32::from_le_bytes(*image.get(offset..)?.first_chunk()?) as usize);
    let count = word(16)?;
    let locations = HEADER_SIZE + 8 * count;
    let strings = locations + word(20)?;
    let end = strings + word(24)?;

    let string =
        |offset: usize| CStr::from_bytes_until_nul(image.get(strings + offset..)?).ok()?.to_str().ok();
    let entry = |slot: usize| {
        let mut rest = image.get(locations + word(HEADER_SIZE + 4 * (count + slot))?..)?;
        let mut attributes = [0; 8];
        while let Some(&tag @ 8..) = rest.split_off_first() {
            let value = rest.split_off(..usize::from(tag & 7) + 1)?;
            *attributes.get_mut(usize::from(tag >> 3))? =
                value.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
        }
        let [_, module, parent, base, extension, offset, _, size] = attributes;
        let contents =
            Some(end + offset..end + offset + size).filter(|contents| contents.end <= image.len())?;
        let [module, parent, base, extension] = [module, parent, base, extension].map(string);
        Some(Entry { module: module?, parent: parent?, base: base?, extension: extension?, contents })
    };
    Some((0..end, (0..count).map(entry).collect::<Option<_>>()?))
}
