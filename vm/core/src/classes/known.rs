//! The classes and fields of the library that the VM itself relies on, found once at the start.

use cranelift_entity::packed_option::ReservedValue;
use serde::{Deserialize, Serialize};
use siphon_classfile::BasicType;
use siphon_jit::{ClassId, Symbol, well_known};

use super::ClassTable;
use crate::ids::LoaderId;

macro_rules! known {
    (classes { $($class:ident: $name:ident,)* } offsets { $($offset:ident: $holder:ident.$field:ident,)* }) => {
        /// Their names, in the order in which they are loaded.
        pub(crate) const KNOWN_CLASSES: &[Symbol] = &[$(well_known::$name),*];

        #[derive(Serialize, Deserialize)]
        pub(crate) struct Classes { $(pub $class: ClassId,)* }

        #[derive(Clone, Copy, Default, Serialize, Deserialize)]
        pub(crate) struct Offsets { $(pub $offset: u32,)* }

        impl Default for Classes {
            fn default() -> Classes {
                Classes { $($class: ClassId::reserved_value(),)* }
            }
        }

        impl ClassTable {
            /// The boot loader must have loaded all of [`KNOWN_CLASSES`].
            pub(crate) fn find_known_members(&mut self) {
                $(self.known.classes.$class = self.loaders[LoaderId::BOOT].classes[&well_known::$name];)*
                $(self.known.offsets.$offset = self[self.library_field(self.known.classes.$holder, &well_known::$field)].offset;)*
                self.known.is_complete = true;
            }
        }
    };
}

known! {
    classes {
        object: OBJECT,
        cloneable: CLONEABLE,
        serializable: SERIALIZABLE,
        string: STRING,
        class: CLASS,
        class_loader: CLASS_LOADER,
        thread: THREAD,
        thread_fields: THREAD_FIELDS,
        throwable: THROWABLE,
        out_of_memory_error: OUT_OF_MEMORY_ERROR,
        stack_overflow_error: STACK_OVERFLOW_ERROR,
        reference: REFERENCE,
        method_handle: METHOD_HANDLE,
        var_handle: VAR_HANDLE,
        lambda_form: LAMBDA_FORM,
        member_name: MEMBER_NAME,
    }
    offsets {
        string_value: string.VALUE,
        string_coder: string.CODER,
        class_id: class.VM_ID,
        class_record: class.VM_RECORD,
        class_loader: class.CLASS_LOADER_FIELD,
        class_module: class.MODULE_FIELD,
        class_modifiers: class.MODIFIERS,
        class_primitive: class.PRIMITIVE,
        class_component: class.COMPONENT_TYPE,
        loader_id: class_loader.VM_ID,
        thread_number: thread.EETOP,
        thread_id: thread.TID,
        thread_holder: thread.HOLDER,
        thread_interrupted: thread.INTERRUPTED,
        thread_current: thread.VM_CURRENT_THREAD,
        thread_scoped_value_cache: thread.VM_SCOPED_VALUE_CACHE,
        thread_status: thread_fields.THREAD_STATUS,
        throwable_backtrace: throwable.BACKTRACE,
        throwable_message: throwable.DETAIL_MESSAGE,
        throwable_cause: throwable.CAUSE,
        throwable_trace: throwable.STACK_TRACE,
        throwable_suppressed: throwable.SUPPRESSED_EXCEPTIONS,
        no_trace: throwable.UNASSIGNED_STACK,
        none_suppressed: throwable.SUPPRESSED_SENTINEL,
        throwable_depth: throwable.DEPTH,
        reference_referent: reference.REFERENT,
        reference_next: reference.NEXT,
        reference_discovered: reference.DISCOVERED,
        handle_form: method_handle.FORM,
        form_entry: lambda_form.VMENTRY,
        member_target: member_name.VM_TARGET,
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Known {
    pub classes: Classes,
    pub offsets: Offsets,
    /// By [`BasicType`].
    pub types: [ClassId; 9],
    pub void: ClassId,
    pub is_complete: bool,
}

impl Default for Known {
    fn default() -> Known {
        let none = ClassId::reserved_value();
        Known {
            classes: Classes::default(),
            offsets: Offsets::default(),
            types: [none; 9],
            void: none,
            is_complete: false,
        }
    }
}

impl ClassTable {
    /// The primitive class, or `Object` for a reference.
    pub fn class_for(&self, basic_type: BasicType) -> ClassId {
        self.known.types[basic_type as usize]
    }

    /// The primitive class of this name, `void` included.
    pub fn primitive_class(&self, name: &str) -> Option<ClassId> {
        self.known.types.iter().chain([&self.known.void]).copied().find(|&class| self[class].name == name)
    }
}
