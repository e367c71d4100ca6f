//! Just enough of annotations (JVMS 4.7.16) to find those that direct the VM, such as `@CallerSensitive`.
//!
//! A malformed annotation does not stop a class from loading. It only ends the search.

use crate::reader::Reader;
use crate::{Attributes, ClassFile};

/// Values nest, and the search recurses with them.
const MAX_NESTING: u8 = 64;

impl ClassFile {
    /// Whether there is a runtime-visible annotation of the type that `descriptor` describes.
    pub fn has_annotation(&self, attributes: &Attributes, descriptor: &str) -> bool {
        let search = || {
            let reader = &mut self.find(attributes, "RuntimeVisibleAnnotations")?;
            for _ in 0..reader.u16().ok()? {
                if self.constant_pool.utf8(read_annotation(reader, 0)?) == descriptor {
                    return Some(());
                }
            }
            None
        };
        search().is_some()
    }
}

/// Steps over an annotation, and returns the index of its type.
fn read_annotation(reader: &mut Reader, nesting: u8) -> Option<u16> {
    let type_index = reader.u16().ok()?;
    for _ in 0..reader.u16().ok()? {
        let _element_name = reader.u16().ok()?;
        skip_value(reader, nesting)?;
    }
    Some(type_index)
}

fn skip_value(reader: &mut Reader, nesting: u8) -> Option<()> {
    match reader.u8().ok()? {
        _ if nesting == MAX_NESTING => None,
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => reader.bytes(2).ok().map(drop),
        b'e' => reader.bytes(4).ok().map(drop),
        b'@' => read_annotation(reader, nesting + 1).map(drop),
        b'[' => (0..reader.u16().ok()?).try_for_each(|_| skip_value(reader, nesting + 1)),
        _ => None,
    }
}
