//! The classes and fields of the library that the VM itself relies on, found once at the start.

use cranelift_entity::packed_option::ReservedValue;
use siphon_classfile::BasicType;

use crate::{ClassId, Vm};

macro_rules! known {
    (classes { $($class:ident: $name:literal,)* } offsets { $($offset:ident: $holder:ident.$field:literal,)* }) => {
        pub(crate) struct Classes { $(pub $class: ClassId,)* }

        #[derive(Default)]
        pub(crate) struct Offsets { $(pub $offset: u32,)* }

        impl Default for Classes {
            fn default() -> Classes {
                Classes { $($class: ClassId::reserved_value(),)* }
            }
        }

        impl Vm {
            fn find_known_members(&mut self) -> Result<(), String> {
                $(self.known.classes.$class = self.boot_class($name).ok().flatten().ok_or(concat!("the class library has no usable ", $name))?;)*
                $(self.known.offsets.$offset = self[self.library_field(self.known.classes.$holder, $field)].offset;)*
                Ok(())
            }
        }
    };
}

known! {
    classes {
        object: "java/lang/Object",
        cloneable: "java/lang/Cloneable",
        serializable: "java/io/Serializable",
        string: "java/lang/String",
        class: "java/lang/Class",
        class_loader: "java/lang/ClassLoader",
        thread: "java/lang/Thread",
        thread_fields: "java/lang/Thread$FieldHolder",
        throwable: "java/lang/Throwable",
        out_of_memory_error: "java/lang/OutOfMemoryError",
        stack_overflow_error: "java/lang/StackOverflowError",
        reference: "java/lang/ref/Reference",
        method_handle: "java/lang/invoke/MethodHandle",
        var_handle: "java/lang/invoke/VarHandle",
        lambda_form: "java/lang/invoke/LambdaForm",
        member_name: "java/lang/invoke/MemberName",
    }
    offsets {
        string_value: string."value",
        string_coder: string."coder",
        class_id: class."vmId",
        class_loader: class."classLoader",
        class_module: class."module",
        class_modifiers: class."modifiers",
        class_primitive: class."primitive",
        class_component: class."componentType",
        loader_id: class_loader."vmId",
        thread_number: thread."eetop",
        thread_holder: thread."holder",
        thread_interrupted: thread."interrupted",
        thread_status: thread_fields."threadStatus",
        throwable_backtrace: throwable."backtrace",
        throwable_message: throwable."detailMessage",
        throwable_cause: throwable."cause",
        throwable_trace: throwable."stackTrace",
        throwable_suppressed: throwable."suppressedExceptions",
        no_trace: throwable."UNASSIGNED_STACK",
        none_suppressed: throwable."SUPPRESSED_SENTINEL",
        throwable_depth: throwable."depth",
        reference_referent: reference."referent",
        reference_next: reference."next",
        reference_discovered: reference."discovered",
        handle_form: method_handle."form",
        form_entry: lambda_form."vmentry",
        member_target: member_name."vmTarget",
    }
}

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

impl Vm {
    pub(crate) fn load_known_classes(&mut self) -> Result<(), String> {
        use BasicType::*;
        self.find_known_members()?;
        self.known.is_complete = true;
        self.classes.keys().for_each(|class| self.create_mirror(class));
        for basic_type in [Boolean, Byte, Char, Short, Int, Long, Float, Double] {
            self.known.types[basic_type as usize] = self.create_primitive_class(Some(basic_type));
        }
        self.known.types[Reference as usize] = self.known.classes.object;
        self.known.void = self.create_primitive_class(None);
        Ok(())
    }
}
