//! The subtype relation, as `checkcast` defines it (JVMS 6.5).

use crate::{Address, ClassId, Vm};

impl Vm {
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

    pub fn is_cloneable(&self, class: ClassId) -> bool {
        self.is_subtype(class, self.known.classes.cloneable)
    }

    /// Tests by records, and leaves the answer in the dispatch cache.
    pub(crate) fn cache_subtype(&self, class: Address, supertype: Address) -> bool {
        let is_subtype = self.is_subtype(self.class_at(class), self.class_at(supertype));
        self.fill_dispatch_cache(class, supertype, is_subtype.into());
        is_subtype
    }

    pub(crate) fn class_cast_message(&self, class: ClassId, target: ClassId) -> String {
        let (name, target_name, places) =
            (self[class].java_name(), self[target].java_name(), self.describe_places(class, target));
        format!("class {name} cannot be cast to class {target_name} ({places})")
    }
}
