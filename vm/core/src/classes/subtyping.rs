//! The subtype relation, as `checkcast` defines it (JVMS 6.5).

use siphon_jit::ClassId;
use siphon_layout::{Address, class, object};

use super::ClassTable;

impl ClassTable {
    /// Whether an instance of `class` can be cast to `supertype`. Each class is a subtype of itself.
    pub fn is_subtype(&self, class: ClassId, supertype: ClassId) -> bool {
        if class == supertype {
            return true;
        }
        match (self[class].component(), self[supertype].component()) {
            (Some(component), Some(super_component)) => self.is_subtype(component, super_component),
            _ if self[supertype].access_flags.is_interface() => {
                self[class].all_interfaces.binary_search(&supertype).is_ok()
            }
            _ => self.superclasses(class).any(|ancestor| ancestor == supertype),
        }
    }

    /// Whether it implements `Cloneable`, as every array class does.
    pub fn is_cloneable(&self, class: ClassId) -> bool {
        self.is_subtype(class, self.known.classes.cloneable)
    }

    /// Tests by records, and leaves the answer in the dispatch cache.
    pub(crate) fn cache_subtype(&self, class: Address, supertype: Address) -> bool {
        let is_subtype = self.is_subtype(self.class_at(class), self.class_at(supertype));
        self.fill_dispatch_cache(class, supertype, is_subtype.into());
        is_subtype
    }

    /// See [`Helper::CanCopyElements`](siphon_jit::Helper::CanCopyElements).
    pub(crate) fn can_copy_elements(
        &self,
        source: Address,
        destination: Address,
        at: Address,
        count: u32,
    ) -> bool {
        let read = |address: Address| self.memory.read::<Address>(address);
        let from = read(source + class::COMPONENT);
        let to = read(destination + class::COMPONENT);
        if from == 0 || to == 0 {
            return false;
        }
        // Neighbours are mostly of one class.
        let mut accepted = to;
        let mut fits = |record: Address| {
            let fits = record == accepted || self.is_subtype(self.class_at(record), self.class_at(to));
            accepted = if fits { record } else { accepted };
            fits
        };
        to == self[self.known.classes.object].record
            || fits(from)
            || (0..count)
                .map(|index| read(at + 4 * index))
                .all(|element| element == 0 || fits(read(element + object::CLASS)))
    }

    pub(crate) fn class_cast_message(&self, class: ClassId, target: ClassId) -> String {
        let name = self[class].java_name();
        let target_name = self[target].java_name();
        let places = self.describe_places(class, target);
        format!("class {name} cannot be cast to class {target_name} ({places})")
    }
}
