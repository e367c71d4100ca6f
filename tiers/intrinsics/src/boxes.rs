//! What a tier needs to do `Integer.valueOf` and its kin by itself.

use siphon_classfile::BasicType;
use siphon_core::ClassId;
use siphon_core::compiler::{BoxCache, CompilerInterface, Constant};

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoxLayout {
    pub class: ClassId,
    /// That of the value.
    pub offset: u32,
    pub cache: Option<BoxCache>,
}

/// `None` if the classes are not initialized.
pub fn box_layout(vm: &mut CompilerInterface, basic_type: BasicType) -> Option<BoxLayout> {
    let (name, cache) = match basic_type {
        BasicType::Int => ("java/lang/Integer", Some(("java/lang/Integer$IntegerCache", -128))),
        BasicType::Long => ("java/lang/Long", Some(("java/lang/Long$LongCache", -128))),
        BasicType::Char => ("java/lang/Character", Some(("java/lang/Character$CharacterCache", 0))),
        BasicType::Double => ("java/lang/Double", None),
        _ => return None,
    };
    let object = vm.class_for(BasicType::Reference);
    let class = vm.loaded_class(object, name).filter(|&class| vm.class(class).is_initialized)?;
    let cache = match cache {
        Some((holder, low)) => {
            let holder = vm.loaded_class(object, holder)?;
            let Constant::Root(root) = vm.constant_field(None, vm.field_named(holder, "cache")?)? else {
                return None;
            };
            Some(BoxCache { root, low, high: low + vm.constant_length(root) - 1 })
        }
        None => None,
    };
    Some(BoxLayout { class, offset: vm.field_offset(vm.field_named(class, "value")?), cache })
}
