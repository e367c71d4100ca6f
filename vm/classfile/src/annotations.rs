//! Just enough of annotations (JVMS 4.7.16) to find those that direct the VM, such as `@CallerSensitive`, and to
//! find their indices into the constant pool.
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
                if self.constant_pool.utf8(read_annotation(reader, 0, &mut drop)?) == descriptor {
                    return Some(());
                }
            }
            None
        };
        search().is_some()
    }
}

/// Is told the position of each index into the constant pool.
type Visitor<'a> = &'a mut dyn FnMut(usize);

/// Where an attribute with annotations, of a class or a member, has its indices into the constant pool.
pub(crate) fn index_positions(attribute: &str, bytes: &[u8]) -> Vec<usize> {
    let mut positions = Vec::new();
    read_attribute(attribute, &mut Reader::new(bytes), &mut |position| positions.push(position));
    positions
}

fn read_attribute(name: &str, reader: &mut Reader, visit: Visitor) -> Option<()> {
    let lists = match name {
        "AnnotationDefault" => return skip_value(reader, 0, visit),
        "RuntimeVisibleParameterAnnotations" => reader.u8().ok()?,
        _ => 1,
    };
    for _ in 0..lists {
        for _ in 0..reader.u16().ok()? {
            if name == "RuntimeVisibleTypeAnnotations" {
                skip_target(reader)?;
            }
            read_annotation(reader, 0, visit)?;
        }
    }
    Some(())
}

/// What says which type is annotated (JVMS 4.7.20).
fn skip_target(reader: &mut Reader) -> Option<()> {
    let size = match reader.u8().ok()? {
        0x13..=0x15 => 0,
        0x00 | 0x01 | 0x16 => 1,
        0x10..=0x12 | 0x17 => 2,
        _ => return None,
    };
    reader.bytes(size).ok()?;
    let path_length = reader.u8().ok()?;
    reader.bytes(2 * usize::from(path_length)).ok().map(drop)
}

/// Steps over an annotation, and returns the index of its type.
fn read_annotation(reader: &mut Reader, nesting: u8, visit: Visitor) -> Option<u16> {
    let type_index = read_index(reader, visit)?;
    for _ in 0..reader.u16().ok()? {
        let _element_name = read_index(reader, visit)?;
        skip_value(reader, nesting, visit)?;
    }
    Some(type_index)
}

fn skip_value(reader: &mut Reader, nesting: u8, visit: Visitor) -> Option<()> {
    match reader.u8().ok()? {
        _ if nesting == MAX_NESTING => None,
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' | b'c' => {
            read_index(reader, visit).map(drop)
        }
        b'e' => read_index(reader, visit).and_then(|_| read_index(reader, visit)).map(drop),
        b'@' => read_annotation(reader, nesting + 1, visit).map(drop),
        b'[' => (0..reader.u16().ok()?).try_for_each(|_| skip_value(reader, nesting + 1, visit)),
        _ => None,
    }
}

fn read_index(reader: &mut Reader, visit: Visitor) -> Option<u16> {
    let position = reader.position();
    reader.u16().ok().inspect(|_| visit(position))
}
