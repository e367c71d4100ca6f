//! Indices of constants that outlast a redefinition.
//!
//! Reflection hands annotations to the library as bytes, which it parses when they are first asked for. By then the
//! class may have another constant pool. So the annotations of every version are renumbered for one pool, which only grows.

use std::sync::Arc;

use crate::annotations::index_positions;
use crate::replacement::are_equal;
use crate::{Attributes, ClassFile};

/// The constants of a class's first file, and after them those that later annotations have needed.
pub struct LastingPool {
    first: Arc<ClassFile>,
    added: Vec<(Arc<ClassFile>, u16)>,
}

impl LastingPool {
    /// The indices of `first` stay as they are.
    pub fn new(first: Arc<ClassFile>) -> LastingPool {
        LastingPool { first, added: Vec::new() }
    }

    /// A file that has the constant, and its index there.
    pub fn get(&self, index: u16) -> (&Arc<ClassFile>, u16) {
        let added = usize::from(index).checked_sub(self.first.constant_pool.len());
        added
            .and_then(|place| self.added.get(place))
            .map_or((&self.first, index), |(file, index)| (file, *index))
    }

    /// One of the attributes that hold annotations, with indices into this pool.
    pub fn renumber(
        &mut self,
        file: &Arc<ClassFile>,
        attributes: &Attributes,
        name: &str,
    ) -> Option<Vec<u8>> {
        let mut bytes = file.attribute(attributes, name)?.to_vec();
        for position in index_positions(name, &bytes) {
            let index = u16::from_be_bytes([bytes[position], bytes[position + 1]]);
            bytes[position..position + 2].copy_from_slice(&self.index_for(file, index).to_be_bytes());
        }
        Some(bytes)
    }

    /// It is 0, which the library refuses, if the pool is full.
    fn index_for(&mut self, file: &Arc<ClassFile>, index: u16) -> u16 {
        let Ok(end) = u16::try_from(self.first.constant_pool.len() + self.added.len()) else { return 0 };
        let is_equal = |&candidate: &u16| {
            let (holder, place) = self.get(candidate);
            are_equal([&holder.constant_pool, &file.constant_pool], place, index)
        };
        (1..end).find(is_equal).unwrap_or_else(|| {
            self.added.push((file.clone(), index));
            end
        })
    }
}
